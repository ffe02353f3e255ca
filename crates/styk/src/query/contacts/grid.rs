//! Contacts of a height field or a voxel set. It is a solid mesh whose triangles are made on demand: the faces that no
//! part covers. So the seams between parts give no normals of their own.

use std::ops::ControlFlow;

use super::mesh_convex::PosedConvex;
use super::triangles::{MeshTriangles, Triangles, Visit};
use super::{Collector, Context, Manifold};
use crate::convex::{ContactPoint, DistanceParams, Feature};
use crate::math::{Aabb, Isometry, Vec3, max_norm, rounding, triangle_normal};
use crate::query::interior::{out_of_grid, point_of};
use crate::query::parts::GridProbe;
use crate::query::{QueryParams, intersect, penetration};
use crate::shape::{Class, GridShape, HalfSpace, Placed};

/// A triangle's number is its part's in so many bits, and above them its own among that part's faces.
const PART_BITS: u32 = 27;
const _: () =
    assert!(crate::bvh::MAX_ITEMS <= 1 << PART_BITS && crate::mesh::MAX_TRIANGLES <= 1 << PART_BITS);

#[inline]
fn part_of(triangle: u32) -> u32 {
    triangle % (1 << PART_BITS)
}

struct Faces<'a> {
    grid: &'a GridShape,
    reach: f64,
}

impl<'a> Faces<'a> {
    fn new(grid: &'a GridShape) -> Self {
        Self { grid, reach: grid.reach() }
    }
}

impl Triangles for Faces<'_> {
    fn class(&self) -> Class<'_> {
        Class::Grid(self.grid)
    }

    fn detail(&self) -> f64 {
        self.grid.cell_size()
    }

    fn get(&self, triangle: u32) -> ([Vec3; 3], [u32; 3]) {
        self.grid.face(part_of(triangle), (triangle >> PART_BITS) as usize)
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
                    limit = visit(part | (face as u32) << PART_BITS)?;
                }
            }
            ControlFlow::Continue(limit)
        })
    }
}

impl<const D: usize> Collector<'_, D> {
    /// `a` is the grid.
    pub(super) fn grid(&mut self, grid: &GridShape, [a, b]: [&Placed; 2], context: &Context) {
        let (start, faces) = (self.manifolds.len(), &Faces::new(grid));
        match b.class {
            Class::Convex(convex) => {
                let shape = PosedConvex { convex, pose: b.pose, outline: None };
                self.surface_and_convex(faces, &a.pose, shape, context);
            }
            Class::HalfSpace(plane) => self.surface_and_plane(faces, a, plane, b, context),
            Class::Grid(other) => self.mesh_and_mesh([faces, &Faces::new(other)], [a, b], context),
            class => {
                let surface = class.surface().expect("compounds come first").standard();
                self.mesh_and_mesh(
                    [faces, &MeshTriangles { surface, solid: class.solid() }],
                    [a, b],
                    context,
                );
            }
        }
        let scale = max_norm(b.pose.translation - a.pose.translation) + faces.reach + b.class.reach();
        let mut touches = false;
        for contact in self.manifolds[start..].iter_mut().flat_map(Manifold::contacts_mut) {
            (contact.id.part_a, contact.id.part_b) =
                (contact.id.part_a.map(part_of), contact.id.part_b.map(part_of));
            touches |= contact.distance <= 4.0 * rounding(scale);
        }
        if !touches {
            self.buried(grid, [a, b], context, start);
        }
    }

    /// Replaces the manifolds from `start` on, if the bodies overlap although their boundaries are apart.
    fn buried(&mut self, grid: &GridShape, [a, b]: [&Placed; 2], context: &Context, start: usize) {
        if let Class::Convex(convex) = b.class {
            if let Some((gap, part)) = out_of_grid(grid, &a.pose, b.pose.apply(point_of(convex))) {
                self.manifolds.truncate(start);
                let plane = HalfSpace { normal: gap.normal, offset: 0.0 };
                self.half_space(&plane, &Isometry::shift(gap.point_a), b, &context.with_part(0, part));
            }
        } else if intersect::is_within(a, b, QueryParams::touching::<D>(), None)
            && let Some(out) =
                penetration::signed::<3>(a, b, QueryParams::new::<3>(DistanceParams::FULL), None)
        {
            self.manifolds.truncate(start);
            let found = [out.part_a, out.part_b];
            let (parts, features) =
                ([0, 1].map(|side| context.parts[side].or(found[side])), [Feature::Face(0); 2]);
            let contact =
                ContactPoint { point: out.point_a.into(), distance: out.distance, features, triangle: None };
            self.push(&[contact], out.normal.into(), &Isometry::IDENTITY, &Context { parts, ..*context });
        }
    }
}
