//! `styk info`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use rayon::prelude::*;
use styk::Mesh;
use styk_io::text::printable;
use styk_io::{Assembly, MeshData, Unit};

use super::distance::{rounded, vector};
use crate::answer::Answer;
use crate::error::{Error, Result};
use crate::measures::Measures;

const HELP: &str = "\
FILE is OBJ, STL, PLY, OFF, glTF, GLB, COLLADA or 3MF.

Examples:
  styk info examples/gear.obj
  styk info examples/knot.stl --json";

/// List a mesh file's parts, with their sizes and whether they are closed
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Arguments {
    /// A mesh or an assembly
    file: PathBuf,

    /// Print one line of JSON, with all digits and each part's box
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        if self.file.is_file() && styk_io::is_field_file(&self.file) {
            let file = self.file.display();
            return Err(Error::new(format_args!(
                "{file}: this is a saved field; `styk field` describes those"
            )));
        }
        let assembly = styk_io::read_assembly(&self.file).map_err(Error::new)?;
        let report = Report::of(assembly)
            .map_err(|error| Error::new(format_args!("{}: {error}", self.file.display())))?;
        let output = if self.json { report.json() } else { report.readable().into_bytes() };
        io::stdout().write_all(&output).map_err(Error::writing)?;
        Ok(ExitCode::SUCCESS)
    }
}

struct Report {
    assembly: Assembly,
    parts: Vec<Measures>,
    whole: Measures,
    /// For each geometry, how many pairs of its own triangles meet, unless that is too costly to tell.
    self_pairs: Vec<Option<usize>>,
}

impl Report {
    fn of(assembly: Assembly) -> Result<Self, styk::Error> {
        let volumes: Vec<_> =
            assembly.geometries.par_iter().map(|geometry| volume(geometry.clone())).collect();
        let volumes = volumes.into_iter().collect::<Result<Vec<_>, _>>()?;
        let measure = |part: &styk_io::Part| {
            let MeshData { vertices, triangles, .. } = &assembly.geometries[part.geometry];
            let vertices: Vec<_> = vertices.iter().map(|&vertex| part.place(vertex)).collect();
            Measures::of(&vertices, triangles, volumes[part.geometry].map(|it| it * part.determinant().abs()))
        };
        let parts: Vec<_> = assembly.parts.par_iter().map(measure).collect();
        let mut whole = parts.iter().copied().reduce(Measures::with).unwrap_or(Measures::NOTHING);
        if parts.len() > 1 {
            whole.volume = assembly.volume()?;
            whole.closed |= whole.volume.is_some();
        }
        let self_pairs =
            assembly.geometries.par_iter().map(MeshData::count_self_pairs).collect::<Result<_, _>>()?;
        Ok(Self { assembly, parts, whole, self_pairs })
    }

    fn self_pairs_by_part(&self) -> impl Iterator<Item = Option<usize>> {
        self.assembly.parts.iter().map(|part| self.self_pairs[part.geometry])
    }

    fn json(&self) -> Vec<u8> {
        let mut answer = Answer::new();
        self.whole.put(&mut answer);
        answer.put("self_pairs", self.self_pairs_by_part().sum::<Option<usize>>());
        answer.put("metres_per_unit", self.assembly.metres_per_unit);
        answer.put("single_precision", self.assembly.single_precision);
        let parts = self.assembly.parts.iter().zip(&self.parts).map(|(part, measures)| {
            let mut answer = Answer::new();
            answer.put("name", &part.name);
            measures.put(&mut answer);
            answer.put("self_pairs", self.self_pairs[part.geometry]);
            answer
        });
        answer.put_list("parts", parts);
        answer.into_line()
    }

    fn readable(&self) -> String {
        let Measures { triangles, min, max, area, closed, volume } = self.whole;
        let lines = [
            format!("parts      {}", self.parts.len()),
            format!("triangles  {triangles}"),
            format!("box        {} to {}", vector(min), vector(max)),
            format!("size       {}", [0, 1, 2].map(|axis| rounded(max[axis] - min[axis])).join(" × ")),
            format!("unit       {}", self.unit()),
            format!("area       {}", rounded(area)),
            format!(
                "volume     {}",
                volume.map_or(if closed { "not measured" } else { "none" }.into(), rounded)
            ),
            format!("closed     {}", self.closedness()),
            format!("crossings  {}", self.crossings()),
        ];
        let table = if self.parts.len() > 1 { self.table() } else { String::new() };
        lines.join("\n") + "\n" + &table
    }

    fn unit(&self) -> String {
        let Some(metres) = self.assembly.metres_per_unit else { return "not stated".into() };
        Unit::of_metres(metres).map_or_else(|| format!("{metres} m"), |unit| unit.word.into())
    }

    fn closedness(&self) -> String {
        let open = self.parts.iter().filter(|part| part.volume.is_none()).count();
        match (self.whole.volume, open, self.parts.len()) {
            (_, 0, _) => "yes".into(),
            (_, _, 1) => "no".into(),
            (Some(_), _, all) => format!("as a whole, but {open} of {all} parts are open"),
            (None, _, all) => format!("no: open in {open} of {all} parts"),
        }
    }

    fn crossings(&self) -> String {
        let crossed = self.self_pairs_by_part().filter(|&pairs| pairs != Some(0)).count();
        let pairs = match self.self_pairs_by_part().sum::<Option<usize>>() {
            None => return "not counted: too many triangles are close together".into(),
            Some(0) => return "none".into(),
            Some(1) => "1 pair of triangles".to_owned(),
            Some(pairs) => format!("{pairs} pairs of triangles"),
        };
        match self.parts.len() {
            1 => pairs,
            all => format!("{pairs}, within {crossed} of {all} parts"),
        }
    }

    /// Names come last, so that no width of theirs can upset the columns.
    fn table(&self) -> String {
        let row = |[triangles, area, volume, name]: [&str; 4]| {
            format!("{triangles:>9}  {area:>14}  {volume:>14}  {name}\n")
        };
        let rows = self.assembly.parts.iter().zip(&self.parts).map(|(part, measures)| {
            let volume = measures.volume.map_or("open".into(), rounded);
            row([&measures.triangles.to_string(), &rounded(measures.area), &volume, &printable(&part.name)])
        });
        ["\n".into(), row(["triangles", "area", "volume", "part"])].into_iter().chain(rows).collect()
    }
}

fn volume(mesh: MeshData) -> Result<Option<f64>, styk::Error> {
    Ok(Mesh::new(mesh.vertices, mesh.triangles)?.volume())
}
