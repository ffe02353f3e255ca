//! The `points` of a ROS trajectory.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::multi_dof::{self, Transform};
use super::{Headings, TIME_FROM_START, Table};
use crate::json::{Error, ListOr, Result, list};
use crate::json_object;

json_object! {
    /// A `JointTrajectoryPoint` or a `MultiDOFJointTrajectoryPoint`. A skipped joint's values need not be numbers.
    pub struct Point {
        positions: Vec<Value>,
        transforms: Vec<Transform>,
        time_from_start: Time,
        velocities: Option<Vec<Value>>,
        accelerations: Option<Vec<Value>>,
        effort: IgnoredAny,
    }
}

/// Seconds, or a duration as ROS 2 or ROS 1 writes it.
#[derive(Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected seconds, or an object with `sec` and `nanosec`")]
pub enum Time {
    Seconds(f64),
    Duration {
        #[serde(default, alias = "secs")]
        sec: f64,
        #[serde(default, alias = "nsecs", alias = "nsec")]
        nanosec: f64,
    },
}

impl Time {
    pub fn seconds(&self) -> f64 {
        match *self {
            Self::Seconds(seconds) => seconds,
            Self::Duration { sec, nanosec } => sec + nanosec / 1e9,
        }
    }
}

impl Point {
    pub fn seconds(&self) -> Result<f64> {
        Ok(self.time_from_start.get()?.seconds())
    }

    /// The velocities and then the accelerations, as far as it has them. A controller ignores accelerations alone.
    pub fn derivatives<T>(
        &self,
        headings: &Headings,
        read: impl Fn(&[Value]) -> Result<T>,
    ) -> Result<Vec<T>> {
        let keys = [&self.velocities, &self.accelerations].into_iter().filter(|_| headings.has_derivatives);
        let given =
            keys.map_while(|key| Some((key, key.value.as_ref()?.as_ref().filter(|it| !it.is_empty())?)));
        given.map(|(key, values)| key.check(read(values))).collect()
    }
}

pub fn table(points: &[ListOr<Value, Point>], names: &[String], headings: &Headings) -> Result<Table> {
    let any =
        |has: fn(&Point) -> bool| points.iter().any(|it| matches!(it, ListOr::One(point) if has(point)));
    if any(|point| point.transforms.value.is_some()) {
        return multi_dof::table(points, names, headings);
    }
    let is_timed = any(|point| point.time_from_start.value.is_some());
    let read = |values: &[Value]| numbers(values, names, headings);
    let rows = list(points, |point| match point {
        ListOr::List(_) if is_timed => Err(Error::new("it has no `time_from_start`, but another point has")),
        ListOr::List(values) => Ok((read(values)?, Vec::new())),
        ListOr::One(point) => {
            let mut values = point.positions.read(|values| read(values))?;
            values.extend(is_timed.then(|| point.seconds()).transpose()?);
            Ok((values, point.derivatives(headings, read)?))
        }
    })?;
    let names = headings.kept(names).into_iter().chain(is_timed.then(|| TIME_FROM_START.into()));
    Ok(Table::of_list(names.collect(), "points", rows))
}

/// The items of the joints that are not skipped, with their names. There must be one of `what` for each joint.
pub fn kept<'a, T>(
    items: &'a [T],
    names: &'a [String],
    what: &str,
    headings: &Headings,
) -> Result<Vec<(&'a String, &'a T)>> {
    if items.len() != names.len() {
        let (expected, found) = (names.len(), items.len());
        return Err(Error::new(format_args!(
            "expected a list of {expected} {what}, one for each joint name, found {found}"
        )));
    }
    Ok(names.iter().zip(items).filter(|(name, _)| !headings.is_skipped(name)).collect())
}

pub fn numbers(values: &[Value], names: &[String], headings: &Headings) -> Result<Vec<f64>> {
    kept(values, names, "numbers", headings)?.into_iter().map(|(name, value)| number(name, value)).collect()
}

pub fn number(name: &str, value: &Value) -> Result<f64> {
    value
        .as_f64()
        .ok_or_else(|| Error::new(format!("expected a number for `{name}`, found {:.48}", value.to_string())))
}
