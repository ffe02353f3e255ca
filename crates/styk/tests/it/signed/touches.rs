//! Snug fits, and the normal of a body that rests.

use styk::{Mesh, Pose, Query, Shape};

use super::signed;
use crate::checks::{assert_near, for_seeds};
use crate::clashes::{at, block, random_pose};
use crate::fits::{angles, hub, joined, moved, shaft, swept};

#[test]
fn flush_faces_overlap_but_a_pin_in_its_bore_only_touches() {
    for_seeds(12, |rng| {
        let (whole, depth) = (if rng.below(2) == 0 { Pose::IDENTITY } else { random_pose(rng, 3.0) }, 0.01);
        let ell = joined([block([0.5; 3]), moved(&block([0.5; 3]), at([3.0, 0.0, 0.0]))]);
        for mesh in [ell.clone().solid(), ell] {
            let found = signed(mesh.at(whole), mesh.at(whole.compose(&at([0.0, 0.0, 1.0 - depth])).unwrap()));
            assert_near(found.distance, -depth, 1e-9, &found);
        }
        let round = |profile: &[[f64; 2]]| swept(profile, &angles(12, 0.0), |_| 1.0).solid();
        let (bore, pin, thin) = (round(&hub(2.0)), round(&shaft(2.0, 9.0)), round(&shaft(1.99, 9.0)));
        assert_eq!(signed(bore.at(whole), pin.at(whole)).distance, 0.0);
        let (sine, cosine) = (std::f64::consts::PI / 12.0).sin_cos();
        let found =
            signed(bore.at(whole), thin.at(whole.compose(&at([0.05 * cosine, 0.05 * sine, 0.0])).unwrap()));
        assert_near(found.distance, 0.01 * cosine - 0.05, 1e-9, &found);
    });
}

#[test]
fn what_is_flat_and_spans_a_slot_only_touches() {
    let places = [at([-0.625, 0.0, 0.0]), at([0.625, 0.0, 0.0])];
    let wall = Shape::cuboid([0.5, 1.0, 1.0]).unwrap();
    let compound: Shape = Shape::compound(places.map(|pose| (wall.clone(), pose))).unwrap();
    let mesh: Shape = joined(places.map(|pose| moved(&block([0.5, 1.0, 1.0]), pose))).solid().into();
    let plate = Shape::cuboid([0.125, 0.2, 0.0]).unwrap();
    for slot in [&compound, &mesh] {
        assert_eq!(signed(slot, &plate).distance, 0.0);
        assert_eq!(signed(slot, &block([0.125, 0.2, 0.2])).distance, 0.0);
    }
}

#[test]
fn a_slot_is_no_seam_however_narrow_it_is() {
    for_seeds(40, |rng| {
        let (width, world) = (rng.pick(&[0.0, 1e-9, 1e-7, 1e-5, 1e-3]), random_pose(rng, 3.0));
        let places = [-1.0, 1.0].map(|side| at([side * (0.5 + width / 2.0), 0.0, 0.0]));
        let wall = Shape::cuboid([0.5, 1.0, 1.0]).unwrap();
        let compound: Shape = Shape::compound(places.map(|pose| (wall.clone(), pose))).unwrap();
        let mesh: Shape = joined(places.map(|pose| moved(&block([0.5, 1.0, 1.0]), pose))).solid().into();
        let half = rng.pick(&[[width / 2.0, 0.2, 0.0], [width / 2.0, 0.0, 0.0], [width / 2.0, 0.2, 0.2]]);
        let (body, expected) = (Shape::cuboid(half).unwrap(), if width > 0.0 { 0.0 } else { -1.0 });
        for slot in [&compound, &mesh] {
            let found = signed(slot.at(world), body.at(world));
            assert_near(found.distance, expected, 2e-9, &(width, half, found));
        }
    });
}

#[test]
fn what_is_round_and_fills_a_slot_only_touches() {
    let wall = Shape::cuboid([0.5, 1.0, 1.0]).unwrap();
    let slot: Shape = Shape::compound([-0.75, 0.75].map(|x| (wall.clone(), at([x, 0.0, 0.0])))).unwrap();
    let round = [Shape::ball(0.25), Shape::cylinder(0.25, 0.4), Shape::ellipsoid([0.25, 0.1, 0.4])];
    for body in round.map(Result::unwrap) {
        assert_near(signed(&slot, &body).distance, 0.0, 1e-9, &body);
    }
}

#[test]
fn a_resting_body_has_the_normal_of_its_support() {
    let corners = vec![[-3.0, -3.0, 0.0], [-3.0, 3.0, 0.0], [3.0, -3.0, 0.0], [3.0, 3.0, 0.0]];
    let sheet = Mesh::new(corners, vec![[0, 1, 3], [0, 3, 2]]).unwrap();
    let supports = [sheet, moved(&block([3.0, 3.0, 0.5]), at([0.0, 0.0, -0.5])).solid()];
    let (cubes, tiny) = ([block([0.5; 3]).hollow(), block([0.5; 3]).solid()], std::cell::Cell::new(0));
    for_seeds(1500, |rng| {
        let reach = rng.pick(&[0.0, 0.0, 1e6]);
        let (whole, (sine, cosine)) = (random_pose(rng, reach), rng.between(0.0, 3.0).sin_cos());
        let place = [rng.between(-1.0, 1.0), rng.between(-1.0, 1.0), 0.5];
        let pose =
            whole.compose(&Pose::from_quaternion_xyzw(place, [0.0, 0.0, sine, cosine]).unwrap()).unwrap();
        let (support, cube) = (rng.pick(&supports), rng.pick(&cubes));
        let (found, up) = (signed(support.at(whole), cube.at(pose)), whole.rotation().map(|row| row[2]));
        assert!((0..3).map(|axis| found.normal[axis] * up[axis]).sum::<f64>() > 0.999, "{found:?}");
        tiny.set(tiny.get() + u32::from(found.distance > 0.0));
    });
    assert!(tiny.get() > 0);
}

