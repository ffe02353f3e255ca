//! A tree in double precision, for meshes whose triangles single precision cannot tell apart: they
//! are far from the other mesh, or from their own mesh's centre.

use std::ops::ControlFlow;

use super::{MeshPair, Surface, typical};
use crate::bvh::volume::OrientedBox;
use crate::bvh::{
    Arity, Build, DepthFirst, Extent, Item, PairVisitor, Recipe, Slot, Topology, Tree, search_pair,
};
use crate::math::simd::*;
use crate::math::{Isometry, Vec3, max};

/// Leaves are small, as their triangles go straight to the exact tests.
const LEAF_BITS: u32 = 1;

/// How far a bound can be above the truth, in units of the pair's rounding: one for posing the vertices
/// and half for fitting and projecting the boxes.
pub(super) const SLACK: f64 = 1.5;

type Boxes = [OrientedBox; LANES];

/// It depends on the triangles alone, not on the layout or on earlier updates. Its boxes are in the
/// mesh's own coordinates.
pub(super) struct PreciseTree {
    tree: Tree<Boxes>,
    /// The triangles in the order of the leaves, and where each leaf starts.
    numbers: Vec<u32>,
    starts: Vec<usize>,
}

impl PreciseTree {
    pub fn new(surface: &Surface) -> Self {
        // Single precision is finest about the origin, so put that where most triangles are.
        let middle = [0, 1, 2].map(|axis| typical(&surface.vertices, &surface.triangles, |[a, ..]| a[axis]));
        let extent = Extent { center: middle.into(), ..surface.extent };
        let item = |number: usize| {
            Item::new(number, surface.triangle(number as u32).map(|p| extent.local(p)), extent.per_radius())
        };
        let recipe = Recipe { build: Build::TopDown, leaf_bits: LEAF_BITS, threaded: false };
        let topology = Topology::new((0..surface.triangles.len()).map(item).collect(), recipe);
        let (mut numbers, mut starts) = (Vec::with_capacity(surface.triangles.len()), vec![0]);
        for items in topology.leaves() {
            numbers.extend(items.iter().map(Item::number));
            starts.push(numbers.len());
        }
        let corners: Vec<Vec3> = numbers.iter().flat_map(|&number| surface.triangle(number)).collect();
        let mut tree = Tree::<Boxes>::unfitted(&topology, Arity::Four, surface.extent);
        tree.fit_each(|boxes, lane, leaves| {
            boxes[lane] = OrientedBox::fit(&corners[3 * starts[leaves.start]..3 * starts[leaves.end]]);
        });
        Self { tree, numbers, starts }
    }

    pub fn memory_bytes(&self) -> usize {
        self.tree.memory_bytes() + size_of_val(&self.numbers[..]) + size_of_val(&self.starts[..])
    }

    fn triangles(&self, leaf: Slot<Boxes>) -> &[u32] {
        let (leaf, _) = leaf.leaf();
        &self.numbers[self.starts[leaf]..self.starts[leaf + 1]]
    }
}

/// Takes the numbers of two triangles. It continues with the limit from then on, which may only fall.
type Visit<'v> = dyn FnMut([u32; 2]) -> ControlFlow<(), f64> + 'v;

impl MeshPair<'_> {
    /// Visits at least the pairs of triangles that are within `limit`, nearer ones tending to come first.
    #[inline(never)]
    pub(super) fn search_precisely(&self, limit: f64, visit: &mut Visit) -> ControlFlow<()> {
        let (trees, [a, b]) = (self.surfaces.map(Surface::precise), self.poses);
        let mut search = PrecisePairSearch {
            trees,
            poses: [a.relative(b), b.relative(a)],
            base: max(self.apart, 0.0),
            slack: SLACK * self.rounding,
            limit,
            visit,
        };
        vectorized!(simd => search_pair::<DepthFirst, _, _>(simd, trees.map(|precise| &precise.tree), &mut search))
    }
}

struct PrecisePairSearch<'a, 'v> {
    trees: [&'a PreciseTree; 2],
    /// Pose `i` takes the other mesh's coordinates into those of mesh `i`.
    poses: [Isometry; 2],
    /// The traversal gets bounds less this, so that they keep their order in single precision.
    base: f64,
    slack: f64,
    limit: f64,
    visit: &'a mut Visit<'v>,
}

impl PrecisePairSearch<'_, '_> {
    /// Rounding is monotonic, so a bound within the limit stays within the threshold.
    fn narrowed(&self, bound: f64) -> f32 {
        ((bound - self.base) as f32).min(f32::MAX)
    }

    #[inline(never)]
    fn lane_bounds(&self, boxes: &Boxes, lanes: LaneSet, other: &OrientedBox) -> [f32; LANES] {
        let mut bounds = [f32::INFINITY; LANES];
        for lane in lanes {
            let bound = boxes[lane].distance_bound(other);
            if bound <= self.limit + self.slack {
                bounds[lane] = self.narrowed(bound);
            }
        }
        bounds
    }
}

impl PairVisitor<Boxes> for PrecisePairSearch<'_, '_> {
    fn threshold(&self) -> f32 {
        self.narrowed(self.limit + self.slack)
    }

    #[inline(always)]
    fn bounds<S: Simd>(
        &mut self,
        simd: S,
        side: usize,
        block: (&Boxes, LaneSet),
        other: Slot<Boxes>,
    ) -> f32x8<S> {
        let (others, lane) = other.volume();
        self.lane_bounds(block.0, block.1, &others[lane].moved(&self.poses[side])).simd_into(simd)
    }

    fn visit<S: Simd>(&mut self, _: S, [a, b]: [Slot<Boxes>; 2]) -> ControlFlow<()> {
        for &own in self.trees[0].triangles(a) {
            for &other in self.trees[1].triangles(b) {
                self.limit = (self.visit)([own, other])?;
            }
        }
        ControlFlow::Continue(())
    }
}
