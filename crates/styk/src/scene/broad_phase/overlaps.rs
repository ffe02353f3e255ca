//! Finds every pair of bodies whose boxes are near, by a branch-free traversal of the tree against itself.
//!
//! A pair of nodes is expanded one side at a time. Each stage is a list of tests of one box against the eight lanes
//! of a node, and the lanes that pass are the boxes of the next stage. The first stage tests each node against its
//! own lanes.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::Tree;
use super::overlap_batch::{BATCH, OverlapBatch, Stage};
use super::pair_sort::PairSort;
use crate::bvh::Counts;
use crate::math::simd::*;
use crate::math::{Pool, Scratch};
use crate::scene::BodyId;
use crate::scene::bounds::Placements;

/// The nodes whose tests against themselves make a batch.
const NODES: usize = BATCH / LANES;

/// Room for all that a batch can lead to, and for a vector written at the end.
const LIST: usize = (BATCH + 1) * LANES;

/// Trees with their root at this level or above, from 4,097 slots on, are worth several threads.
const PARALLEL_LEVEL: usize = 4;

/// For each bit mask of lanes, their numbers in ascending order.
static MEMBERS: [[u32; LANES]; 1 << LANES] = {
    let (mut table, mut entry) = ([[0; LANES]; 1 << LANES], 0);
    while entry < LANES << LANES {
        let (set, lane) = (entry / LANES, entry % LANES);
        table[set][(set % (1 << lane)).count_ones() as usize] = lane as u32;
        entry += 1;
    }
    table
};

thread_local! {
    static LISTS: Pool<Vec<[u32; LIST]>> = const { Pool::new(Vec::new()) };
    static FOUND: Pool<PairSort> = const { Pool::new(Vec::new()) };
}

impl<const D: usize> Tree<D> {
    /// Lists in order the pairs of bodies whose groups meet, and whose boxes are within `distance` along each axis.
    ///
    /// Double precision decides every uncertain test, so the pairs do not depend on the order of the slots.
    pub fn near_pairs(
        &self,
        bodies: &Placements<D>,
        ids: &[BodyId],
        distance: f64,
        pairs: &mut Vec<[BodyId; 2]>,
    ) {
        let mut found = Scratch::borrow(&FOUND);
        found.reset(self.items.len());
        if let Some(top) = self.bvh.root_level() {
            let parallel = top >= PARALLEL_LEVEL && rayon::current_num_threads() > 1;
            let traversal = SelfTraversal {
                batch: OverlapBatch { tree: self, bodies, distance },
                parallel,
                found: Mutex::new(&mut found),
            };
            let tests = traversal.within(top, 0..1);
            Counts::record_volume_tests((tests * LANES) as u64);
        }
        found.list(ids, pairs);
    }
}

struct SelfTraversal<'a, const D: usize> {
    batch: OverlapBatch<'a, D>,
    parallel: bool,
    found: Mutex<&'a mut PairSort>,
}

impl<const D: usize> SelfTraversal<'_, D> {
    /// Finds the pairs under each of at most [`NODES`] nodes, and counts the tests.
    fn within(&self, level: usize, nodes: Range<usize>) -> usize {
        let (mut boxes, mut own, mut count) = ([0; BATCH], [0; BATCH], 0);
        for node in nodes.clone() {
            for lane in 0..LANES - 1 {
                (boxes[count], own[count], count) = ((node * LANES + lane) as u32, node as u32, count + 1);
            }
        }
        let across =
            || self.descend(Stage { boxes: level, nodes: level }, &boxes[..count], &own[..count], true);
        let Some(below) = level.checked_sub(1) else { return across() };
        let (first, end) =
            (nodes.start * LANES, self.batch.tree.bvh.levels[below].len().min(nodes.end * LANES));
        let part = |part| self.within(below, first + part * NODES..end.min(first + (part + 1) * NODES));
        let parts = 0..(end - first).div_ceil(NODES);
        if self.parallel && below > 0 {
            let (under, across) = rayon::join(|| parts.into_par_iter().map(part).sum::<usize>(), across);
            under + across
        } else {
            parts.map(part).sum::<usize>() + across()
        }
    }

    /// Takes at most a batch of tests, and counts them with all that they lead to.
    fn descend(&self, stage: Stage, boxes: &[u32], nodes: &[u32], are_own: bool) -> usize {
        let mut lists = Scratch::borrow(&LISTS);
        lists.resize_with(2, || [0; LIST]);
        let [lanes, others] = &mut lists[..] else { unreachable!("just resized") };
        let count = vectorized!(simd => {
            let passed = self.batch.overlaps(simd, stage, boxes, nodes, are_own);
            list(simd, &passed, boxes, nodes, lanes, others)
        });
        let (lanes, others) = (&lanes[..count], &others[..count]);
        if stage == Stage::LAST {
            self.report(lanes, others);
            return boxes.len();
        }
        let next = Stage { boxes: stage.nodes, nodes: stage.boxes - 1 };
        let descend = |(boxes, nodes)| self.descend(next, boxes, nodes, false);
        let below: usize = if self.parallel && next.boxes > 0 {
            lanes.par_chunks(BATCH).zip(others.par_chunks(BATCH)).map(descend).sum()
        } else {
            lanes.chunks(BATCH).zip(others.chunks(BATCH)).map(descend).sum()
        };
        boxes.len() + below
    }

    fn report(&self, slots: &[u32], others: &[u32]) {
        let (bodies, mut found) =
            (&self.batch.tree.slots[..], self.found.lock().unwrap_or_else(PoisonError::into_inner));
        let pairs = slots.iter().zip(others).map(|(&a, &b)| (bodies[a as usize], bodies[b as usize]));
        vectorized!(_simd => found.extend(pairs));
    }
}

/// Lists each lane that passed beside the box that it was tested against, and counts them.
#[inline(always)]
fn list<S: Simd>(
    simd: S,
    passed: &[u8],
    boxes: &[u32],
    nodes: &[u32],
    lanes: &mut [u32; LIST],
    others: &mut [u32; LIST],
) -> usize {
    let mut count = 0;
    for ((&aabb, &index), &set) in boxes.iter().zip(nodes).zip(passed) {
        let members: u32x8<S> = MEMBERS[usize::from(set)].simd_into(simd);
        debug_assert!(count < BATCH * LANES);
        let at = count % (BATCH * LANES);
        lanes[at..at + LANES].copy_from_slice(&*(members + (u32x8::splat(simd, index) << LANES.ilog2())));
        others[at..at + LANES].fill(aabb);
        count += set.count_ones() as usize;
    }
    count
}
