//! One body. A ray gives its time or -1, a point its distance from the body, and a hull the width of its box.

use std::hint::black_box;

use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::Ray;
use parry3d::shape::{Shape, SharedShape, TriMeshFlags};
use protocol::{Arrays, serve_queries};

use crate::{shapes, vector};

/// A mesh gets only the tables that the job needs. A scene is a compound, which has the same tree.
fn build(job: &Arrays) -> (SharedShape, Rotation) {
    let Some((vertices, triangles)) = job.rows("a.vertices").zip(job.indices("triangles")) else {
        return shapes::shape(job, "a");
    };
    let flags = job.get("is-solid").map_or(TriMeshFlags::empty(), |_| TriMeshFlags::ORIENTED);
    let mesh = SharedShape::trimesh_with_flags(vertices.iter().map(vector).collect(), triangles, flags);
    (mesh.expect("a mesh"), Rotation::IDENTITY)
}

pub fn serve(task: &str, job: &Arrays) {
    let ((shape, turn), builds) = (build(job), [(); 4096]);
    let pose = job.rows("pose").map_or(Pose::IDENTITY, |rows| shapes::pose(&rows[0], turn));
    let vectors = |name| Vec::from_iter(job.rows(name).unwrap_or_default().iter().map(vector));
    let (points, rays) =
        (vectors("points"), Vec::from_iter(vectors("rays").chunks(2).map(|it| Ray::new(it[0], it[1]))));
    // As in styk, a point inside a convex shape goes to the boundary, and one inside a compound stays.
    let is_solid = shape.as_compound().is_some();
    let distance = |shape: &dyn Shape, &point: &Vector| {
        let found = *black_box(&shape.project_point(&pose, point, is_solid));
        if found.is_inside { 0.0 } else { f64::from(found.point.distance(point)) }
    };
    match task {
        "single-ray" => serve_queries(&rays, |ray| {
            let hit = shape.cast_ray_and_get_normal(&pose, ray, f32::MAX, true);
            black_box(&hit).as_ref().map_or(-1.0, |hit| hit.time_of_impact.into())
        }),
        "single-project" => serve_queries(&points, |point| distance(&*shape, point)),
        "single-construct" => serve_queries(&builds, |()| distance(&*build(job).0, &points[0])),
        "single-mass" => serve_queries(&builds, |()| {
            let found = *black_box(&black_box(&shape).mass_properties(1.0));
            (found.mass() + found.principal_inertia().element_sum()).into()
        }),
        "single-scale" => {
            let factors = vectors("factors")[0];
            serve_queries(&builds, |()| {
                distance(&*black_box(&shape).scale_dyn(factors, 0).expect("a shape"), &points[0])
            })
        }
        _ => serve_queries(&builds, |()| build(job).0.compute_local_aabb().extents().x.into()),
    }
}
