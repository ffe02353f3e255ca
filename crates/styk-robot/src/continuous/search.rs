//! The search for a contact along one motion.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use styk::Distance;

use super::Effort;
use super::advance::{AdvanceParams, Advancer, Step};
use super::joint_motion::{JointMotion, Ramp};
use super::pair::Pair;
use super::spans::{Spans, Window};
use crate::checker::Settings;
use crate::checker::compiled::{Model, TableEntry};
use crate::discrete::Workspace;

#[derive(Default)]
pub(super) struct MotionSpace {
    ramps: Vec<Ramp>,
    lists: Lists,
}

#[derive(Default)]
pub(super) struct Lists {
    pub spans: Spans,
    /// A pair, and the times between which it was not culled, in the order of the first.
    pub intervals: Vec<([f64; 2], [usize; 2])>,
    advancers: Vec<Advancer>,
    /// The advancers by their times. Times are not negative, so their bits sort as they do.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    Any,
    First,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    Free,
    Touch { pair: [usize; 2], time: f64 },
    OutOfWork { time: f64 },
}

impl End {
    fn time(&self) -> f64 {
        match *self {
            Self::Free => f64::INFINITY,
            Self::Touch { time, .. } | Self::OutOfWork { time } => time,
        }
    }
}

pub(super) struct MotionSearch<'a> {
    pub motion: JointMotion<'a>,
    pub settings: Settings,
    pub space: &'a mut Workspace,
    pub lists: &'a mut Lists,
    pub steps: u64,
}

impl<'a> MotionSearch<'a> {
    pub fn new(
        model: &'a Model,
        settings: Settings,
        ends: [&[f64]; 2],
        space: &'a mut Workspace,
        MotionSpace { ramps, lists }: &'a mut MotionSpace,
    ) -> Self {
        ramps.clear();
        ramps.extend(model.chain.frames.iter().map(|frame| Ramp::new(frame, ends)));
        let motion = JointMotion { model, ramps, rounding: model.chain.rounding(ends[0], ends[1]) };
        Self { motion, settings, space, lists, steps: 0 }
    }

    pub fn configure(&mut self, time: f64) {
        self.space.configure(self.motion.model, |index, _| self.motion.ramps[index].at(time));
    }

    /// Tests configurations from coarse to fine, which finds most collisions sooner than any proof.
    pub fn any_sample_collides(&mut self) -> bool {
        spread_times(self.motion.sample_count()).any(|time| {
            self.configure(time);
            self.space.pair_within(self.motion.model, &self.settings, self.motion.rounding).is_some()
        })
    }

    pub fn run(&mut self, wanted: Wanted) -> End {
        let Settings { clearance, tolerance, method, .. } = self.settings;
        let params = AdvanceParams { clearance, tolerance, looks_ahead: wanted == Wanted::Any };
        let mut earliest = End::Free;
        for window in self.lists.spans.cut(&self.motion) {
            self.cull(window, clearance);
            if wanted == Wanted::First && method.temporal_culling {
                earliest = self.advance_together(params);
            } else {
                for interval in 0..self.lists.intervals.len() {
                    let end = self.advance_alone(interval, params);
                    earliest = if end.time() < earliest.time() { end } else { earliest };
                    if wanted == Wanted::Any && earliest.time().is_finite() {
                        break;
                    }
                }
            }
            if earliest.time().is_finite() {
                break;
            }
        }
        earliest
    }

    /// Lists the time intervals in which pairs may be within `clearance`. Gives the sum of the spheres' cubed radii.
    pub fn cull(&mut self, window: Window, clearance: f64) -> f64 {
        let Lists { spans, intervals, .. } = self.lists;
        let cubes = spans.bound(&self.motion, self.settings.method.bounds, window, self.space);
        let (JointMotion { model, ramps, .. }, margin) = (self.motion, clearance + self.motion.rounding);
        self.space.broad_phase.search(model, margin);
        intervals.clear();
        for candidate in &self.space.broad_phase.found {
            let mut bits = u64::from(candidate.spans);
            while bits != 0 {
                let first = bits.trailing_zeros();
                let past = first + (bits >> first).trailing_ones();
                let times = [first, past].map(|span| window.time(span as usize));
                debug_assert!(past as usize <= window.count);
                let mut keep = |times| intervals.push((times, candidate.pair));
                match model.table(candidate.pair) {
                    Some(TableEntry { frames, table, .. }) => {
                        let [u, v] = frames.map(|frame| ramps[frame]);
                        let angles = |time| [u.at(time), v.at(time)];
                        table.unproven(angles, [u.change, v.change], times, margin, keep);
                    }
                    None => keep(times),
                }
                bits &= u64::MAX << past;
            }
        }
        intervals.sort_unstable_by_key(|&([start, _], pair)| (start.to_bits(), pair));
        cubes
    }

