//! A ray in a shape's frame, measured from a point near the shape.

use super::Cast;
use crate::math::{DoubleDouble, Isometry, Triple, Vec3, max_norm, min, rounding};

/// An origin within so many reaches of a shape loses too few bits to be worth moving.
pub(super) const NEAR: f64 = 16.0;

/// A tangent ray halves its way to the hit with each advance, so this is far more than doubles can use.
pub(super) const MOST_STEPS: usize = 200;

/// The points `anchor + s × direction` for s from `start` to `end`.
pub(super) struct Line {
    pub anchor: Vec3,
    pub direction: Vec3,
    pub start: f64,
    pub end: f64,
    /// How far rounding can have moved the line, where it is within reach of the shape.
    pub rounding: f64,
}

/// Where a line enters a shape, and the outward unit normal there.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub at: f64,
    pub normal: Vec3,
}

impl Entry {
    /// Moved on to a plane that is `gap` away and has the shape behind it; `None` if the line leads away.
    #[inline]
    pub fn advanced(self, line: &Line, gap: f64, normal: Vec3) -> Option<Self> {
        let approach = -normal.dot(line.direction);
        (approach > 0.0).then(|| Self { at: self.at + gap / approach, normal })
    }
}

impl Line {
    #[inline(always)]
    pub fn new(cast: &Cast, pose: &Isometry, reach: f64) -> Self {
        let center = pose.translation;
        let offset = cast.origin - center;
        let distance = max_norm(offset);
        let (anchor, start) = if distance <= NEAR * reach { (offset, 0.0) } else { nearest_to(cast, center) };
        Self {
            anchor: pose.unrotate(anchor),
            direction: pose.unrotate(cast.direction),
            start,
            end: start + cast.end + rounding(distance + reach),
            rounding: rounding(reach + min(distance, NEAR * reach) + f64::EPSILON * distance),
        }
    }

    #[inline]
    pub fn at(&self, s: f64) -> Vec3 {
        self.anchor + self.direction * s
    }

    /// Where the line is nearest to a point.
    #[inline]
    pub fn abreast_of(&self, point: Vec3) -> f64 {
        (point - self.anchor).dot(self.direction) / self.direction.length_squared()
    }
}

/// The offset from `target` to the nearest point of the ray's line, and the origin's place from there.
///
/// Double-doubles keep the point on the line. Each round comes 52 bits nearer along it.
fn nearest_to(cast: &Cast, target: Vec3) -> (Vec3, f64) {
    let (mut offset, mut start) = (Triple::<DoubleDouble>::from(cast.origin) - target.into(), 0.0);
    for _ in 0..2 {
        let back = offset.rounded().dot(cast.direction) / cast.direction.length_squared();
        offset = offset - Triple::from(cast.direction) * DoubleDouble::from(back);
        start += back;
    }
    (offset.rounded(), start)
}
