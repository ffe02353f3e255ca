//! A clash report for a terminal.

use console::{Style, measure_text_width};
use styk::Mesh;
use styk::clash::Kind;
use styk_io::clash::{Finding, Report};
use styk_io::text::{counted, figure, printable};

/// Past this many, touches and open parts are only counted, unless all are asked for.
const MOST_LISTED: usize = 10;
const HINT: &str = " (--all lists them)";

/// A longer name pushes its own row out of line, rather than widening all.
const WIDEST_COLUMN: usize = 40;

const LOCATION_DIGITS: f64 = 5.0;

pub fn render(report: &Report, meshes: &[Mesh], lists_all: bool) -> String {
    let touches = report.findings.iter().filter(|finding| is_plain_touch(finding)).count();
    let hides_touches = touches > MOST_LISTED && !lists_all;
    let listed =
        Vec::from_iter(report.findings.iter().filter(|finding| !(hides_touches && is_plain_touch(finding))));
    let mut lines = vec![heading(report, meshes)];
    lines.extend(report.notes.iter().map(|note| printable(note)));
    lines.push(String::new());
    if !listed.is_empty() {
        lines.extend(table(&listed));
        lines.push(String::new());
    }
    lines.extend(open_parts(report, lists_all));
    lines.push(summary(report, if hides_touches { HINT } else { "" }));
    lines.join("\n") + "\n"
}

fn is_plain_touch(finding: &Finding) -> bool {
    finding.kind == Kind::Touch && finding.unsettled.is_none()
}

fn heading(report: &Report, meshes: &[Mesh]) -> String {
    let triangles = meshes.iter().map(|mesh| mesh.triangles().len()).sum();
    let (parts, triangles) = (counted(report.parts.len(), "part"), counted(triangles, "triangle"));
    let unit = report.unit.map_or("no stated unit".into(), |unit| format!("lengths in {}", unit.symbol));
    format!(
        "{parts}, {triangles}; {unit}; touch {}, clearance {}",
        figure(report.touch),
        figure(report.clearance)
    )
}

fn table(findings: &[&Finding]) -> Vec<String> {
    let farthest = findings.iter().flat_map(|finding| finding.location).fold(0.0, |far, x| x.abs().max(far));
    let decimals =
        if farthest > 0.0 { (LOCATION_DIGITS - farthest.log10().ceil()).max(0.0) as usize } else { 0 };
    let header = ["finding", "size", "part", "other part", "at"].map(String::from);
    let rows = Vec::from_iter([header].into_iter().chain(findings.iter().map(|it| row(it, decimals))));
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths = [0, 1, 2, 3].map(|column| width(column).min(WIDEST_COLUMN));
    let line = |row: &[String; 5]| {
        let padded = |(cell, width): (&String, usize)| {
            format!("{cell}{}  ", " ".repeat(width.saturating_sub(measure_text_width(cell))))
        };
        String::from_iter(row.iter().zip(widths).map(padded)) + &row[4]
    };
    rows.iter().map(line).collect()
}

fn row(finding: &Finding, decimals: usize) -> [String; 5] {
    let style = match finding.kind {
        _ if !finding.fails() => Style::new().dim(),
        Kind::Near | Kind::Touch => Style::new().yellow().bold(),
        _ => Style::new().red().bold(),
    };
    let age = if finding.is_new == Some(true) { "new " } else { "" };
    let size = match (finding.depth, finding.distance, finding.unsettled) {
        (depth, _, Some(bound)) => format!("{} to {} deep", figure(depth.unwrap_or(0.0)), figure(bound)),
        (Some(depth), ..) => format!("{} deep", figure(depth)),
        (_, Some(distance), _) => format!("{} apart", figure(distance)),
        _ => String::new(),
    };
    let [a, b] = finding.parts.each_ref().map(|name| printable(name));
    let [x, y, z] = finding.location.map(|x| format!("{x:.decimals$}").parse().unwrap_or(x) + 0.0);
    [style.apply_to(format!("{age}{}", finding.kind)).to_string(), size, a, b, format!("({x}, {y}, {z})")]
}

fn open_parts(report: &Report, lists_all: bool) -> Option<String> {
    let most = if lists_all { usize::MAX } else { MOST_LISTED };
    Some(report.open_parts_warning(most)? + if report.open_parts().len() > most { HINT } else { "" })
}

fn summary(report: &Report, about_touches: &str) -> String {
    let count = |kind| report.findings.iter().filter(|finding| finding.kind == kind).count();
    let [contained, clash, near, touch] = [Kind::Contained, Kind::Clash, Kind::Near, Kind::Touch].map(count);
    let failures = report.failures();
    let verdict = match (failures, report.has_baseline) {
        (0, false) => "clear".into(),
        (0, true) => "no new fault".into(),
        (_, false) => counted(failures, "fault"),
        (_, true) => counted(failures, "new fault"),
    };
    format!(
        "{verdict}: {contained} contained, {clash} clashing, {near} near; {touch} touching{about_touches}"
    )
}
