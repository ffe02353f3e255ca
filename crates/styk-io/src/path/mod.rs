//! Checks a robot's path from a CSV, JSON or YAML file, with the verdict and the warnings of `styk path`.
//!
//! ```no_run
//! let robot = styk_io::Urdf::new("arm.urdf").srdf("arm.srdf").load()?;
//! let mut options = styk_io::path::Options::default();
//! options.obstacles.push("cell.json".into());
//! let report = styk_io::path::check(&robot, "hit.csv", &options)?;
//! println!("{}, with {} warnings", report.verdict.name(), report.warnings.len());
//! # Ok::<(), styk_io::Error>(())
//! ```

mod base;
mod columns;
mod file;
mod fixed;
mod interpolation;
mod moving;
mod obstacles;
mod pairs;
mod reading;
mod report;
mod verdict;
mod warnings;
mod waypoints;

use std::path::{Path, PathBuf};

use styk_robot::Robot;

pub use fixed::Fixed;
pub use interpolation::Interpolation;
pub use moving::{Moving, OtherRobot};
pub use obstacles::{Load, Obstacles};
pub use report::Report;
pub use styk_robot::Wrap;
pub use verdict::{Event, Verdict};
pub use waypoints::{Moment, Waypoints};

use crate::{Error, Length, Result, UnitRule, UpRule};
use pairs::metres;

/// In metres.
const DEFAULT_ACCURACY: f64 = 1e-4;

/// The options of `styk path`. Messages call them by the command's names. In a pattern, `*` is any text and `?` any
/// character.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// JSON scenes, mesh files or folders, in the frame of the robot's root link.
    pub obstacles: Vec<PathBuf>,
    /// The units of obstacle meshes that state none, or a wrong one.
    pub units: Vec<UnitRule>,
    /// The up-axes of mesh files. One that states another axis than z, as glTF does, needs one.
    pub up: Vec<UpRule>,
    /// Patterns for the meshes that are surfaces, and not solid.
    pub surfaces: Vec<String>,
    /// Links, each with a file or a folder of the bodies that it carries, in its frame.
    pub attached: Vec<(String, PathBuf)>,
    /// The gap that tested pairs must keep. By default it is the greatest that a scene asks for, or 0.
    pub clearance: Option<Length>,
    /// Pairs of patterns for the links and obstacles that may touch.
    pub allowed: Vec<[String; 2]>,
    /// Likewise, for those that are tested although the robot's description lets them touch.
    pub forbidden: Vec<[String; 2]>,
    /// Likewise, for those that rest on an obstacle, each with the depth to which it may sink.
    pub resting: Vec<([String; 2], Length)>,
    /// The gap within the robot and its loads, in place of `clearance`.
    pub self_clearance: Option<Length>,
    /// Pairs of patterns, each with a gap of its own.
    pub pair_clearances: Vec<([String; 2], Length)>,
    /// Values for the joints that the path lacks.
    pub fixed: Vec<Fixed>,
    /// Where the robot rests at time 0, before a first point that is later.
    pub start: Vec<Fixed>,
    /// The curve through the waypoints.
    pub interpolation: Interpolation,
    /// How a continuous joint takes a step of more than half a turn. By default both ways must be free.
    pub wrap: Option<Wrap>,
    /// A JSON file of the obstacles that move on the path's clock, and of other robots with their paths.
    pub moving: Option<PathBuf>,
    /// Patterns for the columns to pass over.
    pub skipped_columns: Vec<String>,
    /// Whether angles that state no unit are in degrees.
    pub degrees: bool,
    /// How closely the least clearance of a free path is found; 0.1 mm by default.
    pub accuracy: Option<Length>,
}

/// Proves that the path in this file is free, or finds its first contact.
pub fn check(robot: &Robot, file: impl AsRef<Path>, options: &Options) -> Result<Report> {
    check_with(robot, file.as_ref(), options, &mut |_| {})
}

/// As [`check`], but also hands each warning to `warn` before the proof, which a path in the wrong unit makes slow.
pub fn check_with(
    robot: &Robot,
    file: &Path,
    options: &Options,
    warn: &mut dyn FnMut(&str),
) -> Result<Report> {
    let path = Waypoints::read(file, robot, options)?;
    let (robot, mut obstacles) = (&path.robot.clone(), Obstacles::read(options)?);
    let clearance = options.clearance.map_or(Ok(obstacles.clearance), metres)?;
    let accuracy = options.accuracy.map_or(Ok(DEFAULT_ACCURACY), metres)?;
    let mut checker = obstacles.checker(robot, options)?;
    checker.require_clearance(clearance).map_err(Error::invalid)?;
    let about_robot = Vec::from_iter(robot.warnings().iter().map(ToString::to_string));
    let all_warnings = |path: &Waypoints| [&about_robot[..], &path.warnings, &obstacles.warnings].concat();
    let readings = obstacles.moving.readings(path)?;
    let early = all_warnings(&readings[0]);
    early.iter().for_each(|warning| warn(warning));
    let required = pairs::least_clearance(options, clearance)?;
    let (verdict, path) = Verdict::of_all(&checker, readings, required, accuracy).map_err(Error::invalid)?;
    if matches!(verdict, Verdict::Free(..)) {
        obstacles.check_start(&checker, &path.trajectory.configuration(0, 0.0))?;
    }
    let warnings = all_warnings(&path);
    warnings.iter().filter(|warning| !early.contains(warning)).for_each(|warning| warn(warning));
    let least = match &verdict {
        Verdict::Near(first) => first.least_too_near(&checker, &path, accuracy).map_err(Error::invalid)?,
        _ => None,
    };
    let files = [file].into_iter().chain(options.obstacles.iter().map(PathBuf::as_path));
    let files =
        files.chain(options.attached.iter().map(|(_, file)| file.as_path())).chain(options.moving.as_deref());
    let sources = [robot.description().name.clone()]
        .into_iter()
        .chain(files.map(|it| it.display().to_string()))
        .collect();
    Ok(Report {
        sources,
        robot: robot.clone(),
        obstacles,
        checker,
        path,
        clearance,
        verdict,
        least,
        warnings,
    })
}
