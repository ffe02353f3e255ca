//! What a convex shape tells about itself: support points, vertices and faces.

use super::{Body, Class, Placed, Shape};
use crate::convex::{Convex, Core, polytope};
use crate::error::{self, Result};
use crate::math::{Vec3, check_point, lower, unit};

/// The vertices and faces of a convex shape with flat sides, in its own frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Polytope<const D: usize = 3> {
    /// The extreme points, each once. In 2D they run counter-clockwise.
    pub vertices: Vec<[f64; D]>,
    /// The corners of each face, counter-clockwise from outside; in 2D, the ends of each edge. Coplanar
    /// triangles are one face. A flat shape has two opposite faces, and a thinner one none.
    pub faces: Vec<Vec<u32>>,
    /// The radius of the ball that the shape is grown by.
    pub margin: f64,
}

impl<const D: usize> Shape<D> {
    /// The vertices and faces of a hull, cuboid, triangle, segment or point, grown or not (so also of a
    /// ball or a capsule). `None` for any other shape.
    ///
    /// ```
    /// let hull = styk::Shape::hull([[0.0, 0.0], [0.0, 2.0], [0.5, 0.5], [2.0, 0.0]])?;
    /// assert_eq!(hull.polytope().unwrap().vertices, [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]]);
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn polytope(&self) -> Option<Polytope<D>> {
        let Class::Convex(convex) = self.0.class() else { return None };
        let built;
        let hull = if let Core::Hull(hull) = &convex.core {
            &hull.polytope
        } else {
            built = polytope::Polytope::new(&corners(convex)?);
            &built
        };
        let count = hull.vertices().len() as u32;
        let faces = match D {
            2 if count > 1 => (0..count).map(|from| vec![from, (from + 1) % count]).collect(),
            _ => (0..hull.face_count() as u32).map(|face| hull.face(face).to_vec()).collect(),
        };
        Some(Polytope {
            vertices: hull.vertices().iter().copied().map(lower).collect(),
            faces,
            margin: convex.radius,
        })
    }
}

impl<const D: usize> Body<'_, D> {
    /// A point of a convex body that is farthest along `direction`, which may have any length but zero.
    pub fn support_point(&self, direction: impl Into<[f64; D]>) -> Result<[f64; D]> {
        let (convex, pose) = (self.0.convex("a support point")?, &self.0.pose);
        let direction = check_point("direction", direction.into())?;
        let direction = unit(direction).ok_or(error::zero("direction"))?;
        Ok(lower(pose.apply(convex.core.farthest(pose.unrotate(direction)).0) + direction * convex.radius))
    }
}

impl<'a> Placed<'a> {
    /// The shape, for an operation that takes only convex ones.
    pub fn convex(&self, operation: &'static str) -> Result<&'a Convex> {
        match self.class {
            Class::Convex(convex) => Ok(convex),
            _ => Err(error::wrong_shape(operation, "bounded convex shapes")),
        }
    }
}

/// Points whose hull is the core, if it has flat sides.
pub(super) fn corners(convex: &Convex) -> Option<Vec<Vec3>> {
    let count = match &convex.core {
        Core::Hull(hull) => return Some(hull.polytope.vertices().to_vec()),
        Core::Cuboid(_) => 8,
        Core::Triangle(_) => 3,
        _ => 1,
    };
    (0..count).map(|feature| convex.core.vertex(feature)).collect()
}
