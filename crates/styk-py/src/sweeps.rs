//! The first contact of moving bodies.

use pyo3::intern;
use pyo3::prelude::*;
use styk::{Impact, Moving, Sweep, Swept};

use crate::batch::table;
use crate::error::{Error, Result, named};
use crate::input::{Poses, Rows, Stack};
use crate::output::{Columns, Table};
use crate::plain::{self, Any};
use crate::shape::{Bodies, Shape};

/// `clearance`, `tolerance`, `ignore_parting` and `max_steps`.
#[derive(FromPyObject)]
pub struct Options(f64, Option<f64>, bool, Option<u64>);

impl Options {
    pub fn plain([clearance, tolerance, ignore_parting, max_steps]: [&Any; 4]) -> Option<Self> {
        let steps = plain::optional(max_steps, |it| plain::integer(it)?.try_into().ok())?;
        let (clearance, tolerance) = (plain::number(clearance)?, plain::optional(tolerance, plain::number)?);
        Some(Self(clearance, tolerance, ignore_parting.extract().ok()?, steps))
    }

    pub fn sweep(&self) -> Sweep {
        let sweep = Sweep::new().clearance(self.0).ignore_parting(self.2);
        let sweep = self.1.map_or(sweep, |tolerance| sweep.tolerance(tolerance));
        self.3.map_or(sweep, |steps| sweep.max_steps(steps))
    }
}

/// A turn is an angle in the plane and a vector in space.
pub trait Turn: Sized {
    /// From a plain argument, with zeros after an angle.
    fn plain(turn: &Any) -> Option<[f64; 3]>;

    fn turned(self, turn: &[f64], pivot: &[f64]) -> styk::Result<Self>;
}

impl Turn for Moving<'_, 2> {
    fn plain(turn: &Any) -> Option<[f64; 3]> {
        Some([plain::number(turn)?, 0.0, 0.0]).filter(|turn| plain::is_in_range(turn))
    }

    fn turned(self, turn: &[f64], pivot: &[f64]) -> styk::Result<Self> {
        self.turning(turn[0], [pivot[0], pivot[1]])
    }
}

impl Turn for Moving<'_, 3> {
    fn plain(turn: &Any) -> Option<[f64; 3]> {
        plain::point(turn)
    }

    fn turned(self, turn: &[f64], pivot: &[f64]) -> styk::Result<Self> {
        self.turning([turn[0], turn[1], turn[2]], [pivot[0], pivot[1], pivot[2]])
    }
}

enum Movement<'a, const D: usize> {
    Still,
    To(Poses<'a, D>),
    /// Displacements, turns and pivots.
    By([Rows<'a>; 3]),
}

/// A shape with the motions of a batch.
pub struct Motions<'a, const D: usize>(Bodies<'a, D>, Movement<'a, D>);

impl<'a, const D: usize> Motions<'a, D>
where
    Moving<'a, D>: Turn,
{
    pub fn new(shape: &'a styk::Shape<D>, stacks: &'a [Stack]) -> Result<Self> {
        let (start, course) = match stacks {
            [start] => (start, Movement::Still),
            [start, end] => (start, Movement::To(end.poses()?)),
            [start, by, turn, pivot] => (start, Movement::By([by.rows()?, turn.rows()?, pivot.rows()?])),
            _ => return Err(Error::value("a motion has one, two or four parts")),
        };
        Ok(Self(Bodies::new(shape, start)?, course))
    }

    pub fn get(&self, query: usize) -> Result<Moving<'a, D>> {
        let body = self.0.get(query)?;
        match &self.1 {
            Movement::Still => Ok(body.into()),
            Movement::To(ends) => Ok(body.moving_to(ends.get(query)?)),
            Movement::By([by, turns, pivots]) => {
                let moving = body.moving_by(by.point::<D>(query)?).map_err(named(by.place(query)))?;
                moving.turned(turns.finite(query)?, pivots.finite(query)?).map_err(named(turns.place(query)))
            }
        }
    }
}

/// A shape with a plain pose, or with an instance of `class`, which is `styk.Motion`, whose parts are plain.
pub fn plain_motion<'a, const D: usize>(
    shape: &'a styk::Shape<D>,
    motion: &Any,
    class: &Any,
) -> Option<Moving<'a, D>>
where
    Moving<'a, D>: Turn,
{
    let (py, pose) = (motion.py(), |it: &Any| plain::pose::<D>(Some(it).filter(|it| !it.is_none())));
    if !motion.is_exact_instance(class) {
        return Some(shape.at(pose(motion)?).into());
    }
    let part = |name| motion.getattr(name).ok();
    let (start, end) = (pose(&part(intern!(py, "start"))?)?, part(intern!(py, "end"))?);
    let by = plain::optional(&part(intern!(py, "displacement"))?, plain::point::<D>)?;
    let turn = plain::optional(&part(intern!(py, "turn"))?, Moving::<D>::plain)?;
    match (by, turn, plain::optional(&part(intern!(py, "pivot"))?, plain::point::<D>)?) {
        (None, None, None) if end.is_none() => Some(shape.at(start).into()),
        (None, None, None) => Some(shape.at(start).moving_to(pose(&end)?)),
        (by, turn, pivot) => {
            let moving = shape.at(start).moving_by(by.unwrap_or([0.0; D])).ok().filter(|_| end.is_none())?;
            moving.turned(&turn.unwrap_or_default(), &pivot.unwrap_or(start.position())).ok()
        }
    }
}

/// Whether it is free and whether it is a hit; time and distance; points and normal; parts.
pub fn impact_row<const D: usize>(swept: Swept<Impact<D>>) -> impl Columns + use<D> {
    let nowhere = [[0.0; D]; 3];
    match swept {
        Swept::Free => ([true, false], [f64::INFINITY; 2], nowhere, [None; 2]),
        Swept::FreeUntil(time) => ([false; 2], [time, f64::INFINITY], nowhere, [None; 2]),
        Swept::Hit(it) => (
            [false, true],
            [it.time, it.distance],
            [it.point_a, it.point_b, it.normal],
            [it.part_a, it.part_b],
        ),
    }
}

#[pyfunction]
pub fn sweep<'py>(
    py: Python<'py>,
    count: usize,
    a: &Shape,
    b: &Shape,
    motions: [Vec<Stack>; 2],
    options: Options,
) -> Result<Table<'py>> {
    either!(&a.inner, a => {
        let [a, b] = [Motions::new(a, &motions[0])?, Motions::new(b.get("b")?, &motions[1])?];
        table(py, count, |query| Ok(impact_row(options.sweep().run(a.get(query)?, b.get(query)?)?)))
    })
}
