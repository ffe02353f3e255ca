//! The two ways in which a continuous joint can take a step of more than half a turn.

use std::f64::consts::{PI, TAU};
use std::str::FromStr;

use super::Trajectory;
use crate::Variable;

/// How a [continuous](Variable::is_continuous) joint takes a step of more than half a turn. It is parsed from `short`
/// or `never`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The short way round, as MoveIt means it.
    Short,
    /// As it is written.
    Never,
}

impl Wrap {
    /// The angle, with the whole turns that bring it within half a turn of `last`.
    #[inline]
    pub fn nearest_turn(angle: f64, last: f64) -> f64 {
        let step = angle - last;
        if step.abs() > PI { angle - TAU * (step / TAU).round() } else { angle }
    }

    /// The values at which a motion ends if its continuous joints go the short way round.
    #[inline]
    pub fn short_end(variables: &[Variable], from: &[f64], to: &[f64]) -> impl Iterator<Item = f64> {
        let end = |(variable, (&from, &to)): (&Variable, _)| {
            if variable.is_continuous() { Self::nearest_turn(to, from) } else { to }
        };
        variables.iter().zip(from.iter().zip(to)).map(end)
    }
}

impl FromStr for Wrap {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "short" => Ok(Self::Short),
            "never" => Ok(Self::Never),
            _ => Err("expected short or never"),
        }
    }
}

/// The rows, with each step taken the short way round by the values that `wraps`. `None` if they all are already.
pub(crate) fn unwrapped<'a>(
    rows: impl Iterator<Item = &'a [f64]> + Clone,
    wraps: impl Fn(usize) -> bool,
) -> Option<Vec<Vec<f64>>> {
    let end =
        |last: &[f64], at: usize, value| if wraps(at) { Wrap::nearest_turn(value, last[at]) } else { value };
    let is_long = |(last, row): (_, &[f64])| (0..row.len()).any(|at| end(last, at, row[at]) != row[at]);
    rows.clone().zip(rows.clone().skip(1)).any(is_long).then(|| {
        let mut all: Vec<Vec<f64>> = Vec::new();
        for row in rows {
            let last = all.last().map_or(row, Vec::as_slice);
            all.push((0..row.len()).map(|at| end(last, at, row[at])).collect());
        }
        all
    })
}

impl Trajectory {
    /// The same, but no checker takes its continuous joints the short way round. Polynomials, B-splines and
    /// trajectories through poses are so already.
    #[must_use]
    pub fn as_written(self) -> Self {
        Self { short_way: Vec::new(), ..self }
    }

    /// That in which the continuous ones of these variables go the short way round. `None` if they do already.
    pub(crate) fn short_way(&self, variables: &[Variable]) -> Option<Self> {
        let both = || self.polynomials.iter().zip(&self.short_way).zip(variables.iter().cycle());
        both().any(|((written, short), it)| it.is_continuous() && written != short).then(|| Self {
            times: self.times.clone(),
            width: self.width,
            polynomials: both()
                .map(|((&own, &short), it)| if it.is_continuous() { short } else { own })
                .collect(),
            short_way: Vec::new(),
        })
    }
}
