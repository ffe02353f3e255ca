//! Splits a stream into numbered lines, holding little more than one of them at a time.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::{check_start, decoding};
use crate::error::Fault;
use crate::{Cause, Place};

/// The longest line that is read, in bytes of UTF-8.
pub(crate) const MAX_LINE_BYTES: usize = 256 << 20;

/// One line of text.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Line<'a> {
    /// Counted from 1.
    pub number: u64,
    /// Without its line end. UTF-16 arrives as UTF-8; other bytes arrive as they are.
    pub text: &'a [u8],
}

impl<'a> Line<'a> {
    /// Files joined end to end have the end-of-file mark of DOS, or a byte-order mark, on any line.
    pub(crate) fn new(number: u64, text: &'a [u8]) -> Self {
        let text = text.strip_prefix(b"\x1A").unwrap_or(text);
        Self { number, text: text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text) }
    }
}

pub(crate) fn check_length(number: u64, line: &[u8]) -> io::Result<()> {
    if line.len() <= MAX_LINE_BYTES {
        return Ok(());
    }
    let message = format!("line {number} is longer than {} MiB", MAX_LINE_BYTES >> 20);
    Err(io::Error::new(io::ErrorKind::InvalidData, message))
}

/// The lines of a file or pipe, ended by LF, CRLF or CR.
#[derive(Debug)]
pub struct Lines<R> {
    source: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    /// The last line ended in CR, so an LF that follows belongs to it.
    after_cr: bool,
    number: u64,
}

impl<R: Read> Lines<R> {
    /// Starts at the first line. The source needs no buffer of its own.
    pub fn new(source: R) -> Self {
        let source = BufReader::with_capacity(64 << 10, decoding(source));
        Self { source, line: Vec::new(), after_cr: false, number: 0 }
    }

    /// The next line, or `None` at the end. A line longer than 256 MiB is an error.
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        self.line.clear();
        loop {
            match self.source.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(error),
                Ok([]) if self.line.is_empty() => return Ok(None),
                Ok([]) => break,
                Ok(start) if self.number == 0 && self.line.len() < 2 => check_start(start)?,
                Ok(_) => {}
            }
            let (buffer, start, end) = self.buffered();
            let (used, after_cr) = end.map_or((buffer.len(), false), |end| (end + 1, buffer[end] == b'\r'));
            self.line.extend_from_slice(&self.source.buffer()[start..end.unwrap_or(used)]);
            self.source.consume(used);
            self.after_cr = after_cr;
            check_length(self.number + 1, &self.line)?;
            if end.is_some() {
                break;
            }
        }
        self.number += 1;
        Ok(Some(Line::new(self.number, &self.line)))
    }

    /// Whether a whole line has arrived, so that [`next_line`](Self::next_line) will not wait for the source.
    pub fn is_ready(&self) -> bool {
        self.buffered().2.is_some()
    }

    /// The buffer, and where in it the next line starts and ends.
    fn buffered(&self) -> (&[u8], usize, Option<usize>) {
        let buffer = self.source.buffer();
        let start = usize::from(self.after_cr && buffer.starts_with(b"\n"));
        (buffer, start, memchr::memchr2(b'\n', b'\r', &buffer[start..]).map(|length| start + length))
    }

    /// Hands each line to `visit`, and puts its number in any error. Returns the place of the last line.
    pub(crate) fn for_each(
        mut self,
        mut visit: impl FnMut(Line) -> Result<(), Cause>,
    ) -> Result<Place, Fault> {
        while let Some(line) = self.next_line()? {
            visit(line).map_err(|cause| cause.at(Place::Line(line.number)))?;
        }
        Ok(Place::Line(self.number))
    }
}
