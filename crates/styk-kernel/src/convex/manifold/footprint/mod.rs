//! The contact of two nearly parallel faces of three or four corners each, with no search and almost no branch.
//!
//! The eight sides lie in the lanes of one vector, a's and then b's, as seen along a's normal. Single precision finds
//! where each enters the other face, and chooses and names four of those corners. Doubles give their heights.
//!
//! The deepest corner is on a face or on two edges, which give an axis. The separation along that bounds the signed
//! distance from below. The corner bounds it from above, unless a shorter way leads out sideways.

mod choice;
mod face;
mod sides;

use super::faces::Overlay;
use super::overlap::frame_of;
use super::patch::face_of_cuboid;
use super::{ContactPoint, FEATURE_REACH, NEARLY_PARALLEL, Tolerance};
use crate::convex::difference::Difference;
use crate::convex::{DistanceParams, Feature, Pair, WarmStart};
use crate::math::simd::*;
use crate::math::{Triple, Vec2, Vec3, max_norm, min};
use face::Face;
use sides::{Sides, least_of};

/// A bound on the rounding of a place in single precision, as a fraction of the pair's scale.
const SLACK: f64 = 5e-7;

/// Between these lengths, a fourth power is well within the range of single precision.
const LENGTHS: [f64; 2] = [1e-5, 1e8];

/// The steepest axis that is tried, as a slope.
const STEEPEST: f64 = 0.1;

/// A reduced manifold in a's frame, by lanes. Those past `len` repeat a point.
pub struct Footprint {
    pub normal: Vec3,
    pub len: usize,
    /// Those of a.
    pub points: Quad,
    pub distances: [f64; 4],
    /// The [digests](Feature::digest) of the points' features on a, and then on b.
    pub digests: [u32; LANES],
    /// The dimensions and the two numbers of those features.
    features: [[u32; LANES]; 3],
}

impl Default for Footprint {
    #[inline(always)]
    fn default() -> Self {
        let (points, digests) = (Quad::filled(Vec3::ZERO), [0; LANES]);
        Self { normal: Vec3::Z, len: 0, points, distances: [0.0; 4], digests, features: [digests; 3] }
    }
}

impl Footprint {
    #[inline(always)]
    pub fn features(&self, at: usize) -> [Feature; 2] {
        let [dimensions, firsts, seconds] = &self.features;
        let feature = |lane: usize| Feature::of_dimension(dimensions[lane], firsts[lane], seconds[lane]);
        [feature(at % 4), feature(4 + at % 4)]
    }

    #[inline(always)]
    pub(super) fn point(&self, at: usize) -> ContactPoint {
        let (point, distance) = (self.points.get(at), self.distances[at % 4]);
        ContactPoint { point, distance, features: self.features(at), triangle: None }
    }
}

