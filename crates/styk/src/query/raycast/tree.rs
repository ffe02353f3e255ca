//! The first of the triangles of a mesh, or the parts of a compound, along a ray.
//!
//! Places on the ray are depths: lengths along it from where it passes the tree's centre. So the
//! errors of single precision go with the size of the body, however far away the origin is.

use std::ops::ControlFlow;

use super::line::Line;
use super::{Cast, Faces, Hit, triangle};
use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{Slot, Tree, Visitor, descend};
use crate::convex::Convex;
use crate::math::simd::*;
use crate::math::{Isometry, Triple, Vec3, max, max_norm, min, rounding};
use crate::primitive::triangle_lanes::z_axis_entries;
use crate::shape::{Composite, Compound, Placed};

/// The accuracy of a point on a triangle, as a fraction of the mesh's radius.
const ACCURACY: f64 = 1e-12;

/// Raising a slope to this moves the ray by less than one more rounding, and keeps quotients finite.
const LEAST_SLOPE: f32 = f32::EPSILON;

#[inline(always)]
pub(super) fn first_hit<S: Simd>(simd: S, cast: &Cast, composite: Composite, body: &Placed) -> Option<Hit> {
    let tree = composite.tree();
    let per_speed = cast.direction.length_recip();
    let mut first = ClosestHit::new(cast, per_speed, body, tree);
    if let Composite::Compound(compound) = composite {
        compound.unbounded.iter().for_each(|&number| first.try_part(compound, number));
    }
    if let Some(tree) = tree
        && let Some(ray) = ThickRay::new(cast, per_speed, body, tree)
    {
        let mut visitor = RayVisitor { ray, composite, first: &mut first, last: 0.0 };
        visitor.tighten();
        let _ = descend(simd, tree, &mut visitor);
    }
    first.best.map(|(hit, _)| hit)
}

/// The first hit so far.
struct ClosestHit<'a> {
    cast: &'a Cast,
    body: &'a Placed<'a>,
    /// Depths are measured from this point of the world, along this unit vector.
    center: Vec3,
    forward: Vec3,
    accuracy: f64,
    /// Depths this close may be one depth rounded in two ways.
    tie: f64,
    least_depth: f64,
    best: Option<(Hit, f64)>,
}

impl<'a> ClosestHit<'a> {
    #[inline(always)]
    fn new(cast: &'a Cast, per_speed: f64, body: &'a Placed<'a>, tree: Option<&Tree>) -> Self {
        let (center, radius) =
            tree.map_or((Vec3::ZERO, 0.0), |tree| (tree.extent.center, tree.extent.radius));
        let (center, accuracy) = (body.pose.apply(center), ACCURACY * radius);
        let tie = 4.0 * (accuracy + f64::EPSILON * max_norm(center));
        let forward = cast.direction * per_speed;
        Self { cast, body, center, forward, accuracy, tie, least_depth: f64::INFINITY, best: None }
    }

    fn try_triangle(&mut self, corners: [Vec3; 3], number: u32) {
        let mut posed = corners.map(|corner| self.body.pose.apply(corner));
        if self.cast.faces != Faces::Any {
            if self.cast.planar && corners[1] != corners[2] {
                return self
                    .offer(self.cast.crossing_convex(&Convex::triangle(corners), &self.body.pose), number);
            }
            if self.body.class.solid().is_some_and(|solid| solid.prepared().is_wound_inwards(number)) {
                posed.swap(1, 2);
            }
        }
        self.offer(triangle::hit(self.cast, posed, self.accuracy), number);
    }

    fn try_part(&mut self, compound: &Compound, number: u32) {
        let (part, whole) = (compound.part(number), &self.body.pose);
        let pose = Isometry {
            rotation: whole.rotation * part.pose.rotation,
            translation: whole.apply(part.pose.translation),
        };
        self.offer(self.cast.on(Placed { pose, ..part }), number);
    }

    fn offer(&mut self, hit: Option<Hit>, number: u32) {
        let Some(hit) = hit.filter(|hit| hit.time <= self.cast.end) else { return };
        let depth = (hit.point - self.center).dot(self.forward);
        self.least_depth = min(self.least_depth, depth);
        let ties_up_to = self.least_depth + self.tie;
        let gives_way = |(best, best_depth): (Hit, f64)| best_depth > ties_up_to || Some(number) < best.part;
        if depth <= ties_up_to && self.best.is_none_or(gives_way) {
            self.best = Some((Hit { part: Some(number), ..hit }, depth));
        }
    }
}

/// The ray in a tree's coordinates, thickened by all that rounding can do.
struct ThickRay {
    /// At depth 0.
    anchor: [f32; 3],
    /// Two unit vectors across the ray, then one along it.
    axes: [[f32; 3]; 3],
    start: f32,
    end: f64,
    precision: Precision,
}

