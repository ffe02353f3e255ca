//! Sums over oriented triangles, from which their centroid and the volume behind them follow.

use crate::math::{Vec3, max};

#[derive(Clone, Copy)]
pub(super) struct Moments {
    /// A point near the triangles, so that their position costs no digits.
    origin: Vec3,
    pub area: f64,
    /// The sum of the areas times the normals. It depends only on the boundary.
    pub normal: Vec3,
    /// The sum of the areas times the offsets from the origin.
    offset: Vec3,
    /// Three times the volume of the cones from the origin.
    cones: f64,
}

impl Moments {
    pub fn about(origin: Vec3) -> Self {
        Self { origin, area: 0.0, normal: Vec3::ZERO, offset: Vec3::ZERO, cones: 0.0 }
    }

    /// Returns the triangle's area.
    #[inline]
    pub fn add(&mut self, [a, b, c]: [Vec3; 3], sign: i8) -> f64 {
        let normal = (b - a).cross(c - a) * (0.5 * f64::from(sign));
        let (area, corner) = (normal.length(), a - self.origin);
        self.area += area;
        self.normal += normal;
        self.offset += (corner + (b - a + (c - a)) / 3.0) * area;
        self.cones += normal.dot(corner);
        area
    }

    /// The sum of parts, each with a weight.
    pub fn sum<'a>(parts: impl Iterator<Item = (&'a Self, i32)>) -> Self {
        let mut parts = parts.peekable();
        let mut sum = Self::about(parts.peek().map_or(Vec3::ZERO, |(part, _)| part.origin));
        for (part, weight) in parts {
            let (shift, weight) = (part.origin - sum.origin, f64::from(weight));
            sum.area += part.area * weight.abs();
            sum.normal += part.normal * weight;
            sum.offset += (part.offset + shift * part.area) * weight.abs();
            sum.cones += (part.cones + part.normal.dot(shift)) * weight;
        }
        sum
    }

    /// By the divergence theorem. Holes count as closed by cones from the centroid.
    pub fn volume(&self) -> f64 {
        (self.cones - self.normal.dot(self.offset / max(self.area, f64::MIN_POSITIVE))) / 3.0
    }
}
