//! Queries on one body or two, singly and in batches.

use std::cell::UnsafeCell;

use rayon::prelude::*;
use styk::{Body, Impact, Manifold, Ray, Shape, Swept};

use crate::answers::{
    query_of, styk_contact, styk_gap, styk_impact, styk_projection, styk_query_options, styk_ray_hit,
    styk_sweep_options, sweep_of,
};
use crate::input::{array, given, numbers, triples};
use crate::output::{batch, list, one, put_with};
use crate::pose::styk_pose;
use crate::shape::{owned, styk_body, with_bodies, with_body};
use crate::status::{Result, styk_status};

thread_local!(static MANIFOLDS: UnsafeCell<Vec<Manifold>> = const { UnsafeCell::new(Vec::new()) });

/// Whether two bodies have a point in common. False is proven; an error gives true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_intersects(
    a: Option<&styk_body>,
    b: Option<&styk_body>,
    intersects: *mut bool,
) -> styk_status {
    unsafe { one(intersects, &true, |out| with_bodies(a, b, |a, b| out.put(styk::intersects(a, b)))) }
}

/// Whether two bodies are at most `distance` apart. False is proven; an error gives true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_within(
    a: Option<&styk_body>,
    b: Option<&styk_body>,
    distance: f64,
    is_within: *mut bool,
) -> styk_status {
    unsafe { one(is_within, &true, |out| with_bodies(a, b, |a, b| out.put(styk::within(a, b, distance)?))) }
}

/// The distance or the depth of two bodies, with bounds that hold.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_distance(
    a: Option<&styk_body>,
    b: Option<&styk_body>,
    options: Option<&styk_query_options>,
    gap: *mut styk_gap,
) -> styk_status {
    unsafe {
        one(gap, &styk_gap::FAILED, |out| {
            with_bodies(a, b, |a, b| with_gap(a, b, options, |gap| out.put(gap)))
        })
    }
}

#[inline(always)]
fn with_gap<'a, R>(
    a: impl Into<Body<'a>>,
    b: impl Into<Body<'a>>,
    options: Option<&styk_query_options>,
    take: impl FnOnce(styk_gap) -> Result<R>,
) -> Result<R> {
    put_with(&query_of(options)?.distance(a, b), |found| match found {
        Some(found) => take(styk_gap::of(0, found)),
        None => take(styk_gap::beyond(options.map_or(0.0, |it| it.max_distance))),
    })
}

/// Lists the points where two bodies touch or overlap, or are within `max_distance`, as a solver needs them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_contacts(
    a: Option<&styk_body>,
    b: Option<&styk_body>,
    options: Option<&styk_query_options>,
    contacts: *mut styk_contact,
    capacity: usize,
    count: *mut usize,
) -> styk_status {
    unsafe {
        list((contacts, capacity, count), &styk_contact::FAILED, |out| {
            with_bodies(
                a,
                b,
                #[inline(always)]
                |a, b| {
                    // SAFETY: calls that read handles do not nest. A thread that is ending has no list any more.
                    let mut spare = Vec::new();
                    let manifolds = MANIFOLDS.try_with(UnsafeCell::get).map_or(&mut spare, |list| &mut *list);
                    query_of(options)?.contacts_into(a, b, manifolds)?;
                    manifolds.iter().enumerate().try_for_each(|(number, manifold)| {
                        out.extend(
                            manifold
                                .contacts()
                                .iter()
                                .map(|it| styk_contact::of(number, manifold.normal, it)),
                        )
                    })
                },
            )
        })
    }
}

#[inline(always)]
pub(crate) unsafe fn ray_of(origin: *const f64, direction: *const f64, max_time: f64) -> Result<Ray> {
    Ok(unsafe { Ray::new(numbers::<3>("origin", origin)?, numbers::<3>("direction", direction)?) }?
        .max_time(max_time)?)
}

/// Where the ray from `origin[3]` along `direction[3]` first meets a body, up to `max_time`, which may be INFINITY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_raycast(
    body: Option<&styk_body>,
    origin: *const f64,
    direction: *const f64,
    max_time: f64,
    hit: *mut styk_ray_hit,
) -> styk_status {
    unsafe {
        one(hit, &styk_ray_hit::FAILED, |out| {
            with_body(body, |body| {
                let found = styk::raycast(body, &ray_of(origin, direction, max_time)?);
                out.put(styk_ray_hit::of(found.as_ref().map(|hit| (0, hit))))
            })
        })
    }
}

/// The point of a body's boundary that is nearest to `point[3]`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_project(
    body: Option<&styk_body>,
    point: *const f64,
    projection: *mut styk_projection,
) -> styk_status {
    unsafe {
        one(projection, &styk_projection::FAILED, |out| {
            with_body(body, |body| {
                put_with(&styk::project(body, numbers::<3>("point", point)?), |found| {
                    out.put(styk_projection::of(found))
                })
            })
        })
    }
}

