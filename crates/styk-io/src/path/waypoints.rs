//! From the columns of a path file to configurations of a robot.

use std::path::Path;

use styk_robot::{Error as RobotError, JointKind, Robot};
use wildmatch::WildMatch;

use super::file::heading::{Quantity, factor, is_alike, is_time, split_unit};
use super::file::{self, Headings, Row, Table};
use super::{Fixed, Options, warnings};
use crate::text::quoted;
use crate::{Error, Result};

/// A path of straight segments in joint space.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Waypoints {
    /// At least one, in the order of the robot's variables.
    pub configurations: Vec<Vec<f64>>,
    /// Where each stands in its file.
    pub places: Vec<String>,
    /// In seconds, if the file has them. They never decrease.
    pub times: Option<Vec<f64>>,
    /// What is odd about the values.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Time,
    Variable(usize),
    /// A fixed or mimic joint, by its place in the description.
    Dependent(usize),
}

/// What a column holds, and the factor to radians, metres or seconds.
type Column = (Role, f64);

impl Waypoints {
    /// Reads a CSV or JSON file, with the options `fixed`, `skipped_columns` and `degrees`.
    pub fn read(path: &Path, robot: &Robot, options: &Options) -> Result<Self> {
        let in_file = |cause: String| Error::invalid_file(path, cause);
        let skipped = Vec::from_iter(options.skipped_columns.iter().map(|it| WildMatch::new(it)));
        let table = file::read(path, &Headings { robot, skipped: &skipped })?;
        let columns = columns(&table, robot, options.degrees).map_err(in_file)?;
        let column_of = |at| columns.iter().position(|column| column.0 == Role::Variable(at));
        let sources = Vec::from_iter((0..robot.variables().len()).map(column_of));
        let is_in_file = Vec::from_iter(sources.iter().map(Option::is_some));
        let fixed = Fixed::resolve(&options.fixed, robot, &is_in_file, options.degrees)?;
        let configuration = |row: &Row| {
            let value = |at: usize| sources[at].map(|it| row.values[it] * columns[it].1).or(fixed[at]);
            let named =
                robot.variables().iter().enumerate().filter_map(|(at, it)| Some((&*it.name, value(at)?)));
            robot.configuration(named).map_err(|error| in_file(advised(error, row)))
        };
        let configurations = table.rows.iter().map(configuration).collect::<Result<_>>()?;
        Self::new(configurations, &table, &columns, robot).map_err(in_file)
    }

    fn new(
        configurations: Vec<Vec<f64>>,
        table: &Table,
        columns: &[Column],
        robot: &Robot,
    ) -> Result<Self, String> {
        let places = table.rows.iter().map(|row| row.place.clone()).collect();
        let mut waypoints = Self { configurations, places, times: None, warnings: Vec::new() };
        waypoints.warnings = warnings::about_values(&waypoints, robot);
        for (at, &(role, factor)) in columns.iter().enumerate() {
            let values = || Vec::from_iter(table.rows.iter().map(|row| row.values[at] * factor));
            match role {
                Role::Time => waypoints.times = Some(values()),
                Role::Dependent(joint) => {
                    let warning = warnings::about_dependent(&waypoints, robot, joint, &values());
                    waypoints.warnings.extend(warning);
                }
                Role::Variable(_) => {}
            }
        }
        match waypoints.times.as_ref().and_then(|times| times.windows(2).position(|pair| pair[1] < pair[0])) {
            Some(at) => {
                Err(format!("{}: the time goes back; put the rows in order", waypoints.places[at + 1]))
            }
            None => Ok(waypoints),
        }
    }

    /// A single waypoint is one segment that stands still.
    pub fn segments(&self) -> usize {
        (self.configurations.len() - 1).max(1)
    }

    /// The numbers of the waypoints at a segment's ends.
    pub fn ends(&self, segment: usize) -> [usize; 2] {
        [segment, (segment + 1).min(self.configurations.len() - 1)]
    }

    /// The joint values at this fraction of a segment.
    pub fn configuration(&self, segment: usize, fraction: f64) -> Vec<f64> {
        let [from, to] = self.ends(segment).map(|end| &self.configurations[end]);
        from.iter().zip(to).map(|(from, to)| from + (to - from) * fraction).collect()
    }

    /// In seconds, if the file has times.
    pub fn time(&self, segment: usize, fraction: f64) -> Option<f64> {
        let times = self.times.as_ref()?;
        let [from, to] = self.ends(segment).map(|end| times[end]);
        Some(from + (to - from) * fraction)
    }
}

fn advised(error: RobotError, row: &Row) -> String {
    match &error {
        RobotError::MissingValues { joints, .. } => format!("{error}, as in --fixed {}=0", joints[0]),
        _ => format!("{}: {error}", row.place),
    }
}

fn columns(table: &Table, robot: &Robot, degrees: bool) -> Result<Vec<Column>, String> {
    if table.rows.is_empty() {
        return Err("the path has no waypoints".into());
    }
    let mut columns: Vec<Column> = Vec::new();
    for heading in &table.headings {
        let column = column(heading, robot, degrees)?;
        if let Some(twin) = columns.iter().position(|earlier| earlier.0 == column.0) {
            let [first, second] = [&table.headings[twin], heading].map(|it| quoted(it.as_bytes()));
            return Err(format!("the columns {first} and {second} are for the same thing; keep one"));
        }
        columns.push(column);
    }
    Ok(columns)
}

fn column(heading: &str, robot: &Robot, degrees: bool) -> Result<Column, String> {
    let (name, unit) = if robot.variable(heading).is_ok() { (heading, None) } else { split_unit(heading) };
    let (variables, joints) = (robot.variables(), &robot.description().joints);
    let takes_no_value = |at: &usize| joints[*at].mimic.is_some() || joints[*at].kind == JointKind::Fixed;
    if let Some(at) = find(name, variables.iter().map(|it| &*it.name)) {
        return Ok((Role::Variable(at), factor(unit, name, variables[at].is_angle, degrees)?));
    }
    if let Some(at) = find(name, joints.iter().map(|it| &*it.name)).filter(takes_no_value) {
        return Ok((
            Role::Dependent(at),
            factor(unit, name, joints[at].kind != JointKind::Prismatic, degrees)?,
        ));
    }
    match (unit.unwrap_or((Quantity::Time, 1.0)), robot.variable(name)) {
        ((Quantity::Time, factor), _) if is_time(name) => Ok((Role::Time, factor)),
        (_, found) => Err(format!(
            "{}; rename the column, or pass over it with --skip-column",
            found.err().map_or(String::new(), |error| error.to_string())
        )),
    }
}

/// The name itself, or else the only one that is like it.
fn find<'a>(name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
    let mut alike = known.clone().enumerate().filter(|(_, it)| is_alike(it, name)).map(|(at, _)| at);
    known.clone().position(|it| it == name).or_else(|| alike.next().filter(|_| alike.next().is_none()))
}
