//! Time and memory of a scene of `COUNT` unit cubes, for docs/performance.md.

use std::hint::black_box;
use std::time::Instant;

use fastrand::Rng;
use styk::{Pose, Ray, Result, Scene, Shape};

const FRAMES: usize = 40;
const SINGLES: usize = 20_000;
const PAIRS_PER_BODY: f64 = 1.8;
const SPEED: f64 = 0.05;

fn main() -> Result<()> {
    let count: usize = std::env::args().nth(1).and_then(|text| text.parse().ok()).expect("usage: COUNT");
    let side = (4.0 * count as f64 / PAIRS_PER_BODY).cbrt();
    let mut random = Rng::with_seed(1);
    let mut point = |reach: f64| [(); 3].map(|()| reach * (2.0 * random.f64() - 1.0));
    let motions = Vec::from_iter((0..count).map(|_| (point(0.5 * side), point(SPEED))));
    let at = |body: usize, frame: usize| {
        let (start, velocity) = motions[body];
        Pose::at([0, 1, 2].map(|axis| start[axis] + velocity[axis] * frame as f64))
    };
    let (cube, dot, before) = (Shape::cuboid([0.5; 3])?, Shape::point(), resident_bytes());
    let report_memory =
        |name| println!("{name:<32}{:>12.0} B a body", (resident_bytes() - before) / count as f64);

    let (mut scene, mut ids, mut pairs) = (Scene::new(), Vec::new(), Vec::new());
    time("insert all, build", 1, |_| {
        ids = (0..count).map(|body| scene.insert(cube.clone(), at(body, 0)?)).collect::<Result<_>>()?;
        scene.refresh();
        Ok(())
    })?;
    report_memory("memory");
    let move_all =
        |scene: &mut Scene, frame| (0..count).try_for_each(|i| scene.set_pose(ids[i], at(i, frame)?));
    time("move all, candidate pairs", FRAMES, |frame| {
        move_all(&mut scene, frame)?;
        scene.candidate_pairs_into(0.0, &mut pairs)
    })?;
    time("move all, step", FRAMES / 4, |frame| {
        move_all(&mut scene, FRAMES + frame).map(|()| scene.step().pairs.len())
    })?;
    report_memory("memory after steps");
    time("ray", SINGLES, |_| Ok(scene.raycast(&Ray::new(point(0.5 * side), point(1.0))?)))?;
    time("nearest to a point", SINGLES, |_| Ok(scene.nearest(dot.at(Pose::at(point(0.5 * side))?))))?;
    let mut move_one = |turn: usize, pose: Pose| {
        scene.set_pose(ids[turn * 7919 % count], pose).map(|()| scene.intersecting(cube.at(pose)))
    };
    time("nudge one, query", SINGLES, |turn| move_one(turn, at(turn * 7919 % count, FRAMES + FRAMES / 4)?))?;
    // Enough of them to pay for at least one new arrangement.
    time("teleport one, query", SINGLES.max(count / 10), |turn| move_one(turn, Pose::at(point(0.5 * side))?))
}

/// Prints the mean time of a run.
fn time<T>(name: &str, runs: usize, mut run: impl FnMut(usize) -> Result<T>) -> Result<()> {
    let clock = Instant::now();
    for turn in 0..runs {
        black_box(run(turn)?);
    }
    println!("{name:<32}{:>12.2?}", clock.elapsed() / runs as u32);
    Ok(())
}

fn resident_bytes() -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").expect("Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).expect("a resident size");
    1024.0 * line.trim_end_matches("kB").trim().parse::<f64>().expect("kilobytes")
}
