//! Contacts of a height field or a voxel set. It is a solid mesh whose triangles are made on demand: the faces that no
//! part covers. So the seams between parts give no normals of their own.

use std::ops::ControlFlow;

use super::mesh_convex::PosedConvex;
use super::triangles::{Triangles, Visit};
use super::{Collector, Context};
use crate::convex::Convex;
use crate::math::{Aabb, Isometry, Vec3, max_norm, rounding, triangle_normal};
use crate::query::interior::{out_of_grid, point_of};
use crate::query::parts::GridProbe;
use crate::query::{QueryParams, intersect};
use crate::shape::{Class, Composite, GridShape, HalfSpace, Placed};

/// A triangle's number is its part's, and then its own among that part's faces in so many bits.
const FACE_BITS: u32 = 4;

struct Faces<'a> {
    grid: &'a GridShape,
    reach: f64,
}

impl Triangles for Faces<'_> {
    fn get(&self, triangle: u32) -> ([Vec3; 3], [u32; 3]) {
        self.grid.face(triangle >> FACE_BITS, triangle as usize % (1 << FACE_BITS))
    }

    fn outward(&self, triangle: u32) -> Option<Vec3> {
        let [a, b, c] = self.get(triangle).0;
        triangle_normal(a, b, c).filter(|_| self.grid.is_solid())
    }

    fn reach(&self) -> f64 {
        self.reach
    }

    fn each_near(&self, body: &Placed, mut limit: f64, _: bool, visit: &mut Visit) -> ControlFlow<()> {
        let scale = max_norm(body.pose.translation) + body.class.reach() + self.reach;
        let probe = GridProbe::new(body, 2.0 * rounding(scale));
        probe.each_near(self.grid, limit, |part| {
            for face in self.grid.exposed(part) {
                if probe.bound(&Aabb::of_triangle(&self.grid.face(part, face).0)) <= limit {
                    limit = visit(part << FACE_BITS | face as u32)?;
                }
            }
            ControlFlow::Continue(limit)
        })
    }
}

impl<const D: usize> Collector<'_, D> {
    /// `a` is the grid.
    pub(super) fn grid(&mut self, grid: &GridShape, [a, b]: [&Placed; 2], context: &Context) {
        if let Class::Convex(convex) = b.class {
            return self.grid_and_convex(grid, convex, [a, b], context);
        }
        // The smaller body is taken apart, so that the larger keeps its seams to itself.
        let size = |body: &Placed| body.class.bounds().map_or(f64::INFINITY, |it| max_norm(it.half));
        if let Some(composite) = b.class.composite().filter(|_| size(b) <= size(a)) {
            let (start, mut swapped) = (self.manifolds.len(), *context);
            swapped.parts.swap(0, 1);
            self.parts(composite, [b, a], &swapped);
            self.manifolds[start..].iter_mut().for_each(super::Manifold::swap_sides);
            // A solid may hold parts that none of its triangles meets.
            let may_hold = b.class.solid().is_some() && !self.touches_since(start);
            if !(may_hold && intersect::is_within(a, b, QueryParams::touching::<D>(), None)) {
                return;
            }
            self.manifolds.truncate(start);
        }
        self.parts(Composite::Grid(grid), [a, b], context);
    }

    fn grid_and_convex(&mut self, grid: &GridShape, convex: &Convex, [a, b]: [&Placed; 2], context: &Context) {
        let (start, faces) = (self.manifolds.len(), Faces { grid, reach: grid.reach() });
        self.surface_and_convex(&faces, &a.pose, PosedConvex { convex, pose: b.pose, outline: None }, context);
        if context.parts[0].is_none() {
            let contacts = self.manifolds[start..].iter_mut().flat_map(super::Manifold::contacts_mut);
            contacts.for_each(|contact| contact.id.part_a = contact.id.part_a.map(|face| face >> FACE_BITS));
        }
        if self.touches_since(start) {
            return;
        }
        // What is buried leaves past the nearest face.
        if let Some((gap, part)) = out_of_grid(grid, &a.pose, b.pose.apply(point_of(convex))) {
            self.manifolds.truncate(start);
            let plane = HalfSpace { normal: gap.normal, offset: 0.0 };
            self.half_space(&plane, &Isometry::shift(gap.point_a), b, &context.with_part(0, part));
        }
    }

    fn touches_since(&self, start: usize) -> bool {
        self.manifolds[start..].iter().any(|manifold| manifold.deepest().distance <= 0.0)
    }
}
