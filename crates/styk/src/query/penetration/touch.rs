//! The normal of bodies that only touch. Their own gap is too small to have a direction.

use super::probe::directions;
use super::search::WayOutSearch;
use crate::convex::Gap;
use crate::math::{Isometry, Vec3, max, max_norm, min, rounding, unit};
use crate::query::QueryParams;
use crate::query::distance::in_fixed_order;
use crate::shape::Placed;

/// A short step, as a share of the smaller body's size. It is well above the accuracy of a curved shape.
const STEP: f64 = 1e-4;

/// Whether a gap is within rounding, or short and not proven.
pub(super) fn may_touch(a: &Placed, b: &Placed, gap: &Gap) -> bool {
    let size = smaller_size(a, b);
    gap.distance <= if gap.lower <= 0.0 { STEP * size / 4.0 } else { 0.0 } + noise(a, b, gap.point_a, size)
}

/// That of the gap after a short step of b along the way out, the touch's own normal or an axis, or else that
/// step's direction, whichever parts the bodies more. `None` if no such step parts them, as in a snug fit.
pub(super) fn parting_normal(
    a: &Placed,
    b: &Placed,
    params: QueryParams,
    touch: &Gap,
    way_out: Option<Vec3>,
) -> Option<Vec3> {
    let size = smaller_size(a, b);
    let noise = noise(a, b, touch.point_a, size);
    let (step, params) =
        (max(STEP * size, 64.0 * noise), QueryParams { accuracy: None, limit: f64::INFINITY, ..params });
    let moved = |direction: Vec3| Placed {
        pose: Isometry { translation: b.pose.translation + direction * step, ..b.pose },
        ..*b
    };
    let after = |direction| {
        in_fixed_order(a, &moved(direction), params, None).map(|it| it.gap).filter(|it| it.lower > noise)
    };
    // In a groove, a step off one wall leads into the other, and the way out lies between their normals.
    let between = std::iter::once_with(|| {
        let mut search = WayOutSearch::new(a, &moved(touch.normal), params);
        search.run(a.pose.unrotate(touch.normal));
        unit(touch.normal + a.pose.rotate(unit(search.best?.translation)?))
    });
    let axes = directions(params.planar).filter(|it| max_norm(*it) == 1.0).map(|it| a.pose.rotate(it));
    let mut guesses = way_out.into_iter().chain([touch.normal]).chain(between.flatten()).chain(axes);
    let (guess, gap) = guesses.find_map(|guess| Some((guess, after(guess)?)))?;
    Some(if after(gap.normal).is_some_and(|it| it.upper >= gap.lower - noise) { gap.normal } else { guess })
}

/// Points and half-spaces have none.
fn smaller_size(a: &Placed, b: &Placed) -> f64 {
    let sizes = [a, b].into_iter().filter_map(|it| it.class.bounds()).map(|it| max_norm(it.half) + it.radius);
    sizes.filter(|&it| it > 0.0).reduce(min).unwrap_or(0.0)
}

fn noise(a: &Placed, b: &Placed, point: Vec3, size: f64) -> f64 {
    rounding(
        size + max_norm(point) + max_norm(point - a.pose.translation) + max_norm(point - b.pose.translation),
    )
}
