//! Trajectories against closed forms, and their proofs against dense sampling.

use std::cell::Cell;
use std::f64::consts::{FRAC_PI_2, PI};

use styk::{Pose, Shape};
use styk_oracle::Rng;
use styk_robot::{Bounds, Method, Outcome, SplineEnds, Trajectory, Warning, Waypoint};

use crate::world::World;
use crate::{checker_of, contact, for_seeds, pendulum};

const SAMPLES: u32 = 200;

fn random_times(rng: &mut Rng, count: usize) -> Vec<f64> {
    let mut time = rng.between(-2.0, 2.0);
    Vec::from_iter((0..count).map(|_| {
        time += rng.between(0.2, 2.0);
        time
    }))
}

/// The first variable's value, velocity and acceleration just after a time or, for a negative step, just before.
fn derivatives(trajectory: &Trajectory, time: f64, step: f64) -> [f64; 3] {
    let [a, b, c, d] = [0.0, 1.0, 2.0, 3.0].map(|count| trajectory.at(time + count * step)[0]);
    [
        a,
        (18.0 * b - 11.0 * a - 9.0 * c + 2.0 * d) / (6.0 * step),
        (2.0 * a - 5.0 * b + 4.0 * c - d) / (step * step),
    ]
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64], within: f64) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= within), "{found:?}, not {expected:?}");
}

#[test]
fn a_segment_meets_the_derivatives_that_both_its_waypoints_have() {
    for_seeds(100, |rng| {
        let (times, states) = (random_times(rng, 4), rng.points::<3>(4, 2.0));
        let orders = Vec::from_iter((0..4).map(|_| rng.pick(&[1, 2, 3, 3])));
        let waypoint = |at: usize| {
            let part = |order: usize| if order < orders[at] { &states[at][order..=order] } else { &[] };
            Waypoint::new(times[at], part(0)).with_velocities(part(1)).with_accelerations(part(2))
        };
        let trajectory = Trajectory::new(&[0, 1, 2, 3].map(waypoint)).unwrap();
        for at in 0..3 {
            let order = orders[at].min(orders[at + 1]);
            assert_close(&derivatives(&trajectory, times[at], 1e-5), &states[at][..order], 1e-2);
            assert_close(&derivatives(&trajectory, times[at + 1], -1e-5), &states[at + 1][..order], 1e-2);
            let own = Trajectory::new(&[waypoint(at), waypoint(at + 1)]).unwrap();
            assert_eq!(own.degree(), 2 * order - 1);
        }
    });
}

#[test]
fn a_cubic_spline_has_a_continuous_acceleration_and_the_ends_that_were_asked_for() {
    for_seeds(60, |rng| {
        let count = 2 + rng.below(5);
        let (times, positions) = (random_times(rng, count), rng.points::<2>(count, 2.0));
        for (ends, order) in [(SplineEnds::AtRest, 1), (SplineEnds::Natural, 2)] {
            let spline = Trajectory::cubic_spline(&times, &positions, ends).unwrap();
            for (at, &time) in times.iter().enumerate() {
                let [before, after] = [-1e-3, 1e-3].map(|step| derivatives(&spline, time, step));
                assert_close(&spline.at(time), &positions[at], 1e-12);
                match at {
                    0 => assert_close(&[after[order]], &[0.0], 1e-5),
                    _ if at == count - 1 => assert_close(&[before[order]], &[0.0], 1e-5),
                    _ => assert_close(&before, &after, 1e-5),
                }
            }
        }
    });
}

/// The recursion of Cox and de Boor.
fn basis(knots: &[f64], degree: usize, time: f64) -> f64 {
    if degree == 0 {
        return f64::from(knots[0] <= time && time < knots[1]);
    }
    let ramp = |from: f64, to: f64| if from == to { 0.0 } else { (time - from) / (to - from) };
    ramp(knots[0], knots[degree]) * basis(knots, degree - 1, time)
        + ramp(knots[degree + 1], knots[1]) * basis(&knots[1..], degree - 1, time)
}

#[test]
fn a_b_spline_is_the_sum_of_its_basis_functions() {
    for_seeds(100, |rng| {
        let degree = 1 + rng.below(7);
        let count = degree + 1 + rng.below(5);
        let (mut knots, points) = (random_times(rng, count + degree + 1), rng.points::<1>(count, 3.0));
        if rng.below(2) == 0 {
            let (start, end) = (knots[degree], knots[count]);
            knots.iter_mut().for_each(|knot| *knot = knot.clamp(start, end));
        }
        let spline = Trajectory::from_b_spline(degree, &knots, &points).unwrap();
        for _ in 0..20 {
            let time = rng.between(knots[degree], knots[count]);
            let sum = (0..count).map(|at| points[at][0] * basis(&knots[at..], degree, time)).sum();
            assert_close(&spline.at(time), &[sum], 1e-11);
        }
    });
}

