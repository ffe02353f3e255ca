//! Two outlines that one short move parts, such as equal polygons in a stack.
//!
//! Where their walls are nearly in line, an edge alone leaves the other outline sideways, though its neighbours
//! could not follow. So if one normal frees all edges that meet, they are all clipped along it.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::boundary::{MeshBoundary, Piece};
use super::triangles::MeshTriangles;
use super::{Collector, Context, Manifold};
use crate::convex::{ContactPoint, Convex, DistanceParams, Pair, Tolerance};
use crate::math::{Isometry, Pool, Scratch, Vec3, lift, max, min, min_max};
use crate::shape::{Class, Placed};

/// The move may be this many times as long as the contacts that lead its way are deep.
const GROWTH: f64 = 4.0;

/// If the contacts leave some edges caught, it may be this share of the smaller outline's reach.
const SHALLOW: f64 = 0.02;

/// Normals with a greater cosine than this lead the same way.
const SAME_WAY: f64 = 0.99;

/// An edge whose normal has less than this cosine with the move is seen end-on.
const END_ON: f64 = 0.05;

/// With more pairs of edges that meet, an overlap is too tangled to follow.
const MOST_PAIRS: usize = 256;

#[derive(Default)]
struct Lists {
    /// In a's frame.
    pairs: Vec<[Piece; 2]>,
    /// In place of a triangle, each has its pair.
    points: Vec<ContactPoint>,
}

thread_local! {
    static LISTS: Pool<Lists> = const { RefCell::new(Vec::new()) };
}

impl<const D: usize> Collector<'_, D> {
    /// Replaces those of the manifolds from `start` on that such a move stands for. `seam` is their rounding.
    pub(super) fn join_outlines(
        &mut self,
        outlines: &[MeshTriangles; 2],
        [a, b]: [&Placed; 2],
        context: &Context,
        (start, seam): (usize, f64),
    ) {
        let found = &self.manifolds[start..];
        if found.len() < 2 || found.iter().all(|it| it.deepest().distance > seam) {
            return;
        }
        let (pose, frame) = (a.pose.relative(&b.pose), context.in_world(&a.pose));
        let Lists { pairs, points } = &mut *Scratch::borrow(&LISTS);
        list_pairs(outlines, &pose, seam, pairs);
        let ways =
            || found.iter().map(|it| (frame.unrotate(lift(it.normal)), max(-it.deepest().distance, 0.0)));
        let depth_along = |up: Vec3| pairs.iter().map(|pair| depth(pair, up)).fold(0.0, max);
        let faces = pairs.iter().flatten().filter_map(|piece| piece.normal).flat_map(|up| [up, -up]);
        let moves = faces.chain(ways().map(|way| way.0)).map(|up| (up, depth_along(up)));
        let shortest =
            (1..=MOST_PAIRS).contains(&pairs.len()).then(|| moves.min_by(|a, b| a.1.total_cmp(&b.1)));
        let Some((up, length)) = shortest.flatten() else { return };
        let leading = ways().filter(|way| way.0.dot(up) > SAME_WAY).map(|way| way.1).fold(0.0, max);
        let is_caught = |pair: &[Piece; 2]| ways().all(|way| depth(pair, way.0) > way.1 + seam);
        let reach = min(outlines[0].surface.extent.reach, outlines[1].surface.extent.reach);
        if length > GROWTH * leading + seam && !(length <= SHALLOW * reach && pairs.iter().any(is_caught)) {
            return;
        }
        let top = pairs.iter().map(|pair| heights(&pair[0], up).1).fold(f64::NEG_INFINITY, max);
        let bottom = pairs.iter().map(|pair| heights(&pair[1], up).0).fold(f64::INFINITY, min);
        let limit = self.params.limit + seam;
        list_pairs(outlines, &pose, max(min(limit, reach), length + seam), pairs);
        points.clear();
        for (number, pair @ [own, other]) in (0..).zip(pairs.iter()) {
            let is_across = |piece: &Piece| piece.normal.is_some_and(|it| it.dot(up).abs() > END_ON);
            let are_facing = own.may_face(up) && other.may_face(-up) && is_across(own) && is_across(other);
            if are_facing && depth(pair, up) <= length + seam {
                as_convex(pair, |it| self.builder.along(it, up, limit));
                points.extend(self.builder.points.iter().map(|it| {
                    let features = [own.name(it.features[0]), other.name(it.features[1])];
                    ContactPoint { features, triangle: Some(number), ..*it }
                }));
            }
        }
        if points.iter().all(|it| it.distance > seam) {
            return;
        }
        let has_walls = limit > reach || pairs.iter().any(|pair| depth(pair, up) > length + seam);
        let is_between =
            |point: [f64; D]| (bottom - seam..=top + seam).contains(&frame.unapply(lift(point)).dot(up));
        let is_replaced = |it: &Manifold<D>| {
            let is_level = frame.unrotate(lift(it.normal)).dot(up) > SAME_WAY;
            let is_within = it.contacts().iter().all(|at| is_between(at.point_a) || is_between(at.point_b));
            !has_walls || it.deepest().distance <= seam && (is_level || is_within)
        };
        let mut index = 0;
        self.manifolds.retain(|it| {
            index += 1;
            index <= start || !is_replaced(it)
        });
        self.builder.points.clear();
        self.builder.points.extend_from_slice(points);
        let depths = max(seam, self.params.accuracy.unwrap_or(0.0));
        self.builder.reduce(up, true, Tolerance::new(depths, seam));
        let Some(mut manifold) = Manifold::new(&self.builder.points, up, &frame, context.parts) else {
            return;
        };
        for (contact, point) in manifold.contacts_mut().iter_mut().zip(&self.builder.points) {
            let part = |side: usize| point.triangle.map(|pair| pairs[pair as usize][side].triangle);
            [contact.id.part_a, contact.id.part_b] = [0, 1].map(|side| context.parts[side].or(part(side)));
        }
        self.manifolds.push(manifold);
    }
}

