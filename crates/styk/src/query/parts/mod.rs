//! The mid phase: the parts of a mesh, a compound or a grid that may be near another body.

mod grid;
mod resume;

use std::ops::ControlFlow;

pub(super) use grid::GridProbe;

use crate::bvh::volume::{Block, Boxes, Frame, Precision};
use crate::bvh::{DepthFirst, Slot, Tree, Visitor, search};
use crate::convex::{Convex, Core, DistanceParams, Pair};
use crate::math::simd::*;
use crate::math::{Isometry, Vec3, max_norm, rounding};
use crate::mesh::Surface;
use crate::primitive::triangle_lanes::{Triangles, span};
use crate::shape::{Class, Composite, Placed};

/// Takes a part's number and the part. It continues with the limit from then on, which may only fall.
pub(super) type Visit<'v> = dyn FnMut(u32, &Placed) -> ControlFlow<(), f64> + 'v;

/// A composite and another body, both in the frame of the composite.
pub(super) struct Parts<'a> {
    pub composite: Composite<'a>,
    pub other: Placed<'a>,
    /// How far the change of frame can have moved the other body.
    pub rounding: f64,
    planar: bool,
}

impl<'a> Parts<'a> {
    pub fn new(composite: Composite<'a>, pose: &Isometry, other: &Placed<'a>, planar: bool) -> Self {
        let scale =
            max_norm(other.pose.translation - pose.translation) + composite.reach() + other.class.reach();
        let other = Placed { pose: pose.relative(&other.pose), ..*other };
        Self { composite, other, rounding: rounding(scale), planar }
    }

    /// Visits at least the parts within `limit` of the other body, nearer ones tending to come first.
    pub fn each_near(&self, mut limit: f64, visit: &mut Visit) -> ControlFlow<()> {
        if let Composite::Grid(grid) = self.composite {
            return self.each_near_in(grid, limit, visit);
        }
        for &number in self.composite.unbounded() {
            limit = self.composite.with_part(number, |part| visit(number, part))?;
        }
        let Some(tree) = self.composite.tree() else { return ControlFlow::Continue(()) };
        self.search(tree, limit, Sink::Visit(visit))
    }

    /// The same in no such order, for a limit that stays.
    #[inline(always)]
    pub fn each_within(&self, limit: f64, mut visit: impl FnMut(u32, &Placed)) {
        let (Composite::Compound(compound), Some(other)) = (self.composite, self.other.class.bounds()) else {
            return self.each_within_by_tree(limit, &mut visit);
        };
        if compound.boxes.is_empty() {
            return self.each_within_by_tree(limit, &mut visit);
        }
        let (pose, grown) = (&self.other.pose, other.radius + limit + 2.0 * self.rounding);
        let (center, turn) = (pose.apply(other.center), Isometry { rotation: pose.rotation.abs(), ..*pose });
        let reach = turn.rotate(other.half) + grown;
        for (number, &[middle, half]) in (0..).zip(&compound.boxes) {
            let offset = center - middle;
            let beyond = (offset.abs() - half - reach)
                .max(pose.unrotate(offset).abs() - turn.unrotate(half) - other.half - grown);
            if beyond.cmple(Vec3::ZERO).all() {
                visit(number, &compound.part(number));
            }
        }
    }

    fn each_within_by_tree(&self, limit: f64, visit: &mut dyn FnMut(u32, &Placed)) {
        let _ = self.each_near(limit, &mut |number, part| {
            visit(number, part);
            ControlFlow::Continue(limit)
        });
    }

    /// Adds the numbers of at least the triangles of a mesh that are within `limit` to a list.
    pub fn list_near(&self, limit: f64, near: &mut Vec<u32>) {
        let _ = self.composite.tree().map(|tree| self.search(tree, limit, Sink::List(near)));
    }

    fn search<'s>(&'s self, tree: &Tree, limit: f64, sink: Sink<'s, '_>) -> ControlFlow<()> {
        let mut visitor = self.visitor(tree, limit, sink);
        vectorized!(simd => search::<DepthFirst, _>(simd, tree, &mut visitor))
    }

    #[inline(always)]
    fn visitor<'s, 'v>(&'s self, tree: &Tree, limit: f64, sink: Sink<'s, 'v>) -> NearParts<'s, 'v> {
        let (probe, radius, scale) = self.probe(tree);
        let precision = Precision::new(tree.extent.radius + scale, 2.0 * self.rounding);
        NearParts { parts: self, center: tree.extent.center, probe, radius, precision, limit, sink }
    }

    /// The probe, the radius that it must be grown by, and how far it reaches from the tree's centre.
    fn probe(&self, tree: &Tree) -> (Probe, f64, f64) {
        let pose = &self.other.pose;
        if let Class::HalfSpace(half_space) = self.other.class {
            let normal = pose.rotate(half_space.normal);
            let height = normal.dot(pose.translation - tree.extent.center) + half_space.offset;
            return (Probe::Below { normal: narrow(normal), height: height as f32 }, 0.0, height.abs());
        }
        let Some(bounds) = self.other.class.bounds() else { return (Probe::Everywhere, 0.0, 0.0) };
        let translation = pose.apply(bounds.center) - tree.extent.center;
        let probe =
            Probe::Box { frame: Frame::new(&Isometry { translation, ..*pose }), half: narrow(bounds.half) };
        (probe, bounds.radius, translation.length() + bounds.half.length())
    }
}

