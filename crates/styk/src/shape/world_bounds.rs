//! The aligned box of a posed shape.

use super::{Body, Class, Placed};
use crate::convex::Core;
use crate::math::{Aabb, Isometry, Mat3, Vec3, lower, max_norm, rounding};

/// Up to so many parts of a compound are bounded one by one.
const FEW_PARTS: usize = 64;

impl<const D: usize> Body<'_, D> {
    /// The lowest and the highest corner of a box along the world's axes that holds the body, rounding included.
    /// `None` for a half-space, or a compound that holds one.
    ///
    /// It is the least such box for a convex shape, and for a compound of up to 64 of them. Any other shape gets the
    /// box round its turned [local bounds](crate::Shape::local_bounds), which takes no pass over its parts.
    #[doc(alias("aabb"))]
    pub fn bounds(&self) -> Option<[[f64; D]; 2]> {
        let Placed { class, pose } = self.0;
        let aabb = match class {
            Class::Compound(compound) if compound.parts.len() <= FEW_PARTS => {
                let mut parts = (0..compound.parts.len() as u32).map(|number| compound.part(number));
                parts.try_fold(Aabb::EMPTY, |all, part| {
                    Some(all.union(aabb(part.class, &pose.compose(&part.pose))?))
                })?
            }
            _ => aabb(class, &pose)?,
        };
        let error = rounding(class.reach() + max_norm(pose.translation));
        Some([lower(aabb.low - error), lower(aabb.high + error)])
    }
}

fn aabb(class: Class, pose: &Isometry) -> Option<Aabb> {
    if let Class::Convex(convex) = class
        && !matches!(convex.core, Core::Point | Core::Cuboid(_))
    {
        if let Core::Hull(hull) = &convex.core {
            let Aabb { low, high } = hull.turned_aabb(&pose.rotation);
            return Some(Aabb {
                low: low + pose.translation - convex.radius,
                high: high + pose.translation + convex.radius,
            });
        }
        let extreme = |sign: f64| {
            let along = |axis| pose.apply(convex.core.farthest(pose.rotation.row(axis) * sign).0)[axis];
            Vec3::from_array([0, 1, 2].map(along)) + sign * convex.radius
        };
        return Some(Aabb { low: extreme(-1.0), high: extreme(1.0) });
    }
    let (bounds, Mat3 { x_axis, y_axis, z_axis }) = (class.bounds()?, pose.rotation);
    let half = Mat3::from_cols(x_axis.abs(), y_axis.abs(), z_axis.abs()) * bounds.half;
    Some(Aabb::around(pose.apply(bounds.center), half + bounds.radius))
}
