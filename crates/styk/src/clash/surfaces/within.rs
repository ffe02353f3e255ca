//! The triangles that are near a point.

use std::ops::ControlFlow;

use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{Slot, Visitor, descend};
use crate::math::simd::*;
use crate::math::{Vec3, rounding};
use crate::mesh::Surface;
use crate::primitive::point_triangle_lanes::squared_bounds;
use crate::solid::squared_gaps;

type Visit<'v> = dyn FnMut(u32) -> ControlFlow<()> + 'v;

/// Visits at least the triangles within `limit`, nearer ones tending to come first.
pub(super) fn each_within(surface: &Surface, point: Vec3, limit: f64, visit: &mut Visit) {
    let tree = surface.tree();
    let scale = tree.extent.radius + (point - tree.extent.center).length();
    let Precision { per_scale, slack, .. } = Precision::new(scale, rounding(scale + tree.extent.reach));
    let limit = (limit + 2.0 * slack) as f32 * per_scale;
    let mut within =
        Within { surface, local: tree.extent.local(point), per_scale, threshold: limit * limit, visit };
    let _ = vectorized!(simd => descend(simd, tree, &mut within));
}

/// Its bounds are squares of distances scaled to about 1.
struct Within<'a, 'v> {
    surface: &'a Surface,
    local: [f32; 3],
    per_scale: f32,
    threshold: f32,
    visit: &'a mut Visit<'v>,
}

impl Visitor for Within<'_, '_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.threshold
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        squared_gaps(simd, boxes, self.local, self.per_scale)
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let ((leaf, lanes), point) = (slot.leaf(), Vec3x8::splat(simd, self.local));
        let ([a, b, c], scale) = (self.surface.leaves.load(simd, leaf), f32x8::splat(simd, self.per_scale));
        let (lower, _) = squared_bounds([(a - point) * scale, (b - point) * scale, (c - point) * scale]);
        let mut near = lanes.and(lower.simd_le(self.threshold));
        while let Some(lane) = near.take_least(&lower) {
            (self.visit)(self.surface.leaves.number(leaf, lane))?;
        }
        ControlFlow::Continue(())
    }
}
