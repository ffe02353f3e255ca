//! Numbers and lists in messages.

const FIGURE_DIGITS: usize = 3;

/// Such as `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A length to three significant digits.
pub fn figure(number: f64) -> String {
    let number: f64 = format!("{number:.*e}", FIGURE_DIGITS - 1).parse().unwrap_or(number);
    format!("{number:?}").trim_end_matches(".0").to_owned()
}
