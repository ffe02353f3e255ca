//! Branch and bound down one tree, or down two at once.

use std::ops::ControlFlow;

use super::expansion::{SlotPair, primitive_tests, visit};
use super::frontier::{Children, Frontier, Order, Transient};
use super::{Counts, Slot, Tree};
use crate::bvh::volume::{Block, Boxes};
use crate::math::simd::*;

/// A query on one tree.
pub trait Visitor {
    /// Slots whose bounds are above this are skipped. It may fall as the search goes on.
    fn threshold(&self) -> f32;

    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S>;

    /// A second, more costly chance to skip a slot, just before it is opened.
    #[inline(always)]
    fn admits(&mut self, _slot: Slot) -> bool {
        true
    }

    /// Is told of a leaf that it may soon visit.
    #[inline(always)]
    fn prefetch(&self, _leaf: usize) {}

    fn visit<S: Simd>(&mut self, simd: S, leaf: Slot) -> ControlFlow<()>;
}

/// A query on two trees.
pub trait PairVisitor<V> {
    /// As [`Visitor::threshold`].
    fn threshold(&self) -> f32;

    /// The bounds between the `lanes` of a block of tree `side` and one slot of the other tree.
    fn bounds<S: Simd>(&mut self, simd: S, side: usize, block: (&V, LaneSet), other: Slot<V>) -> f32x8<S>;

    /// As [`Visitor::prefetch`], for a leaf of tree `side`.
    #[inline(always)]
    fn prefetch(&self, _side: usize, _leaf: usize) {}

    fn visit<S: Simd>(&mut self, simd: S, leaves: [Slot<V>; 2]) -> ControlFlow<()>;
}

/// Breaks if the visitor does.
#[inline(always)]
pub fn search<O: Order, S: Simd>(simd: S, tree: &Tree, visitor: &mut impl Visitor) -> ControlFlow<()> {
    search_from(simd, tree, &mut Transient::<O>::roots(), visitor)
}

/// As [`search`], from any frontier and until that frontier's budget is spent.
#[inline(always)]
pub fn search_from<S: Simd>(
    simd: S,
    tree: &Tree,
    frontier: &mut impl Frontier,
    visitor: &mut impl Visitor,
) -> ControlFlow<()> {
    let (mut counts, mut flow) = (Counts::ZERO, ControlFlow::Continue(()));
    while let Some(entry) = frontier.pop(visitor.threshold()) {
        let slot = tree.slot(entry.slots[0]);
        if !visitor.admits(slot) {
            continue;
        }
        if slot.child().is_leaf() {
            if !frontier.affords(slot.leaf_len()) {
                break;
            }
            counts.primitive_tests += u64::from(slot.leaf_len());
            flow = visitor.visit(simd, slot);
            if flow.is_break() {
                break;
            }
            continue;
        }
        let (number, lanes) = tree.node(slot.child());
        let block = &tree.blocks[number];
        let (lanes, bounds) = (block.used(simd, lanes), visitor.bounds(simd, &block.volumes.load(simd)));
        if !frontier.affords(lanes.0.count_ones()) {
            break;
        }
        counts.volume_tests += u64::from(lanes.0.count_ones());
        let (lanes, first) = (lanes.and(bounds.simd_le(visitor.threshold())), (number * LANES) as u32);
        lanes.for_each(|lane| tree.prefetch(Slot { block, lane }, |leaf| visitor.prefetch(leaf)));
        frontier.push(&Children { bounds: *bounds, lanes, first: [first, 0], step: [1, 0] });
    }
    counts.record();
    flow
}

/// Opens the larger volume of each pair. Breaks if the visitor does.
#[inline(always)]
pub fn search_pair<O: Order, S: Simd, V: Block>(
    simd: S,
    trees: [&Tree<V>; 2],
    visitor: &mut impl PairVisitor<V>,
) -> ControlFlow<()> {
    search_pair_from(simd, trees, &mut Transient::<O>::roots(), visitor)
}

/// As [`search_pair`], from any frontier and until that frontier's budget is spent.
#[inline(always)]
pub fn search_pair_from<S: Simd, V: Block>(
    simd: S,
    trees: [&Tree<V>; 2],
    frontier: &mut impl Frontier,
    visitor: &mut impl PairVisitor<V>,
) -> ControlFlow<()> {
    let (mut counts, mut flow) = (Counts::ZERO, ControlFlow::Continue(()));
    while let Some(entry) = frontier.pop(visitor.threshold()) {
        let pair = SlotPair::new(trees, entry.slots);
        if pair.are_leaves() {
            if !frontier.affords(primitive_tests(pair.slots)) {
                break;
            }
            flow = visit(simd, pair.slots, visitor, &mut counts);
            if flow.is_break() {
                break;
            }
            continue;
        }
        let expansion = pair.expansion(trees);
        if !frontier.affords(expansion.used(simd).0.count_ones()) {
            break;
        }
        let ((lanes, bounds), children) = (expansion.test(simd, visitor, &mut counts), expansion.children);
        let lanes = lanes.and(bounds.simd_le(visitor.threshold()));
        frontier.push(&Children { bounds: *bounds, lanes, first: children.first, step: children.step() });
    }
    counts.record();
    flow
}
