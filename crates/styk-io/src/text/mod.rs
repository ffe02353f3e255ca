//! Text as editors and exporters save it: any line end, with or without a byte-order mark, in
//! UTF-8, UTF-16 or a code page. Every text format is read through [`Lines`] or its decoder.

mod encoding;
mod lines;
mod wording;
mod words;

pub use lines::{Line, Lines, MAX_LINE_BYTES};
pub use wording::{counted, figure};
pub(crate) use words::{Words, whole_number};

/// How many bytes of a file's text a message repeats.
const QUOTED_BYTES: usize = 48;

/// The text with its control characters spelled out, so that it cannot drive a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if is_control(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Line separators and the marks that reverse the rest of a line count too.
fn is_control(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// A file's text, in any of these encodings. It fails on a folder, a pipe and an empty file.
pub fn read_to_string(path: &std::path::Path) -> Result<String, crate::Error> {
    let read = || Ok(decode_string(crate::format::Source::open(path)?.into_vec()?)?);
    read().map_err(|fault: crate::error::Fault| fault.in_file(path))
}

/// A whole file as it is, but with UTF-16 turned into UTF-8 and without a byte-order mark.
pub(crate) fn decode(bytes: Vec<u8>) -> std::io::Result<Vec<u8>> {
    let mut text = encoding::decode(bytes)?;
    if text.starts_with(lines::BYTE_ORDER_MARK) {
        text.drain(..lines::BYTE_ORDER_MARK.len());
    }
    Ok(text)
}

/// A whole file that holds nothing but text.
pub(crate) fn decode_string(bytes: Vec<u8>) -> std::io::Result<String> {
    let mut text = to_string(decode(bytes)?);
    text.truncate(without_padding(text.as_bytes()).len());
    Ok(text)
}

/// Drops blanks, zeros and the end-of-file mark of DOS from the end.
pub(crate) fn without_padding(text: &[u8]) -> &[u8] {
    &text[..text.iter().rposition(|byte| !b" \t\r\n\x0C\0\x1A".contains(byte)).map_or(0, |last| last + 1)]
}

/// The line that holds the byte at `offset`.
pub(crate) fn line_at(text: &[u8], offset: usize) -> crate::Place {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text[..offset.min(text.len())]);
    crate::Place::Line(1 + ends.filter(|&at| !text[at..].starts_with(b"\r\n")).count() as u64)
}

/// Text that is not UTF-8 is taken as Latin-1.
pub(crate) fn to_string(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| error.into_bytes().into_iter().map(char::from).collect())
}

/// The start of some input in backticks, for a message. Spaces that only look plain are spelled out.
pub fn quoted(text: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&text[..text.len().min(QUOTED_BYTES)]);
    let spelled = |c: char| if c.is_whitespace() { c.escape_default().to_string() } else { c.into() };
    let shown = String::from_iter(shown.chars().map(spelled));
    format!("`{}{}`", printable(&shown), if text.len() > QUOTED_BYTES { "…" } else { "" })
}
