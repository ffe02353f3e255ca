//! The public search for the distance.

use std::fmt;
use std::ops::ControlFlow;

use super::allowance::{SLICE, TestCount};
use super::distance_task::{DistanceTask, Progress};
use super::{Budget, placed};
use crate::convex::DistanceParams;
use crate::error::{Result, check_length};
use crate::math::{Pose, max, min};
use crate::query::{Distance, QueryParams, in_order, options};
use crate::shape::Shape;

/// A search for the distance between two bodies, whose bounds narrow each time it is resumed.
///
/// ```
/// use styk::budget::{Budget, DistanceSearch};
/// use styk::{Mesh, Pose, Shape};
///
/// let corners = vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 1.0]];
/// let roof = Mesh::new(corners, vec![[0, 1, 2], [1, 3, 2]])?;
/// let mut search = DistanceSearch::new(roof, Pose::IDENTITY, Shape::ball(1.0)?, Pose::at([1.0, 1.0, 4.0])?);
/// while !search.is_finished() {
///     let gap = search.resume(Budget::tests(1));
///     assert!(gap.lower <= 2.0 && 2.0 <= gap.upper);
/// }
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct DistanceSearch<const D: usize = 3> {
    bodies: [(Shape<D>, Pose<D>); 2],
    accuracy: Option<f64>,
    /// `None` once it is finished.
    task: Option<DistanceTask>,
    count: TestCount,
    best: Option<Distance<D>>,
}

impl<const D: usize> DistanceSearch<D> {
    /// A search that has made no test yet.
    pub fn new(a: impl Into<Shape<D>>, pose_a: Pose<D>, b: impl Into<Shape<D>>, pose_b: Pose<D>) -> Self {
        let bodies = [(a.into(), pose_a), (b.into(), pose_b)];
        let count = TestCount::with_samples();
        Self { bodies, accuracy: None, task: Some(DistanceTask::Fresh), count, best: None }
    }

    /// As [`Query::accuracy`](crate::Query::accuracy).
    pub fn accuracy(self, accuracy: f64) -> Result<Self> {
        Ok(Self { accuracy: Some(check_length("accuracy", accuracy)?), ..self })
    }

    /// Searches until it is finished or the budget is spent.
    ///
    /// `lower` and `upper` always hold the true distance. The rest of the answer is about the nearest
    /// pair of points found so far.
    pub fn resume(&mut self, budget: Budget) -> Distance<D> {
        let wanted = DistanceParams { accuracy: self.accuracy, ..DistanceParams::FULL };
        let ([a, b], params) = (placed(&self.bodies), QueryParams::new::<D>(wanted));
        let (first, second, swapped) = in_order(&a, &b);
        if budget == Budget::UNLIMITED && self.task.take().is_some() {
            let found = self.count.finish(|| options::distance(&a, &b, wanted, None));
            self.best = found.map(|found| narrowed(found, self.best));
        }
        self.count.spend(budget, SLICE, |meter| {
            let Some(task) = &mut self.task else { return ControlFlow::Break(()) };
            let Progress { best, rest } = task.advance_in_order(first, second, params, meter);
            let mut found =
                best.map_or_else(|| Distance::of_nothing(&a, &b), |it| Distance::new(it, swapped));
            found.lower = rest.map_or(found.lower, |rest| min(found.lower, max(rest, 0.0)));
            self.best = Some(narrowed(found, self.best));
            self.task
                .take_if(|_| rest.is_none())
                .map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
        });
        self.best.expect("any budget has a first slice")
    }

    /// Whether the last answer is as accurate as that of [`distance`](crate::distance).
    pub fn is_finished(&self) -> bool {
        self.task.is_none()
    }

    /// The tests made so far.
    pub fn tests(&self) -> u64 {
        self.count.spent
    }
}

/// An answer with bounds that are no wider than the last one's.
fn narrowed<const D: usize>(mut found: Distance<D>, last: Option<Distance<D>>) -> Distance<D> {
    if let Some(last) = last {
        (found.lower, found.upper) = (max(found.lower, last.lower), min(found.upper, last.upper));
        found.distance = min(max(found.distance, found.lower), found.upper);
    }
    found
}

impl<const D: usize> fmt::Debug for DistanceSearch<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "DistanceSearch({:?}, after {} tests)",
            placed(&self.bodies).map(|body| body.class),
            self.tests()
        )
    }
}
