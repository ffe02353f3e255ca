//! The base classes of the shapes that programs make by the thousand, so that making one runs no Python code.

use pyo3::prelude::*;

use crate::error::{Error, Result};
use crate::plain::{self, Any, general};
use crate::shape::Shape;

fn size(name: &str, argument: &Any) -> PyResult<f64> {
    let converted = || general(argument.py(), "styk._arrays", "floats", (name, argument))?.extract();
    plain::number(argument).map_or_else(converted, Ok)
}

fn made<T: pyo3::PyClass<BaseType = Shape>, const D: usize>(
    shape: styk::Result<styk::Shape<D>>,
    sizes: T,
) -> Result<PyClassInitializer<T>> {
    Ok(PyClassInitializer::from(Shape::convex(shape?)).add_subclass(sizes))
}

#[pyclass(extends = Shape, subclass, frozen, module = "styk._native")]
pub struct Sphere {
    /// As given.
    #[pyo3(get)]
    radius: f64,
}

#[pymethods]
impl Sphere {
    #[new]
    fn new(radius: &Any) -> Result<PyClassInitializer<Self>> {
        let radius = size("radius", radius)?;
        made(styk::Shape::<3>::ball(radius), Self { radius })
    }
}

#[pyclass(extends = Shape, subclass, frozen, module = "styk._native")]
pub struct Capsule {
    /// As given.
    #[pyo3(get)]
    radius: f64,
    /// As given.
    #[pyo3(get)]
    half_height: f64,
}

#[pymethods]
impl Capsule {
    #[new]
    #[pyo3(signature = (radius, *, half_height, dimension=3))]
    fn new(radius: &Any, half_height: &Any, dimension: i64) -> Result<PyClassInitializer<Self>> {
        let (radius, half_height) = (size("radius", radius)?, size("half_height", half_height)?);
        match dimension {
            2 => made(styk::Shape::<2>::capsule(radius, half_height), Self { radius, half_height }),
            3 => made(styk::Shape::<3>::capsule(radius, half_height), Self { radius, half_height }),
            _ => Err(Error::value(format_args!("dimension must be 2 or 3, not {dimension}"))),
        }
    }
}

macro_rules! round {
    ($($class:ident: $constructor:ident),*) => {$(
        #[pyclass(extends = Shape, subclass, frozen, module = "styk._native")]
        pub struct $class {
            /// As given.
            #[pyo3(get)]
            radius: f64,
            /// As given.
            #[pyo3(get)]
            half_height: f64,
        }

        #[pymethods]
        impl $class {
            #[new]
            #[pyo3(signature = (radius, *, half_height))]
            fn new(radius: &Any, half_height: &Any) -> Result<PyClassInitializer<Self>> {
                let (radius, half_height) = (size("radius", radius)?, size("half_height", half_height)?);
                made(styk::Shape::$constructor(radius, half_height), Self { radius, half_height })
            }
        }
    )*};
}

round!(Cylinder: cylinder, Cone: cone);

#[pyclass(name = "Box", extends = Shape, subclass, frozen, module = "styk._native")]
pub struct Cuboid {
    /// In the plane the last is 0.
    #[pyo3(get, name = "_half_extents")]
    half_extents: [f64; 3],
}

#[pymethods]
impl Cuboid {
    #[new]
    #[pyo3(signature = (*, half_extents))]
    fn new(half_extents: &Any) -> Result<PyClassInitializer<Self>> {
        let of = |given: &Any| match plain::point::<3>(given) {
            Some(half_extents) => Some(made(styk::Shape::<3>::cuboid(half_extents), Self { half_extents })),
            None => plain::point(given)
                .map(|[x, y]| made(styk::Shape::<2>::cuboid([x, y]), Self { half_extents: [x, y, 0.0] })),
        };
        of(half_extents).unwrap_or_else(|| {
            let converted =
                general(half_extents.py(), "styk._arrays", "vector", ("half_extents", half_extents))?;
            of(&converted).expect("2 or 3 numbers in range")
        })
    }
}
