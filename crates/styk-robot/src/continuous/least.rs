//! The least clearance along a path: samples find a candidate, and advancement proves that nothing is much
//! nearer, or finds what is.

use styk::Distance;

use super::LeastClearance;
use super::advance::{AdvanceParams, Step};
use super::pair::Pair;
use super::readings::Reading;
use super::search::{MotionSearch, spread_times};
use crate::checker::check_accuracy;
use crate::discrete::{Margin, Nearest, Overlaps};
use crate::{Checker, Result, Trajectory};

/// The first step in the search for a local minimum, as a share of the motion. Each further one goes twice as far.
const FIRST_LOOK: f64 = 1.0 / 4096.0;

/// The share of the accuracy that is left unproven. Each distance may err by a quarter of that again.
pub(super) const SEARCH_SHARE: f64 = 0.75;

struct Record {
    pair: [usize; 2],
    segment: usize,
    time: f64,
    distance: f64,
    /// All of the path that has been searched is proven farther apart than this.
    level: f64,
}

struct Lowest {
    record: Option<Record>,
    accuracy: f64,
}

impl Lowest {
    fn distance(&self) -> f64 {
        self.record.as_ref().map_or(f64::INFINITY, |record| record.distance)
    }

    /// What is left to prove: nothing if it is not positive.
    fn level(&self) -> Option<f64> {
        self.record.as_ref().map(|record| record.level).filter(|&level| level > 0.0)
    }

    fn offer(&mut self, pair: [usize; 2], segment: usize, time: f64, gap: &Distance) {
        let level = gap.lower - self.accuracy;
        let offered = Record { pair, segment, time, distance: gap.distance, level };
        self.record = Some(match self.record.take() {
            Some(known) if known.distance <= gap.distance => {
                Record { level: level.min(known.level), ..known }
            }
            Some(known) => Record { level: level.min(known.level), ..offered },
            None => offered,
        });
    }

    fn give_up(&mut self) {
        self.record.iter_mut().for_each(|record| record.level = 0.0);
    }
}

impl Checker {
    /// The least distance between any tested pair along a path, to within `accuracy`; `None` if no pair is tested.
    ///
    /// Between meshes the time can grow as the inverse of the accuracy. A tenth of a millimetre suits an arm.
    pub fn least_clearance(
        &self,
        path: &[impl AsRef<[f64]>],
        accuracy: f64,
    ) -> Result<Option<LeastClearance>> {
        self.read_path(path, |readings| self.least_of(readings, accuracy))?
    }

    /// [`Self::least_clearance`] along a trajectory.
    pub fn trajectory_clearance(
        &self,
        trajectory: &Trajectory,
        accuracy: f64,
    ) -> Result<Option<LeastClearance>> {
        self.read_trajectory(trajectory, |readings| self.least_of(readings, accuracy))?
    }

    fn least_of(&self, readings: &[Reading], accuracy: f64) -> Result<Option<LeastClearance>> {
        let accuracy = check_accuracy("accuracy", accuracy)?;
        Ok(readings.iter().filter_map(|&reading| self.least_along(reading, accuracy)).reduce(|a, b| {
            let lower = a.lower.min(b.lower);
            LeastClearance { lower, ..if b.distance < a.distance { b } else { a } }
        }))
    }

    fn least_along(&self, (segments, short_way): Reading, accuracy: f64) -> Option<LeastClearance> {
        let mut lowest = Lowest { record: None, accuracy: SEARCH_SHARE * accuracy };
        for (number, &segment) in segments.iter().enumerate() {
            self.search(segment, |search| search.sample(number, &mut lowest));
        }
        for (number, &segment) in segments.iter().enumerate() {
            self.search(segment, |search| search.prove(number, &mut lowest));
        }
        let Record { pair, segment, time, distance, level } = lowest.record?;
        let gap = self.search(segments[segment], |search| search.gap_in_world(pair, time));
        let (between, points) = (self.model().names(pair), [gap.point_a, gap.point_b]);
        Some(LeastClearance {
            distance: distance.max(0.0),
            lower: level.max(0.0),
            segment,
            time,
            between,
            points,
            short_way,
        })
    }
}

impl MotionSearch<'_> {
    fn sample(&mut self, segment: usize, lowest: &mut Lowest) {
        let accuracy = self.settings.accuracy().min(0.25 * lowest.accuracy);
        let start = (segment == 0).then_some(0.0);
        for time in start.into_iter().chain([1.0]).chain(spread_times(self.motion.sample_count())) {
            if lowest.distance() <= 0.0 {
                return;
            }
            self.configure(time);
            let nearest = self.space.nearest(
                self.motion.model,
                lowest.distance(),
                self.motion.rounding,
                accuracy,
                Overlaps::Unmeasured,
            );
            if let Some(Nearest { pair, gap }) = nearest {
                lowest.offer(pair, segment, time, &gap);
            }
        }
    }

    fn prove(&mut self, segment: usize, lowest: &mut Lowest) -> Option<()> {
        for window in self.lists.spans.cut(&self.motion, self.settings.method.bounds) {
            self.cull(window, Margin::Same(lowest.level()?));
            for interval in 0..self.lists.intervals.len() {
                let (pair, mut advancer) = self.start(interval);
                loop {
                    let params = AdvanceParams {
                        margin: Margin::Same(lowest.level()?),
                        tolerance: lowest.accuracy,
                        looks_ahead: false,
                    };
                    match self.step(&mut advancer, &pair, params) {
                        Some(Step::Moved) => {}
                        Some(Step::Done) => break,
                        Some(Step::Touch) => {
                            descend(&pair, advancer.time_of_touch(), lowest.accuracy, |time, gap| {
                                lowest.offer(advancer.pair, segment, time, gap);
                            })
                        }
                        None => lowest.give_up(),
                    }
                }
            }
        }
        Some(())
    }
}

/// Offers the gap at `start`, and at ever later times for as long as it narrows.
fn descend(pair: &Pair, start: f64, accuracy: f64, mut offer: impl FnMut(f64, &Distance)) {
    let (mut time, mut look, mut last) = (start, FIRST_LOOK, f64::INFINITY);
    loop {
        let mut gap = pair.distance(&pair.at(time), 0.25 * accuracy);
        gap.lower -= pair.rounding();
        offer(time, &gap);
        if gap.distance >= last || time == 1.0 {
            return;
        }
        (time, look, last) = ((start + look).min(1.0), 2.0 * look, gap.distance);
    }
}
