//! A ball whose centre is clear of the surface. It touches where the distance from its centre is locally least.

use super::MeshConvex;
use crate::convex::{ContactPoint, Core, Feature, Gap};
use crate::math::{Vec3, max};
use crate::primitive::ClosestPoint;
use crate::query::contacts::boundary::{Piece, is_same};

/// The nearest point of a piece to the centre.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    piece: usize,
    gap: Gap,
    is_on_face: bool,
}

impl Foot {
    /// Whether a piece is behind the tangent plane, and so no nearer.
    #[inline]
    fn hides(&self, piece: &Piece, seam: f64) -> bool {
        let height = |at: usize| (piece.corners[at] - self.gap.point_a).dot(self.gap.normal);
        max(max(height(0), height(1)), height(2)) <= seam
    }
}

impl MeshConvex<'_> {
    /// The contacts and their normals, the nearest first. `None` for any other shape, or a ball that is too deep.
    pub(super) fn of_ball(&mut self) -> Option<impl Iterator<Item = (ContactPoint, Vec3)>> {
        if self.boundary.planar || !matches!(self.convex.core, Core::Point) {
            return None;
        }
        self.find_feet()?;
        let is_behind = |foot: &Foot| self.is_backwards(&self.lists.pieces[foot.piece], foot.gap.normal);
        if self.is_one_way && self.lists.feet.iter().any(is_behind) {
            return None;
        }
        let (pieces, feet, seam) = (&self.lists.pieces, &mut self.lists.feet, self.boundary.seam);
        feet.sort_unstable_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance).then(a.piece.cmp(&b.piece)));
        let mut kept = 0;
        for at in 0..feet.len() {
            let (foot, piece) = (feet[at], &pieces[feet[at].piece]);
            let is_hidden = |by: &Foot| by.hides(piece, seam) || is_same(by.gap.normal, foot.gap.normal);
            if feet[..kept].iter().any(is_hidden)
                || !foot.is_on_face && self.boundary.rises_among(piece, &foot.gap, pieces.iter())
            {
                continue;
            }
            if !piece.may_face(foot.gap.normal) {
                return None;
            }
            feet[kept] = foot;
            kept += 1;
        }
        let radius = self.convex.radius;
        Some(feet[..kept].iter().map(move |&Foot { piece, gap, is_on_face }| {
            let piece = &pieces[piece];
            let feature = if is_on_face { Feature::Face(0) } else { piece.border_at(gap.point_a) };
            let (features, triangle) = ([piece.name(feature), Feature::Vertex(0)], Some(piece.triangle));
            (
                ContactPoint { point: gap.point_a, distance: gap.distance - radius, features, triangle },
                gap.normal,
            )
        }))
    }

    /// The faces that the centre is over come first, since they hide most of the other pieces.
    fn find_feet(&mut self) -> Option<()> {
        let (center, seam) = (self.pose.translation, self.boundary.seam);
        let (pieces, feet) = (&self.lists.pieces, &mut self.lists.feet);
        let reach = self.convex.radius + self.params.limit + self.rounding;
        let clear = 1e-3 * self.convex.radius + 1e6 * self.rounding + seam;
        feet.clear();
        for (number, piece) in pieces.iter().enumerate() {
            let normal = piece.normal?;
            let height = (center - piece.corners[0]).dot(normal);
            if height.abs() <= reach && piece.is_under(center, seam) {
                let gap =
                    Gap::new(height.abs(), 0.0, center - normal * height, normal * 1f64.copysign(height));
                feet.push(Foot { piece: number, gap, is_on_face: true });
            }
        }
        let faces = feet.len();
        for (number, piece) in pieces.iter().enumerate() {
            if feet[..faces].iter().any(|foot| foot.hides(piece, seam)) {
                continue;
            }
            let closest = ClosestPoint::on_triangle(center, piece.corners);
            if closest.distance <= reach {
                let normal = closest.direction(center, piece.corners)?;
                let gap = Gap::new(closest.distance, 0.0, closest.point, normal);
                feet.push(Foot { piece: number, gap, is_on_face: false });
            }
        }
        feet.iter().all(|foot| foot.gap.distance > clear).then_some(())
    }
}
