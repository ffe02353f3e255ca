//! Sharp edges that meet, where the true edge is off its chord. Lengths are millimetres.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use styk::clash::{Check, Finding, Kind};
use styk::{Mesh, Pose, Shape};
use styk_oracle::Rng;

use crate::checks::{assert_near, for_seeds};
use crate::clashes::{at, block};
use crate::fits::{angles, arc, exported, moved, swept};
use crate::vectors::{length, plus};

const FITS: [f64; 4] = [-0.02, 0.0, 0.004, 0.03];

/// A countersunk head whose rim has the radius 8 and the angle `tip`. The rim passes through the origin along y, and
/// the plane that halves it there is z = 0, on the side of negative x.
fn head(rng: &mut Rng, tip: f64) -> Mesh {
    let profile = [[0.0, -3.0], [8.0 - 3.0 / tip.tan(), -3.0], [8.0, 0.0], [0.0, 0.0]];
    let head = swept(&profile, &angles(rng.pick(&[14, 20, 32]), rng.between(0.0, TAU)), |_| 1.0);
    turned(&moved(&head, at([-8.0, 0.0, 0.0])), [0.0, tip / 2.0, 0.0], 0.0)
}

fn turned(mesh: &Mesh, angles: [f64; 3], x: f64) -> Mesh {
    moved(mesh, Pose::from_rpy([x, 0.0, 0.0], angles).unwrap())
}

/// The parts are apart by `-fit`, or overlap to a depth within these shares of it.
#[track_caller]
fn expect(found: Option<Finding>, fit: f64, [least, most]: [f64; 2]) -> Finding {
    let found = found.unwrap_or_else(|| panic!("nothing was found for {fit}"));
    match fit {
        0.0 => assert_eq!(found.kind, Kind::Touch, "{found:?}"),
        ..0.0 => assert_near(found.distance.unwrap_or(0.0), -fit, 1e-4, &found),
        _ => assert!(found.depth.is_some_and(|it| (least..most).contains(&(it / fit))), "{fit}: {found:?}"),
    }
    found
}

fn check() -> Check<'static> {
    Check::new().clearance(0.1)
}

#[test]
fn a_rim_meets_another_rim_an_edge_or_a_corner() {
    for_seeds(40, |rng| {
        let tips = [0; 2].map(|_| rng.pick(&[0.5, PI / 4.0, 1.2, PI / 2.0]));
        let edge = moved(&block([3.0; 3]), at([-3.0, 0.0, -3.0]));
        let corner = turned(&moved(&edge, at([0.0, -3.0, 0.0])), [0.0, 0.0, -PI / 4.0], 0.0);
        let (other, sine) = match rng.below(3) {
            0 => (head(rng, tips[1]), (tips[1] / 2.0).sin()),
            1 => (turned(&edge, [0.0, PI / 4.0, 0.0], 0.0), 0.5_f64.sqrt()),
            _ => (turned(&corner, [0.0, 0.5_f64.sqrt().atan(), 0.0], 0.0), 3.0_f64.sqrt().recip()),
        };
        let (own, roll) = (head(rng, tips[0]), rng.between(0.0, TAU));
        // Either edge is that deep behind both faces of the other.
        let depth = sine.max((tips[0] / 2.0).sin());
        for fit in FITS {
            let meshes = [own.clone(), turned(&other, [roll, 0.0, PI], -fit)];
            expect(exported(rng, check(), meshes), fit, [0.9 * depth, 1.02]);
        }
    });
}

#[test]
fn two_countersunk_heads_that_are_flush_overlap_in_a_thin_lens() {
    for_seeds(12, |rng| {
        let [own, other] = [0; 2].map(|_| turned(&head(rng, PI / 4.0), [0.0, -PI / 8.0, 0.0], 0.0));
        for fit in FITS {
            let meshes = [own.clone(), turned(&other, [0.0, 0.0, PI], -fit)];
            // The section is a right triangle, whose inscribed circle has the diameter (√2 − 1)·fit.
            let found = expect(exported(rng, check(), meshes), fit, [0.40, 0.42]);
            if fit > 0.0 {
                // Its area is (fit − y²/8)²/4.
                let volume = 4.0 / 15.0 * fit * fit * (8.0 * fit).sqrt();
                assert_near(found.volume.unwrap(), volume, 0.05 * volume, &found);
            }
        }
    });
}