/// A shape cast: the first contact of two bodies that move to their end poses while time goes from 0 to 1. None
/// is missed, however thin they are. An origin goes straight, and a body turns the short way round. For one that
/// stands still, point to its own pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_sweep(
    a: Option<&styk_body>,
    a_end: Option<&styk_pose>,
    b: Option<&styk_body>,
    b_end: Option<&styk_pose>,
    options: Option<&styk_sweep_options>,
    impact: *mut styk_impact,
) -> styk_status {
    unsafe {
        one(impact, &styk_impact::FAILED, |out| {
            let (spare_a, spare_b) = (&mut None, &mut None);
            let a_end = given("a_end", a_end)?.checked("a_end", spare_a)?;
            let b_end = given("b_end", b_end)?.checked("b_end", spare_b)?;
            let options = sweep_of(options)?;
            let put = |swept: &Swept<Impact>| out.put(styk_impact::of(swept, |hit| (0, hit)));
            // The usual cases have their own calls, so that the motions are built in place.
            with_bodies(
                a,
                b,
                #[inline(always)]
                |a, b| match (&options, a.stands_at(a_end), b.stands_at(b_end)) {
                    (None, false, true) => put(&styk::sweep(a.moving_to(a_end), Body::from(b))),
                    (None, true, false) => put(&styk::sweep(Body::from(a), b.moving_to(b_end))),
                    _ => put_with(
                        &options.unwrap_or_default().run(a.ending_at(a_end), b.ending_at(b_end)),
                        put,
                    ),
                },
            )
        })
    }
}

/// styk_intersects for each `a[i]` and `b[i]`, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_intersects_batch(
    a: *const styk_body,
    b: *const styk_body,
    count: usize,
    intersects: *mut bool,
) -> styk_status {
    unsafe { for_pairs(a, b, count, intersects, &true, |a, b| Ok(styk::intersects(a, b))) }
}

/// styk_distance for each `a[i]` and `b[i]`, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_distance_batch(
    a: *const styk_body,
    b: *const styk_body,
    count: usize,
    options: Option<&styk_query_options>,
    gaps: *mut styk_gap,
) -> styk_status {
    unsafe { for_pairs(a, b, count, gaps, &styk_gap::FAILED, |a, b| with_gap(a, b, options, Ok)) }
}

/// One side of a batch of pairs. It owns the shapes, since the pool's threads may use no handle.
struct Side<'a> {
    name: &'static str,
    bodies: &'a [styk_body],
    /// One for each run of bodies that have the same handle.
    shapes: Vec<Shape>,
    run_of_body: Vec<usize>,
}

impl<'a> Side<'a> {
    unsafe fn new(name: &'static str, first: *const styk_body, count: usize) -> Result<Self> {
        let bodies = unsafe { array(name, first, count) }?;
        let (mut shapes, mut run_of_body) = (Vec::new(), Vec::with_capacity(count));
        for run in bodies.chunk_by(|a, b| a.shape.id == b.shape.id) {
            let shape = run[0].shape.cloned(name).map_err(|error| error.at("pair", run_of_body.len()))?;
            run_of_body.extend(std::iter::repeat_n(shapes.len(), run.len()));
            shapes.push(shape);
        }
        Ok(Self { name, bodies, shapes, run_of_body })
    }

    #[inline(always)]
    fn body(&self, index: usize) -> Result<Body<'_>> {
        Ok(self.shapes[self.run_of_body[index]].at(self.bodies[index].pose.get(self.name)?))
    }
}

unsafe fn for_pairs<T: Copy + Send>(
    a: *const styk_body,
    b: *const styk_body,
    count: usize,
    out: *mut T,
    failed: &T,
    ask: impl for<'a> Fn(Body<'a>, Body<'a>) -> Result<T> + Sync,
) -> styk_status {
    const JOBS_PER_THREAD: usize = 32;
    unsafe {
        batch(out, count, failed, || {
            let (a, b) = (Side::new("a", a, count)?, Side::new("b", b, count)?);
            let answer = |index| ask(a.body(index)?, b.body(index)?);
            let job_length = count.div_ceil(JOBS_PER_THREAD * rayon::current_num_threads());
            let pairs = (0..count).into_par_iter().with_max_len(job_length);
            let answers: Vec<_> =
                pairs.map(|index| answer(index).map_err(|error| error.at("pair", index))).collect();
            answers.into_iter().collect::<Result<Vec<_>>>()
        })
    }
}

/// styk_raycast for `origins[3 * count]` and `directions[3 * count]`, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_raycast_batch(
    body: Option<&styk_body>,
    origins: *const f64,
    directions: *const f64,
    count: usize,
    max_time: f64,
    hits: *mut styk_ray_hit,
) -> styk_status {
    unsafe {
        batch(hits, count, &styk_ray_hit::FAILED, || {
            let rays =
                triples("origins", origins, count)?.iter().zip(triples("directions", directions, count)?);
            let rays = rays.enumerate().map(|(index, (origin, direction))| {
                ray_of(origin.as_ptr(), direction.as_ptr(), max_time).map_err(|error| error.at("ray", index))
            });
            let (rays, (shape, pose)) = (rays.collect::<Result<Vec<_>>>()?, owned("body", body)?);
            let found = styk::batch::raycast(shape.at(pose), &rays);
            Ok(found.into_iter().map(|found| styk_ray_hit::of(found.as_ref().map(|hit| (0, hit)))))
        })
    }
}

/// styk_project for `points[3 * count]`, on all cores.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_project_batch(
    body: Option<&styk_body>,
    points: *const f64,
    count: usize,
    projections: *mut styk_projection,
) -> styk_status {
    unsafe {
        batch(projections, count, &styk_projection::FAILED, || {
            let (shape, pose) = owned("body", body)?;
            let found = styk::batch::project(shape.at(pose), triples("points", points, count)?)?;
            Ok(found.into_iter().map(|it| styk_projection::of(&it)))
        })
    }
}
