//! The unit of each file, from what it states and what the user gives.

use std::path::Path;
use std::str::FromStr;

use wildmatch::WildMatch;

use super::{Assembly, Unit};
use crate::{Error, Result};

/// What a file says of its lengths.
#[derive(Clone, Copy)]
pub(crate) struct Stated {
    /// Of the parts as they were read.
    pub(crate) unit: Option<Unit>,
    /// From the file's own numbers to those.
    applied_scale: f64,
}

/// How a file's lengths are taken.
pub(crate) struct Reading {
    /// The stated unit, or the one that the user gave.
    pub(crate) unit: Option<Unit>,
    /// From the parts as they were read to that unit.
    pub(crate) scale: f64,
    /// The unit in metres that the file states, if the user gave another.
    pub(crate) overruled: Option<f64>,
}

impl Stated {
    pub(crate) fn by(assembly: &Assembly) -> Self {
        Self {
            unit: assembly.metres_per_unit.and_then(Unit::of_metres),
            applied_scale: assembly.applied_scale,
        }
    }

    /// Of a file whose numbers the reader has not scaled.
    pub(crate) fn unscaled(unit: Option<Unit>) -> Self {
        Self { unit, applied_scale: 1.0 }
    }

    /// The unit of the file's own numbers.
    fn metres(self) -> Option<f64> {
        self.unit.map(|unit| unit.metres * self.applied_scale)
    }

    /// A given unit is that of the file's own numbers.
    fn read_as(self, given: Option<Unit>) -> Reading {
        let Some(unit) = given else { return Reading { unit: self.unit, scale: 1.0, overruled: None } };
        let overruled = self.metres().filter(|&metres| !unit.is(metres));
        Reading { unit: given, scale: 1.0 / self.applied_scale, overruled }
    }
}

/// The files that an option is for, by their paths or their names.
#[derive(Clone, Debug)]
pub(super) struct FilePattern(WildMatch);

impl FilePattern {
    /// The two parts of `FILES=VALUE`, or just the value.
    pub(super) fn split(text: &str) -> (Option<Self>, &str) {
        let parts = text.rsplit_once('=');
        parts.map_or((None, text), |(files, value)| {
            (Some(Self(WildMatch::new_case_insensitive(files))), value)
        })
    }

    pub(super) fn matches(&self, path: &Path) -> bool {
        let spellings = [path.as_os_str(), path.file_name().unwrap_or_default()];
        spellings.iter().any(|it| self.0.matches(&it.to_string_lossy()))
    }
}

/// The unit of files that state none or a wrong one. It is parsed from `UNIT` or `FILES=UNIT`, such as `mm` or
/// `vendor*.stl=in`.
#[derive(Clone, Debug)]
pub struct UnitRule {
    files: Option<FilePattern>,
    unit: Unit,
}

impl FromStr for UnitRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (files, unit) = FilePattern::split(text);
        Ok(Self { files, unit: unit.parse()? })
    }
}

impl UnitRule {
    fn names(&self, path: &Path) -> bool {
        self.files.as_ref().is_some_and(|files| files.matches(path))
    }

    /// Whether it can be the unit of one of these files.
    pub(crate) fn concerns(&self, paths: &[&Path]) -> bool {
        paths.iter().any(|path| self.files.is_none() || self.names(path))
    }

    /// The unit that is given without files.
    pub(crate) fn general(rules: &[Self]) -> Option<Unit> {
        rules.iter().rfind(|rule| rule.files.is_none()).map(|rule| rule.unit)
    }

    /// The unit of each file, from the one it states. Either all get one or none does.
    ///
    /// A general unit goes to the files that state none. If there are no such files, it corrects the others.
    pub(crate) fn apply(rules: &[Self], files: &[(&Path, Stated)]) -> Result<Vec<Reading>> {
        let is_idle = |rule: &&Self| !files.iter().any(|(path, _)| rule.names(path));
        if let Some(FilePattern(pattern)) = rules.iter().filter(is_idle).find_map(|rule| rule.files.as_ref())
        {
            return Err(Error::invalid(format_args!("--unit: no file is named `{pattern}`")));
        }
        let own = |path: &Path| rules.iter().rfind(|rule| rule.names(path)).map(|rule| rule.unit);
        let rest =
            Vec::from_iter(files.iter().filter(|(path, _)| own(path).is_none()).map(|file| file.1.metres()));
        let general = Self::general(rules);
        let correction = general.filter(|_| rest.iter().all(Option::is_some));
        if correction.is_some() && rest.iter().any(|&unit| unit != rest[0]) {
            return Err(Error::invalid(
                "the files state different units: say which is wrong with --unit FILE=UNIT",
            ));
        }
        let read = |&(path, stated): &(&Path, Stated)| {
            stated.read_as(own(path).or(correction).or(general.filter(|_| stated.unit.is_none())))
        };
        let units = Vec::from_iter(files.iter().map(read));
        let first =
            |is_known| Some(files[units.iter().position(|it| it.unit.is_some() == is_known)?].0.display());
        match first(false).zip(first(true)) {
            Some((unknown, known)) => Err(Error::invalid(format_args!(
                "{unknown} states no unit, but {known} has one: name it with --unit, such as --unit mm"
            ))),
            None => Ok(units),
        }
    }
}
