//! Hands a STEP file that the built-in reader cannot take to another program.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, PoisonError};

use super::{MILLIMETRE, brep_faces};
use crate::Cause;
use crate::assembly::Model;
use crate::error::Fault;
use crate::mesh::gltf;
use crate::source::Source;

const ADVICE: &str = "OpenCASCADE may read it: run `pip install '.[step]'` in a clone of styk, and use the `styk` \
    command or the Python package that this installs";

static CONVERTER: Mutex<Vec<OsString>> = Mutex::new(Vec::new());

/// Names a program, with its first arguments, for the STEP files that the built-in reader cannot take.
///
/// It is given the paths of the STEP file and of a GLB file to write, in metres. It may state the faces' surfaces
/// by the extension `TM_brep_faces`. If it fails, the last line of its standard error is the cause. The setting is for
/// the whole process, and an empty list removes it.
pub fn set_step_converter(command: Vec<OsString>) {
    *CONVERTER.lock().unwrap_or_else(PoisonError::into_inner) = command;
}

/// `cause` is why the built-in reader has refused the file.
pub(super) fn read(path: &Path, cause: &str) -> Result<Model, Fault> {
    let refusal = |more: &str| {
        Cause::invalid(format_args!("the built-in STEP reader cannot take it ({cause}). {more}"))
    };
    let command = CONVERTER.lock().unwrap_or_else(PoisonError::into_inner).clone();
    let (program, arguments) = command.split_first().ok_or_else(|| refusal(ADVICE))?;
    let folder = tempfile::tempdir()?;
    let converted = folder.path().join("converted.glb");
    let mut command = Command::new(program);
    command.args(arguments).arg(std::path::absolute(path)?).arg(&converted);
    let output = command.stdin(Stdio::null()).stdout(Stdio::null()).output();
    let output = output.map_err(|error| refusal(&format!("The converter cannot be started: {error}")))?;
    if !output.status.success() {
        let (errors, status) = (String::from_utf8_lossy(&output.stderr), output.status.to_string());
        let last = errors.lines().last().unwrap_or(&status);
        return Err(refusal(&format!("Nor can the converter: {last}")).into());
    }
    let mut assembly = gltf::read(Source::open(&converted)?)?.into_assembly("");
    brep_faces::apply(&std::fs::read(&converted)?, &mut assembly);
    assembly.convert_to(MILLIMETRE);
    Ok(Model::Measured(assembly))
}
