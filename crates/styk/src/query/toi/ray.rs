//! A translation of two convex shapes, as a ray against their Minkowski difference (van den Bergen, 2004).
//!
//! It is GJK whose origin moves: each support point gives a plane, and as soon as one shows room, time goes on to
//! that plane. A plane proves itself, so whatever goes wrong, the time reached is safe and the caller goes on from there.

use super::advance::Progress;
use super::relative_motion::Band;
use crate::convex::{Core, Gap, Pair};
use crate::math::simd::*;
use crate::math::{Vec3, max, min};
use crate::primitive::simplex::Simplex;

/// Curved shapes need a few dozen support points, and others a few.
const MOST_SUPPORTS: usize = 64;

/// Below this, a squared length may have lost bits to underflow.
const SHORTEST_SQUARED: f64 = 1e-260;

/// Beyond this, products of several lengths may overflow.
const LONGEST_SQUARED: f64 = 1e260;

/// All is in the frame of the first shape.
pub(super) struct DifferenceRay<'a> {
    /// At time 0.
    pub pair: &'a Pair<'a>,
    pub velocity: Vec3,
    pub drift: f64,
    pub band: Band,
    pub until: f64,
}

impl DifferenceRay<'_> {
    /// `Reached` leaves the rest to a method with more care.
    #[inline]
    pub fn cast(&self, from: f64) -> Progress {
        match (&self.pair.a.core, &self.pair.b.core) {
            (Core::Cuboid(_) | Core::Point, Core::Point) => self.of_point(from),
            _ => self.by_supports(from),
        }
    }

    /// The time at which a `gap` along `normal` has shrunk to the band. `None` if that is too late to matter.
    #[inline(always)]
    fn reaches(&self, normal: Vec3, gap: f64, time: f64) -> Option<f64> {
        let (room, closing) = (gap - self.band.aim, self.drift - normal.dot(self.velocity));
        (closing * (self.until - time) > room)
            .then(|| time + room / closing)
            .filter(|&later| later < self.until)
    }

    #[inline(always)]
    fn contact(&self, time: f64, cores: Gap) -> Progress {
        Progress::Contact(time, Some(cores.shrunk(self.pair.a.radius, self.pair.b.radius)))
    }

    /// Newton's method on the distance from a point to a cuboid.
    #[inline]
    fn of_point(&self, mut time: f64) -> Progress {
        let (half, radii) = (self.pair.a.half, self.pair.radii());
        for _ in 0..MOST_SUPPORTS {
            let point = self.pair.pose.translation + self.velocity * time;
            let closest = point.min(half).max(-half);
            let Some((normal, distance)) = direction(point - closest) else { break };
            if distance - radii <= self.band.touch {
                return self.contact(time, Gap::new(distance, 0.0, closest, normal));
            }
            let Some(later) = self.reaches(normal, distance - radii, time) else { return Progress::Clear };
            time = later;
        }
        Progress::Reached(time)
    }

    #[inline(never)]
    fn by_supports(&self, from: f64) -> Progress {
        vectorized!(simd => self.search(simd, from))
    }

    /// The lowest point of the difference at time 0, and the point of the first core that it comes from.
    #[inline(always)]
    fn lowest<S: Simd>(&self, simd: S, normal: Vec3) -> (Vec3, Vec3) {
        let Pair { a, b, pose, .. } = self.pair;
        let (on_a, on_b) = (a.core.support(simd, normal).0, b.core.support(simd, -pose.unrotate(normal)).0);
        (pose.apply(on_b) - on_a, on_a)
    }

    /// Advances to the plane of a triangle. That ends the cast if the other shape comes down inside the triangle.
    #[inline(always)]
    fn onto_face<S: Simd>(&self, simd: S, [a, b, c]: [Vec3; 3], time: f64) -> Progress {
        let (pair, face) = (self.pair, (b - a).cross(c - a));
        let Some((up, _)) = direction(face).filter(|_| !pair.planar) else { return Progress::Reached(time) };
        let normal = up * up.dot(pair.pose.apply(pair.b.center) + self.velocity * time - a).signum();
        let (lowest, on_a) = self.lowest(simd, normal);
        let gap = normal.dot(lowest + self.velocity * time) - pair.radii();
        let later = if gap > self.band.touch { self.reaches(normal, gap, time) } else { Some(time) };
        let Some(later) = later else { return Progress::Clear };
        let point = lowest + on_a + self.velocity * later;
        let (height, sides) = (normal.dot(point - on_a), [(a, b), (b, c), (c, a)]);
        let mut is_inside = height > 0.0 && height - pair.radii() <= self.band.touch;
        for (from, to) in sides {
            is_inside &= (to - from).cross(point - from).dot(up) > 0.0;
        }
        // A sliver's normal may not be square to it.
        is_inside &= max(up.dot(b - a).abs(), up.dot(c - a).abs()) <= pair.rounding;
        if !is_inside {
            return Progress::Reached(later);
        }
        self.contact(later, Gap::new(height, 0.0, point - normal * height, normal))
    }

    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, mut time: f64) -> Progress {
        let (pair, velocity, radii) = (self.pair, self.velocity, self.pair.radii());
        let between = pair.pose.apply(pair.b.center) - pair.a.center;
        if let Core::Triangle(corners) = pair.a.core {
            match self.onto_face(simd, corners, time) {
                Progress::Reached(later) => time = later,
                done => return done,
            }
        } else if let Some((beside, _)) = direction(velocity.cross(between).cross(velocity)) {
            // The plane along the ray that faces the centre proves most misses.
            let gap = beside.dot(self.lowest(simd, beside).0 + velocity * time) - radii;
            if gap > self.band.touch && self.reaches(beside, gap, time).is_none() {
                return Progress::Clear;
            }
        }
        let usual =
            max(pair.a.relative_accuracy, pair.b.relative_accuracy) * max(pair.a.size(), pair.b.size());
        let accuracy = min(self.band.accuracy, max(usual, pair.rounding));
        let (mut simplex, mut corners) = (Simplex::new(), [(Vec3::ZERO, Vec3::ZERO); 4]);
        let mut normal = direction(between + velocity * time).map_or(Vec3::X, |(normal, _)| normal);
        let mut upper = f64::INFINITY;
        for _ in 0..MOST_SUPPORTS {
            let corner = self.lowest(simd, normal);
            let lower = normal.dot(corner.0 + velocity * time);
            let has_converged = upper - lower <= accuracy;
            if has_converged && upper - radii <= self.band.touch {
                let weights = simplex.coordinates();
                let offset = simplex.blend(weights, |place| simplex.corner(place));
                if offset.distance_squared(normal * upper) <= accuracy * accuracy {
                    let point_a = simplex.blend(weights, |place| corners[place].1);
                    return self.contact(
                        time,
                        Gap { distance: upper, lower: min(lower, upper), upper, point_a, normal },
                    );
                }
                break;
            }
            let advances = has_converged || lower - radii > self.band.touch;
            if advances {
                let Some(later) = self.reaches(normal, lower - radii, time) else { return Progress::Clear };
                time = later;
            }
            let mut before = upper;
            if advances || upper == f64::INFINITY {
                let (old, mut points, mut count) = (corners, [corner.0 + velocity * time; 4], 1);
                (corners[0], before) = (corner, f64::INFINITY);
                for place in simplex.members {
                    if old[place % 4].0 != corner.0 {
                        (corners[count % 4], points[count % 4]) =
                            (old[place % 4], old[place % 4].0 + velocity * time);
                        count += 1;
                    }
                }
                simplex.fill::<S, f64x4<S>>(simd, &points[..count.min(4)]);
                if let Some(place) = simplex.vacate_last_place() {
                    corners[place % 4] = corners[3];
                }
            } else {
                corners[simplex.push::<S, f64x4<S>>(simd, corner.0 + velocity * time) % 4] = corner;
            }
            let Some((next, _)) = direction(simplex.direction()) else { break };
            (normal, upper) = (next, next.dot(simplex.apex()));
            if upper <= pair.rounding || upper >= before {
                break;
            }
        }
        Progress::Reached(time)
    }
}

/// A vector's direction and length, unless it is too short or long to trust.
#[inline(always)]
pub(super) fn direction(vector: Vec3) -> Option<(Vec3, f64)> {
    let squared = vector.length_squared();
    let length = squared.sqrt();
    (SHORTEST_SQUARED..LONGEST_SQUARED)
        .contains(&squared)
        .then(|| (vector * (length * (1.0 / squared)), length))
}
