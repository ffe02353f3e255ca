//! Orientation tests that are exact for all doubles up to `MAX_COORDINATE`.
//!
//! A plain evaluation with an error bound settles nearly every call. The rest go to Shewchuk's
//! expansions ("Adaptive Precision Floating-Point Arithmetic and Fast Robust Geometric
//! Predicates", 1997), or to integers where those would underflow.

use num_bigint::{BigInt, Sign};

use super::determinant::integer_and_shift;
use super::{ABOVE_UNDERFLOW, Vec2, Vec3, cross_magnitudes};

/// Doubles of at least this size are multiples of 2^-352, so a product of three cannot underflow.
const SMALLEST_FOR_EXPANSIONS: f64 = 1e-90;

/// 1 if `a`, `b`, `c` turn counter-clockwise, -1 if clockwise, 0 if they are collinear.
#[inline]
pub fn orient2d(a: Vec2, b: Vec2, c: Vec2) -> i8 {
    let (e, f) = (b - a, c - a);
    let (left, right) = (e.x * f.y, e.y * f.x);
    if (left - right).abs() > 2.0 * f64::EPSILON * (left.abs() + right.abs()) + ABOVE_UNDERFLOW {
        return sign(left - right);
    }
    orient2d_exactly(a, b, c)
}

/// The sign of `(b - a) × (c - a) · (d - a)`: 1 if `d` sees `a`, `b`, `c` counter-clockwise.
#[inline]
pub fn orient3d(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> i8 {
    let (e, f, g) = (b - a, c - a, d - a);
    let volume = e.cross(f).dot(g);
    if volume.abs() > volume_error(e, f, g.abs()) {
        return sign(volume);
    }
    orient3d_exactly(a, b, c, d)
}

/// A bound on the error of `e × f · g`, where each is a rounded difference and `sizes` bound those of g's coordinates.
#[inline(always)]
pub fn volume_error(e: Vec3, f: Vec3, sizes: Vec3) -> f64 {
    4.0 * f64::EPSILON * cross_magnitudes(e, f).dot(sizes) + ABOVE_UNDERFLOW
}

#[inline]
pub fn sign(x: f64) -> i8 {
    i8::from(x > 0.0) - i8::from(x < 0.0)
}

#[cold]
fn orient2d_exactly(a: Vec2, b: Vec2, c: Vec2) -> i8 {
    let lifted = [a.extend(0.0), b.extend(0.0), c.extend(0.0), a.extend(1.0)];
    if could_underflow(&lifted) {
        return orient_in_integers(lifted);
    }
    let [a, b, c] = [a, b, c].map(|p| robust::Coord { x: p.x, y: p.y });
    sign(robust::orient2d(a, b, c))
}

#[cold]
fn orient3d_exactly(a: Vec3, b: Vec3, c: Vec3, d: Vec3) -> i8 {
    if could_underflow(&[a, b, c, d]) {
        return orient_in_integers([a, b, c, d]);
    }
    let [a, b, c, d] = [a, b, c, d].map(|p| robust::Coord3D { x: p.x, y: p.y, z: p.z });
    -sign(robust::orient3d(a, b, c, d))
}

fn could_underflow(points: &[Vec3; 4]) -> bool {
    points.iter().flat_map(Vec3::to_array).any(|x| x != 0.0 && x.abs() < SMALLEST_FOR_EXPANSIONS)
}

fn orient_in_integers(points: [Vec3; 4]) -> i8 {
    let [a, b, c, d] = points.map(|p| p.to_array().map(in_least_doubles));
    let [e, f, g] = [b, c, d].map(|p| [0, 1, 2].map(|axis| &p[axis] - &a[axis]));
    let term = |i: usize, j: usize, k: usize| &g[i] * (&e[j] * &f[k] - &e[k] * &f[j]);
    match (term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1)).sign() {
        Sign::Minus => -1,
        Sign::NoSign => 0,
        Sign::Plus => 1,
    }
}

/// `x` as a multiple of 2^-1074.
fn in_least_doubles(x: f64) -> BigInt {
    let (integer, shift) = integer_and_shift(x);
    (BigInt::from(integer) << shift) * sign(x)
}
