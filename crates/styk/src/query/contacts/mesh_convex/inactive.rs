//! The contacts of inactive pieces, where the active ones give the convex shape no way out.

use std::ops::ControlFlow;

use super::{ContactPlane, MeshConvex, face_gap, height};
use crate::convex::{Convex, DistanceParams, Gap};
use crate::math::{Vec3, max};
use crate::query::contacts::boundary::{Piece, is_same};

/// A piece whose own normal towards the convex shape is not one that the surface has.
pub(super) struct Inactive {
    pub piece: Piece,
    /// The gap to the piece alone.
    pub gap: Gap,
    /// The gap along the piece's own normal.
    pub face: Gap,
}

/// The inactive piece that needs the deepest contact.
#[derive(Clone, Copy)]
pub(super) struct Fallback {
    piece: Piece,
    gap: Gap,
    /// Some contact must be as near as this.
    distance: f64,
}

impl MeshConvex<'_> {
    /// Notes an inactive piece. If it has a face, that stands for its depth.
    pub(super) fn note_fallback(&mut self, piece: Piece, gap: Gap) {
        let distance = if piece.normal.is_some() { max(gap.distance, 0.0) } else { gap.distance };
        if self
            .fallback
            .is_none_or(|fallback| (distance, gap.distance) < (fallback.distance, fallback.gap.distance))
        {
            self.fallback = Some(Fallback { piece, gap, distance });
        }
    }

    /// The nearest contact is never lost: if no contact is as near as an inactive piece, that pushes as if alone.
    pub(super) fn push_fallback(&mut self) {
        let Some(Fallback { piece, gap, distance }) = self.fallback else { return };
        // Both the gap and the touch may be off by the accuracy.
        let enough = distance + 2.0 * self.params.accuracy.unwrap_or(0.0) + self.boundary.seam;
        if self.lists.points.iter().all(|(_, contact)| contact.distance > enough)
            && let Some((piece, gap)) = self.outwards(piece, gap)
        {
            self.push_along(&piece, &gap);
        }
    }

    /// The gap, or the way past the piece's face if the gap would lead a shape that crosses it into a solid.
    fn outwards(&self, piece: Piece, gap: Gap) -> Option<(Piece, Gap)> {
        let leads_in = !self.boundary.planar && gap.distance < 0.0 && !piece.may_face(gap.normal);
        piece.normal.filter(|_| leads_in).and_then(|face| self.past(piece, face)).or(Some((piece, gap)))
    }

    /// The surface is no easier to leave than one of its pieces. So if an inactive piece is deeper than
    /// every contact, a way out is still missing.
    pub(super) fn push_with_ridge(&mut self) {
        let Some(&Inactive { piece, gap, .. }) = self.deepest_crossed().filter(|_| !self.boundary.planar)
        else {
            return;
        };
        let tolerance = self.params.accuracy.unwrap_or(0.0) + self.boundary.seam;
        if self.lists.points.iter().any(|(_, contact)| contact.distance <= gap.distance + tolerance) {
            return;
        }
        if let Some((piece, gap)) = self.lists.ridge.get_or_insert_default().way_out(
            &self.boundary,
            piece,
            self.convex,
            &self.pose,
            self.params,
        ) {
            self.push_along(&piece, &gap);
        }
    }

    fn deepest_crossed(&self) -> Option<&Inactive> {
        let crossed = self.lists.inactive.iter().filter(|inactive| inactive.gap.distance <= 0.0);
        crossed.min_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance))
    }

    /// The shallowest come first, so that their planes can rule out the deeper.
    pub(super) fn push_with_inactive(&mut self) {
        self.lists.inactive.sort_unstable_by(|a, b| {
            b.face.distance.total_cmp(&a.face.distance).then(a.piece.triangle.cmp(&b.piece.triangle))
        });
        for index in 0..self.lists.inactive.len() {
            let Inactive { piece, gap: Gap { distance, .. }, face } = self.lists.inactive[index];
            let planes = &self.lists.planes;
            let is_behind =
                |plane: &ContactPlane| height(&piece, plane.normal) <= plane.height + self.boundary.seam;
            if !planes.iter().any(|plane| is_same(plane.normal, face.normal)) && planes.iter().any(is_behind)
            {
                continue;
            }
            self.clip(&piece, face.normal);
            if distance > 0.0 {
                // A shape that is clear of the piece may still reach round to its back.
                self.builder.points.retain(|contact| contact.distance >= 0.0);
            }
            if let Some(plane) = self.record(&piece, face.normal).filter(|_| distance <= 0.0) {
                self.lists.planes[plane].crossed_face.get_or_insert(face);
            }
        }
    }

    /// A slanting shape can cross one piece and have its lowest point under another.
    pub(super) fn add_lowest_points(&mut self) {
        for index in 0..self.lists.planes.len() {
            let Some(face) = self.lists.planes[index].crossed_face else { continue };
            if let Some(piece) = self.boundary.piece_at(face.point_a, |normal| is_same(normal, face.normal)) {
                self.clip(&piece, face.normal);
                self.record(&piece, face.normal);
            }
        }
    }

    /// A shape can be so deep in that its lowest side lies under no piece that it meets, or wholly
    /// inside a polygon. It then leaves by one face; or, if that would put the contact off the surface,
    /// as it would leave one piece.
    pub(super) fn push_out(&mut self) {
        let crossed = self.lists.inactive.iter().find(|inactive| inactive.gap.distance <= 0.0);
        let way_out = match crossed {
            Some(&Inactive { piece, face, .. }) if self.is_on_surface(&face) => Some((piece, face)),
            Some(&Inactive { piece, face, .. }) if self.boundary.planar => self.past(piece, face.normal),
            Some(_) => self.deepest_crossed().and_then(|it| self.outwards(it.piece, it.gap)),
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
        self.boundary.piece_at(gap.point_a, |_| true).is_some()
    }

    /// The way past a piece along a normal.
    fn past(&self, piece: Piece, normal: Vec3) -> Option<(Piece, Gap)> {
        let triangle = Convex::triangle(piece.corners);
        let pair = self.pair(&triangle);
        Some((
            piece,
            pair.parting_along(normal, self.params.limit + self.boundary.seam, self.tolerance(&pair))?,
        ))
    }

    fn is_in_polygon(&self) -> bool {
        let meets = |&number: &u32| {
            let triangle = Convex::triangle(self.boundary.triangles.get(number).0);
            self.pair(&triangle).is_within(DistanceParams { limit: 0.0, ..self.params })
        };
        self.boundary.planar && self.lists.near.iter().any(meets)
    }

    fn nearest_piece(&self) -> Option<(Piece, Gap)> {
        let (mut nearest, mut limit) = (None, f64::INFINITY);
        self.boundary.each_near(&self.body(), limit, |number| {
            self.boundary.each_piece(number, |piece| {
                let gap =
                    self.pair(&Convex::triangle(piece.corners)).gap(DistanceParams { limit, ..self.params });
                if let Some(gap) = gap.filter(|gap| gap.distance < limit) {
                    (nearest, limit) = (Some((piece, gap)), max(gap.distance, 0.0));
                }
            });
            ControlFlow::Continue(limit)
        });
        nearest
    }
}
