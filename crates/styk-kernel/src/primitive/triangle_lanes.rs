//! Single-precision filters for triangles, eight at a time.
//!
//! Corners are known only to within `error`, and are scaled so that the whole scene measures about
//! 1. A filter answers only what holds for all corners within that error.

use super::piercing::Determinants;
use crate::math::simd::*;

/// Added to a squared length before dividing by its root: it covers what underflow can take away.
pub const NEVER_ZERO: f32 = 1e-36;

/// Eight triangles, each with a direction that is roughly its normal.
///
/// Any direction of length at most 1 gives valid bounds, as `low` and `high` span the heights of all
/// three corners along it.
#[derive(Clone, Copy)]
pub struct Triangles<S: Simd> {
    pub corners: [Vec3x8<S>; 3],
    normal: Vec3x8<S>,
    low: f32x8<S>,
    high: f32x8<S>,
}

impl<S: Simd> Triangles<S> {
    #[inline(always)]
    pub fn new(corners: [Vec3x8<S>; 3]) -> Self {
        let normal = direction((corners[1] - corners[0]).cross(corners[2] - corners[0]));
        let (low, high) = span(&corners, normal);
        Self { corners, normal, low, high }
    }

    /// One of the triangles in all lanes.
    #[inline(always)]
    pub fn broadcast(&self, lane: usize) -> Self {
        let ([a, b, c], simd) = (&self.corners, self.low.simd);
        Self {
            corners: [a.broadcast(lane), b.broadcast(lane), c.broadcast(lane)],
            normal: self.normal.broadcast(lane),
            low: f32x8::splat(simd, self.low[lane % LANES]),
            high: f32x8::splat(simd, self.high[lane % LANES]),
        }
    }

    /// The gap, along the normals, to whatever spans the heights from `low` to `high`.
    #[inline(always)]
    pub fn gap_to_heights(&self, (low, high): (f32x8<S>, f32x8<S>)) -> f32x8<S> {
        (low - self.high).max(self.low - high)
    }

    #[inline(always)]
    pub fn normal(&self) -> Vec3x8<S> {
        self.normal
    }

    /// A lower bound on the distance from the two normals.
    #[inline(always)]
    pub fn gap_along_normals(&self, other: &Self) -> f32x8<S> {
        let along_own = self.gap_to_heights(span(&other.corners, self.normal));
        along_own.max(other.gap_to_heights(span(&self.corners, other.normal)))
    }

    /// A lower bound on the distance from any vector towards `other`.
    #[inline(always)]
    pub fn gap_towards(&self, other: &Self, towards: Vec3x8<S>) -> f32x8<S> {
        let gap = span(&other.corners, towards).0 - span(&self.corners, towards).1;
        gap / (towards.dot(towards) + NEVER_ZERO).sqrt()
    }

    /// Three times the centroid.
    #[inline(always)]
    pub fn corner_sum(&self) -> Vec3x8<S> {
        self.corners[0] + self.corners[1] + self.corners[2]
    }
}

/// Bit 8i + j is set if the aligned boxes of triangle i of `a` and triangle j of `b` are within `slack`.
#[inline(always)]
pub fn boxes_meet<S: Simd>([a, b, c]: &[Vec3x8<S>; 3], [p, q, r]: &[Vec3x8<S>; 3], slack: f32) -> u64 {
    let (simd, mut pairs) = (a.x.simd, 0);
    let slack = Vec3x8::splat(simd, [slack; 3]);
    let (lows, highs) =
        (PointLanes::store(a.min(*b).min(*c) - slack), PointLanes::store(a.max(*b).max(*c) + slack));
    let (low, high) = (p.min(*q).min(*r), p.max(*q).max(*r));
    // Broadcasts from memory are free, where those from registers are shuffles.
    let (lows, highs) = std::hint::black_box((&lows, &highs));
    for lane in 0..LANES {
        let (own_low, own_high) = (Vec3x8::splat(simd, lows.get(lane)), Vec3x8::splat(simd, highs.get(lane)));
        let meet = (low.x.simd_le(own_high.x) & high.x.simd_ge(own_low.x))
            & (low.y.simd_le(own_high.y) & high.y.simd_ge(own_low.y))
            & (low.z.simd_le(own_high.z) & high.z.simd_ge(own_low.z));
        pairs |= meet.to_bitmask() << (LANES * lane);
    }
    pairs
}

