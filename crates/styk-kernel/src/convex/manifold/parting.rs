//! Gaps along a given normal whose points are on both shapes.

use crate::convex::{Convex, DistanceParams, Gap, Pair};
use crate::math::{Isometry, Vec3, max};

/// Even a grazing approach halves what is left of the way at each step.
const MOST_STEPS: usize = 48;

impl Pair<'_> {
    /// Where b last touches a as it moves along a unit `normal`, and minus how far it has then moved.
    /// `None` if that is more than `limit`, or if it passes a by.
    pub fn parting_along(&self, normal: Vec3, limit: f64, tolerance: f64) -> Option<Gap> {
        let tolerance = max(tolerance, 4.0 * self.rounding);
        let params = DistanceParams { accuracy: Some(0.5 * tolerance), ..DistanceParams::FULL };
        // b comes back from where it is clear, and no step crosses a plane that parts the two.
        let mut distance = self.gap_along(normal).distance;
        for _ in 0..MOST_STEPS {
            if distance > limit {
                break;
            }
            let translation = self.pose.translation - normal * distance;
            let moved = Pair { pose: Isometry { translation, ..self.pose }, ..*self };
            let gap = moved.gap(params)?;
            if gap.distance <= tolerance {
                return Some(Gap::new(distance, tolerance, gap.point_a, normal));
            }
            let (clearance, rate) = (moved.gap_along(gap.normal).distance, gap.normal.dot(normal));
            if clearance <= 0.0 || rate <= 0.0 {
                break;
            }
            distance += clearance / rate;
        }
        None
    }

    /// Whether the gap's point of b is within `tolerance` of b.
    pub fn ends_on_b(&self, gap: &Gap, tolerance: f64) -> bool {
        let (point, place) = (Convex::cuboid(Vec3::ZERO), Isometry::shift(gap.point_b()));
        Pair::new(self.b, &self.pose, &point, &place, self.planar)
            .is_within(DistanceParams { limit: tolerance, accuracy: Some(tolerance) })
    }

    /// A gap as deep as `gap` along another normal. It keeps the point of a if that serves both.
    #[inline]
    pub(super) fn turned(&self, gap: &Gap, normal: Vec3, tolerance: f64) -> Option<Gap> {
        let turned = Gap { normal, ..*gap };
        let is_near = ((normal - gap.normal) * gap.distance).length_squared() <= tolerance * tolerance;
        if is_near || self.ends_on_b(&turned, tolerance) {
            return Some(turned);
        }
        self.parting_along(normal, gap.upper + tolerance, tolerance)
    }
}
