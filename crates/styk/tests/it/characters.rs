//! The character mover, against courses whose outcome is known, and on long random walks.

use styk::{Character, Mesh, Moved, Pose, Scene, Shape};
use styk_oracle::{Rng, meshes};

use crate::checks::{assert_near, for_seeds};
use crate::vectors::{length, minus};

/// Of a body that is 1.8 high.
const SKIN: f64 = 0.009;
const STANDING: f64 = 0.9 + SKIN;

/// What gravity adds in one frame.
const FALL: f64 = 9.81 / 3600.0;

fn at<const D: usize>(position: [f64; D]) -> Pose<D> {
    Pose::at(position).unwrap()
}

/// A point of the upright plane through the x axis.
fn side<const D: usize>(x: f64, height: f64) -> [f64; D] {
    std::array::from_fn(|axis| if axis == 0 { x } else { height * f64::from(axis == D - 1) })
}

fn players<const D: usize>() -> [Shape<D>; 2] {
    let half = std::array::from_fn::<_, D, _>(|axis| if axis == D - 1 { 0.9 } else { 0.3 });
    [Shape::capsule(0.3, 0.6).unwrap(), Shape::cuboid(half).unwrap()]
}

fn scene_of<const D: usize>(shapes: impl IntoIterator<Item = Shape<D>>) -> Scene<D> {
    let mut scene = Scene::new();
    for shape in shapes {
        scene.insert(shape, Pose::IDENTITY).unwrap();
    }
    scene
}

/// Ground with this profile of x and height: as an outline, as a mesh, and as a body under each stretch.
fn courses(profile: &[[f64; 2]]) -> (Scene<2>, [Scene; 2]) {
    let vertices = profile.iter().flat_map(|&[x, z]| [[x, -50.0, z], [x, 50.0, z]]).collect();
    let quads = (0..profile.len() as u32 - 1)
        .flat_map(|i| [[2 * i, 2 * i + 2, 2 * i + 3], [2 * i, 2 * i + 3, 2 * i + 1]]);
    let block = |ends: &[[f64; 2]]| {
        Shape::hull(
            ends.iter()
                .flat_map(|&[x, z]| [[x, -50.0, z], [x, 50.0, z], [x, -50.0, -99.0], [x, 50.0, -99.0]]),
        )
        .unwrap()
    };
    let (mesh, blocks) = (
        Mesh::new(vertices, quads.collect()).unwrap(),
        profile.windows(2).filter(|ends| ends[0][0] < ends[1][0]),
    );
    (
        scene_of([Shape::polyline(profile.iter().copied()).unwrap()]),
        [scene_of([mesh.into()]), scene_of(blocks.map(block))],
    )
}

fn step<const D: usize>(scene: &Scene<D>, player: &Shape<D>, pose: Pose<D>, by: [f64; D]) -> Moved<D> {
    let moved = Character::new().move_and_slide(scene.view(), player.at(pose), by).unwrap();
    let is_clear = !scene.view().any_within(player.at(moved.pose), 0.98 * SKIN).unwrap();
    assert!(is_clear && !moved.is_stuck, "{player:?} from {pose:?} by {by:?}: {moved:?}");
    moved
}

/// Where each player ends on each form of a course, after trying to walk `distance` from x = 0 with its feet on the ground.
fn ends(profile: &[[f64; 2]], distance: f64, frames: u32) -> Vec<[f64; 2]> {
    fn walk<const D: usize>(scene: &Scene<D>, speed: f64, frames: u32) -> [[f64; 2]; 2] {
        players().map(|player| {
            let end = (0..frames).fold(at(side(0.0, 0.9)), |pose, _| {
                let moved = step(scene, &player, pose, side(speed, -FALL));
                assert!(moved.ground.is_some(), "{player:?} left the ground after {pose:?}");
                moved.pose
            });
            [end.position()[0], end.position()[D - 1] - STANDING]
        })
    }
    let ((outline, [mesh, blocks]), speed) = (courses(profile), distance / f64::from(frames));
    [walk(&outline, speed, frames), walk(&mesh, speed, frames), walk(&blocks, speed, frames)].concat()
}

#[track_caller]
fn assert_ends(ends: &[[f64; 2]], expected: [f64; 2], within: [f64; 2]) {
    for end in ends {
        (0..2).for_each(|axis| assert_near(end[axis], expected[axis], within[axis], &ends));
    }
}

