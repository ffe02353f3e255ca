//! A surface against a half-space, and an outline against another.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::boundary::{MeshBoundary, Piece};
use super::mesh_convex::PosedConvex;
use super::triangles::{MeshTriangles, Triangles};
use super::{Collector, Context};
use crate::convex::{ContactPoint, Convex, DistanceParams, Feature, Pair};
use crate::math::{Isometry, Pool, Scratch, min};
use crate::mesh::MeshPair;
use crate::query::parts::Parts;
use crate::shape::{Composite, HalfSpace, Placed};

thread_local! {
    static PAIRS: Pool<Vec<[u32; 2]>> = const { RefCell::new(Vec::new()) };
}

impl<const D: usize> Collector<'_, D> {
    /// One manifold, from the vertices within the limit.
    pub(super) fn surface_and_plane(
        &mut self,
        triangles: &dyn Triangles,
        a: &Placed,
        half_space: &HalfSpace,
        b: &Placed,
        context: &Context,
    ) {
        let Some(composite) = a.class.composite() else { return };
        let parts = Parts::new(composite, &a.pose, b, D == 2);
        let (up, limit) = (parts.other.pose.rotate(half_space.normal), self.params.limit + parts.rounding);
        let points = &mut self.builder.points;
        points.clear();
        let _ = triangles.each_near(&parts.other, limit, D == 2, &mut |number| {
            let (corners, vertices) = triangles.get(number);
            for (point, vertex) in corners.into_iter().zip(vertices) {
                let distance = up.dot(point - parts.other.pose.translation) - half_space.offset;
                let features = [Feature::Vertex(vertex), Feature::Face(0)];
                if distance <= limit {
                    points.push(ContactPoint { point, distance, features, triangle: Some(number) });
                }
            }
            ControlFlow::Continue(limit)
        });
        self.emit(-up, &a.pose, context, parts.rounding);
    }

    /// Two polylines or polygons.
    pub(super) fn outlines(&mut self, outlines: [MeshTriangles; 2], [a, b]: [&Placed; 2], context: &Context) {
        let start = self.manifolds.len();
        let seam = self.edges(outlines, [a, b], context);
        let touching = self.params.accuracy.unwrap_or(0.0) + seam;
        // Outlines can cross where each hides the other's edges.
        if self.manifolds[start..].iter().all(|manifold| manifold.deepest().distance > touching) {
            let mut pairs = Scratch::borrow(&PAIRS);
            pairs.clear();
            MeshPair::new(outlines[0].surface, &a.pose, outlines[1].surface, &b.pose, true)
                .all_crossings(&mut pairs);
            pairs.sort_unstable();
            for numbers in pairs.iter() {
                let pieces = [0, 1].map(|side| Piece::whole(&outlines[side], numbers[side], true));
                self.crossing(&pieces, [&a.pose, &b.pose], context);
            }
        }
        self.join_outlines(&outlines, [a, b], context, (start, 4.0 * seam));
    }

    /// Each near edge of b's outline, as a segment against a. Gives the rounding of their distances.
    fn edges(&mut self, [own, other]: [MeshTriangles; 2], [a, b]: [&Placed; 2], context: &Context) -> f64 {
        let (boundary, parts) = (
            MeshBoundary::new(&other, true, own.surface.extent.reach),
            Parts::new(Composite::Mesh(other.surface), &b.pose, a, true),
        );
        let limit = self.params.limit + parts.rounding;
        let _ = parts.each_near(limit, &mut |number, _| {
            boundary.each_piece(number, |piece| {
                let (segment, start) = (Convex::triangle(piece.corners), self.manifolds.len());
                let shape = PosedConvex { convex: &segment, pose: b.pose, outline: Some((boundary, piece)) };
                self.surface_and_convex(&own, &a.pose, shape, &context.with_part(1, number));
                for manifold in &mut self.manifolds[start..] {
                    manifold.rename_b(|feature| piece.name(feature));
                }
            });
            ControlFlow::Continue(limit)
        });
        parts.rounding
    }

    /// The deepest point of two triangles that meet, worked out about a corner so that it keeps its digits.
    fn crossing(&mut self, pieces: &[Piece; 2], poses: [&Isometry; 2], context: &Context) {
        let corners = [0, 1].map(|side| pieces[side].corners.map(|corner| poses[side].apply(corner)));
        let origin = corners[0][0];
        let [own, other] = corners.map(|corners| Convex::triangle(corners.map(|corner| corner - origin)));
        let pair = Pair::in_one_frame(&own, &other, true);
        let Some(gap) = pair.gap(DistanceParams::FULL) else { return };
        let features = self.builder.features_of(&pair, &gap);
        let features = [0, 1].map(|side| pieces[side].name(features[side]));
        let contact =
            ContactPoint { point: gap.point_a, distance: min(gap.distance, 0.0), features, triangle: None };
        let context = context.with_part(0, pieces[0].triangle).with_part(1, pieces[1].triangle);
        self.push(&[contact], gap.normal, &Isometry::shift(origin), &context);
    }
}
