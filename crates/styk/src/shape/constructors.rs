//! Every way to make a [`Shape`].
//!
//! Listed points are local coordinates, never recentred. Other shapes are centred on the local origin.

use std::sync::Arc;

use super::{Compound, Geometry, HalfSpace, Mesh, Shape};
use crate::convex::{Convex, Core, Custom, Hull};
use crate::error::{self, Error, Result, check_count, check_length};
use crate::math::{Pose, Vec3, check_lengths, check_point, check_points, lift, lower, max_norm, unit};
use crate::mesh::MAX_TRIANGLES;
use crate::primitive::polygon::{OutlineFault, is_convex, triangulate};

impl<const D: usize> Shape<D> {
    /// The local origin.
    pub fn point() -> Self {
        Self(Geometry::Convex(Convex::point()))
    }

    /// A segment, which may have no length.
    pub fn segment(a: impl Into<[f64; D]>, b: impl Into<[f64; D]>) -> Result<Self> {
        let b = b.into();
        Self::triangle(a, b, b)
    }

    /// A filled triangle, which may have no area.
    pub fn triangle(a: impl Into<[f64; D]>, b: impl Into<[f64; D]>, c: impl Into<[f64; D]>) -> Result<Self> {
        let corner = |index: usize, point| check_point(("point", index), point);
        let corners = [corner(0, a.into())?, corner(1, b.into())?, corner(2, c.into())?];
        Ok(Self(Geometry::Convex(Convex::triangle(corners))))
    }

    /// A solid sphere, or in 2D a disc.
    #[doc(alias("sphere", "circle"))]
    pub fn ball(radius: f64) -> Result<Self> {
        Self::point().with_margin(check_length("radius", radius)?)
    }

    /// A solid box, or in 2D a rectangle, that reaches `half_extents` each way.
    #[doc(alias = "box")]
    pub fn cuboid(half_extents: impl Into<[f64; D]>) -> Result<Self> {
        Ok(Self(Geometry::Convex(Convex::cuboid(check_lengths("half_extents", half_extents.into())?))))
    }

    /// All points within `radius` of a segment that reaches `half_height` each way along z (in 2D, y).
    pub fn capsule(radius: f64, half_height: f64) -> Result<Self> {
        let mut half = [0.0; D];
        half[D - 1] = check_length("half_height", half_height)?;
        Self::cuboid(half)?.with_margin(check_length("radius", radius)?)
    }