/// The pairs of edges within `limit`, in order. `pose` is b's in the frame of a.
fn list_pairs(outlines: &[MeshTriangles; 2], pose: &Isometry, limit: f64, pairs: &mut Vec<[Piece; 2]>) {
    let [own, other] = outlines.each_ref().map(|outline| MeshBoundary::new(outline, true, 0.0));
    let (whole, near) = (
        Placed { class: Class::Surface(outlines[0].surface), pose: pose.inverse() },
        DistanceParams { limit, ..DistanceParams::FULL },
    );
    pairs.clear();
    other.each_near(&whole, limit, |number| {
        other.each_piece(number, |edge| {
            let edge = edge.moved(pose);
            let body =
                Placed { class: Class::Convex(&Convex::triangle(edge.corners)), pose: Isometry::IDENTITY };
            own.each_near(&body, limit, |number| {
                own.each_piece(number, |piece| {
                    pairs.extend(Some([piece, edge]).filter(|pair| as_convex(pair, |it| it.is_within(near))));
                });
                ControlFlow::Continue(limit)
            });
        });
        ControlFlow::Continue(limit)
    });
    pairs.sort_unstable_by_key(|pair| pair.map(|piece| (piece.triangle, piece.vertices)));
}

fn as_convex<T>([own, other]: &[Piece; 2], query: impl FnOnce(&Pair) -> T) -> T {
    query(&Pair::in_one_frame(&Convex::triangle(own.corners), &Convex::triangle(other.corners), true))
}

fn heights(piece: &Piece, up: Vec3) -> (f64, f64) {
    min_max(piece.corners.iter().map(|corner| corner.dot(up)))
}

/// How far the second edge must move along `up` to be beyond the first.
fn depth([own, other]: &[Piece; 2], up: Vec3) -> f64 {
    heights(own, up).1 - heights(other, up).0
}
