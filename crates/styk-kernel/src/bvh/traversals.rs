//! Simultaneous traversals of two trees that have no budget. None of them sorts: a node's children stay
//! together on the stack or the heap, in one vector or one set of lanes.

use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::ControlFlow;

use super::expansion::{ChildPairs, NodeExpansion, visit};
use super::{Counts, LANE_BITS, PairVisitor, Tree};
use crate::bvh::volume::Block;
use crate::math::simd::*;
use crate::math::{Pool, Scratch};

/// The greatest key goes next. A child that is culled or done with has the key 0.
const ROOTS_KEY: u32 = !LANE_BITS;

/// How many pairs of nodes, and of leaves, a [`BatchedPairs`] takes at a time.
const BATCH: usize = 16;

thread_local! {
    static KEYED: Pool<Vec<([u32; LANES], ChildPairs)>> = const { Pool::new(Vec::new()) };
    static WAITING: Pool<Vec<(u32, ChildPairs)>> = const { Pool::new(Vec::new()) };
    static HEAPS: Pool<BinaryHeap<u64>> = const { Pool::new(Vec::new()) };
}

pub trait Traversal {
    /// Breaks if the visitor does.
    fn search<S: Simd, V: Block>(
        simd: S,
        trees: [&Tree<V>; 2],
        visitor: &mut impl PairVisitor<V>,
    ) -> ControlFlow<()>;
}

/// Depth first, into the least bound, for a visitor that is likely to break and whose threshold is fixed.
pub struct DepthFirstPairs;

impl Traversal for DepthFirstPairs {
    #[inline(always)]
    fn search<S: Simd, V: Block>(
        simd: S,
        trees: [&Tree<V>; 2],
        visitor: &mut impl PairVisitor<V>,
    ) -> ControlFlow<()> {
        let (mut path, mut counts) = (Scratch::borrow(&KEYED), Counts::ZERO);
        let (mut keys, mut children) =
            (u32x8::simd_from(simd, [ROOTS_KEY, 0, 0, 0, 0, 0, 0, 0]), ChildPairs::ROOTS);
        path.clear();
        let flow = loop {
            let key = keys.reduce_max();
            if key == 0 {
                let Some(parent) = path.pop() else { break ControlFlow::Continue(()) };
                (keys, children) = (parent.0.simd_into(simd), parent.1);
                continue;
            }
            keys = without(keys, key);
            children.prefetch(trees, key & LANE_BITS, visitor);
            let pair = children.pair(trees, key & LANE_BITS);
            if pair.are_leaves() {
                if visit(simd, pair.slots, visitor, &mut counts).is_break() {
                    break ControlFlow::Break(());
                }
                continue;
            }
            path.push((*keys, children));
            drop_last_if(&mut path, keys.simd_eq(0).all_true());
            let expansion = pair.expansion(trees);
            (keys, children) = (keys_of(simd, &expansion, visitor, &mut counts), expansion.children);
        };
        counts.record();
        flow
    }
}

/// In batches, for a visitor that wants every pair within a fixed threshold. The tests of a batch do not
/// wait for each other, and no branch depends on what they find.
pub struct BatchedPairs;

impl Traversal for BatchedPairs {
    #[inline(always)]
    fn search<S: Simd, V: Block>(
        simd: S,
        trees: [&Tree<V>; 2],
        visitor: &mut impl PairVisitor<V>,
    ) -> ControlFlow<()> {
        let (mut waiting, mut counts, roots) =
            (Scratch::borrow(&WAITING), Counts::ZERO, ChildPairs::ROOTS.pair(trees, 0));
        let (mut expansions, mut leaves) = ([roots.expansion(trees); BATCH], [roots.slots; BATCH]);
        waiting.clear();
        waiting.push((1, ChildPairs::ROOTS));
        let flow = 'batches: loop {
            let (mut opened, mut reached) = (0, 0);
            while opened < BATCH && reached < BATCH {
                let Some((lanes, children)) = waiting.last_mut() else { break };
                let (pair, rest) = (children.pair(trees, lanes.trailing_zeros()), *lanes & (*lanes - 1));
                *lanes = rest;
                drop_last_if(&mut waiting, rest == 0);
                (expansions[opened], leaves[reached]) = (pair.expansion(trees), pair.slots);
                opened += usize::from(!pair.are_leaves());
                reached += usize::from(pair.are_leaves());
            }
            for expansion in &expansions[..opened] {
                let (lanes, bounds) = expansion.test(simd, visitor, &mut counts);
                let lanes = lanes.and(bounds.simd_le(visitor.threshold()));
                waiting.push((lanes.0, expansion.children));
                drop_last_if(&mut waiting, lanes.is_empty());
            }
            for &pair in &leaves[..reached] {
                if visit(simd, pair, visitor, &mut counts).is_break() {
                    break 'batches ControlFlow::Break(());
                }
            }
            if waiting.is_empty() {
                break ControlFlow::Continue(());
            }
        };
        counts.record();
        flow
    }
}

