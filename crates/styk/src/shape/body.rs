//! A shape at a pose.

use std::fmt;

use super::{Class, Mesh, Shape};
use crate::math::{Isometry, Pose};

/// A borrowed shape at a pose: what queries take.
///
/// [`Shape::at`] and [`Mesh::at`] make one, and a reference to either converts to an unposed one.
#[derive(Clone, Copy)]
pub struct Body<'a, const D: usize = 3>(pub(crate) Placed<'a>);

#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub class: Class<'a>,
    pub pose: Isometry,
}

impl Placed<'_> {
    /// As [`Isometry::unpacked`].
    #[inline(always)]
    pub fn unpacked(&self) -> Self {
        Self { class: self.class, pose: self.pose.unpacked() }
    }

    /// A solid or a field as its triangles alone, and any other body as it is.
    #[inline(always)]
    pub fn boundary(&self) -> Self {
        Self { class: self.class.surface().map_or(self.class, Class::Surface), ..*self }
    }
}

impl<const D: usize> Body<'_, D> {
    /// The body's pose.
    pub fn pose(&self) -> Pose<D> {
        self.0.pose.to_pose()
    }
}

impl<'a, const D: usize> From<&'a Shape<D>> for Body<'a, D> {
    #[inline]
    fn from(shape: &'a Shape<D>) -> Self {
        shape.at(Pose::IDENTITY)
    }
}

impl<'a> From<&'a Mesh> for Body<'a, 3> {
    #[inline]
    fn from(mesh: &'a Mesh) -> Self {
        mesh.at(Pose::IDENTITY)
    }
}

impl<const D: usize> fmt::Debug for Body<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Body").field(&self.0.class).field(&self.pose()).finish()
    }
}
