//! A vector over any arithmetic: doubles, double-doubles, or SIMD lanes.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{Select, Simd, SimdBase};

use super::{Real, Vec3};

#[derive(Clone, Copy, Debug, Default)]
pub struct Triple<T> {
    pub x: T,
    pub y: T,
    pub z: T,
}

impl<T> Triple<T> {
    #[inline(always)]
    pub const fn new(x: T, y: T, z: T) -> Self {
        Self { x, y, z }
    }
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T>> Triple<T> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )
    }

    /// The sum of `columns`, weighted by the coordinates.
    #[inline(always)]
    pub fn combine(self, columns: &[Self; 3]) -> Self {
        columns[0] * self.x + columns[1] * self.y + columns[2] * self.z
    }

    /// The coordinates along `axes`.
    #[inline(always)]
    pub fn along(self, axes: &[Self; 3]) -> Self {
        Self::new(axes[0].dot(self), axes[1].dot(self), axes[2].dot(self))
    }

    /// The lanes of `yes` where the mask is set, and of `no` elsewhere.
    #[inline(always)]
    pub fn select<S: Simd>(mask: T::Mask, yes: Self, no: Self) -> Self
    where
        T: SimdBase<S>,
    {
        Self::new(mask.select(yes.x, no.x), mask.select(yes.y, no.y), mask.select(yes.z, no.z))
    }
}

impl<T: Real> Triple<T> {
    #[inline(always)]
    pub fn rounded(self) -> Vec3 {
        Vec3::new(self.x.rounded(), self.y.rounded(), self.z.rounded())
    }
}

impl<T: Real> From<Vec3> for Triple<T> {
    #[inline(always)]
    fn from(v: Vec3) -> Self {
        Self::new(T::exactly(v.x), T::exactly(v.y), T::exactly(v.z))
    }
}

impl<T: Add<Output = T>> Add for Triple<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<T: Sub<Output = T>> Sub for Triple<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<T: Copy + Mul<Output = T>> Mul<T> for Triple<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}
