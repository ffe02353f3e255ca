//! An open file, and its first bytes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8};

use crate::Cause;
use crate::error::Fault;

/// Enough to tell the variants of a format apart.
const HEAD_BYTES: u64 = 1024;

/// An open file that is not empty.
pub(crate) struct Source {
    /// The first bytes.
    pub(crate) head: Vec<u8>,
    /// The length of the whole file.
    pub(crate) length: u64,
    pub(crate) path: PathBuf,
    rest: File,
}

impl Source {
    pub(crate) fn open(path: &Path) -> Result<Self, Fault> {
        check_is_file(path)?;
        let mut rest = File::open(path)?;
        let mut head = Vec::new();
        rest.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        if head.is_empty() {
            return Err(Cause::Empty.into());
        }
        if head.starts_with(b"version https://git-lfs") {
            return Err(Cause::LfsPointer.into());
        }
        Ok(Self { head, length: rest.metadata()?.len(), path: path.to_owned(), rest })
    }

    /// Fails if the file starts as UTF-16 and ends within a character, so that it must have been cut short.
    pub(crate) fn whole_text(self) -> Result<Self, Fault> {
        let is_utf16 = Encoding::for_bom(&self.head).is_some_and(|(encoding, _)| encoding != UTF_8);
        if is_utf16 && self.length % 2 == 1 {
            return Err(Cause::invalid("it ends within a UTF-16 character, so it was cut short").into());
        }
        Ok(self)
    }

    /// The whole file, from its first byte.
    pub(crate) fn bytes(&self) -> impl Read {
        self.bytes_from(0)
    }

    /// The file from this byte on.
    pub(crate) fn bytes_from(&self, offset: u64) -> impl Read {
        At(&self.rest, offset)
    }

    /// Any number of threads may read at once.
    pub(crate) fn read_at(&self, offset: u64, buffer: &mut [u8]) -> io::Result<()> {
        At(&self.rest, offset).read_exact(buffer)
    }

    pub(crate) fn into_vec(self) -> Result<Vec<u8>, Fault> {
        let Self { mut head, mut rest, .. } = self;
        rest.seek(SeekFrom::Start(head.len() as u64))?;
        rest.read_to_end(&mut head)?;
        Ok(head)
    }

    /// The file, at no particular position.
    pub(crate) fn into_file(self) -> File {
        self.rest
    }
}

/// A file, with a position of its own.
struct At<'a>(&'a File, u64);

impl Read for At<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.0, buffer, self.1)?;
        #[cfg(not(unix))]
        let count = {
            static SEEKING: std::sync::Mutex<()> = std::sync::Mutex::new(());
            let _alone = SEEKING.lock();
            self.0.seek(SeekFrom::Start(self.1))?;
            self.0.read(buffer)?
        };
        self.1 += count as u64;
        Ok(count)
    }
}

/// Opening a named pipe could wait for ever, and a device may never end.
pub(crate) fn check_is_file(path: &Path) -> Result<(), Fault> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is a folder, a pipe or a device").into());
    }
    Ok(())
}
