//! Bodies that may only touch. Their own gap is too small to have a sure sign or a direction.

use super::probe::directions;
use super::search::WayOutSearch;
use crate::convex::Gap;
use crate::math::{Isometry, Vec3, max, max_norm, min, rounding, unit};
use crate::query::QueryParams;
use crate::query::distance::{Separation, in_any_order, in_fixed_order};
use crate::shape::Placed;

/// A short step, and the accuracy with which its gap is measured, as shares of the smaller body's size.
const STEP: f64 = 1e-6;
const FINE: f64 = 1e-12;

/// Of that size too. The default accuracy of a curved shape is a thousandth of it.
const SHALLOW: f64 = 1e-3;

/// A gap that is not proven is measured again, finely: a curved shape may overlap by the accuracy of the first search.
/// If it is still not proven, it has the distance 0 unless it is within rounding.
pub(super) fn settled(a: &Placed, b: &Placed, params: QueryParams, found: Separation) -> Separation {
    if found.gap.distance <= 0.0 || found.gap.lower > 0.0 {
        return found;
    }
    let found = in_fixed_order(a, b, finely(params, smaller_size(a, b)), None).unwrap_or(found);
    let gap = match found.gap {
        gap if gap.distance <= 0.0 || gap.lower > 0.0 => gap,
        gap if may_touch(a, b, &gap) => Gap { lower: gap.lower - FINE * smaller_size(a, b), ..gap },
        gap => Gap { distance: 0.0, ..gap },
    };
    Separation { gap, ..found }
}

/// The gap of two convex bodies, measured again finely if its bounds leave its sign in doubt.
pub(super) fn with_sure_sign(a: &Placed, b: &Placed, params: QueryParams, found: Separation) -> Separation {
    let Gap { lower, upper, point_a, .. } = found.gap;
    let is_in_doubt = lower <= 0.0 && upper >= 0.0 && upper - lower > 8.0 * noise(a, b, point_a);
    is_in_doubt.then(|| in_any_order(a, b, finely(params, smaller_size(a, b)))).flatten().unwrap_or(found)
}

/// Whether a gap is within rounding.
pub(super) fn may_touch(a: &Placed, b: &Placed, gap: &Gap) -> bool {
    gap.distance <= noise(a, b, gap.point_a)
}

/// Finer options, if the way out is so short that these leave its direction in doubt.
pub(super) fn for_shallow(
    a: &Placed,
    b: &Placed,
    params: QueryParams,
    search: &WayOutSearch,
) -> Option<QueryParams> {
    let (size, length) = (smaller_size(a, b), search.best?.length());
    let is_in_doubt = length - search.least > 1e-3 * length + 4.0 * search.margin();
    (is_in_doubt && length < SHALLOW * size).then(|| finely(params, size))
}

fn finely(params: QueryParams, size: f64) -> QueryParams {
    QueryParams { accuracy: Some(FINE * size), limit: f64::INFINITY, ..params }
}

/// That of the gap after a short step of b along the way out, the touch's own normal or an axis, if it parts the
/// bodies as well as that step does. `None` if no such step parts them, as in a snug fit.
pub(super) fn parting_normal(
    a: &Placed,
    b: &Placed,
    params: QueryParams,
    touch: &Gap,
    way_out: Option<Vec3>,
) -> Option<Vec3> {
    let size = smaller_size(a, b);
    let noise = noise(a, b, touch.point_a);
    let step = max(STEP * size, 64.0 * noise);
    // In a sharp groove the shorter step opens no more than rounding.
    [step, 256.0 * step]
        .into_iter()
        .find_map(|step| normal_after([a, b], finely(params, size), [step, noise], touch.normal, way_out))
}

fn normal_after(
    [a, b]: [&Placed; 2],
    params: QueryParams,
    [step, noise]: [f64; 2],
    own: Vec3,
    way_out: Option<Vec3>,
) -> Option<Vec3> {
    let moved = |direction: Vec3| Placed {
        pose: Isometry { translation: b.pose.translation + direction * step, ..b.pose },
        ..*b
    };
    let after = |direction| {
        in_fixed_order(a, &moved(direction), params, None).map(|it| it.gap).filter(|it| it.lower > noise)
    };
    // In a groove, a step off one wall leads into the other, and the way out lies between their normals.
    let between = |wall: Vec3| {
        let mut search = WayOutSearch::new(a, &moved(wall), params);
        search.run(a.pose.unrotate(wall));
        unit(wall + a.pose.rotate(unit(search.best?.translation)?))
    };
    let axes = directions(params.planar).filter(|it| max_norm(*it) == 1.0).map(|it| a.pose.rotate(it));
    let middle = std::iter::once(own).filter_map(between);
    let mut guesses = way_out.into_iter().chain([own]).chain(middle).chain(axes);
    let (guess, gap) = guesses.find_map(|guess| Some((guess, after(guess)?)))?;
    let is_as_good = |&direction: &Vec3| after(direction).is_some_and(|it| it.upper >= gap.lower - noise);
    Some(gap.normal).filter(is_as_good).or_else(|| between(gap.normal).filter(is_as_good)).or(Some(guess))
}

/// Points and half-spaces have none.
fn smaller_size(a: &Placed, b: &Placed) -> f64 {
    let sizes = [a, b].into_iter().filter_map(|it| it.class.bounds()).map(|it| max_norm(it.half) + it.radius);
    sizes.filter(|&it| it > 0.0).reduce(min).unwrap_or(0.0)
}

fn noise(a: &Placed, b: &Placed, point: Vec3) -> f64 {
    rounding(
        max_norm(point)
            + max_norm(b.pose.translation - a.pose.translation)
            + a.class.reach()
            + b.class.reach(),
    )
}
