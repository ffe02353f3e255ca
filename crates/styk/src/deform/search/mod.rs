//! The broad phase: the pairs of items whose boxes come near while they move, streamed in small batches.

mod overlaps;

use super::boxes::Boxes;
use super::items::Items;
use super::jobs::{Job, Pairs};
use super::one_ring::OneRings;
use crate::bvh::Counts;
use crate::bvh::implicit::{MAX_LEVELS, Node};
use crate::math::simd::*;
use crate::math::{Pool, Scratch, Vec3};
use overlaps::{bits, sharing};

/// A search is cut into at least this many jobs, unless they would be below [`LOWEST_JOB_LEVEL`].
const JOBS: usize = 256;
const LOWEST_JOB_LEVEL: usize = 2;

/// Pairs are handed on once there are this many. Two leaves add at most as many again.
const BATCH: usize = LANES * LANES;

thread_local! {
    static STACKS: Pool<Vec<Job>> = const { Pool::new(Vec::new()) };
}

/// A tree at the start and the end of a step.
#[derive(Clone, Copy)]
pub(super) struct Side<'a> {
    pub boxes: [&'a Boxes; 2],
    pub origin: Vec3,
}

/// Takes a batch of pairs of slots.
pub(super) type Sink<'a, T> = &'a mut dyn FnMut(&[[u32; 2]]) -> T;

pub(super) struct PairSearch<'a> {
    /// For each side, its tree at the start and at the end.
    levels: [[[&'a [Node]; MAX_LEVELS]; 2]; 2],
    /// Added to the low and the high sides of the first tree, to move them to the second's origin and grow them by
    /// the reach.
    shifts: [[f32; 3]; 2],
    /// A tree against itself gives each pair once.
    is_symmetric: bool,
}

impl<'a> PairSearch<'a> {
    /// It finds all pairs that come within `reach`.
    pub fn new(sides: [Side<'a>; 2], reach: f64, is_symmetric: bool) -> Self {
        let offset = sides[0].origin - sides[1].origin;
        let growth = reach + (offset.abs() + reach) * (4.0 * f64::from(f32::EPSILON));
        let levels = sides.map(|side| side.boxes.map(Boxes::levels));
        Self { levels, shifts: [narrow(offset - growth), narrow(offset + growth)], is_symmetric }
    }

    /// Parts of the search that make up the whole. They do not depend on the number of threads.
    pub fn jobs(&self) -> Vec<Job> {
        let mut jobs = vec![Job { level: MAX_LEVELS as u32 - 1, nodes: [0; 2] }];
        while jobs.len() < JOBS && jobs.first().is_some_and(|job| job.level as usize > LOWEST_JOB_LEVEL) {
            for job in std::mem::take(&mut jobs) {
                job.open(vectorized!(simd => self.overlaps::<_, true>(simd, job, 1.0)), &mut jobs);
            }
        }
        jobs
    }

    /// The job's pairs at time 0, for as long as the sink asks for more. It skips the pairs within one of the
    /// proven `rings`, and gives their count.
    pub fn at_start(&self, job: Job, rings: Option<&OneRings>, sink: Sink<bool>) -> u64 {
        let sink: Sink<f64> = &mut |slots| if sink(slots) { 0.0 } else { -1.0 };
        vectorized!(simd => self.run::<_, false>(simd, job, 0.0, None, rings, sink))
    }

    /// The job's pairs up to `horizon`, less those of `neighbours` that share a vertex. The sink gives
    /// the horizon from then on, and a negative one ends the job.
    pub fn until(&self, job: Job, horizon: f64, neighbours: Option<[&Items; 2]>, sink: Sink<f64>) {
        vectorized!(simd => self.run::<_, true>(simd, job, rounded_up(horizon), neighbours, None, sink));
    }

    #[inline(always)]
    fn run<S: Simd, const MOVING: bool>(
        &self,
        simd: S,
        job: Job,
        mut horizon: f32,
        neighbours: Option<[&Items; 2]>,
        rings: Option<&OneRings>,
        sink: Sink<f64>,
    ) -> u64 {
        let (mut stack, mut counts) = (Scratch::borrow(&STACKS), Counts::ZERO);
        let (mut batch, mut waiting, mut in_rings) = ([[0; 2]; 2 * BATCH], 0, 0);
        stack.clear();
        stack.push(job);
        while let Some(job) = stack.pop()
            && horizon >= 0.0
        {
            let mut set = self.overlaps::<S, MOVING>(simd, job, horizon);
            counts.volume_tests += (LANES * LANES) as u64;
            if job.level > 0 {
                job.open(set, &mut stack);
                set = 0;
            } else if MOVING
                && set != 0
                && let Some(items) = neighbours
            {
                set &= !sharing(simd, items, job.nodes);
            } else if set != 0
                && let Some(rings) = rings
            {
                let settled = set & bits(rings.shared(simd, job.nodes));
                (set, in_rings) = (set & !settled, in_rings + u64::from(settled.count_ones()));
            }
            debug_assert!(waiting + set.count_ones() as usize <= batch.len());
            debug_assert!(stack.len() <= MAX_LEVELS * LANES * LANES);
            for slots in (Pairs { nodes: job.nodes, set }) {
                (batch[waiting % (2 * BATCH)], waiting) = (slots, waiting + 1);
            }
            if waiting >= BATCH || stack.is_empty() {
                counts.primitive_tests += waiting as u64;
                horizon = rounded_up(sink(&batch[..std::mem::take(&mut waiting)]));
            }
        }
        counts.primitive_tests += in_rings;
        counts.record();
        in_rings
    }
}

fn rounded_up(time: f64) -> f32 {
    let nearest = time as f32;
    if f64::from(nearest) < time { nearest.next_up() } else { nearest }
}
