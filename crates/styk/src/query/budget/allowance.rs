//! How much a search may do, and the slices in which it does it.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::bvh::Meter;

/// A search that nobody watches looks up after this many tests, to see if its precision will do.
pub(super) const SLICE: u64 = 1 << 12;

/// The clock is read after this many tests, a few microseconds of work.
const TIMED_SLICE: u64 = 256;

/// A search for the distance takes samples at no tests, at this many, and then each time they double.
/// Those places do not depend on the budget, so a larger one sees all that a smaller one does.
const SECOND_SAMPLE: u64 = 16;

/// The most that one call may spend. It stops at whichever limit comes first.
///
/// A test is one of a volume or of a pair of triangles, as [`Counts`](crate::Counts) has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Budget {
    tests: u64,
    time: Option<Duration>,
}

impl Budget {
    /// Lets the search finish. Unless it has a threshold to watch, the ordinary query then answers.
    pub const UNLIMITED: Self = Self::tests(u64::MAX);

    /// This many more tests. They are made up to 64 at a time, and those left over are kept for the
    /// next call. The result is the same on every machine.
    pub const fn tests(tests: u64) -> Self {
        Self { tests, time: None }
    }

    /// This much time from the call on. The search makes some progress even in none.
    pub const fn time(time: Duration) -> Self {
        Self::UNLIMITED.or_time(time)
    }

    /// The same budget with this limit on its time.
    pub const fn or_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }
}

/// The tests of one search.
#[derive(Clone, Copy, Default)]
pub(super) struct TestCount {
    pub spent: u64,
    allowed: u64,
    next_sample: Option<u64>,
}

impl TestCount {
    pub fn with_samples() -> Self {
        Self { next_sample: Some(0), ..Self::default() }
    }

    /// Runs the ordinary query, which is quicker than a search that can stop.
    pub fn finish<T>(&mut self, query: impl FnOnce() -> T) -> T {
        let meter = Meter::new(self.spent, u64::MAX);
        let answer = meter.overdraw(query);
        self.spent = meter.spent();
        answer
    }

    /// Calls `advance` with one slice of the budget after another, until it breaks. `slice` is the
    /// first one's size. They grow with the tests made, so that what is done between them stays a small share.
    pub fn spend(&mut self, budget: Budget, slice: u64, mut advance: impl FnMut(&Meter) -> ControlFlow<()>) {
        let (end, clock) =
            (self.allowed.saturating_add(budget.tests), budget.time.map(|time| (Instant::now(), time)));
        loop {
            let slice = slice.max(self.spent / 8);
            let slice = if clock.is_some() { slice.min(TIMED_SLICE) } else { slice };
            let stop = end.min(self.next_sample.unwrap_or(u64::MAX));
            self.allowed = stop.min(self.allowed.max(self.spent) + slice);
            let mut meter = Meter::new(self.spent, self.allowed);
            meter.wants_sample = self.next_sample == Some(self.allowed);
            let flow = advance(&meter);
            self.spent = meter.spent();
            if meter.wants_sample {
                self.next_sample = Some(SECOND_SAMPLE.max(2 * self.allowed.max(self.spent)));
            }
            if flow.is_break()
                || self.allowed == end
                || clock.is_some_and(|(start, time)| start.elapsed() >= time)
            {
                return;
            }
        }
    }
}
