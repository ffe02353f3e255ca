//! The 3D tasks.

use std::f64::consts::FRAC_PI_2;

use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query::{self, PointQuery};
use parry3d_f64::shape::{Cuboid, SharedShape, SupportMap, TriMesh, TriMeshFlags, TypedShape};
use protocol::{Arrays, Request, serve_builds};

pub fn serve(request: &Request) {
    let job = &request.job;
    if request.task == "build" {
        return serve_builds(mesh_input(job).expect("a mesh"), build_mesh, TriMesh::total_memory_size);
    }
    if request.task == "cast" {
        return crate::casts::serve(job);
    }
    if request.task.starts_with("grid-") {
        return crate::grids::serve(&request.task, job);
    }
    if request.task == "signed-distance" {
        return signed_distance(job);
    }
    let shapes = ["a", "b"].map(|body| convex(job, body).unwrap_or_else(|| mesh(job)));
    let mut poses = request.poses(|[x, y, z, i, j, k, w]| {
        Pose::from_parts(Vector::new(x, y, z), Rotation::from_xyzw(i, j, k, w))
    });
    for (pose, shape) in poses.iter_mut().flat_map(|pair| pair.iter_mut().zip(&shapes)) {
        // parry's cylinder lies along y, the job's along z.
        if shape.as_cylinder().is_some() {
            pose.rotation *= Rotation::from_rotation_x(FRAC_PI_2);
        }
    }
    let [a, b] = &shapes;
    if request.variant != "gjk" {
        if let (Some(a), Some(b), "depth") = (a.as_cuboid(), b.as_cuboid(), request.task.as_str()) {
            return box_depth(&poses, a, b);
        }
        return crate::serve_pair!(request, &poses, &*a.0, &*b.0);
    }
    match (a.as_typed_shape(), b.as_typed_shape()) {
        (TypedShape::ConvexPolyhedron(a), TypedShape::ConvexPolyhedron(b)) => gjk(request, &poses, a, b),
        (TypedShape::Cuboid(a), TypedShape::Cuboid(b)) => gjk(request, &poses, a, b),
        (TypedShape::Capsule(a), TypedShape::Cuboid(b)) => gjk(request, &poses, a, b),
        (TypedShape::Cylinder(a), TypedShape::Cylinder(b)) => gjk(request, &poses, a, b),
        _ => panic!("parry:gjk has no such pair"),
    }
}

/// Its sign comes from pseudonormals.
fn signed_distance(job: &Arrays) {
    let (vertices, triangles) = mesh_input(job).expect("a mesh");
    let flags = TriMeshFlags::ORIENTED | TriMeshFlags::MERGE_DUPLICATE_VERTICES;
    let mesh = TriMesh::with_flags(vertices, triangles, flags).expect("a valid mesh");
    protocol::serve_queries(&points(job, "points").expect("points"), |&point| {
        let found = mesh.project_local_point(point, false);
        found.point.distance(point) * if found.is_inside { -1.0 } else { 1.0 }
    });
}

/// From the contact manifold, which uses separating axes where `query::contact` uses EPA.
fn box_depth(poses: &[[Pose; 2]], a: &Cuboid, b: &Cuboid) {
    let mut manifold = query::ContactManifold::<(), ()>::new();
    protocol::serve_queries(poses, |[p, q]| {
        manifold.clear();
        query::details::contact_manifold_cuboid_cuboid(&p.inv_mul(q), a, b, 0.0, &mut manifold);
        manifold.points.iter().map(|point| point.dist).fold(0.0, f64::min)
    });
}

fn gjk(request: &Request, poses: &[[Pose; 2]], a: &impl SupportMap, b: &impl SupportMap) {
    crate::serve_gjk!(request, poses, a, b)
}

pub fn convex(job: &Arrays, body: &str) -> Option<SharedShape> {
    let sizes = |kind| job.get(&format!("{body}.{kind}"));
    if let Some(&[x, y, z]) = sizes("box") {
        Some(SharedShape::cuboid(x, y, z))
    } else if let Some(&[radius]) = sizes("ball") {
        Some(SharedShape::ball(radius))
    } else if let Some(&[radius, half_height]) = sizes("capsule") {
        Some(SharedShape::capsule_z(half_height, radius))
    } else if let Some(&[radius, half_height]) = sizes("cylinder") {
        Some(SharedShape::cylinder(half_height, radius))
    } else {
        Some(SharedShape::convex_hull(&points(job, &format!("{body}.hull"))?).expect("a solid hull"))
    }
}

pub fn points(job: &Arrays, name: &str) -> Option<Vec<Vector>> {
    Some(job.rows(name)?.iter().map(|&point| Vector::from(point)).collect())
}

fn mesh_input(job: &Arrays) -> Option<(Vec<Vector>, Vec<[u32; 3]>)> {
    points(job, "vertices").zip(job.indices("triangles"))
}

pub fn build_mesh((vertices, triangles): (Vec<Vector>, Vec<[u32; 3]>)) -> TriMesh {
    TriMesh::new(vertices, triangles).expect("a valid mesh")
}

fn mesh(job: &Arrays) -> SharedShape {
    SharedShape::new(build_mesh(mesh_input(job).expect("a shape")))
}
