//! Proofs that triangles of one mesh meet only in what they share, eight pairs at a time in single precision.
//!
//! Many pairs whose boxes overlap are neighbours, so the filters look for a plane that holds the shared
//! corners and has the other corners strictly on either side.

use fearless_simd::mask32x8;

use super::advance::to_about_one;
use super::items::Rows;
use crate::math::simd::*;
use crate::math::{Vec3, max, max_norm};
use crate::primitive::triangle_lanes::Triangles;
use crate::topology::weld;

/// A height along a vector of length about R, between corners at most R apart and M from the origin,
/// is off by less than this times R (M + R): 6ε from narrowing the corners, 9ε from the products and
/// the rest from the vector's own rounding.
pub(super) const DOUBT: f32 = 24.0 * f32::EPSILON;

/// More than products of scaled corners can lose to underflow.
pub(super) const UNDERFLOW: f32 = 1e-30;

/// Each vertex less the origin, and in the fourth lane its name: the bits of the first vertex's number in
/// that place. A power of two brings the largest coordinate to about 2^20, so that fourth powers stay in range.
pub(super) fn named_rows(vertices: &[[f64; 3]], origin: Vec3) -> Vec<[f32; 4]> {
    let largest = vertices.iter().fold(0.0, |all, &vertex| max(all, max_norm(Vec3::from(vertex) - origin)));
    let scale = to_about_one(largest) * f64::from(1 << 20);
    let row = |(&vertex, name)| {
        let [x, y, z] = narrow((Vec3::from(vertex) - origin) * scale);
        [x, y, z, f32::from_bits(name)]
    };
    vertices.iter().zip(weld(vertices)).map(row).collect()
}

#[inline(always)]
pub(super) fn name_of(row: &[f32; 4]) -> u32 {
    row[3].to_bits()
}

#[inline(always)]
fn named<S: Simd>(simd: S, vertices: &[u32; LANES], rows: &Rows) -> (Vec3x8<S>, u32x8<S>) {
    let (points, names) = Vec3x8::of_full_rows(
        simd,
        #[inline(always)]
        |lane| rows[vertices[lane] as usize],
    );
    (points, names.to_bits())
}

/// Eight triangles, with the names of their corners.
#[derive(Clone, Copy)]
pub(super) struct Faces<S: Simd> {
    triangles: Triangles<S>,
    names: [u32x8<S>; 3],
    /// The longest side of each one's box, and its largest coordinate.
    size: f32x8<S>,
    magnitude: f32x8<S>,
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    pub fn gather(simd: S, vertices: &[[u32; LANES]; 3], rows: &Rows) -> Self {
        let (a, name_a) = named(simd, &vertices[0], rows);
        let (b, name_b) = named(simd, &vertices[1], rows);
        let (c, name_c) = named(simd, &vertices[2], rows);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        Self {
            triangles: Triangles::new([a, b, c]),
            names: [name_a, name_b, name_c],
            size: (high - low).largest(),
            magnitude: high.largest().max(-low.x.min(low.y).min(low.z)),
        }
    }

    /// The lanes that the walls of `self` prove apart. That is most of them.
    #[inline(always)]
    pub fn apart_by_own_walls(&self, other: &Self) -> LaneSet {
        LaneSet::of(self.edge_parts(other, self.doubt(other)))
    }

    /// The lanes that any other plane proves apart.
    #[inline(always)]
    pub fn apart_otherwise(&self, other: &Self) -> LaneSet {
        let (doubt, magnitude) = (self.doubt(other), self.magnitude.max(other.magnitude));
        let by_normals =
            self.triangles.gap_along_normals(&other.triangles).simd_gt(magnitude * DOUBT + UNDERFLOW);
        LaneSet::of(by_normals | other.edge_parts(self, doubt) | self.corner_parts(other, doubt))
    }

    #[inline(always)]
    fn doubt(&self, other: &Self) -> f32x8<S> {
        let magnitude = self.magnitude.max(other.magnitude);
        // It bounds every difference of corners unless the boxes are apart, when any verdict will do.
        let reach = self.size + other.size + magnitude * (2.0 * f32::EPSILON);
        reach * (magnitude + reach) * DOUBT + UNDERFLOW
    }

    /// Whether a wall through one of the edges has the third corner strictly inside, and every corner of
    /// `other` strictly outside but for that edge's own ends.
    #[inline(always)]
    fn edge_parts(&self, other: &Self, doubt: f32x8<S>) -> mask32x8<S> {
        let (own, mut parts) = (&self.triangles.corners, doubt.simd_lt(0.0));
        for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            let outward = (own[j] - own[i]).cross(self.triangles.normal());
            let wall = outward.dot(own[i]);
            let mut all = outward.dot(own[k]).simd_lt(wall - doubt);
            for corner in 0..3 {
                let name = other.names[corner];
                let is_end = name.simd_eq(self.names[i]) | name.simd_eq(self.names[j]);
                all &= is_end | outward.dot(other.triangles.corners[corner]).simd_gt(wall + doubt);
            }
            parts |= all;
        }
        parts
    }

    /// Whether the line between the centroids parts every pair of corners but those that are one vertex.
    /// It settles the triangles of a regular grid that face each other across a vertex. Two shared
    /// vertices cannot pass, since each would have to be above the other.
    #[inline(always)]
    fn corner_parts(&self, other: &Self, doubt: f32x8<S>) -> mask32x8<S> {
        let (a, b) = (&self.triangles, &other.triangles);
        let towards = (b.corner_sum() - a.corner_sum()) * f32x8::splat(doubt.simd, 1.0 / 3.0);
        let mut all = doubt.simd_gt(0.0);
        for i in 0..3 {
            let height = towards.dot(a.corners[i]) + doubt;
            for j in 0..3 {
                all &= self.names[i].simd_eq(other.names[j]) | towards.dot(b.corners[j]).simd_gt(height);
            }
        }
        // Two triangles that have collapsed to one point are twins.
        all & towards.abs().largest().simd_gt(0.0)
    }
}
