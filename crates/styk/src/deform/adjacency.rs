//! The adjacency filter: proves that triangles of one mesh meet only in what they share, eight pairs at a time in
//! f32.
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
pub(super) const ERROR: f32 = 24.0 * f32::EPSILON;

/// More than products of scaled corners can lose to underflow.
pub(super) const UNDERFLOW: f32 = 1e-30;

/// Each vertex less the origin, and in the fourth lane the bits of its welded id: the number of the first vertex in
/// that place. A power of two brings the largest coordinate to about 2^20, so that fourth powers stay in range.
pub(super) fn rows_with_ids(vertices: &[[f64; 3]], origin: Vec3) -> Vec<[f32; 4]> {
    let largest = vertices.iter().fold(0.0, |all, &vertex| max(all, max_norm(Vec3::from(vertex) - origin)));
    let scale = to_about_one(largest) * f64::from(1 << 20);
    let row = |(&vertex, id)| {
        let [x, y, z] = narrow((Vec3::from(vertex) - origin) * scale);
        [x, y, z, f32::from_bits(id)]
    };
    vertices.iter().zip(weld(vertices)).map(row).collect()
}

#[inline(always)]
pub(super) fn id_of(row: &[f32; 4]) -> u32 {
    row[3].to_bits()
}

#[inline(always)]
fn with_ids<S: Simd>(simd: S, vertices: &[u32; LANES], rows: &Rows) -> (Vec3x8<S>, u32x8<S>) {
    let (points, ids) = Vec3x8::of_full_rows(
        simd,
        #[inline(always)]
        |lane| rows[vertices[lane] as usize],
    );
    (points, ids.to_bits())
}

/// Eight triangles, with the welded ids of their corners.
#[derive(Clone, Copy)]
pub(super) struct Faces<S: Simd> {
    triangles: Triangles<S>,
    ids: [u32x8<S>; 3],
    /// The longest side of each one's box, and its largest coordinate.
    size: f32x8<S>,
    magnitude: f32x8<S>,
}

impl<S: Simd> Faces<S> {
    #[inline(always)]
    pub fn gather(simd: S, vertices: &[[u32; LANES]; 3], rows: &Rows) -> Self {
        let (a, id_a) = with_ids(simd, &vertices[0], rows);
        let (b, id_b) = with_ids(simd, &vertices[1], rows);
        let (c, id_c) = with_ids(simd, &vertices[2], rows);
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        Self {
            triangles: Triangles::new([a, b, c]),
            ids: [id_a, id_b, id_c],
            size: (high - low).largest(),
            magnitude: high.largest().max(-low.x.min(low.y).min(low.z)),
        }
    }

    /// The lanes that the edge planes of `self` prove apart. That is most of them.
    #[inline(always)]
    pub fn apart_by_edge_planes(&self, other: &Self) -> LaneSet {
        LaneSet::of(self.edge_separates(other, self.error(other)))
    }

    /// The lanes that any other plane proves apart.
    #[inline(always)]
    pub fn apart_otherwise(&self, other: &Self) -> LaneSet {
        let (error, magnitude) = (self.error(other), self.magnitude.max(other.magnitude));
        let by_normals =
            self.triangles.gap_along_normals(&other.triangles).simd_gt(magnitude * ERROR + UNDERFLOW);
        LaneSet::of(by_normals | other.edge_separates(self, error) | self.centroids_separate(other, error))
    }

    #[inline(always)]
    fn error(&self, other: &Self) -> f32x8<S> {
        let magnitude = self.magnitude.max(other.magnitude);
        // It bounds every difference of corners unless the boxes are apart, when any verdict will do.
        let reach = self.size + other.size + magnitude * (2.0 * f32::EPSILON);
        reach * (magnitude + reach) * ERROR + UNDERFLOW
    }

    /// Whether the plane through one of the edges, perpendicular to the triangle, has the third corner strictly
    /// inside, and every corner of `other` strictly outside except for the ends of that edge.
    #[inline(always)]
    fn edge_separates(&self, other: &Self, error: f32x8<S>) -> mask32x8<S> {
        let (own, mut parts) = (&self.triangles.corners, error.simd_lt(0.0));
        for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            let outward = (own[j] - own[i]).cross(self.triangles.normal());
            let plane = outward.dot(own[i]);
            let mut all = outward.dot(own[k]).simd_lt(plane - error);
            for corner in 0..3 {
                let id = other.ids[corner];
                let is_end = id.simd_eq(self.ids[i]) | id.simd_eq(self.ids[j]);
                all &= is_end | outward.dot(other.triangles.corners[corner]).simd_gt(plane + error);
            }
            parts |= all;
        }
        parts
    }

    /// Whether the line between the centroids parts every pair of corners but those that are one vertex.
    /// It settles the triangles of a regular grid that face each other across a vertex. Two shared
    /// vertices cannot pass, since each would have to be above the other.
    #[inline(always)]
    fn centroids_separate(&self, other: &Self, error: f32x8<S>) -> mask32x8<S> {
        let (a, b) = (&self.triangles, &other.triangles);
        let towards = (b.corner_sum() - a.corner_sum()) * f32x8::splat(error.simd, 1.0 / 3.0);
        let mut all = error.simd_gt(0.0);
        for i in 0..3 {
            let height = towards.dot(a.corners[i]) + error;
            for j in 0..3 {
                all &= self.ids[i].simd_eq(other.ids[j]) | towards.dot(b.corners[j]).simd_gt(height);
            }
        }
        // Two triangles that have collapsed to one point are twins.
        all & towards.abs().largest().simd_gt(0.0)
    }
}
