//! Whether bodies of any two classes meet, a few tests at a time.

use std::ops::ControlFlow;

use super::{is_simple, under_standard_tree, with_part};
use crate::bvh::likelihood::{Estimator, Evidence};
use crate::bvh::{Meter, Queue};
use crate::mesh::MeshPair;
use crate::query::parts::Parts;
use crate::query::proximity::is_within;
use crate::query::{QueryParams, field, in_order, solids};
use crate::shape::{Class, Placed};

/// How far the search on two bodies has got.
#[derive(Clone)]
pub(super) struct HitTask {
    is_started: bool,
    queue: Queue,
    /// Parts that were reached and need a search of their own. They come before the queue.
    parts: Vec<(u32, HitTask)>,
}

impl HitTask {
    pub fn new() -> Self {
        Self { is_started: false, queue: Queue::roots(), parts: Vec::new() }
    }

    /// The answer, if the meter pays for it.
    pub fn advance(
        &mut self,
        [a, b]: [&Placed; 2],
        ask: QueryParams,
        job: (&Meter, Estimator),
    ) -> Option<bool> {
        let ((a, b, _), meter) = (in_order(a, b), job.0);
        if is_simple(a) {
            return Some(is_within(a, b, ask, None));
        }
        if !self.is_started
            && let Some(verdict) = meter.overdraw(|| by_insides(a, b, ask))
        {
            return Some(verdict);
        }
        let whole = under_standard_tree(a);
        let is_hit = match (whole.class, b.class) {
            (Class::Surface(own), Class::Surface(other)) => {
                let pair = MeshPair::new(own, &a.pose, other.standard(), &b.pose, ask.planar);
                pair.resume_within(ask.goal.limit, &mut self.queue, job)
            }
            _ => self.advance_parts(&whole, b, ask, job).is_break(),
        };
        self.is_started = true;
        (is_hit || self.queue.is_empty() && self.parts.is_empty()).then_some(is_hit)
    }

    /// Breaks at a hit.
    fn advance_parts(
        &mut self,
        whole: &Placed,
        other: &Placed,
        ask: QueryParams,
        job: (&Meter, Estimator),
    ) -> ControlFlow<()> {
        let parts = Parts::new(whole, other, ask.planar);
        let limit = ask.goal.limit + parts.rounding;
        let mut waiting = std::mem::take(&mut self.parts);
        if !self.is_started {
            waiting.extend(parts.unbounded().iter().map(|&number| (number, Self::new())));
        }
        let mut advance = |number, part: &Placed, mut task: Self| {
            match task.advance([part, &parts.other], ask.of_parts(limit), job) {
                Some(true) => return ControlFlow::Break(()),
                Some(false) => {}
                None => self.parts.push((number, task)),
            }
            ControlFlow::Continue(limit)
        };
        for (number, task) in waiting {
            with_part(whole, number, |part| advance(number, part, task))?;
        }
        let visit = &mut |number, part: &Placed| advance(number, part, Self::new());
        parts.resume_near((&mut self.queue, job.0), Some(job.1), limit, visit)?;
        ControlFlow::Continue(())
    }

    pub fn add_to(&self, evidence: &mut Evidence) {
        self.queue.keys().for_each(|key| evidence.add(key));
        self.parts.iter().for_each(|(_, task)| task.add_to(evidence));
    }
}

/// What a field's table, or a point of one body inside the other, proves at the start.
fn by_insides(a: &Placed, b: &Placed, ask: QueryParams) -> Option<bool> {
    field::verdict(a, b, ask.goal.limit).or_else(|| solids::first_buried(a, b).map(|_| true))
}
