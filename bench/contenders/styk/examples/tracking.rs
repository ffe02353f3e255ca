//! Tables for docs/performance.md: the share of contacts that a tracker finds, against its cost.
//!
//! `RAYON_NUM_THREADS=1 cargo run --release --example tracking -- MESH... [FRAME,FRAME]...`
//!
//! Two files joined by a comma are frames of a simulation, and the vertices go from one to the other.

use std::collections::{HashMap, HashSet};
use std::error::Error;
use std::f64::consts::{PI, TAU};
use std::time::Instant;

use styk::deform::{Deformable, Tracker};
use styk::{Mesh, Pose, Ray};
use styk_oracle::Rng;
use styk_oracle::meshes::{Triangles, bumpy_sphere, grid};

type Result<T> = std::result::Result<T, Box<dyn Error>>;
type Points = Vec<[f64; 3]>;
/// The pairs of each frame, and the mean seconds that one takes.
type Run = (Vec<Vec<[u32; 2]>>, f64);

/// Two seconds at 60 frames a second. Every wave has that period.
const FRAMES: usize = 120;
/// The cloth has twice the square of this many triangles.
const CLOTH_SIDE: u32 = 100;
/// Samples in a frame; `None` is the default.
const SAMPLES: [Option<u32>; 4] = [None, Some(16), Some(128), Some(1024)];

/// One surface, or two.
struct Scene {
    name: String,
    triangles: Vec<Vec<[u32; 3]>>,
    frames: Vec<Vec<Points>>,
}

fn main() -> Result<()> {
    println!(
        "| scene | regions, pairs a frame | exact, µs | regions, pairs found and time for {SAMPLES:?} samples |"
    );
    for scene in [pleats, wrung, rolling] {
        measure(&scene())?;
    }
    for path in std::env::args().skip(1) {
        let name = path.rsplit('/').next().unwrap_or_default();
        if let Some((from, to)) = path.split_once(',') {
            measure(&simulation(name, styk_io::read_mesh(from)?, styk_io::read_mesh(to)?.vertices))?;
            continue;
        }
        let mesh = normalised(styk_io::read_mesh(&path)?);
        for scene in [pressed, draped, folded] {
            measure(&scene(name, &mesh)?)?;
        }
    }
    Ok(())
}

impl Scene {
    /// `frame` takes the phase, from 0 to 2π.
    fn new(name: String, triangles: &[&[[u32; 3]]], frame: impl FnMut(f64) -> Vec<Points>) -> Self {
        let frames = (0..FRAMES).map(|number| TAU * number as f64 / FRAMES as f64).map(frame).collect();
        Self { name, triangles: triangles.iter().map(|list| list.to_vec()).collect(), frames }
    }
}

/// Centred on the origin, with the farthest vertex at 1.
fn normalised(data: styk_io::MeshData) -> Triangles {
    let middle =
        [0, 1, 2].map(|axis| data.vertices.iter().map(|p| p[axis]).sum::<f64>() / data.vertices.len() as f64);
    let centred = mapped(&data.vertices, |p| [0, 1, 2].map(|axis| p[axis] - middle[axis]));
    let radius = centred.iter().map(|[x, y, z]| x.hypot(*y).hypot(*z)).fold(0.0, f64::max);
    (mapped(&centred, |p| p.map(|x| x / radius)), data.triangles)
}

fn mapped(points: &[[f64; 3]], map: impl Fn([f64; 3]) -> [f64; 3]) -> Points {
    points.iter().copied().map(map).collect()
}

