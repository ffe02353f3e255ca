//! Where a link is in the world, and how that changes with the joints.

use glam::DVec3;
use styk::Pose;

use crate::error::check_values;
use crate::kinematics::ROOT;
use crate::{Checker, Result};

impl Checker {
    /// The pose in the world of a link or an attached object.
    #[doc(alias("forward kinematics", "FK"))]
    pub fn link_pose(&self, configuration: &[f64], name: &str) -> Result<Pose> {
        let placement = self.placement(name)?;
        self.at(configuration, |space, model, _| {
            space.place(model);
            (space.frames[placement.frame] * placement.offset).pose()
        })
    }

    /// The geometric Jacobian of a link or an attached object, with a column for each variable: the velocity of
    /// `point`, which is given in the link's frame, and then the angular velocity. Both are along the world's axes.
    pub fn jacobian(
        &self,
        configuration: &[f64],
        name: &str,
        point: impl Into<[f64; 3]>,
    ) -> Result<Vec<[f64; 6]>> {
        let (placement, point) = (self.placement(name)?, point.into());
        check_values(&point, || "the point".into())?;
        self.at(configuration, |space, model, _| {
            space.place(model);
            let point = (space.frames[placement.frame] * placement.offset).apply(point.into());
            let mut columns = vec![[DVec3::ZERO; 2]; configuration.len()];
            for (index, frame) in model.chain.upwards(placement.frame, ROOT) {
                if let Some(own) = frame.velocities(&space.frames[index], point) {
                    let column = &mut columns[frame.source.variable];
                    *column = [0, 1].map(|half| column[half] + own[half]);
                }
            }
            columns.into_iter().map(|[v, w]| [v.x, v.y, v.z, w.x, w.y, w.z]).collect()
        })
    }
}
