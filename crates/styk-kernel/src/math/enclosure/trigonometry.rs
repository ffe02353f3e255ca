//! Sines and cosines of intervals and Taylor models.

use super::{EPSILON, Interval, Taylor};
use crate::math::{max, min};

/// libm reduces any angle exactly and errs by under one ulp. This allows for four.
const LIBM_ERROR: f64 = 2.0 * EPSILON;

/// Less than π, so that a sine or a cosine turns at most once on a span this wide.
const ONE_TURNING_POINT: f64 = 3.125;

impl Interval {
    /// The sines.
    #[inline]
    pub fn sin(self) -> Self {
        self.sin_cos().0
    }

    /// The cosines.
    #[inline]
    pub fn cos(self) -> Self {
        self.sin_cos().1
    }

    /// The sines and the cosines, for angles of any size.
    pub fn sin_cos(self) -> (Self, Self) {
        if self.width() <= ONE_TURNING_POINT {
            return self.short_sin_cos();
        }
        let halves = [self.lower(), self.upper()].map(|end| Self::new(end, self.midpoint()));
        if halves.iter().any(|half| half.width() > ONE_TURNING_POINT) {
            return (Self::new(-1.0, 1.0), Self::new(-1.0, 1.0));
        }
        let [first, second] = halves.map(Self::short_sin_cos);
        (first.0.hull(second.0), first.1.hull(second.1))
    }

    fn short_sin_cos(self) -> (Self, Self) {
        let [(sin_0, cos_0), (sin_1, cos_1)] = [self.lower(), self.upper()].map(libm::sincos);
        (wave([sin_0, sin_1], [cos_0, cos_1]), wave([cos_0, cos_1], [-sin_0, -sin_1]))
    }
}

/// The range of a sinusoid that turns at most once, from its values and slopes at the two ends.
fn wave([a, b]: [f64; 2], slopes: [f64; 2]) -> Interval {
    let lower = if slopes[0] < 0.0 && slopes[1] > 0.0 { -1.0 } else { min(a, b) - LIBM_ERROR };
    let upper = if slopes[0] > 0.0 && slopes[1] < 0.0 { 1.0 } else { max(a, b) + LIBM_ERROR };
    Interval::new(max(lower, -1.0), min(upper, 1.0))
}

impl Taylor {
    /// The sine.
    #[inline]
    pub fn sin(self) -> Self {
        self.sin_cos().0
    }

    /// The cosine.
    #[inline]
    pub fn cos(self) -> Self {
        self.sin_cos().1
    }

    /// The sine and the cosine, for angles of any size.
    ///
    /// If the angle sweeps more than about 5 radians, a cubic is no better than the constant 0 ± 1, which is
    /// then the answer.
    #[inline]
    pub fn sin_cos(self) -> (Self, Self) {
        let [middle, b, c, d] = self.terms;
        let (odd, even) = match c == 0.0 && d == 0.0 {
            true => steady_sin_cos(b),
            false => series_sin_cos(Self::new([0.0, b, c, d], 0.0)),
        };
        // Neither function changes faster than its argument, so the remainder passes through as it is.
        let error = self.remainder + 2.0 * LIBM_ERROR;
        let (sin, cos) = libm::sincos(middle);
        let turned = |weights| {
            let model = Self::weighted_sum([odd, even], weights).widened(error);
            if model.remainder < 1.0 { model } else { Self::new([0.0; 4], 1.0) }
        };
        (turned([cos, sin]), turned([-sin, cos]))
    }
}

/// sin hs and cos hs: their series to the fifth power, with s⁴ and s⁵ replaced as in a product.
#[inline]
fn steady_sin_cos(h: f64) -> (Taylor, Taylor) {
    let (h1, h2) = (h.abs(), h * h);
    let (fourth, fifth) = (h2 * h2 * (1.0 / 24.0), h2 * h2 * h * (1.0 / 120.0));
    let sin = [0.0, h - 0.3125 * fifth, 0.0, 1.25 * fifth - h2 * h * (1.0 / 6.0)];
    let cos = [1.0 - 0.125 * fourth, 0.0, fourth - 0.5 * h2, 0.0];
    // Each term is rounded at most ten times.
    let rounding = 8.0 * EPSILON * (1.0 + h1 + h2 + h1 * h2 + 2.0 * (fourth + fifth.abs()));
    (
        Taylor::rounded(sin, fifth.abs() * (0.0625 + h2 * (1.0 / 42.0)) + rounding, 0),
        Taylor::rounded(cos, fourth * (0.125 + h2 * (1.0 / 30.0)) + rounding, 0),
    )
}

/// The same series for any argument, with Lagrange's remainder.
fn series_sin_cos(u: Taylor) -> (Taylor, Taylor) {
    let over = |factorial: f64| Taylor::from(1.0 / Interval::from(factorial));
    let (square, size) = (u * u, Interval::from(u.range().magnitude()));
    let sixth = (size.square() * size).square();
    let sin = u * ((square - 20.0) * square + 120.0) * over(120.0);
    let cos = ((square - 12.0) * square + 24.0) * over(24.0);
    (sin.widened((sixth * size / 5040.0).upper()), cos.widened((sixth / 720.0).upper()))
}
