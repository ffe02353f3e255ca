//! Cubic Taylor models, after Makino and Berz (2003).

use std::array::from_fn;
use std::ops::{Add, Mul, Neg, Sub};

use super::{EPSILON, Interval, UNDERFLOW, with_doubles};
use crate::math::{max, min};

/// A quantity that changes with time: a cubic in s, plus a remainder, for s from -1 to 1.
///
/// At each s the quantity is within the [`remainder`](Self::remainder) of the cubic. All models in one
/// calculation share s. Rounding and the higher powers go into the remainder, which shrinks with the fourth
/// power of the span of time that s stands for.
///
/// ```
/// use styk::enclosure::{Interval, Taylor};
///
/// let t = Taylor::variable(Interval::new(0.0, 1.0));
/// let height = (t * (1.0 - t)).range();
/// assert!(height.contains(0.0) && height.contains(0.25) && height.width() < 0.25 + 1e-12);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Taylor {
    // An infinity or a NaN in any of these spreads to every result, and reads as no bound at all.
    pub(super) terms: [f64; 4],
    pub(super) remainder: f64,
}

impl Taylor {
    /// The cubic with these coefficients of 1, s, s² and s³, give or take `remainder`.
    #[inline]
    pub fn new(coefficients: [f64; 4], remainder: f64) -> Self {
        Self { terms: coefficients, remainder: remainder.abs() }
    }

    /// The quantity that goes at a constant rate from `from`, at s = -1, to `to`, at s = 1.
    #[inline]
    pub fn linear(from: f64, to: f64) -> Self {
        let (from, to) = (0.5 * from, 0.5 * to);
        Self::rounded([from + to, to - from, 0.0, 0.0], 2.0 * EPSILON * (from.abs() + to.abs()), 0)
    }

    /// The variable that runs through `span`, from its lower end to its upper.
    #[inline]
    pub fn variable(span: Interval) -> Self {
        Self::linear(span.lower(), span.upper())
    }

    /// A model whose remainder is a sum of products of positive numbers, rounded to nearest at most
    /// `16 + 2 × extra` times in a row.
    #[inline]
    pub(super) fn rounded(terms: [f64; 4], remainder: f64, extra: usize) -> Self {
        Self { terms, remainder: remainder * (1.0 + (10 + extra) as f64 * EPSILON) + UNDERFLOW }
    }

    /// The coefficients of 1, s, s² and s³. They are 0 if the remainder is infinite.
    #[inline]
    pub fn coefficients(self) -> [f64; 4] {
        if self.is_bounded() { self.terms } else { [0.0; 4] }
    }

    /// How far the quantity can be from the cubic.
    #[inline]
    pub fn remainder(self) -> f64 {
        if self.is_bounded() { self.remainder } else { f64::INFINITY }
    }

    /// The same cubic with `error` more remainder.
    #[inline]
    pub fn widened(self, error: f64) -> Self {
        Self::rounded(self.terms, self.remainder + error.abs(), 0)
    }

    /// The values at `s`. Outside -1 to 1 nothing is known, which gives [`Interval::ENTIRE`].
    #[inline]
    pub fn at(self, s: f64) -> Interval {
        let value = self.cubic(s);
        if s.abs() <= 1.0 { self.enclose(value, value) } else { Interval::ENTIRE }
    }

    /// The model of the same quantity while s goes from `from` to `to`, both between -1 and 1.
    ///
    /// The remainder does not shrink, as it does when the model is computed anew for the shorter time.
    #[inline]
    pub fn between(self, from: f64, to: f64) -> Self {
        if !(from.abs() <= 1.0 && to.abs() <= 1.0) {
            return Interval::ENTIRE.into();
        }
        let (s, [a, b, c, d]) = (Self::linear(from, to), self.terms);
        (((s * d + c) * s + b) * s + a).widened(self.remainder)
    }

    /// All values: the exact range of the cubic, widened by the remainder and rounding.
    #[inline]
    pub fn range(self) -> Interval {
        // The turning points, by the formula that does not cancel. They are exactly those of a cubic whose
        // coefficients are a few roundings away, so no extreme lies further out than `enclose` allows for.
        let [_, b, c, d] = self.terms;
        let scale = 1.0 / (b.abs() + c.abs() + d.abs() + UNDERFLOW);
        let (b, c, d) = (b * scale, c * scale, 3.0 * (d * scale));
        let q = -(c + max(c * c - b * d, 0.0).sqrt().copysign(c));
        // 0 / 0 is no turning point, and `max` makes it an end.
        let value = |s: f64| self.cubic(min(max(s, -1.0), 1.0));
        let (u, v, w, x) = (self.cubic(-1.0), self.cubic(1.0), value(q / d), value(b / q));
        self.enclose(min(min(u, v), min(w, x)), max(max(u, v), max(w, x)))
    }