/// The lanes that may cross, and those among them that surely do.
///
/// An edge pierces a triangle when its ends lie on either side and it passes all three edges the
/// same way round. These are fifteen determinants of four corners each. Moving a corner by δ
/// changes one by at most δ times twice the area of the opposite face, and the faces of a
/// tetrahedron within r of a point have less than 5r² in all. Evaluating adds under 32εr³.
#[inline(always)]
pub fn crossing<S: Simd>(a: &[Vec3x8<S>; 3], b: &[Vec3x8<S>; 3], error: f32) -> (LaneSet, LaneSet) {
    debug_assert!(error >= 0.0);
    let origin = a[0];
    let (a1, a2) = (a[1] - origin, a[2] - origin);
    let (b0, b1, b2) = (b[0] - origin, b[1] - origin, b[2] - origin);

    let Determinants { sides_a, sides_b, turns } = Determinants::new([a1, a2], [b0, b1, b2]);
    let mut best = f32x8::splat(origin.x.simd, f32::MIN);
    for (i, j) in [(0, 1), (1, 2), (2, 0)] {
        best = best.max(piercing(sides_a[i], sides_a[j], turns[i]));
        best = best.max(piercing(sides_b[i], sides_b[j], [turns[0][i], turns[1][i], turns[2][i]]));
    }
    let squared = a1.dot(a1).max(a2.dot(a2)).max(b0.dot(b0)).max(b1.dot(b1)).max(b2.dot(b2));
    let reach = squared.sqrt() + 2.0 * error;
    let doubt = reach * reach * (reach * (32.0 * f32::EPSILON) + 10.0 * error);
    (LaneSet::of(best.simd_ge(-doubt)), LaneSet::of(best.simd_gt(doubt)))
}

/// Positive if an edge pierces a triangle, negative if it misses; its size is that of the
/// determinant which would have to change sign for the other answer.
#[inline(always)]
fn piercing<S: Simd>(side_p: f32x8<S>, side_q: f32x8<S>, [u, v, w]: [f32x8<S>; 3]) -> f32x8<S> {
    let straddles = side_p.max(side_q).min(-side_p.min(side_q));
    straddles.min(u.min(v).min(w).max(-u.max(v).max(w)))
}

/// Of length 1, unless `v` is tiny: then it is shorter.
#[inline(always)]
pub fn direction<S: Simd>(v: Vec3x8<S>) -> Vec3x8<S> {
    v * (f32x8::splat(v.x.simd, 1.0) / (v.dot(v) + NEVER_ZERO).sqrt())
}

/// The least and greatest height of the corners along `axis`.
#[inline(always)]
pub fn span<S: Simd>(corners: &[Vec3x8<S>; 3], axis: Vec3x8<S>) -> (f32x8<S>, f32x8<S>) {
    let (a, b, c) = (corners[0].dot(axis), corners[1].dot(axis), corners[2].dot(axis));
    (a.min(b).min(c), a.max(b).max(c))
}

/// How the z axis, from 0 on, meets eight triangles.
pub struct AxisCrossings<S: Simd> {
    /// The least z of each, or infinity if the axis surely misses it.
    pub least: f32x8<S>,
    /// The greatest z of each.
    pub greatest: f32x8<S>,
    /// Those that it surely passes through.
    pub sure: LaneSet,
}

/// Seen along the axis, a triangle's box must hold it and no two edges may pass it on opposite sides.
/// The corners are known to within `slack` across the axis, and `z_slack` along it.
#[inline(always)]
pub fn z_axis_crossings<S: Simd>([a, b, c]: [Vec3x8<S>; 3], z_slack: f32, slack: f32) -> AxisCrossings<S> {
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let beside = low.x.max(low.y).max(-high.x.min(high.y)).simd_gt(slack);
    // Each of an area's four factors is off by at most the slack.
    let doubt = (high.x.max(-low.x) + high.y.max(-low.y) + slack) * (2.0 * slack);
    let (p, q, r) = (a.x * b.y - a.y * b.x, b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x);
    let agreement = p.min(q).min(r).max(-p.max(q).max(r));
    let misses = beside | agreement.simd_lt(-doubt) | high.z.simd_lt(-z_slack);
    AxisCrossings {
        least: misses.select(f32x8::splat(a.x.simd, f32::INFINITY), low.z),
        greatest: high.z,
        sure: LaneSet::of(agreement.simd_gt(doubt) & low.z.simd_gt(z_slack)),
    }
}
