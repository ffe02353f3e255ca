//! Point clouds.

use std::sync::Arc;

use super::compound::Members;
use super::{Compound, Geometry, Shape};
use crate::bvh::MAX_ITEMS;
use crate::convex::{Convex, Core};
use crate::error::{Result, check_count, check_length};
use crate::math::{Vec3, check_point};

impl Shape<3> {
    /// A ball of one radius, which may be 0, on each point. Answers number the points from 0, as parts.
    ///
    /// ```
    /// use styk::Shape;
    ///
    /// let cloud = Shape::point_cloud([[0.0, 0.0, 5.0], [3.0, 0.0, 0.0]], 0.5)?;
    /// let nearest = styk::project(&cloud, [0.0; 3])?;
    /// assert_eq!((nearest.distance, nearest.part), (2.5, Some(1)));
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn point_cloud(points: impl IntoIterator<Item = impl Into<[f64; 3]>>, radius: f64) -> Result<Self> {
        let ball = Convex::point().grown(check_length("radius", radius)?);
        copies(ball, "point", points.into_iter().map(Into::into))
    }

    /// The points and the radius that were given to [`Self::point_cloud`]. `None` for any other shape.
    pub fn cloud_points(&self) -> Option<(impl Iterator<Item = [f64; 3]>, f64)> {
        let (ball, places) = self.as_copies().filter(|(shape, _)| matches!(shape.core, Core::Point))?;
        Some((places.iter().map(Vec3::to_array), ball.radius))
    }

    fn as_copies(&self) -> Option<(&Convex, &[Vec3])> {
        let Geometry::Compound(compound) = &self.0 else { return None };
        if let Members::Copies(shape, places) = &compound.parts { Some((shape, places)) } else { None }
    }
}

fn copies(shape: Convex, name: &'static str, places: impl Iterator<Item = [f64; 3]>) -> Result<Shape<3>> {
    check_count("parts", places.size_hint().0, 0, MAX_ITEMS)?;
    let checked = places.take(MAX_ITEMS + 1).enumerate().map(|(at, place)| check_point((name, at), place));
    Ok(Shape(Geometry::Compound(Arc::new(Compound::of_copies(shape, checked.collect::<Result<_>>()?)?))))
}