/// Two copies wobble and roll on each other, pressed up to 3 % of the diameter past first contact.
fn pressed(name: &str, (vertices, triangles): &Triangles) -> Result<Scene> {
    let mesh = Mesh::new(vertices.clone(), triangles.clone())?;
    let mut offset = 2.0;
    Ok(Scene::new(format!("pressed {name}"), &[triangles, triangles], |phase| {
        let pose =
            |x| Pose::from_rpy([x, 0.0, 0.0], [0.1 * phase, 1.0, 0.15 * phase]).expect("a finite pose");
        offset += 0.1;
        for _ in 0..if phase == 0.0 { 40 } else { 8 } {
            offset -= styk::distance(&mesh, mesh.at(pose(offset))).distance;
        }
        let wobbled = mapped(vertices, |[x, y, z]| {
            let wave = |along: f64| 0.02 * (6.0 * along + phase).sin();
            [x + wave(y), y + wave(z), z + wave(x)]
        });
        let pose = pose(offset - 0.04 - 0.02 * phase.sin());
        vec![mapped(&wobbled, |p| pose.transform(p)), wobbled]
    }))
}

/// A cloth lies just above a mesh at rest, and wrinkles that run over it dip in.
fn draped(name: &str, (vertices, triangles): &Triangles) -> Result<Scene> {
    let (mesh, (mut cloth, faces)) = (Mesh::new(vertices.clone(), triangles.clone())?, grid(CLOTH_SIDE));
    let mut ground = Vec::new();
    for &[x, y, _] in &cloth {
        ground.push(
            styk::raycast(&mesh, &Ray::new([x, y, 2.0], [0.0, 0.0, -1.0])?)
                .map_or(-1.0, |hit| 2.0 - hit.time),
        );
    }
    // A membrane sags until the ground holds it up.
    let (row, mut heights) = (CLOTH_SIDE as usize + 1, ground.clone());
    for at in (0..2000).flat_map(|_| 0..row * row) {
        let near =
            |step: isize, is_inside: bool| heights[if is_inside { at.wrapping_add_signed(step) } else { at }];
        let sum = near(-1, at % row > 0)
            + near(1, at % row < row - 1)
            + near(-(row as isize), at >= row)
            + near(row as isize, at < row * row - row);
        heights[at] = ground[at].max(sum / 4.0 - 1e-4);
    }
    cloth.iter_mut().zip(heights).for_each(|(point, height)| point[2] = height);
    Ok(Scene::new(format!("draped {name}"), &[&faces, triangles], |phase| {
        vec![mapped(&cloth, |[x, y, z]| [x, y, z + 0.01 + 0.02 * wrinkles(x, y, phase)]), vertices.clone()]
    }))
}

/// From -1 to 1.
fn wrinkles(x: f64, y: f64, phase: f64) -> f64 {
    0.5 * ((17.0 * x + 5.0 * y + phase).sin() + (4.0 * x - 13.0 * y + phase).sin())
}

/// A mesh bends at its middle, by up to 130°, so that it passes into itself.
fn folded(name: &str, (vertices, triangles): &Triangles) -> Result<Scene> {
    Ok(Scene::new(format!("folded {name}"), &[triangles], |phase| {
        vec![mapped(vertices, |[x, y, z]| {
            let (sin, cos) = (0.57 * (1.0 - phase.cos()) * (3.0 * x).tanh()).sin_cos();
            [x * cos - y * sin, x * sin + y * cos, z]
        })]
    }))
}

/// A cloth in four layers, whose wrinkles pass through each other.
fn pleats() -> Scene {
    let (cloth, triangles) = grid(CLOTH_SIDE);
    Scene::new("pleats".into(), &[&triangles], |phase| {
        vec![mapped(&cloth, |[u, y, _]| {
            let height = 0.12 * u + 0.01 * (4.0 * PI * u).sin() + 0.045 * wrinkles(0.93 * u, 0.5 * y, phase);
            [0.35 * (2.0 * PI * u).cos(), 0.6 * y, height]
        })]
    })
}

