//! A height field of 1024 × 1024 with y up, and voxels that fill its middle: rays, construction and edits.

use anyhow::Result;
use fastrand::Rng;
use protocol::Arrays;

use super::Workload;
use crate::session::{Outcome, Part, Session};

const SIDE: usize = 1024;
const VOXEL_SIDE: i32 = 192;
const RAYS: usize = 50_000;
const EDITS_A_PASS: usize = 50_000;
/// Fewer, since parry must build the field again for each.
const HEIGHTS_A_PASS: usize = 16;

pub const RAYS_ON_GRIDS: Workload = Workload::new("grid-rays", &["parry"], rays).floor_and_goal(1.5, 3.0);
pub const BUILD: Workload = Workload::new("grid-build", &["parry"], builds).floor_and_goal(1.2, 2.5);
pub const EDITS: Workload = Workload::new("grid-edits", &["parry"], edits);

/// Hills with ripples, from 0 to 30 high.
fn height(x: f64, z: f64) -> f64 {
    15.0 + 12.0 * (0.02 * x).sin() * (0.017 * z).cos()
        + 2.5 * (0.13 * x + 0.09 * z).sin()
        + 0.5 * (0.9 * z).sin()
}

fn terrain() -> Arrays {
    let place = |at: usize| at as f64 - 0.5 * (SIDE - 1) as f64;
    Arrays::default().with("heights", (0..SIDE * SIDE).map(|at| height(place(at % SIDE), place(at / SIDE))))
}

fn voxels() -> Arrays {
    let column = |at: i32| [at / VOXEL_SIDE, at % VOXEL_SIDE].map(|at| f64::from(at - VOXEL_SIDE / 2));
    let cells = |[x, z]: [f64; 2]| (0..height(x, z) as i32).flat_map(move |y| [x, f64::from(y), z]);
    Arrays::default().with("cells", (0..VOXEL_SIDE.pow(2)).map(column).flat_map(cells))
}

/// Runs a part if it is wanted.
fn part(
    session: &Session,
    workload: &Workload,
    name: &str,
    queries: usize,
    job: impl FnOnce() -> Arrays,
) -> Option<Result<Outcome>> {
    let name = format!("{}/{name}", workload.name);
    session.options.wants(&name).then(|| {
        session.run(
            workload,
            &Part { name, task: workload.name, job: job(), queries, tolerance: 1e-6, referee: None },
        )
    })
}

fn rays(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for (shape, side, job) in
        [("terrain", SIDE as f64, terrain as fn() -> Arrays), ("voxels", VOXEL_SIDE.into(), voxels)]
    {
        // How far above the ground a ray starts, and how far it goes sideways as it falls by 1.
        for (kind, above, spread) in [("down", 3.0, 0.0), ("slanting", 20.0, 2.0), ("level", 4.0, 50.0)] {
            let mut random = Rng::with_seed(9);
            let ray = |_| {
                let [x, z, a, b] =
                    [0.9 * side, 0.9 * side, 2.0 * spread, 2.0 * spread].map(|it| it * (random.f64() - 0.5));
                [x, height(x, z) + above, z, a, -1.0, b]
            };
            let job = || job().with("rays", (0..RAYS).flat_map(ray));
            outcomes.extend(part(session, workload, &format!("{shape}/{kind}"), RAYS, job).transpose()?);
        }
    }
    Ok(outcomes)
}

/// The ray falls on a side of a cell, where it does not matter how cells are cut.
fn builds(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let build = |(name, job): (&str, fn() -> Arrays)| {
        part(session, workload, name, 1, || job().with("rays", [0.5, 40.0, 0.3, 0.0, -1.0, 0.0]))
    };
    [("terrain", terrain as fn() -> Arrays), ("voxels", voxels)].into_iter().filter_map(build).collect()
}

/// Each edit is undone at once, so that every pass does the same work.
fn edits(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mut random = Rng::with_seed(9);
    let places = Vec::from_iter((0..2 * EDITS_A_PASS).map(|_| random.usize(..SIDE - 1) as f64));
    let top = |_| {
        let [x, z] = [(); 2].map(|()| f64::from(random.i32(-VOXEL_SIDE / 2..VOXEL_SIDE / 2)));
        [x, height(x, z).floor() - 1.0, z]
    };
    let (tops, few) =
        (Vec::from_iter((0..EDITS_A_PASS).flat_map(top)), places[..2 * HEIGHTS_A_PASS].to_vec());
    [
        part(session, workload, "voxels", EDITS_A_PASS, || voxels().with("dug", tops)),
        part(session, workload, "holes", EDITS_A_PASS, || terrain().with("holes", places)),
        part(session, workload, "heights", HEIGHTS_A_PASS, || terrain().with("raised", few)),
    ]
    .into_iter()
    .flatten()
    .collect()
}
