//! Single calls on [plain](crate::plain) arguments, which need no arrays of rows.
//!
//! `distance`, `intersects` and `within` run no Python code, and hand any other call on to `python/styk/_queries.py`.
//! The package tries each of the others first, and goes on if it gives `None`.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use styk::Body;

use crate::distance::Distance;
use crate::error::Result;
use crate::form::Form;
use crate::output::{Columns, distance_row, flattened, hit_row, lookup_row, projection_row};
use crate::plain::{self, Any, general};
use crate::queries::{Options, contact_rows};
use crate::shape::Shape;
use crate::sweeps::{self, impact_row, plain_motion};
use crate::threads::{detached, detached_unless};

const QUERIES: &str = "styk._queries";

/// The distance between two shapes at their poses, with closest points and bounds that hold.
///
/// Stacks of poses broadcast against each other. The search may stop once the distance is known to within
/// `accuracy`. A distance that is proven greater than `max_distance` is given as infinite.
/// With `signed`, bodies of any kind that overlap give minus the length of the shortest move that parts them.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None, *, accuracy=None, max_distance=None, signed=false))]
pub fn distance<'py>(
    a: &Any<'py>,
    b: &Any<'py>,
    pose_a: Option<&Any<'py>>,
    pose_b: Option<&Any<'py>>,
    accuracy: Option<f64>,
    max_distance: Option<f64>,
    signed: bool,
) -> PyResult<Any<'py>> {
    match pair((Options(accuracy, max_distance), signed), [a, b], [pose_a, pose_b]) {
        Some(found) => found.into_bound_py_any(a.py()),
        None => general(a.py(), QUERIES, "distances", (a, b, pose_a, pose_b, accuracy, max_distance, signed)),
    }
}

/// Whether two bodies have a point in common. False is proven; between meshes, true is exact too.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None))]
pub fn intersects<'py>(
    a: &Any<'py>,
    b: &Any<'py>,
    pose_a: Option<&Any<'py>>,
    pose_b: Option<&Any<'py>>,
) -> PyResult<Any<'py>> {
    match pair(Within(0.0), [a, b], [pose_a, pose_b]) {
        Some(is_hit) => is_hit.into_bound_py_any(a.py()),
        None => general(a.py(), QUERIES, "are_within", (a, b, pose_a, pose_b, 0.0)),
    }
}

/// Whether two bodies are at most `distance` apart. It stops as soon as it knows, and false is proven.
#[pyfunction]
#[pyo3(signature = (a, b, pose_a=None, pose_b=None, *, distance))]
pub fn within<'py>(
    a: &Any<'py>,
    b: &Any<'py>,
    pose_a: Option<&Any<'py>>,
    pose_b: Option<&Any<'py>>,
    distance: &Any<'py>,
) -> PyResult<Any<'py>> {
    if let Some(number) = plain::number(distance)
        && let Some(is_within) = pair(Within(number), [a, b], [pose_a, pose_b])
    {
        return is_within.into_bound_py_any(a.py());
    }
    general(a.py(), QUERIES, "are_within", (a, b, pose_a, pose_b, distance))
}

#[pyfunction]
pub fn plain_contacts<'py>(
    form: &Form,
    a: &Any<'py>,
    b: &Any<'py>,
    pose_a: Option<&Any<'py>>,
    pose_b: Option<&Any<'py>>,
    accuracy: &Any,
    max_distance: &Any,
) -> Option<Any<'py>> {
    let options =
        Options(plain::optional(accuracy, plain::number)?, plain::optional(max_distance, plain::number)?);
    let (dimension, width, table) = pair(Contacts(options), [a, b], [pose_a, pose_b])?;
    form.many(a.py(), dimension, width, &table).ok()
}

#[pyfunction]
pub fn plain_project<'py>(
    form: &Form,
    shape: &Any<'py>,
    point: &Any,
    pose: Option<&Any>,
) -> Option<Any<'py>> {
    let (py, shape) = (shape.py(), plain::shape(shape)?);
    either!(&shape.inner, inner => {
        let (body, point) = at_point(inner, pose, point)?;
        let found = detached_unless(py, shape.is_convex, || Ok(styk::project(body, point)?)).ok()?;
        form.one(py, point.len(), projection_row(found))
    })
}

#[pyfunction]
pub fn plain_contains(shape: &Any, point: &Any, pose: Option<&Any>) -> Option<bool> {
    let (py, shape) = (shape.py(), plain::shape(shape)?);
    either!(&shape.inner, inner => {
        let (body, point) = at_point(inner, pose, point)?;
        detached_unless(py, shape.is_convex, || Ok(styk::contains(body, point)?)).ok()
    })
}

