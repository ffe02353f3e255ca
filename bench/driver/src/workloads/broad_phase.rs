//! The overlapping pairs among many moving boxes, frame after frame.

use anyhow::Result;
use fastrand::Rng;
use protocol::Arrays;

use super::Workload;
use crate::session::{Outcome, Part, Session};

const BOXES: usize = 100_000;
const PAIRS: f64 = 180_000.0;
const FRAMES: usize = 200;
/// The most that a box moves along an axis in a frame. The mean edge is 1, so this is 3 m/s at 60 Hz.
const SPEED: f64 = 0.05;
/// Every number is a multiple of this, so that single precision is exact and pair sets must be equal.
const GRID: f64 = 1.0 / 4096.0;

/// The fastest upkeep found for parry, and Rapier's way.
const PEERS: &[&str] = &["parry-f32:binned-8-0", "parry-f32:optimize-1-10"];

pub const BROAD_PHASE: Workload = Workload::new("broad-phase", PEERS, run).floor_and_goal(3.0, 6.0);

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let parts =
        [("uniform", 1.0), ("spread", 100.0)].map(|(name, ratio)| (format!("broad-phase/{name}"), ratio));
    let run_part = |(name, ratio)| {
        let job = crowd(ratio);
        let part = Part { name, task: "broad-phase", job, queries: FRAMES, tolerance: 0.0, referee: None };
        session.run(workload, &part)
    };
    parts.into_iter().filter(|(name, _)| session.options.wants(name)).map(run_part).collect()
}

/// Cubes whose edges are log-uniform from 1 to `ratio`, scaled to a mean of 1.
fn crowd(ratio: f64) -> Arrays {
    let mut random = Rng::with_seed(18);
    let snap = |x: f64| (x / GRID).round() * GRID;
    let edges = Vec::from_iter((0..BOXES).map(|_| ratio.powf(random.f64())));
    let moment = |power| edges.iter().map(|edge| edge.powi(power)).sum::<f64>() / BOXES as f64;
    let mean = moment(1);
    // Two cubes overlap if the offset between them lies in a cube whose edge is the sum of theirs.
    let mean_volume = (2.0 * moment(3) + 6.0 * moment(2) * mean) / mean.powi(3);
    let side = snap((mean_volume * (BOXES as f64).powi(2) / (2.0 * PAIRS)).cbrt());
    Arrays::default()
        .with("side", [side])
        .with("halves", edges.iter().flat_map(|edge| [snap(0.5 * edge / mean); 3]))
        .with("starts", (0..3 * BOXES).map(|_| snap(side * random.f64())))
        .with("velocities", (0..3 * BOXES).map(|_| snap(SPEED * (2.0 * random.f64() - 1.0))))
}
