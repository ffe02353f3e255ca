//! `styk explain`.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use styk_io::json;
use styk_io::scene::{Bodies, Files};

use super::operands::{self, Operands};
use super::outputs::check_outputs;
use crate::error::{Error, Result};
use crate::picture;
use crate::queries::{Query, parse_line};

const EXAMPLES: &str = r#"Examples:
  styk explain box:2,1 circle:1 --position-b 4,2 --angle-a 20deg -o gjk.svg
  styk explain examples/explain.json -o gjk.svg
  grep '"id":7,' queries.jsonl | styk explain - > gjk.svg"#;

/// As much as a line of `styk query`.
const MAX_QUERY_BYTES: u64 = 256 << 20;

/// Draw how GJK finds the distance between two convex 2D bodies, as SVG
#[derive(clap::Args)]
#[command(after_help = format!("{}\n\n{EXAMPLES}", operands::HELP))]
#[command(mut_arg("a", |a| a.help("A 2D body; or, without B, one query: its JSON, its file, or - for standard input")))]
#[command(mut_arg("b", |b| b.required(false)))]
pub struct Arguments {
    #[command(flatten)]
    operands: Operands,

    /// Where to write the picture [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Arguments {
    pub fn run(self) -> Result<ExitCode> {
        let source = self.operands.alone()?;
        check_outputs(&source.map(PathBuf::from), &[("svg", self.output.as_ref())])?;
        let svg = match source {
            Some(source) => draw_query(&read_query(source)?)?,
            None => draw(&self.operands.to_query()?)?,
        };
        match &self.output {
            None => io::stdout().write_all(svg.as_bytes()).map_err(Error::writing)?,
            Some(path) => styk_io::write_by_rename(path, svg.as_bytes()).map_err(Error::new)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn read_query(source: &OsStr) -> Result<Vec<u8>> {
    let fault = |error| Error::new(format_args!("{}: cannot read the query: {error}", source.display()));
    let input: Box<dyn Read> = match source.to_str() {
        Some("-") => Box::new(io::stdin()),
        Some(text) if text.trim_start().starts_with('{') => Box::new(text.as_bytes()),
        _ => Box::new(File::open(source).map_err(fault)?),
    };
    let mut text = Vec::new();
    if input.take(MAX_QUERY_BYTES + 1).read_to_end(&mut text).map_err(fault)? as u64 > MAX_QUERY_BYTES {
        return Err(fault(io::Error::other("it is longer than 256 MiB")));
    }
    Ok(text)
}

fn draw_query(text: &[u8]) -> Result<String> {
    let query: Query = parse_line(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text))
        .map_err(|error| Error::new(format_args!("expected exactly one query: {error}")))?;
    query.query.optional(|name| match name.as_str() {
        "distance" | "intersect" => Ok(()),
        _ => Err(json::Error::new("expected `distance` or `intersect`")),
    })?;
    query.allow_keys(&[&["id", "query", "a", "b", "note", "expect"]])?;
    draw(&query)
}

fn draw(query: &Query) -> Result<String> {
    if query.a.get().and(query.b.get()).map(|_| !query.is_planar())? {
        return Err(Error::new("only 2D bodies can be drawn, such as circle:1 or box:2,1"));
    }
    let id = query
        .id
        .value
        .as_ref()
        .map(|id| serde_json::from_str(id.get()).unwrap_or_else(|_| id.get().to_owned()));
    picture::draw(&query.pair(&Bodies::in_plane(&Files::new("")))?, id.as_deref()).map_err(Error::new)
}
