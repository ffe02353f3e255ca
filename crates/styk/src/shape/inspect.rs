//! What any shape tells about itself.

use super::compound::Members;
use super::{Bounds, Geometry, Shape};
use crate::math::{Pose, lower};

impl<const D: usize> Shape<D> {
    /// The lowest and the highest corner of a box in the shape's own frame that holds it, to within rounding.
    /// `None` for a half-space, or a compound that holds one.
    ///
    /// ```
    /// assert_eq!(styk::Shape::capsule(1.0, 2.0)?.local_bounds(), Some([[-1.0, -3.0], [1.0, 3.0]]));
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn local_bounds(&self) -> Option<[[f64; D]; 2]> {
        let Bounds { center, half, radius } = self.0.class().bounds()?;
        Some([lower(center - (half + radius)), lower(center + (half + radius))])
    }

    /// The parts that were given to [`Shape::compound`]. `None` for any other shape.
    pub fn compound_parts(&self) -> Option<Vec<(Self, Pose<D>)>> {
        let Geometry::Compound(compound) = &self.0 else { return None };
        let Members::Listed(parts) = &compound.parts else { return None };
        Some(parts.iter().map(|(geometry, pose)| (Self(geometry.clone()), pose.to_pose())).collect())
    }
}
