//! Contact manifolds of pairs that lie on each other, frame after frame. An answer is the least distance.

use std::f64::consts::TAU;

use anyhow::Result;
use fastrand::Rng;
use glam::{DQuat, DVec3};
use protocol::Arrays;

use super::Workload;
use crate::poses::random_direction;
use crate::session::{Outcome, Part, Session};
use crate::solid::Solid;

pub const MARGIN: f64 = 0.02;
pub const ACCURACY: f64 = 1e-3;
const DEPTH: f64 = 1e-3;
const FRAMES: usize = 128;
/// The ground has so many heights on a side, half a unit apart.
const SIDE: usize = 65;

/// The parts that Box3D can take. It has no cylinder and no hull of over 128 edges, and collides meshes and compounds
/// only within a world.
const WITH_BOX3D: [&str; 4] = ["pair/ball", "pair/capsule", "pair/box", "pair/hull-16"];

const PEERS: &[&str] = &["parry-f32", "box3d"];

/// A bench on two legs, as rows of half extents and centres.
pub const BENCH: [[f64; 6]; 3] =
    [[0.4, 0.1, 0.3, 0.0, 0.2, 0.0], [0.1, 0.2, 0.3, -0.3, -0.1, 0.0], [0.1, 0.2, 0.3, 0.3, -0.1, 0.0]];

pub const RESTING: Workload = Workload {
    part_floor: Some(1.0),
    ..Workload::new("contacts-resting", PEERS, |session, workload| run(session, workload, 2e-5, 128))
        .floor_and_goal(1.5, 3.0)
};
pub const MOVING: Workload = Workload {
    part_floor: Some(1.0),
    ..Workload::new("contacts-moving", PEERS, |session, workload| run(session, workload, 0.03, 8))
        .floor_and_goal(1.5, 3.0)
};

