//! `styk query`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use styk_io::scene::Files;

use crate::error::{Error, Result};
use crate::{pipeline, queries};

const HELP: &str = r#"Each line is a query, with an optional "id" that its answer repeats:
  {"id":1,"query":"distance","a":{"type":"mesh","file":"gear.obj"},"b":{"type":"sphere","radius":0.5,"position":[3,0,0]}}

Between bodies "a" and "b":
  intersect        do they meet?
  distance         how far apart, and where? Takes "accuracy" and "max_distance"
  within           are they at most "distance" apart?
  pairs            which triangles or parts meet?
  contacts         where do they touch? Takes "max_distance"
  separating_axis  along which axis are they farthest apart?
  deepest_point    which point of one is deepest in the other, a field?
  sweep            when do they first meet, each on its way "to" another pose?

On one body "a":
  raycast          where does the ray from "origin" along "direction" first meet it? Takes "max_time", "faces"
  project          which of its points is nearest to "point"?

On a mesh "a":
  info             how large is it, and is it closed?
  self_pairs       which of its own triangles meet?
  near_pairs       which of its vertices, edges and faces are within "distance"?
  deform           when does it first meet itself, on its way "to" other vertices?

Others:
  vertex_face      when does a vertex meet a triangle, as four points go from "start" to "end"?
  edge_edge        the same for two edges
  clash            which of the named "parts" overlap, touch or come too near? Takes "touch" and "clearance"
  robot_sweep      when does the robot of a "urdf" first touch, moving "from" some joint values "to" others?

Any query takes "volume", "arity" and "build" for its meshes' trees, and "stats":true for counts of its work.

A line that cannot be answered gives {"id":…,"line":N,"error":"…"}; the run goes on and exits with 2.
Paths in a query start from the query file's folder. The format is in docs/query-format.md.

Examples:
  styk query examples/queries.jsonl
  my-program | styk query - > answers.jsonl"#;

/// Answer queries in JSON Lines, one answer a line, in order
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// The file of queries, or - for standard input
    file: PathBuf,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let unreadable =
            |error| Error::new(format_args!("{}: cannot read the file: {error}", self.file.display()));
        let input: Box<dyn Read + Send> = match self.is_standard_input() {
            true => Box::new(io::stdin()),
            false => Box::new(File::open(&self.file).map_err(unreadable)?),
        };
        let files = Files::new(self.folder());
        let answer = move |number, text: &[u8]| queries::answer_line(number, text, &files);
        let tally = pipeline::run(input, io::stdout().lock(), rayon::current_num_threads(), answer)?;
        match (tally.read_error, tally.first_failure) {
            (Some(error), _) => Err(unreadable(error)),
            (None, Some(line)) => Err(Error::new(format_args!(
                "{} of {} queries failed, the first on line {line}; their answers say why",
                tally.failures, tally.lines
            ))),
            (None, None) => Ok(ExitCode::SUCCESS),
        }
    }

    fn is_standard_input(&self) -> bool {
        matches!(self.file.to_str(), Some("-" | "/dev/stdin"))
    }

    /// Pipes, such as a shell's `<(…)`, have no folder of their own, and use the working one.
    fn folder(&self) -> &Path {
        self.file
            .parent()
            .filter(|_| !self.is_standard_input() && self.file.is_file())
            .unwrap_or(Path::new(""))
    }
}
