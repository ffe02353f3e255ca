//! Hulls as an engine uses them: sides that are flat only to rounding, boxes in a scene, and memory.

use styk::{Pose, Query, Scene, Shape};
use styk_oracle::Rng;

use crate::checks::{assert_near, for_seeds};
use crate::masses::turned;

#[test]
fn a_prism_in_single_precision_rests_on_its_whole_side() {
    for_seeds(200, |rng| {
        let (turn, sides, size) = (turned(rng, 1.0), rng.pick(&[4, 4, 6, 12]), rng.pick(&[1e-3, 1.0, 50.0]));
        let turn = turn.with_position(turn.position().map(|x| x * size)).unwrap();
        let corner = |at: u32| {
            let (sin, cos) = (std::f64::consts::TAU * f64::from(at / 2) / f64::from(sides)).sin_cos();
            turn.transform([size * cos, size * sin, size * f64::from(at % 2)]).map(|x| f64::from(x as f32))
        };
        let (hull, floor) = (Shape::hull((0..2 * sides).map(corner)).unwrap(), [9.0 * size; 3]);
        let floor = Shape::cuboid(floor).unwrap();
        let below = Pose::at([0.0, 0.0, -8.999 * size]).unwrap();
        let (a, b, mut found) = (floor.at(below), hull.at(turn.inverse().unwrap()), Vec::new());
        Query::new().accuracy(1e-4 * size).contacts_into(a, b, &mut found).unwrap();
        let points = Vec::from_iter(found[0].contacts().iter().map(|it| it.point_b));
        assert_eq!(points.len(), 4, "{found:?}");
        found[0].contacts().iter().for_each(|it| assert_near(it.distance, -1e-3 * size, 1e-6 * size, &found));
        // The centre is well inside them: some point lies far out in every direction.
        for (sin, cos) in (0..16).map(|step| (0.4 * f64::from(step)).sin_cos()) {
            assert!(points.iter().any(|it| it[0] * cos + it[1] * sin > 0.45 * size), "{found:?}");
        }
    });
}

#[test]
fn a_turned_hull_has_its_least_box_in_a_scene() {
    for_seeds(40, |rng| {
        let (count, pose) = (rng.pick(&[5, 30, 200]), turned(rng, 5.0));
        let points = Vec::from_iter((0..count).map(|_| rng.direction::<3>()));
        let heights = points.iter().map(|&point| pose.transform(point)[2]);
        let (top, mut scene) = (heights.fold(f64::MIN, f64::max) + 0.1, Scene::new());
        scene.insert(Shape::hull(points).unwrap().with_margin(0.1).unwrap(), pose).unwrap();
        let lid = scene.insert(Shape::cuboid([20.0, 20.0, 0.0]).unwrap(), Pose::IDENTITY).unwrap();
        for (above, pairs) in [(0.0, 1), (1e-3, 0)] {
            scene.set_pose(lid, Pose::at([0.0, 0.0, top + above]).unwrap()).unwrap();
            assert_eq!(scene.candidate_pairs(0.0).unwrap().len(), pairs);
        }
    });
}

pub fn bytes_kept<T>(make: impl FnOnce() -> T + Send) -> i64 {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let mut kept = None;
        allocation_counter::measure(|| kept = Some(make())).bytes_current
    })
}

#[test]
fn hulls_and_bodies_are_small() {
    let rng = &mut Rng::new(5);
    let points = Vec::from_iter((0..100).map(|_| rng.direction::<3>()));
    let hull = bytes_kept(|| [(); 100].map(|()| Shape::hull(points.iter().copied()).unwrap())) / 100;
    let mut body = |sizes: u32| {
        bytes_kept(|| {
            let mut scene = Scene::new();
            for at in 0..10_000 {
                let shape = Shape::cuboid([0.5 + 1e-5 * f64::from(at % sizes); 3]).unwrap();
                scene.insert(shape, turned(rng, 50.0)).unwrap();
            }
            scene.refresh();
            scene
        }) / 10_000
    };
    let (alike, distinct) = (body(10), body(10_000));
    println!("a hull takes {hull} B, and a body {alike} B, or {distinct} B with a shape of its own");
    assert!(hull <= 29_000 && alike <= 350 && distinct <= 600);
}
