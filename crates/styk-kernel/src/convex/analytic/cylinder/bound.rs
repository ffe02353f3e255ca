//! The proof that no direction parts a cylinder from b by more than a given separation.
//!
//! Let g be the signed distance to b from the place p on the axis. Along a unit direction whose part along
//! the axis is α, the separation is at most g + αp − h|α| − r√(1 − α²). That is convex on either side of
//! α = 0. So the least over several places peaks at 0, at ±1, or where two neighbours' bounds cross.

use super::axis::Axis;
use crate::math::simd::*;

/// Near a peak, each interval may be over twice as long as the last. This many places reach from it
/// to where the bounds at ±1 are close.
const PLACES_PER_SIDE: usize = 12;
const GROWTH: f64 = 2.5;
const FIRST_STEP: f64 = 8e-4;

/// How many times an interval may be cut in four. More are needed only where directions nearly tie.
const MOST_CUTS: usize = 24;

const OFFSETS: [f64; 2 * PLACES_PER_SIDE] = {
    let (mut offsets, mut index, mut offset) = ([0.0; 2 * PLACES_PER_SIDE], 0, FIRST_STEP);
    while index < PLACES_PER_SIDE {
        (offsets[PLACES_PER_SIDE - 1 - index], offsets[PLACES_PER_SIDE + index]) = (-offset, offset);
        (index, offset) = (index + 1, offset * GROWTH);
    }
    offsets
};

#[derive(Clone, Copy)]
pub(super) struct SeparationBound {
    pub radius: f64,
    pub half_height: f64,
    /// The least and greatest α that are in question.
    pub range: [f64; 2],
}

impl SeparationBound {
    /// The bounds where those from the two ends of each interval cross, if that is in the range.
    #[inline(always)]
    pub fn between<S: Simd>(&self, [from, to]: [f64x4<S>; 2], [at_from, at_to]: [f64x4<S>; 2]) -> f64x4<S> {
        let parts = (at_from - at_to) / (to - from);
        let is_outside = parts.simd_lt(self.range[0]) | parts.simd_gt(self.range[1]);
        is_outside.select(f64x4::splat(from.simd, f64::MIN), at_from + parts * from - self.reach(parts))
    }

    #[inline(always)]
    fn reach<S: Simd>(&self, parts: f64x4<S>) -> f64x4<S> {
        parts.abs() * self.half_height + ((-parts + 1.0) * (parts + 1.0)).sqrt() * self.radius
    }

    /// Whether every separation is at most `limit`, rounding aside. The places crowd around `peak`, at
    /// steps in proportion to `length`.
    #[inline(always)]
    pub fn is_below<S: Simd>(&self, axis: &Axis<S>, peak: f64, length: f64, limit: f64) -> bool {
        let (simd, [low, high]) = (axis.simd, self.range);
        let (mut pending, mut len) = ([[0.0; 2]; OFFSETS.len() + 3 * MOST_CUTS], 0);
        let mut least = [f64x4::splat(simd, f64::INFINITY); 3];
        let mut distances = [0.0; OFFSETS.len()];
        for first in (0..OFFSETS.len()).step_by(4) {
            let places = f64x4::from_slice(simd, &OFFSETS[first..first + 4]) * length + peak;
            let found = axis.sample(places).distances;
            found.store_slice(&mut distances[first..first + 4]);
            least = [
                least[0].min(found),
                least[1].min(found + places * low),
                least[2].min(found + places * high),
            ];
        }
        let mut doubtful = 0u32;
        for first in (0..OFFSETS.len()).step_by(4) {
            let first = first.min(OFFSETS.len() - 5);
            let [from, to] = two_runs(simd, &OFFSETS[first..]);
            let bounds =
                self.between([from * length + peak, to * length + peak], two_runs(simd, &distances[first..]));
            doubtful |= LaneSet::of(!bounds.simd_le(limit)).0 << first;
        }
        while doubtful != 0 {
            let index = doubtful.trailing_zeros() as usize;
            pending[len] = [OFFSETS[index] * length + peak, OFFSETS[index + 1] * length + peak];
            (doubtful, len) = (doubtful & (doubtful - 1), len + 1);
        }
        for _ in 0..MOST_CUTS {
            if len == 0 {
                break;
            }
            len -= 1;
            let [from, to] = pending[len];
            let step = 0.25 * (to - from);
            let places = two_runs(simd, &[from, from + step, from + 2.0 * step, to - step, to]);
            let found = [axis.sample(places[0]).distances, axis.sample(places[1]).distances];
            least[0] = least[0].min(found[0]);
            for lane in LaneSet::of(!self.between(places, found).simd_le(limit)) {
                (pending[len], len) = ([places[0][lane % 4], places[1][lane % 4]], len + 1);
            }
        }
        let ends = f64x4::simd_from(
            simd,
            [least[0].reduce_min(), least[1].reduce_min(), least[2].reduce_min(), -f64::MAX],
        );
        len == 0
            && (ends - self.reach(f64x4::simd_from(simd, [0.0, low, high, 0.0]))).simd_le(limit).all_true()
    }
}

/// The first four values, and the four after the first.
#[inline(always)]
pub(super) fn two_runs<S: Simd>(simd: S, values: &[f64]) -> [f64x4<S>; 2] {
    [f64x4::from_slice(simd, &values[..4]), f64x4::from_slice(simd, &values[1..5])]
}
