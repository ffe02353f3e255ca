//! Hinges and sliding pins, tessellated and saved in single precision, against the closed forms of their stops.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use styk::clash::{Axis, Check, Kind, Motion, Rounding, Stop};
use styk::{Mesh, Pose, Shape};
use styk_oracle::Rng;

use crate::checks::{assert_near, for_seeds};
use crate::clashes::{at, block, cup, random_pose};
use crate::cut_fits::pierced;
use crate::fits::{angles, any_fit, arc, hub, joined, moved, shaft, swept};
use crate::rims::grooved;

#[derive(Clone, Copy)]
enum Along {
    Turn(f64),
    Slide([f64; 3]),
}

/// With 16 to 96 facets, at any phase.
fn turned(rng: &mut Rng, profile: &[[f64; 2]]) -> Mesh {
    swept(profile, &angles(16 + rng.below(81) as u32, rng.between(0.0, TAU)), |_| 1.0)
}

fn post(rng: &mut Rng, radius: f64, half_length: f64, place: [f64; 3]) -> Mesh {
    moved(&turned(rng, &shaft(radius, half_length)), at(place))
}

/// The first part moves, about z if it turns.
fn stop(rng: &mut Rng, meshes: &[Mesh], along: Along) -> Option<Stop> {
    let (baked, whole) = (random_pose(rng, 20.0), random_pose(rng, 1000.0));
    let parts = Vec::from_iter(meshes.iter().map(|mesh| {
        let vertices = mesh.vertices().iter().map(|&it| baked.transform(it).map(|x| f64::from(x as f32)));
        (Mesh::new(vertices.collect(), mesh.triangles().to_vec()).unwrap(), whole)
    }));
    let both = whole.compose(&baked).unwrap();
    let direction = |local: [f64; 3]| both.with_position([0.0; 3]).unwrap().transform(local);
    let motion = match along {
        Along::Turn(angle) => Motion::turn(both.position(), direction([0.0, 0.0, 1.0]), angle),
        Along::Slide(displacement) => Motion::slide(direction(displacement)),
    };
    Check::new().run_moving(&parts, &[0], &motion.unwrap()).unwrap()
}

/// Both the proof and the clash are within `error` of where the true surfaces meet, and the clash is not before it.
#[track_caller]
fn expect(stop: Option<Stop>, extent: f64, expected: f64, error: f64) -> Stop {
    let stop = stop.unwrap_or_else(|| panic!("free, but it stops at {expected}"));
    let (time, finding) = stop.clash.clone().unwrap_or_else(|| panic!("{stop:?}, not {}", expected / extent));
    assert_near(stop.free_until * extent, expected, error, &stop);
    assert_near(time * extent, expected + error / 2.0, error / 2.0, &stop);
    assert!(finding.kind == Kind::Clash && stop.free_until <= time);
    stop
}

#[test]
fn a_hinge_turns_until_its_leaf_meets_a_post() {
    for_seeds(12, |rng| {
        let (r, thickness, radius) = (rng.between(2.0, 8.0), rng.between(0.3, 1.0), rng.between(1.0, 4.0));
        let (arm, angle, sense) = (rng.between(20.0, 35.0), rng.between(0.5, 5.5), rng.pick(&[1.0, -1.0]));
        let leaf = moved(&block([20.0, thickness, 4.0]), at([20.0 + 1.2 * r, 0.0, 0.0]));
        let meshes = [
            joined([turned(rng, &hub(r)), leaf]),
            turned(rng, &shaft(r, 15.0)),
            moved(&turned(rng, &hub(r)), at([0.0, 0.0, 10.0])),
            post(rng, radius, 3.0, [arm * angle.cos(), sense * arm * angle.sin(), 0.0]),
        ];
        let expected = angle - ((radius + thickness) / arm).asin();
        assert_eq!(expect(stop(rng, &meshes, Along::Turn(sense * TAU)), TAU, expected, 2e-5).parts, [0, 3]);
        assert_eq!(stop(rng, &meshes, Along::Turn(sense * expected)), None);
    });
}

