//! One body: rays, closest points, and its construction. A row is a name, a job and the peers that can do it.

use anyhow::Result;
use fastrand::Rng;
use glam::{DQuat, DVec3};
use protocol::Arrays;

use super::Workload;
use crate::poses::random_direction;
use crate::session::{Outcome, Part, Session};

const QUERIES: usize = 16_384;
const PIXELS: usize = 256;
const RADII: DVec3 = DVec3::new(0.5, 0.4, 0.3);

const PARRY: &[&str] = &["parry-f32"];
const SCIPY: &[&str] = &["scipy"];
const ENGINES: &[&str] = &["parry-f32", "box3d"];
const BOTH: &[&str] = &["parry-f32", "scipy"];

const ON_MESHES: &[&str] = &["parry-f32", "trueform"];
const ON_CLOUDS: &[&str] = &["scipy", "trueform"];

pub const RAYS: Workload = Workload::new("rays", ENGINES, rays).floor_and_goal(1.5, 3.0);
pub const RAYS_MESH: Workload =
    Workload::new("rays-mesh", &["embree", "embree:packets"], mesh_rays).floor_and_goal(0.8, 1.5);
pub const PROJECT: Workload =
    Workload::new("project", &["parry-f32", "scipy", "fcpw"], project).floor_and_goal(1.5, 3.0);
pub const HULL: Workload =
    Workload::new("hull", &["parry-f32", "scipy", "box3d"], hulls).floor_and_goal(1.5, 3.0);
pub const CONSTRUCT: Workload =
    Workload::new("construct", &["parry-f32", "scipy", "trueform"], construct).floor_and_goal(1.2, 2.5);
pub const MASS: Workload = Workload::new("mass", PARRY, mass);
pub const SCALE: Workload = Workload::new("scale", PARRY, scale);

type Row = (String, Arrays, &'static [&'static str]);

/// A job has its number of `queries`.
fn run(session: &Session, workload: &Workload, task: &'static str, rows: Vec<Row>) -> Result<Vec<Outcome>> {
    let mut outcomes = Vec::new();
    for (name, job, peers) in rows {
        let (name, queries) =
            (format!("{}/{name}", workload.name), job.number("queries").unwrap_or(1.0) as usize);
        if session.options.wants(&name) {
            let part = Part { name, task, job, queries, tolerance: 1e-3, referee: None };
            outcomes.push(session.run(&Workload { peers, ..*workload }, &part)?);
        }
    }
    Ok(outcomes)
}

fn shape(kind: &str, numbers: impl IntoIterator<Item = f64>) -> Arrays {
    Arrays::default().with(&format!("a.{kind}"), numbers)
}

pub fn in_ball(random: &mut Rng) -> DVec3 {
    random_direction(random) * random.f64().cbrt()
}

pub fn points(count: usize, mut point: impl FnMut(&mut Rng) -> DVec3) -> Vec<f64> {
    let mut random = Rng::with_seed(count as u64);
    (0..count).flat_map(|_| point(&mut random).to_array()).collect()
}

pub fn on_ellipsoid(count: usize) -> Vec<f64> {
    points(count, |random| random_direction(random) * RADII)
}

/// Half extents and centres of boxes that take up about a tenth of a ball.
pub fn boxes(count: usize) -> Vec<f64> {
    let (mut random, size) = (Rng::with_seed(5), 0.5 / (count as f64).cbrt());
    (0..count).flat_map(|_| [RADII * size, 0.5 * in_ball(&mut random)]).flat_map(|it| it.to_array()).collect()
}

/// The chosen mesh, within a ball of radius 0.5.
pub fn mesh(session: &Session) -> Result<Arrays> {
    let scene = crate::mesh::scene(session)?;
    let (vertices, corners) = (scene.shapes.get("vertices"), scene.shapes.get("triangles"));
    let vertices = vertices.unwrap_or_default().iter().map(|x| x / scene.reach);
    Ok(shape("vertices", vertices).with("triangles", corners.unwrap_or_default().iter().copied()))
}

/// A closed mesh of twice the square of `side` triangles.
pub fn torus(side: usize) -> Arrays {
    let angle = |step: usize| (std::f64::consts::TAU * step as f64 / side as f64).sin_cos();
    let vertex = |at: usize| {
        let ((y, x), (z, r)) = (angle(at / side), angle(at % side));
        [(0.35 + 0.15 * r) * x, (0.35 + 0.15 * r) * y, 0.15 * z]
    };
    let corner = |at: usize, (i, j): (usize, usize)| ((at / side + i) % side * side + (at + j) % side) as f64;
    let square = |at| [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)].map(|it| corner(at, it));
    shape("vertices", (0..side * side).flat_map(vertex)).with("triangles", (0..side * side).flat_map(square))
}

/// Bodies of about unit size, at one turned pose.
fn bodies() -> Vec<Row> {
    let pose =
        [0.03, -0.02, 0.01].into_iter().chain(DQuat::from_scaled_axis(DVec3::new(0.4, -0.9, 0.6)).to_array());
    let all = [
        ("ball", shape("ball", [0.4])),
        ("box", shape("box", RADII.to_array())),
        ("capsule", shape("capsule", [0.25, 0.3])),
        ("cylinder", shape("cylinder", [0.35, 0.4])),
        ("cone", shape("cone", [0.4, 0.5])),
        ("hull-16", shape("hull", on_ellipsoid(16))),
        ("hull-64", shape("hull", on_ellipsoid(64))),
        ("hull-1k", shape("hull", on_ellipsoid(1000))),
        ("compound-8", shape("boxes", boxes(8))),
        ("compound-1k", shape("boxes", boxes(1000))),
    ];
    all.into_iter().map(|(name, job)| (name.into(), job.with("pose", pose.clone()), PARRY)).collect()
}

