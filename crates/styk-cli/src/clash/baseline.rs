//! The findings of an earlier report, which no longer fail.

use std::collections::HashMap;
use std::path::Path;

use styk::clash::{Finding, Kind};

use super::Unit;
use super::json::{FORMAT, VERSION};
use crate::error::Result;
use crate::json::{self, Node};

/// From the mildest to the worst.
const KINDS: [Kind; 4] = [Kind::Touch, Kind::Near, Kind::Clash, Kind::Contained];

/// A depth or distance has changed if it has by this factor. Two depths of one clash can differ by 5 %.
const WORSE: f64 = 1.1;

pub struct Baseline {
    /// By the names in order.
    known: HashMap<[String; 2], Known>,
    unit: Option<Unit>,
}

struct Known {
    kind: Kind,
    /// The depth or the distance.
    figure: Option<f64>,
    is_unsettled: bool,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        json::read_file(path, |report| {
            if report.optional("format").is_none_or(|format| format.text().ok() != Some(FORMAT)) {
                return Err(report.error("this is not a report; `styk clash --json` writes one"));
            }
            json::check_version(report, VERSION)?;
            let unit = report.optional("unit").map(|node| node.check(node.text()?.parse())).transpose()?;
            Ok(Self { known: report.get("findings")?.list(read_finding)?.into_iter().collect(), unit })
        })
    }

    /// Whether the pair was not listed, or has got worse. The finding's lengths are in `unit`.
    pub fn is_new(&self, finding: &Finding, names: [&str; 2], unit: Option<Unit>) -> bool {
        let Some(known) = self.known.get(&key(names)) else { return true };
        let severity = |kind| KINDS.iter().position(|&other| other == kind);
        if finding.kind != known.kind {
            return severity(finding.kind) > severity(known.kind);
        }
        let before = known.figure.map(|figure| figure * Unit::factor(self.unit, unit));
        finding.depth.zip(before).is_some_and(|(depth, before)| depth > WORSE * before)
            || finding.distance.zip(before).is_some_and(|(distance, before)| WORSE * distance < before)
            || finding.unsettled.is_some() && !known.is_unsettled
    }
}

fn read_finding(finding: &Node) -> Result<([String; 2], Known)> {
    let (parts, kind) = (finding.get("parts")?, finding.get("kind")?);
    let [a, b] = parts.array("names", |name| Ok(name.text()?.to_owned()))?;
    let found = KINDS.into_iter().find(|known| kind.text().is_ok_and(|name| name == known.name()));
    let figure = finding.optional("depth").or(finding.optional("distance"));
    let known = Known {
        kind: found.ok_or_else(|| kind.expected("contained, clash, touch or near"))?,
        figure: figure.map(|figure| figure.length()).transpose()?,
        is_unsettled: finding.optional("unsettled").is_some(),
    };
    Ok((key([&a, &b]), known))
}

fn key(names: [&str; 2]) -> [String; 2] {
    let mut key = names.map(super::filter::composed);
    key.sort();
    key
}
