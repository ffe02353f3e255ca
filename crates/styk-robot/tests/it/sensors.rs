//! Clouds and voxels, which the checker cuts into clusters, against the same shapes whole.

use std::cell::Cell;

use styk::{Pose, Shape};
use styk_oracle::Rng;
use styk_robot::Outcome;

use crate::world::{World, between};
use crate::{checker_of, for_seeds, pendulum};

/// Two noisy planes that meet, and a few strays.
fn scan(rng: &mut Rng) -> Vec<[f64; 3]> {
    let tilt = Pose::from_rpy([0.0; 3], rng.pick(&[[0.0; 3], [0.3, 0.5, 1.0]])).unwrap();
    let point = |number: usize| {
        let ([u, v], noise) = (rng.point::<2>(0.8), rng.between(-0.002, 0.002));
        tilt.transform(match number % 100 {
            99 => rng.point::<3>(3.0),
            0..50 => [u, v, noise - 0.8],
            _ => [0.8 + noise, u, v],
        })
    };
    (0..600).map(point).collect()
}

/// Its only obstacle is a scan, given in one of the four ways.
fn scanned_world(rng: &mut Rng) -> World {
    let (mut world, mut points, radius) = (World::random(rng), scan(rng), rng.pick(&[0.0, 0.01]));
    let (pose, way) = (Pose::from_rpy(rng.point::<3>(0.2), rng.point::<3>(3.0)).unwrap(), rng.below(4));
    let cells = Vec::from_iter(points.iter().map(|point| point.map(|x| (x / 0.03).floor() as i32)));
    let shape = match way {
        0 | 2 => Shape::voxels(cells.clone(), 0.03),
        _ => Shape::point_cloud(points.clone(), radius),
    };
    world.clear();
    let name = world.expect_obstacle(shape.clone().unwrap(), pose);
    points.splice(7..7, [[f64::NAN; 3], [0.0, 0.0, f64::INFINITY], [0.0, f64::NAN, 0.0]]);
    match way {
        1 => world.checker.set_points(&name, &points, radius, pose).unwrap(),
        2 => world.checker.set_voxels(&name, &cells, 0.03, pose).unwrap(),
        _ => world.checker.add_obstacle(&name, shape.unwrap(), pose).unwrap(),
    }
    world
}

#[test]
fn a_scan_is_as_near_as_brute_force_finds() {
    let compared = Cell::new(0);
    for_seeds(60, |rng| {
        let mut world = scanned_world(rng);
        world.checker.set_tolerance(1e-9).unwrap();
        for _ in 0..6 {
            let values = world.configuration(rng);
            let distance = world.distance(&values, 10.0);
            if distance < 1e-6 {
                world.checker.require_clearance(1e-6).unwrap();
                assert_eq!(world.checker.collides(&values), Ok(true));
                continue;
            }
            let nearest = world.checker.clearance(&values).unwrap().unwrap();
            assert!((nearest.distance - distance).abs() < 1e-8, "{distance} {nearest:?}");
            for change in [-1e-8, 1e-8] {
                world.checker.require_clearance(distance + change).unwrap();
                assert_eq!(world.checker.collides(&values), Ok(change > 0.0), "{distance}");
            }
            compared.set(compared.get() + usize::from(nearest.between[1].starts_with("obstacle")));
        }
    });
    assert!(compared.get() > 100, "{compared:?}");
}

#[test]
fn no_sample_meets_a_scan_before_the_contact_and_no_graze_is_missed() {
    let hits = Cell::new(0);
    for_seeds(50, |rng| {
        let (mut world, required) = (scanned_world(rng), rng.pick(&[0.0, 0.02]));
        let (from, to) = (world.configuration(rng), world.configuration(rng));
        world.checker.require_clearance(required).unwrap();
        let outcome = world.checker.first_contact(&from, &to).unwrap();
        assert_eq!(world.checker.is_motion_free(&from, &to), Ok(outcome.is_free()));
        let end = if let Outcome::Contact(contact) = outcome { contact.time } else { 1.0 };
        assert!(end == 1.0 || world.distance(&between(&from, &to, end), 1.0) <= required + 1e-6);
        let times = (0..=40).map(|step| end * f64::from(step) / 40.0);
        let least = times.fold(10.0, |least, time| world.distance(&between(&from, &to, time), least));
        assert!(end == 0.0 || least > required);
        if end == 1.0 {
            world.checker.require_clearance(least + 1e-9).unwrap();
            assert!(!world.checker.first_contact(&from, &to).unwrap().is_free());
        }
        hits.set(hits.get() + usize::from(0.0 < end && end < 1.0));
    });
    assert!(hits.get() > 5, "{hits:?}");
}

