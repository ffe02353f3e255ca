//! Doubles four at a time, for the convex kernels.

use super::simd::*;
use super::{Triple, Vec3};

/// Four points in memory, by coordinate.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Quad([[f64; 4]; 3]);

impl Quad {
    /// One to four points. The last fills any lanes that are left.
    pub fn new(points: &[Vec3]) -> Self {
        Self([0, 1, 2].map(|axis| [0, 1, 2, 3].map(|lane| points[lane.min(points.len() - 1)][axis])))
    }

    /// One to eight points, filled likewise.
    pub fn pair(points: &[Vec3]) -> [Self; 2] {
        [Self::new(points), Self::new(&points[4.min(points.len() - 1)..])]
    }

    /// One point in all lanes.
    #[inline(always)]
    pub fn filled(point: Vec3) -> Self {
        Self([[point.x; 4], [point.y; 4], [point.z; 4]])
    }

    #[inline(always)]
    pub fn store<S: Simd>(points: Triple<f64x4<S>>) -> Self {
        Self([*points.x, *points.y, *points.z])
    }

    /// The lane is taken modulo four.
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3 {
        Vec3::new(self.0[0][lane % 4], self.0[1][lane % 4], self.0[2][lane % 4])
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Triple<f64x4<S>> {
        Triple::new(self.0[0].simd_into(simd), self.0[1].simd_into(simd), self.0[2].simd_into(simd))
    }
}

/// One point in all lanes.
#[inline(always)]
pub fn splat<S: Simd>(simd: S, v: Vec3) -> Triple<f64x4<S>> {
    Triple::new(f64x4::splat(simd, v.x), f64x4::splat(simd, v.y), f64x4::splat(simd, v.z))
}

/// A point in each lane.
#[inline(always)]
pub fn gathered<S: Simd>(simd: S, [a, b, c, d]: [Vec3; 4]) -> Triple<f64x4<S>> {
    Triple::new(
        [a.x, b.x, c.x, d.x].simd_into(simd),
        [a.y, b.y, c.y, d.y].simd_into(simd),
        [a.z, b.z, c.z, d.z].simd_into(simd),
    )
}

/// The sum of the lanes, in the same order on every instruction set.
#[inline(always)]
pub fn sum<S: Simd>(values: f64x4<S>) -> f64 {
    (values[0] + values[2]) + (values[1] + values[3])
}

/// The coordinates of one point across the lanes. Lane 3 repeats lane 2.
#[inline(always)]
pub fn across<S: Simd>(simd: S, v: Vec3) -> f64x4<S> {
    f64x4::simd_from(simd, [v.x, v.y, v.z, v.z])
}

/// The greatest value and the first lane that holds it.
#[inline(always)]
pub fn highest_lane<S: Simd>(values: f64x4<S>) -> (f64, usize) {
    let highest = values.reduce_max();
    (highest, values.simd_eq(highest).to_bitmask().trailing_zeros() as usize % 4)
}

/// Finite values with their low bits replaced by numbers, so that a maximum also says where it was found.
#[inline(always)]
pub fn numbered<S: Simd>(values: f64x4<S>, numbers: u64x4<S>, mask: u64) -> f64x4<S> {
    debug_assert!(numbers[3] <= mask, "the numbers fit the mask");
    f64x4::from_bits(values.to_bits() & !mask | numbers)
}
