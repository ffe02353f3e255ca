//! IFC2X3, IFC4 and IFC4X3.
//!
//! The library meshes in single precision, so it is given one representation item at a time, in that item's own
//! frame. Placements and mapped items are composed here, in doubles.

mod advanced;
mod bodies;
mod clipping;
mod curves;
mod elements;
mod file;
mod items;
mod map;
mod mitres;
mod openings;
mod profiles;
mod revolutions;
mod sections;
mod units;
mod warnings;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::limits::Budget;
use crate::{Error, Failure, Mesh, Model, Part, Progress, guard};
use bodies::{Placed, Shape};
use elements::Element;
use file::File;
use items::{Item, ItemMesher};

/// The relative error of a position in single precision: two roundings, for each of two surfaces.
const SHARE_OF_REACH: f64 = 2.5e-7;

/// Why one element has no part.
type Reason = String;

type Items = HashMap<u32, Result<Item, Reason>>;

pub(crate) fn read(text: &[u8], progress: Progress) -> Result<Model, Error> {
    let file = File::scan(text)?;
    let (elements, ids) = elements::list(&file)?;
    let (shapes, numbers) = distinct_shapes(&elements);
    let done = AtomicUsize::new(0);
    let step = || progress((done.fetch_add(1, Relaxed) + 1) as f64 / (ids.len() + shapes.len()) as f64);
    let budget = Budget::for_triangles(text);
    let items = mesh_items(&file, &ids, &budget, &step)?;
    let size = |it: &Placed| items[&it.item].as_ref().map_or(0, |item| item.mesh.triangles.len() as u64);
    shapes.iter().flat_map(|shape| shape.all_items()).try_for_each(|it| budget.spend(size(it)))?;
    let built = shapes.par_iter().map(|shape| build(shape, &items, file.metres_per_unit));
    let mut model = assemble(elements, &numbers, built.inspect(|_| step()).collect(), &items);
    into_metres(&mut model, file.metres_per_unit);
    Ok(Model { to_map: map::to_map(&file)?, ..model })
}

fn into_metres(model: &mut Model, scale: f64) {
    model.meshes.iter_mut().flat_map(|mesh| mesh.vertices.as_flattened_mut()).for_each(|x| *x *= scale);
    for part in &mut model.parts {
        part.transform.translation *= scale;
        part.rounding *= scale;
    }
    model.applied_scale = scale;
}

/// The shapes to build, and for each element the number of its own. Uncut instances of a map share one.
fn distinct_shapes(elements: &[Element]) -> (Vec<Shape>, Vec<usize>) {
    let (mut shapes, mut uncut) = (Vec::new(), HashMap::new());
    let mut number = |shape: &Shape| {
        let mut add = || {
            shapes.push(shape.clone());
            shapes.len() - 1
        };
        if shape.openings.is_empty() {
            *uncut.entry(Arc::as_ptr(&shape.items)).or_insert_with(add)
        } else {
            add()
        }
    };
    let numbers = elements.iter().map(|it| it.shape.as_ref().map_or(usize::MAX, &mut number)).collect();
    (shapes, numbers)
}

fn mesh_items(file: &File, ids: &[u32], budget: &Budget, step: &(dyn Fn() + Sync)) -> Result<Items, Error> {
    let mesh = |mesher: &mut ItemMesher, &id: &u32| {
        let item = mesher.mesh(id);
        step();
        budget.spend(item.as_ref().map_or(0, |item| item.mesh.triangles.len() as u64))?;
        Ok((id, item))
    };
    let items: Result<Vec<_>, Error> =
        ids.par_iter().map_init(|| ItemMesher::new(file, budget), mesh).collect();
    Ok(items?.into_iter().collect())
}

/// The mesh of a shape, and its rounding.
fn build(shape: &Shape, items: &Items, metres_per_unit: f64) -> Result<(Mesh, f64), Reason> {
    let mut rounding = 0.0_f64;
    let mut place = |placed: &Placed| {
        let item = items[&placed.item].as_ref().map_err(Reason::clone)?;
        rounding = rounding.max(SHARE_OF_REACH * item.reach * stretch(&placed.transform));
        Ok(item.placed(placed.transform))
    };
    let mut solids = shape.items.iter().map(&mut place).collect::<Result<Vec<_>, Reason>>()?;
    let cutters = shape.openings.iter().map(&mut place).collect::<Result<Vec<_>, Reason>>();
    let cutters = cutters.map_err(|reason| format!("an opening: {reason}"))?;
    // The kernel cannot cut solids that cross each other, or cut with them.
    let cutters = Vec::from_iter(cutters.into_iter().flat_map(Mesh::into_solids));
    if !cutters.is_empty() {
        solids = solids.into_iter().flat_map(Mesh::into_solids).collect();
    }
    for solid in &mut solids {
        let moved = guard::catching(|| openings::cut(solid, &cutters, metres_per_unit));
        rounding = rounding.max(moved.map_err(|error| error.to_string())?);
    }
    Ok((Mesh::joined(&solids), rounding))
}

/// The length of the longest image of an axis.
fn stretch(transform: &glam::DAffine3) -> f64 {
    (0..3).map(|axis| transform.matrix3.col(axis).length()).fold(0.0, f64::max)
}

fn assemble(
    elements: Vec<Element>,
    numbers: &[usize],
    built: Vec<Result<(Mesh, f64), Reason>>,
    items: &Items,
) -> Model {
    let mut model = Model::default();
    let mut keep = |(mesh, rounding): (Mesh, f64)| {
        if mesh.triangles.is_empty() {
            return Err("nothing is left of its body".to_owned());
        }
        model.meshes.push(mesh);
        model.surfaces.push(Vec::new());
        Ok((model.meshes.len() - 1, rounding))
    };
    let kept = Vec::from_iter(built.into_iter().map(|result| result.and_then(&mut keep)));
    for (Element { label, shape }, &number) in elements.into_iter().zip(numbers) {
        match shape.and_then(|shape| Ok((shape, kept[number].clone()?))) {
            Ok((shape, (mesh, rounding))) => {
                let is_polyhedral =
                    shape.all_items().all(|it| items[&it.item].as_ref().is_ok_and(|it| it.is_polyhedral));
                let (transform, rounding) = (shape.transform, rounding * stretch(&shape.transform));
                if is_polyhedral {
                    model.surfaces[mesh] = vec![(0..model.meshes[mesh].triangles.len() as u32, None)];
                }
                model.parts.push(Part { label, mesh, transform, rounding });
            }
            Err(reason) => model.failures.push(Failure { label, reason }),
        }
    }
    model
}
