//! What is odd about a path, though it can be checked. A joint gets at most one warning.

use std::f64::consts::TAU;

use styk_robot::{JointKind, Robot, Variable, Warning};

use super::Waypoints;
use super::interpolation::State;

/// A recorded mimic joint may lag its leader by this many radians or metres.
const FOLLOWING_ERROR: f64 = 1e-3;

pub fn about_limits(path: &Waypoints, robot: &Robot) -> Vec<String> {
    let overshoots = path.trajectory.limit_warnings(robot.variables());
    let about = |(at, variable): (usize, &Variable)| {
        let values = Vec::from_iter(path.configurations.iter().map(|values| values[at]));
        beyond_limits(path, robot, variable, variable.limits?, &values)
            .or_else(|| overshoots.iter().find_map(|warning| overshoot(path, variable, warning)))
    };
    robot.variables().iter().enumerate().filter_map(about).collect()
}

fn overshoot(path: &Waypoints, variable: &Variable, warning: &Warning) -> Option<String> {
    let Warning::Overshoot { joint, segment, .. } = warning else { return None };
    let [from, to] = path.ends(path.moment(*segment, 0.0).segment).map(|end| &path.places[end]);
    (*joint == variable.name).then(|| format!("from {from} to {to}: {warning}"))
}

fn beyond_limits(
    path: &Waypoints,
    robot: &Robot,
    variable: &Variable,
    limits: [f64; 2],
    values: &[f64],
) -> Option<String> {
    let mut beyond = (0..values.len()).filter(|&at| values[at] < limits[0] || values[at] > limits[1]);
    let first = beyond.next()?;
    let is_its_own =
        |it: &Warning| matches!(it, Warning::BeyondLimits { joint, .. } if *joint == variable.name);
    let warning = robot.limit_warnings(&path.configurations[first]).ok()?.into_iter().find(is_its_own)?;
    let more = match beyond.count() {
        0 => String::new(),
        count => format!(" (and at {count} more of the waypoints)"),
    };
    let is_large = variable.is_angle && values.iter().any(|value| value.abs() > TAU);
    let advice = if is_large { "; for angles in degrees, add --degrees" } else { "" };
    Some(format!("{}: {warning}{more}{advice}", path.places[first]))
}

/// For the column of a fixed or mimic joint, which plays no part in the check.
pub fn about_dependent(
    states: &[State],
    places: &[String],
    robot: &Robot,
    joint: usize,
    values: &[f64],
) -> Option<String> {
    let joints = &robot.description().joints;
    let (mut leader, mut multiplier, mut offset) = (&joints[joint], 1.0, 0.0);
    while let Some(mimic) = leader.mimic.as_ref().filter(|_| leader.kind != JointKind::Fixed) {
        (multiplier, offset) = (multiplier * mimic.multiplier, multiplier * mimic.offset + offset);
        leader = joints.iter().find(|joint| joint.name == mimic.leader)?;
    }
    let source = robot.variable(&leader.name).ok();
    let held =
        robot.description().locked.iter().find(|(name, _)| *name == leader.name).map_or(0.0, |it| it.1);
    let used = |at: usize| {
        source.map_or(multiplier * held + offset, |source| multiplier * states[at][0][source] + offset)
    };
    let at = (0..values.len()).find(|&at| (values[at] - used(at)).abs() > FOLLOWING_ERROR)?;
    let reason = robot.variable(&joints[joint].name).err()?;
    Some(format!("{}: {reason}, so it is checked at {} and not at {}", places[at], used(at), values[at]))
}
