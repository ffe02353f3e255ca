//! A text file in pieces of whole lines, whose plain lines are parsed on several threads.
//!
//! A *plain* line is valid, in the form that exporters commonly write. Every other line goes to its format's
//! general parser, in order, so that alone knows the dialects and words the errors.

use std::io::{self, Read};
use std::ops::Range;

use super::relay::relay;
use crate::error::Fault;
use crate::source::Source;
use crate::text::{self, Line, MAX_LINE_BYTES};
use crate::{Cause, Place};

/// A piece and what is made of it stay in a core's cache.
const PIECE_BYTES: usize = 256 << 10;

/// Cuts a stream after line ends.
pub(crate) struct Cutter<R> {
    source: R,
    size: usize,
    /// The start of the next piece.
    rest: Vec<u8>,
}

/// Whole lines, unless one is too long.
#[derive(Default)]
pub(crate) struct Text {
    buffer: Vec<u8>,
    length: usize,
}

impl Text {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }
}

impl<R: Read> Cutter<R> {
    /// For a stream of about so many bytes.
    pub(crate) fn new(source: R, bytes: u64) -> Self {
        Self { source, size: (bytes + 1).min(PIECE_BYTES as u64) as usize, rest: Vec::new() }
    }

    /// False at the end.
    pub(crate) fn cut(&mut self, Text { buffer, length }: &mut Text) -> io::Result<bool> {
        let (mut filled, mut size) = (self.rest.len(), self.size.max(self.rest.len() + 1));
        buffer.resize(size, 0);
        buffer[..filled].copy_from_slice(&self.rest);
        *length = loop {
            match self.source.read(&mut buffer[filled..]) {
                Ok(0) => break filled,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
            if filled == size {
                // A CR at the very end may be half of a CRLF.
                let certain = &buffer[..size - usize::from(buffer.ends_with(b"\r"))];
                match memchr::memrchr2(b'\n', b'\r', certain) {
                    Some(end) => break end + 1,
                    None if certain.len() > MAX_LINE_BYTES => break size,
                    None => size = (2 * size).min(MAX_LINE_BYTES + 2),
                }
                buffer.resize(size, 0);
            }
        };
        self.rest.clear();
        self.rest.extend(&buffer[*length..filled]);
        Ok(*length > 0)
    }
}

/// What the plain lines of one piece hold.
pub(crate) trait Plain: Default {
    /// How much has been found so far.
    type Mark: Copy + Default;

    /// Empties it for a piece of so many bytes.
    fn start(&mut self, bytes: usize);

    /// Takes the plain lines that the text starts with. Gives their count, and the rest.
    fn scan<'a>(&mut self, text: &'a [u8]) -> (u64, &'a [u8]);

    fn mark(&self) -> Self::Mark;
}

/// A format's general parser.
pub(crate) trait Parse: Send {
    type Plain: Plain;

    fn line(&mut self, line: Line) -> Result<(), Cause>;

    /// Takes what was found between two marks, unless the lines before give it another meaning.
    fn take(&mut self, plain: &mut Self::Plain, run: Range<Mark<Self>>) -> Result<bool, Cause>;
}

pub(crate) type Mark<P> = <<P as Parse>::Plain as Plain>::Mark;

#[derive(Default)]
struct Piece<P: Plain> {
    text: Text,
    plain: P,
    /// The bytes of each run of plain lines, their count, and the mark after them.
    runs: Vec<(Range<usize>, u64, P::Mark)>,
}

impl<P: Plain> Piece<P> {
    fn scan(&mut self) {
        self.plain.start(self.text.length);
        self.runs.clear();
        let text = self.text.bytes();
        let mut rest = text;
        while !rest.is_empty() {
            let (lines, after) = self.plain.scan(rest);
            if lines > 0 {
                self.runs.push((text.len() - rest.len()..text.len() - after.len(), lines, self.plain.mark()));
            }
            rest = split_line(after).1;
        }
    }
}

/// Gives the whole file to the parser, and puts the line in any error. Returns the place of the last line.
pub(crate) fn parse<P: Parse>(source: &Source, parser: &mut P) -> Result<Place, Fault> {
    let (bytes, mut number) = (source.length, 0);
    let mut cutter = Cutter::new(text::decoding(source.bytes()), bytes);
    let mut join = |Piece { text, plain, runs }: &mut Piece<P::Plain>| {
        let (text, mut done, mut from) = (text.bytes(), 0, Mark::<P>::default());
        if number == 0 {
            text::check_start(text)?;
        }
        for (bytes, lines, to) in runs.drain(..) {
            each_line(&text[done..bytes.start], &mut number, parser)?;
            done = bytes.start;
            if !parser.take(plain, from..to).map_err(|cause| cause.at(Place::Line(number + lines)))? {
                break;
            }
            (done, from, number) = (bytes.end, to, number + lines);
        }
        each_line(&text[done..], &mut number, parser)
    };
    relay(bytes, &mut |piece: &mut Piece<P::Plain>| cutter.cut(&mut piece.text), &Piece::scan, &mut join)?;
    Ok(Place::Line(number))
}

fn each_line(mut text: &[u8], number: &mut u64, parser: &mut impl Parse) -> Result<(), Fault> {
    while !text.is_empty() {
        let line;
        ((line, text), *number) = (split_line(text), *number + 1);
        text::check_length(*number, line)?;
        parser.line(Line::new(*number, line)).map_err(|cause| cause.at(Place::Line(*number)))?;
    }
    Ok(())
}

/// The first line without its end, and the rest.
fn split_line(text: &[u8]) -> (&[u8], &[u8]) {
    let (line, end) = text.split_at(memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len()));
    (line, end.strip_prefix(b"\r\n").or(end.get(1..)).unwrap_or_default())
}

#[inline(always)]
pub(crate) fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let [b' ' | b'\t', rest @ ..] = text {
        text = rest;
    }
    text
}

/// The next line, if only blanks are left of this one.
#[inline(always)]
pub(crate) fn next_line(text: &[u8]) -> Option<&[u8]> {
    if let [b'\n', rest @ ..] = text {
        return Some(rest);
    }
    match skip_blanks(text) {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

/// Takes blanks and then a number. The caller sees to it that blanks or a line end follow.
#[inline(always)]
pub(crate) fn plain_number(text: &mut &[u8]) -> Option<f64> {
    let [b' ' | b'\t', rest @ ..] = *text else { return None };
    let rest = skip_blanks(rest);
    let (number, length) = text::leading_number(rest)?;
    *text = &rest[length..];
    Some(number)
}

#[inline(always)]
pub(crate) fn plain_point(text: &mut &[u8]) -> Option<[f64; 3]> {
    Some([plain_number(text)?, plain_number(text)?, plain_number(text)?])
}
