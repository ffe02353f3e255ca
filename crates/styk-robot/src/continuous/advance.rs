//! Conservative advancement of one pair.
//!
//! Over a step of length h, a point whose acceleration is at most A stays within ½Ah² λ(1 − λ) of its chord, at
//! the share λ of the step. If all points moved on their chords, the gap would stay above a straight line:
//!
//! - the line between the widths of a slab at the two ends, since the width is a least value over pairs of
//!   points, each linear in λ. Sliding along the slab costs nothing;
//! - the line that falls from the distance at the start by the largest displacement. It needs no convexity.
//!
//! A step goes as far as the better line, less that parabola, stays above zero. A pair that makes only tiny steps
//! this way goes on by [shape casts](super::shape_cast). Within the outer hulls the gap is that of the triangles, so a
//! step there also looks out for [holes](super::holes).

use glam::DVec3;

use super::holes::Entry;
use super::pair::{Moment, Pair};
use crate::discrete::Margin;

/// Each step keeps the gap above the *aim*: the required clearance plus this share of the tolerance. A lower bound
/// on the gap within [`STOP`] of the tolerance above the aim is a contact.
const AIM: f64 = 0.125;
/// The share of the tolerance above the aim at which advancement stops.
const STOP: f64 = 0.375;
/// Distances are then known to within this share, so the gap at a contact is at most 3/4 of the tolerance.
const FINEST: f64 = 0.25;

/// Until then, this share of the last gap is accuracy enough.
const COARSE: f64 = 0.125;

/// Triangles are measured once the outer hulls are within this share of a piece's radius.
const NEAR_HULLS: f64 = 1e-3;

/// A step tries this share of the length at which the parabola would just use up a steady gap.
const STEP_SHARE: f64 = 0.65;

/// A slab is looked for anew once it has narrowed to this share.
const STALE: f64 = 0.25;

/// A sweep costs about as much as this many steps, so none is tried before so many have been cut short.
const STEPS_PER_SWEEP: u32 = 8;

#[derive(Clone, Copy)]
pub(super) struct AdvanceParams {
    pub margin: Margin,
    pub tolerance: f64,
    /// Any contact will do, so a step that is cut short looks for one at its far end.
    pub looks_ahead: bool,
}

pub(super) enum Step {
    Moved,
    Done,
    /// At the advancer's time or, if it looks ahead, later.
    Touch,
}

/// A separating axis from the last step, and the empty slab across it. Widths are measured above the aim.
#[derive(Clone, Copy)]
struct Slab {
    normal: DVec3,
    width: f64,
    first_width: f64,
    /// How fast it widened.
    slope: f64,
}

/// The advancement of one pair through a time interval. It is proven free from the start up to `now`.
pub(super) struct Advancer {
    pub pair: [usize; 2],
    now: Moment,
    end: f64,
    acceleration: f64,
    slab: Option<Slab>,
    /// The last lower bound on the gap, above the aim.
    gap: f64,
    hulls_were_near: bool,
    /// How many steps were cut short while the outer hulls were near, not counting those that a sweep made much
    /// longer.
    short_steps: u32,
    /// If the last step ended at a hole.
    pub entry: Option<Entry>,
}

impl Advancer {
    pub fn new(numbers: [usize; 2], pair: &Pair, [start, end]: [f64; 2]) -> Self {
        let (now, acceleration, gap) = (pair.at(start), pair.acceleration(), pair.size());
        Self {
            pair: numbers,
            now,
            end,
            acceleration,
            slab: None,
            gap,
            hulls_were_near: false,
            short_steps: 0,
            entry: None,
        }
    }

    pub fn time(&self) -> f64 {
        self.now.time
    }

    /// After a [`Step::Touch`], a time at which the distance shows it.
    pub fn time_of_touch(&self) -> f64 {
        self.entry.map_or(self.now.time, |entry| entry.inside)
    }

    /// Work on holes is taken off the `steps` that are left.
    pub fn step(&mut self, pair: &Pair, params: AdvanceParams, steps: &mut u64) -> Step {
        let (start, is_measured) = (self.now.time, self.slab.is_none());
        let step = self.step_by_gap(pair, params);
        self.entry = None;
        if is_measured
            && self.hulls_were_near
            && self.now.time > start
            && let Some((time, entry)) = pair.entry([start, self.now.time], FINEST * params.tolerance, steps)
        {
            (self.now, self.slab, self.entry) = (pair.at(time), None, entry);
            return if entry.is_some() { Step::Touch } else { Step::Moved };
        }
        step
    }

