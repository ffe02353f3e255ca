//! A convex shape against a mesh, a polyline or a concave polygon, with no ghost contacts at internal edges.
//!
//! Each near piece is measured on its own. Its normal is kept if the whole surface has that normal there.
//! If not, the piece is inactive: it may push only along its face's normal, and not at all if it lies
//! behind the plane of a contact that is already made. Contact points with one normal form one manifold.
//!
//! Most pieces need no search: the shape is over them (`faces`), or they are behind another's plane (`hidden`). A `ball`,
//! and a shape on `gentle` ground, need none at all.

mod ball;
mod faces;
mod gentle;
mod hidden;
mod inactive;
mod overlay;
mod underside;

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::boundary::{MeshBoundary, Piece, is_same};
use super::one_sided::SIDEWAYS;
use super::ridge::Ridge;
use super::triangles::Triangles;
use super::{Collector, Context, Manifold};
use crate::convex::{
    ContactPoint, Convex, Core, DistanceParams, Feature, Gap, Grown, ManifoldBuilder, Pair, Tolerance,
};
use crate::math::{Isometry, Pool, Scratch, Vec3, max, max_norm, min, rounding};
use crate::primitive::ClosestPoint;
use crate::shape::{Class, Placed};
use inactive::{Fallback, Inactive};

/// Points of one vertex that are nearer than this share of the convex shape's size are one point.
const SAME_PLACE: f64 = 0.02;

/// Among more pieces than this, the tree finds a neighbour sooner.
const MOST_TO_SCAN: usize = 32;

/// The convex shape that meets a surface.
pub(super) struct PosedConvex<'v> {
    pub convex: &'v Convex,
    pub pose: Isometry,
    /// The outline that it is a piece of, if any, whose joints are then inactive too.
    pub outline: Option<(MeshBoundary<'v>, Piece)>,
}

/// A normal, and the height along it of the highest piece that pushes that way.
struct ContactPlane {
    normal: Vec3,
    height: f64,
    /// The gap to the face of an inactive piece that the convex shape crosses.
    crossed_face: Option<Gap>,
    /// One of its points is the lowest of the convex shape.
    supports: bool,
    /// The least distance of its points, once they are all known.
    least: f64,
    /// The place of its first piece among those that push.
    first: usize,
}

#[derive(Default)]
struct Lists {
    near: Vec<u32>,
    pieces: Vec<Piece>,
    /// The places of those that need a search.
    unsettled: Vec<usize>,
    inactive: Vec<Inactive>,
    /// Each with the number of its plane.
    pushing: Vec<(usize, Piece)>,
    planes: Vec<ContactPlane>,
    /// Each with the number of its plane.
    points: Vec<(usize, ContactPoint)>,
    ridge: Option<Ridge>,
    feet: Vec<ball::Foot>,
    underside: underside::Underside,
    seen: Vec<overlay::Seen>,
}

thread_local! {
    static LISTS: Pool<Option<Box<Lists>>> = const { RefCell::new(Vec::new()) };
}

