//! The base class of all shapes, and their constructors.

use numpy::PyReadonlyArray2;
use pyo3::prelude::*;
use styk::{Body, Field, Mesh, Pose, minkowski as sums};

use crate::either::Either;
use crate::error::{Error, Result};
use crate::input::{Poses, Stack, rows_of};
use crate::threads::detached;

/// A shape that cannot change.
#[pyclass(subclass, frozen, module = "styk._native")]
pub struct Shape {
    pub inner: Either<styk::Shape<2>, styk::Shape<3>>,
    field: Option<Field>,
    /// Whether a query on two such shapes takes less time than handing over the GIL is worth.
    pub is_convex: bool,
}

impl<const D: usize> From<styk::Shape<D>> for Shape {
    fn from(shape: styk::Shape<D>) -> Self {
        // Posing a scaled mesh would build it.
        let is_convex = shape.as_mesh().is_none() && shape.at(Pose::IDENTITY).support_point([1.0; D]).is_ok();
        Self { inner: Either::of(shape), field: None, is_convex }
    }
}

impl From<Mesh> for Shape {
    fn from(mesh: Mesh) -> Self {
        styk::Shape::from(mesh).into()
    }
}

impl From<Field> for Shape {
    fn from(field: Field) -> Self {
        Self { field: Some(field.clone()), ..styk::Shape::from(field).into() }
    }
}

impl Shape {
    #[inline]
    pub fn convex<const D: usize>(shape: styk::Shape<D>) -> Self {
        Self { inner: Either::of(shape), field: None, is_convex: true }
    }

    #[inline]
    pub fn get<const D: usize>(&self, name: &str) -> Result<&styk::Shape<D>> {
        self.inner.get(name)
    }

    pub fn mesh(&self) -> Result<&Mesh> {
        self.get::<3>("the mesh")?.as_mesh().ok_or_else(|| Error::value("the shape is not a mesh"))
    }

    pub fn field(&self) -> Result<&Field> {
        self.field.as_ref().ok_or_else(|| Error::value("the shape is not a field"))
    }
}

type Corners = (Vec<f64>, Vec<f64>);
type Faces = (Vec<f64>, Vec<Vec<u32>>, f64);

#[pymethods]
impl Shape {
    /// Shares the geometry, so that a subclass can stand for it.
    #[new]
    fn new(built: &Self) -> Self {
        let inner = either!(&built.inner, shape => Either::of(shape.clone()));
        Self { inner, field: built.field.clone(), is_convex: built.is_convex }
    }

    /// 2 or 3.
    #[getter]
    fn dimension(&self) -> usize {
        self.inner.dimension()
    }

    fn _bounds(&self) -> Option<Corners> {
        either!(&self.inner, shape => shape.local_bounds().map(|[low, high]| (low.into(), high.into())))
    }

    fn _polytope(&self) -> Option<Faces> {
        either!(&self.inner, shape => {
            shape.polytope().map(|it| (it.vertices.into_flattened(), it.faces, it.margin))
        })
    }
}

/// A shape at the poses of a batch.
#[derive(Clone, Copy)]
pub struct Bodies<'a, const D: usize> {
    pub shape: &'a styk::Shape<D>,
    pub poses: Poses<'a, D>,
}

impl<'a, const D: usize> Bodies<'a, D> {
    pub fn new(shape: &'a styk::Shape<D>, poses: &'a Stack) -> Result<Self> {
        Ok(Self { shape, poses: poses.poses()? })
    }

    /// The two sides of a query.
    pub fn pair(a: &'a styk::Shape<D>, b: &'a Shape, poses: &'a [Stack; 2]) -> Result<[Self; 2]> {
        Ok([Self::new(a, &poses[0])?, Self::new(b.get("b")?, &poses[1])?])
    }

    #[inline]
    pub fn get(&self, query: usize) -> Result<Body<'a, D>> {
        Ok(self.shape.at(self.poses.get(query)?))
    }
}

