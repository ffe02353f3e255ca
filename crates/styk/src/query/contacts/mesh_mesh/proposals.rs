//! The ways in which two triangles can be left that may be ways out of their meshes too: a vertex past a face,
//! or an edge past an edge. These are the faces of the triangles' Minkowski difference.

use std::ops::RangeInclusive;

use crate::convex::Gap;
use crate::math::{Vec3, min, min_max};
use crate::query::contacts::boundary::Piece;

/// Edges whose squared sine is less than this are parallel. Their ends make the proposals.
const PARALLEL: f64 = 1e-12;

#[derive(Clone, Copy)]
pub(super) struct Proposal {
    pub gap: Gap,
    pub pair: usize,
    /// The side whose face gives the normal. `None` for two edges.
    pub face: Option<usize>,
    /// Both points of the gap are on their triangles.
    pub is_on_both: bool,
}

impl Proposal {
    /// The depth, but for ties: a face goes before two edges, and those before a point that is off its face.
    pub fn cost(&self, seam: f64) -> f64 {
        let rank = if self.is_on_both { f64::from(self.face.is_none()) } else { 2.0 };
        rank * seam - self.gap.distance
    }
}

/// Adds those of a pair whose distances are `wanted`. If the two meet, a vertex counts even beside the face: it may
/// be under a hollow edge, and so over neither of the faces there.
pub(super) fn propose(
    pieces: [&Piece; 2],
    (pair, meets): (usize, bool),
    wanted: &RangeInclusive<f64>,
    seam: f64,
    proposals: &mut Vec<Proposal>,
) {
    let mut add = |point_a, normal: Vec3, distance, face, is_on_both| {
        if pieces[0].may_face(normal) && pieces[1].may_face(-normal) {
            proposals.push(Proposal {
                gap: Gap::new(distance, seam, point_a, normal),
                pair,
                face,
                is_on_both,
            });
        }
    };
    for side in 0..2 {
        let (face, corners) = (pieces[side], pieces[1 - side].corners);
        let Some(front) = face.normal else { continue };
        for up in [front, -front].into_iter().take(if face.one_sided { 1 } else { 2 }) {
            let heights = corners.map(|corner| up.dot(corner - face.corners[0]));
            let lowest = min(min(heights[0], heights[1]), heights[2]);
            for (corner, height) in corners.into_iter().zip(heights) {
                if height > lowest + seam || !wanted.contains(&height) {
                    continue;
                }
                let is_over = face.is_under(corner, seam);
                if is_over || meets {
                    let (point_a, normal) =
                        if side == 0 { (corner - up * height, up) } else { (corner, -up) };
                    add(point_a, normal, height, Some(side), is_over);
                }
            }
        }
    }
    let [own, other] = pieces.map(|piece| {
        let [a, b, c] = piece.corners;
        [[a, b - a, c - a], [b, c - b, a - b], [c, a - c, b - c]]
    });
    for [start, edge, third] in own {
        for [other_start, other_edge, other_third] in other {
            let (across, offset) = (edge.cross(other_edge), other_start - start);
            let squared = across.length_squared();
            // Where the lines cross as seen along their common normal, times `squared`.
            let shares = [other_edge, edge].map(|edge| offset.cross(edge).dot(across));
            let (least, most) = min_max(shares.into_iter());
            let slack = 1e-9 * squared;
            if least < -slack
                || most > squared + slack
                || squared <= PARALLEL * edge.length_squared() * other_edge.length_squared()
            {
                continue;
            }
            let axis = across / squared.sqrt();
            for normal in [axis, -axis] {
                let distance = offset.dot(normal);
                if third.dot(normal) <= seam && other_third.dot(normal) >= -seam && wanted.contains(&distance)
                {
                    add(start + edge * (shares[0] / squared), normal, distance, None, true);
                }
            }
        }
    }
}

/// How far one of two triangles must move at least to be clear of the other's plane.
pub(super) fn depth_by_faces(pieces: [&Piece; 2]) -> f64 {
    let depth = |face: &Piece, other: &Piece| {
        let heights =
            face.normal.map(|up| min_max(other.corners.iter().map(|&at| up.dot(at - face.corners[0]))));
        heights.map_or(f64::INFINITY, |(low, high)| if face.one_sided { -low } else { min(-low, high) })
    };
    min(depth(pieces[0], pieces[1]), depth(pieces[1], pieces[0]))
}
