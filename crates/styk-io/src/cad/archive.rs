//! The zip archive around an IFC model.

use std::io::BufReader;

use zip::ZipArchive;

use crate::error::Fault;
use crate::limits::Budget;
use crate::source::Source;
use crate::wording::listed;
use crate::{Cause, zipped};

/// The name and the bytes of its one model. Hidden files, such as those that macOS adds, do not count.
pub(super) fn only_ifc(source: Source) -> Result<(String, Vec<u8>), Fault> {
    let mut budget = Budget::for_unpacking(source.length);
    let mut archive = ZipArchive::new(BufReader::new(source.into_file())).map_err(zipped::damaged)?;
    let is_model = |name: &str| {
        name.to_lowercase().ends_with(".ifc")
            && !name.rsplit('/').next().is_some_and(|it| it.starts_with('.'))
    };
    let names = archive.file_names_raw().map(|name| String::from_utf8_lossy(name).into_owned());
    let (entries, mut names): (Vec<_>, Vec<_>) = names.enumerate().filter(|(_, name)| is_model(name)).unzip();
    match entries[..] {
        [entry] if !archive.has_duplicate_names() => {
            Ok((names.remove(0), zipped::unpack(&mut archive, entry, |size| budget.spend(size as usize))?))
        }
        [] => Err(Cause::invalid("the zip archive has no .ifc file").into()),
        _ => {
            let names = listed(&names, 3);
            Err(Cause::invalid(format_args!("the zip archive has several models ({names}); unzip it")).into())
        }
    }
}
