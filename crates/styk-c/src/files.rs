//! Meshes and fields in files.

use std::ffi::c_char;

use crate::field::{stored, with_field};
use crate::input;
use crate::output::handle;
use crate::shape::{new_shape, of_kind, styk_mesh_kind, styk_shape};
use crate::status::{call, styk_status};

/// A mesh from an OBJ, STL, PLY, OFF, glTF, COLLADA, 3MF, STEP or IFC file, with all its parts in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_shape_load(
    path: *const c_char,
    kind: styk_mesh_kind,
    shape: *mut styk_shape,
) -> styk_status {
    unsafe { new_shape(shape, || of_kind(kind, || Ok(styk_io::load_mesh(input::path("path", path)?)?))) }
}

/// Reads a field that any of styk's interfaces saved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_field_load(path: *const c_char, field: *mut styk_shape) -> styk_status {
    unsafe { handle(field, || Ok(stored(styk_io::load_field(input::path("path", path)?)?))) }
}

/// Saves a field with its mesh. If that fails, a file already at `path` stays whole.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_field_save(field: styk_shape, path: *const c_char) -> styk_status {
    call(|| with_field(field, |field| Ok(styk_io::save_field(field, unsafe { input::path("path", path) }?)?)))
}
