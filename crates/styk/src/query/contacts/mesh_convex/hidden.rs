//! Pieces that lie behind the plane of another's contact. To leave that plane is to leave them too, so they push
//! only along its normal.

use super::{ContactPlane, MeshConvex, height};
use crate::convex::Core;
use crate::math::min;
use crate::query::contacts::boundary::Piece;

impl MeshConvex<'_> {
    /// Lets a piece push along a plane that it is behind, if there is one.
    pub(super) fn push_if_behind(&mut self, piece: &Piece) -> bool {
        let is_before = |plane: &ContactPlane| plane.supports && self.is_behind(piece, plane);
        let Some(plane) = self.lists.planes.iter().position(is_before) else { return false };
        self.push_behind(piece, plane);
        true
    }

    /// The same for pieces that have pushed before that plane was found, such as the faces inside a seam.
    pub(super) fn hide_planes(&mut self) {
        let count = self.lists.planes.len();
        if count < 2 || self.outline.is_some() {
            return;
        }
        let tolerance = self.params.accuracy.unwrap_or(0.0) + self.boundary.seam;
        for &(plane, contact) in &self.lists.points {
            self.lists.planes[plane].least = min(self.lists.planes[plane].least, contact.distance);
        }
        for plane in 0..count {
            let lowest = self.farthest(-self.lists.planes[plane].normal);
            let plane = &mut self.lists.planes[plane];
            plane.supports =
                plane.least <= lowest.dot(plane.normal) - self.convex.radius - plane.height + tolerance;
        }
        for hidden in 0..count {
            let planes = &self.lists.planes;
            // Where each is behind the other, as at a convex edge, the shorter way out stays.
            let hides = |&plane: &usize| {
                plane != hidden
                    && planes[plane].supports
                    && self.are_behind(hidden, plane)
                    && !(planes[hidden].supports
                        && planes[hidden].least > planes[plane].least
                        && self.are_behind(plane, hidden))
            };
            let Some(plane) = (0..count).find(hides) else { continue };
            self.lists.planes[hidden].supports = false;
            self.lists.points.retain(|&(own, _)| own != hidden);
            for index in 0..self.lists.pushing.len() {
                let (own, piece) = self.lists.pushing[index];
                if own == hidden {
                    self.push_behind(&piece, plane);
                }
            }
        }
    }

    fn push_behind(&mut self, piece: &Piece, plane: usize) {
        let normal = self.lists.planes[plane].normal;
        // A ball has only the point that the plane has already.
        if !matches!(self.convex.core, Core::Point) && piece.may_face(normal) {
            self.clip(piece, normal);
            self.record_in(piece, plane);
        }
    }

    fn is_behind(&self, piece: &Piece, plane: &ContactPlane) -> bool {
        height(piece, plane.normal) <= plane.height + self.boundary.seam
    }

    /// Whether all pieces that push along one plane are behind another.
    fn are_behind(&self, own: usize, other: usize) -> bool {
        let (first, other) = (self.lists.planes[own].first, &self.lists.planes[other]);
        self.lists.pushing[first..].iter().all(|(plane, piece)| *plane != own || self.is_behind(piece, other))
    }
}
