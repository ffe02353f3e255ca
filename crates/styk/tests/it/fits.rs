//! Clash checks of tessellated fits against the design that they were made from. Lengths are millimetres.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use styk::clash::{Check, Finding, Kind, Rounding};
use styk::{Mesh, Pose, Shape, TrueSurface};
use styk_oracle::Rng;

use crate::checks::{assert_near, for_seeds};
use crate::clashes::{Point, at, block, random_pose};

/// Interferences on the radius. A negative one is a running clearance.
pub const FITS: [f64; 7] = [-0.05, -0.003, 0.0, 0.0, 0.003, 0.01, 0.05];

const CLEARANCE: f64 = 0.1;

/// A counter-clockwise profile of (radius, z), swept about z. `shape` scales the radius at each angle.
pub fn swept(profile: &[[f64; 2]], angles: &[f64], shape: impl Fn(f64) -> f64) -> Mesh {
    let (rings, sides) = (profile.len() as u32, angles.len() as u32);
    let section = |&angle: &f64| {
        let (x, y) = (shape(angle) * angle.cos(), shape(angle) * angle.sin());
        profile.iter().map(move |&[r, z]| [r * x, r * y, z])
    };
    let quad = |number: u32| {
        let at = |side: u32, ring: u32| (number / rings + side) % sides * rings + (number + ring) % rings;
        [[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]
    };
    let vertices = Vec::from_iter(angles.iter().flat_map(section));
    let has_area = |corners: &[u32; 3]| {
        corners.iter().filter(|&&it| profile[(it % rings) as usize][0] == 0.0).count() < 2
    };
    let triangles = (0..rings * sides).flat_map(quad).filter(has_area).collect();
    Mesh::new(vertices, triangles).unwrap()
}

pub fn angles(sides: u32, phase: f64) -> Vec<f64> {
    Vec::from_iter((0..sides).map(|side| phase + TAU * f64::from(side) / f64::from(sides)))
}

/// With 24 to 1,000 facets, at any phase.
pub fn turned(rng: &mut Rng, profile: &[[f64; 2]]) -> Mesh {
    let most = if profile.len() > 12 { 64.0 } else { 1000.0_f64 };
    let sides = (24.0 * (most / 24.0).powf(rng.between(0.0, 1.0).powi(2))) as u32;
    swept(profile, &angles(sides, rng.between(0.0, TAU)), |_| 1.0)
}

pub fn arc(rng: &mut Rng, [r, z]: [f64; 2], radius: f64, [from, to]: [f64; 2]) -> Vec<[f64; 2]> {
    let steps = ((to - from).abs() / rng.between(0.12, 0.27)).ceil();
    let angles = (0..=steps as u32).map(|step| from + (to - from) * f64::from(step) / steps);
    Vec::from_iter(
        angles.map(|angle| [r + radius * (angle.cos() * 1e14).round() / 1e14, z + radius * angle.sin()]),
    )
}

pub fn moved(mesh: &Mesh, pose: Pose) -> Mesh {
    Mesh::new(mesh.vertices().iter().map(|&it| pose.transform(it)).collect(), mesh.triangles().to_vec())
        .unwrap()
}

pub fn joined(meshes: impl IntoIterator<Item = Mesh>) -> Mesh {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for mesh in meshes {
        triangles.extend(mesh.triangles().iter().map(|it| it.map(|corner| corner + vertices.len() as u32)));
        vertices.extend(mesh.vertices());
    }
    Mesh::new(vertices, triangles).unwrap()
}

/// The finding once both are turned, moved, saved in single precision and put in any order.
pub fn exported(rng: &mut Rng, check: Check, meshes: [Mesh; 2]) -> Option<Finding> {
    let (baked, whole) = (random_pose(rng, 50.0), random_pose(rng, 1000.0));
    let mut parts = meshes.map(|mesh| {
        let vertices = mesh.vertices().iter().map(|&it| baked.transform(it).map(|x| f64::from(x as f32)));
        (Mesh::new(vertices.collect(), mesh.triangles().to_vec()).unwrap(), whole)
    });
    parts.swap(0, rng.below(2));
    let found = check.run(&parts).unwrap().pop();
    assert_eq!(found.as_ref().and_then(|it| it.unsettled), None);
    found
}

#[track_caller]
fn expect(found: Option<Finding>, interference: f64) -> Finding {
    let found = found.unwrap_or_else(|| panic!("nothing was found for {interference}"));
    let (kind, figure) = match interference {
        0.0 => (Kind::Touch, Some(0.0)),
        ..0.0 => (Kind::Near, found.distance),
        _ => (Kind::Clash, found.depth),
    };
    assert_eq!(found.kind, kind, "{interference}: {found:?}");
    assert_near(figure.unwrap(), interference.abs(), 0.05 * interference.abs() + 5e-5, &found);
    found
}

pub fn expect_fit(rng: &mut Rng, meshes: [Mesh; 2], interference: f64) -> Finding {
    expect(exported(rng, Check::new().clearance(CLEARANCE), meshes), interference)
}

pub fn hub(r: f64) -> [[f64; 2]; 4] {
    [[r, -5.0], [1.5 * r, -5.0], [1.5 * r, 5.0], [r, 5.0]]
}

pub fn shaft(r: f64, half_length: f64) -> [[f64; 2]; 4] {
    [[0.0, -half_length], [r, -half_length], [r, half_length], [0.0, half_length]]
}

/// A shaft, a taper or a ball seat: the outer part, the inner one, and the area that they share.
pub fn any_fit(rng: &mut Rng, r: f64, fit: f64) -> ([Mesh; 2], f64) {
    let (outer, inner, area) = match rng.below(3) {
        0 => (hub(r).to_vec(), shaft(r + fit, rng.pick(&[3.0, 5.0, 12.0])).to_vec(), 0.0),
        1 => {
            let slope = rng.pick(&[0.025_f64, 0.1, 0.2]);
            let (at, grown) = (|z: f64| r + slope * z, fit * slope.hypot(1.0));
            let outer = vec![[at(-5.0), -5.0], [2.0 * r, -5.0], [2.0 * r, 5.0], [at(5.0), 5.0]];
            let inner = vec![[0.0, -7.0], [at(-7.0) + grown, -7.0], [at(9.0) + grown, 9.0], [0.0, 9.0]];
            (outer, inner, 10.0 * TAU * r * slope.hypot(1.0))
        }
        _ => {
            let mut seat = vec![[0.0, -2.0 * r], [2.0 * r, -2.0 * r], [2.0 * r, 0.0]];
            seat.extend(arc(rng, [0.0; 2], r, [0.0, -FRAC_PI_2]));
            (seat, arc(rng, [0.0; 2], r + fit, [-FRAC_PI_2, FRAC_PI_2]), TAU * r * r)
        }
    };
    let area = if area > 0.0 { area } else { 2.0 * TAU * r * inner[2][1].min(5.0) };
    ([turned(rng, &outer), turned(rng, &inner)], area)
}

#[test]
fn shafts_tapers_and_ball_seats_have_the_finding_of_their_fit() {
    for_seeds(90, |rng| {
        let (r, fit) = (rng.between(3.0, 50.0), rng.pick(&FITS));
        let (meshes, area) = any_fit(rng, r, fit);
        let found = expect_fit(rng, meshes, fit);
        if fit > 0.0 {
            assert_near(found.volume.unwrap(), area * fit, 0.1 * area * fit, &found);
            assert_eq!(found.sites.len(), 1, "{found:?}");
        }
    });
}

/// The profile runs from the rim of a flat end to the axis. That end has no middle vertex, as in a CAD export.
fn with_flat_end(profile: &[[f64; 2]]) -> Mesh {
    const SIDES: u32 = 32;
    let (whole, rings) = (swept(profile, &angles(SIDES, 0.0), |_| 1.0), profile.len() as u32);
    let mut triangles = Vec::new();
    for step in [1, 2, 4, 8] {
        let ear = |side: u32| [side + 2 * step, side + step, side].map(|it| it % SIDES * rings);
        triangles.extend((0..SIDES).step_by(2 * step as usize).map(ear));
    }
    let is_closing =
        |corners: &[u32; 3]| [0, rings - 1].iter().all(|&ring| corners.iter().any(|it| it % rings == ring));
    triangles.extend(whole.triangles().iter().copied().filter(|it| !is_closing(it)));
    Mesh::new(whole.vertices().to_vec(), triangles).unwrap()
}

#[test]
fn a_flat_end_is_no_part_of_a_sphere() {
    for_seeds(10, |rng| {
        let chamfered = with_flat_end(&[[6.0, 0.0], [7.0, 1.0], [7.0, 15.0], [0.0, 15.0]]);
        let seat = turned(rng, &[[5.0, -4.0], [12.0, -4.0], [12.0, 3.0], [9.0, 3.0], [5.0, -1.0]]);
        expect_fit(rng, [chamfered, seat], 0.0);

        let mut rounded = arc(rng, [6.0, 1.0], 1.0, [-FRAC_PI_2, 0.0]);
        rounded.extend([[7.0, 15.0], [0.0, 15.0]]);
        let ball = arc(rng, [0.0, 9.5], 10.0, [-0.95_f64.asin(), FRAC_PI_2]);
        let (r, chamfer) = (rng.between(2.0, 10.0), rng.pick(&[0.5, 1.0]));
        let pin = vec![[r - chamfer, 0.0], [r, chamfer], [r, 15.0], [0.0, 15.0]];
        for profile in [rounded, ball, pin] {
            let plate = moved(&block([15.0, 15.0, 1.0]), at([0.0, 0.0, -1.0]));
            expect_fit(rng, [with_flat_end(&profile), plate], 0.0);
        }
    });
}

#[test]
fn a_small_key_in_a_nominal_fit_is_found() {
    for_seeds(40, |rng| {
        let (r, height) = (rng.between(5.0, 50.0), rng.pick(&[0.005, 0.03, 0.2, 1.0]));
        // The key ends inside the hub, or passes through it. Its corners are `height` past the bore.
        let (half_width, half_length) = (rng.between(0.1, 0.5), rng.pick(&[0.5, 7.0]));
        let top = ((r + height).powi(2) - half_width.powi(2)).sqrt();
        let key = moved(&block([1.5, half_width, half_length]), at([top - 1.5, 0.0, 0.0]));
        let meshes = [turned(rng, &hub(r)), joined([turned(rng, &shaft(r, 12.0)), key])];
        let found = exported(rng, Check::new(), meshes).unwrap();
        assert_eq!(found.kind, Kind::Clash, "{height}: {found:?}");
        // A tall key's depth is more than its height, by the distance from its middle to its own sides.
        assert!((0.9 * height..=1.05 * height + 5e-5).contains(&found.depth.unwrap()), "{height}: {found:?}");
    });
}

#[test]
fn a_burr_lower_than_the_chord_error_is_found() {
    for_seeds(20, |rng| {
        let (r, height) = (rng.between(10.0, 50.0), rng.pick(&[0.004, 0.02]));
        let profile = [[0.0, -9.0], [r, -9.0], [r, -1.0], [r, 0.0], [r, 1.0], [r, 9.0], [0.0, 9.0]];
        let bore = [[r, -1.0], [r, -5.0], [2.0 * r, -5.0], [2.0 * r, 5.0], [r, 5.0], [r, 1.0], [r, 0.0]];
        // On the shaft, in the bore, or at the bore's mouth.
        let (side, vertex, height_out) = rng.pick(&[(0, 3, height), (1, 6, -height), (1, 4, -height)]);
        let mut meshes = [turned(rng, &profile), turned(rng, &bore)];
        let (mut vertices, scale) = (meshes[side].vertices().to_vec(), (r + height_out) / r);
        vertices[vertex] = [scale * vertices[vertex][0], scale * vertices[vertex][1], vertices[vertex][2]];
        meshes[side] = Mesh::new(vertices, meshes[side].triangles().to_vec()).unwrap();
        let found = exported(rng, Check::new(), meshes).unwrap();
        // At the mouth the burr's tip is on the hub's face, and the deepest point of both a little inside.
        assert!(
            found.kind == Kind::Clash && (0.9 * height..1.05 * height).contains(&found.depth.unwrap()),
            "{found:?}"
        );
    });
}

#[test]
fn chamfers_fillets_and_shoulders_that_fit_only_touch() {
    for_seeds(30, |rng| {
        let (r, fit) = (rng.between(4.0, 30.0), rng.pick(&[0.0, 0.0, 0.004]));
        let (mut bore, mut pin) =
            (vec![[r, -5.0], [2.0 * r, -5.0], [2.0 * r, 5.0]], vec![[0.0, -9.0], [r - 1.0, -9.0]]);
        pin.push([r + fit, -9.0 + rng.pick(&[1.0, 3.7])]);
        match rng.below(3) {
            0 => (bore.push([r, 5.0]), pin.push([r + fit, 5.0])),
            1 => {
                (bore.extend([[r + 1.0, 5.0], [r, 4.0]]), pin.extend([[r + fit, 4.0 + fit], [r + 1.0, 5.0]]))
            }
            _ => (
                bore.extend(arc(rng, [r + 1.0, 4.0], 1.0, [FRAC_PI_2, PI])),
                pin.extend(arc(rng, [r + 1.0 + fit, 4.0], 1.0, [PI, FRAC_PI_2])),
            ),
        };
        pin.extend([[1.6 * r, 5.0], [1.6 * r + 0.5, 5.5], [1.6 * r + 0.5, 8.0], [0.0, 8.0]]);
        let meshes = [turned(rng, &bore), turned(rng, &pin)];
        expect_fit(rng, meshes, fit);
    });
}

/// OpenCASCADE leaves such fans where a fillet's rim is divided otherwise than its inside.
#[test]
fn fans_of_coarse_triangles_on_a_fillet_change_nothing() {
    for_seeds(12, |rng| {
        let (r, fit) = (rng.between(6.0, 15.0), rng.pick(&[-0.05, 0.0, 0.01]));
        let fillet = (0..=7).map(|step| (FRAC_PI_2 * f64::from(step) / 7.0).sin_cos());
        let fillet = Vec::from_iter(fillet.map(|(sine, cosine)| [r - 1.0 + cosine, 1.0 - sine]));
        let pocket =
            [&[[0.0, -3.0], [r + 3.0, -3.0], [r + 3.0, 6.0], [r, 6.0]], &fillet[..], &[[0.0; 2]]].concat();
        let (pocket, rings) = (swept(&pocket, &angles(32, 0.0), |_| 1.0), pocket.len() as u32);
        // In every fourth meridian, the three vertices next to the rim fall into the rim's own.
        let merged = |vertex: u32| match (vertex / rings % 4, vertex % rings) {
            (0, ring @ 8..11) => vertex + 11 - ring,
            _ => vertex,
        };
        let mut triangles = Vec::from_iter(pocket.triangles().iter().map(|it| it.map(merged)));
        triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        let pocket = Mesh::new(pocket.vertices().to_vec(), triangles).unwrap();
        let fillet = arc(rng, [r - 1.0, 1.0], 1.0 + fit, [-FRAC_PI_2, 0.0]);
        let pin = turned(rng, &[&[[0.0, -fit]], &fillet[..], &[[r + fit, 9.0], [0.0, 9.0]]].concat());
        expect_fit(rng, [pocket, pin], fit);
    });
}

#[test]
fn a_flat_on_a_ring_is_no_part_of_its_torus() {
    for_seeds(6, |rng| {
        let (half, fit) = (rng.between(0.26, 0.37), rng.pick(&[-0.01, 0.0, 0.01]));
        let angle = |step: u32| FRAC_PI_2 + half + (TAU - 2.0 * half) * f64::from(step) / 40.0;
        let tube =
            Vec::from_iter((0..=40).map(|step| [12.0 + 3.0 * angle(step).cos(), 3.0 * angle(step).sin()]));
        let plate = moved(&block([20.0, 20.0, 1.0]), at([0.0, 0.0, 3.0 * half.cos() + 1.0 - fit]));
        expect_fit(rng, [swept(&tube, &angles(32, 0.0), |_| 1.0), plate], fit);
    });
}

#[test]
fn a_stated_cylinder_is_no_band_of_a_ball() {
    let ring = |step: i32| (PI * f64::from(step) / 14.0 - PI / 28.0).clamp(-FRAC_PI_2, FRAC_PI_2).sin_cos();
    let profile = Vec::from_iter((-7..=8).map(ring).map(|(z, r)| [(1e13 * r).round() / 1e12, 10.0 * z]));
    let ball = swept(&profile, &angles(32, 0.0), |_| 1.0);
    let is_on_band = |it: &[u32; 3]| it.iter().all(|&at| ball.vertices()[at as usize][2].abs() < 1.2);
    let (band, rest): (Vec<_>, Vec<_>) = ball.triangles().iter().copied().partition(is_on_band);
    let cylinder =
        TrueSurface::Cone { origin: [0.0; 3], axis: [0.0, 0.0, 1.0], radius: profile[7][0], slope: 0.0 };
    let stated = vec![(0..band.len() as u32, cylinder)];
    let ball = Mesh::new(ball.vertices().to_vec(), [band, rest].concat()).unwrap();
    let bore = swept(&hub(profile[7][0]), &angles(40, 0.0), |_| 1.0);
    let kind = |ball| Check::new().run(&[ball, bore.clone()].map(|it| (it, Pose::IDENTITY))).unwrap()[0].kind;
    assert_eq!(kind(ball.clone()), Kind::Clash);
    assert_eq!(kind(ball.with_true_surfaces(stated).unwrap()), Kind::Touch);
}

/// The bead's corners are all on the bore, so only its stated surface tells it from that.
#[test]
fn a_stated_bead_that_is_lower_than_the_chord_error_clashes() {
    for_seeds(12, |rng| {
        let (height, minor) = (rng.pick(&[0.001, 0.003, 0.02, -0.003]), rng.between(0.5, 3.0));
        let half = (2.0 * minor * f64::abs(height) - height * height).sqrt();
        let profile = [[8.0, -5.0], [14.0, -5.0], [14.0, 5.0], [8.0, 5.0], [8.0, half], [8.0, -half]];
        let bush = swept(&profile, &angles(36, 0.0), |_| 1.0);
        let is_bead = |it: &[u32; 3]| it.iter().all(|&at| bush.vertices()[at as usize][2].abs() < 1.0);
        let (bead, rest): (Vec<_>, Vec<_>) = bush.triangles().iter().copied().partition(is_bead);
        let is_bore = |it: &[u32; 3]| {
            it.iter().map(|&at| bush.vertices()[at as usize]).all(|[x, y, _]| x.hypot(y) < 9.0)
        };
        let (bore, rest): (Vec<_>, Vec<_>) = rest.into_iter().partition(is_bore);
        let (origin, axis, major) = ([0.0; 3], [0.0, 0.0, 1.0], 8.0 + minor.copysign(height) - height);
        let ends = [bead.len(), bead.len() + bore.len()].map(|it| it as u32);
        let stated = vec![
            (0..ends[0], TrueSurface::Torus { origin, axis, major, minor }),
            (ends[0]..ends[1], TrueSurface::Cone { origin, axis, radius: 8.0, slope: 0.0 }),
        ];
        let bush = Mesh::new(bush.vertices().to_vec(), [bead, bore, rest].concat()).unwrap();
        assert!(bush.clone().with_true_surfaces(stated.iter().rev().cloned().collect()).is_err());
        let scale = rng.pick(&[1.0, 0.001, -2.0]);
        let bush = bush.with_true_surfaces(stated).unwrap().scaled([scale; 3]).unwrap();
        let bush = bush.bodies().unwrap().remove(0).mesh;
        let shaft = Shape::cylinder(8.0 * scale.abs(), 9.0 * scale.abs()).unwrap();
        let found = Check::new().run(&[bush.into(), shaft].map(|it| (it, Pose::IDENTITY))).unwrap();
        if height < 0.0 {
            return assert_eq!(found[0].kind, Kind::Touch);
        }
        assert_eq!(found[0].kind, Kind::Clash);
        assert!((found[0].depth.unwrap() / (height * scale.abs()) - 1.0).abs() < 0.06, "{found:?} {height}");
    });
}

#[test]
fn a_slot_through_a_fillet_leaves_its_fit_as_it_is() {
    for_seeds(8, |rng| {
        let (fit, sides) = (rng.pick(&[-0.05, -0.01, 0.0, 0.01]), 20 + rng.below(20) as u32);
        let mut bore = vec![[8.0, -5.0], [14.0, -5.0], [14.0, 5.0]];
        bore.extend(arc(rng, [8.0, 3.0], 2.0, [FRAC_PI_2, PI]));
        bore.push([6.0, -5.0]);
        // The last sector is left out, and walls close the two ends.
        let (hub, rings) = (swept(&bore, &angles(sides, rng.between(0.0, TAU)), |_| 1.0), bore.len() as u32);
        let (mut triangles, last) = (hub.triangles().to_vec(), (sides - 1) * rings);
        triangles.truncate(2 * last as usize);
        triangles.extend((1..rings - 1).flat_map(|at| [[0, at, at + 1], [last, last + at + 1, last + at]]));
        let mut pin = vec![[0.0, -9.0], [6.0 + fit, -9.0]];
        pin.extend(arc(rng, [8.0, 3.0], 2.0 - fit, [PI, FRAC_PI_2]));
        pin.extend([[11.0, 5.0 - fit], [11.0, 8.0], [0.0, 8.0]]);
        let meshes = [Mesh::new(hub.vertices().to_vec(), triangles).unwrap(), turned(rng, &pin)];
        expect_fit(rng, meshes, fit);
    });
}

#[test]
fn rollers_and_balls_clash_where_their_facets_are_apart() {
    for_seeds(40, |rng| {
        let (r, fit) = (rng.between(5.0, 30.0), rng.pick(&FITS));
        let ball = arc(rng, [0.0; 2], r, [-FRAC_PI_2, FRAC_PI_2]);
        let round = rng.pick(&[ball, shaft(r, 8.0).to_vec()]);
        let other = if rng.below(2) == 0 { block([r, 9.0, 6.0]) } else { turned(rng, &shaft(r, 6.0)) };
        let meshes = [turned(rng, &round), moved(&other, at([2.0 * r - fit, 0.0, 0.0]))];
        expect_fit(rng, meshes, fit);
    });
}

#[test]
fn an_exact_cylinder_in_a_tessellated_bore_has_the_finding_of_its_fit() {
    for_seeds(14, |rng| {
        let (r, fit, whole) = (rng.between(3.0, 50.0), rng.pick(&FITS), random_pose(rng, 100.0));
        let mut parts =
            [(turned(rng, &hub(r)).into(), whole), (Shape::cylinder(r + fit, 9.0).unwrap(), whole)];
        parts.swap(0, rng.below(2));
        expect(Check::new().clearance(CLEARANCE).run(&parts).unwrap().pop(), fit);
    });
}

#[test]
fn the_corners_of_a_polygon_have_their_fit_in_a_coarse_bore() {
    for_seeds(80, |rng| {
        let (r, fit, sides) = (rng.between(5.0, 30.0), rng.pick(&FITS), rng.pick(&[6, 8, 12]));
        let bore = swept(&hub(r), &angles(rng.pick(&[16, 24, 32]), rng.between(0.0, TAU)), |_| 1.0);
        let bar = swept(&shaft(r + fit, 9.0), &angles(sides, 0.0), |_| 1.0);
        expect_fit(rng, [bore, bar], fit);
    });
}

#[test]
fn nominal_fits_in_double_precision_touch() {
    for_seeds(40, |rng| {
        let (r, pose) = (rng.between(3.0, 50.0), random_pose(rng, 50.0));
        let ball = arc(rng, [0.0; 2], r, [-FRAC_PI_2, FRAC_PI_2]);
        let meshes = match rng.below(2) {
            0 => any_fit(rng, r, 0.0).0,
            _ => [turned(rng, &ball), moved(&turned(rng, &shaft(r, 6.0)), at([2.0 * r, 0.0, 1.3]))],
        };
        let parts = meshes.map(|mesh| (moved(&mesh, pose), Pose::IDENTITY));
        let check = Check::new().clearance(CLEARANCE).rounding(&[Rounding::DOUBLE; 2]);
        expect(check.run(&parts).unwrap().pop(), 0.0);
    });
}

#[test]
fn a_waist_of_cones_is_as_designed() {
    for_seeds(4, |rng| {
        let waist = [[10.0, -40.0], [10.0, -24.0], [8.0, -8.0], [8.0, 8.0], [10.0, 24.0], [10.0, 40.0]];
        let shaft = turned(rng, &[&[[0.0, -40.0]], &waist[..], &[[0.0, 40.0]]].concat());
        let collar = turned(rng, &[[7.8, -5.0], [15.0, -5.0], [15.0, 5.0], [7.8, 5.0]]);
        expect_fit(rng, [shaft, collar], 0.2);
    });
}

#[test]
fn a_torus_is_recovered_from_vertices_in_no_rings() {
    for_seeds(4, |rng| {
        // No vertex is within 7° of the top, where a plate lies.
        let grid = swept(&[[1.0; 2]; 18], &angles(48, 0.0), |_| 1.0);
        let mut vertex = |number: u32| {
            let [round, across] = [(number / 18, 48.0), (number % 18, 18.0)]
                .map(|(step, count)| TAU * (f64::from(step) + rng.between(-0.1, 0.1)) / count);
            let r = 10.0 + 2.0 * across.cos();
            [r * round.cos(), r * round.sin(), 2.0 * across.sin()]
        };
        let ring = Mesh::new((0..48 * 18).map(&mut vertex).collect(), grid.triangles().to_vec()).unwrap();
        let fit = rng.pick(&[-0.05, 0.01]);
        let plate = moved(&block([20.0, 20.0, 1.0]), Pose::at([0.0, 0.0, 3.0 - fit]).unwrap());
        expect_fit(rng, [ring, plate], fit);
    });
}

#[test]
fn a_shallow_flat_is_not_rounded_away() {
    for_seeds(4, |rng| {
        // The flat is twice as wide as the other facets.
        let sides = 40 + rng.below(20) as u32;
        let bore = swept(&hub(25.0), &angles(sides, 0.0)[1..], |_| 1.0);
        let shaft = turned(rng, &shaft(25.0, 20.0));
        let found = exported(rng, Check::new(), [bore, shaft]).unwrap();
        let depth = 25.0 * (1.0 - (TAU / f64::from(sides)).cos());
        assert!(found.kind == Kind::Clash && found.depth.unwrap() > 0.7 * depth, "{depth} {found:?}");
    });
}

#[test]
fn polygons_and_flats_are_as_designed() {
    for_seeds(12, |rng| {
        let (r, sides, turn) = (rng.between(5.0, 30.0), rng.pick(&[6, 8, 12]), rng.between(0.02, 0.1));
        let socket = swept(&hub(r), &angles(sides, 0.0), |_| 1.0);
        let (half_step, key) = (PI / f64::from(sides), swept(&shaft(r, 9.0), &angles(sides, turn), |_| 1.0));
        expect_fit(rng, [socket, key], r * ((half_step - turn).cos() - half_step.cos()));

        // A bore with a flat of 18°, whose corners are on the circle like all others.
        let flat = swept(&hub(r), &angles(200, 0.0)[9..], |_| 1.0);
        let meshes = [flat, turned(rng, &shaft(r, 9.0))];
        expect_fit(rng, meshes, r * (1.0 - (PI / 20.0).cos()));
    });
}

#[test]
fn facets_of_a_free_form_fit_are_no_fault_but_a_deeper_overlap_is() {
    for_seeds(10, |rng| {
        let r = rng.between(10.0, 30.0);
        let mut lobed = |profile: &[[f64; 2]]| {
            let angles = angles(40 + rng.below(20) as u32, rng.between(0.0, TAU));
            swept(profile, &angles, |angle| 1.0 + 0.06 * (3.0 * angle).cos())
        };
        let (socket, nominal, large) = (lobed(&hub(r)), lobed(&shaft(r, 9.0)), lobed(&shaft(1.03 * r, 9.0)));
        let found = exported(rng, Check::new(), [socket.clone(), nominal.clone()]).unwrap();
        assert_eq!(found.kind, Kind::Tessellation, "{found:?}");
        assert!(
            found.depth <= found.chord_error.map(|it| it + found.touch) && found.chord_error < Some(0.02 * r)
        );
        assert_eq!(
            exported(rng, Check::new().facets(true), [socket.clone(), nominal]).unwrap().kind,
            Kind::Clash
        );
        assert_eq!(exported(rng, Check::new(), [socket, large]).unwrap().kind, Kind::Clash);
    });
}

#[test]
fn an_explicit_touch_applies_to_the_true_overlap() {
    for_seeds(8, |rng| {
        let (meshes, _) = any_fit(rng, 20.0, 0.01);
        assert_eq!(exported(rng, Check::new().touch(0.012), meshes.clone()).unwrap().kind, Kind::Touch);
        expect(exported(rng, Check::new().touch(0.008), meshes), 0.01);
    });
}

/// Vertices that an exporter or a Boolean operation puts on chords and facets are not on the true surface.
#[test]
fn subdivided_facets_change_nothing() {
    for_seeds(20, |rng| {
        let (r, fit) = (rng.between(5.0, 30.0), rng.pick(&FITS));
        let meshes = [hub(r), shaft(r + fit, 9.0)].map(|profile| {
            let whole = swept(&profile, &angles(24 + rng.below(40) as u32, rng.between(0.0, TAU)), |_| 1.0);
            let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
            for corners in whole.triangles().iter().map(|it| it.map(|at| whole.vertices()[at as usize])) {
                let middle =
                    |at: usize| [0, 1, 2].map(|axis| 0.5 * (corners[at][axis] + corners[(at + 1) % 3][axis]));
                let quarters = [[0, 3, 5], [3, 1, 4], [5, 4, 2], [3, 4, 5]];
                triangles.extend(quarters.map(|it| it.map(|at| at + vertices.len() as u32)));
                vertices.extend(corners.into_iter().chain([0, 1, 2].map(middle)));
            }
            Mesh::new(vertices, triangles).unwrap()
        });
        expect_fit(rng, meshes, fit);
    });
}

#[test]
fn hairline_cracks_change_nothing() {
    for_seeds(10, |rng| {
        let (r, fit) = (rng.between(10.0, 30.0), rng.pick(&[0.0, 0.02, -0.02]));
        let meshes = [hub(r), shaft(r + fit, 9.0)].map(|profile| {
            let whole = swept(&profile, &angles(24 + rng.below(40) as u32, rng.between(0.0, TAU)), |_| 1.0);
            let corners = whole.triangles().iter().flatten().map(|&it| whole.vertices()[it as usize]);
            let shaken: Vec<Point> = corners.map(|it| it.map(|x| x + rng.between(-1e-4, 1e-4))).collect();
            Mesh::new(
                shaken,
                (0..whole.triangles().len() as u32).map(|it| [0, 1, 2].map(|at| 3 * it + at)).collect(),
            )
            .unwrap()
        });
        expect_fit(rng, meshes, fit);
    });
}

/// The solid between a metric thread and the radius `other`, which for a bolt is 0. Its facets follow the helix.
fn threaded(sides: usize, pitch: f64, crest: f64, [low, high]: [f64; 2], other: f64) -> Mesh {
    // Where the crest, the flanks and the root begin, in pitches.
    const EDGES: [f64; 4] = [0.0, 0.125, 0.4375, 0.6875];
    let section = |side: usize| {
        let turn = (side % sides) as f64 / sides as f64;
        let at = move |radius: f64, z: f64| [radius * (TAU * turn).cos(), radius * (TAU * turn).sin(), z];
        let on_thread = |row: i32| {
            let rise = f64::from(row / 4 - 4 + (side / sides) as i32) + EDGES[row as usize % 4];
            let z = (pitch * (rise + turn)).clamp(low * pitch, high * pitch);
            let phase = (z / pitch - turn).rem_euclid(1.0);
            let below_crest = (phase - EDGES[1]).min(1.0 - phase) / (EDGES[2] - EDGES[1]);
            at(crest - 0.541 * pitch * below_crest.clamp(0.0, 1.0), z)
        };
        Vec::from_iter((0..40).map(on_thread).chain([high, low].map(|z| at(other, z * pitch))))
    };
    let mut triangles = Vec::new();
    for (own, next) in (0..sides).map(|side| (section(side), section(side + 1))) {
        for (from, to) in (0..own.len()).map(|at| (at, (at + 1) % own.len())) {
            triangles.extend([[own[from], next[from], next[to]], [own[from], next[to], own[to]]]);
        }
    }
    triangles.retain(|[a, b, c]| a != b && b != c && c != a);
    let corners = (0..triangles.len() as u32).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]);
    Mesh::new(triangles.concat(), corners.collect()).unwrap()
}

