//! Each pair's least signed distance on a motion, and its gradient at both ends.
//!
//! A pair is advanced until it comes within the margin. A descent then finds the local minimum, and advancement goes
//! on just below that level, so it proves the rest or stops at the next lower valley. The width of a slab bounds the
//! signed distance of convex shapes even where it is negative, so their depth is proven too.

use super::advance::{AdvanceParams, Advancer, Step};
use super::joint_motion::Segment;
use super::least::SEARCH_SHARE;
use super::pair::Pair;
use super::search::MotionSearch;
use super::valley::{Sample, Valley};
use crate::checker::check_accuracy;
use crate::discrete::{Margin, check_margin};
use crate::{Checker, Distances, Error, Result};

/// The depth of shapes that are not convex is sampled at the ends of so many parts of each interval.
const DEPTH_SAMPLES: u32 = 16;

/// Their way out is then lengthened by this share, and followed for at most so many steps.
const ROOM: f64 = 0.1;
const MOST_SHIFTED_STEPS: u64 = 400;

/// A pair, and the times between which it may be within the margin.
pub(super) type Visit = ([usize; 2], [f64; 2]);

impl Checker {
    /// [`Self::distances`] for a motion: every pair that comes within `margin`, with its least signed distance, the
    /// time of that, and the gradient in both ends. So a step through a thin wall has a negative distance.
    ///
    /// Each is a local minimum, and no other is lower by more than `accuracy`; a tenth of a millimetre suits an arm.
    /// Only where shapes that are not convex overlap is the deepest moment sought without proof, and `lower` is then
    /// minus infinity; their depth may jump, and the gradient there is that at a fixed time. At the
    /// [work limit](Self::set_max_steps) it gives [`Error::OutOfWork`]. A step that may go either way round is
    /// refused until [`Self::set_wrap`] settles it.
    #[doc(alias("continuous collision cost", "TrajOpt"))]
    pub fn motion_distances(
        &self,
        from: &[f64],
        to: &[f64],
        margin: f64,
        accuracy: f64,
    ) -> Result<Distances> {
        let mut found = Distances::default();
        self.motion_distances_into(from, to, margin, accuracy, &mut found).map(|()| found)
    }

    /// [`Self::motion_distances`] into a list that is cleared first, so that its memory is used again.
    pub fn motion_distances_into(
        &self,
        from: &[f64],
        to: &[f64],
        margin: f64,
        accuracy: f64,
        found: &mut Distances,
    ) -> Result<()> {
        found.reset(self.model(), 2 * self.variables().len());
        let (margin, slack) = (check_margin(margin)?, SEARCH_SHARE * check_accuracy("accuracy", accuracy)?);
        self.read_motion(from, to, |readings| {
            let &[(&[segment @ Segment::Straight(ends)], _)] = readings else {
                return Err(self.ambiguous_turn(from, to));
            };
            let listed = self.search(segment, |search| {
                let mut visits = std::mem::take(&mut search.lists.visits);
                search.list_visits(margin, &mut visits);
                let precision = search.settings.accuracy().min(0.25 * slack);
                let listed = visits.chunk_by(|a, b| a.0 == b.0).try_for_each(|visits| {
                    PairSearch { search, numbers: visits[0].0, ends, margin, slack, precision }
                        .list(visits, found)
                });
                search.lists.visits = visits;
                listed
            });
            listed.ok_or(Error::OutOfWork { steps: self.settings.work_limit })
        })?
    }
}

impl MotionSearch<'_> {
    /// By pair, and then by time.
    fn list_visits(&mut self, margin: f64, visits: &mut Vec<Visit>) {
        visits.clear();
        for window in self.lists.spans.cut(&self.motion, self.settings.method.bounds) {
            self.cull(window, Margin::Same(margin));
            visits.extend(self.lists.intervals.iter().map(|&(times, pair)| (pair, times)));
        }
        visits.sort_unstable_by_key(|&(pair, [start, _])| (pair, start.to_bits()));
    }
}

struct PairSearch<'s, 'a> {
    search: &'s mut MotionSearch<'a>,
    numbers: [usize; 2],
    ends: [&'s [f64]; 2],
    margin: f64,
    /// How far below the least distance found the proof is made.
    slack: f64,
    /// The accuracy of each distance.
    precision: f64,
}

impl PairSearch<'_, '_> {
    /// Adds the pair if it comes within the margin. `None` at the work limit.
    fn list(&mut self, visits: &[Visit], found: &mut Distances) -> Option<()> {
        let (model, pair) = (self.search.motion.model, Pair::new(&self.search.motion, self.numbers));
        let are_convex = self.numbers.iter().all(|&piece| model.pieces[piece].proxy.is_convex());
        let (mut best, mut level, mut tolerance) = (None::<Valley>, self.margin, self.slack);
        'proof: for (at, &(_, times)) in visits.iter().enumerate() {
            let mut advancer = Advancer::new(self.numbers, &pair, times);
            loop {
                let params = AdvanceParams { margin: Margin::Same(level), tolerance, looks_ahead: false };
                match self.search.step(&mut advancer, &pair, params)? {
                    Step::Moved => continue,
                    Step::Done => break,
                    Step::Touch => {}
                }
                let start = self.sample(advancer.time_of_touch());
                let valley = self.descend(start).or_lower(best);
                let valley = best.insert(valley);
                let lower = valley.bottom.gap.lower;
                // A gap that is narrower than the slack is still proven to be a gap.
                let narrow = (0.5 * lower).max(self.search.settings.tolerance);
                tolerance = if lower > 0.0 { self.slack.min(narrow) } else { self.slack };
                level = level.min(lower - tolerance);
                if level < 0.0 && !are_convex {
                    let sampled = self.deepest(*valley, advancer.time(), &visits[at..]);
                    *valley = self.deepest_obstruction(sampled, advancer.time(), &visits[at..]);
                    level = f64::NEG_INFINITY;
                    break 'proof;
                }
            }
        }
        if let Some(valley) = best.filter(|valley| valley.bottom.gap.distance <= self.margin) {
            self.add(valley, level, found);
        }
        Some(())
    }

