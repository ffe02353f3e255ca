//! Surfaces that can be passed through from behind.

use super::{Geometry, Kind, Mesh, Shape};
use crate::error::{self, Result};

impl Mesh {
    /// The triangles as a surface with only a front: the side from which their corners run counter-clockwise.
    ///
    /// Rays pass through from behind, and no contact pushes a body backwards. To all other queries it is the
    /// same set of points. It copies the geometry if a clone shares that.
    #[must_use]
    pub fn one_sided(self) -> Self {
        self.with_one_side(true).hollow()
    }

    /// Whether it was made [`one_sided`](Self::one_sided).
    pub fn is_one_sided(&self) -> bool {
        self.shared.is_one_sided()
    }

    pub(super) fn with_one_side(mut self, is_one_sided: bool) -> Self {
        if self.is_one_sided() != is_one_sided {
            self.shared.make_mut().surface.is_one_sided = is_one_sided;
        }
        self
    }
}

impl<const D: usize> Shape<D> {
    /// A mesh or a polyline as [`Mesh::one_sided`] makes it. The front of a polyline is on its right, which is the
    /// outside of a counter-clockwise loop.
    pub fn one_sided(self) -> Result<Self> {
        match (self.kind(), self.0) {
            (Kind::Mesh | Kind::Polyline, Geometry::Mesh(mesh)) => Ok(Self(Geometry::Mesh(mesh.one_sided()))),
            _ => Err(error::wrong_shape("a single side", "a mesh or a polyline")),
        }
    }
}
