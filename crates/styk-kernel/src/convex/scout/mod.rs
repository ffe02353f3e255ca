//! A search in single precision, whose steps take a fraction of the time of those in doubles.
//!
//! It settles a verdict by margins that cover its errors. For a distance or a depth it only names the
//! vertices, and doubles then prove the answer. What it cannot prove is left to the general search.

mod approach;
mod expand;
mod lanes;
mod proof;
mod rough;
mod sketch;

use std::hint::select_unpredictable;

pub(super) use sketch::Sketch;

use super::fast::Answer;
use super::{Core, Gap, Pair, WarmStart};
use crate::math::simd::*;
use crate::math::{Scratch, Vec3, max};
use approach::{Approach, Stop, Triangle, approach};
use lanes::{Point, in_lane, point_of};
use proof::Foot;
use rough::{POINT_ERROR, Rough, packed, unpacked};

/// Whether [`is_within`] may apply. Other pairs are spared the call.
#[inline(always)]
pub(super) fn decides(pair: &Pair) -> bool {
    let has_form =
        |core: &Core| matches!(core, Core::Hull(_) | Core::Cuboid(_) | Core::Point | Core::Cylinder { .. });
    !pair.planar & has_form(&pair.a.core) & has_form(&pair.b.core)
}

/// Whether the cores are within `beyond`, rounding aside, if that is clear.
#[inline(never)]
pub(super) fn is_within(pair: &Pair, beyond: f64, warm: Option<&mut WarmStart>) -> Option<bool> {
    vectorized!(simd => {
        let rough = Rough::new(simd, pair)?;
        let limit = beyond * rough.per_unit;
        let inner = (pair.a.inner_radius + pair.b.inner_radius) * rough.per_unit;
        let direction = first_direction(&rough, warm.as_deref());
        let end = approach::<_, true>(&rough, direction, max(limit, 0.0) as f32, inner as f32);
        if let Some(warm) = warm {
            *warm = remember(&end, [0; 3], 0);
        }
        match end.stop {
            Stop::Beyond => Some(false),
            Stop::Meeting => Some(true),
            Stop::Around => end.triangle.encloses_with(end.support.point).then_some(true),
            Stop::Close => (upper_bound(&end.triangle) <= limit).then_some(true),
            Stop::Nearest => None,
        }
    })
}

/// The cores are no more units apart than this.
#[inline(always)]
fn upper_bound<S: Simd>(&Triangle { points, .. }: &Triangle<S>) -> f64 {
    let (corners, len) = distinct([in_lane(points, 0), in_lane(points, 1), in_lane(points, 2)]);
    Foot::new(corners, len).on(corners).length() + f64::from(POINT_ERROR)
}

/// Whether [`gap`] applies: the vertices have numbers, and are too many for a closed form.
#[inline(always)]
pub(super) fn measures(pair: &Pair) -> bool {
    let is_hull = |core: &Core| matches!(core, Core::Hull(_));
    !pair.planar
        & (is_hull(&pair.a.core) | is_hull(&pair.b.core))
        & !(pair.a.is_curved() | pair.b.is_curved())
}

/// The gap between the cores to within `tolerance`, or else a start for the general search.
#[inline(never)]
pub(super) fn gap(pair: &Pair, beyond: f64, tolerance: f64, warm: Option<&mut WarmStart>) -> Answer {
    vectorized!(simd => {
        if let Some(warm) = warm.as_deref()
            && let Some(gap) = recall(simd, pair, warm, tolerance)
        {
            return Answer::Gap(gap);
        }
        let Some(rough) = Rough::new(simd, pair) else { return Answer::Start(WarmStart::default()) };
        let direction = first_direction(&rough, warm.as_deref());
        let end = approach::<_, false>(&rough, direction, max(beyond * rough.per_unit, 0.0) as f32, 0.0);
        let [a, b, c, _] = *end.triangle.features;
        let (features, len) = distinct([a, b, c]);
        if let Some(warm) = warm {
            *warm = remember(&end, features, if end.stop == Stop::Nearest { len } else { 0 });
        }
        let gap = match end.stop {
            Stop::Beyond => return Answer::Beyond,
            Stop::Nearest => proof::distance(simd, pair, features, len, tolerance),
            Stop::Around if end.triangle.encloses_with(end.support.point) => {
                let mut scratch = Scratch::borrow(&expand::SURFACES);
                let surface = &mut **scratch.get_or_insert_default();
                match surface.expand(&rough, &end, (0.5 * tolerance * rough.per_unit) as f32) {
                    Some(lowest) => proof::depth(simd, pair, (surface, lowest, rough.per_unit), tolerance),
                    None => None,
                }
            }
            _ => None,
        };
        gap.map_or_else(|| Answer::Start(remember(&end, features, len)), Answer::Gap)
    })
}

/// After a small motion, the same vertices often still hold the nearest points.
#[inline(always)]
fn recall<S: Simd>(simd: S, pair: &Pair, warm: &WarmStart, tolerance: f64) -> Option<Gap> {
    if !(1..=3).contains(&warm.len) {
        return None;
    }
    let [a, b, c, _] = warm.features;
    proof::distance(simd, pair, [packed(a), packed(b), packed(c)], warm.len, tolerance)
}

#[inline(always)]
fn remember<S: Simd>(end: &Approach<S>, [a, b, c]: [u32; 3], len: usize) -> WarmStart {
    let direction = in_lane(end.direction, 0).normalize_or_zero();
    WarmStart { features: [unpacked(a), unpacked(b), unpacked(c), [0; 2]], len, direction }
}

#[inline(always)]
fn first_direction<S: Simd>(rough: &Rough<S>, warm: Option<&WarmStart>) -> Point<S> {
    match warm {
        Some(warm) if warm.direction != Vec3::ZERO => point_of(rough.center.x.simd, narrow(warm.direction)),
        _ => rough.first_direction,
    }
}

/// The same with any repeats last, and how many differ.
#[inline(always)]
fn distinct<T: Copy + PartialEq>([a, b, c]: [T; 3]) -> ([T; 3], usize) {
    let len = 1 + usize::from(a != b) + usize::from((a != c) & (b != c));
    ([a, select_unpredictable(a == b, c, b), c], len)
}
