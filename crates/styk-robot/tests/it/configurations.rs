use styk::{Pose, Scene, Shape};
use styk_robot::{Geometry, Link, Origin};

use crate::world::World;
use crate::{checker_of, contact, for_seeds, pendulum};

#[test]
fn link_poses_match_other_kinematics() {
    for_seeds(50, |rng| {
        let world = World::random(rng);
        let (values, point) = (world.configuration(rng), rng.point::<3>(1.0));
        for (found, expected) in
            world.robot.link_poses(&values).unwrap().iter().zip(world.link_poses(&values))
        {
            let (found, expected) = (found.transform(point), expected.transform(point));
            assert!(
                (0..3).all(|axis| (found[axis] - expected[axis]).abs() < 1e-13),
                "{found:?} {expected:?}"
            );
        }
    });
}

#[test]
fn verdicts_and_clearances_match_brute_force() {
    for_seeds(150, |rng| {
        let mut world = World::random(rng);
        let required = rng.pick(&[0.0, 0.05]);
        world.checker.require_clearance(required).unwrap();
        let configurations = Vec::from_iter((0..10).map(|_| world.configuration(rng)));
        let verdicts = world.checker.collides_batch(&configurations).unwrap();
        let clearances = world.checker.clearance_batch(&configurations).unwrap();
        for ((values, collides), found) in configurations.iter().zip(verdicts).zip(clearances) {
            let expected = world.distance(values, f64::INFINITY);
            assert_eq!(collides, expected <= required, "{expected}");
            assert_eq!(found.is_some(), expected.is_finite());
            let Some(found) = found.filter(|_| expected > 0.0) else { continue };
            assert!(found.lower - 1e-9 <= expected && expected <= found.upper + 1e-9, "{expected} {found:?}");
            assert!(found.upper - found.lower < 1e-6, "{found:?}");
        }
    });
}

/// Every shortcut that claims a gap or a hit is then as near to being wrong as it can be.
#[test]
fn the_verdict_turns_where_the_required_clearance_passes_the_distance() {
    let compared = std::cell::Cell::new(0);
    for_seeds(150, |rng| {
        let mut world = World::random(rng);
        world.checker.set_tolerance(1e-9).unwrap();
        for _ in 0..10 {
            let turns = rng.pick(&[0.0, -3.0, 100.0]);
            let mut values = world.configuration(rng);
            let angles = values.iter_mut().zip(world.robot.variables()).filter(|(_, it)| it.is_angle);
            angles.for_each(|(value, _)| *value += turns);
            let distance = world.distance(&values, 10.0);
            for change in [-1e-8, 1e-8].into_iter().filter(|_| (1e-6..10.0).contains(&distance)) {
                world.checker.require_clearance(distance + change).unwrap();
                assert_eq!(world.checker.collides(&values).unwrap(), change > 0.0, "{distance} {values:?}");
                compared.set(compared.get() + 1);
            }
        }
    });
    assert!(compared.get() > 500);
}

/// That holds within the tolerance too, where either verdict would be right.
#[test]
fn the_first_verdicts_of_a_robot_are_those_of_later() {
    for_seeds(100, |rng| {
        let mut world = World::random(rng);
        let (mut fresh, values) = (world.fresh_checker(), world.configuration(rng));
        let distance = world.distance(&values, 10.0);
        for change in [-0.01, 0.01, -2e-6, 2e-6, rng.pick(&[-1e-7, -1e-13, 0.0, 1e-13])] {
            let clearance = (distance + change).max(0.0);
            [&mut fresh, &mut world.checker]
                .into_iter()
                .for_each(|it| it.require_clearance(clearance).unwrap());
            assert_eq!(fresh.collides(&values), world.checker.collides(&values), "{distance} {change}");
        }
    });
}

/// Boxes have an inner box, which a link's spheres and extreme points can prove a hit of.
#[test]
fn the_verdict_turns_at_the_distance_of_a_box() {
    let compared = std::cell::Cell::new(0);
    for_seeds(60, |rng| {
        let (mut world, block) = (World::random(rng), Shape::cuboid([0.5, 0.4, 0.3]).unwrap());
        let pose = Pose::from_rpy(rng.direction::<3>(), rng.point::<3>(3.0)).unwrap();
        world.clear();
        let name = world.expect_obstacle(block.clone(), pose);
        world.checker.add_obstacle(&name, block, pose).unwrap();
        for values in Vec::from_iter((0..10).map(|_| world.configuration(rng))) {
            let distance = world.distance(&values, 10.0);
            for change in [-1e-3, -1e-6, 1e-6, 1e-3].into_iter().filter(|_| distance > 1e-3) {
                world.checker.require_clearance(distance + change).unwrap();
                assert_eq!(world.checker.collides(&values), Ok(change > 0.0), "{distance} {change}");
                compared.set(compared.get() + 1);
            }
        }
    });
    assert!(compared.get() > 500);
}

