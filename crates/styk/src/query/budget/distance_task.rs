//! The distance between bodies of any two classes, a few tests at a time.

use std::ops::ControlFlow;

use crate::bvh::{Meter, Queue};
use crate::math::{Isometry, max, min};
use crate::mesh::{DistanceState, MeshPair};
use crate::query::distance::{NearestPart, Separation, in_fixed_order, solid_to_point};
use crate::query::parts::Parts;
use crate::query::{QueryParams, Route, in_order, interior, route};
use crate::shape::Placed;

/// How far the search on two bodies has got.
#[derive(Clone)]
pub(super) enum DistanceTask {
    Fresh,
    Meshes(Box<DistanceState>),
    Parts(Box<PartsTask>),
}

pub(super) struct Progress {
    /// The nearest pair so far, if one within the limit has been measured. Its lower bound is for those.
    pub best: Option<Separation>,
    /// A lower bound on what is left; `None` if nothing is.
    pub rest: Option<f64>,
}

impl DistanceTask {
    /// Goes on until the meter runs out. If it must stop and the meter wants a sample, it measures
    /// one more pair of parts, so that even a search with no tests has points to show.
    pub fn advance(&mut self, [a, b]: [&Placed; 2], params: QueryParams, meter: &Meter) -> Progress {
        let (first, second, swapped) = in_order(a, b);
        let progress = self.advance_in_order(first, second, params, meter);
        Progress { best: progress.best.map(|best| if swapped { best.flipped() } else { best }), ..progress }
    }

    pub fn advance_in_order(
        &mut self,
        a: &Placed,
        b: &Placed,
        params: QueryParams,
        meter: &Meter,
    ) -> Progress {
        match (route(a, b), &mut *self) {
            (Route::Convex(..) | Route::HalfSpace(_), _) => {
                Progress { best: in_fixed_order(a, b, params, None), rest: None }
            }
            (Route::Solids, task) => {
                let by_interiors =
                    || solid_to_point(a, b, params).or_else(|| interior::with_interiors(a, b, None));
                match matches!(task, Self::Fresh).then(|| meter.overdraw(by_interiors)).flatten() {
                    None => task.advance_in_order(&a.boundary(), &b.boundary(), params, meter),
                    best => Progress { best, rest: None },
                }
            }
            (Route::Meshes([own, other]), Self::Meshes(state)) => {
                let pair = MeshPair::new(own.standard(), &a.pose, other.standard(), &b.pose, params.planar);
                let (best, rest) = pair.resume_nearest(state, params.limit, meter);
                Progress { best: best.map(Into::into), rest: (!state.is_finished()).then_some(rest) }
            }
            (Route::Parts(composite), Self::Parts(task)) => {
                let parts = Parts::new(composite.with_standard_tree(), &a.pose, b, params.planar);
                task.advance(&parts, &a.pose, params, meter)
            }
            (Route::Meshes(_), task) => {
                *task = Self::Meshes(Box::new(DistanceState::new()));
                task.advance_in_order(a, b, params, meter)
            }
            (Route::Parts(composite), task) => {
                if let best @ Some(_) = meter.overdraw(|| solid_to_point(a, b, params)) {
                    return Progress { best, rest: None };
                }
                *task = Self::Parts(Box::new(PartsTask::new(composite.unbounded())));
                task.advance_in_order(a, b, params, meter)
            }
        }
    }
}

/// The search among the parts of a composite, in its frame.
#[derive(Clone)]
pub(super) struct PartsTask {
    queue: Queue,
    /// Parts that were reached and need a search of their own, each with a lower bound on what that has left.
    waiting: Vec<(u32, DistanceTask, f64)>,
    nearest: NearestPart,
}

impl PartsTask {
    fn new(unbounded: &[u32]) -> Self {
        let waiting = unbounded.iter().map(|&number| (number, DistanceTask::Fresh, 0.0)).collect();
        Self { queue: Queue::roots(), waiting, nearest: NearestPart::new(f64::INFINITY) }
    }

    fn advance(&mut self, parts: &Parts, pose: &Isometry, params: QueryParams, meter: &Meter) -> Progress {
        self.nearest.limit = min(self.nearest.limit, params.limit + parts.rounding);
        let rest = self.search(parts, params, meter).continue_value();
        let rest = rest.filter(|_| !(self.queue.is_empty() && self.waiting.is_empty()));
        let least = |rest| self.waiting.iter().fold(rest, |rest, part| min(rest, part.2)) - parts.rounding;
        Progress { best: self.nearest.answer(parts, pose), rest: rest.map(least) }
    }

    /// Breaks at a touch, and else gives a lower bound on what is in the queue.
    fn search(&mut self, parts: &Parts, params: QueryParams, meter: &Meter) -> ControlFlow<(), f64> {
        let Self { queue, waiting, nearest } = self;
        let advance = |task: &mut DistanceTask, part: &Placed, limit| {
            task.advance([part, &parts.other], params.of_parts(limit), meter)
        };
        for (number, mut task, floor) in std::mem::take(waiting) {
            let progress = parts.composite.with_part(number, |part| advance(&mut task, part, nearest.limit));
            waiting.extend(progress.rest.map(|rest| (number, task, max(rest, floor))));
            nearest.offer(number, progress.best)?;
        }
        let earlier = waiting.len();
        let [rest, floor] = parts.resume_near((queue, meter), None, nearest.limit, &mut |number, part| {
            let mut task = DistanceTask::Fresh;
            let progress = advance(&mut task, part, nearest.limit);
            waiting.extend(progress.rest.map(|rest| (number, task, rest)));
            nearest.offer(number, progress.best)
        })?;
        // A part's own search starts from no bound, but that of the leaf which held it still stands.
        waiting[earlier..].iter_mut().for_each(|part| part.2 = max(part.2, floor));
        let next = queue.first().filter(|_| meter.wants_sample && waiting.is_empty());
        if let Some(number) = next.and_then(|node| parts.part_under(node)) {
            // The part stays in the queue, so what its search has left can be dropped.
            let sample = |part: &Placed| advance(&mut DistanceTask::Fresh, part, nearest.limit);
            nearest.offer(number, parts.composite.with_part(number, sample).best)?;
        }
        ControlFlow::Continue(rest)
    }
}
