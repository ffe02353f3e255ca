//! STL, in its binary and text forms. The crates that read it drop all solids but the first.

mod ascii;
mod binary;

use crate::assembly::Model;
use crate::error::Fault;
use crate::source::Source;

/// Many binary files start with `solid` too, so that word decides nothing.
pub(crate) fn read(source: Source) -> Result<Model, Fault> {
    if !binary::length_matches_header(&source) && is_text(&source.head) {
        ascii::read(source)
    } else {
        binary::read(source)
    }
}

/// A binary file has control bytes early on: at the latest, the top byte of a count below 2^27.
fn is_text(head: &[u8]) -> bool {
    // UTF-16 without a byte-order mark goes to the text reader, which names that as the cause.
    let is_unmarked_utf16 = head.windows(9).take(2).any(|start| start.eq_ignore_ascii_case(b"s\0o\0l\0i\0d"));
    is_unmarked_utf16 || encoding_rs::UTF_8.decode(head).0.bytes().all(|byte| byte >= b'\t')
}
