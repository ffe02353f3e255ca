//! The page of `styk path`.

mod frames;

use std::collections::HashMap;

use glam::DVec3;
use serde_json::{Value, json};
use styk::{Mesh, Pose, Shape};
use styk_io::path::{Event, Report};
use styk_io::text::printable;
use styk_robot::{Collider, Variable};

use super::page::{Page, file_name};
use super::viewer::{Actor, Stage, pose_numbers};
use crate::error::{Error, Result};
use crate::path_text as text;
use frames::{Frame, frames};

const PAGE: Page = Page {
    body: include_str!("body.html"),
    style: include_str!("style.css"),
    scripts: &[include_str!("plot.js"), include_str!("panel.js"), include_str!("main.js")],
};

/// The number of its pose in a frame, its name, and its shapes under that pose.
type MovingPart = (usize, String, Vec<(Shape, Pose)>);

/// The viewer's parts are those that move (links that have colliders, loads and obstacles), then the other obstacles.
struct Parts<'a> {
    links: Vec<MovingPart>,
    still: Vec<(&'a String, &'a (Shape, Pose))>,
    numbers: HashMap<String, usize>,
}

/// `allowed` holds the patterns of the pairs that may touch.
pub fn motion_page(report: &Report, allowed: &[[String; 2]]) -> Result<Vec<u8>> {
    let parts = Parts::new(report).map_err(Error::new)?;
    let frames = frames(report, parts.links.len())?;
    let mut stage = parts.stage(report, &frames).map_err(Error::new)?;
    let trace = report.verdict.event().zip(key_frame(report, &frames));
    let trace =
        trace.and_then(|(event, key)| parts.trace(event, &frames, key)).map(|it| stage.add_lines(&it));
    let allowed = allowed.iter().map(|[a, b]| format!("may touch: {a} with {b}"));
    let title = Vec::from_iter(report.sources.iter().take(2).map(|source| file_name(source))).join(", ");
    let joint =
        |it: &Variable| json!({"name": printable(&it.name), "limits": it.limits, "isAngle": it.is_angle});
    let data = json!({
        "title": title,
        "unit": "m",
        "summary": text::summary(report),
        "verdict": report.verdict.name(),
        "headline": text::headline(report),
        "facts": text::facts(report),
        "notes": Vec::from_iter(report.warnings.iter().cloned().chain(allowed).map(|note| printable(&note))),
        "isTimed": report.path.is_timed(),
        "epoch": text::epoch(report).filter(|_| report.path.is_timed()),
        "joints": Vec::from_iter(report.checker.variables().iter().map(joint)),
        "frames": Vec::from_iter(frames.iter().map(|frame| parts.frame(frame))),
        "keyFrame": key_frame(report, &frames),
        "leastFrame": report.least.as_ref().and_then(|it| frame_at(&frames, (it.segment, it.fraction))),
        "trace": trace,
    });
    Ok(PAGE.render(&format!("{title}: path report"), stage, data))
}

fn key_frame(report: &Report, frames: &[Frame]) -> Option<usize> {
    frame_at(frames, report.verdict.moment()?)
}

fn frame_at(frames: &[Frame], place: (usize, f64)) -> Option<usize> {
    frames.iter().position(|frame| frame.place == place)
}

impl<'a> Parts<'a> {
    fn new(report: &'a Report) -> styk::Result<Self> {
        let (placed, mut links) = (|it: &Collider| Ok((it.geometry.shape()?, it.origin.pose()?)), Vec::new());
        let (obstacles, moving) = (&report.obstacles, &report.obstacles.moving);
        let robots =
            [("", &report.robot)].into_iter().chain(moving.robots.iter().map(|it| (&*it.prefix, &it.robot)));
        let all = robots
            .flat_map(|(prefix, robot)| robot.description().links.iter().map(move |link| (prefix, link)));
        for (at, (prefix, link)) in all.clone().enumerate() {
            let name = prefix.to_owned() + &link.name;
            if !link.colliders.is_empty() {
                links.push((
                    at,
                    name.clone(),
                    link.colliders.iter().map(placed).collect::<styk::Result<_>>()?,
                ));
            }
            let loads = obstacles.loads.iter().filter(|load| load.link == name);
            links.extend(loads.map(|load| (at, load.name.clone(), vec![(load.shape.clone(), load.pose)])));
        }
        let (first_obstacle, mut still) = (all.count(), Vec::new());
        for (name, body) in obstacles.names.iter().zip(&obstacles.bodies) {
            match moving.obstacles.iter().position(|it| it == name) {
                Some(at) => {
                    links.push((first_obstacle + at, name.clone(), vec![(body.0.clone(), Pose::IDENTITY)]))
                }
                None => still.push((name, body)),
            }
        }
        let names = links.iter().map(|(_, name, _)| name).chain(still.iter().map(|&(name, _)| name));
        Ok(Self { numbers: names.cloned().zip(0..).collect(), links, still })
    }

    fn stage(&self, report: &Report, frames: &[Frame]) -> styk::Result<Stage> {
        // A half-space is drawn as far as the robot goes, and a little more.
        let poses = frames.iter().flat_map(|frame| &frame.poses);
        let reach = 1.5 * poses.map(|pose| DVec3::from(pose.position()).length()).fold(0.5, f64::max);
        let mut parts: Vec<(&str, Mesh, Pose)> = Vec::new();
        for (at, name, shapes) in &self.links {
            parts.push((name, Shape::compound(shapes.clone())?.tessellated(reach)?, frames[0].poses[*at]));
        }
        for &(name, (shape, pose)) in &self.still {
            parts.push((name, shape.tessellated(reach)?, *pose));
        }
        let is_met =
            |name| report.verdict.event().is_some_and(|it| it.between.iter().any(|it| &**it == name));
        let rank = |number: usize, name| if is_met(name) { 0 } else { 1 + number };
        let actors = parts.iter().zip(0..);
        let actors =
            actors.map(|((name, mesh, pose), at)| Actor { name, mesh, pose: *pose, rank: rank(at, *name) });
        Ok(Stage::new(&Vec::from_iter(actors)))
    }

    /// The curve that the link's closest point follows along the path.
    fn trace(&self, event: &Event, frames: &[Frame], key: usize) -> Option<Vec<[[f64; 3]; 2]>> {
        let &(link, ..) = self.links.get(*self.numbers.get(&*event.between[0])?)?;
        let local = frames[key].poses[link].inverse().ok()?.transform(event.points[0]);
        let points = Vec::from_iter(frames.iter().map(|frame| frame.poses[link].transform(local)));
        Some(points.windows(2).map(|ends| [ends[0], ends[1]]).collect())
    }

    fn frame(&self, frame: &Frame) -> Value {
        let poses = self.links.iter().map(|&(at, ..)| short(&pose_numbers(&frame.poses[at])));
        let nearest = frame.nearest.as_ref().map(|nearest| {
            let pair = nearest.between.each_ref().map(|name| self.numbers.get(&**name));
            json!({"distance": nearest.distance, "pair": pair, "gap": nearest.points.map(|it| short(&it))})
        });
        json!({
            "segment": frame.moment.segment + 1,
            "isWaypoint": frame.moment.fraction == 0.0 && frame.moment.segment > 0,
            "along": frame.along,
            "values": short(&frame.configuration),
            "poses": Vec::from_iter(poses),
            "nearest": nearest,
            "required": frame.required,
        })
    }
}

/// Seven decimals show a tenth of the tolerance of a contact, in less than half the text.
fn short(numbers: &[f64]) -> Vec<f64> {
    numbers.iter().map(|number| (number * 1e7).round() / 1e7 + 0.0).collect()
}
