use std::f64::consts::{FRAC_PI_2, PI, TAU};

use styk::{Mesh, Pose, Shape};
use styk_robot::{Checker, Contact, Description, Geometry, Joint, JointKind, Link, Origin, Outcome, Robot};

use crate::{checker_of, contact, pendulum};

fn at(position: [f64; 3]) -> Pose {
    Pose::at(position).unwrap()
}

/// The pendulum meets this wall at 120°.
fn walled() -> Checker {
    let mut checker = checker_of(pendulum());
    checker.add_obstacle("wall", Shape::half_space([1.0, 0.0, 0.0]).unwrap(), at([-0.6, 0.0, 0.0])).unwrap();
    checker
}

#[track_caller]
fn assert_contact(found: &Contact, time: f64, between: [&str; 2]) {
    assert!(time - 1e-5 < found.time && found.time <= time, "expected {time}: {found:?}");
    assert_eq!([&*found.between[0], &*found.between[1]], between);
}

#[test]
fn a_contact_has_its_time_point_and_normal() {
    let found = contact(walled().first_contact(&[0.0], &[PI]));
    assert_contact(&found, 2.0 / 3.0, ["bob", "wall"]);
    assert!((found.points[1][0] + 0.6).abs() < 1e-12 && (found.points[1][1] - 0.75_f64.sqrt()).abs() < 1e-5);
    assert_eq!(found.normal, [-1.0, 0.0, 0.0]);
}

#[test]
fn whole_turns_are_not_taken_for_none() {
    for turns in [1.0, 1000.0, 1e6] {
        assert_contact(
            &contact(walled().first_contact(&[0.0], &[turns * TAU])),
            1.0 / (3.0 * turns),
            ["bob", "wall"],
        );
        assert_eq!(walled().is_motion_free(&[0.0], &[turns * TAU]), Ok(false));
    }
}

#[test]
fn a_path_names_its_segment_and_may_be_one_configuration() {
    let found = contact(walled().check_path(&[[0.0], [1.0], [0.0], [PI]]));
    assert_eq!(found.segment, 2);
    assert_contact(&found, 2.0 / 3.0, ["bob", "wall"]);
    assert_contact(&contact(walled().check_path(&[[PI]])), 0.0, ["bob", "wall"]);
    assert_eq!(walled().check_path(&[[0.0]]), Ok(Outcome::Free));
}

#[test]
fn running_out_of_work_is_never_free() {
    let mut checker = walled();
    let (steps, true_time) = (checker.effort(&[0.0], &[PI]).unwrap().steps, 2.0 / 3.0);
    for limit in 0..steps {
        checker.set_max_steps(limit);
        let outcome = checker.first_contact(&[0.0], &[PI]).unwrap();
        assert!(matches!(outcome, Outcome::Undecided { time, .. } if time <= true_time), "{outcome:?}");
    }
    checker.set_max_steps(0);
    assert_eq!(checker.is_motion_free(&[0.0], &[2.09]), Ok(false));
    assert!(steps > 1 && walled().is_motion_free(&[0.0], &[2.09]) == Ok(true));
}

#[test]
fn skimming_a_table_is_proven_free() {
    let mut checker = checker_of(pendulum());
    checker.add_obstacle("table", Shape::cuboid([2.0, 2.0, 1.0]).unwrap(), at([0.0, 0.0, -1.10001])).unwrap();
    checker.set_max_steps(2000);
    assert_eq!(checker.first_contact(&[0.0], &[TAU]), Ok(Outcome::Free));
}

