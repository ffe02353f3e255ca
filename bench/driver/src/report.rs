//! The printed tables and the JSON.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use crate::judge::Verdict;
use crate::race::Entry;
use crate::session::Outcome;
use crate::workloads::Workload;

const MEAN: &str = "geometric mean";

/// Like `println!`, but the run goes on, and writes its JSON, if the reader has left.
macro_rules! say {
    ($($text:tt)*) => {{
        let _ = writeln!(std::io::stdout(), $($text)*);
    }};
}

/// styk against the fastest peer that answers correctly. Times are for one query or build.
pub struct Row {
    name: String,
    peer: Option<String>,
    peer_seconds: Option<f64>,
    styk_seconds: f64,
    disagreements: usize,
    floor: Option<f64>,
    goal: Option<f64>,
    remarks: Vec<String>,
}

impl Row {
    fn new(outcome: &Outcome, workload: &Workload) -> Self {
        let best = outcome.peers.iter().find(|(_, verdict)| !verdict.set_aside);
        let mut remarks = best.map_or_else(Vec::new, |(peer, _)| caveats(peer, outcome));
        if outcome.peers.iter().any(|(_, verdict)| !verdict.styk_wrong.is_empty()) {
            remarks.push("STYK IS WRONG".into());
        }
        if let Some(bytes) = bytes_per_triangle(&outcome.styk, outcome) {
            let over = workload.most_bytes.filter(|&most| bytes > most).map(|most| format!(", OVER {most}"));
            remarks.push(format!("{bytes:.0} B a triangle{}", over.unwrap_or_default()));
        }
        if let Some((most, (peer, _))) = workload.most_extra_ns.zip(best) {
            let extra = 1e9 * (outcome.styk.seconds_per_query - peer.seconds_per_query);
            let over = if extra > most { format!(", OVER {most}") } else { String::new() };
            remarks.push(format!("{extra:+.1} ns{over}"));
        }
        Self {
            name: outcome.name.clone(),
            peer: best.map(|(peer, _)| peer.name.to_owned()),
            peer_seconds: best.map(|(peer, _)| peer.seconds_per_query),
            styk_seconds: outcome.styk.seconds_per_query,
            disagreements: best.map_or(0, |(_, verdict)| verdict.disagreements),
            floor: if outcome.name == workload.name { workload.floor } else { workload.part_floor },
            goal: workload.goal.filter(|_| outcome.name == workload.name),
            remarks,
        }
    }

    fn mean(name: &str, parts: &[&Row]) -> Self {
        let mean =
            |values: Vec<f64>| (values.iter().map(|x| x.ln()).sum::<f64>() / values.len() as f64).exp();
        let peers: Option<BTreeSet<_>> = parts.iter().map(|part| part.peer.as_deref()).collect();
        Self {
            name: name.to_owned(),
            peer: peers.map(|peers| Vec::from_iter(peers).join(", ")),
            peer_seconds: parts.iter().map(|part| part.peer_seconds).collect::<Option<_>>().map(mean),
            styk_seconds: mean(parts.iter().map(|part| part.styk_seconds).collect()),
            disagreements: parts.iter().map(|part| part.disagreements).sum(),
            floor: None,
            goal: None,
            remarks: vec![MEAN.into()],
        }
    }

    fn ratio(&self) -> Option<f64> {
        Some(self.peer_seconds? / self.styk_seconds)
    }
}

/// A row for each part and, if they are all there, one for their geometric mean.
pub fn summarise(workload: &Workload, outcomes: &[Outcome], is_whole: bool) -> Vec<Row> {
    let mut rows: Vec<_> = outcomes.iter().map(|outcome| Row::new(outcome, workload)).collect();
    if is_whole && rows.len() > 1 {
        let mean = Row::mean(workload.name, &Vec::from_iter(&rows));
        rows.push(Row { floor: workload.floor, goal: workload.goal, ..mean });
    }
    rows
}

/// The geometric mean of every part whose peer is another library.
pub fn overall(rows: &[Row]) -> Row {
    let is_raced = |row: &&Row| {
        row.peer.as_ref().is_some_and(|peer| !peer.contains("styk"))
            && !row.remarks.iter().any(|it| it == MEAN)
    };
    let parts = Vec::from_iter(rows.iter().filter(is_raced));
    Row { peer: Some(format!("{} parts", parts.len())), ..Row::mean("all", &parts) }
}

pub fn print_part(task: &str, outcome: &Outcome) {
    say!("{}: {}", outcome.name, describe(task, outcome));
    let print = |entry: &Entry, ratio: Option<f64>, mut remarks: Vec<String>| {
        remarks.extend(bytes_per_triangle(entry, outcome).map(|bytes| format!("{bytes:.0} B a triangle")));
        let (name, time) = (entry.name, time(entry.seconds_per_query));
        say!(
            "{}",
            format!("  {name:<13}{time:>10}{:>11}  {}", times(ratio, 2), remarks.join("; ")).trim_end()
        );
    };
    print(&outcome.styk, None, Vec::new());
    for (peer, verdict) in &outcome.peers {
        let ratio = peer.seconds_per_query / outcome.styk.seconds_per_query;
        print(peer, Some(ratio), [caveats(peer, outcome), findings(verdict)].concat());
    }
}

