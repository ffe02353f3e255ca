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

/// The first names with commas between them, and how many more there are.
pub(crate) fn listed(names: &[impl AsRef<str>], most: usize) -> String {
    let shown =
        Vec::from_iter(names.iter().take(most).map(|name| super::printable(name.as_ref()))).join(", ");
    if names.len() > most { format!("{shown} and {} more", names.len() - most) } else { shown }
}
