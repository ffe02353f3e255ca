//! Closed forms for common pairs of cores. Each either proves its answer or hands GJK a start.

mod axis;
mod boxes;
mod clamped;
mod cylinder;
mod polygons;

pub(super) use axis::best_axis;
pub(super) use polygons::Outline;

use super::{Core, Gap, Pair, WarmStart, scout};
use crate::math::Vec3;
use crate::math::simd::Simd;
use clamped::Guess;

pub(super) enum Answer {
    /// The cores are farther apart than asked, rounding aside.
    Beyond,
    /// The gap between the cores, rounding aside.
    Gap(Gap),
    Start(WarmStart),
}

#[inline(always)]
pub(super) fn gap<S: Simd>(simd: S, pair: &Pair, beyond: f64, tolerance: f64) -> Answer {
    match (&pair.a.core, &pair.b.core) {
        (Core::Cuboid(_) | Core::Point, Core::Point) => Answer::Gap(clamped::to_point(pair)),
        (Core::Cuboid(_), Core::Cuboid(_)) => between_cuboids(simd, pair, beyond, tolerance),
        _ if cylinder::measures(pair) => {
            if beyond < f64::INFINITY && scout::is_within(pair, beyond, None) == Some(false) {
                return Answer::Beyond;
            }
            cylinder::gap(pair, tolerance).map_or(Answer::Start(WarmStart::default()), Answer::Gap)
        }
        _ => {
            let Some(outlines) = outlines(pair) else { return Answer::Start(WarmStart::default()) };
            let edge = polygons::best_edge(simd, pair, outlines, beyond);
            if edge.separation > beyond {
                Answer::Beyond
            } else {
                polygons::across(simd, pair, outlines, edge, tolerance)
            }
        }
    }
}

/// `None` unless both are small polygons in 2D.
#[inline(always)]
fn outlines<'a>(pair: &Pair<'a>) -> Option<[&'a Outline; 2]> {
    match (&pair.a.core, &pair.b.core) {
        (Core::Hull(a), Core::Hull(b)) if pair.planar => Some([a.outline.as_ref()?, b.outline.as_ref()?]),
        _ => None,
    }
}

#[inline(always)]
fn between_cuboids<S: Simd>(simd: S, pair: &Pair, beyond: f64, tolerance: f64) -> Answer {
    if pair.b.is_segment
        && let Some(answer) = Guess::for_segment(simd, pair).answer(pair, tolerance)
    {
        return answer;
    }
    let axis = boxes::best_axis(simd, pair);
    if axis.separation > beyond {
        return Answer::Beyond;
    }
    if axis.separation > 0.0
        && let Some(answer) = Guess::for_corners(simd, pair).answer(pair, tolerance)
    {
        return answer;
    }
    boxes::along(pair, axis)
}

/// Whether the cores are within `beyond`, rounding aside, if a closed form tells.
#[inline(always)]
pub(super) fn is_within<S: Simd>(simd: S, pair: &Pair, beyond: f64) -> Option<bool> {
    let separation = match (&pair.a.core, &pair.b.core) {
        (Core::Cuboid(_) | Core::Point, Core::Point) => {
            return Some(clamped::to_point(pair).distance <= beyond);
        }
        (Core::Cuboid(_), Core::Cuboid(_)) if pair.b.is_segment => {
            return Guess::for_segment(simd, pair).verdict(pair, beyond);
        }
        (Core::Cuboid(_), Core::Cuboid(_)) => boxes::rough_separation(simd, pair),
        _ => {
            // Sharp tips can be far more apart than any edge shows, so only a clear overlap counts.
            let separation = polygons::best_edge(simd, pair, outlines(pair)?, beyond).separation;
            Some(separation).filter(|separation| separation.abs() > pair.rounding)?
        }
    };
    ((separation <= 0.0) | (separation > beyond)).then_some(separation <= 0.0)
}

/// A start for GJK from one pair of vertices.
#[inline(always)]
fn start_from(features: [u32; 2]) -> Answer {
    Answer::Start(WarmStart { features: [features; 4], len: 1, direction: Vec3::ZERO })
}
