//! The edges of a surface's holes, and their share of its winding number.
//!
//! Strips from the rim to infinity, against a ray's direction, close the surface and miss the ray. So
//! the generalised winding number (Jacobson, Kavan and Sorkine-Hornung, 2013) is the ray's count of
//! crossings less the solid angle of the strips.

use std::f64::consts::{PI, TAU};

use super::crossings::AxisRay;
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec2, Vec3, max_norm, min};
use crate::primitive::ClosestPoint;

/// Directed edges, each as often as the weighted triangles leave it unmatched.
pub(super) struct Rim {
    edges: Vec<[Vec3; 2]>,
    tree: BoxTree,
    /// The length of the edges under each node.
    lengths: Vec<f64>,
}

impl Rim {
    pub fn new(edges: Vec<[Vec3; 2]>) -> Self {
        let tree = BoxTree::new((0..).zip(edges.iter().map(|&edge| Aabb::of(edge))));
        let length = |&edge: &u32| edges[edge as usize][0].distance(edges[edge as usize][1]);
        let lengths = tree.nodes.iter().map(|node| tree.items(node).iter().map(length).sum()).collect();
        Self { edges, tree, lengths }
    }

    /// What must be added to the crossings of a ray that starts on no triangle.
    #[inline]
    pub fn winding(&self, ray: &AxisRay) -> f64 {
        self.edges.iter().map(|&edge| half_angle(ray, edge)).sum::<f64>() / -TAU
    }

    /// A bound on the gradient of the winding number in a ball. By Biot and Savart's law, an edge adds
    /// at most the integral of 1 / 4πr² along it.
    pub fn steepest_slope(&self, center: Vec3, radius: f64) -> f64 {
        let mut far = 0.0;
        let near = self.tree.find(|number, node| {
            let gap = center.distance(center.max(node.bounds.low).min(node.bounds.high)) - radius;
            let is_far = gap > node.bounds.girth();
            far += if is_far { self.lengths[number] / gap / gap } else { 0.0 };
            !is_far
        });
        let slope = |[a, b]: [Vec3; 2]| match ClosestPoint::on_segment(center, a, b).distance - radius {
            gap if gap > 0.0 => min(a.distance(b) / gap, 4.0) / gap,
            _ => f64::INFINITY,
        };
        (near.map(|edge| slope(self.edges[edge as usize])).sum::<f64>() + far) / (4.0 * PI)
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.edges[..]) + self.tree.memory_bytes() + size_of_val(&self.lengths[..])
    }
}

/// Half the solid angle of an edge's strip. It jumps where the ray passes the edge, so its sign comes
/// from the test that counts the crossings.
fn half_angle(ray: &AxisRay, [a, b]: [Vec3; 2]) -> f64 {
    let ((p, p_weight), (q, q_weight)) = (stereographic(ray, a), stereographic(ray, b));
    let side = ray.side_of(ray.across(a), ray.across(b));
    f64::from(side) * libm::atan2(p.perp_dot(q).abs(), p_weight * q_weight + p.dot(q))
}

/// The direction to a point, projected from that of the ray, in homogeneous coordinates.
fn stereographic(ray: &AxisRay, point: Vec3) -> (Vec2, f64) {
    let offset = (point - ray.origin) / max_norm(point - ray.origin);
    let (ahead, across, length) = (ray.along(offset), ray.across(offset), offset.length());
    match across.abs().max_element() {
        _ if ahead <= 0.0 => (across, length - ahead),
        0.0 => (Vec2::NEG_X, 0.0),
        size => (across / size, (across / size).dot(across) / (length + ahead)),
    }
}