#[test]
fn a_tip_enters_a_face_between_its_rim_and_the_chord() {
    for_seeds(12, |rng| {
        let disc = [[0.0, -3.0], [rng.pick(&[5.0, 8.0]), -3.0], [8.0, 0.0], [0.0, 0.0]];
        let disc = swept(&disc, &angles(14, PI / 14.0), |_| 1.0);
        let point = swept(&[[0.0, 0.0], [2.0, 2.0], [2.0, 5.0], [0.0, 5.0]], &angles(24, 0.1), |_| 1.0);
        let corner = moved(&block([2.0; 3]), at([2.0; 3]));
        let corner = turned(&corner, [PI / 4.0, -0.5_f64.sqrt().atan(), 0.0], 0.0);
        let (tip, x) = ([point, corner][rng.below(2)].clone(), rng.between(7.84, 7.9));
        for fit in FITS {
            expect(exported(rng, check(), [disc.clone(), moved(&tip, at([x, 0.0, -fit]))]), fit, [0.9, 1.02]);
        }
    });
}

#[test]
fn an_acute_rim_meets_an_exact_shape() {
    for_seeds(8, |rng| {
        let head = Shape::from(head(rng, PI / 4.0));
        for fit in FITS {
            let parts =
                [(head.clone(), at([0.0; 3])), (Shape::ball(4.0).unwrap(), at([4.0 - fit, 0.0, 0.0]))];
            expect(check().run(&parts).unwrap().pop(), fit, [0.95, 1.02]);
        }
    });
}

/// A pin of radius 5 with a half-round groove along x across its end, which lies at z = 0.
pub fn grooved(rng: &mut Rng, radius: f64) -> Mesh {
    let steps = 7 + rng.below(12) as u32;
    let start = (radius / 5.0).asin();
    let side = (1..=8).map(|at| (5.0 * (start + (FRAC_PI_2 - start) * f64::from(at) / 8.0).sin(), 0.0));
    let groove = (0..=steps).map(|at| (PI * f64::from(at) / f64::from(steps)).sin_cos());
    let groove = groove.map(|(sine, cosine)| (-radius * cosine, -radius * sine));
    let rows = side.clone().rev().map(|(y, z)| (-y, z)).chain(groove).chain(side);
    let section = |(y, z): (f64, f64)| {
        let x = (25.0 - y * y).max(0.0).sqrt();
        [[x, y, -9.0], [x, y, z], [-x, y, z], [-x, y, -9.0]]
    };
    let vertices = Vec::from_iter(rows.flat_map(section));
    let quad = |at: u32| {
        let next = at / 4 * 4 + (at + 1) % 4;
        [[at, at + 4, next + 4], [at, next + 4, next]]
    };
    let mut triangles = Vec::from_iter((0..vertices.len() as u32 - 4).flat_map(quad));
    triangles.retain(|it| (0..3).all(|at| vertices[it[at] as usize] != vertices[it[(at + 1) % 3] as usize]));
    Mesh::new(vertices, triangles).unwrap()
}

#[test]
fn a_ball_meets_the_rim_of_a_cross_hole() {
    for_seeds(12, |rng| {
        let (radius, (sine, cosine)) = (rng.between(1.5, 2.5), rng.between(1.2, 1.9).sin_cos());
        let (y, z) = (-radius * cosine, -radius * sine);
        let x = (25.0 - y * y).sqrt();
        let outwards = [x / 5.0, y / 5.0 + cosine, sine];
        let step = outwards.map(|it| 0.6 * it / length(outwards));
        let pin = grooved(rng, radius);
        for fit in [-0.01, 0.002, 0.01] {
            let profile = arc(rng, [0.0; 2], 0.6 + fit, [-FRAC_PI_2, FRAC_PI_2]);
            let ball = moved(&swept(&profile, &angles(24, 0.0), |_| 1.0), at(plus([x, y, z], step)));
            expect(exported(rng, check(), [pin.clone(), ball]), fit, [0.95, 1.03]);
        }
    });
}
