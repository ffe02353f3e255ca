//! A triangle of a mesh that meets a convex region.

use std::ops::ControlFlow;

use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{DepthFirst, Slot, Visitor, search};
use crate::math::simd::*;
use crate::math::{Isometry, Vec3, max, rounding, triangle_normal};
use crate::mesh::Surface;
use crate::primitive::ConvexRegion;
use crate::primitive::triangle_lanes::span;

/// A triangle with some area that [`ConvexRegion::meets`]. Those towards the region's middle are tried first.
/// The surface has the `pose` in the region's frame.
pub(crate) fn piercing(
    surface: &Surface,
    [pose, inverse]: [&Isometry; 2],
    region: &ConvexRegion,
    margin: f64,
) -> Option<u32> {
    let tree = surface.tree();
    let (extent, origin) = (&tree.extent, pose.apply(tree.extent.center));
    let farthest = region.corners.iter().map(|corner| corner.distance_squared(origin)).fold(0.0, max);
    let scale = extent.radius + farthest.sqrt();
    let slack = Precision::new(scale, rounding(scale + extent.reach + origin.length()) + margin.abs()).slack;
    let local = |vector: Vec3| inverse.rotate(vector).as_vec3().to_array();
    let planes =
        region.planes.iter().map(|plane| (local(plane.normal), (slack - plane.height(origin)) as f32));
    let mut piercing = Piercing {
        surface,
        pose,
        region,
        margin,
        planes: planes.collect(),
        corners: region.corners.iter().map(|&corner| local(corner - origin)).collect(),
        center: local(region.center() - origin),
        slack: slack as f32,
        found: None,
    };
    let _ = vectorized!(simd => search::<DepthFirst, _>(simd, tree, &mut piercing));
    piercing.found
}

/// The region in the tree's coordinates, with its planes raised by the slack.
struct Piercing<'a> {
    surface: &'a Surface,
    pose: &'a Isometry,
    region: &'a ConvexRegion,
    margin: f64,
    planes: Vec<([f32; 3], f32)>,
    corners: Vec<[f32; 3]>,
    center: [f32; 3],
    slack: f32,
    found: Option<u32>,
}

impl Piercing<'_> {
    fn is_met_by(&self, [a, b, c]: [Vec3; 3]) -> bool {
        let posed = [self.pose.apply(a), self.pose.apply(b), self.pose.apply(c)];
        self.region.meets(posed, self.margin) && triangle_normal(a, b, c).is_some()
    }
}

impl Visitor for Piercing<'_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        f32::MAX
    }

    /// Infinite if a plane of the region or of the box parts the two, else the gap to the region's middle.
    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        let middle = (Vec3x8::splat(simd, self.center) - boxes.center).along(&boxes.axes);
        let (mut low, mut high) = ([middle.x, middle.y, middle.z], [middle.x, middle.y, middle.z]);
        for &corner in &self.corners {
            let seen = (Vec3x8::splat(simd, corner) - boxes.center).along(&boxes.axes);
            low = [low[0].min(seen.x), low[1].min(seen.y), low[2].min(seen.z)];
            high = [high[0].max(seen.x), high[1].max(seen.y), high[2].max(seen.z)];
        }
        let mut gap = (low[0].max(-high[0]) - boxes.half.x)
            .max(low[1].max(-high[1]) - boxes.half.y)
            .max(low[2].max(-high[2]) - boxes.half.z)
            - self.slack;
        for &(normal, offset) in &self.planes {
            gap = gap.max(boxes.span(Vec3x8::splat(simd, normal)).0 - offset);
        }
        let order = (middle.abs() - boxes.half).largest().max(0.0);
        gap.simd_le(0.0).select(order, f32x8::splat(simd, f32::INFINITY))
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        self.surface.leaves.prefetch(leaf);
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let (leaf, lanes) = slot.leaf();
        let (corners, mut gap) = (self.surface.leaves.load(simd, leaf), f32x8::splat(simd, 0.0));
        for &(normal, offset) in &self.planes {
            gap = gap.max(span(&corners, Vec3x8::splat(simd, normal)).0 - offset);
        }
        for lane in lanes.and(gap.simd_le(0.0)) {
            let number = self.surface.leaves.number(leaf, lane);
            if self.is_met_by(self.surface.triangle(number)) {
                self.found = Some(number);
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }
}
