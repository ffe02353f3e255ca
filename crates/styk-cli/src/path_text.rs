//! The report on a path in words, for a terminal and for the page.

use styk_io::path::{Event, Moment, Report, Verdict};
use styk_io::text::{counted, figure, printable};

pub fn render(report: &Report) -> String {
    let facts = facts(report).into_iter().map(|(term, text)| format!("  {term:<8} {text}\n"));
    format!("{}\n{}\n{}", summary(report), headline(report), String::from_iter(facts))
}

pub fn summary(report: &Report) -> String {
    let counts = [
        (report.robot.variables().len(), "joint"),
        (report.path.configurations.len(), "waypoint"),
        (report.obstacles.names.len(), "obstacle"),
    ];
    let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
    let counts = match report.path.trajectory.degree() {
        0 | 1 => counts,
        degree => format!("{counts}; splines of degree {degree}"),
    };
    if report.clearance > 0.0 { format!("{counts}; clearance {}", length(report.clearance)) } else { counts }
}

pub fn headline(report: &Report) -> String {
    match &report.verdict {
        Verdict::Free(event, _) => {
            let scope = report.path.unchecked_before.map_or(String::new(), |time| {
                format!(" from {} on, but not checked before", time_text(report, time))
            });
            format!("free{scope}: the least clearance is {}", length(event.distance))
        }
        Verdict::Contact(_) => "contact".into(),
        Verdict::Near(event) => format!("too near: {} apart", length(event.distance)),
        Verdict::Undecided(..) => "undecided: free up to here, where the work limit was reached".into(),
        Verdict::Untested => "untested: there is no pair of bodies to test".into(),
        other => other.name().into(),
    }
}

pub fn facts(report: &Report) -> Vec<(&'static str, String)> {
    let (path, event) = (&report.path, report.verdict.event());
    let Some(moment) = report.verdict.moment() else { return Vec::new() };
    let Moment { segment, fraction, time, .. } = path.moment(moment.0, moment.1);
    let names = event.map(|event| event.between.each_ref().map(|name| printable(name)));
    let [from, to] = path.ends(segment).map(|end| &path.places[end]);
    let seconds = time.map_or(String::new(), |time| format!("{}, ", time_text(report, time)));
    let point = event.map(|event| event.points[0].map(|x| rounded(x).to_string()).join(", "));
    let facts = [
        ("between", names.as_ref().map(|names| names.join(" and "))),
        ("also", other_pairs(report)),
        ("segment", Some(format!("{} of {}, from {from} to {to}", segment + 1, path.segments()))),
        ("time", Some(format!("{seconds}{:.2} % along the segment", 100.0 * fraction))),
        ("point", point.map(|point| format!("({point}) m"))),
        ("least", report.least.as_ref().map(|least| least_text(report, least))),
        ("note", (moment == (0, 0.0)).then(|| advice(report)).flatten()),
    ];
    facts.into_iter().filter_map(|(term, text)| Some((term, text?))).collect()
}

fn least_text(report: &Report, least: &Event) -> String {
    let Moment { segment, time, .. } = report.path.moment(least.segment, least.fraction);
    let when =
        time.map_or(format!("in segment {}", segment + 1), |time| format!("at {}", time_text(report, time)));
    let gap = if least.distance > 0.0 { length(least.distance) } else { "contact".into() };
    format!("{gap} between {} and {}, {when}", printable(&least.between[0]), printable(&least.between[1]))
}

/// The path's first time, if it is a time since 1970. Others are then shown as counted from it.
pub fn epoch(report: &Report) -> Option<f64> {
    /// Over three years, which is no time from the start.
    const EARLIEST: f64 = 1e8;
    report.path.times.as_ref().map(|times| times[0]).filter(|&first| first >= EARLIEST)
}

fn time_text(report: &Report, time: f64) -> String {
    match epoch(report) {
        Some(first) => format!("{} s in (at {})", rounded(time - first), rounded(time)),
        None => format!("{} s", rounded(time)),
    }
}

/// For a path that starts in collision. `--allow` would let a load pass through its table.
fn advice(report: &Report) -> Option<String> {
    let (Verdict::Contact(event) | Verdict::Near(event)) = &report.verdict else { return None };
    let [a, b] = event.between.each_ref().map(|name| shell_word(&printable(name)));
    let is_load = report.obstacles.loads.iter().any(|load| *load.name == *event.between[0]);
    let is_obstacle = report.obstacles.names.iter().any(|name| **name == *event.between[1]);
    let is_still = report.obstacles.moving.obstacles.iter().all(|name| **name != *event.between[1]);
    let advice = match report.verdict {
        _ if is_load && is_obstacle && is_still => {
            format!("if one rests on the other, add --resting {a} {b} 1mm")
        }
        Verdict::Near(_) if !is_obstacle => {
            "the robot's own pairs can have a smaller --self-clearance".into()
        }
        _ => format!("if they may touch, add --allow {a} {b}"),
    };
    Some(format!("the path starts so; {advice}"))
}

/// The pairs that collide besides that of the verdict.
fn other_pairs(report: &Report) -> Option<String> {
    const SHOWN: usize = 8;
    let named = report.verdict.event()?.between.each_ref().map(|name| name.to_string());
    let others = report.colliding_pairs().into_iter().filter(|pair| *pair != named);
    let others = Vec::from_iter(others.map(|pair| pair.map(|name| printable(&name)).join(" and ")));
    let more = if others.len() > SHOWN { format!("; {} more", others.len() - SHOWN) } else { String::new() };
    (!others.is_empty()).then(|| others[..others.len().min(SHOWN)].join("; ") + &more)
}

/// Safe to paste into a shell, whatever the name holds.
fn shell_word(name: &str) -> String {
    let is_plain = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    if is_plain { name.into() } else { format!("'{}'", name.replace('\'', r"'\''")) }
}

fn length(metres: f64) -> String {
    if metres < 1.0 { format!("{} mm", figure(1e3 * metres)) } else { format!("{} m", figure(metres)) }
}

/// To a tenth of a millimetre or of a millisecond.
fn rounded(number: f64) -> f64 {
    format!("{number:.4}").parse().unwrap_or(number) + 0.0
}
