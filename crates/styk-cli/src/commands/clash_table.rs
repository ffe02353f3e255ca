//! A clash report for a terminal.

use console::{Style, measure_text_width};
use styk::Mesh;
use styk::clash::Kind;
use styk_io::clash::{Finding, Known, Report};
use styk_io::text::{counted, figure, printable};

/// Past this many, harmless findings, open parts and the like are only counted, unless all are asked for.
const MOST_LISTED: usize = 10;
const HINT: &str = " (--all lists them)";

/// A longer name pushes its own row out of line, rather than widening all.
const WIDEST_COLUMN: usize = 40;

const LOCATION_DIGITS: f64 = 5.0;

pub fn render(report: &Report, meshes: &[Mesh], lists_all: bool) -> String {
    let most = if lists_all { usize::MAX } else { MOST_LISTED };
    let is_harmless = |finding: &Finding, kind| !finding.is_fault && finding.kind == kind;
    let is_hidden = |&kind: &Kind| report.findings.iter().filter(|it| is_harmless(it, kind)).count() > most;
    let hidden = Vec::from_iter([Kind::Tessellation, Kind::Touch].into_iter().filter(is_hidden));
    let listed = report.findings.iter().filter(|it| !hidden.iter().any(|&kind| is_harmless(it, kind)));
    let mut lines = vec![heading(report, meshes)];
    lines.extend(report.notes.iter().chain(&report.scope).map(|note| printable(note)));
    lines.push(String::new());
    lines.extend(table(&Vec::from_iter(listed), &report.fixed));
    lines.extend(report.unchecked.iter().take(most).map(|cause| printable(cause)));
    lines.extend(
        (report.unchecked.len() > most).then(|| format!("and {} more{HINT}", report.unchecked.len() - most)),
    );
    lines.extend(open_parts(report, most));
    lines.push(summary(report) + if hidden.is_empty() { "" } else { HINT });
    lines.join("\n") + "\n"
}

fn heading(report: &Report, meshes: &[Mesh]) -> String {
    let triangles = meshes.iter().map(|mesh| mesh.triangles().len()).sum();
    let (parts, triangles) = (counted(report.parts.len(), "part"), counted(triangles, "triangle"));
    let unit = report.unit.map_or("no stated unit".into(), |unit| format!("lengths in {}", unit.symbol));
    let touching = if report.allow_touch && report.clearance > 0.0 { " or touching" } else { "" };
    format!("{parts}, {triangles}; {unit}; clearance {}{touching}", figure(report.clearance))
}

type Row = [String; 7];

/// With an empty line after it, unless there is nothing to list.
fn table(findings: &[&Finding], fixed: &[Known]) -> Vec<String> {
    if findings.is_empty() && fixed.is_empty() {
        return Vec::new();
    }
    let places = findings.iter().map(|it| it.location).chain(fixed.iter().filter_map(|it| it.location));
    let farthest = places.flatten().fold(0.0, |far, x| x.abs().max(far));
    let decimals =
        if farthest > 0.0 { (LOCATION_DIGITS - farthest.log10().ceil()).max(0.0) as usize } else { 0 };
    let mut rows = vec![["finding", "size", "volume", "touch", "part", "other part", "at"].map(String::from)];
    rows.extend(findings.iter().map(|it| row(it, decimals)));
    rows.extend(fixed.iter().map(|it| fixed_row(it, decimals)));
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths = [0, 1, 2, 3, 4, 5].map(|column| width(column).min(WIDEST_COLUMN));
    let line = |row: &Row| {
        let padded = |(cell, width): (&String, usize)| {
            format!("{cell}{}  ", " ".repeat(width.saturating_sub(measure_text_width(cell))))
        };
        String::from_iter(row.iter().zip(widths).map(padded)) + &row[widths.len()]
    };
    rows.iter().map(line).chain([String::new()]).collect()
}

fn row(finding: &Finding, decimals: usize) -> Row {
    let style = match finding.kind {
        _ if !finding.fails() => Style::new().dim(),
        Kind::Contained | Kind::Clash => Style::new().red().bold(),
        _ => Style::new().yellow().bold(),
    };
    let age = if finding.is_new == Some(true) { "new " } else { "" };
    let kind = if is_press_fit(finding) { "press fit" } else { finding.kind.name() };
    let [a, b] = finding.parts.each_ref().map(|name| printable(name));
    // Of a known pair, the place to look at is the new one.
    let new_site = finding.sites.iter().find(|site| site.is_new == Some(true));
    let mut at = point(new_site.map_or(finding.location, |site| site.location), decimals);
    if finding.sites.len() > 1 {
        at += &format!(" and {}", counted(finding.sites.len() - 1, "more site"));
    }
    let (volume, touch) = (finding.volume.map(figure).unwrap_or_default(), figure(finding.touch));
    [style.apply_to(format!("{age}{kind}")).to_string(), finding.size(), volume, touch, a, b, at]
}

fn fixed_row(known: &Known, decimals: usize) -> Row {
    let kind = Style::new().green().apply_to(format!("fixed {}", known.kind)).to_string();
    let [a, b] = known.parts.each_ref().map(|name| printable(name));
    let at = known.location.map(|location| point(location, decimals)).unwrap_or_default();
    [kind, String::new(), String::new(), String::new(), a, b, at]
}

fn point(point: [f64; 3], decimals: usize) -> String {
    let [x, y, z] = point.map(|x| format!("{x:.decimals$}").parse().unwrap_or(x) + 0.0);
    format!("({x}, {y}, {z})")
}

fn is_press_fit(finding: &Finding) -> bool {
    finding.kind == Kind::Clash && !finding.is_fault
}

fn open_parts(report: &Report, most: usize) -> Option<String> {
    Some(report.open_parts_warning(most)? + if report.open_parts().len() > most { HINT } else { "" })
}

fn summary(report: &Report) -> String {
    let count = |kind| report.findings.iter().filter(|finding| finding.kind == kind).count();
    let [contained, clash, near, touch] = [Kind::Contained, Kind::Clash, Kind::Near, Kind::Touch].map(count);
    let press_fits = report.findings.iter().filter(|it| is_press_fit(it)).count();
    let mut text =
        format!("{}: {contained} contained, {} clashing, {near} near; ", verdict(report), clash - press_fits);
    for (count, what) in [
        (report.unchecked.len(), "unchecked"),
        (report.fixed.len(), "fixed"),
        (press_fits, "press-fitted"),
        (count(Kind::Tessellation), "within the tessellation"),
    ] {
        text.extend((count > 0).then(|| format!("{count} {what}, ")));
    }
    let has_hint =
        report.findings.iter().any(|it| !it.kind.is_fault() && it.unsettled.is_none() && it.fails());
    text + &format!("{touch} touching")
        + if has_hint { " (a touch breaks the clearance; see --allow-touch)" } else { "" }
}

fn verdict(report: &Report) -> String {
    match (report.failures() - report.unchecked.len(), report.has_baseline) {
        (0, _) if !report.unchecked.is_empty() => "incomplete".into(),
        (0, false) => "clear".into(),
        (0, true) => "no new fault".into(),
        (faults, false) => counted(faults, "fault"),
        (faults, true) => counted(faults, "new fault"),
    }
}
