//! Parts that fit closely, in millimetres, and the errors of pose that a study of tolerances draws for them.

use std::f64::consts::{PI, TAU};

use fastrand::Rng;
use glam::{DQuat, DVec3};

use crate::poses::{Pose, gaussian};

pub type Triangles = Vec<[[f64; 3]; 3]>;

/// The first part is at rest. The second is clear of it at the origin, and can turn about z.
pub struct Fit {
    pub parts: [Triangles; 2],
    /// The second part's symmetry: how far it may turn, in how many steps if it is not any angle, and how far it then rises.
    turn: (f64, Option<u32>, f64),
    /// The distance from the origin at which errors of angle and of position count alike.
    arm: f64,
    /// About the gap between the parts.
    pub play: f64,
}

impl Fit {
    /// An M10 bolt in its nut.
    pub fn thread() -> Self {
        let parts = [threaded(96, 5.0, [-4.5, 4.5], 8.5), threaded(128, 4.92, [-12.0, 12.0], 0.0)];
        Self { parts, turn: (TAU, None, 1.5), arm: 5.0, play: 0.04 }
    }

    /// A Ø28 head in the cup of a hip joint.
    pub fn ball_joint() -> Self {
        let arc = |radius: f64, end: f64, steps: u32| {
            (0..=steps)
                .map(move |step| end * f64::from(step) / f64::from(steps))
                .map(move |angle| [radius * angle.sin(), -radius * angle.cos()])
        };
        let cup = Vec::from_iter(arc(20.0, 0.55 * PI, 24).chain(arc(14.05, 0.55 * PI, 64).rev()));
        let head = lathe(192, &Vec::from_iter(arc(14.0, PI, 96)), |_, _| 1.0);
        Self { parts: [lathe(224, &cup, |_, _| 1.0), head], turn: (TAU, None, 0.0), arm: 14.0, play: 0.05 }
    }

    /// A helical spline of 18 teeth in its hub.
    pub fn spline() -> Self {
        let teeth = |angle: f64, [radius, z]: [f64; 2]| {
            1.0 + if radius < 16.0 { 0.05 * (2.0 * (18.0 * (angle - 0.01 * z)).sin()).tanh() } else { 0.0 }
        };
        let side = |radius: f64, half: f64, rows: u32| {
            (0..=rows).map(move |row| [radius, half * (2.0 * f64::from(row) / f64::from(rows) - 1.0)])
        };
        let shaft =
            Vec::from_iter([[0.0, -20.0]].into_iter().chain(side(14.85, 20.0, 40)).chain([[0.0, 20.0]]));
        let hub =
            Vec::from_iter(side(15.0, 10.0, 24).rev().chain([[22.0, -10.0], [22.0, 10.0], [15.0, 10.0]]));
        let parts = [lathe(648, &hub, teeth), lathe(576, &shaft, teeth)];
        Self { parts, turn: (TAU, Some(18), 0.0), arm: 15.0, play: 0.07 }
    }