#[test]
fn a_new_frame_keeps_the_rules_for_its_pairs() {
    let (mut checker, on_bob) = (checker_of(pendulum()), [[1.0, 0.0, 0.0]; 100]);
    checker.attach("tool", "bob", Shape::point(), Pose::IDENTITY).unwrap();
    checker.set_points("camera", &[[f64::NAN; 3]], 0.01, Pose::IDENTITY).unwrap();
    assert_eq!(checker.collides(&[0.0]), Ok(false));
    checker.allow("camera", "bob").unwrap();
    checker.set_points("camera", &on_bob, 0.01, Pose::IDENTITY).unwrap();
    assert_eq!(checker.collides(&[0.0]), Ok(false));
    checker.set_shape("camera", Shape::ball(2.0).unwrap()).unwrap();
    assert_eq!(checker.colliding_pairs(&[0.0]), Ok(vec![["tool".into(), "camera".into()]]));

    let refusal = checker.set_points("camera", &[[0.0; 3], [1e13; 3]], 0.0, Pose::IDENTITY).unwrap_err();
    assert!(refusal.to_string().starts_with("point 1 has the value 1e13"), "{refusal}");
    assert!(["tool", "bob"].iter().all(|name| checker.set_points(name, &[], 0.0, Pose::IDENTITY).is_err()));
}

#[test]
fn the_filter_drops_just_the_points_within_the_padding() {
    let dropped = Cell::new(0);
    for_seeds(20, |rng| {
        let (world, padding) = (World::random(rng), rng.pick(&[0.0, 0.05, 0.2]));
        let (values, mut points) = (world.configuration(rng), rng.points::<3>(400, 0.7));
        let pose = Pose::from_rpy(rng.point::<3>(0.2), rng.point::<3>(3.0)).unwrap();
        let is_off = |&point: &[f64; 3]| world.distance_to(&values, pose.transform(point)) > padding;
        let expected = Vec::from_iter(points.iter().copied().filter(is_off));
        dropped.set(dropped.get() + points.len() - expected.len());
        points.push([f64::NAN; 3]);
        assert_eq!(world.checker.filter_points(&values, &points, padding, pose), Ok(expected));
    });
    assert!(dropped.get() > 100, "{dropped:?}");
}

#[test]
fn the_ground_is_as_near_as_brute_force_finds_and_empty_grids_are_not_near() {
    let buried = Cell::new(0);
    for_seeds(30, |rng| {
        let (mut world, heights) = (World::random(rng), [(); 36].map(|()| rng.between(-0.2, 0.2)));
        let ground = Shape::height_field(&heights, 6, [2.0; 2]).unwrap();
        let pose = Pose::from_rpy([0.0, 0.0, rng.pick(&[-1.0, 4.0])], rng.point::<3>(0.1)).unwrap();
        world.clear();
        let name = world.expect_obstacle(ground.clone(), pose);
        world.checker.add_obstacle(&name, ground, pose).unwrap();
        world.checker.add_obstacle("none", Shape::voxels([[0; 3]; 0], 1.0).unwrap(), Pose::IDENTITY).unwrap();
        world.checker.set_tolerance(1e-9).unwrap();
        for _ in 0..6 {
            let values = world.configuration(rng);
            let distance = world.distance(&values, 10.0);
            world.checker.require_clearance(distance.max(0.0) + 1e-7).unwrap();
            assert_eq!(world.checker.collides(&values), Ok(true));
            world.checker.require_clearance((distance - 1e-7).max(0.0)).unwrap();
            assert_eq!(world.checker.collides(&values), Ok(distance <= 0.0), "{distance}");
            buried.set(buried.get() + usize::from(pose.position()[2] > 0.0 && distance <= 0.0));
        }
    });
    assert!(buried.get() > 30, "{buried:?}");
}

/// The tool is a ball at the end of an arm of length 1. The slab's top is level, at the height of the pose.
#[test]
fn a_link_in_the_ground_or_in_voxels_is_led_out_by_the_top() {
    let cells = Vec::from_iter((0..40 * 40 * 12).map(|at| [at % 40 - 20, at / 40 % 40 - 20, at / 1600 - 12]));
    let slabs = [Shape::voxels(cells, 0.1).unwrap(), Shape::height_field(&[0.0; 81], 9, [0.5; 2]).unwrap()];
    for_seeds(20, |rng| {
        let (mut checker, top) = (checker_of(pendulum()), rng.between(0.0, 0.4));
        checker
            .attach("tool", "bob", Shape::ball(0.03).unwrap(), Pose::at([1.0, 0.0, 0.0]).unwrap())
            .unwrap();
        let pose = Pose::from_rpy([0.1, 0.2, top], [0.0, 0.0, rng.between(0.0, 6.0)]).unwrap();
        checker.add_obstacle("slab", rng.pick(&slabs), pose).unwrap();
        checker.allow("bob", "slab").unwrap();
        let angle = rng.between(-3.0, 3.0);
        let (deepest, expected) = (checker.clearance(&[angle]).unwrap().unwrap(), -top - 0.03);
        assert!(
            (deepest.distance - expected).abs() < 1e-5 && deepest.normal[2] < -0.9999,
            "{top} {deepest:?}"
        );
        let moving = checker.motion_distances(&[angle], &[0.9 * angle], 0.0, 1e-4).unwrap();
        for listed in [checker.distances(&[angle], 0.0).unwrap(), moving] {
            assert!(listed.iter().next().is_some());
            assert!(listed.iter().all(|pair| (pair.distance - expected).abs() < 1e-5), "{top} {listed:?}");
        }
    });
}
