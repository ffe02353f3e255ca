//! What bounds the depth in one piece, near a point.

use crate::math::{Plane, Vec3};
use crate::primitive::{ConvexRegion, PreparedTriangle};

/// A triangle of a mesh or a tangent plane of a convex piece, with the outside in front.
#[derive(Clone, Copy)]
pub(in crate::clash) struct Facet {
    triangle: Option<PreparedTriangle>,
    pub plane: Plane,
}

impl Facet {
    pub fn tangent(plane: Plane) -> Self {
        Self { triangle: None, plane }
    }

    pub fn triangle(corners: [Vec3; 3], outwards: Vec3) -> Self {
        Self { triangle: Some(PreparedTriangle::new(corners)), plane: Plane::through(corners[0], outwards) }
    }

    /// Whether it meets the region grown by `margin`. A tangent plane does with all that is behind it.
    pub fn meets(&self, region: &ConvexRegion, margin: f64) -> bool {
        match &self.triangle {
            Some(triangle) => triangle.has_area && region.meets(triangle.corners, margin),
            None => self.plane.span(&region.corners).0 <= margin,
        }
    }

    /// Its nearest point.
    pub fn closest(&self, point: Vec3) -> Vec3 {
        let on_edge = self.triangle.as_ref().and_then(|triangle| triangle.closest_on_edges(point));
        on_edge.unwrap_or_else(|| point - self.plane.normal * self.plane.height(point))
    }

    /// A convex function that is at least the depth of any point inside the piece.
    #[inline]
    pub fn depth_bound(&self, point: Vec3) -> f64 {
        let height = self.plane.height(point);
        let Some(triangle) = &self.triangle else { return -height };
        triangle.closest_on_edges(point).map_or(height.abs(), |closest| closest.distance(point))
    }
}
