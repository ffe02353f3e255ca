//! Path files, read as tables of numbers.

mod cells;
mod csv;
pub mod heading;
mod json;

use std::path::Path;

use styk_robot::Robot;
use wildmatch::WildMatch;

use crate::{Error, Result};

pub struct Table {
    pub headings: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    /// Such as `line 3` or `points[2]`.
    pub place: String,
    /// One for each heading.
    pub values: Vec<f64>,
}

/// What a reader must know to find the header, and to pass over columns that hold no numbers.
pub struct Headings<'a> {
    pub robot: &'a Robot,
    pub skipped: &'a [WildMatch],
}

impl Headings<'_> {
    fn is_known(&self, heading: &str) -> bool {
        heading::is_time(heading::split_unit(heading).0) || self.is_joint(heading)
    }

    fn is_joint(&self, heading: &str) -> bool {
        let (name, _) = heading::split_unit(heading);
        self.robot.variables().iter().any(|it| heading::is_alike(&it.name, name))
    }

    fn is_skipped(&self, heading: &str) -> bool {
        self.skipped.iter().any(|pattern| pattern.matches(heading))
    }

    fn example(&self) -> String {
        Vec::from_iter(self.robot.variables().iter().map(|it| it.name.as_str())).join(",")
    }
}

/// A file is JSON if it is named so, or starts as an object or as a list of them does.
pub fn read(path: &Path, headings: &Headings) -> Result<Table> {
    let text = crate::text::read_to_string(path)?;
    let is_named = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    let table = if is_named || text.trim_start().trim_start_matches('[').trim_start().starts_with('{') {
        json::read(&text, headings).map_err(|error| error.to_string())
    } else if text.starts_with("PK\u{3}\u{4}") {
        Err("this is a workbook or another zip file; save the sheet as CSV".into())
    } else {
        csv::read(&text, headings)
    };
    table.map_err(|cause| Error::invalid_file(path, cause))
}
