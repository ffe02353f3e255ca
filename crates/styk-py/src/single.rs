//! The queries whose commonest call, on two shapes and two plain matrices, runs no Python code.
//! Any other call is handed on to `python/styk/_queries.py`.

use pyo3::IntoPyObjectExt;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::PyFloat;
use styk::Body;

use crate::distance::Distance;
use crate::error::Result;
use crate::input::plain_pose;
use crate::output::distance_row;
use crate::queries::Options;
use crate::shape::Shape;
use crate::threads::detached;

type Any<'py> = Bound<'py, PyAny>;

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
    match plain((Options(accuracy, max_distance), signed), [a, b], [pose_a, pose_b])? {
        Some(found) => found.into_bound_py_any(a.py()),
        None => general(a.py(), "distances", (a, b, pose_a, pose_b, accuracy, max_distance, signed)),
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
    match plain(Within(0.0), [a, b], [pose_a, pose_b])? {
        Some(is_hit) => is_hit.into_bound_py_any(a.py()),
        None => general(a.py(), "are_within", (a, b, pose_a, pose_b, 0.0)),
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
    if let Ok(number) = distance.cast::<PyFloat>()
        && let Some(is_within) = plain(Within(number.value()), [a, b], [pose_a, pose_b])?
    {
        return is_within.into_bound_py_any(a.py());
    }
    general(a.py(), "are_within", (a, b, pose_a, pose_b, distance))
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

/// The answer, unless an argument needs converting.
#[inline]
fn plain<A: Ask>(query: A, [a, b]: [&Any; 2], poses: [Option<&Any>; 2]) -> Result<Option<A::Answer>> {
    let (py, Ok(a), Ok(b)) = (a.py(), a.cast::<Shape>(), b.cast::<Shape>()) else { return Ok(None) };
    let (a, b) = (a.get(), b.get());
    let is_quick = a.is_convex && b.is_convex;
    either!(&a.inner, a => {
        let b = b.get("b")?;
        let Some(pose_a) = plain_pose("pose_a", poses[0])? else { return Ok(None) };
        let Some(pose_b) = plain_pose("pose_b", poses[1])? else { return Ok(None) };
        let (a, b) = (a.at(pose_a), b.at(pose_b));
        if is_quick { query.ask(a, b) } else { detached(py, move || query.ask(a, b)) }.map(Some)
    })
}

fn general<'py>(py: Python<'py>, name: &str, arguments: impl PyCallArgs<'py>) -> PyResult<Any<'py>> {
    py.import("styk._queries")?.call_method1(name, arguments)
}