    /// The lower of `known` and the valley round the deepest of the samples after `start`.
    fn deepest(&mut self, known: Valley, start: f64, visits: &[Visit]) -> Valley {
        let (model, mut deepest) = (self.search.motion.model, known.bottom);
        for (from, to) in visits.iter().map(|&(_, [from, to])| (from.max(start), to)) {
            for part in 1..=DEPTH_SAMPLES {
                let time = to.min(from + (to - from) * f64::from(part) / f64::from(DEPTH_SAMPLES));
                self.place(time);
                // What parts the outer hulls parts the shapes, and costs far less to find.
                let poses = self.search.space.poses(model, self.numbers);
                let posed = model.posed(self.numbers, &poses);
                let hulls = posed.hull_distance(0.0, self.precision);
                if hulls.is_some_and(|gap| posed.signed_bound(gap.lower) < deepest.gap.distance) {
                    deepest = deepest.or_lower(self.sample(time));
                }
            }
        }
        if deepest.time == known.bottom.time { known } else { self.descend(deepest) }
    }

    /// Finds a thin wall between the samples. The pieces are parted by a little more than the greatest depth so far,
    /// and advanced. Nothing is deeper while they stay apart, and where they touch the depth is measured again.
    fn deepest_obstruction(&mut self, mut best: Valley, start: f64, visits: &[Visit]) -> Valley {
        let params = AdvanceParams { margin: Margin::Same(0.0), tolerance: self.slack, looks_ahead: false };
        let (motion, mut left) = (self.search.motion, MOST_SHIFTED_STEPS);
        for (mut time, end) in visits.iter().map(|&(_, [from, to])| (from.max(start), to)) {
            let mut stride = 0.0;
            while time < end && left > 0 {
                let here = self.sample(time);
                let own = self.search.space.poses(motion.model, self.numbers)[0].isometry();
                if here.gap.distance < best.bottom.gap.distance - self.slack {
                    best = self.descend(here).or_lower(Some(best));
                }
                let length = (1.0 + ROOM) * (-best.bottom.gap.distance).max(0.0) + 2.0 * self.slack;
                let shift = own.unrotate(here.gap.normal.into()) * length;
                let pair = Pair::new(&motion, self.numbers).shifted(shift, time);
                let mut advancer = Advancer::new(self.numbers, &pair, [time, end]);
                let mut step = Step::Moved;
                while matches!(step, Step::Moved) && left > 0 {
                    left -= 1;
                    step = advancer.step(&pair, params, &mut left);
                }
                if !matches!(step, Step::Touch) {
                    break;
                }
                // On into what is in the way, by the length of the shift; and farther each time if that is stuck.
                let (touch, moment) = (advancer.time(), 1e-6 * (end - time));
                let speed = pair.displacement(&pair.at(touch), &pair.at(touch + moment)) / moment;
                stride = if touch - time < stride { 2.0 * stride } else { length / speed };
                time = touch + stride.max(moment);
            }
        }
        best
    }

    fn descend(&mut self, start: Sample) -> Valley {
        Valley::below(start, self.precision, |time| self.sample(time))
    }

    fn sample(&mut self, time: f64) -> Sample {
        self.place(time);
        let MotionSearch { motion, space, .. } = &*self.search;
        let gap =
            space.signed_gap(motion.model, self.numbers, f64::INFINITY, motion.rounding, self.precision);
        let (gap, [from, to]) = (gap.expect("no distance is beyond an infinite limit"), self.ends);
        let mut slope = 0.0;
        space.each_rate(motion.model, self.numbers, &gap, |at, rate| slope += rate * (to[at] - from[at]));
        Sample { time, gap, slope }
    }

    /// At a minimum a change of time changes nothing, so each end counts by its share in the configuration then.
    fn add(&mut self, valley: Valley, lower: f64, found: &mut Distances) {
        let (model, Sample { time, mut gap, .. }) = (self.search.motion.model, valley.bottom);
        gap.lower = lower;
        let (at_start, at_end) = found.push(model, self.numbers, time, gap).split_at_mut(self.ends[0].len());
        for (sample, weight) in valley.weighted() {
            self.place(sample.time);
            self.search.space.each_rate(model, self.numbers, &sample.gap, |variable, rate| {
                at_start[variable] += weight * (1.0 - time) * rate;
                at_end[variable] += weight * time * rate;
            });
        }
    }

    fn place(&mut self, time: f64) {
        self.search.configure(time);
        self.search.space.place(self.search.motion.model);
    }
}
