//! The point of a triangle that is closest to a given one, in doubles.
//!
//! [`ClosestPoint`] is accurate at any scale and on any sliver: use it unless a loop is too hot.
//! [`Triangle`] needs no normal, and [`PreparedTriangle`] shares its work among many points.

use crate::math::predicates::orient3d;
use crate::math::{ABOVE_UNDERFLOW, Vec3, max, max_norm, min, norm, rounding, triangle_normal, unit};

/// The point of a triangle or a segment that is nearest to another.
#[derive(Clone, Copy)]
pub struct ClosestPoint {
    pub point: Vec3,
    pub distance: f64,
    /// To the other point; or the triangle's normal, if the closest point is on no edge.
    away: Vec3,
    on_face: bool,
}

impl ClosestPoint {
    /// Farther than any other.
    pub const NONE: Self =
        Self { point: Vec3::ZERO, distance: f64::INFINITY, away: Vec3::ZERO, on_face: false };

    #[inline(always)]
    pub fn on_segment(point: Vec3, a: Vec3, b: Vec3) -> Self {
        let (edge, offset) = (b - a, point - a);
        let fraction = max(edge.dot(offset) / max(edge.length_squared(), f64::MIN_POSITIVE), 0.0);
        let (closest, away) =
            if fraction < 1.0 { (a + edge * fraction, offset - edge * fraction) } else { (b, point - b) };
        let distance = if away.length_squared() > ABOVE_UNDERFLOW { away.length() } else { norm(away) };
        Self { point: closest, distance, away, on_face: false }
    }

    /// Only an edge that has the point on its outer side can hold the closest point.
    #[inline]
    pub fn on_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> Self {
        let normal = triangle_normal(a, b, c);
        let mut best = Self::NONE;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (edge, offset) = (to - from, point - from);
            let doubt = 8.0 * f64::EPSILON * max_norm(edge) * max_norm(offset);
            if normal.is_none_or(|normal| normal.cross(edge).dot(offset) <= doubt) {
                let closest = Self::on_segment(point, from, to);
                best = if closest.distance < best.distance { closest } else { best };
            }
        }
        match normal {
            Some(normal) if best.distance == f64::INFINITY => {
                let height = normal.dot(point - a);
                Self { point: point - normal * height, distance: height.abs(), away: normal, on_face: true }
            }
            _ => best,
        }
    }

    /// The unit vector to the point, unless rounding hides it.
    #[inline]
    pub fn direction(&self, point: Vec3, [a, b, c]: [Vec3; 3]) -> Option<Vec3> {
        if self.on_face {
            let side = orient3d(a, b, c, point);
            return (side != 0).then(|| self.away * f64::from(side));
        }
        unit(self.away).filter(|_| self.distance > rounding(max_norm(b - a) + max_norm(c - a)))
    }
}

/// A triangle whose squared lengths neither overflow nor matter where they underflow.
#[derive(Clone, Copy)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    /// From a point of the triangle to `point`. It is the shortest such offset unless the triangle
    /// is a sliver; even then it starts in the triangle.
    #[inline]
    pub fn offset_to(&self, point: Vec3) -> Vec3 {
        let [a, b, c] = self.0;
        let (e, f, offset) = (b - a, c - a, point - a);
        let normal = e.cross(f);
        let (turned, area) = (offset.cross(normal), normal.length_squared());
        let (u, v) = (-f.dot(turned), e.dot(turned));
        if (u > 0.0) & (v > 0.0) & (u + v < area) {
            return offset - e * (u / area) - f * (v / area);
        }
        let shorter = |x: Vec3, y: Vec3| if y.length_squared() < x.length_squared() { y } else { x };
        shorter(shorter(off_edge(offset, e), off_edge(offset, f)), off_edge(point - b, c - b))
    }

    #[inline]
    pub fn distance(&self, point: Vec3) -> f64 {
        self.offset_to(point).length()
    }

    /// How far `point` is past the triangle along a direction no longer than 1: at most its distance.
    #[inline]
    pub fn clearance(&self, point: Vec3, direction: Vec3) -> f64 {
        let [a, b, c] = self.0;
        min(min(direction.dot(point - a), direction.dot(point - b)), direction.dot(point - c))
    }
}

#[inline]
fn off_edge(offset: Vec3, edge: Vec3) -> Vec3 {
    let along = offset.dot(edge) / max(edge.length_squared(), f64::MIN_POSITIVE);
    offset - edge * min(max(along, 0.0), 1.0)
}

/// A triangle with its edges worked out, to measure many points.
#[derive(Clone, Copy)]
pub struct PreparedTriangle {
    pub corners: [Vec3; 3],
    /// Each from its corner to the next.
    edges: [Edge; 3],
    pub has_area: bool,
}

#[derive(Clone, Copy)]
struct Edge {
    along: Vec3,
    per_square: f64,
    inwards: Vec3,
}

impl PreparedTriangle {
    #[inline]
    pub fn new(corners @ [a, b, c]: [Vec3; 3]) -> Self {
        let normal = triangle_normal(a, b, c).unwrap_or(Vec3::ZERO);
        let edge = |from: usize| {
            let along = corners[(from + 1) % 3] - corners[from];
            let per_square = 1.0 / max(along.length_squared(), f64::MIN_POSITIVE);
            Edge { along, per_square, inwards: normal.cross(along) }
        };
        Self { corners, edges: [edge(0), edge(1), edge(2)], has_area: normal != Vec3::ZERO }
    }

    /// The nearest point, unless the given one is over the face.
    #[inline]
    pub fn closest_on_edges(&self, point: Vec3) -> Option<Vec3> {
        let (mut best, mut least) = (None, f64::INFINITY);
        for (&from, edge) in self.corners.iter().zip(&self.edges) {
            let offset = point - from;
            if edge.inwards.dot(offset) <= 0.0 {
                let closest =
                    from + edge.along * min(max(edge.along.dot(offset) * edge.per_square, 0.0), 1.0);
                if closest.distance_squared(point) < least {
                    (best, least) = (Some(closest), closest.distance_squared(point));
                }
            }
        }
        best
    }
}
