//! Queries on bodies and their pieces at the scale of rounding.

use crate::convex::{Convex, Core, Gap};
use crate::math::{Isometry, Vec3, unit};
use crate::query::QueryParams;
use crate::query::distance::in_any_order;
use crate::query::intersect::is_within;
use crate::shape::{Class, Placed};

/// About a unit vector, along no face that a model is likely to have.
pub(super) const OBLIQUE: Vec3 = Vec3::new(0.54, 0.31, 0.78);

#[derive(Clone, Copy)]
pub(super) struct Probe {
    pub planar: bool,
    /// Lengths below this are rounding.
    pub seam: f64,
    /// Far above that, and far below the features of the bodies.
    pub step: f64,
}

impl Probe {
    fn params(self, limit: f64) -> QueryParams {
        QueryParams { accuracy: Some(0.0), limit, planar: self.planar, signed: true }
    }

    pub fn gap(self, a: &Placed, b: &Placed, limit: f64) -> Option<Gap> {
        Some(in_any_order(a, b, self.params(limit))?.gap)
    }

    pub fn meet(self, a: &Placed, b: &Placed) -> bool {
        is_within(a, b, self.params(0.0), None)
    }

    pub fn holds(self, body: &Placed, point: Vec3, limit: f64) -> bool {
        with_point(point, |point| is_within(body, point, self.params(limit), None))
    }

    pub fn nearest(self, piece: &Placed, point: Vec3) -> Option<Vec3> {
        let unsigned = self.params(0.0).of_parts(f64::INFINITY);
        Some(with_point(point, |point| in_any_order(piece, point, unsigned))?.gap.point_a)
    }

    pub fn is_flat(self, piece: &Placed) -> bool {
        match piece.class {
            Class::Convex(Convex { core: Core::Triangle(_), radius: 0.0, .. }) if !self.planar => true,
            // A convex shape is as deep in itself as it is thick.
            Class::Convex(_) => self.gap(piece, piece, 0.0).is_some_and(|it| it.distance > -self.seam),
            _ => false,
        }
    }
}

pub(super) fn with_point<T>(point: Vec3, query: impl FnOnce(&Placed) -> T) -> T {
    query(&Placed { class: Class::Convex(&Convex::new(Core::Point)), pose: Isometry::shift(point) })
}

/// Towards the faces, edges and corners of a cube.
pub(crate) fn directions(planar: bool) -> impl Iterator<Item = Vec3> + Clone {
    let cube = |number: i32| Vec3::from([1, 3, 9].map(|step| f64::from(number / step % 3 - 1)));
    (0..27).map(cube).filter(move |it| !planar || it.z == 0.0).filter_map(unit)
}

pub(super) fn shifted<'a>(body: &Placed<'a>, by: Vec3) -> Placed<'a> {
    Placed { pose: Isometry { translation: body.pose.translation + by, ..body.pose }, ..*body }
}

/// The support function of a convex piece.
pub(super) fn highest(piece: &Placed, direction: Vec3) -> Option<f64> {
    let Class::Convex(convex) = piece.class else { return None };
    let point = convex.core.farthest(piece.pose.unrotate(direction)).0;
    Some(direction.dot(piece.pose.apply(point)) + convex.radius)
}

/// The vertices of a core, if it has any.
pub(super) fn corners(convex: &Convex) -> impl Iterator<Item = Vec3> {
    let count = match convex.core {
        Core::Point => 1,
        Core::Cuboid(_) => 8,
        _ => u32::MAX,
    };
    (0..count).map_while(|feature| convex.core.vertex(feature))
}

/// Moves to all sides.
pub(super) fn nudges(step: f64, planar: bool) -> impl Iterator<Item = Vec3> {
    let oblique = if planar { OBLIQUE.with_z(0.0) } else { OBLIQUE };
    let sign = move |corner: usize| Vec3::from([0, 1, 2].map(|axis| [-step, step][corner >> axis & 1]));
    (0..if planar { 4 } else { 8 }).map(move |corner| sign(corner) * oblique)
}
