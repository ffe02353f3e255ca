//! The way out of a convex edge or corner of a mesh, where no single triangle shows it.
//!
//! A rim pressed on a corner leaves each triangle there by a short way that a neighbour blocks. So
//! blocking neighbours join the triangle one by one, until the way out of their hull is open.

use std::sync::{Arc, Mutex, PoisonError};

use super::boundary::{MeshBoundary, Piece};
use crate::convex::{Convex, Core, Custom, DistanceParams, Gap, Pair};
use crate::math::{Isometry, Vec3};

/// A shape that is blocked by more triangles than this is deep in, where faces guide it better.
const MOST_PIECES: usize = 16;

/// The triangles so far, and a core that is their hull. It is kept, so that a search does not allocate.
pub(super) struct Ridge {
    pieces: Arc<Mutex<Vec<Piece>>>,
    hull: Core,
}

impl Default for Ridge {
    fn default() -> Self {
        let pieces = Arc::new(Mutex::new(Vec::<Piece>::with_capacity(MOST_PIECES + 1)));
        let shared = Arc::clone(&pieces);
        let support = Box::new(move |direction: Vec3| {
            let pieces = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let corners = pieces.iter().flat_map(|piece| piece.corners);
            corners.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
        });
        Self { pieces, hull: Core::Custom(Arc::new(Custom { support, curved: false, terms: 1, nesting: 0 })) }
    }
}

impl Ridge {
    /// An open gap from the surface around `start` to a posed shape, and the piece that holds its point.
    pub fn way_out(
        &self,
        boundary: &MeshBoundary,
        start: Piece,
        convex: &Convex,
        pose: &Isometry,
        params: DistanceParams,
    ) -> Option<(Piece, Gap)> {
        let pieces = || self.pieces.lock().unwrap_or_else(PoisonError::into_inner);
        pieces().clear();
        let mut joining = start;
        for _ in 0..MOST_PIECES {
            pieces().push(joining);
            let gap = Pair::new(&Convex::new(self.hull.clone()), &Isometry::IDENTITY, convex, pose, false)
                .gap(params)?;
            let offsets = |piece: &Piece| Some((*piece, offset_to(piece, gap.point_a)?));
            let (piece, offset) =
                pieces().iter().filter_map(offsets).min_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
            // The hull bridges any hollow between the pieces, and may be left by its back.
            if offset.length() > 0.5 * gap.distance.abs() + boundary.seam {
                return None;
            }
            let moved = Gap { point_a: gap.point_a + offset, ..gap };
            let is_new = |triangle| pieces().iter().all(|piece| piece.triangle != triangle);
            let leads_out = |piece: &Piece| {
                !piece.one_sided || piece.normal.is_some_and(|normal| normal.dot(gap.normal) >= 0.0)
            };
            let blocker = |place| boundary.rising_neighbour(&piece, &gap, place, is_new);
            let triangle = match blocker(moved.point_a) {
                Some(triangle) => triangle,
                None if !pieces().iter().any(leads_out) => return None,
                None => {
                    let tolerance = params.accuracy.unwrap_or(0.0) + boundary.seam;
                    let found = on_both(&pieces(), (piece, moved), convex, pose, tolerance)?;
                    let (normal, point_a) = (found.1.normal, found.1.point_a);
                    // The piece's top, from which the piece itself does not rise.
                    let top = Convex::triangle(found.0.corners).core.farthest(normal).0;
                    let plane = Gap { point_a: top, ..found.1 };
                    match boundary.rising_neighbour(&found.0, &plane, point_a, is_new) {
                        Some(triangle) => triangle,
                        None => return Some(found),
                    }
                }
            };
            joining = boundary.in_space(triangle);
        }
        None
    }
}

/// A gap that was moved onto a piece may end off the shape. The piece that is left last then gives it.
fn on_both(
    pieces: &[Piece],
    (piece, gap): (Piece, Gap),
    convex: &Convex,
    pose: &Isometry,
    tolerance: f64,
) -> Option<(Piece, Gap)> {
    let triangle = Convex::triangle(piece.corners);
    let pair = Pair::new(&triangle, &Isometry::IDENTITY, convex, pose, false);
    if pair.ends_on_b(&gap, tolerance) {
        return Some((piece, gap));
    }
    // The face's normal is kept unless another separates the two sooner.
    let face = piece.normal.map(|normal| normal * 1f64.copysign(normal.dot(gap.normal)));
    let face = face.filter(|&normal| pair.gap_along(normal).distance >= gap.distance - tolerance);
    let normal = face.unwrap_or(gap.normal);
    let parting = |piece: &Piece| {
        let triangle = Convex::triangle(piece.corners);
        let pair = Pair::new(&triangle, &Isometry::IDENTITY, convex, pose, false);
        Some((*piece, pair.parting_along(normal, tolerance, tolerance)?))
    };
    pieces.iter().filter_map(parting).min_by(|a, b| a.1.distance.total_cmp(&b.1.distance))
}

/// From a point to the nearest point of a piece.
fn offset_to(piece: &Piece, point: Vec3) -> Option<Vec3> {
    let closest =
        crate::primitive::closest_on_triangle(Vec3::ZERO, piece.corners.map(|corner| corner - point));
    Some(Vec3::from_array(closest.ok()?.point))
}