    fn step_by_gap(&mut self, pair: &Pair, params: AdvanceParams) -> Step {
        let aim = pair.margin(params.margin) + pair.rounding() + AIM * params.tolerance;
        let is_measured = self.slab.is_none();
        let slab = match self.slab.take() {
            Some(slab) => slab,
            None => {
                let normal = self.measure(pair, aim, params.tolerance);
                if self.gap <= STOP * params.tolerance {
                    return Step::Touch;
                }
                let width = pair.gap_along(normal, &self.now) - aim;
                Slab { normal, width, first_width: self.gap, slope: 0.0 }
            }
        };
        let ahead = pair.at(self.end.min(self.now.time + self.stride(slab.slope)));
        let length = ahead.time - self.now.time;
        debug_assert!(length >= 0.0 && self.acceleration >= 0.0);
        let (width, sag) =
            (pair.gap_along(slab.normal, &ahead) - aim, 0.5 * self.acceleration * length * length);
        let mut share = safe_share(slab.width, width, sag);
        if share < 1.0 && is_measured {
            share = share.max(safe_share(self.gap, self.gap - pair.displacement(&self.now, &ahead), sag));
        }
        if share < 1.0 {
            let is_worth_a_look = params.looks_ahead && width < 0.0;
            if is_worth_a_look && pair.posed(&ahead).are_within(aim, FINEST * params.tolerance) {
                return Step::Touch;
            }
            debug_assert!(share >= 0.0);
            let time = self.now.time + share * length;
            let time =
                if is_measured && self.hulls_were_near { self.swept(pair, &ahead, aim, time) } else { time };
            self.now = pair.at(time);
            return if time < self.end { Step::Moved } else { Step::Done };
        }
        if width > STALE * slab.first_width {
            (self.slab, self.gap) =
                (Some(Slab { width, slope: (width - slab.width) / length, ..slab }), width);
        }
        self.now = ahead;
        if ahead.time < self.end { Step::Moved } else { Step::Done }
    }

    /// The `proven` time, or a later one that a sweep proves. Sweeps that gain little are tried ever less often.
    fn swept(&mut self, pair: &Pair, ahead: &Moment, aim: f64, proven: f64) -> f64 {
        let (start, worthwhile) = (self.now.time, f64::from(STEPS_PER_SWEEP) * (proven - self.now.time));
        let is_due = self.short_steps >= STEPS_PER_SWEEP && self.short_steps.is_power_of_two();
        if is_due && ahead.time - start <= worthwhile {
            return proven;
        }
        let time =
            if is_due { pair.swept_until(&self.now, ahead, self.acceleration, aim, self.gap) } else { start };
        self.short_steps = self.short_steps.saturating_add(u32::from(time - start <= worthwhile));
        time.max(proven)
    }

    /// With no acceleration, it is infinite.
    fn stride(&self, slope: f64) -> f64 {
        let steady = (8.0 * self.gap / self.acceleration).sqrt();
        STEP_SHARE * if slope > 0.0 { steady + slope / self.acceleration } else { steady }
    }

    /// Sets the gap, and gives the direction from the first piece to the second.
    fn measure(&mut self, pair: &Pair, aim: f64, tolerance: f64) -> DVec3 {
        let (posed, finest) = (pair.posed(&self.now), FINEST * tolerance);
        let near =
            if posed.are_convex() { f64::NEG_INFINITY } else { tolerance.max(NEAR_HULLS * pair.size()) };
        let mut accuracy = finest.max(COARSE * self.gap);
        // The distance between outer hulls that overlap is costly and of no use.
        self.hulls_were_near = self.hulls_were_near && posed.hulls_are_within(aim + near, finest);
        while !self.hulls_were_near {
            let found = posed.hull_gap(aim, accuracy);
            self.gap = found.lower - aim;
            let is_settled = accuracy <= finest || found.upper - found.lower <= finest.max(0.5 * self.gap);
            if is_settled && self.gap > near {
                return found.normal.into();
            }
            self.hulls_were_near = is_settled || found.upper - aim <= near;
            accuracy = finest.max(COARSE * accuracy.min(found.upper - aim));
        }
        let found = pair.distance(&self.now, finest);
        self.gap = found.lower - aim;
        found.normal.into()
    }
}

/// The first λ at which `start` + (`end` − `start`) λ − `sag` λ(1 − λ) falls to 0, or 1 if it does not before.
fn safe_share(start: f64, end: f64, sag: f64) -> f64 {
    /// Keeps rounding from carrying a step past the root.
    const SHORT: f64 = 1.0 - 1e-12;
    if start <= 0.0 {
        return 0.0;
    }
    if end > 0.0 && sag.sqrt() < SHORT * (start.sqrt() + end.sqrt()) {
        return 1.0;
    }
    let fall = start - end + sag;
    SHORT * (2.0 * start / (fall + (fall * fall - 4.0 * sag * start).max(0.0).sqrt())).min(1.0)
}
