//! The `styk` command. It is a library only so that the Python package can hold it too, and has no API.
#![forbid(unsafe_code)]

mod answer;
mod commands;
mod error;
#[cfg(fuzzing)]
pub mod fuzzing;
mod html;
#[allow(dead_code)]
mod measures;
mod path_text;
mod picture;
mod pipeline;
mod queries;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;

pub use crate::commands::ClashFiles;
use crate::error::{Error, Result};

const MAX_THREADS: i64 = 1024;

const EXAMPLES: &str = "\
Examples:
  styk clash examples/gearbox.obj --unit mm --clearance 0.2
  styk path examples/arm/arm.urdf examples/arm/hit.csv --obstacles examples/arm/cell.json --allow base table
  styk distance examples/gear.obj examples/knot.stl --position-b 3,0,0
  styk distance box:1,1,1 sphere:0.5 --position-b -3,0,0 --json
  styk info examples/gear.obj
  styk query examples/queries.jsonl
  styk field examples/gear.obj -o gear.field --png gear.png
  styk explain examples/explain.json

`styk help COMMAND` says more. The exit status is 2 after an error.";

/// Do two shapes touch, and how far apart are they?
#[derive(Parser)]
#[command(name = "styk", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,

    /// Threads to use; no answer depends on it [default: one for each core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

/// Runs a command line, the program's name first. It takes the process as its own: it sets up rayon's
/// threads.
#[doc(hidden)]
pub fn main(arguments: Vec<OsString>) -> ExitCode {
    match Arguments::try_parse_from(arguments).map_or_else(|message| show(&message), run) {
        Ok(status) => status,
        // Whoever reads the output, `head` say, has seen enough.
        Err(Error::ClosedPipe) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {}", styk_io::text::printable(&error.to_string()));
            ExitCode::from(2)
        }
    }
}

/// Help, the version, or a mistake in the arguments.
fn show(message: &clap::Error) -> Result<ExitCode> {
    match (message.print(), message.use_stderr()) {
        (_, true) => Ok(ExitCode::from(2)),
        (printed, false) => printed.map(|()| ExitCode::SUCCESS).map_err(Error::writing),
    }
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(arguments.threads.map_or(0, usize::from))
        .build_global()
        .map_err(Error::no_threads)?;
    arguments.command.run()
}
