//! Box3D's distances, casts, rays and hulls. Its points and normals stay in the first body's frame.

use std::hint::black_box;

use boxddd_sys::ffi::*;
use glam::Vec3A;
use protocol::{Arrays, Request, serve_queries};

use crate::{plain, pose, relative, vector};

/// Every ray of the workloads has hit or passed by then.
const RAY_LENGTH: f32 = 4.0;

/// A shape as the points of its core, and a radius.
struct Proxy(Vec<b3Vec3>, f32);

impl Proxy {
    fn new(job: &Arrays, body: &str) -> Self {
        let sizes = |kind| job.get(&format!("{body}.{kind}"));
        let (points, radius) = match ["ball", "capsule", "box"].map(sizes) {
            [Some(&[radius]), ..] => (vec![[0.0; 3]], radius),
            [_, Some(&[radius, half]), _] => (vec![[0.0, 0.0, -half], [0.0, 0.0, half]], radius),
            [.., Some(half)] => {
                let corner = |at: usize| {
                    [0, 1, 2].map(|axis| if at >> axis & 1 == 1 { half[axis] } else { -half[axis] })
                };
                ((0..8).map(corner).collect(), 0.0)
            }
            _ => (sizes("hull").expect("a shape").as_chunks().0.to_vec(), 0.0),
        };
        Self(points.into_iter().map(vector).collect(), radius as f32)
    }

    fn raw(&self) -> b3ShapeProxy {
        b3ShapeProxy { points: self.0.as_ptr(), count: self.0.len() as i32, radius: self.1 }
    }

    fn hull(&self) -> *mut b3HullData {
        // SAFETY: the pointer and count are those of the points.
        let hull = unsafe { b3CreateHull(self.0.as_ptr(), self.0.len() as i32, self.0.len() as i32) };
        assert!(!hull.is_null(), "Box3D refuses the hull");
        hull
    }
}

pub fn serve_distances(request: &Request) {
    let ([a, b], is_verdict) =
        (["a", "b"].map(|body| Proxy::new(&request.job, body)), request.task == "intersect");
    serve_queries(&request.poses(|row: [f64; 7]| pose(&row)), |[p, q]| {
        let input =
            b3DistanceInput { proxyA: a.raw(), proxyB: b.raw(), transform: relative(p, q), useRadii: true };
        let mut cache = b3SimplexCache { metric: 0.0, count: 0, indexA: [0; 4], indexB: [0; 4] };
        // SAFETY: the proxies outlive the call, and no simplices are asked for.
        let found = unsafe { b3ShapeDistance(&input, &mut cache, std::ptr::null_mut(), 0) };
        if is_verdict { f64::from(found.distance <= 0.0) } else { black_box(&found).distance.into() }
    });
}

pub fn serve_casts(job: &Arrays) {
    let [a, b] = ["a", "b"].map(|body| Proxy::new(job, body));
    let cast = |row: &[f64; 20]| {
        (pose(row), pose(&row[7..]), Vec3A::new(row[14] as f32, row[15] as f32, row[16] as f32))
    };
    serve_queries(&Vec::from_iter(job.rows("casts").expect("casts").iter().map(cast)), |(p, q, by)| {
        let input = b3ShapeCastPairInput {
            proxyA: a.raw(),
            proxyB: b.raw(),
            transform: relative(p, q),
            translationB: plain(p.1.conjugate() * *by),
            maxFraction: 1.0,
            canEncroach: false,
        };
        // SAFETY: the proxies outlive the call.
        let found = unsafe { b3ShapeCast(&input) };
        if black_box(&found).hit { found.fraction.into() } else { 1.0 }
    });
}

pub fn serve_rays(job: &Arrays) {
    let Proxy(ref points, radius) = Proxy::new(job, "a");
    match points[..] {
        // SAFETY, in each arm: the shape and the input outlive the call.
        [center] => rays(job, |ray| unsafe { b3RayCastSphere(&b3Sphere { center, radius }, ray) }),
        [center1, center2] => {
            rays(job, |ray| unsafe { b3RayCastCapsule(&b3Capsule { center1, center2, radius }, ray) })
        }
        _ => {
            let hull = Proxy::new(job, "a").hull();
            rays(job, |ray| unsafe { b3RayCastHull(hull, ray) })
        }
    }
}

/// As Box3D's own cast on a posed shape, it turns the point and the normal into the world.
fn rays(job: &Arrays, cast: impl Fn(&b3RayCastInput) -> b3CastOutput) {
    let (place, turn) = pose(job.get("pose").expect("a pose"));
    let ray =
        |row: &[f64; 6]| [0, 3].map(|at| Vec3A::new(row[at] as f32, row[at + 1] as f32, row[at + 2] as f32));
    serve_queries(
        &Vec::from_iter(job.rows("rays").expect("rays").iter().map(ray)),
        |&[origin, direction]| {
            let (origin, translation) =
                (turn.conjugate() * (origin - place), turn.conjugate() * (direction * RAY_LENGTH));
            let found = cast(&b3RayCastInput {
                origin: plain(origin),
                translation: plain(translation),
                maxFraction: 1.0,
            });
            if !found.hit {
                return -1.0;
            }
            let turned = |v: b3Vec3| turn * Vec3A::new(v.x, v.y, v.z);
            black_box(&(turned(found.point) + place, turned(found.normal)));
            (found.fraction * RAY_LENGTH).into()
        },
    );
}

pub fn serve_hulls(job: &Arrays) {
    let points = Proxy::new(job, "a");
    serve_queries(&[(); 4096], |()| {
        let hull = points.hull();
        // SAFETY: it is a hull, and is destroyed once.
        unsafe {
            let b3AABB { lowerBound, upperBound } = (*hull).aabb;
            b3DestroyHull(hull);
            (upperBound.x - lowerBound.x).into()
        }
    });
}