/// A shape from points, whose width is its dimension, and from lengths.
#[pyfunction]
pub fn shape(py: Python, kind: &str, points: PyReadonlyArray2<f64>, sizes: Vec<f64>) -> Result<Shape> {
    if let Ok(points) = rows_of(&points) {
        return detached(py, || Ok(in_plane(kind, points, &sizes)?.into()));
    }
    let points = rows_of(&points)?;
    detached(py, || Ok(in_space(kind, points, &sizes)?.into()))
}

fn in_plane(kind: &str, points: &[[f64; 2]], sizes: &[f64]) -> Result<styk::Shape<2>> {
    Ok(match kind {
        "polygon" => styk::Shape::polygon(points.iter().copied())?,
        "polyline" => styk::Shape::polyline(points.iter().copied())?,
        _ => in_any(kind, points, sizes)?,
    })
}

fn in_space(kind: &str, points: &[[f64; 3]], sizes: &[f64]) -> Result<styk::Shape<3>> {
    Ok(match (kind, points, sizes) {
        ("ellipsoid", &[radii], _) => styk::Shape::ellipsoid(radii)?,
        ("point cloud", _, &[radius]) => styk::Shape::point_cloud(points.iter().copied(), radius)?,
        _ => in_any(kind, points, sizes)?,
    })
}

fn in_any<const D: usize>(kind: &str, points: &[[f64; D]], sizes: &[f64]) -> Result<styk::Shape<D>> {
    Ok(match (kind, points, sizes) {
        ("point", ..) => styk::Shape::point(),
        ("segment", &[a, b], _) => styk::Shape::segment(a, b)?,
        ("triangle", &[a, b, c], _) => styk::Shape::triangle(a, b, c)?,
        ("ball", _, &[radius]) => styk::Shape::ball(radius)?,
        ("hull", ..) => styk::Shape::hull(points.iter().copied())?,
        ("half-space", &[normal], _) => styk::Shape::half_space(normal)?,
        _ => return Err(Error::value(format_args!("there is no {kind} in {D} dimensions"))),
    })
}

#[pyfunction]
pub fn grown(shape: &Shape, margin: f64) -> Result<Shape> {
    either!(&shape.inner, shape => Ok(shape.clone().with_margin(margin)?.into()))
}

pub type Parts<'py> = Vec<(PyRef<'py, Shape>, Stack<'py>)>;

pub fn posed<const D: usize>(parts: &Parts) -> Result<Vec<(styk::Shape<D>, Pose<D>)>> {
    parts.iter().map(|(shape, pose)| Ok((shape.get("a part")?.clone(), pose.pose()?))).collect()
}

#[pyfunction]
pub fn compound(py: Python, parts: Parts) -> Result<Shape> {
    fn of<const D: usize>(py: Python, parts: &Parts) -> Result<Shape> {
        let parts = posed::<D>(parts)?;
        detached(py, || Ok(styk::Shape::compound(parts)?.into()))
    }
    let is_planar = parts.first().is_some_and(|(shape, _)| shape.dimension() == 2);
    if is_planar { of::<2>(py, &parts) } else { of::<3>(py, &parts) }
}

#[pyfunction]
pub fn minkowski(
    py: Python,
    a: &Shape,
    b: &Shape,
    poses: [Stack; 2],
    minus: bool,
    explicit: bool,
) -> Result<Shape> {
    either!(&a.inner, a => {
        let [a, b] = Bodies::pair(a, b, &poses)?;
        let (a, b) = (a.get(0)?, b.get(0)?);
        let combine = match (minus, explicit) {
            (false, false) => sums::sum,
            (true, false) => sums::difference,
            (false, true) => sums::explicit_sum,
            (true, true) => sums::explicit_difference,
        };
        detached(py, || Ok(combine(a, b)?.into()))
    })
}
