//! Text as editors and exporters save it: UTF-8, or UTF-16 with a byte-order mark, and any line end.
//!
//! No encoding is guessed. A byte that is not UTF-8 does no harm in a comment, and becomes U+FFFD in a name.
//! Two names can then look alike, so a reader that matches names compares their bytes or refuses U+FFFD.

mod lines;
mod number;
mod short_line;
mod words;

use std::borrow::Cow;
use std::io::{self, Read};
use std::path::Path;

pub(crate) use crate::wording::listed;
pub use crate::wording::{counted, figure, printable, quoted};
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
pub use lines::{Line, Lines};
pub(crate) use lines::{MAX_LINE_BYTES, check_length};
pub(crate) use number::{leading_digits, leading_number};
pub(crate) use short_line::ShortLine;
pub(crate) use words::{Words, first_word_number, whole_number};

use crate::error::Fault;
use crate::source::Source;
use crate::{Cause, Error, Place};

/// What may follow a file's text: blanks, zeros and the end-of-file mark of DOS.
pub(crate) const PADDING: [char; 7] = [' ', '\t', '\r', '\n', '\x0C', '\0', '\x1A'];

/// A file's text. It fails on a folder, a pipe, an empty file, and any byte that is not of its encoding.
pub fn read_to_string(path: &Path) -> Result<String, Error> {
    let read = || -> Result<_, Fault> {
        let bytes = Source::open(path)?.into_vec()?;
        let (text, _, is_malformed) = UTF_8.decode(&bytes);
        check_start(text.as_bytes())?;
        match text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) {
            Some(at) => Err(not_utf8("this line").at(line_at(text.as_bytes(), at))),
            None => Ok(text.trim_end_matches(PADDING).to_owned()),
        }
    };
    read().map_err(|fault| fault.in_file(path))
}

/// A byte-order mark overrides `encoding`. Malformed bytes become U+FFFD.
pub(crate) fn decode<'a>(bytes: &'a [u8], encoding: &'static Encoding) -> io::Result<Cow<'a, str>> {
    let (text, ..) = encoding.decode(bytes);
    check_start(text.as_bytes()).map(|()| text)
}

/// Drops a byte-order mark, and turns UTF-16 into UTF-8. Any other bytes pass unchanged.
pub(crate) fn decoding<R: Read>(source: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// Names the cause for decoded text that would otherwise fail at its first word.
pub(crate) fn check_start(text: &[u8]) -> io::Result<()> {
    let cause = "it has zero bytes, as UTF-16 without a byte-order mark does; save it as UTF-8";
    if text.iter().take(2).any(|&byte| byte == 0) { Err(io::Error::other(cause)) } else { Ok(()) }
}

pub(crate) fn not_utf8(what: &str) -> Cause {
    Cause::invalid(format_args!("{what} is not valid UTF-8; save the file as UTF-8"))
}

pub(crate) fn is_padding(bytes: &[u8]) -> bool {
    bytes.iter().all(|&byte| PADDING.contains(&byte.into()))
}

/// The line that holds the byte at `offset`.
pub(crate) fn line_at(text: &[u8], offset: usize) -> Place {
    let ends = memchr::memchr2_iter(b'\n', b'\r', &text[..offset.min(text.len())]);
    Place::Line(1 + ends.filter(|&at| !text[at..].starts_with(b"\r\n")).count() as u64)
}
