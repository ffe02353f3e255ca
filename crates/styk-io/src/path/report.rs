//! The outcome of checking a path, and its JSON.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use styk_robot::{Checker, Robot};

use super::{Event, Obstacles, Verdict, Waypoints};

/// The verdict on a path, with all that it was made from.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// What the JSON names as its inputs: the robot, the path's file, and then the other files.
    pub sources: Vec<String>,
    /// The robot that was checked.
    pub robot: Robot,
    /// What it was checked against.
    pub obstacles: Obstacles,
    /// Holds both, for further queries.
    pub checker: Checker,
    /// The path as it was read.
    pub path: Waypoints,
    /// The gap in metres that tested pairs had to keep, unless they had their own.
    pub clearance: f64,
    /// Whether the path is free.
    pub verdict: Verdict,
    /// If a pair comes too near, the least gap on all the path among the pairs that do.
    pub least: Option<Event>,
    /// What is odd about the robot, the path and the obstacles.
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
struct ReportFile<'a> {
    format: &'a str,
    version: u32,
    sources: &'a [String],
    waypoint_count: usize,
    clearance: f64,
    verdict: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    unchecked_before: Option<f64>,
    #[serde(flatten)]
    moment: Option<Moment<'a>>,
    #[serde(flatten)]
    pair: Option<Pair<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pairs: Vec<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    least: Option<Least<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct Least<'a> {
    #[serde(flatten)]
    moment: Moment<'a>,
    #[serde(flatten)]
    pair: Pair<'a>,
}

#[derive(Serialize)]
struct Moment<'a> {
    segment: usize,
    fraction: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    joints: BTreeMap<&'a str, f64>,
}

#[derive(Serialize)]
struct Pair<'a> {
    between: [&'a str; 2],
    points: [[f64; 3]; 2],
    distance: f64,
}

impl Report {
    /// All pairs that collide at the first contact, sorted. A path that starts in collision may have many.
    pub fn colliding_pairs(&self) -> Vec<[String; 2]> {
        let (Verdict::Contact(event) | Verdict::Near(event)) = &self.verdict else { return Vec::new() };
        let found =
            self.checker.colliding_pairs(&self.path.trajectory.configuration(event.segment, event.fraction));
        // The moment is a little before the contact.
        let all = BTreeSet::from_iter(found.into_iter().flatten().chain([event.between.clone()]));
        all.into_iter().map(|pair| pair.map(|name| name.to_string())).collect()
    }

    /// The report that `styk path --json` writes: one line.
    pub fn to_json(&self) -> String {
        let file = ReportFile {
            format: "styk-path-report",
            version: 1,
            sources: &self.sources,
            waypoint_count: self.path.configurations.len(),
            clearance: self.clearance,
            verdict: self.verdict.name(),
            unchecked_before: self.path.unchecked_before,
            moment: self.verdict.moment().map(|(segment, fraction)| self.moment(segment, fraction)),
            pair: self.verdict.event().map(pair),
            pairs: self.colliding_pairs(),
            lower: if let Verdict::Free(_, lower) = self.verdict { Some(lower) } else { None },
            least: self
                .least
                .as_ref()
                .map(|it| Least { moment: self.moment(it.segment, it.fraction), pair: pair(it) }),
            warnings: &self.warnings,
        };
        serde_json::to_string(&file).expect("numbers, text and lists of them are valid JSON") + "\n"
    }

    fn moment(&self, segment: usize, fraction: f64) -> Moment<'_> {
        let names = self.checker.variables().iter().map(|variable| variable.name.as_str());
        let joints = names.zip(self.path.trajectory.configuration(segment, fraction)).collect();
        let super::Moment { segment, fraction, time } = self.path.moment(segment, fraction);
        Moment { segment, fraction, time, joints }
    }
}

fn pair(event: &Event) -> Pair<'_> {
    Pair {
        between: event.between.each_ref().map(|name| &**name),
        // Adding 0 turns -0 into 0.
        points: event.points.map(|point| point.map(|x| x + 0.0)),
        distance: event.distance,
    }
}
