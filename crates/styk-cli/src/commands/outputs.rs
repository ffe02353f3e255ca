//! Checks of the files that a command will write, made before it starts its work.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};

/// The extensions of files that can be inputs, beside meshes.
const INPUT_KINDS: [&str; 10] =
    ["json", "jsonl", "toml", "csv", "field", "urdf", "xacro", "xml", "srdf", "bin"];

/// Each output comes with the extension of its format, and may be absent.
pub(super) fn check_outputs<'a>(
    inputs: impl IntoIterator<Item = &'a PathBuf>,
    outputs: &[(&str, Option<&PathBuf>)],
) -> Result<()> {
    let mut taken = Vec::from_iter(inputs.into_iter().flat_map(|input| input.canonicalize()));
    for (format, path) in outputs.iter().filter_map(|&(format, path)| Some((format, path?))) {
        let refusal = |cause: &str| Error::new(format_args!("{}: {cause}", path.display()));
        let Some(absolute) = resolved(path).filter(|path| !path.is_dir()) else {
            return Err(refusal("this is a folder, or in one that does not exist"));
        };
        if taken.contains(&absolute) {
            return Err(refusal("this would overwrite the input or the other output"));
        }
        // The shell turns `--html *.obj` into such a name, and the mesh is then no input.
        if styk_io::is_mesh_file(path) {
            return Err(refusal("this is the name of a mesh, and the output is none; give it another name"));
        }
        let is_named = |kind: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(kind));
        if path.exists() && !is_named(format) && INPUT_KINDS.into_iter().any(is_named) {
            return Err(refusal("this would overwrite a file of another kind; give the output another name"));
        }
        taken.push(absolute);
    }
    Ok(())
}

/// The one name of a file, which may be new. `None` unless its folder exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().or_else(|| {
        let path = std::path::absolute(path).ok()?;
        let folder = path.parent()?.canonicalize().ok().filter(|folder| folder.is_dir())?;
        Some(folder.join(path.file_name()?))
    })
}
