//! Trajectories through waypoints: Hermite interpolation, and cubic splines.

use super::{Polynomial, Trajectory, check_length, clock, unwrapped};
use crate::Result;
use crate::error::check_values;

/// The error of a segment's terms together, in ε × the sizes of what they are made from. The weights of each of
/// those add up to at most 32, and each is rounded at most 12 times, by half an ε.
const ROUNDING: f64 = 256.0;

/// A configuration at a time, perhaps with its derivatives: ROS's `JointTrajectoryPoint`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint<'a> {
    /// In seconds.
    pub time: f64,
    /// A value for each variable.
    pub positions: &'a [f64],
    /// One for each variable, or none.
    pub velocities: &'a [f64],
    /// One for each variable, or none.
    pub accelerations: &'a [f64],
}

impl<'a> Waypoint<'a> {
    /// With no derivatives.
    pub fn new(time: f64, positions: &'a [f64]) -> Self {
        Self { time, positions, velocities: &[], accelerations: &[] }
    }

    /// Sets [`Self::velocities`].
    #[must_use]
    pub fn with_velocities(self, velocities: &'a [f64]) -> Self {
        Self { velocities, ..self }
    }

    /// Sets [`Self::accelerations`].
    #[must_use]
    pub fn with_accelerations(self, accelerations: &'a [f64]) -> Self {
        Self { accelerations, ..self }
    }

    fn check(&self, width: usize) -> Result<()> {
        check_length("positions", self.positions.len(), width)?;
        check_values(self.positions, || "a position".into())?;
        for (what, values) in [("velocities", self.velocities), ("accelerations", self.accelerations)] {
            check_length(what, values.len(), if values.is_empty() { 0 } else { width })?;
            check_values(values, || format!("one of the {what}"))?;
        }
        Ok(())
    }
}

/// How a [cubic spline](Trajectory::cubic_spline) starts and ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplineEnds {
    /// With no velocity, which SciPy calls `clamped`.
    #[default]
    AtRest,
    /// With no acceleration.
    Natural,
}

impl Trajectory {
    /// Interpolates as ROS's `joint_trajectory_controller` does. A segment is cubic if both its waypoints have
    /// velocities, quintic if both have accelerations too, and otherwise straight. The times must increase.
    pub fn new(waypoints: &[Waypoint]) -> Result<Self> {
        Self::through(waypoints, hermites)
    }

    /// The cubic spline through a configuration at each time. Its acceleration is continuous.
    pub fn cubic_spline(times: &[f64], positions: &[impl AsRef<[f64]>], ends: SplineEnds) -> Result<Self> {
        check_length("configurations, one for each time", positions.len(), times.len())?;
        let bare = times.iter().zip(positions).map(|(&time, values)| Waypoint::new(time, values.as_ref()));
        Self::through(&Vec::from_iter(bare), |bare| {
            let velocities = spline_velocities(bare, ends);
            hermites(&Vec::from_iter(bare.iter().zip(&velocities).map(|(it, own)| it.with_velocities(own))))
        })
    }

    fn through(waypoints: &[Waypoint], interpolate: impl Fn(&[Waypoint]) -> Vec<Polynomial>) -> Result<Self> {
        let times = checked_times(waypoints)?;
        let mut trajectory =
            Self::of_polynomials(times, waypoints[0].positions.len(), interpolate(waypoints))?;
        if let Some(rows) = unwrapped(waypoints.iter().map(|it| it.positions), |_| true) {
            let short = waypoints.iter().zip(&rows).map(|(&it, positions)| Waypoint { positions, ..it });
            let (times, short) = (trajectory.times.clone(), interpolate(&Vec::from_iter(short)));
            trajectory.short_way = Self::of_polynomials(times, trajectory.width, short)?.polynomials;
        }
        Ok(trajectory)
    }
}

/// By segment, then by variable.
fn hermites(waypoints: &[Waypoint]) -> Vec<Polynomial> {
    let width = waypoints[0].positions.len();
    let mut polynomials = Vec::with_capacity(width * waypoints.len());
    for (from, to) in waypoints.iter().zip(&waypoints[1.min(waypoints.len() - 1)..]) {
        polynomials.extend((0..width).map(|variable| hermite([from, to], variable)));
    }
    polynomials
}

fn checked_times(waypoints: &[Waypoint]) -> Result<Vec<f64>> {
    for (index, waypoint) in waypoints.iter().enumerate() {
        waypoint.check(waypoints[0].positions.len()).map_err(|error| error.at("waypoint", index))?;
    }
    clock("waypoint", waypoints.iter().map(|it| it.time))
}

fn hermite(ends: [&Waypoint; 2], variable: usize) -> Polynomial {
    let (duration, [start, end]) = (ends[1].time - ends[0].time, ends.map(|it| it.positions[variable]));
    if ends.iter().any(|it| it.velocities.is_empty()) {
        return Polynomial::line(start, end);
    }
    // The derivatives by the fraction of the segment.
    let (step, [u, v]) = (end - start, ends.map(|it| it.velocities[variable] * duration));
    let error = |more: f64| ROUNDING * f64::EPSILON * (step.abs() + u.abs() + v.abs() + more);
    if ends.iter().any(|it| it.accelerations.is_empty()) {
        return Polynomial::new(&[start, u, 3.0 * step - 2.0 * u - v, u + v - 2.0 * step], error(0.0));
    }
    let [a, b] = ends.map(|it| 0.5 * it.accelerations[variable] * duration * duration);
    let terms = [
        start,
        u,
        a,
        10.0 * step - 6.0 * u - 4.0 * v - 3.0 * a + b,
        -15.0 * step + 8.0 * u + 7.0 * v + 3.0 * a - 2.0 * b,
        6.0 * step - 3.0 * u - 3.0 * v - a + b,
    ];
    Polynomial::new(&terms, error(a.abs() + b.abs()))
}

/// The acceleration is continuous at a waypoint if w v₋ + 2 v + (1 − w) v₊ = 3 (w s₋ + (1 − w) s₊), for the slopes s
/// of the segments on either side, where the later has the share w of their time. The system is diagonally
/// dominant, so Thomas's algorithm solves it stably.
fn spline_velocities(points: &[Waypoint], ends: SplineEnds) -> Vec<Vec<f64>> {
    let (last, width) = (points.len() - 1, points[0].positions.len());
    let (mut velocities, mut uppers) = (vec![vec![0.0; width]; last + 1], vec![0.0; last + 1]);
    let rows = if ends == SplineEnds::Natural && last > 0 { 0..last + 1 } else { 1..last };
    for at in rows {
        let (before, after) = (at.saturating_sub(1), (at + 1).min(last));
        let weight = match (before == at, after == at) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => (points[after].time - points[at].time) / (points[after].time - points[before].time),
        };
        let pivot = 2.0 - weight * uppers[before];
        uppers[at] = (1.0 - weight) / pivot;
        for variable in 0..width {
            let slope = |from: &Waypoint, to: &Waypoint| {
                let step = to.positions[variable] - from.positions[variable];
                if step == 0.0 { 0.0 } else { step / (to.time - from.time) }
            };
            let slopes = weight * slope(&points[before], &points[at])
                + (1.0 - weight) * slope(&points[at], &points[after]);
            velocities[at][variable] = (3.0 * slopes - weight * velocities[before][variable]) / pivot;
        }
    }
    for at in (0..last).rev() {
        for variable in 0..width {
            velocities[at][variable] -= uppers[at] * velocities[at + 1][variable];
        }
    }
    velocities
}
