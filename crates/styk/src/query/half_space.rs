//! A half-space against a convex shape or another half-space.

use crate::convex::Gap;
use crate::math::{Isometry, PARALLEL, Vec3, max_norm, rounding};
use crate::shape::{Class, HalfSpace, Placed};

/// The signed gap, in the world. `other` comes after a half-space in the order of classes.
pub(super) fn gap(own: &HalfSpace, pose: &Isometry, other: &Placed) -> Gap {
    let (normal, offset) = (pose.rotate(own.normal), other.pose.translation - pose.translation);
    let error = rounding(max_norm(offset) + own.offset + other.class.reach());
    let lowest = match other.class {
        Class::Convex(convex) => {
            other.pose.rotate(convex.core.farthest(-other.pose.unrotate(normal)).0) - normal * convex.radius
        }
        Class::HalfSpace(half_space) => {
            let other_normal = other.pose.rotate(half_space.normal);
            let on_boundary = other_normal * half_space.offset;
            if max_norm(other_normal + normal) > PARALLEL {
                let height = normal.dot(offset + on_boundary) - own.offset;
                let point = common_point(other.pose.translation + on_boundary, height, normal, other_normal);
                return Gap::new(0.0, 0.0, point, normal);
            }
            on_boundary
        }
        _ => unreachable!("composites come before half-spaces"),
    };
    let distance = normal.dot(offset + lowest) - own.offset;
    Gap::new(distance, error, other.pose.translation + lowest - normal * distance, normal)
}

/// Half-spaces that do not face each other squarely always meet, and no translation parts them.
/// Going against the sum of their normals leads deeper into both.
fn common_point(on_other: Vec3, height: f64, normal: Vec3, other_normal: Vec3) -> Vec3 {
    let sum = normal + other_normal;
    on_other - sum * (2.0 * height.max(0.0) / sum.length_squared())
}
