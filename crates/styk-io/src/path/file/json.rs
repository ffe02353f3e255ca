//! A path as JSON: the fields of a ROS `JointTrajectory`, or a list of objects from joint name to value.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{Headings, Row, Table};
use crate::json::{self, Entries, Error, ListOr, Result, list};
use crate::json_object;

const VERSION: u32 = 1;

json_object! {
    struct Trajectory {
        joint_names: Vec<String>,
        points: Vec<ListOr<Value, Point>>,
        version: f64,
        header: IgnoredAny,
        id: IgnoredAny,
        note: IgnoredAny,
        expect: IgnoredAny,
    }
}

json_object! {
    /// A `JointTrajectoryPoint`. The position of a skipped joint need not be a number.
    struct Point {
        positions: Vec<Value>,
        time_from_start: Time,
        velocities: IgnoredAny,
        accelerations: IgnoredAny,
        effort: IgnoredAny,
    }
}

/// Seconds, or a duration as ROS 2 or ROS 1 writes it.
#[derive(Debug, Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected seconds, or an object with `sec` and `nanosec`")]
enum Time {
    Seconds(f64),
    Duration {
        #[serde(default, alias = "secs")]
        sec: f64,
        #[serde(default, alias = "nsecs")]
        nanosec: f64,
    },
}

pub fn read(text: &str, headings: &Headings) -> Result<Table> {
    match text.trim_start().starts_with('[') {
        true => records(&json::parse::<Vec<_>>(text)?, headings),
        false => trajectory(&json::parse_versioned(text, VERSION)?, headings),
    }
}

fn trajectory(file: &Trajectory, headings: &Headings) -> Result<Table> {
    let (names, points) = (file.joint_names.get()?, file.points.get()?);
    let is_timed =
        points.iter().any(|it| matches!(it, ListOr::One(point) if point.time_from_start.value.is_some()));
    let rows = file.points.check(list(points, |point| match point {
        ListOr::List(_) if is_timed => Err(Error::new("it has no `time_from_start`, but another point has")),
        ListOr::List(values) => positions(values, names, headings),
        ListOr::One(point) => {
            let mut values = point.positions.read(|values| positions(values, names, headings))?;
            if is_timed {
                values.push(match *point.time_from_start.get()? {
                    Time::Seconds(seconds) => seconds,
                    Time::Duration { sec, nanosec } => sec + nanosec / 1e9,
                });
            }
            Ok(values)
        }
    }))?;
    let names = names.iter().filter(|name| !headings.is_skipped(name)).cloned();
    Ok(table(names.chain(is_timed.then(|| "time_from_start".into())).collect(), "points", rows))
}

fn positions(values: &[Value], names: &[String], headings: &Headings) -> Result<Vec<f64>> {
    if values.len() != names.len() {
        let (expected, found) = (names.len(), values.len());
        return Err(Error::new(format_args!(
            "expected a list of {expected} numbers, one for each joint name, found {found}"
        )));
    }
    let kept = names.iter().zip(values).filter(|(name, _)| !headings.is_skipped(name));
    kept.map(|(name, value)| number(name, Some(value))).collect()
}

fn records(records: &[Entries<Value>], headings: &Headings) -> Result<Table> {
    let kept = |(key, _): &&(String, Value)| !headings.is_skipped(key);
    let names = Vec::from_iter(
        records.iter().take(1).flat_map(|first| &first.entries).filter(kept).map(|it| it.0.clone()),
    );
    let rows = list(records, |record| {
        let values: HashMap<_, _> =
            record.entries.iter().filter(kept).map(|(key, value)| (key, value)).collect();
        if values.len() > names.len() {
            return Err(Error::new("it has more keys than the first waypoint; give all the same joints"));
        }
        names.iter().map(|name| number(name, values.get(name).copied())).collect()
    })?;
    Ok(table(names, "", rows))
}

fn number(name: &str, value: Option<&Value>) -> Result<f64> {
    let value = value.ok_or_else(|| Error::new(format_args!("the key `{name}` is missing")))?;
    value
        .as_f64()
        .ok_or_else(|| Error::new(format!("expected a number for `{name}`, found {:.48}", value.to_string())))
}

fn table(headings: Vec<String>, key: &str, rows: Vec<Vec<f64>>) -> Table {
    let row = |(index, values)| Row { place: format!("{key}[{index}]"), values };
    Table { headings, rows: rows.into_iter().enumerate().map(row).collect() }
}
