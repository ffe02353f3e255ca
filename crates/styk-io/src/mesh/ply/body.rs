//! The numbers after a PLY header, as text or as bytes.

use super::header::Encoding;
use crate::Cause;
use crate::mesh::scalar::Scalar;
use crate::text::{Words, without_padding};

const CUT_SHORT: Cause = Cause::Truncated("the last element that its header counts");

pub(super) struct Body<'a> {
    pub(super) encoding: Encoding,
    pub(super) rest: &'a [u8],
}

impl Body<'_> {
    #[inline]
    pub(super) fn number(&mut self, scalar: Scalar) -> Result<f64, Cause> {
        let Encoding::Binary { big_endian } = self.encoding else { return self.word(Words::number) };
        let Some((bytes, rest)) = self.rest.split_at_checked(scalar.bytes()) else { return Err(CUT_SHORT) };
        self.rest = rest;
        Ok(if big_endian { scalar.value(bytes.iter()) } else { scalar.value(bytes.iter().rev()) })
    }

    /// Passes over anything, as the normals of thin triangles may be `-1.#IND`.
    pub(super) fn skip(&mut self, scalar: Scalar) -> Result<(), Cause> {
        match self.encoding {
            Encoding::Text => self.word(|words| Ok(words.next())).map(drop),
            Encoding::Binary { .. } => self.number(scalar).map(drop),
        }
    }

    /// More numbers on the line would mean that the header is wrong, and all that follows misread.
    pub(super) fn end_record(&self) -> Result<(), Cause> {
        let mut line = self.rest.iter().take_while(|byte| !b"\r\n".contains(byte));
        if matches!(self.encoding, Encoding::Text) && line.any(|&byte| byte > b' ') {
            return Err(Cause::unexpected("no more numbers than the header lists", Words(self.rest).next()));
        }
        Ok(())
    }

    pub(super) fn end(&mut self) -> Result<(), Cause> {
        if without_padding(self.rest).is_empty() {
            return Ok(());
        }
        self.rest = self.rest.trim_ascii_start();
        Err(Cause::invalid("the file holds more than its header counts"))
    }
}

impl<'a> Body<'a> {
    fn word<T>(&mut self, read: impl Fn(&mut Words<'a>) -> Result<T, Cause>) -> Result<T, Cause> {
        let mut words = Words(self.rest.trim_ascii_start());
        if words.0.is_empty() {
            return Err(CUT_SHORT);
        }
        let value = read(&mut words);
        self.rest = words.0;
        value
    }
}