/// Always the least bound of all, for a visitor whose threshold falls. Only the best child of each node is
/// in the heap, since most of the others are never reached.
pub struct BestFirst;

impl Traversal for BestFirst {
    #[inline(always)]
    fn search<S: Simd, V: Block>(
        simd: S,
        trees: [&Tree<V>; 2],
        visitor: &mut impl PairVisitor<V>,
    ) -> ControlFlow<()> {
        let (mut expanded, mut heap, mut counts) =
            (Scratch::borrow(&KEYED), Scratch::borrow(&HEAPS), Counts::ZERO);
        let entry = |key: u32, place: usize| u64::from(key) << 32 | place as u64;
        expanded.clear();
        expanded.push(([0; LANES], ChildPairs::ROOTS));
        heap.clear();
        heap.push(entry(ROOTS_KEY, 0));
        let flow = loop {
            let Some(mut top) = heap.peek_mut() else { break ControlFlow::Continue(()) };
            let (key, place) = ((*top >> 32) as u32, *top as u32 as usize);
            if key | LANE_BITS < falling(f32x8::splat(simd, visitor.threshold()))[0] {
                break ControlFlow::Continue(());
            }
            let (keys, children) = &mut expanded[place];
            let (pair, rest) =
                (children.pair(trees, key & LANE_BITS), without(u32x8::simd_from(simd, *keys), key));
            *keys = *rest;
            match rest.reduce_max() {
                0 => drop(PeekMut::pop(top)),
                next => *{ top } = entry(next, place),
            }
            if pair.are_leaves() {
                if visit(simd, pair.slots, visitor, &mut counts).is_break() {
                    break ControlFlow::Break(());
                }
                continue;
            }
            let expansion = pair.expansion(trees);
            let keys = keys_of(simd, &expansion, visitor, &mut counts);
            if let best @ 1.. = keys.reduce_max() {
                heap.push(entry(best, expanded.len()));
                expanded.push((*keys, expansion.children));
            }
        };
        counts.record();
        flow
    }
}

#[inline(always)]
fn keys_of<S: Simd, V: Block>(
    simd: S,
    expansion: &NodeExpansion<V>,
    visitor: &mut impl PairVisitor<V>,
    counts: &mut Counts,
) -> u32x8<S> {
    let (lanes, bounds) = expansion.test(simd, visitor, counts);
    let keys = falling(bounds) & !LANE_BITS | u32x8::simd_from(simd, LANE_NUMBERS);
    (!lanes.others(simd) & bounds.simd_le(visitor.threshold())).select(keys, u32x8::splat(simd, 0))
}

/// Integers that fall as the bounds rise, and stay well above 0.
#[inline(always)]
fn falling<S: Simd>(bounds: f32x8<S>) -> u32x8<S> {
    let bits = bounds.to_bits();
    bits ^ (((bits >> 31) - 1) >> 1)
}

#[inline(always)]
fn without<S: Simd>(keys: u32x8<S>, key: u32) -> u32x8<S> {
    keys.simd_eq(key).select(u32x8::splat(keys.simd, 0), keys)
}

/// Pushing and then dropping takes no branch, where a push on a condition would.
#[inline(always)]
fn drop_last_if<T>(list: &mut Vec<T>, condition: bool) {
    list.truncate(list.len() - usize::from(condition));
}
