//! What Python adds: a single call beside the peers' bindings, and batches beside the same work in Rust.

use anyhow::Result;
use glam::DVec3;
use protocol::Arrays;

use super::convex::{BAND, POSES, Pair, wanted_pairs};
use super::signed_distance::SIGNED_DISTANCE;
use super::{Workload, robot};
use crate::poses::{Side, near};
use crate::session::{Outcome, Part, Session};
use crate::solid::Solid;

type Peers = &'static [&'static str];

const ON_PAIRS: Peers = &["python:coal", "python:coal-reusing", "python:fcl"];
const FCL: Peers = &["python:fcl"];
const BOTH: Peers = &["python:coal", "python:fcl"];
const TRIMESH: Peers = &["python:trimesh"];
const PINOCCHIO: Peers = &["python:pinocchio"];
const ALL: Peers =
    &["python:coal", "python:coal-reusing", "python:fcl", "python:trimesh", "python:pinocchio"];

/// What a part's job holds. Contenders draw any points, rays and sizes from a shared seed.
#[derive(Clone, Copy)]
enum Input {
    Boxes(Side),
    Mesh,
    Configurations,
    Motions,
    Nothing,
}

/// The name of the part and of its task, the input, the peers, and how far answers may differ.
const CALLS: &[(&str, Input, Peers, f64)] = &[
    ("distance", Input::Boxes(Side::Apart), ON_PAIRS, 2e-6),
    ("intersects", Input::Boxes(Side::Mixed), ON_PAIRS, 0.0),
    ("within", Input::Boxes(Side::Apart), &["python:coal-reusing"], 0.0),
    ("contacts", Input::Boxes(Side::Overlapping), BOTH, 0.02),
    ("cast", Input::Boxes(Side::Apart), FCL, 1e-3),
    ("raycast", Input::Mesh, TRIMESH, 1e-4),
    ("project", Input::Mesh, &["python:coal", "python:trimesh"], 1e-4),
    ("contains", Input::Mesh, TRIMESH, 0.0),
    ("lookup", Input::Mesh, TRIMESH, 0.01),
    ("scene-query", Input::Nothing, BOTH, 0.0),
    ("scene-move", Input::Nothing, BOTH, 0.0),
    ("robot-config", Input::Configurations, PINOCCHIO, 0.0),
    ("robot-motion", Input::Motions, PINOCCHIO, 0.0),
    ("sphere", Input::Nothing, BOTH, 0.0),
    ("box", Input::Nothing, BOTH, 0.0),
    ("pose-quaternion", Input::Nothing, &["python:pinocchio", "python:fcl"], 1e-12),
    ("pose-rotation", Input::Nothing, &["python:pinocchio", "python:coal", "python:fcl"], 1e-12),
];

/// A batch may take 1.3 times as long as it does in Rust.
const BATCH_FLOOR: Option<f64> = Some(1.0 / 1.3);
/// A batch holds the poses of `convex` this many times.
const REPEATS: usize = 16;

pub const CALL: Workload = Workload {
    styk: "python:styk",
    part_floor: Some(1.0),
    ..Workload::new("python-call", ALL, calls).floor_and_goal(2.5, 5.0)
};

pub const BATCH: Workload = Workload {
    styk: "python:styk-batch",
    part_floor: BATCH_FLOOR,
    ..Workload::new("python-batch", &["styk:matrices"], batches)
};

pub const POINTS: Workload =
    Workload { name: "python-points", peers: &["styk:batch"], run: SIGNED_DISTANCE.run, ..BATCH };

pub const FIELD: Workload = Workload {
    name: "python-field",
    styk: "python:styk-field-batch",
    peers: &["styk:field-batch"],
    ..POINTS
};

fn calls(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let boxes = [DVec3::new(0.6, 0.4, 0.3), DVec3::new(0.45, 0.5, 0.25)].map(Solid::Box);
    let (boxes, mut outcomes) = (Pair::new(String::new(), boxes).scene, Vec::new());
    for &(task, input, peers, tolerance) in CALLS {
        let name = format!("{}/{task}", workload.name);
        if !session.options.wants(&name) {
            continue;
        }
        let (job, queries) = match input {
            Input::Boxes(side) => {
                (boxes.job(&near(&boxes.random_contacts(session, POSES)?, side, BAND * boxes.reach)), POSES)
            }
            Input::Mesh => (crate::mesh::scene_of(session, "spot.obj")?.shapes, 256),
            Input::Configurations => {
                robot::scene(session).map(|(job, all)| (job.with("configurations", all.concat()), POSES))?
            }
            Input::Motions => robot::motions(session)?,
            Input::Nothing => (Arrays::default(), POSES),
        };
        let part = Part { name, task, job, queries, tolerance, referee: None };
        outcomes.push(session.run(&Workload { peers, ..*workload }, &part)?);
    }
    Ok(outcomes)
}

fn batches(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for pair in wanted_pairs(session, workload).filter(|pair| pair.name.ends_with("/box-box")) {
        let contacts = pair.scene.random_contacts(session, POSES)?;
        for (query, side) in [("distance", Side::Apart), ("yes-no", Side::Mixed)] {
            let poses = near(&contacts, side, BAND * pair.scene.reach).repeat(REPEATS);
            outcomes.extend(pair.run(session, workload, query, &poses)?);
        }
    }
    Ok(outcomes)
}