/// What a body is, or lies on.
#[derive(Clone, Copy)]
enum Body<'a> {
    Convex(&'a Solid),
    Bench,
    Ground(&'static str),
}

/// Each body goes `step` a frame, there and back in `period` frames.
fn run(session: &Session, workload: &Workload, step: f64, period: usize) -> Result<Vec<Outcome>> {
    let (random, radii) = (&mut Rng::with_seed(20), DVec3::new(0.5, 0.4, 0.45));
    let capsule = || Solid::Capsule { radius: 0.25, half_height: 0.3 };
    let spatial = [
        ("ball", Solid::Ball(0.4)),
        ("capsule", capsule()),
        ("box", Solid::Box(radii)),
        ("cylinder", Solid::Cylinder { radius: 0.4, half_height: 0.4 }),
        ("hull-16", Solid::random_hull(16, radii, random)),
        ("hull-64", Solid::random_hull(64, radii, random)),
    ];
    let planar = [
        ("disc", Solid::Ball(0.4)),
        ("capsule", capsule()),
        ("box", Solid::Box(radii.with_z(0.0))),
        ("octagon", Solid::random_polygon(8, [0.5, 0.4], random)),
    ];
    let mut parts = Vec::new();
    let bodies = spatial.iter().map(|(name, solid)| (*name, Body::Convex(solid)));
    for (name, body) in bodies.chain([("compound", Body::Bench)]) {
        parts.push((format!("pair/{name}"), [body; 2], false));
        let on = |ground| (format!("{ground}/{name}"), [Body::Ground(ground), body], false);
        parts.extend(["mesh", "terrain", "voxels"].map(on));
    }
    parts.extend(planar.iter().map(|(name, solid)| (format!("2d/{name}"), [Body::Convex(solid); 2], true)));
    parts.sort_by_key(|(name, ..)| name.split('/').next().map(str::to_owned));
    let mut outcomes = Vec::new();
    for (name, [a, b], is_planar) in parts {
        let peers = if WITH_BOX3D.contains(&name.as_str()) { PEERS } else { &PEERS[..1] };
        let name = format!("{}/{name}", workload.name);
        if session.options.wants(&name) {
            let pairs = if matches!(a, Body::Ground(_)) { 32 } else { 128 };
            let job = b.add_to(a.add_to(motions([a, b], is_planar, pairs, step, period), "a"), "b");
            let (queries, tolerance) = (pairs * FRAMES, 2.0 * ACCURACY);
            let part = Part { name, task: "contacts", job, queries, tolerance, referee: None };
            outcomes.push(session.run(&Workload { peers, ..*workload }, &part)?);
        }
    }
    Ok(outcomes)
}

/// The pose of each pair's a, and frame by frame that of its b, which slides, spins and rocks.
fn motions([a, b]: [Body; 2], is_planar: bool, pairs: usize, step: f64, period: usize) -> Arrays {
    let random = &mut Rng::with_seed(21);
    let row = |at: DVec3, turn: DQuat| [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w];
    let (mut bases, mut riders) = (Vec::new(), vec![[0.0; 7]; pairs * FRAMES]);
    for pair in 0..pairs {
        let (at, turn) = match (a, random_direction(random), TAU * random.f64()) {
            (Body::Ground(_), ..) => (DVec3::ZERO, DQuat::IDENTITY),
            (_, way, angle) if is_planar => (10.0 * way.with_z(0.0), DQuat::from_rotation_z(angle)),
            (_, way, angle) => (10.0 * way, DQuat::from_axis_angle(random_direction(random), angle)),
        };
        bases.push(row(at, turn));
        let ([top, up], [foot, down]) = (a.side(1.0, is_planar, random), b.side(-1.0, is_planar, random));
        let (top, up) = (at + turn * top, turn * up);
        let (across, seated) = match is_planar {
            true => (DVec3::Z, DQuat::from_rotation_z(down.truncate().angle_to(-up.truncate()))),
            false => (up.cross(random_direction(random)).normalize(), DQuat::from_rotation_arc(down, -up)),
        };
        let (yaw, tilt, phase) = (TAU * random.f64(), 2e-3 * (random.f64() - 0.5), random.usize(..period));
        for frame in 0..FRAMES {
            let gone = step * (((frame + phase) % period).abs_diff(period / 2) as f64 - period as f64 / 4.0);
            let spin = DQuat::from_axis_angle(up, if is_planar { 0.0 } else { yaw + gone });
            let turn = DQuat::from_axis_angle(across, tilt + 0.1 * gone) * spin * seated;
            riders[frame * pairs + pair] =
                row(top + across.cross(up) * gone - up * DEPTH - turn * foot, turn);
        }
    }
    Arrays::default()
        .with("bases", bases.into_flattened())
        .with("riders", riders.into_flattened())
        .with("options", [MARGIN, ACCURACY])
        .with("dimension", [if is_planar { 2.0 } else { 3.0 }])
}

/// Gentle hills, with y up.
fn height(x: f64, z: f64) -> f64 {
    0.3 * (0.3 * x).sin() * (0.25 * z).cos()
}

impl Body<'_> {
    /// A point on a side that it can rest on, and the normal there. A bench has its top along `way` × y.
    fn side(self, way: f64, is_planar: bool, random: &mut Rng) -> [DVec3; 2] {
        match self {
            Self::Convex(solid) => solid.random_side(is_planar, random),
            Self::Bench => [DVec3::Y * 0.3 * way, DVec3::Y * way],
            Self::Ground(kind) => {
                let [x, z] = [(); 2].map(|()| 28.0 * (random.f64() - 0.5));
                let height = |x, z| if kind == "voxels" { 0.0 } else { height(x, z) };
                let fall = |dx: f64, dz: f64| height(x - dx, z - dz) - height(x + dx, z + dz);
                let normal = DVec3::new(fall(0.25, 0.0), 0.5, fall(0.0, 0.25)).normalize();
                [DVec3::new(x, height(x, z), z), normal]
            }
        }
    }

    fn add_to(self, job: Arrays, body: &str) -> Arrays {
        let coordinate = |step: usize| 0.5 * (step as f64 - (SIDE / 2) as f64);
        let points = (0..SIDE * SIDE).map(|at| [coordinate(at % SIDE), coordinate(at / SIDE)]);
        let points = points.map(|[x, z]| [x, height(x, z), z]);
        let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE != SIDE - 1);
        match self {
            Self::Convex(solid) => solid.add_to(job, body),
            Self::Bench => job.with(&format!("{body}.boxes"), BENCH.into_iter().flatten()),
            Self::Ground("terrain") => job.with(&format!("{body}.heights"), points.map(|point| point[1])),
            Self::Ground("voxels") => {
                let column = |at: usize| [at % SIDE, at / SIDE].map(|step| 2.0 * coordinate(step));
                let filled = cells.map(column).flat_map(|[x, z]| [x, -2.0, z, x, -1.0, z]);
                job.with(&format!("{body}.cells"), filled)
            }
            Self::Ground(_) => {
                let corners = cells.flat_map(|at| [at, at + SIDE + 1, at + 1, at, at + SIDE, at + SIDE + 1]);
                job.with(&format!("{body}.vertices"), points.flatten())
                    .with("triangles", corners.map(|at| at as f64))
            }
        }
    }
}
