//! Closest points between a cuboid and a point, a segment or another cuboid's corners, by clamping.

use super::Answer;
use crate::convex::{Gap, Pair};
use crate::math::simd::*;
use crate::math::{Isometry, Triple, Vec3, cuboid_corner, min, unit};

/// Below this, a length's square may have lost bits to underflow.
const SHORTEST: f64 = 1e-140;

/// The gap from a, a cuboid or a point, to the point b.
#[inline(always)]
pub fn to_point(pair: &Pair) -> Gap {
    cuboid_to_point(pair.a.half, pair.pose.translation, pair.planar)
}

/// The same from a centred cuboid.
#[inline(always)]
pub fn cuboid_to_point(half: Vec3, point: Vec3, planar: bool) -> Gap {
    let closest = point.min(half).max(-half);
    let (offset, squared) = (point - closest, point.distance_squared(closest));
    if squared > SHORTEST * SHORTEST {
        return Gap::new(squared.sqrt(), 0.0, closest, offset / squared.sqrt());
    }
    if offset != Vec3::ZERO
        && let Some(normal) = unit(offset)
    {
        return Gap::new(normal.dot(offset), 0.0, closest, normal);
    }
    let room = half - point.abs();
    let is_z = !planar & (room.z < min(room.x, room.y));
    let axis = std::hint::select_unpredictable(is_z, 2, usize::from(room.y < room.x));
    let normal = Vec3::AXES[axis] * 1f64.copysign(point[axis]);
    Gap::new(-room[axis], 0.0, point + normal * room[axis], normal)
}

/// A point of each of two cuboids, in a's frame: their distance is an upper bound.
#[derive(Clone, Copy)]
pub struct WitnessPair {
    on_a: Vec3,
    on_b: Vec3,
}

impl WitnessPair {
    /// The closest points of the cuboid a and the segment b.
    ///
    /// Along the segment, the slope of the squared distance is linear between the places where the
    /// segment crosses the planes of a's faces. Its root lies between two of those, or at an end.
    #[inline(always)]
    pub fn for_segment<S: Simd>(simd: S, pair: &Pair) -> Self {
        let (half, middle, along) = (pair.a.half, pair.pose.translation, pair.pose.rotate(pair.b.half));
        let per_step = f64x4::splat(simd, 1.0)
            / (across(simd, along) + f64x4::splat(simd, 1e-270).copysign(across(simd, along)));
        let (mut before, mut after) = (f64x4::splat(simd, -1.0), f64x4::splat(simd, 1.0));
        let (mut falling, mut rising) = (f64x4::splat(simd, -1e200), f64x4::splat(simd, 1e200));
        for side in [-1.0, 1.0] {
            let crossings =
                ((across(simd, half) * side - across(simd, middle)) * per_step).min(1.0).max(-1.0);
            let places = f64x4::simd_from(simd, [crossings[0], crossings[1], crossings[2], side]);
            let slopes =
                outside(splat(simd, middle) + splat(simd, along) * places, half).dot(splat(simd, along));
            let rises = slopes.simd_gt(0.0);
            (before, falling) =
                (rises.select(before, before.max(places)), rises.select(falling, falling.max(slopes)));
            (after, rising) =
                (rises.select(after.min(places), after), rises.select(rising.min(slopes), rising));
        }
        let (before, falling) = (before.reduce_max(), falling.reduce_max());
        let place = before + (after.reduce_min() - before) * (falling / (falling - rising.reduce_min()));
        let on_b = middle + along * place;
        Self { on_a: on_b.min(half).max(-half), on_b }
    }

    /// The corner of either cuboid that is nearest to the other. Where the closest points do not lie
    /// along an axis of the separating axis test, one of them is a corner.
    #[inline(always)]
    pub fn for_corners<S: Simd>(simd: S, pair: &Pair) -> Self {
        let (pose, half_a, half_b) = (&pair.pose, pair.a.half, pair.b.half);
        let nearest = corner_keys(simd, half_b, pose, half_a, 0).min(corner_keys(
            simd,
            half_a,
            &pose.inverse(),
            half_b,
            8,
        ));
        let number = nearest.reduce_min().to_bits();
        let (corner_a, corner_b) = (cuboid_corner(half_a, number), pose.apply(cuboid_corner(half_b, number)));
        let guesses = [
            Self { on_a: corner_b.min(half_a).max(-half_a), on_b: corner_b },
            Self { on_a: corner_a, on_b: pose.apply(pose.unapply(corner_a).min(half_b).max(-half_b)) },
        ];
        guesses[number as usize >> 3 & 1]
    }

    /// The bounds that the points give, the lower from the support planes perpendicular to their offset.
    /// `None` if the points coincide.
    #[inline(always)]
    pub fn gap(self, pair: &Pair) -> Option<Gap> {
        let offset = self.on_b - self.on_a;
        let (squared, distance) = (offset.length_squared(), offset.length());
        let reach = offset.abs().dot(pair.a.half) + pair.pose.unrotate(offset).abs().dot(pair.b.half);
        let per_length = distance * (1.0 / squared);
        let lower = min((offset.dot(pair.pose.translation) - reach) * per_length, distance);
        (distance > SHORTEST).then_some(Gap {
            distance,
            lower,
            upper: distance,
            point_a: self.on_a,
            normal: offset * per_length,
        })
    }

    /// The answer, if the points prove one.
    #[inline(always)]
    pub fn answer(self, pair: &Pair, tolerance: f64) -> Option<Answer> {
        self.gap(pair).filter(|gap| gap.upper - gap.lower <= tolerance).map(Answer::Gap)
    }

    /// Whether the cuboids are within `beyond`, if the points prove it either way.
    #[inline(always)]
    pub fn verdict(self, pair: &Pair, beyond: f64) -> Option<bool> {
        let Some(gap) = self.gap(pair) else { return Some(true) };
        ((gap.upper <= beyond) | (gap.lower > beyond)).then_some(gap.upper <= beyond)
    }
}

/// The offsets of points from their closest points in a cuboid.
#[inline(always)]
fn outside<S: Simd>(points: Triple<f64x4<S>>, half: Vec3) -> Triple<f64x4<S>> {
    let Triple { x, y, z } = points;
    points - Triple::new(x.min(half.x).max(-half.x), y.min(half.y).max(-half.y), z.min(half.z).max(-half.z))
}

/// The squared distances from a posed cuboid's corners to the cuboid `target`, numbered from `first`
/// by the axes along which they are negative. Each lane holds the lesser of two.
#[inline(always)]
fn corner_keys<S: Simd>(simd: S, half: Vec3, pose: &Isometry, target: Vec3, first: u64) -> f64x4<S> {
    let (x, y) = (
        f64x4::simd_from(simd, [1.0, -1.0, 1.0, -1.0]) * half.x,
        f64x4::simd_from(simd, [1.0, 1.0, -1.0, -1.0]) * half.y,
    );
    let ring = splat(simd, pose.translation)
        + splat(simd, pose.rotation.x_axis) * x
        + splat(simd, pose.rotation.y_axis) * y;
    let up = splat(simd, pose.rotation.z_axis * half.z);
    let (top, bottom, numbers) =
        (outside(ring + up, target), outside(ring - up, target), u64x4::simd_from(simd, [0, 1, 2, 3]));
    numbered(top.dot(top), numbers + first, 15).min(numbered(bottom.dot(bottom), numbers + (first + 4), 15))
}
