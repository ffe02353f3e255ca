//! What any shape tells about itself.

use std::sync::Arc;

use super::compound::Members;
use super::{Bounds, Geometry, Shape};
use crate::convex::{Convex, Core};
use crate::math::{Isometry, Pose, lower};

impl<const D: usize> Shape<D> {
    /// The lowest and the highest corner of a box in the shape's own frame that holds it, to within rounding.
    /// `None` for a half-space, or a compound that holds one.
    ///
    /// ```
    /// assert_eq!(styk::Shape::capsule(1.0, 2.0)?.local_bounds(), Some([[-1.0, -3.0], [1.0, 3.0]]));
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn local_bounds(&self) -> Option<[[f64; D]; 2]> {
        let Bounds { center, half, radius } = self.0.bounds()?;
        Some([lower(center - (half + radius)), lower(center + (half + radius))])
    }

    /// The parts that were given to [`Shape::compound`]. `None` for any other shape.
    pub fn compound_parts(&self) -> Option<Vec<(Self, Pose<D>)>> {
        let parts = self.0.listed_parts()?;
        Some(parts.iter().map(|(geometry, pose)| (Self(geometry.clone()), pose.to_pose())).collect())
    }
}

/// Tells shared geometry from any other that is alive: where it lies, and what a clone may hold of its own.
pub(super) type Address = (usize, u64);

impl Geometry {
    /// As [`Class::bounds`](super::Class::bounds), but it builds no scaled instance.
    #[inline]
    pub fn bounds(&self) -> Option<Bounds> {
        let Self::Mesh(mesh) = self else { return self.class().bounds() };
        let extent = mesh.shared.extent();
        Some(Bounds { center: extent.center, half: extent.half, radius: 0.0 })
    }

    /// The same for [`Class::reach`](super::Class::reach).
    #[inline]
    pub fn reach(&self) -> f64 {
        if let Self::Mesh(mesh) = self { mesh.shared.extent().reach } else { self.class().reach() }
    }

    /// The same for [`Class::may_hold_solid`](super::Class::may_hold_solid).
    pub(super) fn may_hold_solid(&self) -> bool {
        if let Self::Mesh(mesh) = self { mesh.is_solid } else { self.class().may_hold_solid() }
    }

    pub(super) fn listed_parts(&self) -> Option<&[(Self, Isometry)]> {
        let Self::Compound(compound) = self else { return None };
        if let Members::Listed(parts) = &compound.parts { Some(parts) } else { None }
    }

    /// `None` if clones share nothing that is worth keeping.
    pub(super) fn address(&self) -> Option<Address> {
        Some(match self {
            Self::Convex(Convex { core: Core::Hull(hull), radius, .. }) => {
                (Arc::as_ptr(hull).addr(), radius.to_bits())
            }
            Self::Mesh(mesh) => {
                (mesh.shared.address(), u64::from(mesh.is_solid) + 2 * u64::from(mesh.is_hollow))
            }
            Self::Field(field) => (Arc::as_ptr(&field.0).addr(), 0),
            Self::Compound(compound) => (Arc::as_ptr(compound).addr(), 0),
            Self::Grid(grid) => (Arc::as_ptr(grid).addr(), 0),
            _ => return None,
        })
    }
}