impl ThickRay {
    /// `None` if the ray misses the tree's ball. Within that, a box's centre is at most two radii from
    /// the anchor and a hit at most one, so three radii are the scale of every sum and product.
    #[inline(always)]
    fn new(cast: &Cast, per_speed: f64, body: &Placed, tree: &Tree) -> Option<Self> {
        let (extent, line) = (&tree.extent, Line::new(cast, &body.pose, body.class.reach()));
        let posing = f64::EPSILON * max_norm(body.pose.translation);
        let precision = Precision::new(3.0 * extent.radius, 4.0 * (line.rounding + posing));
        let (forward, speed) = (line.direction * per_speed, cast.direction.length_squared() * per_speed);
        let middle = (extent.center - line.anchor).dot(forward) * per_speed;
        let (anchor, radius) = (line.at(middle) - extent.center, extent.radius + precision.slack);
        let start = (line.start - middle) * speed - rounding(line.start.abs()) - precision.slack;
        let (left, up) = forward.any_orthonormal_pair();
        (anchor.length_squared() <= radius * radius).then_some(Self {
            anchor: narrow(anchor),
            axes: [narrow(left), narrow(up), narrow(forward)],
            start: max(start, -2.0 * radius) as f32,
            end: min((line.end - middle) * speed, radius),
            precision,
        })
    }

    /// The least depth of each triangle, or infinity if the ray surely misses it.
    #[inline(always)]
    fn triangle_depths<S: Simd>(&self, simd: S, [a, b, c]: [Vec3x8<S>; 3]) -> f32x8<S> {
        let (anchor, [x, y, z]) = (Vec3x8::splat(simd, self.anchor), self.axes);
        let per_scale = f32x8::splat(simd, self.precision.per_scale);
        let axes =
            [Vec3x8::splat(simd, x) * per_scale, Vec3x8::splat(simd, y) * per_scale, Vec3x8::splat(simd, z)];
        let (a, b, c) = ((a - anchor).along(&axes), (b - anchor).along(&axes), (c - anchor).along(&axes));
        z_axis_entries([a, b, c], self.start, self.precision.slack as f32 * self.precision.per_scale)
    }
}

/// The depths between which the ray is within `half` of a plane that it starts `height` below.
#[inline(always)]
fn slab<S: Simd>(height: f32x8<S>, slope: f32x8<S>, half: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let middle = slope.simd_lt(0.0).select(-height, height);
    let per_slope = f32x8::splat(slope.simd, 1.0) / slope.abs().max(LEAST_SLOPE);
    ((middle - half) * per_slope, (middle + half) * per_slope)
}

/// Its bounds are depths past the ray's start.
struct RayVisitor<'a, 'f> {
    ray: ThickRay,
    composite: Composite<'a>,
    first: &'f mut ClosestHit<'a>,
    /// The greatest depth that may still be the first hit.
    last: f32,
}

impl RayVisitor<'_, '_> {
    #[inline(always)]
    fn tighten(&mut self) {
        self.last = self.ray.precision.threshold(min(self.ray.end, self.first.least_depth + self.first.tie));
    }
}

impl Visitor for RayVisitor<'_, '_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        (self.last - self.ray.start).max(0.0).abs()
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        let ThickRay { anchor, axes, start, precision, .. } = self.ray;
        let heights = (boxes.center - Vec3x8::splat(simd, anchor)).along(&boxes.axes);
        let slopes = Vec3x8::splat(simd, axes[2]).along(&boxes.axes);
        let Triple { x, y, z } = boxes.half + Vec3x8::splat(simd, [precision.slack as f32; 3]);
        let (x, y, z) =
            (slab(heights.x, slopes.x, x), slab(heights.y, slopes.y, y), slab(heights.z, slopes.z, z));
        let (enter, exit) = (x.0.max(y.0).max(z.0).max(start), x.1.min(y.1).min(z.1));
        enter.simd_le(exit).select((enter - start).abs(), f32x8::splat(simd, f32::INFINITY))
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        if let Composite::Mesh(surface) = self.composite {
            surface.leaves.prefetch(leaf);
        }
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let (leaf, lanes) = slot.leaf();
        match self.composite {
            Composite::Mesh(surface) => {
                let depths = self.ray.triangle_depths(simd, surface.leaves.load(simd, leaf));
                for lane in lanes.and(depths.simd_le(self.last)) {
                    let number = surface.leaves.number(leaf, lane);
                    self.first.try_triangle(surface.triangle(number), number);
                    self.tighten();
                }
            }
            Composite::Compound(compound) => {
                let lanes = match compound.leaf_boxes(simd, leaf) {
                    Some(boxes) => lanes.and(self.bounds(simd, &boxes).simd_le(self.threshold())),
                    None => lanes,
                };
                lanes.for_each(|lane| self.first.try_part(compound, compound.number(leaf, lane)));
                self.tighten();
            }
            Composite::Grid(_) => unreachable!("a grid has no leaves"),
        }
        ControlFlow::Continue(())
    }
}
