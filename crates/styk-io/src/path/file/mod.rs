//! Path files, read as tables of numbers.

mod cells;
mod csv;
pub mod heading;
pub mod json;
pub mod multi_dof;
mod points;
mod yaml;

use std::path::Path;

use styk_robot::Robot;
use wildmatch::WildMatch;

use super::{Interpolation, Options};
use crate::{Error, Result};

/// The heading of times that a controller counts from when it gets the trajectory.
pub const TIME_FROM_START: &str = "time_from_start";

#[derive(Default)]
pub struct Table {
    /// The seconds in a message's header.
    pub stamp: Option<f64>,
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
    pub curve: Curve,
    pub multi_dof: Vec<multi_dof::MultiDof>,
}

/// What the rows are.
#[derive(Default)]
pub enum Curve {
    #[default]
    Waypoints,
    /// Pieces, with the constant terms as their values and the higher ones in place of derivatives.
    Polynomials { times: Vec<f64> },
    /// Control points.
    BSpline { degree: usize, knots: Vec<f64> },
}

pub struct Row {
    /// Such as `line 3` or `points[2]`.
    pub place: String,
    /// One for each heading.
    pub values: Vec<f64>,
    /// From the first up. Each has a number for each heading but that of the time, which is then the last.
    pub derivatives: Vec<Vec<f64>>,
}

/// What a reader must know to find the header, and to pass over columns that hold no numbers.
pub struct Headings<'a> {
    robot: &'a Robot,
    skipped: Vec<WildMatch>,
    /// Whether velocities and accelerations count.
    has_derivatives: bool,
}

impl<'a> Headings<'a> {
    pub fn new(robot: &'a Robot, options: &Options) -> Self {
        let skipped = options.skipped_columns.iter().map(|it| WildMatch::new(it)).collect();
        Self { robot, skipped, has_derivatives: options.interpolation == Interpolation::Ros }
    }

    fn kept(&self, names: &[String]) -> Vec<String> {
        names.iter().filter(|name| !self.is_skipped(name)).cloned().collect()
    }

    fn is_known(&self, heading: &str) -> bool {
        heading::is_time(heading::split_unit(heading).0) || self.is_joint(heading)
    }

    fn is_joint(&self, heading: &str) -> bool {
        let (name, _) = heading::split_unit(heading);
        self.robot.is_virtual(name)
            || self.robot.variables().iter().any(|it| heading::is_alike(&it.name, name))
    }

    fn is_skipped(&self, heading: &str) -> bool {
        self.skipped.iter().any(|pattern| pattern.matches(heading))
    }

    fn example(&self) -> String {
        Vec::from_iter(self.robot.variables().iter().map(|it| it.name.as_str())).join(",")
    }
}

/// A file is YAML or JSON if it is named so. Otherwise it is JSON if it starts as an object or as a list of them does,
/// and YAML if it has a line for the joints' names.
pub fn read(path: &Path, headings: &Headings) -> Result<Table> {
    let text = crate::text::read_to_string(path)?;
    let is_named =
        |name: &str| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name));
    let from_json = |text: &str| json::read(text, headings).map_err(|error| error.to_string());
    let is_json = is_named("json") || text.trim_start().trim_start_matches('[').trim_start().starts_with('{');
    let table = if is_named("yaml") || is_named("yml") || !is_json && yaml::is_message(&text) {
        yaml::to_json(&text).and_then(|text| from_json(&text))
    } else if is_json {
        from_json(&text)
    } else if text.starts_with("PK\u{3}\u{4}") {
        Err("this is a workbook or another zip file; save the sheet as CSV".into())
    } else {
        csv::read(&text, headings)
    };
    table.map_err(|cause| Error::invalid_file(path, cause))
}
