//! One step down two trees: a node's children against one volume of the other tree.

use std::hint::select_unpredictable;
use std::ops::ControlFlow;

use super::{Child, Counts, PairVisitor, Slot, Slots, Tree};
use crate::bvh::volume::Block;
use crate::math::simd::*;

/// The slots of a block of tree `side`, each paired with one slot of the other tree.
#[derive(Clone, Copy)]
pub(super) struct ChildPairs {
    /// The pair for lane 0.
    pub first: [u32; 2],
    side: u32,
}

impl ChildPairs {
    /// Its lane 0 is the pair of roots.
    pub const ROOTS: Self = Self { first: [0; 2], side: 0 };

    /// What each further lane adds to the pair.
    #[inline(always)]
    pub fn step(self) -> [u32; 2] {
        [1 - self.side, self.side]
    }

    /// Starts to load what a lane leads to, which is needed now or once the other tree has had its turn.
    #[inline(always)]
    pub fn prefetch<V: Block>(self, trees: [&Tree<V>; 2], lane: u32, visitor: &impl PairVisitor<V>) {
        let side = self.side as usize % 2;
        trees[side].prefetch(trees[side].slot(self.first[side] + lane), |leaf| visitor.prefetch(side, leaf));
    }

    #[inline(always)]
    pub fn pair<'a, V: Block>(self, trees: [&'a Tree<V>; 2], lane: u32) -> SlotPair<'a, V> {
        let steps = [lane & self.side.wrapping_sub(1), lane & self.side.wrapping_neg()];
        SlotPair::new(trees, [self.first[0] + steps[0], self.first[1] + steps[1]])
    }
}

/// A slot of each tree.
pub(super) struct SlotPair<'a, V> {
    numbers: [u32; 2],
    pub slots: [Slot<'a, V>; 2],
}

impl<'a, V: Block> SlotPair<'a, V> {
    #[inline(always)]
    pub fn new(trees: [&'a Tree<V>; 2], numbers: [u32; 2]) -> Self {
        Self { numbers, slots: [trees[0].slot(numbers[0]), trees[1].slot(numbers[1])] }
    }

    #[inline(always)]
    pub fn are_leaves(&self) -> bool {
        self.slots[0].child().is_leaf() & self.slots[1].child().is_leaf()
    }

    /// The node of the larger volume, unless that is a leaf. Two leaves give a root's node, so that a
    /// caller need not branch first.
    #[inline(always)]
    pub fn expansion(&self, trees: [&'a Tree<V>; 2]) -> NodeExpansion<'a, V> {
        let Self { numbers, slots: [a, b] } = *self;
        let b_is_larger = b.block.volumes.girth(b.lane) > a.block.volumes.girth(a.lane);
        let opens_b = a.child().is_leaf() | (!b.child().is_leaf() & b_is_larger);
        let (tree, child, other) =
            select_unpredictable(opens_b, (trees[1], b.child(), a), (trees[0], a.child(), b));
        let (number, lanes) = tree.node(select_unpredictable(child.is_leaf(), Child(0), child));
        let first = (number * LANES) as u32;
        let first = select_unpredictable(opens_b, [numbers[0], first], [first, numbers[1]]);
        NodeExpansion {
            children: ChildPairs { first, side: opens_b.into() },
            block: &tree.blocks[number],
            lanes,
            other,
        }
    }
}

/// The pairs of triangles in two leaves.
#[inline(always)]
pub(super) fn primitive_tests<V>([a, b]: [Slot<V>; 2]) -> u32 {
    a.leaf_len() * b.leaf_len()
}

#[inline(always)]
pub(super) fn visit<S: Simd, V>(
    simd: S,
    leaves: [Slot<V>; 2],
    visitor: &mut impl PairVisitor<V>,
    counts: &mut Counts,
) -> ControlFlow<()> {
    counts.primitive_tests += u64::from(primitive_tests(leaves));
    visitor.visit(simd, leaves)
}

pub(super) struct NodeExpansion<'a, V> {
    pub children: ChildPairs,
    block: &'a Slots<V>,
    /// The node's lanes in the block, used or not.
    lanes: LaneSet,
    other: Slot<'a, V>,
}

impl<V> Clone for NodeExpansion<'_, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for NodeExpansion<'_, V> {}

impl<V: Block> NodeExpansion<'_, V> {
    #[inline(always)]
    pub fn used<S: Simd>(&self, simd: S) -> LaneSet {
        self.block.used(simd, self.lanes)
    }

    /// The children's lanes and their bounds.
    #[inline(always)]
    pub fn test<S: Simd>(
        &self,
        simd: S,
        visitor: &mut impl PairVisitor<V>,
        counts: &mut Counts,
    ) -> (LaneSet, f32x8<S>) {
        let lanes = self.used(simd);
        counts.volume_tests += u64::from(lanes.0.count_ones());
        (lanes, visitor.bounds(simd, self.children.side as usize, (&self.block.volumes, lanes), self.other))
    }
}
