//! The steps that a differential drive can take.

use super::check_configuration;
use super::variables::{Input, Variables};
use crate::kinematics::Source;
use crate::{Description, Error, Result, Robot};

/// In radians: how far a step may be off the heading.
const AHEAD: f64 = 1e-3;

/// In metres: MoveIt takes a shorter step as a turn on the spot.
const ON_THE_SPOT: f64 = 1e-5;

/// A differential drive's name, and what sets its x, y and heading.
pub(super) struct DifferentialDrive {
    name: String,
    inputs: [Input; 3],
}

impl DifferentialDrive {
    pub fn all(description: &Description, variables: &Variables) -> Vec<Self> {
        let drive = |name: &String| {
            let [x, y, heading] = ["x", "y", "theta"].map(|value| {
                let name = format!("{name}/{value}");
                let locked = description.locked.iter().find(|it| it.0 == name).map(|it| Input::Held(it.1));
                locked.or_else(|| Some(Input::Moving(Source::of(variables.get(&name)?))))
            });
            Some(Self { name: name.clone(), inputs: [x?, y?, heading?] })
        };
        description.differential_drives.iter().filter_map(drive).collect()
    }
}

impl Robot {
    /// Refuses a step in which a [differential drive](crate::Description::differential_drives) neither turns on the
    /// spot nor goes straight. MoveIt would turn, drive and turn, which a straight motion of the values does not.
    pub fn check_drives(&self, from: &[f64], to: &[f64]) -> Result<()> {
        for DifferentialDrive { name, inputs } in &self.0.drives {
            [from, to].iter().try_for_each(|end| check_configuration(self.variables(), end))?;
            let [x, y, headings] = inputs.map(|input| match input {
                Input::Moving(source) => [from, to].map(|end| source.value(end)),
                Input::Held(value) => [value; 2],
            });
            let [east, north, turn] = [x, y, headings].map(|[start, end]| end - start);
            let length = libm::hypot(east, north);
            let aside = headings.map(|it| (north * libm::cos(it) - east * libm::sin(it)).abs());
            let is_straight = aside[0].max(aside[1]) <= AHEAD * length && libm::cos(turn) > 0.0;
            if length > ON_THE_SPOT && !is_straight {
                return Err(Error::joint(
                    name,
                    "is a differential drive, but steps sideways or turns as it goes; give the points at which it \
                     turns, or ask for just this motion with --interpolation linear or a `Trajectory`",
                ));
            }
        }
        Ok(())
    }
}
