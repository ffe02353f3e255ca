//! Normals that keep their accuracy on slivers.

use num_bigint::BigInt;

use crate::math::{ABOVE_UNDERFLOW, DoubleDouble, Triple, Vec3, cross_magnitudes, max_norm};

/// A cross product this much smaller than its terms has lost three bits; no more are given up.
const MOST_CANCELLATION: f64 = 8.0;

/// The unit normal of a face whose corners are exactly coplanar, no three in a line.
pub(super) fn of_face(vertices: &[Vec3], face: &[u32]) -> Vec3 {
    let [a, b, c] = [0, 1, 2].map(|third| vertices[face[third * face.len() / 3] as usize]);
    let plain = plain_cross([a, b, c]).or_else(|| plain_cross([b, c, a])).or_else(|| plain_cross([c, a, b]));
    let normal = plain.or_else(|| doubled_cross([a, b, c])).unwrap_or_else(|| exact_cross([a, b, c]));
    (normal / max_norm(normal)).normalize()
}

/// Double-doubles are off by about 1e-31 of the terms, so thirteen digits may cancel.
fn doubled_cross(corners: [Vec3; 3]) -> Option<Vec3> {
    let terms = max_norm(cross_magnitudes(corners[1] - corners[0], corners[2] - corners[0]));
    let [a, b, c] = corners.map(Triple::<DoubleDouble>::from);
    Some((b - a).cross(c - a).rounded()).filter(|&it| max_norm(it) > 1e-13 * terms + 1e20 * ABOVE_UNDERFLOW)
}

#[inline]
fn plain_cross([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    let (e, f) = (b - a, c - a);
    let left = Vec3::new(e.y * f.z, e.z * f.x, e.x * f.y);
    let right = Vec3::new(e.z * f.y, e.x * f.z, e.y * f.x);
    let size = max_norm(left - right);
    let terms = max_norm(left.abs() + right.abs());
    (size >= ABOVE_UNDERFLOW && size * MOST_CANCELLATION >= terms).then_some(left - right)
}

/// A positive multiple of the cross product, rounded only at the end.
fn exact_cross(corners: [Vec3; 3]) -> Vec3 {
    let parts = corners.map(|corner| corner.to_array().map(libm::frexp));
    let least = parts.as_flattened().iter().map(|&(_, exponent)| exponent).min().unwrap_or(0);
    let whole = |(fraction, exponent): (f64, i32)| {
        BigInt::from(libm::scalbn(fraction, f64::MANTISSA_DIGITS as i32) as i64) << (exponent - least)
    };
    let [a, b, c] = parts.map(|corner| corner.map(whole));
    let [e, f] = [b, c].map(|end| [0, 1, 2].map(|axis| &end[axis] - &a[axis]));
    let cross = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| &e[i] * &f[j] - &e[j] * &f[i]);
    let excess = cross.iter().map(BigInt::bits).max().unwrap_or(0).saturating_sub(u64::from(i128::BITS) - 2);
    Vec3::from_array(cross.map(|x| i128::try_from(x >> excess).expect("shifted to fit") as f64))
}
