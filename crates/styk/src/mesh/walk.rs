//! Connects a query on two meshes to the traversal of their trees, whatever the volume.

use std::ops::ControlFlow;

use super::{Leaves, MeshPair};
use crate::bvh::volume::{BoxLanes, Cuboid, Family, Precision, Test};
use crate::bvh::{Frontier, PairVisitor, Slot, Traversal, Tree, search_pair_from};
use crate::math::simd::*;

/// A leaf of a mesh's tree, with a box about its triangles.
pub(super) struct Leaf<'a> {
    pub corners: &'a [PointLanes; 3],
    pub numbers: &'a [u32; LANES],
    pub lanes: LaneSet,
    pub cuboid: Cuboid,
}

impl<'a> Leaf<'a> {
    #[inline(always)]
    fn new<V: Family>(leaves: &'a Leaves, slot: Slot<V>) -> Self {
        let ((number, lanes), (volumes, lane)) = (slot.leaf(), slot.volume());
        let (corners, numbers) = leaves.get(number);
        Self { corners, numbers, lanes, cuboid: volumes.cuboid(lane) }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> [Vec3x8<S>; 3] {
        PointLanes::load_three(self.corners, simd)
    }
}

pub(super) trait PairQuery {
    /// Bounds order the search and prune by distance, where otherwise they only rule out overlap.
    const DISTANCE: bool;

    /// As [`PairVisitor::threshold`].
    fn threshold(&self) -> f32;

    /// Is told of each node that is opened.
    #[inline(always)]
    fn spend(&mut self) {}

    fn visit<S: Simd>(&mut self, simd: S, leaves: &[Leaf; 2]) -> ControlFlow<()>;

    /// The one copy of [`Self::visit`] that most volumes share.
    #[inline(never)]
    fn visit_out_of_line(&mut self, leaves: &[Leaf; 2]) -> ControlFlow<()> {
        vectorized!(simd => self.visit(simd, leaves))
    }
}

#[inline(never)]
pub(super) fn walk<T: Traversal, V: Family, Q: PairQuery>(
    pair: &MeshPair,
    trees: [&Tree<V>; 2],
    query: &mut Q,
) -> ControlFlow<()> {
    let mut walk = Walk::<V, Q>::new(pair, query);
    vectorized!(simd => T::search(simd, trees, &mut walk))
}

/// As [`walk`], on the trees of oriented boxes and from any frontier.
#[inline(never)]
pub(super) fn walk_from<Q: PairQuery>(
    pair: &MeshPair,
    frontier: &mut impl Frontier,
    query: &mut Q,
) -> ControlFlow<()> {
    let trees = pair.surfaces.map(|surface| surface.tree());
    let mut walk = Walk::<BoxLanes, Q>::new(pair, query);
    vectorized!(simd => search_pair_from(simd, trees, frontier, &mut walk))
}

struct Walk<'a, V: Family, Q> {
    leaves: [&'a Leaves; 2],
    views: [V::View; 2],
    precision: Precision,
    query: &'a mut Q,
}

impl<'a, V: Family, Q> Walk<'a, V, Q> {
    #[inline(always)]
    fn new(pair: &MeshPair<'a>, query: &'a mut Q) -> Self {
        let ([a, b], views) = (pair.surfaces, [pair.frames[0].into(), pair.frames[1].into()]);
        Self { leaves: [&a.leaves, &b.leaves], views, precision: pair.precision, query }
    }
}

impl<V: Family, Q: PairQuery> PairVisitor<V> for Walk<'_, V, Q> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.query.threshold()
    }

    #[inline(always)]
    fn bounds<S: Simd>(
        &mut self,
        simd: S,
        side: usize,
        (block, lanes): (&V, LaneSet),
        other: Slot<V>,
    ) -> f32x8<S> {
        self.query.spend();
        let test = Test { precision: &self.precision, lanes, threshold: self.query.threshold() };
        if Q::DISTANCE {
            block.bounds::<S, true>(simd, other.volume(), &self.views[side], &test)
        } else {
            block.bounds::<S, false>(simd, other.volume(), &self.views[side], &test)
        }
    }

    #[inline(always)]
    fn prefetch(&self, side: usize, leaf: usize) {
        self.leaves[side].prefetch(leaf);
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, [a, b]: [Slot<V>; 2]) -> ControlFlow<()> {
        let leaves = [Leaf::new(self.leaves[0], a), Leaf::new(self.leaves[1], b)];
        if V::INLINES_LEAVES {
            self.query.visit(simd, &leaves)
        } else {
            self.query.visit_out_of_line(&leaves)
        }
    }
}
