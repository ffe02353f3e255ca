//! The bodies' world AABBs, padded so that they hold every point that a query may count as part of a body.

use std::sync::Arc;

use super::put;
use crate::convex::{Convex, Core, Hull};
use crate::math::{Aabb, Isometry, Pose, Vec3, max_norm, rounding};
use crate::shape::{Bounds, Class, Geometry, Placed};

/// Half the edge of an unbounded body's box: far beyond every bounded one, yet finite in single precision.
pub(super) const UNBOUNDED: f64 = 1e36;

/// A query on a curved shape may err by 1e-6 of the larger body's size, which is at most twice the sum of
/// its half extents and radius. A box that is grown by this share of that sum covers the error alone.
const ACCURACY_SHARE: f64 = 2e-6;

/// A query changes frame, and allows for rounding again, at each level of two nested compounds.
const CHANGES_OF_FRAME: f64 = 4.0 * crate::MAX_NESTING as f64;

pub(super) fn aabb_of(body: &Placed) -> Aabb {
    let convex = if let Class::Convex(convex) = body.class { Some(convex) } else { None };
    posed(&padded_bounds(body.class.bounds(), body.class.reach()), hull_of(convex), &body.pose)
}

#[inline(always)]
fn hull_of(convex: Option<&Convex>) -> Option<&Arc<Hull>> {
    if let Core::Hull(hull) = &convex?.core { Some(hull) } else { None }
}

/// A hull gets the least box, and any other shape the one round its own turned box.
#[inline(always)]
fn posed(&Bounds { center, half, radius }: &Bounds, hull: Option<&Arc<Hull>>, pose: &Isometry) -> Aabb {
    let (turn, padding) = (&pose.rotation, radius + rounding(max_norm(pose.translation)));
    if let Some(hull) = hull {
        // By value, so that the pose of any other shape can stay in registers.
        let Aabb { low, high } = hull.turned_aabb(&{ *turn });
        return Aabb { low: low - padding + pose.translation, high: high + padding + pose.translation };
    }
    let half = turn.x_axis.abs() * half.x + turn.y_axis.abs() * half.y + turn.z_axis.abs() * half.z;
    Aabb::around(pose.apply(center), half + padding)
}

/// All that the bodies' boxes depend on, by index, so that moving a body does not read its shape.
///
/// A move writes one list and reads the other, which is quicker than doing both to one.
#[derive(Clone, Default)]
pub(super) struct Placements<const D: usize> {
    pub poses: Vec<Pose<D>>,
    bounds: Vec<(Bounds, Option<Arc<Hull>>)>,
}

impl<const D: usize> Placements<D> {
    pub fn put(&mut self, body: usize, geometry: &Geometry, pose: Pose<D>) {
        let convex = if let Geometry::Convex(convex) = geometry { Some(convex) } else { None };
        put(&mut self.poses, body, pose);
        put(
            &mut self.bounds,
            body,
            (padded_bounds(geometry.bounds(), geometry.reach()), hull_of(convex).cloned()),
        );
    }

    #[inline(always)]
    pub fn aabb(&self, body: usize) -> Aabb {
        let (bounds, hull) = &self.bounds[body];
        posed(bounds, hull.as_ref(), &self.poses[body].isometry())
    }

    /// Lets go of a removed body's geometry.
    pub fn remove(&mut self, body: usize) {
        self.bounds[body].1 = None;
    }

    /// Gives the new box. It comes from the argument, as reading the pose back would wait for the write.
    #[inline(always)]
    pub fn set_pose(&mut self, body: usize, pose: Pose<D>) -> Aabb {
        let (bounds, hull) = &self.bounds[body];
        let aabb = posed(bounds, hull.as_ref(), &pose.isometry());
        self.poses[body] = pose;
        aabb
    }
}

/// A shape's bounds, with its [`query_error`] added to the radius.
fn padded_bounds(bounds: Option<Bounds>, reach: f64) -> Bounds {
    match bounds {
        Some(bounds) => Bounds { radius: bounds.radius + error_within(Some(bounds), reach), ..bounds },
        None => Bounds { center: Vec3::ZERO, half: Vec3::ZERO, radius: UNBOUNDED },
    }
}

/// A shape's part of the error bound of a query, at any pose.
pub(super) fn query_error(class: Class) -> f64 {
    error_within(class.bounds(), class.reach())
}

fn error_within(bounds: Option<Bounds>, reach: f64) -> f64 {
    let size = bounds.map_or(reach, |bounds| bounds.half.element_sum() + bounds.radius);
    ACCURACY_SHARE * size + CHANGES_OF_FRAME * rounding(reach)
}

/// A distance, plus a bound on the rounding that grows with it.
#[inline(always)]
pub(super) fn with_rounding(distance: f64) -> f64 {
    distance + CHANGES_OF_FRAME * rounding(distance)
}