#[test]
fn two_trajectories_keep_their_values_on_one_clock() {
    for_seeds(40, |rng| {
        let [a, b] = [1 + rng.below(4), 1 + rng.below(4)].map(|count| {
            let (times, positions) = (random_times(rng, count), rng.points::<2>(count, 2.0));
            Trajectory::cubic_spline(&times, &positions, SplineEnds::Natural).unwrap()
        });
        let both = a.beside(&b);
        for time in (0..30).map(|_| rng.between(-3.0, 11.0)) {
            assert_close(&both.at(time), &[a.at(time), b.at(time)].concat(), 1e-11);
        }
        assert_eq!(both.width(), 4);
    });
}

/// Some turns start in gimbal lock, stay in it or pass through it.
#[test]
fn between_poses_a_body_turns_steadily_about_one_axis() {
    for_seeds(40, |rng| {
        let pitch = rng.pick(&[0.3, -1.0, FRAC_PI_2, FRAC_PI_2 - 0.2]);
        let start = Pose::from_rpy([0.0; 3], [rng.pick(&[0.0, 1.0]), pitch, rng.pick(&[0.0, 3.0])]).unwrap();
        let random = rng.direction::<3>();
        let (axis, angle) = (rng.pick(&[random, [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]]), rng.between(-3.0, 3.0));
        let at = |share: f64| {
            let ((sin, cos), [x, y, z]) = ((0.5 * share * angle).sin_cos(), axis);
            let turn = Pose::from_quaternion_xyzw([share, 0.0, 2.0], [x * sin, y * sin, z * sin, cos]);
            turn.unwrap().compose(&start).unwrap()
        };
        let trajectory = Trajectory::through_poses(&[1.0, 3.0], &[at(0.0), at(1.0)]).unwrap();
        assert!(trajectory.times().len() < 3000, "{}", trajectory.times().len());
        for share in (0..=50).map(|step| f64::from(step) / 50.0) {
            let [x, y, z, roll, pitch, yaw] = trajectory.at(1.0 + 2.0 * share)[..] else { panic!() };
            let found = Pose::from_rpy([x, y, z], [roll, pitch, yaw]).unwrap();
            assert_close(&found.transform([0.6, 0.48, 0.64]), &at(share).transform([0.6, 0.48, 0.64]), 1e-8);
        }
    });
}

