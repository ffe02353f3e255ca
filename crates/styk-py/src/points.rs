//! Queries between a body and a point, a ray or a direction.

use std::ops::Range;

use pyo3::prelude::*;
use styk::{Body, Faces, Ray};

use crate::batch::{table, table_by_runs};
use crate::error::{Result, choice, named};
use crate::input::{Rows, Stack};
use crate::output::{Columns, Table, hit_row, projection_row};
use crate::shape::{Bodies, Shape};

/// Some of the points of an argument that has a row for each query.
pub fn run_of<'a, const D: usize>(points: Rows<'a>, run: Range<usize>) -> Result<&'a [[f64; D]]> {
    run.clone().try_for_each(|query| points.finite(query).map(drop))?;
    Ok(&points.values.as_chunks().0[run])
}

type AskAll<const D: usize, T> = fn(Body<D>, &[[f64; D]]) -> styk::Result<Vec<T>>;

/// Many points against one pose go to the library's batch, which sorts them.
fn at_points<'py, const D: usize, T, C: Columns>(
    py: Python<'py>,
    count: usize,
    (bodies, points): (Bodies<D>, Rows),
    ask: fn(Body<D>, [f64; D]) -> styk::Result<T>,
    ask_all: AskAll<D, T>,
    row_of: fn(T) -> C,
) -> Result<Table<'py>> {
    if bodies.poses.only.is_some() && count > 1 {
        return table_by_runs(py, count, |run| Ok(ask_all(bodies.get(0)?, run_of(points, run)?)?), row_of);
    }
    table(py, count, |query| Ok(row_of(ask(bodies.get(query)?, points.point(query)?)?)))
}

#[pyfunction]
pub fn project<'py>(
    py: Python<'py>,
    count: usize,
    shape: &Shape,
    pose: Stack,
    points: Stack,
) -> Result<Table<'py>> {
    either!(&shape.inner, shape => {
        let inputs = (Bodies::new(shape, &pose)?, points.rows()?);
        let ask_all: AskAll<_, _> = |body, points| styk::batch::project(body, points);
        at_points(py, count, inputs, |body, point| styk::project(body, point), ask_all, projection_row)
    })
}

#[pyfunction]
pub fn contains<'py>(
    py: Python<'py>,
    count: usize,
    shape: &Shape,
    pose: Stack,
    points: Stack,
) -> Result<Table<'py>> {
    either!(&shape.inner, shape => {
        let inputs = (Bodies::new(shape, &pose)?, points.rows()?);
        let ask_all: AskAll<_, _> = |body, points| styk::batch::contains(body, points);
        at_points(py, count, inputs, |body, point| styk::contains(body, point), ask_all, |it| it)
    })
}

#[pyfunction]
pub fn support<'py>(
    py: Python<'py>,
    count: usize,
    shape: &Shape,
    pose: Stack,
    directions: Stack,
) -> Result<Table<'py>> {
    let directions = directions.rows()?;
    either!(&shape.inner, shape => {
        let bodies = Bodies::new(shape, &pose)?;
        table(py, count, |query| Ok(bodies.get(query)?.support_point(directions.point(query)?)?))
    })
}

/// Origins, directions and greatest times.
pub struct Rays<'a>([Rows<'a>; 3], Faces);

impl<'a> Rays<'a> {
    pub fn new([origins, directions, times]: &'a [Stack; 3], faces: &str) -> Result<Self> {
        Ok(Self([origins.rows()?, directions.rows()?, times.rows()?], choice("faces", faces)?))
    }

    #[inline]
    pub fn get<const D: usize>(&self, query: usize) -> Result<Ray<D>> {
        let [origins, directions, times] = &self.0;
        let ray = Ray::new(origins.point(query)?, directions.point(query)?);
        let ray = ray.map_err(|cause| named(directions.place(query))(cause))?;
        ray.faces(self.1).max_time(times.get(query)[0]).map_err(|cause| named(times.place(query))(cause))
    }
}

#[pyfunction]
pub fn raycast<'py>(
    py: Python<'py>,
    count: usize,
    shape: &Shape,
    pose: Stack,
    rays: [Stack; 3],
    faces: &str,
) -> Result<Table<'py>> {
    let rays = Rays::new(&rays, faces)?;
    either!(&shape.inner, shape => {
        let bodies = Bodies::new(shape, &pose)?;
        table(py, count, |query| Ok(hit_row(styk::raycast(bodies.get(query)?, &rays.get(query)?))))
    })
}
