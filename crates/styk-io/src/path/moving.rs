//! What moves on the same clock as a path: other robots, and obstacles.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::value::RawValue;
use styk::{Pose, Shape};
use styk_robot::{Checker, Robot, Trajectory};

use super::{Fixed, Options, Waypoints};
use crate::json::{self, Entries, Key, list, vector};
use crate::scene::Files;
use crate::text::quoted;
use crate::{Error, json_object};

const VERSION: u32 = 1;

/// On one clock, every value has a polynomial for each segment of anything. So many take under 2 GB.
const MOST_POLYNOMIALS: usize = 10_000_000;

json_object! {
    struct MovingFile {
        version: f64,
        robots: Vec<RobotEntry>,
        obstacles: Vec<ObstacleEntry>,
    }
}

json_object! {
    struct RobotEntry {
        prefix: String,
        urdf: String,
        srdf: String,
        package_path: Vec<PathBuf>,
        xacro_args: Entries<String>,
        collada_unit: String,
        gltf_up: String,
        lock: Entries<f64>,
        position: Vec<f64>,
        rpy: Vec<f64>,
        quaternion_xyzw: Vec<f64>,
        path: Box<RawValue>,
        fixed: Entries<f64>,
        start: Entries<f64>,
    }
}

json_object! {
    struct ObstacleEntry {
        name: String,
        poses: Vec<TimedPose>,
    }
}

json_object! {
    struct TimedPose {
        time: f64,
        position: Vec<f64>,
        rpy: Vec<f64>,
        quaternion_xyzw: Vec<f64>,
    }
}

/// The other robots and the obstacles that move during a path. Their values follow the robot's own, in this order.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Moving {
    /// In the order of their file.
    pub robots: Vec<OtherRobot>,
    /// The names of the obstacles.
    pub obstacles: Vec<String>,
    /// What is odd about the robots and their paths.
    pub warnings: Vec<String>,
    /// For each robot, and then each obstacle.
    trajectories: Vec<Trajectory>,
    /// Of the robots' paths that have them.
    late_starts: Vec<f64>,
    stamps: Vec<f64>,
}

/// A robot that follows a path of its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OtherRobot {
    /// What the names of its links and joints start with.
    pub prefix: String,
    /// On its virtual joint, if its path moves that.
    pub robot: Robot,
    /// The pose of its root link.
    pub base: Pose,
}

/// Finds the shape and the pose of an obstacle by its name.
type Lookup<'a> = &'a dyn Fn(&str) -> Option<(Shape, Pose)>;

impl Moving {
    /// Reads a file as [`Self::from_json`] reads its text.
    pub fn read(
        path: &Path,
        options: &Options,
        checker: &mut Checker,
        obstacle: Lookup,
    ) -> crate::Result<Self> {
        let (text, files) = (crate::text::read_to_string(path)?, Files::new(path.parent().unwrap_or(path)));
        Self::from_json(&text, &files, options, checker, obstacle).map_err(|it| Error::invalid_file(path, it))
    }

    /// Adds the robots to the checker, and makes those of its obstacles move that the text names. This must come before
    /// any rule for their pairs. The robots' paths are read with the `options`, but with their own fixed joints and start.
    pub fn from_json(
        text: &str,
        files: &Files,
        options: &Options,
        checker: &mut Checker,
        obstacle: Lookup,
    ) -> json::Result<Self> {
        let (file, mut moving): (MovingFile, _) = (json::parse_versioned(text, VERSION)?, Self::default());
        file.robots.optional(|all| list(all, |entry| moving.add_robot(entry, files, options, checker)))?;
        file.obstacles.optional(|all| list(all, |entry| moving.add_obstacle(entry, checker, obstacle)))?;
        Ok(moving)
    }

    fn add_robot(
        &mut self,
        entry: &RobotEntry,
        files: &Files,
        options: &Options,
        checker: &mut Checker,
    ) -> json::Result<()> {
        let (prefix, packages) =
            (entry.prefix.get()?, entry.package_path.value.as_deref().unwrap_or_default());
        let urdf = files.robot_files(entry.urdf.get()?, entry.srdf.value.as_deref(), packages);
        let robot =
            files.robot(urdf, &entry.xacro_args, [&entry.collada_unit, &entry.gltf_up], &entry.lock)?;
        let options =
            Options { fixed: Fixed::all(&entry.fixed), start: Fixed::all(&entry.start), ..options.clone() };
        let path = entry.path.read(|given| {
            let path = Waypoints::from_value(given, files, &robot, &options)?;
            match path.wrapped.first() {
                Some(_) => {
                    Err(json::Error::new("a continuous joint may wrap; add --wrap never or --wrap short"))
                }
                None => check_timed(&path).map(|()| path).map_err(json::Error::new),
            }
        })?;
        let base = pose([&entry.position, &entry.rpy, &entry.quaternion_xyzw], Pose::IDENTITY)?;
        entry.prefix.check(checker.add_robot(prefix, &path.robot, base))?;
        let warnings = robot.warnings().iter().map(ToString::to_string).chain(path.warnings);
        self.warnings
            .extend(warnings.map(|warning| format!("robot {}: {warning}", quoted(prefix.as_bytes()))));
        self.robots.push(OtherRobot { prefix: prefix.clone(), robot: path.robot, base });
        self.trajectories.push(path.trajectory);
        self.late_starts.extend(path.unchecked_before);
        self.stamps.extend(path.stamp);
        Ok(())
    }

