//! An [implicit tree](crate::bvh::implicit) of the AABBs of [`Items`] at one instant.
//!
//! Interpolating linearly between the boxes of two instants bounds the items in between, since the minimum of
//! linear functions is concave.

use rayon::prelude::*;

use super::items::{Items, Rows};
use crate::bvh::implicit::{AabbF32, MAX_LEVELS, Node, Tree, refit_parents};
use crate::bvh::{Counts, PARALLEL_ITEMS};
use crate::math::Vec3;
use crate::math::simd::*;
use crate::mesh::transposed;

/// Each side of a box moves out by this share of its coordinate. It covers ε/2 for each of narrowing,
/// padding, the two weights, product and sum of a blend, and a shift to another origin.
const PADDING: f32 = 4.0 * f32::EPSILON;

/// More than blends can lose to underflow.
const UNDERFLOW: f32 = 1e-30;

#[derive(Clone, Default)]
pub(super) struct Boxes(Tree);

impl Boxes {
    pub fn over(items: &Items, rows: &Rows) -> Self {
        let mut boxes = Self::default();
        boxes.fit(items, rows);
        boxes
    }

    /// The last level repeats upwards, so that trees of any two depths can be traversed together.
    pub fn levels(&self) -> [&[Node]; MAX_LEVELS] {
        std::array::from_fn(|level| &self.0.levels[level.min(self.0.levels.len() - 1)][..])
    }

    pub fn fit(&mut self, items: &Items, rows: &Rows) {
        self.0.resize(items.len().div_ceil(LANES));
        let [leaves, above, ..] = &mut self.0.levels[..] else { unreachable!("a tree has two levels") };
        const JOB: usize = PARALLEL_ITEMS / LANES;
        let fit = |(job, (leaves, parents)): (usize, (&mut [Node], &mut [Node]))| {
            vectorized!(simd => fit_leaves(simd, items, rows, job * JOB, leaves));
            refit_parents(leaves, parents);
        };
        if leaves.len() > JOB {
            leaves.par_chunks_mut(JOB).zip(above.par_chunks_mut(JOB / LANES)).enumerate().for_each(fit);
        } else {
            fit((0, (leaves, above)));
        }
        self.0.refit_above(1);
        let bounded: usize = self.0.levels.iter().rev().skip(1).map(Vec::len).sum();
        Counts::record_volume_updates((items.len() + bounded) as u64);
    }

    /// The longest side of the whole, to single precision.
    pub fn size(&self) -> f64 {
        sides(&self.levels()[MAX_LEVELS - 1][0], 0).max_element()
    }

    /// The summed side lengths of a sample of the leaves' boxes, over those of their items. It grows as the items
    /// of a leaf drift apart, but not as they turn or stretch together.
    pub fn spread(&self) -> f64 {
        const SAMPLED_LEAVES: usize = 512;
        let girth = |node: &Node, lane| sides(node, lane).element_sum().max(0.0);
        let leaves = &self.0.levels[0];
        let (mut of_leaves, mut of_items) = (0.0, f64::MIN_POSITIVE);
        for leaf in (0..leaves.len()).step_by(leaves.len().div_ceil(SAMPLED_LEAVES) | 1) {
            of_leaves += girth(&self.0.levels[1][leaf / LANES], leaf % LANES);
            of_items += (0..LANES).map(|lane| girth(&leaves[leaf], lane)).sum::<f64>();
        }
        of_leaves / of_items
    }
}

#[inline(always)]
fn fit_leaves<S: Simd>(simd: S, items: &Items, rows: &Rows, first: usize, leaves: &mut [Node]) {
    let (padding, underflow) = (f32x8::splat(simd, PADDING), Vec3x8::splat(simd, [UNDERFLOW; 3]));
    for (leaf, node) in (first..).zip(leaves) {
        let mut low = transposed(simd, items.lanes(leaf, 0), rows);
        let mut high = low;
        for corner in 1..items.arity {
            let points = transposed(simd, items.lanes(leaf, corner), rows);
            (low, high) = (low.min(points), high.max(points));
        }
        *node =
            Node::store([low - (low.abs() * padding + underflow), high + (high.abs() * padding + underflow)]);
        for lane in items.len() - leaf * LANES..LANES {
            node.set(lane, &AabbF32::EMPTY, []);
        }
    }
}

fn sides(node: &Node, lane: usize) -> Vec3 {
    widen(node.get(lane).high) - widen(node.get(lane).low)
}