pub fn print_summary(rows: &[Row]) {
    say!(
        "\n{:<34}{:>10}{:>10}{:>9}{:>7}{:>6}{:>8}  peer",
        "",
        "styk",
        "peer",
        "ratio",
        "floor",
        "goal",
        "differ"
    );
    for row in rows {
        let short = row.ratio().zip(row.floor).is_some_and(|(ratio, floor)| ratio < floor);
        let remarks =
            row.peer.iter().chain(&row.remarks).map(String::as_str).chain(short.then_some("UNDER THE FLOOR"));
        say!(
            "{:<34}{:>10}{:>10}{:>9}{:>7}{:>6}{:>8}  {}",
            row.name,
            time(row.styk_seconds),
            row.peer_seconds.map(time).unwrap_or_default(),
            times(row.ratio(), 2),
            times(row.floor, 1),
            times(row.goal, 0),
            row.peer.as_ref().map(|_| row.disagreements.to_string()).unwrap_or_default(),
            Vec::from_iter(remarks).join("; "),
        );
    }
}

pub fn write_json(path: &Path, rows: &[Row]) -> Result<()> {
    let object = |row: &Row| {
        json!({
            "workload": row.name,
            "peer": row.peer,
            "peer_seconds": row.peer_seconds,
            "styk_seconds": row.styk_seconds,
            "ratio": row.ratio(),
            "disagreements": row.disagreements,
            "remarks": row.remarks,
        })
    };
    let text = serde_json::to_string_pretty(&Vec::from_iter(rows.iter().map(object)))? + "\n";
    write_by_rename(path, text.as_bytes())
}

pub fn write_by_rename(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}", std::process::id()));
    let written = fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// What the queries were like, going by styk's answers.
fn describe(task: &str, outcome: &Outcome) -> String {
    let (answers, queries) = (outcome.styk.answers(), outcome.queries);
    let count = |test: fn(f64) -> bool| answers.iter().filter(|&&answer| test(answer)).count();
    let mean = answers.iter().sum::<f64>() / queries as f64;
    match task {
        "broad-phase" => format!("{queries} frames, {mean:.0} pairs on average"),
        "clash" => format!("{:.0} findings", (mean / f64::from(1 << 24)).floor()),
        "contacts" => format!("{queries} updates, {} touching, mean {mean:.2e}", count(|gap| gap <= 0.0)),
        "clash-ifc" => format!("{mean} clashes"),
        "build" | "refit" => format!("{} triangles", outcome.triangles),
        "self-pairs" => {
            format!("{} triangles, {}", outcome.triangles, if mean > 0.0 { "crossed" } else { "free" })
        }
        "cloth-step" => format!("{} triangles, safe until {mean:.4e}", outcome.triangles),
        "intersect" | "budget" => format!("{queries} poses, {} colliding", count(|hit| hit > 0.0)),
        "pairs" => {
            format!("{queries} poses, {} colliding, {mean:.0} pairs on average", count(|pairs| pairs > 0.0))
        }
        "distance" | "depth" => {
            format!("{queries} poses, {} colliding, mean {mean:.2e}", count(|gap| gap <= 0.0))
        }
        _ => format!("{queries} queries"),
    }
}

fn caveats(peer: &Entry, outcome: &Outcome) -> Vec<String> {
    let prefix = (peer.count < outcome.queries).then(|| format!("timed on the first {} only", peer.count));
    prefix.into_iter().chain(peer.recalled.then(|| "earlier run".to_owned())).collect()
}

fn findings(verdict: &Verdict) -> Vec<String> {
    let Verdict { disagreements, largest_difference, outvoted, refereed, peer_wrong, styk_wrong, set_aside } =
        verdict;
    let findings = [
        (*set_aside, "SET ASIDE".to_owned()),
        (*disagreements > 0, format!("{disagreements} differ, by up to {largest_difference:.0e}")),
        (*disagreements > 0, format!("outvoted on {outvoted}")),
        (*refereed > 0, format!("wrong on {peer_wrong} of {refereed} refereed")),
        (!styk_wrong.is_empty(), format!("STYK IS WRONG on queries {styk_wrong:?}")),
    ];
    findings.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
}

fn bytes_per_triangle(entry: &Entry, outcome: &Outcome) -> Option<f64> {
    Some(entry.reply.number("bytes")? / outcome.triangles as f64)
}

fn times(ratio: Option<f64>, decimals: usize) -> String {
    ratio.map(|ratio| format!("{ratio:.decimals$}×")).unwrap_or_default()
}

fn time(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| seconds >= scale).unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}
