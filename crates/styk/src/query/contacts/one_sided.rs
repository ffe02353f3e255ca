//! The contacts of a one-sided surface are those of its triangles that do not push backwards.

use std::ops::ControlFlow;

use super::{Collector, Context};
use crate::convex::Convex;
use crate::math::{Isometry, Vec3, lift, max_norm, min, rounding, triangle_normal, unit};
use crate::mesh::Surface;
use crate::primitive::closest_on_triangle;
use crate::query::parts::Parts;
use crate::shape::{Class, Composite, Placed};

/// A normal this far behind a triangle's plane still pushes along it, as its rim does.
pub(super) const SIDEWAYS: f64 = 1e-9;

impl<const D: usize> Collector<'_, D> {
    /// Thins out the manifolds of two bodies, which are those from `start` on.
    #[cold]
    pub(super) fn drop_back_faces(&mut self, bodies: [&Placed; 2], context: &Context, start: usize) {
        for (side, body) in bodies.into_iter().enumerate() {
            let Class::Surface(surface @ Surface { is_one_sided: true, .. }) = body.class else { continue };
            let pose = context.in_world(&body.pose);
            let backwards = self.manifolds.extract_if(start.., |manifold| {
                let contact = manifold.deepest();
                let (point, way) = if side == 0 { (contact.point_a, 1.0) } else { (contact.point_b, -1.0) };
                let error = rounding(surface.extent.reach + max_norm(pose.translation));
                let normal = pose.unrotate(lift(manifold.normal) * way);
                !faces(surface, pose.unapply(lift(point)), normal, error, D == 2)
            });
            backwards.for_each(drop);
        }
    }
}

/// Whether any of the triangles nearest to a point has its front towards `normal`.
fn faces(surface: &Surface, point: Vec3, normal: Vec3, error: f64, planar: bool) -> bool {
    let probe = Placed { class: Class::Convex(&Convex::cuboid(Vec3::ZERO)), pose: Isometry::shift(point) };
    let (mut nearest, mut nearest_facing) = (f64::INFINITY, f64::INFINITY);
    let parts = Parts::new(Composite::Mesh(surface), &Isometry::IDENTITY, &probe, planar);
    let _ = parts.each_near(f64::INFINITY, &mut |number, _| {
        let corners @ [a, b, c] = surface.triangle(number);
        let distance = closest_on_triangle::<3>(point, corners).map_or(f64::INFINITY, |it| it.distance);
        let front = if planar { unit((b - a).cross(Vec3::Z)) } else { triangle_normal(a, b, c) };
        nearest = min(nearest, distance);
        if front.is_some_and(|front| front.dot(normal) >= -SIDEWAYS) {
            nearest_facing = min(nearest_facing, distance);
        }
        ControlFlow::Continue(nearest + error)
    });
    nearest_facing <= nearest + error
}
