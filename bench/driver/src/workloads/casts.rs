//! Shape casts, straight and turning. Body a stands still. An answer is the time of impact, or 1 if there is none.

use std::f64::consts::TAU;

use anyhow::Result;
use fastrand::Rng;
use glam::DVec3;
use protocol::Arrays;

use super::Workload;
use super::convex::{Pair, wanted_pairs, without_unable_peers};
use crate::poses::{Approach, random_direction};
use crate::session::{Outcome, Part, Session};
use crate::solid::Solid;

const CASTS: usize = 4096;
/// The ground has so many heights on a side, half a unit apart.
const SIDE: usize = 257;
const FACETS: usize = 1000;

pub const STRAIGHT: Workload = Workload::new("casts", &["parry", "box3d"], straight).floor_and_goal(3.0, 6.0);
pub const TURNING: Workload = Workload::new("casts-turning", &["parry"], turning).floor_and_goal(10.0, 20.0);

/// A part's name, its shapes, and for each cast the poses of a and b and then b's displacement and turn.
type Casts = (String, Arrays, Vec<[f64; 20]>);

fn straight(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    run(session, workload, 0.0, None)
}

fn turning(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    run(session, workload, 2.0, Some(shaft(workload)))
}

fn run(session: &Session, workload: &Workload, turn: f64, more: Option<Casts>) -> Result<Vec<Outcome>> {
    let round = [
        ("balls", [Solid::Ball(0.5), Solid::Ball(0.4)]),
        ("ball-box", [Solid::Ball(0.4), Solid::Box(DVec3::new(0.45, 0.5, 0.25))]),
    ];
    let round = round.map(|(name, solids)| Pair::new(format!("{}/{name}", workload.name), solids));
    let pairs = round.into_iter().chain(wanted_pairs(session, workload)).map(|pair| flights(pair, turn));
    let parts = pairs.chain(["mesh", "terrain"].map(|kind| ground(workload, kind, turn))).chain(more);
    let run = |(name, shapes, casts): Casts| {
        let (job, queries) = (shapes.with("casts", casts.as_flattened().iter().copied()), casts.len());
        let part = Part { name, task: "cast", job, queries, tolerance: 1e-3, referee: None };
        session.run(&without_unable_peers(workload, &part), &part)
    };
    parts.filter(|(name, ..)| session.options.wants(name)).map(run).collect()
}

fn row(a: [f64; 7], b: [f64; 7], by: DVec3, turn: DVec3) -> [f64; 20] {
    [&a[..], &b, &by.to_array(), &turn.to_array()].concat().try_into().expect("twenty numbers")
}

fn upright(position: DVec3) -> [f64; 7] {
    [position.x, position.y, position.z, 0.0, 0.0, 0.0, 1.0]
}

/// b flies past a from twice the sum of their radii away, and about half of the casts hit.
fn flights(Pair { name, scene, .. }: Pair, turn: f64) -> Casts {
    let random = &mut Rng::with_seed(3);
    let flight = |_| {
        let Approach { a, rotation_b, direction } = Approach::random(&scene, random);
        let pose = |at: DVec3, turn: glam::DQuat| [at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w];
        let aside = direction.cross(random_direction(random)).normalize() * (1.5 * random.f64());
        let start = a.position + (2.0 * direction + aside) * scene.reach;
        let by = direction * (-4.0 * scene.reach);
        row(pose(a.position, a.rotation), pose(start, rotation_b), by, random_direction(random) * turn)
    };
    let casts = (0..CASTS).map(flight).collect();
    (name, scene.shapes, casts)
}

/// A capsule a little above rolling ground goes up to a unit along it and down.
fn ground(workload: &Workload, kind: &str, turn: f64) -> Casts {
    let height = |x: f64, y: f64| 2.0 * (0.11 * x).sin() * (0.13 * y).cos() + 0.1 * (1.3 * x + 0.9 * y).sin();
    let coordinate = |step: usize| 0.5 * (step as f64 - (SIDE / 2) as f64);
    let points = (0..SIDE * SIDE)
        .map(|at| [coordinate(at % SIDE), coordinate(at / SIDE)])
        .map(|[x, y]| [x, y, height(x, y)]);
    let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE != SIDE - 1);
    let corners = cells.flat_map(|at| [at, at + 1, at + SIDE + 1, at, at + SIDE + 1, at + SIDE]);
    let shapes = Solid::Capsule { radius: 0.3, half_height: 0.6 }.add_to(Arrays::default(), "b");
    let shapes = match kind {
        "terrain" => shapes.with("heights", points.map(|point| point[2])),
        _ => shapes.with("vertices", points.flatten()).with("triangles", corners.map(|at| at as f64)),
    };
    let random = &mut Rng::with_seed(4);
    let step = |_| {
        let [x, y] = [0; 2].map(|_| 120.0 * (random.f64() - 0.5));
        let start = upright(DVec3::new(x, y, height(x, y) + 1.0 + 0.3 * random.f64()));
        let by = random_direction(random).with_z(-0.5 * random.f64());
        row(upright(DVec3::ZERO), start, by, random_direction(random) * (0.25 * turn))
    };
    (format!("{}/{kind}", workload.name), shapes, (0..CASTS).map(step).collect())
}

/// A tube turns by a radian in another, whose radius is a thousandth larger.
fn shaft(workload: &Workload) -> Casts {
    let tube = |radius: f64| {
        (0..2 * FACETS).flat_map(move |at| {
            let (sin, cos) = (TAU * (at / 2) as f64 / FACETS as f64).sin_cos();
            [radius * cos, radius * sin, (at % 2) as f64]
        })
    };
    let corners = (0..FACETS)
        .flat_map(|facet| [0, 2, 3, 0, 3, 1].map(|corner| ((2 * facet + corner) % (2 * FACETS)) as f64));
    let shapes = Arrays::default()
        .with("vertices", tube(1.001))
        .with("b.vertices", tube(1.0))
        .with("triangles", corners);
    let still = upright(DVec3::ZERO);
    (format!("{}/shaft", workload.name), shapes, vec![row(still, still, DVec3::ZERO, DVec3::Z)])
}
