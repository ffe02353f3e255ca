//! The Minkowski difference of two cores in single precision, in a unit that keeps it within √3 of the origin.

use super::HullF32;
use super::lanes::{Point, last, next, point_of};
use crate::convex::{Convex, Core, Pair};
use crate::math::simd::*;
use crate::math::{Triple, Vec3, max_norm};

/// A support point is this near a true point of the difference: 32 roundings of a length of 1.
pub const POINT_ERROR: f32 = 2e-6;

/// No point of the difference is this much lower than a support point, along a unit direction. Numbering
/// the heights of a scan costs 256 roundings of √3, and the rest less than half as much.
pub const SUPPORT_ERROR: f32 = 5e-5;

/// The rounding of doubles must be below this many units, so that the errors above cover it.
const MOST_ROUNDING: f64 = 1e-9;

/// A core about the centre of its box. A hull has its own unit.
#[derive(Clone, Copy)]
enum CoreF32<'a> {
    Hull(&'a HullF32),
    Cuboid,
    Cylinder,
}

impl<'a> CoreF32<'a> {
    #[inline(always)]
    fn new(convex: &'a Convex) -> Option<Self> {
        Some(match &convex.core {
            Core::Hull(hull) => Self::Hull(hull.narrowed()?),
            Core::Cuboid(_) | Core::Point => Self::Cuboid,
            Core::Cylinder { .. } => Self::Cylinder,
            _ => return None,
        })
    }

    #[inline(always)]
    fn highest<S: Simd>(self, half: &[f32; 4], direction: Point<S>) -> (Point<S>, u32) {
        let (Triple { x, y, z }, half) = (direction, point_of(direction.x.simd, [half[0], half[1], half[2]]));
        match self {
            Self::Hull(narrowed) => narrowed.highest(direction),
            Self::Cuboid => {
                let corner = Triple::new(half.x.copysign(x), half.y.copysign(y), half.z.copysign(z));
                (corner, LaneSet::of(x.zip_low(z).zip_low(y).is_sign_negative()).0 & 7)
            }
            Self::Cylinder => {
                let squared = x * x + (y * y + 1e-36);
                let (per_squared, length) = (half.x / squared, squared.sqrt());
                (Triple::new(x * per_squared * length, y * per_squared * length, half.z.copysign(z)), 0)
            }
        }
    }
}

/// A support point, and the numbers of its features on a and b in the low and high halves.
#[derive(Clone, Copy)]
pub struct Support<S: Simd> {
    pub point: Point<S>,
    pub features: u32,
}

/// A number too large for its half names some other vertex, which is only a worse guess.
#[inline(always)]
pub fn packed([on_a, on_b]: [u32; 2]) -> u32 {
    on_a & 0xffff | on_b << 16
}

#[inline(always)]
pub fn unpacked(features: u32) -> [u32; 2] {
    [features & 0xffff, features >> 16]
}

pub struct MinkowskiF32<'a, S: Simd> {
    pub per_unit: f64,
    /// From the centre of a's box to that of b's.
    pub center: Point<S>,
    cores: [CoreF32<'a>; 2],
    halves: [[f32; 4]; 2],
    /// Takes a point of a's form into units.
    size_a: f32x4<S>,
    /// Takes a point of b's form into units and a's frame, but for its sign: the columns are negated.
    columns: [Point<S>; 3],
    /// The normal towards the origin of an ellipsoid that resembles the difference. It is far nearer to
    /// the answer than the line of centres.
    pub first_direction: Point<S>,
}

impl<'a, S: Simd> MinkowskiF32<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, pair: &Pair<'a>) -> Option<Self> {
        let cores = [CoreF32::new(pair.a)?, CoreF32::new(pair.b)?];
        let center = pair.pose.apply(pair.b.center) - pair.a.center;
        let sizes = [max_norm(pair.a.half), max_norm(pair.b.half)];
        let unit = max_norm(center) + (sizes[0] + sizes[1]);
        if pair.rounding >= MOST_ROUNDING * unit {
            return None;
        }
        let (per_unit, matrix) = (1.0 / unit, &pair.pose.rotation);
        let [x, y, z] =
            [single(simd, matrix.x_axis), single(simd, matrix.y_axis), single(simd, matrix.z_axis)];
        let (half_a, half_b) = (single(simd, pair.a.half * per_unit), single(simd, pair.b.half * per_unit));
        let size = |side: usize| match cores[side] {
            CoreF32::Hull(_) => (sizes[side] * per_unit) as f32,
            CoreF32::Cuboid | CoreF32::Cylinder => 1.0,
        };
        let (center, size_b) = (single(simd, center * per_unit), -size(1));
        Some(Self {
            per_unit,
            center: spread(center),
            cores,
            halves: [*half_a, *half_b],
            size_a: f32x4::splat(simd, size(0)),
            columns: [spread(x * size_b), spread(y * size_b), spread(z * size_b)],
            first_direction: spread(ellipsoid_normal(
                half_a,
                [x * half_b[0], y * half_b[1], z * half_b[2]],
                center,
            )),
        })
    }

    #[inline(always)]
    pub fn lowest(&self, direction: Point<S>) -> Support<S> {
        let (on_b, feature_b) = self.cores[1].highest(&self.halves[1], direction.along(&self.columns));
        let (on_a, feature_a) = self.cores[0].highest(&self.halves[0], direction);
        let [u, v, w] = self.columns;
        let point = (self.center - on_a * self.size_a - u * on_b.x) - (v * on_b.y + w * on_b.z);
        debug_assert!((feature_a | feature_b) >> 16 == 0, "each vertex number fits its half");
        Support { point, features: feature_a | feature_b << 16 }
    }
}

/// The normal at `offset` of the ellipsoid whose matrix is the sum of those of two: one with the radii `own`
/// along the axes, and one with the half axes `x`, `y` and `z`.
#[inline(always)]
fn ellipsoid_normal<S: Simd>(own: f32x4<S>, [x, y, z]: [f32x4<S>; 3], offset: f32x4<S>) -> f32x4<S> {
    /// Keeps the ellipsoid from being flat.
    const ROUNDNESS: f32 = 1e-3;
    let diagonal = (own * own + ROUNDNESS + x * x) + (y * y + z * z);
    let across = next(x) * last(x) + next(y) * last(y) + next(z) * last(z);
    // The adjugate of the symmetric matrix with this diagonal, and `across` in the places yz, zx and xy.
    let minors = next(diagonal) * last(diagonal) - across * across;
    let cofactors = next(across) * last(across) - across * diagonal;
    (minors * offset + 1e-12) + (last(cofactors) * next(offset) + next(cofactors) * last(offset))
}

#[inline(always)]
fn single<S: Simd>(simd: S, v: Vec3) -> f32x4<S> {
    f32x4::simd_from(simd, [v.x as f32, v.y as f32, v.z as f32, v.z as f32])
}

#[inline(always)]
fn spread<S: Simd>(v: f32x4<S>) -> Point<S> {
    point_of(v.simd, [v[0], v[1], v[2]])
}
