//! Arguments: arrays that the Python side has made contiguous doubles of the right shape.

use std::fmt::{self, Display};

use numpy::{Element, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use styk::{MAX_COORDINATE, Pose};

use crate::error::{Error, Result, named};

/// How far the last row of a pose may be from (0, …, 0, 1): as far as the library lets a rotation be off.
const LAST_ROW_WITHIN: f64 = 1e-5;

/// One argument of a batch: its name, its rows, and which row each query takes if it was broadcast.
#[derive(FromPyObject)]
pub struct Stack<'py>(PyBackedStr, PyReadonlyArray2<'py, f64>, Option<PyReadonlyArray1<'py, usize>>);

impl Stack<'_> {
    pub fn rows(&self) -> Result<Rows<'_>> {
        let picks = self.2.as_ref().map(|picks| picks.as_slice()).transpose().map_err(Error::value)?;
        let (values, shape) = (self.1.as_slice().map_err(Error::value)?, self.1.shape());
        Ok(Rows { name: &self.0, values, count: shape[0], width: shape[1], picks })
    }

    pub fn poses<const D: usize>(&self) -> Result<Poses<'_, D>> {
        let rows = self.rows()?;
        Ok(Poses { rows, only: (rows.count == 1).then(|| rows.pose(0)).transpose()? })
    }

    pub fn pose<const D: usize>(&self) -> Result<Pose<D>> {
        self.rows()?.pose(0)
    }
}

/// A [`Stack`] for use without the GIL. A single row serves every query.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    name: &'a str,
    pub values: &'a [f64],
    pub count: usize,
    width: usize,
    picks: Option<&'a [usize]>,
}

impl<'a> Rows<'a> {
    #[inline]
    fn number(&self, query: usize) -> usize {
        match self.picks {
            Some(picks) => picks[query],
            None if self.count == 1 => 0,
            None => query,
        }
    }

    #[inline]
    pub fn get(&self, query: usize) -> &'a [f64] {
        &self.values[self.number(query) * self.width..][..self.width]
    }

    /// The row's name in an error.
    pub fn place(&self, query: usize) -> impl Display {
        Place(self.name, (self.count > 1).then(|| self.number(query)))
    }

    /// The row, whose numbers must be in range.
    #[inline]
    pub fn finite(&self, query: usize) -> Result<&'a [f64]> {
        let row = self.get(query);
        match row.iter().find(|value| value.is_nan() || value.abs() > MAX_COORDINATE) {
            None => Ok(row),
            Some(value) => Err(Error::value(format_args!(
                "{} has the value {value:e}, but numbers must be finite and at most {MAX_COORDINATE:e} in size",
                self.place(query)
            ))),
        }
    }

    #[inline]
    pub fn point<const D: usize>(&self, query: usize) -> Result<[f64; D]> {
        self.finite(query).map(|row| std::array::from_fn(|axis| row[axis]))
    }

    #[inline]
    pub fn pose<const D: usize>(&self, query: usize) -> Result<Pose<D>> {
        pose_of(self.get(query)).map_err(|cause| named(self.place(query))(cause))
    }
}

struct Place<'a>(&'a str, Option<usize>);

impl Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.0)?;
        self.1.map_or(Ok(()), |row| write!(f, "[{row}]"))
    }
}

/// Rows that are homogeneous matrices. A single one is converted once.
#[derive(Clone, Copy)]
pub struct Poses<'a, const D: usize> {
    pub rows: Rows<'a>,
    pub only: Option<Pose<D>>,
}

impl<const D: usize> Poses<'_, D> {
    #[inline]
    pub fn get(&self, query: usize) -> Result<Pose<D>> {
        self.only.map_or_else(|| self.rows.pose(query), Ok)
    }
}

/// The pose of a matrix of `D + 1` rows.
#[inline]
pub fn pose_of<const D: usize>(matrix: &[f64]) -> std::result::Result<Pose<D>, Box<dyn std::error::Error>> {
    let matrix = &matrix[..(D + 1) * (D + 1)];
    let at = |row: usize, column: usize| matrix[row * (D + 1) + column];
    let rotation = std::array::from_fn(|row| std::array::from_fn(|column| at(row, column)));
    let pose = Pose::from_rotation_rows(std::array::from_fn(|row| at(row, D)), rotation)?;
    if (0..=D).all(|column| (at(D, column) - f64::from(column == D)).abs() <= LAST_ROW_WITHIN) {
        Ok(pose)
    } else {
        Err("the matrix is not a rigid motion: its last row is not zeros and a 1; is it transposed?".into())
    }
}

/// The rows of an array of `N` columns.
pub fn rows_of<'a, T: Element, const N: usize>(array: &'a PyReadonlyArray2<T>) -> Result<&'a [[T; N]]> {
    match array.shape()[1] {
        columns if columns == N => Ok(array.as_slice().map_err(Error::value)?.as_chunks().0),
        columns => Err(Error::value(format_args!("expected {N} columns, not {columns}"))),
    }
}
