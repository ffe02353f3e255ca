//! An oriented plane in doubles.

use super::{Isometry, Vec3, min_max};

/// The points x with `normal`·x = `offset`. The normal points to the front. Heights are distances if it has
/// unit length.
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: Vec3,
    pub offset: f64,
}

impl Plane {
    /// From the normal and the offset in single precision.
    #[inline(always)]
    pub fn from_f32([x, y, z, offset]: [f32; 4]) -> Self {
        Self { normal: Vec3::new(x.into(), y.into(), z.into()), offset: offset.into() }
    }

    pub fn to_f32(self) -> [f32; 4] {
        self.normal.extend(self.offset).as_vec4().to_array()
    }

    #[inline]
    pub fn through(point: Vec3, normal: Vec3) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// The plane with this normal that has all the points just behind it.
    #[inline]
    pub fn supporting(points: &[Vec3], normal: Vec3) -> Self {
        Self { normal, offset: Self { normal, offset: 0.0 }.span(points).1 }
    }

    #[inline(always)]
    pub fn height(&self, point: Vec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The least and the greatest height.
    #[inline]
    pub fn span(&self, points: &[Vec3]) -> (f64, f64) {
        min_max(points.iter().map(|&point| self.height(point)))
    }

    #[inline]
    pub fn raised(self, by: f64) -> Self {
        Self { offset: self.offset + by, ..self }
    }

    #[inline]
    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    #[inline]
    pub fn moved(self, pose: &Isometry) -> Self {
        let normal = pose.rotate(self.normal);
        Self { normal, offset: self.offset + normal.dot(pose.translation) }
    }
}
