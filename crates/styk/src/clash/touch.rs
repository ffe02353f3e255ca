//! The default `touch` of a pair: the overlap or gap that the rounding of its own numbers can explain.

use crate::math::{max, min};

/// Of the smaller part's radius. In single precision it covers rotations with six significant digits.
const SHARE_OF_RADIUS: f64 = 5e-6;
const DOUBLE_SHARE_OF_RADIUS: f64 = 1e-8;

/// The same where surfaces are recovered, since their fit is no more accurate.
const CURVED_SHARE_OF_RADIUS: f64 = 1e-6;

/// Of a distance from an origin: two roundings, for each of two parts.
const SHARE_OF_REACH: f64 = 2.5e-7;
const DOUBLE_SHARE_OF_REACH: f64 = 1e-14;

/// Of the smaller part's radius. A false clash is seen and a hidden one is not, so no rounding hides more.
const MOST_HIDDEN: f64 = 1e-3;

/// What is known of how a part's coordinates were rounded, for [`Check::rounding`](super::Check::rounding).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Rounding {
    /// `None` if the vertices are to show it.
    length: Option<f64>,
    is_single: bool,
    placement: f64,
}

impl Rounding {
    /// Nothing was rounded to less than double precision.
    pub const DOUBLE: Self = Self::measured(0.0, false);

    /// The vertices may have been rounded to single precision, in their own frame. This is the default.
    pub const SINGLE: Self = Self { length: None, ..Self::measured(0.0, true) };

    /// Rounding may have moved the part's surface against another by `length`, as a reader judges by a file's
    /// digits.
    pub const fn measured(length: f64, single_precision: bool) -> Self {
        Self { length: Some(length), is_single: single_precision, placement: 0.0 }
    }

    /// The rounding of its pose may have moved the whole part by `length`, which leaves its shape as it is.
    pub const fn placed(self, length: f64) -> Self {
        Self { placement: length, ..self }
    }

    /// The length for these vertices, which reach so far from their origin.
    pub(super) fn length(self, vertices: &[[f64; 3]], reach: f64) -> f64 {
        let are_single =
            || !vertices.is_empty() && vertices.as_flattened().iter().all(|&x| f64::from(x as f32) == x);
        self.length.unwrap_or_else(|| if are_single() { SHARE_OF_REACH * reach } else { 0.0 })
    }
}

/// The numbers of one part that its pairs' `touch` comes from.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    /// Infinite for a half-space or a point, which leave the scale to the other part.
    radius: f64,
    share: f64,
    rounding: f64,
    /// That, if it comes from the part's vertices or cracks and not from the caller.
    unmeasured: f64,
    /// What double precision does at the part's place.
    posing: f64,
}

/// The `touch` of a pair and, if its rounding is more than that may hide, the rounding.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub touch: f64,
    pub too_coarse: Option<f64>,
    /// That `touch`, even if the caller has set a greater one.
    pub exact: f64,
    /// As in [`PairLengths`](super::PairLengths).
    pub press_fit: f64,
}

impl Scale {
    /// `length` is that of the `rounding`, and `reach` the part's distance from any origin.
    pub fn new(radius: f64, reach: f64, rounding: Rounding, length: f64) -> Self {
        let is_rounded = rounding.is_single || length > DOUBLE_SHARE_OF_RADIUS * radius;
        Self {
            radius: if radius > 0.0 { radius } else { f64::INFINITY },
            share: if is_rounded { SHARE_OF_RADIUS } else { DOUBLE_SHARE_OF_RADIUS },
            rounding: length + rounding.placement,
            unmeasured: if rounding.length == Some(length) { 0.0 } else { length },
            posing: DOUBLE_SHARE_OF_REACH * reach,
        }
    }

    /// For a part with curved surfaces.
    pub fn curved(self) -> Self {
        Self { share: max(self.share, CURVED_SHARE_OF_RADIUS), ..self }
    }

    /// At least half of the lengths of any pair with this part, and all of those that come from it alone.
    pub fn margin(&self) -> f64 {
        max(
            max(self.rounding, self.posing),
            if self.radius.is_finite() { SHARE_OF_RADIUS * self.radius } else { 0.0 },
        )
    }

    pub fn with(&self, other: &Self) -> Tolerance {
        self.with_rounding(other, max(self.rounding, other.rounding))
    }

    /// Where the caller knows the pair's own `rounding`.
    pub fn with_rounding(&self, other: &Self, rounding: f64) -> Tolerance {
        let radius = min(self.radius, other.radius);
        let rounding = max(rounding, max(self.unmeasured, other.unmeasured));
        let share = if radius.is_finite() { max(self.share, other.share) * radius } else { 0.0 };
        let touch = max(max(share, max(self.posing, other.posing)), min(rounding, MOST_HIDDEN * radius));
        Tolerance { touch, too_coarse: (rounding > touch).then_some(rounding), exact: touch, press_fit: 0.0 }
    }
}
