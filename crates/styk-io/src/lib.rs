//! Reads mesh files for [`styk`]: OBJ, STL, PLY, OFF, glTF and GLB, COLLADA and 3MF. [`Urdf`] reads robots.
//!
//! A file is read whole or refused with an [`Error`] that names the file, the place and the cause.
//!
//! ```no_run
//! let gear = styk_io::load_mesh("examples/gear.obj")?;
//! let knot = styk_io::load_mesh("examples/knot.stl")?;
//! println!("{}", styk::distance(&gear, &knot).distance);
//! # Ok::<(), styk_io::Error>(())
//! ```
#![forbid(unsafe_code)]
// What is public must be able to grow.
#![warn(
    clippy::exhaustive_enums,
    clippy::exhaustive_structs,
    missing_debug_implementations,
    unnameable_types
)]

mod assembly;
pub mod clash;
mod error;
mod field;
mod format;
pub mod json;
mod limits;
mod mesh;
pub mod path;
mod robot;
pub mod scene;
// Shared with styk-cli, which asks for this exact version. It is no part of the API.
#[doc(hidden)]
pub mod text;
mod write;
mod xml;

use std::path::Path;

pub use assembly::{Assembly, Inputs, Joined, Length, Part, Unit, UnitRule};
use assembly::{Input, Reading, Side, Stated};
pub use error::{Cause, Error, Place};
pub use field::{is_field_file, load_field, save_field};
pub use robot::Urdf;
// As `text`.
#[doc(hidden)]
pub use write::write_by_rename;

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The geometry of a file, in the file's own numbers. Only COLLADA's unit is applied.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshData {
    /// In file order. Where a format has no vertex numbers (STL), equal points are one vertex.
    pub vertices: Vec<[f64; 3]>,
    /// In file order, never empty. A face of n corners takes n − 2 consecutive numbers.
    pub triangles: Vec<[u32; 3]>,
    /// The length in metres of one unit of the vertices, if the file states it. A geometry of an
    /// [`Assembly`] has none until it is placed.
    pub metres_per_unit: Option<f64>,
}

/// Reads a mesh file and builds its tree, ready for queries.
pub fn load_mesh(path: impl AsRef<Path>) -> Result<styk::Mesh, Error> {
    let MeshData { vertices, triangles, .. } = read_mesh(&path)?;
    styk::Mesh::new(vertices, triangles)
        .map_err(|error| error::Fault::from(Cause::Rejected(error.to_string())).in_file(path.as_ref()))
}

/// Reads the vertices and triangles of a mesh file, with all its parts in place. Its extension, in any case, gives the format.
pub fn read_mesh(path: impl AsRef<Path>) -> Result<MeshData, Error> {
    Ok(read_model(path.as_ref())?.into_mesh())
}

/// Reads the named parts of a file. A part that the file does not name is named after the file.
pub fn read_assembly(path: impl AsRef<Path>) -> Result<Assembly, Error> {
    let stem = path.as_ref().file_stem().unwrap_or_default().to_string_lossy();
    Ok(read_model(path.as_ref())?.into_assembly(&stem))
}

/// Whether the path has the extension of a format that can be read.
pub fn is_mesh_file(path: impl AsRef<Path>) -> bool {
    format::reader_for(path.as_ref()).is_ok()
}

fn read_model(path: &Path) -> Result<assembly::Model, Error> {
    format::read(path).map_err(|fault| fault.in_file(path))
}
