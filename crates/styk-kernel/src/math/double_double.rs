//! Arithmetic of about 106 bits, for the few calculations that cancel too much for doubles.
//!
//! After Dekker, "A floating-point technique for extending the available precision" (1971). It
//! needs no fused multiply-add, so its results are the same on every processor.

use std::ops::{Add, Mul, Neg, Sub};

/// A double, or a vector of them.
pub trait Doubles:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<Output = Self>
    + Mul<f64, Output = Self>
{
}

impl<V> Doubles for V where
    V: Copy + Add<Output = V> + Sub<Output = V> + Neg<Output = V> + Mul<Output = V> + Mul<f64, Output = V>
{
}

/// Doubles, or double-doubles made of them.
pub trait Real<V = f64>: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    const PRECISE: bool;

    fn exactly(value: V) -> Self;

    /// The nearest double, which has the same sign.
    fn rounded(self) -> V;
}

impl<V: Doubles> Real<V> for V {
    const PRECISE: bool = false;

    #[inline(always)]
    fn exactly(value: V) -> V {
        value
    }

    #[inline(always)]
    fn rounded(self) -> V {
        self
    }
}

/// The unevaluated sum `high + low`, where `high` is that sum rounded.
#[derive(Clone, Copy, Debug)]
pub struct DoubleDouble<V = f64> {
    high: V,
    low: V,
}

impl<V: Doubles> DoubleDouble<V> {
    #[inline(always)]
    fn exact_sum(a: V, b: V) -> Self {
        let high = a + b;
        let b_taken = high - a;
        Self { high, low: (a - (high - b_taken)) + (b - b_taken) }
    }

    #[inline(always)]
    fn exact_product(a: V, b: V) -> Self {
        let ((a1, a2), (b1, b2)) = (halves(a), halves(b));
        let high = a * b;
        Self { high, low: ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2 }
    }
}

/// Two numbers of 26 bits whose sum is `x`.
#[inline(always)]
fn halves<V: Doubles>(x: V) -> (V, V) {
    let spread = x * f64::from((1 << 27) + 1);
    let high = spread - (spread - x);
    (high, x - high)
}

impl<V: Doubles> Real<V> for DoubleDouble<V> {
    const PRECISE: bool = true;

    #[inline(always)]
    fn exactly(high: V) -> Self {
        Self { high, low: high * 0.0 }
    }

    #[inline(always)]
    fn rounded(self) -> V {
        self.high
    }
}

impl From<f64> for DoubleDouble {
    #[inline]
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl<V: Doubles> Add for DoubleDouble<V> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let sum = Self::exact_sum(self.high, other.high);
        Self::exact_sum(sum.high, sum.low + (self.low + other.low))
    }
}

impl<V: Doubles> Sub for DoubleDouble<V> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.add(Self { high: -other.high, low: -other.low })
    }
}

impl<V: Doubles> Mul for DoubleDouble<V> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let product = Self::exact_product(self.high, other.high);
        Self::exact_sum(product.high, product.low + (self.high * other.low + self.low * other.high))
    }
}
