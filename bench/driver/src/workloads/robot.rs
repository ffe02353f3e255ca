//! An arm among ten boxes: random configurations, and straight or curved motions between free ones.

use std::f64::consts::TAU;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use fastrand::Rng;
use glam::DQuat;
use protocol::Arrays;

use super::Workload;
use crate::poses::random_direction;
use crate::session::{Outcome, Part, Session};

const CONFIGURATIONS: usize = 8192;
const MOTIONS: usize = 1000;
/// From one of the peer's samples to the next, no joint moves farther.
const STEP: f64 = 0.05;

pub const PEERS: &[&str] = &["pinocchio", "pinocchio:pairs"];

pub const CONFIG: Workload = Workload::new("robot-config", PEERS, |session, workload| {
    let (scene, configurations) = scene(session)?;
    let job = scene.with("configurations", configurations.concat());
    run(session, workload, workload.name, job, CONFIGURATIONS)
})
.floor_and_goal(24.0, 60.0);

pub const MOTION: Workload = Workload::new("robot-motion", PEERS, |session, workload| {
    let (job, count) = motions(session)?;
    run(session, workload, workload.name, job, count)
})
.floor_and_goal(20.0, 40.0);

pub const SPLINE: Workload = Workload::new("robot-spline", PEERS, |session, workload| {
    let ((straight, count), mut outcomes) = (motions(session)?, Vec::new());
    for (kind, derivatives) in [("cubic", 1), ("quintic", 2)] {
        let name = format!("{}/{kind}", workload.name);
        if session.options.wants(&name) {
            let job = splines(&straight, count, derivatives)?;
            outcomes.extend(run_part(session, workload, name, workload.name, job, count)?);
        }
    }
    Ok(outcomes)
})
.floor_and_goal(8.0, 20.0);

/// styk's default against its other ways of checking a motion, for the first contact.
pub const METHODS: Workload = Workload::new(
    "robot-methods",
    &["styk:chord", "styk:intervals", "styk:speed", "styk:no-temporal-culling"],
    |session, workload| {
        let (job, count) = motions(session)?;
        let efforts = session.ask_styk("robot-effort", &job, count)?;
        let outcomes = run(session, workload, "robot-contact", job, count)?;
        for (name, effort) in workload.contenders().zip(efforts.as_chunks().0) {
            let [volume, culled, steps] = effort;
            println!(
                "  {name:25} {volume:5.2} × the volume at rest, {culled:.1} % of pairs culled, {steps:.0} steps"
            );
        }
        Ok(outcomes)
    },
);

fn run(
    session: &Session,
    workload: &Workload,
    task: &'static str,
    job: Arrays,
    queries: usize,
) -> Result<Vec<Outcome>> {
    run_part(session, workload, workload.name.into(), task, job, queries)
}

pub fn run_part(
    session: &Session,
    workload: &Workload,
    name: String,
    task: &'static str,
    job: Arrays,
    queries: usize,
) -> Result<Vec<Outcome>> {
    let part = Part { name, task, job, queries, tolerance: 0.0, referee: None };
    let outcome = session.run(workload, &part)?;
    let hits = outcome.styk.answers().iter().filter(|&&answer| answer == 1.0).count();
    println!("  {hits} of {queries} collide");
    Ok(vec![outcome])
}

/// The scene with motions between free configurations, and how many there are.
pub fn motions(session: &Session) -> Result<(Arrays, usize)> {
    let (scene, configurations) = scene(session)?;
    motions_in(session, scene, configurations, MOTIONS)
}

/// The same for any scene, with at most `count` motions.
pub fn motions_in(
    session: &Session,
    scene: Arrays,
    configurations: Vec<Vec<f64>>,
    count: usize,
) -> Result<(Arrays, usize)> {
    let all = scene.clone().with("configurations", configurations.concat());
    let collides = session.ask_styk(CONFIG.name, &all, CONFIGURATIONS)?;
    let free = configurations.into_iter().zip(collides).filter(|&(_, collides)| collides == 0.0);
    let ends = Vec::from_iter(free.map(|(configuration, _)| configuration).take(2 * count));
    Ok((scene.with("configurations", ends.concat()).with("step", [STEP]), ends.len() / 2))
}

/// Each motion as a segment of one second, whose ends have so many derivatives after their positions. A joint that
/// goes the distance d gets velocities within ±d, and accelerations within ±4d.
fn splines(straight: &Arrays, count: usize, derivatives: i32) -> Result<Arrays> {
    let (ends, mut random) = (straight.get("configurations").context("no motions")?, Rng::with_seed(8));
    let mut states = Vec::new();
    for (from, to) in ends.chunks(ends.len() / count).map(|motion| motion.split_at(motion.len() / 2)) {
        for end in [from, to] {
            states.extend(end);
            for scale in (0..derivatives).map(|order| 4_f64.powi(order)) {
                states.extend(
                    from.iter().zip(to).map(|(from, to)| (to - from) * between(&mut random, -scale, scale)),
                );
            }
        }
    }
    Ok(straight.clone().with("configurations", states).with("derivatives", [derivatives.into()]))
}

/// The URDF, the SRDF and the folder of packages.
fn files(session: &Session) -> [PathBuf; 3] {
    let (folder, urdf, srdf) = match &session.options.data {
        Some(data) => (
            data.join("robots"),
            "moveit_resources_panda_description/urdf/panda.urdf",
            "moveit_resources_panda_moveit_config/config/panda.srdf",
        ),
        None => (Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/arm"), "arm.urdf", "arm.srdf"),
    };
    [folder.join(urdf), folder.join(srdf), folder]
}

/// The robot's files and the boxes, and configurations that are uniform within the limits.
pub fn scene(session: &Session) -> Result<(Arrays, Vec<Vec<f64>>)> {
    scene_of(session, files(session))
}

/// The same for any URDF, SRDF and folder of packages.
pub fn scene_of(session: &Session, files: [PathBuf; 3]) -> Result<(Arrays, Vec<Vec<f64>>)> {
    let mut random = Rng::with_seed(7);
    let mut scene = Arrays::default().with("boxes", (0..10).flat_map(|_| random_box(&mut random)));
    for (name, path) in ["urdf", "srdf", "packages"].into_iter().zip(files) {
        let path = path.canonicalize().with_context(|| format!("cannot find {}", path.display()))?;
        scene = scene.with(name, path.to_string_lossy().bytes().map(f64::from));
    }
    let limits = session.ask_styk("robot-limits", &scene, 1)?;
    let mut configuration =
        || Vec::from_iter(limits.chunks(2).map(|ends| between(&mut random, ends[0], ends[1])));
    Ok((scene, (0..CONFIGURATIONS).map(|_| configuration()).collect()))
}

/// Half extents, a position and a quaternion. It is within the arm's reach, and clear of its base.
pub fn random_box(random: &mut Rng) -> Vec<f64> {
    let half = [(); 3].map(|()| between(random, 0.05, 0.15));
    let (distance, (sin, cos)) = (between(random, 0.45, 0.85), between(random, 0.0, TAU).sin_cos());
    let position = [distance * cos, distance * sin, between(random, 0.0, 1.0)];
    let turn = DQuat::from_axis_angle(random_direction(random), between(random, 0.0, TAU));
    [&half[..], &position, &turn.to_array()].concat()
}

pub fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}
