//! The public calls that no other workload covers. A row is a name here, and a line in each contender's `api.rs`.

use anyhow::Result;
use fastrand::Rng;
use glam::DQuat;

use super::Workload;
use super::single::{boxes, in_ball, mesh, on_ellipsoid, points};
use crate::poses::random_direction;
use crate::session::{Outcome, Part, Session};

const QUERIES: usize = 4096;

pub const API: Workload =
    Workload::new("api", &["parry-f32"], |session, workload| run(session, workload, RACED));
pub const ALONE: Workload =
    Workload::new("api-alone", &[], |session, workload| run(session, workload, UNRACED));

/// Tasks, each with its number of queries.
type Rows = &'static [(&'static str, usize)];

const RACED: Rows = &[
    ("api-new-box", QUERIES),
    ("api-bounds-hull", QUERIES),
    ("api-support-hull", QUERIES),
    ("api-closest-segment", QUERIES),
    ("api-closest-triangle", QUERIES),
    ("api-closest-tetrahedron", QUERIES),
    ("api-contains-box", QUERIES),
    ("api-contains-hull", QUERIES),
    ("api-contains-solid", QUERIES),
    ("api-balls-intersect", QUERIES),
    ("api-balls-distance", QUERIES),
    ("api-hulls-within", QUERIES),
    ("api-hulls-contacts", QUERIES),
    ("api-mesh-ball-intersect", QUERIES),
    ("api-mesh-ball-triangles", QUERIES),
    ("api-mesh-box-intersect", QUERIES),
    ("api-mesh-box-distance", QUERIES),
    ("api-compound-box-intersect", QUERIES),
    ("api-compound-box-distance", QUERIES),
    ("api-scene-build", 1),
    ("api-scene-intersecting", QUERIES),
    ("api-scene-nearest", QUERIES),
    ("api-scene-sweep", QUERIES),
    ("api-scene-all-hits", QUERIES),
];

const UNRACED: Rows = &[
    ("api-new-pose", QUERIES),
    ("api-new-polygon", 16),
    ("api-new-polyline", 16),
    ("api-separating-axis", QUERIES),
    ("api-deepest-point", 256),
    ("api-trace-gjk", QUERIES),
    ("api-minkowski-sum", QUERIES),
    ("api-minkowski-explicit", 16),
    ("api-tessellated", 16),
    ("api-fit-aabb", 16),
    ("api-fit-obb", 16),
    ("api-fit-sphere", 16),
    ("api-fit-swept-sphere", 16),
    ("api-fit-dop", 16),
    ("api-fit-hull", 16),
    ("api-mesh-report", 1),
    ("api-mesh-bodies", 1),
    ("api-mesh-move-vertex", 256),
    ("api-mesh-spheres", 1),
    ("api-mesh-near-pairs", 1),
    ("api-field-save-load", 1),
    ("api-scene-closest-pair", 1),
    ("api-scene-against", 1),
    ("api-character", 256),
];

/// The bodies are within a ball of radius 0.5. Probes are a tenth of that, and lie within 0.6 of its middle.
fn run(session: &Session, workload: &Workload, rows: Rows) -> Result<Vec<Outcome>> {
    let mut random = Rng::with_seed(11);
    let pose = |_| {
        let turn = DQuat::from_scaled_axis(3.0 * random_direction(&mut random));
        (0.6 * in_ball(&mut random)).to_array().into_iter().chain(turn.to_array())
    };
    let job = mesh(session)?
        .with("ball.ball", [0.05])
        .with("probe.box", [0.05, 0.04, 0.03])
        .with("box.box", [0.4, 0.3, 0.2])
        .with("hull.hull", on_ellipsoid(64))
        .with("compound.boxes", boxes(1000))
        .with("scene.boxes", boxes(10_000))
        .with("points", points(QUERIES, in_ball))
        .with("poses", (0..QUERIES).flat_map(pose));
    let mut outcomes = Vec::new();
    for &(task, queries) in rows {
        let name = task.replacen("api-", &format!("{}/", workload.name), 1);
        if session.options.wants(&name) {
            let part = Part { name, task, job: job.clone(), queries, tolerance: 1e-3, referee: None };
            outcomes.push(session.run(workload, &part)?);
        }
    }
    Ok(outcomes)
}
