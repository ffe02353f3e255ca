//! Rigid motions as quaternions, which compose faster than matrices.

use std::ops::Mul;

use glam::{DMat3, DQuat, DVec3};
use styk::Pose;
use styk_kernel::math::{Isometry, rotation_of};

use crate::Origin;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Rigid {
    pub rotation: DQuat,
    pub translation: DVec3,
}

impl Rigid {
    pub const IDENTITY: Self = Self { rotation: DQuat::IDENTITY, translation: DVec3::ZERO };

    #[inline(always)]
    pub fn apply(&self, point: DVec3) -> DVec3 {
        self.rotate(point) + self.translation
    }

    #[inline(always)]
    pub fn rotate(&self, vector: DVec3) -> DVec3 {
        let axis = self.rotation.xyz();
        let twice = 2.0 * axis.cross(vector);
        vector + twice * self.rotation.w + axis.cross(twice)
    }

    #[inline(always)]
    pub fn pose(&self) -> Pose {
        debug_assert!(Pose::<3>::at(self.translation).is_ok(), "`MAX_VALUE` keeps poses in range");
        Isometry { rotation: rotation_of(self.rotation.into()), translation: self.translation }.to_pose()
    }
}

impl Mul for Rigid {
    type Output = Self;

    #[inline(always)]
    fn mul(self, inner: Self) -> Self {
        Self { rotation: self.rotation * inner.rotation, translation: self.apply(inner.translation) }
    }
}

impl From<Pose> for Rigid {
    fn from(pose: Pose) -> Self {
        // Adding zero turns -0 into 0.
        let rotation = DQuat::from_mat3(&(pose.isometry().rotation + DMat3::ZERO));
        Self { rotation: rotation.normalize(), translation: pose.position().into() }
    }
}

impl TryFrom<Origin> for Rigid {
    type Error = styk::Error;

    fn try_from(origin: Origin) -> styk::Result<Self> {
        origin.pose().map(Self::from)
    }
}
