//! STL, in its binary and text forms.

mod ascii;
mod binary;

use crate::assembly::Model;
use crate::error::Fault;
use crate::format::Source;
use crate::text::Lines;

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
    let mut lines = Lines::new(head);
    // A read can only fail where the head ends within a character.
    while let Ok(Some(line)) = lines.next_line() {
        if line.text.iter().any(|&byte| byte < b'\t') {
            return false;
        }
    }
    lines.number() > 0
}
