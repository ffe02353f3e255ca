//! The findings of an earlier report, which no longer fail.

use std::collections::HashMap;
use std::path::Path;

use serde::{Deserialize, Deserializer};
use styk::clash::Kind;

use super::Finding;
use super::filter::composed;
use super::formats::{FORMAT, VERSION};
use crate::{Error, Result, Unit, json};

/// A depth or distance has changed if it has by this factor. Two depths of one clash can differ by 5 %.
const WORSE: f64 = 1.1;

/// The findings of an earlier JSON report. They are matched with later ones by their two names.
#[derive(Clone, Debug)]
pub struct Baseline {
    known: HashMap<[String; 2], Known>,
    unit: Option<Unit>,
}

/// It is read first, since the rest may have any form in another kind of file.
#[derive(Deserialize)]
#[serde(expecting = "a report")]
struct Header {
    format: Option<String>,
}

#[derive(Deserialize)]
struct Body {
    unit: Option<Unit>,
    findings: Vec<Known>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(expecting = "a finding")]
struct Known {
    kind: Severity,
    parts: [String; 2],
    #[serde(default, deserialize_with = "length")]
    depth: Option<f64>,
    #[serde(default, deserialize_with = "length")]
    distance: Option<f64>,
    unsettled: Option<f64>,
}

/// The kinds from the mildest to the worst.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "lowercase")]
enum Severity {
    #[serde(alias = "tessellation")]
    Touch,
    Near,
    Clash,
    Contained,
}

impl Baseline {
    /// Reads a file that [`Report::to_json`](super::Report::to_json) or `styk clash --json` wrote.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let text = crate::text::read_to_string(path.as_ref())?;
        Self::parse(&text).map_err(|cause| Error::invalid_file(path.as_ref(), cause))
    }

    fn parse(text: &str) -> json::Result<Self> {
        if json::parse::<Header>(text)?.format.as_deref() != Some(FORMAT) {
            return Err(json::Error::new("this is not a report; `styk clash --json` writes one"));
        }
        let Body { unit, findings } = json::parse_versioned(text, VERSION)?;
        Ok(Self { known: findings.into_iter().map(|known| (key(&known.parts), known)).collect(), unit })
    }

    /// Whether the pair was not listed, or has got worse. The finding's lengths are in `unit`.
    pub(super) fn is_new(&self, finding: &Finding, unit: Option<Unit>) -> bool {
        let Some(known) = self.known.get(&key(&finding.parts)) else { return true };
        let severity = match finding.kind {
            Kind::Touch | Kind::Tessellation => Severity::Touch,
            Kind::Near => Severity::Near,
            Kind::Clash => Severity::Clash,
            _ => Severity::Contained,
        };
        if severity != known.kind {
            return severity > known.kind;
        }
        let factor = Unit::factor(self.unit, unit);
        finding.depth.zip(known.depth).is_some_and(|(now, before)| now > WORSE * before * factor)
            || finding.distance.zip(known.distance).is_some_and(|(now, before)| WORSE * now < before * factor)
            || finding.unsettled.is_some() && known.unsettled.is_none()
    }
}

fn length<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    json::length(&f64::deserialize(deserializer)?).map(Some).map_err(serde::de::Error::custom)
}

fn key(names: &[String; 2]) -> [String; 2] {
    let mut key = names.each_ref().map(|name| composed(name));
    key.sort();
    key
}
