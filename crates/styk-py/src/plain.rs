//! The arguments of a single call, where they need no converting by numpy.
//!
//! Each function gives `None` for any other argument, and for one that is not valid. The call then takes the
//! general way through `python/styk`, which alone words the errors.

use numpy::{PyArray1, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::{PyFloat, PyInt, PyList, PyTuple};
use styk::{MAX_COORDINATE, Pose, Ray};

use crate::input::pose_of;
use crate::shape::Shape;

pub type Any<'py> = Bound<'py, PyAny>;

/// Calls a function of one of the package's modules.
#[cold]
pub fn general<'py>(
    py: Python<'py>,
    module: &str,
    name: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Any<'py>> {
    py.import(module)?.call_method1(name, arguments)
}

/// `Some(None)` for `None`.
#[inline]
pub fn optional<'py, T>(argument: &Any<'py>, read: impl FnOnce(&Any<'py>) -> Option<T>) -> Option<Option<T>> {
    if argument.is_none() { Some(None) } else { read(argument).map(Some) }
}

#[inline]
pub fn shape<'a>(argument: &'a Any) -> Option<&'a Shape> {
    Some(argument.cast::<Shape>().ok()?.get())
}

/// A float or an integer, but no bool.
#[inline]
pub fn number(argument: &Any) -> Option<f64> {
    match argument.cast::<PyFloat>() {
        Ok(float) => Some(float.value()),
        Err(_) => Some(integer(argument)? as f64),
    }
}

#[inline]
pub fn integer(argument: &Any) -> Option<i64> {
    argument.cast_exact::<PyInt>().ok()?.extract().ok()
}

/// Fills `row` from one row of doubles, a list or a tuple of that length.
#[inline]
fn fill(argument: &Any, row: &mut [f64]) -> Option<()> {
    if let Ok(array) = argument.cast_exact::<PyArray1<f64>>() {
        (array.len() == row.len() && array.is_aligned()).then_some(())?;
        row.iter_mut().enumerate().try_for_each(|(at, place)| array.get_owned(at).map(|it| *place = it))
    } else if let Ok(list) = argument.cast_exact::<PyList>() {
        (list.len() == row.len()).then_some(())?;
        row.iter_mut().zip(list).try_for_each(|(place, item)| number(&item).map(|it| *place = it))
    } else {
        let tuple = argument.cast_exact::<PyTuple>().ok().filter(|tuple| tuple.len() == row.len())?;
        row.iter_mut().zip(tuple).try_for_each(|(place, item)| number(&item).map(|it| *place = it))
    }
}

pub fn row(argument: &Any, length: usize) -> Option<Vec<f64>> {
    let mut row = vec![0.0; length];
    fill(argument, &mut row).map(|()| row)
}

#[inline]
pub fn is_in_range(numbers: &[f64]) -> bool {
    numbers.iter().all(|number| number.abs() <= MAX_COORDINATE)
}

#[inline]
pub fn point<const N: usize>(argument: &Any) -> Option<[f64; N]> {
    let mut point = [0.0; N];
    fill(argument, &mut point)?;
    is_in_range(&point).then_some(point)
}

/// The entries, by rows, of one square matrix of doubles that is contiguous by rows or by columns.
#[inline]
pub fn matrix(argument: &Any, size: usize) -> Option<Vec<f64>> {
    let array = argument.cast_exact::<PyArray2<f64>>().ok().filter(|array| array.shape() == [size; 2])?;
    // Asking numpy's wrapper for each entry costs as much as a query on two boxes.
    let mut matrix = array.to_vec().ok()?;
    if !array.is_c_contiguous() {
        for row in 0..size {
            (0..row).for_each(|column| matrix.swap(row * size + column, column * size + row));
        }
    }
    Some(matrix)
}

/// The identity for `None`.
#[inline]
pub fn pose<const D: usize>(argument: Option<&Any>) -> Option<Pose<D>> {
    argument.map_or(Some(Pose::IDENTITY), |argument| pose_of(&matrix(argument, D + 1)?).ok())
}

/// From an origin, a direction, the greatest time and the faces.
#[inline]
pub fn ray<const D: usize>([origin, direction, max_time, faces]: [&Any; 4]) -> Option<Ray<D>> {
    let ray = Ray::new(point::<D>(origin)?, point::<D>(direction)?).ok()?;
    ray.faces(faces.extract::<&str>().ok()?.parse().ok()?).max_time(number(max_time)?).ok()
}
