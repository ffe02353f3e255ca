//! The findings of an earlier report, which no longer fail.

use std::path::Path;

use serde::{Deserialize, Deserializer, Serialize};
use styk::clash::Kind;

use super::Site;
use super::finding::{Labels, is_blank};
use super::formats::{FORMAT, VERSION};
use crate::{Error, Result, Unit, json};

const KINDS: [Kind; 5] = [Kind::Contained, Kind::Clash, Kind::Tessellation, Kind::Touch, Kind::Near];

/// The findings of an earlier JSON report. They are matched with later ones by their parts and their place.
#[derive(Clone, Debug)]
pub struct Baseline {
    findings: Vec<Known>,
    unit: Option<Unit>,
    /// Version 1 has no sites, and was matched by names alone.
    pub(super) has_sites: bool,
}

/// It is read first, since the rest may have any form in another kind of file.
#[derive(Deserialize)]
#[serde(expecting = "a report")]
struct Header {
    format: Option<String>,
}

#[derive(Deserialize)]
struct Body {
    version: Option<f64>,
    unit: Option<Unit>,
    findings: Vec<Known>,
}

/// A finding of a [`Baseline`]. The fields are those of a [`Finding`](super::Finding).
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[serde(expecting = "a finding")]
#[non_exhaustive]
pub struct Known {
    /// What it was.
    #[serde(deserialize_with = "kind", serialize_with = "super::formats::kind_name")]
    pub kind: Kind,
    /// The names that its parts had.
    pub parts: [String; 2],
    /// For a clash.
    #[serde(default, deserialize_with = "length", skip_serializing_if = "Option::is_none")]
    pub depth: Option<f64>,
    /// For parts that were near.
    #[serde(default, deserialize_with = "length", skip_serializing_if = "Option::is_none")]
    pub distance: Option<f64>,
    /// Where it was. A finding that was written by hand may have no place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<[f64; 3]>,
    /// The `GlobalId` of each part that was an IFC element.
    #[serde(default, skip_serializing_if = "is_blank")]
    pub global_ids: Labels,
    #[serde(skip_serializing)]
    pub(super) fault: Option<bool>,
    #[serde(skip_serializing)]
    pub(super) volume: Option<f64>,
    #[serde(default, skip_serializing)]
    pub(super) sites: Vec<Site>,
    #[serde(default, skip_serializing)]
    pub(super) gaps: Vec<Site>,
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
        let Body { version, unit, findings } = json::parse_versioned(text, VERSION)?;
        Ok(Self { findings, unit, has_sites: version.is_some_and(|version| version > 1.0) })
    }

    pub(super) fn findings_in(&self, unit: Option<Unit>) -> Vec<Known> {
        let factor = Unit::factor(self.unit, unit);
        let point = |point: [f64; 3]| point.map(|x| x * factor);
        let site = |it: &Site| Site {
            location: point(it.location),
            center: point(it.center),
            radius: it.radius * factor,
            depth: it.depth.map(|depth| depth * factor),
            distance: it.distance.map(|distance| distance * factor),
            is_new: None,
        };
        let converted = |known: &Known| Known {
            depth: known.depth.map(|depth| depth * factor),
            distance: known.distance.map(|distance| distance * factor),
            location: known.location.map(point),
            volume: known.volume.map(|volume| volume * factor * factor * factor),
            sites: known.sites.iter().map(site).collect(),
            gaps: known.gaps.iter().map(site).collect(),
            ..known.clone()
        };
        self.findings.iter().map(converted).collect()
    }
}

impl Known {
    pub(super) fn was_fault(&self) -> bool {
        self.fault.unwrap_or(self.kind.is_fault())
    }
}

fn kind<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Kind, D::Error> {
    let name = String::deserialize(deserializer)?;
    let unknown =
        || serde::de::Error::custom(format_args!("expected one of {}", KINDS.map(Kind::name).join(", ")));
    KINDS.into_iter().find(|kind| kind.name() == name).ok_or_else(unknown)
}

fn length<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    json::length(&f64::deserialize(deserializer)?).map(Some).map_err(serde::de::Error::custom)
}
