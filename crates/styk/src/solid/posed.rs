//! Containment at a pose, which agrees with the exact tests on posed triangles.

use super::crossings::AxisRay;
use super::{SolidMesh, nearest};
use crate::math::{Isometry, Mat3, Vec3, max_norm, rounding};
use crate::mesh::Surface;

impl SolidMesh {
    /// Whether a point of the world is in or on the solid.
    ///
    /// If it is closed, that is exact on the vertices as [`Isometry::apply`] gives them.
    pub fn contains(&self, pose: &Isometry, point: Vec3) -> bool {
        let surface = &self.surface;
        let (extent, local) = (&surface.extent, pose.unapply(point));
        let error = rounding(extent.reach + max_norm(local)) + 2.0 * f64::EPSILON * max_norm(point);
        if ((local - extent.center).abs() - extent.half).max_element() > error {
            return false;
        }
        let solid = self.prepared();
        let is_clear = || nearest::nearest(surface, local, error).0.distance > error + solid.face_error();
        if *pose == Isometry::IDENTITY || !solid.is_closed() || is_clear() {
            return solid.contains(local);
        }
        let crossings = AxisRay::new(point, 0, 1.0).count_posed(surface, pose, &solid.interior.weights);
        crossings.is_none_or(|crossings| solid.clearance(crossings.into()) > 0.0)
    }

    /// The anchors of `inner` that the solid contains, in the world, each with its triangle.
    pub fn anchors_inside<'a>(
        &'a self,
        outer_pose: &'a Isometry,
        (inner, inner_pose): (&'a Surface, &'a Isometry),
    ) -> impl Iterator<Item = (Vec3, u32)> {
        let (own, other, seen) = (&inner.extent, &self.surface.extent, inner_pose.relative(outer_pose));
        let positions = max_norm(outer_pose.translation) + max_norm(inner_pose.translation);
        let Mat3 { x_axis, y_axis, z_axis } = seen.rotation;
        let half = Mat3::from_cols(x_axis.abs(), y_axis.abs(), z_axis.abs()) * other.half
            + rounding(positions + own.reach + other.reach);
        let center = seen.apply(other.center);
        let boxes_meet = (center - own.center).abs().cmple(half + own.half).all();
        let anchors = boxes_meet.then(|| inner.anchors());
        let near = anchors.into_iter().flat_map(move |anchors| anchors.within(center, half));
        near.map(|triangle| (inner_pose.apply(inner.triangle(triangle)[0]), triangle))
            .filter(|&(point, _)| self.contains(outer_pose, point))
    }
}
