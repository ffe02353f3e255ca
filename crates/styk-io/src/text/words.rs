//! The words and numbers of one line.

use super::{leading_number, quoted};
use crate::Cause;

/// The words of a line.
#[derive(Clone)]
pub(crate) struct Words<'a>(pub(crate) &'a [u8]);

impl<'a> Iterator for Words<'a> {
    type Item = &'a [u8];

    #[inline]
    fn next(&mut self) -> Option<&'a [u8]> {
        let text = self.0.trim_ascii_start();
        if text.is_empty() {
            return None;
        }
        let length = text.iter().position(u8::is_ascii_whitespace).unwrap_or(text.len());
        let (word, rest) = text.split_at(length);
        self.0 = rest;
        Some(word)
    }
}

impl Words<'_> {
    /// The next three words, each as the nearest double.
    #[inline]
    pub(crate) fn point(&mut self) -> Result<[f64; 3], Cause> {
        Ok([self.number()?, self.number()?, self.number()?])
    }

    #[inline]
    pub(crate) fn number(&mut self) -> Result<f64, Cause> {
        let text = self.0.trim_ascii_start();
        match first_word_number(text) {
            Some((number, length)) => {
                self.0 = &text[length..];
                Ok(number)
            }
            None => unusual_number(self.next()),
        }
    }

    /// The next word as a count or an index.
    #[inline]
    pub(crate) fn index(&mut self) -> Result<usize, Cause> {
        whole_number(self.number()?)
    }

    /// All the words, of which there must be `N`.
    pub(crate) fn exactly<const N: usize>(mut self) -> Result<[f64; N], Cause> {
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        self.next().map_or(Ok(numbers), |word| Err(Cause::unexpected("no more numbers", Some(word))))
    }

    /// All the words, each as `read` takes it.
    pub(crate) fn list<T>(mut self, read: impl Fn(&mut Self) -> Result<T, Cause>) -> Result<Vec<T>, Cause> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| read(&mut self))).collect()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.trim_ascii_start().is_empty()
    }
}

/// The number that is all of the text's first word, and its length.
#[inline(always)]
pub(crate) fn first_word_number(text: &[u8]) -> Option<(f64, usize)> {
    leading_number(text).filter(|&(_, length)| text.get(length).is_none_or(u8::is_ascii_whitespace))
}

#[inline]
pub(crate) fn whole_number(number: f64) -> Result<usize, Cause> {
    let whole = number as usize;
    if whole as f64 == number {
        return Ok(whole);
    }
    Err(Cause::Unexpected { expected: "a whole number from 0", found: format!("{number:?}") })
}

/// Reads Fortran's `1.5D+02`, or says what is wrong with the word.
#[cold]
fn unusual_number(word: Option<&[u8]>) -> Result<f64, Cause> {
    let text = word.unwrap_or_default();
    if text.contains(&b',') {
        return Err(Cause::DecimalComma(quoted(text)));
    }
    fast_float2::parse(String::from_utf8_lossy(text).replace(['D', 'd'], "e"))
        .map_err(|_| Cause::unexpected("a number", word))
}