    /// The convex hull of one or more points, in any order. They may be repeated, flat or collinear.
    pub fn hull(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self> {
        Self::hull_of(&check_points(points)?)
    }

    /// The points x with `normal`·x ≤ 0.
    pub fn half_space(normal: impl Into<[f64; D]>) -> Result<Self> {
        let normal = unit(check_point("normal", normal.into())?).ok_or(error::zero("normal"))?;
        Ok(Self(Geometry::HalfSpace(HalfSpace { normal, offset: 0.0 })))
    }

    /// The union of one or more posed shapes of any kind. Answers number them in this order, from 0.
    pub fn compound(parts: impl IntoIterator<Item = (Self, Pose<D>)>) -> Result<Self> {
        let parts = parts.into_iter().map(|(shape, pose)| (shape.0, pose.isometry())).collect();
        Ok(Self(Geometry::Compound(Arc::new(Compound::new(parts)?))))
    }

    /// A convex shape of your own, from a function that gives a farthest point along a unit direction.
    ///
    /// It counts as curved. Bounds hold as far as the function is right to a few ulps; a point that is
    /// NaN, or outside the box that the axis directions give, is moved into that box.
    ///
    /// ```
    /// use styk::{Pose, Shape};
    ///
    /// // An ellipse with the radii 2 and 1.
    /// let ellipse = Shape::from_support(|[x, y]| [4.0 * x, y].map(|c| c / f64::hypot(2.0 * x, y)))?;
    /// let gap = styk::distance(&ellipse, Shape::point().at(Pose::at([5.0, 0.0])?));
    /// assert!((gap.distance - 3.0).abs() < 1e-6);
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn from_support(support: impl Fn([f64; D]) -> [f64; D] + Send + Sync + 'static) -> Result<Self> {
        let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        for direction in Vec3::AXES[..D].iter().flat_map(|&axis| [axis, -axis]) {
            let point = check_point("support point", support(lower(direction)))?;
            (low, high) = (low.min(point), high.max(point));
        }
        let support = move |direction: Vec3| {
            let in_plane = if D == 2 { unit(direction.with_z(0.0)).unwrap_or(Vec3::X) } else { direction };
            let point = lift(support(lower(in_plane)));
            Vec3::from_array([0, 1, 2].map(|axis| point[axis].max(low[axis]).min(high[axis])))
        };
        Ok(Self::of_core(Core::Custom(Arc::new(Custom {
            support: Box::new(support),
            curved: true,
            terms: 1,
            nesting: 0,
        }))))
    }

    pub(crate) fn hull_of(points: &[Vec3]) -> Result<Self> {
        check_count("points", points.len(), 1, MAX_TRIANGLES)?;
        Ok(Self::of_core(Core::Hull(Arc::new(Hull::new(points, D == 2)))))
    }

    pub(crate) fn of_core(core: Core) -> Self {
        Self(Geometry::Convex(Convex::new(core)))
    }
}

impl Shape<3> {
    /// A solid cylinder that reaches `half_height` each way along z.
    pub fn cylinder(radius: f64, half_height: f64) -> Result<Self> {
        let (radius, half_height) =
            (check_length("radius", radius)?, check_length("half_height", half_height)?);
        Ok(Self::of_core(Core::Cylinder { radius, half_height }))
    }

    /// A solid cone with its base at z = −`half_height` and its apex at z = `half_height`.
    pub fn cone(radius: f64, half_height: f64) -> Result<Self> {
        let (radius, half_height) =
            (check_length("radius", radius)?, check_length("half_height", half_height)?);
        Ok(Self::of_core(Core::Cone { radius, half_height }))
    }

    /// A solid ellipsoid with these radii along x, y and z.
    pub fn ellipsoid(radii: impl Into<[f64; 3]>) -> Result<Self> {
        let radii = check_lengths("radii", radii.into())?;
        let largest = max_norm(radii);
        if radii == Vec3::splat(largest) {
            return Self::ball(largest);
        }
        Ok(Self::of_core(Core::Ellipsoid { proportions: radii / largest, largest }))
    }
}

impl Shape<2> {
    /// A filled outline, convex or not, in either winding. It must not cross or touch itself.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<[f64; 2]>>) -> Result<Self> {
        let points = check_points(points)?;
        check_count("points", points.len(), 3, MAX_TRIANGLES)?;
        let outline: Vec<_> = points.iter().map(|point| point.truncate()).collect();
        if is_convex(&outline) {
            return Self::hull_of(&points);
        }
        let triangles = triangulate(&outline).map_err(|fault| match fault {
            OutlineFault::NoArea => Error::NoArea,
            OutlineFault::MeetsItself { edge } => error::not_simple(edge as usize),
        })?;
        Self::flat_mesh(&points, triangles)
    }

    /// The segments from each point to the next. Answers number them in this order, from 0.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<[f64; 2]>>) -> Result<Self> {
        let points = check_points(points)?;
        check_count("points", points.len(), 2, MAX_TRIANGLES)?;
        Self::flat_mesh(&points, (1..points.len() as u32).map(|end| [end - 1, end, end]).collect())
    }

    fn flat_mesh(points: &[Vec3], triangles: Vec<[u32; 3]>) -> Result<Self> {
        Ok(Self(Geometry::Mesh(Mesh::new(points.iter().map(Vec3::to_array).collect(), triangles)?)))
    }
}
