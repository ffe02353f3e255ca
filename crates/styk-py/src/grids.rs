//! Height fields and voxel sets: their constructors, their edits, and what builds an edited one again.

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use styk::{HeightField, Voxels};

use crate::error::{Error, Result};
use crate::input::rows_of;
use crate::output::{Table, table_of};
use crate::shape::Shape;
use crate::threads::detached;

const NO_GROUND: &str = "the shape is not a height field";
const NO_VOXELS: &str = "the shape is not a voxel set";

/// The shape, and its depth.
#[pyfunction]
pub fn height_field(
    heights: PyReadonlyArray2<f64>,
    spacing: [f64; 2],
    holes: PyReadonlyArray2<usize>,
    depth: Option<f64>,
    up: &str,
) -> Result<(Shape, f64)> {
    let (all, columns) = (heights.as_slice().map_err(Error::value)?, heights.shape()[1]);
    let (holes, up) =
        (rows_of(&holes)?, up.parse().map_err(|error| Error::value(format_args!("up: {error}")))?);
    detached(heights.py(), || {
        let mut field = HeightField::new(all, columns, spacing)?.with_up(up);
        holes.iter().try_for_each(|&[row, column]| field.set_hole(row, column, true))?;
        let depth = depth.unwrap_or(field.depth());
        Ok((styk::Shape::from(field.with_depth(depth)?).into(), depth))
    })
}

#[pyfunction]
pub fn voxels(cells: PyReadonlyArray2<i32>, size: f64, emptied: PyReadonlyArray2<i32>) -> Result<Shape> {
    let (rows, emptied) = (rows_of::<_, 3>(&cells)?, rows_of::<_, 3>(&emptied)?);
    detached(cells.py(), || {
        let mut voxels = Voxels::new(rows.iter().copied(), size)?;
        emptied.iter().try_for_each(|&cell| voxels.set(cell, false))?;
        Ok(styk::Shape::from(voxels).into())
    })
}

type GroundFacts<'py> = (Table<'py, f64>, [f64; 2], Table<'py, usize>, f64, &'static str);

/// The arguments of [`height_field`], if the shape is one.
#[pyfunction]
pub fn height_field_facts<'py>(py: Python<'py>, shape: &Shape) -> Result<Option<GroundFacts<'py>>> {
    Ok(shape.get::<3>("the shape")?.as_height_field().map(|field| {
        let cells =
            (0..field.rows() - 1).flat_map(|row| (0..field.columns() - 1).map(move |column| [row, column]));
        let holes =
            table_of(py, 2, cells.filter(|&[row, column]| field.is_hole(row, column)).flatten().collect());
        let heights = table_of(py, field.columns(), field.heights().to_vec());
        (heights, field.spacing(), holes, field.depth(), field.up().name())
    }))
}

/// The arguments of [`voxels`].
#[pyfunction]
pub fn voxel_facts<'py>(py: Python<'py>, shape: &Shape) -> Result<(Table<'py, i32>, f64, Table<'py, i32>)> {
    let voxels = shape.get::<3>("the shape")?.as_voxels().ok_or_else(|| Error::value(NO_VOXELS))?;
    let cells = Vec::from_iter((0..).map_while(|part| voxels.cell(part)));
    let emptied = cells.iter().copied().filter(|&cell| !voxels.contains(cell)).flatten().collect();
    Ok((table_of(py, 3, cells.into_flattened()), voxels.size(), table_of(py, 3, emptied)))
}

pub fn set_voxels(shape: &mut styk::Shape, cells: &[[i32; 3]], filled: &[bool]) -> Result<()> {
    let voxels = shape.as_voxels_mut().ok_or_else(|| Error::value(NO_VOXELS))?;
    Ok(cells.iter().zip(filled).try_for_each(|(&cell, &is_filled)| voxels.set(cell, is_filled))?)
}

/// Edits all the places, or none if one is off the grid. They have `fewer` rows and columns than the heights do.
pub fn set_ground<T: Copy>(
    shape: &mut styk::Shape,
    places: &[[usize; 2]],
    values: &[T],
    fewer: usize,
    set: fn(&mut HeightField, usize, usize, T) -> styk::Result<()>,
) -> Result<()> {
    let field = shape.as_height_field_mut().ok_or_else(|| Error::value(NO_GROUND))?;
    let edits = places.iter().zip(values);
    let stray = edits
        .clone()
        .find(|([row, column], _)| *row >= field.rows() - fewer || *column >= field.columns() - fewer);
    Ok(stray
        .into_iter()
        .chain(edits)
        .try_for_each(|(&[row, column], &value)| set(field, row, column, value))?)
}
