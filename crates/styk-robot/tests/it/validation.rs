use std::fmt::Debug;

use styk::{Pose, Shape};
use styk_robot::{Description, Geometry, Joint, JointKind, Link, Origin, Result, Robot, Warning};

use crate::{checker_of, pendulum};

#[track_caller]
fn assert_says(result: Result<impl Debug>, expected: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(expected), "{message}");
}

fn changed(change: impl FnOnce(&mut Description)) -> Result<Robot> {
    let mut robot = pendulum();
    change(&mut robot);
    Robot::new(robot)
}

fn with_tip(joint: Joint) -> Result<Robot> {
    changed(|robot| {
        robot.links.push(Link::new("tip"));
        robot.joints.push(joint);
    })
}

#[test]
fn what_is_no_tree_is_refused() {
    let joint = |parent, child| Joint::new("extra", JointKind::Fixed, parent, child);
    assert_says(
        changed(|it| it.joints.push(joint("bob", "base"))),
        "the joints `extra`, `turn` close a loop",
    );
    assert_says(
        changed(|it| it.joints.push(joint("base", "bob"))),
        "the joints `turn`, `extra` close a loop",
    );
    assert_says(with_tip(joint("tip", "tip")), "the joints `extra` close a loop");
    assert_says(
        with_tip(joint("elbow", "tip")),
        "joint `extra` has the parent `elbow`, but there is no such link",
    );
    assert_says(changed(|it| it.joints.clear()), "the links `base`, `bob` each have no parent");
    assert_says(changed(|it| it.links.push(Link::new("bob"))), "`bob` is used for more than one link");
    assert_says(Robot::new(Description::new("")), "no links");
}

#[test]
fn bad_joints_and_shapes_are_named() {
    let tip = || Joint::new("wag", JointKind::Revolute, "bob", "tip");
    assert_says(with_tip(tip().with_axis([0.0; 3])), "joint `wag` has an axis that is zero");
    assert_says(with_tip(tip().with_limits(1.0, 0.0)), "joint `wag` has the limits 1 to 0");
    assert_says(with_tip(tip().with_origin(Origin::at([f64::NAN; 3]))), "the origin of joint `wag`");
    assert_says(with_tip(tip().following("wag", 1.0, 0.0)), "in a loop");
    assert_says(with_tip(tip().following("nod", 1.0, 0.0)), "mimics `nod`, but there is no such joint");
    assert_says(
        changed(|it| it.links[1].colliders[0].geometry = Geometry::Sphere { radius: -1.0 }),
        "link `bob`: radius",
    );
}

#[test]
fn a_configuration_needs_exactly_its_values() {
    let robot =
        with_tip(Joint::new("wag", JointKind::Revolute, "bob", "tip").following("turn", 1.0, 0.0)).unwrap();
    assert_eq!(robot.configuration([("turn", 2.0)]), Ok(vec![2.0]));
    assert_says(robot.configuration([]), "no value is given for `turn`");
    assert_says(robot.configuration([("Turn\x1b", 0.0)]), "no joint named `Turn\\u{1b}`; there are `turn`");
    assert_says(robot.configuration([("wag", 0.0)]), "it follows `turn`");
    assert_says(robot.configuration([("turn", 0.0), ("turn", 1.0)]), "more than one value");
    let mut checker = checker_of(pendulum());
    checker.add_obstacle("dot", Shape::point(), Pose::IDENTITY).unwrap();
    assert_says(checker.collides(&[]), "has 0 values, but needs 1: `turn`");
    assert_says(checker.first_contact(&[0.0], &[f64::NAN]), "joint `turn` has the value NaN");
    assert_says(checker.collides_batch(&[[0.0], [f64::INFINITY]]), "configuration 1: joint `turn`");
    assert_says(checker.check_path(&[[0.0]; 0]), "the path is empty");
}

#[test]
fn bad_edits_are_refused() {
    let (mut checker, floor) = (checker_of(pendulum()), Shape::half_space([0.0, 0.0, 1.0]).unwrap());
    assert_says(checker.add_obstacle("bob", floor.clone(), Pose::IDENTITY), "more than one link or obstacle");
    assert_says(checker.attach("floor", "bob", floor, Pose::IDENTITY), "unbounded");
    assert_says(checker.allow("bob", "table"), "no link or obstacle named `table`");
    assert_says(checker.remove("bob"), "no obstacle or attached object named `bob`");
    assert_says(checker.add_robot("", &Robot::new(pendulum()).unwrap(), Pose::IDENTITY), "`base`");
    assert_says(checker.require_clearance(-1.0), "the clearance must be");
    assert_says(checker.set_tolerance(0.0), "the tolerance must be");
}

#[test]
fn what_is_left_out_is_warned_of() {
    let warnings = |change: fn(&mut Description)| changed(change).unwrap().warnings().to_vec();
    assert_eq!(warnings(|_| ()), []);
    assert_eq!(warnings(|it| it.links[1].colliders.clear()), [Warning::NoGeometry]);
    let visual = warnings(|it| it.links[0].has_visual = true);
    assert!(matches!(&visual[..], [Warning::OnlyVisual { links, .. }] if links == &["base"]));
    let unknown = warnings(|it| it.allowed.push(["bob".into(), "bib".into()]));
    assert!(matches!(&unknown[..], [Warning::UnknownInAllowed { links, .. }] if links == &["bib"]));
    let limited = changed(|it| it.joints[0].limits = Some([-1.0, 1.0])).unwrap();
    assert_eq!(limited.limit_warnings(&[1.0]), Ok(Vec::new()));
    assert_eq!(
        limited.limit_warnings(&[1.5]).unwrap()[0].to_string(),
        "joint `turn` is at 1.5, beyond its limits of -1 to 1"
    );
}
