//! The steps that a differential drive can take.

use super::check_configuration;
use crate::{Error, Result, Robot};

/// In radians: how far a step may be off the heading.
const AHEAD: f64 = 1e-3;

/// In metres: MoveIt takes a shorter step as a turn on the spot.
const ON_THE_SPOT: f64 = 1e-5;

impl Robot {
    /// Refuses a step in which a [differential drive](crate::Description::differential_drives) neither turns on the
    /// spot nor goes straight. MoveIt would turn, drive and turn, which a straight motion of the values does not.
    pub fn check_drives(&self, from: &[f64], to: &[f64]) -> Result<()> {
        for name in &self.description().differential_drives {
            [from, to].iter().try_for_each(|end| check_configuration(self.variables(), end))?;
            // A locked value is the same at both ends.
            let ends = |value: &str| {
                let name = format!("{name}/{value}");
                let locked = self.description().locked.iter().find(|it| it.0 == name).map(|it| [it.1; 2]);
                locked.or_else(|| self.variable(&name).ok().map(|at| [from[at], to[at]]))
            };
            let [Some(x), Some(y), Some(headings)] = ["x", "y", "theta"].map(ends) else { continue };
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
