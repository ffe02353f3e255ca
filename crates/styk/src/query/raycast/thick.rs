//! A ray in a tree's coordinates and in single precision, thickened by all that rounding can do.
//!
//! Places on it are depths: times from where it enters the tree's box, or starts in it. So its errors go with the
//! size of the body, however far away the origin is.

use std::hint::select_unpredictable;

use super::line::Line;
use crate::bvh::Extent;
use crate::bvh::volume::{AlignedLanes, Block, BoxLanes, Boxes, Precision};
use crate::math::simd::*;
use crate::math::{Triple, Vec3, max, max_norm, min, rounding};
use crate::primitive::triangle_lanes::{AxisCrossings, z_axis_crossings};

/// Raising a slope to this moves the ray by less than one more rounding, and keeps quotients finite.
const LEAST_SLOPE: f32 = f32::EPSILON / 2.0;

/// The direction's largest coordinate is at least a quarter, so the error of a depth is at most so many slacks.
const DEPTH_SLACKS: f32 = 4.0;

#[derive(Clone, Copy, Default)]
pub(super) struct ThickRay {
    /// At depth 0.
    anchor: [f32; 3],
    direction: [f32; 3],
    per_slope: [f32; 3],
    /// Two axes across the ray, then the one along which it runs most.
    axes: [u8; 3],
    slack: f32,
    per_scale: f32,
    /// At most the time at the anchor.
    time: f64,
}

impl ThickRay {
    /// The ray and its last depth, which is negative if it misses the tree's box. Within that box all points are
    /// at most two radii from the anchor, and three radii are the scale of every sum and product.
    #[inline(always)]
    pub fn new(line: &Line, extent: &Extent, position: Vec3) -> (Self, f32) {
        let posing = f64::EPSILON * max_norm(position);
        let Precision { slack, per_scale, .. } =
            Precision::new(3.0 * extent.radius, 4.0 * (line.rounding + posing));
        let (offset, speeds) = (line.anchor - extent.center, line.direction.abs());
        let (signs, per_speed) =
            (Vec3::ONE.copysign(line.direction), speeds.max(Vec3::splat(1e-200)).recip());
        let (middles, half, late) = (-offset * signs, extent.half + slack, rounding(line.start.abs()));
        let (enters, exits) = ((middles - half) * per_speed, (middles + half) * per_speed);
        let enter = max(max(enters.x, enters.y), max(enters.z, line.start - late));
        let exit = min(min(exits.x, exits.y), min(exits.z, line.end));
        let along =
            select_unpredictable(speeds.z > max(speeds.x, speeds.y), 2, usize::from(speeds.y > speeds.x));
        let ray = Self {
            anchor: narrow(offset + line.direction * enter),
            direction: narrow(line.direction),
            per_slope: narrow(per_speed.min(Vec3::splat(1.0 / f64::from(LEAST_SLOPE))) * signs),
            axes: [[1, 2, 0], [2, 0, 1], [0, 1, 2]][along],
            slack: slack as f32,
            per_scale,
            time: enter - line.start - late,
        };
        (ray, select_unpredictable(enter <= exit, ray.limit((exit - enter) as f32), -1.0))
    }

    /// No bound of a hit at this depth, or of one that ties with it, is greater.
    #[inline(always)]
    pub fn limit(&self, depth: f32) -> f32 {
        depth + 3.0 * DEPTH_SLACKS * self.slack
    }

    #[inline(always)]
    pub fn depth_at(&self, time: f64) -> f32 {
        (time - self.time) as f32
    }

