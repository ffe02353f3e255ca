//! Vectors, poses, rounding budgets and exact predicates.
//!
//! Everything is 3D: a 2D shape lies in the plane z = 0, and stays exactly in it.

mod aabb;
mod check;
pub mod determinant;
mod double_double;
pub mod enclosure;
mod isometry;
mod plane;
mod pose;
pub mod predicates;
mod prefetch;
mod quad;
mod random;
#[cfg(feature = "serde")]
mod saved;
mod scratch;
pub mod simd;
mod sphere;
mod stamp;
mod triple;

pub use crate::error::MAX_COORDINATE;
pub use aabb::Aabb;
pub use check::{check_lengths, check_point, check_points};
pub use double_double::{DoubleDouble, Real};
pub use glam::{DMat3 as Mat3, DVec2 as Vec2, DVec3 as Vec3};
pub use isometry::Isometry;
pub use plane::Plane;
pub use pose::{Pose, rotation_of, turn_between};
pub use prefetch::prefetch;
pub use random::Random;
pub use scratch::{Pool, Scratch};
pub use sphere::{Sphere, farthest_from};
pub use stamp::Stamp;
pub use triple::Triple;

/// Below this length sixth powers near underflow, so it always counts as rounding.
const SMALLEST_LENGTH: f64 = 1e-40;

/// More than all that underflow loses in a sum of products.
pub const ABOVE_UNDERFLOW: f64 = 1e-280;

/// An angle below this is the rounding of rotated directions, and counts as none.
pub const PARALLEL: f64 = 16.0 * f64::EPSILON;

/// The multiple of ε in [`rounding`].
pub(crate) const ROUNDING_UNITS: f64 = 40.0;

/// A bound on all that rounding does to a length measured between two posed shapes.
///
/// `scale` is the sum of the shapes' reaches from their origins and of the largest coordinate of
/// the offset between the origins. In units of ε: a rotation matrix is within 12 of the rotation
/// that it stands for, and two of them act on a shape; products with them add 8; choosing a support
/// point and projecting it adds 8. The offset meets only one rotation, which pays for its norm.
/// The tiniest gaps may be lost whole, and a gap is at most √3 times the scale.
#[inline]
pub fn rounding(scale: f64) -> f64 {
    max(ROUNDING_UNITS * f64::EPSILON * scale, min(2.0 * scale, SMALLEST_LENGTH))
}

/// The smaller of two numbers that are not NaN, in one instruction.
#[inline(always)]
pub fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The larger of two numbers that are not NaN, in one instruction.
#[inline(always)]
pub fn max(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The least and the greatest of numbers that are not NaN.
#[inline(always)]
pub fn min_max(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (min(low, value), max(high, value)))
}

/// The corner of a centred cuboid that is on the negative side of axis `i` if bit `i` is set.
#[inline(always)]
pub fn cuboid_corner(half: Vec3, bits: u64) -> Vec3 {
    let sign = |axis: u32| f64::from_bits(bits >> axis << 63);
    half.copysign(Vec3::new(sign(0), sign(1), sign(2)))
}

/// The cross product with the size of each term in place of the term. It scales the product's rounding error.
#[inline(always)]
pub(crate) fn cross_magnitudes(e: Vec3, f: Vec3) -> Vec3 {
    let (e, f) = (e.abs(), f.abs());
    Vec3::new(e.y * f.z + e.z * f.y, e.z * f.x + e.x * f.z, e.x * f.y + e.y * f.x)
}

/// The largest size of a coordinate.
#[inline(always)]
pub fn max_norm(v: Vec3) -> f64 {
    max(max(v.x.abs(), v.y.abs()), v.z.abs())
}

/// The length, free of underflow.
pub fn norm(v: Vec3) -> f64 {
    unit(v).map_or(0.0, |direction| direction.dot(v))
}

/// The direction of any finite vector but zero.
pub fn unit(v: Vec3) -> Option<Vec3> {
    let largest = max_norm(v);
    (largest > 0.0).then(|| {
        let scaled = v / largest;
        scaled / scaled.length()
    })
}

/// The unit normal of a counter-clockwise triangle, within 1e-12 however thin the triangle is. `None` if its
/// corners are in line, or so nearly that 19 digits cancel.
#[inline(always)]
pub fn triangle_normal(a: Vec3, b: Vec3, c: Vec3) -> Option<Vec3> {
    /// The squared sine of an angle at which a plain cross product has lost three digits.
    const SLIVER: f64 = 1e-6;
    let (e, f) = (b - a, c - a);
    let normal = e.cross(f);
    let squared = normal.length_squared();
    if squared > SLIVER * e.length_squared() * f.length_squared() + ABOVE_UNDERFLOW {
        return Some(normal * (1.0 / squared.sqrt()));
    }
    sliver_normal([a, b, c])
}

#[cold]
fn sliver_normal(corners: [Vec3; 3]) -> Option<Vec3> {
    /// Double-doubles are off by about 1e-31 of their terms.
    const CANCELLED: f64 = 1e-19;
    let terms = cross_magnitudes(corners[1] - corners[0], corners[2] - corners[0]);
    let [a, b, c] = corners.map(Triple::<DoubleDouble>::from);
    let normal = (b - a).cross(c - a).rounded();
    unit(normal).filter(|_| max_norm(normal) > CANCELLED * max_norm(terms))
}

/// A point of the public interface as a point in space.
#[inline(always)]
pub fn lift<const D: usize>(point: [f64; D]) -> Vec3 {
    const { assert!(D == 2 || D == 3, "styk works in 2 or 3 dimensions") };
    Vec3::new(point[0], point[1], if D == 3 { point[D - 1] } else { 0.0 })
}

/// The inverse of [`lift`]. Adding zero turns -0 into 0.
#[inline(always)]
pub fn lower<const D: usize>(point: Vec3) -> [f64; D] {
    std::array::from_fn(|axis| point[axis] + 0.0)
}

#[cfg(test)]
mod tests {
    use super::{Vec3, triangle_normal};

    #[test]
    fn corners_in_line_have_no_normal_but_a_thin_triangle_has() {
        let [a, b, c] = [[-0.4, -0.8, -0.6], [-0.2, -0.2, 0.0], [-0.1, 0.1, 0.3]].map(Vec3::from);
        for corners in [[a, b, c], [b, c, a], [c, a, b]] {
            assert_eq!(triangle_normal(corners[0], corners[1], corners[2]), None);
        }
        assert_eq!(triangle_normal(Vec3::ZERO, Vec3::X, Vec3::new(1.0, 1e-100, 0.0)), Some(Vec3::Z));
    }
}
