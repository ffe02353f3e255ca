//! The classes of shape that queries tell apart.
//!
//! A new class is a variant of [`Class`], an arm of `query::dispatch::route` and,
//! if it is made of convex parts, a variant of [`Composite`].

use std::fmt;

use super::{Compound, GridShape, HalfSpace, Placed};
use crate::bvh::{Fill, Tree};
use crate::convex::{Convex, Core};
use crate::math::{Isometry, Stamp, Vec3};
use crate::mesh::Surface;
use crate::sdf::Sdf;
use crate::solid::SolidMesh;

#[derive(Clone, Copy)]
pub(crate) enum Class<'a> {
    Compound(&'a Compound),
    /// A height field or a voxel set: solid parts that are made on demand. There may be none.
    Grid(&'a GridShape),
    /// Triangles alone. They enclose nothing.
    Surface(&'a Surface),
    /// Triangles and what they enclose.
    Solid(&'a SolidMesh),
    /// A solid with a table of its signed distance.
    Sdf(&'a Sdf),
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

impl<'a> Class<'a> {
    /// The solid of a solid mesh or a field.
    #[inline(always)]
    pub fn solid(&self) -> Option<&'a SolidMesh> {
        match *self {
            Self::Solid(solid) => Some(solid),
            Self::Sdf(sdf) => Some(&sdf.mesh),
            Self::Compound(_) | Self::Grid(_) | Self::Surface(_) | Self::HalfSpace(_) | Self::Convex(_) => {
                None
            }
        }
    }

    /// Whether it is a solid mesh or a field, or has one among its parts.
    #[inline]
    pub fn may_hold_solid(&self) -> bool {
        if let Self::Compound(compound) = self { compound.holds_solid } else { self.solid().is_some() }
    }

    /// The triangles of a mesh or a field, without any interior.
    #[inline(always)]
    pub fn surface(&self) -> Option<&'a Surface> {
        if let Self::Surface(surface) = *self { Some(surface) } else { Some(&self.solid()?.surface) }
    }

    /// The parts of a compound or a grid, or the triangles of a mesh or a field without any interior.
    #[inline(always)]
    pub fn composite(&self) -> Option<Composite<'a>> {
        match *self {
            Self::Compound(compound) => Some(Composite::Compound(compound)),
            Self::Grid(grid) => Some(Composite::Grid(grid)),
            _ => self.surface().map(Composite::Mesh),
        }
    }

    /// `None` for a half-space, or a compound that holds one.
    #[inline]
    pub fn bounds(&self) -> Option<Bounds> {
        let extent = match self {
            Self::Convex(convex) => {
                return Some(Bounds { center: convex.center, half: convex.half, radius: convex.radius });
            }
            Self::Compound(compound) => {
                &compound.tree.as_ref().filter(|_| compound.unbounded.is_empty())?.extent
            }
            Self::Grid(grid) => return Some(grid.bounds()),
            _ => &self.surface()?.extent,
        };
        Some(Bounds { center: extent.center, half: extent.half, radius: 0.0 })
    }

    /// Differs for other geometry, and after an edit.
    #[inline(always)]
    pub fn stamp(&self) -> Stamp {
        match self {
            Self::Convex(convex) => convex.stamp(),
            Self::HalfSpace(HalfSpace { normal, offset }) => {
                Stamp::of_kind(u8::MAX).with(normal.x, normal.y).with(normal.z, *offset)
            }
            Self::Compound(compound) => compound.stamp,
            Self::Grid(GridShape::HeightField(field)) => field.stamp,
            Self::Grid(GridShape::Voxels(voxels)) => voxels.stamp,
            Self::Surface(surface) => surface.stamp(),
            Self::Solid(solid) => solid.surface.stamp().with(0.0, 0.0),
            Self::Sdf(sdf) => sdf.mesh.surface.stamp().with(0.0, 0.0),
        }
    }

    /// The largest distance from its origin of the numbers that define the shape.
    #[inline]
    pub fn reach(&self) -> f64 {
        match self {
            Self::Convex(convex) => convex.reach,
            Self::HalfSpace(half_space) => half_space.offset,
            _ => self.composite().map_or(0.0, |composite| composite.reach()),
        }
    }
}

/// Numbered parts under a tree. A mesh's parts are its triangles.
#[derive(Clone, Copy)]
pub(crate) enum Composite<'a> {
    Mesh(&'a Surface),
    Compound(&'a Compound),
    Grid(&'a GridShape),
}

impl<'a> Composite<'a> {
    /// `None` for a compound of half-spaces, and for a grid, whose tree is of its own kind.
    #[inline(always)]
    pub fn tree(&self) -> Option<&'a Tree> {
        match *self {
            Self::Mesh(surface) => Some(surface.tree()),
            Self::Compound(compound) => compound.tree.as_ref(),
            Self::Grid(_) => None,
        }
    }

    /// The parts that the tree does not hold.
    #[inline(always)]
    pub fn unbounded(&self) -> &'a [u32] {
        if let Self::Compound(compound) = self { &compound.unbounded } else { &[] }
    }

    /// As [`Class::reach`].
    #[inline(always)]
    pub fn reach(&self) -> f64 {
        match self {
            Self::Mesh(surface) => surface.extent.reach,
            Self::Compound(compound) => compound.reach,
            Self::Grid(grid) => grid.reach(),
        }
    }

    /// The same parts under the default tree, for answers that depend on which part a search meets first.
    #[inline]
    pub fn with_standard_tree(self) -> Self {
        if let Self::Mesh(surface) = self { Self::Mesh(surface.standard()) } else { self }
    }

    /// Calls `visit` with a part, in the composite's frame.
    #[inline(always)]
    pub fn with_part<T>(&self, number: u32, visit: impl FnOnce(&Placed) -> T) -> T {
        match self {
            Self::Mesh(surface) => {
                let triangle = Convex::triangle(surface.triangle(number));
                visit(&Placed { class: Class::Convex(&triangle), pose: Isometry::IDENTITY })
            }
            Self::Compound(compound) => visit(&compound.part(number)),
            Self::Grid(grid) => grid.with_part(number, Vec3::NEG_INFINITY, visit),
        }
    }

    /// The number of the part in a lane of a leaf.
    #[inline(always)]
    pub fn number(&self, leaf: usize, lane: usize) -> u32 {
        match self {
            Self::Mesh(surface) => surface.leaves.number(leaf, lane),
            Self::Compound(compound) => compound.number(leaf, lane),
            Self::Grid(_) => unreachable!("a grid has no leaves"),
        }
    }

    /// How the parts fill the boxes of their `tree`.
    pub fn fill(&self, tree: &Tree) -> &'a Fill {
        match *self {
            Self::Mesh(surface) => surface.fill(),
            Self::Compound(compound) => compound.fill.get_or_init(|| Fill::new(tree, &[])),
            Self::Grid(_) => unreachable!("a grid has no leaves"),
        }
    }
}

impl fmt::Debug for Class<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compound(compound) => write!(f, "compound of {} parts", compound.parts.len()),
            Self::Grid(grid) => grid.fmt(f),
            Self::Surface(surface) => write!(f, "mesh of {} triangles", surface.triangles.len()),
            Self::Solid(solid) => write!(f, "solid {:?}", Self::Surface(&solid.surface)),
            Self::Sdf(sdf) => write!(f, "field of a {:?}", Self::Solid(&sdf.mesh)),
            Self::HalfSpace(HalfSpace { normal, offset }) => write!(f, "half-space {normal}·x ≤ {offset}"),
            Self::Convex(convex) => {
                let name = match convex.core {
                    Core::Point => "point",
                    Core::Cuboid(_) => "cuboid",
                    Core::Triangle(_) => "triangle",
                    Core::Prism { .. } => "prism",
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