/// A cloth is rolled up loosely, and wrung: its ends turn against each other, and its middle tightens and creases.
fn wrung() -> Scene {
    let (cloth, triangles) = grid(CLOTH_SIDE);
    Scene::new("wrung".into(), &[&triangles], |phase| {
        let twist = 0.5 * (1.0 - phase.cos());
        vec![mapped(&cloth, |[u, y, _]| {
            let (angle, waist) = (2.5 * PI * u + 2.0 * twist * y, 1.0 - 0.7 * twist * (-2.0 * y * y).exp());
            let radius = (0.25 + 0.08 * u) * waist + 0.03 * twist * (20.0 * u + 7.0 * y).sin();
            [radius * angle.cos(), y, radius * angle.sin()]
        })]
    })
}

/// 25 loose balls, in one list of 28,900 triangles, spin and bounce on a cloth that waves.
fn rolling() -> Scene {
    let (rng, (cloth, faces)) = (&mut Rng::new(1), grid(CLOTH_SIDE));
    let (ball, ball_faces) = bumpy_sphere(rng, 17, 0.02);
    let starts = Vec::from_iter((0..25).map(|_| rng.between(0.0, TAU)));
    let shifted = |first: u32| ball_faces.iter().map(move |face| face.map(|at| at + first));
    let triangles = Vec::from_iter((0..25).flat_map(|number| shifted(number * ball.len() as u32)));
    Scene::new("rolling".into(), &[&triangles, &faces], |phase| {
        let height = |x: f64, y: f64| 0.08 * (3.0 * x + phase).sin() * (2.0 * y).cos();
        let place = |(number, &start): (usize, &f64)| {
            let [x, y] = [number % 5, number / 5].map(|at| 0.36 * (at as f64 - 2.0));
            let (x, y) = (x + 0.05 * (phase + start).cos(), y + 0.05 * (phase + start).sin());
            let z = height(x, y) + 0.11 + 0.05 * (2.0 * phase + start).sin();
            let pose = Pose::from_rpy([x, y, z], [phase, start, 0.0]).expect("a finite pose");
            mapped(&ball, |p| pose.transform(p.map(|x| 0.12 * x)))
        };
        vec![
            starts.iter().enumerate().flat_map(place).collect(),
            mapped(&cloth, |[x, y, _]| [x, y, height(x, y)]),
        ]
    })
}

fn simulation(name: &str, from: styk_io::MeshData, to: Points) -> Scene {
    Scene::new(format!("simulation {name}"), &[&from.triangles], |phase| {
        let blend = |(p, q): (&[f64; 3], &[f64; 3])| {
            [0, 1, 2].map(|axis| p[axis] + (q[axis] - p[axis]) * phase / TAU)
        };
        vec![from.vertices.iter().zip(&to).map(blend).collect()]
    })
}

/// Vertices are copied first, untimed, so that they are in the cache as after a step of a simulation.
fn run(scene: &Scene, mut step: impl FnMut(&[Points]) -> Result<Vec<[u32; 2]>>) -> Result<Run> {
    let (mut answers, mut seconds, mut current) = (Vec::new(), 0.0, Vec::new());
    for frame in &scene.frames {
        current.clone_from(frame);
        let start = Instant::now();
        answers.push(step(&current)?);
        seconds += start.elapsed().as_secs_f64();
    }
    Ok((answers, seconds / FRAMES as f64))
}

/// The quicker of the exact ways. A surface at rest is not refitted.
fn exact(scene: &Scene) -> Result<Run> {
    let (first, sides) = (&scene.frames[0], 0..scene.triangles.len());
    let moving = Vec::from_iter(sides.clone().filter(|&side| first[side] != scene.frames[1][side]));
    let bodies = sides.clone().map(|side| Deformable::surface(&first[side], &scene.triangles[side]));
    let mut bodies = bodies.collect::<styk::Result<Vec<_>>>()?;
    let (answers, seconds) = run(scene, |frame| {
        moving.iter().try_for_each(|&side| bodies[side].set_vertices(&frame[side]))?;
        Ok(bodies.get(1).map_or_else(|| bodies[0].self_pairs(), |other| bodies[0].crossing_pairs(other)))
    })?;
    if bodies.len() == 1 {
        return Ok((answers, seconds));
    }
    let meshes = sides.map(|side| Mesh::new(first[side].clone(), scene.triangles[side].clone()));
    let mut meshes = meshes.collect::<styk::Result<Vec<_>>>()?;
    let by_meshes = run(scene, |frame| {
        moving.iter().try_for_each(|&side| meshes[side].set_vertices(&frame[side]))?;
        Ok(styk::crossing_pairs(&meshes[0], &meshes[1]))
    })?;
    Ok((answers, seconds.min(by_meshes.1)))
}

