//! Culling: the pairs that may be near during a motion, and when.

use styk_kernel::math::simd::*;

use super::joint_motion::JointMotion;
use super::mid_phase;
use super::search::{Lists, MotionSearch};
use super::spans::Window;
use super::taylor::TaylorModels;
use crate::Bounds;
use crate::checker::compiled::TableEntry;
use crate::discrete::Margin;
use crate::discrete::broad_phase::MOST_SPANS;

/// Each span of the broad phase is so many of the mid phase.
const PARTS: usize = 4;

const _: () = assert!(PARTS * MOST_SPANS <= u128::BITS as usize);

/// Far more than the rounding of a time, in spans.
const SLACK: f64 = 1e-6;

/// A pair, and a bit for each of the mid phase's spans in which it may be within its margin.
pub(super) struct Suspect {
    pair: [usize; 2],
    margin: f64,
    spans: u128,
}

impl MotionSearch<'_> {
    /// Lists the time intervals in which pairs may be within `margin`. Gives the sum of the spheres' cubed radii.
    pub fn cull(&mut self, window: Window, margin: Margin) -> f64 {
        let (Lists { spans, suspects, intervals, .. }, motion) = (&mut *self.lists, &self.motion);
        let cubes = spans.bound(motion, window, self.space);
        let window = window.divided(PARTS);
        self.space.broad_phase.search(motion.model, margin.widest() + motion.rounding);
        suspects.clear();
        for candidate in &self.space.broad_phase.found {
            let spans = runs(candidate.spans.into())
                .fold(0, |all, [first, past]| all | bits(PARTS * first, PARTS * past));
            let margin = margin.of(motion.model, candidate.pair) + motion.rounding;
            let mut suspect = Suspect { pair: candidate.pair, margin, spans };
            if let Some(entry) = motion.model.table(candidate.pair) {
                suspect.spans &= unproven_by_table(motion, entry, window, &suspect);
            }
            suspects.extend((suspect.spans != 0).then_some(suspect));
        }
        if spans.bounds == Bounds::Taylor && !suspects.is_empty() {
            vectorized!(simd => run_mid_phase(simd, motion, &mut spans.taylor, window, suspects));
        }
        intervals.clear();
        for suspect in suspects {
            intervals
                .extend(runs(suspect.spans).map(|run| (run.map(|span| window.time(span)), suspect.pair)));
        }
        intervals.sort_unstable_by_key(|&([start, _], pair)| (start.to_bits(), pair));
        cubes
    }
}

fn unproven_by_table(motion: &JointMotion, entry: &TableEntry, window: Window, suspect: &Suspect) -> u128 {
    let ([u, v], mut unproven) = (entry.frames.map(|frame| &motion.curves[frame]), 0);
    let (origin, per_time) = (window.time(0), 0.5 / window.half());
    for run in runs(suspect.spans) {
        let times = run.map(|span| window.time(span));
        entry.table.unproven(
            |time| [u.at(time), v.at(time)],
            [u.speed, v.speed],
            times,
            suspect.margin,
            |ends| {
                let [from, to] = ends.map(|time| (time - origin) * per_time);
                unproven |= bits((from - SLACK) as usize, ((to + SLACK) as usize + 1).min(window.count));
            },
        );
    }
    unproven
}

#[inline(always)]
fn run_mid_phase<S: Simd>(
    simd: S,
    motion: &JointMotion,
    taylor: &mut TaylorModels,
    window: Window,
    suspects: &mut [Suspect],
) {
    let mut pending = suspects.iter().fold(0, |all, suspect| all | suspect.spans);
    while pending != 0 {
        let first = pending.trailing_zeros() as usize;
        taylor.place(simd, motion, window.time(first), window.half());
        for suspect in &mut *suspects {
            let spans = LaneSet(((suspect.spans >> first) as u8).into());
            if !spans.is_empty() {
                let left =
                    mid_phase::unproven(simd, (motion.model, taylor), suspect.pair, suspect.margin, spans);
                suspect.spans ^= u128::from(spans.0 ^ left.0) << first;
            }
        }
        pending &= !(0xff << first);
    }
}

/// The bits from `first` up to `past`, which is left out.
#[inline]
fn bits(first: usize, past: usize) -> u128 {
    if first < past { u128::MAX >> (u128::BITS as usize - (past - first)) << first } else { 0 }
}

/// The first bit of each run of ones, and the one after its last.
fn runs(mut set: u128) -> impl Iterator<Item = [usize; 2]> {
    std::iter::from_fn(move || {
        let first = (set != 0).then_some(set.trailing_zeros() as usize)?;
        let past = first + (set >> first).trailing_ones() as usize;
        set &= !bits(first, past);
        Some([first, past])
    })
}
