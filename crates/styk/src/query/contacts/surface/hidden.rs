//! How hidden pieces push, where the open ones leave the visitor no way out.

use std::ops::ControlFlow;

use super::{Plane, Visit, face_gap, height, is_same};
use crate::convex::{Convex, DistanceParams, Gap};
use crate::math::{Vec3, max};
use crate::query::contacts::pieces::Piece;

/// A piece whose own normal towards the visitor is not one that the surface has.
pub(super) struct Hidden {
    pub piece: Piece,
    /// The gap to the piece alone.
    pub gap: Gap,
    /// The gap along the piece's own normal.
    pub face: Gap,
}

/// The hidden piece that calls for the deepest touch.
#[derive(Clone, Copy)]
pub(super) struct Owed {
    piece: Piece,
    gap: Gap,
    /// Some touch must be as near as this.
    distance: f64,
}

impl Visit<'_> {
    /// Notes a hidden piece. If it has a face, that stands for its depth.
    pub(super) fn owe(&mut self, piece: Piece, gap: Gap) {
        let distance = if piece.normal.is_some() { max(gap.distance, 0.0) } else { gap.distance };
        if self.owed.is_none_or(|owed| (distance, gap.distance) < (owed.distance, owed.gap.distance)) {
            self.owed = Some(Owed { piece, gap, distance });
        }
    }

    /// Hiding never loses the nearest contact: a piece that nothing stands in for pushes as if alone.
    pub(super) fn push_owed(&mut self) {
        let Some(Owed { piece, gap, distance }) = self.owed else { return };
        // Both the gap and the touch may be off by the accuracy.
        let enough = distance + 2.0 * self.goal.accuracy.unwrap_or(0.0) + self.skin.seam;
        if self.lists.touches.iter().all(|(_, touch)| touch.distance > enough) {
            self.push_along(&piece, &gap);
        }
    }

    /// The surface is no easier to leave than one of its pieces. So if a hidden piece is deeper than
    /// every touch, a way out is still missing.
    pub(super) fn push_with_ridge(&mut self) {
        let Some(&Hidden { piece, gap, .. }) = self.deepest_crossed().filter(|_| !self.skin.planar) else {
            return;
        };
        let tolerance = self.goal.accuracy.unwrap_or(0.0) + self.skin.seam;
        if self.lists.touches.iter().any(|(_, touch)| touch.distance <= gap.distance + tolerance) {
            return;
        }
        if let Some((piece, gap)) = self.lists.ridge.get_or_insert_default().way_out(
            &self.skin,
            piece,
            self.convex,
            &self.pose,
            self.goal,
        ) {
            self.push_along(&piece, &gap);
        }
    }

    fn deepest_crossed(&self) -> Option<&Hidden> {
        let crossed = self.lists.hidden.iter().filter(|hidden| hidden.gap.distance <= 0.0);
        crossed.min_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance))
    }

    /// The shallowest come first, so that they can excuse the deeper.
    pub(super) fn push_with_hidden(&mut self) {
        self.lists.hidden.sort_unstable_by(|a, b| {
            b.face.distance.total_cmp(&a.face.distance).then(a.piece.triangle.cmp(&b.piece.triangle))
        });
        for index in 0..self.lists.hidden.len() {
            let Hidden { piece, gap: Gap { distance, .. }, face } = self.lists.hidden[index];
            let planes = &self.lists.planes;
            let is_behind = |plane: &Plane| height(&piece, plane.normal) <= plane.height + self.skin.seam;
            if !planes.iter().any(|plane| is_same(plane.normal, face.normal)) && planes.iter().any(is_behind)
            {
                continue;
            }
            let triangle = Convex::triangle(piece.corners);
            let pair = self.pair(&triangle);
            self.builder.along(&pair, face.normal, self.goal.limit);
            if distance > 0.0 {
                // A shape that is clear of the piece may still reach round to its back.
                self.builder.points.retain(|touch| touch.distance >= 0.0);
            }
            if let Some(plane) = self.record(&piece, face.normal).filter(|_| distance <= 0.0) {
                self.lists.planes[plane].sunk.get_or_insert(face);
            }
        }
    }

    /// A slanting shape can cross one piece and have its lowest point under another.
    pub(super) fn add_lowest_points(&mut self) {
        for index in 0..self.lists.planes.len() {
            let Some(face) = self.lists.planes[index].sunk else { continue };
            if let Some(piece) = self.skin.piece_at(face.point_a, |normal| is_same(normal, face.normal)) {
                let triangle = Convex::triangle(piece.corners);
                self.builder.along(&self.pair(&triangle), face.normal, self.goal.limit);
                self.record(&piece, face.normal);
            }
        }
    }

    /// A shape can be so deep in that its lowest side lies under no piece that it meets, or wholly
    /// inside a polygon. It then leaves by one face; or, if that would put the contact off the surface,
    /// as it would leave one piece.
    pub(super) fn push_out(&mut self) {
        let crossed = self.lists.hidden.iter().find(|hidden| hidden.gap.distance <= 0.0);
        let way_out = match crossed {
            Some(&Hidden { piece, face, .. }) if self.is_on_surface(&face) => Some((piece, face)),
            Some(&Hidden { piece, face, .. }) if self.skin.planar => self.past(piece, face.normal),
            Some(_) => self.deepest_crossed().map(|hidden| (hidden.piece, hidden.gap)),
            None => self.out_of_polygon(),
        };
        if let Some((piece, gap)) = way_out {
            self.push_along(&piece, &gap);
        }
    }

    fn out_of_polygon(&self) -> Option<(Piece, Gap)> {
        let (piece, gap) = self.is_in_polygon().then(|| self.nearest_piece())??;
        match face_gap(&piece, &self.pair(&Convex::triangle(piece.corners))) {
            Some(face) if self.is_on_surface(&face) => Some((piece, face)),
            _ => self.past(piece, -gap.normal),
        }
    }

    fn is_on_surface(&self, gap: &Gap) -> bool {
        self.skin.piece_at(gap.point_a, |_| true).is_some()
    }

    /// The way past a piece along a normal.
    fn past(&self, piece: Piece, normal: Vec3) -> Option<(Piece, Gap)> {
        let triangle = Convex::triangle(piece.corners);
        let pair = self.pair(&triangle);
        Some((piece, pair.parting_along(normal, self.goal.limit + self.skin.seam, self.tolerance(&pair))?))
    }

    fn is_in_polygon(&self) -> bool {
        let meets = |&number: &u32| {
            let triangle = Convex::triangle(self.skin.surface.triangle(number));
            self.pair(&triangle).is_within(DistanceParams { limit: 0.0, ..self.goal })
        };
        self.skin.planar && self.lists.near.iter().any(meets)
    }

    fn nearest_piece(&self) -> Option<(Piece, Gap)> {
        let (mut nearest, mut limit) = (None, f64::INFINITY);
        self.skin.each_near(&self.body(), limit, |number| {
            self.skin.each_piece(number, |piece| {
                let gap =
                    self.pair(&Convex::triangle(piece.corners)).gap(DistanceParams { limit, ..self.goal });
                if let Some(gap) = gap.filter(|gap| gap.distance < limit) {
                    (nearest, limit) = (Some((piece, gap)), max(gap.distance, 0.0));
                }
            });
            ControlFlow::Continue(limit)
        });
        nearest
    }
}
