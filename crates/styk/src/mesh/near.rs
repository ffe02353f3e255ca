//! The pairs of triangles of two meshes that may be within a distance.

use std::ops::ControlFlow;

use super::MeshPair;
use super::walk::{Leaf, PairQuery, walk};
use crate::bvh::DepthFirstPairs;
use crate::math::simd::*;
use crate::primitive::triangle_lanes::Triangles;

/// Takes a pair and a lower bound on its distance, and says whether to go on.
type Visit<'v> = dyn FnMut([u32; 2], f64) -> bool + 'v;

impl MeshPair<'_> {
    /// Visits at least the pairs within `limit`, and says whether it came to their end.
    pub fn each_near_pair(&self, limit: f64, visit: &mut Visit) -> bool {
        let mut near = NearPairs { pair: self, threshold: self.precision.threshold(limit), visit };
        walk::<DepthFirstPairs, _, _>(self, self.surfaces.map(|surface| surface.tree()), &mut near)
            .is_continue()
    }
}

struct NearPairs<'a, 'v> {
    pair: &'a MeshPair<'a>,
    threshold: f32,
    visit: &'a mut Visit<'v>,
}

impl PairQuery for NearPairs<'_, '_> {
    const DISTANCE: bool = true;

    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.threshold
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, leaves: &[Leaf; 2]) -> ControlFlow<()> {
        let Some([a, b]) = self.pair.near(simd, leaves, self.threshold) else {
            return ControlFlow::Continue(());
        };
        let (own, others, precision) =
            (Triangles::new(a.corners), Triangles::new(b.corners), &self.pair.precision);
        for lane_a in a.lanes {
            let one = own.broadcast(lane_a);
            let mut bounds = one.gap_along_normals(&others);
            if b.lanes.and((bounds * precision.scale).simd_le(self.threshold)).is_empty() {
                continue;
            }
            // Triangles in nearly one plane are parted by the directions across their edges.
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                let across_own = (one.corners[to] - one.corners[from]).cross(one.normal());
                let across_other = others.normal().cross(others.corners[to] - others.corners[from]);
                bounds = bounds
                    .max(one.gap_towards(&others, across_own))
                    .max(one.gap_towards(&others, across_other));
            }
            bounds *= precision.scale;
            for lane_b in b.lanes.and(bounds.simd_le(self.threshold)) {
                let numbers = [leaves[0].numbers[lane_a], leaves[1].numbers[lane_b]];
                if !(self.visit)(numbers, f64::from(bounds[lane_b]) - precision.slack) {
                    return ControlFlow::Break(());
                }
            }
        }
        ControlFlow::Continue(())
    }
}
