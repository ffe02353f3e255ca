//! Checked reads of what C passes in. Each takes the argument's name, for its error.

use std::ffi::{CStr, c_char};
use std::path::PathBuf;

use crate::status::{Error, Result};

#[cold]
pub(crate) fn null(name: &str) -> Error {
    Error::argument(name, "the pointer is null")
}

#[inline(always)]
pub(crate) fn given<'a, T>(name: &str, value: Option<&'a T>) -> Result<&'a T> {
    value.ok_or_else(|| null(name))
}

#[inline(always)]
pub(crate) unsafe fn numbers<const N: usize>(name: &str, first: *const f64) -> Result<[f64; N]> {
    given(name, unsafe { first.cast::<[f64; N]>().as_ref() }).copied()
}

/// Whether an array can be at this address. An empty one may be null.
#[inline(always)]
pub(crate) fn check_array<T>(name: &str, first: *const T, count: usize) -> Result<()> {
    if count > 0 && first.is_null() {
        Err(null(name))
    } else if !first.is_aligned() {
        Err(Error::argument(name, "the pointer is not aligned"))
    } else if count > isize::MAX as usize / size_of::<T>() {
        Err(Error::argument(name, "the count is too large for any array"))
    } else {
        Ok(())
    }
}

#[inline(always)]
pub(crate) unsafe fn array<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [T]> {
    check_array(name, first, count)?;
    Ok(if count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, count) } })
}

#[inline(always)]
pub(crate) unsafe fn triples<'a, T>(name: &str, first: *const T, count: usize) -> Result<&'a [[T; 3]]> {
    unsafe { array(name, first.cast(), count) }
}

/// `count` rows of `width` numbers.
pub(crate) unsafe fn rows<'a>(
    name: &str,
    first: *const f64,
    count: usize,
    width: usize,
) -> Result<Vec<&'a [f64]>> {
    check_array(name, std::ptr::dangling::<&[f64]>(), count)?;
    let all = unsafe { array(name, first, count.saturating_mul(width)) }?;
    Ok((0..count).map(|row| &all[row * width..][..width]).collect())
}

pub(crate) unsafe fn text<'a>(name: &str, first: *const c_char) -> Result<&'a str> {
    unsafe { c_string(name, first) }?.to_str().map_err(|_| Error::argument(name, "the text is not UTF-8"))
}

/// On Unix a path is any bytes.
pub(crate) unsafe fn path(name: &str, first: *const c_char) -> Result<PathBuf> {
    #[cfg(unix)]
    return Ok(<std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(
        unsafe { c_string(name, first) }?.to_bytes(),
    )
    .into());
    #[cfg(not(unix))]
    return Ok(unsafe { text(name, first) }?.into());
}

unsafe fn c_string<'a>(name: &str, first: *const c_char) -> Result<&'a CStr> {
    if first.is_null() { Err(null(name)) } else { Ok(unsafe { CStr::from_ptr(first) }) }
}

/// [`text`] or [`path`].
type ReadText<T> = unsafe fn(&str, *const c_char) -> Result<T>;

pub(crate) unsafe fn optional<T>(name: &str, first: *const c_char, read: ReadText<T>) -> Result<Option<T>> {
    (!first.is_null()).then(|| unsafe { read(name, first) }).transpose()
}

pub(crate) unsafe fn each<T>(
    name: &str,
    first: *const *const c_char,
    count: usize,
    read: ReadText<T>,
) -> Result<Vec<T>> {
    let items = unsafe { array(name, first, count) }?.iter().enumerate();
    items.map(|(index, &item)| unsafe { read(name, item) }.map_err(|error| error.at("item", index))).collect()
}

pub(crate) fn parsed<T: std::str::FromStr<Err: std::fmt::Display>>(name: &str, text: &str) -> Result<T> {
    text.parse().map_err(|cause| Error::argument(name, format_args!("{text:?}: {cause}")))
}

/// An option that a later release put in the reserved words must not be ignored.
#[inline(always)]
pub(crate) fn check_reserved(reserved: &[u64]) -> Result<()> {
    match reserved.iter().fold(0, |bits, word| bits | word) {
        0 => Ok(()),
        _ => Err(Error::argument("options", "they did not start as zeros, or need a newer library")),
    }
}

/// An option of zero keeps its default. NaN is passed on, to be refused.
#[inline(always)]
pub(crate) fn unless_zero(value: f64) -> Option<f64> {
    (value != 0.0).then_some(value)
}
