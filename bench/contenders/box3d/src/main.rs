//! Box3D, in f32.

mod contacts;
mod queries;

use boxddd_sys::ffi::{b3Quat, b3Transform, b3Vec3};
use glam::{Quat, Vec3A};
use protocol::Request;

type Pose = (Vec3A, Quat);

fn main() {
    let request = Request::from_arguments();
    match request.task.as_str() {
        "contacts" => contacts::serve_manifolds(&request.job),
        "cast" => queries::serve_casts(&request.job),
        "single-ray" => queries::serve_rays(&request.job),
        "single-hull" => queries::serve_hulls(&request.job),
        _ => queries::serve_distances(&request),
    }
}

fn pose(row: &[f64]) -> Pose {
    let row: [f32; 7] = std::array::from_fn(|at| row[at] as f32);
    (Vec3A::from_slice(&row), Quat::from_slice(&row[3..]))
}

/// Box3D has this as an inline function, which the bindings leave out.
fn relative(a: &Pose, b: &Pose) -> b3Transform {
    let q = a.1.conjugate() * b.1;
    b3Transform {
        p: plain(a.1.conjugate() * (b.0 - a.0)),
        q: b3Quat { v: b3Vec3 { x: q.x, y: q.y, z: q.z }, s: q.w },
    }
}

fn plain(v: Vec3A) -> b3Vec3 {
    b3Vec3 { x: v.x, y: v.y, z: v.z }
}

fn vector([x, y, z]: [f64; 3]) -> b3Vec3 {
    b3Vec3 { x: x as f32, y: y as f32, z: z as f32 }
}
