//! The triangles that are near a point.

use std::ops::ControlFlow;

use super::squared_gaps;
use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{Slot, Visitor, descend};
use crate::math::simd::*;
use crate::math::{Vec3, rounding};
use crate::mesh::Surface;
use crate::primitive::point_triangle_lanes::squared_bounds;

type Visit<'v> = dyn FnMut(u32) -> ControlFlow<()> + 'v;
type Sort<'v> = dyn FnMut(u32, bool) -> ControlFlow<()> + 'v;

/// Visits at least the triangles within `limit`, nearer ones tending to come first.
pub(crate) fn each_within(surface: &Surface, point: Vec3, limit: f64, visit: &mut Visit) {
    sort_by_ball(surface, point, [0.0, limit], &mut |number, _| visit(number));
}

/// As [`each_within`] the outer radius, and tells of each whether it is surely within the inner one.
pub(crate) fn sort_by_ball(surface: &Surface, point: Vec3, [inner, outer]: [f64; 2], visit: &mut Sort) {
    let tree = surface.tree();
    let scale = tree.extent.radius + (point - tree.extent.center).length();
    let Precision { per_scale, slack, .. } = Precision::new(scale, rounding(scale + tree.extent.reach));
    let [inner, outer] = [inner - 2.0 * slack, outer + 2.0 * slack].map(|radius| radius as f32 * per_scale);
    let (local, squares) = (tree.extent.local(point), [inner * inner.abs(), outer * outer]);
    let mut within = Within { surface, local, per_scale, squares, visit };
    let _ = vectorized!(simd => descend(simd, tree, &mut within));
}

/// Its bounds are squares of distances scaled to about 1.
struct Within<'a, 'v> {
    surface: &'a Surface,
    local: [f32; 3],
    per_scale: f32,
    /// Of the inner and the outer radius.
    squares: [f32; 2],
    visit: &'a mut Sort<'v>,
}

impl Visitor for Within<'_, '_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.squares[1]
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        squared_gaps(simd, boxes, self.local, self.per_scale)
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let ((leaf, lanes), point) = (slot.leaf(), Vec3x8::splat(simd, self.local));
        let ([a, b, c], scale) = (self.surface.leaves.load(simd, leaf), f32x8::splat(simd, self.per_scale));
        let (lower, upper) = squared_bounds([(a - point) * scale, (b - point) * scale, (c - point) * scale]);
        let sure = lanes.and(upper.simd_lt(self.squares[0]));
        for lane in sure {
            (self.visit)(self.surface.leaves.number(leaf, lane), true)?;
        }
        let mut near = LaneSet(lanes.0 & !sure.0).and(lower.simd_le(self.squares[1]));
        while let Some(lane) = near.take_least(&lower) {
            (self.visit)(self.surface.leaves.number(leaf, lane), false)?;
        }
        ControlFlow::Continue(())
    }
}
