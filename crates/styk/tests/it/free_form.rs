//! Curves that are no circles, and planes that look like them. Lengths are millimetres.

use std::f64::consts::{PI, TAU};

use styk::clash::{Check, Kind};
use styk::{Mesh, Pose};
use styk_oracle::Rng;

use crate::checks::for_seeds;
use crate::clashes::{at, block};
use crate::cut_fits::{between, pierced, prism};
use crate::fits::{angles, exported, hub, joined, moved, shaft, swept, turned};

fn kind(rng: &mut Rng, meshes: [Mesh; 2]) -> Option<Kind> {
    exported(rng, Check::new(), meshes).map(|found| found.kind)
}

fn turned_about_z(mesh: &Mesh, angle: f64, position: [f64; 3]) -> Mesh {
    moved(mesh, Pose::from_rpy(position, [0.0, 0.0, angle]).unwrap())
}

/// The section of a trough whose lowest plane runs from x = -50 to 50 at y = 0, and its bends.
fn trough(rng: &mut Rng, planes: u32) -> (Vec<[f64; 2]>, f64) {
    let bend = rng.between(0.15, 0.35).min(2.0 / f64::from(planes));
    let mut side = |sign: f64, count: u32| {
        let (mut points, mut slope) = (vec![[50.0 * sign, 0.0]], 0.0_f64);
        for _ in 0..count {
            slope += bend * rng.between(0.7, 1.3);
            let ([x, y], width) = (points[points.len() - 1], rng.between(60.0, 140.0));
            points.push([x + sign * width * slope.cos(), y + width * slope.sin()]);
        }
        points
    };
    (side(-1.0, planes / 2).into_iter().rev().chain(side(1.0, (planes - 1) / 2)).collect(), bend)
}

#[test]
fn planes_that_form_a_gentle_hollow_excuse_no_overlap() {
    for_seeds(40, |rng| {
        let planes = 2 + rng.below(24) as u32;
        let (section, bend) = trough(rng, planes);
        let below = Vec::from_iter(section.iter().map(|&[x, y]| [x, y - 80.0]));
        // A curve through the corners would be deeper than this.
        let (hollow, depth) = (between(&section, &below, 60.0, false), rng.between(0.01, 1.0) * 8.0 * bend);
        let mut others = vec![
            moved(&block([8.0; 3]), at([rng.between(-20.0, 20.0), 8.0 - depth, 0.0])),
            moved(&prism(&section, 30.0), at([0.0, -depth, 0.0])),
        ];
        // More planes than that are a curve, unless what meets them shows otherwise.
        if planes < 16 {
            let (tilt, radius) = (rng.between(0.05, 0.7), rng.between(5.0, 100.0));
            let height = 8.0 * (tilt.sin() + tilt.cos());
            others.push(turned_about_z(&block([8.0; 3]), tilt, [0.0, height - depth, 0.0]));
            others.push(moved(&turned(rng, &shaft(radius, 20.0)), at([0.0, radius - depth, 0.0])));
        }
        for (number, other) in others.into_iter().enumerate() {
            let found = exported(rng, Check::new(), [hollow.clone(), other]).unwrap();
            let is_right = found.kind == Kind::Clash && (0.85..1.1).contains(&(found.depth.unwrap() / depth));
            assert!(is_right, "{planes} planes, part {number}, {depth} deep: {found:?}");
        }
    });
}

#[test]
fn a_corrugation_excuses_no_overlap() {
    for_seeds(6, |rng| {
        let (rise, depth) = (rng.between(2.0, 10.0), rng.between(0.05, 0.5));
        let point = |at: u32| [50.0 * f64::from(at) - 425.0, rise * f64::from(at / 2 % 2)];
        let section = Vec::from_iter((0..30).map(point));
        let below = Vec::from_iter(section.iter().map(|&[x, y]| [x, y - 40.0]));
        let roller = moved(&turned(rng, &shaft(10.0, 20.0)), at([0.0, 10.0 - depth, 0.0]));
        assert_eq!(kind(rng, [between(&section, &below, 60.0, false), roller]), Some(Kind::Clash));
    });
}

