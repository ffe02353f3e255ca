//! The queries of `convex`, between two octagons.

use anyhow::Result;
use fastrand::Rng;

use super::Workload;
use super::convex::Pair;
use crate::session::{Outcome, Session};
use crate::solid::Solid;

pub const CONVEX_2D: Workload =
    Workload::new("convex-2d", &["box2d", "parry", "parry:gjk"], run).floor_and_goal(1.7, 3.0);

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mut random = Rng::with_seed(8);
    let octagons = [[0.6, 0.4], [0.35, 0.5]].map(|radii| Solid::random_polygon(8, radii, &mut random));
    Pair::new(workload.name.into(), octagons).run_random(session, workload)
}
