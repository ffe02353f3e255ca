//! The page of `styk clash`.

mod curve;

use std::collections::HashMap;

use glam::DVec3;
use rayon::prelude::*;
use serde_json::{Map, Value, json};
use styk::Mesh;
use styk::clash::Kind;
use styk_io::clash::{Finding, Known, Part, Report};
use styk_io::text::{figure, printable};

use super::page::{Page, file_name};
use super::viewer::{Actor, Stage};

const PAGE: Page = Page {
    body: include_str!("body.html"),
    style: include_str!("style.css"),
    scripts: &[
        include_str!("findings.js"),
        include_str!("words.js"),
        include_str!("filter.js"),
        include_str!("list.js"),
        include_str!("main.js"),
    ],
};

/// The segments of all crossing curves. The worst findings get theirs first.
const MAX_SEGMENTS: usize = 400_000;

/// Curves are found for this many findings at once, so that the search ends soon after the limit.
const FINDINGS_AT_ONCE: usize = 64;

/// The numbers of a finding that the page shows, in the table's digits.
const FIGURES: [&str; 6] = ["depth", "distance", "unsettled", "chord_error", "volume", "touch"];

pub fn findings_page(report: &Report, meshes: &[Mesh]) -> Vec<u8> {
    let actors = actors(report, meshes);
    let mut stage = Stage::new(&actors);
    let mut curves = curves(report, &actors, &mut stage).into_iter();
    let findings: Vec<_> = report.findings.iter().map(|it| finding(it, curves.next())).collect();
    let open: Vec<_> = (0..report.parts.len()).filter(|&part| !report.parts[part].closed).collect();
    let title = title(&report.sources);
    let data = json!({
        "title": title,
        "sources": texts(&report.sources),
        "triangles": meshes.iter().map(|mesh| mesh.triangles().len()).sum::<usize>(),
        "unit": report.unit.map(|unit| unit.symbol),
        "keepsUnit": true,
        "figures": {
            "clearance": (report.clearance > 0.0).then(|| figure(report.clearance)),
            "extent": figure(extent(report)),
        },
        "passed": report.failures() == 0,
        "reasons": texts(&report.unchecked),
        "fixed": fixed(report),
        "classes": labels(report, Part::class),
        "storeys": labels(report, Part::storey),
        "allowsTouch": report.allow_touch,
        "hasBaseline": report.has_baseline,
        "open": open,
        "notes": texts(&report.notes),
        "scope": texts(&report.scope),
        "findings": findings,
    });
    PAGE.render(&format!("{title}: clash report"), stage, data)
}

fn texts(all: &[String]) -> Vec<String> {
    all.iter().map(|text| printable(text)).collect()
}

/// One for each part, if any part has one.
fn labels(report: &Report, label: fn(&Part) -> Option<&str>) -> Option<Vec<Option<String>>> {
    let all = Vec::from_iter(report.parts.iter().map(|part| label(part).map(printable)));
    all.iter().any(Option::is_some).then_some(all)
}

/// Their `parts` are those that are still there.
fn fixed(report: &Report) -> Vec<Value> {
    let numbers = HashMap::<_, _>::from_iter(report.parts.iter().map(|part| &part.name).zip(0_usize..));
    let entry = |known: &Known| {
        let mut value = with_figures(json!(known), &known.parts, &known.global_ids);
        value["names"] = json!(texts(&known.parts));
        value["parts"] = known.parts.iter().filter_map(|name| numbers.get(name).copied()).collect();
        value["location"] = json!(known.location.unwrap_or_default());
        value
    };
    report.fixed.iter().map(entry).collect()
}

/// Adds the numbers as the table prints them, and what a link calls IFC elements.
fn with_figures(mut value: Value, names: &[String; 2], ids: &[Option<String>; 2]) -> Value {
    let written = |key: &str| Some((key.into(), figure(value.get(key)?.as_f64()?).into()));
    value["figures"] = Map::from_iter(FIGURES.into_iter().filter_map(written)).into();
    if ids.iter().any(Option::is_some) {
        value["ids"] = json!([0, 1].map(|side| printable(ids[side].as_ref().unwrap_or(&names[side]))));
    }
    value
}

/// The longest side of a box round the bounded parts.
fn extent(report: &Report) -> f64 {
    let boxes = report.parts.iter().filter_map(|part| Some((part.shape.local_bounds()?, part.pose)));
    let corners = boxes.flat_map(|(ends, pose)| {
        (0..8).map(move |corner: usize| {
            DVec3::from(pose.transform([0, 1, 2].map(|axis| ends[corner >> axis & 1][axis])))
        })
    });
    let [low, high] = [DVec3::min, DVec3::max].map(|pick| corners.clone().reduce(pick).unwrap_or_default());
    (high - low).max_element()
}

fn title(sources: &[String]) -> String {
    let name = file_name(sources.first().map_or("", String::as_str));
    if sources.len() > 1 { format!("{name} and {} more", sources.len() - 1) } else { name }
}

/// A part ranks by its worst finding.
fn actors<'a>(report: &'a Report, meshes: &'a [Mesh]) -> Vec<Actor<'a>> {
    let parts = report.parts.iter().zip(meshes);
    let mut actors: Vec<_> = parts
        .map(|(part, mesh)| Actor { name: &part.name, mesh, pose: part.pose, rank: usize::MAX })
        .collect();
    for (rank, finding) in report.findings.iter().enumerate().rev() {
        finding.numbers.into_iter().for_each(|part| actors[part].rank = rank);
    }
    actors
}

/// The stored curve of each finding, or null, until the limit is reached.
fn curves(report: &Report, actors: &[Actor], stage: &mut Stage) -> Vec<Value> {
    let curve = |finding: &Finding| match finding.kind {
        Kind::Clash => curve::crossing_curve(finding.numbers.map(|part| &actors[part]), finding.touch),
        _ => Vec::new(),
    };
    let batches = report.findings.chunks(FINDINGS_AT_ONCE);
    let (mut stored, mut room) = (Vec::new(), MAX_SEGMENTS);
    for segments in batches.flat_map(|findings| findings.par_iter().map(curve).collect::<Vec<_>>()) {
        // One huge curve must not take the room of all that follow.
        let fits = !segments.is_empty() && segments.len() <= room.min(MAX_SEGMENTS / 4);
        room -= if fits { segments.len() } else { 0 };
        stored.push(if fits { stage.add_lines(&segments) } else { Value::Null });
        if room < MAX_SEGMENTS / 100 {
            break;
        }
    }
    stored
}

fn finding(finding: &Finding, curve: Option<Value>) -> Value {
    let mut value = with_figures(json!(finding), &finding.parts, &finding.global_ids);
    value["parts"] = json!(finding.numbers);
    value["fails"] = json!(finding.fails());
    if let Some(curve) = curve.filter(|curve| !curve.is_null()) {
        value["curve"] = curve;
    }
    value
}
