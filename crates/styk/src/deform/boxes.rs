//! Aligned boxes over [`Items`] at one instant, eight to a node.
//!
//! The tree is complete, so it needs no links: lane j of node i bounds node 8i + j of the level below.
//! A straight blend of the boxes of two instants bounds the items in between, since the least of
//! linear functions is concave.

use rayon::prelude::*;

use super::items::{Items, Rows};
use crate::bvh::{Counts, PARALLEL_ITEMS};
use crate::math::simd::*;
use crate::mesh::transposed;

/// Every tree has this many levels, so that one box can bound three edges to each of the most triangles.
pub(super) const LEVELS: usize = 11;

/// Each side of a box moves out by this share of its coordinate. It covers ε/2 for each of narrowing,
/// padding, the two weights, product and sum of a blend, and a shift to another origin.
const PADDING: f32 = 4.0 * f32::EPSILON;

/// More than blends can lose to underflow.
const UNDERFLOW: f32 = 1e-30;

/// An empty box runs backwards from here. It is beyond every box, and blends stay finite.
const EMPTY: f32 = 1e37;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub low: PointLanes,
    pub high: PointLanes,
}

impl Node {
    const EMPTY: Self = Self { low: PointLanes([[EMPTY; LANES]; 3]), high: PointLanes([[-EMPTY; LANES]; 3]) };

    #[inline(always)]
    pub fn store<S: Simd>([low, high]: [Vec3x8<S>; 2]) -> Self {
        Self { low: PointLanes::store(low), high: PointLanes::store(high) }
    }
}

#[derive(Clone, Default)]
pub(super) struct Boxes {
    /// By level, from the leaves up.
    nodes: Vec<Node>,
    starts: [usize; LEVELS + 1],
}

impl Boxes {
    pub fn over(items: &Items, rows: &Rows) -> Self {
        let mut boxes = Self::default();
        boxes.fit(items, rows);
        boxes
    }

    #[inline(always)]
    pub fn node(&self, level: usize, index: u32) -> &Node {
        &self.nodes[self.starts[level] + index as usize]
    }

    pub fn fit(&mut self, items: &Items, rows: &Rows) {
        let mut width = items.len();
        for level in 0..LEVELS {
            width = width.div_ceil(LANES);
            self.starts[level + 1] = self.starts[level] + width;
        }
        self.nodes.resize(self.starts[LEVELS], Node::EMPTY);
        let (leaves, above) = self.nodes.split_at_mut(self.starts[1]);
        const JOB: usize = PARALLEL_ITEMS / LANES;
        let fit = |(job, (leaves, parents)): (usize, (&mut [Node], &mut [Node]))| {
            vectorized!(simd => fit_leaves(simd, items, rows, job * JOB, leaves));
            merge(leaves, parents);
        };
        if leaves.len() > JOB {
            leaves.par_chunks_mut(JOB).zip(above.par_chunks_mut(JOB / LANES)).enumerate().for_each(fit);
        } else {
            fit((0, (leaves, above)));
        }
        for level in 1..LEVELS - 1 {
            let (below, above) = self.nodes.split_at_mut(self.starts[level + 1]);
            merge(&below[self.starts[level]..], above);
        }
        Counts::record_volume_updates((items.len() + self.starts[LEVELS - 1]) as u64);
    }

    /// The longest side of the whole, to single precision.
    pub fn size(&self) -> f64 {
        let root = self.node(LEVELS - 1, 0);
        (widen(root.high.get(0)) - widen(root.low.get(0))).max_element()
    }

    /// The summed girth of the boxes of leaves, over that of the items in a sample of them. It grows as
    /// the items of a leaf drift apart, and not as they turn or stretch together.
    pub fn spread(&self) -> f64 {
        const SAMPLED_LEAVES: usize = 512;
        let girth = |node: &Node, lane| {
            (widen(node.high.get(lane)) - widen(node.low.get(lane))).element_sum().max(0.0)
        };
        let (mut of_leaves, mut of_items) = (0.0, f64::MIN_POSITIVE);
        for leaf in (0..self.starts[1]).step_by(self.starts[1].div_ceil(SAMPLED_LEAVES) | 1) {
            of_leaves += girth(self.node(1, (leaf / LANES) as u32), leaf % LANES);
            of_items += (0..LANES).map(|lane| girth(&self.nodes[leaf], lane)).sum::<f64>();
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
        node.low = PointLanes::store(low - (low.abs() * padding + underflow));
        node.high = PointLanes::store(high + (high.abs() * padding + underflow));
        for lane in items.len() - leaf * LANES..LANES {
            node.low.set(lane, [EMPTY; 3]);
            node.high.set(lane, [-EMPTY; 3]);
        }
    }
}

/// Bounds each of `children` in a lane of `parents`.
fn merge(children: &[Node], parents: &mut [Node]) {
    vectorized!(simd => for (children, parent) in children.chunks(LANES).zip(parents) {
        for (lane, child) in children.iter().enumerate() {
            let (low, high) = (child.low.load(simd), child.high.load(simd));
            parent.low.set(lane, [low.x.reduce_min(), low.y.reduce_min(), low.z.reduce_min()]);
            parent.high.set(lane, [high.x.reduce_max(), high.y.reduce_max(), high.z.reduce_max()]);
        }
    })
}
