//! The contact manifold of two convex shapes.
//!
//! Each core has a patch, the face, edge or vertex that faces the other. Seen along the contact normal the
//! patches overlap in a polygon, whose corners are the points. Neither patch is a reference face: a corner is
//! identified by its feature on each, so its id does not depend on which shape comes first.

mod clip;
mod parting;
mod patch;
mod planar;
mod polygons;
mod reduce;
mod single;

use std::cell::RefCell;

pub use patch::{RIM_CORNERS, SIDE_ENDS, circle_directions};
pub use reduce::Tolerance;

use super::{Convex, DistanceParams, Feature, Gap, Pair, WarmStart, dispatch};
use crate::math::simd::vectorized;
use crate::math::{Isometry, Mat3, Pool, Scratch, Vec2, Vec3, max, min};
use patch::Patch;
use polygons::{Place, Signs};

/// A point this near a vertex or an edge, as a fraction of the shortest side of the two patches, takes
/// its feature id. Equal boxes in a stack then keep their ids while they jitter.
pub const FEATURE_REACH: f64 = 0.01;

/// A normal that differs from a face's by less than this may be that one, found inexactly.
const NEARLY_PARALLEL: f64 = 0.02;

/// A point of a, and how far along the normal b is from it.
#[derive(Clone, Copy)]
pub struct ContactPoint {
    pub point: Vec3,
    pub distance: f64,
    pub features: [Feature; 2],
    /// The triangle of a mesh that holds the point.
    pub triangle: Option<u32>,
}

/// Finds contact points, in a's frame, and holds those of the last call.
#[derive(Default)]
pub struct ManifoldBuilder {
    patches: [Patch; 2],
    signs: [Signs; 2],
    candidates: Vec<reduce::Candidate>,
    pub points: Vec<ContactPoint>,
}

thread_local! {
    static BUILDERS: Pool<Option<Box<ManifoldBuilder>>> = const { RefCell::new(Vec::new()) };
}

impl ManifoldBuilder {
    /// Lends one of the thread's own.
    #[inline(always)]
    pub fn with<T>(query: impl FnOnce(&mut Self) -> T) -> T {
        query(Scratch::borrow(&BUILDERS).get_or_insert_default())
    }

    /// Finds the contact points within `params.limit` and gives their normal; `None` if there are none.
    pub fn between(
        &mut self,
        pair: &Pair,
        params: DistanceParams,
        warm: Option<&mut WarmStart>,
    ) -> Option<Vec3> {
        if let Some((point, normal)) = pair.single_contact(params.limit) {
            self.points.clear();
            self.points.push(point);
            return pair.is_contact(&point, params.limit).then_some(normal);
        }
        let beyond = params.limit + pair.radii() + pair.rounding;
        if let Some((separation, normal)) = vectorized!(simd => dispatch::best_axis(simd, pair, beyond)) {
            if separation > beyond {
                if let Some(warm) = warm {
                    *warm = WarmStart { direction: normal, ..WarmStart::default() };
                }
                return None;
            }
            // No axis separates by more than the distance, so a contact point that attains it proves it.
            match pair.planar {
                true => self.along_in_plane(pair, normal, params.limit),
                false => self.along(pair, normal, params.limit),
            }
            let is_exact = pair.planar || self.patches.iter().any(|patch| patch.face.is_some());
            if is_exact && self.deepest() <= separation - pair.radii() + pair.rounding {
                return Some(normal);
            }
        }
        let gap = vectorized!(simd => pair.gap_with(simd, params, warm))?;
        let tolerance = max(params.accuracy.unwrap_or_else(|| pair.default_accuracy()), pair.rounding);
        Some(self.around(pair, &gap, params.limit, tolerance))
    }

    /// Finds the contact points within `limit` around a known gap, at least one, and gives their normal.
    pub fn around(&mut self, pair: &Pair, gap: &Gap, limit: f64, tolerance: f64) -> Vec3 {
        self.select(pair, gap.normal);
        if let Some(normal) = self.face_normal(pair, gap, tolerance) {
            if self.around_along(pair, gap, normal, limit, tolerance) {
                return normal;
            }
            self.select(pair, gap.normal);
        }
        self.gather(pair, gap, gap.normal, limit, tolerance);
        gap.normal
    }

