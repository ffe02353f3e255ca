//! `styk clash`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use styk_io::clash::{Baseline, Check, Parts, Report, Rules};
use styk_io::text::printable;
use styk_io::{Inputs, Length, UnitRule};

use super::{ClashFiles, clash_movement, clash_table};
use crate::error::{Error, Result};

const HELP: &str = "\
FILES are meshes or assemblies (OBJ, STL, PLY, OFF, glTF, GLB, COLLADA, 3MF), folders of them, or JSON scenes.
A LENGTH is in the report's unit, or has its own, as in 0.5mm. In a pattern, * is any text and ? any character.

The exit status is 0 if all is clear, and 2 after an error. It is 1 for a contained part, a clash or a broken
clearance, and if something could not be checked.

Examples:
  styk clash examples/gearbox.obj --unit mm --clearance 0.2 --allow-touch --html report.html
  styk clash parts/ --ignore 'bolt*' 'nut*' --json=known.json
  styk clash parts/ --baseline known.json
  styk clash hinge.glb --move 'lid*' --turn 120 --axis pin
  styk clash pipes.glb --against frame.glb --clearance 25mm
  styk clash structure.ifc services.ifc --rules rules.toml --bcf clashes.bcf";

/// Find the parts of an assembly that overlap, touch or come too near
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// Mesh files, assemblies, folders or JSON scenes
    #[arg(required = true)]
    files: Vec<PathBuf>,

    /// Check FILES only against these, and neither set within itself
    #[arg(long, value_name = "FILES", num_args = 1..)]
    against: Vec<PathBuf>,

    /// Parts that are apart by less than this are a fault [default: 0]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    clearance: Option<Length>,

    /// Parts that touch keep the clearance, as mating faces are meant to
    #[arg(long)]
    allow_touch: bool,

    /// An overlap or a gap of at most this is a touch [default: each pair's own rounding]
    #[arg(long, value_name = "LENGTH", allow_hyphen_values = true)]
    touch: Option<Length>,

    /// Judge the facets themselves, as a 3D printer makes them, and not the round surfaces they stand for
    #[arg(long)]
    facets: bool,

    /// Make each body of a part a part of its own
    #[arg(long)]
    split: bool,

    /// A TOML file that says which sets of parts meet, and what each pairing must keep to
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,

    /// The unit of files that state none or a wrong one: um, mm, cm, m, in or ft
    #[arg(long, value_name = "[FILE=]UNIT")]
    unit: Vec<UnitRule>,

    /// Skip the pairs whose names match these two patterns; may be repeated
    #[arg(long, num_args = 2, value_names = ["PATTERN", "PATTERN"])]
    ignore: Vec<String>,

    /// Check only the pairs whose names match these two patterns; may be repeated
    #[arg(long, num_args = 2, value_names = ["PATTERN", "PATTERN"])]
    only: Vec<String>,

    /// An earlier report from --json: only findings that are new or worse fail
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// List every harmless finding, open part and unchecked part in the table, however many
    #[arg(long)]
    all: bool,

    /// Print JSON in place of the table, or write it to a file
    #[arg(long, value_name = "FILE", require_equals = true)]
    json: Option<Option<PathBuf>>,

    /// Print CSV in place of the table, or write it to a file
    #[arg(long, value_name = "FILE", require_equals = true)]
    csv: Option<Option<PathBuf>>,

    /// Also write a report with a 3D view: one file that works offline
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,

    /// Also write the faults as BCF 2.1 topics, for BIM tools
    #[arg(long, value_name = "FILE")]
    bcf: Option<PathBuf>,

    #[command(flatten)]
    movement: clash_movement::Arguments,
}

