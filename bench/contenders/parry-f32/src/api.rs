//! A line for each call of the workload `api`. A scene is a compound, which has the same tree.

use std::hint::black_box;

use parry3d::bounding_volume::Aabb;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{
    self, ClosestPoints, ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, PointQuery, Ray,
    RayCast, ShapeCastOptions,
};
use parry3d::shape::{Segment, SharedShape, SupportMap, Tetrahedron, TriMeshFlags, Triangle};
use protocol::{Arrays, serve_queries};

use crate::shapes::{pose, shape};
use crate::vector;

const HERE: &Pose = &Pose::IDENTITY;

fn meet(a: &SharedShape, p: &Pose, b: &SharedShape, q: &Pose) -> bool {
    query::intersection_test(p, &*a.0, q, &*b.0).expect("a supported pair").intersecting
}

fn gap(a: &SharedShape, p: &Pose, b: &SharedShape, q: &Pose) -> f64 {
    query::distance(p, &*a.0, q, &*b.0).expect("a supported pair").distance.into()
}

fn closest(simplex: &impl PointQuery, point: Vector) -> f64 {
    black_box(&black_box(simplex).project_local_point(point, true)).point.distance(point).into()
}

fn meeting(scene: &SharedShape, probe: &SharedShape, pose: &Pose) -> f64 {
    let (scene, aabb) = (scene.as_compound().expect("a compound"), probe.compute_aabb(pose));
    let meets =
        |&part: &u32| meet(&scene.shapes()[part as usize].1, &scene.shapes()[part as usize].0, probe, pose);
    Vec::from_iter(scene.bvh().intersect_aabb(&aabb).filter(meets)).len() as f64
}

pub fn serve(call: &str, job: &Arrays) {
    let [ball, probe, cuboid, hull, compound, world] =
        ["ball", "probe", "box", "hull", "compound", "scene"].map(|name| shape(job, name).0);
    let vectors = |name| Vec::from_iter(job.rows(name).expect("points").iter().map(vector));
    let flags = if call == "contains-solid" { TriMeshFlags::ORIENTED } else { TriMeshFlags::empty() };
    let triangles = job.indices("triangles").expect("triangles");
    let mesh = SharedShape::trimesh_with_flags(vectors("a.vertices"), triangles, flags).expect("a mesh");
    let poses =
        Vec::from_iter(job.rows("poses").expect("poses").iter().map(|row| pose(row, Rotation::IDENTITY)));
    let apart = Vec::from_iter(poses.iter().map(|it| Pose::from_parts(2.0 * it.translation, it.rotation)));
    let [a, b, c, d] =
        [[0.3, 0.0, 0.0], [0.0, 0.4, 0.1], [-0.3, -0.2, 0.0], [0.0, 0.0, 0.5]].map(Vector::from);
    let (points, polyhedron) = (vectors("points"), hull.as_convex_polyhedron().expect("a hull"));
    let (mut manifolds, mut found) = (Vec::<ContactManifold<(), ()>>::new(), Vec::new());
    match call {
        "new-box" => serve_queries(&points, |p| {
            black_box(&SharedShape::cuboid(p.x.abs(), p.y.abs(), p.z.abs()));
            0.0
        }),
        "bounds-hull" => serve_queries(&poses, |p| black_box(polyhedron.aabb(p)).mins.x.into()),
        "support-hull" => {
            serve_queries(&points, |&to| black_box(polyhedron.support_point(&poses[0], to)).x.into())
        }
        "closest-segment" => serve_queries(&points, |&p| closest(&Segment::new(a, b), p)),
        "closest-triangle" => serve_queries(&points, |&p| closest(&Triangle::new(a, b, c), p)),
        "closest-tetrahedron" => serve_queries(&points, |&p| closest(&Tetrahedron::new(a, b, c, d), p)),
        "contains-box" => serve_queries(&points, |&p| cuboid.contains_point(&poses[0], p).into()),
        "contains-hull" => serve_queries(&points, |&p| hull.contains_point(&poses[0], p).into()),
        "contains-solid" => serve_queries(&points, |&p| mesh.contains_point(&poses[0], p).into()),
        "balls-intersect" => serve_queries(&poses, |p| meet(&ball, &poses[0], &ball, p).into()),
        "balls-distance" => serve_queries(&poses, |p| gap(&ball, &poses[0], &ball, p)),
        "hulls-within" => serve_queries(&apart, |p| {
            let found = query::closest_points(HERE, &*hull.0, p, &*hull.0, 0.1).expect("a supported pair");
            f64::from(found != ClosestPoints::Disjoint)
        }),
        "hulls-contacts" => serve_queries(&apart, |p| {
            manifolds.iter_mut().for_each(ContactManifold::clear);
            let done = DefaultQueryDispatcher.contact_manifolds(
                p,
                &*hull.0,
                &*hull.0,
                0.02,
                &mut manifolds,
                &mut None,
            );
            done.expect("a supported pair");
            manifolds.iter().flat_map(|it| &it.points).map(|it| it.dist).fold(0.02, f32::min).into()
        }),
        "mesh-ball-intersect" => serve_queries(&poses, |p| meet(&mesh, HERE, &ball, p).into()),
        "mesh-ball-triangles" => serve_queries(&poses, |&Pose { translation: center, .. }| {
            let (mesh, aabb) =
                (mesh.as_trimesh().expect("a mesh"), Aabb::from_half_extents(center, Vector::splat(0.05)));
            let is_near = |&number: &u32| mesh.triangle(number).distance_to_local_point(center, true) <= 0.05;
            found.clear();
            found.extend(mesh.bvh().intersect_aabb(&aabb).filter(is_near));
            found.len() as f64
        }),
        "mesh-box-intersect" => serve_queries(&poses, |p| meet(&mesh, HERE, &probe, p).into()),
        "mesh-box-distance" => serve_queries(&poses, |p| gap(&mesh, HERE, &probe, p)),
        "compound-box-intersect" => serve_queries(&poses, |p| meet(&compound, HERE, &probe, p).into()),
        "compound-box-distance" => serve_queries(&poses, |p| gap(&compound, HERE, &probe, p)),
        "scene-build" => serve_queries(&[(); 16], |()| meeting(&shape(job, "scene").0, &probe, HERE)),
        "scene-intersecting" => serve_queries(&poses, |p| meeting(&world, &probe, p)),
        "scene-nearest" => serve_queries(&apart, |p| gap(&world, HERE, &probe, p)),
        "scene-sweep" => serve_queries(&apart, |p| {
            let options = ShapeCastOptions::with_max_time_of_impact(1.0);
            let hit =
                query::cast_shapes(HERE, Vector::ZERO, &*world.0, p, -p.translation, &*probe.0, options);
            black_box(&hit).as_ref().map_or(f64::NAN, |hit| hit.map_or(1.0, |hit| hit.time_of_impact.into()))
        }),
        "scene-all-hits" => serve_queries(&apart, |p| {
            let (scene, ray) = (
                world.as_compound().expect("a compound"),
                Ray::new(p.translation, Vector::new(1.0, 0.5, 0.2)),
            );
            let parts = scene.bvh().leaves(|node| node.aabb().intersects_local_ray(&ray, f32::MAX));
            let hit =
                |(pose, part): &(Pose, SharedShape)| part.cast_ray_and_get_normal(pose, &ray, f32::MAX, true);
            let mut hits = Vec::from_iter(parts.filter_map(|part| hit(&scene.shapes()[part as usize])));
            hits.sort_unstable_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact));
            hits.len() as f64
        }),
        _ => panic!("parry has no call {call}"),
    }
}
