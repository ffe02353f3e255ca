//! Rays and shapes that are put to some of a scene's bodies.

use numpy::PyArray1;
use pyo3::prelude::*;
use styk::{Body, BodyId, View};

use super::Scene;
use super::numbers::Numbers;
use crate::batch::{ragged, table};
use crate::character::{Gait, moved_row};
use crate::error::Result;
use crate::form::Form;
use crate::input::Stack;
use crate::output::{Columns, Table, distance_row, hit_row};
use crate::plain::{self, Any};
use crate::points::Rays;
use crate::shape::{Bodies, Shape};
use crate::sweeps::{Motions, Options, impact_row};
use crate::threads::detached;

/// A scene and a filter. A filter holds for the length of one call.
#[pyclass(frozen, module = "styk._native")]
pub struct Probe {
    scene: Py<Scene>,
    mask: u32,
    except: Vec<BodyId>,
}

/// Evaluates `$body` with the view, and with the scene's numbers.
macro_rules! with_view {
    ($probe:expr, borrowed $scene:expr, |$view:ident, $numbers:pat_param| $body:expr) => {{
        let scene = $scene;
        let $numbers = &scene.numbers;
        either!(&scene.inner, scene => {
            let $view = scene.view().in_groups($probe.mask).exclude(&$probe.except);
            $body
        })
    }};
    ($probe:expr, $py:expr, |$view:ident, $numbers:pat_param| $body:expr) => {
        with_view!($probe, borrowed $probe.scene.try_borrow($py).map_err(PyErr::from)?, |$view, $numbers| $body)
    };
}

/// The shape, in the view's dimension.
fn alike<'a, const D: usize>(_: View<D>, shape: &'a Shape) -> Result<&'a styk::Shape<D>> {
    shape.get("shape")
}

fn plain_body<'a, const D: usize>(view: View<D>, shape: &'a Any, pose: Option<&Any>) -> Option<Body<'a, D>> {
    Some(alike(view, plain::shape(shape)?).ok()?.at(plain::pose(pose)?))
}

fn dimension<const D: usize>(_: View<D>) -> usize {
    D
}

fn first_hit<const D: usize>(
    view: View<D>,
    numbers: &Numbers,
    ray: &styk::Ray<D>,
) -> impl Columns + Send + use<D> {
    let (id, hit) = view.raycast(ray).unzip();
    (hit_row(hit), id.map(|id| numbers.number(id)))
}

fn bodies_within<const D: usize>(
    view: View<D>,
    numbers: &Numbers,
    body: Body<D>,
    distance: f64,
) -> Result<Vec<usize>> {
    let mut found =
        Vec::from_iter(view.bodies_within(body, distance)?.into_iter().map(|id| numbers.number(id)));
    found.sort_unstable();
    Ok(found)
}

fn nearest<const D: usize>(
    view: View<D>,
    numbers: &Numbers,
    body: Body<D>,
    limit: f64,
) -> Result<impl Columns + Send + use<D>> {
    let (id, gap) = view.nearest_within(body, limit)?.unzip();
    Ok((distance_row(gap, limit), id.map(|id| numbers.number(id))))
}

/// The methods named `plain_` take [plain](crate::plain) arguments, and otherwise give `None`.
#[pymethods]
impl Probe {
    #[new]
    fn new(scene: Py<Scene>) -> Self {
        Self { scene, mask: u32::MAX, except: Vec::new() }
    }

    fn filtered(&self, py: Python, mask: u32, except: Vec<usize>) -> PyResult<Self> {
        Ok(Self {
            scene: self.scene.clone_ref(py),
            mask,
            except: self.scene.try_borrow(py)?.numbers.ids(&except)?,
        })
    }

