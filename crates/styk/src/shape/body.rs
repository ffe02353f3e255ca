//! A shape at a pose.

use std::fmt;

use super::{Compound, HalfSpace, Mesh, Shape};
use crate::convex::{Convex, Core};
use crate::math::{Isometry, Pose, Vec3};
use crate::mesh::Surface;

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

#[derive(Clone, Copy)]
pub(crate) enum Class<'a> {
    Compound(&'a Compound),
    Surface(&'a Surface),
    HalfSpace(&'a HalfSpace),
    Convex(&'a Convex),
}

/// An aligned box in a shape's own frame, grown by a radius.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub center: Vec3,
    pub half: Vec3,
    pub radius: f64,
}

impl Placed<'_> {
    /// The body under the default tree, for answers that depend on which part a search meets first.
    #[inline]
    pub fn with_standard_tree(&self) -> Self {
        match self.class {
            Class::Surface(surface) => Self { class: Class::Surface(surface.standard()), ..*self },
            _ => *self,
        }
    }
}

impl<'a> Class<'a> {
    /// The surface of a solid mesh.
    #[inline(always)]
    pub fn solid(&self) -> Option<&'a Surface> {
        match *self {
            Self::Surface(surface) if surface.is_solid => Some(surface),
            _ => None,
        }
    }

    /// `None` for a half-space, or a compound that holds one.
    #[inline]
    pub fn bounds(&self) -> Option<Bounds> {
        let extent = match self {
            Self::Convex(convex) => {
                return Some(Bounds { center: convex.center, half: convex.half, radius: convex.radius });
            }
            Self::HalfSpace(_) => return None,
            Self::Surface(surface) => &surface.extent,
            Self::Compound(compound) => {
                &compound.tree.as_ref().filter(|_| compound.unbounded.is_empty())?.extent
            }
        };
        Some(Bounds { center: extent.center, half: extent.half, radius: 0.0 })
    }

    /// How far from its origin the numbers that define the shape go.
    #[inline]
    pub fn reach(&self) -> f64 {
        match self {
            Self::Convex(convex) => convex.reach,
            Self::HalfSpace(half_space) => half_space.offset,
            Self::Surface(surface) => surface.extent.reach,
            Self::Compound(compound) => compound.reach,
        }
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

impl fmt::Debug for Class<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compound(compound) => write!(f, "compound of {} parts", compound.parts.len()),
            Self::Surface(surface) => write!(f, "mesh of {} triangles", surface.triangles.len()),
            Self::HalfSpace(HalfSpace { normal, offset }) => write!(f, "half-space {normal}·x ≤ {offset}"),
            Self::Convex(convex) => {
                let name = match convex.core {
                    Core::Point => "point",
                    Core::Cuboid(_) => "cuboid",
                    Core::Triangle(_) => "triangle",
                    Core::Hull(_) => "hull",
                    Core::Cylinder { .. } => "cylinder",
                    Core::Cone { .. } => "cone",
                    Core::Ellipsoid { .. } => "ellipsoid",
                    Core::Custom(_) => "support function",
                };
                write!(f, "{name} within {} ± {}, grown by {}", convex.center, convex.half, convex.radius)
            }
        }
    }
}
