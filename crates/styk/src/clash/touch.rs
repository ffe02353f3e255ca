//! The default `touch`.

use crate::math::{Vec3, max, min};
use crate::{Pose, Shape};

/// Of the assembly's radius, for single precision. It covers rotations with six significant digits.
const SHARE_OF_RADIUS: f64 = 1e-5;
const DOUBLE_SHARE_OF_RADIUS: f64 = 1e-8;

/// Of a distance from an origin: two roundings, for each of two parts.
const SHARE_OF_REACH: f64 = 2.5e-7;
const DOUBLE_SHARE_OF_REACH: f64 = 1e-14;

/// Of the radius. A false clash is seen and a hidden one is not, so no guess at the rounding hides more.
const MOST_HIDDEN: f64 = 1e-3;

/// What is known of how the parts' coordinates were rounded, for [`default_touch`](super::default_touch).
/// The default is [`Self::DOUBLE`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Rounding {
    /// The most of any file, and whether any is in single precision.
    length: f64,
    is_single: bool,
    /// Whether some vertices are in single precision with no length to show for it.
    is_unmeasured: bool,
}

impl Rounding {
    /// Nothing was rounded to less than double precision.
    pub const DOUBLE: Self = Self::measured(0.0, false);

    /// The vertices may have been rounded to single precision, in their own frames.
    pub const SINGLE: Self = Self { is_unmeasured: true, ..Self::DOUBLE };

    /// Rounding may have moved two surfaces against each other by `length`, as a reader judges by a file's digits.
    pub const fn measured(length: f64, single_precision: bool) -> Self {
        Self { length, is_single: single_precision, is_unmeasured: false }
    }

    /// That of the parts of both together.
    pub fn and(self, other: Self) -> Self {
        Self {
            length: self.length.max(other.length),
            is_single: self.is_single || other.is_single,
            is_unmeasured: self.is_unmeasured || other.is_unmeasured,
        }
    }

    /// The greatest length that was [measured](Self::measured).
    pub fn length(self) -> f64 {
        self.length
    }
}

/// A ball round a part. A half-space counts as its origin.
struct Ball {
    local: Vec3,
    center: Vec3,
    radius: f64,
}

pub(super) fn default(parts: &[(Shape, Pose)], rounding: Rounding) -> f64 {
    let ball = |(shape, pose): &(Shape, Pose)| {
        let bounds = shape.0.class().bounds();
        let (local, radius) =
            bounds.map_or((Vec3::ZERO, 0.0), |it| (it.center, it.half.length() + it.radius));
        Ball { local, center: pose.isometry().apply(local), radius }
    };
    let balls = Vec::from_iter(parts.iter().map(ball));
    let middle = balls.iter().map(|ball| ball.center).sum::<Vec3>() / balls.len() as f64;
    let farthest =
        |distance: &dyn Fn(&Ball) -> f64| balls.iter().map(|it| distance(it) + it.radius).fold(0.0, max);
    let radius = farthest(&|ball| ball.center.distance(middle));
    let posing = DOUBLE_SHARE_OF_REACH * farthest(&|ball| max(ball.local.length(), ball.center.length()));
    let hiding = |share: f64, length: f64| {
        max(libm::exp10(libm::log10(share * radius).round()), min(max(posing, length), MOST_HIDDEN * radius))
    };
    let least = match rounding.is_unmeasured {
        true => hiding(SHARE_OF_RADIUS, SHARE_OF_REACH * farthest(&|ball| ball.local.length())),
        false => hiding(DOUBLE_SHARE_OF_RADIUS, 0.0),
    };
    let is_rounded = rounding.is_single || rounding.length > least;
    if is_rounded { max(least, hiding(SHARE_OF_RADIUS, rounding.length)) } else { least }
}
