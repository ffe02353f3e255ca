//! A rigid motion of space.

use super::{Mat3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Isometry {
    pub rotation: Mat3,
    pub translation: Vec3,
}

impl Isometry {
    pub const IDENTITY: Self = Self::shift(Vec3::ZERO);

    #[inline(always)]
    pub const fn shift(translation: Vec3) -> Self {
        Self { rotation: Mat3::IDENTITY, translation }
    }

    /// The same, copied number by number. Where a rare call takes this, the usual path can keep the original in
    /// registers. A copy in memory is read back across its stores, and the processor stalls on that.
    #[inline(always)]
    pub fn unpacked(&self) -> Self {
        let copy = |v: Vec3| Vec3::new(v.x, v.y, v.z);
        let Mat3 { x_axis, y_axis, z_axis } = self.rotation;
        Self {
            rotation: Mat3::from_cols(copy(x_axis), copy(y_axis), copy(z_axis)),
            translation: copy(self.translation),
        }
    }

    /// The order of operations defines the world vertices on which triangle tests are exact.
    #[inline(always)]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        self.rotate(point) + self.translation
    }

    #[inline(always)]
    pub fn unapply(&self, point: Vec3) -> Vec3 {
        self.unrotate(point - self.translation)
    }

    #[inline(always)]
    pub fn rotate(&self, v: Vec3) -> Vec3 {
        self.rotation.x_axis * v.x + self.rotation.y_axis * v.y + self.rotation.z_axis * v.z
    }

    #[inline(always)]
    pub fn unrotate(&self, v: Vec3) -> Vec3 {
        Vec3::new(self.rotation.x_axis.dot(v), self.rotation.y_axis.dot(v), self.rotation.z_axis.dot(v))
    }

    /// [`Self::rotate`], with less work in 2D.
    #[inline(always)]
    pub fn rotate_in<const D: usize>(&self, v: Vec3) -> Vec3 {
        let Mat3 { x_axis, y_axis, .. } = self.rotation;
        if D == 2 { (x_axis.truncate() * v.x + y_axis.truncate() * v.y).extend(0.0) } else { self.rotate(v) }
    }

    /// [`Self::unrotate`], with less work in 2D.
    #[inline(always)]
    pub fn unrotate_in<const D: usize>(&self, v: Vec3) -> Vec3 {
        let along = |axis: Vec3| axis.truncate().dot(v.truncate());
        if D == 2 {
            Vec3::new(along(self.rotation.x_axis), along(self.rotation.y_axis), 0.0)
        } else {
            self.unrotate(v)
        }
    }

    /// The pose of `other` as seen from this one. Subtracting first keeps its accuracy far from the origin.
    #[inline(always)]
    pub fn relative(&self, other: &Self) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = other.rotation;
        Self {
            rotation: Mat3::from_cols(self.unrotate(x_axis), self.unrotate(y_axis), self.unrotate(z_axis)),
            translation: self.unapply(other.translation),
        }
    }

    /// The pose of something that has the pose `local` in this one's frame.
    #[inline(always)]
    pub fn compose(&self, local: &Self) -> Self {
        Self { rotation: self.rotation * local.rotation, translation: self.apply(local.translation) }
    }

    #[inline(always)]
    pub fn inverse(&self) -> Self {
        Self { rotation: self.rotation.transpose(), translation: -self.unrotate(self.translation) }
    }
}
