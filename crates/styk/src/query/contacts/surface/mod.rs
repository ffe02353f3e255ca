//! A convex shape against a mesh, a polyline or a concave polygon, with no bumps from inner edges.
//!
//! Each near piece is measured on its own. Its normal stands if the surface as a whole has it there.
//! If not, the piece is hidden: it may push only along its face's normal, and not at all if it lies
//! behind the plane of a contact that is already made. Touches with one normal form one manifold.

mod hidden;

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::pieces::{MeshBoundary, Piece};
use super::ridge::Ridge;
use super::{Collector, Context};
use crate::convex::{ContactPoint, Convex, DistanceParams, Gap, ManifoldBuilder, Pair};
use crate::math::{Isometry, Pool, Scratch, Vec3, max};
use crate::mesh::Surface;
use crate::shape::{Class, Placed};
use hidden::{Hidden, Owed};

/// Normals that differ by less than this share a manifold. It covers a flat mesh in single precision.
const SAME_NORMAL: f64 = 1e-4;

fn is_same(a: Vec3, b: Vec3) -> bool {
    a.distance_squared(b) <= SAME_NORMAL * SAME_NORMAL
}

/// The convex shape that meets a surface.
pub(super) struct Visitor<'v> {
    pub convex: &'v Convex,
    pub pose: Isometry,
    /// The outline that it is a piece of, if any, whose joints are then hidden too.
    pub outline: Option<(MeshBoundary<'v>, Piece)>,
}

/// A normal, and the height along it of the highest piece that pushes that way.
struct Plane {
    normal: Vec3,
    height: f64,
    /// The gap to the face of a hidden piece that the visitor crosses.
    sunk: Option<Gap>,
}

#[derive(Default)]
struct Lists {
    near: Vec<u32>,
    hidden: Vec<Hidden>,
    planes: Vec<Plane>,
    /// Each with the number of its plane.
    touches: Vec<(usize, ContactPoint)>,
    ridge: Option<Ridge>,
}

thread_local! {
    static LISTS: Pool<Lists> = const { RefCell::new(Vec::new()) };
}

impl<const D: usize> Collector<'_, D> {
    pub(super) fn surface_and_convex(
        &mut self,
        surface: &Surface,
        surface_pose: &Isometry,
        Visitor { convex, pose, outline }: Visitor,
        context: &Context,
    ) {
        let (skin, mut lists) = (MeshBoundary::new(surface, D == 2, convex.size()), Scratch::borrow(&LISTS));
        let accuracy = convex.relative_accuracy * convex.size();
        let goal = DistanceParams { accuracy: self.goal.accuracy.or(Some(accuracy)), ..self.goal };
        let pose = surface_pose.relative(&pose);
        Visit { skin, convex, pose, outline, goal, builder: self.builder, lists: &mut lists, owed: None }
            .run();
        let Lists { planes, touches, .. } = &mut *lists;
        touches.sort_unstable_by_key(|&(plane, touch)| (plane, touch.triangle));
        for group in touches.chunk_by(|a, b| a.0 == b.0) {
            self.builder.points.clear();
            self.builder.points.extend(group.iter().map(|&(_, touch)| touch));
            self.emit(planes[group[0].0].normal, surface_pose, context, accuracy + skin.seam);
        }
    }
}

/// One convex shape, posed in the frame of a surface.
struct Visit<'v> {
    skin: MeshBoundary<'v>,
    convex: &'v Convex,
    pose: Isometry,
    outline: Option<(MeshBoundary<'v>, Piece)>,
    goal: DistanceParams,
    builder: &'v mut ManifoldBuilder,
    lists: &'v mut Lists,
    owed: Option<Owed>,
}

impl<'v> Visit<'v> {
    fn run(&mut self) {
        let (skin, limit) = (self.skin, self.goal.limit + self.skin.seam);
        let body = self.body();
        let Lists { near, hidden, planes, touches, .. } = self.lists;
        near.clear();
        hidden.clear();
        planes.clear();
        touches.clear();
        skin.each_near(&body, limit, |triangle| {
            near.push(triangle);
            ControlFlow::Continue(limit)
        });
        near.sort_unstable();
        for index in 0..self.lists.near.len() {
            skin.each_piece(self.lists.near[index], |piece| self.measure(piece));
        }
        self.push_with_ridge();
        self.push_with_hidden();
        self.add_lowest_points();
        let touching = self.goal.accuracy.unwrap_or(0.0) + skin.seam;
        if self.lists.touches.iter().all(|(_, touch)| touch.distance > touching) {
            self.push_out();
        }
        self.push_owed();
    }

