//! The pairs of triangles of two meshes that meet.

use std::ops::ControlFlow;

use super::MeshPair;
use super::walk::{Leaf, PairQuery, walk_from};
use crate::bvh::{BatchedPairs, DepthFirstPairs, Metered, Traversal};
use crate::math::simd::*;
use crate::primitive::triangle_lanes::{Triangles, boxes_meet, crossing};

impl MeshPair<'_> {
    /// Some pair that meets.
    pub fn any_crossing(&self) -> Option<[u32; 2]> {
        self.crossings::<DepthFirstPairs>(None)
    }

    /// Adds every pair that meets, in no particular order.
    pub fn all_crossings(&self, pairs: &mut Vec<[u32; 2]>) {
        self.crossings::<BatchedPairs>(Some(pairs));
    }

    /// Some pair that meets, if it is found within the frontier's budget.
    pub(super) fn crossing_from(&self, frontier: &mut Metered) -> Option<[u32; 2]> {
        let mut crossings =
            Crossings { pair: self, threshold: self.precision.threshold(0.0), all: None, first: None };
        let _ = walk_from(self, frontier, &mut crossings);
        crossings.first
    }

    #[inline]
    fn crossings<T: Traversal>(&self, all: Option<&mut Vec<[u32; 2]>>) -> Option<[u32; 2]> {
        if self.apart > self.precision.slack {
            return None;
        }
        let mut crossings =
            Crossings { pair: self, threshold: self.precision.threshold(0.0), all, first: None };
        let _ = if self.needs_doubles() {
            crossings.search_precisely()
        } else {
            self.search::<T>(&mut crossings)
        };
        crossings.first
    }
}

struct Crossings<'a> {
    pair: &'a MeshPair<'a>,
    threshold: f32,
    /// Without a list for them all, the first ends the search.
    all: Option<&'a mut Vec<[u32; 2]>>,
    first: Option<[u32; 2]>,
}

impl Crossings<'_> {
    #[inline(always)]
    fn report(&mut self, numbers: [u32; 2]) -> ControlFlow<()> {
        if let Some(all) = &mut self.all {
            all.push(numbers);
            return ControlFlow::Continue(());
        }
        self.first = Some(numbers);
        ControlFlow::Break(())
    }

    fn search_precisely(&mut self) -> ControlFlow<()> {
        let pair = self.pair;
        pair.search_precisely(0.0, &mut |numbers| {
            if pair.triangles_meet(numbers) {
                self.report(numbers)?;
            }
            ControlFlow::Continue(0.0)
        })
    }
}

impl PairQuery for Crossings<'_> {
    const DISTANCE: bool = false;

    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.threshold
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, leaves: &[Leaf; 2]) -> ControlFlow<()> {
        let Some(near) = self.pair.near(simd, leaves, self.threshold) else {
            return ControlFlow::Continue(());
        };
        let ([a, b], precision) = (&near, &self.pair.precision);
        let slack = self.threshold * precision.per_scale;
        let mut candidates = boxes_meet(&a.corners, &b.corners, slack) & a.lanes.times(b.lanes);
        // Few of the 64 pairs are left, so they are packed eight to a test.
        while candidates != 0 {
            let (mut pairs, used) = ([0; LANES], LaneSet::first(LANES.min(candidates.count_ones() as usize)));
            for pair in &mut pairs {
                (*pair, candidates) = (candidates.trailing_zeros(), candidates & candidates.wrapping_sub(1));
            }
            let lanes = u32x8::simd_from(simd, pairs);
            let (own, other) = (a.permuted(lanes >> LANES.ilog2()), b.permuted(lanes));
            let (possible, certain) = crossing(&own, &other, precision.corner_error);
            let mut possible = LaneSet(used.0 & possible.0);
            if possible.0 & !certain.0 != 0 {
                let gaps = Triangles::new(own).gap_along_normals(&Triangles::new(other));
                possible = possible.and(gaps.simd_le(slack));
            }
            for lane in possible {
                let pair = pairs[lane] as usize;
                let numbers = [leaves[0].numbers[pair / LANES % LANES], leaves[1].numbers[pair % LANES]];
                if certain.contains(lane) || self.pair.triangles_meet(numbers) {
                    self.report(numbers)?;
                }
            }
        }
        ControlFlow::Continue(())
    }
}
