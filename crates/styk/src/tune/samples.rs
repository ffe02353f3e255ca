//! Made-up poses, deformations and meshes, the same on every run.

use std::f64::consts::TAU;

use super::MotionKind;
use crate::error::Result;
use crate::math::{MAX_COORDINATE, Vec3, min};
use crate::{Mesh, Pose};

/// Poses lie within this share of the smaller mesh's radius from first contact.
const BAND: f64 = 0.4;

/// Steps of the approach to first contact. Each covers the distance that is left.
const APPROACH_STEPS: usize = 12;

/// The height of a deforming wave, as a share of the radius, which is its length.
const WAVE_HEIGHT: f64 = 0.02;

/// Multiples of irrational numbers fill the unit cube evenly.
fn fractions(sample: usize) -> [f64; 6] {
    [2.0, 3.0, 5.0, 7.0, 11.0, 13.0].map(|prime: f64| (prime.sqrt() * (sample + 1) as f64).fract())
}

/// A point on a circle whose squared radius is `squared`.
fn on_circle(squared: f64, turns: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(TAU * turns);
    [cos * squared.sqrt(), sin * squared.sqrt()]
}

/// b comes towards a's centre from some direction, and stops short of first contact or goes past it.
pub(super) fn poses([a, b]: [&Mesh; 2], motion: MotionKind, count: usize) -> Result<Vec<[Pose; 2]>> {
    let (own, other) = (a.surface().extent, b.surface().extent);
    let pose = |sample| {
        let [height, around, split, first, second, offset] = fractions(sample);
        let [x, y] = on_circle(4.0 * height * (1.0 - height), around);
        let direction = Vec3::new(x, y, 2.0 * height - 1.0);
        let ([i, j], [k, w]) = (on_circle(split, first), on_circle(1.0 - split, second));
        let turn = if motion == MotionKind::Rigid { [i, j, k, w] } else { [0.0, 0.0, 0.0, 1.0] };
        let turn = Pose::from_quaternion_xyzw([0.0; 3], turn)?;
        let at = |along: f64| {
            let position = own.center + direction * along - turn.isometry().rotate(other.center);
            turn.with_position(position.clamp(Vec3::splat(-MAX_COORDINATE), Vec3::splat(MAX_COORDINATE)))
        };
        let mut along = own.radius + other.radius;
        for _ in 0..APPROACH_STEPS {
            along -= min(crate::distance(a, b.at(at(along)?)).distance, along);
        }
        Ok([Pose::IDENTITY, at(along + (2.0 * offset - 1.0) * BAND * min(own.radius, other.radius))?])
    };
    (0..count).map(pose).collect()
}

/// The mesh's vertices under a wave, at a phase given in turns.
pub(super) fn waved(mesh: &Mesh, phase: f64) -> Vec<[f64; 3]> {
    let (center, radius) =
        (mesh.surface().extent.center, mesh.surface().extent.radius.max(f64::MIN_POSITIVE));
    let wave = |vertex: &[f64; 3], axis: usize| {
        let along = ((vertex[axis] - center[axis]) / radius).clamp(-1.0, 1.0);
        WAVE_HEIGHT * radius * libm::sin(TAU * (along + phase))
    };
    mesh.vertices()
        .iter()
        .map(|vertex| [0, 1, 2].map(|axis| vertex[axis] + wave(vertex, (axis + 1) % 3)))
        .collect()
}

/// A twisted, lumpy ring of 6,912 triangles.
pub(super) fn ring() -> Mesh {
    const AROUND: u32 = 96;
    const ACROSS: u32 = 36;
    let vertex = |number: u32| {
        let (u, v) =
            (f64::from(number / ACROSS) / f64::from(AROUND), f64::from(number % ACROSS) / f64::from(ACROSS));
        let [out, up] = on_circle(0.2 + 0.08 * libm::sin(TAU * (5.0 * u + 2.0 * v)), v);
        let [x, y] = on_circle((1.0 + out) * (1.0 + out), u);
        [x, y, up + 0.3 * libm::sin(2.0 * TAU * u)]
    };
    let cell = |number: u32| {
        let at = |i: u32, j: u32| (number / ACROSS + i) % AROUND * ACROSS + (number + j) % ACROSS;
        [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]
    };
    let numbers = || 0..AROUND * ACROSS;
    Mesh::new(numbers().map(vertex).collect(), numbers().flat_map(cell).collect()).expect("the ring is valid")
}