impl<const D: usize> Collector<'_, D> {
    pub(super) fn surface_and_convex(
        &mut self,
        triangles: &dyn Triangles,
        surface_pose: &Isometry,
        PosedConvex { convex, pose, outline }: PosedConvex,
        context: &Context,
    ) {
        let (boundary, mut lists) =
            (MeshBoundary::new(triangles, D == 2, convex.size()), Scratch::borrow(&LISTS));
        let lists = &mut **lists.get_or_insert_default();
        let accuracy = convex.relative_accuracy * convex.size();
        // A looser accuracy would let a triangle pass for the one that the shape is over.
        let asked = self.params.accuracy.unwrap_or(accuracy);
        let params = DistanceParams { accuracy: Some(min(asked, accuracy)), ..self.params };
        let (pose, places) = (surface_pose.relative(&pose), accuracy + boundary.seam);
        let mut both = MeshConvex {
            boundary,
            convex,
            pose,
            outline,
            params,
            rounding: rounding(max_norm(pose.translation) + convex.reach),
            builder: self.builder,
            lists,
            fallback: None,
            is_one_way: matches!(triangles.class(), Class::Surface(surface) if surface.is_one_sided),
            is_passing: false,
        };
        if !both.find_near() {
            return;
        }
        if let Some(found) = both.of_ball() {
            let pose = context.in_world(surface_pose);
            return found.for_each(|(it, normal)| {
                Manifold::push_to(self.manifolds, &[it], normal, &pose, context.parts)
            });
        }
        let tolerance = Tolerance::new(max(places, asked), places);
        let shapes = Grown::over_flat(convex, &pose, D == 2);
        if let Some(normal) = both.on_flat(tolerance) {
            self.builder.move_to_surfaces(shapes, normal, tolerance.depths);
            return self.push_reduced(normal, surface_pose, context);
        }
        if asked > places
            && let Some((frame, normal)) = both.on_gentle(tolerance)
        {
            return self.push_reduced(normal, &surface_pose.compose(&frame), context);
        }
        both.run();
        both.merge_vertices();
        let Lists { planes, points, .. } = &*lists;
        for group in points.chunk_by(|a, b| a.0 == b.0) {
            self.builder.points.clear();
            self.builder.points.extend(group.iter().map(|&(_, contact)| contact));
            let normal = planes[group[0].0].normal;
            self.builder.reduce(normal, D == 2, self.tolerance(places));
            self.builder.move_to_surfaces(shapes, normal, tolerance.depths);
            self.push_reduced(normal, surface_pose, context);
        }
    }
}

/// One convex shape, posed in the frame of a surface.
struct MeshConvex<'v> {
    boundary: MeshBoundary<'v>,
    convex: &'v Convex,
    pose: Isometry,
    outline: Option<(MeshBoundary<'v>, Piece)>,
    params: DistanceParams,
    rounding: f64,
    builder: &'v mut ManifoldBuilder,
    lists: &'v mut Lists,
    fallback: Option<Fallback>,
    /// The surface pushes only forwards.
    is_one_way: bool,
    /// The shape is passing through such a surface from behind, and needs no way out of it.
    is_passing: bool,
}

impl<'v> MeshConvex<'v> {
    /// Lists the near triangles and their pieces, and tells whether there are any.
    fn find_near(&mut self) -> bool {
        let (boundary, limit, body) = (self.boundary, self.params.limit + self.boundary.seam, self.body());
        let Lists { near, pieces, .. } = self.lists;
        near.clear();
        pieces.clear();
        if !boundary.planar && boundary.triangles.list_pieces(&body, limit, near, pieces) {
            return !pieces.is_empty();
        }
        boundary.each_near(&body, limit, |triangle| {
            near.push(triangle);
            ControlFlow::Continue(limit)
        });
        near.sort_unstable();
        near.iter().for_each(|&triangle| boundary.each_piece(triangle, |piece| pieces.push(piece)));
        !near.is_empty()
    }

    fn run(&mut self) {
        let Lists { inactive, pushing, planes, points, .. } = self.lists;
        inactive.clear();
        pushing.clear();
        planes.clear();
        points.clear();
        self.push_with_faces();
        for at in 0..self.lists.unsettled.len() {
            let piece = self.lists.pieces[self.lists.unsettled[at]];
            if !self.push_if_behind(&piece) {
                self.measure(piece);
            }
        }
        if !self.is_passing {
            self.push_with_ridge();
        }
        self.push_with_inactive();
        self.add_lowest_points();
        let touching = self.params.accuracy.unwrap_or(0.0) + self.boundary.seam;
        if !self.is_passing && self.lists.points.iter().all(|(_, contact)| contact.distance > touching) {
            self.push_out();
        }
        if !self.is_passing {
            self.push_fallback();
        }
        self.hide_planes();
    }