#[test]
fn a_nominal_thread_is_no_fault_but_a_tight_one_is() {
    for_seeds(7, |rng| {
        let (r, sides) = (rng.between(3.0, 12.0), [32 + rng.below(40), 32 + rng.below(40)]);
        let pitch = r * rng.between(0.15, 0.33);
        let nut = threaded(sides[0], pitch, r, [0.0, 2.0], 1.7 * r);
        let bolt = |fit: f64| threaded(sides[1], pitch, r + fit, [-1.0, 3.0], 0.0);
        let nominal = exported(rng, Check::new(), [nut.clone(), bolt(0.0)]).unwrap();
        assert!(
            matches!(nominal.kind, Kind::Touch | Kind::Tessellation),
            "{r} {pitch} {sides:?}: {nominal:?}"
        );
        assert_eq!(exported(rng, Check::new(), [nut, bolt(0.03 * r)]).unwrap().kind, Kind::Clash);
    });
}

#[test]
fn a_ball_that_is_smaller_than_a_facet_clashes_with_its_seat() {
    for_seeds(16, |rng| {
        let (radius, depth) = (rng.pick(&[0.05, 0.2, 0.5]), rng.pick(&[0.003, 0.01]));
        let mut profile = vec![[0.0, -5.0], [6.0, -5.0], [6.0, 0.0]];
        profile.extend(
            (0..=8).map(|step| (f64::from(step) * PI / 16.0).sin_cos()).map(|(z, r)| [3.0 * r, -3.0 * z]),
        );
        profile[11][0] = 0.0;
        let ((z, r), (y, x)) = (rng.between(0.4, 1.2).sin_cos(), rng.between(0.0, TAU).sin_cos());
        let centre = [x * r, y * r, -z].map(|it| it * (3.0 - radius + depth));
        let seat = swept(&profile, &angles(24, 0.0), |_| 1.0).into();
        let found =
            Check::new().run(&[(seat, Pose::IDENTITY), (Shape::ball(radius).unwrap(), at(centre))]).unwrap();
        assert_eq!(found[0].kind, Kind::Clash);
        assert_near(found[0].depth.unwrap(), depth, 0.1 * depth, &found);
    });
}
