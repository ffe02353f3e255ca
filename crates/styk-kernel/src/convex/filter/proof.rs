//! Checks in doubles the features that the single-precision search found, and gives the gap with its bounds.

use super::minkowski::unpacked;
use crate::convex::difference::{Difference, Vertex};
use crate::convex::epa::f32::{HEIGHT_ERROR, PolytopeF32};
use crate::convex::{Gap, Pair, SHORTEST_SQUARED};
use crate::math::simd::Simd;
use crate::math::{Vec3, max, min};

/// The origin's projection on a simplex's line or plane, if that is within the simplex. Otherwise, some other
/// point of the simplex.
#[derive(Clone, Copy)]
pub struct Projection {
    /// Perpendicular to the simplex and away from the origin, however short the point itself is.
    direction: Vec3,
    weights: [f64; 2],
}

impl Projection {
    /// On the first `len` corners. Weights of NaN, as from a simplex without extent, fail every later test.
    #[inline(always)]
    pub fn new([a, b, c]: [Vec3; 3], len: usize) -> Self {
        let (e, f) = (b - a, c - a);
        let moment = a.cross(e);
        if len == 3 {
            let normal = e.cross(f);
            let (first, second) = (max(0.0, normal.dot(f.cross(a))), max(0.0, normal.dot(moment)));
            let share = 1.0 / max(normal.length_squared(), first + second);
            Self {
                direction: normal * 1f64.copysign(normal.dot(a)),
                weights: [first * share, second * share],
            }
        } else if len == 2 {
            Self { direction: e.cross(moment), weights: [min(1.0, max(0.0, -a.dot(e) / e.dot(e))), 0.0] }
        } else {
            Self { direction: a, weights: [0.0; 2] }
        }
    }

    #[inline(always)]
    pub fn on(&self, [a, b, c]: [Vec3; 3]) -> Vec3 {
        a + ((b - a) * self.weights[0] + (c - a) * self.weights[1])
    }

    #[inline(always)]
    fn normal(&self) -> Option<Vec3> {
        let squared = self.direction.length_squared();
        (squared > SHORTEST_SQUARED).then_some(self.direction * (squared.sqrt() * (1.0 / squared)))
    }
}

/// The gap between cores that are apart, if its ends are on the first `len` of these features.
#[inline(always)]
pub fn distance<S: Simd>(
    simd: S,
    pair: &Pair,
    features: [u32; 3],
    len: usize,
    tolerance: f64,
) -> Option<Gap> {
    let difference = Difference::new(simd, pair);
    let [a, b, c] = vertices(&difference, features)?;
    let points = [a.point, b.point, c.point];
    let projection = Projection::new(points, len);
    let (normal, offset) = (projection.normal()?, projection.on(points));
    let (lower, distance) = (difference.least_height(normal), offset.length());
    let is_proven = (distance - lower <= tolerance)
        & (lower > 0.0)
        & is_along(pair, offset, normal * distance, tolerance);
    let point_a = projection.on([a.on_a, b.on_a, c.on_a]);
    is_proven.then_some(Gap { distance, lower: min(lower, distance), upper: distance, point_a, normal })
}

/// The gap between cores that overlap, if a face of about the `lowest` height is on the boundary. Those are
/// measured again; the others are surely higher.
#[inline(always)]
pub fn depth<S: Simd>(
    simd: S,
    pair: &Pair,
    (polytope, lowest, per_unit): (&PolytopeF32, f32, f64),
    tolerance: f64,
) -> Option<Gap> {
    let (difference, doubtful) = (Difference::new(simd, pair), lowest + 4.0 * HEIGHT_ERROR);
    let (mut least, mut best) = (f64::from(doubtful - HEIGHT_ERROR) / per_unit, None::<Gap>);
    for group in 0..polytope.groups() {
        let mut faces = polytope.up_to(simd, doubtful, group);
        while faces != 0 {
            let [a, b, c] =
                vertices(&difference, polytope.features(64 * group + faces.trailing_zeros() as usize))?;
            faces &= faces - 1;
            let points = [a.point, b.point, c.point];
            let projection = Projection::new(points, 3);
            let normal = projection.normal()?;
            let height = min(min(normal.dot(a.point), normal.dot(b.point)), normal.dot(c.point));
            least = min(least, height);
            if is_along(pair, projection.on(points), normal * height, tolerance)
                && best.is_none_or(|best| -height > best.distance)
            {
                best = Some(Gap::new(-height, 0.0, projection.on([a.on_a, b.on_a, c.on_a]), -normal));
            }
        }
    }
    let best = best?;
    let lower = difference.least_height(best.normal);
    (-least - lower <= tolerance).then_some(Gap { lower: min(lower, best.distance), upper: -least, ..best })
}

/// Whether the offset between the witnesses is the one that the answer claims.
#[inline(always)]
fn is_along(pair: &Pair, offset: Vec3, claimed: Vec3, tolerance: f64) -> bool {
    let allowed = max(0.05 * tolerance, 0.5 * pair.rounding);
    offset.distance_squared(claimed) <= allowed * allowed
}

#[inline(always)]
fn vertices<S: Simd>(difference: &Difference<S>, [a, b, c]: [u32; 3]) -> Option<[Vertex; 3]> {
    difference.vertices([unpacked(a), unpacked(b), unpacked(c)])
}
