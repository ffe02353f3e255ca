//! The values of `--fixed` and `--start`.

use std::collections::BTreeMap;
use std::str::FromStr;

use styk_robot::Robot;
use wildmatch::WildMatch;

use super::file::heading::{Unit, factor, unit_named};
use crate::json::{Entries, Key};
use crate::{Error, Result};

/// Parsed from `JOINT=VALUE`, where the joint may be a pattern and the value may have a unit, or from the name of one
/// of the robot's states.
#[derive(Clone, Debug)]
pub struct Fixed {
    joint: String,
    /// `None` if `joint` names a state.
    value: Option<f64>,
    unit: Option<Unit>,
}

impl FromStr for Fixed {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str =
            "expected JOINT=VALUE with a decimal point, such as grip=0.02, grip=20mm or wrist=90deg";
        let Some((joint, value)) = text.rsplit_once('=') else {
            // The digits after a decimal comma arrive as a word of their own.
            let is_name = text.trim().starts_with(|first: char| !first.is_ascii_digit());
            return is_name.then(|| Self { joint: text.trim().into(), value: None, unit: None }).ok_or(FORM);
        };
        let (number, unit) =
            value.split_at(value.trim_end_matches(|c: char| !c.is_ascii_digit() && c != '.').len());
        let unit = (!unit.trim().is_empty()).then(|| unit_named(unit).ok_or(FORM)).transpose()?;
        Ok(Self { joint: joint.trim().into(), value: Some(number.trim().parse().or(Err(FORM))?), unit })
    }
}

impl Fixed {
    /// Those of a JSON object from joints or patterns to numbers, if it is given.
    pub fn all(key: &Key<Entries<f64>>) -> Vec<Self> {
        let entries = key.value.iter().flat_map(|it| &it.entries);
        entries.map(|(joint, value)| Self { joint: joint.clone(), value: Some(*value), unit: None }).collect()
    }

    pub(super) fn joint(&self) -> &str {
        &self.joint
    }

    /// The fixed value of each variable. A name wins over a state, a state over a pattern, and a narrower pattern
    /// over a wider one.
    /// States and patterns do not apply to the joints that the file has.
    pub(super) fn resolve(
        option: &str,
        all: &[Self],
        robot: &Robot,
        is_in_file: &[bool],
        degrees: bool,
    ) -> Result<Vec<Option<f64>>> {
        let refusal = |cause: String| Error::invalid(format_args!("{option}: {cause}"));
        let (variables, mut values) = (robot.variables(), vec![None; is_in_file.len()]);
        let (states, all): (Vec<_>, Vec<_>) = all.iter().partition(|it| it.value.is_none());
        let (patterns, names): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.joint.contains(['*', '?']));
        let value = |fixed: &Self, at: usize| {
            factor(fixed.unit, &variables[at].name, variables[at].is_angle, degrees)
                .map(|it| it * fixed.value.unwrap_or_default())
        };
        for fixed in names {
            let at = robot.variable(&fixed.joint).map_err(|error| refusal(error.to_string()))?;
            if is_in_file[at] || values[at].replace(value(fixed, at).map_err(refusal)?).is_some() {
                let advice = "give one only; --skip-column passes over the file's";
                return Err(refusal(format!("`{}` has a value already: {advice}", fixed.joint)));
            }
        }
        for (at, value) in state_values(&states, robot).map_err(refusal)? {
            values[at] = values[at].or(Some(value).filter(|_| !is_in_file[at]));
        }
        let matching = |fixed: &Self| {
            let pattern = WildMatch::new(&fixed.joint);
            Vec::from_iter((0..variables.len()).filter(|&at| pattern.matches(&variables[at].name)))
        };
        let mut patterns = Vec::from_iter(patterns.into_iter().map(|fixed| (matching(fixed), fixed)));
        patterns.sort_by_key(|(joints, _)| joints.len());
        for equals in patterns.chunk_by(|a, b| a.0.len() == b.0.len()) {
            let is_open = Vec::from_iter((0..values.len()).map(|at| !is_in_file[at] && values[at].is_none()));
            for (joints, fixed) in equals {
                if joints.is_empty() && !variables.is_empty() {
                    return Err(refusal(format!("no joint that moves by itself matches `{}`", fixed.joint)));
                }
                for &at in joints.iter().filter(|&&at| is_open[at]) {
                    let value = value(fixed, at).map_err(refusal)?;
                    if values[at].replace(value).is_some_and(|other| other != value) {
                        let joint = &variables[at].name;
                        return Err(refusal(format!("two patterns disagree on `{joint}`: give it by name")));
                    }
                }
            }
        }
        Ok(values)
    }
}

/// By variable.
fn state_values(states: &[&Fixed], robot: &Robot) -> Result<BTreeMap<usize, f64>, String> {
    let mut values = BTreeMap::new();
    for state in states {
        let unknown = |error| format!("expected JOINT=VALUE or a state, but {error}");
        for (joint, value) in robot.state(&state.joint).map_err(unknown)? {
            let at = robot.variable(joint).map_err(|error| error.to_string())?;
            if values.insert(at, value).is_some_and(|other| other != value) {
                return Err(format!("two states disagree on `{joint}`: give only one"));
            }
        }
    }
    Ok(values)
}
