//! Obstacles that move. Each is attached to a robot of its own, which is only a floating joint.

use styk::{Pose, Shape};

use super::Checker;
use crate::{Description, Joint, JointKind, Link, Result, Robot};

const CARRIER: &str = "/frame";

impl Checker {
    /// Adds an obstacle whose pose is part of each configuration, in six more variables: `NAME/x`, `/y`, `/z`,
    /// `/roll`, `/pitch` and `/yaw`. [`Trajectory::through_poses`](crate::Trajectory::through_poses) gives their values.
    ///
    /// It is tested against robots and what they carry, and not against other obstacles. It must be bounded.
    /// Its variables stay if it is [removed](Self::remove).
    pub fn add_moving_obstacle(&mut self, name: &str, shape: impl Into<Shape>) -> Result<()> {
        let mut carrier = Description::new(name);
        carrier.links = vec![Link::new("/origin"), Link::new(CARRIER)];
        carrier.joints = vec![Joint::new("", JointKind::Floating, "/origin", CARRIER)];
        // A refusal must leave no variables behind.
        let mut edited = self.clone();
        let number = edited.add_robot(name, &Robot::new(carrier)?, Pose::IDENTITY)?;
        edited.robots[number].is_obstacle = true;
        edited.attach(name, &(name.to_owned() + CARRIER), shape, Pose::IDENTITY)?;
        *self = edited;
        Ok(())
    }

    pub(super) fn is_moving_obstacle(&self, name: &str) -> bool {
        let link = self.objects.get(name).and_then(|object| object.link);
        link.is_some_and(|[robot, _]| self.robots[robot].is_obstacle)
    }
}