#[test]
fn nominal_shafts_tapers_and_ball_seats_turn_freely() {
    for_seeds(12, |rng| {
        let r = rng.between(3.0, 50.0);
        assert_eq!(stop(&mut rng.clone(), &any_fit(rng, r, 0.0).0, Along::Turn(TAU)), None);
        let pressed = stop(&mut rng.clone(), &any_fit(rng, r, 0.01).0, Along::Turn(TAU)).unwrap();
        assert_eq!((pressed.free_until, pressed.clash.unwrap().0), (0.0, 0.0));
    });
}

#[test]
fn a_pin_slides_through_its_bore_unless_it_is_three_microns_too_thick() {
    for_seeds(12, |rng| {
        let (r, floor) = (rng.between(2.0, 20.0), rng.between(6.0, 20.0));
        let plate = moved(&block([30.0, 30.0, 1.0]), at([0.0, 0.0, -floor - 1.0]));
        for (fit, expected) in [(0.0, 12.0 + floor), (-0.003, 12.0 + floor), (0.003, 7.0)] {
            let meshes = [post(rng, r + fit, 8.0, [0.0, 0.0, 20.0]), turned(rng, &hub(r)), plate.clone()];
            expect(stop(rng, &meshes, Along::Slide([0.0, 0.0, -40.0])), 40.0, expected, 1e-3);
        }
    });
}

#[test]
fn a_graze_far_within_the_chord_error_is_found_and_a_miss_is_free() {
    for_seeds(12, |rng| {
        let (a, b) = (rng.between(3.0, 10.0), rng.between(3.0, 10.0));
        for overlap in [0.003, 0.0, -0.003] {
            let meshes = [post(rng, a, 4.0, [0.0; 3]), post(rng, b, 3.0, [25.0, a + b - overlap, 0.0])];
            let found = stop(rng, &meshes, Along::Slide([50.0, 0.0, 0.0]));
            if overlap > 0.0 {
                expect(found, 50.0, 25.0 - ((a + b).powi(2) - (a + b - overlap).powi(2)).sqrt(), 0.02);
            } else {
                assert_eq!(found, None);
            }
        }
    });
}

#[test]
fn a_pin_stops_at_the_round_end_of_its_own_size() {
    for_seeds(3, |rng| {
        let r = rng.between(3.0, 10.0);
        let half_turn = Vec::from_iter((0..=12).map(|step| -FRAC_PI_2 + PI * f64::from(step) / 12.0));
        let outline =
            [r, 2.0 * r].map(|radius| half_turn.iter().map(move |it| [radius * it.cos(), radius * it.sin()]));
        let [inner, outer] = outline.map(Vec::from_iter);
        let points = inner.iter().chain(&outer).flat_map(|&[x, y]| [[x, y, -3.0], [x, y, 3.0]]);
        let sector = |n: u32| {
            [
                [n, n + 1, n + 3, n + 2],
                [n + 26, n + 28, n + 29, n + 27],
                [n, n + 2, n + 28, n + 26],
                [n + 1, n + 27, n + 29, n + 3],
            ]
        };
        let quads = (0..12).flat_map(|step| sector(2 * step)).chain([[0, 26, 27, 1], [24, 25, 51, 50]]);
        let cradle =
            Mesh::new(points.collect(), quads.flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect());
        let meshes = [post(rng, r, 8.0, [-25.0, 0.0, 0.0]), cradle.unwrap()];
        expect(stop(rng, &meshes, Along::Slide([30.0, 0.0, 0.0])), 30.0, 25.0, 1e-3);
    });
}

#[test]
fn a_pin_off_its_axis_binds() {
    for_seeds(3, |rng| {
        // Pin and bore share an axis that is `offset` from that of the turn, so they part by 2 offset sin(θ/2).
        let (r, offset, play) = (rng.between(3.0, 10.0), 0.01, rng.between(0.002, 0.015));
        let meshes = [
            post(rng, r - play, 8.0, [offset, 0.0, 0.0]),
            moved(&turned(rng, &hub(r)), at([offset, 0.0, 0.0])),
        ];
        expect(stop(rng, &meshes, Along::Turn(PI)), PI, 2.0 * (play / (2.0 * offset)).asin(), 0.05);
    });
}

