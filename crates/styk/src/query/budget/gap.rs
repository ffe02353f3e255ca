//! The distance between bodies of any two classes, a few tests at a time.

use std::ops::ControlFlow;

use super::{is_simple, under_standard_tree, with_part};
use crate::bvh::{Meter, Queue};
use crate::convex::Gap;
use crate::math::{max, min};
use crate::mesh::{MeshPair, Narrowing};
use crate::query::nearest::{Separation, in_fixed_order};
use crate::query::parts::Parts;
use crate::query::{QueryParams, in_order, solids};
use crate::shape::{Class, Placed};

/// How far the search on two bodies has got.
#[derive(Clone)]
pub(super) enum GapTask {
    Fresh,
    Meshes(Box<Narrowing>),
    Parts(Box<PartsTask>),
}

pub(super) struct Progress {
    /// The nearest pair so far, if one within the limit has been measured. Its lower bound is for those.
    pub best: Option<Separation>,
    /// A lower bound on what is left; `None` if nothing is.
    pub rest: Option<f64>,
}

impl GapTask {
    /// Goes on for as long as the meter pays. If it must stop and the meter wants a sample, it measures
    /// one more pair of parts, so that even a search with no tests has points to show.
    pub fn advance(&mut self, [a, b]: [&Placed; 2], ask: QueryParams, meter: &Meter) -> Progress {
        let (first, second, swapped) = in_order(a, b);
        let progress = self.advance_in_order(first, second, ask, meter);
        Progress { best: progress.best.map(|best| if swapped { best.flipped() } else { best }), ..progress }
    }

    pub fn advance_in_order(&mut self, a: &Placed, b: &Placed, ask: QueryParams, meter: &Meter) -> Progress {
        if is_simple(a) {
            return Progress { best: in_fixed_order(a, b, ask, None), rest: None };
        }
        if matches!(self, Self::Fresh)
            && let Some(best) = meter.overdraw(|| by_insides(a, b, ask))
        {
            return Progress { best: Some(best), rest: None };
        }
        let whole = under_standard_tree(a);
        match (&mut *self, whole.class, b.class) {
            (Self::Meshes(state), Class::Surface(own), Class::Surface(other)) => {
                let pair = MeshPair::new(own, &a.pose, other.standard(), &b.pose, ask.planar);
                let (best, rest) = pair.resume_nearest(state, ask.goal.limit, meter);
                let best = best.map(|(gap, parts)| Separation { gap, parts: parts.map(Some) });
                Progress { best, rest: (!state.is_finished()).then_some(rest) }
            }
            (Self::Parts(task), ..) => task.advance(&whole, b, ask, meter),
            (_, own, other) => {
                *self = match (own, other) {
                    (Class::Surface(_), Class::Surface(_)) => Self::Meshes(Box::new(Narrowing::new())),
                    _ => Self::Parts(Box::new(PartsTask::new(Parts::new(a, b, ask.planar).unbounded()))),
                };
                self.advance_in_order(a, b, ask, meter)
            }
        }
    }
}

/// The answer, if it is the signed distance from a solid to a point or if one body has a point inside the other.
fn by_insides(a: &Placed, b: &Placed, ask: QueryParams) -> Option<Separation> {
    match (a.class.solid(), b.class) {
        (Some(_), Class::Convex(convex)) if ask.signed && solids::is_point(convex) => {
            in_fixed_order(a, b, ask, None)
        }
        _ => solids::with_insides(a, b, None),
    }
}

/// The search among the parts of a whole, in its frame.
#[derive(Clone)]
pub(super) struct PartsTask {
    queue: Queue,
    found: Found,
}

#[derive(Clone)]
struct Found {
    /// Parts that were reached and need a search of their own, each with a lower bound on what that has left.
    waiting: Vec<(u32, GapTask, f64)>,
    best: Option<Separation>,
    /// The least lower and upper bounds of the pairs measured.
    lower: f64,
    limit: f64,
}

impl PartsTask {
    fn new(unbounded: &[u32]) -> Self {
        let waiting = unbounded.iter().map(|&number| (number, GapTask::Fresh, 0.0)).collect();
        let found = Found { waiting, best: None, lower: f64::INFINITY, limit: f64::INFINITY };
        Self { queue: Queue::roots(), found }
    }

    fn advance(&mut self, whole: &Placed, other: &Placed, ask: QueryParams, meter: &Meter) -> Progress {
        let parts = Parts::new(whole, other, ask.planar);
        self.found.limit = min(self.found.limit, ask.goal.limit + parts.rounding);
        let rest = self.search(whole, &parts, ask, meter).continue_value();
        let Found { waiting, best, lower, .. } = &self.found;
        let rest = rest.filter(|_| !(self.queue.is_empty() && waiting.is_empty()));
        let best = best.map(|best| {
            let (lower, upper) = (max(lower - parts.rounding, 0.0), best.gap.upper + parts.rounding);
            Separation { gap: Gap { lower, upper, ..best.gap }.moved(&whole.pose), ..best }
        });
        Progress {
            best,
            rest: rest.map(|rest| waiting.iter().fold(rest, |rest, part| min(rest, part.2)) - parts.rounding),
        }
    }

    /// Breaks at a touch, and else gives a lower bound on what is in the queue.
    fn search(
        &mut self,
        whole: &Placed,
        parts: &Parts,
        ask: QueryParams,
        meter: &Meter,
    ) -> ControlFlow<(), f64> {
        let Self { queue, found } = self;
        for (number, mut task, floor) in std::mem::take(&mut found.waiting) {
            let progress = with_part(whole, number, |part| {
                task.advance([part, &parts.other], ask.of_parts(found.limit), meter)
            });
            found.take(
                number,
                task,
                Progress { rest: progress.rest.map(|rest| max(rest, floor)), ..progress },
            )?;
        }
        let earlier = found.waiting.len();
        let [rest, floor] = parts.resume_near((queue, meter), None, found.limit, &mut |number, part| {
            let mut task = GapTask::Fresh;
            let progress = task.advance([part, &parts.other], ask.of_parts(found.limit), meter);
            found.take(number, task, progress)
        })?;
        // A part's own search starts from no bound, but that of the leaf which held it still stands.
        found.waiting[earlier..].iter_mut().for_each(|part| part.2 = max(part.2, floor));
        let next = queue.first().filter(|_| meter.wants_sample && found.waiting.is_empty());
        if let Some(number) = next.and_then(|[slot, _]| parts.part_under(slot)) {
            // The part stays in the queue, so what its search has left is of no account.
            let Progress { best, .. } = with_part(whole, number, |part| {
                GapTask::Fresh.advance([part, &parts.other], ask.of_parts(found.limit), meter)
            });
            found.take(number, GapTask::Fresh, Progress { best, rest: None })?;
        }
        ControlFlow::Continue(rest)
    }
}

impl Found {
    /// Takes in the progress on one part. It breaks at a touch, and else gives the limit from then on.
    fn take(&mut self, number: u32, task: GapTask, progress: Progress) -> ControlFlow<(), f64> {
        self.waiting.extend(progress.rest.map(|rest| (number, task, rest)));
        let Some(Separation { gap, parts: [_, of_other] }) = progress.best else {
            return ControlFlow::Continue(self.limit);
        };
        (self.limit, self.lower) = (min(self.limit, gap.upper), min(self.lower, gap.lower));
        if self.best.is_none_or(|best| (gap.distance, Some(number)) < (best.gap.distance, best.parts[0])) {
            self.best = Some(Separation { gap, parts: [Some(number), of_other] });
        }
        if gap.distance == 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(self.limit) }
    }
}
