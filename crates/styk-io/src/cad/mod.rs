//! STEP and IFC, which `styk-cad` turns into triangles.

mod archive;
mod brep_faces;
mod converter;

use std::io::Read;

pub use converter::set_step_converter;
use styk::TrueSurface;
use styk_cad::{Failure, Frame, Label, Progress, Surface};

use crate::assembly::{Assembly, FailedElement, Model, Part, Rounding};
use crate::error::Fault;
use crate::source::Source;
use crate::{Cause, MeshData, limits, text};

const MILLIMETRE: f64 = 0.001;

pub(crate) fn read_step(source: Source, progress: Progress) -> Result<Model, Fault> {
    let path = source.path.clone();
    match styk_cad::read_step(&read_text(source)?, progress) {
        Err(styk_cad::Error::Unsupported(cause)) => converter::read(&path, &cause),
        read => Ok(Model::Measured(assembly(read.map_err(cause)?, MILLIMETRE)?)),
    }
}

pub(crate) fn read_ifc(source: Source, progress: Progress) -> Result<Model, Fault> {
    ifc_model(&read_text(source)?, progress)
}

pub(crate) fn read_ifczip(source: Source, progress: Progress) -> Result<Model, Fault> {
    let (name, text) = archive::only_ifc(source)?;
    Ok(ifc_model(&text, progress).map_err(|fault| fault.in_included(name))?)
}

fn ifc_model(text: &[u8], progress: Progress) -> Result<Model, Fault> {
    Ok(Model::Measured(assembly(styk_cad::read_ifc(text, progress).map_err(cause)?, 1.0)?))
}

fn read_text(source: Source) -> Result<Vec<u8>, Fault> {
    limits::LOADED_BYTES.check(source.length)?;
    let mut bytes = Vec::with_capacity(source.length as usize + 1);
    text::decoding(source.bytes()).read_to_end(&mut bytes)?;
    text::check_start(&bytes)?;
    Ok(bytes)
}

fn cause(error: styk_cad::Error) -> Cause {
    match error {
        styk_cad::Error::Truncated => Cause::Truncated("`END-ISO-10303-21;`"),
        styk_cad::Error::Limit { what, limit } => Cause::Limit { what, limit },
        error => Cause::invalid(error),
    }
}

fn assembly(model: styk_cad::Model, metres_per_unit: f64) -> Result<Assembly, Cause> {
    let styk_cad::Model { meshes, surfaces, parts, failures, applied_scale, to_map } = model;
    let rounding = parts.iter().map(|part| part.rounding).fold(0.0, f64::max);
    let failed = Vec::from_iter(failures.into_iter().map(failed_element));
    if parts.is_empty() {
        return Err(FailedElement::refusal(&failed).unwrap_or(Cause::NoFaces));
    }
    limits::PARTS.check(parts.len() as u64)?;
    limits::TRIANGLES.check(parts.iter().map(|part| meshes[part.mesh].triangles.len() as u64).sum())?;
    let geometry = |(styk_cad::Mesh { vertices, triangles }, runs): (_, Vec<_>)| {
        let true_surfaces = runs.into_iter().filter_map(|(run, it)| Some((run, true_surface(it)?))).collect();
        MeshData { vertices, triangles, true_surfaces, ..MeshData::EMPTY }
    };
    let assembly = Assembly::new(
        parts.into_iter().map(part).collect(),
        meshes.into_iter().zip(surfaces).map(geometry).collect(),
    );
    crate::assembly::check_range(&assembly.geometries, &assembly.parts)?;
    Ok(Assembly {
        metres_per_unit: Some(metres_per_unit),
        rounding,
        applied_scale,
        failed,
        to_map,
        ..assembly
    })
}

fn true_surface(surface: Option<Surface>) -> Option<TrueSurface> {
    let cone = |frame: Frame, radius, slope| TrueSurface::Cone {
        origin: frame.origin,
        axis: frame.z,
        radius,
        slope,
    };
    let torus =
        |frame: Frame, major, minor| TrueSurface::Torus { origin: frame.origin, axis: frame.z, major, minor };
    match surface {
        None => Some(TrueSurface::Plane),
        Some(Surface::Cylinder { frame, r }) => Some(cone(frame, r, 0.0)),
        Some(Surface::Cone { frame, r, half_angle }) => Some(cone(frame, r, libm::tan(half_angle))),
        Some(Surface::Sphere { frame, r }) => Some(torus(frame, 0.0, r)),
        Some(Surface::Torus { frame, major, minor }) => Some(torus(frame, major, minor)),
        Some(_) => None,
    }
}

fn part(styk_cad::Part { label, mesh, transform, rounding }: styk_cad::Part) -> Part {
    let Label { name, class, kinds, wholes, global_id, storey } = label;
    Part {
        class,
        global_id,
        storey,
        kinds,
        wholes,
        rounding: Rounding::known(rounding),
        ..Part::new(name, mesh, transform)
    }
}

fn failed_element(Failure { label, reason }: Failure) -> FailedElement {
    let Label { name, class, kinds, global_id, storey, .. } = label;
    FailedElement { name, class, global_id, storey, reason, kinds }
}
