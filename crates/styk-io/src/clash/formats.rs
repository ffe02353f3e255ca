//! The report as JSON and as CSV.

use serde::{Serialize, Serializer};
use styk::clash::Kind;

use super::{Finding, Report};
use crate::text::printable;

pub(super) const FORMAT: &str = "styk-clash-report";
pub(super) const VERSION: u32 = 1;

const CSV_HEADER: &str = "kind,part_a,part_b,depth,distance,x,y,z,unit,new,closed_a,closed_b,unsettled\r\n";

#[derive(Serialize)]
struct JsonReport<'a> {
    format: &'a str,
    version: u32,
    sources: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    unit: Option<&'a str>,
    touch: f64,
    clearance: f64,
    part_count: usize,
    open_parts: Vec<&'a str>,
    failures: usize,
    findings: &'a [Finding],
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
            part_count: self.parts.len(),
            open_parts: self.open_parts(),
            failures: self.failures(),
            findings: &self.findings,
        };
        let text = serde_json::to_string(&report).expect("numbers, text and lists of them are valid JSON");
        // Each finding starts a line, so that a diff of two reports is short. Quotes in names are escaped, so
        // no name holds this text.
        text.replace("{\"kind\":", "\n{\"kind\":") + "\n"
    }

    /// The findings as comma-separated values, as in RFC 4180.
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
            writer.serialize(row).expect("the rows are equally long");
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

/// An apostrophe keeps a spreadsheet from running a name as a formula.
fn cell(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    guard.to_owned() + &printable(name)
}
