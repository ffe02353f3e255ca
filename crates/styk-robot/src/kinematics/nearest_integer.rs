//! Rounds a double below 2⁵¹ in size to the nearest integer, by one addition.

/// A sum with this has no fraction, and its lowest bits are those of the other term's nearest whole number.
const SHIFT: f64 = 1.5 / f64::EPSILON;

/// `value` less the nearest integer.
#[inline(always)]
pub(crate) fn excess(value: f64) -> f64 {
    value - (value + SHIFT - SHIFT)
}

/// The nearest integer modulo a small power of two, never negative.
#[inline(always)]
pub(crate) fn modulo(value: f64, divisor: usize) -> usize {
    debug_assert!(value.abs() < SHIFT / 3.0 && divisor.is_power_of_two());
    (value + SHIFT).to_bits() as usize % divisor
}
