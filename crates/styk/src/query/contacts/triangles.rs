//! What contacts need of a surface: numbered triangles, and those that are near a body.

use std::ops::ControlFlow;

use super::boundary::Piece;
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

    /// Adds at least those triangles in space to `pieces`, unless they are too many to list quickly, and tells
    /// whether it did. It may add their numbers to `near`.
    fn list_pieces(&self, body: &Placed, limit: f64, near: &mut Vec<u32>, pieces: &mut Vec<Piece>) -> bool;

    /// Whether it is known that the surface goes on beyond all of a triangle's edges and corners.
    fn is_inner(&self, piece: &Piece) -> bool;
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

    #[inline(always)]
    fn get(&self, triangle: u32) -> ([Vec3; 3], [u32; 3]) {
        (self.surface.triangle(triangle), self.surface.triangles[triangle as usize])
    }

    #[inline(always)]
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

    fn list_pieces(&self, body: &Placed, limit: f64, near: &mut Vec<u32>, pieces: &mut Vec<Piece>) -> bool {
        Parts::new(Composite::Mesh(self.surface), &Isometry::IDENTITY, body, false).list_near(limit, near);
        near.sort_unstable();
        pieces.extend(near.iter().map(|&triangle| Piece::in_space(self, triangle)));
        true
    }

    fn is_inner(&self, piece: &Piece) -> bool {
        let is_inner = self.surface.inner_vertices();
        piece.vertices.iter().all(|&vertex| is_inner[vertex as usize])
    }
}
