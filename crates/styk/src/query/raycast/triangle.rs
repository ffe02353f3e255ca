//! A ray against a closed triangle of any area, decided by exact signs.
//!
//! The volume that the ray spans with an edge tells on which side it passes. Two triangles see the
//! same number for an edge that they share, so no ray goes between them.

use super::{Cast, Hit};
use crate::math::determinant::Determinant;
use crate::math::predicates::{orient3d, sign};
use crate::math::{ABOVE_UNDERFLOW, Vec3, max, max_norm, triangle_normal, unit};
use crate::primitive::triangles_meet;

/// The hit, with its point right to within `accuracy`.
pub(super) fn hit(cast: &Cast, corners: [Vec3; 3], accuracy: f64) -> Option<Hit> {
    let [a, b, c] = corners;
    let wanted = cast.faces.sign();
    if cast.planar {
        let heading = || Determinant { u: Vec3::Z, v: [Vec3::ZERO, cast.direction], w: [a, b] }.estimate().0;
        return (wanted == 0 || sign(heading()) == wanted).then(|| in_plane(cast, corners, accuracy))?;
    }
    let (point, side) = match crossing(volumes(cast, corners), corners, accuracy) {
        Crossing::Along if wanted == 0 => return in_plane(cast, corners, accuracy),
        Crossing::At(point, side) if side != -wanted => (point, side),
        _ => return None,
    };
    match orient3d(a, b, c, cast.origin) {
        0 => Some(cast.at_origin()),
        start if start == side => None,
        start => Some(hit_at(cast, point, triangle_normal(a, b, c).map(|normal| normal * f64::from(start)))),
    }
}

/// The same hit of a triangle that the ray is known to pass through. `None` if doubles may not give it the accuracy.
#[inline(always)]
pub(super) fn through(cast: &Cast, corners @ [a, b, c]: [Vec3; 3], accuracy: f64) -> Option<Hit> {
    let [u, v, w] = volumes(cast, corners);
    let (weights, size) = ([u.rough(), v.rough(), w.rough()], max(max_norm(b - a), max_norm(c - a)));
    // The sum of the three bounds of `Determinant::estimate` is less.
    let lever = cast.direction.abs().element_sum() * (max_norm(a - cast.origin) + size);
    let (error, sum) =
        (33.0 * f64::EPSILON * lever * size + 3.0 * ABOVE_UNDERFLOW, weights.iter().sum::<f64>());
    if error * size > accuracy * sum.abs() {
        return None;
    }
    Some(hit_at(cast, weighted(corners, weights), Some(triangle_normal(a, b, c)? * 1f64.copysign(-sum))))
}

#[inline(always)]
fn volumes(cast: &Cast, [a, b, c]: [Vec3; 3]) -> [Determinant; 3] {
    let volume = |from, to| Determinant { u: cast.direction, v: [cast.origin, from], w: [from, to] };
    [volume(b, c), volume(c, a), volume(a, b)]
}

#[inline(always)]
fn weighted<const N: usize>(corners: [Vec3; N], weights: [f64; N]) -> Vec3 {
    let (sum, mut offset) = (weights.iter().sum::<f64>(), Vec3::splat(-0.0));
    for corner in 1..N {
        offset += (corners[corner] - corners[0]) * (weights[corner] / sum);
    }
    corners[0] + offset
}

/// How a line meets a segment or a triangle.
enum Crossing {
    Beside,
    /// Every weight is zero.
    Along,
    /// The point, and the sign of the weights.
    At(Vec3, i8),
}

/// The `volumes` are a multiple of the barycentric coordinates of the crossing.
#[inline(always)]
fn crossing<const N: usize>(volumes: [Determinant; N], corners: [Vec3; N], accuracy: f64) -> Crossing {
    let (mut weights, mut error) = ([0.0; N], 0.0);
    for (weight, volume) in weights.iter_mut().zip(&volumes) {
        let estimate = volume.estimate();
        (*weight, error) = (estimate.0, error + estimate.1);
    }
    let side = match (weights.iter().any(|&w| w > 0.0), weights.iter().any(|&w| w < 0.0)) {
        (true, true) => return Crossing::Beside,
        (false, false) => return Crossing::Along,
        _ => sign(weights.iter().sum()),
    };
    let edges = corners.map(|corner| corner - corners[0]);
    let size = edges.into_iter().map(max_norm).fold(0.0, max);
    if error * size > accuracy * weights.iter().sum::<f64>().abs() {
        weights = volumes.map(|volume| volume.precise());
    }
    Crossing::At(weighted(corners, weights), side)
}

/// Each edge shares a plane with the ray, which starts in the triangle or enters through one of them.
fn in_plane(cast: &Cast, corners: [Vec3; 3], accuracy: f64) -> Option<Hit> {
    let ([a, b, c], origin) = (corners, cast.origin);
    let in_box = a.min(b).min(c).cmple(origin).all() && a.max(b).max(c).cmpge(origin).all();
    if in_box && triangles_meet(&[origin; 3], &corners) {
        return Some(cast.at_origin());
    }
    let hits = [[a, b], [b, c], [c, a]].into_iter().filter_map(|edge| on_edge(cast, edge, accuracy));
    hits.reduce(
        |first, other| if (other.point - first.point).dot(cast.direction) < 0.0 { other } else { first },
    )
}

/// The edge shares a plane with the ray and does not hold its origin. Seen along some axis the two
/// keep their places in that plane, unless they lie on one line.
fn on_edge(cast: &Cast, [a, b]: [Vec3; 2], accuracy: f64) -> Option<Hit> {
    let Cast { origin, direction, .. } = *cast;
    for &axis in &[Vec3::Z, Vec3::X, Vec3::Y][..if cast.planar { 1 } else { 3 }] {
        let areas =
            [[origin, b], [a, origin]].map(|w| Determinant { u: axis, v: [Vec3::ZERO, direction], w });
        match crossing(areas, [a, b], accuracy) {
            Crossing::Beside => return None,
            Crossing::Along => {}
            Crossing::At(point, side) => {
                let is_ahead = sign(Determinant { u: axis, v: [origin, a], w: [a, b] }.estimate().0) == side;
                let normal = unit(b - a).and_then(|along| unit(direction.cross(along).cross(along)));
                return is_ahead.then(|| hit_at(cast, point, normal));
            }
        }
    }
    let axis = direction.abs().max_position();
    let is_after = |point: Vec3, other: Vec3| sign(point[axis] - other[axis]) == sign(direction[axis]);
    is_after(a, origin).then(|| hit_at(cast, if is_after(a, b) { b } else { a }, None))
}

#[inline(always)]
fn hit_at(cast: &Cast, point: Vec3, normal: Option<Vec3>) -> Hit {
    let time = (point - cast.origin).dot(cast.direction) / cast.direction.length_squared();
    match normal.unwrap_or_else(|| cast.at_origin().normal) {
        normal if time > 0.0 => Hit { time, point, normal, part: None },
        _ => cast.at_origin(),
    }
}