    /// Sorts the points by plane. Those of one vertex of the convex shape, which come from the triangles around it,
    /// become the deepest or else the outermost.
    fn merge_vertices(&mut self) {
        let (center, near) = (self.pose.apply(self.convex.center), SAME_PLACE * self.convex.size());
        self.lists.points.sort_unstable_by_key(|&(plane, it)| (plane, it.features[1], it.triangle));
        self.lists.points.dedup_by(|(plane, it), (kept_plane, kept)| {
            let is_twin = matches!(it.features[1], Feature::Vertex(_))
                && (*plane, it.features[1]) == (*kept_plane, kept.features[1])
                && it.point.distance_squared(kept.point) <= near * near;
            let is_better = || match kept.distance - it.distance {
                gain if gain.abs() > self.rounding => gain > 0.0,
                _ => it.point.distance(center) > kept.point.distance(center) + self.rounding,
            };
            if is_twin && is_better() {
                *kept = *it;
            }
            is_twin
        });
    }

    fn measure(&mut self, piece: Piece) {
        let triangle = Convex::triangle(piece.corners);
        let pair = self.pair(&triangle);
        let face = face_gap(&piece, &pair);
        if face.is_some_and(|face| face.lower > self.params.limit) {
            return;
        }
        let tolerance = self.tolerance(&pair);
        let Some(gap) = self.gap(&piece, &pair) else { return };
        let is_active = !self.outline_rises(&gap);
        let leads_in = !self.boundary.planar
            && piece.one_sided
            && face.is_some_and(|face| face.normal.dot(gap.normal) < 0.0);
        // The face's normal is kept unless another separates the two sooner.
        if let Some(face) = face.filter(|face| is_active && face.distance >= gap.distance - tolerance)
            && self.builder.around_along(&pair, &gap, face.normal, self.params.limit, tolerance)
        {
            self.record_support(&piece, face.normal);
        } else if is_active && !leads_in && !self.rises_into(&piece, &gap) {
            let normal = self.builder.around(&pair, &gap, self.params.limit, tolerance);
            self.record_support(&piece, normal);
        } else {
            if is_active {
                self.note_fallback(piece, gap);
            }
            if let Some(face) = self.inactive_gap(&piece, &pair, face) {
                self.lists.inactive.push(Inactive { piece, gap, face });
            }
        }
    }

    /// The gap to one piece. A ball needs no search.
    fn gap(&self, piece: &Piece, pair: &Pair) -> Option<Gap> {
        if let Core::Point = self.convex.core {
            let closest = ClosestPoint::on_triangle(self.pose.translation, piece.corners);
            let normal = closest.direction(self.pose.translation, piece.corners);
            if let Some(normal) =
                normal.filter(|_| closest.distance > 1e-3 * self.convex.radius + 1e6 * pair.rounding)
            {
                let gap = Gap::new(closest.distance, pair.rounding, closest.point, normal);
                return Some(gap.shrunk(0.0, self.convex.radius))
                    .filter(|gap| gap.lower <= self.params.limit);
            }
        }
        pair.gap(self.params)
    }

    /// Unless the core crosses the piece, the gap's point is within the margin, and so is whatever holds it.
    fn rises_into(&self, piece: &Piece, gap: &Gap) -> bool {
        let pieces = &self.lists.pieces;
        if !self.boundary.planar && gap.distance > -self.convex.radius && pieces.len() <= MOST_TO_SCAN {
            return self.boundary.rises_among(piece, gap, pieces.iter());
        }
        self.boundary.rises_into(piece, gap)
    }

    /// Whether the convex shape is a piece of an outline that goes on from the gap's point towards the surface.
    fn outline_rises(&self, gap: &Gap) -> bool {
        self.outline.is_some_and(|(boundary, piece)| {
            boundary.rises_into(&piece, &gap.flipped().moved(&self.pose.inverse()))
        })
    }

