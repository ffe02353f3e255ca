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
            let values = ["x", "y", "theta"].map(|value| self.variable(&format!("{name}/{value}")));
            let [Ok(x), Ok(y), Ok(heading)] = values else { continue };
            let [east, north, turn] = [x, y, heading].map(|at| to[at] - from[at]);
            let length = libm::hypot(east, north);
            let aside = |end: &[f64]| north * libm::cos(end[heading]) - east * libm::sin(end[heading]);
            let is_straight =
                aside(from).abs().max(aside(to).abs()) <= AHEAD * length && libm::cos(turn) > 0.0;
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
