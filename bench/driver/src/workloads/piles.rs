//! Many rigid bodies: the collision detection of a frame, and Rapier's whole step.

use anyhow::{Context, Result};
use fastrand::Rng;
use glam::{DQuat, DVec3};
use protocol::Arrays;

use super::Workload;
use super::contacts::{ACCURACY, BENCH, MARGIN};
use crate::poses::random_direction;
use crate::session::{Outcome, Part, Session};
use crate::solid::Solid;

const SIDE: usize = 25;
const BODIES: usize = 5000;
/// Each part has so many timed frames, after two that are not.
const FRAMES: usize = 20;
/// The first frame of each, of 60 a second.
const PARTS: [(&str, usize); 2] = [("tumbling", 70), ("settling", 400)];

pub const FRAME: Workload = Workload {
    part_floor: Some(1.0),
    needs: &["rapier"],
    ..Workload::new("frame", &["parry-f32"], frames).floor_and_goal(2.0, 4.0)
};
pub const STEP: Workload = Workload {
    styk: "rapier:styk",
    part_floor: Some(1.0),
    ..Workload::new("rapier-step", &["rapier"], steps).floor_and_goal(1.0, 1.5)
};

/// Rapier as it comes drops the bodies, and both sides get its poses. An answer is the depth for each body.
fn frames(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let (pile, mut outcomes) = (pile(), Vec::new());
    let wanted = PARTS.iter().flat_map(|&(_, first)| first..first + FRAMES + 2).map(|frame| frame as f64);
    let recorded = session.ask_once("rapier", "record", &pile.clone().with("frames", wanted))?;
    let poses = recorded.reply.get("poses").context("Rapier gave no poses")?;
    for ((name, _), poses) in PARTS.iter().zip(poses.chunks(poses.len() / PARTS.len())) {
        let (name, job) = (format!("frame/{name}"), pile.clone().with("poses", poses.iter().copied()));
        if session.options.wants(&name) {
            let part = Part { name, task: "frame", job, queries: FRAMES, tolerance: ACCURACY, referee: None };
            outcomes.push(session.run(workload, &part)?);
        }
    }
    Ok(outcomes)
}

/// Layers of six kinds of body over a bin of five `walls`, which come first. Kind `i` is the shape `k{i}`.
fn pile() -> Arrays {
    let random = &mut Rng::with_seed(22);
    let solids = [
        Solid::Box(DVec3::splat(20.0)),
        Solid::Box(DVec3::new(0.4, 0.25, 0.3)),
        Solid::Ball(0.35),
        Solid::Capsule { radius: 0.2, half_height: 0.25 },
        Solid::Cylinder { radius: 0.35, half_height: 0.25 },
        Solid::random_hull(16, DVec3::splat(0.45), random),
    ];
    let reach = 0.55 * SIDE as f64 + 20.1;
    let walls = [-20.0 * DVec3::Y, reach * DVec3::X, -reach * DVec3::X, reach * DVec3::Z, -reach * DVec3::Z];
    let (mut kinds, mut poses) = (vec![0.0; 5], Vec::from(walls.map(|at| (at, DQuat::IDENTITY))));
    for number in 0..BODIES {
        let centred = |index: usize| (index % SIDE) as f64 - 0.5 * (SIDE - 1) as f64;
        let at =
            1.1 * DVec3::new(centred(number), (1 + number / (SIDE * SIDE)) as f64, centred(number / SIDE));
        poses.push((
            at + 0.03 * random_direction(random),
            DQuat::from_scaled_axis(2.0 * random_direction(random)),
        ));
        kinds.push(random.usize(1..=solids.len()) as f64);
    }
    let shapes = solids
        .iter()
        .enumerate()
        .fold(Arrays::default(), |job, (kind, it)| it.add_to(job, &format!("k{kind}")));
    shapes
        .with(&format!("k{}.boxes", solids.len()), BENCH.into_iter().flatten())
        .with("kinds", kinds)
        .with("walls", [5.0])
        .with("poses", poses.iter().flat_map(|(at, turn)| [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w]))
        .with("options", [MARGIN, ACCURACY])
}

/// An answer is the bodies' mean height.
fn steps(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let parts = [("pile", [12.0, 7.0], 240), ("stacks", [20.0, 8.0], 120), ("terrain", [20.0, 1.0], 240)];
    let named = parts.map(|(scene, sizes, steps)| (format!("rapier-step/{scene}"), scene, sizes, steps));
    let run = |(name, scene, sizes, queries)| {
        let job = Arrays::default().with(scene, sizes);
        session.run(workload, &Part { name, task: "step", job, queries, tolerance: 0.05, referee: None })
    };
    named.into_iter().filter(|(name, ..)| session.options.wants(name)).map(run).collect()
}
