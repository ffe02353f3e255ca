//! Signed distances and their gradients, in a configuration and on a motion.

use std::cell::Cell;
use std::hint::black_box;

use glam::{DMat3, DVec3};
use styk::{Mesh, Pose, Shape};
use styk_oracle::{Rng, meshes};
use styk_robot::{
    Checker, Description, Distances, Error, Geometry, Joint, JointKind, Link, Origin, PairDistance,
};

use crate::world::{World, between, random_geometry};
use crate::{checker_of, for_seeds, pendulum};

const ACCURACY: f64 = 1e-4;

fn find<'a>(list: &'a Distances, names: [&str; 2], parts: [usize; 2]) -> Option<PairDistance<'a>> {
    list.iter().find(|it| it.between == names && it.parts == parts)
}

fn count(counter: &Cell<usize>, is_counted: bool) {
    counter.set(counter.get() + usize::from(is_counted));
}

#[test]
fn pairs_match_brute_force() {
    let (apart, overlapping) = (Cell::new(0), Cell::new(0));
    for_seeds(100, |rng| {
        let world = World::random(rng);
        let (values, margin) = (world.configuration(rng), rng.pick(&[0.0, 0.05, 0.3, f64::INFINITY]));
        let found = world.checker.distances_batch(&[&values], margin).unwrap().remove(0);
        let expected = world.shape_pairs(&values, margin);
        assert_eq!(found.len(), expected.len(), "{found:?} {expected:?}");
        for (names, parts, distance) in &expected {
            let pair = find(&found, [&names[0], &names[1]], *parts).unwrap();
            assert!((pair.distance - distance).abs() < 1e-5, "{distance} {pair:?}");
            assert!(pair.lower - 1e-9 <= *distance && *distance <= pair.upper + 1e-6, "{distance} {pair:?}");
            count(if *distance < 0.0 { &overlapping } else { &apart }, true);
        }
        if let Some(least) = expected.iter().map(|it| it.2).reduce(f64::min) {
            let nearest = world.checker.clearance(&values).unwrap().unwrap();
            assert!((nearest.distance - least).abs() < 1e-5, "{least} {nearest:?}");
        }
    });
    assert!(apart.get() > 200 && overlapping.get() > 20, "{apart:?} {overlapping:?}");
}

/// A chain with each kind of joint, one that mimics and one that is locked. It carries a load, and meets obstacles
/// that stand still, one that moves, and itself.
fn every_joint(rng: &mut Rng) -> Checker {
    use JointKind::{Ball, Floating, Planar, Prismatic, Revolute};
    let kinds = [Floating, Revolute, Revolute, Prismatic, Revolute, Planar, Ball];
    let mut robot = Description::new("all");
    let origin = |rng: &mut Rng| Origin { xyz: rng.point(0.15), rpy: rng.point(3.0) };
    robot.links.push(Link::new("0"));
    for (number, kind) in kinds.into_iter().enumerate() {
        let [parent, child] = [number, number + 1].map(|link| link.to_string());
        let joint = Joint::new(&parent, kind, &parent, &child);
        robot.joints.push(joint.with_axis(rng.direction::<3>()).with_origin(origin(rng)));
        robot.links.push(Link::new(child).with(random_geometry(rng), origin(rng)));
    }
    robot.joints[4] = robot.joints[4].clone().following("1", -1.5, 0.2);
    robot.locked.push(("2".into(), 0.7));
    let mut checker = checker_of(robot);
    let pose = |rng: &mut Rng| origin(rng).pose().unwrap();
    let shape = |rng: &mut Rng| random_geometry(rng).shape().unwrap();
    checker.attach("load", "7", shape(rng), pose(rng)).unwrap();
    checker.add_obstacle("still", shape(rng), pose(rng)).unwrap();
    checker.add_obstacle("floor", Shape::half_space([0.0, 0.0, 1.0]).unwrap(), pose(rng)).unwrap();
    checker.add_moving_obstacle("moving", shape(rng)).unwrap();
    checker.set_base(0, pose(rng)).unwrap();
    checker.set_tolerance(1e-11).unwrap();
    checker
}

fn configuration(checker: &Checker, rng: &mut Rng) -> Vec<f64> {
    checker
        .variables()
        .iter()
        .map(|it| rng.between(-1.0, 1.0) * if it.is_angle { 3.0 } else { 0.1 })
        .collect()
}

