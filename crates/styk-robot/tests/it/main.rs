//! Robots against closed forms, and against dense sampling with kinematics of the tests' own.

mod cells;
mod closed_forms;
mod configurations;
mod distances;
mod golden;
mod holes;
mod motions;
mod sensors;
mod trajectories;
mod validation;
mod world;
mod wrap;

use std::panic::{AssertUnwindSafe, catch_unwind};

use styk_oracle::Rng;
use styk_robot::{
    Checker, Contact, Description, Geometry, Joint, JointKind, Link, Origin, Outcome, Robot, Wrap,
};

/// `STYK_TEST_EFFORT=100` runs a hundred times as many.
fn for_seeds(count: u64, check: impl Fn(&mut Rng)) {
    let effort = std::env::var("STYK_TEST_EFFORT").map_or(1, |text| text.parse().expect("a whole number"));
    for seed in 0..count * effort {
        assert!(
            catch_unwind(AssertUnwindSafe(|| check(&mut Rng::new(seed)))).is_ok(),
            "failed on seed {seed}"
        );
    }
}

/// A ball of radius 0.1 that turns about z, at distance 1.
fn pendulum() -> Description {
    let mut robot = Description::new("pendulum");
    let bob = Link::new("bob").with(Geometry::Sphere { radius: 0.1 }, Origin::at([1.0, 0.0, 0.0]));
    robot.links = vec![Link::new("base"), bob];
    robot.joints = vec![Joint::new("turn", JointKind::Revolute, "base", "bob").with_axis([0.0, 0.0, 2.0])];
    robot
}

fn checker_of(description: Description) -> Checker {
    prepared(&Robot::new(description).unwrap())
}

/// A distance query builds the approximations, so that the first configurations go through them too. Angles are
/// taken as written.
fn prepared(robot: &Robot) -> Checker {
    let mut checker = Checker::new(robot);
    checker.set_wrap(Wrap::Never);
    checker.clearance(&vec![0.0; robot.variables().len()]).unwrap();
    checker
}

#[track_caller]
fn contact(outcome: styk_robot::Result<Outcome>) -> Contact {
    match outcome.unwrap() {
        Outcome::Contact(contact) => contact,
        other => panic!("expected a contact, found {other:?}"),
    }
}
