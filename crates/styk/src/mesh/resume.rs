//! The searches between two meshes, a few tests at a time.

use super::MeshPair;
use super::nearest::Nearest;
use super::walk::walk_from;
use crate::bvh::likelihood::{BlockOverlap, Estimator, FilledTree};
use crate::bvh::{Children, Meter, Metered, Queue};
use crate::convex::Gap;
use crate::math::{max, min};

/// Where single precision may be too coarse, it gets this many tests and so many more for each triangle.
/// That is about what building the trees in doubles costs, and then the ordinary query takes over.
const SINGLE_TESTS: u64 = 1 << 15;
const SINGLE_TESTS_PER_TRIANGLE: u64 = 4;

type Found = Option<(Gap, [u32; 2])>;

/// How far the search for the distance between two meshes has got.
#[derive(Clone)]
pub(crate) struct DistanceState {
    /// The search for a crossing comes first, since no bound rises above 0 until that has failed.
    crossing: Queue,
    nearest: Queue,
    best: Found,
    /// The least lower bound of the pairs of triangles measured.
    lower: f64,
}

impl DistanceState {
    pub fn new() -> Self {
        Self { crossing: Queue::roots(), nearest: Queue::roots(), best: None, lower: f64::INFINITY }
    }

    pub fn is_finished(&self) -> bool {
        self.nearest.is_empty()
    }
}

impl MeshPair<'_> {
    /// Whether it has found what [`Self::is_within`] looks for. If there is nothing, `queue` ends up empty.
    pub fn resume_within(&self, limit: f64, queue: &mut Queue, job: (&Meter, Estimator)) -> bool {
        let step = |frontier: &mut Metered| match limit > 0.0 {
            true => walk_from(self, frontier, &mut Nearest::new(self, limit, limit)).is_break(),
            false => self.crossing_from(frontier).is_some(),
        };
        self.resume(queue, job, step, || self.is_within(limit))
    }

    /// Tries the likeliest pairs first, or asks the `whole` query where steps would gain nothing.
    fn resume<T: Default>(
        &self,
        queue: &mut Queue,
        (meter, estimator): (&Meter, Estimator),
        step: impl FnOnce(&mut Metered) -> T,
        whole: impl FnOnce() -> T,
    ) -> T {
        if queue.is_empty() || self.apart > self.precision.slack || self.has_tried_enough(queue) {
            let found = (!queue.is_empty()).then(|| meter.overdraw(whole));
            queue.clear();
            return found.unwrap_or_default();
        }
        let trees = self.filled_trees();
        let rank = |children: &Children| BlockOverlap::of_pair(trees, &self.frames, children).keys(estimator);
        step(&mut queue.metered(meter, Some(&rank)))
    }

    pub(super) fn filled_trees(&self) -> [FilledTree<'_>; 2] {
        self.surfaces.map(|surface| FilledTree { tree: surface.tree(), fill: surface.fill() })
    }

    /// The nearest pair so far, as [`Self::nearest`] gives it, and a lower bound on all that is left.
    pub fn resume_nearest(&self, state: &mut DistanceState, limit: f64, meter: &Meter) -> (Found, f64) {
        if self.has_tried_enough(&state.nearest) {
            state.nearest.clear();
            return (meter.overdraw(|| self.nearest(limit)), f64::INFINITY);
        }
        let (step, whole) = (|frontier: &mut Metered| self.crossing_from(frontier), || self.any_crossing());
        let crossing = self.resume(&mut state.crossing, (meter, Estimator::Overlap), step, whole);
        let sample =
            |queue: &Queue| Some(self.triangles_under(queue.first().filter(|_| meter.wants_sample)?));
        let guess = sample(&state.crossing);
        if let Some(numbers) = crossing.or(guess.filter(|&numbers| self.triangles_meet(numbers))) {
            state.nearest.clear();
            return (self.contact(numbers), f64::INFINITY);
        }
        let limit = state.best.map_or(limit, |(gap, _)| min(limit, max(gap.upper, 0.0)));
        let mut nearest = Nearest::new(self, limit, f64::NEG_INFINITY);
        (nearest.best, nearest.lower) = (state.best, state.lower);
        if state.crossing.is_empty() {
            let _ = walk_from(self, &mut state.nearest.metered(meter, None), &mut nearest);
        }
        if let Some(numbers) = guess.or_else(|| sample(&state.nearest)) {
            let _ = nearest.consider(numbers);
        }
        (state.best, state.lower) = (nearest.best, nearest.lower);
        (nearest.answer(), max(state.nearest.least(), self.apart) - self.precision.slack)
    }

    /// A triangle from each of two slots.
    fn triangles_under(&self, slots: [u32; 2]) -> [u32; 2] {
        [0, 1].map(|side| self.surfaces[side].triangle_under(slots[side]))
    }

    fn has_tried_enough(&self, queue: &Queue) -> bool {
        let triangles = (self.surfaces[0].triangles.len() + self.surfaces[1].triangles.len()) as u64;
        queue.tests > SINGLE_TESTS + SINGLE_TESTS_PER_TRIANGLE * triangles && self.needs_doubles()
    }
}

impl super::Surface {
    /// A triangle from the middle of a slot of [`Self::tree`].
    pub fn triangle_under(&self, slot: u32) -> u32 {
        let leaves = self.tree().leaf_numbers(slot);
        self.leaves.number(leaves.start.midpoint(leaves.end), 0)
    }
}
