//! STEP: AP203, AP214 and AP242.

mod conics;
mod digits;
mod products;
mod records;
mod relief;
pub(crate) mod shells;
mod tolerances;
mod units;
mod usages;

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use stepmesh::internals::{Surface, decode_brep};
use stepmesh::p21::{self, Exchange};

use crate::limits::Budget;
use crate::references::Unfolder;
use crate::{Error, Mesh, Model, Progress, Surfaces};
use products::Body;

pub(crate) fn read(text: &[u8], progress: Progress) -> Result<Model, Error> {
    let mut file = p21::parse(text).map_err(Error::invalid)?;
    if file.schemas.iter().any(|schema| schema.to_uppercase().starts_with("IFC")) {
        return Err(Error::invalid("this is IFC; give the file the extension .ifc"));
    }
    units::rewrite(&mut file)?;
    let share = digits::relative_rounding(&file);
    conics::rewrite(&mut file);
    let (bodies, mut parts) = products::unfold(&mut file)?;
    check_size(&file, &bodies, &Budget::for_records(text))?;

    let (budget, done) = (Budget::for_triangles(text), AtomicUsize::new(0));
    let meshes = bodies.par_iter().map(|body| {
        let mesh = tessellate(&file, body, &budget);
        progress((done.fetch_add(1, Relaxed) + 1) as f64 / bodies.len() as f64);
        mesh
    });
    let (meshes, surfaces): (Vec<_>, Vec<_>) =
        Vec::from_par_iter(meshes).into_iter().collect::<Result<_, _>>()?;

    let reaches = Vec::from_iter(meshes.iter().map(Mesh::reach));
    for part in &mut parts {
        part.rounding = share * (part.transform.translation.length() + reaches[part.mesh]);
    }
    Ok(Model { meshes, surfaces, parts, applied_scale: common_unit(&bodies), ..Model::default() })
}

/// In millimetres: the unit of all bodies, or 1 if they differ.
fn common_unit(bodies: &[Body]) -> f64 {
    let mut units = bodies.iter().flat_map(|body| &body.breps).map(|(_, units)| units.length_mm);
    units.next().filter(|&first| units.all(|unit| unit == first)).unwrap_or(1.0)
}

fn check_size(file: &Exchange, bodies: &[Body], budget: &Budget) -> Result<(), Error> {
    let mut unfolder =
        Unfolder::new(file.entities.len(), |id, references: &mut _| records::measure(file, id, references));
    for &(brep, _) in bodies.iter().flat_map(|body| &body.breps) {
        let unfolded = unfolder.measure(brep)?;
        if let Some(id) = unfolded.missing {
            return Err(Error::invalid(format_args!("solid #{brep} needs #{id}, which the file lacks")));
        }
        budget.spend(unfolded.bytes)?;
    }
    Ok(())
}

fn tessellate(file: &Exchange, body: &Body, budget: &Budget) -> Result<(Mesh, Surfaces), Error> {
    let (mut shells, mut surfaces, mut is_mesh, mut before) = (Vec::new(), Surfaces::new(), true, 0);
    for &(id, units) in &body.breps {
        let in_solid = |error| match error {
            Error::Unsupported(cause) => Error::Unsupported(format!("solid #{id}: {cause}")),
            error => error,
        };
        let brep = decode_brep(file, id, units).map_err(Error::unsupported).map_err(in_solid)?;
        let mut faces = brep.shells.iter().flat_map(|shell| &shell.faces);
        is_mesh &=
            faces.all(|it| matches!(it.surface, Surface::Plane(_)) && shells::edges_of(it).count() == 3);
        for (shell, runs) in shells::tessellate(&brep, body.is_solid, budget).map_err(in_solid)? {
            surfaces.extend(runs.into_iter().map(|(run, it)| (before + run.start..before + run.end, it)));
            before += shell.triangles.len() as u32;
            shells.push(shell);
        }
    }
    let mesh = Mesh::joined(&shells);
    // A mesh that was saved as a solid has a plane for each triangle.
    match mesh.triangles.is_empty() {
        true => Err(Error::unsupported(format_args!("surface #{} has no area", body.breps[0].0))),
        false => Ok((mesh, if is_mesh { Vec::new() } else { surfaces })),
    }
}
