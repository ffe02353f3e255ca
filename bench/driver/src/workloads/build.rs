//! The default tree over a mesh, from arrays in memory.

use anyhow::Result;

use super::Workload;
use crate::session::{Outcome, Part, Session};

pub const BUILD: Workload = Workload {
    most_bytes: Some(120.0),
    ..Workload::new("build", &["embree", "parry", "coal", "fcl", "trueform"], run).floor_and_goal(1.0, 2.0)
};

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let job = crate::mesh::scene(session)?.shapes;
    let part =
        Part { name: workload.name.into(), task: "build", job, queries: 1, tolerance: 0.0, referee: None };
    Ok(vec![session.run(workload, &part)?])
}