/// Compares each pair's gradient, along a random direction, with differences of the distance. Pairs with a kink
/// nearby are passed over. It counts the pairs that it compares, apart and overlapping.
fn compare_gradients(
    rng: &mut Rng,
    at: &[f64],
    counts: &[Cell<usize>; 2],
    ask: impl Fn(&[f64]) -> Distances,
    is_at_jump: impl Fn(&PairDistance) -> bool,
) {
    const STEP: f64 = 1e-5;
    let direction = Vec::from_iter(at.iter().map(|_| rng.between(-1.0, 1.0)));
    let moved = |step: f64| Vec::from_iter(at.iter().zip(&direction).map(|(x, along)| x + step * along));
    let [before, here, after] = [-STEP, 0.0, STEP].map(|step| ask(&moved(step)));
    for pair in here.iter().filter(|it| !is_at_jump(it)) {
        let [Some(low), Some(high)] = [&before, &after].map(|it| find(it, pair.between, pair.parts)) else {
            continue;
        };
        let [left, right] = [pair.distance - low.distance, high.distance - pair.distance].map(|it| it / STEP);
        if (left - right).abs() < 1e-3 {
            let slope: f64 = pair.gradient.iter().zip(&direction).map(|(rate, along)| rate * along).sum();
            assert!((slope - left.midpoint(right)).abs() < 2e-3, "{slope} {left} {pair:?}");
            count(&counts[usize::from(pair.distance < 0.0)], slope.abs() > 0.01);
        }
    }
}

#[test]
fn gradients_match_differences() {
    let counts = <[Cell<usize>; 2]>::default();
    for_seeds(20, |rng| {
        let checker = every_joint(rng);
        let values = configuration(&checker, rng);
        compare_gradients(rng, &values, &counts, |values| checker.distances(values, 0.2).unwrap(), |_| false);
    });
    assert!(counts.iter().all(|it| it.get() > 100), "{counts:?}");
}

#[test]
fn gradients_of_motions_match_differences() {
    let counts = <[Cell<usize>; 2]>::default();
    for_seeds(4, |rng| {
        let checker = every_joint(rng);
        let from = configuration(&checker, rng);
        let to = between(&from, &configuration(&checker, rng), 0.1);
        let ask = |ends: &[f64]| {
            checker.motion_distances(&ends[..from.len()], &ends[from.len()..], 0.1, 1e-3).unwrap()
        };
        // Where the depth of shapes that are not convex jumps, it still falls with time at its least.
        let is_at_jump = |pair: &PairDistance| {
            let steps = from.iter().zip(&to).map(|(from, to)| to - from).cycle();
            let slope: f64 = pair.gradient.iter().zip(steps).map(|(rate, step)| rate * step).sum();
            pair.lower == f64::NEG_INFINITY && 0.0 < pair.time && pair.time < 1.0 && slope.abs() > 1e-3
        };
        compare_gradients(rng, &[&*from, &to].concat(), &counts, ask, is_at_jump);
    });
    assert!(counts.iter().all(|it| it.get() > 20), "{counts:?}");
}

#[test]
fn jacobians_match_differences_of_poses() {
    const STEP: f64 = 1e-6;
    for_seeds(10, |rng| {
        let checker = every_joint(rng);
        let (values, point) = (configuration(&checker, rng), rng.point::<3>(1.0));
        for name in ["0", "3", "7", "load", "moving"] {
            for (variable, column) in checker.jacobian(&values, name, point).unwrap().iter().enumerate() {
                let [before, after] = [-STEP, STEP].map(|step| {
                    let mut moved = values.clone();
                    moved[variable] += step;
                    checker.link_pose(&moved, name).unwrap()
                });
                let shift = DVec3::from(after.transform(point)) - DVec3::from(before.transform(point));
                let [from, to] = [before, after].map(|it| DMat3::from_cols_array_2d(&it.rotation()));
                let turn = to.transpose() * from;
                let expected = [shift.to_array(), [turn.y_axis.z, turn.z_axis.x, turn.x_axis.y]].concat();
                let agree = column.iter().zip(&expected).all(|(a, b)| (a - b / (2.0 * STEP)).abs() < 1e-5);
                assert!(agree, "{name} {variable}: {column:?} {expected:?}");
            }
        }
        assert!(matches!(checker.link_pose(&values, "still"), Err(Error::Unknown { .. })));
    });
}

#[test]
fn a_link_pose_includes_the_base_and_the_grasp() {
    let (mut checker, quarter) = (checker_of(pendulum()), std::f64::consts::FRAC_PI_2);
    checker
        .add_robot("b/", &styk_robot::Robot::new(pendulum()).unwrap(), Pose::at([5.0, 0.0, 1.0]).unwrap())
        .unwrap();
    checker.attach("tool", "b/bob", Shape::point(), Pose::at([2.0, 0.0, 0.0]).unwrap()).unwrap();
    let found = checker.link_pose(&[0.0, quarter], "tool").unwrap().transform([1.0, 0.0, 0.0]);
    assert!(DVec3::from(found).distance(DVec3::new(5.0, 3.0, 1.0)) < 1e-14, "{found:?}");
}

