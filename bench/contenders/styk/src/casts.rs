//! Shape casts at the default settings.

use std::hint::black_box;

use protocol::{Arrays, serve_queries};
use styk::{Pose, Shape};

pub fn serve(job: &Arrays) {
    let mesh =
        |name| Some(Shape::from(crate::build_mesh((job.rows(name)?.to_vec(), job.indices("triangles")?))));
    let terrain =
        job.get("heights").map(|all| Shape::height_field(all, all.len().isqrt(), [0.5; 2]).expect("a grid"));
    let a = terrain.or_else(|| mesh("vertices")).unwrap_or_else(|| crate::convex(job, "a"));
    let b = mesh("b.vertices").unwrap_or_else(|| crate::convex(job, "b"));
    let three = |row: &[f64]| [row[0], row[1], row[2]];
    let pose = |row: &[f64]| {
        Pose::from_quaternion_xyzw(three(row), [row[3], row[4], row[5], row[6]]).expect("a pose")
    };
    let cast = |row: &[f64; 20]| (pose(row), pose(&row[7..]), three(&row[14..]), three(&row[17..]));
    let casts = Vec::from_iter(job.rows("casts").expect("casts").iter().map(cast));
    if casts[0].3 == [0.0; 3] {
        return serve_queries(&casts, |&(p, q, by, _)| {
            black_box(&styk::sweep(a.at(p), b.at(q).moving_by(by).expect("a motion"))).safe_time()
        });
    }
    serve_queries(&casts, |&(p, q, by, turn)| {
        let moving = b.at(q).moving_by(by).and_then(|it| it.turning(turn, q.position())).expect("a motion");
        black_box(&styk::sweep(a.at(p), moving)).safe_time()
    });
}