    /// The same along a normal that parts the shapes as well as the gap's. `false` if no contact point along
    /// it is as deep as the gap.
    pub fn around_along(&mut self, pair: &Pair, gap: &Gap, normal: Vec3, limit: f64, tolerance: f64) -> bool {
        self.select(pair, normal);
        self.gather(pair, gap, normal, limit, tolerance)
    }

    /// Clips the selected patches, and adds the deepest point if they miss it.
    #[inline]
    fn gather(&mut self, pair: &Pair, gap: &Gap, normal: Vec3, limit: f64, tolerance: f64) -> bool {
        let frame = ContactFrame::new(normal, pair);
        self.project(pair, &frame);
        if self.patches.iter().all(|patch| patch.corners.len() > 1) {
            self.clip(pair, &frame, limit);
        }
        if self.deepest() > gap.distance + tolerance {
            let Some(gap) = pair.turned(gap, normal, tolerance) else { return false };
            let features = features_at(&self.patches, frame.flatten(gap.point_a), self.near_squared(pair));
            self.points.push(ContactPoint {
                point: gap.point_a,
                distance: gap.distance,
                features,
                triangle: None,
            });
        }
        true
    }

    /// The features at the two points of a gap.
    pub fn features_of(&mut self, pair: &Pair, gap: &Gap) -> [Feature; 2] {
        let frame = ContactFrame::new(gap.normal, pair);
        self.select(pair, gap.normal);
        self.project(pair, &frame);
        features_at(&self.patches, frame.flatten(gap.point_a), self.near_squared(pair))
    }

    /// Finds the contact points within `limit` along a given normal. There may be none.
    pub fn along(&mut self, pair: &Pair, normal: Vec3, limit: f64) {
        let frame = ContactFrame::new(normal, pair);
        self.select(pair, normal);
        self.project(pair, &frame);
        self.clip(pair, &frame, limit);
        if pair.b.is_curved() && self.patches[1].face.is_some() {
            // The lowest point of a rim lies between the corners of its polygon.
            self.patches[1].select_point(&pair.b.core, -pair.pose.unrotate(normal));
            self.patches[1].project(&frame.of(&pair.pose));
            self.clip(pair, &frame, limit);
        }
    }

    /// Finds the contact points within `limit` of a plane through the origin and a shape above it.
    pub fn on_plane(&mut self, normal: Vec3, convex: &Convex, pose: &Isometry, planar: bool, limit: f64) {
        let ([patch, rim], down) = (&mut self.patches, -pose.unrotate(normal));
        self.points.clear();
        let mut add = |patch: &Patch| {
            for (index, &corner) in patch.corners.iter().enumerate() {
                let corner = pose.apply(corner);
                let (height, features) = (corner.dot(normal), [Feature::Face(0), patch.vertex(index)]);
                let (point, distance) = (corner - normal * height, height - convex.radius);
                if distance <= limit {
                    self.points.push(ContactPoint { point, distance, features, triangle: None });
                }
            }
        };
        patch.select(&convex.core, down, planar);
        add(patch);
        let top = patch.corners.iter().map(|corner| corner.dot(down)).fold(f64::NEG_INFINITY, max);
        if patch.face.is_some() {
            rim.select_point(&convex.core, down);
            let rise = rim.corners[0].dot(down) - top;
            let is_missed = pose.translation.dot(normal) - top - convex.radius > limit;
            if is_missed || rise > convex.relative_accuracy * convex.size() {
                add(rim);
            }
        }
    }

    /// Leaves at most four contact points, or two if `planar`.
    #[inline]
    pub fn reduce(&mut self, normal: Vec3, planar: bool, tolerance: Tolerance) {
        reduce::reduce(&mut self.points, &mut self.candidates, normal, planar, tolerance);
    }

    #[inline]
    fn deepest(&self) -> f64 {
        self.points.iter().map(|contact| contact.distance).fold(f64::INFINITY, min)
    }

    #[inline]
    fn select(&mut self, pair: &Pair, normal: Vec3) {
        self.points.clear();
        self.patches[0].select(&pair.a.core, normal, pair.planar);
        self.patches[1].select(&pair.b.core, -pair.pose.unrotate(normal), pair.planar);
    }