    /// The pair of one of the listed intervals, at its start.
    #[inline]
    pub fn start(&self, interval: usize) -> (Pair<'a>, Advancer) {
        let (times, numbers) = self.lists.intervals[interval];
        let pair = Pair::new(&self.motion, numbers);
        let advancer = Advancer::new(numbers, &pair, &self.lists.spans, times);
        (pair, advancer)
    }

    /// `None` at the work limit.
    pub fn step(&mut self, advancer: &mut Advancer, pair: &Pair, params: AdvanceParams) -> Option<Step> {
        (self.steps < self.settings.work_limit).then(|| {
            self.steps += 1;
            advancer.step(pair, params)
        })
    }

    fn advance_alone(&mut self, interval: usize, params: AdvanceParams) -> End {
        let (pair, mut advancer) = self.start(interval);
        loop {
            match self.step(&mut advancer, &pair, params) {
                Some(Step::Moved) => {}
                Some(Step::Done) => return End::Free,
                Some(Step::Touch) => return End::Touch { pair: advancer.pair, time: advancer.time() },
                None => return End::OutOfWork { time: advancer.time() },
            }
        }
    }

    /// Always advances the pair that is farthest behind. So all is free before its time, and its contact is the first.
    fn advance_together(&mut self, params: AdvanceParams) -> End {
        let (mut advancers, mut started) = (std::mem::take(&mut self.lists.advancers), 0);
        advancers.clear();
        self.lists.queue.clear();
        let end = loop {
            let behind = self.lists.queue.peek().map_or(u64::MAX, |Reverse((time, _))| *time);
            let number = match self.lists.intervals.get(started) {
                Some((times, _)) if times[0].to_bits() <= behind => {
                    advancers.push(self.start(started).1);
                    started += 1;
                    started - 1
                }
                _ => match self.lists.queue.pop() {
                    Some(Reverse((_, number))) => number,
                    None => break End::Free,
                },
            };
            let advancer = &mut advancers[number];
            match self.step(advancer, &Pair::new(&self.motion, advancer.pair), params) {
                Some(Step::Moved) => self.lists.queue.push(Reverse((advancer.time().to_bits(), number))),
                Some(Step::Done) => {}
                Some(Step::Touch) => break End::Touch { pair: advancer.pair, time: advancer.time() },
                None => break End::OutOfWork { time: advancer.time() },
            }
        };
        self.lists.advancers = advancers;
        end
    }

    pub fn gap_in_world(&mut self, pair: [usize; 2], time: f64) -> Distance {
        self.configure(time);
        let model = self.motion.model;
        self.space.place(model);
        model.posed(pair, &self.space.poses(model, pair)).unlimited_distance(self.settings.accuracy())
    }

    pub fn effort(&mut self) -> Effort {
        const UNIT_SPHERE: f64 = 4.0 / 3.0 * std::f64::consts::PI;
        let windows = self.lists.spans.cut(&self.motion);
        let (model, spans) = (self.motion.model, self.lists.spans.count);
        let at_rest: f64 =
            model.pieces[..model.carried].iter().map(|piece| piece.sphere.radius.powi(3)).sum();
        let volume_at_rest = UNIT_SPHERE * at_rest * spans as f64;
        let mut effort =
            Effort { spans, volume_at_rest, pairs: spans * model.pair_count(), ..Effort::default() };
        for window in windows {
            effort.volume += UNIT_SPHERE * self.cull(window, self.settings.clearance);
            effort.pairs_kept += self
                .space
                .broad_phase
                .found
                .iter()
                .map(|kept| kept.spans.count_ones() as usize)
                .sum::<usize>();
        }
        self.run(Wanted::First);
        Effort { steps: self.steps, ..effort }
    }
}

/// 1/2, 1/4, 3/4, 1/8, 5/8 and so on.
pub(super) fn spread_times(count: usize) -> impl Iterator<Item = f64> {
    (1..=count as u32).map(|number| f64::from(number.reverse_bits()) / (f64::from(u32::MAX) + 1.0))
}
