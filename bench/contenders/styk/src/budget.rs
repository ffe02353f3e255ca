//! Whether two meshes meet: the best guess after the job's number of tests. Without one, or as the variant
//! `exact`, the ordinary query answers. The variant `unlimited` is a search with no limit.

use protocol::{Request, serve_queries};
use styk::budget::{Budget, HitSearch};
use styk::{Pose, Shape};

pub fn serve(request: &Request) {
    let job = &request.job;
    let [a, b] = ["a.", "b."].map(|body| {
        let name =
            |array: &str| if job.get("vertices").is_some() { array.into() } else { format!("{body}{array}") };
        let arrays = job.rows(&name("vertices")).map(<[_]>::to_vec).zip(job.indices(&name("triangles")));
        Shape::from(super::build_mesh(arrays.expect("a mesh")))
    });
    let pose = |[x, y, z, q @ ..]: [f64; 7]| Pose::from_quaternion_xyzw([x, y, z], q).expect("a valid pose");
    let budget = match request.variant.as_str() {
        "exact" => None,
        "unlimited" => Some(Budget::UNLIMITED),
        _ => job.number("tests").map(|tests| Budget::tests(tests as u64)),
    };
    serve_queries(&request.poses(pose), |&[p, q]| match budget {
        Some(budget) => HitSearch::new(a.clone(), p, b.clone(), q).resume(budget).is_likely_hit().into(),
        None => styk::intersects(a.at(p), b.at(q)).into(),
    });
}
