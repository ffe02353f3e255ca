//! What is odd about a path, though it can be checked. A joint gets at most one warning.

use std::f64::consts::{PI, TAU};

use styk_robot::{JointKind, Robot, Variable, Warning};

use super::Waypoints;

/// A recorded mimic joint may lag its leader by this many radians or metres.
const FOLLOWING_ERROR: f64 = 1e-3;

pub fn about_values(path: &Waypoints, robot: &Robot) -> Vec<String> {
    let about = |(at, variable): (usize, &Variable)| {
        let values = Vec::from_iter(path.configurations.iter().map(|values| values[at]));
        match variable.limits {
            Some(limits) => beyond_limits(path, robot, variable, limits, &values),
            None => long_way_round(path, variable, &values),
        }
    };
    robot.variables().iter().enumerate().filter_map(about).collect()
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

/// Planners wrap the angle of a continuous joint, and then mean the short way.
fn long_way_round(path: &Waypoints, variable: &Variable, values: &[f64]) -> Option<String> {
    let at = values.windows(2).position(|pair| variable.is_angle && (pair[1] - pair[0]).abs() > PI)?;
    Some(format!(
        "{}: joint `{}` goes from {} to {}, which is checked as written and not the short way round",
        path.places[at + 1],
        variable.name,
        values[at],
        values[at + 1]
    ))
}

/// For the column of a fixed or mimic joint, which plays no part in the check.
pub fn about_dependent(path: &Waypoints, robot: &Robot, joint: usize, values: &[f64]) -> Option<String> {
    let joints = &robot.description().joints;
    let (mut leader, mut multiplier, mut offset) = (&joints[joint], 1.0, 0.0);
    while let Some(mimic) = leader.mimic.as_ref().filter(|_| leader.kind != JointKind::Fixed) {
        (multiplier, offset) = (multiplier * mimic.multiplier, multiplier * mimic.offset + offset);
        leader = joints.iter().find(|joint| joint.name == mimic.leader)?;
    }
    let source = robot.variable(&leader.name).ok();
    let used = |at: usize| source.map_or(0.0, |source| multiplier * path.configurations[at][source] + offset);
    let at = (0..values.len()).find(|&at| (values[at] - used(at)).abs() > FOLLOWING_ERROR)?;
    let reason = robot.variable(&joints[joint].name).err()?;
    Some(format!("{}: {reason}, so it is checked at {} and not at {}", path.places[at], used(at), values[at]))
}
