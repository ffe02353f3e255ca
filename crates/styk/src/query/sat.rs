//! The public separating axis test.

use super::{Route, in_order, route};
use crate::convex::{Feature, Pair};
use crate::error::{self, Result};
use crate::math::lower;
use crate::shape::Body;

/// The best axis that [`separating_axis`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SeparatingAxis<const D: usize = 3> {
    /// The unit direction from a to b.
    pub axis: [f64; D],
    /// The gap between the bodies' shadows on the axis. If they are apart it is positive and at most
    /// their distance; otherwise it is minus their depth. Both hold up to rounding.
    pub separation: f64,
    /// The face or edge of a that gave the axis, or else its farthest vertex along it.
    pub feature_a: Feature,
    /// The same for b, against the axis.
    pub feature_b: Feature,
}

/// The face normal or cross product of two edges along which two bodies are farthest apart.
///
/// It takes cuboids, hulls, convex polygons, triangles, segments and points, flat or not, and fails
/// for any other shape or one with a margin.
///
/// ```
/// use styk::{Feature, Pose, Shape};
///
/// let cube = Shape::cuboid([1.0; 3])?;
/// let best = styk::separating_axis(&cube, cube.at(Pose::at([0.5, 0.0, 1.75])?))?;
/// assert_eq!((best.axis, best.separation), ([0.0, 0.0, 1.0], -0.25));
/// assert_eq!(best.feature_a, Feature::Face(4));
/// # Ok::<(), styk::Error>(())
/// ```
#[doc(alias = "SAT")]
pub fn separating_axis<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
) -> Result<SeparatingAxis<D>> {
    let (a, b) = (a.into().0, b.into().0);
    let (first, second, swapped) = in_order(&a, &b);
    let best = match route(first, second) {
        Route::Convex(own, other) if own.radius + other.radius == 0.0 => {
            Pair::new(own, &first.pose, other, &second.pose, D == 2).separating_axis()
        }
        _ => None,
    };
    let best = best.ok_or(error::wrong_shape(
        "the separating axis test",
        "boxes, hulls, convex polygons, triangles, segments or points, with no margin",
    ))?;
    let axis = first.pose.rotate(best.direction);
    Ok(SeparatingAxis {
        axis: lower(if swapped { -axis } else { axis }),
        separation: best.separation + 0.0,
        feature_a: best.features[usize::from(swapped)],
        feature_b: best.features[usize::from(!swapped)],
    })
}