/// From 2 away, towards a point within 0.6 of the middle.
fn with_random_rays(job: Arrays) -> Arrays {
    let mut random = Rng::with_seed(7);
    let ray = |_| {
        let origin = 2.0 * random_direction(&mut random);
        [origin, (0.6 * in_ball(&mut random) - origin).normalize()].map(|it| it.to_array())
    };
    job.with("rays", (0..QUERIES).flat_map(ray).flatten()).with("queries", [QUERIES as f64])
}

fn rays(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let scene = ("scene".into(), shape("boxes", boxes(10_000)).with("is-scene", []), PARRY);
    let row = |(name, job, peers): Row| {
        let peers = if ["ball", "box", "capsule", "hull-16"].contains(&&*name) { ENGINES } else { peers };
        (name, with_random_rays(job), peers)
    };
    let rows = bodies().into_iter().chain([scene]).map(row);
    run(session, workload, "single-ray", rows.collect())
}

fn mesh_rays(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    // In tiles of four by four, which suits packets best.
    let ray = |at: usize| {
        let pixel = [at / 16 % (PIXELS / 4) * 4 + at % 4, at / 16 / (PIXELS / 4) * 4 + at / 4 % 4];
        let [x, y] = pixel.map(|it| 0.8 * ((it as f64 + 0.5) / PIXELS as f64 - 0.5));
        [0.0, 0.0, 2.0].into_iter().chain(DVec3::new(x, y, -2.0).normalize().to_array())
    };
    let (mesh, count) = (mesh(session)?, PIXELS * PIXELS);
    let camera = mesh.clone().with("rays", (0..count).flat_map(ray)).with("queries", [count as f64]);
    let mut rows = Vec::new();
    for (name, job) in [("random", with_random_rays(mesh)), ("camera", camera)] {
        rows.push((name.into(), job.clone(), &workload.peers[..1]));
        rows.push((format!("{name}-batch"), job.with("is-batch", []), workload.peers));
    }
    run(session, workload, "single-ray", rows)
}

fn project(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mesh = mesh(session)?;
    let cloud = shape("cloud", mesh.get("a.vertices").unwrap_or_default().iter().copied());
    let rows = bodies()
        .into_iter()
        .chain([("mesh".into(), mesh, &["parry-f32", "fcpw"][..]), ("cloud".into(), cloud, SCIPY)]);
    let ask = |job: Arrays| job.with("points", points(QUERIES, in_ball)).with("queries", [QUERIES as f64]);
    run(session, workload, "single-project", rows.map(|(name, job, peers)| (name, ask(job), peers)).collect())
}

/// A small job is repeated, to about the work of so many points.
fn repeated(job: Arrays, size: usize) -> Arrays {
    job.with("queries", [(4096 / size).max(1) as f64])
}

fn hulls(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let vertices = mesh(session)?.get("a.vertices").unwrap_or_default().to_vec();
    let mut sets = vec![("mesh".to_owned(), vertices)];
    for (name, count) in [("16", 16), ("256", 256), ("10k", 10_000), ("1m", 1_000_000)] {
        sets.push((format!("ball-{name}"), points(count, in_ball)));
        sets.push((format!("ellipsoid-{name}"), on_ellipsoid(count)));
    }
    let row = |(name, all): (String, Vec<f64>)| {
        // Box3D takes at most 128 edges.
        let peers = if all.len() / 3 <= 16 { workload.peers } else { BOTH };
        (name, repeated(shape("hull", all.iter().copied()), all.len() / 3), peers)
    };
    run(session, workload, "single-hull", sets.into_iter().map(row).collect())
}

/// From arrays to the distance of one point.
fn construct(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let mut rows = Vec::new();
    for (name, side) in [("32", 4), ("2k", 32), ("130k", 256)] {
        let size = 2 * side * side;
        rows.push((format!("mesh-{name}"), repeated(torus(side), size), ON_MESHES));
        rows.push((format!("solid-{name}"), repeated(torus(side), size).with("is-solid", []), ON_MESHES));
        rows.push((format!("compound-{name}"), repeated(shape("boxes", boxes(size)), size), PARRY));
        rows.push((
            format!("cloud-{name}"),
            repeated(shape("cloud", points(size, in_ball)), size),
            ON_CLOUDS,
        ));
    }
    rows.iter_mut().for_each(|row| row.1 = row.1.clone().with("points", [0.9, 0.5, 0.1]));
    run(session, workload, "single-construct", rows)
}

/// The bodies and a closed mesh, each to be asked about as often as its size allows.
fn repeated_bodies() -> impl Iterator<Item = Row> {
    let size = |name: &str| if name.ends_with('k') { 1024 } else { 16 };
    let all = bodies().into_iter().chain([("mesh-2k".into(), torus(32), PARRY)]);
    all.map(move |(name, job, peers)| (name.clone(), repeated(job, size(&name)), peers))
}

/// An answer is the mass plus the trace of the inertia.
fn mass(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    run(session, workload, "single-mass", repeated_bodies().collect())
}

/// From a shape to the distance of one point from its scaled copy. parry keeps a round shape only under even factors.
fn scale(session: &Session, workload: &Workload) -> Result<Vec<Outcome>> {
    let row = |(name, job, peers): Row| {
        let is_round = ["ball", "capsule", "cylinder", "cone"].contains(&name.as_str());
        let factors = if is_round { [1.5; 3] } else { [1.5, 1.0, 0.5] };
        (name, job.with("factors", factors).with("points", [0.9, 0.5, 0.1]), peers)
    };
    run(session, workload, "single-scale", repeated_bodies().map(row).collect())
}
