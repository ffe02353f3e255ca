//! The public search for whether two bodies meet.

use std::fmt;
use std::ops::ControlFlow;

use super::allowance::{SLICE, TestCount};
use super::hit_task::HitTask;
use super::{Budget, Estimator, placed};
use crate::bvh::Counts;
use crate::bvh::likelihood::Evidence;
use crate::error::{self, Result};
use crate::math::Pose;
use crate::query::QueryParams;
use crate::query::intersect::is_within;
use crate::shape::Shape;

/// With a threshold, the first estimates are made after every node.
const WATCHED_SLICE: u64 = 8;

/// Where bodies meet as the estimator expects, a search proves it within about this many tests of triangles.
const USUAL_MISSES: f64 = 1024.0;

/// What is known about whether two bodies meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(
    clippy::exhaustive_enums,
    reason = "proven one way, proven the other, or neither: callers must heed each"
)]
pub enum Verdict {
    /// They meet, as [`intersects`](crate::intersects) would say.
    Hit,
    /// They are proven apart.
    Free,
    /// Nothing is proven yet.
    #[non_exhaustive]
    Estimate {
        /// The probability that they meet, strictly between 0 and 1.
        probability: f64,
    },
}

impl Verdict {
    /// Whether they meet, if that is proven.
    pub fn proven(self) -> Option<bool> {
        (!matches!(self, Self::Estimate { .. })).then_some(self == Self::Hit)
    }

    /// The probability that they meet. It is 0 or 1 only with a proof.
    pub fn probability(self) -> f64 {
        match self {
            Self::Hit => 1.0,
            Self::Free => 0.0,
            Self::Estimate { probability } => probability,
        }
    }

    /// The best guess at whether they meet, which can be wrong either way.
    pub fn is_likely_hit(self) -> bool {
        self.probability() >= 0.5
    }
}

/// A search for whether two bodies meet, which tries the likeliest pairs of volumes first.
#[derive(Clone)]
#[must_use]
pub struct HitSearch<const D: usize = 3> {
    bodies: [(Shape<D>, Pose<D>); 2],
    estimator: Estimator,
    /// It stops at an estimate that is not strictly between these.
    thresholds: [f64; 2],
    task: HitTask,
    count: TestCount,
    /// The tests of triangles or parts so far, none of which found a hit.
    misses: u64,
    proven: Option<bool>,
}

impl<const D: usize> HitSearch<D> {
    /// A search that has made no test yet.
    pub fn new(a: impl Into<Shape<D>>, pose_a: Pose<D>, b: impl Into<Shape<D>>, pose_b: Pose<D>) -> Self {
        Self {
            bodies: [(a.into(), pose_a), (b.into(), pose_b)],
            estimator: Estimator::default(),
            thresholds: [0.0, 1.0],
            task: HitTask::new(),
            count: TestCount::default(),
            misses: 0,
            proven: None,
        }
    }

    /// The same question with another estimator. The search starts again.
    pub fn estimator(self, estimator: Estimator) -> Self {
        Self { estimator, task: HitTask::new(), count: TestCount::default(), misses: 0, proven: None, ..self }
    }

    /// Makes [`Self::resume`] stop once the estimate is at least this. The next call goes on from there.
    pub fn stop_above(mut self, probability: f64) -> Result<Self> {
        self.thresholds[1] = check_probability("stop_above", probability)?;
        Ok(self)
    }

    /// Makes [`Self::resume`] stop once the estimate is at most this. The next call goes on from there.
    pub fn stop_below(mut self, probability: f64) -> Result<Self> {
        self.thresholds[0] = check_probability("stop_below", probability)?;
        Ok(self)
    }

    /// Searches until there is a proof, the budget is spent or a threshold is passed.
    pub fn resume(&mut self, budget: Budget) -> Verdict {
        if self.proven.is_none() {
            self.search(budget);
        }
        match self.proven {
            Some(true) => Verdict::Hit,
            Some(false) => Verdict::Free,
            None => Verdict::Estimate {
                probability: self.task.probability(self.estimator, self.count.spent, self.misses),
            },
        }
    }

    /// The tests made so far.
    pub fn tests(&self) -> u64 {
        self.count.spent
    }

    fn search(&mut self, budget: Budget) {
        let Self { bodies, estimator, thresholds: [low, high], task, count, misses, proven } = self;
        let ([a, b], params) = (placed(bodies), QueryParams::touching::<D>());
        let (is_watched, mut look_at) = (*low > 0.0 || *high < 1.0, count.spent + 1);
        if budget == Budget::UNLIMITED && !is_watched {
            *proven = Some(count.finish(|| is_within(&a, &b, params, None)));
            return;
        }
        count.spend(budget, if is_watched { WATCHED_SLICE } else { SLICE }, |meter| {
            // Tests of containment say nothing of whether the surfaces cross.
            let before = meter.overdrawn();
            let (verdict, counts) = Counts::of(|| task.advance([&a, &b], params, (meter, *estimator)));
            (*proven, *misses) = (verdict, *misses + counts.primitive_tests - (meter.overdrawn() - before));
            let mut stops = proven.is_some();
            if !stops && is_watched && meter.spent() >= look_at {
                let probability = task.probability(*estimator, meter.spent(), *misses);
                // An estimate reads many pairs, so they get rarer as the queue grows.
                (stops, look_at) =
                    (probability <= *low || probability >= *high, meter.spent() + 1 + meter.spent() / 16);
            }
            if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }
}

impl HitTask {
    /// In a close fit the boxes overlap deeply whether or not the surfaces meet, so they promise a hit that may
    /// never come. The share of true hits that are still unfound falls about as one over the misses.
    fn probability(&self, estimator: Estimator, tests: u64, misses: u64) -> f64 {
        let mut evidence = Evidence::new(estimator);
        self.add_to(&mut evidence);
        let overdue = if estimator == Estimator::Overlap { misses as f64 / USUAL_MISSES } else { 0.0 };
        evidence.probability(tests) / (1.0 + overdue * overdue).sqrt()
    }
}

impl<const D: usize> fmt::Debug for HitSearch<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "HitSearch({:?}, after {} tests)",
            placed(&self.bodies).map(|body| body.class),
            self.tests()
        )
    }
}

fn check_probability(name: &'static str, value: f64) -> Result<f64> {
    if (0.0..=1.0).contains(&value) { Ok(value) } else { Err(error::not_probability(name, value)) }
}