#[inline]
fn at_point<'a, const D: usize>(
    shape: &'a styk::Shape<D>,
    pose: Option<&Any>,
    point: &Any,
) -> Option<(Body<'a, D>, [f64; D])> {
    Some((shape.at(plain::pose(pose)?), plain::point(point)?))
}

#[pyfunction]
pub fn plain_raycast<'py>(
    form: &Form,
    shape: &Any<'py>,
    pose: Option<&Any>,
    origin: &Any<'py>,
    direction: &Any<'py>,
    max_time: &Any<'py>,
    faces: &Any<'py>,
) -> Option<Any<'py>> {
    let (py, shape) = (shape.py(), plain::shape(shape)?);
    either!(&shape.inner, inner => {
        let (ray, body) = (plain::ray([origin, direction, max_time, faces])?, inner.at(plain::pose(pose)?));
        let hit = detached_unless(py, shape.is_convex, || Ok(styk::raycast(body, &ray))).ok()?;
        form.one(py, shape.inner.dimension(), hit_row(hit))
    })
}

#[pyfunction]
pub fn plain_lookup<'py>(form: &Form, shape: &Shape, point: &Any<'py>) -> Option<Any<'py>> {
    let (py, field, point) = (point.py(), shape.field().ok()?, plain::point::<3>(point)?);
    form.one(py, 3, lookup_row(detached(py, || Ok(field.lookup(point)?)).ok()?))
}

/// `class` is `styk.Motion`. The tuple holds two shapes, their motions, and the four options.
#[pyfunction]
pub fn plain_sweep<'py>(form: &Form, class: &Any<'py>, arguments: &Any<'py>) -> Option<Any<'py>> {
    let (a, b, motion_a, motion_b, clearance, tolerance, parting, steps): (
        Any,
        Any,
        Any,
        Any,
        Any,
        Any,
        Any,
        Any,
    ) = arguments.extract().ok()?;
    let (py, options) = (class.py(), sweeps::Options::plain([&clearance, &tolerance, &parting, &steps])?);
    let (a, b) = (plain::shape(&a)?, plain::shape(&b)?);
    either!(&a.inner, inner => {
        let moving = [plain_motion(inner, &motion_a, class)?, plain_motion(alike(inner, b)?, &motion_b, class)?];
        let swept = detached(py, || Ok(options.sweep().run(moving[0], moving[1])?)).ok()?;
        form.one(py, a.inner.dimension(), impact_row(swept))
    })
}

#[inline]
fn alike<'a, const D: usize>(_: &styk::Shape<D>, shape: &'a Shape) -> Option<&'a styk::Shape<D>> {
    shape.get("b").ok()
}

trait Ask: Copy + Send {
    type Answer: Send;

    fn ask<const D: usize>(self, a: Body<D>, b: Body<D>) -> Result<Self::Answer>;
}

/// With whether the distance is signed.
impl Ask for (Options, bool) {
    type Answer = Distance;

    #[inline]
    fn ask<const D: usize>(self, a: Body<D>, b: Body<D>) -> Result<Distance> {
        Ok(Distance::of(distance_row(self.0.query().signed(self.1).distance(a, b)?, self.0.limit())))
    }
}

#[derive(Clone, Copy)]
struct Within(f64);

impl Ask for Within {
    type Answer = bool;

    #[inline]
    fn ask<const D: usize>(self, a: Body<D>, b: Body<D>) -> Result<bool> {
        Ok(styk::within(a, b, self.0)?)
    }
}

#[derive(Clone, Copy)]
struct Contacts(Options);

impl Ask for Contacts {
    /// The dimension, the width of a row, and the rows.
    type Answer = (usize, usize, Vec<f64>);

    fn ask<const D: usize>(self, a: Body<D>, b: Body<D>) -> Result<Self::Answer> {
        fn table<C: Columns>(dimension: usize, rows: impl Iterator<Item = C>) -> (usize, usize, Vec<f64>) {
            (dimension, C::WIDTH, flattened(rows))
        }
        Ok(table(D, contact_rows(self.0, a, b)?.into_iter().map(|row| (0_usize, row))))
    }
}

#[inline]
fn pair<A: Ask>(query: A, [a, b]: [&Any; 2], poses: [Option<&Any>; 2]) -> Option<A::Answer> {
    let (py, a, b) = (a.py(), plain::shape(a)?, plain::shape(b)?);
    let is_quick = a.is_convex && b.is_convex;
    either!(&a.inner, a => {
        let (a, b) = (a.at(plain::pose(poses[0])?), alike(a, b)?.at(plain::pose(poses[1])?));
        detached_unless(py, is_quick, move || query.ask(a, b)).ok()
    })
}