#[test]
fn a_cylinder_in_a_sharp_groove_has_a_normal_that_lifts_it() {
    for_seeds(24, |rng| {
        let (half_angle, whole) = (rng.pick(&[0.11_f64, 0.2, 0.4, 0.7]), random_pose(rng, 3.0));
        let (sine, cosine) = half_angle.sin_cos();
        let corner = |at: usize| [(at / 2) as f64 - 1.0, (at % 2) as f64 * 4.0 - 2.0];
        let place = |[side, y]: [f64; 2]| [5.0 * side * sine, y, 5.0 * side.abs() * cosine];
        let faces = vec![[0, 1, 2], [1, 3, 2], [2, 3, 4], [3, 5, 4]];
        let groove = Mesh::new((0..6).map(corner).map(place).collect(), faces).unwrap();
        let lying = Pose::from_quaternion_xyzw([0.0, 0.0, 0.5 / sine], [1.0, 0.0, 0.0, 1.0]).unwrap();
        let (roller, pose) = (Shape::cylinder(0.5, 1.0).unwrap(), whole.compose(&lying).unwrap());
        let found = signed(groove.at(whole), roller.at(pose));
        let lifted =
            pose.with_position([0, 1, 2].map(|axis| pose.position()[axis] + 1e-3 * found.normal[axis]));
        assert!(signed(groove.at(whole), roller.at(lifted.unwrap())).distance > 1e-5, "{found:?}");
    });
}

#[test]
fn the_bounds_hold_where_a_curved_body_barely_sinks_into_a_mesh() {
    let corners = vec![[-3.0, -3.0, 0.0], [-3.0, 3.0, 0.0], [3.0, -3.0, 0.0], [3.0, 3.0, 0.0]];
    let floors = [
        Mesh::new(corners, vec![[0, 1, 3], [0, 3, 2]]).unwrap(),
        moved(&block([3.0, 3.0, 0.5]), at([0.0, 0.0, -0.5])).solid(),
    ];
    let radii = [0.5, 0.3, 0.8];
    let egg = Shape::ellipsoid(radii).unwrap();
    for_seeds(200, |rng| {
        let (turn, floor) = (random_pose(rng, 0.0), rng.pick(&floors));
        let (depth, query) = match rng.pick(&[1e-8, 1e-6, 1e-4]) {
            1e-4 => (1e-4, Query::new().accuracy(1e-3)),
            depth => (depth, Query::new()),
        };
        let height = (0..3).map(|axis| (turn.rotation()[2][axis] * radii[axis]).powi(2)).sum::<f64>().sqrt();
        // The lowest point is on the diagonal of the floor.
        let up = turn.rotation()[2];
        let lowest = turn.transform([0, 1, 2].map(|axis| -up[axis] * radii[axis] * radii[axis] / height));
        let sideways = |axis: usize| 0.4 - lowest[axis];
        let pose = turn.with_position([sideways(0), sideways(1), height - depth]).unwrap();
        let found = query.signed(true).distance(&floor, egg.at(pose)).unwrap().unwrap();
        assert!(found.lower <= -depth + 1e-14 && -depth - 1e-14 <= found.upper, "{depth} {found:?}");
        assert!(depth == 1e-4 || found.normal[2] > 0.999, "{depth} {found:?}");
        let slab = Shape::cuboid([3.0, 3.0, 0.5]).unwrap();
        let plain = signed(slab.at(at([0.0, 0.0, -0.5])), egg.at(pose));
        assert!(found.distance < 0.0 && plain.distance < 0.0, "{depth} {found:?} {plain:?}");
    });
}

#[test]
fn a_rim_that_barely_sinks_into_the_hub_of_a_fan_has_its_normal() {
    let rim = angles(7, 0.0).into_iter().map(|it| [3.0 * it.cos(), 3.0 * it.sin(), 0.0]);
    let fan =
        Mesh::new(rim.chain([[0.0; 3]]).collect(), (0..7).map(|at| [at, (at + 1) % 7, 7]).collect()).unwrap();
    let roller = Shape::cylinder(0.5, 0.4).unwrap();
    for_seeds(40, |rng| {
        let (turn, depth) = (random_pose(rng, 0.0), rng.pick(&[1e-9, 1e-8, 1e-7]));
        let [x, y, z] = turn.rotation()[2];
        let lowest = turn.transform([-0.5 * x / x.hypot(y), -0.5 * y / x.hypot(y), -0.4 * z.signum()]);
        let pose = turn.with_position([-lowest[0], -lowest[1], -lowest[2] - depth]).unwrap();
        let found = signed(&fan, roller.at(pose));
        assert!(found.normal[2] > 0.99, "{depth} {found:?}");
    });
}
