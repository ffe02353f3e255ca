//! The volume of an interference. Curved convex shapes are tessellated for it.

use crate::math::Vec3;
use crate::shape::{Class, Geometry, HalfSpace, Mesh, Placed, Shape};
use crate::solid::common_volume;

pub(super) fn common(pieces: [Placed; 2]) -> f64 {
    let made = [0, 1].map(|side| tessellated(&pieces[side], &pieces[1 - side]));
    let solids =
        [0, 1].map(|side| made[side].as_ref().map(|mesh| &**mesh.shared).or(pieces[side].class.solid()));
    let [Some(a), Some(b)] = solids else { return 0.0 };
    common_volume(a.prepared(), b.prepared(), &pieces[0].pose.relative(&pieces[1].pose))
}

/// That of a bounded piece, as what it shares with a half-space that holds it.
pub(super) fn own(piece: Placed) -> f64 {
    let all = HalfSpace { normal: Vec3::Z, offset: 4.0 * piece.class.reach() };
    common([piece, Placed { class: Class::HalfSpace(&all), ..piece }])
}

/// A convex piece as a mesh, or as much of a half-space as the `other` piece can reach.
pub(super) fn tessellated(piece: &Placed, other: &Placed) -> Option<Mesh> {
    let shape = match piece.class {
        Class::Convex(convex) => Shape(Geometry::Convex(convex.clone())),
        Class::HalfSpace(half_space) => {
            let (bounds, pose) = (other.class.bounds()?, piece.pose.relative(&other.pose));
            let (center, radius) = (pose.apply(bounds.center), 1.5 * (bounds.half.length() + bounds.radius));
            let (up, (u, v)) = (half_space.normal, half_space.normal.any_orthonormal_pair());
            let top = (half_space.offset - up.dot(center)).min(radius);
            let corners = [u + v, u - v, v - u, -u - v].map(|corner| center + corner * radius);
            Shape::hull([top, top.min(0.0) - radius].into_iter().flat_map(|z| corners.map(|it| it + up * z)))
                .ok()?
        }
        _ => return None,
    };
    shape.tessellated(0.0).ok()
}