    fn sweep<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        shape: &Shape,
        motion: Vec<Stack>,
        options: Options,
    ) -> Result<Table<'py>> {
        with_view!(self, py, |view, numbers| {
            let motions = Motions::new(alike(view, shape)?, &motion)?;
            table(py, count, |query| {
                let swept = view.sweep_with(motions.get(query)?, options.sweep())?;
                Ok((impact_row(swept.map(|hit| hit.1)), swept.hit().map(|hit| numbers.number(hit.0))))
            })
        })
    }

    /// The stacks are poses, displacements and directions that are up.
    fn move_and_slide<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        shape: &Shape,
        stacks: [Stack; 3],
        gait: Gait,
    ) -> Result<Table<'py>> {
        let (moves, ups) = (stacks[1].rows()?, stacks[2].rows()?);
        with_view!(self, py, |view, numbers| {
            let bodies = Bodies::new(alike(view, shape)?, &stacks[0])?;
            table(py, count, |query| {
                let character = gait.character(ups.point(query)?);
                let moved = character.move_and_slide(view, bodies.get(query)?, moves.point(query)?)?;
                Ok(moved_row(moved, &|id| numbers.number(id)))
            })
        })
    }

    fn raycast<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        rays: [Stack; 3],
        faces: &str,
    ) -> Result<Table<'py>> {
        let rays = Rays::new(&rays, faces)?;
        with_view!(self, py, |view, numbers| table(py, count, |query| {
            Ok(first_hit(view, numbers, &rays.get(query)?))
        }))
    }

    fn raycast_all<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        rays: [Stack; 3],
        faces: &str,
    ) -> Result<Table<'py>> {
        let rays = Rays::new(&rays, faces)?;
        with_view!(self, py, |view, numbers| ragged(py, count, |query| {
            let hits = view.raycast_all(&rays.get(query)?).into_iter();
            Ok(Vec::from_iter(hits.map(|(id, hit)| (hit_row(Some(hit)).1, numbers.number(id)))))
        }))
    }

    fn any_within<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        shape: &Shape,
        poses: Stack,
        distance: f64,
    ) -> Result<Table<'py>> {
        with_view!(self, py, |view, _| {
            let bodies = Bodies::new(alike(view, shape)?, &poses)?;
            table(py, count, |query| Ok(view.any_within(bodies.get(query)?, distance)?))
        })
    }

    fn within<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        shape: &Shape,
        poses: Stack,
        distance: f64,
    ) -> Result<Table<'py>> {
        with_view!(self, py, |view, numbers| {
            let bodies = Bodies::new(alike(view, shape)?, &poses)?;
            ragged(py, count, |query| bodies_within(view, numbers, bodies.get(query)?, distance))
        })
    }

    fn nearest<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        shape: &Shape,
        poses: Stack,
        limit: f64,
    ) -> Result<Table<'py>> {
        with_view!(self, py, |view, numbers| {
            let bodies = Bodies::new(alike(view, shape)?, &poses)?;
            table(py, count, |query| nearest(view, numbers, bodies.get(query)?, limit))
        })
    }

    fn plain_raycast<'py>(
        &self,
        form: &Form,
        origin: &Any<'py>,
        direction: &Any<'py>,
        max_time: &Any<'py>,
        faces: &Any<'py>,
    ) -> Option<Any<'py>> {
        let py = origin.py();
        with_view!(self, borrowed self.scene.try_borrow(py).ok()?, |view, numbers| {
            let ray = plain::ray([origin, direction, max_time, faces])?;
            form.one(py, dimension(view), detached(py, || Ok(first_hit(view, numbers, &ray))).ok()?)
        })
    }

    fn plain_any_within(&self, py: Python, shape: &Any, pose: Option<&Any>, distance: &Any) -> Option<bool> {
        with_view!(self, borrowed self.scene.try_borrow(py).ok()?, |view, _| {
            let (body, distance) = (plain_body(view, shape, pose)?, plain::number(distance)?);
            detached(py, || Ok(view.any_within(body, distance)?)).ok()
        })
    }

    fn plain_within<'py>(
        &self,
        shape: &Any<'py>,
        pose: Option<&Any>,
        distance: &Any,
    ) -> Option<Bound<'py, PyArray1<i64>>> {
        let py = shape.py();
        with_view!(self, borrowed self.scene.try_borrow(py).ok()?, |view, numbers| {
            let (body, distance) = (plain_body(view, shape, pose)?, plain::number(distance)?);
            let found = detached(py, || bodies_within(view, numbers, body, distance)).ok()?;
            Some(PyArray1::from_slice(py, &Vec::from_iter(found.into_iter().map(|number| number as i64))))
        })
    }

    fn plain_nearest<'py>(
        &self,
        form: &Form,
        shape: &Any<'py>,
        pose: Option<&Any>,
        limit: &Any,
    ) -> Option<Any<'py>> {
        let (py, limit) = (shape.py(), plain::number(limit).filter(|&limit| limit >= 0.0)?);
        with_view!(self, borrowed self.scene.try_borrow(py).ok()?, |view, numbers| {
            let body = plain_body(view, shape, pose)?;
            form.one(py, dimension(view), detached(py, || nearest(view, numbers, body, limit)).ok()?)
        })
    }
}
