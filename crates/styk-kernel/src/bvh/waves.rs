//! Scattered rays down a tree, breadth first and all in one queue.
//!
//! No step waits for the one before it or branches on what it finds, so the processor overlaps their waits for memory.
//! In return a ray meets every node along its whole length, which pays only where those are few.

use super::volume::Block;
use super::{Child, Counts, Tracer, Tree};
use crate::math::prefetch;
use crate::math::simd::*;

/// The most nodes, and the most leaves, that the rays may meet in all.
const ROOM: usize = 384;

/// A node starts to load so many steps before its turn.
const AHEAD: usize = 8;

/// Subtrees, each with a ray that meets its volume.
struct Queue {
    children: [u32; ROOM + LANES],
    rays: [u32; ROOM + LANES],
    len: usize,
}

impl Queue {
    const EMPTY: Self = Self { children: [0; ROOM + LANES], rays: [0; ROOM + LANES], len: 0 };

    #[inline(always)]
    fn add<S: Simd>(&mut self, children: u32x8<S>, lanes: LaneSet, ray: u32) {
        self.children[self.len..][..LANES].copy_from_slice(&*lanes.packed(children));
        self.rays[self.len..][..LANES].fill(ray);
        self.len += lanes.0.count_ones() as usize;
    }
}

/// As [`trace`](super::trace), but in no order. If the rays meet too much it visits nothing, and gives `false`.
#[inline(always)]
pub fn trace_in_waves<S: Simd, V: Block, const N: usize>(
    simd: S,
    tree: &Tree<V>,
    mut limits: [f32; N],
    tracer: &mut impl Tracer<V>,
) -> bool {
    let (root, mut nodes, mut leaves) = (tree.slot(0).child(), Queue::EMPTY, Queue::EMPTY);
    let (first, mut counts, mut done) =
        (if root.is_leaf() { &mut leaves } else { &mut nodes }, Counts::ZERO, 0);
    for (limit, ray) in limits.into_iter().zip(0..) {
        (first.children[first.len], first.rays[first.len]) = (root.0, ray);
        first.len += usize::from(limit >= 0.0);
    }
    while done < nodes.len {
        let ((number, lanes), ray) = (tree.node(Child(nodes.children[done])), nodes.rays[done]);
        if let Some(later) = tree.blocks.get(nodes.children[(done + AHEAD).min(ROOM)] as usize / LANES) {
            prefetch(later);
        }
        let (block, own) = (&tree.blocks[number], ray as usize % N);
        let (used, children) = (block.used(simd, lanes), u32x8::simd_from(simd, block.children));
        let (enter, exit) = tracer.spans(simd, own, &block.volumes);
        let (met, are_leaves) =
            (used.and(enter.simd_le(exit.min(limits[own]))), LaneSet::of(children.simd_ge(Child::LEAF)));
        nodes.add(children, LaneSet(met.0 & !are_leaves.0), ray);
        leaves.add(children, LaneSet(met.0 & are_leaves.0), ray);
        if nodes.len.max(leaves.len) > ROOM {
            return false;
        }
        counts.volume_tests += u64::from(used.0.count_ones());
        done += 1;
    }
    let children = &leaves.children[..leaves.len];
    children.iter().for_each(|&child| tracer.prefetch(Child(child).leaf_lanes().0));
    for (&child, ray) in children.iter().zip(leaves.rays) {
        let ray = ray as usize % N;
        counts.primitive_tests += u64::from(Child(child).leaf_len());
        limits[ray] = tracer.visit(simd, ray, Child(child).leaf_lanes(), limits[ray]);
    }
    counts.record();
    true
}