fn tracked<const N: usize>(scene: &Scene, tracker: Tracker<N>) -> Result<Vec<Run>> {
    let with = |samples: Option<u32>| {
        let mut tracker = samples.into_iter().fold(tracker.clone(), Tracker::samples);
        run(scene, |frame| Ok(tracker.update(std::array::from_fn(|side| &frame[side][..]))?.to_vec()))
    };
    SAMPLES.into_iter().map(with).collect()
}

fn measure(scene: &Scene) -> Result<()> {
    let ((truth, seconds), first) = (exact(scene)?, &scene.frames[0]);
    let runs = match &scene.triangles[..] {
        [a, b] => tracked(scene, Tracker::between(&first[0], a, &first[1], b)?)?,
        own => tracked(scene, Tracker::within(&first[0], &own[0])?)?,
    };
    let regions = Vec::from_iter(truth.iter().map(|pairs| regions(scene, pairs)));
    let all_regions: usize = regions.iter().map(|names| HashSet::<_>::from_iter(names).len()).sum();
    let all_pairs: usize = truth.iter().map(Vec::len).sum();
    let [each_regions, each_pairs] = [all_regions, all_pairs].map(|count| count as f64 / FRAMES as f64);
    print!("| {} | {each_regions:.1}, {each_pairs:.0} | {:.0} |", scene.name, seconds * 1e6);
    for (answers, own_seconds) in runs {
        let (mut found_regions, mut found_pairs) = (HashSet::new(), 0);
        for (frame, pair) in
            answers.iter().enumerate().flat_map(|(frame, pairs)| pairs.iter().map(move |pair| (frame, pair)))
        {
            let at = truth[frame].binary_search(pair).map_err(|_| format!("{pair:?} is no contact"))?;
            found_regions.insert((frame, regions[frame][at]));
            found_pairs += 1;
        }
        let [regions, pairs] = [(found_regions.len(), all_regions), (found_pairs, all_pairs)]
            .map(|(found, all)| 100.0 * found as f64 / all as f64);
        print!(" {regions:.1} %, {pairs:.1} %, {:.2} |", own_seconds / seconds);
    }
    println!();
    Ok(())
}

/// Names each pair's region. Two pairs are of one region if on both sides their triangles share a vertex.
fn regions(scene: &Scene, pairs: &[[u32; 2]]) -> Vec<usize> {
    let (mut names, mut first_at) = (Vec::from_iter(0..pairs.len()), HashMap::new());
    let root = |names: &mut [usize], mut at: usize| {
        while names[at] != at {
            names[at] = names[names[at]];
            at = names[at];
        }
        at
    };
    let is_own = scene.triangles.len() == 1;
    for (at, &[i, j]) in pairs.iter().enumerate() {
        let (a, b) = (scene.triangles[0][i as usize], scene.triangles[usize::from(!is_own)][j as usize]);
        for [u, v] in
            a.into_iter().flat_map(|u| b.map(|v| if is_own { [u.min(v), u.max(v)] } else { [u, v] }))
        {
            let [own, other] = [at, *first_at.entry([u, v]).or_insert(at)].map(|at| root(&mut names, at));
            names[own] = other;
        }
    }
    (0..pairs.len()).map(|at| root(&mut names, at)).collect()
}