#[test]
fn stairs_are_climbed_and_descended_and_ledges_are_not() {
    for_seeds(8, |rng| {
        let (rise, frames) = (rng.between(0.1, 0.33) * rng.pick(&[1.0, 1.0, -1.0]), rng.pick(&[5, 40, 150]));
        let stairs =
            (0..4).flat_map(|i| [0, 1].map(|up| [1.0 + 0.4 * f64::from(i), rise * f64::from(i + up)]));
        let profile = Vec::from_iter([[-9.0, 0.0]].into_iter().chain(stairs).chain([[9.0, 4.0 * rise]]));
        assert_ends(&ends(&profile, 4.0, frames), [4.0, 4.0 * rise], [0.01, 1e-3]);
        let ledge = rng.between(0.38, 1.0);
        let profile = [[-9.0, 0.0], [1.0, 0.0], [1.0, ledge], [9.0, ledge]];
        assert_ends(&ends(&profile, 2.0, frames), [0.7 - SKIN, 0.0], [1e-3; 2]);
    });
}

#[test]
fn gentle_slopes_are_walked_at_full_speed_and_steep_ones_are_walls() {
    for_seeds(8, |rng| {
        let hill = |degrees: f64| {
            let top = 2.0 * degrees.to_radians().tan();
            ([[-9.0, 0.0], [1.0, 0.0], [3.0, top], [9.0, top]], top)
        };
        let ((gentle, top), frames) = (hill(rng.between(-48.0, 48.0)), rng.pick(&[5, 40, 150]));
        assert_ends(&ends(&gentle, 4.0, frames), [4.0, top], [1e-3; 2]);
        assert_ends(&ends(&hill(rng.between(53.0, 85.0)).0, 4.0, frames), [0.78, 0.0], [0.1, 1e-3]);
    });
}

#[test]
fn it_stands_on_a_gentle_slope_and_slides_down_a_steep_one() {
    for (top, stays) in [(8.0, true), (16.0, false)] {
        for (scene, player) in
            courses(&[[-50.0, 0.0], [-5.0, 0.0], [5.0, top], [9.0, top]]).1.iter().zip(players())
        {
            let end = (0..200)
                .fold(at([0.0, 0.0, top]), |pose, _| step(scene, &player, pose, [0.0, 0.0, -0.3]).pose);
            let [x, _, z] = end.position();
            assert!(if stays { x == 0.0 && z < 5.3 } else { x < -5.0 && z < 0.91 }, "{end:?}");
        }
    }
}

#[test]
fn it_slides_along_a_wall_stops_in_a_corner_and_meets_a_ceiling() {
    let planes =
        [([0.0, 0.0, 1.0], 0.0), ([-1.0, 0.0, 0.0], 1.0), ([0.0, -1.0, 0.0], 5.0), ([0.0, 0.0, -1.0], 3.0)];
    let mut scene = Scene::new();
    let ids = planes.map(|(normal, off)| {
        scene.insert(Shape::half_space(normal).unwrap(), at(normal.map(|x| -x * off))).unwrap()
    });
    for player in [&players()[..], &[Shape::cylinder(0.3, 0.9).unwrap()]].concat() {
        let go = |by| step(&scene, &player, at([0.0, 0.0, 0.9]), by);
        let ends = [
            ([3.0, 2.0, 0.0], [0.691, 2.0, STANDING]),
            ([900.0, 700.0, -5.0], [0.691, 4.691, STANDING]),
            ([0.0, 1.0, 9.0], [0.0, 1.0, 2.091]),
        ];
        for (by, end) in ends {
            assert_near(length(minus(go(by).pose.position(), end)), 0.0, 1e-3, &go(by));
        }
        assert_eq!(go([3.0, 2.0, 0.0]).wall.map(|wall| wall.body), Some(ids[1]));
        assert_eq!(
            (go([0.0, 0.0, 9.0]).ceiling.map(|it| it.body), go([0.0, 0.0, 0.1]).ground),
            (Some(ids[3]), None)
        );
    }
}

#[test]
fn it_gets_out_of_overlaps_or_says_that_it_cannot() {
    let (_, scenes) = courses(&[[-9.0, 0.0], [1.0, 0.0], [1.0, 5.0], [9.0, 5.0]]);
    for (scene, player) in scenes.iter().flat_map(|scene| players().map(|player| (scene, player))) {
        let moved = step(scene, &player, at([0.8, 0.0, 0.7]), [0.0; 3]);
        assert_near(length(minus(moved.pose.position(), [0.7, 0.0, 0.9])), 0.0, 2.0 * SKIN, &moved);
    }
    let vice = scene_of([1.0, -1.0].map(|up| Shape::half_space([0.0, up]).unwrap()));
    let run = |character: Character<2>| character.move_and_slide(vice.view(), &players()[0], [1.0, 0.0]);
    assert!(run(Character::new()).is_ok_and(|moved| moved.is_stuck && moved.pose == Pose::IDENTITY));
    assert!(run(Character::new().up([0.0; 2])).is_err() && run(Character::new().skin(0.0)).is_err());
}