    fn measure(&mut self, piece: Piece) {
        let triangle = Convex::triangle(piece.corners);
        let pair = self.pair(&triangle);
        let face = face_gap(&piece, &pair);
        if face.is_some_and(|face| face.lower > self.goal.limit) {
            return;
        }
        let tolerance = self.tolerance(&pair);
        let Some(gap) = pair.gap(self.goal) else { return };
        let is_open = !self.outline_rises(&gap);
        let leads_in = !self.skin.planar
            && piece.one_sided
            && face.is_some_and(|face| face.normal.dot(gap.normal) < 0.0);
        // The face's normal stands if nothing parts the two sooner.
        if let Some(face) = face.filter(|face| is_open && face.distance >= gap.distance - tolerance)
            && self.builder.around_along(&pair, &gap, face.normal, self.goal.limit, tolerance)
        {
            self.record(&piece, face.normal);
        } else if is_open && !leads_in && !self.skin.rises_into(&piece, &gap) {
            let normal = self.builder.around(&pair, &gap, self.goal.limit, tolerance);
            self.record(&piece, normal);
        } else {
            if is_open {
                self.owe(piece, gap);
            }
            if let Some(face) = self.fallback(&piece, &pair, face) {
                self.lists.hidden.push(Hidden { piece, gap, face });
            }
        }
    }

    /// Whether the visitor is a piece of an outline that goes on from the gap's point towards the surface.
    fn outline_rises(&self, gap: &Gap) -> bool {
        self.outline
            .is_some_and(|(skin, piece)| skin.rises_into(&piece, &gap.flipped().moved(&self.pose.inverse())))
    }

    /// The gap along which a hidden piece may push. Between two outlines it is that of the better face,
    /// of those that meet a true extreme of the other outline.
    fn fallback(&self, piece: &Piece, pair: &Pair, face: Option<Gap>) -> Option<Gap> {
        let Some((_, visitor)) = self.outline else { return face };
        let own = face.filter(|face| !self.outline_rises(face));
        let normal = visitor.normal.map(|normal| -self.pose.rotate(normal));
        let other = face_gap(&Piece { normal, ..visitor }, pair).filter(|face| {
            !self.skin.rises_into(piece, &Gap { point_a: pair.a.core.farthest(face.normal).0, ..*face })
        });
        own.into_iter().chain(other).max_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn push_along(&mut self, piece: &Piece, gap: &Gap) {
        let triangle = Convex::triangle(piece.corners);
        let pair = self.pair(&triangle);
        let normal = self.builder.around(&pair, gap, self.goal.limit, self.tolerance(&pair));
        self.record(piece, normal);
    }

    /// Files the builder's points under their normal, and gives the number of its plane.
    fn record(&mut self, piece: &Piece, normal: Vec3) -> Option<usize> {
        self.builder.points.first()?;
        let Lists { planes, touches, .. } = self.lists;
        let number = planes.iter().rposition(|plane| is_same(plane.normal, normal)).unwrap_or_else(|| {
            planes.push(Plane { normal, height: f64::NEG_INFINITY, sunk: None });
            planes.len() - 1
        });
        let plane = &mut planes[number];
        plane.height = max(plane.height, height(piece, plane.normal));
        touches.extend(self.builder.points.iter().map(|&touch| {
            let features = [piece.name(touch.features[0]), touch.features[1]];
            (number, ContactPoint { features, triangle: Some(piece.triangle), ..touch })
        }));
        Some(number)
    }

    fn body(&self) -> Placed<'v> {
        Placed { class: Class::Convex(self.convex), pose: self.pose }
    }

    fn pair<'t>(&self, triangle: &'t Convex) -> Pair<'t>
    where
        'v: 't,
    {
        Pair::new(triangle, &Isometry::IDENTITY, self.convex, &self.pose, self.skin.planar)
    }

    fn tolerance(&self, pair: &Pair) -> f64 {
        self.goal.accuracy.unwrap_or(0.0) + pair.rounding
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