#[test]
fn a_narrow_pass_within_a_mesh_takes_few_steps_and_ends_at_its_wall() {
    // The bob passes 10 µm above a floor, and meets the wall y = 0.6 of the same mesh.
    let floor = [[-9.0, -9.0, -0.10001], [9.0, -9.0, -0.10001], [0.0, 9.0, -0.10001]];
    let wall = [[-9.0, 0.6, -1.0], [9.0, 0.6, -1.0], [0.0, 0.6, 9.0]];
    let room = Mesh::new([floor, wall].concat(), vec![[0, 1, 2], [3, 4, 5]]).unwrap();
    for (kind, axis, time) in
        [(JointKind::Revolute, [0.0, 0.0, 1.0], PI / 6.0), (JointKind::Prismatic, [0.0, 1.0, 0.0], 0.5)]
    {
        let mut robot = pendulum();
        robot.joints = vec![Joint::new("j", kind, "base", "bob").with_axis(axis)];
        let mut checker = checker_of(robot);
        checker.add_obstacle("room", room.clone(), Pose::IDENTITY).unwrap();
        checker.set_max_steps(1000);
        assert_contact(&contact(checker.first_contact(&[0.0], &[1.0])), time, ["bob", "room"]);
        assert_eq!(checker.is_motion_free(&[0.0], &[time - 1e-5]), Ok(true));
    }
}

#[test]
fn a_narrow_pass_does_not_cut_the_corners_of_its_arc() {
    let floor = [[-9.0, -9.0, -0.101], [9.0, -9.0, -0.101], [0.0, 9.0, -0.101]];
    for angle in (5..25).map(|step| 0.1 * f64::from(step)) {
        // A thorn reaches 10 nm into the outside of the bob's way.
        let at = |radius: f64, z| [radius * angle.cos(), radius * angle.sin(), z];
        let thorn = [at(1.1 - 1e-8, 0.0), at(2.0, 0.0), at(2.0, 0.1)];
        let room = Mesh::new([floor, thorn].concat(), vec![[0, 1, 2], [3, 4, 5]]).unwrap();
        let mut checker = checker_of(pendulum());
        checker.add_obstacle("room", room, Pose::IDENTITY).unwrap();
        let time = contact(checker.first_contact(&[0.0], &[3.0])).time;
        assert!(angle - 1e-3 < 3.0 * time && 3.0 * time < angle, "{angle}: {time}");
    }
}

#[test]
fn a_second_robot_moves_too_and_its_base_counts() {
    let robot = Robot::new(pendulum()).unwrap();
    let mut checker = crate::prepared(&robot);
    checker.set_self_collision(false);
    assert_eq!(checker.add_robot("other/", &robot, Pose::IDENTITY), Ok(1));
    assert_eq!(checker.variables()[1].name, "other/turn");
    let time = 1.0 - 2.0 * 0.1_f64.asin() / 2.0;
    assert_contact(&contact(checker.first_contact(&[-1.0, 1.0], &[0.0, 0.0])), time, ["bob", "other/bob"]);
    assert_eq!(checker.is_motion_free(&[0.0, 0.3], &[20.0, 20.3]), Ok(true));

    for base in ["base", "other/base"] {
        checker.attach(&format!("{base} plate"), base, Shape::ball(0.1).unwrap(), Pose::IDENTITY).unwrap();
    }
    assert_eq!(checker.collides(&[0.0, PI]), Ok(true));
    checker.set_base(1, at([0.0, 0.0, 0.21])).unwrap();
    assert_eq!(checker.is_motion_free(&[-1.0, 1.0], &[1.0, -1.0]), Ok(true));
}

#[test]
fn what_a_link_carries_is_tested_until_it_is_allowed_or_removed() {
    let mut checker = walled();
    checker.attach("tool", "bob", Shape::ball(0.4).unwrap(), at([2.0, 0.0, 0.0])).unwrap();
    let first = |checker: &Checker| contact(checker.first_contact(&[0.0], &[PI]));
    assert_contact(&first(&checker), (-0.1_f64).acos() / PI, ["tool", "wall"]);
    checker.allow("wall", "tool").unwrap();
    assert_contact(&first(&checker), 2.0 / 3.0, ["bob", "wall"]);
    checker.forbid("tool", "wall").unwrap();
    checker.set_pose("tool", at([1.0, 0.0, 0.0])).unwrap();
    assert_contact(&first(&checker), (-0.2_f64).acos() / PI, ["tool", "wall"]);
    checker.allow("wall", "tool").unwrap();
    checker.remove("wall").unwrap();
    assert_eq!(checker.clearance(&[0.0]), Ok(None));
    checker.add_obstacle("wall", Shape::point(), at([1.3, 0.0, 0.0])).unwrap();
    assert_contact(&first(&checker), 0.0, ["tool", "wall"]);
}

