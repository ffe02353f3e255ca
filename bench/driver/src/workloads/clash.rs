//! All findings of an assembly, from arrays in memory, with the trees built in the time.

use std::path::Path;

use anyhow::Result;

use super::Workload;
use crate::session::{Outcome, Part, Session};

/// In millimetres, as both assemblies are.
const CLEARANCE: f64 = 0.5;
/// On the sum of the distances, in which the gaps that styk calls touches count as 0.
const TOLERANCE: f64 = 1e-3;

pub const CLASH: Workload = Workload::new("clash", &["trimesh"], run).floor_and_goal(6.0, 15.0);

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/gearbox.obj");
    let path = session.options.data.as_ref().map_or(example, |data| data.join("assemblies/cycloidal.glb"));
    let job = session.read_with("read-assembly", &path)?.with("clearance", [CLEARANCE]);
    let name = workload.name.into();
    let part = Part { name, task: "clash", job, queries: 1, tolerance: TOLERANCE, referee: None };
    Ok(vec![session.run(workload, &part)?])
}