    fn add_obstacle(
        &mut self,
        entry: &ObstacleEntry,
        checker: &mut Checker,
        obstacle: Lookup,
    ) -> json::Result<()> {
        let name = entry.name.get()?;
        let refusal =
            |cause| entry.name.check(Err(json::Error::new(format!("{} {cause}", quoted(name.as_bytes())))));
        let Some((shape, mut last)) = obstacle(name) else {
            return refusal("is not the name of an obstacle");
        };
        if self.obstacles.contains(name) {
            return refusal("is given twice");
        }
        let trajectory = entry.poses.read(|all| {
            let timed = list(all, |it| {
                last = pose([&it.position, &it.rpy, &it.quaternion_xyzw], last)?;
                Ok((*it.time.get()?, last))
            })?;
            let (times, poses): (Vec<_>, Vec<_>) = timed.into_iter().unzip();
            Trajectory::through_poses(&times, &poses).map_err(json::Error::from)
        })?;
        checker.remove(name)?;
        checker.add_moving_obstacle(name, shape)?;
        self.obstacles.push(name.clone());
        self.trajectories.push(trajectory);
        Ok(())
    }

    /// The readings of a path, which is free only if all are: as written and then, if it may [wrap](Options::wrap), the
    /// short way round. Each has the values of all that moves after its own, from the earliest time of any to the latest.
    pub fn readings(&self, mut path: Waypoints) -> crate::Result<Vec<Waypoints>> {
        self.check_stamps(&path)?;
        let wrapped = std::mem::take(&mut path.wrapped);
        [path].into_iter().chain(wrapped).map(|path| self.beside(path)).collect()
    }

    fn beside(&self, mut path: Waypoints) -> crate::Result<Waypoints> {
        self.check_size(&path.trajectory)?;
        let Some(others) = self.trajectories.iter().cloned().reduce(|all, next| all.beside(&next)) else {
            return Ok(path);
        };
        check_timed(&path).map_err(Error::invalid)?;
        path.unchecked_before =
            self.late_starts.iter().copied().chain(path.unchecked_before).reduce(f64::max);
        let ends = |it: &Trajectory| [it.times()[0], it.times()[it.times().len() - 1]];
        let [start, end] = ends(&path.trajectory);
        let mut apart = self.trajectories.iter().map(ends).filter(|[from, to]| from < to && start < end);
        if let Some([from, to]) = apart.find(|&[from, to]| to < start || end < from) {
            path.warnings.push(format!(
                "the path takes from {start} s to {end} s, but something else moves from {from} s to {to} s; \
                 are they on the same clock?"
            ));
        }
        Ok(Waypoints { trajectory: path.trajectory.beside(&others), times: Some(path.clock.clone()), ..path })
    }

    /// A controller counts `time_from_start` from the stamp, but a stamp may also be only when a plan was made.
    fn check_stamps(&self, path: &Waypoints) -> crate::Result<()> {
        let all = Vec::from_iter(path.stamp.iter().chain(&self.stamps));
        match all.windows(2).find(|pair| pair[0] != pair[1]) {
            Some(pair) => Err(Error::invalid(format_args!(
                "the robots' paths have the stamps {} and {}, so a controller starts them at different times; \
                 set `header.stamp` to 0 in each, and count all `time_from_start` from one moment",
                pair[0], pair[1]
            ))),
            None => Ok(()),
        }
    }

    fn check_size(&self, own: &Trajectory) -> crate::Result<()> {
        if self.trajectories.is_empty() {
            return Ok(());
        }
        let all = self.trajectories.iter().chain([own]);
        let times = HashSet::<u64>::from_iter(all.clone().flat_map(Trajectory::times).map(|it| it.to_bits()));
        let (times, values) = (times.len(), all.map(Trajectory::width).sum::<usize>());
        let refusal = || {
            Error::invalid(format_args!(
                "{values} values move through {times} times, but the product may be at most {MOST_POLYNOMIALS}; \
                 check a part of the time, or fewer things"
            ))
        };
        (times.saturating_mul(values) <= MOST_POLYNOMIALS).then_some(()).ok_or_else(refusal)
    }

    /// The names of each robot's links, with its prefix.
    pub fn link_names(&self) -> Vec<String> {
        let names = |it: &OtherRobot| {
            Vec::from_iter(it.robot.description().links.iter().map(|link| it.prefix.clone() + &link.name))
        };
        self.robots.iter().flat_map(names).collect()
    }

    /// The poses of each robot's links and then of the obstacles, from their values alone.
    pub fn poses(&self, mut values: &[f64]) -> styk_robot::Result<Vec<Pose>> {
        let mut poses = Vec::new();
        for OtherRobot { robot, base, .. } in &self.robots {
            let own = values.split_off(..robot.variables().len()).unwrap_or_default();
            for pose in robot.link_poses(own)? {
                poses.push(base.compose(&pose)?);
            }
        }
        for &[x, y, z, roll, pitch, yaw] in values.as_chunks().0 {
            poses.push(Pose::from_rpy([x, y, z], [roll, pitch, yaw])?);
        }
        Ok(poses)
    }
}

/// A robot that stands still needs no time.
fn check_timed(path: &Waypoints) -> Result<(), &'static str> {
    let needs =
        "beside other things that move, a path needs a time for each waypoint, later than the one before";
    (path.is_timed() || path.configurations.len() == 1).then_some(()).ok_or(needs)
}

/// What is left out stays as it is in `last`.
fn pose([position, rpy, quaternion]: [&Key<Vec<f64>>; 3], last: Pose) -> json::Result<Pose> {
    rpy.excludes(quaternion)?;
    let position: [f64; 3] = position.optional(vector)?.unwrap_or(last.position());
    let by_rpy = rpy.optional(|angles| Ok(Pose::from_rpy(position, vector::<3>(angles)?)?))?;
    let by_quaternion =
        quaternion.optional(|it| Ok(Pose::from_quaternion_xyzw(position, vector::<4>(it)?)?))?;
    Ok(by_rpy.or(by_quaternion).unwrap_or(last.with_position(position)?))
}
