//! Rays on a height field of 1024 × 1024 with y up, and on voxels that fill its middle.

use anyhow::Result;
use fastrand::Rng;
use protocol::Arrays;

use super::Workload;
use crate::session::{Outcome, Part, Session};

const SIDE: usize = 1024;
const VOXEL_SIDE: i32 = 192;
const RAYS: usize = 50_000;

pub const RAYS_ON_GRIDS: Workload = Workload::new("grid-rays", &["parry"], run).floor_and_goal(1.5, 3.0);

/// Hills with ripples, from 0 to 30 high.
fn height(x: f64, z: f64) -> f64 {
    15.0 + 12.0 * (0.02 * x).sin() * (0.017 * z).cos() + 2.5 * (0.13 * x + 0.09 * z).sin() + 0.5 * (0.9 * z).sin()
}

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let place = |at: usize| at as f64 - 0.5 * (SIDE - 1) as f64;
    let heights = (0..SIDE * SIDE).map(|at| height(place(at % SIDE), place(at / SIDE)));
    let columns = (0..VOXEL_SIDE.pow(2)).map(|at| [at / VOXEL_SIDE, at % VOXEL_SIDE].map(|at| f64::from(at - VOXEL_SIDE / 2)));
    let cells = columns.flat_map(|[x, z]| (0..height(x, z) as i32).flat_map(move |y| [x, f64::from(y), z]));
    let shapes = [("terrain", SIDE as f64, "heights", Vec::from_iter(heights)), ("voxels", VOXEL_SIDE.into(), "cells", cells.collect())];
    let mut outcomes = Vec::new();
    for (shape, side, key, values) in shapes {
        // How far above the ground a ray starts, and how far it goes sideways as it falls by 1.
        for (kind, above, spread) in [("down", 3.0, 0.0), ("slanting", 20.0, 2.0), ("level", 4.0, 50.0)] {
            let (name, mut random) = (format!("{}/{shape}/{kind}", workload.name), Rng::with_seed(9));
            let ray = |_| {
                let [x, z, a, b] = [0.9 * side, 0.9 * side, 2.0 * spread, 2.0 * spread].map(|it| it * (random.f64() - 0.5));
                [x, height(x, z) + above, z, a, -1.0, b]
            };
            if session.options.wants(&name) {
                let job = Arrays::default().with(key, values.clone()).with("rays", (0..RAYS).flat_map(ray));
                let part = Part { name, task: workload.name, job, queries: RAYS, tolerance: 1e-6, referee: None };
                outcomes.push(session.run(workload, &part)?);
            }
        }
    }
    Ok(outcomes)
}
