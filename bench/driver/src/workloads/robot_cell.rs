//! An arm in a cell that changes: a camera's frames, and edits.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, Result};
use fastrand::Rng;
use protocol::Arrays;

use super::Workload;
use super::robot::{PEERS, between, motions_in, random_box, run_part, scene, scene_of};
use crate::session::{Outcome, Session};

/// The side of a voxel, and the diameter of a point's ball.
const SIZE: f64 = 0.01;
/// The peer tests the configurations between so many even steps of a motion.
const STEPS: f64 = 100.0;

const FRAMES: usize = 4;
const LOADS: usize = 4;
const CONFIGURATIONS: usize = 2048;
const MOTIONS: usize = 100;

/// The attached mesh has this diameter, and its middle is this far along the hand's axis, just past the fingers.
const DIAMETER: f64 = 0.1;
const GRASP: f64 = 0.17;

pub const CLOUD: Workload = Workload::new("robot-cloud", PEERS, cloud).floor_and_goal(5.0, 20.0);

pub const EDIT: Workload = Workload::new("robot-edit", PEERS, edit).floor_and_goal(1.0, 3.0);

/// A part's name below the workload's, its task, its job and its number of queries.
type Part = (String, &'static str, Arrays, usize);

fn cloud(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let (robot, configurations) = scene(session)?;
    let (empty, mut parts) = (robot.with("boxes", []).with("size", [SIZE]), Vec::new());
    let with_points = |points: Vec<[f64; 3]>| empty.clone().with("points", points.into_flattened());
    for (kind, cell) in [
        ("10k", with_points(scan(10_000))),
        ("300k", with_points(scan(300_000))),
        ("voxels", with_points(voxel_centers(scan(300_000))).with("voxels", [1.0])),
    ] {
        let (motions, count) = motions_in(session, cell.clone(), configurations.clone(), MOTIONS)?;
        parts.extend([
            one_each(format!("{kind}/frame"), "robot-frame", cell.clone(), &configurations[..FRAMES]),
            one_each(format!("{kind}/config"), "robot-config", cell, &configurations[..CONFIGURATIONS]),
            (format!("{kind}/motion"), "robot-motion", motions.with("steps", [STEPS]), count),
        ]);
    }
    run_wanted(session, workload, parts)
}

fn edit(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let ((cell, configurations), mut random) = (scene(session)?, Rng::with_seed(9));
    let mesh = crate::mesh::scene(session)?;
    let [vertices, triangles] =
        ["vertices", "triangles"].map(|name| mesh.shapes.get(name).context("no mesh"));
    let link = if session.options.data.is_some() { "panda_hand" } else { "hand" };
    let loaded = (cell.clone().with("link", link.bytes().map(f64::from)))
        .with("grasp", [0.0, 0.0, GRASP, 0.0, 0.0, 0.0, 1.0])
        .with("vertices", vertices?.iter().map(|x| x * DIAMETER / mesh.reach))
        .with("triangles", triangles?.iter().copied());
    let moves = (0..CONFIGURATIONS).flat_map(|_| random_box(&mut random).split_off(3));
    let mut parts = vec![
        one_each("attach".into(), "robot-attach", loaded, &configurations[..CONFIGURATIONS]),
        one_each(
            "move".into(),
            "robot-move",
            cell.clone().with("moves", moves),
            &configurations[..CONFIGURATIONS],
        ),
        one_each("load".into(), "robot-load", cell, &configurations[..LOADS]),
    ];
    if let Some(files) = ur5_files(session) {
        let (cell, configurations) = scene_of(session, files)?;
        parts.push(one_each("load-ur5".into(), "robot-load", cell, &configurations[..LOADS]));
    }
    run_wanted(session, workload, parts)
}

/// The URDF, the SRDF and the folder of packages, if there are data.
pub fn ur5_files(session: &Session) -> Option<[PathBuf; 3]> {
    let robots = session.options.data.as_ref()?.join("robots");
    let folder = robots.join("example-robot-data/robots/ur_description");
    Some([folder.join("urdf/ur5_robot.urdf"), folder.join("srdf/ur5.srdf"), robots])
}

fn one_each(name: String, task: &'static str, cell: Arrays, configurations: &[Vec<f64>]) -> Part {
    (name, task, cell.with("configurations", configurations.concat()), configurations.len())
}

fn run_wanted(session: &Session, workload: &Workload, parts: Vec<Part>) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for (name, task, job, queries) in parts {
        let name = format!("{}/{name}", workload.name);
        if session.options.wants(&name) {
            outcomes.extend(run_part(session, workload, name, task, job, queries)?);
        }
    }
    Ok(outcomes)
}

/// Half of the points are on a table under the arm, and half on a wall within its reach, each with 2 mm of noise.
fn scan(count: usize) -> Vec<[f64; 3]> {
    let mut random = Rng::with_seed(10);
    let point = |number: usize| {
        let [u, v, noise] = [0.8, 0.8, 0.002].map(|half| between(&mut random, -half, half));
        if number < count / 2 { [u, v, noise - 0.025] } else { [0.705 + noise, u, v + 0.775] }
    };
    (0..count).map(point).collect()
}

fn voxel_centers(points: Vec<[f64; 3]>) -> Vec<[f64; 3]> {
    let cells = BTreeSet::from_iter(points.into_iter().map(|point| point.map(|x| (x / SIZE).floor() as i32)));
    cells.into_iter().map(|cell| cell.map(|at| (f64::from(at) + 0.5) * SIZE)).collect()
}
