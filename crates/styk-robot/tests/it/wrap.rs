//! Continuous joints that may go either way round.

use std::f64::consts::{PI, TAU};

use styk::{Pose, Shape};
use styk_robot::{Checker, Outcome, Robot, SplineEnds, Trajectory, Waypoint, Wrap};

use crate::{contact, for_seeds, pendulum};

/// The pendulum, and a point that its ball passes through at this angle.
fn with_post(angle: f64, limits: Option<[f64; 2]>, wrap: Option<Wrap>) -> Checker {
    let mut description = pendulum();
    description.joints[0].limits = limits;
    let mut checker = Checker::new(&Robot::new(description).unwrap());
    checker.add_obstacle("post", Shape::point(), Pose::at([angle.cos(), angle.sin(), 0.0]).unwrap()).unwrap();
    wrap.inspect(|&wrap| checker.set_wrap(wrap));
    checker
}

#[test]
fn every_query_proves_both_ways_round_unless_one_is_chosen() {
    for_seeds(30, |rng| {
        let (from, sign) = (rng.between(-9.0, 9.0), rng.pick(&[-1.0, 1.0]));
        let (step, is_on_short_way) = (sign * rng.between(3.3, 5.5), rng.below(2) == 0);
        let post = from + 0.5 * step + if is_on_short_way { PI } else { 0.0 };
        let path = [[from], [from], [from + step]];
        let at_rest = [0, 1, 2].map(|at| Waypoint::new(at as f64, &path[at]).with_velocities(&[0.0]));
        let nothing = Trajectory::new(&[Waypoint::new(1.25, &[])]).unwrap();
        let trajectories = [
            Trajectory::new(&at_rest).unwrap(),
            Trajectory::cubic_spline(&[0.0, 1.0], &path[1..], SplineEnds::Natural).unwrap(),
            nothing.beside(&Trajectory::new(&at_rest).unwrap()),
        ];
        for (limits, wrap, hits) in [
            (None, None, true),
            (None, Some(Wrap::Never), !is_on_short_way),
            (None, Some(Wrap::Short), is_on_short_way),
            (Some([-20.0, 20.0]), Some(Wrap::Short), !is_on_short_way),
        ] {
            let (checker, [_, from, to]) = (with_post(post, limits, wrap), &path);
            let mut outcomes = vec![checker.first_contact(from, to), checker.check_path(&path)];
            let mut nearest = vec![checker.least_clearance(&path, 1e-3)];
            assert_eq!(checker.is_motion_free(from, to).unwrap(), !hits);
            for trajectory in &trajectories {
                assert_eq!(checker.is_trajectory_free(trajectory).unwrap(), !hits);
                outcomes.push(checker.check_trajectory(trajectory));
                nearest.push(checker.trajectory_clearance(trajectory, 1e-3));
            }
            for outcome in outcomes {
                match outcome.unwrap() {
                    Outcome::Contact(it) => assert!(hits && it.short_way == is_on_short_way),
                    other => assert!(!hits && other.is_free()),
                }
            }
            for least in nearest.into_iter().map(|it| it.unwrap().unwrap()) {
                assert_eq!([least.lower == 0.0, least.distance < 1e-3], [hits; 2]);
                assert!(!hits || least.short_way == is_on_short_way);
            }
            match checker.motion_distances(from, to, 0.01, 1e-3) {
                Ok(near) => assert!(wrap.is_some() && near.iter().count() == usize::from(hits)),
                Err(error) => assert!(wrap.is_none() && error.to_string().contains("`wrap`"), "{error}"),
            }
        }
    });
}

#[test]
fn a_contact_on_the_short_way_has_its_time_and_a_whole_curve_never_wraps() {
    let checker = with_post(PI, None, None);
    let found = contact(checker.first_contact(&[2.0], &[-2.0]));
    assert!((2.0 + found.time * (TAU - 4.0) - (PI - 2.0 * 0.05_f64.asin())).abs() < 1e-5);
    let line = Trajectory::new(&[Waypoint::new(0.0, &[2.0]), Waypoint::new(1.0, &[-2.0])]).unwrap();
    let spline = Trajectory::from_b_spline(1, &[0.0, 0.0, 1.0, 1.0], &[[2.0], [-2.0]]).unwrap();
    assert!([line.as_written(), spline].iter().all(|it| checker.is_trajectory_free(it).unwrap()));
}