#[test]
fn a_shaft_fits_an_arc_of_two_or_three_facets() {
    for_seeds(20, |rng| {
        let (r, step, facets) = (rng.between(5.0, 30.0), rng.between(0.15, 0.48), 2 + rng.below(2) as u32);
        let arc = Vec::from_iter(
            (0..=facets).map(|at| (step * f64::from(at)).sin_cos()).map(|(y, x)| [r * x, r * y]),
        );
        for (fit, expected) in [(0.0, Kind::Tessellation), (0.005, Kind::Clash)] {
            let meshes = [pierced(&arc, 5.0, false), turned(rng, &shaft(r + fit, 9.0))];
            assert_eq!(kind(rng, meshes), Some(expected), "{r} {step} {facets}");
        }
    });
}

#[test]
fn a_convex_crease_in_a_hollow_is_on_the_true_surface() {
    for_seeds(6, |rng| {
        let mut hole = Vec::from_iter(angles(40, 0.0).iter().map(|it| [10.0 * it.cos(), 7.0 * it.sin()]));
        hole[10][1] -= 0.12;
        let depth = rng.between(0.005, 0.02);
        let pin = moved(&turned(rng, &shaft(2.0, 9.0)), at([0.0, hole[10][1] - 2.0 + depth, 0.0]));
        assert_eq!(kind(rng, [pierced(&hole, 5.0, true), pin]), Some(Kind::Clash), "{depth}");
    });
}

#[test]
fn two_superellipses_touch_where_they_are_flattest() {
    for_seeds(4, |rng| {
        let root = |x: f64| x.signum() * ((x.abs() * 1e9).round() / 1e9).sqrt();
        let angles = angles(rng.pick(&[20, 24]), 0.0);
        let outline = Vec::from_iter(angles.iter().map(|it| [10.0 * root(it.cos()), 6.0 * root(it.sin())]));
        let own = prism(&outline, 4.0);
        let other = moved(&own, at([0.0, 12.0, 1.0]));
        assert_ne!(kind(rng, [own, other]), Some(Kind::Clash));
    });
}

#[test]
fn an_ellipse_fits_its_like() {
    for_seeds(30, |rng| {
        let (a, b) = (10.0, rng.between(5.0, 9.5));
        let mut ellipse = |grown: f64| {
            let angles = angles(rng.pick(&[28, 32, 41, 60, 150]), rng.pick(&[0.0, 0.3]));
            Vec::from_iter(angles.iter().map(|it| [(a + grown) * it.cos(), (b + grown) * it.sin()]))
        };
        let [hole, nominal, tight] = [0.0, 0.0, 0.1].map(&mut ellipse);
        let found = exported(rng, Check::new(), [pierced(&hole, 5.0, true), prism(&nominal, 9.0)]).unwrap();
        assert!(!found.kind.is_fault(), "{b}, {} and {} sides: {found:?}", hole.len(), nominal.len());
        assert_eq!(kind(rng, [pierced(&hole, 5.0, true), prism(&tight, 9.0)]), Some(Kind::Clash));
    });
}

#[test]
fn a_fine_ellipse_fits_its_like() {
    for_seeds(20, |rng| {
        let (b, phase) = (rng.between(5.0, 9.5), rng.pick(&[0.0, 0.3]));
        let [hole, plug] = [phase, 0.3 - phase]
            .map(|phase| Vec::from_iter(angles(150, phase).iter().map(|it| [10.0 * it.cos(), b * it.sin()])));
        let found = exported(rng, Check::new(), [pierced(&hole, 5.0, true), prism(&plug, 9.0)]).unwrap();
        assert!(!found.kind.is_fault(), "{b}: {found:?}");
    });
}

