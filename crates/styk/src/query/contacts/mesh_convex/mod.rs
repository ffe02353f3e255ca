//! A convex shape against a mesh, a polyline or a concave polygon, with no ghost contacts at internal edges.
//!
//! Each near piece is measured on its own. Its normal is kept if the whole surface has that normal there.
//! If not, the piece is inactive: it may push only along its face's normal, and not at all if it lies
//! behind the plane of a contact that is already made. Contact points with one normal form one manifold.

mod inactive;

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::boundary::{MeshBoundary, Piece, is_same};
use super::ridge::Ridge;
use super::triangles::Triangles;
use super::{Collector, Context};
use crate::convex::{ContactPoint, Convex, DistanceParams, Gap, ManifoldBuilder, Pair};
use crate::math::{Isometry, Pool, Scratch, Vec3, max};
use crate::shape::{Class, Placed};
use inactive::{Fallback, Inactive};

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
}

#[derive(Default)]
struct Lists {
    near: Vec<u32>,
    inactive: Vec<Inactive>,
    planes: Vec<ContactPlane>,
    /// Each with the number of its plane.
    points: Vec<(usize, ContactPoint)>,
    ridge: Option<Ridge>,
}

thread_local! {
    static LISTS: Pool<Lists> = const { RefCell::new(Vec::new()) };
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
        let accuracy = convex.relative_accuracy * convex.size();
        let params = DistanceParams { accuracy: self.params.accuracy.or(Some(accuracy)), ..self.params };
        let pose = surface_pose.relative(&pose);
        MeshConvex {
            boundary,
            convex,
            pose,
            outline,
            params,
            builder: self.builder,
            lists: &mut lists,
            fallback: None,
        }
        .run();
        let Lists { planes, points, .. } = &mut *lists;
        points.sort_unstable_by_key(|&(plane, contact)| (plane, contact.triangle));
        for group in points.chunk_by(|a, b| a.0 == b.0) {
            self.builder.points.clear();
            self.builder.points.extend(group.iter().map(|&(_, contact)| contact));
            self.emit(planes[group[0].0].normal, surface_pose, context, accuracy + boundary.seam);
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
    builder: &'v mut ManifoldBuilder,
    lists: &'v mut Lists,
    fallback: Option<Fallback>,
}

impl<'v> MeshConvex<'v> {
    fn run(&mut self) {
        let (boundary, limit) = (self.boundary, self.params.limit + self.boundary.seam);
        let body = self.body();
        let Lists { near, inactive, planes, points, .. } = self.lists;
        near.clear();
        inactive.clear();
        planes.clear();
        points.clear();
        boundary.each_near(&body, limit, |triangle| {
            near.push(triangle);
            ControlFlow::Continue(limit)
        });
        near.sort_unstable();
        for index in 0..self.lists.near.len() {
            boundary.each_piece(self.lists.near[index], |piece| self.measure(piece));
        }
        self.push_with_ridge();
        self.push_with_inactive();
        self.add_lowest_points();
        let touching = self.params.accuracy.unwrap_or(0.0) + boundary.seam;
        if self.lists.points.iter().all(|(_, contact)| contact.distance > touching) {
            self.push_out();
        }
        self.push_fallback();
    }

    fn measure(&mut self, piece: Piece) {
        let triangle = Convex::triangle(piece.corners);
        let pair = self.pair(&triangle);
        let face = face_gap(&piece, &pair);
        if face.is_some_and(|face| face.lower > self.params.limit) {
            return;
        }
        let tolerance = self.tolerance(&pair);
        let Some(gap) = pair.gap(self.params) else { return };
        let is_active = !self.outline_rises(&gap);
        let leads_in = !self.boundary.planar
            && piece.one_sided
            && face.is_some_and(|face| face.normal.dot(gap.normal) < 0.0);
        // The face's normal is kept unless another separates the two sooner.
        if let Some(face) = face.filter(|face| is_active && face.distance >= gap.distance - tolerance)
            && self.builder.around_along(&pair, &gap, face.normal, self.params.limit, tolerance)
        {
            self.record(&piece, face.normal);
        } else if is_active && !leads_in && !self.boundary.rises_into(&piece, &gap) {
            let normal = self.builder.around(&pair, &gap, self.params.limit, tolerance);
            self.record(&piece, normal);
        } else {
            if is_active {
                self.note_fallback(piece, gap);
            }
            if let Some(face) = self.inactive_gap(&piece, &pair, face) {
                self.lists.inactive.push(Inactive { piece, gap, face });
            }
        }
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

    /// Groups the builder's contact points by their normal, and gives the number of its plane.
    fn record(&mut self, piece: &Piece, normal: Vec3) -> Option<usize> {
        self.builder.points.first()?;
        let Lists { planes, points, .. } = self.lists;
        let number = planes.iter().rposition(|plane| is_same(plane.normal, normal)).unwrap_or_else(|| {
            planes.push(ContactPlane { normal, height: f64::NEG_INFINITY, crossed_face: None });
            planes.len() - 1
        });
        let plane = &mut planes[number];
        plane.height = max(plane.height, height(piece, plane.normal));
        points.extend(self.builder.points.iter().map(|&contact| {
            let features = [piece.name(contact.features[0]), contact.features[1]];
            (number, ContactPoint { features, triangle: Some(piece.triangle), ..contact })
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
