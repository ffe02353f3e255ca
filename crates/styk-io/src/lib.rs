//! Reads mesh files for [`styk`]: OBJ, STL, PLY, OFF, glTF and GLB, COLLADA and 3MF, and with the feature `cad`
//! STEP and IFC. [`Urdf`] reads robots.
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

pub mod approximate;
mod assembly;
#[cfg(feature = "cad")]
mod cad;
pub mod clash;
mod error;
mod field;
mod format;
mod inputs;
pub mod json;
mod limits;
mod mesh;
pub mod path;
mod robot;
pub mod scene;
mod source;
// Shared with styk-cli, which asks for this exact version. It is no part of the API.
#[doc(hidden)]
pub mod text;
mod wording;
mod write;
mod xml;
mod zipped;

pub use assembly::{Assembly, FailedElement, Joined, Length, Part, Unit, UnitRule, UpRule};
use assembly::{Reading, Stated};
#[cfg(feature = "cad")]
pub use cad::set_step_converter;
pub use error::{Cause, Error, Place};
pub use field::{is_field_file, load_field, save_field};
pub use format::{is_mesh_file, load_mesh, read_assembly, read_mesh, read_partial_assembly};
pub use inputs::Inputs;
use inputs::{Input, Side};
pub use robot::{ColladaUnit, GltfUp, SrdfWriter, Urdf};
// As `text`.
#[doc(hidden)]
pub use write::write_by_rename;

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The geometry of a file, in the file's own numbers. Only COLLADA and IFC are converted, to metres, and STEP, to
/// millimetres.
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
    /// What a STEP or IFC file says of runs of the triangles, for [`styk::Mesh::with_true_surfaces`].
    pub true_surfaces: Vec<(std::ops::Range<u32>, styk::TrueSurface)>,
}
