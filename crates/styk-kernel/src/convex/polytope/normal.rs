//! Normals that keep their accuracy on slivers.

use num_bigint::BigInt;

use crate::math::{ABOVE_UNDERFLOW, Vec3};

/// A cross product this much smaller than its terms has lost three bits; no more are given up.
const MOST_CANCELLATION: f64 = 8.0;

/// The unit normal of a face whose corners are exactly coplanar, no three in a line.
pub(super) fn of_face(vertices: &[Vec3], face: &[u32]) -> Vec3 {
    let [a, b, c] = [0, 1, 2].map(|third| vertices[face[third * face.len() / 3] as usize]);
    let plain = [[a, b, c], [b, c, a], [c, a, b]].into_iter().find_map(plain_cross);
    let normal = plain.unwrap_or_else(|| exact_cross([a, b, c]));
    (normal / normal.abs().max_element()).normalize()
}

fn plain_cross([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    let (e, f) = (b - a, c - a);
    let left = Vec3::new(e.y * f.z, e.z * f.x, e.x * f.y);
    let right = Vec3::new(e.z * f.y, e.x * f.z, e.y * f.x);
    let size = (left - right).abs().max_element();
    let terms = (left.abs() + right.abs()).max_element();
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
