//! Tells from their digits whether coordinates have more than single precision.

use crate::MeshData;

/// One number with more digits shows double precision, so a sample of the vertices is enough.
const SAMPLED_VERTICES: usize = 256;

/// Nine significant digits identify a single-precision number.
const SINGLE_DIGITS: f64 = 9.0;

/// C's `%f` writes six decimals, however large the number.
const PRINTED_DECIMALS: f64 = 6.0;

pub(super) fn is_single(mesh: &MeshData) -> bool {
    let sample = mesh.vertices.iter().step_by(1 + mesh.vertices.len() / SAMPLED_VERTICES);
    sample.flatten().all(|&x| f64::from(x as f32) == x || has_few_digits(x))
}

fn has_few_digits(x: f64) -> bool {
    let decimals = SINGLE_DIGITS - 1.0 - libm::log10(x.abs()).floor();
    let digits = x * libm::exp10(decimals.max(PRINTED_DECIMALS));
    // Parsing, the power and the product each round once.
    (digits - digits.round()).abs() <= 4.0 * f64::EPSILON * digits.abs()
}
