//! The determinants that say which edges of two triangles pass through the other.

use std::ops::{Add, Mul, Neg, Sub};

use crate::math::{ABOVE_UNDERFLOW, Triple, Vec3, max, min};

/// For corners within r of the origin, a determinant in doubles is off by less than this times r³: 32ε
/// from evaluating it, and 5ε from moving the origin to a corner.
const DOUBT: f64 = 40.0 * f64::EPSILON;

pub(super) struct Determinants<T> {
    /// On which side of the other triangle's plane each corner lies.
    pub sides_a: [T; 3],
    pub sides_b: [T; 3],
    /// Which way round each edge of a passes each edge of b.
    pub turns: [[T; 3]; 3],
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Neg<Output = T>> Determinants<T> {
    /// The first corner of a is the origin.
    #[inline(always)]
    pub fn new([a1, a2]: [Triple<T>; 2], [b0, b1, b2]: [Triple<T>; 3]) -> Self {
        // Plücker coordinates: two of the edges of `self` pass through the origin and have no moment.
        let (a12, normal_a) = (a2 - a1, a1.cross(a2));
        let (b01, b12, b20) = (b1 - b0, b2 - b1, b0 - b2);
        let (m01, m12, m20) = (b0.cross(b01), b1.cross(b12), b2.cross(b20));
        let turns = [
            [a1.dot(m01), a1.dot(m12), a1.dot(m20)],
            [
                a12.dot(m01) + b01.dot(normal_a),
                a12.dot(m12) + b12.dot(normal_a),
                a12.dot(m20) + b20.dot(normal_a),
            ],
            [-a2.dot(m01), -a2.dot(m12), -a2.dot(m20)],
        ];
        let normal_b = b01.cross(b12);
        let offset_b = normal_b.dot(b0);
        let sides_a = [-offset_b, normal_b.dot(a1) - offset_b, normal_b.dot(a2) - offset_b];
        let sides_b = [normal_a.dot(b0), normal_a.dot(b1), normal_a.dot(b2)];

        Self { sides_a, sides_b, turns }
    }
}

/// Bit `3 × side + corner` is set if the edge from that corner to the next may meet the other triangle.
/// If none is, the triangles are apart; if the flag is true, they surely cross.
#[inline]
pub fn piercing_edges(a: &[Vec3; 3], b: &[Vec3; 3]) -> (u32, bool) {
    let local = |corner: Vec3| Triple::new(corner.x - a[0].x, corner.y - a[0].y, corner.z - a[0].z);
    let (own, other) = ([local(a[1]), local(a[2])], [local(b[0]), local(b[1]), local(b[2])]);
    let squared = own.iter().chain(&other).fold(0.0, |most, &corner| max(most, corner.dot(corner)));
    let (doubt, Determinants { sides_a, sides_b, turns }) =
        (DOUBT * squared * squared.sqrt() + ABOVE_UNDERFLOW, Determinants::new(own, other));
    let (mut possible, mut is_certain) = (0, false);
    for (i, j) in [(0, 1), (1, 2), (2, 0)] {
        let edges = [(sides_a[i], sides_a[j], turns[i]), (sides_b[i], sides_b[j], turns.map(|row| row[i]))];
        for (side, (p, q, [u, v, w])) in edges.into_iter().enumerate() {
            let margin = min(min(max(p, q), -min(p, q)), max(min(min(u, v), w), -max(max(u, v), w)));
            possible |= u32::from(margin >= -doubt) << (3 * side + i);
            is_certain |= margin > doubt;
        }
    }
    (possible, is_certain)
}
