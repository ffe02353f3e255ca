//! A mesh against a copy of itself, on near poses of which half collide.

use anyhow::Result;

use super::Workload;
use crate::poses::{Side, near};
use crate::session::{Outcome, Part, Session};

const POSES: usize = 1000;
/// How far the offsets reach to either side of first contact, as a share of the bounding sphere's diameter.
const BAND: f64 = 0.25;
/// styk's default accuracy, as a share of the same.
const ACCURACY: f64 = 1e-9;

pub const INTERSECT: Workload =
    Workload::new("mesh-intersect", &["fcl", "coal", "parry"], |session, workload| {
        run(session, workload, "intersect")
    })
    .floor_and_goal(8.0, 15.0);

/// parry has no such query.
pub const PAIRS: Workload =
    Workload::new("mesh-pairs", &["fcl", "coal"], |session, workload| run(session, workload, "pairs"))
        .floor_and_goal(11.0, 20.0);

pub const DISTANCE: Workload =
    Workload::new("mesh-distance", &["fcl", "coal", "parry"], |session, workload| {
        run(session, workload, "distance")
    })
    .floor_and_goal(18.0, 35.0);

/// No peer has a depth for meshes.
pub const DEPTH: Workload =
    Workload::new("mesh-depth", &[], |session, workload| run(session, workload, "signed"));

fn run(session: &Session, workload: &Workload, task: &'static str) -> Result<Vec<Outcome>> {
    let scene = crate::mesh::scene(session)?;
    let (side, band) = if task == "signed" { (Side::Overlapping, BAND / 10.0) } else { (Side::Mixed, BAND) };
    let job = scene.job(&near(&scene.random_contacts(session, POSES)?, side, band * scene.reach));
    let tolerance = if task == "distance" { 2.0 * ACCURACY * scene.reach } else { 0.0 };
    let part = Part { name: workload.name.into(), task, job, queries: POSES, tolerance, referee: None };
    Ok(vec![session.run(workload, &part)?])
}