#[test]
fn numbers_that_make_no_trajectory_are_refused() {
    let (point, half_turn) = (Waypoint::new(0.0, &[0.0]), Pose::from_rpy([0.0; 3], [0.0, 0.0, PI]).unwrap());
    for (made, cause) in [
        (Trajectory::new(&[]), "empty"),
        (Trajectory::new(&[point, point]), "waypoint 1: its time must be later"),
        (Trajectory::new(&[Waypoint::new(f64::NAN, &[0.0])]), "must be finite"),
        (Trajectory::new(&[point.with_velocities(&[1.0, 2.0])]), "expected 1 velocities, found 2"),
        (Trajectory::new(&[point.with_velocities(&[f64::NAN])]), "velocities has the value NaN"),
        (Trajectory::from_polynomials(&[0.0, 1e9], &[vec![vec![0.0, 0.0, 1.0]]]), "segment 0: its values"),
        (Trajectory::from_polynomials(&[0.0, 1.0], &[vec![vec![1.0; 9]]]), "degree is 8"),
        (Trajectory::from_polynomials(&[0.0, 1.0, 2.0], &vec![vec![vec![0.0, 1.0]]; 2]), "jumps from 1 to 0"),
        (Trajectory::from_b_spline(1, &[0.0, 0.0, 1.0], &[[0.0], [1.0]]), "expected 4 knots"),
        (Trajectory::from_b_spline(1, &[0.0, 2.0, 1.0, 3.0], &[[0.0], [1.0]]), "never decrease"),
        (Trajectory::through_poses(&[0.0, 1.0], &[Pose::IDENTITY, half_turn]), "half a turn"),
    ] {
        let message = made.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let too_wide = Trajectory::new(&[Waypoint::new(0.0, &[0.0; 2])]).unwrap();
    assert!(
        checker_of(pendulum()).check_trajectory(&too_wide).unwrap_err().to_string().contains("has 2 values")
    );
}

/// The angle is k τ (2 − τ), which peaks at k, and the ball meets the wall at an angle of π/6.
#[test]
fn an_overshoot_meets_a_wall_and_a_limit_when_the_closed_form_does() {
    let mut description = pendulum();
    description.joints[0].limits = Some([-1.0, 0.5]);
    let mut checker = checker_of(description);
    let wall = Shape::half_space([0.0, -1.0, 0.0]).unwrap();
    checker.add_obstacle("wall", wall, Pose::at([0.0, 0.6, 0.0]).unwrap()).unwrap();
    for peak in [0.51, PI / 6.0 - 1e-5, PI / 6.0 + 1e-5, 0.7, 40.0] {
        let swing = Trajectory::from_polynomials(&[3.0, 5.0], &[vec![vec![0.0, 2.0 * peak, -peak]]]).unwrap();
        assert_eq!(checker.is_trajectory_free(&swing).unwrap(), peak < PI / 6.0);
        if peak > PI / 6.0 {
            let found = contact(checker.check_trajectory(&swing));
            let early = 4.0 - (1.0 - PI / 6.0 / peak).sqrt() - swing.time(found.segment, found.time);
            assert!((0.0..3e-4).contains(&early), "{early}");
        }
        let [Warning::Overshoot { value, time, .. }] = swing.limit_warnings(checker.variables())[..] else {
            panic!()
        };
        assert_close(&[value, time], &[peak, 4.0], 1e-9);
    }
}

/// From a configuration that is free, if one is easily found.
fn random_trajectory(world: &World, rng: &mut Rng) -> Trajectory {
    let start = (0..10).map(|_| world.configuration(rng)).find(|values| world.distance(values, 1.0) > 0.03);
    let start = start.unwrap_or_else(|| world.configuration(rng));
    let (scale, count) = (rng.pick(&[0.03, 0.2, 0.6]), rng.pick(&[2, 3, 8]));
    let mut step = || Vec::from_iter(world.configuration(rng).iter().map(|value| scale * value));
    let mut states = Vec::from_iter((0..count).map(|_| [step(), step(), step()]));
    states[0][0].fill(0.0);
    states
        .iter_mut()
        .for_each(|state| state[0].iter_mut().zip(&start).for_each(|(value, start)| *value += start));
    if count == 8 {
        let points = Vec::from_iter(states.iter().map(|state| &state[0]));
        return Trajectory::from_b_spline(7, [[0.0; 8], [1.0; 8]].as_flattened(), &points).unwrap();
    }
    let (times, is_quintic) = (random_times(rng, count), rng.below(2) == 0);
    let waypoints = states.iter().zip(times).map(|([q, v, a], time)| {
        Waypoint::new(time, q).with_velocities(v).with_accelerations(if is_quintic { a } else { &[] })
    });
    Trajectory::new(&Vec::from_iter(waypoints)).unwrap()
}

fn least_sampled(world: &World, trajectory: &Trajectory, end: f64, limit: f64) -> f64 {
    let start = trajectory.times()[0];
    let times = (0..=SAMPLES).map(|sample| start + (end - start) * f64::from(sample) / f64::from(SAMPLES));
    times.fold(limit, |least, time| world.distance(&trajectory.at(time), least))
}

fn is_untested(world: &World, trajectory: &Trajectory) -> bool {
    world.distance(&trajectory.at(0.0), f64::INFINITY) == f64::INFINITY
}

#[test]
fn sampling_finds_no_contact_before_the_one_reported() {
    let (free, hits) = (Cell::new(0), Cell::new(0));
    for_seeds(120, |rng| {
        let mut world = World::random(rng);
        let (trajectory, required) = (random_trajectory(&world, rng), rng.pick(&[0.0, 0.0, 0.02]));
        if is_untested(&world, &trajectory) {
            return;
        }
        world.checker.require_clearance(required).unwrap();
        let (outcome, times) = (world.checker.check_trajectory(&trajectory).unwrap(), trajectory.times());
        assert_eq!(world.checker.is_trajectory_free(&trajectory).unwrap(), outcome.is_free());
        free.set(free.get() + u32::from(outcome.is_free()));
        let end = match outcome {
            Outcome::Free => times[times.len() - 1],
            Outcome::Contact(contact) => {
                let gap = world.distance(&trajectory.configuration(contact.segment, contact.time), 1.0);
                assert!(gap <= required + 1e-6, "{gap} {contact:?}");
                hits.set(hits.get() + u32::from(contact.time > 0.0));
                trajectory.time(contact.segment, contact.time)
            }
            Outcome::Undecided { .. } => panic!("{outcome:?}"),
        };
        assert!(end == times[0] || least_sampled(&world, &trajectory, end, required + 1e-3) > required);
    });
    assert!(free.get() > 20 && hits.get() > 15, "{free:?} {hits:?}");
}

/// A sample proves that the trajectory comes this near. Requiring just that much leaves a brief graze to be found.
#[test]
fn every_method_finds_the_slightest_graze_and_the_least_clearance() {
    for_seeds(80, |rng| {
        let mut world = World::random(rng);
        let trajectory = random_trajectory(&world, rng);
        let least = least_sampled(&world, &trajectory, *trajectory.times().last().unwrap(), 10.0);
        if least <= 0.0 || least == 10.0 {
            return;
        }
        let found = world.checker.trajectory_clearance(&trajectory, 1e-4).unwrap().unwrap();
        assert!(found.lower <= least && found.distance - found.lower <= 1e-4, "{least} {found:?}");
        world.checker.require_clearance(least + 1e-9).unwrap();
        for bounds in [Bounds::Taylor, Bounds::Chord, Bounds::Intervals, Bounds::Speed] {
            world.checker.set_method(Method::new().bounds(bounds));
            assert!(!world.checker.check_trajectory(&trajectory).unwrap().is_free(), "{bounds:?}");
        }
    });
}
