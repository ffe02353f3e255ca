//! The search for a contact along one motion.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use styk::Distance;

use super::Effort;
use super::advance::{AdvanceParams, Advancer, Step};
use super::cull::Suspect;
use super::distances::Visit;
use super::holes::Entry;
use super::joint_motion::{Curves, JointMotion, Segment};
use super::pair::Pair;
use super::spans::Spans;
use crate::checker::Settings;
use crate::checker::compiled::Model;
use crate::discrete::{Margin, Workspace};

#[derive(Default)]
pub(super) struct MotionSpace {
    curves: Curves,
    lists: Lists,
}

#[derive(Default)]
pub(super) struct Lists {
    pub spans: Spans,
    pub suspects: Vec<Suspect>,
    /// A pair, and the times between which it was not culled, in the order of the first.
    pub intervals: Vec<([f64; 2], [usize; 2])>,
    pub visits: Vec<Visit>,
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
    Touch { pair: [usize; 2], time: f64, entry: Option<Entry> },
    OutOfWork { time: f64 },
}

impl End {
    fn touch(advancer: &Advancer) -> Self {
        Self::Touch { pair: advancer.pair, time: advancer.time(), entry: advancer.entry }
    }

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
        segment: Segment,
        space: &'a mut Workspace,
        MotionSpace { curves, lists }: &'a mut MotionSpace,
    ) -> Self {
        let motion = JointMotion::new(model, segment, curves);
        Self { motion, settings, space, lists, steps: 0 }
    }

    pub fn configure(&mut self, time: f64) {
        self.space.configure(self.motion.model, |index, _| self.motion.curves[index].at(time));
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
        let margin = Margin::Required(clearance);
        let params = AdvanceParams { margin, tolerance, looks_ahead: wanted == Wanted::Any };
        let mut earliest = End::Free;
        for window in self.lists.spans.cut(&self.motion, method.bounds) {
            self.cull(window, margin);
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

    /// The pair of one of the listed intervals, at its start.
    #[inline]
    pub fn start(&self, interval: usize) -> (Pair<'a>, Advancer) {
        let (times, numbers) = self.lists.intervals[interval];
        let pair = Pair::new(&self.motion, numbers);
        let advancer = Advancer::new(numbers, &pair, times);
        (pair, advancer)
    }

    /// `None` at the work limit.
    pub fn step(&mut self, advancer: &mut Advancer, pair: &Pair, params: AdvanceParams) -> Option<Step> {
        let mut left = self.settings.work_limit.checked_sub(self.steps + 1)?;
        let step = advancer.step(pair, params, &mut left);
        self.steps = self.settings.work_limit - left;
        Some(step)
    }

    fn advance_alone(&mut self, interval: usize, params: AdvanceParams) -> End {
        let (pair, mut advancer) = self.start(interval);
        loop {
            match self.step(&mut advancer, &pair, params) {
                Some(Step::Moved) => {}
                Some(Step::Done) => return End::Free,
                Some(Step::Touch) => return End::touch(&advancer),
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
                Some(Step::Touch) => break End::touch(advancer),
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
        let windows = self.lists.spans.cut(&self.motion, self.settings.method.bounds);
        let (model, spans) = (self.motion.model, self.lists.spans.count);
        let at_rest: f64 =
            model.pieces[..model.carried].iter().map(|piece| piece.sphere.radius.powi(3)).sum();
        let volume_at_rest = UNIT_SPHERE * at_rest * spans as f64;
        let mut effort =
            Effort { spans, volume_at_rest, pairs: spans * model.pair_count(), ..Effort::default() };
        for window in windows {
            effort.volume += UNIT_SPHERE * self.cull(window, Margin::Required(self.settings.clearance));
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
