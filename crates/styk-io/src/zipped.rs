//! One entry of a zip archive.

use std::io::{Read, Seek};

use zip::ZipArchive;

use crate::{Cause, limits};

/// `admit` is given the size that the entry claims, before any of it is unpacked.
pub(crate) fn unpack(
    archive: &mut ZipArchive<impl Read + Seek>,
    entry: usize,
    admit: impl FnOnce(u64) -> Result<(), Cause>,
) -> Result<Vec<u8>, Cause> {
    let file = archive.by_index(entry).map_err(damaged)?;
    let size = file.size();
    limits::LOADED_BYTES.check(size)?;
    admit(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size + 1).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() as u64 != size {
        return Err(damaged("an entry is not of the size that it claims"));
    }
    Ok(bytes)
}

pub(crate) fn damaged(error: impl std::fmt::Display) -> Cause {
    Cause::invalid(format_args!("cannot unpack the zip archive that such a file is: {error}"))
}
