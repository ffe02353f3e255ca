//! A ROS `MultiDOFJointTrajectory`: the poses of planar and floating joints.

use serde::Deserialize;
use serde_json::Value;
use styk::Pose;

use super::points::{Point, kept};
use super::{Headings, TIME_FROM_START, Table};
use crate::json::{Error, ListOr, Result, list};

/// One joint of the message.
pub struct MultiDof {
    pub name: String,
    /// One for each row of the table.
    pub states: Vec<State>,
}

pub struct State {
    pub pose: Pose,
    /// The velocity and then the acceleration, as far as they are given: three linear and three angular.
    pub twists: Vec<[f64; 6]>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transform {
    translation: Vector,
    rotation: Quaternion,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Twist {
    linear: Vector,
    angular: Vector,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Vector {
    x: f64,
    y: f64,
    z: f64,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Quaternion {
    x: f64,
    y: f64,
    z: f64,
    w: f64,
}

/// Its one column is the time.
pub fn table(points: &[ListOr<Value, Point>], names: &[String], headings: &Headings) -> Result<Table> {
    let joints = headings.kept(names).into_iter().map(|name| MultiDof { name, states: Vec::new() });
    let mut joints = Vec::from_iter(joints);
    let rows = list(points, |point| {
        let ListOr::One(point) = point else {
            return Err(Error::new("expected an object with `transforms`"));
        };
        point.transforms.excludes(&point.positions)?;
        let transforms = point.transforms.read(|all| kept(all, names, "transforms", headings))?;
        let twists = point
            .derivatives(headings, |all| list(&kept(all, names, "twists", headings)?, |it| twist(it.1)))?;
        for (at, (joint, (_, transform))) in joints.iter_mut().zip(transforms).enumerate() {
            let Transform { translation: t, rotation: r } = transform;
            let pose =
                point.transforms.check(Pose::from_quaternion_xyzw([t.x, t.y, t.z], [r.x, r.y, r.z, r.w]))?;
            joint.states.push(State { pose, twists: twists.iter().map(|all| all[at]).collect() });
        }
        Ok((vec![point.seconds()?], Vec::new()))
    })?;
    Ok(Table { multi_dof: joints, ..Table::of_list(vec![TIME_FROM_START.into()], "points", rows) })
}

fn twist(value: &Value) -> Result<[f64; 6]> {
    let Twist { linear, angular } = Twist::deserialize(value).map_err(Error::new)?;
    Ok([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z])
}

/// The tables of two trajectories in one message. Either may be empty.
pub fn joined(first: Table, second: Table) -> Result<Table> {
    if first.rows.is_empty() || second.rows.is_empty() {
        return Ok(if first.rows.is_empty() { second } else { first });
    }
    if !first.multi_dof.is_empty() || second.multi_dof.is_empty() {
        return Err(Error::new("the message has points for its joints twice; keep one trajectory"));
    }
    let times = |table: &Table| Vec::from_iter(table.rows.iter().map(|row| row.values.last().copied()));
    if first.headings.last() != second.headings.last() || times(&first) != times(&second) {
        return Err(Error::new("its points must have the same times as those of the other joints"));
    }
    Ok(Table { multi_dof: second.multi_dof, ..first })
}
