//! What a field's table adds to the queries on its solid: answers from one lookup.

use crate::convex::Gap;
use crate::math::{Isometry, Vec3, max_norm, rounding};
use crate::sdf::{Sample, Sampler};
use crate::shape::{Class, Placed};

#[inline(always)]
pub(super) fn sampler<'a>(body: &Placed<'a>) -> Option<Sampler<'a>> {
    if let Class::Sdf(sdf) = body.class { Some(sdf.sampler()) } else { None }
}

/// The signed gap from a field to a point; `None` without a field, or if it is not accurate enough.
#[inline]
pub(super) fn to_point(field: &Placed, point: Vec3, accuracy: Option<f64>) -> Option<Gap> {
    let (sampler, local) = (sampler(field)?, field.pose.unapply(point));
    let sample = sampler.sample(local);
    let gap = gap_at(local, sample).widened(rounding(max_norm(local))).moved(&field.pose);
    accuracy.is_none_or(|accuracy| gap.upper - gap.lower <= 2.0 * accuracy).then_some(gap)
}

pub(super) fn gap_at(point: Vec3, Sample { value, lower, upper, gradient }: Sample) -> Gap {
    Gap { distance: value, lower, upper, point_a: point - gradient * value, normal: gradient }
}

/// Whether two bodies are within `limit`, if one is a field and one lookup decides.
#[inline]
pub(super) fn verdict(a: &Placed, b: &Placed, limit: f64) -> Option<bool> {
    let of = |field: &Placed, other| by_balls(sampler(field)?, &field.pose, other, limit);
    of(a, b).or_else(|| of(b, a))
}

/// Looks up the centre of a ball that holds the other body, and perhaps of one that it holds.
#[inline(never)]
fn by_balls(field: Sampler, pose: &Isometry, other: &Placed, limit: f64) -> Option<bool> {
    let bounds = other.class.bounds()?;
    let center = pose.relative(&other.pose).apply(bounds.center);
    let sample = field.tabulated(center)?;
    let positions = max_norm(pose.translation) + max_norm(other.pose.translation);
    let error = rounding(positions + other.class.reach() + field.solid.surface.extent.reach);
    let outer = bounds.half.length() + bounds.radius + error;
    if field.least_in_ball(center, &sample, outer) > limit {
        return Some(false);
    }
    let Class::Convex(convex) = other.class else { return None };
    let inner = convex.inner_radius + convex.radius - error;
    (convex.inner_radius >= 0.0 && sample.upper - inner <= limit).then_some(true)
}
