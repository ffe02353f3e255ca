//! `styk approximate`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use styk::approximate::Approximator;
use styk_io::approximate::{Approximation, Kind, Subject};
use styk_io::text::{counted, printable};

use super::outputs::check_outputs;
use super::robot_options::RobotOptions;
use crate::error::{Error, Result, warn};
use crate::html::{bound_text, cover_page, cover_text};

const HELP: &str = "\
The pieces or spheres hold every point of the solid, and none of their points is farther from it than the
error that is printed. That error is a proven bound. For a robot, the options hold for each link.

Examples:
  styk approximate examples/gear.obj -o gear-pieces.obj --html gear.html
  styk approximate examples/knot.stl --at-most 16 -o knot.glb
  styk approximate examples/arm/arm.urdf --spheres --tolerance 0.02 -o arm.yml";

/// Cover a mesh or a robot with convex pieces or spheres, to a proven error
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// A mesh file, or a robot in URDF, xacro or MJCF
    #[arg(value_name = "MESH|ROBOT")]
    input: PathBuf,

    /// Write .obj, .glb, .urdf, .xml (MJCF) or .yml (cuRobo's spheres); may be repeated
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// Use spheres in place of convex pieces
    #[arg(long)]
    spheres: bool,

    /// How far they may stand out, in the mesh's units or a robot's metres [default: 2 % of the longest side]
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    tolerance: Option<f64>,

    /// Use no more than this many, even if the error is then above the tolerance
    #[arg(long, value_name = "N")]
    at_most: Option<usize>,

    /// Multiply a mesh's numbers by this, such as 0.001 for millimetres to metres
    #[arg(long, value_name = "FACTOR", allow_negative_numbers = true)]
    scale: Option<f64>,

    /// Cover only a mesh's triangles, and not what they enclose
    #[arg(long)]
    surface: bool,

    /// Write a page with a 3D view of the result
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    #[command(flatten)]
    reading: RobotOptions,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        check_outputs([&self.input], &[("html", self.html.as_ref())])?;
        let is_mesh = styk_io::is_mesh_file(&self.input);
        let subject = match is_mesh {
            true => Subject::mesh(&self.input, self.scale, self.surface)?,
            false if self.scale.is_some() || self.surface => {
                return Err(Error::new("--scale and --surface are for a mesh file, and not for a robot"));
            }
            false => Subject::robot(&self.reading.files(&self.input, None))?,
        };
        let kind = if self.spheres { Kind::Spheres } else { Kind::Convex };
        self.output.iter().try_for_each(|path| subject.check_output(kind, path))?;
        let found = self.approximate(&subject, kind)?;
        found.warnings.iter().for_each(warn);
        let mut report = self.report(&found, if is_mesh { "" } else { " m" });
        for path in &self.output {
            found.save(path)?;
            let _ = writeln!(report, "saved in {}", printable(&path.to_string_lossy()));
        }
        if let Some(path) = &self.html {
            styk_io::write_by_rename(path, &cover_page(&found, &self.input, is_mesh).map_err(Error::new)?)?;
            let _ = writeln!(report, "drawn in {}", printable(&path.to_string_lossy()));
        }
        io::stdout().write_all(report.as_bytes()).map_err(Error::writing)?;
        Ok(ExitCode::SUCCESS)
    }

    fn approximate<'a>(&self, subject: &'a Subject, kind: Kind) -> Result<Approximation<'a>> {
        const STEPS: f64 = 1000.0;
        let options = self.tolerance.into_iter().fold(Approximator::new(), Approximator::tolerance);
        let options = self.at_most.into_iter().fold(options, Approximator::at_most);
        let style = ProgressStyle::with_template("covering {wide_bar} {percent:>3}% {elapsed}");
        let bar = ProgressBar::new(STEPS as u64).with_style(style.map_err(Error::new)?);
        let progress = |done: f64| bar.set_position(bar.position().max((done * STEPS) as u64));
        let found = subject.approximate(kind, options, &progress);
        bar.finish_and_clear();
        Ok(found?)
    }

    fn report(&self, found: &Approximation, unit: &str) -> String {
        let mut report = String::new();
        for link in &found.links {
            let _ = writeln!(report, "{}: {}", printable(&link.name), cover_text(link, unit));
        }
        let error = found.links.iter().map(|link| link.error).fold(0.0, f64::max);
        if found.links.len() > 1 {
            let count = found.links.iter().map(|link| link.pieces.len() + link.spheres.len()).sum();
            let count = counted(count, if self.spheres { "sphere" } else { "piece" });
            let _ = writeln!(report, "in all: {count}, error at most {}{unit}", bound_text(error));
        }
        if let Some(tolerance) = self.tolerance.filter(|&tolerance| error > tolerance) {
            warn(format!("--at-most leaves the error above the tolerance of {tolerance}{unit}"));
        }
        report
    }
}
