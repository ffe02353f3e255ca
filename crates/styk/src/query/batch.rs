//! Many queries at once, on all of rayon's threads. Answers keep the order of the questions.
//!
//! ```
//! use styk::{Pose, Shape};
//!
//! let ball = Shape::ball(1.0)?;
//! let poses = [Pose::at([1.0, 0.0])?, Pose::at([3.0, 0.0])?];
//! let pairs = poses.map(|pose| (ball.at(Pose::IDENTITY), ball.at(pose)));
//! assert_eq!(styk::batch::intersects(&pairs), [true, false]);
//! # Ok::<(), styk::Error>(())
//! ```

use rayon::prelude::*;

use super::raycast::{PACKET, Packet};
use crate::bvh::in_space_order;
use crate::math::check_point;
use crate::{Body, Distance, Projection, Ray, RayHit, Result};

/// [`intersects`](crate::intersects) for each pair.
pub fn intersects<const D: usize>(pairs: &[(Body<D>, Body<D>)]) -> Vec<bool> {
    in_jobs(pairs).map(|&(a, b)| crate::intersects(a, b)).collect()
}

/// [`within`](crate::within) for each pair.
pub fn within<const D: usize>(pairs: &[(Body<D>, Body<D>)], distance: f64) -> Result<Vec<bool>> {
    // Only the distance can be at fault, and plain answers are collected without a copy.
    crate::Query::new().params("distance", distance)?;
    Ok(in_jobs(pairs).map(|&(a, b)| matches!(crate::within(a, b, distance), Ok(true))).collect())
}

/// [`distance`](crate::distance) for each pair.
pub fn distance<const D: usize>(pairs: &[(Body<D>, Body<D>)]) -> Vec<Distance<D>> {
    in_jobs(pairs).map(|&(a, b)| crate::distance(a, b)).collect()
}

/// [`crossing_pairs`](crate::crossing_pairs) for each pair.
pub fn crossing_pairs<const D: usize>(pairs: &[(Body<D>, Body<D>)]) -> Vec<Vec<[u32; 2]>> {
    in_jobs(pairs).map(|&(a, b)| crate::crossing_pairs(a, b)).collect()
}

/// [`raycast`](crate::raycast) for each ray. On a mesh it is quickest if rays that follow one another run side by side.
pub fn raycast<'a, const D: usize>(body: impl Into<Body<'a, D>>, rays: &[Ray<D>]) -> Vec<Option<RayHit<D>>> {
    let body = body.into();
    if body.0.class.surface().is_none() {
        return in_jobs(rays).map(|ray| crate::raycast(body, ray)).collect();
    }
    // A job may cast a whole packet for a few rays at each of its ends.
    let jobs = in_jobs(rays).with_min_len(8 * PACKET).enumerate();
    jobs.map_init(Packet::new, |packet, (at, _)| packet.hit(&body, rays, at)).collect()
}

/// [`project`](crate::project) for each point. An error names the first point that is out of range.
pub fn project<'a, const D: usize>(
    body: impl Into<Body<'a, D>>,
    points: &[[f64; D]],
) -> Result<Vec<Projection<D>>> {
    let body = body.into();
    for_points(body, points, |point| crate::project(body, point))
}

/// [`contains`](crate::contains) for each point. An error names the first point that is out of range.
pub fn contains<'a, const D: usize>(body: impl Into<Body<'a, D>>, points: &[[f64; D]]) -> Result<Vec<bool>> {
    let body = body.into();
    for_points(body, points, |point| crate::contains(body, point))
}

/// Asks a tree along a Morton curve, so that one query finds in the cache what the last one walked through.
fn for_points<const D: usize, T: Copy + Send + Sync>(
    body: Body<D>,
    points: &[[f64; D]],
    ask: impl Fn([f64; D]) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let Some(&first) = points.first() else { return Ok(Vec::new()) };
    let check = |(at, &point): (usize, &[f64; D])| check_point(("point", at), point).map(drop);
    if body.0.class.composite().is_none() {
        points.iter().enumerate().try_for_each(check)?;
        return in_jobs(points).map(|&point| ask(point)).collect();
    }
    check((0, &first))?;
    in_space_order(points, ask(first)?, |points, order, answers| {
        order.iter().try_for_each(|&at| ask(points[at]).map(|answer| answers[at] = answer))
    })
}

/// Left alone, rayon makes jobs as long as half a thread's share, and the other threads wait for the last.
fn in_jobs<T: Sync>(questions: &[T]) -> impl IndexedParallelIterator<Item = &T> {
    const JOBS_PER_THREAD: usize = 32;
    questions
        .par_iter()
        .with_max_len(questions.len().div_ceil(JOBS_PER_THREAD * rayon::current_num_threads()))
}
