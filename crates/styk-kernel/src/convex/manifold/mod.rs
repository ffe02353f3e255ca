//! The contact manifold of two convex shapes.
//!
//! Each core has a patch, the face, edge or vertex that faces the other. Seen along the contact normal the
//! patches overlap in a polygon, whose corners are the points. Neither patch is a reference face: a corner is
//! identified by its feature on each, so its id does not depend on which shape comes first.

mod choice;
mod clip;
mod faces;
mod footprint;
mod grown;
mod outline;
mod overlap;
mod parting;
mod patch;
mod planar;
mod reduce;
mod segments;
mod single;

use std::cell::RefCell;

pub use footprint::Footprint;
pub use grown::Grown;
pub use patch::{RIM_CORNERS, SIDE_ENDS, circle_directions};
pub use reduce::Tolerance;

use super::analytic::boxes;
use super::{Convex, Core, DistanceParams, Feature, Gap, Pair, WarmStart, dispatch};
use crate::math::simd::vectorized;
use crate::math::{Isometry, Pool, Scratch, Vec3, max, min};
use overlap::Overlap;
use patch::Patch;
use reduce::Reducer;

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
    overlap: Overlap,
    reducer: Reducer,
    footprint: Footprint,
    /// When points are chosen, a gap of up to this counts as touching. It is zero when the builder is lent.
    pub touching: f64,
    pub points: Vec<ContactPoint>,
}

thread_local! {
    static BUILDERS: Pool<Option<Box<ManifoldBuilder>>> = const { RefCell::new(Vec::new()) };
}

impl ManifoldBuilder {
    /// Lends one of the thread's own.
    #[inline(always)]
    pub fn with<T>(query: impl FnOnce(&mut Self) -> T) -> T {
        let mut lent = Scratch::borrow(&BUILDERS);
        let builder = lent.get_or_insert_default();
        builder.touching = 0.0;
        query(builder)
    }

    /// Finds the contact points within `params.limit`, reduces them and gives their normal; `None` if there are none.
    pub fn between(
        &mut self,
        pair: &Pair,
        params: DistanceParams,
        mut warm: Option<&mut WarmStart>,
    ) -> Option<Vec3> {
        let limit = params.limit;
        let tolerance = Tolerance { touching: self.touching, ..pair.contact_tolerance(params.accuracy) };
        let apart = |warm: Option<&mut WarmStart>, direction| {
            warm.into_iter().for_each(|warm| *warm = WarmStart { direction, ..WarmStart::default() });
            None
        };
        self.points.clear();
        if let Some((point, normal)) = pair.single_contact(limit) {
            self.points.push(point);
            return pair.is_contact(&point, limit).then_some(normal);
        }
        let are_cuboids = matches!((&pair.a.core, &pair.b.core), (Core::Cuboid(_), Core::Cuboid(_)));
        let stretch = match dispatch::polygon_pair(pair) {
            Some(polygons) => vectorized!(simd => pair.between_polygons(simd, polygons, params)),
            None if are_cuboids & pair.planar => pair.between_rectangles(params),
            None if pair.a.is_segment & pair.b.is_segment => pair.between_segments(params),
            None => None,
        };
        if let Some(stretch) = &stretch {
            stretch.points().iter().for_each(|&point| self.points.push(point));
            return if self.points.is_empty() { apart(warm, stretch.normal) } else { Some(stretch.normal) };
        }
        if let Some(warm) = warm.as_deref_mut().filter(|warm| warm.has_footprint) {
            warm.has_footprint = false;
            if let Some(normal) = self.take_footprint(pair, warm.faces, limit, tolerance, Some(warm)) {
                return Some(normal);
            }
        }
        // A capsule's axis is nearly always clear of the other core, and then its closed form is quicker.
        if are_cuboids && !pair.planar && !(pair.b.is_segment && pair.b.radius > 0.0) {
            let axis = vectorized!(simd => boxes::best_axis(simd, pair));
            let (separation, normal) = (axis.separation - pair.radii(), axis.normal(pair));
            if separation > limit + pair.rounding {
                return apart(warm, normal);
            }
            let faces = pair.facing_sides(normal);
            if let Some(normal) = self.take_footprint(pair, faces, limit, tolerance, warm.as_deref_mut()) {
                return Some(normal);
            }
            self.select(pair, normal);
            self.overlap.find(pair, &self.patches, normal, Some(limit));
            // No axis separates by more than the distance, so a contact point that attains it proves it.
            if self.patches.iter().any(|patch| patch.face.is_some())
                && self.overlap.least <= separation + tolerance.depths
            {
                return Some(self.list_reduced(pair, normal, tolerance));
            }
        }
        let accuracy = params.accuracy.unwrap_or_else(|| pair.contact_accuracy());
        let (params, error) =
            (DistanceParams { accuracy: Some(accuracy), limit }, max(accuracy, pair.rounding));
        if let Some(warm) = warm.as_deref_mut()
            && let Some(faces) = warm.faces
            && let Some(normal) = self.between_faces(pair, faces, limit, error)
        {
            (warm.direction, warm.has_footprint) = (normal, self.may_have_footprint(pair, tolerance));
            return Some(self.list_reduced(pair, normal, tolerance));
        }
        let gap = vectorized!(simd => pair.gap_with(simd, params, warm.as_deref_mut()))?;
        let normal = self.overlap_around(pair, &gap, [limit, error], true);
        if let Some(warm) = warm {
            warm.faces = self.lasting_faces(pair);
            warm.has_footprint = warm.faces.is_some() && self.may_have_footprint(pair, tolerance);
        }
        Some(self.list_reduced(pair, normal, tolerance))
    }

