//! What contacts need of a surface: numbered triangles, and those that are near a body.

use std::ops::ControlFlow;

use crate::math::{Isometry, Vec3};
use crate::mesh::Surface;
use crate::query::parts::Parts;
use crate::shape::{Class, Composite, Placed};
use crate::solid::SolidMesh;

/// Takes a triangle's number. It continues with the limit from then on, which may only fall.
pub(super) type Visit<'v> = dyn FnMut(u32) -> ControlFlow<(), f64> + 'v;

/// Triangles in a frame of their own.
pub(super) trait Triangles {
    /// The shape that they are, or bound.
    fn class(&self) -> Class<'_>;

    /// The size of a typical one.
    fn detail(&self) -> f64;

    /// The corners of a triangle, and their numbers.
    fn get(&self, triangle: u32) -> ([Vec3; 3], [u32; 3]);

    /// The triangle's unit normal, if there is material behind it and none before it.
    fn outward(&self, triangle: u32) -> Option<Vec3>;

    /// The size of the coordinates, which sets their rounding.
    fn reach(&self) -> f64;

    /// Visits at least the triangles within `limit` of a body.
    fn each_near(&self, body: &Placed, limit: f64, planar: bool, visit: &mut Visit) -> ControlFlow<()>;
}

/// A mesh, a polyline or a polygon.
#[derive(Clone, Copy)]
pub(super) struct MeshTriangles<'a> {
    pub surface: &'a Surface,
    /// The solid that it bounds, if any.
    pub solid: Option<&'a SolidMesh>,
}

impl Triangles for MeshTriangles<'_> {
    fn class(&self) -> Class<'_> {
        self.solid.map_or(Class::Surface(self.surface), Class::Solid)
    }

    fn detail(&self) -> f64 {
        self.surface.detail
    }

    fn get(&self, triangle: u32) -> ([Vec3; 3], [u32; 3]) {
        (self.surface.triangle(triangle), self.surface.triangles[triangle as usize])
    }

    fn outward(&self, triangle: u32) -> Option<Vec3> {
        self.solid?.prepared().sure_normal(triangle)
    }

    fn reach(&self) -> f64 {
        self.surface.extent.reach
    }

    fn each_near(&self, body: &Placed, limit: f64, planar: bool, visit: &mut Visit) -> ControlFlow<()> {
        let parts = Parts::new(Composite::Mesh(self.surface), &Isometry::IDENTITY, body, planar);
        parts.each_near(limit, &mut |number, _| visit(number))
    }
}
