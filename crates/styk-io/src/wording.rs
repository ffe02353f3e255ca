//! Numbers, lists and users' text in messages.

/// How many bytes of a file's text a message repeats.
const QUOTED_BYTES: usize = 48;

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
    let shown = Vec::from_iter(names.iter().take(most).map(|name| printable(name.as_ref()))).join(", ");
    if names.len() > most { format!("{shown} and {} more", names.len() - most) } else { shown }
}

/// The text with its control characters spelled out, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_control(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Line separators and the marks that reverse the rest of a line count too.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The start of some input in backticks, for a message. Spaces that only look plain are spelled out.
pub fn quoted(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(QUOTED_BYTES)]);
    let spelled = |c: char| if c.is_whitespace() { c.escape_default().to_string() } else { c.into() };
    let shown = String::from_iter(shown.chars().map(spelled));
    format!("`{}{}`", printable(&shown), if text.len() > QUOTED_BYTES { "…" } else { "" })
}
