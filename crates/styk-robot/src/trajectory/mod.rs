//! Trajectories: values that are piecewise polynomials in time.

mod hermite;
mod pieces;
mod polynomial;
mod poses;
mod wrap;

use std::fmt::Display;

pub use hermite::{SplineEnds, Waypoint};
pub use polynomial::MAX_DEGREE;
pub(crate) use polynomial::Polynomial;
pub use wrap::Wrap;
pub(crate) use wrap::unwrapped;

use crate::error::MAX_VALUE;
use crate::{Error, Result, Variable, Warning};

/// An overshoot of fewer radians or metres may be rounding, as where a joint comes to rest at its limit.
const LEAST_OVERSHOOT: f64 = 1e-9;

/// Configurations over time. In each *segment*, from one of its [times](Self::times) to the next, every value is a
/// polynomial. [`Checker::check_trajectory`](crate::Checker::check_trajectory) proves it free.
///
/// ```
/// use styk_robot::{Trajectory, Waypoint};
///
/// // It passes 1 at full speed, so it must overshoot to come back there.
/// let trajectory = Trajectory::new(&[
///     Waypoint::new(0.0, &[0.0]).with_velocities(&[0.0]),
///     Waypoint::new(1.0, &[1.0]).with_velocities(&[1.0]),
///     Waypoint::new(2.0, &[1.0]).with_velocities(&[0.0]),
/// ])?;
/// assert_eq!(trajectory.at(1.5), [1.125]);
/// # Ok::<(), styk_robot::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[doc(alias("JointTrajectory", "spline"))]
pub struct Trajectory {
    /// They increase, unless there is one segment of no duration.
    times: Vec<f64>,
    width: usize,
    /// By segment, then by variable.
    polynomials: Vec<Polynomial>,
    /// The same if every value were a continuous joint's and went the short way round. It may be empty if all do.
    short_way: Vec<Polynomial>,
}

impl Trajectory {
    fn of_polynomials(times: Vec<f64>, width: usize, polynomials: Vec<Polynomial>) -> Result<Self> {
        debug_assert_eq!(polynomials.len(), width * (times.len() - 1));
        // A line between two values in range has a size of up to three times the limit.
        let is_in_range = |it: &Polynomial| it.size() + it.error <= 4.0 * MAX_VALUE;
        match polynomials.iter().position(|it| !is_in_range(it)) {
            Some(at) => {
                Err(fault(format_args!("its values must be finite and at most {MAX_VALUE:e} in size"))
                    .at("segment", at / width))
            }
            None => Ok(Self { times, width, polynomials, short_way: Vec::new() }),
        }
    }

    /// When each segment starts, and then when the last one ends.
    pub fn times(&self) -> &[f64] {
        &self.times
    }

    /// How many values a configuration has.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The highest degree of its polynomials: at most 1 if every segment is straight.
    pub fn degree(&self) -> usize {
        self.polynomials.iter().map(|it| it.degree).max().unwrap_or(0)
    }

    /// The configuration at a time. It stands still before its first time and after its last.
    pub fn at(&self, time: f64) -> Vec<f64> {
        let segment = self.segment_at(time);
        self.configuration(segment, self.fraction(segment, time))
    }

    /// The configuration at a fraction of a segment, as an [`Outcome`](crate::Outcome) gives them.
    ///
    /// It panics if there is no such segment.
    pub fn configuration(&self, segment: usize, fraction: f64) -> Vec<f64> {
        self.segment(segment).iter().map(|it| it.at(fraction)).collect()
    }

    /// The time at a fraction of a segment. It panics if there is no such segment.
    pub fn time(&self, segment: usize, fraction: f64) -> f64 {
        self.times[segment] + fraction * (self.times[segment + 1] - self.times[segment])
    }

    /// Both on one clock, with the values of `other` after these: for a second robot or a moving obstacle.
    ///
    /// It has the times of both. Each stands still before its own first time and after its own last.
    #[must_use]
    pub fn beside(&self, other: &Self) -> Self {
        self.with_values(self.width, other)
    }

