//! Bounding volume hierarchies.
//!
//! A tree knows volumes and leaf numbers, never what the leaves hold. Its coordinates are single
//! precision, relative to its centre. Volumes lie in blocks of eight slots, which one vector test
//! covers; a block holds one node of arity 8, two of 4 or four of 2. Children follow their parents.

mod box_tree;
mod cluster;
mod collapse;
mod counts;
mod cursor;
mod cut;
mod descend;
mod expansion;
mod fill;
mod frontier;
pub mod implicit;
mod layout;
pub mod likelihood;
mod morton;
mod queue;
mod refit;
mod search;

mod split;
mod trace;
mod traversals;
pub mod volume;
mod waves;

pub use box_tree::{BoxNode, BoxTree};
pub use counts::Counts;
pub use descend::descend;
pub use fill::Fill;
pub use frontier::{AnyOrder, Children, DepthFirst, Frontier};
pub use layout::{Arity, Build, Layout, Volume};
pub use morton::{in_space_order, spread};
pub use queue::{Meter, Metered, Queue};
pub use refit::{Fit, Points};
pub use search::{PairVisitor, Visitor, search, search_from, search_pair, search_pair_from};
pub use split::{Item, Recipe, Topology};
pub use trace::{Tracer, trace};
pub use traversals::{BatchedPairs, BestFirst, DepthFirstPairs, Traversal};
pub use waves::trace_in_waves;

use crate::bvh::volume::{Block, BoxLanes, Precision};
use crate::math::simd::*;
use crate::math::{Aabb, Vec3, norm, prefetch};

/// Leaf numbers have 28 bits, and slots eight times as many values as nodes.
pub const MAX_ITEMS: usize = 1 << 27;

/// Below this many items, handing work to another thread costs more than it saves.
pub const PARALLEL_ITEMS: usize = 8192;

/// The low bits of a child's key hold its lane, so that one minimum or maximum gives the next child.
const LANE_BITS: u32 = LANES as u32 - 1;

/// The ball about a body's box, whose centre is the origin of its tree's coordinates.
#[derive(Clone, Copy)]
pub struct Extent {
    pub center: Vec3,
    pub half: Vec3,
    pub radius: f64,
    /// No point is farther from the body's own origin.
    pub reach: f64,
}

impl From<Aabb> for Extent {
    fn from(aabb: Aabb) -> Self {
        let (center, half) = (aabb.center(), aabb.half());
        Self { center, half, radius: norm(half), reach: norm(aabb.high.max(-aabb.low)) }
    }
}

impl Extent {
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::from(Aabb::of(points))
    }

    /// The extent about the same centre that holds `point` too.
    pub fn including(&self, point: Vec3) -> Self {
        let half = self.half.max((point - self.center).abs());
        Self { half, radius: norm(half), reach: self.reach.max(norm(point)), ..*self }
    }

    /// A point in the tree's coordinates.
    #[inline(always)]
    pub fn local(&self, point: Vec3) -> [f32; 3] {
        narrow(point - self.center)
    }

    /// A factor that brings the tree's coordinates to about 1.
    #[inline(always)]
    pub fn per_radius(&self) -> f32 {
        Precision::new(self.radius, 0.0).per_scale
    }
}

/// What a slot leads to: nothing, the first slot of a node, or a leaf.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Child(u32);

impl Child {
    const NONE: Self = Self(u32::MAX);
    const LEAF: u32 = 1 << 31;

    fn leaf(number: u32, len: u32) -> Self {
        debug_assert!(number < 1 << 28 && (1..=8).contains(&len), "28 bits of number, 3 of length");
        Self(Self::LEAF | (len - 1) << 28 | number)
    }

    #[inline(always)]
    fn is_leaf(self) -> bool {
        self.0 >= Self::LEAF
    }

    #[inline(always)]
    fn leaf_lanes(self) -> (usize, LaneSet) {
        (self.0 as usize & ((1 << 28) - 1), LaneSet::first(self.leaf_len() as usize))
    }

    #[inline(always)]
    fn leaf_len(self) -> u32 {
        (self.0 >> 28 & 7) + 1
    }
}

/// The leaves under a slot, which are numbered in a row.
#[derive(Clone, Copy)]
struct Span {
    first: u32,
    end: u32,
}

impl Span {
    #[inline(always)]
    fn len(self) -> u32 {
        self.end - self.first
    }
}

