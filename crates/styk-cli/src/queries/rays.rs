//! Ray casts and point projection.

use styk::{Faces, Ray};
use styk_io::json::{Error, Result, length, vector};
use styk_io::scene::Bodies;

use super::Query;
use super::query::choose;
use crate::answer::Answer;

pub(super) fn raycast<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let mut ray = Ray::new(query.origin.read(vector::<D>)?, query.direction.read(vector::<D>)?)?;
    if let Some(max_time) = query.max_time.optional(length)? {
        ray = query.max_time.check(ray.max_time(max_time))?;
    }
    let mut faces = Faces::Any;
    choose(&query.faces, &mut faces)?;
    let hit = styk::raycast(query.a.read(|a| bodies.build(a, &[]))?.body(), &ray.faces(faces));
    answer.put("hit", hit.is_some());
    let Some(hit) = hit else { return Ok(()) };
    if hit.time.is_infinite() {
        return Err(Error::new("the ray hits, but its direction is so short that the time overflows"));
    }
    answer.put("time", hit.time);
    answer.put_vector("point", hit.point);
    answer.put_vector("normal", hit.normal);
    answer.put_some("part", hit.part);
    Ok(())
}

pub(super) fn project<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let point = query.point.read(vector::<D>)?;
    let found = styk::project(query.a.read(|a| bodies.build(a, &[]))?.body(), point)?;
    answer.put("distance", found.distance);
    answer.put("inside", found.inside);
    answer.put_vector("point", found.point);
    answer.put_vector("normal", found.normal);
    answer.put_some("part", found.part);
    Ok(())
}
