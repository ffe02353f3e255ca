//! The f32 filter: GJK and EPA in single precision, whose steps take a fraction of the time of those in doubles.
//!
//! It decides an intersection test only by a margin that covers its errors. For a distance or a penetration
//! depth it only finds the vertices, from which doubles prove the answer. The rest is left to GJK in doubles.

mod hull;
pub mod lanes;
pub mod minkowski;
mod proof;

use std::hint::select_unpredictable;

pub use hull::HullF32;

use super::dispatch::Answer;
use super::epa::f32::POLYTOPES;
use super::gjk::f32::{End, Outcome, Triangle, search};
use super::{Gap, Pair, WarmStart};
use crate::math::simd::*;
use crate::math::{Scratch, Vec3, max};
use lanes::{Point, in_lane, point_of};
use minkowski::{MinkowskiF32, POINT_ERROR, packed, unpacked};
use proof::Projection;

/// Whether the cores are within `beyond`, rounding aside, if that is clear.
#[inline(never)]
pub fn is_within(pair: &Pair, beyond: f64, warm: Option<&mut WarmStart>) -> Option<bool> {
    vectorized!(simd => {
        let difference = MinkowskiF32::new(simd, pair)?;
        let limit = beyond * difference.per_unit;
        let inner = (pair.a.inner_radius + pair.b.inner_radius) * difference.per_unit;
        let direction = first_direction(&difference, warm.as_deref());
        let end = search::<_, true>(&difference, direction, max(limit, 0.0) as f32, inner as f32);
        if let Some(warm) = warm {
            *warm = remember(&end, [0; 3], 0);
        }
        match end.outcome {
            Outcome::Beyond => Some(false),
            Outcome::Meeting => Some(true),
            Outcome::Around => end.triangle.encloses_with(end.support.point).then_some(true),
            Outcome::Close => (upper_bound(&end.triangle) <= limit).then_some(true),
            Outcome::Nearest => None,
        }
    })
}

/// The cores are no more units apart than this.
#[inline(always)]
fn upper_bound<S: Simd>(&Triangle { points, .. }: &Triangle<S>) -> f64 {
    let (corners, len) = distinct([in_lane(points, 0), in_lane(points, 1), in_lane(points, 2)]);
    Projection::new(corners, len).on(corners).length() + f64::from(POINT_ERROR)
}

/// The gap between the cores to within `tolerance`, or else a start for the general search.
#[inline(never)]
pub fn gap(pair: &Pair, beyond: f64, tolerance: f64, warm: Option<&mut WarmStart>) -> Answer {
    vectorized!(simd => {
        if let Some(warm) = warm.as_deref()
            && let Some(gap) = recall(simd, pair, warm, tolerance)
        {
            return Answer::Gap(gap);
        }
        let Some(difference) = MinkowskiF32::new(simd, pair) else { return Answer::Start(WarmStart::default()) };
        let direction = first_direction(&difference, warm.as_deref());
        let end = search::<_, false>(&difference, direction, max(beyond * difference.per_unit, 0.0) as f32, 0.0);
        let [a, b, c, _] = *end.triangle.features;
        let (features, len) = distinct([a, b, c]);
        if let Some(warm) = warm {
            *warm = remember(&end, features, if end.outcome == Outcome::Nearest { len } else { 0 });
        }
        let gap = match end.outcome {
            Outcome::Beyond => return Answer::Beyond,
            Outcome::Nearest => proof::distance(simd, pair, features, len, tolerance),
            Outcome::Around if end.triangle.encloses_with(end.support.point) => {
                let mut scratch = Scratch::borrow(&POLYTOPES);
                let polytope = &mut **scratch.get_or_insert_default();
                match polytope.expand(&difference, &end, (0.5 * tolerance * difference.per_unit) as f32) {
                    Some(lowest) => proof::depth(simd, pair, (polytope, lowest, difference.per_unit), tolerance),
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
fn remember<S: Simd>(end: &End<S>, [a, b, c]: [u32; 3], len: usize) -> WarmStart {
    let direction = in_lane(end.direction, 0).normalize_or_zero();
    WarmStart {
        features: [unpacked(a), unpacked(b), unpacked(c), [0; 2]],
        len,
        direction,
        ..WarmStart::default()
    }
}

#[inline(always)]
fn first_direction<S: Simd>(difference: &MinkowskiF32<S>, warm: Option<&WarmStart>) -> Point<S> {
    match warm {
        Some(warm) if warm.direction != Vec3::ZERO => {
            point_of(difference.center.x.simd, narrow(warm.direction))
        }
        _ => difference.first_direction,
    }
}

/// The same with any repeats last, and how many differ.
#[inline(always)]
fn distinct<T: Copy + PartialEq>([a, b, c]: [T; 3]) -> ([T; 3], usize) {
    let len = 1 + usize::from(a != b) + usize::from((a != c) & (b != c));
    ([a, select_unpredictable(a == b, c, b), c], len)
}