impl Arguments {
    pub fn run(mut self) -> Result<ExitCode> {
        self.take_outputs_from_files();
        let inputs = Inputs::list(&self.files, &self.against)?;
        if (&self.json, &self.csv) == (&Some(None), &Some(None)) {
            return Err(Error::new("only one of --json and --csv can be printed; write one with --csv=FILE"));
        }
        let files = ClashFiles([
            self.json.clone().flatten(),
            self.csv.clone().flatten(),
            self.html.clone(),
            self.bcf.clone(),
        ]);
        files.check(&inputs, self.baseline.as_ref(), self.rules.as_ref())?;
        let check = self.check()?;
        let parts = Parts::read_with_progress(&inputs, &self.unit, &progress_bar("reading ")?)?;
        let report = {
            let step = progress_bar("checking")?;
            check.run_with_progress(parts, &|_, all| step(all))?
        };
        // Files first, so that a closed pipe cannot cost one.
        files.write(&report)?;
        match self.print(&report) {
            // The verdict stands even if nobody reads to the end.
            Ok(()) | Err(Error::ClosedPipe) => Ok(u8::from(report.failures() > 0).into()),
            Err(error) => Err(error),
        }
    }

    /// `--json FILE` is `--json=FILE` where the file cannot be an input: `--json scene.json` prints.
    fn take_outputs_from_files(&mut self) {
        let words = Vec::from_iter(std::env::args_os().map(PathBuf::from));
        for (format, target) in [("json", &mut self.json), ("csv", &mut self.csv)] {
            let option = PathBuf::from(format!("--{format}"));
            let next = words.iter().skip_while(|&word| *word != option).nth(1);
            let is_new = |path: &Path| path.metadata().map_or(true, |file| file.len() == 0);
            let is_output = |path: &PathBuf| {
                path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(format))
                    && (format == "csv" || is_new(path) || Baseline::read(path).is_ok())
            };
            let place = self.files.iter().position(|path| Some(path) == next && is_output(path));
            if let Some(place) = place.filter(|_| self.files.len() > 1) {
                let path = self.files.remove(place);
                if format == "json" && is_new(&path) {
                    // It may be a scene whose name is mistyped.
                    let name = path.display();
                    _ = writeln!(
                        io::stderr(),
                        "note: {name} is no scene, so it is taken for the report's name"
                    );
                }
                *target = Some(Some(path));
            }
        }
    }

    fn check(&self) -> Result<Check> {
        let mut check = Check::default();
        (check.clearance, check.touch) = (self.clearance, self.touch);
        [check.only, check.ignore] = [&self.only, &self.ignore].map(|patterns| {
            patterns.as_chunks().0.iter().map(|[a, b]| [a.as_str().into(), b.as_str().into()]).collect()
        });
        (check.allow_touch, check.facets, check.split) = (self.allow_touch, self.facets, self.split);
        check.rules = self.rules.as_ref().map(Rules::read).transpose()?;
        check.baseline = self.baseline.as_ref().map(Baseline::read).transpose()?;
        check.movement = self.movement.movement();
        Ok(check)
    }

    fn print(&self, report: &Report) -> Result<()> {
        let show = |text: &[u8]| io::stdout().write_all(text).map_err(Error::writing);
        let data = match (&self.json, &self.csv) {
            (Some(None), _) => report.to_json().into_bytes(),
            (_, Some(None)) => report.to_csv(),
            _ => return show(clash_table::render(report, &report.meshes()?, self.all).as_bytes()),
        };
        let notes = report.notes.iter().chain(&report.unchecked);
        notes.for_each(|note| _ = writeln!(io::stderr(), "note: {}", printable(note)));
        show(&data)
    }
}

/// Takes one of so many steps at each call. It shows only on a terminal, and is cleared when it is dropped.
fn progress_bar(task: &str) -> Result<impl Fn(usize) + Sync> {
    let style = ProgressStyle::with_template(&format!("{task} {{wide_bar}} {{percent:>3}}% {{elapsed}}"));
    let bar =
        ProgressBar::new(1).with_style(style.map_err(Error::new)?).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(std::time::Duration::from_millis(200));
    Ok(move |steps| {
        bar.set_length(steps as u64);
        bar.inc(1);
    })
}
