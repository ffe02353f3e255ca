//! The first contact of two elements whose corners move on straight lines.
//!
//! It is conservative advancement along separating axes that turn with the elements. Any vector n(t) proves a gap
//! while n·d > thickness × |n| for every corner d of their Minkowski difference. The axes are polynomials in time:
//! constant towards a corner, linear to stay perpendicular to an edge, quadratic for the plane. So a slide at a
//! tiny gap takes a few steps, where a fixed axis would take steps as short as the gap. Since any axis is valid,
//! rounding in an axis costs speed and never safety.

use std::ops::Sub;

use crate::math::{Vec3, max, max_norm, min};

/// A bound on the rounding error of the height of a corner along a unit axis, and of the root of a polynomial of
/// such heights, as a share of the largest coordinate R. In units of ε√3 R: 5 from forming a corner and moving it,
/// 6 from the products, 18 from the root, and 1 from adding up the time.
pub(super) const NOISE: f64 = 64.0 * f64::EPSILON;

/// A gap within this many times the noise is a contact.
const RESOLUTION: f64 = 2.0;

/// A pair that needs more steps counts as touching where it has got to.
const MOST_STEPS: usize = 1024;

/// Terms above the second degree are bounded over this many times the last step.
const TRUST: f64 = 16.0;

/// The earliest time is brought forward by at most this share of itself.
const MOST_STANDOFF: f64 = 1.0 / 1024.0;

/// An axis whose square is below this, at a reach of 1, has no direction that could be of use.
const SHORTEST_SQUARED: f64 = 1e-120;

/// The corners, in order, of the first element less the second. `points` is a vertex and then a face, or
/// one edge and then the other. A triangle repeats its last corner.
#[inline(always)]
pub(super) fn corners<T: Copy + Sub<Output = T>>([a, b, c, d]: [T; 4], are_edges: bool) -> [T; 4] {
    if are_edges { [a - c, a - d, b - d, b - c] } else { [a - b, a - c, a - d, a - d] }
}

/// A power of two that brings `length` to about 1, which keeps its products in range and changes no digit.
pub(super) fn to_about_one(length: f64) -> f64 {
    libm::scalbn(1.0, -libm::frexp(length).1.max(-1000))
}

/// The Minkowski difference of two elements: a moving polygon that holds the origin when they touch.
pub(super) struct Difference {
    start: [Vec3; 4],
    end: [Vec3; 4],
    sides: usize,
}

impl Difference {
    pub fn new([start, end]: [[Vec3; 4]; 2], are_edges: bool) -> Self {
        Self {
            start: corners(start, are_edges),
            end: corners(end, are_edges),
            sides: 3 + usize::from(are_edges),
        }
    }

    /// A time that is not after the gap first closes to `thickness`, if it may by `horizon`.
    ///
    /// The time is early by up to `tolerance` of gap. That leaves room for the caller's own rounding, and lets the
    /// filters dismiss other pairs that touch at the same moment.
    pub fn first_contact(&self, thickness: f64, tolerance: f64, horizon: f64) -> Option<f64> {
        let reach = self.start.into_iter().chain(self.end).map(max_norm).fold(thickness, max);
        let (scale, mut start, mut velocities) = (to_about_one(reach), self.start, self.end);
        for corner in 0..4 {
            start[corner] *= scale;
            velocities[corner] = velocities[corner] * scale - start[corner];
        }
        let (thickness, noise) = (thickness * scale, NOISE * reach * scale);
        debug_assert!((0.0..=1.0).contains(&horizon) && reach * scale <= 1.0);
        let (mut time, mut trusted) = (0.0, horizon);
        for _ in 0..MOST_STEPS {
            let mut corners = start;
            (0..4).for_each(|corner| corners[corner] += velocities[corner] * time);
            let now = Instant { corners, velocities, sides: self.sides, thickness, noise };
            let left = horizon - time;
            let Some(step) = now.safe_step(min(trusted, left)) else { break };
            if step >= left {
                return None;
            }
            (time, trusted) = (time + step, TRUST * step);
        }
        let speed = velocities.into_iter().map(Vec3::length).fold(f64::MIN_POSITIVE, max);
        let standoff = min(0.5 * tolerance * scale / speed, MOST_STANDOFF * time);
        Some(min(time, horizon) - standoff)
    }
}

/// A polynomial vector, by rising powers of the time from now.
type Axis = [Vec3; 3];

struct Instant {
    corners: [Vec3; 4],
    velocities: [Vec3; 4],
    sides: usize,
    thickness: f64,
    noise: f64,
}

