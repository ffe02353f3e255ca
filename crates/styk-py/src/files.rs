//! Reading and writing files.

use std::ffi::OsString;
use std::path::PathBuf;

use pyo3::prelude::*;
use styk::Pose;
use styk_io::clash::Provenance;

use crate::error::{Result, named};
use crate::shape::Shape;
use crate::threads::{ANY_SIZE, abandonable, detached};

#[pyfunction]
pub fn load_mesh(py: Python, path: PathBuf) -> Result<Shape> {
    abandonable(py, ANY_SIZE, || Ok(styk_io::load_mesh(path)?.into()))
}

#[pyfunction]
pub fn load_field(py: Python, path: PathBuf) -> Result<Shape> {
    abandonable(py, ANY_SIZE, || Ok(styk_io::load_field(path)?.into()))
}

#[pyfunction]
pub fn save_field(py: Python, shape: &Shape, path: PathBuf) -> Result<()> {
    detached(py, || Ok(styk_io::save_field(shape.field()?, path)?))
}

pub fn matrix_of(pose: Pose) -> [[f64; 4]; 4] {
    let row = |axis: usize| {
        let [x, y, z] = pose.rotation()[axis];
        [x, y, z, pose.position()[axis]]
    };
    [row(0), row(1), row(2), [0.0, 0.0, 0.0, 1.0]]
}

#[pyfunction]
pub fn set_step_converter(command: Vec<OsString>) {
    styk_io::set_step_converter(command);
}

/// A name, and the class, the GlobalId and the storey of an IFC element.
type Label = (String, Option<String>, Option<String>, Option<String>);

type Part = (Label, Shape, [[f64; 4]; 4]);

/// The parts, the failed elements with their reasons, the voids, the file's unit in metres, whether it has
/// single precision, its rounding, and its [`Provenance`] as JSON.
type Assembly = (Vec<Part>, Vec<(Label, String)>, Vec<String>, Option<f64>, bool, f64, String);

#[pyfunction]
pub fn load_assembly(py: Python, path: PathBuf, partial: bool) -> Result<Assembly> {
    abandonable(py, ANY_SIZE, move || {
        let assembly = match partial {
            true => styk_io::read_partial_assembly(&path, &|_| ())?,
            false => styk_io::read_assembly(&path)?,
        };
        let joined = assembly.joined(1.0).map_err(named(path.display()))?;
        let provenance = serde_json::json!(Provenance::new(&assembly, &joined, 1.0)).to_string();
        let labels = joined.names.into_iter().zip(joined.parts).map(|(name, number)| {
            let part = &assembly.parts[number];
            (name, part.class.clone(), part.global_id.clone(), part.storey.clone())
        });
        let parts =
            labels.zip(joined.meshes).map(|(label, (mesh, pose))| (label, mesh.into(), matrix_of(pose)));
        let failed =
            assembly.failed.into_iter().map(|it| ((it.name, it.class, it.global_id, it.storey), it.reason));
        Ok((
            parts.collect(),
            failed.collect(),
            joined.voids,
            assembly.metres_per_unit,
            assembly.single_precision,
            assembly.rounding,
            provenance,
        ))
    })
}