impl Pair<'_> {
    /// Finds the contact of the faces that had a footprint last time, and tells whether they still have one.
    #[inline(always)]
    pub fn follow_footprint(
        &self,
        params: DistanceParams,
        warm: &mut WarmStart,
        found: &mut Footprint,
    ) -> bool {
        let Some(faces) = warm.faces else { return false };
        let tolerance = self.contact_tolerance(params.accuracy);
        warm.has_footprint = self.footprint(faces, params.limit, tolerance, found);
        if warm.has_footprint {
            warm.direction = found.normal;
        }
        warm.has_footprint
    }

    /// Whether single precision is fine enough.
    #[inline(always)]
    pub(super) fn allows_footprint(&self, tolerance: Tolerance) -> bool {
        let size = min(self.a.size(), self.b.size());
        (4.0 * SLACK * self.scale <= min(tolerance.depths, FEATURE_REACH * size))
            & (size > LENGTHS[0])
            & (self.scale < LENGTHS[1])
            & !self.planar
    }

    /// Tells whether the contact of these faces is that of the pair, to within the tolerance.
    #[inline(never)]
    pub(super) fn footprint(
        &self,
        faces: [u32; 2],
        limit: f64,
        tolerance: Tolerance,
        found: &mut Footprint,
    ) -> bool {
        self.allows_footprint(tolerance)
            && vectorized!(simd => self.find_footprint(simd, faces, limit, tolerance, found).is_some())
    }

    #[inline(always)]
    fn find_footprint<S: Simd>(
        &self,
        simd: S,
        faces: [u32; 2],
        limit: f64,
        tolerance: Tolerance,
        found: &mut Footprint,
    ) -> Option<()> {
        let (a, b) = (Face::of(simd, &self.a.core, faces[0])?, Face::of(simd, &self.b.core, faces[1])?);
        let frame = frame_of(a.normal, false);
        let (u, v, shift) = (frame.rotation.x_axis, frame.rotation.y_axis, self.pose.translation);
        let (own_u, own_v) = (self.pose.unrotate(u), self.pose.unrotate(v));

        // The gap between the planes is linear in the place.
        let down = self.pose.rotate(b.normal);
        let (cosine, error) = (-down.dot(a.normal), tolerance.depths);
        let per_cosine = 1.0 / cosine;
        let slope = Vec2::new(down.dot(u), down.dot(v)) * per_cosine;
        let level = -(b.offset + down.dot(shift)) * per_cosine - a.offset - self.radii();
        let tilt_squared = slope.length_squared();
        // A grown face of slope s bulges by r s² / 2.
        if !((cosine > 0.5)
            & (tilt_squared < NEARLY_PARALLEL * NEARLY_PARALLEL)
            & (self.radii() * tilt_squared <= error))
        {
            return None;
        }

        let x = joined(a.corners.dot(splat(simd, u)), b.corners.dot(splat(simd, own_u)) + u.dot(shift));
        let y = joined(a.corners.dot(splat(simd, v)), b.corners.dot(splat(simd, own_v)) + v.dot(shift));
        let (sides, slack) = (Sides::new(x, y), (SLACK * self.scale) as f32);
        sides.are_resolved(slack).then_some(())?;
        let corners = sides.entries(slack);
        let lean = [f32x8::splat(simd, slope.x as f32), f32x8::splat(simd, slope.y as f32)];
        let gaps = corners.x * lean[0] + corners.y * lean[1] + level as f32;
        let limit = (limit + self.rounding) as f32;
        let is_contact = corners.is_found & gaps.simd_le(limit);
        // Single precision cannot tell on which side of the limit such a corner is.
        let is_doubtful =
            gaps.simd_le(limit + 2.0 * slack * (slope.x.abs() + slope.y.abs()) as f32) & !is_contact;
        if is_contact.all_false() | (corners.is_found & is_doubtful).any_true() {
            return None;
        }
        let deepest = least_of(is_contact.select(gaps, f32x8::splat(simd, f32::MAX)), 7);
        let axis_slope = sides.slope_of_axis(&corners, lean, deepest.to_bits());
        let near = (sides.shortest() * FEATURE_REACH as f32).max(4.0 * slack);
        let middle = corners.middle();
        // The corners of a sliver add no area, so the choice below could lose an end.
        let room = sides.room(middle);
        (room > near[0]).then_some(())?;
        let touching = choice::touching(tolerance, min(self.a.size(), self.b.size()));
        let levels = [deepest + 0.5 * error as f32, deepest.max(0.0) + touching];
        let is_within = [is_contact & gaps.simd_le(levels[0]), gaps.simd_le(levels[1])];
        let (chosen, len) = choice::choose(&corners, middle, is_contact, is_within, near);
        let (x, y) = (permuted(corners.x, chosen), permuted(corners.y, chosen));
        let numbers = a.numbers.combine(b.numbers.reverse());
        let names = sides.names([x, y], (numbers, faces), [near, f32x8::splat(simd, slack)], len)?;

        let (x, y) = (widened(x), widened(y));
        let distances = x * slope.x + y * slope.y + level;
        let origin = a.normal * (a.offset + self.a.radius);
        let points: Triple<f64x4<S>> = splat(simd, u) * x + splat(simd, v) * y + splat(simd, origin);
        let steepness = axis_slope.length_squared();
        let normal = (a.normal - u * axis_slope.x - v * axis_slope.y) * (1.0 / (1.0 + steepness).sqrt());

        let (least, widest) =
            (distances.reduce_min() + self.radii(), distances.abs().reduce_max() + self.radii());
        // The points were found along a's normal, and must hold along the axis too.
        let is_proven = (len > 0)
            & (steepness < STEEPEST * STEEPEST)
            & (steepness * widest * widest <= error * error)
            & (Difference::new(simd, self).least_height(normal) >= least - error);
        if !is_proven {
            return None;
        }
        if least < -error {
            let place = Vec2::new(middle[0][0].into(), middle[1][0].into());
            let overlay = Overlay {
                middle: place.extend(a.offset),
                room: 2.0 * f64::from(room - slack),
                tilt: slope.x.abs() + slope.y.abs(),
                gap: (slope.dot(place) + level + self.radii()).abs(),
            };
            self.has_no_shorter_way(&frame, overlay, -least, error).then_some(())?;
        }
        let (points, distances) = (Quad::store(points), *distances);
        *found =
            Footprint { normal, len, points, distances, digests: names.digests, features: names.features };
        Some(())
    }

    /// The faces of two cuboids that look most along a normal and against it, if they are nearly parallel.
    #[inline(always)]
    pub(super) fn facing_sides(&self, normal: Vec3) -> Option<[u32; 2]> {
        let down = -self.pose.unrotate(normal);
        (max_norm(normal) * max_norm(down) > 1.0 - NEARLY_PARALLEL * NEARLY_PARALLEL)
            .then(|| [face_of_cuboid(normal), face_of_cuboid(down)])
    }
}

/// b's corners are reversed, so that both faces run counter-clockwise.
#[inline(always)]
fn joined<S: Simd>(a: f64x4<S>, b: f64x4<S>) -> f32x8<S> {
    let both = [a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]];
    let mut narrow = [0.0; LANES];
    for lane in 0..LANES {
        narrow[lane] = both[lane] as f32;
    }
    permuted(narrow.simd_into(a.simd), u32x8::simd_from(a.simd, [0, 1, 2, 3, 7, 6, 5, 4]))
}

#[inline(always)]
fn widened<S: Simd>(values: f32x8<S>) -> f64x4<S> {
    f64x4::simd_from(values.simd, [values[0].into(), values[1].into(), values[2].into(), values[3].into()])
}
