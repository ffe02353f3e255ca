//! Whether two bodies meet, and how far apart they are.

use styk::Distance;
use styk::budget::{Budget, DistanceSearch, HitSearch};
use styk_io::json::{Error, Result, length};
use styk_io::scene::Bodies;

use super::Query;
use crate::answer::Answer;

pub(super) fn intersect<const D: usize>(
    query: &Query,
    bodies: &Bodies<D>,
    answer: &mut Answer,
) -> Result<()> {
    let (budget, [a, b]) = (query.budget()?, query.pair(bodies)?);
    let Some(budget) = budget else {
        answer.put("hit", styk::intersects(a.body(), b.body()));
        return Ok(());
    };
    let mut search = HitSearch::new(a.shape, a.pose, b.shape, b.pose);
    let verdict = spend(budget, |budget| search.resume(budget));
    answer.put("hit", verdict.is_likely_hit());
    answer.put("certain", verdict.proven().is_some());
    answer.put("probability", verdict.probability());
    Ok(())
}

pub(super) fn distance<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let accuracy = query.accuracy.optional(length)?;
    let limit = query.max_distance.optional(length)?.unwrap_or(f64::INFINITY);
    let (budget, [a, b]) = (query.budget()?, query.pair(bodies)?);
    let is_signed = query.signed.value == Some(true);
    let found = if let Some(budget) = budget {
        if is_signed {
            return Err(Error::new("a `signed` distance takes no `budget`"));
        }
        let search = DistanceSearch::new(a.shape, a.pose, b.shape, b.pose);
        let mut search = accuracy.into_iter().try_fold(search, DistanceSearch::accuracy)?;
        Some(spend(budget, |budget| search.resume(budget))).filter(|found| found.lower <= limit)
    } else {
        let options =
            accuracy.into_iter().fold(styk::Query::new().max_distance(limit), styk::Query::accuracy);
        options.signed(is_signed).distance(a.body(), b.body())?
    };
    match found.filter(|found| found.distance.is_finite()) {
        Some(found) => put_distance(&found, answer),
        None => answer.put("distance", ()),
    }
    Ok(())
}

pub(super) fn within<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let [a, b] = query.pair(bodies)?;
    answer.put("hit", query.distance.read(|&distance| styk::within(a.body(), b.body(), distance))?);
    Ok(())
}

pub(super) fn pairs<const D: usize>(query: &Query, bodies: &Bodies<D>, answer: &mut Answer) -> Result<()> {
    let [a, b] = query.pair(bodies)?;
    let pairs = styk::crossing_pairs(a.body(), b.body());
    answer.put("count", pairs.len());
    answer.put("pairs", pairs);
    Ok(())
}

pub(super) fn deepest_point<const D: usize>(
    query: &Query,
    bodies: &Bodies<D>,
    answer: &mut Answer,
) -> Result<()> {
    let [a, b] = query.pair(bodies)?;
    put_distance(&styk::deepest_point(a.body(), b.body())?, answer);
    Ok(())
}

/// A first call with no tests builds what the meshes need once, so that the clock does not count it.
fn spend<T>(budget: Budget, mut resume: impl FnMut(Budget) -> T) -> T {
    resume(Budget::tests(0));
    resume(budget)
}

pub fn put_distance<const D: usize>(found: &Distance<D>, answer: &mut Answer) {
    for (key, number) in [("distance", found.distance), ("lower", found.lower), ("upper", found.upper)] {
        answer.put(key, number + 0.0);
    }
    answer.put_vector("point_a", found.point_a);
    answer.put_vector("point_b", found.point_b);
    answer.put_vector("normal", found.normal);
    answer.put_some("part_a", found.part_a);
    answer.put_some("part_b", found.part_b);
    answer.put_some("twist", Some(found.twist).filter(|&twist| twist != 0.0));
}
