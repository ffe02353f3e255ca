//! `styk path`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use styk_io::path::{Fixed, Interpolation, Options, Report, Wrap, check_with};
use styk_io::{Inputs, Length, UnitRule};

use super::outputs::check_outputs;
use super::path_cell::CellArguments;
use super::robot_options::RobotOptions;
use crate::error::{Error, Result, warn};
use crate::html::motion_page;
use crate::path_text;

const HELP: &str = "\
PATH has a header of joint names and a row for each waypoint, in radians and metres; a time column is optional.
It may also be a ROS trajectory, as JSON or YAML. Between points that have velocities the joints follow the splines
of ROS's joint_trajectory_controller, and otherwise they move at constant rates. All of that motion is checked.
A LENGTH is in metres, or has its own unit, as in 5mm. In a pattern, * is any text and ? any character.

The exit status is 0 if the path is proven free, 1 if it is not (as when no pair can be tested), and 2 after an error.

Examples, in examples/arm:
  styk path arm.urdf hit.csv --srdf arm.srdf --obstacles cell.json --allow base table --html path.html
  styk path arm.urdf free.csv --srdf arm.srdf --obstacles cell.json --allow base table --clearance 10mm";

/// Prove that a robot's path is free, or find its first contact
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// A URDF, xacro or MJCF file
    robot: PathBuf,

    /// The waypoints, as CSV, JSON or YAML
    path: PathBuf,

    /// Only to explain `--json FILE`
    #[arg(hide = true)]
    surplus: Option<PathBuf>,

    /// Take the pairs of links that may touch from this file [default: the neighbours of each joint]
    #[arg(long, value_name = "FILE")]
    srdf: Option<PathBuf>,

    /// JSON scenes, mesh files, assemblies or folders, in the frame of the robot's root
    #[arg(long, value_name = "FILES", num_args = 1..)]
    obstacles: Vec<PathBuf>,

    /// The unit of mesh files that state none or a wrong one: um, mm, cm, m, in or ft
    #[arg(long, value_name = "[FILE=]UNIT")]
    unit: Vec<UnitRule>,

    /// No tested pair may come this near [default: 0]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    clearance: Option<Length>,

    /// Let the links and obstacles that match these two patterns touch; may be repeated
    #[arg(long, num_args = 2, value_names = ["PATTERN", "PATTERN"])]
    allow: Vec<String>,

    #[command(flatten)]
    cell: CellArguments,

    /// Hold a joint that the path lacks, as in grip=20mm or '*=0', or those of a named state; may be repeated
    #[arg(long, value_name = "JOINT=VALUE", value_delimiter = ',')]
    fixed: Vec<Fixed>,

    /// Where the robot rests at time 0, if the first point is later; may be repeated
    #[arg(long, value_name = "JOINT=VALUE", value_delimiter = ',')]
    start: Vec<Fixed>,

    /// The curve through the waypoints: ros, linear, or a spline that is cubic (from rest to rest) or natural
    #[arg(long, value_name = "KIND", default_value = "ros")]
    interpolation: Interpolation,

    /// Whether a continuous joint takes a step of over half a turn the short way: short or never [default: prove both]
    #[arg(long, value_name = "WAY")]
    wrap: Option<Wrap>,

    /// A JSON file of obstacles that move on the path's clock, and of other robots with their paths
    #[arg(long, value_name = "FILE")]
    moving: Option<PathBuf>,

    /// Pass over the path's columns that match; may be repeated
    #[arg(long, value_name = "PATTERN")]
    skip_column: Vec<String>,

    /// Angles that state no unit are in degrees
    #[arg(long)]
    degrees: bool,

    /// How closely the least clearance of a free path is found [default: 0.1mm]
    #[arg(long, value_name = "LENGTH")]
    accuracy: Option<Length>,

    /// Print JSON in place of the text, or write it to a file
    #[arg(long, value_name = "FILE", require_equals = true)]
    json: Option<Option<PathBuf>>,

    /// Also write a report with a 3D view and a time slider: one file that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    reading: RobotOptions,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        if self.surplus.is_some() {
            return Err(Error::new(
                "one file too many: obstacles follow --obstacles, and a report is named as in --json=FILE",
            ));
        }
        if self.degrees && self.reading.locks_off_zero() {
            return Err(Error::new("--lock takes radians, so it does not go with --degrees; use --fixed"));
        }
        let obstacles = Inputs::list(&Vec::from_iter(self.obstacles.iter().chain(self.cell.files())), &[])?;
        let inputs = obstacles.paths().chain([&self.robot, &self.path]);
        check_outputs(
            inputs.chain(&self.srdf).chain(&self.moving),
            &[("json", self.json.iter().flatten().next()), ("html", self.html.as_ref())],
        )?;
        let report = self.check()?;
        match self.write(&report) {
            // The verdict stands even if nobody reads to the end.
            Ok(()) | Err(Error::ClosedPipe) => Ok(u8::from(!report.verdict.is_free()).into()),
            Err(error) => Err(error),
        }
    }

    fn check(&self) -> Result<Report> {
        let robot = self.reading.files(&self.robot, self.srdf.as_ref()).load()?;
        let mut options = Options::default();
        (options.obstacles, options.units) = (self.obstacles.clone(), self.unit.clone());
        (options.fixed, options.skipped_columns) = (self.fixed.clone(), self.skip_column.clone());
        (options.start, options.interpolation, options.wrap) =
            (self.start.clone(), self.interpolation, self.wrap);
        (options.clearance, options.accuracy) = (self.clearance, self.accuracy);
        (options.allowed, options.degrees) = (self.allow.as_chunks().0.to_vec(), self.degrees);
        options.moving = self.moving.clone();
        self.cell.add_to(&mut options)?;
        let mut report = check_with(&robot, &self.path, &options, &mut |warning| warn(warning))?;
        let sources = [&self.robot, &self.path].into_iter().chain(&self.srdf).chain(&self.obstacles);
        report.sources = sources
            .chain(self.cell.files())
            .chain(&self.moving)
            .map(|file| file.display().to_string())
            .collect();
        Ok(report)
    }

    /// Files first, so that a closed pipe cannot cost one.
    fn write(&self, report: &Report) -> Result<()> {
        if let Some(path) = &self.html {
            styk_io::write_by_rename(path, &motion_page(report, self.allow.as_chunks().0)?)
                .map_err(Error::new)?;
        }
        if let Some(Some(path)) = &self.json {
            styk_io::write_by_rename(path, report.to_json().as_bytes()).map_err(Error::new)?;
        }
        let printed = if self.json == Some(None) { report.to_json() } else { path_text::render(report) };
        io::stdout().write_all(printed.as_bytes()).map_err(Error::writing)
    }
}
