//! Rays and shapes that are put to some of a scene's bodies.

use pyo3::prelude::*;
use styk::{BodyId, View};

use super::Scene;
use crate::batch::{ragged, table};
use crate::character::{Gait, moved_row};
use crate::error::Result;
use crate::input::Stack;
use crate::output::{Table, distance_row, hit_row};
use crate::points::Rays;
use crate::shape::{Bodies, Shape};
use crate::sweeps::{Motions, Options, impact_row};

/// A scene and a filter, for the length of one call.
#[pyclass(frozen, module = "styk._native")]
pub struct Probe {
    scene: Py<Scene>,
    mask: u32,
    except: Vec<BodyId>,
}

/// Evaluates `$body` with the view, and with the scene's numbers.
macro_rules! with_view {
    ($probe:expr, $py:expr, |$view:ident, $numbers:pat_param| $body:expr) => {{
        let scene = $probe.scene.try_borrow($py).map_err(PyErr::from)?;
        let $numbers = &scene.numbers;
        either!(&scene.inner, scene => {
            let $view = scene.view().in_groups($probe.mask).exclude(&$probe.except);
            $body
        })
    }};
}

/// The shape, in the view's dimension.
fn alike<'a, const D: usize>(_: View<D>, shape: &'a Shape) -> Result<&'a styk::Shape<D>> {
    shape.get("shape")
}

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
            let (id, hit) = view.raycast(&rays.get(query)?).unzip();
            Ok((hit_row(hit), id.map(|id| numbers.number(id))))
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
            ragged(py, count, |query| {
                let ids = view.bodies_within(bodies.get(query)?, distance)?;
                let mut found = Vec::from_iter(ids.into_iter().map(|id| numbers.number(id)));
                found.sort_unstable();
                Ok(found)
            })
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
            table(py, count, |query| {
                let (id, gap) = view.nearest_within(bodies.get(query)?, limit)?.unzip();
                Ok((distance_row(gap, limit), id.map(|id| numbers.number(id))))
            })
        })
    }
}
