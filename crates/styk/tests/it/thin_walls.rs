//! Thin-walled parts under a `touch` that is more than their walls are thick. Lengths are millimetres.

use std::f64::consts::FRAC_1_SQRT_2;

use styk::clash::{Check, Kind, Motion, PairLengths};
use styk::{Mesh, Pose, Shape};
use styk_oracle::Rng;

use crate::checks::{assert_near, for_seeds};
use crate::clashes::{Point, at, block, random_pose};
use crate::fits::{angles, exported, joined, moved, swept};

const TOUCH: f64 = 10.0;

/// From along z to along y.
fn across(position: Point) -> Pose {
    Pose::<3>::from_quaternion_xyzw(position, [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2]).unwrap()
}

fn tube(rng: &mut Rng, [bore, radius]: [f64; 2], half: f64) -> Mesh {
    let profile = [[bore, -half], [radius, -half], [radius, half], [bore, half]];
    swept(&profile, &angles(16 + rng.below(32) as u32, rng.between(0.0, 1.0)), |_| 1.0)
}

/// An I-beam along z, 200 high in x and 100 wide, of three plates.
fn beam(wall: f64) -> Mesh {
    let flange =
        |side: f64| moved(&block([wall / 2.0, 50.0, 500.0]), at([side * (100.0 - wall / 2.0), 0.0, 0.0]));
    joined([flange(-1.0), flange(1.0), block([100.0 - wall, wall / 2.0, 500.0])])
}

#[track_caller]
fn expect(rng: &mut Rng, own: &Mesh, other: &Mesh, pose: Pose, kind: Kind) {
    let found = exported(rng, Check::new().touch(TOUCH), [own.clone(), moved(other, pose)]).unwrap();
    assert_eq!(found.kind, kind, "{pose:?}: {found:?}");
    assert!(found.depth.is_none_or(|depth| depth > TOUCH), "{found:?}");
}

#[test]
fn beams_that_pass_through_each_other_clash() {
    for_seeds(4, |rng| {
        let (beam, poke) = (beam(rng.between(1.0, 6.0)), rng.between(1.0, 9.0));
        let height = rng.between(20.0, 150.0);
        for pose in [across([0.0; 3]), across([height, 0.0, 30.0]), at([0.0, 30.0, 200.0])] {
            expect(rng, &beam, &beam, pose, Kind::Clash);
        }
        for pose in [
            across([200.0 - poke, 0.0, 0.0]),
            across([0.0, 550.0 - poke, 0.0]),
            at([0.0, 0.0, 1000.0 - poke]),
        ] {
            expect(rng, &beam, &beam, pose, Kind::Touch);
        }
    });
}

#[test]
fn tubes_clash_unless_they_graze_or_fit() {
    for_seeds(2, |rng| {
        let (wall, poke) = (rng.between(0.5, 3.0), rng.between(1.0, 8.0));
        let pipe = tube(rng, [50.0 - wall, 50.0], 200.0);
        expect(rng, &pipe, &pipe, across([40.0, 0.0, 0.0]), Kind::Clash);
        expect(rng, &pipe, &pipe, across([100.0 - poke, 0.0, 0.0]), Kind::Touch);
        let sleeve = tube(rng, [50.0 - wall / 2.0, 50.0 + wall], 60.0);
        expect(rng, &pipe, &sleeve, Pose::IDENTITY, Kind::Touch);
        let tight_plate = tube(rng, [50.0 - poke, 150.0], 1.0);
        expect(rng, &pipe, &tight_plate, Pose::IDENTITY, Kind::Touch);
        let tighter_plate = tube(rng, [20.0, 150.0], 1.0);
        expect(rng, &pipe, &tighter_plate, Pose::IDENTITY, Kind::Clash);
    });
}

#[test]
fn a_rod_or_a_plate_through_a_plate_has_the_depth_of_its_way_out() {
    for_seeds(3, |rng| {
        let (whole, beyond) = (random_pose(rng, 100.0), rng.between(15.0, 40.0));
        let plates: [Shape; 2] =
            [block([200.0, 200.0, 1.0]).into(), Shape::cuboid([200.0, 200.0, 1.0]).unwrap()];
        let others = [
            block([1.0, 60.0, 100.0]).into(),
            Shape::cuboid([1.0, 60.0, 100.0]).unwrap(),
            Shape::cylinder(3.0, 100.0).unwrap(),
        ];
        let press_fit = |_, _, lengths: &mut PairLengths| lengths.press_fit = TOUCH;
        for (plate, other) in plates.iter().flat_map(|plate| others.iter().map(move |it| (plate, it))) {
            let found = |check: Check, depth: f64| {
                let pose = whole.compose(&at([10.0, 20.0, 101.0 - depth])).unwrap();
                check.run(&[(plate.clone(), whole), (other.clone(), pose)]).unwrap().remove(0)
            };
            for check in [Check::new().touch(TOUCH), Check::new().each_pair(&press_fit)] {
                assert_near(found(check, beyond).depth.unwrap(), beyond, 0.1, &(plate, other));
                assert!(found(check, 8.0).depth.is_none_or(|depth| depth <= 8.0));
            }
        }
    });
}