    /// A scanned part about the origin, in a nest that is its lower half, offset by 1/1,000 of its diameter.
    pub fn nest(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Self {
        let (point, mut normals) =
            (|at: u32| DVec3::from(vertices[at as usize]), vec![DVec3::ZERO; vertices.len()]);
        for corners in triangles {
            let [a, b, c] = corners.map(point);
            corners.iter().for_each(|&at| normals[at as usize] += (b - a).cross(c - a).normalize_or_zero());
        }
        let radius = vertices.iter().map(|&vertex| DVec3::from(vertex).length()).fold(0.0, f64::max);
        let play = 2e-3 * radius;
        let raised = |at: u32| (point(at) + normals[at as usize].normalize_or_zero() * play).to_array();
        let lower = triangles.iter().filter(|corners| corners.iter().all(|&at| point(at).z < 0.0));
        let part = triangles.iter().map(|corners| corners.map(|at| vertices[at as usize])).collect();
        Self {
            parts: [lower.map(|corners| corners.map(raised)).collect(), part],
            turn: (0.0, None, 0.0),
            arm: radius,
            play,
        }
    }

    /// The second part anywhere in its turn, with normal errors of this deviation in all six directions.
    pub fn poses(&self, count: usize, deviation: f64) -> Vec<[Pose; 2]> {
        let (mut random, (angle, steps, rise)) = (Rng::with_seed(6), self.turn);
        let pose = |_| {
            let share = steps.map_or(random.f64(), |steps| f64::from(random.u32(..steps)) / f64::from(steps));
            let [shift, tilt] =
                [(); 2].map(|()| DVec3::from([(); 3].map(|()| gaussian(&mut random))) * deviation);
            let rotation = DQuat::from_scaled_axis(tilt / self.arm) * DQuat::from_rotation_z(share * angle);
            let rest = Pose { position: DVec3::ZERO, rotation: DQuat::IDENTITY };
            [rest, Pose { position: shift + DVec3::Z * (share * rise), rotation }]
        };
        (0..count).map(pose).collect()
    }
}

/// A profile of radii and heights, turned about z. `stretch` scales a point's radius, given its angle.
fn lathe(sides: u32, profile: &[[f64; 2]], stretch: impl Fn(f64, [f64; 2]) -> f64) -> Triangles {
    let at = |side: u32, point @ [radius, z]: [f64; 2]| {
        let angle = TAU * f64::from(side % sides) / f64::from(sides);
        let radius = if radius < 1e-9 { 0.0 } else { radius * stretch(angle, point) };
        [radius * angle.cos(), radius * angle.sin(), z]
    };
    let quads = (0..sides).flat_map(|side| profile.windows(2).map(move |ends| (side, ends[0], ends[1])));
    let halves = quads.flat_map(|(side, from, to)| {
        [
            [at(side, from), at(side + 1, from), at(side + 1, to)],
            [at(side, from), at(side + 1, to), at(side, to)],
        ]
    });
    halves.filter(|[a, b, c]| a != b && b != c && c != a).collect()
}

/// The solid between a thread and the radius `other`, which for a bolt is 0. Its facets follow the helix.
pub fn threaded(sides: i32, crest: f64, [low, high]: [f64; 2], other: f64) -> Triangles {
    const PITCH: f64 = 1.5;
    const DEPTH: f64 = 0.812;
    // Where the crest, the flanks and the root begin, in pitches.
    const EDGES: [f64; 4] = [0.0, 0.125, 0.4375, 0.6875];
    let at = |side: i32, radius: f64, z: f64| {
        let angle = TAU * f64::from(side % sides) / f64::from(sides);
        [radius * angle.cos(), radius * angle.sin(), z]
    };
    let on_thread = |side: i32, row: i32| {
        let (turn, row) = (f64::from(side % sides) / f64::from(sides), row + 4 * (side / sides));
        let z = (PITCH * (f64::from(row.div_euclid(4)) + EDGES[row.rem_euclid(4) as usize] + turn))
            .clamp(low, high);
        let phase = (z / PITCH - turn).rem_euclid(1.0);
        let below_crest = (phase - EDGES[1]).min(1.0 - phase) / (EDGES[2] - EDGES[1]);
        at(side, crest - DEPTH * below_crest.clamp(0.0, 1.0), z)
    };
    let rows = 4 * ((low / PITCH) as i32 - 2)..=4 * ((high / PITCH) as i32 + 2);
    let section = |side| {
        Vec::from_iter(
            rows.clone().map(|row| on_thread(side, row)).chain([high, low].map(|z| at(side, other, z))),
        )
    };
    let strip = |side| {
        let (own, next) = (section(side), section(side + 1));
        let ends = (0..own.len()).map(|at| (at, (at + 1) % own.len()));
        Vec::from_iter(
            ends.flat_map(|(from, to)| [[own[from], next[from], next[to]], [own[from], next[to], own[to]]]),
        )
    };
    let triangles = (0..sides).flat_map(strip).filter(|[a, b, c]| a != b && b != c && c != a);
    triangles.map(|[a, b, c]| if other > crest { [a, c, b] } else { [a, b, c] }).collect()
}
