//! Makes the answer to a single call from its row, by the columns that its class in `python/styk` declares.

use numpy::ndarray::{ArrayView2, ArrayViewD};
use numpy::{Element, PyArray1, PyReadonlyArray2, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyInt, PyString, PyTuple, PyType};
use pyo3::{IntoPyObjectExt, intern};

use crate::error::{Error, Result};
use crate::output::Columns;
use crate::plain::Any;

#[derive(Clone, Copy)]
enum Kind {
    Float,
    Integer,
    Flag,
}

struct Attribute {
    name: Py<PyString>,
    kind: Kind,
    start: usize,
    axes: Vec<usize>,
}

/// A name, a Python type, the first column and the axes.
type Declared<'py> = (Py<PyString>, Bound<'py, PyType>, usize, Vec<usize>);

/// A class of answers, and its attributes in 2 and in 3 dimensions.
#[pyclass(frozen, generic, module = "styk._native")]
pub struct Form {
    new: Py<PyAny>,
    /// A tuple of the class alone.
    class: Py<PyTuple>,
    layouts: [Vec<Attribute>; 2],
}

#[pymethods]
impl Form {
    #[new]
    fn new(class: Bound<PyType>, layouts: [Vec<Declared>; 2]) -> PyResult<Self> {
        let py = class.py();
        let attribute = |(name, kind, start, axes): Declared| {
            let kind = match kind {
                kind if kind.is(py.get_type::<PyBool>()) => Kind::Flag,
                kind if kind.is(py.get_type::<PyInt>()) => Kind::Integer,
                _ => Kind::Float,
            };
            Attribute { name, kind, start, axes }
        };
        let layouts = layouts.map(|all| all.into_iter().map(attribute).collect());
        Ok(Self {
            new: class.getattr("__new__")?.unbind(),
            class: PyTuple::new(py, [class])?.unbind(),
            layouts,
        })
    }

    /// Those of a table's only row.
    fn attributes<'py>(
        &self,
        table: PyReadonlyArray2<'py, f64>,
        dimension: usize,
    ) -> Result<Bound<'py, PyDict>> {
        let attributes = PyDict::new(table.py());
        self.fill(&attributes, dimension, table.as_slice().map_err(Error::value)?)?;
        Ok(attributes)
    }
}

impl Form {
    /// The longest row of any answer.
    const WIDEST: usize = 32;

    #[inline]
    pub fn one<'py, C: Columns>(&self, py: Python<'py>, dimension: usize, columns: C) -> Option<Any<'py>> {
        const { assert!(C::WIDTH <= Self::WIDEST) };
        let mut row = [0.0; Self::WIDEST];
        columns.write(&mut row);
        let (answer, attributes) = self.blank(py).ok()?;
        self.fill(&attributes, dimension, &row).ok().map(|()| answer)
    }

    /// A listing for a single query, from rows of this width.
    pub fn many<'py>(
        &self,
        py: Python<'py>,
        dimension: usize,
        width: usize,
        table: &[f64],
    ) -> PyResult<Any<'py>> {
        let ((answer, attributes), mut values) = (self.blank(py)?, Vec::with_capacity(table.len()));
        let mut shape = Vec::with_capacity(3);
        for Attribute { name, kind, start, axes } in &self.layouts[dimension - 2] {
            let columns = *start..start + axes.iter().product::<usize>();
            values.clear();
            table.chunks(width).for_each(|row| values.extend(&row[columns.clone()]));
            shape.clear();
            shape.push(table.len() / width);
            shape.extend(axes);
            attributes.set_item(name, kind.array(py, &shape, &values))?;
        }
        attributes.set_item(intern!(py, "batch_shape"), ())?;
        Ok(answer)
    }

    /// Its `__init__` would take longer than most queries.
    fn blank<'py>(&self, py: Python<'py>) -> PyResult<(Any<'py>, Bound<'py, PyDict>)> {
        let answer = self.new.bind(py).call1(self.class.bind(py))?;
        let attributes = answer.getattr(intern!(py, "__dict__"))?.cast_into()?;
        Ok((answer, attributes))
    }

    fn fill(&self, attributes: &Bound<PyDict>, dimension: usize, row: &[f64]) -> PyResult<()> {
        let py = attributes.py();
        self.layouts[dimension - 2].iter().try_for_each(|Attribute { name, kind, start, axes }| {
            let value = match kind {
                _ if !axes.is_empty() => kind.array(py, axes, &row[*start..][..axes.iter().product()]),
                Kind::Float => PyFloat::new(py, row[*start]).into_any(),
                Kind::Integer => (row[*start] as i64).into_bound_py_any(py)?,
                Kind::Flag => (row[*start] != 0.0).into_bound_py_any(py)?,
            };
            attributes.set_item(name, value)
        })
    }
}

impl Kind {
    fn array<'py>(self, py: Python<'py>, shape: &[usize], values: &[f64]) -> Any<'py> {
        match self {
            Self::Float => array(py, shape, values),
            Self::Integer => array(py, shape, &Vec::from_iter(values.iter().map(|&it| it as i64))),
            Self::Flag => array(py, shape, &Vec::from_iter(values.iter().map(|&it| it != 0.0))),
        }
    }
}

/// A copy of the values, which must fill the shape.
#[inline]
pub fn array<'py, T: Element>(py: Python<'py>, shape: &[usize], values: &[T]) -> Any<'py> {
    const FILLED: &str = "a value for each place";
    match *shape {
        [_] => PyArray1::from_slice(py, values).into_any(),
        [rows, columns] => {
            ArrayView2::from_shape((rows, columns), values).expect(FILLED).to_pyarray(py).into_any()
        }
        _ => ArrayViewD::from_shape(shape, values).expect(FILLED).to_pyarray(py).into_any(),
    }
}
