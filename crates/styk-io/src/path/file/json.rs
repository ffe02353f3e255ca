//! A path as JSON: a ROS message, polynomial pieces, a B-spline, or a list of objects from joint name to value.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::points::{self, Point, Time};
use super::{Curve, Headings, Row, Table, multi_dof};
use crate::json::{self, Entries, Error, Key, ListOr, Result, list, whole};
use crate::json_object;

const VERSION: u32 = 1;

json_object! {
    /// A `JointTrajectory` or a `MultiDOFJointTrajectory`, or what holds them: MoveIt's `RobotTrajectory`, and the
    /// goal of `FollowJointTrajectory` or `ExecuteTrajectory`.
    struct Message {
        joint_names: Vec<String>,
        points: Vec<ListOr<Value, Point>>,
        polynomials: Polynomials,
        b_spline: BSpline,
        joint_trajectory: Box<Message>,
        multi_dof_joint_trajectory: Box<Message>,
        trajectory: Box<Message>,
        multi_dof_trajectory: Box<Message>,
        goal: Box<Message>,
        version: f64,
        header: Value,
        goal_id: IgnoredAny,
        path_tolerance: IgnoredAny,
        goal_tolerance: IgnoredAny,
        component_path_tolerance: IgnoredAny,
        component_goal_tolerance: IgnoredAny,
        goal_time_tolerance: IgnoredAny,
        controller_names: IgnoredAny,
        id: IgnoredAny,
        note: IgnoredAny,
        expect: IgnoredAny,
    }
}

json_object! {
    struct Polynomials {
        times: Vec<f64>,
        coefficients: Vec<Vec<Vec<f64>>>,
    }
}

json_object! {
    struct BSpline {
        degree: f64,
        knots: Vec<f64>,
        control_points: Vec<Vec<Value>>,
    }
}

pub fn read(text: &str, headings: &Headings) -> Result<Table> {
    match text.trim_start().starts_with('[') {
        true => records(&json::parse::<Vec<_>>(text)?, headings),
        false => json::parse_versioned::<Message>(text, VERSION)?.table(headings),
    }
}

impl Message {
    fn table(&self, headings: &Headings) -> Result<Table> {
        let inner = [
            &self.goal,
            &self.trajectory,
            &self.joint_trajectory,
            &self.multi_dof_trajectory,
            &self.multi_dof_joint_trajectory,
        ];
        let inner = Vec::from_iter(inner.into_iter().filter(|key| key.value.is_some()));
        if inner.is_empty() {
            return self.own_table(headings);
        }
        inner.iter().try_fold(Table::default(), |all, key| {
            self.exclude_own_keys(key)?;
            key.read(|message| multi_dof::joined(all, message.table(headings)?))
        })
    }

    fn exclude_own_keys(&self, key: &Key<Box<Self>>) -> Result<()> {
        key.excludes(&self.points)?;
        key.excludes(&self.polynomials)?;
        key.excludes(&self.b_spline)
    }

    fn own_table(&self, headings: &Headings) -> Result<Table> {
        self.points.excludes(&self.polynomials)?;
        self.points.excludes(&self.b_spline)?;
        self.polynomials.excludes(&self.b_spline)?;
        let names = self.joint_names.get()?;
        let curved = self.polynomials.optional(|it| it.table(names, headings))?;
        let table = match curved.or(self.b_spline.optional(|it| it.table(names, headings))?) {
            Some(table) => table,
            None => self.points.read(|all| points::table(all, names, headings))?,
        };
        Ok(Table { stamp: self.stamp(), ..table })
    }

    /// A stamp of 0 means "at once".
    fn stamp(&self) -> Option<f64> {
        let stamp = Time::deserialize(self.header.value.as_ref()?.get("stamp")?).ok()?;
        Some(stamp.seconds()).filter(|&seconds| seconds != 0.0)
    }
}

impl Polynomials {
    fn table(&self, names: &[String], headings: &Headings) -> Result<Table> {
        let piece = |polynomials: &Vec<Vec<f64>>| {
            let kept = points::kept(polynomials, names, "lists", headings)?;
            let count = kept.iter().map(|(_, terms)| terms.len()).max().unwrap_or(1);
            if count > styk_robot::MAX_DEGREE + 1 || kept.iter().any(|(_, terms)| terms.is_empty()) {
                let most = styk_robot::MAX_DEGREE + 1;
                return Err(Error::new(format_args!(
                    "expected from 1 to {most} coefficients for each joint"
                )));
            }
            let of_power = |power| kept.iter().map(|(_, terms)| *terms.get(power).unwrap_or(&0.0)).collect();
            Ok((of_power(0), (1..count).map(of_power).collect()))
        };
        let rows = self.coefficients.read(|pieces| list(pieces, piece))?;
        let curve = Curve::Polynomials { times: self.times.get()?.clone() };
        Ok(Table { curve, ..Table::of_list(headings.kept(names), "coefficients", rows) })
    }
}

impl BSpline {
    fn table(&self, names: &[String], headings: &Headings) -> Result<Table> {
        let point = |values: &Vec<Value>| Ok((points::numbers(values, names, headings)?, Vec::new()));
        let rows = self.control_points.read(|all| list(all, point))?;
        let curve = Curve::BSpline { degree: self.degree.read(whole)?, knots: self.knots.get()?.clone() };
        Ok(Table { curve, ..Table::of_list(headings.kept(names), "control_points", rows) })
    }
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
        let value = |name: &String| {
            let value =
                values.get(name).ok_or_else(|| Error::new(format_args!("the key `{name}` is missing")))?;
            points::number(name, value)
        };
        Ok((names.iter().map(value).collect::<Result<_>>()?, Vec::new()))
    })?;
    Ok(Table::of_list(names, "", rows))
}

impl Table {
    /// From the values and the derivatives of each item of the list `key`.
    pub(super) fn of_list(headings: Vec<String>, key: &str, rows: Vec<(Vec<f64>, Vec<Vec<f64>>)>) -> Self {
        let row =
            |(index, (values, derivatives))| Row { place: format!("{key}[{index}]"), values, derivatives };
        Self { headings, rows: rows.into_iter().enumerate().map(row).collect(), ..Self::default() }
    }
}
