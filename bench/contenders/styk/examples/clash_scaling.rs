//! Time and memory of a clash check of `COUNT` washers of 1,000 triangles.
//!
//! Each has a mesh of its own. They stand in stacks of ten, face to face and each turned at random, 0.2 from
//! the next stack. One in ten is sunk into the one below.

use std::f64::consts::TAU;
use std::time::Instant;

use fastrand::Rng;
use styk::clash::{Check, Kind};
use styk::{Mesh, Pose, Result};

const SIDES: u32 = 125;

fn main() -> Result<()> {
    let count: usize = std::env::args().nth(1).and_then(|text| text.parse().ok()).expect("usage: COUNT");
    let (mut random, start) = (Rng::with_seed(1), Instant::now());
    let row = (count / 10).isqrt().max(1);
    let part = |number: usize| {
        let (stack, level) = (number / 10, number % 10);
        let z = 2.0 * level as f64 - if level == 9 { 0.1 } else { 0.0 };
        let position = [20.2 * (stack % row) as f64, 20.2 * (stack / row) as f64, z];
        Ok((washer(4.0 + random.f64())?, Pose::from_rpy(position, [0.0, 0.0, TAU * random.f64()])?))
    };
    let parts: Vec<_> = (0..count).map(part).collect::<Result<_>>()?;
    let built = start.elapsed();
    let findings = Check::new().touch(0.001).clearance(0.5).run(&parts)?;
    let total = start.elapsed();
    let counts = [Kind::Clash, Kind::Touch, Kind::Near]
        .map(|kind| findings.iter().filter(|it| it.kind == kind).count());
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
    println!(
        "{count} parts: {total:.2?}, of which trees {built:.2?}; peak {peak}; clash, touch, near {counts:?}"
    );
    Ok(())
}

fn washer(bore: f64) -> Result<Mesh> {
    let ring = |side: u32| {
        let (sin, cos) = (TAU * f64::from(side) / f64::from(SIDES)).sin_cos();
        [(10.0, 0.0), (10.0, 2.0), (bore, 2.0), (bore, 0.0)]
            .map(|(radius, z)| [radius * cos, radius * sin, z])
    };
    let quad = |number: u32| {
        let at = |side: u32, corner: u32| (number / 4 + side) % SIDES * 4 + (number + corner) % 4;
        [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]
    };
    Mesh::new((0..SIDES).flat_map(ring).collect(), (0..4 * SIDES).flat_map(quad).collect())
}
