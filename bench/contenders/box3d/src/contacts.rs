//! Box3D's manifolds of two like bodies. Each pair of hulls keeps its separating axis.

use boxddd_sys::ffi::*;
use crowd::serve_pairs;
use protocol::Arrays;

use crate::{pose, relative, vector};

/// As in Box3D's own narrow phase.
const CAPACITY: usize = 32;

struct Kept(b3SATCache);

impl Default for Kept {
    fn default() -> Self {
        Self(b3SATCache { separation: 0.0, type_: 0, indexA: 0, indexB: 0, hit: 0 })
    }
}

pub fn serve_manifolds(job: &Arrays) {
    let room = CAPACITY as i32;
    let hulls = |hull: *const b3HullData| {
        assert!(!hull.is_null(), "Box3D refuses the hull");
        // SAFETY: the hull outlives the call, and the manifold has room for so many points.
        serve(job, |out, pose, cache| unsafe { b3CollideHulls(out, room, hull, hull, pose, cache) })
    };
    match ["a.ball", "a.capsule", "a.box"].map(|name| job.get(name)) {
        [Some(&[radius]), ..] => {
            let ball = b3Sphere { center: vector([0.0; 3]), radius: radius as f32 };
            // SAFETY: likewise.
            serve(job, |out, pose, _| unsafe { b3CollideSpheres(out, room, &ball, &ball, pose) })
        }
        [_, Some(&[radius, half_height]), _] => {
            let [center1, center2] = [-half_height, half_height].map(|z| vector([0.0, 0.0, z]));
            let capsule = b3Capsule { center1, center2, radius: radius as f32 };
            // SAFETY: likewise.
            serve(job, |out, pose, _| unsafe { b3CollideCapsules(out, room, &capsule, &capsule, pose) })
        }
        [.., Some(&[x, y, z])] => {
            // SAFETY: it takes only numbers.
            let cuboid = unsafe { b3MakeBoxHull(x as f32, y as f32, z as f32) };
            hulls((&raw const cuboid).cast())
        }
        _ => {
            let points = Vec::from_iter(job.rows("a.hull").expect("a shape").iter().copied().map(vector));
            // SAFETY: the pointer and count are those of `points`.
            hulls(unsafe { b3CreateHull(points.as_ptr(), points.len() as i32, points.len() as i32) })
        }
    }
}

/// Box3D's own margin is the job's, 0.02.
fn serve(job: &Arrays, collide: impl Fn(&mut b3LocalManifold, b3Transform, &mut b3SATCache)) {
    let margin = job.number("options").expect("a margin") as f32;
    // SAFETY: both are numbers and a pointer, which may be zero.
    let (mut points, mut manifold): ([b3LocalManifoldPoint; CAPACITY], b3LocalManifold) =
        unsafe { std::mem::zeroed() };
    serve_pairs(
        job,
        |_, row| pose(row),
        |Kept(cache), a, b| {
            (manifold.points, manifold.pointCount) = (points.as_mut_ptr(), 0);
            collide(&mut manifold, relative(a, b), cache);
            let distances = points[..manifold.pointCount as usize].iter().map(|point| point.separation);
            distances.fold(margin, |least, distance| if distance < least { distance } else { least }).into()
        },
    );
}
