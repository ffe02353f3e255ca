//! Minkowski sums and differences of convex bodies: all points a + b, or a − b.
//!
//! Both bodies count with their poses, and the result is a shape in the frame that they are posed in.
//!
//! ```
//! use styk::{Pose, Shape, minkowski};
//!
//! let (wall, robot) = (Shape::cuboid([1.0, 4.0])?, Shape::triangle([0.0, 0.0], [1.0, 0.0], [0.0, 1.0])?);
//! // The positions at which the robot would touch the wall.
//! let blocked = minkowski::explicit_difference(wall.at(Pose::at([5.0, 0.0])?), &robot)?;
//! assert_eq!(blocked.polytope().unwrap().vertices.len(), 5);
//! assert!(styk::project(&blocked, [3.5, 0.0])?.inside);
//! # Ok::<(), styk::Error>(())
//! ```

mod explicit;

use std::sync::Arc;

use super::polytope::corners;
use super::{Body, Geometry, MAX_NESTING, Placed, Shape};
use crate::convex::{Convex, Core, Custom};
use crate::error::{self, Result, check_count};
use crate::math::{Isometry, Vec3, check_point, norm};

/// The most shapes that nested [`sum`]s and [`difference`]s may add up, each counted as often as it
/// occurs. A support point of the result costs one of each.
pub const MAX_TERMS: usize = 1024;

/// The most vertices of an explicit result in 3D, where n and m vertices can give n × m.
pub const MAX_VERTICES: usize = 1 << 20;

/// The sum of any two convex bodies, as a support function. It copies no geometry.
///
/// Sums may nest [`MAX_NESTING`] deep, up to [`MAX_TERMS`] shapes in all.
pub fn sum<'a, const D: usize>(a: impl Into<Body<'a, D>>, b: impl Into<Body<'a, D>>) -> Result<Shape<D>> {
    by_support(terms(a.into().0, b.into().0, 1.0)?)
}

/// As [`sum`], of the points a − b. It holds the origin if and only if the bodies meet.
pub fn difference<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
) -> Result<Shape<D>> {
    by_support(terms(a.into().0, b.into().0, -1.0)?)
}

/// The sum of two bodies that have a [`polytope`](Shape::polytope), as a hull with the sum of their margins.
pub fn explicit_sum<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
) -> Result<Shape<D>> {
    as_hull(terms(a.into().0, b.into().0, 1.0)?)
}

/// As [`explicit_sum`], of the points a − b.
pub fn explicit_difference<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
) -> Result<Shape<D>> {
    as_hull(terms(a.into().0, b.into().0, -1.0)?)
}

/// An operand: a shape, posed and then multiplied by a sign.
struct Term {
    convex: Convex,
    pose: Isometry,
    sign: f64,
}

fn terms(a: Placed, b: Placed, sign: f64) -> Result<[Term; 2]> {
    let term = |body: Placed, sign| {
        Ok(Term { convex: body.convex("a Minkowski sum or difference")?.clone(), pose: body.pose, sign })
    };
    Ok([term(a, 1.0)?, term(b, sign)?])
}

impl Term {
    fn place(&self, point: Vec3) -> Vec3 {
        self.pose.apply(point) * self.sign
    }

    fn support(&self, direction: Vec3) -> Vec3 {
        self.place(self.convex.core.farthest(self.pose.unrotate(direction * self.sign)).0)
    }

    /// The shape's own reach, and once more its extent, which pays for rotating and adding its points.
    fn reach(&self) -> f64 {
        self.convex.reach + norm(self.pose.translation) + norm(self.convex.center.abs() + self.convex.half)
    }

    fn terms_and_nesting(&self) -> (usize, usize) {
        if let Core::Custom(custom) = &self.convex.core { (custom.terms, custom.nesting) } else { (1, 0) }
    }
}

fn by_support<const D: usize>([a, b]: [Term; 2]) -> Result<Shape<D>> {
    let (of_a, of_b) = (a.terms_and_nesting(), b.terms_and_nesting());
    let (terms, nesting) = (of_a.0 + of_b.0, of_a.1.max(of_b.1) + 1);
    check_count("levels of Minkowski sums", nesting, 1, MAX_NESTING)?;
    check_count("terms of a Minkowski sum", terms, 1, MAX_TERMS)?;
    let (reach, margin) = (a.reach() + b.reach(), a.convex.radius + b.convex.radius);
    let curved = a.convex.is_curved() || b.convex.is_curved();
    let support = Box::new(move |direction| a.support(direction) + b.support(direction));
    let core = Convex::new(Core::Custom(Arc::new(Custom { support, curved, terms, nesting })));
    check_point("the Minkowski sum", (core.center.abs() + core.half).to_array())?;
    Shape(Geometry::Convex(Convex { reach: reach.max(core.reach), ..core })).with_margin(margin)
}

fn as_hull<const D: usize>([a, b]: [Term; 2]) -> Result<Shape<D>> {
    let posed = |term: &Term| {
        let needs = "shapes with flat sides, which may have margins";
        let corners = corners(&term.convex).ok_or(error::wrong_shape("an explicit sum", needs))?;
        let checked = |corner| check_point("a posed vertex", term.place(corner).to_array());
        corners.into_iter().map(checked).collect::<Result<Vec<_>>>()
    };
    let (of_a, of_b) = (posed(&a)?, posed(&b)?);
    let points = if D == 2 { explicit::merge_edges(&of_a, &of_b) } else { explicit::grow(&of_a, &of_b)? };
    points.iter().try_for_each(|&point| explicit::in_range(point).map(drop))?;
    Shape::hull_of(&points)?.with_margin(a.convex.radius + b.convex.radius)
}
