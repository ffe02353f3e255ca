//! The implicit (complete) 8-ary AABB tree of scenes, deformable bodies and a robot's obstacles.
//!
//! Lane j of node i bounds node 8i + j of the level below, and lane j of leaf i is *slot* 8i + j. So there are
//! no links, and the depth is log₈ of the slots whatever the items are. To build one, put the items in
//! [`median_order`], [resize](Tree::resize) it, write the leaves and refit. Each user has its own traversal.

mod node;
mod order;

pub use node::{AabbF32, EMPTY, Node};
pub use order::{Key, median_order, order_slots};

use crate::math::simd::*;

/// No tree has more levels. That allows 8¹⁰ slots: three edges for each of the most triangles.
pub const MAX_LEVELS: usize = 11;

#[derive(Clone, Default)]
pub struct Tree<const D: usize = 3, const W: usize = 0> {
    /// The leaves first. The last level is above the root: its first lane bounds everything.
    pub levels: Vec<Vec<Node<D, W>>>,
}

impl<const D: usize, const W: usize> Tree<D, W> {
    /// Makes room for this many leaves. New nodes are empty, and a tree must be emptied before it shrinks.
    pub fn resize(&mut self, leaves: usize) {
        let depth = leaves.next_power_of_two().ilog2().div_ceil(LANES.ilog2()) as usize + 2;
        debug_assert!(depth <= MAX_LEVELS && self.levels.first().is_none_or(|old| old.len() <= leaves));
        self.levels.resize_with(depth, Vec::new);
        for (nodes, level) in self.levels.iter_mut().zip(0..) {
            nodes.resize(leaves.div_ceil(LANES.pow(level)), Node::EMPTY);
        }
    }

    /// The level of the root, unless the tree is empty.
    #[inline]
    pub fn root_level(&self) -> Option<usize> {
        self.levels.iter().position(|nodes| nodes.len() == 1)
    }

    /// Bounds a node in its parent, and gives its box.
    #[inline(always)]
    pub fn refit<S: Simd>(&mut self, simd: S, level: usize, index: usize) -> AabbF32<D> {
        let (below, above) = self.levels.split_at_mut(level + 1);
        below[level][index].bound_in(simd, &mut above[0][index / LANES], index % LANES)
    }

    /// Refits every node above `level`.
    pub fn refit_above(&mut self, level: usize) {
        for level in level + 1..self.levels.len() {
            let (below, above) = self.levels.split_at_mut(level);
            refit_parents(&below[level - 1], &mut above[0]);
        }
    }

    /// Refits the ancestors of a sorted list of leaves, which are bounded in their parents already. It uses up the list.
    pub fn refit_ancestors(&mut self, stale: &mut Vec<u32>) {
        for level in 1..self.levels.len().saturating_sub(1) {
            stale.iter_mut().for_each(|index| *index /= LANES as u32);
            stale.dedup();
            vectorized!(simd => for &index in &*stale {
                self.refit(simd, level, index as usize);
            });
        }
        stale.clear();
    }
}

/// Bounds each of `children` in a lane of `parents`.
pub fn refit_parents<const D: usize, const W: usize>(children: &[Node<D, W>], parents: &mut [Node<D, W>]) {
    debug_assert_eq!(children.len().div_ceil(LANES), parents.len());
    vectorized!(simd => for (children, parent) in children.chunks(LANES).zip(parents) {
        for (lane, child) in children.iter().enumerate() {
            child.bound_in(simd, parent, lane);
        }
    })
}
