//! Triangle meshes.

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use styk::{Layout, Mesh, TrueSurface};

use crate::error::{Result, choice};
use crate::input::rows_of;
use crate::output::{Table, pairs_of, table_of};
use crate::shape::Shape;
use crate::threads::{abandonable, detached};

/// The volume, the arity and the build.
pub type LayoutNames = (String, usize, String);

pub fn layout_of((volume, arity, build): &LayoutNames) -> Result<Layout> {
    Ok(Layout::new()
        .volume(choice("volume", volume)?)
        .arity(choice("arity", &arity.to_string())?)
        .build(choice("build", build)?))
}

pub fn names_of(layout: Layout) -> LayoutNames {
    (layout.volume.name().into(), layout.arity.children(), layout.build.name().into())
}

#[pyfunction]
pub fn mesh(
    py: Python,
    vertices: PyReadonlyArray2<f64>,
    triangles: PyReadonlyArray2<u32>,
    layout: LayoutNames,
) -> Result<Shape> {
    let (vertices, triangles) = (rows_of(&vertices)?.to_vec(), rows_of(&triangles)?.to_vec());
    abandonable(py, triangles.len(), move || {
        Ok(Mesh::with_layout(vertices, triangles, layout_of(&layout)?)?.into())
    })
}

/// Solid, or else hollow.
#[pyfunction]
pub fn solid_mesh(py: Python, shape: &Shape, solid: bool) -> Result<Shape> {
    let mesh = shape.mesh()?.clone();
    detached(py, || Ok(if solid { mesh.solid() } else { mesh.hollow() }.into()))
}

#[pyfunction]
pub fn mesh_is_convex(py: Python, shape: &Shape) -> Result<bool> {
    let mesh = shape.mesh()?.clone();
    abandonable(py, mesh.triangles().len(), move || Ok(mesh.is_convex()))
}

#[pyfunction]
pub fn moved_mesh(py: Python, shape: &Shape, vertices: PyReadonlyArray2<f64>) -> Result<Shape> {
    let (mut mesh, vertices) = (shape.mesh()?.clone(), rows_of(&vertices)?);
    detached(py, || {
        mesh.set_vertices(vertices)?;
        Ok(mesh.into())
    })
}

#[pyfunction]
pub fn mesh_arrays<'py>(py: Python<'py>, shape: &Shape) -> Result<(Table<'py>, Table<'py, u32>)> {
    let mesh = shape.mesh()?;
    Ok((table_of(py, 3, mesh.vertices().concat()), table_of(py, 3, mesh.triangles().concat())))
}

/// A run of triangles; whether its surface is a torus or else a cone; and the origin, the axis and the two sizes of that.
/// A plane has none.
type Run = (u32, u32, Option<(bool, [f64; 3], [f64; 3], f64, f64)>);

#[pyfunction]
pub fn true_surfaces(shape: &Shape) -> Result<Vec<Run>> {
    let numbers = |surface| match surface {
        TrueSurface::Cone { origin, axis, radius, slope } => Some(Some((false, origin, axis, radius, slope))),
        TrueSurface::Torus { origin, axis, major, minor } => Some(Some((true, origin, axis, major, minor))),
        other => (other == TrueSurface::Plane).then_some(None),
    };
    let runs = shape.mesh()?.true_surfaces().iter();
    Ok(runs.filter_map(|(run, surface)| Some((run.start, run.end, numbers(*surface)?))).collect())
}

#[pyfunction]
pub fn with_true_surfaces(shape: &Shape, runs: Vec<Run>) -> Result<Shape> {
    let surface = |numbers| match numbers {
        Some((false, origin, axis, radius, slope)) => TrueSurface::Cone { origin, axis, radius, slope },
        Some((true, origin, axis, major, minor)) => TrueSurface::Torus { origin, axis, major, minor },
        None => TrueSurface::Plane,
    };
    let runs = runs.into_iter().map(|(start, end, numbers)| (start..end, surface(numbers)));
    Ok(shape.mesh()?.clone().with_true_surfaces(runs.collect())?.into())
}

/// The counts of vertices, triangles and bytes, whether it is solid if the user has said so, and the layout.
#[pyfunction]
pub fn mesh_facts(shape: &Shape) -> Result<(usize, usize, usize, Option<bool>, LayoutNames)> {
    let mesh = shape.mesh()?;
    let layout = names_of(mesh.layout());
    let solid = (mesh.is_solid() || mesh.is_hollow()).then(|| mesh.is_solid());
    Ok((mesh.vertices().len(), mesh.triangles().len(), mesh.memory_bytes(), solid, layout))
}

#[pyfunction]
pub fn mesh_report(py: Python, shape: &Shape) -> Result<(bool, Option<f64>, [usize; 10])> {
    let mesh = shape.mesh()?.clone();
    abandonable(py, mesh.triangles().len(), move || {
        let (it, volume) = (mesh.report(), mesh.volume());
        let counts = [
            it.shells,
            it.cavities,
            it.boundary_edges,
            it.non_manifold_edges,
            it.reversed_triangles,
            it.collapsed_triangles,
            it.repeated_triangles,
            it.wall_triangles,
            it.hole_edges,
            it.sheet_triangles,
        ];
        Ok((it.closed, volume, counts))
    })
}

#[pyfunction]
pub fn self_pairs<'py>(py: Python<'py>, shape: &Shape) -> Result<Table<'py, i64>> {
    let mesh = shape.mesh()?.clone();
    Ok(pairs_of(py, &abandonable(py, mesh.triangles().len(), move || Ok(mesh.self_pairs()))?))
}
