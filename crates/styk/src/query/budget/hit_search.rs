//! The public search for whether two bodies meet.

use std::fmt;
use std::ops::ControlFlow;

use super::allowance::{SLICE, TestCount};
use super::hit_task::HitTask;
use super::{Budget, Estimator, placed};
use crate::bvh::likelihood::Evidence;
use crate::error::{self, Result};
use crate::math::Pose;
use crate::query::QueryParams;
use crate::shape::{Placed, Shape};

/// With a threshold, the first estimates are made after every node.
const WATCHED_SLICE: u64 = 8;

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
            proven: None,
        }
    }

    /// The same question with another estimator. The search starts again.
    pub fn estimator(self, estimator: Estimator) -> Self {
        Self { estimator, task: HitTask::new(), count: TestCount::default(), proven: None, ..self }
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
        let Self { bodies, estimator, thresholds, task, count, proven } = self;
        if proven.is_none() {
            let ([a, b], params) = (placed(bodies), QueryParams::touching::<D>());
            *proven = task.resume([&a, &b], params, (count, budget), *estimator, *thresholds);
        }
        match *proven {
            Some(true) => Verdict::Hit,
            Some(false) => Verdict::Free,
            None => Verdict::Estimate { probability: task.probability(*estimator, count.spent) },
        }
    }

    /// The tests made so far.
    pub fn tests(&self) -> u64 {
        self.count.spent
    }
}

impl HitTask {
    fn resume(
        &mut self,
        bodies: [&Placed; 2],
        params: QueryParams,
        (count, budget): (&mut TestCount, Budget),
        estimator: Estimator,
        [low, high]: [f64; 2],
    ) -> Option<bool> {
        let (is_watched, mut proven, mut look_at) = (low > 0.0 || high < 1.0, None, count.spent + 1);
        count.spend(budget, if is_watched { WATCHED_SLICE } else { SLICE }, |meter| {
            proven = self.advance(bodies, params, (meter, estimator));
            let mut stops = proven.is_some();
            if !stops && is_watched && meter.spent() >= look_at {
                let probability = self.probability(estimator, meter.spent());
                // An estimate reads the whole queue, so they get rarer as that grows.
                (stops, look_at) =
                    (probability <= low || probability >= high, meter.spent() + 1 + meter.spent() / 16);
            }
            if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        proven
    }

    fn probability(&self, estimator: Estimator, tests: u64) -> f64 {
        let mut evidence = Evidence::new(estimator);
        self.add_to(&mut evidence);
        evidence.probability(tests)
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
