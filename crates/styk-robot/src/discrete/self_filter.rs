//! Takes the robot's own points out of a sensor's cloud.

use glam::DVec3;
use rayon::prelude::*;
use styk::{Pose, Shape};
use styk_kernel::math::{Aabb, Sphere};

use crate::checker::check_length;
use crate::proxy::{LinkProxy, Posed};
use crate::{Checker, Result};

/// Fewer points are not worth a thread.
const POINTS_PER_JOB: usize = 4096;

/// A piece's sphere is grown by this share of its distance from the origin, which is far more than its rounding.
const SLACK: f64 = 1e-9;

impl Checker {
    /// The points, in order, that are farther than `padding` from every link and attached object, for
    /// [`Self::set_points`]. They are in the frame of a sensor at `pose`. Those with a NaN or an infinity are dropped.
    ///
    /// The `padding` should exceed the points' radius plus the required clearance. An obstacle that is within it is
    /// taken for the robot, and so is not seen.
    #[doc(alias("self filter", "robot body filter"))]
    pub fn filter_points(
        &self,
        configuration: &[f64],
        points: &[[f64; 3]],
        padding: f64,
        pose: Pose,
    ) -> Result<Vec<[f64; 3]>> {
        let (padding, dot) = (check_length("padding", padding)?, LinkProxy::new(Shape::point())?);
        let pieces = self.carried_pieces(configuration, padding)?;
        let ends = |it: &Sphere| [it.center - it.radius, it.center + it.radius];
        let whole = Aabb::of(pieces.iter().flat_map(|(sphere, ..)| ends(sphere)));
        let is_on_robot = |point: DVec3| {
            let is_near = |&(sphere, proxy, pose): &(Sphere, &LinkProxy, Pose)| {
                sphere.center.distance_squared(point) <= sphere.radius * sphere.radius
                    && Pose::at(point).is_ok_and(|at| {
                        let posed = Posed { proxies: [proxy, &dot], poses: &[pose, at] };
                        posed.are_within(padding, self.settings.accuracy())
                    })
            };
            whole.meets(&Aabb { low: point, high: point }) && pieces.iter().any(is_near)
        };
        let is_kept =
            |&point: &[f64; 3]| DVec3::from(point).is_finite() && !is_on_robot(pose.transform(point).into());
        Ok(points.par_iter().with_min_len(POINTS_PER_JOB).copied().filter(is_kept).collect())
    }

    /// Each with a sphere that holds all within `padding` of it, and its pose in the world.
    fn carried_pieces(&self, configuration: &[f64], padding: f64) -> Result<Vec<(Sphere, &LinkProxy, Pose)>> {
        let pieces = &self.model().pieces[..self.model().carried];
        self.at(configuration, |space, model, _| {
            space.place(model);
            Vec::from_iter(pieces.iter().map(|piece| {
                let pose = piece.pose_among(&space.frames);
                let Sphere { center, radius } = piece.proxy.sphere();
                let center = pose.isometry().apply(center);
                let radius = radius + padding + SLACK * (center.length() + radius);
                (Sphere { center, radius }, &*piece.proxy, pose)
            }))
        })
    }
}
