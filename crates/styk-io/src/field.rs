//! Saved distance fields.

use std::path::Path;

use styk::Field;

use crate::error::Fault;
use crate::source::Source;
use crate::{Cause, Error, write_by_rename};

/// Whether a file is meant to be a saved field: it is named `.field`, or it starts as one does.
pub fn is_field_file(path: impl AsRef<Path>) -> bool {
    let path = path.as_ref();
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("field"))
        || Source::open(path).is_ok_and(|source| source.head.starts_with(&Field::MAGIC[..]))
}

/// Reads a saved field. A file that is cut short, damaged or newer is refused.
pub fn load_field(path: impl AsRef<Path>) -> Result<Field, Error> {
    let read = || -> Result<Field, Fault> {
        let source = Source::open(path.as_ref())?;
        // The start of another kind of file is enough to refuse it.
        let bytes = if source.head.starts_with(&Field::MAGIC[..]) { source.into_vec()? } else { source.head };
        Field::from_bytes(&bytes).map_err(|error| Cause::Rejected(error.to_string()).into())
    };
    read().map_err(|fault| fault.in_file(path.as_ref()))
}

/// Saves a field with its mesh. If that fails, a file already at `path` stays whole.
pub fn save_field(field: &Field, path: impl AsRef<Path>) -> Result<(), Error> {
    write_by_rename(path.as_ref(), &field.to_bytes())
}