#[test]
fn a_coarse_bowl_may_poke_through_a_plate_but_not_be_cut_by_it() {
    for_seeds(4, |rng| {
        let (wall, poke) = (rng.between(0.5, 2.0), rng.between(3.0, 9.0));
        let at_step = |radius: f64, step: i32| {
            let (sin, cos) = (0.45 * f64::from(step)).sin_cos();
            [radius * sin, -radius * cos]
        };
        let (outside, inside) =
            ([0, 1, 2, 3].map(|it| at_step(100.0, it)), [3, 2, 1, 0].map(|it| at_step(100.0 - wall, it)));
        let bowl =
            swept(&[outside, inside].concat(), &angles(14, 0.0), |angle| 1.0 + 0.1 * angle.sin().powi(2));
        expect(rng, &bowl, &block([200.0, 200.0, 0.5]), at([0.0, 0.0, poke - 100.5]), Kind::Touch);
        let blade = block([200.0, 0.25, 200.0]);
        expect(rng, &bowl, &blade, at([0.0, 17.0, 0.0]), Kind::Clash);
        // The walls are thinner than the bowl's chord error.
        let found = exported(rng, Check::new(), [bowl, moved(&blade, at([0.0, 17.0, 0.0]))]);
        assert_eq!(found.unwrap().kind, Kind::Clash);
    });
}

#[test]
fn a_gap_that_keeps_the_clearance_is_no_touch() {
    for_seeds(2, |rng| {
        for (gap, kind) in [(-1.0, Some(Kind::Touch)), (4.9, Some(Kind::Touch)), (5.1, None), (9.0, None)] {
            let pair = [tube(rng, [20.0, 50.0], 50.0), tube(rng, [50.0 + gap, 90.0], 30.0)];
            assert_eq!(exported(rng, Check::new().touch(TOUCH).clearance(5.0), pair).map(|it| it.kind), kind);
        }
    });
}

#[test]
fn a_thin_part_that_moves_is_stopped_by_a_thin_one_and_by_nothing_else() {
    for_seeds(4, |rng| {
        let (wall, poke, whole) = (rng.between(0.2, 1.5), rng.between(1.0, 8.0), random_pose(rng, 100.0));
        let stop = |fixed: Point, moving: Point, height: f64| {
            let start = whole.compose(&at([-200.0, 0.0, fixed[2] + moving[2] + height])).unwrap();
            let [from, to] = [[0.0; 3], [400.0, 0.0, 0.0]].map(|it| whole.transform(it));
            let slide = Motion::slide([0, 1, 2].map(|axis| to[axis] - from[axis])).unwrap();
            Check::new()
                .touch(TOUCH)
                .run_moving(&[(block(fixed), whole), (block(moving), start)], &[1], &slide)
                .unwrap()
        };
        let (sheet, blade) = ([90.0, 90.0, wall], [20.0, wall, 40.0]);
        assert_eq!(stop(sheet, [20.0, 20.0, wall], rng.between(0.1, 5.0)), None);
        assert_eq!(stop([90.0; 3], blade, -poke), None);
        // The blade's edge is past the sheet by more than `touch`.
        for beyond in [10.5 + poke / 4.0, 30.0] {
            let stop = stop(sheet, blade, -beyond).unwrap();
            assert!(stop.clash.is_some() && 400.0 * stop.free_until <= 90.0 + 1.1 * TOUCH, "{stop:?}");
        }
    });
}

#[test]
fn an_overlap_just_deeper_than_touch_clashes() {
    for_seeds(12, |rng| {
        let (tilt, touch) = (random_pose(rng, 0.0), rng.between(0.05, 0.5));
        let cube = moved(&block([5.0; 3]), tilt);
        let lowest = cube.vertices().iter().map(|it| it[2]).fold(0.0, f64::min);
        let ball = Shape::ball(5.0).unwrap();
        let shapes: [(Shape, f64); 3] = [(cube.into(), -lowest), (block([5.0; 3]).into(), 5.0), (ball, 5.0)];
        for ((shape, height), share) in
            shapes.iter().flat_map(|it| [0.97, 1.0, 1.002, 1.03].map(|share| (it, share)))
        {
            let floor = (block([30.0; 3]).into(), at([0.0, 0.0, -30.0]));
            let parts = [floor, (shape.clone(), at([1.0, 2.0, height - share * touch]))];
            let found = Check::new().touch(touch).run(&parts).unwrap().remove(0);
            assert_eq!(found.kind == Kind::Clash, share > 1.0, "{share}: {found:?}");
        }
    });
}
