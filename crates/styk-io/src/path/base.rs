//! The values of a planar or floating joint, from the transforms of a multi-DOF trajectory.

use std::ops::Range;

use styk_robot::{JointKind, Robot, Trajectory};

use super::file::multi_dof::{self, MultiDof};
use super::interpolation::{Interpolation, State, clock, unwrap};
use crate::text::quoted;

/// A transform is level if it tilts by at most this many radians, and in the plane within as many metres.
const LEVEL: f64 = 1e-9;

/// Which of x, y, z, roll, pitch and yaw a planar joint has.
const PLANAR: [usize; 3] = [0, 1, 5];

pub(super) struct Base<'a> {
    joint: &'a MultiDof,
    /// Its values in a configuration.
    pub variables: Range<usize>,
}

impl<'a> Base<'a> {
    pub fn new(joint: &'a MultiDof, robot: &Robot) -> Result<Self, String> {
        let name = quoted(joint.name.as_bytes());
        let count = match robot.description().joints.iter().find(|it| it.name == joint.name) {
            Some(it) if it.kind == JointKind::Floating => 6,
            Some(it) if it.kind == JointKind::Planar && it.axis[..2] == [0.0; 2] && it.axis[2] > 0.0 => 3,
            Some(_) => {
                return Err(format!("{name} has transforms, but is neither floating nor planar about z"));
            }
            None => {
                return Err(format!(
                    "{name} has transforms, but the robot has no such joint; give the SRDF that has this virtual \
                     joint, or pass over it with --skip-column"
                ));
            }
        };
        let variable =
            |value: &str| robot.variable(&format!("{}/{value}", joint.name)).map_err(|it| it.to_string());
        // Transforms give all of the joint's values, so none may be locked.
        let others: &[&str] = if count == 3 { &["y", "theta"] } else { &["y", "z", "roll", "pitch", "yaw"] };
        others.iter().try_for_each(|value| variable(value).map(drop))?;
        let first = variable("x")?;
        Ok(Self { joint, variables: first..first + count })
    }

    /// A level base follows the interpolation of the other joints, and turns the short way. One that tilts goes
    /// straight, and turns about one axis, as in MoveIt.
    pub fn trajectory(
        &self,
        interpolation: Interpolation,
        times: Option<&[f64]>,
        places: &[String],
    ) -> Result<Trajectory, String> {
        let (states, name) = (&self.joint.states, quoted(self.joint.name.as_bytes()));
        let is_planar = self.variables.len() == PLANAR.len();
        let Some(at) = states.iter().position(|state| !is_level(state, is_planar)) else {
            let kept: &[usize] = if is_planar { &PLANAR } else { &[0, 1, 2, 3, 4, 5] };
            let mut states = Vec::from_iter(states.iter().map(|state| level_state(state, kept)));
            unwrap(states.iter_mut(), kept.len() - 1);
            return interpolation.through(&states, times, places);
        };
        if is_planar {
            return Err(format!("{}: the planar joint {name} leaves its plane", places[at]));
        }
        let is_spline = matches!(interpolation, Interpolation::Cubic | Interpolation::Natural);
        if is_spline || states.iter().any(|state| !state.twists.is_empty()) {
            return Err(format!(
                "{}: {name} tilts, and controllers differ in the spline that then turns it; for steady motions \
                 between the points, add --interpolation linear",
                places[at]
            ));
        }
        let poses = Vec::from_iter(states.iter().map(|state| state.pose));
        Trajectory::through_poses(&clock(times, poses.len()), &poses)
            .map_err(|error| format!("{name}: {error}"))
    }
}

fn is_level(state: &multi_dof::State, is_planar: bool) -> bool {
    let [.., up] = state.pose.rotation();
    let is_small = |values: &[f64]| values.iter().all(|value| value.abs() <= LEVEL);
    let first = if is_planar { 2 } else { 3 };
    is_small(&up[..2])
        && up[2] > 0.0
        && is_small(&state.pose.position()[first..])
        && state.twists.iter().all(|twist| is_small(&twist[first..5]))
}

fn level_state(state: &multi_dof::State, kept: &[usize]) -> State {
    let ([x, y, z], rows) = (state.pose.position(), state.pose.rotation());
    let values = [x, y, z, 0.0, 0.0, libm::atan2(rows[1][0], rows[0][0])];
    [&values].into_iter().chain(&state.twists).map(|all| kept.iter().map(|&at| all[at]).collect()).collect()
}
