//! The separating axis test for two cuboids, which may be flat or mere segments.
//!
//! The faces of their Minkowski difference have the 15 normals tested here, so the greatest
//! separation is minus the depth if they overlap, and a lower bound on the distance if not.

use super::{Answer, start_from};
use crate::convex::{Gap, Pair};
use crate::math::simd::*;
use crate::math::{Mat3, Triple, Vec3, max_norm};

/// Edges whose cross product has a squared length below this are parallel, and span no face.
const PARALLEL_SQUARED: f64 = 1e-200;

/// Axes come in groups of three. Groups 0 to 2 are an edge of a along that axis, crossed with b's edges.
const FACES_OF_A: usize = 3;
const FACES_OF_B: usize = 4;

#[derive(Clone, Copy)]
pub struct Axis {
    pub separation: f64,
    group: usize,
    /// The axis of the face, or of b's edge.
    lane: usize,
}

impl Axis {
    /// The unit direction from a to b.
    #[inline(always)]
    pub fn normal(&self, pair: &Pair) -> Vec3 {
        let of_b = pair.pose.rotation.col(self.lane);
        let (axis, scale) = match self.group {
            FACES_OF_A => (Vec3::AXES[self.lane], 1.0),
            FACES_OF_B => (of_b, 1.0),
            group => {
                let axis = Vec3::AXES[group].cross(of_b);
                (axis, axis.length() * (1.0 / axis.length_squared()))
            }
        };
        axis * scale.copysign(axis.dot(pair.pose.translation))
    }
}

/// The separations along the face normals of a and of b.
#[inline(always)]
fn face_separations<S: Simd>(simd: S, pair: &Pair) -> [f64x4<S>; 2] {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = pair.pose.rotation;
    let (offset, half_a, half_b) = (pair.pose.translation, pair.a.half, pair.b.half);
    let axes_b = in_lanes(simd, x, y, z);
    // Lanes 2 and 3 hold the z axis, along which 2D shapes cannot be parted.
    let excluded = f64x4::simd_from(simd, if pair.planar { [0.0, 0.0, 1e100, 1e100] } else { [0.0; 4] });
    let reach_b = across(simd, x).abs() * half_b.x
        + across(simd, y).abs() * half_b.y
        + across(simd, z).abs() * half_b.z;
    let reach_a = axes_b.x.abs() * half_a.x + axes_b.y.abs() * half_a.y + axes_b.z.abs() * half_a.z;
    [
        across(simd, offset).abs() - (across(simd, half_a) + excluded) - reach_b,
        axes_b.dot(splat(simd, offset)).abs() - (across(simd, half_b) + excluded) - reach_a,
    ]
}

/// For each edge of a, the separations along its cross products with b's edges, and their squared lengths.
#[inline(always)]
fn edge_separations<S: Simd>(simd: S, pair: &Pair) -> [(f64x4<S>, f64x4<S>); 3] {
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = pair.pose.rotation;
    let (offset, half_a, half_b) = (pair.pose.translation, pair.a.half, pair.b.half);
    let (own, next, last) = (in_lanes(simd, x, y, z), in_lanes(simd, y, z, x), in_lanes(simd, z, x, y));
    let half_next = across(simd, Vec3::new(half_b.y, half_b.z, half_b.x));
    let half_last = across(simd, Vec3::new(half_b.z, half_b.x, half_b.y));
    let rows = [[own.x, next.x, last.x], [own.y, next.y, last.y], [own.z, next.z, last.z]];
    let mut groups = [(own.x, own.x); 3];
    for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        // The axis has the coordinates -v along j and u along k. Projecting b's other edges on it,
        // where the usual test assumes them perpendicular, stays accurate for nearly parallel edges.
        let ([u, u_next, u_last], [v, v_next, v_last]) = (rows[j], rows[k]);
        let reach_a = v.abs() * half_a[j] + u.abs() * half_a[k];
        let reach_b =
            (u * v_next - v * u_next).abs() * half_next + (u * v_last - v * u_last).abs() * half_last;
        groups[i] = ((u * offset[k] - v * offset[j]).abs() - reach_a - reach_b, u * u + v * v);
    }
    groups
}

/// A number with the sign of the greatest separation, and no larger if positive. It takes no division.
#[inline(always)]
pub fn scaled_separation<S: Simd>(simd: S, pair: &Pair) -> f64 {
    let [of_a, of_b] = face_separations(simd, pair);
    if pair.planar {
        return of_a.max(of_b).reduce_max();
    }
    let [x, y, z] = edge_separations(simd, pair);
    of_a.max(of_b).max(x.0).max(y.0.max(z.0)).reduce_max()
}

/// Separations are compared as signed squares, which carry their axis's number in the low bits.
#[inline(always)]
pub fn best_axis<S: Simd>(simd: S, pair: &Pair) -> Axis {
    const MASK: u64 = 31;
    let (lanes, [of_a, of_b]) = (u64x4::simd_from(simd, [0, 1, 2, 2]), face_separations(simd, pair));
    let mut highest = numbered(of_a * of_a.abs(), lanes + 4 * FACES_OF_A as u64, MASK).max(numbered(
        of_b * of_b.abs(),
        lanes + 4 * FACES_OF_B as u64,
        MASK,
    ));
    if !pair.planar {
        let groups = edge_separations(simd, pair);
        for group in 0..3 {
            let (separation, squared) = groups[group];
            // Faces win ties, which are the rule between aligned boxes.
            let separation = separation - squared * (0.25 * pair.rounding);
            let key = numbered(separation * separation.abs() / squared, lanes + 4 * group as u64, MASK);
            highest =
                highest.max(squared.simd_gt(PARALLEL_SQUARED).select(key, f64x4::splat(simd, f64::MIN)));
        }
    }
    let key = highest.reduce_max().to_bits();
    let (square, number) = (f64::from_bits(key & !MASK), (key & MASK) as usize);
    Axis {
        separation: square.abs().sqrt().copysign(square),
        group: (number / 4).min(4),
        lane: (number % 4).min(2),
    }
}

/// The separation is the signed distance if two points of the boxes lie that far apart along the axis.
#[inline(always)]
pub fn along(pair: &Pair, axis: Axis) -> Answer {
    let (pose, half_a, half_b, normal) = (&pair.pose, pair.a.half, pair.b.half, axis.normal(pair));
    let (corner_a, corner_b) = (half_a.copysign(normal), pose.apply(half_b.copysign(-pose.unrotate(normal))));
    let separation = normal.dot(corner_b - corner_a);
    let point_a = match axis.group {
        FACES_OF_A => corner_b - normal * separation,
        FACES_OF_B => corner_a,
        group => {
            let (edge_a, sideways) = (Vec3::AXES[group], normal.cross(pose.rotation.col(axis.lane)));
            corner_a + edge_a * ((corner_b - corner_a).dot(sideways) * (1.0 / edge_a.dot(sideways)))
        }
    };
    let point_b = pose.unapply(point_a + normal * separation);
    let outside = (point_a.abs() - half_a).max(point_b.abs() - half_b);
    if max_norm(outside.max(Vec3::ZERO)) <= 0.25 * pair.rounding {
        return Answer::Gap(Gap::new(separation, pair.rounding, point_a, normal));
    }
    start_from([point_a.is_negative_bitmask(), point_b.is_negative_bitmask()])
}

#[inline(always)]
fn in_lanes<S: Simd>(simd: S, a: Vec3, b: Vec3, c: Vec3) -> Triple<f64x4<S>> {
    gathered(simd, [a, b, c, c])
}