#[derive(Clone)]
#[repr(C, align(64))]
struct Slots<V> {
    volumes: V,
    children: [u32; LANES],
}

/// A volume and what it bounds.
pub struct Slot<'a, V = BoxLanes> {
    block: &'a Slots<V>,
    lane: usize,
}

impl<V> Clone for Slot<'_, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Slot<'_, V> {}

impl<'a, V> Slot<'a, V> {
    #[inline(always)]
    fn child(self) -> Child {
        Child(self.block.children[self.lane % LANES])
    }

    /// The volumes of the block, and which of them is this slot's.
    #[inline(always)]
    pub fn volume(self) -> (&'a V, usize) {
        (&self.block.volumes, self.lane)
    }

    /// The number of the leaf that the slot holds, and the lanes of it that are in use.
    #[inline(always)]
    pub fn leaf(self) -> (usize, LaneSet) {
        self.child().leaf_lanes()
    }

    #[inline(always)]
    fn leaf_len(self) -> u32 {
        self.child().leaf_len()
    }
}

#[derive(Clone)]
pub struct Tree<V = BoxLanes> {
    /// The first node holds the root's volume alone, so that every volume has a slot.
    blocks: Vec<Slots<V>>,
    spans: Vec<[Span; LANES]>,
    /// The lanes of a node that starts a block.
    node_lanes: LaneSet,
    /// How many slots are in use.
    volumes: u64,
    pub extent: Extent,
}

impl<V: Block> Tree<V> {
    /// A tree whose volumes have yet to be fitted.
    pub fn unfitted(topology: &Topology, arity: Arity, extent: Extent) -> Self {
        let slots = collapse::collapse(topology, arity.children());
        let volumes = slots.iter().filter(|(child, _)| *child != Child::NONE).count() as u64;
        let slots = slots.as_chunks::<LANES>().0;
        Self {
            blocks: slots.iter().map(|block| Slots::unfitted(block.map(|(child, _)| child.0))).collect(),
            spans: slots.iter().map(|block| block.map(|(_, span)| span)).collect(),
            node_lanes: LaneSet::first(arity.children()),
            volumes,
            extent,
        }
    }

    /// The same nodes and leaves, with volumes of another kind that have yet to be fitted.
    pub fn recast<W: Block>(&self) -> Tree<W> {
        let blocks = self.blocks.iter().map(|block| Slots::unfitted(block.children)).collect();
        Tree {
            blocks,
            spans: self.spans.clone(),
            node_lanes: self.node_lanes,
            volumes: self.volumes,
            extent: self.extent,
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let outside: usize = self.blocks.iter().map(|block| block.volumes.heap_bytes()).sum();
        size_of_val(&self.blocks[..]) + size_of_val(&self.spans[..]) + outside
    }

    /// The numbers of the leaves under a slot.
    pub fn leaf_numbers(&self, slot: u32) -> std::ops::Range<usize> {
        let Span { first, end } = self.spans[slot as usize / LANES][slot as usize % LANES];
        first as usize..end as usize
    }

    #[inline(always)]
    fn slot(&self, number: u32) -> Slot<'_, V> {
        Slot { block: &self.blocks[number as usize / LANES], lane: number as usize % LANES }
    }

    /// Starts to load the node or the leaf that a slot leads to.
    #[inline(always)]
    fn prefetch(&self, slot: Slot<V>, of_leaf: impl FnOnce(usize)) {
        match slot.child() {
            child if child.is_leaf() => of_leaf(slot.leaf().0),
            child => prefetch(&self.blocks[self.node(child).0]),
        }
    }

    /// The block of the node that starts at slot `first`, and the node's lanes in it, used or not.
    #[inline(always)]
    fn node(&self, Child(first): Child) -> (usize, LaneSet) {
        (first as usize / LANES, LaneSet(self.node_lanes.0 << (first as usize % LANES)))
    }
}

impl<V: Block> Slots<V> {
    fn unfitted(children: [u32; LANES]) -> Self {
        Self { volumes: V::default(), children }
    }

    /// Those of `lanes` that lead somewhere.
    #[inline(always)]
    fn used<S: Simd>(&self, simd: S, lanes: LaneSet) -> LaneSet {
        lanes.and(!u32x8::simd_from(simd, self.children).simd_eq(Child::NONE.0))
    }
}
