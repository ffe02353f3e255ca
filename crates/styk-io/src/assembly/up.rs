//! Which axis of a file points up.

use std::path::Path;
use std::str::FromStr;

use styk::Pose;

use super::unit_rule::FilePattern;
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Up {
    X,
    Y,
    Z,
}

impl Up {
    /// The rotation that takes this axis to z. It keeps the right-hand side as COLLADA defines it for each axis.
    pub(crate) fn to_z(self) -> Pose {
        let rows = match self {
            Self::X => [[0.0, -1.0, 0.0], [0.0, 0.0, -1.0], [1.0, 0.0, 0.0]],
            Self::Y => [[1.0, 0.0, 0.0], [0.0, 0.0, -1.0], [0.0, 1.0, 0.0]],
            Self::Z => return Pose::IDENTITY,
        };
        Pose::from_rotation_rows([0.0; 3], rows).expect("both are rotations")
    }
}

/// The axis of mesh files that points up. It is parsed from `AXIS` or `FILES=AXIS`, such as `y` or `cell*.glb=z`.
#[derive(Clone, Debug)]
pub struct UpRule {
    files: Option<FilePattern>,
    up: Up,
}

impl FromStr for UpRule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (files, axis) = FilePattern::split(text);
        let up = match axis.trim() {
            "x" | "X" => Up::X,
            "y" | "Y" => Up::Y,
            "z" | "Z" => Up::Z,
            _ => return Err("expected the axis x, y or z".into()),
        };
        Ok(Self { files, up })
    }
}

impl UpRule {
    /// The up-axis of each file, from the one that it states.
    ///
    /// Programs disagree on whether to turn a file that states another axis than z, so it needs a rule. A general
    /// one goes to those files or, if there are none, to all.
    pub(crate) fn apply(rules: &[Self], files: &[(&Path, Option<Up>)]) -> Result<Vec<Up>> {
        let concerns = |rule: &Self, path: &Path| rule.files.as_ref().is_none_or(|files| files.matches(path));
        if !rules.iter().all(|rule| files.iter().any(|(path, _)| concerns(rule, path))) {
            return Err(Error::invalid("--up applies to no mesh file; a JSON scene must have z up"));
        }
        let own = |path: &Path| rules.iter().rfind(|rule| rule.files.is_some() && concerns(rule, path));
        let is_in_doubt = |&(path, stated): &(&Path, Option<Up>)| {
            own(path).is_none() && stated.is_some_and(|up| up != Up::Z)
        };
        let (general, any_in_doubt) =
            (rules.iter().rfind(|rule| rule.files.is_none()), files.iter().any(is_in_doubt));
        let read = |file: &(&Path, Option<Up>)| match own(file.0)
            .or(general.filter(|_| is_in_doubt(file) || !any_in_doubt))
        {
            Some(rule) => Ok(rule.up),
            None if is_in_doubt(file) => {
                Err(ambiguous(file.0, if file.1 == Some(Up::X) { 'x' } else { 'y' }))
            }
            None => Ok(Up::Z),
        };
        files.iter().map(read).collect()
    }
}

fn ambiguous(path: &Path, axis: char) -> Error {
    let advice = format!("add --up {axis} to stand it upright, or --up z to keep its numbers");
    Error::invalid_file(path, format_args!("the file has {axis} up, but a robot's cell has z up: {advice}"))
}