#[test]
fn shapes_that_are_no_meshes_move_too() {
    let slide = Motion::slide([0.0, 0.0, -40.0]).unwrap();
    let bush = Shape::from(swept(&hub(3.0), &angles(24, 0.1), |_| 1.0));
    let floor = (Shape::half_space([0.0, 0.0, 1.0]).unwrap(), at([0.0, 0.0, -12.0]));
    for (pin, half_length) in
        [(Shape::cylinder(3.0, 8.0), 8.0), (Shape::ball(3.0), 3.0), (Shape::cuboid([2.0; 3]), 2.0)]
    {
        let parts = [(pin.unwrap(), at([0.0, 0.0, 20.0])), (bush.clone(), Pose::IDENTITY), floor.clone()];
        expect(Check::new().run_moving(&parts, &[0], &slide).unwrap(), 40.0, 32.0 - half_length, 1e-3);
    }
    // A capsule is known to the search only roughly, so the proof ends early.
    let parts = [(Shape::capsule(2.0, 3.0).unwrap(), at([0.0, 0.0, 20.0])), floor];
    let stop = Check::new().run_moving(&parts, &[0], &slide).unwrap().unwrap();
    assert_near(40.0 * stop.clash.as_ref().unwrap().0, 27.0, 1e-3, &stop);
    assert!((26.9..27.001).contains(&(40.0 * stop.free_until)), "{stop:?}");
}

#[test]
fn what_can_be_neither_proven_nor_confirmed_is_not_free() {
    let wall = (Shape::half_space([-1.0, 0.0, 0.0]).unwrap(), at([2.0001, 0.0, 0.0]));
    let parts = [(Shape::ellipsoid([2.0, 1.0, 1.0]).unwrap(), Pose::IDENTITY), wall];
    let turn = Motion::turn([0.0; 3], [0.0, 0.0, 1.0], FRAC_PI_2).unwrap();
    assert_eq!(Check::new().run_moving(&parts, &[0], &turn).unwrap().unwrap().clash, None);
    assert!(Check::new().clearance(0.1).run_moving(&parts, &[0], &turn).is_err());
    assert!(Check::new().run_moving(&parts, &[2], &turn).is_err());
    assert!(Motion::slide([0.0; 3]).is_err() && Motion::turn([0.0; 3], [1.0; 3], 7.0).is_err());
}

#[test]
fn a_round_part_has_an_axis_and_a_pair_of_them_has_none() {
    for_seeds(8, |rng| {
        let pose = random_pose(rng, 100.0);
        let axis = Axis::of(&turned(rng, &hub(4.0)).into(), pose, Rounding::DOUBLE).unwrap();
        let ahead = [0, 1, 2].map(|it| axis.point[it] + axis.direction[it]);
        let [point, ahead] = [axis.point, ahead].map(|it| pose.inverse().unwrap().transform(it));
        assert!(point[0].hypot(point[1]) < 1e-6 && ahead[0].hypot(ahead[1]) < 1e-6, "{axis:?}");
        let pin = turned(rng, &shaft(1.0, 5.0));
        assert_eq!(
            Axis::of(&joined([moved(&pin, at([5.0, 0.0, 0.0])), pin]).into(), pose, Rounding::DOUBLE),
            None
        );
    });
    assert_eq!(Axis::of(&block([1.0; 3]).into(), Pose::IDENTITY, Rounding::DOUBLE), None);
}

/// A stepped pin's outline from its tip to its head, each of whose corners is left sharp, chamfered or rounded.
fn stepped(rng: &mut Rng, r: f64) -> Vec<[f64; 2]> {
    let mut outline = Vec::new();
    for ([x, z], sense) in
        [([r, 0.0], 1.0), ([r, 2.0 * r], -1.0), ([1.6 * r, 2.0 * r], 1.0), ([1.6 * r, 3.0 * r], -1.0)]
    {
        let [width, height] = [(); 2].map(|()| r * rng.between(0.1, 0.25));
        let mut corner = match rng.below(4) {
            0 => vec![[x, z]],
            1 => vec![[x - sense * width, z], [x, z + sense * height]],
            _ => {
                let start = -sense * FRAC_PI_2;
                arc(rng, [x - sense * width, z + sense * width], width, [start, start + FRAC_PI_2])
            }
        };
        if sense < 0.0 {
            corner.reverse();
        }
        outline.extend(corner);
    }
    outline
}

