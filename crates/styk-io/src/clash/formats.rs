//! The report as JSON and as CSV.

use serde::{Serialize, Serializer};
use styk::clash::Kind;

use super::{Finding, Known, Outcome, Report, Site};
use crate::text::printable;

pub(super) const FORMAT: &str = "styk-clash-report";
pub(super) const VERSION: u32 = 2;

const CSV_HEADER: &str = "kind,part_a,part_b,depth,distance,x,y,z,unit,new,closed_a,closed_b,unsettled,\
    fault,volume,sites,touch,chord_error,rule,global_id_a,global_id_b,class_a,class_b,storey_a,storey_b\r\n";

#[derive(Serialize)]
struct JsonReport<'a> {
    format: &'a str,
    version: u32,
    sources: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    touch: f64,
    clearance: f64,
    allow_touch: bool,
    part_count: usize,
    open_parts: Vec<&'a str>,
    scope: &'a [String],
    warnings: &'a [String],
    unchecked: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    motion: Option<&'a Outcome>,
    failures: usize,
    findings: &'a [Finding],
    #[serde(skip_serializing_if = "Option::is_none")]
    fixed: Option<&'a [Known]>,
}

impl Report {
    /// The JSON report, which can be a later check's [`Baseline`](super::Baseline).
    pub fn to_json(&self) -> String {
        let report = JsonReport {
            format: FORMAT,
            version: VERSION,
            sources: &self.sources,
            unit: self.unit.map(|unit| unit.symbol),
            touch: self.touch,
            clearance: self.clearance,
            allow_touch: self.allow_touch,
            part_count: self.parts.len(),
            open_parts: self.open_parts(),
            scope: &self.scope,
            warnings: &self.notes,
            unchecked: &self.unchecked,
            motion: self.motion.as_ref(),
            failures: self.failures(),
            findings: &self.findings,
            fixed: self.has_baseline.then_some(&self.fixed),
        };
        let text = serde_json::to_string(&report).expect("numbers, text and lists of them are valid JSON");
        // Each finding starts a line, so that a diff of two reports is short. Quotes in names are escaped, so
        // no name holds this text.
        text.replace("{\"kind\":", "\n{\"kind\":") + "\n"
    }

    /// The findings as comma-separated values, as in RFC 4180. Each thing that is
    /// [`unchecked`](Self::unchecked) has a row too, so that such a check does not look clear.
    pub fn to_csv(&self) -> Vec<u8> {
        let mut writer = csv::WriterBuilder::new()
            .has_headers(false)
            .terminator(csv::Terminator::CRLF)
            .from_writer(Vec::new());
        for it in &self.findings {
            let (names, closed) =
                (it.parts.each_ref().map(|name| cell(name)), it.numbers.map(|part| self.parts[part].closed));
            let (unit, new) = (self.unit.map(|unit| unit.symbol), it.is_new != Some(false));
            let row =
                (it.kind.name(), names, it.depth, it.distance, it.location, unit, new, closed, it.unsettled);
            let labels =
                [&it.global_ids, &it.classes, &it.storeys].map(|pair| pair.each_ref().map(optional_cell));
            let (sites, rule) = (sites_cell(&it.sites), optional_cell(&it.rule));
            let more = (it.is_fault, it.volume, sites, it.touch, it.chord_error, rule, labels);
            writer.serialize((row, more)).expect("the rows are equally long");
        }
        for cause in self.unchecked.iter().map(|cause| cell(cause)) {
            let row = CSV_HEADER.split(',').map(|column| match column {
                "kind" => "unchecked",
                "part_a" => &cause,
                "new" | "fault" => "true",
                _ => "",
            });
            writer.write_record(row).expect("the rows are equally long");
        }
        let rows = writer.into_inner().expect("writing to memory cannot fail");
        // Without a byte-order mark, spreadsheets read UTF-8 in the local code page.
        let mark = if rows.is_ascii() { "" } else { "\u{FEFF}" };
        [mark.as_bytes(), CSV_HEADER.as_bytes(), &rows].concat()
    }
}

pub(super) fn kind_name<S: Serializer>(kind: &Kind, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(kind.name())
}

fn sites_cell(sites: &[Site]) -> String {
    Vec::from_iter(sites.iter().map(|&Site { location: [x, y, z], .. }| format!("({x} {y} {z})"))).join(" ")
}

fn optional_cell(text: &Option<String>) -> Option<String> {
    text.as_deref().map(cell)
}

/// An apostrophe keeps a spreadsheet from running a name as a formula.
fn cell(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    guard.to_owned() + &printable(name)
}