    /// Finds the contact points within `limit` around a known gap, at least one, and gives their normal.
    pub fn around(&mut self, pair: &Pair, gap: &Gap, limit: f64, tolerance: f64) -> Vec3 {
        let normal = self.overlap_around(pair, gap, [limit, tolerance], false);
        self.list(pair);
        normal
    }

    /// The same along a normal that parts the shapes as well as the gap's. `false` if no contact point along
    /// it is as deep as the gap.
    pub fn around_along(&mut self, pair: &Pair, gap: &Gap, normal: Vec3, limit: f64, tolerance: f64) -> bool {
        self.select(pair, normal);
        let is_found = self.gather(pair, gap, normal, limit, tolerance);
        self.list(pair);
        is_found
    }

    /// With `needs_overlap`, it takes a face's normal only if the patches overlap along it. Two rounded edges side by
    /// side do so only along their own.
    #[inline]
    fn overlap_around(
        &mut self,
        pair: &Pair,
        gap: &Gap,
        [limit, tolerance]: [f64; 2],
        needs_overlap: bool,
    ) -> Vec3 {
        self.select(pair, gap.normal);
        if let Some(normal) = self.face_normal(pair, gap, tolerance) {
            self.select(pair, normal);
            if self.gather(pair, gap, normal, limit, tolerance)
                && !(needs_overlap && pair.radii() > 0.0 && self.are_extended() && self.overlap.count == 1)
            {
                return normal;
            }
            self.select(pair, gap.normal);
        }
        self.gather(pair, gap, gap.normal, limit, tolerance);
        gap.normal
    }

    #[inline]
    fn are_extended(&self) -> bool {
        self.patches.iter().all(|patch| patch.corners.len() > 1)
    }

    /// Clips the selected patches, and adds the deepest point if they miss it.
    #[inline]
    fn gather(&mut self, pair: &Pair, gap: &Gap, normal: Vec3, limit: f64, tolerance: f64) -> bool {
        self.overlap.find(pair, &self.patches, normal, self.are_extended().then_some(limit));
        if self.overlap.least > gap.distance + tolerance {
            let Some(gap) = pair.turned(gap, normal, tolerance) else { return false };
            self.add(pair, &gap);
        }
        true
    }

    #[inline]
    fn add(&mut self, pair: &Pair, gap: &Gap) {
        self.overlap.add(self.overlap.frame.unrotate(gap.point_a) - Vec3::Z * pair.a.radius, gap.distance);
    }

    #[inline]
    fn list(&mut self, pair: &Pair) {
        self.overlap.list(pair, &self.patches, None, &mut self.points);
    }

    /// Gives the normal back.
    #[inline]
    fn list_reduced(&mut self, pair: &Pair, normal: Vec3, tolerance: Tolerance) -> Vec3 {
        let is_reduced = self.overlap.list(pair, &self.patches, Some(tolerance), &mut self.points)
            && (!(2..=4).contains(&self.overlap.count)
                || reduce::are_corners(&self.points, normal, pair.planar, tolerance.places));
        if !is_reduced {
            // Corners with the same features may have taken two of the places, so all are tried again.
            if self.overlap.count > 4 {
                self.points.clear();
                self.list(pair);
            }
            self.reduce(normal, pair.planar, tolerance);
        }
        if self.points.len() > 1 {
            self.move_to_surfaces(pair.grown(), normal, tolerance.depths);
        }
        normal
    }

    /// The features at the two points of a gap.
    pub fn features_of(&mut self, pair: &Pair, gap: &Gap) -> [Feature; 2] {
        self.select(pair, gap.normal);
        self.overlap.find(pair, &self.patches, gap.normal, None);
        self.add(pair, gap);
        self.list(pair);
        self.points.pop().map_or([Feature::Vertex(0); 2], |it| it.features)
    }

    /// Finds the contact points within `limit` along a given normal. There may be none.
    pub fn along(&mut self, pair: &Pair, normal: Vec3, limit: f64) {
        self.select(pair, normal);
        self.overlap.find(pair, &self.patches, normal, Some(limit));
        self.list(pair);
        if pair.b.is_curved() && self.patches[1].face.is_some() {
            // The lowest point of a rim lies between the corners of its polygon.
            self.patches[1].select_point(&pair.b.core, -pair.pose.unrotate(normal));
            self.overlap.find(pair, &self.patches, normal, Some(limit));
            self.list(pair);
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
        self.reducer.reduce(
            &mut self.points,
            normal,
            planar,
            Tolerance { touching: self.touching, ..tolerance },
        );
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
}

impl Pair<'_> {
    /// The default accuracy of contacts. The smaller shape sets the scale: a wide floor must not blur a small box.
    #[inline(always)]
    fn contact_accuracy(&self) -> f64 {
        max(self.a.relative_accuracy, self.b.relative_accuracy) * min(self.a.size(), self.b.size())
    }

    #[inline(always)]
    fn contact_tolerance(&self, accuracy: Option<f64>) -> Tolerance {
        let places = self.contact_accuracy() + self.rounding;
        Tolerance::new(max(places, accuracy.unwrap_or(0.0)), places)
    }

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
