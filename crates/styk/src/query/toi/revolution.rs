//! Two meshes that turn about one axis, such as a shaft in its bush.
//!
//! Every facet of one passes every facet of the other, which no search of pairs can afford. But a turn changes no
//! point's radius or height, so each triangle stays in a rectangle of those, and rectangles that are apart never meet.

use super::relative_motion::{Margins, RelativeMotion};
use crate::bvh::BoxTree;
use crate::math::{Aabb, Isometry, Vec3, min, unit};
use crate::mesh::Surface;
use crate::primitive::ClosestPoint;

/// Whether the meshes, posed from their pivots, are proven to stay apart by their rectangles about the faster one's axis.
pub(super) fn stay_apart(
    meshes: [(&Surface, &Isometry); 2],
    motion: &RelativeMotion,
    margins: &Margins,
    until: f64,
) -> bool {
    let faster = usize::from(motion.spins[1].length_squared() > motion.spins[0].length_squared());
    let Some(axis) = unit(motion.spins[faster]) else { return false };
    let (off_axis, origin) = (|vector: Vec3| axis.cross(vector).length(), motion.pivot(faster, 0.0));
    // The other mesh strays from a turn about the axis by its tilt, its own pivot and the translation.
    let (spin, (slower, pose)) = (motion.spins[1 - faster], meshes[1 - faster]);
    let tilt = off_axis(spin) * until * (pose.translation.length() + slower.extent.reach);
    let orbit = if spin == Vec3::ZERO { 0.0 } else { 2.0 * off_axis(motion.offset) };
    let apart = margins.clearance + margins.tolerance(until) + tilt;
    let slide = 0.5 * axis.dot(motion.velocity) * until;
    let padding = Vec3::new(apart + orbit + off_axis(motion.velocity) * until, apart + slide.abs(), 1.0);
    let (x, y) = axis.any_orthonormal_pair();
    let rectangles = |side: usize| {
        let (surface, pose) = meshes[side];
        (0..surface.triangles.len() as u32).map(move |number| {
            let corners =
                surface.triangle(number).map(|at| pose.apply(at) + (motion.pivot(side, 0.0) - origin));
            rectangle(corners.map(|at| Vec3::new(x.dot(at), y.dot(at), axis.dot(at))))
        })
    };
    let own = Vec::from_iter(rectangles(0));
    let tree = BoxTree::new((0..).zip(own.iter().copied()));
    rectangles(1).all(|other| {
        let swept = Aabb::around(other.center() + Vec3::Y * slide, other.half() + padding);
        !tree.find(|_, node| node.bounds.meets(&swept)).any(|number| own[number as usize].meets(&swept))
    })
}

/// The range of a triangle's distances from the z axis as x, and that of its heights as y.
fn rectangle(corners: [Vec3; 3]) -> Aabb {
    let [a, b, c] = corners.map(|corner| corner.with_z(0.0));
    let sides = [(a, b), (b, c), (c, a)];
    let turns = Vec3::from(sides.map(|(from, to)| from.cross(to).z));
    let nearest = sides.map(|(from, to)| ClosestPoint::on_segment(Vec3::ZERO, from, to).distance);
    // A triangle that is edge-on has no turns to speak of, and is as near as its sides.
    let surrounds = (turns.min_element() >= 0.0 || turns.max_element() <= 0.0)
        && a.dot(b).min(b.dot(c)).min(c.dot(a)) <= 0.0;
    let bounds = Aabb::of(corners.map(|corner| Vec3::new(corner.truncate().length(), corner.z, 0.0)));
    Aabb {
        low: bounds.low.with_x(if surrounds { 0.0 } else { nearest.into_iter().fold(bounds.low.x, min) }),
        ..bounds
    }
}
