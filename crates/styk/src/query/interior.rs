//! What the interior of a solid adds to the answers about its boundary.

use super::QueryParams;
use super::distance::{Separation, in_fixed_order};
use crate::convex::{Convex, Gap};
use crate::math::{Isometry, Vec3, max_norm, rounding};
use crate::shape::{Class, GridShape, Placed};
use crate::solid::SolidMesh;

/// A point of one body that is inside the other.
pub(super) struct Contained {
    /// In the frame that both are posed in.
    pub point: Vec3,
    /// 0 if the first body is the one that contains it, else 1.
    pub container: usize,
    /// The triangle with that corner.
    pub triangle: Option<u32>,
}

/// A point for each connected component of one body that is inside the other, given that their surfaces are
/// apart. The bodies are in their fixed order.
pub(super) fn contained<'a>(a: &'a Placed, b: &'a Placed) -> impl Iterator<Item = Contained> {
    let pieces = [(0, a, b), (1, b, a)].into_iter().filter_map(|(container, outer, inner)| {
        let anchors = outer.class.solid()?.anchors_inside(&outer.pose, (inner.class.surface()?, &inner.pose));
        Some(anchors.map(move |(point, triangle)| Contained { point, container, triangle: Some(triangle) }))
    });
    let whole = match (a.class.solid(), b.class) {
        (Some(own), Class::Convex(convex)) => {
            let local = a.pose.relative(&b.pose).apply(point_of(convex));
            own.contains(&Isometry::IDENTITY, local).then(|| a.pose.apply(local))
        }
        _ => None,
    };
    whole.map(|point| Contained { point, container: 0, triangle: None }).into_iter().chain(pieces.flatten())
}

#[inline(never)]
pub(super) fn first_contained(a: &Placed, b: &Placed) -> Option<Contained> {
    contained(a, b).next()
}

/// A point of a convex shape, towards its middle.
pub(super) fn point_of(convex: &Convex) -> Vec3 {
    convex.core.farthest(Vec3::ONE).0.midpoint(convex.core.farthest(Vec3::NEG_ONE).0)
}

/// The distance between two bodies, from that between their surfaces.
#[inline]
pub(super) fn with_interiors(a: &Placed, b: &Placed, surfaces: Option<Separation>) -> Option<Separation> {
    if surfaces.is_some_and(|found| found.gap.distance == 0.0) {
        return surfaces;
    }
    let Some(Contained { point, container, triangle }) = first_contained(a, b) else { return surfaces };
    // The way out past the nearest triangle, if that is known.
    let normal = surfaces.map_or(Vec3::X, |found| -found.gap.normal);
    let upper = rounding(scale(a, b));
    let gap = Gap { distance: 0.0, lower: 0.0, upper, point_a: point, normal };
    Some(Separation { gap, parts: if container == 0 { [None, triangle] } else { [triangle, None] } })
}

/// The signed gap from a solid to a point, and the nearest triangle.
#[inline]
pub(super) fn to_point(mesh: &SolidMesh, pose: &Isometry, point: Vec3) -> (Gap, u32) {
    let (solid, local) = (mesh.prepared(), pose.unapply(point));
    let found = solid.signed_distance(local);
    let error = rounding(max_norm(local) + mesh.surface.extent.reach) + solid.face_error();
    (Gap::new(found.distance, error, found.closest, found.gradient).moved(pose), found.triangle)
}

/// The signed gap from a grid to a point in it, and the part that holds the nearest point. `None` outside.
pub(super) fn out_of_grid(grid: &GridShape, pose: &Isometry, point: Vec3) -> Option<(Gap, u32)> {
    let local = pose.unapply(point);
    let (gap, error) = (grid.way_out(local)?, rounding(max_norm(local) + grid.reach()));
    let (dot, place) = (Convex::point(), Isometry::shift(gap.point_a));
    let holder = in_fixed_order(
        &Placed { class: Class::Grid(grid), pose: Isometry::IDENTITY },
        &Placed { class: Class::Convex(&dot), pose: place },
        QueryParams::touching::<3>().of_parts(error),
        None,
    );
    Some((gap.widened(error).moved(pose), holder?.parts[0]?))
}

fn scale(a: &Placed, b: &Placed) -> f64 {
    max_norm(b.pose.translation - a.pose.translation) + a.class.reach() + b.class.reach()
}
