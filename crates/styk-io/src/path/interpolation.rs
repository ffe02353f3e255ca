//! How the joints get from one waypoint to the next.

use std::f64::consts::PI;
use std::str::FromStr;

use styk_robot::{SplineEnds, Trajectory, Waypoint, Wrap};

/// The curve through a path's waypoints. It is parsed from `ros`, `linear`, `cubic` or `natural`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// As ROS's `joint_trajectory_controller` does it: see [`Trajectory::new`].
    #[default]
    Ros,
    /// Straight segments, whatever velocities the file has.
    Linear,
    /// A cubic spline through the positions alone, at rest at both ends.
    Cubic,
    /// The same with no acceleration at the ends.
    Natural,
}

impl FromStr for Interpolation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "ros" => Ok(Self::Ros),
            "linear" => Ok(Self::Linear),
            "cubic" => Ok(Self::Cubic),
            "natural" => Ok(Self::Natural),
            _ => Err("expected ros, linear, cubic or natural"),
        }
    }
}

/// A waypoint: its positions, and then as many derivatives as it has.
pub(super) type State = Vec<Vec<f64>>;

/// The times at which a trajectory passes the waypoints: their own if each has its own, or else 0, 1, 2 and so on.
pub(super) fn clock(times: Option<&[f64]>, count: usize) -> Vec<f64> {
    let is_usable =
        |times: &&[f64]| times.is_sorted_by(|a, b| a < b) && times.iter().all(|it| it.abs() < 1e300);
    times.filter(is_usable).map_or_else(|| (0..count).map(|at| at as f64).collect(), <[f64]>::to_vec)
}

impl Interpolation {
    /// The trajectory through states at these times, or at none.
    pub(super) fn through(
        self,
        states: &[State],
        times: Option<&[f64]>,
        places: &[String],
    ) -> Result<Trajectory, String> {
        let clock = clock(times, states.len());
        let is_timed = times == Some(&clock);
        // From rest to rest the joints keep to the straight line, whatever the time.
        let is_curved = |state: &State| state[1..].iter().flatten().any(|&derivative| derivative != 0.0);
        let needs_times = match self {
            Self::Ros => states.len() > 1 && states.iter().any(is_curved),
            Self::Linear => false,
            Self::Cubic | Self::Natural => times.is_some(),
        };
        if needs_times && !is_timed {
            let at = times.and_then(|times| times.windows(2).position(|pair| pair[1] <= pair[0]));
            return Err(format!(
                "{}: a spline needs a time for each point, later than the one before; for straight segments, \
                 add --interpolation linear",
                places[at.map_or(0, |at| at + 1)]
            ));
        }
        let positions = || Vec::from_iter(states.iter().map(|state| &state[0]));
        let trajectory = match self {
            Self::Cubic => Trajectory::cubic_spline(&clock, &positions(), SplineEnds::AtRest),
            Self::Natural => Trajectory::cubic_spline(&clock, &positions(), SplineEnds::Natural),
            Self::Ros | Self::Linear => {
                let waypoints = states.iter().zip(&clock).map(|(state, &time)| waypoint(time, state));
                Trajectory::new(&Vec::from_iter(waypoints))
            }
        };
        // Each way round is a reading of its own.
        trajectory.map(Trajectory::as_written).map_err(|error| match error {
            styk_robot::Error::At { index, cause, .. } => format!("{}: {cause}", places[index]),
            _ => error.to_string(),
        })
    }
}

fn waypoint(time: f64, state: &State) -> Waypoint<'_> {
    let derivative = |order: usize| state.get(order).map_or(&[][..], Vec::as_slice);
    Waypoint::new(time, &state[0]).with_velocities(derivative(1)).with_accelerations(derivative(2))
}

/// The first waypoint to which this angle makes a step of more than half a turn.
pub(super) fn long_step(states: &[State], variable: usize) -> Option<usize> {
    let is_long = |pair: &[State]| (pair[1][0][variable] - pair[0][0][variable]).abs() > PI;
    states.windows(2).position(is_long).map(|at| at + 1)
}

/// Adds whole turns to this angle, so that each step goes the short way round.
pub(super) fn unwrap<'a>(states: impl Iterator<Item = &'a mut State>, variable: usize) {
    let mut last = None;
    for angle in states.map(|state| &mut state[0][variable]) {
        *angle = Wrap::nearest_turn(*angle, last.unwrap_or(*angle));
        last = Some(*angle);
    }
}
