//! The options of `styk path` that describe the cell and its pairs.

use std::path::PathBuf;

use styk_io::path::Options;
use styk_io::{Length, UpRule};

use crate::error::{Error, Result};

#[derive(clap::Args)]
pub struct CellArguments {
    /// The axis of mesh files that points up: x, y or z. glTF needs it
    #[arg(long, value_name = "[FILE=]AXIS")]
    up: Vec<UpRule>,

    /// Closed meshes that match are surfaces and not solid, as a room is; may be repeated
    #[arg(long, value_name = "PATTERN")]
    surface: Vec<String>,

    /// Fix the bodies of a mesh file or a JSON scene to a link, in its frame; may be repeated
    #[arg(long, num_args = 2, value_names = ["LINK", "FILE"])]
    attach: Vec<PathBuf>,

    /// The clearance within the robot and its loads [default: --clearance]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    self_clearance: Option<Length>,

    /// Test the pairs that match, with a clearance of their own; may be repeated
    #[arg(long, num_args = 3, value_names = ["PATTERN", "PATTERN", "LENGTH"])]
    pair_clearance: Vec<String>,

    /// Test the pairs that match, though the robot's files let them touch; may be repeated
    #[arg(long, num_args = 2, value_names = ["PATTERN", "PATTERN"])]
    forbid: Vec<String>,

    /// Let a load or a link rest on an obstacle, and sink this far into it; may be repeated
    #[arg(long, num_args = 3, value_names = ["PATTERN", "PATTERN", "LENGTH"])]
    resting: Vec<String>,
}

impl CellArguments {
    /// The files and folders of the loads.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.attach.iter().skip(1).step_by(2)
    }

    pub fn add_to(&self, options: &mut Options) -> Result<()> {
        let load = |[link, file]: &[PathBuf; 2]| (link.display().to_string(), file.clone());
        options.attached = self.attach.as_chunks().0.iter().map(load).collect();
        (options.up, options.surfaces) = (self.up.clone(), self.surface.clone());
        (options.self_clearance, options.forbidden) =
            (self.self_clearance, self.forbid.as_chunks().0.to_vec());
        options.pair_clearances = with_lengths("--pair-clearance", &self.pair_clearance)?;
        options.resting = with_lengths("--resting", &self.resting)?;
        Ok(())
    }
}

fn with_lengths(option: &str, words: &[String]) -> Result<Vec<([String; 2], Length)>> {
    let read = |[a, b, length]: &[String; 3]| {
        let length = length.parse().map_err(|cause| Error::new(format_args!("{option}: {cause}")))?;
        Ok(([a.clone(), b.clone()], length))
    };
    words.as_chunks().0.iter().map(read).collect()
}
