//! A shape's kind and sizes.

use super::compound::Members;
use super::{Geometry, GridShape, HalfSpace, Shape};
use crate::convex::{Convex, Core};
use crate::math::{Vec3, lower};

/// What a [`Shape`] is, with the sizes that its constructor takes. `margin` is what it was grown by.
///
/// It tells the set of points, however that was made: a grown point is a ball, and a convex polygon a hull.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the constructors say what these are")]
pub enum Kind<const D: usize = 3> {
    Point,
    Ball {
        radius: f64,
    },
    Capsule {
        radius: f64,
        half_height: f64,
    },
    Segment {
        points: [[f64; D]; 2],
        margin: f64,
    },
    Triangle {
        points: [[f64; D]; 3],
        margin: f64,
    },
    Cuboid {
        half_extents: [f64; D],
        margin: f64,
    },
    Cylinder {
        radius: f64,
        half_height: f64,
        margin: f64,
    },
    Cone {
        radius: f64,
        half_height: f64,
        margin: f64,
    },
    Ellipsoid {
        radii: [f64; D],
        margin: f64,
    },
    HalfSpace {
        normal: [f64; D],
        margin: f64,
    },
    /// See [`Shape::polytope`].
    Hull {
        margin: f64,
    },
    /// One of your own, a Minkowski sum, or a round shape that was scaled unevenly.
    Support {
        margin: f64,
    },
    /// See [`Shape::as_mesh`].
    Mesh,
    /// A concave one. Its points are the vertices of [`Shape::as_mesh`].
    Polygon,
    /// Its points are the vertices of [`Shape::as_mesh`].
    Polyline,
    Field,
    /// See [`Shape::compound_parts`].
    Compound,
    /// See [`Shape::cloud_points`].
    PointCloud {
        radius: f64,
    },
    /// See [`Shape::as_height_field`].
    HeightField,
    /// See [`Shape::as_voxels`].
    Voxels {
        size: f64,
    },
}

impl<const D: usize> Shape<D> {
    /// Its kind and sizes.
    ///
    /// ```
    /// use styk::{Kind, Shape};
    ///
    /// assert_eq!(Shape::<3>::capsule(0.5, 2.0)?.kind(), Kind::Capsule { radius: 0.5, half_height: 2.0 });
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn kind(&self) -> Kind<D> {
        match &self.0 {
            Geometry::Convex(convex) => of_convex(convex),
            &Geometry::HalfSpace(HalfSpace { normal, offset }) => {
                Kind::HalfSpace { normal: lower(normal), margin: offset }
            }
            Geometry::Mesh(_) if D == 3 => Kind::Mesh,
            Geometry::Mesh(mesh) if mesh.triangles()[0][1] == mesh.triangles()[0][2] => Kind::Polyline,
            Geometry::Mesh(_) => Kind::Polygon,
            Geometry::Field(_) => Kind::Field,
            Geometry::Compound(compound) => match &compound.parts {
                Members::Listed(_) => Kind::Compound,
                Members::Copies(each, _) => Kind::PointCloud { radius: each.radius },
            },
            Geometry::Grid(grid) => match &**grid {
                GridShape::HeightField(_) => Kind::HeightField,
                GridShape::Voxels(voxels) => Kind::Voxels { size: voxels.size() },
            },
        }
    }
}

fn of_convex<const D: usize>(convex: &Convex) -> Kind<D> {
    let margin = convex.radius;
    match convex.core {
        Core::Point if margin == 0.0 => Kind::Point,
        Core::Point => Kind::Ball { radius: margin },
        Core::Cuboid(half) if half == Vec3::AXES[D - 1] * half[D - 1] => {
            Kind::Capsule { radius: margin, half_height: half[D - 1] }
        }
        Core::Cuboid(half) => Kind::Cuboid { half_extents: lower(half), margin },
        Core::Triangle([a, b, c]) if b == c => Kind::Segment { points: [a, b].map(lower), margin },
        Core::Triangle(corners) => Kind::Triangle { points: corners.map(lower), margin },
        Core::Hull(_) | Core::Prism { .. } => Kind::Hull { margin },
        Core::Cylinder { radius, half_height } => Kind::Cylinder { radius, half_height, margin },
        Core::Cone { radius, half_height } => Kind::Cone { radius, half_height, margin },
        Core::Ellipsoid { proportions, largest } => {
            Kind::Ellipsoid { radii: lower(proportions * largest), margin }
        }
        Core::Custom(_) => Kind::Support { margin },
    }
}