/// A pin with that outline and a head, and a block whose blind hole has the same.
fn seated(rng: &mut Rng, r: f64, outline: &[[f64; 2]]) -> [Mesh; 2] {
    let top = outline[outline.len() - 1][1];
    let pin =
        [&[[0.0, outline[0][1]]], outline, &[[2.2 * r, top], [2.2 * r, top + r], [0.0, top + r]]].concat();
    let mut hole = [&[[0.0, outline[0][1]]], outline, &[[3.0 * r, top], [3.0 * r, -r], [0.0, -r]]].concat();
    hole.reverse();
    [pin, hole]
        .map(|profile| swept(&profile, &angles(24 + rng.below(16) as u32, rng.between(0.0, TAU)), |_| 1.0))
}

#[test]
fn a_pin_with_chamfers_fillets_and_shoulders_turns_in_its_seat_and_slides_from_it_and_to_it() {
    for_seeds(3, |rng| {
        let r = rng.between(3.0, 10.0);
        let outline = stepped(rng, r);
        let [pin, seat] = seated(rng, r, &outline);
        for along in [Along::Turn(TAU), Along::Slide([0.0, 0.0, 4.0 * r])] {
            assert_eq!(stop(rng, &[pin.clone(), seat.clone()], along), None, "{outline:?}");
        }
        let raised = [moved(&pin, at([0.0, 0.0, r])), seat];
        assert_eq!(stop(rng, &raised, Along::Slide([0.0, 0.0, -r])), None, "{outline:?}");
        expect(stop(rng, &raised, Along::Slide([0.0, 0.0, -2.0 * r])), 2.0 * r, r, 1e-3);
    });
}

/// The spike is far within the chord error, at any place of a chamfer or a fillet.
#[test]
fn a_chamfer_or_a_fillet_stops_at_a_spike_only_if_that_reaches_in() {
    for_seeds(12, |rng| {
        let (r, angle, is_round) = (rng.between(3.0, 10.0), rng.between(-1.3, -0.2), rng.below(2) == 0);
        let (edge, place, normal) = if is_round {
            let normal = [angle.cos(), angle.sin()];
            (arc(rng, [r - 1.0, 1.0], 1.0, [-FRAC_PI_2, 0.0]), [r - 1.0 + normal[0], 1.0 + normal[1]], normal)
        } else {
            let share = rng.between(0.1, 0.9);
            (vec![[r - 1.0, 0.0], [r, 1.0]], [r - 1.0 + share, share], [0.5_f64.sqrt(), -(0.5_f64.sqrt())])
        };
        let profile = [&[[0.0, 0.0]], &edge[..], &[[r, 5.0], [0.0, 5.0]]].concat();
        for reach in [0.003, -0.003] {
            let point = |out: f64, along: f64, y: f64| {
                [
                    place[0] + out * normal[0] - along * normal[1],
                    y,
                    place[1] + out * normal[1] + along * normal[0] - 2.0,
                ]
            };
            let corners = vec![
                point(-reach, 0.0, 0.0),
                point(1.0, -0.1, -0.1),
                point(1.0, 0.1, -0.1),
                point(1.0, 0.0, 0.1),
            ];
            let spike = Mesh::new(corners, vec![[0, 1, 2], [0, 2, 3], [0, 3, 1], [1, 3, 2]]).unwrap();
            let pair = [turned(rng, &profile), spike];
            let found = stop(rng, &pair, Along::Slide([0.0, 0.0, -2.0]));
            if reach > 0.0 {
                expect(found, 2.0, 2.0 + reach / normal[1], 1e-3);
            } else {
                assert_eq!(found, None);
            }
        }
    });
}