    /// The normal of a selected face, if it differs from the gap's and parts the shapes as well.
    fn face_normal(&self, pair: &Pair, gap: &Gap, tolerance: f64) -> Option<Vec3> {
        let [own, other] = self.patches.each_ref().map(|patch| patch.face.map(|(_, normal)| normal));
        let normals = [own, other.map(|normal| -pair.pose.rotate(normal))].into_iter().flatten();
        let differs_by = |normal: Vec3| normal.distance_squared(gap.normal);
        if normals.clone().any(|normal| differs_by(normal) <= (16.0 * f64::EPSILON).powi(2)) {
            return None;
        }
        normals
            .filter(|&normal| differs_by(normal) < NEARLY_PARALLEL * NEARLY_PARALLEL)
            .find(|&normal| pair.gap_along(normal).distance >= gap.distance - tolerance)
    }

    #[inline]
    fn project(&mut self, pair: &Pair, frame: &ContactFrame) {
        self.patches[0]
            .project(&Isometry { rotation: frame.0.rotation.transpose(), translation: Vec3::ZERO });
        self.patches[1].project(&frame.of(&pair.pose));
    }

    #[inline]
    fn clip(&mut self, pair: &Pair, frame: &ContactFrame, limit: f64) {
        let near_squared = self.near_squared(pair);
        let Self { patches, signs, points, .. } = self;
        let mut add = |place: Vec2, heights: [f64; 2], places: [Place; 2]| {
            let height_a = patches[0].exact_height(place, heights[0]);
            let distance = patches[1].exact_height(place, heights[1]) - height_a - pair.radii();
            if distance <= limit + pair.rounding {
                let point = frame.0.rotate(place.extend(height_a + pair.a.radius));
                let feature = |side: usize| patches[side].feature_in(places[side], place, near_squared);
                points.push(ContactPoint {
                    point,
                    distance,
                    features: [feature(0), feature(1)],
                    triangle: None,
                });
            }
        };
        if patches[0].face.is_some() & patches[1].face.is_some() {
            return polygons::overlap(patches, signs, pair.rounding, add);
        }
        let window = usize::from(patches[1].corners.len() > patches[0].corners.len());
        let radii = [pair.a.radius, pair.b.radius];
        clip::overlap(
            [&patches[window], &patches[1 - window]],
            pair.rounding,
            [radii[window], radii[1 - window]],
            |place, heights| {
                add(place, [heights[window], heights[1 - window]], [Place::Inside; 2]);
            },
        );
    }

    #[inline]
    fn near_squared(&self, pair: &Pair) -> f64 {
        let [a, b] = &self.patches;
        let shortest = min(a.shortest_side_squared(), b.shortest_side_squared());
        max(FEATURE_REACH * FEATURE_REACH * shortest, pair.rounding * pair.rounding)
    }
}

#[inline]
fn features_at([a, b]: &[Patch; 2], place: Vec2, near_squared: f64) -> [Feature; 2] {
    [a.feature_at(place, near_squared), b.feature_at(place, near_squared)]
}

/// A frame whose z axis is the contact normal.
struct ContactFrame(Isometry);

impl ContactFrame {
    #[inline]
    fn new(normal: Vec3, pair: &Pair) -> Self {
        let (u, v) =
            if pair.planar { (Vec3::Z.cross(normal), Vec3::Z) } else { normal.any_orthonormal_pair() };
        Self(Isometry { rotation: Mat3::from_cols(u, v, normal), translation: Vec3::ZERO })
    }

    #[inline]
    fn of(&self, pose: &Isometry) -> Isometry {
        self.0.relative(pose)
    }

    fn flatten(&self, point: Vec3) -> Vec2 {
        self.0.unrotate(point).truncate()
    }
}

impl Pair<'_> {
    /// A lower bound on the distance, from the last direction that a search took.
    #[inline]
    pub fn clearance(&self, warm: &WarmStart) -> f64 {
        match warm.direction.try_normalize() {
            Some(direction) => self.gap_along(direction).lower,
            None => f64::NEG_INFINITY,
        }
    }

    /// The gap between the shapes' projections on a unit direction, under the lowest point of b. Its
    /// point of a may be off a.
    pub fn gap_along(&self, normal: Vec3) -> Gap {
        let lowest = self.lowest(normal);
        let distance = lowest.point.dot(normal);
        let point_a = lowest.on_a + lowest.point - normal * distance;
        Gap::new(distance, self.rounding, point_a, normal).shrunk(self.a.radius, self.b.radius)
    }
}
