//! Parry's convex shapes and poses as styk's. `None` is for what styk has not got, or refuses.

use styk::{Body, Shape};

use super::parry::math::{Pose, Real, Vector};
use super::parry::shape::{Shape as ParryShape, TypedShape};
use crate::hulls::Hulls;

pub(super) fn widened(vector: Vector) -> [f64; 3] {
    vector.to_array().map(f64::from)
}

pub(super) fn narrowed(vector: [f64; 3]) -> Vector {
    Vector::from_array(vector.map(|x| x as Real))
}

#[derive(Clone)]
pub(super) struct Twin {
    pub shape: Shape,
    /// Its axis is z, where parry's is y.
    is_turned: bool,
}

impl From<Shape> for Twin {
    fn from(shape: Shape) -> Self {
        Self { shape, is_turned: false }
    }
}

impl Twin {
    /// Of a convex shape or a half-space.
    pub fn new(shape: &dyn ParryShape, hulls: &Hulls) -> Option<Self> {
        let (core, margin) = match shape.as_typed_shape() {
            TypedShape::RoundCuboid(it) => (TypedShape::Cuboid(&it.inner_shape), it.border_radius),
            TypedShape::RoundTriangle(it) => (TypedShape::Triangle(&it.inner_shape), it.border_radius),
            TypedShape::RoundCylinder(it) => (TypedShape::Cylinder(&it.inner_shape), it.border_radius),
            TypedShape::RoundCone(it) => (TypedShape::Cone(&it.inner_shape), it.border_radius),
            TypedShape::RoundConvexPolyhedron(it) => {
                (TypedShape::ConvexPolyhedron(&it.inner_shape), it.border_radius)
            }
            TypedShape::Capsule(it) => (TypedShape::Segment(&it.segment), it.radius),
            plain => (plain, 0.0),
        };
        let shape = match core {
            TypedShape::Ball(it) => Shape::ball(it.radius.into()),
            TypedShape::Cuboid(it) => Shape::cuboid(widened(it.half_extents)),
            // This has more closed forms than a segment in general.
            TypedShape::Segment(it)
                if it.a == -it.b && it.b.abs().element_sum() == it.b.abs().max_element() =>
            {
                Shape::cuboid(widened(it.b.abs()))
            }
            TypedShape::Segment(it) => Shape::segment(widened(it.a), widened(it.b)),
            TypedShape::Triangle(it) => Shape::triangle(widened(it.a), widened(it.b), widened(it.c)),
            TypedShape::Cylinder(it) => Shape::cylinder(it.radius.into(), it.half_height.into()),
            TypedShape::Cone(it) => Shape::cone(it.radius.into(), it.half_height.into()),
            TypedShape::HalfSpace(it) => Shape::half_space(widened(it.normal)),
            TypedShape::ConvexPolyhedron(it) => Ok(hulls.get(it.points(), |&point| widened(point))?),
            _ => return None,
        };
        let shape = if margin == 0.0 { shape.ok()? } else { shape.ok()?.with_margin(margin.into()).ok()? };
        Some(Self { shape, is_turned: matches!(core, TypedShape::Cylinder(_) | TypedShape::Cone(_)) })
    }

    /// Where it must be to stand for parry's shape at `pose`.
    pub fn pose(&self, pose: &Pose) -> Option<styk::Pose> {
        let [x, y, z, w] = pose.rotation.to_array().map(f64::from);
        // The product with the quarter turn (-1, 0, 0, 1), which takes z to y.
        let quaternion = if self.is_turned { [x - w, y - z, z + y, w + x] } else { [x, y, z, w] };
        styk::Pose::from_quaternion_xyzw(widened(pose.translation), quaternion).ok()
    }

    pub fn at(&self, pose: &Pose) -> Option<Body<'_>> {
        Some(self.shape.at(self.pose(pose)?))
    }

    #[inline]
    pub fn at_origin(&self) -> Option<Body<'_>> {
        if self.is_turned { self.at(&Pose::IDENTITY) } else { Some(Body::from(&self.shape)) }
    }

    /// The longest side of its box.
    pub fn size(&self) -> f64 {
        let longest =
            |[low, high]: [[f64; 3]; 2]| (0..3).map(|axis| high[axis] - low[axis]).fold(0.0, f64::max);
        self.shape.local_bounds().map_or(f64::INFINITY, longest)
    }
}