#[test]
fn no_moment_of_a_motion_is_nearer_than_is_listed() {
    let (apart, overlapping) = (Cell::new(0), Cell::new(0));
    for_seeds(30, |rng| {
        let (world, margin) = (World::random(rng), rng.pick(&[0.0, 0.05, 0.2]));
        let from = world.configuration(rng);
        let to = between(&from, &world.configuration(rng), rng.pick(&[0.0, 0.1, 0.3, 1.0]));
        let found = world.checker.motion_distances(&from, &to, margin, ACCURACY).unwrap();
        let at = |time| world.checker.distances(&between(&from, &to, time), margin).unwrap();
        for sample in (0..=50).map(|step| at(f64::from(step) / 50.0)) {
            for pair in sample.iter().filter(|it| it.distance < margin - ACCURACY) {
                let least = find(&found, pair.between, pair.parts).unwrap();
                assert!(
                    least.lower <= pair.upper && (pair.distance > 0.0 || least.distance < 1e-5),
                    "{least:?}"
                );
            }
        }
        for least in found.iter() {
            let then = at(least.time);
            let there = find(&then, least.between, least.parts).unwrap().distance;
            assert!((there - least.distance).abs() < 1e-5, "{there} {least:?}");
            let is_sampled = least.lower == f64::NEG_INFINITY && least.distance < 1e-5;
            assert!(is_sampled || least.distance - least.lower <= ACCURACY, "{least:?}");
            count(if least.distance < 0.0 { &overlapping } else { &apart }, true);
        }
    });
    assert!(apart.get() > 20 && overlapping.get() > 10, "{apart:?} {overlapping:?}");
}

/// A ball of radius 0.1 that moves in the plane z = 0.
fn puck() -> Checker {
    let mut robot = pendulum();
    robot.links[1] = Link::new("bob").with(Geometry::Sphere { radius: 0.1 }, Origin::default());
    robot.joints[0] = Joint::new("slide", JointKind::Planar, "base", "bob");
    checker_of(robot)
}

#[test]
fn a_differential_drive_only_turns_or_goes_straight() {
    let mut robot = pendulum();
    robot.joints[0] = Joint::new("slide", JointKind::Planar, "base", "bob");
    robot.differential_drives.push("slide".into());
    let mut checker = checker_of(robot);
    checker.add_obstacle("far", Shape::point(), Pose::at([99.0; 3]).unwrap()).unwrap();
    let refusals = [
        [2.0, 0.0, 0.0],
        [-2.0, 0.0, 0.0],
        [0.0, 0.0, 2.0],
        [2.0, 0.1, 0.0],
        [2.0, 0.0, 0.1],
        [2.0, 0.0, std::f64::consts::PI],
    ]
    .map(|to| checker.motion_distances(&[0.0; 3], &to, 0.1, ACCURACY).is_err());
    assert_eq!(refusals, [false, false, false, true, true, true]);
}

#[test]
fn a_step_through_a_thin_wall_is_negative() {
    let corners = vec![[0.0, -1.0, -1.0], [0.0, 1.0, -1.0], [0.0, 1.0, 1.0], [0.0, -1.0, 1.0]];
    let sheet = Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3]]).unwrap();
    for wall in [Shape::cuboid([0.0, 1.0, 1.0]).unwrap(), sheet.into()] {
        let mut checker = puck();
        checker.add_obstacle("wall", wall, Pose::IDENTITY).unwrap();
        // It passes through the middle, cuts the edge, or goes by. The wall is a quarter of the way along.
        for (y, distance, rate) in [(0.3, -0.1, 0.0), (1.04, -0.06, 1.0), (1.13, 0.03, 1.0)] {
            let (from, to) = ([-1.01, y, 0.0], [3.03, y, 0.0]);
            assert!([from, to].iter().all(|end| checker.distances(end, 0.05).unwrap().is_empty()));
            let found = checker.motion_distances(&from, &to, 0.05, ACCURACY).unwrap();
            let pair = found.iter().next().unwrap();
            assert!((pair.distance - distance).abs() < 1e-6 && (pair.time - 0.25).abs() < 1e-4, "{pair:?}");
            let expected = [0.0, 0.75 * rate, 0.0, 0.0, 0.25 * rate, 0.0];
            assert!(pair.gradient.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3), "{pair:?}");
        }
    }
}

