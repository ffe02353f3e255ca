//! What an engine asks of a shape.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use styk::Kind;

use crate::batch::table;
use crate::either::Either;
use crate::error::{Error, Result};
use crate::input::Stack;
use crate::output::Table;
use crate::shape::{Bodies, Shape};
use crate::threads::detached;

/// The volume, the mass, the centre and the inertia.
#[pyfunction]
pub fn mass_properties(py: Python, shape: &Shape, density: f64) -> Result<(f64, f64, Vec<f64>, Vec<f64>)> {
    detached(py, || match &shape.inner {
        Either::Plane(shape) => {
            let it = shape.mass_properties(density)?;
            Ok((it.volume, it.mass, it.center.into(), vec![it.inertia()]))
        }
        Either::Space(shape) => {
            let it = shape.mass_properties(density)?;
            Ok((it.volume, it.mass, it.center.into(), it.inertia().concat()))
        }
    })
}

/// The two corners, which are infinite for a shape with no end.
#[pyfunction]
pub fn world_bounds<'py>(py: Python<'py>, count: usize, shape: &Shape, pose: Stack) -> Result<Table<'py>> {
    fn of<'py, const D: usize>(py: Python<'py>, count: usize, bodies: Bodies<D>) -> Result<Table<'py>> {
        table(py, count, |query| {
            let [low, high] =
                bodies.get(query)?.bounds().unwrap_or([[f64::NEG_INFINITY; D], [f64::INFINITY; D]]);
            Ok((low, high))
        })
    }
    either!(&shape.inner, shape => of(py, count, Bodies::new(shape, &pose)?))
}

#[pyfunction]
pub fn scaled(py: Python, shape: &Shape, factors: Vec<f64>) -> Result<Shape> {
    fn of<const D: usize>(shape: &styk::Shape<D>, factors: &[f64]) -> Result<Shape> {
        let factors =
            <[f64; D]>::try_from(factors).map_err(|_| Error::value("each axis needs one factor"))?;
        Ok(shape.scaled(factors)?.into())
    }
    detached(py, || either!(&shape.inner, shape => of(shape, &factors)))
}

#[pyfunction]
pub fn one_sided(py: Python, shape: &Shape) -> Result<Shape> {
    detached(py, || either!(&shape.inner, shape => Ok(shape.clone().one_sided()?.into())))
}

/// The name of the kind, and its sizes by name.
#[pyfunction]
pub fn shape_kind<'py>(py: Python<'py>, shape: &Shape) -> PyResult<(&'static str, Bound<'py, PyDict>)> {
    macro_rules! described {
        ($kind:expr, $($variant:ident $name:literal $($size:ident)*,)*) => {
            match $kind {
                $(Kind::$variant { $($size,)* .. } => {
                    let sizes: Vec<(&str, Bound<PyAny>)> = vec![$((stringify!($size), $size.into_bound_py_any(py)?)),*];
                    Ok(($name, sizes.into_py_dict(py)?))
                })*
                _ => Ok(("other", PyDict::new(py))),
            }
        };
    }
    either!(&shape.inner, shape => described!(
        shape.kind(),
        Point "point",
        Ball "ball" radius,
        Capsule "capsule" radius half_height,
        Segment "segment" points margin,
        Triangle "triangle" points margin,
        Cuboid "cuboid" half_extents margin,
        Cylinder "cylinder" radius half_height margin,
        Cone "cone" radius half_height margin,
        Ellipsoid "ellipsoid" radii margin,
        HalfSpace "half_space" normal margin,
        Hull "hull" margin,
        Support "support" margin,
        Mesh "mesh",
        Polygon "polygon",
        Polyline "polyline",
        Field "field",
        Compound "compound",
        PointCloud "point_cloud" radius,
        HeightField "height_field",
        Voxels "voxels" size,
    ))
}
