//! The first step of a search: where it looks, and what its one support point can settle.

use glam::Vec3Swizzles;

use crate::convex::{Pair, SHORTEST_SQUARED, WarmStart};
use crate::math::{Mat3, Vec3, max_norm};

/// Whether the origin is in the hull of `point` and the ball that the cores' inner balls put in the difference.
#[inline(always)]
pub(super) fn encloses_origin_with(pair: &Pair, point: Vec3) -> bool {
    let (center, radius) = (between_centers(pair), pair.a.inner_radius + pair.b.inner_radius - pair.rounding);
    let passes_ball = center.cross(point).length_squared() < radius * radius * point.length_squared();
    (radius > 0.0) & (center.dot(point) < 0.0) & passes_ball
}

#[inline(always)]
fn between_centers(pair: &Pair) -> Vec3 {
    pair.pose.apply(pair.b.center) - pair.a.center
}

#[inline(always)]
pub(super) fn first_direction(pair: &Pair, start: &WarmStart, verdict: bool) -> Vec3 {
    if start.direction != Vec3::ZERO && (start.direction.z == 0.0 || !pair.planar) {
        return start.direction;
    }
    let direction = if verdict { ellipsoid_normal(pair) } else { between_centers(pair) };
    if direction.length_squared() >= SHORTEST_SQUARED { direction } else { Vec3::X }
}

/// The normal towards the origin of an ellipsoid that resembles the difference. Its support
/// settles a verdict far more often than that along the line of centres. A distance gains too little to pay for it.
#[inline(always)]
fn ellipsoid_normal(pair: &Pair) -> Vec3 {
    /// Keeps the ellipsoid from being flat, as a fraction of its squared radii.
    const ROUNDNESS: f64 = 0.01;
    let per_length = 1.0 / (max_norm(pair.a.half + pair.b.half) + f64::MIN_POSITIVE);
    let (own, other) = (pair.a.half * per_length, pair.b.half * per_length);
    let (own, other) = (own * own, other * other);
    let Mat3 { x_axis: x, y_axis: y, z_axis: z } = pair.pose.rotation;
    let diagonal = (own + ROUNDNESS) + x * x * other.x + y * y * other.y + z * z * other.z;
    let across = x.yzx() * x.zxy() * other.x + y.yzx() * y.zxy() * other.y + z.yzx() * z.zxy() * other.z;
    // The adjugate of the symmetric matrix with this diagonal, and `across` in the places yz, zx and xy.
    let (minors, cofactors) =
        (diagonal.yzx() * diagonal.zxy() - across * across, across.yzx() * across.zxy() - across * diagonal);
    let offset = between_centers(pair);
    minors * offset + cofactors.zxy() * offset.yzx() + cofactors.yzx() * offset.zxy()
}
