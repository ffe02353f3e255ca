//! `styk field`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use styk::{Field, FieldLayout};
use styk_io::scene::{FieldOptions, holes_warning};
use styk_io::text::printable;

use crate::error::{Error, Result};
use crate::picture::slice::Slice;

const EXAMPLES: &str = "\
Examples:
  styk field examples/gear.obj -o gear.field
  styk field examples/knot.stl -o knot.field --layout bsp --tolerance 0.01
  styk field gear.field --png gear.png --slice z=0";

/// Build and save the signed distance field of a mesh, or draw a slice of one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A mesh file, or a saved field to describe or draw
    #[arg(value_name = "MESH")]
    input: PathBuf,

    /// Save the field, with its mesh, in this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// grid, octree, bsp or voronoi (exact) [default: octree]
    #[arg(long)]
    layout: Option<FieldLayout>,

    /// The largest error, in the mesh's units [default: 1/200 of its longest side]
    #[arg(long, value_name = "LENGTH", allow_negative_numbers = true)]
    tolerance: Option<f64>,

    /// Refuse a tolerance whose cells would take more megabytes than this
    #[arg(long, value_name = "MB", default_value_t = Field::DEFAULT_MEMORY_LIMIT / 1_000_000)]
    memory_limit: usize,

    /// Draw a slice in this file: blue inside, orange outside, grey where the sign may jump
    #[arg(long, value_name = "FILE")]
    png: Option<PathBuf>,

    /// The plane to draw: x, y or z through the middle, or a place such as z=0.25 [default: z]
    #[arg(long, value_name = "PLANE", requires = "png")]
    slice: Option<Slice>,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        super::outputs::check_outputs(
            [&self.input],
            &[("field", self.output.as_ref()), ("png", self.png.as_ref())],
        )?;
        let options = FieldOptions::new(self.layout, self.tolerance);
        let field = if styk_io::is_field_file(&self.input) {
            options.check_unused().map_err(|cause| about(&self.input, &cause.to_string()))?;
            styk_io::load_field(&self.input)?
        } else {
            self.build(options)?
        };
        holes_warning(&field, &self.input).iter().for_each(crate::error::warn);
        let megabytes = field.memory_bytes() as f64 / 1e6;
        let mut report = format!("{}, tolerance {}, {megabytes:.2} MB\n", field.layout(), field.tolerance());
        if let Some(path) = &self.output {
            styk_io::save_field(&field, path).map_err(Error::new)?;
            report += &format!("saved in {}\n", printable(&path.to_string_lossy()));
        }
        if let Some(path) = &self.png {
            let (bytes, caption) = self.slice.unwrap_or_default().draw(&field)?;
            styk_io::write_by_rename(path, &bytes).map_err(Error::new)?;
            report += &format!("drawn in {}: {caption}\n", printable(&path.to_string_lossy()));
        }
        io::stdout().write_all(report.as_bytes()).map_err(Error::writing)?;
        Ok(ExitCode::SUCCESS)
    }

    /// Finds before a long build what would spoil it, or the input.
    fn build(&self, options: FieldOptions) -> Result<Field> {
        const STEPS: f64 = 1000.0;
        let mesh = styk_io::load_mesh(&self.input).map_err(Error::new)?;
        if self.output.is_none() && self.png.is_none() {
            return Err(Error::new("say where the field goes: -o FILE saves it, and --png FILE draws it"));
        }
        let style = ProgressStyle::with_template("building {wide_bar} {percent:>3}% {elapsed}");
        let bar = ProgressBar::new(STEPS as u64).with_style(style.map_err(Error::new)?);
        let progress = |done: f64| bar.set_position(bar.position().max((done * STEPS) as u64));
        let (layout, tolerance) = options.resolve(&mesh);
        let builder = Field::builder(tolerance).layout(layout).progress(&progress);
        let field = builder.memory_limit(self.memory_limit.saturating_mul(1_000_000)).build(&mesh);
        bar.finish_and_clear();
        field.map_err(Error::new)
    }
}

fn about(path: &Path, cause: &str) -> Error {
    Error::new(format_args!("{}: {cause}", path.display()))
}
