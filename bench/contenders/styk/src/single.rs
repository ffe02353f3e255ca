//! One body. A ray gives its time or -1, a point its distance from the body, and a hull the width of its box.

use std::hint::black_box;
use std::time::Instant;

use protocol::{Arrays, serve_queries};
use styk::{Pose, Ray, RayHit, Scene, Shape};

fn build(job: &Arrays) -> Shape {
    match job.rows::<3>("a.cloud") {
        Some(points) => Shape::point_cloud(points.iter().copied(), 0.0).expect("valid points"),
        None => match (crate::contacts::shape(job, "a"), job.get("is-solid")) {
            (shape, Some(_)) => shape.as_mesh().expect("a mesh").clone().solid().into(),
            (shape, None) => shape,
        },
    }
}

pub fn serve(task: &str, job: &Arrays) {
    let pose = job.rows("pose").map_or(Pose::IDENTITY, |rows| crate::contacts::pose(&rows[0]));
    let (points, builds) = (job.rows::<3>("points").unwrap_or_default(), [(); 4096]);
    let distance = |shape: &Shape, point: &[f64; 3]| {
        black_box(&styk::project(shape.at(pose), *point)).as_ref().map_or(f64::NAN, |it| it.distance.max(0.0))
    };
    match (task, build(job)) {
        ("single-ray", shape) => serve_rays(job, &shape, pose),
        ("single-project", shape) => serve_queries(points, |point| distance(&shape, point)),
        ("single-construct", _) => serve_queries(&builds, |()| distance(&build(job), &points[0])),
        ("single-mass", shape) => serve_queries(&builds, |()| {
            let found = black_box(&shape).mass_properties(1.0).expect("a mass");
            let inertia = *black_box(&found.inertia());
            found.mass + inertia[0][0] + inertia[1][1] + inertia[2][2]
        }),
        ("single-scale", shape) => {
            let factors = job.rows::<3>("factors").expect("factors")[0];
            serve_queries(&builds, |()| {
                distance(&black_box(&shape).scaled(factors).expect("a shape"), &points[0])
            })
        }
        _ => serve_queries(&builds, |()| {
            build(job).local_bounds().map_or(f64::NAN, |[low, high]| high[0] - low[0])
        }),
    }
}

fn serve_rays(job: &Arrays, shape: &Shape, pose: Pose) {
    let ray = |&[x, y, z, towards @ ..]: &[f64; 6]| Ray::new([x, y, z], towards).expect("a valid ray");
    let rays = Vec::from_iter(job.rows("rays").expect("rays").iter().map(ray));
    let time = |hit: &Option<RayHit>| black_box(hit).as_ref().map_or(-1.0, |hit| hit.time);
    if job.get("is-scene").is_some() {
        let mut scene = Scene::new();
        for &[x, y, z, at @ ..] in job.rows::<6>("a.boxes").expect("boxes") {
            scene
                .insert(Shape::cuboid([x, y, z]).expect("sizes"), Pose::at(at).expect("a place"))
                .expect("room");
        }
        serve_queries(&rays, |ray| time(&scene.raycast(ray).map(|it| it.1)));
    } else if job.get("is-batch").is_some() {
        protocol::serve(|count| {
            let start = Instant::now();
            let hits = styk::batch::raycast(shape.at(pose), &rays[..count]);
            Arrays::default()
                .with("seconds", [start.elapsed().as_secs_f64()])
                .with("answers", hits.iter().map(time))
        });
    } else {
        serve_queries(&rays, |ray| time(&styk::raycast(shape.at(pose), ray)));
    }
}
