//! How much a file's numbers were rounded, judging by their digits.

use std::collections::BTreeSet;

use stepmesh::p21::{Exchange, Value};

/// Shorter numbers are taken as exact. Longer ones are as good as doubles.
const ROUNDED_DIGITS: std::ops::RangeInclusive<usize> = 6..=11;

/// A length counts as the file's precision only if several different numbers have it.
const FEWEST_LONGEST: usize = 4;

/// The error of the coordinates and directions of two parts, as a share of their size.
pub(super) fn relative_rounding(file: &Exchange) -> f64 {
    let (mut most, mut longest) = (0, BTreeSet::new());
    let records = file.entities.values().flat_map(|entity| &entity.records);
    for record in records.filter(|record| matches!(&*record.name, "CARTESIAN_POINT" | "DIRECTION")) {
        let Some(Value::List(values)) = record.params.get(1) else { continue };
        for value in values {
            let Value::Real(x) = value else { continue };
            let digits = significant_digits(*x);
            if digits > *ROUNDED_DIGITS.end() {
                return 0.0;
            }
            if digits > most {
                (most, longest) = (digits, BTreeSet::new());
            }
            longest.extend((digits == most).then(|| x.abs().to_bits()));
        }
    }
    let is_rounded = ROUNDED_DIGITS.contains(&most) && longest.len() >= FEWEST_LONGEST;
    if is_rounded { 2.0 / 10_u64.pow(most as u32 - 1) as f64 } else { 0.0 }
}

fn significant_digits(x: f64) -> usize {
    format!("{x:e}").bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count()
}