    /// As [`Self::beside`], but the values of `other` replace those from number `first` on.
    #[must_use]
    pub fn with_values(&self, first: usize, other: &Self) -> Self {
        let mut times = [&self.times[..], &other.times].concat();
        times.sort_by(f64::total_cmp);
        times.dedup();
        times.resize(times.len().max(2), times[0]);
        let first = first.min(self.width);
        let joined = |is_short| {
            let mut polynomials = Vec::new();
            for ends in times.windows(2) {
                polynomials
                    .extend(self.during(ends, is_short).take(first).chain(other.during(ends, is_short)));
                polynomials.extend(self.during(ends, is_short).skip(first + other.width));
            }
            polynomials
        };
        let has_one_way = self.short_way.is_empty() && other.short_way.is_empty();
        let (polynomials, short_way) = (joined(false), if has_one_way { Vec::new() } else { joined(true) });
        Self { times, width: self.width.max(first + other.width), polynomials, short_way }
    }

    /// A warning for each variable that goes beyond its limits, with the moment at which it is farthest.
    pub fn limit_warnings(&self, variables: &[Variable]) -> Vec<Warning> {
        let warning = |(at, variable): (usize, &Variable)| {
            let limits = variable.limits?;
            let (segment, fraction, value) = self.farthest_beyond(at, limits)?;
            let (joint, time) = (variable.name.clone(), self.time(segment, fraction));
            Some(Warning::Overshoot { joint, value, limits, segment, time })
        };
        variables.iter().enumerate().take(self.width).filter_map(warning).collect()
    }

    /// The segment, the fraction and the value.
    fn farthest_beyond(&self, variable: usize, [lower, upper]: [f64; 2]) -> Option<(usize, f64, f64)> {
        let excess = |value: f64| f64::max(lower - value, value - upper);
        let (mut most, mut farthest) = (LEAST_OVERSHOOT, None);
        for (segment, polynomial) in self.segments().map(|all| &all[variable]).enumerate() {
            let start = polynomial.terms[0];
            if excess(start) + (polynomial.size() - start.abs()) <= most {
                continue;
            }
            for fraction in polynomial.extrema() {
                let value = polynomial.at(fraction);
                if excess(value) > most {
                    (most, farthest) = (excess(value), Some((segment, fraction, value)));
                }
            }
        }
        farthest
    }

    pub(crate) fn segments(&self) -> impl Iterator<Item = &[Polynomial]> {
        (0..self.times.len() - 1).map(|segment| self.segment(segment))
    }

    fn segment(&self, segment: usize) -> &[Polynomial] {
        &self.polynomials[segment * self.width..][..self.width]
    }

    fn segment_at(&self, time: f64) -> usize {
        self.times[1..self.times.len() - 1].partition_point(|&start| start <= time)
    }

    fn fraction(&self, segment: usize, time: f64) -> f64 {
        let [start, end] = [self.times[segment], self.times[segment + 1]];
        if time > start { ((time - start) / (end - start)).min(1.0) } else { 0.0 }
    }

    /// Its polynomials between two times that have none of its own between them.
    fn during(&self, ends: &[f64], is_short: bool) -> impl Iterator<Item = Polynomial> {
        let segment = self.segment_at(ends[0]);
        let [from, to] = [ends[0], ends[1]].map(|time| self.fraction(segment, time));
        let all = if is_short && !self.short_way.is_empty() { &self.short_way } else { &self.polynomials };
        all[segment * self.width..][..self.width].iter().map(move |it| it.between(from, to))
    }
}

fn fault(fault: impl Display) -> Error {
    Error::Trajectory { fault: fault.to_string() }
}

/// The times of the segments between these moments. One moment gives a segment of no duration.
fn clock(what: &'static str, moments: impl Iterator<Item = f64>) -> Result<Vec<f64>> {
    let mut times = Vec::from_iter(moments);
    let &first = times.first().ok_or(Error::EmptyPath)?;
    // The bound keeps finite the difference of any two times, those of two trajectories too.
    if let Some(at) = times.iter().position(|time| !(4.0 * time).is_finite()) {
        return Err(fault("its time must be finite").at(what, at));
    }
    if let Some(at) = times.windows(2).position(|pair| pair[1] <= pair[0]) {
        return Err(fault("its time must be later than the one before").at(what, at + 1));
    }
    times.resize(times.len().max(2), first);
    Ok(times)
}

fn check_length(what: &str, given: usize, needed: usize) -> Result<()> {
    if given == needed { Ok(()) } else { Err(fault(format_args!("expected {needed} {what}, found {given}"))) }
}
