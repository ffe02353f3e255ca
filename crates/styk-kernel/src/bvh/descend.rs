//! A depth-first search that never sorts. Each open node keeps its children's bounds in one vector, with
//! lane numbers in the low bits, so one minimum gives the next child.

use std::ops::ControlFlow;

use super::{Counts, LANE_BITS, Tree, Visitor};
use crate::math::simd::*;
use crate::math::{Pool, Scratch};

/// The key of a child that is done with, above the bits of any bound.
const DONE: u32 = u32::MAX;

thread_local! {
    static PATHS: Pool<Vec<([u32; LANES], usize)>> = const { Pool::new(Vec::new()) };
}

/// As [`search`](super::search) in depth-first order, for bounds and thresholds with no minus sign.
/// It is quicker when they are cheap. It does not ask [`Visitor::admits`].
#[inline(always)]
pub fn descend<S: Simd>(simd: S, tree: &Tree, visitor: &mut impl Visitor) -> ControlFlow<()> {
    let (mut path, mut counts) = (Scratch::borrow(&PATHS), Counts::ZERO);
    let (numbers, done) = (u32x8::simd_from(simd, LANE_NUMBERS), u32x8::splat(simd, DONE));
    let (mut keys, mut block) = (numbers.simd_eq(0).select(numbers, done), 0);
    path.clear();
    let flow = loop {
        debug_assert!(visitor.threshold().is_sign_positive(), "its bits are compared as an integer");
        let key = keys.reduce_min();
        if key & !LANE_BITS > visitor.threshold().to_bits() {
            let Some(parent) = path.pop() else { break ControlFlow::Continue(()) };
            (keys, block) = (parent.0.simd_into(simd), parent.1);
            continue;
        }
        keys = keys.simd_eq(key).select(done, keys);
        let slot = tree.slot((block * LANES) as u32 + (key & LANE_BITS));
        // The runner-up loads while this child is searched.
        let next = keys.reduce_min();
        if next & !LANE_BITS <= visitor.threshold().to_bits() {
            tree.prefetch(tree.slot((block * LANES) as u32 + (next & LANE_BITS)), |leaf| {
                visitor.prefetch(leaf)
            });
        }
        if slot.child().is_leaf() {
            counts.primitive_tests += u64::from(slot.leaf_len());
            if visitor.visit(simd, slot).is_break() {
                break ControlFlow::Break(());
            }
            continue;
        }
        path.push((*keys, block));
        let (number, lanes) = tree.node(slot.child());
        let node = &tree.blocks[number];
        let (lanes, bounds) = (node.used(simd, lanes), visitor.bounds(simd, &node.volumes.load(simd)));
        counts.volume_tests += u64::from(lanes.0.count_ones());
        (keys, block) = (lanes.others(simd).select(done, bounds.to_bits() & !LANE_BITS | numbers), number);
    };
    counts.record();
    flow
}
