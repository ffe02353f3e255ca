//! Boxes that pass each other: along each axis they overlap at some time, but never along all three at once.

use fearless_simd::mask32x8;

use crate::bvh::implicit::Node;
use crate::math::simd::*;

/// The root of a gap that changes sign is off by at most 2ε, since nothing cancels in it.
const TIME_ERROR: f32 = 8.0 * f32::EPSILON;

/// For each lane of `own`, the boxes of `other` that it never meets. Both move linearly between two instants.
///
/// It may leave out those that one axis parts at both instants.
#[inline(always)]
pub(super) fn pass_by<S: Simd>(simd: S, own: &[Node; 2], other: &[Node; 2]) -> [mask32x8<S>; LANES] {
    let mut apart = [mask32x8::splat(simd, false); LANES];
    for lane in 0..LANES {
        let (mut enter, mut leave) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        for axis in 0..3 {
            let start = gaps(simd, (&own[0], lane), &other[0], axis);
            let later = gaps(simd, (&own[1], lane), &other[1], axis);
            for side in 0..2 {
                let root = start[side] / (start[side] - later[side]);
                enter = start[side].simd_gt(0.0).select(enter.max(root), enter);
                leave = later[side].simd_gt(0.0).select(leave.min(root), leave);
            }
        }
        apart[lane] = enter.simd_gt(leave + TIME_ERROR);
    }
    apart
}

/// How far the other boxes are above one box, and how far below it.
#[inline(always)]
fn gaps<S: Simd>(simd: S, (own, lane): (&Node, usize), other: &Node, axis: usize) -> [f32x8<S>; 2] {
    [
        f32x8::simd_from(simd, other.low[axis]) - own.high[axis][lane],
        f32x8::splat(simd, own.low[axis][lane]) - f32x8::simd_from(simd, other.high[axis]),
    ]
}
