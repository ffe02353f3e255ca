//! From the columns of a path file to configurations of a robot.

use std::f64::consts::TAU;

use styk_robot::{Error as RobotError, JointKind, Robot, Variable};

use super::file::heading::{Quantity, factor, is_alike, is_time, split_unit};
use super::file::{Curve, Row, Table};
use super::interpolation::State;
use crate::text::quoted;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Time,
    Variable(usize),
    /// A fixed or mimic joint, by its place in the description.
    Dependent(usize),
}

/// What a column holds, and the factor to radians, metres or seconds.
type Column = (Role, f64);

pub(super) struct Columns {
    all: Vec<Column>,
    /// By variable, its column.
    sources: Vec<Option<usize>>,
}

impl Columns {
    pub fn new(table: &Table, robot: &Robot, degrees: bool) -> Result<Self, String> {
        if table.rows.is_empty() {
            return Err("the path has no waypoints".into());
        }
        let mut all: Vec<Column> = Vec::new();
        for heading in &table.headings {
            let column = column(heading, robot, degrees)?;
            if let Some(twin) = all.iter().position(|earlier| earlier.0 == column.0) {
                let [first, second] = [&table.headings[twin], heading].map(|it| quoted(it.as_bytes()));
                return Err(format!("the columns {first} and {second} are for the same thing; keep one"));
            }
            if let (Role::Variable(at), Curve::Waypoints) = (column.0, &table.curve) {
                let values = table.rows.iter().map(|row| row.values[all.len()] * column.1);
                check_unit(heading, &robot.variables()[at], values, degrees)?;
            }
            all.push(column);
        }
        let column_of = |at| all.iter().position(|column| column.0 == Role::Variable(at));
        Ok(Self { sources: (0..robot.variables().len()).map(column_of).collect(), all })
    }

    /// By variable, whether it has a column.
    pub fn given(&self) -> Vec<bool> {
        self.sources.iter().map(Option::is_some).collect()
    }

    /// The variables that have no column stand still at their `held` values.
    pub fn state(&self, row: &Row, robot: &Robot, held: &[Option<f64>]) -> Result<State, String> {
        let scaled = |values: &[f64], at: usize| self.sources[at].map(|it| values[it] * self.all[it].1);
        let variables = robot.variables().iter().enumerate();
        let named = variables.filter_map(|(at, it)| Some((&*it.name, scaled(&row.values, at).or(held[at])?)));
        let positions = robot.configuration(named).map_err(|error| advised(error, row))?;
        let derivative =
            |values: &Vec<f64>| (0..held.len()).map(|at| scaled(values, at).unwrap_or(0.0)).collect();
        Ok([positions].into_iter().chain(row.derivatives.iter().map(derivative)).collect())
    }

    /// The columns that are for no variable, with their values.
    pub fn others<'a>(&'a self, table: &'a Table) -> impl Iterator<Item = (Role, Vec<f64>)> + 'a {
        let others = self.all.iter().enumerate().filter(|(_, it)| !matches!(it.0, Role::Variable(_)));
        others.map(|(at, &(role, factor))| {
            (role, table.rows.iter().map(|row| row.values[at] * factor).collect())
        })
    }
}

/// Refuses values without a unit that are far beyond their joint's limits, but within them as degrees or millimetres.
fn check_unit(
    heading: &str,
    joint: &Variable,
    mut values: impl Iterator<Item = f64> + Clone,
    degrees: bool,
) -> Result<(), String> {
    let has_unit = heading != &*joint.name && split_unit(heading).1.is_some();
    let Some([lower, upper]) = joint.limits.filter(|_| !(has_unit || (degrees && joint.is_angle))) else {
        return Ok(());
    };
    let widest = lower.abs().max(upper.abs());
    let (factor, far, advice, own) = match joint.is_angle {
        true => (1_f64.to_radians(), TAU.max(2.0 * widest), "for degrees, add --degrees", "rad"),
        false => (1e-3, 10.0 * widest, "for millimetres, put `(mm)` after its name", "m"),
    };
    let slack = 0.01 * (upper - lower);
    let fits = values.clone().all(|value| (lower - slack..=upper + slack).contains(&(value * factor)));
    match values.find(|value| fits && value.abs() > far) {
        Some(value) => Err(format!(
            "{} goes to {value}, far beyond its limits of {lower} to {upper}: {advice}; if that is meant, put `({own})` \
             after its name",
            quoted(heading.as_bytes())
        )),
        None => Ok(()),
    }
}

fn advised(error: RobotError, row: &Row) -> String {
    match &error {
        RobotError::MissingValues { joints, .. } => format!("{error}, as in --fixed {}=0", joints[0]),
        _ => format!("{}: {error}", row.place),
    }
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