/// Single precision underflows on the smallest of these, and cannot see the arm of the farthest.
#[test]
fn verdicts_hold_at_every_size_and_place() {
    for (size, far) in [(1e-30, 0.0), (1e-18, 0.0), (1e-6, 1.0), (1.0, 1e7), (1e6, 1e11), (1e11, 0.0)] {
        let (mut robot, along) = (pendulum(), |x| Origin { xyz: [x, 0.0, 0.0], rpy: [0.0; 3] });
        robot.links[1] = Link::new("bob").with(Geometry::Sphere { radius: 0.1 * size }, along(size));
        robot.joints[0].origin = along(far);
        for gap in [-0.2, -1e-4, 1e-4, 0.2] {
            let (mut checker, wall) = (checker_of(robot.clone()), Shape::cuboid([0.5 * size; 3]).unwrap());
            checker.add_obstacle("wall", wall, along(far + (1.6 + gap) * size).pose().unwrap()).unwrap();
            assert_eq!(checker.collides(&[0.0]), Ok(gap < 0.0), "{size} {far} {gap}");
        }
    }
}

#[test]
fn lengths_whose_squares_overflow_single_precision_make_no_contact() {
    let mut checker = checker_of(pendulum());
    checker.attach("big", "bob", Shape::ball(1e24).unwrap(), Pose::IDENTITY).unwrap();
    let corners = (0..8).map(|at: u32| [0, 1, 2].map(|axis| 1e26 + f64::from(at >> axis & 1) * 1e25));
    checker.add_obstacle("far", Shape::hull(corners).unwrap(), Pose::IDENTITY).unwrap();
    assert_eq!(checker.collides(&[0.0]), Ok(false));
    checker.add_obstacle("near", Shape::ball(0.5).unwrap(), Pose::IDENTITY).unwrap();
    assert_eq!(checker.collides(&[0.0]), Ok(true));
}

#[test]
fn gradients_match_differences() {
    const STEP: f64 = 1e-5;
    let compared = std::cell::Cell::new(0);
    for_seeds(100, |rng| {
        let mut world = World::random(rng);
        world.checker.set_tolerance(1e-10).unwrap();
        let values = world.configuration(rng);
        let Some(found) = world.checker.clearance(&values).unwrap().filter(|it| it.distance > 0.01) else {
            return;
        };
        for (variable, slope) in found.gradient.iter().enumerate() {
            let [before, after] = [-STEP, STEP].map(|step| {
                let mut moved = values.clone();
                moved[variable] += step;
                world.distance(&moved, f64::INFINITY)
            });
            assert!((slope - (after - before) / (2.0 * STEP)).abs() < 1e-3, "{variable}: {found:?}");
            compared.set(compared.get() + usize::from(slope.abs() > 0.01));
        }
    });
    assert!(compared.get() > 50);
}

#[test]
fn a_large_scene_answers_as_the_scene_does() {
    for_seeds(3, |rng| {
        let (mut scene, ball) = (Scene::new(), Shape::ball(0.1).unwrap());
        for _ in 0..3000 {
            let pose = Pose::from_quaternion_xyzw(rng.point::<3>(3.0), rng.direction::<4>()).unwrap();
            scene.insert(Shape::cuboid([0.1, 0.02, 0.01]).unwrap(), pose).unwrap();
        }
        let mut checker = checker_of(pendulum());
        checker.add_scene(&scene, |id| format!("{id:?}")).unwrap();
        for angle in (0..100).map(|step| f64::from(step) / 16.0) {
            let bob = ball.at(Pose::at([angle.cos(), angle.sin(), 0.0]).unwrap());
            let ((id, expected), found) =
                (scene.nearest(bob).unwrap(), checker.clearance(&[angle]).unwrap().unwrap());
            assert_eq!(*found.between[1], format!("{id:?}"));
            assert!((found.distance - expected.distance).abs() < 1e-9);
            assert_eq!(checker.collides(&[angle]).unwrap(), expected.distance <= 0.0);
        }
    });
}

/// The counts lie on both sides of each change in the depth of the obstacles' tree.
#[test]
fn the_one_obstacle_in_the_way_is_found_among_any_number() {
    for_seeds(2, |rng| {
        let (mut checker, ball) = (checker_of(pendulum()), Shape::ball(0.01).unwrap());
        for count in 1..=2049 {
            // The others are off the plane of the swing.
            let [x, y, z] = rng.point::<3>(2.0);
            let beside = Pose::at([x, y, z + 0.2_f64.copysign(z)]).unwrap();
            let name = count.to_string();
            checker.add_obstacle(&name, ball.clone(), beside).unwrap();
            if [1, 8, 9, 32, 33, 64, 65, 256, 257, 2048, 2049].contains(&count) {
                assert!(checker.is_motion_free(&[0.0], &[7.0]).unwrap(), "{count}");
                let angle = rng.between(1.0, 5.0);
                checker.set_pose(&name, Pose::at([angle.cos(), angle.sin(), 0.0]).unwrap()).unwrap();
                assert_eq!(*checker.colliding_pair(&[angle]).unwrap().unwrap()[1], name);
                assert_eq!(*contact(checker.first_contact(&[0.0], &[7.0])).between[1], name);
                checker.set_pose(&name, beside).unwrap();
            }
        }
    });
}
