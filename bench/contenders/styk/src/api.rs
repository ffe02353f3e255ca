//! A line for each public call that no other workload covers.

use std::fmt::Debug;
use std::hint::black_box;

use protocol::{Arrays, serve_queries};
use styk::approximate::Approximator;
use styk::bounding::{Aabb, BoundingVolume, ConvexHull, Dop, Obb, Sphere, SweptSphere};
use styk::deform::Deformable;
use styk::{Body, Character, Field, Mesh, Pose, Query, Ray, Scene, Shape, minkowski};

use crate::contacts::{pose, shape};

/// The answer of a call that has no peer to agree with.
fn done<T, E: Debug>(result: Result<T, E>) -> f64 {
    black_box(&result).as_ref().expect("the call succeeds");
    0.0
}

fn scene(job: &Arrays, name: &str) -> Scene {
    let mut scene = Scene::new();
    for &[x, y, z, at @ ..] in job.rows::<6>(name).expect("boxes") {
        scene.insert(Shape::cuboid([x, y, z]).expect("sizes"), Pose::at(at).expect("a place")).expect("room");
    }
    scene.refresh();
    scene
}

pub fn serve(call: &str, job: &Arrays) {
    let [ball, probe, cuboid, hull, compound, surface] =
        ["ball", "probe", "box", "hull", "compound", "a"].map(|name| shape(job, name));
    let (mesh, world) = (surface.as_mesh().expect("a mesh"), scene(job, "scene.boxes"));
    let (points, rows) = (job.rows::<3>("points").expect("points"), job.rows::<7>("poses").expect("poses"));
    let poses = Vec::from_iter(rows.iter().map(pose));
    let apart = Vec::from_iter(
        poses.iter().map(|it| it.with_position(it.position().map(|x| 2.0 * x)).expect("a pose")),
    );
    let corners @ [a, b, c, _] = [[0.3, 0.0, 0.0], [0.0, 0.4, 0.1], [-0.3, -0.2, 0.0], [0.0, 0.0, 0.5]];
    let spoke = |at: u32| ((f64::from(at) * std::f64::consts::TAU / 1024.0).sin_cos(), f64::from(8 + at % 2));
    let star = Vec::from_iter((0..1024).map(spoke).map(|((y, x), radius)| [radius * x, radius * y]));
    let fresh = || Mesh::new(mesh.vertices().to_vec(), mesh.triangles().to_vec()).expect("a mesh");
    let field = || Field::new(mesh, 0.02).expect("a field");
    let gap = |a: Body, b: Body| black_box(&styk::distance(a, b)).distance.max(0.0);
    let holds = |body: Body, point: &[f64; 3]| f64::from(styk::contains(body, *point) == Ok(true));
    let (near, mut manifolds, mut pairs, runs) =
        (|| Query::new().max_distance(0.02), Vec::new(), Vec::new(), [(); 16]);
    match call {
        "new-box" => serve_queries(points, |point| done(Shape::cuboid(point.map(f64::abs)))),
        "bounds-hull" => {
            serve_queries(&poses, |&p| black_box(hull.at(p).bounds()).map_or(f64::NAN, |it| it[0][0]))
        }
        "support-hull" => serve_queries(points, |&to| {
            black_box(hull.at(poses[0]).support_point(to)).map_or(f64::NAN, |it| it[0])
        }),
        "closest-segment" => {
            serve_queries(points, |&p| closest(styk::closest_on_segment(p, black_box([a, b]))))
        }
        "closest-triangle" => {
            serve_queries(points, |&p| closest(styk::closest_on_triangle(p, black_box([a, b, c]))))
        }
        "closest-tetrahedron" => {
            serve_queries(points, |&p| closest(styk::closest_on_tetrahedron(p, black_box(corners))))
        }
        "contains-box" => serve_queries(points, |point| holds(cuboid.at(poses[0]), point)),
        "contains-hull" => serve_queries(points, |point| holds(hull.at(poses[0]), point)),
        "contains-solid" => {
            let solid = mesh.clone().solid();
            serve_queries(points, |point| holds(solid.at(poses[0]), point))
        }
        "balls-intersect" => {
            serve_queries(&poses, |&p| styk::intersects(ball.at(poses[0]), ball.at(p)).into())
        }
        "balls-distance" => serve_queries(&poses, |&p| gap(ball.at(poses[0]), ball.at(p))),
        "hulls-within" => {
            serve_queries(&apart, |&p| f64::from(styk::within(&hull, hull.at(p), 0.1) == Ok(true)))
        }
        "hulls-contacts" => serve_queries(&apart, |&p| {
            near().contacts_into(&hull, hull.at(p), &mut manifolds).expect("valid options");
            manifolds.iter().map(|it| it.deepest().distance).fold(0.02, f64::min)
        }),
        "mesh-ball-intersect" => serve_queries(&poses, |&p| styk::intersects(mesh, ball.at(p)).into()),
        "mesh-ball-triangles" => serve_queries(&poses, |&p| {
            styk::crossing_pairs_into(mesh, ball.at(p), &mut pairs);
            pairs.len() as f64
        }),
        "mesh-box-intersect" => serve_queries(&poses, |&p| styk::intersects(mesh, probe.at(p)).into()),
        "mesh-box-distance" => serve_queries(&poses, |&p| gap(mesh.into(), probe.at(p))),
        "compound-box-intersect" => {
            serve_queries(&poses, |&p| styk::intersects(&compound, probe.at(p)).into())
        }
        "compound-box-distance" => serve_queries(&poses, |&p| gap((&compound).into(), probe.at(p))),
        "scene-build" => {
            serve_queries(&runs, |()| scene(job, "scene.boxes").intersecting(&probe).len() as f64)
        }
        "scene-intersecting" => serve_queries(&poses, |&p| world.intersecting(probe.at(p)).len() as f64),
        "scene-nearest" => serve_queries(&apart, |&p| {
            world.nearest(probe.at(p)).map_or(f64::NAN, |it| it.1.distance.max(0.0))
        }),
        "scene-sweep" => serve_queries(&apart, |&p| {
            let moving = probe.at(p).moving_by(p.position().map(|x| -x)).expect("a motion");
            black_box(world.sweep(moving)).map(|(_, impact)| impact).safe_time()
        }),
        "scene-all-hits" => serve_queries(&apart, |p| {
            world.view().raycast_all(&Ray::new(p.position(), [1.0, 0.5, 0.2]).expect("a ray")).len() as f64
        }),

        "new-pose" => {
            serve_queries(rows, |&[x, y, z, q @ ..]| done(Pose::from_quaternion_xyzw([x, y, z], q)))
        }
        "new-polygon" => serve_queries(&runs, |()| done(Shape::polygon(star.iter().copied()))),
        "new-polyline" => serve_queries(&runs, |()| done(Shape::polyline(star.iter().copied()))),
        "separating-axis" => serve_queries(&apart, |&p| done(styk::separating_axis(&hull, hull.at(p)))),
        "deepest-point" => {
            let field = field();
            serve_queries(&poses, |&p| done(styk::deepest_point(&field, probe.at(p))))
        }
        "trace-gjk" => serve_queries(&apart, |&p| done(styk::trace_gjk(&hull, hull.at(p)))),
        "minkowski-sum" => serve_queries(&poses, |&p| done(minkowski::sum(&hull, hull.at(p)))),
        "minkowski-explicit" => serve_queries(&poses, |&p| done(minkowski::explicit_sum(&hull, hull.at(p)))),
        "tessellated" => serve_queries(&runs, |()| done(compound.tessellated(1.0))),
        "fit-aabb" => serve_queries(&runs, |()| done(Aabb::<3>::fit(points.iter().copied()))),
        "fit-obb" => serve_queries(&runs, |()| done(Obb::<3>::fit(points.iter().copied()))),
        "fit-sphere" => serve_queries(&runs, |()| done(Sphere::<3>::fit(points.iter().copied()))),
        "fit-swept-sphere" => serve_queries(&runs, |()| done(SweptSphere::<3>::fit(points.iter().copied()))),
        "fit-dop" => serve_queries(&runs, |()| done(Dop::<18>::fit(points.iter().copied()))),
        "fit-hull" => serve_queries(&runs, |()| done(ConvexHull::<3>::fit(points.iter().copied()))),
        "mesh-report" => serve_queries(&runs, |()| fresh().report().shells as f64),
        "mesh-bodies" => serve_queries(&runs, |()| done(fresh().bodies())),
        "mesh-move-vertex" => {
            let (mut own, corners) = (fresh(), mesh.triangles());
            serve_queries(corners, |&[vertex, other, _]| {
                done(own.move_vertices(&[(vertex, mesh.vertices()[other as usize])]))
            })
        }
        "mesh-spheres" => serve_queries(&runs, |()| done(Approximator::new().at_most(32).spheres(&surface))),
        "mesh-near-pairs" => {
            let cloth = Deformable::surface(mesh.vertices(), mesh.triangles()).expect("a mesh");
            serve_queries(&runs, |()| done(cloth.near_pairs(1e-3)))
        }
        "field-save-load" => {
            let field = field();
            serve_queries(&runs, |()| done(Field::from_bytes(&field.to_bytes())))
        }
        "scene-closest-pair" => serve_queries(&runs, |()| done(world.closest_pair().ok_or(()))),
        "scene-against" => {
            let other = scene(job, "compound.boxes");
            serve_queries(&runs, |()| world.against(&other).colliding_pairs().len() as f64)
        }
        "character" => {
            let mut level = Scene::new();
            level.insert(surface.clone(), Pose::IDENTITY).expect("room");
            let walk = |p: &Pose| {
                Character::new().move_and_slide(level.view(), ball.at(*p), p.position().map(|x| -0.5 * x))
            };
            serve_queries(&apart, |p| done(walk(p)))
        }
        _ => panic!("styk has no call {call}"),
    }
}

fn closest<const N: usize>(found: styk::Result<styk::Closest<3, N>>) -> f64 {
    black_box(&found).as_ref().map_or(f64::NAN, |it| it.distance)
}
