//! From a closed mesh's arrays to its field in each layout, against a grid of the same error.

use anyhow::{Context, Result};
use fastrand::Rng;
use glam::DVec3;

use super::Workload;
use crate::judge::judge;
use crate::race::Entry;
use crate::report;
use crate::session::{Outcome, Session};

pub const FIELD_BUILD: Workload = Workload {
    part_floor: Some(1.0),
    ..Workload::new("field-build", &["meshlib", "meshlib:vdb"], run).floor_and_goal(4.0, 10.0)
};

/// In the order of `FieldLayout::ALL`.
const LAYOUTS: [&str; 4] = ["grid", "octree", "bsp", "voronoi"];

/// As a share of the mesh's longest side.
const TOLERANCE: f64 = 5e-3;

/// The answer is the mean value at so many points.
const POINTS: usize = 1000;

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mesh = crate::mesh::scene_of(session, "armadillo.obj")?.shapes;
    let vertices = mesh.rows::<3>("vertices").context("no mesh")?;
    let half = vertices.iter().fold(DVec3::ZERO, |half, &vertex| half.max(vertex.into()));
    let (tolerance, mut random) = (2.0 * TOLERANCE * half.max_element(), Rng::with_seed(5));
    let points = (0..3 * POINTS).map(|at| half[at % 3] * (2.0 * random.f64() - 1.0));
    let job = mesh.with("tolerance", [tolerance]).with("points", points);
    // A peer has one layout, and takes many seconds, so it is timed once for all parts.
    let running = workload.peers.iter().filter(|peer| session.options.runs(peer));
    let mut grids =
        running.map(|peer| session.ask_once(peer, workload.name, &job)).collect::<Result<Vec<_>>>()?;
    let by_time = |a: &Entry, b: &Entry| a.seconds_per_query.total_cmp(&b.seconds_per_query);
    grids.sort_by(by_time);
    let mut outcomes = Vec::new();
    for (number, layout) in (0..).zip(LAYOUTS) {
        let name = format!("{}/{layout}", workload.name);
        if session.options.wants(&name) {
            let job = job.clone().with("layout", [f64::from(number)]);
            let passes = (0..session.options.passes).map(|_| session.ask_once("styk", workload.name, &job));
            let styk = passes.collect::<Result<Vec<_>>>()?.into_iter().min_by(by_time).context("no pass")?;
            let judged = |grid: &Entry| {
                Ok((
                    Entry::new(grid.name, grid.reply.clone())?,
                    judge(&styk, grid, &[], 0.5 * tolerance, None),
                ))
            };
            let peers = grids.iter().map(judged).collect::<Result<_>>()?;
            outcomes.push(Outcome { name, queries: 1, triangles: 0, styk, peers });
            report::print_part(workload.name, &outcomes[outcomes.len() - 1]);
        }
    }
    Ok(outcomes)
}