    /// The gap along which an inactive piece may push. Between two outlines it is that of the better face,
    /// of those that meet a true extreme of the other outline.
    fn inactive_gap(&self, piece: &Piece, pair: &Pair, face: Option<Gap>) -> Option<Gap> {
        let Some((_, shape)) = self.outline else { return face };
        let own = face.filter(|face| !self.outline_rises(face));
        let normal = shape.normal.map(|normal| -self.pose.rotate(normal));
        let other = face_gap(&Piece { normal, ..shape }, pair).filter(|face| {
            !self.boundary.rises_into(piece, &Gap { point_a: pair.a.core.farthest(face.normal).0, ..*face })
        });
        own.into_iter().chain(other).max_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn push_along(&mut self, piece: &Piece, gap: &Gap) {
        let triangle = Convex::triangle(piece.corners);
        let pair = self.pair(&triangle);
        let normal = self.builder.around(&pair, gap, self.params.limit, self.tolerance(&pair));
        self.record(piece, normal);
    }

    /// Leaves the points of a piece along a normal in the builder.
    fn clip(&mut self, piece: &Piece, normal: Vec3) {
        let triangle = Convex::triangle(piece.corners);
        self.builder.along(&self.pair(&triangle), normal, self.params.limit);
    }

    /// Groups the builder's contact points by their normal, and gives the number of its plane.
    fn record(&mut self, piece: &Piece, normal: Vec3) -> Option<usize> {
        self.builder.points.first()?;
        // Its plane would hide what lies beyond it.
        if self.is_backwards(piece, normal) {
            self.is_passing = true;
            return None;
        }
        let Lists { planes, pushing, .. } = self.lists;
        let number = planes.iter().rposition(|plane| is_same(plane.normal, normal)).unwrap_or_else(|| {
            let (height, least, first) = (f64::NEG_INFINITY, f64::INFINITY, pushing.len());
            planes.push(ContactPlane { normal, height, crossed_face: None, supports: false, least, first });
            planes.len() - 1
        });
        let plane = &mut planes[number];
        plane.height = max(plane.height, height(piece, plane.normal));
        self.record_in(piece, number);
        Some(number)
    }

    /// Whether a piece of a one-sided surface cannot push along a normal.
    #[inline]
    fn is_backwards(&self, piece: &Piece, normal: Vec3) -> bool {
        self.is_one_way && piece.normal.is_some_and(|front| front.dot(normal) < -SIDEWAYS)
    }

    /// The same for points among which is the convex shape's lowest.
    fn record_support(&mut self, piece: &Piece, normal: Vec3) {
        if let Some(plane) = self.record(piece, normal) {
            self.lists.planes[plane].supports = self.outline.is_none();
        }
    }

    fn record_in(&mut self, piece: &Piece, plane: usize) {
        self.lists.pushing.push((plane, *piece));
        self.lists.points.extend(self.builder.points.iter().map(|&contact| {
            let features = [piece.name(contact.features[0]), contact.features[1]];
            (plane, ContactPoint { features, triangle: Some(piece.triangle), ..contact })
        }));
    }

    /// A farthest point of the core.
    #[inline]
    fn farthest(&self, direction: Vec3) -> Vec3 {
        match self.convex.core {
            Core::Point => self.pose.translation,
            Core::Cuboid(half) => self.pose.apply(half.copysign(self.pose.unrotate(direction))),
            ref core => self.pose.apply(core.farthest(self.pose.unrotate(direction)).0),
        }
    }

    fn body(&self) -> Placed<'v> {
        Placed { class: Class::Convex(self.convex), pose: self.pose }
    }

    fn pair<'t>(&self, triangle: &'t Convex) -> Pair<'t>
    where
        'v: 't,
    {
        Pair::new(triangle, &Isometry::IDENTITY, self.convex, &self.pose, self.boundary.planar)
    }

    fn tolerance(&self, pair: &Pair) -> f64 {
        self.params.accuracy.unwrap_or(0.0) + pair.rounding
    }
}

/// The gap along the piece's normal, on the side that the other shape leaves by sooner.
fn face_gap(piece: &Piece, pair: &Pair) -> Option<Gap> {
    let front = pair.gap_along(piece.normal?);
    if piece.one_sided {
        return Some(front);
    }
    let back = pair.gap_along(-front.normal);
    // On a tie, a rule that does not depend on the winding keeps neighbours pushing the same way.
    let prefers_back = back.normal.dot(Vec3::new(0.3, 0.5, 0.8)) > 0.0;
    let bias = if prefers_back { pair.rounding } else { -pair.rounding };
    Some(if back.distance + bias > front.distance { back } else { front })
}

fn height(piece: &Piece, normal: Vec3) -> f64 {
    piece.corners.iter().map(|corner| corner.dot(normal)).fold(f64::NEG_INFINITY, max)
}