#[test]
fn any_direction_can_be_up() {
    let (scene, player) =
        (scene_of([Shape::half_space([0.0, 1.0, 0.0]).unwrap()]), Shape::ball(0.9).unwrap());
    let moved = Character::new()
        .up([0.0, 2.0, 0.0])
        .move_and_slide(scene.view(), player.at(at([0.0, 2.0, 0.0])), [1.0, -5.0, 3.0])
        .unwrap();
    assert!(
        moved.ground.is_some() && length(minus(moved.pose.position(), [1.0, STANDING, 3.0])) < 1e-3,
        "{moved:?}"
    );
}

#[test]
fn it_stands_for_ten_minutes_on_16_km_of_terrain() {
    let rng = &mut Rng::new(1);
    let heights = Vec::from_iter((0..65 * 65).map(|_| rng.between(0.0, 90.0)));
    let scene = scene_of([Shape::height_field(&heights, 65, [250.0; 2]).unwrap()]);
    for player in players() {
        let landed = step(&scene, &player, at([7001.0, 6543.0, 99.0]), [0.0, 0.0, -999.0]);
        let end =
            (0..10 * 60 * 60).fold(landed, |moved, _| step(&scene, &player, moved.pose, [0.0, 0.0, -FALL]));
        assert!(end.ground.is_some() && end.pose == landed.pose, "{landed:?} {end:?}");
    }
}

/// No slope here is too steep and no step too high, so every frame must go the whole way.
#[test]
fn a_walk_of_100_000_frames_neither_snags_nor_sinks() {
    let height = |x: f64, y: f64| 0.6 * (0.5 * x).sin() * (0.4 * y).cos() + 0.05 * (3.0 * x + 2.0 * y).sin();
    let (vertices, triangles) = meshes::grid(48);
    let rounded = |point: [f64; 3]| point.map(|x| f64::from(x as f32));
    let mesh = |lift: &dyn Fn(f64, f64) -> f64| {
        let vertices =
            vertices.iter().map(|&[x, y, _]| rounded([12.0 * x, 12.0 * y, lift(12.0 * x, 12.0 * y)]));
        Shape::from(Mesh::new(vertices.collect(), triangles.clone()).unwrap())
    };
    let heights =
        Vec::from_iter((0..49 * 49).map(|i| height(0.5 * f64::from(i % 49), 0.5 * f64::from(i / 49))));
    let cells = (-48..48).flat_map(|x| (-48..48).map(move |y| (x, y))).flat_map(|(x, y)| {
        let top = (3.0 * (0.08 * f64::from(x)).sin() + 0.04 * f64::from(y)).floor() as i32;
        [[x, y, top - 1], [x, y, top]]
    });
    let grounds = [
        mesh(&height),
        mesh(&|x, y| 0.31 * x + 0.17 * y),
        Shape::height_field(&heights, 49, [0.5; 2]).unwrap(),
        Shape::voxels(cells, 0.25).unwrap(),
    ];
    let scenes = grounds.map(|ground| scene_of([ground]));
    for_seeds(400, |rng| {
        let (scene, player) = (
            &scenes[rng.below(4)],
            rng.pick(&[&players()[..], &[Shape::cylinder(0.3, 0.9).unwrap()]].concat()),
        );
        let mut pose = step(scene, &player, at([6.0, 6.0, 9.0]), [0.0, 0.0, -20.0]).pose;
        for _ in 0..5 {
            let ([x, y, _], goal) = (pose.position(), rng.point::<2>(4.0).map(|x| x + 6.0));
            let by = [(goal[0] - x) / 50.0, (goal[1] - y) / 50.0];
            for _ in 0..50 {
                let moved = step(scene, &player, pose, [by[0], by[1], -FALL]);
                let [x, y, _] = minus(moved.pose.position(), pose.position());
                let is_whole = length(minus([x, y], by)) <= 0.01 * length(by);
                assert!(is_whole && moved.ground.is_some(), "{player:?} from {pose:?} by {by:?}: {moved:?}");
                pose = moved.pose;
            }
        }
    });
}
