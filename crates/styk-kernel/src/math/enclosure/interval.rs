//! Closed intervals, rounded outward.

use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::{EPSILON, UNDERFLOW, with_doubles};
use crate::math::{max, min};

/// The real numbers between two doubles, which may be infinite. It is never empty.
///
/// The result of an operation holds the exact result for all numbers in its operands.
///
/// ```
/// use styk::enclosure::Interval;
///
/// let third = Interval::from(1.0) / 3.0;
/// assert!((third * 3.0).contains(1.0) && third.width() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Interval {
    // `lower ≤ upper`, `lower < ∞` and `-∞ < upper`, so no sum of like ends is NaN.
    lower: f64,
    upper: f64,
}

impl Interval {
    /// All real numbers.
    pub const ENTIRE: Self = Self { lower: f64::NEG_INFINITY, upper: f64::INFINITY };

    /// The numbers between two ends, given in either order. With a NaN it is [`ENTIRE`](Self::ENTIRE).
    #[inline]
    pub fn new(a: f64, b: f64) -> Self {
        if a.is_nan() || b.is_nan() {
            return Self::ENTIRE;
        }
        Self { lower: min(min(a, b), f64::MAX), upper: max(max(a, b), f64::MIN) }
    }

    /// The numbers within `radius` of `centre`.
    #[inline]
    pub fn around(centre: f64, radius: f64) -> Self {
        Self::from(centre) + Self::new(-radius, radius)
    }

    /// Holds two results that were rounded to nearest: ε|x| is at least the spacing of doubles at x.
    #[inline]
    pub(super) fn outward(lower: f64, upper: f64) -> Self {
        let (lower, upper) = (min(lower, f64::MAX), max(upper, f64::MIN));
        debug_assert!(lower <= upper);
        let step = |x: f64| EPSILON * x.abs() + UNDERFLOW;
        Self { lower: lower - step(lower), upper: upper + step(upper) }
    }

    /// The lower end.
    #[inline]
    pub fn lower(self) -> f64 {
        self.lower
    }

    /// The upper end.
    #[inline]
    pub fn upper(self) -> f64 {
        self.upper
    }

    /// An upper bound on the distance between the ends.
    #[inline]
    pub fn width(self) -> f64 {
        Self::outward(0.0, self.upper - self.lower).upper
    }

    /// A finite number in the interval, next to its middle.
    #[inline]
    pub fn midpoint(self) -> f64 {
        let (lower, upper) = (max(self.lower, f64::MIN), min(self.upper, f64::MAX));
        min(max(0.5 * lower + 0.5 * upper, lower), upper)
    }

    /// An upper bound on the distance from [`midpoint`](Self::midpoint) to either end.
    #[inline]
    pub fn radius(self) -> f64 {
        (self - self.midpoint()).magnitude()
    }

    /// The largest size of a number in the interval.
    #[inline]
    pub fn magnitude(self) -> f64 {
        max(-self.lower, self.upper)
    }

    /// Whether `value` is in the interval.
    #[inline]
    pub fn contains(self, value: f64) -> bool {
        self.lower <= value && value <= self.upper
    }

    /// The smallest interval that holds both.
    #[inline]
    pub fn hull(self, other: Self) -> Self {
        Self { lower: min(self.lower, other.lower), upper: max(self.upper, other.upper) }
    }

    /// The numbers in both, if there are any.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (lower, upper) = (max(self.lower, other.lower), min(self.upper, other.upper));
        (lower <= upper).then_some(Self { lower, upper })
    }

    /// The sizes of the numbers.
    #[inline]
    pub fn abs(self) -> Self {
        Self { lower: max(max(self.lower, -self.upper), 0.0), upper: self.magnitude() }
    }

    /// The squares. Unlike `x * x`, it has no negative part.
    #[inline]
    pub fn square(self) -> Self {
        let Self { lower, upper } = self.abs();
        Self::outward(lower * lower, upper * upper).not_negative()
    }

    /// The square roots, with negative numbers taken as 0.
    #[inline]
    pub fn sqrt(self) -> Self {
        let Self { lower, upper } = self.not_negative();
        Self::outward(lower.sqrt(), upper.sqrt()).not_negative()
    }

    #[inline]
    fn not_negative(self) -> Self {
        Self { lower: max(self.lower, 0.0), upper: max(self.upper, 0.0) }
    }

    /// The hull of an operation on the four pairs of ends. A NaN is 0 × ∞ or ∞ / ∞, where 0 is a limit.
    #[inline]
    fn of_ends(self, other: Self, operation: impl Fn(f64, f64) -> f64) -> Self {
        let end = |x, y| Some(operation(x, y)).filter(|result| !result.is_nan()).unwrap_or(0.0);
        let (a, b) = (end(self.lower, other.lower), end(self.lower, other.upper));
        let (c, d) = (end(self.upper, other.lower), end(self.upper, other.upper));
        Self::outward(min(min(a, b), min(c, d)), max(max(a, b), max(c, d)))
    }
}

impl From<f64> for Interval {
    #[inline]
    fn from(value: f64) -> Self {
        Self::new(value, value)
    }
}

impl Neg for Interval {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { lower: -self.upper, upper: -self.lower }
    }
}

impl Add for Interval {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self::outward(self.lower + other.lower, self.upper + other.upper)
    }
}

impl Sub for Interval {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Interval {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        self.of_ends(other, f64::mul)
    }
}

/// A divisor that holds 0 gives [`ENTIRE`](Self::ENTIRE).
impl Div for Interval {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        if other.contains(0.0) { Self::ENTIRE } else { self.of_ends(other, f64::div) }
    }
}

with_doubles!(Interval: Add add, Sub sub, Mul mul, Div div);

/// Writes `[lower, upper]`. With a precision, each end is rounded to nearest.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[")?;
        self.lower.fmt(f)?;
        f.write_str(", ")?;
        self.upper.fmt(f)?;
        f.write_str("]")
    }
}
