//! One oriented box in double precision. Its callers allow for rounding.

use super::Block;
use crate::math::simd::LANES;
use crate::math::{Aabb, Isometry, Mat3, Vec3, max, max_norm, unit};

/// Jacobi's method converges quadratically; this many sweeps reach rounding.
const JACOBI_SWEEPS: usize = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct OrientedBox {
    pub center: Vec3,
    pub axes: [Vec3; 3],
    pub half: Vec3,
}

impl OrientedBox {
    /// Along the principal axes of at least one point, or the coordinate axes if those fit better.
    /// Points in the plane z = 0 keep z as the last axis.
    pub fn fit(points: &[Vec3]) -> Self {
        let [aligned, turned] = [Vec3::AXES, principal_axes(points)].map(|axes| Self::along(axes, points));
        if turned.area() < aligned.area() { turned } else { aligned }
    }

    pub fn along(axes: [Vec3; 3], points: &[Vec3]) -> Self {
        let pose = Isometry { rotation: Mat3::from_cols(axes[0], axes[1], axes[2]), translation: points[0] };
        let local = Aabb::of(points.iter().map(|&point| pose.unapply(point)));
        Self { center: pose.apply(local.center()), axes, half: local.half() }
    }

    /// In proportion to the surface area, with a trace of the length to compare boxes that are lines.
    fn area(&self) -> f64 {
        let Vec3 { x, y, z } = self.half + 1e-9 * self.half.max_element();
        x * y + y * z + z * x
    }

    pub fn corners(self) -> impl Iterator<Item = Vec3> {
        (0..8).map(move |corner| {
            let side =
                |axis: usize| self.axes[axis] * self.half[axis] * f64::from((corner >> axis & 1) * 2 - 1);
            self.center + (side(0) + side(1) + side(2))
        })
    }

    pub fn moved(&self, pose: &Isometry) -> Self {
        Self {
            center: pose.apply(self.center),
            axes: self.axes.map(|axis| pose.rotate(axis)),
            half: self.half,
        }
    }

    /// The gap along a unit direction. Whatever the direction, the distance is no less.
    #[inline]
    pub fn gap_along(&self, other: &Self, direction: Vec3) -> f64 {
        let reach = |Self { axes: [x, y, z], half, .. }: &Self| {
            Vec3::new(x.dot(direction), y.dot(direction), z.dot(direction)).abs().dot(*half)
        };
        (other.center - self.center).dot(direction).abs() - (reach(self) + reach(other))
    }

    /// The greatest gap along the six face normals and the line of centres.
    pub fn distance_bound(&self, other: &Self) -> f64 {
        let centers = unit(other.center - self.center).unwrap_or(Vec3::X);
        let ([a, b, c], [p, q, r]) = (self.axes, other.axes);
        [centers, a, b, c, p, q, r]
            .into_iter()
            .fold(f64::MIN, |gap, axis| max(gap, self.gap_along(other, axis)))
    }

    /// The greatest gap along the nine directions across an edge of each.
    pub fn edge_gap(&self, other: &Self) -> f64 {
        let across =
            self.axes.iter().flat_map(|own| other.axes.iter().filter_map(|&axis| unit(own.cross(axis))));
        across.fold(f64::MIN, |gap, axis| max(gap, self.gap_along(other, axis)))
    }
}

impl Block for [OrientedBox; LANES] {
    fn girth(&self, lane: usize) -> f32 {
        self[lane].half.element_sum() as f32
    }
}

/// The eigenvectors of the covariance, by Jacobi's method.
fn principal_axes(points: &[Vec3]) -> [Vec3; 3] {
    let mean = points[0] + points.iter().map(|&point| point - points[0]).sum::<Vec3>() / points.len() as f64;
    let size = points.iter().fold(f64::MIN_POSITIVE, |size, &point| max(size, max_norm(point - mean)));
    let outer = |v: Vec3| Mat3::from_cols(v * v.x, v * v.y, v * v.z);
    let covariance: Mat3 = points.iter().map(|&point| outer((point - mean) / size)).sum();
    let mut axes = Vec3::AXES;
    for (p, q) in [(0, 1), (1, 2), (2, 0)].into_iter().cycle().take(3 * JACOBI_SWEEPS) {
        let (own, other) = (covariance * axes[p], covariance * axes[q]);
        let (between, difference) = (own.dot(axes[q]), 0.5 * (other.dot(axes[q]) - own.dot(axes[p])));
        let root = (difference * difference + between * between).sqrt();
        if root > 0.0 {
            let tan = between / (difference + root.copysign(difference));
            let cos = 1.0 / (tan * tan + 1.0).sqrt();
            (axes[p], axes[q]) = ((axes[p] - axes[q] * tan) * cos, (axes[p] * tan + axes[q]) * cos);
        }
    }
    let x = axes[0].normalize();
    let y = (axes[1] - x * x.dot(axes[1])).normalize();
    [x, y, x.cross(y)]
}