#[test]
fn a_thin_wall_is_found_while_sliding_on_the_same_mesh() {
    for_seeds(12, |rng| {
        let (x, floor) = (rng.between(3.0, 17.0), rng.pick(&[1e-7, 0.0, -1e-5]) + 0.1);
        let corners = vec![
            [-9.0, -9.0, -floor],
            [-9.0, 9.0, -floor],
            [99.0, 0.0, -floor],
            [x, -3.0, -1.0],
            [x, 3.0, -1.0],
            [x, 0.0, 3.0],
        ];
        let mut checker = puck();
        checker
            .add_obstacle("tray", Mesh::new(corners, vec![[0, 1, 2], [3, 4, 5]]).unwrap(), Pose::IDENTITY)
            .unwrap();
        let found = checker.motion_distances(&[0.0; 3], &[20.0, 0.0, 0.0], 0.02, ACCURACY).unwrap();
        let pair = found.iter().next().unwrap();
        assert!((pair.distance + 0.1).abs() < 1e-3 && (20.0 * pair.time - x).abs() < 0.01, "{pair:?}");
    });
}

#[test]
fn following_the_gradients_frees_meshes() {
    let (colliding, freed) = (Cell::new(0), Cell::new(0));
    for_seeds(20, |rng| {
        let mut lump = |size: f64| {
            let (vertices, triangles) = meshes::bumpy_sphere(rng, 3, 0.5);
            Mesh::new(vertices.into_iter().map(|it| it.map(|x| x * size)).collect(), triangles).unwrap()
        };
        let mut robot = pendulum();
        robot.links[1] = Link::new("bob").with(Geometry::Mesh(lump(0.1)), Origin::at([0.1, 0.0, 0.0]));
        let mut checker = checker_of(robot.on_moving_base("base", JointKind::Floating));
        checker.add_obstacle("rock", lump(0.2), Pose::IDENTITY).unwrap();
        let mut values = configuration(&checker, rng);
        if !checker.collides(&values).unwrap() {
            return;
        }
        for _ in 0..20 {
            let found = checker.distances(&values, 0.0).unwrap();
            let Some(pair) = found.iter().next() else { break };
            let step = (1e-3 - pair.distance) / pair.gradient.iter().map(|it| it * it).sum::<f64>();
            values.iter_mut().zip(pair.gradient).for_each(|(value, rate)| *value += step * rate);
        }
        count(&colliding, true);
        count(&freed, !checker.collides(&values).unwrap());
    });
    assert!(colliding.get() >= 10 && freed == colliding, "{freed:?} of {colliding:?}");
}

#[test]
fn what_cannot_be_answered_is_refused() {
    let (mut checker, zero) = (puck(), [0.0; 3]);
    assert_eq!(checker.distances(&zero, 1.0).unwrap_err(), Error::Untested);
    assert_eq!(checker.motion_distances(&zero, &zero, 1.0, ACCURACY).unwrap_err(), Error::Untested);
    checker.add_obstacle("dot", Shape::point(), Pose::IDENTITY).unwrap();
    for bad in [-1.0, f64::NAN] {
        assert!(matches!(checker.distances(&zero, bad), Err(Error::Setting { setting: "margin", .. })));
        let found = checker.motion_distances(&zero, &zero, 0.0, bad);
        assert!(matches!(found, Err(Error::Setting { setting: "accuracy", .. })));
    }
    assert!(matches!(checker.distances(&[0.0], 1.0), Err(Error::WrongLength { .. })));
    assert_eq!(checker.motion_distances(&zero, &[1.0; 3], f64::INFINITY, ACCURACY).unwrap().len(), 1);
    checker.set_max_steps(1);
    assert!(matches!(
        checker.motion_distances(&zero, &[1.0; 3], 0.0, ACCURACY),
        Err(Error::OutOfWork { .. })
    ));
}

#[test]
fn steady_queries_do_not_allocate() {
    for_seeds(20, |rng| {
        let (world, mut found) = (World::random(rng), Distances::default());
        let from = world.configuration(rng);
        let to = between(&from, &world.configuration(rng), 0.1);
        let mut queries = || {
            world.checker.distances_into(&from, 0.1, black_box(&mut found)).unwrap();
            world.checker.motion_distances_into(&from, &to, 0.1, 1e-3, black_box(&mut found)).unwrap();
        };
        queries();
        queries();
        assert_eq!(allocation_counter::measure(queries).count_total, 0);
    });
}
