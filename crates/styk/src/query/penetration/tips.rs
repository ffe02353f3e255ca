//! Fans of triangles that share a tip. All their pairs meet there, and one pair for each triangle tells as much.

use std::collections::HashSet;

use crate::convex::{Convex, Core};
use crate::math::{Pool, Scratch, Vec3, unit};
use crate::shape::{Class, Placed};

/// Triangles that leave their tip at a smaller angle than this are not told apart here.
const LEAST_ANGLE: f64 = 1e-4;

thread_local!(static KNOWN: Pool<HashSet<u64>> = const { Pool::new(Vec::new()) });

pub(super) struct Tips {
    /// Corners this near are one.
    margin: f64,
    /// A hash of each triangle that has met another just at a corner, with that corner first.
    known: Scratch<HashSet<u64>>,
}

impl Tips {
    pub fn new(margin: f64) -> Self {
        let mut known = Scratch::borrow(&KNOWN);
        known.clear();
        Self { margin, known }
    }

    /// Whether two triangles meet only in a corner of both, at which each has met another before.
    pub fn are_known(&self, pieces: [&Placed; 2]) -> bool {
        self.hashes(pieces).is_some_and(|hashes| hashes.iter().all(|hash| self.known.contains(hash)))
    }

    /// Takes in two pieces that meet.
    pub fn note(&mut self, pieces: [&Placed; 2]) {
        let hashes = self.hashes(pieces);
        self.known.extend(hashes.into_iter().flatten());
    }

    fn hashes(&self, pieces: [&Placed; 2]) -> Option<[u64; 2]> {
        let triangles = self.at_tip(pieces)?;
        Some([0, 1].map(|side| {
            let bits = triangles[side].iter().flat_map(|corner| corner.to_array()).map(f64::to_bits);
            bits.fold(side as u64, |hash, bits| {
                (hash ^ bits).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
            })
        }))
    }

    /// Their corners, with the common one first, if a plane through that parts them.
    fn at_tip(&self, pieces: [&Placed; 2]) -> Option<[[Vec3; 3]; 2]> {
        let (mut a, mut b) = (corners(pieces[0])?, corners(pieces[1])?);
        let common = (0..9).find(|at| a[at / 3].abs_diff_eq(b[at % 3], self.margin))?;
        a.rotate_left(common / 3);
        b.rotate_left(common % 3);
        let edges = |[tip, p, q]: [Vec3; 3]| Some([unit(p - tip)?, unit(q - tip)?]);
        let (u, v) = (edges(a)?, edges(b)?);
        let is_above = |normal: Vec3, edges: [Vec3; 2]| edges.iter().all(|it| it.dot(normal) > LEAST_ANGLE);
        let is_off = |[p, q]: [Vec3; 2], other| is_above(p.cross(q), other) || is_above(q.cross(p), other);
        let between = unit(unit(u[0] + u[1])? - unit(v[0] + v[1])?)?;
        let is_parted = (is_above(between, u) && is_above(-between, v)) || is_off(u, v) || is_off(v, u);
        is_parted.then_some([a, b])
    }
}

fn corners(piece: &Placed) -> Option<[Vec3; 3]> {
    match piece.class {
        Class::Convex(Convex { core: core @ Core::Triangle(_), radius: 0.0, .. }) => {
            Some([core.vertex(0)?, core.vertex(1)?, core.vertex(2)?].map(|corner| piece.pose.apply(corner)))
        }
        _ => None,
    }
}