    /// All values, from the sizes of the coefficients: faster than [`range`](Self::range), and wider.
    #[inline]
    pub fn rough_range(self) -> Interval {
        let [a, b, c, d] = self.terms;
        let odd = b.abs() + d.abs();
        self.enclose(a + min(c, 0.0) - odd, a + max(c, 0.0) + odd)
    }

    #[inline]
    fn cubic(self, s: f64) -> f64 {
        let [a, b, c, d] = self.terms;
        ((d * s + c) * s + b) * s + a
    }

    /// Widens computed values of the cubic. Evaluating it costs 3 ε, and misplacing a turning point under 24.
    #[inline]
    fn enclose(self, least: f64, most: f64) -> Interval {
        let error = self.widened(32.0 * EPSILON * self.size()).remainder;
        if self.is_bounded() { Interval::outward(least - error, most + error) } else { Interval::ENTIRE }
    }

    /// A bound on the cubic, but for three roundings.
    #[inline]
    pub(super) fn size(self) -> f64 {
        let [a, b, c, d] = self.terms;
        (a.abs() + b.abs()) + (c.abs() + d.abs())
    }

    /// Whether the model is so far from overflow that reading it cannot overflow.
    #[inline]
    pub(super) fn is_bounded(self) -> bool {
        self.size() + self.remainder <= 0.25 * f64::MAX
    }

    /// Σ models × weights.
    #[inline]
    pub(super) fn weighted_sum<const N: usize>(models: [Self; N], weights: [f64; N]) -> Self {
        let (mut terms, mut remainder) = ([0.0; 4], 0.0);
        for (model, weight) in models.into_iter().zip(weights) {
            terms = from_fn(|k| terms[k] + model.terms[k] * weight);
            remainder += (model.remainder + N as f64 * EPSILON * model.size() + UNDERFLOW) * weight.abs();
        }
        Self::rounded(terms, remainder, N)
    }

    /// Σ left × right.
    ///
    /// The powers above the third are not cut off but replaced by the cubics that Chebyshev's polynomials
    /// give, whose error is 4 to 16 times smaller: s⁴ = s² − 1/8 ± 1/8, s⁵ = (20 s³ − 5 s)/16 ± 1/16 and
    /// s⁶ = (30 s² − 5)/32 ± 7/32.
    #[inline]
    pub(super) fn sum_of_products<const N: usize>(left: [Self; N], right: [Self; N]) -> Self {
        // A product of coefficients is rounded at most N + 7 times, by ε/2, and counts at most 1.7 times.
        let rounding = (N + 7) as f64 * EPSILON;
        let (mut p, mut remainder) = ([0.0; 7], 0.0);
        for (x, y) in left.into_iter().zip(right) {
            let ([a, b, c, d], [e, f, g, h]) = (x.terms, y.terms);
            let product = [
                a * e,
                a * f + b * e,
                a * g + b * f + c * e,
                (a * h + b * g) + (c * f + d * e),
                b * h + c * g + d * f,
                c * h + d * g,
                d * h,
            ];
            p = from_fn(|k| p[k] + product[k]);
            let (x_size, y_size) = (x.size(), y.size());
            remainder +=
                x_size * (y.remainder + rounding * y_size + UNDERFLOW) + x.remainder * (y_size + y.remainder);
        }
        let terms = [
            p[0] - (0.125 * p[4] + 0.15625 * p[6]),
            p[1] - 0.3125 * p[5],
            p[2] + (p[4] + 0.9375 * p[6]),
            p[3] + 1.25 * p[5],
        ];
        Self::rounded(terms, remainder + (0.125 * p[4].abs() + 0.0625 * p[5].abs() + 0.21875 * p[6].abs()), N)
    }
}

impl From<f64> for Taylor {
    #[inline]
    fn from(constant: f64) -> Self {
        Self { terms: [constant, 0.0, 0.0, 0.0], remainder: 0.0 }
    }
}

/// A quantity that stays somewhere in the interval.
impl From<Interval> for Taylor {
    #[inline]
    fn from(values: Interval) -> Self {
        Self { terms: [values.midpoint(), 0.0, 0.0, 0.0], remainder: values.radius() }
    }
}

impl Neg for Taylor {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { terms: from_fn(|k| -self.terms[k]), ..self }
    }
}

impl Add for Taylor {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let sum = Self { terms: from_fn(|k| self.terms[k] + other.terms[k]), remainder: 0.0 };
        Self::rounded(sum.terms, self.remainder + other.remainder + EPSILON * sum.size(), 0)
    }
}

impl Sub for Taylor {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Taylor {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self::sum_of_products([self], [other])
    }
}

impl Mul<f64> for Taylor {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f64) -> Self {
        Self::weighted_sum([self], [factor])
    }
}

impl Mul<Taylor> for f64 {
    type Output = Taylor;
    #[inline]
    fn mul(self, model: Taylor) -> Taylor {
        model * self
    }
}

with_doubles!(Taylor: Add add, Sub sub);
