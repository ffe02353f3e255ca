//! Boxes along the axes of their own tree. Seen from another tree, they are all turned alike.

use super::boxes::Projections;
use super::family::filled;
use super::fit::{highest, lowest};
use super::{Block, Cuboid, Family, Frame, Runs, Test};
use crate::math::simd::*;

/// Corners, not centres, are kept, so that merging is exact.
#[derive(Clone, Copy, Default)]
pub struct AlignedLanes {
    pub low: PointLanes,
    pub high: PointLanes,
}

impl AlignedLanes {
    #[inline(always)]
    pub(super) fn from_corners(low: PointLanes, high: PointLanes) -> Self {
        Self { low, high }
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, (low, high): ([f32; 3], [f32; 3])) {
        self.low.set(lane, low);
        self.high.set(lane, high);
    }

    /// [`Family::bounds`] with the other box given by its centre and half extents.
    #[inline(always)]
    pub(super) fn bounds_to<S: Simd, const DISTANCE: bool>(
        &self,
        simd: S,
        other: &Cuboid,
        frame: &Frame,
        test: &Test,
    ) -> f32x8<S> {
        let (low, high, one_half) = (self.low.load(simd), self.high.load(simd), f32x8::splat(simd, 0.5));
        let (half, other_half) = ((high - low) * one_half, Vec3x8::splat(simd, other.half));
        let offset = frame.apply(Vec3x8::splat(simd, other.center)) - (low + high) * one_half;
        let axes = frame.as_boxes(simd, other.half).axes;
        let cosines = [axes[0].abs(), axes[1].abs(), axes[2].abs()];
        let offsets = [offset.abs(), offset.along(&axes).abs()];
        let projections = Projections::new(offset, offsets, &cosines, [half, other_half]);
        if DISTANCE { projections.distance_bound(test.precision) } else { projections.separation() }
    }
}

/// The low and high corners of the aligned box about at least one point.
#[inline(always)]
pub(super) fn corners<S: Simd>(simd: S, points: &[PointLanes]) -> ([f32; 3], [f32; 3]) {
    let (mut low, mut high) = (points[0].load(simd), points[0].load(simd));
    for lanes in &points[1..] {
        (low, high) = (low.min(lanes.load(simd)), high.max(lanes.load(simd)));
    }
    (lowest(low), highest(high))
}

impl Block for AlignedLanes {
    #[inline(always)]
    fn girth(&self, lane: usize) -> f32 {
        let ([a, b, c], [x, y, z]) = (self.low.get(lane), self.high.get(lane));
        (x - a) + (y - b) + (z - c)
    }
}

impl Family for AlignedLanes {
    const MERGES: bool = true;

    type View = Frame;

    fn fit(&mut self, runs: &Runs, _: f32) {
        vectorized!(simd => for (lane, points) in filled(runs) {
            self.set(lane, corners(simd, points));
        });
    }

    fn merge(&mut self, lane: usize, children: &Self, lanes: LaneSet) {
        let (mut low, mut high) = ([f32::INFINITY; 3], [f32::NEG_INFINITY; 3]);
        for child in lanes {
            for axis in 0..3 {
                low[axis] = low[axis].min(children.low.0[axis][child]);
                high[axis] = high[axis].max(children.high.0[axis][child]);
            }
        }
        self.set(lane, (low, high));
    }

    fn grow(&mut self, lane: usize, points: &[PointLanes], _: f32) {
        let (low, high) = vectorized!(simd => corners(simd, points));
        for axis in 0..3 {
            self.low.0[axis][lane] = self.low.0[axis][lane].min(low[axis]);
            self.high.0[axis][lane] = self.high.0[axis][lane].max(high[axis]);
        }
    }

    #[inline(always)]
    fn cuboid(&self, lane: usize) -> Cuboid {
        Cuboid::between(self.low.get(lane), self.high.get(lane))
    }

    #[inline(always)]
    fn bounds<S: Simd, const DISTANCE: bool>(
        &self,
        simd: S,
        (other, lane): (&Self, usize),
        frame: &Frame,
        test: &Test,
    ) -> f32x8<S> {
        self.bounds_to::<S, DISTANCE>(simd, &other.cuboid(lane), frame, test)
    }
}
