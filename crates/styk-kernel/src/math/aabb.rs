//! The axis-aligned bounding box in doubles. Nothing here rounds but the centre and the sizes.

use super::Vec3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub low: Vec3,
    pub high: Vec3,
}

impl Aabb {
    /// It meets nothing, and adds nothing to a union.
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.union(Self { low: point, high: point }))
    }

    #[inline(always)]
    pub fn of_triangle(&[a, b, c]: &[Vec3; 3]) -> Self {
        Self { low: a.min(b).min(c), high: a.max(b).max(c) }
    }

    #[inline(always)]
    pub fn around(center: Vec3, half: Vec3) -> Self {
        Self { low: center - half, high: center + half }
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// Whether they overlap or touch.
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        self.low.cmple(other.high).all() && other.low.cmple(self.high).all()
    }

    /// Whether `other` is inside, and touches no side.
    #[inline(always)]
    pub fn surrounds(&self, other: &Self) -> bool {
        self.low.cmplt(other.low).all() && other.high.cmplt(self.high).all()
    }

    /// The gap along each axis, or 0 where they overlap.
    #[inline(always)]
    pub fn gaps(&self, other: &Self) -> Vec3 {
        (other.low - self.high).max(self.low - other.high).max(Vec3::ZERO)
    }

    #[inline(always)]
    pub fn center(&self) -> Vec3 {
        (self.low + self.high) * 0.5
    }

    /// The half extents.
    #[inline(always)]
    pub fn half(&self) -> Vec3 {
        (self.high - self.low) * 0.5
    }

    /// The sum of the three sides.
    #[inline(always)]
    pub fn girth(&self) -> f64 {
        (self.high - self.low).element_sum()
    }
}
