//! parry in f64. The variant `gjk` skips its dispatcher and calls GJK and EPA on the concrete shapes.

mod casts;
mod grids;
mod plane;
mod space;

use protocol::Request;

/// Serves the convex tasks through the `query` module in scope, which is parry2d's or parry3d's.
macro_rules! serve_pair {
    ($request:expr, $poses:expr, $a:expr, $b:expr) => {{
        let (a, b) = ($a, $b);
        match $request.task.as_str() {
            "intersect" => protocol::serve_queries($poses, |[p, q]| {
                query::intersection_test(p, a, q, b).expect("a supported pair").intersecting.into()
            }),
            "distance" => protocol::serve_queries($poses, |[p, q]| {
                query::distance(p, a, q, b).expect("a supported pair").distance
            }),
            "depth" => protocol::serve_queries($poses, |[p, q]| {
                query::contact(p, a, q, b, 0.0).expect("a supported pair").map_or(0.0, |found| found.dist)
            }),
            task => panic!("parry has no task {task}"),
        }
    }};
}

/// Like `serve_pair`, for two support maps of known type.
macro_rules! serve_gjk {
    ($request:expr, $poses:expr, $a:expr, $b:expr) => {{
        use query::details;
        let (a, b) = ($a, $b);
        match $request.task.as_str() {
            "intersect" => protocol::serve_queries($poses, |[p, q]| {
                details::intersection_test_support_map_support_map(&p.inv_mul(q), a, b).into()
            }),
            "distance" => protocol::serve_queries($poses, |[p, q]| {
                details::distance_support_map_support_map(&p.inv_mul(q), a, b)
            }),
            "depth" => protocol::serve_queries($poses, |[p, q]| {
                let contact = details::contact_support_map_support_map(&p.inv_mul(q), a, b, 0.0);
                contact.map_or(0.0, |found| found.dist)
            }),
            task => panic!("parry has no task {task}"),
        }
    }};
}

use {serve_gjk, serve_pair};

fn main() {
    let request = Request::from_arguments();
    if request.job.get("a.polygon").is_some() { plane::serve(&request) } else { space::serve(&request) }
}
