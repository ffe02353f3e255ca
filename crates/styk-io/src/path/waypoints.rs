//! A path as it was read, and the moments along it.

use std::path::Path;

use serde_json::value::RawValue;
use styk_robot::{Robot, Trajectory};

use super::file::{self, Headings};
use super::{Options, reading};
use crate::scene::Files;
use crate::{Error, Result, json};

/// A path: its waypoints, and the trajectory through them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Waypoints {
    /// The robot that it is for: on its virtual joint, if the file or the options give that a value.
    pub robot: Robot,
    /// At least one, in the order of the robot's variables. For polynomials or a B-spline they are where pieces meet.
    pub configurations: Vec<Vec<f64>>,
    /// Where each stands in its file.
    pub places: Vec<String>,
    /// In seconds, if the file has them. They never decrease.
    pub times: Option<Vec<f64>>,
    /// What is checked. It has a segment for each of the path, or more if a base tilts or other things move too.
    pub trajectory: Trajectory,
    /// What is odd about the values.
    pub warnings: Vec<String>,
    /// The time of a first point that is later than 0 and has no start: the move to it is not checked. With other
    /// robots, it is the latest of all.
    pub unchecked_before: Option<f64>,
    /// When its message says that it starts, in seconds since 1970.
    pub(super) stamp: Option<f64>,
    /// The trajectory's time at each waypoint.
    pub(super) clock: Vec<f64>,
    /// The other readings, in which continuous joints go the short way round.
    pub(super) wrapped: Vec<Self>,
}

/// A moment, in the terms of a path's file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moment {
    /// That from waypoint `segment`, counted from 0, to the next.
    pub segment: usize,
    /// How far along it, from 0 to 1.
    pub fraction: f64,
    /// In seconds, if the file has times.
    pub time: Option<f64>,
}

impl Waypoints {
    /// Reads a CSV, JSON or YAML file, with those options that concern a path.
    pub fn read(path: &Path, robot: &Robot, options: &Options) -> Result<Self> {
        let table = file::read(path, &Headings::new(robot, options))?;
        reading::waypoints(&table, robot, options, &|cause| Error::invalid_file(path, cause))
    }

    /// The same from a JSON value: the path itself, or the name of one of the `files`.
    pub fn from_value(
        value: &RawValue,
        files: &Files,
        robot: &Robot,
        options: &Options,
    ) -> json::Result<Self> {
        let read = match serde_json::from_str::<String>(value.get()) {
            Ok(name) => Self::read(&files.resolve(name.as_ref()), robot, options),
            Err(_) => {
                let table = file::json::read(value.get(), &Headings::new(robot, options))?;
                reading::waypoints(&table, robot, options, &Error::invalid)
            }
        };
        read.map_err(json::Error::new)
    }

    /// A single waypoint is one segment that stands still.
    pub fn segments(&self) -> usize {
        (self.configurations.len() - 1).max(1)
    }

    /// The numbers of the waypoints at a segment's ends.
    pub fn ends(&self, segment: usize) -> [usize; 2] {
        [segment, (segment + 1).min(self.configurations.len() - 1)]
    }

    /// Whether the trajectory's times are those of the file. Otherwise they count its waypoints from 0.
    pub fn is_timed(&self) -> bool {
        self.times.as_ref() == Some(&self.clock)
    }

    /// The moment at a fraction of a segment of the [trajectory](Self::trajectory).
    pub fn moment(&self, segment: usize, fraction: f64) -> Moment {
        let [start, end] = [segment, segment + 1].map(|at| self.trajectory.times()[at]);
        let own = self.clock[1..self.segments()].partition_point(|&time| time <= start);
        let [from, to] = self.ends(own).map(|end| self.clock[end]);
        let share = |time: f64| if to > from { time / (to - from) } else { 0.0 };
        let along = (share(start - from) + fraction * share(end - start)).clamp(0.0, 1.0);
        let label = |times: &Vec<f64>| match self.ends(own).map(|end| times[end]) {
            labels if labels == [from, to] => self.trajectory.time(segment, fraction),
            [from, to] => from + (to - from) * along,
        };
        Moment { segment: own, fraction: along, time: self.times.as_ref().map(label) }
    }
}