#[test]
fn moving_bases_take_their_values_first() {
    let mut checker = checker_of(pendulum().on_moving_base("cart", JointKind::Planar));
    assert_eq!(
        Vec::from_iter(checker.variables().iter().map(|it| &*it.name)),
        ["cart/x", "cart/y", "cart/theta", "turn"]
    );
    checker.add_obstacle("post", Shape::point(), at([5.1, 3.0, 0.0])).unwrap();
    let found = contact(checker.first_contact(&[0.0, 2.0, FRAC_PI_2, 0.0], &[10.0, 2.0, FRAC_PI_2, 0.0]));
    assert_contact(&found, 0.5, ["bob", "post"]);

    let drone = Robot::new(pendulum().on_moving_base("drone", JointKind::Floating)).unwrap();
    let found = drone.link_poses(&[1.0, 2.0, 3.0, 0.4, 0.5, 0.6, 0.0]).unwrap()[1].transform([7.0, 8.0, 9.0]);
    let expected = Pose::from_rpy([1.0, 2.0, 3.0], [0.4, 0.5, 0.6]).unwrap().transform([7.0, 8.0, 9.0]);
    assert!((0..3).all(|axis| (found[axis] - expected[axis]).abs() < 1e-13), "{found:?}");
}

#[test]
fn parent_and_child_are_tested_once_they_are_not_allowed() {
    let mut jaws = Description::new("jaws");
    let jaw = |name| Link::new(name).with(Geometry::Box { half_extents: [0.1; 3] }, Origin::default());
    jaws.links = vec![jaw("left"), jaw("right")];
    jaws.joints = vec![Joint::new("open", JointKind::Prismatic, "left", "right")];
    assert_eq!(checker_of(jaws.clone()).first_contact(&[1.0], &[0.0]), Err(styk_robot::Error::Untested));
    jaws.allow_adjacent = false;
    assert_contact(&contact(checker_of(jaws).first_contact(&[1.0], &[0.0])), 0.8, ["left", "right"]);
}

#[test]
fn a_robot_far_from_the_origin_misses_nothing() {
    for far in [1e3, 1e6, 1e9] {
        let mut checker = walled();
        checker.set_base(0, at([0.0, far, far])).unwrap();
        checker.add_obstacle("dust", Shape::point(), at([0.0, far + 1.0, far])).unwrap();
        let (found, time) =
            (contact(checker.first_contact(&[0.0], &[1.5])), (FRAC_PI_2 - 2.0 * 0.05_f64.asin()) / 1.5);
        assert!(time - 1e-6 - 1e-13 * far < found.time && found.time <= time, "{far}: {found:?}");
    }
}

#[test]
fn a_solid_link_holds_what_is_inside_it() {
    let (vertices, triangles) = styk_oracle::meshes::bumpy_sphere(&mut styk_oracle::Rng::new(1), 4, 0.3);
    let mut robot = pendulum();
    robot.links[0] = Link::new("base")
        .with(Geometry::Mesh(styk::Mesh::new(vertices, triangles).unwrap()), Origin::default());
    let mut checker = checker_of(robot);
    checker.add_obstacle("speck", Shape::ball(0.01).unwrap(), Pose::IDENTITY).unwrap();
    assert_contact(&contact(checker.first_contact(&[0.0], &[1.0])), 0.0, ["base", "speck"]);
}
