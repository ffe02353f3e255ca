//! The shapes of the public interface, and the classes that queries tell apart.

mod body;
mod class;
mod compound;
mod constructors;
mod grid;
mod inspect;
mod kind;
mod mass;
mod mesh;
pub mod minkowski;
mod one_sided;
mod order;
mod pieces;
mod polytope;
mod sampled;
#[cfg(feature = "serde")]
mod saved;
mod scale;
mod sdf;
mod solid;
mod world_bounds;

use std::fmt;
use std::sync::Arc;

pub use body::Body;
pub(crate) use body::Placed;
pub(crate) use class::{Bounds, Class, Composite};
pub use compound::MAX_NESTING;
pub(crate) use compound::{Compound, Members};
pub(crate) use grid::GridShape;
pub use kind::Kind;
pub use mass::MassProperties;
pub use mesh::Mesh;
pub use polytope::Polytope;
pub use sdf::{Field, FieldBuilder, Lookup};
pub use solid::MeshBody;

use crate::convex::Convex;
use crate::error::{self, Result, check_length};
use crate::math::{Pose, Vec3};

/// A shape in `D` dimensions, 2 or 3, in its own frame.
///
/// Cloning is cheap and shares the geometry. Any number of threads can query one shape at once.
#[derive(Clone)]
pub struct Shape<const D: usize = 3>(pub(crate) Geometry);

#[derive(Clone)]
pub(crate) enum Geometry {
    Convex(Convex),
    HalfSpace(HalfSpace),
    Mesh(Mesh),
    Field(Field),
    Compound(Arc<Compound>),
    Grid(Arc<GridShape>),
}

/// The points x with `normal`·x ≤ `offset`. The normal has unit length.
#[derive(Clone, Copy)]
pub(crate) struct HalfSpace {
    pub normal: Vec3,
    pub offset: f64,
}

impl Geometry {
    /// A mesh, or the solid mesh of a field.
    pub fn mesh(&self) -> Option<Mesh> {
        match self {
            Self::Mesh(mesh) => Some(mesh.clone()),
            Self::Field(field) => Some(field.to_mesh()),
            Self::Convex(_) | Self::HalfSpace(_) | Self::Compound(_) | Self::Grid(_) => None,
        }
    }

    #[inline(always)]
    pub fn class(&self) -> Class<'_> {
        match self {
            Self::Convex(convex) => Class::Convex(convex),
            Self::HalfSpace(half_space) => Class::HalfSpace(half_space),
            Self::Mesh(mesh) => mesh.class(),
            Self::Field(field) => Class::Sdf(&field.0),
            Self::Compound(compound) => Class::Compound(compound),
            Self::Grid(grid) => Class::Grid(grid),
        }
    }
}

impl<const D: usize> Shape<D> {
    /// The shape at a pose, ready for a query. It costs no more than copying the pose.
    #[inline]
    pub fn at(&self, pose: Pose<D>) -> Body<'_, D> {
        Body(Placed { class: self.0.class(), pose: pose.isometry() })
    }

    /// The shape grown by a ball of radius `margin`. It must be convex or a half-space.
    pub fn with_margin(self, margin: f64) -> Result<Self> {
        let margin = check_length("margin", margin)?;
        match self.0 {
            Geometry::Convex(convex) => {
                check_length("radius with margin", convex.radius + margin)?;
                Ok(Self(Geometry::Convex(convex.grown(margin))))
            }
            Geometry::HalfSpace(HalfSpace { normal, offset }) => Ok(Self(Geometry::HalfSpace(HalfSpace {
                normal,
                offset: check_length("margin", offset + margin)?,
            }))),
            _ => Err(error::wrong_shape("a margin", "a convex shape or a half-space")),
        }
    }

    /// The triangles of a mesh. A concave polygon or a polyline has some too, in the plane z = 0.
    pub fn as_mesh(&self) -> Option<&Mesh> {
        if let Geometry::Mesh(mesh) = &self.0 { Some(mesh) } else { None }
    }
}

impl From<Mesh> for Shape<3> {
    fn from(mesh: Mesh) -> Self {
        Self(Geometry::Mesh(mesh))
    }
}

impl<const D: usize> fmt::Debug for Shape<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Shape<{D}>({:?})", self.0.class())
    }
}
