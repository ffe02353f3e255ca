//! What the C library adds to a call: on one thread, and while a second one uses the same handles.

use anyhow::Result;
use glam::DVec3;

use super::Workload;
use super::convex::{BAND, POSES, Pair};
use crate::poses::{Side, near};
use crate::session::{Outcome, Part, Session};
use crate::solid::Solid;

pub const CALL: Workload =
    Workload { styk: "c:styk", most_extra_ns: Some(20.0), ..Workload::new("c-call", &["styk:rust"], run) };

/// The one edit, which threads take turns at.
const MOVE: &str = "call-scene-move";
const TASKS: [&str; 9] = [
    "call-yes-no",
    "call-distance",
    "call-contacts",
    "call-ray",
    "call-project",
    "call-cast",
    "call-field",
    "call-scene-nearest",
    MOVE,
];

fn run(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let scene = Pair::new(String::new(), [Solid::Box(DVec3::new(0.6, 0.4, 0.3)), Solid::Ball(0.3)]).scene;
    let poses = near(&scene.random_contacts(session, POSES)?, Side::Mixed, BAND * scene.reach);
    // The field is that of a tetrahedron round all the points.
    let corners = [[3.0, 3.0, 3.0], [3.0, -3.0, -3.0], [-3.0, 3.0, -3.0], [-3.0, -3.0, 3.0]];
    let triangles = [0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2].map(f64::from);
    let job = scene
        .job(&poses)
        .with("vertices", corners.concat())
        .with("triangles", triangles)
        .with("tolerance", [0.1]);
    let mut outcomes = Vec::new();
    for (task, threads) in [1, 2].into_iter().flat_map(|threads| TASKS.map(|task| (task, threads))) {
        let suffix = if threads > 1 { "-shared" } else { "" };
        let name = format!("{}/{}{suffix}", workload.name, task.trim_start_matches("call-"));
        if session.options.wants(&name) && (task != MOVE || threads == 1) {
            let job = job.clone().with("threads", [f64::from(threads)]);
            let part = Part { name, task, job, queries: poses.len(), tolerance: 0.0, referee: None };
            outcomes.push(session.run(workload, &part)?);
        }
    }
    Ok(outcomes)
}
