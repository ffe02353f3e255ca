//! Whether bodies of any two classes meet, a few tests at a time.

use std::ops::ControlFlow;

use crate::bvh::likelihood::{Estimator, Evidence};
use crate::bvh::{Meter, Queue};
use crate::mesh::MeshPair;
use crate::query::interior::first_contained;
use crate::query::intersect::is_within;
use crate::query::parts::Parts;
use crate::query::{QueryParams, Route, in_order, route, sdf};
use crate::shape::Placed;

/// An estimate weighs so many pairs from the top of a queue, where the likeliest are. Weighing all of a long one
/// would take much of the time that the search did.
const MOST_WEIGHED: usize = 256;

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

    /// The answer, unless the meter runs out first.
    pub fn advance(
        &mut self,
        [a, b]: [&Placed; 2],
        params: QueryParams,
        job: (&Meter, Estimator),
    ) -> Option<bool> {
        let ((a, b, _), meter) = (in_order(a, b), job.0);
        if !self.is_started
            && let Some(verdict) = meter.overdraw(|| sdf::verdict(a, b, params.limit))
        {
            return Some(verdict);
        }
        self.advance_in_order(a, b, params, job)
    }

    fn advance_in_order(
        &mut self,
        a: &Placed,
        b: &Placed,
        params: QueryParams,
        job: (&Meter, Estimator),
    ) -> Option<bool> {
        let is_hit = match route(a, b) {
            Route::Convex(..) | Route::HalfSpace(_) => return Some(is_within(a, b, params, None)),
            Route::Solids if !self.is_started && job.0.overdraw(|| first_contained(a, b)).is_some() => true,
            Route::Solids => return self.advance_in_order(&a.boundary(), &b.boundary(), params, job),
            Route::Meshes([own, other]) => {
                let pair = MeshPair::new(own.standard(), &a.pose, other.standard(), &b.pose, params.planar);
                pair.resume_within(params.limit, &mut self.queue, job)
            }
            Route::Parts(composite) => {
                let parts = Parts::new(composite.with_standard_tree(), &a.pose, b, params.planar);
                self.advance_parts(&parts, params, job).is_break()
            }
        };
        self.is_started = true;
        (is_hit || self.queue.is_empty() && self.parts.is_empty()).then_some(is_hit)
    }

    /// Breaks at a hit.
    fn advance_parts(
        &mut self,
        parts: &Parts,
        params: QueryParams,
        job: (&Meter, Estimator),
    ) -> ControlFlow<()> {
        let limit = params.limit + parts.rounding;
        let mut waiting = std::mem::take(&mut self.parts);
        if !self.is_started {
            waiting.extend(parts.composite.unbounded().iter().map(|&number| (number, Self::new())));
        }
        let mut advance = |number, part: &Placed, mut task: Self| {
            match task.advance([part, &parts.other], params.of_parts(limit), job) {
                Some(true) => return ControlFlow::Break(()),
                Some(false) => {}
                None => self.parts.push((number, task)),
            }
            ControlFlow::Continue(limit)
        };
        for (number, task) in waiting {
            parts.composite.with_part(number, |part| advance(number, part, task))?;
        }
        let visit = &mut |number, part: &Placed| advance(number, part, Self::new());
        parts.resume_near((&mut self.queue, job.0), Some(job.1), limit, visit)?;
        ControlFlow::Continue(())
    }

    pub fn add_to(&self, evidence: &mut Evidence) {
        self.queue.keys().take(MOST_WEIGHED).for_each(|key| evidence.add(key));
        self.parts.iter().for_each(|(_, task)| task.add_to(evidence));
    }
}
