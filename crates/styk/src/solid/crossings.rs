//! The signed number of triangles that a ray along an axis passes through, exactly.
//!
//! The ray is moved sideways by (ε, ε²), so it meets no edge (Edelsbrunner and Mücke, "Simulation of
//! Simplicity", 1990).

use std::ops::ControlFlow;

use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{AnyOrder, Extent, Slot, Visitor, search};
use crate::math::predicates::{orient2d, orient3d, sign};
use crate::math::simd::*;
use crate::math::{Aabb, Isometry, Triple, Vec2, Vec3, rounding};
use crate::mesh::Surface;
use crate::primitive::triangle_lanes::z_axis_crossings;
use crate::primitive::triangles_meet;

#[derive(Clone, Copy)]
pub(super) struct AxisRay {
    pub origin: Vec3,
    /// The axis of the ray, then the two across it.
    axes: [usize; 3],
    sense: f64,
}

impl AxisRay {
    pub fn new(origin: Vec3, axis: usize, sense: f64) -> Self {
        Self { origin, axes: [axis, (axis + 1) % 3, (axis + 2) % 3], sense }
    }

    /// The shortest way out of a box.
    #[inline]
    pub fn out_of(extent: &Extent, origin: Vec3) -> Self {
        let offset = origin - extent.center;
        let axis = (offset.abs() - extent.half).max_position();
        Self::new(origin, axis, 1f64.copysign(offset[axis]))
    }

    #[inline(always)]
    pub fn along(&self, point: Vec3) -> f64 {
        point[self.axes[0]] * self.sense
    }

    /// With [`Self::along`] first, the coordinates are right-handed.
    #[inline(always)]
    pub fn across(&self, point: Vec3) -> Vec2 {
        let point = point.to_array();
        Vec2::new(point[self.axes[1]], point[self.axes[2]] * self.sense)
    }

    /// 1 if the ray passes to the left of an edge, -1 if to the right, 0 if they are parallel.
    #[inline(always)]
    pub fn side_of(&self, a: Vec2, b: Vec2) -> i8 {
        match orient2d(a, b, self.across(self.origin)) {
            0 if a.y != b.y => sign(a.y - b.y),
            0 => sign(b.x - a.x),
            side => side,
        }
    }

    /// 1 if the ray's line leaves through the triangle's front, -1 if through its back, 0 if it misses.
    #[inline(always)]
    pub fn passage(&self, [a, b, c]: [Vec3; 3]) -> i8 {
        let (p, q, r) = (self.across(a), self.across(b), self.across(c));
        let side = self.side_of(p, q);
        if side != 0 && self.side_of(q, r) == side && self.side_of(r, p) == side { side } else { 0 }
    }

    /// 1 if the ray leaves through the triangle's front, -1 if through its back; `None` if it starts on it.
    pub fn crossing(&self, corners: [Vec3; 3]) -> Option<i8> {
        let ([a, b, c], origin, side) = (corners, self.origin, self.passage(corners));
        if side != 0 {
            let height = orient3d(a, b, c, origin);
            return (height != 0).then_some(if height == side { 0 } else { side });
        }
        let is_near = Aabb::of(corners).meets(&Aabb { low: origin, high: origin });
        (!(is_near && triangles_meet(&[origin; 3], &corners))).then_some(0)
    }

    pub fn at(&self, distance: f64) -> Vec3 {
        self.origin + Vec3::AXES[self.axes[0]] * (self.sense * distance)
    }

    /// The box that the ray fills.
    pub fn bounds(&self) -> Aabb {
        let mut end = self.origin;
        end[self.axes[0]] = self.sense * f64::INFINITY;
        Aabb::of([self.origin, end])
    }

    /// The weighted sum of the crossings; `None` if the ray starts on a triangle.
    pub fn count(&self, surface: &Surface, weights: &[i8]) -> Option<i32> {
        let tree = surface.tree();
        let (extent, error) = (&tree.extent, rounding(tree.extent.reach));
        if ((self.origin - extent.center).abs() - extent.half).max_element() > error {
            return Some(0);
        }
        let (origin, precision) = (extent.local(self.origin), Precision::new(3.0 * extent.radius, error));
        let mut counter = Counter { ray: self, surface, weights, origin, precision, sum: 0 };
        let flow = vectorized!(simd => search::<AnyOrder, _>(simd, tree, &mut counter));
        flow.is_continue().then_some(counter.sum)
    }

    /// The same for a surface at a pose. It looks at every triangle, so it is only for a point that is
    /// within rounding of one.
    #[cold]
    pub fn count_posed(&self, surface: &Surface, pose: &Isometry, weights: &[i8]) -> Option<i32> {
        let bounds = self.bounds();
        let crossing = |(triangle, &weight): (u32, &i8)| {
            let corners = surface.triangle(triangle).map(|corner| pose.apply(corner));
            Some(if Aabb::of(corners).meets(&bounds) {
                i32::from(self.crossing(corners)? * weight)
            } else {
                0
            })
        };
        (0..).zip(weights).map(crossing).sum()
    }
}

struct Counter<'a> {
    ray: &'a AxisRay,
    surface: &'a Surface,
    weights: &'a [i8],
    origin: [f32; 3],
    precision: Precision,
    sum: i32,
}

impl Counter<'_> {
    #[inline(always)]
    fn ahead<S: Simd>(&self, v: Vec3x8<S>) -> f32x8<S> {
        [v.x, v.y, v.z][self.ray.axes[0]] * self.ray.sense as f32
    }

    /// A corner as the ray sees it, scaled to about 1.
    #[inline(always)]
    fn seen<S: Simd>(&self, simd: S, corner: Vec3x8<S>) -> Vec3x8<S> {
        let v = (corner - Vec3x8::splat(simd, self.origin)) * f32x8::splat(simd, self.precision.per_scale);
        let (all, [_, first, second]) = ([v.x, v.y, v.z], self.ray.axes);
        Triple::new(all[first], all[second], self.ahead(v))
    }
}

impl Visitor for Counter<'_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.precision.threshold(0.0)
    }

    /// The gaps along the ray, and across both it and each axis of the box.
    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        let ([x, y, z], half) = (boxes.axes, boxes.half);
        let offset = boxes.center - Vec3x8::splat(simd, self.origin);
        let direction = Triple::new(self.ahead(x), self.ahead(y), self.ahead(z));
        let slopes = direction.abs();
        let widths = Triple::new(
            half.y * slopes.z + half.z * slopes.y,
            half.z * slopes.x + half.x * slopes.z,
            half.x * slopes.y + half.y * slopes.x,
        );
        let beside = (offset.along(&boxes.axes).cross(direction).abs() - widths).largest();
        beside.max(-self.ahead(offset) - half.dot(slopes))
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        self.surface.leaves.prefetch(leaf);
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let (leaf, lanes) = slot.leaf();
        let [a, b, c] = self.surface.leaves.load(simd, leaf);
        let corners = [self.seen(simd, a), self.seen(simd, b), self.seen(simd, c)];
        let slack = self.precision.slack as f32 * self.precision.per_scale;
        for lane in lanes.and(z_axis_crossings(corners, slack, slack).least.simd_lt(f32::INFINITY)) {
            let number = self.surface.leaves.number(leaf, lane);
            let Some(crossing) = self.ray.crossing(self.surface.triangle(number)) else {
                return ControlFlow::Break(());
            };
            self.sum += i32::from(crossing * self.weights[number as usize]);
        }
        ControlFlow::Continue(())
    }
}
