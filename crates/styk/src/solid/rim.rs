//! The edges of a surface's holes, and their share of its winding number.
//!
//! Strips from the rim to infinity, against a ray's direction, close the surface and miss the ray. So
//! the generalised winding number (Jacobson, Kavan and Sorkine-Hornung, 2013) is the ray's count of
//! crossings less the solid angle of the strips.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::crossings::AxisRay;
use crate::bvh::BoxTree;
use crate::math::{Aabb, Vec2, Vec3, max, max_norm, min};
use crate::primitive::ClosestPoint;

/// A sine or a cosine above this share of its terms has its sign, and is off by under 1e-6 of itself.
const CLEAR: f64 = 1e-8;

/// A bound on the error of [`rough_atan2`], with room for that of its arguments.
const ROUGH_ANGLE: f64 = 2e-5;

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

    /// The same, several times sooner, and a bound on its error. It is `None` if the ray passes too near to an edge.
    pub fn rough_winding(&self, ray: &AxisRay) -> Option<(f64, f64)> {
        let project = |point: Vec3| {
            let offset = point - ray.origin;
            let length = offset.length();
            (ray.across(offset), length - ray.along(offset), length)
        };
        let (mut sum, mut is_sure) = (0.0, true);
        for &[a, b] in &self.edges {
            let ((p, p_weight, p_length), (q, q_weight, q_length)) = (project(a), project(b));
            let (sine, cosine, scale) = (p.perp_dot(q), p_weight * q_weight + p.dot(q), p_length * q_length);
            is_sure &= (max(sine.abs(), cosine) > CLEAR * scale) & (scale > 1e-200) & (scale < 1e200);
            sum += rough_atan2(sine, cosine);
        }
        is_sure.then_some((sum / -TAU, self.edges.len() as f64 * ROUGH_ANGLE / TAU + 1e-9))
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

/// By formula 4.4.47 of Abramowitz and Stegun. The arguments are not both 0.
#[inline(always)]
fn rough_atan2(y: f64, x: f64) -> f64 {
    let (rise, run) = (y.abs(), x.abs());
    let ratio = min(rise, run) / max(rise, run);
    let square = ratio * ratio;
    let terms = [-0.085_133_0, 0.180_141_0, -0.330_299_5, 0.999_866_0];
    let angle = ratio * terms.iter().fold(0.020_835_1, |sum, term| sum * square + term);
    // Each step mirrors the angle, without a branch.
    let angle = FRAC_PI_2 / 2.0 - (FRAC_PI_2 / 2.0 - angle).copysign(run - rise);
    (FRAC_PI_2 - (FRAC_PI_2 - angle).copysign(x)).copysign(y)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rough_winding_number_is_within_its_bound() {
        let point = |seed: f64| Vec3::from([1.0, 2.3, 5.9].map(|rate| libm::sin(seed * rate)));
        let mut answered = 0;
        for seed in (0..3000).map(f64::from) {
            // Points of a grid put edges on the ray and along it.
            let place =
                |at: f64| if seed < 1500.0 { point(seed + at) } else { (point(seed + at) * 2.0).round() };
            let rim = Rim::new(vec![[place(0.7), place(1.9)]]);
            let ray = AxisRay::new(place(4.1), seed as usize % 3, libm::cos(seed).signum());
            if let Some((rough, error)) = rim.rough_winding(&ray) {
                assert!((rough - rim.winding(&ray)).abs() <= error, "{seed}");
                answered += 1;
            }
        }
        assert!(answered > 2500);
    }
}