#[test]
fn a_pin_with_a_groove_across_it_turns_and_slides_in_its_bore() {
    for_seeds(3, |rng| {
        let radius = rng.between(1.0, 2.5);
        let meshes = [grooved(rng, radius), turned(rng, &hub(5.0))];
        for along in [Along::Turn(TAU), Along::Slide([0.0, 0.0, 9.0])] {
            assert!(stop(rng, &meshes, along).is_none());
        }
        // What reaches into the bore is still met, by the rim that is off the axis.
        let stud = moved(&block([0.5, 0.1, 0.1]), at([5.497, 0.0, -0.3]));
        assert!(stop(rng, &[meshes[0].clone(), stud], Along::Turn(TAU)).unwrap().clash.is_some());
    });
}

#[test]
fn what_stands_into_a_bore_stops_a_round_pin() {
    for_seeds(4, |rng| {
        let half = rng.between(0.4, 0.7);
        let round = (0..=28).map(|at| (half + (TAU - 2.0 * half) * f64::from(at) / 28.0).sin_cos());
        let mut hole = Vec::from_iter(round.map(|(y, x)| [4.0 * x, 4.0 * y]));
        // A flat, or a rib whose face is a cylinder.
        let (x, y, radius) = (hole[0][0], hole[0][1], rng.between(5.0, 9.0));
        let rib = (1..8).map(|at| ((y / radius).asin() * f64::from(at - 4) / 4.0).sin_cos());
        let center = x + (radius * radius - y * y).sqrt();
        let rib = rib.map(|(sine, cosine)| [center - radius * cosine, radius * sine]);
        hole.extend(rib.take(7 * rng.below(2)));
        let meshes = [post(rng, 3.95, 3.0, [0.0, 0.0, 10.0]), pierced(&hole, 5.0, true)];
        expect(stop(rng, &meshes, Along::Slide([0.0, 0.0, -30.0])), 30.0, 2.0, 0.05);
    });
}

#[test]
fn a_ball_of_nominal_size_goes_round_its_raceway() {
    for_seeds(2, |rng| {
        let (major, minor) = (rng.between(10.0, 20.0), rng.between(1.0, 3.0));
        let mut profile = vec![[major - 5.0, -5.0], [major + 5.0, -5.0], [major + 5.0, 0.0]];
        let half = |step: i32| (f64::from(step) * PI / 12.0).sin_cos();
        profile.extend((0..=12).map(half).map(|(z, r)| [major + minor * r, -minor * z]));
        profile.push([major - 5.0, 0.0]);
        let round = (0..=12).map(half).map(|(r, z)| [(1e12 * r).round() * minor / 1e12, -minor * z]);
        let ball = moved(&swept(&Vec::from_iter(round), &angles(24, 0.0), |_| 1.0), at([major, 0.0, 0.0]));
        let race = swept(&profile, &angles(36, 0.0), |_| 1.0);
        assert_eq!(stop(rng, &[ball.clone(), race.clone()], Along::Turn(TAU)), None);
        let meshes = [moved(&ball, at([0.0, 0.0, 0.2])), moved(&race, at([0.0, 1.5, 0.0]))];
        assert!(stop(rng, &meshes, Along::Turn(TAU)).unwrap().clash.is_some());
    });
}

#[test]
fn a_part_enters_no_open_mesh_unseen() {
    for_seeds(12, |rng| {
        let ([x, y], height, half) = (rng.point::<2>(2.0), rng.between(1.0, 3.0), rng.between(0.1, 1.0));
        let (cup, grain) = (cup(), moved(&block([half; 3]), at([x, y, 5.0 + half + height])));
        let travel = height + rng.between(0.1, 5.0);
        let (parts, way) = match rng.below(2) {
            0 => ([grain, cup.clone()], -1.0),
            _ => ([cup.clone(), grain], 1.0),
        };
        let found = stop(rng, &parts, Along::Slide([0.0, 0.0, way * travel])).expect("it ends inside");
        assert_near(found.free_until * travel, height, 1e-3, &found);
        assert!(found.clash.is_some(), "{found:?}");
        assert_eq!(stop(rng, &parts, Along::Slide([0.0, 0.0, way * 0.99 * height])), None);
        let lid = moved(&block([6.0, 6.0, half]), at([9.0, y, 5.0 + half]));
        assert_eq!(stop(rng, &[lid, cup], Along::Slide([-9.0, 0.0, 0.0])), None);
    });
}
