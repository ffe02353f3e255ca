//! Closed forms for the pairs that touch in one point: a ball with a cuboid, a capsule or a ball, and crossed capsules.

use std::hint::select_unpredictable;

use super::{ContactPoint, FEATURE_REACH};
use crate::convex::analytic::clamped;
use crate::convex::{Core, Feature, Gap, Pair};
use crate::math::Vec3;

impl Pair<'_> {
    /// The only contact point that the pair can have within `limit`, and its normal, if a closed form gives them.
    /// It may be beyond that.
    #[inline(always)]
    pub fn single_contact(&self, limit: f64) -> Option<(ContactPoint, Vec3)> {
        match (&self.a.core, &self.b.core) {
            (Core::Point | Core::Cuboid(_), Core::Point) => Some(self.ball_contact()),
            _ if self.a.is_segment & self.b.is_segment => {
                let axes = [self.a.half, self.pose.rotate(self.b.half)];
                self.crossed_segments(axes, limit)
            }
            _ => None,
        }
    }

    /// The same if b is a ball, and a is another or has a cuboid for its core.
    #[inline(always)]
    pub fn ball_contact(&self) -> (ContactPoint, Vec3) {
        let gap = clamped::to_point(self);
        let feature = match self.a.core {
            Core::Cuboid(half) => feature_of_cuboid(half, gap.point_a, gap.normal),
            _ => Feature::Vertex(0),
        };
        self.contact_at(gap, [feature, Feature::Vertex(0)])
    }

    #[inline(always)]
    pub(super) fn contact_at(&self, cores: Gap, features: [Feature; 2]) -> (ContactPoint, Vec3) {
        let Gap { point_a: point, distance, normal, .. } = cores.shrunk(self.a.radius, self.b.radius);
        (ContactPoint { point, distance, features, triangle: None }, normal)
    }

    /// Whether its point is within `limit`, as far as rounding lets one tell.
    #[inline(always)]
    pub fn is_contact(&self, point: &ContactPoint, limit: f64) -> bool {
        point.distance - self.rounding <= limit
    }
}

/// The feature of fewest corners that is near a point of a cuboid's surface.
#[inline(always)]
fn feature_of_cuboid(half: Vec3, point: Vec3, normal: Vec3) -> Feature {
    let is_live = half.cmpgt(Vec3::ZERO);
    let near = 2.0 * FEATURE_REACH * Vec3::select(is_live, half, Vec3::INFINITY).min_element();
    // The axes along which the feature extends.
    let free = (point.abs() + near).cmplt(half).bitmask();
    let corner = point.is_negative_bitmask() & is_live.bitmask() & !free;
    let axis = (!free).trailing_zeros();
    let (face, dimension) =
        (2 * axis + (normal.is_negative_bitmask() >> axis & 1), (free & 1) + (free >> 1 & 1) + (free >> 2));
    Feature::of_dimension(dimension, select_unpredictable(dimension < 2, corner, face), corner | free)
}
