//! Turns STEP and IFC into triangles. Use it through the feature `cad` of `styk-io`: it has no stable API.
//!
//! The libraries `stepmesh` and `ifc-lite` do the geometry. This crate chooses their tolerances, keeps names and
//! instances, bounds their work, and sees to it that nothing is left out in silence.
#![forbid(unsafe_code)]

mod carve;
mod error;
mod guard;
mod ifc;
mod limits;
mod mend;
mod mesh;
mod model;
mod references;
mod step;

pub use error::Error;
pub use mesh::Mesh;
pub use model::{Failure, Label, Model, Part, Surfaces};
pub use stepmesh::internals::{Frame, Surface};

/// Is called on any thread with the share of the work that is done, from 0 to 1.
pub type Progress<'a> = &'a (dyn Fn(f64) + Sync);

/// Reads every solid and surface of a STEP file, or fails.
pub fn read_step(text: &[u8], progress: Progress) -> Result<Model, Error> {
    check_frame(text)?;
    guard::in_pool(|| step::read(text, progress))
}

/// Reads the elements of an IFC file. Those whose geometry fails are in [`Model::failures`].
pub fn read_ifc(text: &[u8], progress: Progress) -> Result<Model, Error> {
    check_frame(text)?;
    guard::in_pool(|| ifc::read(text, progress))
}

/// Both formats are written as ISO 10303-21, and both libraries accept a file that lacks its end.
fn check_frame(text: &[u8]) -> Result<(), Error> {
    let has = |word: &[u8]| memchr::memmem::rfind(text, word).is_some();
    if has(b"END-ISO-10303-21") {
        Ok(())
    } else if has(b"ISO-10303-21") {
        Err(Error::Truncated)
    } else {
        Err(Error::invalid("it does not start with `ISO-10303-21`, as STEP and IFC files do"))
    }
}
