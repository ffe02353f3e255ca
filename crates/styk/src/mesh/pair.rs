//! Two posed meshes, and what their queries share.
//!
//! Culling happens in the frame of a. Decisions are made on vertices posed in the world, which are the
//! same doubles whichever mesh comes first.

use super::Surface;
use super::walk::Leaf;
use crate::bvh::volume::{Frame, Precision};
use crate::math::simd::*;
use crate::math::{Isometry, Vec3, max, max_norm, rounding};
use crate::primitive::triangle_lanes::{direction, span};
use crate::primitive::{piercing_edges, triangles_meet};

/// Single precision is too coarse once it mistakes this many triangles in a row for the nearest.
const BLUR: f64 = 4.0;

/// Meshes that are close are taken to be this many triangles apart where they do not touch.
const CLOSE: f64 = 64.0;

pub(crate) struct MeshPair<'a> {
    pub(super) surfaces: [&'a Surface; 2],
    pub(super) poses: [&'a Isometry; 2],
    /// Frame `i` takes the other tree's coordinates into those of tree `i`.
    pub(super) frames: [Frame; 2],
    pub(super) precision: Precision,
    /// How far a vertex posed in the world, in doubles, can be from its true place, for both together.
    pub(super) rounding: f64,
    /// The gap between the balls about the meshes.
    pub(super) apart: f64,
    pub(super) planar: bool,
}

/// The triangles of one leaf, in a's frame and scaled to about 1, and those that are near the other leaf's box.
pub(super) struct Near<S: Simd> {
    pub corners: [Vec3x8<S>; 3],
    pub lanes: LaneSet,
}

impl<S: Simd> Near<S> {
    /// The corners, with the lanes chosen as by [`Vec3x8::permuted`].
    #[inline(always)]
    pub fn permuted(&self, lanes: u32x8<S>) -> [Vec3x8<S>; 3] {
        let [a, b, c] = &self.corners;
        [a.permuted(lanes), b.permuted(lanes), c.permuted(lanes)]
    }
}

impl<'a> MeshPair<'a> {
    #[inline(always)]
    pub fn new(
        a: &'a Surface,
        pose_a: &'a Isometry,
        b: &'a Surface,
        pose_b: &'a Isometry,
        planar: bool,
    ) -> Self {
        let mut relative = pose_a.relative(pose_b);
        relative.translation = relative.apply(b.extent.center) - a.extent.center;
        let positions = max_norm(pose_a.translation) + max_norm(pose_b.translation);
        let offset = max_norm(pose_b.translation - pose_a.translation);
        let rounding = rounding(offset + a.extent.reach + b.extent.reach) + f64::EPSILON * positions;
        let (radii, between) = (a.extent.radius + b.extent.radius, relative.translation.length());
        Self {
            surfaces: [a, b],
            poses: [pose_a, pose_b],
            frames: [Frame::new(&relative), Frame::new(&relative.inverse())],
            precision: Precision::new(radii + between, rounding),
            rounding,
            apart: between - radii,
            planar,
        }
    }

    /// Whether single precision may let through many more pairs of triangles than are nearest. Between
    /// flat faces that are d apart, an error e hides a sideways step of √(2de).
    #[inline(always)]
    pub(super) fn needs_doubles(&self) -> bool {
        let detail = max(self.surfaces[0].detail, self.surfaces[1].detail);
        2.0 * max(self.apart, CLOSE * detail) * self.precision.slack >= (BLUR * detail) * (BLUR * detail)
    }

    #[inline(always)]
    pub(super) fn world_triangle(&self, side: usize, number: u32) -> [Vec3; 3] {
        let ([a, b, c], pose) = (self.surfaces[side].triangle(number), self.poses[side]);
        [pose.apply(a), pose.apply(b), pose.apply(c)]
    }

    pub(super) fn triangles_meet(&self, [a, b]: [u32; 2]) -> bool {
        let (a, b) = (self.world_triangle(0, a), self.world_triangle(1, b));
        let (edges, surely_cross) = piercing_edges(&a, &b);
        surely_cross || (edges != 0 && triangles_meet(&a, &b))
    }

    /// As [`Self::near`], but first by the gap along the line between the leaves' centres.
    #[inline(always)]
    pub(super) fn facing<S: Simd>(
        &self,
        simd: S,
        [a, b]: &[Leaf; 2],
        threshold: f32,
    ) -> Option<[Near<S>; 2]> {
        let (frame, per_scale) = (&self.frames[0], f32x8::splat(simd, self.precision.per_scale));
        let towards =
            frame.apply(Vec3x8::splat(simd, b.cuboid.center)) - Vec3x8::splat(simd, a.cuboid.center);
        let towards = direction(towards * per_scale);
        let highs = span(&a.load(simd), towards).1;
        let lows = frame.span(&b.load(simd), towards).0;
        let lanes_a = a.lanes.and((-highs + lows.reduce_min()).simd_le(threshold));
        let lanes_b = b.lanes.and((lows - highs.reduce_max()).simd_le(threshold));
        if lanes_a.is_empty() {
            return None;
        }
        self.near(simd, &[Leaf { lanes: lanes_a, ..*a }, Leaf { lanes: lanes_b, ..*b }], threshold)
    }

    /// `None` if either leaf has no triangle within `threshold` of the other's box.
    #[inline(always)]
    pub(super) fn near<S: Simd>(&self, simd: S, [a, b]: &[Leaf; 2], threshold: f32) -> Option<[Near<S>; 2]> {
        let (frame, per_scale) = (&self.frames[0], f32x8::splat(simd, self.precision.per_scale));
        let limit = per_scale * threshold;

        let [p, q, r] = a.load(simd);
        let gaps = frame.apply_to_cuboid(simd, &b.cuboid).gaps_to(&[p, q, r]);
        let lanes_a = a.lanes.and((gaps * per_scale).positive_squared().simd_le(limit * limit));
        let corners_a = [p * per_scale, q * per_scale, r * per_scale];

        let [p, q, r] = b.load(simd);
        let [p, q, r] = [frame.apply(p), frame.apply(q), frame.apply(r)];
        let gaps = a.cuboid.splat(simd).gaps_to(&[p, q, r]);
        let lanes_b = b.lanes.and((gaps * per_scale).positive_squared().simd_le(limit * limit));
        if lanes_a.is_empty() | lanes_b.is_empty() {
            return None;
        }
        Some([
            Near { corners: corners_a, lanes: lanes_a },
            Near { corners: [p * per_scale, q * per_scale, r * per_scale], lanes: lanes_b },
        ])
    }
}
