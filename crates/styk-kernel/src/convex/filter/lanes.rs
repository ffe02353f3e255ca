//! Points in single precision, a vector for each coordinate.

use crate::math::simd::*;
use crate::math::{Triple, Vec3};

/// One point, the same in all lanes. Arithmetic on it never waits for a shuffle.
pub type Point<S> = Triple<f32x4<S>>;

#[inline(always)]
pub fn point_of<S: Simd>(simd: S, [x, y, z]: [f32; 3]) -> Point<S> {
    Triple::new(f32x4::splat(simd, x), f32x4::splat(simd, y), f32x4::splat(simd, z))
}

#[inline(always)]
pub fn in_lane<S: Simd>(points: Triple<f32x4<S>>, lane: usize) -> Vec3 {
    widen([points.x[lane], points.y[lane], points.z[lane]])
}

#[inline(always)]
pub fn wide<S: Simd>(Triple { x, y, z }: Point<S>) -> Vec3x8<S> {
    Triple::new(x.combine(x), y.combine(y), z.combine(z))
}

#[inline(always)]
pub fn pick<S: Simd>(v: f32x4<S>, [a, b, c, d]: [usize; 4]) -> f32x4<S> {
    f32x4::simd_from(v.simd, [v[a], v[b], v[c], v[d]])
}

/// Turns three lanes round. The fourth repeats the first.
#[inline(always)]
pub fn next<S: Simd>(v: f32x4<S>) -> f32x4<S> {
    pick(v, [1, 2, 0, 1])
}

/// The inverse of [`next`].
#[inline(always)]
pub fn last<S: Simd>(v: f32x4<S>) -> f32x4<S> {
    pick(v, [2, 0, 1, 2])
}

/// The sum of all lanes, in each.
#[inline(always)]
pub fn total<S: Simd>(v: f32x4<S>) -> f32x4<S> {
    let pairs = v + pick(v, [1, 0, 3, 2]);
    pairs + pick(pairs, [2, 3, 0, 1])
}

#[inline(always)]
pub fn lane_numbers<S: Simd>(simd: S) -> u32x8<S> {
    u32x8::simd_from(simd, LANE_NUMBERS)
}

/// The bits of the greatest key.
#[inline(always)]
pub fn number_of_highest<S: Simd>(keys: f32x8<S>) -> u32 {
    let (low, high) = keys.split();
    let four = low.max(high);
    let two = four.max(pick(four, [2, 3, 0, 1]));
    two.max(pick(two, [1, 0, 3, 2]))[0].to_bits()
}