/// An involute gear of module 2 with a tooth on the x axis, which is `thicker` than nominal on each side.
fn gear(teeth: u32, facets: u32, thicker: f64) -> Mesh {
    let (pitch, base) = (f64::from(teeth), f64::from(teeth) * (PI / 9.0).cos());
    let involute = |r: f64| (base / r).min(1.0).acos().tan() - (base / r).min(1.0).acos();
    let half_angle = |r: f64| PI / 2.0 / pitch + thicker / base + involute(pitch) - involute(r);
    let flank = (0..=facets).map(|at| base + (pitch + 2.0 - base) * f64::from(at) / f64::from(facets));
    let radii = Vec::from_iter([pitch - 2.5].into_iter().chain(flank));
    let side = |sign: f64| radii.iter().map(move |&r| (r, sign * half_angle(r)));
    let tooth = |number: u32| {
        let middle = TAU * f64::from(number) / pitch;
        side(-1.0).chain(side(1.0).rev()).map(move |(r, angle)| (r, angle + middle))
    };
    let points = Vec::from_iter((0..teeth).flat_map(tooth));
    let outline = Vec::from_iter(points.iter().map(|&(r, angle)| [r * angle.cos(), r * angle.sin()]));
    let bore = Vec::from_iter(
        angles(points.len() as u32, points[0].1).iter().map(|it| [5.0 * it.cos(), 5.0 * it.sin()]),
    );
    between(&bore, &outline, 4.0, true)
}

#[test]
fn gears_overlap_where_their_facets_are_apart() {
    for_seeds(10, |rng| {
        let (teeth, facets, turn) =
            ([18 + rng.below(8) as u32, 30], 3 + rng.below(3) as u32, rng.between(0.0, 0.3));
        let wheel = gear(teeth[1], facets, 0.0);
        let meshed = PI + (PI - turn * f64::from(teeth[0])) / f64::from(teeth[1]);
        let wheel = turned_about_z(&wheel, meshed, [f64::from(teeth[0] + teeth[1]), 0.0, 1.0]);
        let mut found = |thicker: f64| {
            let pinion = turned_about_z(&gear(teeth[0], facets, thicker), turn, [0.0; 3]);
            kind(rng, [pinion, wheel.clone()])
        };
        assert_eq!(found(-0.03), None, "{teeth:?} {facets} {turn}");
        assert_ne!(found(0.0), Some(Kind::Clash), "{teeth:?} {facets} {turn}");
        assert_eq!(found(0.014), Some(Kind::Clash), "{teeth:?} {facets} {turn}");

        let pinion = |thicker: f64| turned_about_z(&gear(teeth[0], facets, thicker), turn, [0.0; 3]);
        // A shoulder that the wheel lies on hides nothing.
        let shoulder = moved(&block([2.0, 2.0, 1.0]), at([f64::from(teeth[0] + teeth[1]) + 15.0, 0.0, -4.0]));
        for (thicker, expected) in [(-0.03, Kind::Touch), (0.014, Kind::Clash)] {
            let meshes = [joined([pinion(thicker), shoulder.clone()]), wheel.clone()];
            assert_eq!(kind(rng, meshes), Some(expected), "{teeth:?} {facets} {turn}");
        }
        // Nor does a clearance that the facets keep.
        let nominal = exported(rng, Check::new(), [pinion(0.0), wheel.clone()]);
        if nominal.is_some_and(|it| it.depth > Some(1e-3)) {
            assert!(exported(rng, Check::new().clearance(0.002), [pinion(0.0), wheel]).is_some());
        }
    });
}

#[test]
fn a_lobed_plug_fits_its_like() {
    for_seeds(30, |rng| {
        let (lobes, height) = (rng.pick(&[3, 4, 6]), rng.between(0.4, 1.6));
        let radius = |angle: f64| 1.0 + height / 12.0 * (f64::from(lobes) * angle).cos();
        let mut part = |profile: &[[f64; 2]]| {
            swept(profile, &angles(lobes * (10 + rng.below(16) as u32), rng.between(0.0, 1.0)), radius)
        };
        let meshes = [part(&hub(12.0)), part(&shaft(12.0, 9.0))];
        let found = exported(rng, Check::new(), meshes).unwrap();
        assert!(!found.kind.is_fault(), "{lobes} lobes of {height}: {found:?}");
    });
}