impl Instant {
    /// The longest step up to `limit` that some axis proves safe, or `None` if none shows a gap now. The
    /// axis of the nearest feature shows the whole distance.
    fn safe_step(&self, limit: f64) -> Option<f64> {
        let mut longest = None;
        let mut reaches_limit = |axis: Axis| {
            if let Some(step) = self.step_along(axis, limit) {
                longest = Some(longest.map_or(step, |longest| max(longest, step)));
            }
            longest == Some(limit)
        };
        // With a thickness, an axis that only changes its length does better held still: its length is then exact.
        let plane = self.plane_axis();
        let _ = reaches_limit(plane)
            || self.thickness > 0.0 && reaches_limit([plane[0], Vec3::ZERO, Vec3::ZERO])
            || (0..self.sides).any(|corner| reaches_limit(self.edge_axis(corner)))
            || (0..self.sides).any(|corner| reaches_limit([self.corners[corner], Vec3::ZERO, Vec3::ZERO]));
        longest
    }

    /// An edge, and the rate at which it changes.
    fn edge(&self, from: usize, to: usize) -> [Vec3; 2] {
        [self.corners[to] - self.corners[from], self.velocities[to] - self.velocities[from]]
    }

    /// Shearing the shorter edge perpendicular to the longer leaves the cross product as it is, but keeps it
    /// perpendicular to both when they are nearly parallel.
    fn plane_axis(&self) -> Axis {
        let (a, b) = (self.edge(0, 1), self.edge(0, 3));
        let (long, short) = if a[0].length_squared() >= b[0].length_squared() { (a, b) } else { (b, a) };
        let shear = long[0].dot(short[0]) / (long[0].length_squared() + SHORTEST_SQUARED);
        let ([e, de], [f, df]) = (long, [short[0] - long[0] * shear, short[1] - long[1] * shear]);
        let normal = e.cross(f);
        let side = 1f64.copysign(normal.dot(self.corners[0]));
        [normal * side, (e.cross(df) + de.cross(f)) * side, de.cross(df) * side]
    }

    fn edge_axis(&self, corner: usize) -> Axis {
        let [edge, rate] = self.edge(corner, (corner + 1) % self.sides);
        let moment = self.corners[corner].cross(edge);
        [edge.cross(moment), rate.cross(moment), Vec3::ZERO]
    }

    /// With a thickness, |n| ≤ (w² + n·n) / 2w for any w > 0. The tangent of |n| as w makes that exact to the
    /// third order, and multiplying through by w leaves a quartic.
    #[inline]
    fn step_along(&self, axis: Axis, limit: f64) -> Option<f64> {
        let squared = axis[0].length_squared();
        let lowest = self.corners.into_iter().map(|corner| axis[0].dot(corner)).fold(f64::INFINITY, min);
        if squared < SHORTEST_SQUARED || lowest <= (self.thickness + RESOLUTION * self.noise) * squared.sqrt()
        {
            return None;
        }
        let [n0, n1, n2] = axis.map(|term| term * (1.0 / squared.sqrt()));
        let errors = [1.0, n1.length(), n2.length()].map(|length| length * self.noise);
        let growth = if self.thickness > 0.0 { n0.dot(n1) } else { 0.0 };
        let length = [
            1.0,
            2.0 * growth,
            0.5 * (growth * growth + n1.dot(n1)) + n0.dot(n2),
            n1.dot(n2),
            0.5 * n2.dot(n2),
        ];
        // The bound on the length needs w > 0, and its rounding needs an axis that stays about a unit long.
        let mut step = limit;
        if self.thickness > 0.0 {
            step = min(step, 0.5 / (n1.length() + n2.length().sqrt()));
        }
        for (&corner, &velocity) in self.corners.iter().zip(&self.velocities).take(self.sides) {
            let [a, b, c, d] = [
                n0.dot(corner) - errors[0],
                n0.dot(velocity) + n1.dot(corner) - errors[1],
                n1.dot(velocity) + n2.dot(corner) - errors[2],
                n2.dot(velocity),
            ];
            let height = [a, b + growth * a, c + growth * b, d + growth * c, growth * d];
            step = stays_positive(
                [0, 1, 2, 3, 4].map(|power| height[power] - self.thickness * length[power]),
                step,
            );
        }
        Some(step)
    }
}

/// A time up to `limit` before which a quartic that starts positive has no root.
fn stays_positive([a, b, c, d, e]: [f64; 5], limit: f64) -> f64 {
    let c = c + limit * min(d + limit * min(e, 0.0), 0.0);
    let discriminant = b * b - 4.0 * a * c;
    let root = match (b < 0.0, c < 0.0) {
        (true, _) if discriminant >= 0.0 => 2.0 * a / (discriminant.sqrt() - b),
        (false, true) => (discriminant.sqrt() + b) / (-2.0 * c),
        _ => limit,
    };
    min(root, limit)
}
