//! A mesh against itself: its crossing triangles, and the safe step of a cloth.

use anyhow::{Context, Result};
use glam::{DQuat, DVec3};
use protocol::Arrays;

use super::Workload;
use crate::session::{Outcome, Part, Session};

/// Folders under `cloth` in the data folder, and their two frames.
const SCENES: [(&str, [&str; 2]); 3] = [
    ("cloth-funnel", ["227.ply", "228.ply"]),
    ("armadillo-rollers", ["326.ply", "327.ply"]),
    ("cloth-ball", ["cloth_ball92.ply", "cloth_ball93.ply"]),
];

/// The sheet's squares, of side 1: along the strip that is folded, and across it.
const SQUARES: [u32; 2] = [250, 100];
const LAYERS: u32 = 4;
const LAYER: f64 = SQUARES[0] as f64 / LAYERS as f64;

pub const SELF_PAIRS: Workload =
    Workload::new("self-pairs", &["ipctk", "ipctk:grid", "meshlib"], self_pairs).floor_and_goal(8.0, 16.0);

pub const CLOTH_STEP: Workload =
    Workload::new("cloth-step", &["ipctk"], cloth_step).floor_and_goal(25.0, 50.0);

fn self_pairs(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let (name, job) = (workload.name.into(), crate::mesh::scene(session)?.shapes);
    let part = Part { name, task: "self-pairs", job, queries: 1, tolerance: 0.0, referee: None };
    Ok(vec![session.run(workload, &part)?])
}

fn cloth_step(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mut jobs = vec![("folded-sheet", folded_sheet())];
    if let Some(data) = &session.options.data {
        for (scene, frames) in SCENES {
            let [start, end] =
                frames.map(|frame| session.read_mesh(&data.join("cloth").join(scene).join(frame)));
            jobs.push((scene, start?.with("end", end?.get("vertices").context("no vertices")?.to_vec())));
        }
    }
    let named = jobs.into_iter().map(|(scene, job)| (format!("{}/{scene}", workload.name), job));
    let run = |(name, job)| {
        // Any step from half of the true one up is a fair answer.
        let tolerance = 0.5 * session.ask_styk("cloth-step", &job, 1)?[0];
        session.run(workload, &Part { name, task: "cloth-step", job, queries: 1, tolerance, referee: None })
    };
    named.filter(|(name, _)| session.options.wants(name)).map(run).collect()
}

/// Rippled layers, turned off the axes. They slide, and close from one square apart to half of that.
fn folded_sheet() -> Arrays {
    let [along, across] = SQUARES;
    let turn = DQuat::from_scaled_axis(DVec3::new(0.3, 0.5, 0.2));
    let vertices = |gap: f64, phase: f64| {
        let place = move |number: u32| {
            let (walked, y) = (f64::from(number / (across + 1)), f64::from(number % (across + 1)));
            let x = (walked - 2.0 * LAYER * (0.5 * walked / LAYER).round()).abs();
            let height: f64 = (1..LAYERS).map(|fold| 0.5 * (walked - f64::from(fold) * LAYER).tanh()).sum();
            let ripple = 2.0 * (0.15 * x + phase).sin() * (0.11 * y).cos();
            (turn * DVec3::new(x, y + phase * height, gap * height + ripple)).to_array()
        };
        (0..(along + 1) * (across + 1)).flat_map(place)
    };
    let square = |number: u32| {
        let corner = number / across * (across + 1) + number % across;
        [0, across + 1, across + 2, 0, across + 2, 1].map(|offset| f64::from(corner + offset))
    };
    Arrays::default()
        .with("vertices", vertices(1.0, 0.0))
        .with("end", vertices(0.5, 0.2))
        .with("triangles", (0..along * across).flat_map(square))
}
