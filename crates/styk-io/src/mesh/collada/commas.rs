//! Decimal commas, which exporters write where the system's locale has them.

use std::borrow::Cow;

use crate::Cause;
use crate::error::Fault;
use crate::text::{Words, quoted};
use crate::xml::Element;

/// The elements whose text is a list of real numbers.
const NUMERIC: &[&str] =
    &["float_array", "matrix", "bind_shape_matrix", "translate", "rotate", "scale", "lookat", "skew"];

/// What a file shows about its commas.
#[derive(Clone, Copy)]
pub(super) struct Commas {
    /// Some number has a comma that cannot part thousands.
    are_decimal: bool,
}

impl Commas {
    pub(super) fn of(root: &Element) -> Self {
        let is_proof = |text: &[u8]| {
            text.contains(&b',') && Words(text).any(|word| has_one_comma(word) && !may_part_thousands(word))
        };
        let are_decimal = root.descendants().any(|element| match element.name() {
            "unit" => element.get("meter").is_ok_and(|text| text.is_some_and(|it| is_proof(it.as_bytes()))),
            name => NUMERIC.contains(&name) && is_proof(element.words().0),
        });
        Self { are_decimal }
    }

    /// A list of numbers, with decimal points. Commas that may separate numbers stay, and are refused as usual.
    pub(super) fn to_points(self, text: &[u8]) -> Result<Cow<'_, [u8]>, Cause> {
        let mut words = Words(text).filter(|word| word.contains(&b','));
        if !text.contains(&b',') || text.contains(&b'.') || !words.clone().all(has_one_comma) {
            return Ok(text.into());
        }
        if !self.are_decimal {
            return Err(Cause::invalid(format_args!(
                "the comma in {} may be a decimal comma or part thousands; write numbers with a decimal point",
                quoted(words.next().unwrap_or_default())
            )));
        }
        Ok(text.iter().map(|&byte| if byte == b',' { b'.' } else { byte }).collect())
    }

    /// The numbers of an array. Its `count` tells decimal commas from pairs such as `1,2`.
    pub(super) fn array(self, array: &Element) -> Result<Vec<f64>, Fault> {
        let text = array.check(self.to_points(array.words().0))?;
        let numbers = array.check(Words(&text).list(Words::number))?;
        if matches!(text, Cow::Owned(_))
            && let Some(count) = array.count("count")?.filter(|&count| count != numbers.len())
        {
            let held = numbers.len();
            return Err(array
                .invalid(format_args!("claims {count} numbers, but with decimal commas it holds {held}")));
        }
        Ok(numbers)
    }
}

fn has_one_comma(word: &[u8]) -> bool {
    let mut commas = memchr::memchr_iter(b',', word);
    let is_between_digits =
        |at: usize| at > 0 && word.get(at - 1..at + 2).is_some_and(|it| is_digits(&[it[0], it[2]]));
    commas.next().is_some_and(is_between_digits) && commas.next().is_none() && !word.contains(&b'.')
}

/// As in `1,250`, and not in `0,250`, `1,25` or `1250,125`.
fn may_part_thousands(word: &[u8]) -> bool {
    match word.strip_prefix(b"-").unwrap_or(word) {
        [b'1'..=b'9', whole @ .., b',', a, b, c] => whole.len() <= 2 && is_digits(&[*a, *b, *c]),
        _ => false,
    }
}

fn is_digits(bytes: &[u8]) -> bool {
    bytes.iter().all(u8::is_ascii_digit)
}
