//! Determinants of a direction and two differences of points, with exact signs.
//!
//! A direction is not a difference of two doubles, so the orientation tests cannot take one. What a
//! plain evaluation leaves in doubt is summed in one long integer on the stack.

use super::{ABOVE_UNDERFLOW, Vec3, cross_magnitudes, max};

/// `u · (v[1] − v[0]) × (w[1] − w[0])`.
#[derive(Clone, Copy)]
pub struct Determinant {
    pub u: Vec3,
    pub v: [Vec3; 2],
    pub w: [Vec3; 2],
}

impl Determinant {
    /// The value in doubles.
    #[inline(always)]
    pub fn rough(&self) -> f64 {
        self.u.dot((self.v[1] - self.v[0]).cross(self.w[1] - self.w[0]))
    }

    /// A value with the exact sign, and a bound on its error beyond the last few bits.
    #[inline(always)]
    pub fn estimate(&self) -> (f64, f64) {
        let (v, w) = (self.v[1] - self.v[0], self.w[1] - self.w[0]);
        let value = self.rough();
        let error = 4.0 * f64::EPSILON * cross_magnitudes(v, w).dot(self.u.abs()) + ABOVE_UNDERFLOW;
        if value.abs() > error { (value, error) } else { (self.precise(), 0.0) }
    }

    /// The value to a few ulps. It is zero only if the true value is.
    #[cold]
    pub fn precise(&self) -> f64 {
        let (Self { u, v, w }, mut sum) = (*self, LongSum::new());
        for (v, w) in [(v[1], w[1]), (-v[0], w[1]), (v[1], -w[0]), (v[0], w[0])] {
            for (i, j, k) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
                sum.add_product([u[i], v[j], w[k]]);
                sum.add_product([-u[i], v[k], w[j]]);
            }
        }
        sum.rounded()
    }
}

/// Enough for three doubles up to 2^200 each, far beyond any posed coordinate.
const DIGITS: usize = 3 * (1074 + 200) / 32 + 4;

/// A multiple of 2^(−3 × 1074) in signed digits of base 2^32, with room in each for carries.
struct LongSum {
    digits: [i64; DIGITS],
    lowest: usize,
    highest: usize,
}

impl LongSum {
    fn new() -> Self {
        Self { digits: [0; DIGITS], lowest: DIGITS, highest: 0 }
    }

    fn add_product(&mut self, factors: [f64; 3]) {
        if factors.contains(&0.0) {
            return;
        }
        let sign = factors.iter().map(|x| x.signum() as i64).product::<i64>();
        let [(a, i), (b, j), (c, k)] = factors.map(integer_and_shift);
        let (first, shift, ab) = ((i + j + k) / 32, (i + j + k) % 32, a * b);
        let mut carry = 0;
        for place in 0..6 {
            carry += (ab.checked_shr(32 * place).unwrap_or(0) & 0xffff_ffff) * (c << shift);
            self.digits[first + place as usize] += sign * i64::from(carry as u32);
            carry >>= 32;
        }
        (self.lowest, self.highest) = (self.lowest.min(first), self.highest.max(first + 6));
    }

    /// With every digit within ±2^31, the highest that is not zero outweighs all below it.
    fn rounded(&self) -> f64 {
        let (mut carry, mut value, mut top) = (0, 0.0, self.lowest);
        for place in self.lowest..=self.highest {
            carry += self.digits[place];
            let digit = carry as i32;
            carry = (carry - i64::from(digit)) >> 32;
            if digit != 0 {
                (value, top) = (f64::from(digit) + libm::scalbn(value, -32 * (place - top) as i32), place);
            }
        }
        let size = libm::scalbn(value.abs(), 32 * top as i32 - 3 * 1074);
        if value == 0.0 { 0.0 } else { max(size, f64::MIN_POSITIVE).copysign(value) }
    }
}

/// The size of `x` is the integer times 2^(shift − 1074).
pub(super) fn integer_and_shift(x: f64) -> (u128, usize) {
    let (exponent, fraction) = ((x.to_bits() >> 52) as usize & 0x7ff, x.to_bits() & ((1 << 52) - 1));
    (u128::from(fraction | u64::from(exponent > 0) << 52), exponent.saturating_sub(1))
}
