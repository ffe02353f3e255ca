//! `styk distance`.

use std::io::{self, Write};
use std::process::ExitCode;

use styk::{Distance, Layout, Mesh};
use styk_io::scene::{Bodies, Body, Files, Placed, Unscaled};

use super::operands::{self, Operands};
use crate::answer::Answer;
use crate::error::{Error, Result, warn};
use crate::queries::proximity::put_distance;

const EXAMPLES: &str = "\
Examples:
  styk distance examples/gear.obj examples/knot.stl --position-b 3,0,0
  styk distance examples/gear.obj cylinder:0.25,1 --rpy-b 5deg,0,0
  styk distance box:1,1,1 sphere:0.5 --position-b -3,0,0 --json";

/// People get this many significant digits; `--json` has them all.
const DIGITS: usize = 9;

/// A component this much smaller than its vector's largest is rounding, and is shown as 0.
const NEGLIGIBLE: f64 = 1e-14;

/// Say whether two bodies touch, and how far apart they are
#[derive(clap::Args)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", operands::HELP))]
pub struct Arguments {
    #[command(flatten)]
    operands: Operands,

    /// Count the insides of meshes too; the distance from a point to one is then signed
    #[arg(long)]
    solid: bool,

    /// Give the depth of any overlap: the shortest move that parts the bodies
    #[arg(long)]
    signed: bool,

    /// Print one line of JSON: `hit`, and the answer of the distance query
    #[arg(long)]
    json: bool,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let (mut query, files) = (self.operands.to_query()?, Files::new(""));
        if self.solid {
            query.a.value.iter_mut().chain(&mut query.b.value).for_each(|body| make_solid(body));
        }
        let report = match query.is_planar() {
            true => self.report(query.pair(&Bodies::in_plane(&files))?),
            false => self.report(query.pair(&Bodies::in_space(&files, Layout::new()))?),
        };
        let units = Unscaled::among([&**query.a.get()?, query.b.get()?], &files).check(None);
        files.take_warnings().into_iter().chain(units.err()).for_each(warn);
        io::stdout().write_all(&report).map_err(Error::writing)?;
        Ok(ExitCode::SUCCESS)
    }

    fn report<const D: usize>(&self, [a, b]: [Placed<D>; 2]) -> Vec<u8> {
        for (name, body) in [("A", &a), ("B", &b)] {
            if let Some(report) = solid(body).map(Mesh::report).filter(|report| !report.closed) {
                let edges = report.boundary_edges;
                warn(format!("{name} is not closed ({edges} boundary edges), so its inside is an estimate"));
            }
        }
        let hit = styk::intersects(a.body(), b.body());
        let signed = styk::Query::new().signed(self.signed).distance(a.body(), b.body());
        let found = signed.ok().flatten().expect("no option is out of range, and no limit is set");
        if !self.json {
            return readable(hit, self.signed, &found, [&a, &b]).into_bytes();
        }
        let mut answer = Answer::new();
        answer.put("hit", hit);
        put_distance(&found, &mut answer);
        answer.into_line()
    }
}

/// Marks every mesh that does not say otherwise, also within compounds.
fn make_solid(body: &mut Body) {
    body.parts.value.iter_mut().flatten().for_each(make_solid);
    if body.is("mesh") {
        body.solid.value.get_or_insert(true);
    }
}

fn solid<const D: usize>(body: &Placed<D>) -> Option<&Mesh> {
    body.shape.as_mesh().filter(|mesh| mesh.is_solid())
}

fn readable<const D: usize>(
    hit: bool,
    is_signed: bool,
    found: &Distance<D>,
    [a, b]: [&Placed<D>; 2],
) -> String {
    let verdict = match hit {
        false => format!("apart by {}", rounded(found.distance)),
        true if found.upper < 0.0 || (is_signed && found.distance < 0.0) => {
            format!("overlapping by {}", rounded(-found.distance))
        }
        true if solid(a).is_some() && found.part_a.is_none() => "B, or a piece of it, is inside A".into(),
        true if solid(b).is_some() && found.part_b.is_none() => "A, or a piece of it, is inside B".into(),
        true if found.part_a.or(found.part_b).is_some() => "touching or crossing".into(),
        true => "touching".into(),
    };
    let part = |body: &Placed<D>, part: Option<u32>| {
        let kind = if body.shape.as_mesh().is_some() { "triangle" } else { "part" };
        part.map(|number| format!("  {kind} {number}")).unwrap_or_default()
    };
    let lines = [
        verdict,
        format!("on A    {}{}", vector(found.point_a), part(a, found.part_a)),
        format!("on B    {}{}", vector(found.point_b), part(b, found.part_b)),
        format!("normal  {}", vector(found.normal)),
        format!("bounds  {:?} to {:?}", found.lower + 0.0, found.upper + 0.0),
    ];
    lines.join("\n  ") + "\n"
}

pub(super) fn vector<const D: usize>(vector: [f64; D]) -> String {
    let largest = vector.iter().fold(0.0, |largest, x| x.abs().max(largest));
    let components = vector.map(|x| rounded(if x.abs() <= NEGLIGIBLE * largest { 0.0 } else { x }));
    format!("({})", components.join(", "))
}

pub(super) fn rounded(number: f64) -> String {
    let number = format!("{number:.*e}", DIGITS - 1).parse().unwrap_or(number) + 0.0;
    format!("{number:?}").trim_end_matches(".0").to_owned()
}
