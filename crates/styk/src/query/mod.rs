//! The public queries. `dispatch` picks the routine for the classes of two shapes.

mod balls;
pub mod batch;
pub mod budget;
mod contacts;
mod crossings;
mod deepest;
mod dispatch;
mod distance;
mod half_space;
pub mod holes;
mod interior;
mod intersect;
mod options;
mod parts;
mod penetration;
mod project;
mod raycast;
mod sat;
mod sdf;
mod toi;
mod trace;

pub use contacts::{Contact, ContactId, Manifold, contacts};
pub use contacts::{ContactCache, LastingManifold};
pub use deepest::deepest_point;
pub(crate) use distance::between_boundaries;
pub use options::Query;
pub(crate) use parts::each_triangle_near;
pub(crate) use penetration::directions;
pub(crate) use project::project_point;
pub use project::{Projection, contains, project};
pub use raycast::{Faces, Ray, RayHit, raycast};
pub use sat::{SeparatingAxis, separating_axis};
pub use toi::{Impact, MAX_TURN, Moving, Sweep, Swept, sweep};
pub use trace::{GjkSimplex, GjkStep, GjkTrace, trace_gjk};

use crate::convex::{DistanceParams, Gap};
use crate::error::Result;
use crate::math::{Vec3, lower, unit};
use crate::shape::{Body, Placed};
use dispatch::{QueryParams, Route, in_order, route};
use distance::Separation;

/// How far apart two bodies are, with proof.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distance<const D: usize = 3> {
    /// The distance. Between convex shapes and half-spaces it is signed: where they overlap, it is
    /// minus the length of the shortest translation that parts them. From a point to a solid mesh it is
    /// signed too. Other bodies that meet give 0, unless the query is [`signed`](Query::signed).
    /// So do two half-spaces, unless they face each other to within rounding: no translation parts them.
    /// From an empty height field or voxel set it is infinite, and the points are the origins of the bodies.
    pub distance: f64,
    /// The true distance is at least this, all rounding included.
    pub lower: f64,
    /// The true distance is at most this, all rounding included.
    pub upper: f64,
    /// The point of a that is nearest to b, or deepest in it.
    pub point_a: [f64; D],
    /// The point of b that is nearest to a, or deepest in it: `point_a + distance × normal`.
    pub point_b: [f64; D],
    /// The unit direction from a to b. Moving b along it increases the distance.
    pub normal: [f64; D],
    /// The triangle of a mesh, the segment of a polyline or the part of a compound that holds `point_a`.
    pub part_a: Option<u32>,
    /// The same for `point_b`.
    pub part_b: Option<u32>,
    /// The rate at which the distance grows as b turns about `normal`, in length per radian. It is 0 unless several
    /// contacts share a [`signed`](Query::signed) depth; the points then lie between those.
    pub twist: f64,
}

impl<const D: usize> Distance<D> {
    /// The distance from an empty body. Its points are the bodies' origins.
    #[cold]
    fn of_nothing(a: &Placed, b: &Placed) -> Self {
        let (points, far) = ([a, b].map(|body| body.pose.translation), f64::INFINITY);
        let gap = Gap::new(far, 0.0, points[0], unit(points[1] - points[0]).unwrap_or(Vec3::X));
        Self { point_b: lower(points[1]), ..Self::new(Separation { gap, parts: [None; 2] }, false) }
    }

    #[inline(always)]
    fn new(Separation { gap, parts }: Separation, swapped: bool) -> Self {
        let sides = [(gap.point_a, parts[0]), (gap.point_b(), parts[1])];
        let (a, b) = (sides[usize::from(swapped)], sides[usize::from(!swapped)]);
        Self {
            distance: gap.distance + 0.0,
            lower: gap.lower + 0.0,
            upper: gap.upper + 0.0,
            point_a: lower(a.0),
            point_b: lower(b.0),
            normal: lower(gap.normal * (1.0 - 2.0 * f64::from(swapped))),
            part_a: a.1,
            part_b: b.1,
            twist: 0.0,
        }
    }
}

/// Whether two bodies have a point in common.
///
/// `false` is proven. Between two meshes `true` is exact too, on the vertices as
/// [`Pose::transform`](crate::Pose::transform) gives them. Otherwise it may mean a gap within
/// rounding or, with a curved shape, within 1e-6 of the smaller body's size.
#[doc(alias = "collide", alias = "overlap", alias = "narrow phase", alias = "intersection test")]
#[inline]
pub fn intersects<'a, const D: usize>(a: impl Into<Body<'a, D>>, b: impl Into<Body<'a, D>>) -> bool {
    options::is_within(&a.into().0, &b.into().0, QueryParams::touching::<D>(), None)
}

/// Whether two bodies are at most `distance` apart. It stops as soon as it knows.
///
/// `false` is proven; `true` is as for [`intersects`]. It fails if `distance` is negative or NaN.
#[inline]
pub fn within<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
    distance: f64,
) -> Result<bool> {
    Query::new().within(a, b, distance)
}

/// The distance between two bodies, with closest points and bounds.
///
/// It is accurate to 1e-9 of the larger body's size, or 1e-6 with a curved shape, plus rounding.
#[doc(
    alias = "penetration",
    alias = "penetration depth",
    alias = "closest points",
    alias = "GJK",
    alias = "EPA"
)]
#[inline]
pub fn distance<'a, const D: usize>(a: impl Into<Body<'a, D>>, b: impl Into<Body<'a, D>>) -> Distance<D> {
    let distance = options::distance(&a.into().0, &b.into().0, DistanceParams::FULL, None);
    distance.expect("no distance is beyond an infinite limit")
}

/// Every pair `[i, j]` of a part of a and a part of b that meet, sorted.
///
/// The parts are a mesh's triangles, a polyline's segments or a compound's parts; any other shape is
/// the one part 0. Each pair is decided as by [`intersects`].
pub fn crossing_pairs<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
) -> Vec<[u32; 2]> {
    let mut pairs = Vec::new();
    crossing_pairs_into(a, b, &mut pairs);
    pairs
}

/// [`crossing_pairs`] into a list that is cleared first, so that its memory is used again.
pub fn crossing_pairs_into<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
    pairs: &mut Vec<[u32; 2]>,
) {
    crossings::list(&a.into().0, &b.into().0, QueryParams::touching::<D>(), pairs);
}