    /// The depths at which it enters and leaves each box.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> (f32x8<S>, f32x8<S>) {
        let heights = (boxes.center - Vec3x8::splat(simd, self.anchor)).along(&boxes.axes);
        let slopes = Vec3x8::splat(simd, self.direction).along(&boxes.axes);
        let Triple { x, y, z } = boxes.half + Vec3x8::splat(simd, [self.slack; 3]);
        common(slab(heights.x, slopes.x, x), slab(heights.y, slopes.y, y), slab(heights.z, slopes.z, z))
    }

    #[inline(always)]
    pub fn crossings<S: Simd>(&self, simd: S, [a, b, c]: &[PointLanes; 3]) -> AxisCrossings<S> {
        let corners = [self.sheared(simd, a), self.sheared(simd, b), self.sheared(simd, c)];
        z_axis_crossings(corners, DEPTH_SLACKS * self.slack, self.slack * self.per_scale)
    }

    /// Points in a frame whose z axis is the ray: x and y are scaled to about 1, and z is the depth.
    #[inline(always)]
    fn sheared<S: Simd>(&self, simd: S, points: &PointLanes) -> Vec3x8<S> {
        let [x, y, z] = [self.axes[0].min(2).into(), self.axes[1].min(2).into(), self.axes[2].min(2).into()];
        let depth = self.offsets(simd, points, z) * self.per_slope[z];
        Vec3x8::new(
            (self.offsets(simd, points, x) - depth * self.direction[x]) * self.per_scale,
            (self.offsets(simd, points, y) - depth * self.direction[y]) * self.per_scale,
            depth,
        )
    }

    #[inline(always)]
    fn offsets<S: Simd>(&self, simd: S, points: &PointLanes, axis: usize) -> f32x8<S> {
        f32x8::simd_from(simd, points.0[axis]) - self.anchor[axis]
    }

    #[inline(always)]
    fn aligned_slab<S: Simd>(&self, simd: S, boxes: &AlignedLanes, axis: usize) -> (f32x8<S>, f32x8<S>) {
        let low = (f32x8::simd_from(simd, boxes.low.0[axis]) - (self.anchor[axis] + self.slack))
            * self.per_slope[axis];
        let high = (f32x8::simd_from(simd, boxes.high.0[axis]) - (self.anchor[axis] - self.slack))
            * self.per_slope[axis];
        (low.min(high), low.max(high))
    }
}

/// Volumes that a ray can be tested against.
pub(super) trait Pierced: Block {
    /// As [`ThickRay::spans`].
    fn spans<S: Simd>(&self, simd: S, ray: &ThickRay) -> (f32x8<S>, f32x8<S>);
}

impl Pierced for BoxLanes {
    #[inline(always)]
    fn spans<S: Simd>(&self, simd: S, ray: &ThickRay) -> (f32x8<S>, f32x8<S>) {
        ray.spans(simd, &self.load(simd))
    }
}

impl Pierced for AlignedLanes {
    #[inline(always)]
    fn spans<S: Simd>(&self, simd: S, ray: &ThickRay) -> (f32x8<S>, f32x8<S>) {
        common(
            ray.aligned_slab(simd, self, 0),
            ray.aligned_slab(simd, self, 1),
            ray.aligned_slab(simd, self, 2),
        )
    }
}

/// The depths between which the ray is within `half` of a plane that it starts `height` below.
#[inline(always)]
fn slab<S: Simd>(height: f32x8<S>, slope: f32x8<S>, half: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let middle = f32x8::from_bits(height.to_bits() ^ (slope.to_bits() & (1 << 31)));
    let per_slope = f32x8::splat(slope.simd, 1.0) / slope.abs().max(LEAST_SLOPE);
    ((middle - half) * per_slope, (middle + half) * per_slope)
}

/// The depths in all three slabs. The least positive number stands for 0, which could have either sign.
#[inline(always)]
fn common<S: Simd>(
    x: (f32x8<S>, f32x8<S>),
    y: (f32x8<S>, f32x8<S>),
    z: (f32x8<S>, f32x8<S>),
) -> (f32x8<S>, f32x8<S>) {
    (x.0.max(y.0).max(z.0.max(f32::MIN_POSITIVE)), x.1.min(y.1).min(z.1))
}