/// Visits at least the triangles within `limit` of a body in space that is posed in their frame.
pub(crate) fn each_triangle_near(surface: &Surface, body: &Placed, limit: f64, mut visit: impl FnMut(u32)) {
    let parts = Parts::new(Composite::Mesh(surface), &Isometry::IDENTITY, body, false);
    let limit = limit + parts.rounding;
    let _ = parts.each_near(limit, &mut |triangle, _| {
        visit(triangle);
        ControlFlow::Continue(limit)
    });
}

/// A simple set that holds the other body's core, in the tree's coordinates.
enum Probe {
    Box { frame: Frame, half: [f32; 3] },
    Below { normal: [f32; 3], height: f32 },
    Everywhere,
}

struct NearParts<'a, 'v> {
    parts: &'a Parts<'a>,
    center: Vec3,
    probe: Probe,
    radius: f64,
    precision: Precision,
    limit: f64,
    sink: Sink<'a, 'v>,
}

enum Sink<'a, 'v> {
    Visit(&'a mut Visit<'v>),
    List(&'a mut Vec<u32>),
}

impl NearParts<'_, '_> {
    #[inline(always)]
    fn triangle_bounds<S: Simd>(&self, simd: S, [a, b, c]: [Vec3x8<S>; 3]) -> f32x8<S> {
        match self.probe {
            Probe::Box { frame, half } => {
                let per_scale = f32x8::splat(simd, self.precision.per_scale);
                let triangles = Triangles::new([a * per_scale, b * per_scale, c * per_scale]);
                frame.as_boxes(simd, half).scaled(per_scale).distance_bound_to(&triangles)
                    * self.precision.scale
            }
            Probe::Below { normal, height } => span(&[a, b, c], Vec3x8::splat(simd, normal)).0 - height,
            Probe::Everywhere => f32x8::splat(simd, 0.0),
        }
    }

    /// GJK between a convex shape and the box of a slot.
    fn may_reach(&self, convex: &Convex, slot: Slot) -> bool {
        let (boxes, lane) = slot.volume();
        let (pose, half) = boxes.get(lane);
        let (cuboid, pose) =
            (Convex::cuboid(half), Isometry { translation: pose.translation + self.center, ..pose });
        let params =
            DistanceParams { accuracy: Some(0.1 * cuboid.size()), limit: self.limit + self.precision.slack };
        Pair::new(convex, &self.parts.other.pose, &cuboid, &pose, self.parts.planar).is_within(params)
    }
}

impl Visitor for NearParts<'_, '_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.precision.threshold(self.limit + self.radius)
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        match self.probe {
            Probe::Box { frame, half } => boxes.distance_bound(&frame.as_boxes(simd, half), &self.precision),
            Probe::Below { normal, height } => boxes.span(Vec3x8::splat(simd, normal)).0 - height,
            Probe::Everywhere => f32x8::splat(simd, 0.0),
        }
    }

    /// A convex shape that does not fill its box gets a test of its own against smaller boxes.
    #[inline(always)]
    fn admits(&mut self, slot: Slot) -> bool {
        let Class::Convex(convex) = self.parts.other.class else { return true };
        let (boxes, lane) = slot.volume();
        // A part that is only listed costs less than the test.
        let share = if matches!(self.sink, Sink::List(_)) { 0.25 } else { 1.0 };
        matches!(convex.core, Core::Cuboid(_) | Core::Point)
            || self.limit == f64::INFINITY
            || f64::from(boxes.girth(lane)) > share * convex.half.element_sum()
            || self.may_reach(convex, slot)
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let (leaf, mut lanes) = slot.leaf();
        let composite = self.parts.composite;
        let bounds = match composite {
            Composite::Mesh(surface) => self.triangle_bounds(simd, surface.leaves.load(simd, leaf)),
            Composite::Compound(compound) => match compound.leaf_boxes(simd, leaf) {
                Some(boxes) => self.bounds(simd, &boxes),
                None => f32x8::splat(simd, f32::NEG_INFINITY),
            },
            Composite::Grid(_) => unreachable!("a grid has no leaves"),
        };
        lanes = lanes.and(bounds.simd_le(self.threshold()));
        if let Sink::List(near) = &mut self.sink {
            near.extend(lanes.map(|lane| composite.number(leaf, lane)));
        }
        while let Some(lane) = lanes.take_least(&bounds).filter(|&lane| bounds[lane] <= self.threshold()) {
            let (number, Sink::Visit(visit)) = (composite.number(leaf, lane), &mut self.sink) else { break };
            self.limit = composite.with_part(number, |part| visit(number, part))?;
        }
        ControlFlow::Continue(())
    }
}
