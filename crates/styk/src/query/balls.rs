//! Two balls, answered where they are asked: the general path would take longer to start than this takes.
//!
//! Swapping the two changes only signs.

use super::Distance;
use crate::convex::{Convex, Core};
use crate::math::{ABOVE_UNDERFLOW, Vec3, lower, max_norm, rounding};
use crate::shape::{Class, Placed};

pub(super) struct Balls {
    centers: [Vec3; 2],
    radii: [f64; 2],
    rounding: f64,
}

impl Balls {
    #[inline(always)]
    pub fn of(a: &Placed, b: &Placed) -> Option<Self> {
        let (
            Class::Convex(own @ Convex { core: Core::Point, .. }),
            Class::Convex(other @ Convex { core: Core::Point, .. }),
        ) = (a.class, b.class)
        else {
            return None;
        };
        let (centers, radii) = ([a.pose.translation, b.pose.translation], [own.radius, other.radius]);
        Some(Self {
            centers,
            radii,
            rounding: rounding(max_norm(centers[1] - centers[0]) + (radii[0] + radii[1])),
        })
    }

    /// `None` if that is a matter of rounding.
    #[inline(always)]
    pub fn are_within(&self, limit: f64) -> Option<bool> {
        let (squared, reach) =
            (self.centers[0].distance_squared(self.centers[1]), self.radii[0] + self.radii[1] + limit);
        let (is_near, clear) = (squared < reach * reach, reach + 2.0 * self.rounding);
        (is_near | (squared > clear * clear + ABOVE_UNDERFLOW)).then_some(is_near)
    }

    /// `None` if the centres give no direction.
    #[inline(always)]
    pub fn distance<const D: usize>(&self) -> Option<Distance<D>> {
        let Self { centers: [a, b], radii, rounding } = *self;
        let length = Some(a.distance_squared(b)).filter(|&squared| squared > ABOVE_UNDERFLOW)?.sqrt();
        let (normal, distance) = ((b - a) / length, length - (radii[0] + radii[1]));
        Some(Distance {
            distance,
            lower: distance - rounding,
            upper: distance + rounding,
            point_a: lower(a + normal * radii[0]),
            point_b: lower(b - normal * radii[1]),
            normal: lower(normal),
            part_a: None,
            part_b: None,
            twist: 0.0,
        })
    }
}
