//! `styk srdf`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use styk_io::SrdfWriter;

use super::outputs::check_outputs;
use super::robot_options::RobotOptions;
use crate::error::{Error, Result, warn};

const HELP: &str = "\
The SRDF disables the pairs of links that are adjacent, always in contact, or proven not to touch
for any values within the joint limits.

Example:
  styk srdf examples/arm/arm.urdf -o arm.srdf";

/// Write an SRDF with the pairs of a robot's links that need no test
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// A URDF, xacro or MJCF file
    robot: PathBuf,

    /// Write to this file [default: print]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How many random configurations to try
    #[arg(long, value_name = "N", default_value_t = SrdfWriter::default().samples)]
    samples: usize,

    /// Also disable the pairs that touch in no sample, without a proof, as MoveIt's Setup Assistant does
    #[arg(long)]
    allow_unproven: bool,

    /// Also disable the pairs that touch with all joints at zero, though they can part
    #[arg(long)]
    allow_at_zero: bool,

    #[command(flatten)]
    reading: RobotOptions,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        check_outputs([&self.robot], &[("srdf", self.output.as_ref())])?;
        let robot = self.reading.files(&self.robot, None).load()?;
        robot.warnings().iter().map(ToString::to_string).for_each(warn);
        let mut writer = SrdfWriter::default();
        (writer.samples, writer.proven_only, writer.allow_at_zero) =
            (self.samples, !self.allow_unproven, self.allow_at_zero);
        let (text, warnings) = writer.write(&robot)?;
        warnings.iter().for_each(warn);
        match &self.output {
            Some(path) => styk_io::write_by_rename(path, text.as_bytes()).map_err(Error::new)?,
            None => io::stdout().write_all(text.as_bytes()).map_err(Error::writing)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
