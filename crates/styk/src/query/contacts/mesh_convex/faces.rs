//! Contacts with faces that need no search: the convex shape's lowest point is over the face.

use super::MeshConvex;
use crate::convex::{ContactPoint, Feature, Tolerance};
use crate::math::{Isometry, Vec3, max, min};
use crate::query::contacts::boundary::Piece;

/// The core of the convex shape beside the plane of a face.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// The face's normal, on the side that the shape leaves by sooner.
    pub normal: Vec3,
    lowest: Vec3,
    /// That of the lowest point.
    pub height: f64,
    /// Where the line from the lowest point to the highest crosses the plane, if it is to leave upwards.
    crossing: Option<Vec3>,
}

impl Span {
    /// Whether the gap to the face is that to its plane. If the core crosses the plane, a line in it goes through
    /// the face so far from the edges that no shorter move frees it.
    #[inline]
    fn is_over(&self, piece: &Piece, seam: f64) -> bool {
        if self.height >= 0.0 {
            return piece.is_under(self.lowest, seam);
        }
        piece.is_under(self.lowest, self.height)
            && self.crossing.is_some_and(|at| piece.is_under(at, self.height))
    }
}

impl MeshConvex<'_> {
    #[inline]
    pub(super) fn span(&self, piece: &Piece) -> Option<Span> {
        let (normal, origin) = (piece.normal?, piece.corners[0]);
        let end = |direction: Vec3| {
            let point = self.farthest(direction);
            (point, (point - origin).dot(normal))
        };
        let (lowest, low) = end(-normal);
        if low > self.boundary.seam {
            return Some(Span { normal, lowest, height: low, crossing: None });
        }
        let (highest, high) = end(normal);
        if (low + high).abs() <= self.boundary.seam || piece.one_sided && low + high < 0.0 {
            return None;
        }
        let crossing = (low < 0.0 && high > 0.0).then(|| lowest.lerp(highest, low / (low - high)));
        Some(match low + high > 0.0 {
            true => Span { normal, lowest, height: low, crossing },
            false => Span { normal: -normal, lowest: highest, height: -high, crossing },
        })
    }

    /// If all near pieces are in one plane and the shape's points are over them, it meets them as it would a
    /// half-space. Leaves the reduced points in the builder, and gives their normal.
    pub(super) fn on_flat(&mut self, tolerance: Tolerance) -> Option<Vec3> {
        let (pieces, seam, limit) = (&self.lists.pieces, self.boundary.seam, self.params.limit);
        let first = pieces.first().filter(|_| self.outline.is_none())?;
        let (normal, origin) = (first.normal?, first.corners[0]);
        let is_level =
            |piece: &Piece| piece.corners.iter().all(|&at| (at - origin).dot(normal).abs() <= seam);
        let span = self.span(Some(first).filter(|_| pieces[1..].iter().all(is_level))?)?;
        if !pieces[1..].iter().all(|piece| piece.may_face(span.normal))
            || !pieces.iter().any(|piece| span.is_over(piece, seam))
        {
            return None;
        }
        let under = |point: Vec3| pieces.iter().find(|piece| piece.is_under(point, seam));
        let pose = Isometry { translation: self.pose.translation - origin, ..self.pose };
        self.builder.on_plane(span.normal, self.convex, &pose, self.boundary.planar, f64::INFINITY);
        let (points, limit) = (&mut self.builder.points, limit + self.rounding);
        // Where a side rises out of the margin it must still be over the pieces, or else it passes their rim.
        let mut from = *points.last()?;
        for to in points.iter() {
            if min(from.distance, to.distance) <= limit && max(from.distance, to.distance) > limit {
                let share = (limit - from.distance) / (to.distance - from.distance);
                under(origin + from.point.lerp(to.point, share))?;
            }
            from = *to;
        }
        points.retain(|it| it.distance <= limit);
        if points.is_empty() {
            return None;
        }
        if points.len() > if self.boundary.planar { 2 } else { 4 } {
            self.builder.reduce(span.normal, self.boundary.planar, tolerance);
        }
        for it in &mut self.builder.points {
            let piece = under(it.point + origin)?;
            let face = piece.name(if self.boundary.planar { Feature::edge(0, 1) } else { Feature::Face(0) });
            let features = [face, it.features[1]];
            *it = ContactPoint { point: it.point + origin, features, triangle: Some(piece.triangle), ..*it };
        }
        Some(span.normal)
    }

    /// Settles the pieces that are out of reach by their planes, and those that the shape is over.
    pub(super) fn push_with_faces(&mut self) {
        self.lists.unsettled.clear();
        for index in 0..self.lists.pieces.len() {
            let piece = self.lists.pieces[index];
            let is_settled = self.span(&piece).is_some_and(|span| {
                let distance = span.height - self.convex.radius;
                distance > self.params.limit + self.rounding
                    || self.outline.is_none()
                        && span.is_over(&piece, self.boundary.seam)
                        && self.push_over(&piece, span.normal, distance)
            });
            self.lists.unsettled.extend((!is_settled).then_some(index));
        }
    }

    fn push_over(&mut self, piece: &Piece, normal: Vec3, distance: f64) -> bool {
        self.clip(piece, normal);
        let enough = distance + self.params.accuracy.unwrap_or(0.0) + self.rounding;
        let is_found = self.builder.points.iter().any(|it| it.distance <= enough);
        if is_found {
            self.record_support(piece, normal);
        }
        is_found
    }
}
