//! Writing a file whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use crate::error::Fault;
use crate::{Cause, Error};

/// Writes a new file beside `path` and renames it, so that `path` is never half written.
///
/// A link is followed, and permissions are kept. A device or a pipe is written in place, and so is a file that
/// the standard output or error goes to.
pub fn write_by_rename(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    replace(path, bytes).map_err(|error| Fault::from(Cause::Write(Arc::new(error))).in_file(path))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    #[cfg(unix)]
    if let Some(mut stream) = standard_stream_to(path) {
        return stream.write_all(bytes);
    }
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    if path.exists() && !path.is_file() {
        return fs::write(path, bytes);
    }
    // `tempfile`'s own way of creating it would let only the owner read it.
    let mut file =
        tempfile::Builder::new().make_in(path.parent().unwrap_or(&path), |it| File::create_new(it))?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file.persist(&path).map(drop)?)
}

/// `/dev/stdout` leads to the log that the shell has opened, and a rename would lose the rest of that.
#[cfg(unix)]
fn standard_stream_to(path: &Path) -> Option<File> {
    use std::os::fd::AsFd;
    use std::os::unix::fs::MetadataExt;

    let identity = |file: fs::Metadata| (file.dev(), file.ino());
    let target = identity(path.metadata().ok()?);
    let streams = [io::stdout().as_fd().try_clone_to_owned(), io::stderr().as_fd().try_clone_to_owned()];
    streams
        .into_iter()
        .flatten()
        .map(File::from)
        .find(|it| it.metadata().is_ok_and(|it| identity(it) == target))
}
