//! The subcommands. Each is a file with its arguments and a `run`.

mod approximate;
mod clash;
mod clash_files;
mod clash_movement;
mod clash_table;
mod distance;
mod explain;
mod field;
mod info;
mod operands;
mod outputs;
mod path;
mod path_cell;
mod query;
mod robot_options;
mod srdf;
mod tune;

use std::process::ExitCode;

pub use clash_files::ClashFiles;

use crate::error::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    Clash(Box<clash::Arguments>),
    Path(Box<path::Arguments>),
    Srdf(srdf::Arguments),
    Distance(Box<distance::Arguments>),
    Info(info::Arguments),
    Query(query::Arguments),
    Tune(tune::Arguments),
    Explain(Box<explain::Arguments>),
    Field(field::Arguments),
    Approximate(Box<approximate::Arguments>),
}

impl Command {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Clash(arguments) => arguments.run(),
            Self::Path(arguments) => arguments.run(),
            Self::Srdf(arguments) => arguments.run(),
            Self::Distance(arguments) => arguments.run(),
            Self::Info(arguments) => arguments.run(),
            Self::Query(arguments) => arguments.run(),
            Self::Tune(arguments) => arguments.run(),
            Self::Field(arguments) => arguments.run(),
            Self::Approximate(arguments) => arguments.run(),
            Self::Explain(arguments) => arguments.run(),
        }
    }
}
