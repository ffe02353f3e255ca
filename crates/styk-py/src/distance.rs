//! The answer of `styk.distance`.

use numpy::PyArray1;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use crate::output::{Columns, DistanceRow};

const NAMES: [&str; 8] = ["distance", "lower", "upper", "point_a", "point_b", "normal", "part_a", "part_b"];

/// How far apart two bodies are, with proof. For a batch, each attribute has the batch's shape in front.
#[pyclass(frozen, module = "styk")]
pub struct Distance(Values);

enum Values {
    /// An attribute becomes a Python object only when it is read.
    One {
        row: [f64; DistanceRow::<3>::WIDTH],
        dimension: usize,
    },
    Given(Vec<Py<PyAny>>),
}

impl Distance {
    #[inline]
    pub fn of<const D: usize>(found: DistanceRow<D>) -> Self {
        let mut row = [0.0; DistanceRow::<3>::WIDTH];
        found.write(&mut row);
        Self(Values::One { row, dimension: D })
    }

    fn get(&self, py: Python, index: usize) -> PyResult<Py<PyAny>> {
        match (&self.0, index) {
            (Values::Given(values), _) => Ok(values[index].clone_ref(py)),
            (Values::One { row, .. }, 0..3) => row[index].into_py_any(py),
            (&Values::One { ref row, dimension }, 3..6) => {
                PyArray1::from_slice(py, &row[3 + (index - 3) * dimension..][..dimension]).into_py_any(py)
            }
            (Values::One { row, dimension }, _) => (row[3 * dimension + index - 3] as i64).into_py_any(py),
        }
    }

    fn values(&self, py: Python) -> PyResult<Vec<Py<PyAny>>> {
        (0..NAMES.len()).map(|index| self.get(py, index)).collect()
    }
}

#[pymethods]
impl Distance {
    #[new]
    #[pyo3(signature = (**attributes))]
    fn new(attributes: Option<&Bound<PyDict>>) -> PyResult<Self> {
        let value = |name: &&str| {
            let value = attributes.map(|given| given.get_item(name)).transpose()?.flatten();
            value.map(Bound::unbind).ok_or_else(|| PyTypeError::new_err(format!("a Distance needs {name}")))
        };
        Ok(Self(Values::Given(NAMES.iter().map(value).collect::<PyResult<_>>()?)))
    }

    /// The distance. Between convex shapes that overlap it is minus the depth; others that meet give 0, unless it is `signed`.
    #[getter]
    fn distance(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.get(py, 0)
    }

    /// The true distance is at least this, all rounding included.
    #[getter]
    fn lower(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.get(py, 1)
    }

    /// The true distance is at most this, all rounding included.
    #[getter]
    fn upper(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.get(py, 2)
    }

    /// The point of a that is nearest to b, or deepest in it.
    #[getter]
    fn point_a(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.get(py, 3)
    }

    /// The point of b: `point_a + distance * normal`.
    #[getter]
    fn point_b(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.get(py, 4)
    }

    /// The unit direction from a to b. Moving b along it increases the distance.
    #[getter]
    fn normal(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.get(py, 5)
    }

    /// The triangle, segment or part that holds `point_a`, or -1 for a shape that has none.
    #[getter]
    fn part_a(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.get(py, 6)
    }

    /// The same for `point_b`.
    #[getter]
    fn part_b(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.get(py, 7)
    }

    fn __bool__(&self) -> PyResult<bool> {
        Err(PyTypeError::new_err("a Distance is neither true nor false; test one of its attributes"))
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        let show = |(name, value): (&&str, Py<PyAny>)| Ok(format!("{name}={}", value.bind(py).repr()?));
        let values = NAMES.iter().zip(self.values(py)?).map(show).collect::<PyResult<Vec<_>>>()?;
        Ok(format!("Distance({})", values.join(", ")))
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyTuple>, Bound<'py, PyDict>)> {
        Ok((PyTuple::empty(py), NAMES.into_iter().zip(self.values(py)?).into_py_dict(py)?))
    }
}
