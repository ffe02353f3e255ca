//! Closed forms for two capsules: one point where they cross, and two where they lie along each other.

use std::hint::select_unpredictable;

use super::clip::along_segment;
use super::overlap::frame_of;
use super::patch::is_flat;
use super::planar::Stretch;
use super::{ContactPoint, FEATURE_REACH};
use crate::convex::{DistanceParams, Feature, Gap, Pair};
use crate::math::{Vec2, Vec3, max, min};

/// Capsules whose axes have a lesser squared sine may lie along each other.
const CROSSED: f64 = 0.01;

/// Axes that are nearer than this share of the pair's scale give no accurate normal.
const CLEAR: f64 = 1e-4;

impl Pair<'_> {
    /// The only contact point that two segments can have within `limit`, and its normal, if they cross. They end at
    /// `axes` from their centres, whatever the pose's rotation.
    #[inline(always)]
    pub fn crossed_segments(&self, axes: [Vec3; 2], limit: f64) -> Option<(ContactPoint, Vec3)> {
        let (aa, bb, ab) = self.products(axes);
        let area = aa * bb - ab * ab;
        if area <= max(CROSSED * aa * bb, f64::MIN_POSITIVE) {
            return None;
        }
        let found @ (ContactPoint { distance, .. }, _) = self.closest_of_segments(axes)?;
        // The far end of the shorter one must be out of reach, however the two lie.
        let room = max(limit - distance, 0.0);
        (4.0 * area > room * room * max(aa, bb)).then_some(found)
    }

    /// The contact of two segments in space that do not cross, if its normal proves it.
    #[inline]
    pub(super) fn between_segments(&self, params: DistanceParams) -> Option<Stretch> {
        let (own, other, middle) = (self.a.half, self.pose.rotate(self.b.half), self.pose.translation);
        let (aa, bb, _) = self.products([own, other]);
        if aa * bb <= f64::MIN_POSITIVE {
            return None;
        }
        let (closest, normal) = self.closest_of_segments([own, other])?;
        let (tolerance, limit) = (self.contact_tolerance(params.accuracy), params.limit + self.rounding);
        let separation = normal.dot(middle) - normal.dot(own).abs() - normal.dot(other).abs() - self.radii();
        let enough = separation + tolerance.depths;
        if closest.distance > enough {
            return None;
        }
        let frame = frame_of(normal, false);
        let (a, b, center) = (frame.unrotate(own), frame.unrotate(other), frame.unrotate(middle));
        let contact = |(place, heights): (Vec2, [f64; 2])| ContactPoint {
            point: frame.rotate(place.extend(heights[0] + self.a.radius)),
            distance: heights[1] - heights[0] - self.radii(),
            features: self.features_at([
                place.extend(heights[0]).dot(a) / aa,
                (place.extend(heights[1]) - center).dot(b) / bb,
            ]),
            triangle: None,
        };
        let (mut ends, mut len) = ([closest; 2], usize::from(closest.distance <= limit));
        let radii = [self.a.radius, self.b.radius];
        if let [Some(start), Some(end)] =
            along_segment([[a, -a], [center + b, center - b]], self.rounding, radii)
        {
            let [first, second] = [contact(start), contact(end)];
            if max(first.distance, second.distance) <= limit
                && min(first.distance, second.distance) <= enough
                && start.0.distance_squared(end.0) > tolerance.places * tolerance.places
                && first.features != second.features
                && is_flat(a.z / aa.sqrt())
                && is_flat(b.z / bb.sqrt())
            {
                ends = [first, second];
                len = self.grown().move_to_surfaces(&mut ends, normal, tolerance.depths);
            }
        }
        Some(Stretch { normal, separation: separation - self.rounding, ends, len })
    }

    #[inline(always)]
    fn products(&self, [own, other]: [Vec3; 2]) -> (f64, f64, f64) {
        (self.a.half.length_squared(), self.b.half.length_squared(), own.dot(other))
    }

    /// Ericson, *Real-Time Collision Detection*, 5.1.9. It is inexact for segments that are nearly parallel.
    #[inline(always)]
    fn closest_of_segments(&self, [own, other]: [Vec3; 2]) -> Option<(ContactPoint, Vec3)> {
        let ((aa, bb, ab), middle) = (self.products([own, other]), self.pose.translation);
        let (area, am, bm) = (max(aa * bb - ab * ab, f64::MIN_POSITIVE), own.dot(middle), other.dot(middle));
        let clamp = |share: f64| max(min(share, 1.0), -1.0);
        let on_other = clamp((clamp((am * bb - bm * ab) / area) * ab - bm) * (1.0 / bb));
        let on_own = clamp((on_other * ab + am) * (1.0 / aa));
        let offset = middle + other * on_other - own * on_own;
        let (squared, distance) = (offset.length_squared(), offset.length());
        if distance <= CLEAR * self.scale {
            return None;
        }
        let cores = Gap::new(distance, 0.0, own * on_own, offset * (distance * (1.0 / squared)));
        Some(self.contact_at(cores, self.features_at([on_own, on_other])))
    }

    /// The features of fewest corners that are near the points at these shares of the way from the centres to the ends.
    #[inline(always)]
    fn features_at(&self, [own, other]: [f64; 2]) -> [Feature; 2] {
        let feature = |half: Vec3, share: f64| {
            let (axis, is_edge) = (half.cmpgt(Vec3::ZERO).bitmask(), share.abs() < 1.0 - 2.0 * FEATURE_REACH);
            Feature::of_dimension(
                is_edge.into(),
                select_unpredictable(!is_edge & (share < 0.0), axis, 0),
                axis,
            )
        };
        [feature(self.a.half, own), feature(self.b.half, other)]
    }
}
