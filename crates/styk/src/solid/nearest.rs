//! The triangle that is nearest to a point.

use std::ops::ControlFlow;

use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{Slot, Visitor, descend};
use crate::math::simd::*;
use crate::math::{Vec3, prefetch, rounding};
use crate::mesh::Surface;
use crate::primitive::ClosestPoint;
use crate::primitive::point_triangle_lanes::squared_bounds;

const MOST_WAITING: usize = 8;

/// The closest point on the nearest triangle, and its number: the lowest of equals. If none is within `limit`,
/// the distance is only some greater one.
pub(crate) fn nearest(surface: &Surface, point: Vec3, limit: f64) -> (ClosestPoint, u32) {
    let tree = surface.tree();
    let scale = tree.extent.radius + (point - tree.extent.center).length();
    let mut nearest = Nearest {
        surface,
        point,
        local: tree.extent.local(point),
        precision: Precision::new(scale, rounding(scale + tree.extent.reach)),
        threshold: f32::INFINITY,
        waiting: [([0.0; LANES], [0; LANES]); MOST_WAITING],
        waiting_len: 0,
        best: (ClosestPoint::NONE, 0),
    };
    nearest.tighten(limit as f32 * nearest.precision.per_scale);
    vectorized!(simd => {
        let _ = descend(simd, tree, &mut nearest);
        nearest.settle(simd);
    });
    nearest.best
}

/// Its bounds are squares of distances scaled to about 1.
struct Nearest<'a> {
    surface: &'a Surface,
    point: Vec3,
    local: [f32; 3],
    precision: Precision,
    threshold: f32,
    /// The lower bounds and the numbers of leaves' triangles. Most are outdone before they are measured
    /// in doubles.
    waiting: [([f32; LANES], [u32; LANES]); MOST_WAITING],
    waiting_len: usize,
    best: (ClosestPoint, u32),
}

impl Nearest<'_> {
    /// Measures in doubles the waiting triangles that may still be the nearest.
    #[inline(always)]
    fn settle<S: Simd>(&mut self, simd: S) {
        let (mut near, mut count) = ([0; MOST_WAITING * LANES], 0);
        for (bounds, numbers) in &self.waiting[..std::mem::take(&mut self.waiting_len)] {
            for lane in LaneSet::of(f32x8::simd_from(simd, *bounds).simd_le(self.threshold)) {
                for vertex in self.surface.triangles[numbers[lane] as usize] {
                    prefetch(&self.surface.vertices[vertex as usize]);
                }
                (near[count], count) = (numbers[lane], count + 1);
            }
        }
        near[..count].iter().for_each(|&number| self.try_triangle(number));
    }

    #[inline(never)]
    fn try_triangle(&mut self, number: u32) {
        let closest = ClosestPoint::on_triangle(self.point, self.surface.triangle(number));
        if (closest.distance, number) < (self.best.0.distance, self.best.1) {
            self.best = (closest, number);
        }
    }

    /// Takes in a scaled upper bound. It and the lower bounds can each be off by the slack.
    #[inline(always)]
    fn tighten(&mut self, upper: f32) {
        let limit = upper + 2.0 * self.precision.slack as f32 * self.precision.per_scale;
        self.threshold = self.threshold.min(limit * limit);
    }
}

/// The squared distance from a point to each box, with lengths times `per_scale`.
#[inline(always)]
pub(crate) fn squared_gaps<S: Simd>(simd: S, boxes: &Boxes<S>, point: [f32; 3], per_scale: f32) -> f32x8<S> {
    let gaps = (boxes.center - Vec3x8::splat(simd, point)).along(&boxes.axes).abs() - boxes.half;
    (gaps * f32x8::splat(simd, per_scale)).positive_squared()
}

impl Visitor for Nearest<'_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.threshold
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        squared_gaps(simd, boxes, self.local, self.precision.per_scale)
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        self.surface.leaves.prefetch(leaf);
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let ((leaf, lanes), point) = (slot.leaf(), Vec3x8::splat(simd, self.local));
        let ([a, b, c], scale) =
            (self.surface.leaves.load(simd, leaf), f32x8::splat(simd, self.precision.per_scale));
        let unused = f32x8::splat(simd, f32::INFINITY);
        let (lower, upper) = squared_bounds([(a - point) * scale, (b - point) * scale, (c - point) * scale]);
        self.tighten(upper.reduce_min().sqrt());
        let lower = lanes.others(simd).select(unused, lower);
        let (numbers, near) = (*self.surface.leaves.get(leaf).1, LaneSet::of(lower.simd_le(self.threshold)));
        near.for_each(|lane| prefetch(&self.surface.triangles[numbers[lane] as usize]));
        self.waiting[self.waiting_len] = (*lower, numbers);
        self.waiting_len += usize::from(!near.is_empty());
        if self.waiting_len == MOST_WAITING {
            self.settle(simd);
        }
        ControlFlow::Continue(())
    }
}
