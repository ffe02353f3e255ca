//! The default tree over a mesh, brought up to date after every vertex has moved.

use std::f64::consts::TAU;

use anyhow::{Context, Result};

use super::Workload;
use crate::session::{Outcome, Part, Session};

const FRAMES: usize = 8;
/// The wave's height and length, as shares of the bounding sphere's diameter.
const HEIGHT: f64 = 0.01;
const LENGTH: f64 = 0.5;

pub const REFIT: Workload =
    Workload { most_bytes: Some(120.0), ..Workload::new("refit", &["embree"], run).floor_and_goal(1.5, 3.0) };

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let scene = crate::mesh::scene(session)?;
    let vertices = scene.shapes.rows::<3>("vertices").context("no vertices")?;
    let moved = |frame: usize, vertex: [f64; 3]| {
        let phase = |x: f64| TAU * (x / (LENGTH * scene.reach) + frame as f64 / FRAMES as f64);
        [0, 1, 2].map(|axis| vertex[axis] + HEIGHT * scene.reach * phase(vertex[(axis + 1) % 3]).sin())
    };
    let frames = (0..FRAMES).flat_map(|frame| vertices.iter().flat_map(move |&vertex| moved(frame, vertex)));
    let job = scene.shapes.clone().with("frames", frames);
    let name = workload.name.into();
    let part = Part { name, task: "refit", job, queries: FRAMES, tolerance: 0.0, referee: None };
    Ok(vec![session.run(workload, &part)?])
}
