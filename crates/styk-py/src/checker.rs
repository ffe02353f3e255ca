//! Robots among obstacles.

use std::collections::HashMap;
use std::sync::Arc;

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use styk_robot::{Distances, LeastClearance, Outcome};

use crate::batch::{collect, table};
use crate::error::{Error, Result, named};
use crate::files::matrix_of;
use crate::input::{Rows, Stack, rows_of};
use crate::output::{Columns, Table, listed, table_of};
use crate::plain;
use crate::robot::Robot;
use crate::shape::Shape;
use crate::threads::{abandonable, detached};
use crate::trajectory::Trajectory;

#[pyclass(module = "styk._native")]
pub struct Checker(Arc<styk_robot::Checker>);

impl Checker {
    /// It copies the checker only if work that Ctrl-C has abandoned still reads it.
    fn edit(&mut self) -> &mut styk_robot::Checker {
        Arc::make_mut(&mut self.0)
    }

    /// `cost` is that of a segment, in the items of [`abandonable`].
    fn along<T: Send + 'static>(
        &self,
        py: Python,
        trajectory: &Trajectory,
        cost: usize,
        ask: impl FnOnce(&styk_robot::Checker, &styk_robot::Trajectory) -> styk_robot::Result<T> + Send + 'static,
    ) -> Result<T> {
        let (checker, trajectory) = (self.0.clone(), trajectory.0.clone());
        abandonable(py, cost * trajectory.times().len(), move || Ok(ask(&checker, &trajectory)?))
    }
}

/// A table, and the names that its numbers stand for.
type Named<'py> = (Table<'py>, Vec<String>);

/// Numbers the names in a batch's answers as they come.
#[derive(Default)]
struct Names(HashMap<Arc<str>, usize>, Vec<String>);

impl Names {
    fn pair(&mut self, names: [impl AsRef<str>; 2]) -> [Option<usize>; 2] {
        names.each_ref().map(AsRef::as_ref).map(|name| {
            self.0.get(name).copied().or_else(|| {
                self.0.insert(name.into(), self.1.len());
                self.1.push(name.into());
                Some(self.1.len() - 1)
            })
        })
    }
}

fn with_names<T, C: Columns>(py: Python, answers: Vec<T>, row_of: impl Fn(T, &mut Names) -> C) -> Named {
    let mut names = Names::default();
    (listed(py, answers.into_iter().map(|answer| row_of(answer, &mut names))), names.1)
}

/// The configurations of all paths, and where each path starts among them; then where the last one ends.
#[derive(FromPyObject)]
struct Paths<'py>(Stack<'py>, PyReadonlyArray1<'py, usize>);

impl Paths<'_> {
    /// `cost` is that of a waypoint, in the items of [`abandonable`].
    fn each<T: Send + 'static>(
        &self,
        cost: usize,
        ask: impl Fn(&[Vec<f64>]) -> styk_robot::Result<T> + Send + Sync + 'static,
    ) -> Result<Vec<T>> {
        let (py, rows, starts) = (self.1.py(), self.0.rows()?, self.1.as_slice().map_err(Error::value)?);
        let path = |at: usize| Vec::from_iter((starts[at]..starts[at + 1]).map(|row| rows.get(row).to_vec()));
        if starts.len() == 2 {
            let path = path(0);
            return abandonable(py, cost * path.len(), move || Ok(vec![ask(&path).map_err(named("path"))?]));
        }
        collect(py, starts.len().saturating_sub(1), |at| {
            ask(&path(at)).map_err(named(format_args!("path[{at}]")))
        })
    }
}

/// Whether it is free, a hit, and on the short way round; the segment; time and distance; names; points and normal.
fn outcome_row(outcome: Outcome, names: &mut Names) -> impl Columns + use<> {
    let nowhere = [[0.0; 3]; 3];
    match outcome {
        Outcome::Free => ([true, false, false], None, [f64::INFINITY; 2], [None; 2], nowhere),
        Outcome::Undecided { segment, time, short_way, .. } => {
            ([false, false, short_way], Some(segment), [time, f64::INFINITY], [None; 2], nowhere)
        }
        Outcome::Contact(it) => {
            let points = [it.points[0], it.points[1], it.normal];
            (
                [false, true, it.short_way],
                Some(it.segment),
                [it.time, it.distance],
                names.pair(it.between),
                points,
            )
        }
    }
}

fn least_row(least: Option<LeastClearance>, names: &mut Names) -> impl Columns + use<> {
    match least {
        None => ([f64::INFINITY; 2], None, 0.0, [None; 2], ([[0.0; 3]; 2], false)),
        Some(it) => (
            [it.distance, it.lower],
            Some(it.segment),
            it.time,
            names.pair(it.between),
            (it.points, it.short_way),
        ),
    }
}

/// A row for each pair, led by its query's number; and their gradients.
fn distance_rows<'py>(py: Python<'py>, answers: &[Distances]) -> (Named<'py>, Table<'py>) {
    let (lists, mut names) = (answers.iter().enumerate(), Names::default());
    let rows = lists.flat_map(|(query, pairs)| pairs.iter().map(move |it| (query, it))).map(|(query, it)| {
        let (lengths, points) =
            ([it.distance, it.lower, it.upper, it.time], [it.points[0], it.points[1], it.normal]);
        (query, names.pair(it.between), it.parts, lengths, points)
    });
    let table = listed(py, rows);
    ((table, names.1), table_of(py, 1, answers.iter().flat_map(Distances::gradients).copied().collect()))
}

fn ask<T>(rows: Rows, query: usize, question: impl FnOnce(&[f64]) -> styk_robot::Result<T>) -> Result<T> {
    question(rows.get(query)).map_err(|cause| named(rows.place(query))(cause))
}

#[pymethods]
impl Checker {
    #[new]
    fn new(robot: &Robot, base: Stack) -> Result<Self> {
        let mut checker = styk_robot::Checker::new(&robot.0);
        checker.set_base(0, base.pose()?)?;
        Ok(Self(Arc::new(checker)))
    }

    fn add_robot(&mut self, prefix: &str, robot: &Robot, base: Stack) -> Result<usize> {
        Ok(self.edit().add_robot(prefix, &robot.0, base.pose()?)?)
    }

    fn set_base(&mut self, robot: usize, base: Stack) -> Result<()> {
        Ok(self.edit().set_base(robot, base.pose()?)?)
    }

    /// An obstacle, or with a link an attached object.
    fn add(&mut self, py: Python, name: &str, link: Option<&str>, shape: &Shape, pose: Stack) -> Result<()> {
        let (shape, pose) = (shape.get::<3>("shape")?.clone(), pose.pose()?);
        detached(py, || match link {
            Some(link) => Ok(self.edit().attach(name, link, shape, pose)?),
            None => Ok(self.edit().add_obstacle(name, shape, pose)?),
        })
    }

    fn set_shape(&mut self, py: Python, name: &str, shape: &Shape) -> Result<()> {
        let shape = shape.get::<3>("shape")?.clone();
        detached(py, || Ok(self.edit().set_shape(name, shape)?))
    }

    fn set_points(
        &mut self,
        name: &str,
        points: PyReadonlyArray2<f64>,
        radius: f64,
        pose: Stack,
    ) -> Result<()> {
        let (rows, pose) = (rows_of(&points)?, pose.pose()?);
        detached(points.py(), || Ok(self.edit().set_points(name, rows, radius, pose)?))
    }

    fn set_voxels(&mut self, name: &str, cells: PyReadonlyArray2<i32>, size: f64, pose: Stack) -> Result<()> {
        let (rows, pose) = (rows_of(&cells)?, pose.pose()?);
        detached(cells.py(), || Ok(self.edit().set_voxels(name, rows, size, pose)?))
    }

    fn filter_points<'py>(
        &self,
        configuration: Vec<f64>,
        points: PyReadonlyArray2<'py, f64>,
        padding: f64,
        pose: Stack,
    ) -> Result<Table<'py>> {
        let (py, checker, rows, pose) =
            (points.py(), self.0.clone(), rows_of(&points)?.to_vec(), pose.pose()?);
        let kept = abandonable(py, rows.len(), move || {
            Ok(checker.filter_points(&configuration, &rows, padding, pose)?)
        })?;
        Ok(table_of(py, 3, kept.into_flattened()))
    }

    fn obstacle_warning(&self, name: &str) -> Option<String> {
        self.0.obstacle_warning([name]).map(|warning| warning.to_string())
    }

    fn add_moving_obstacle(&mut self, py: Python, name: &str, shape: &Shape) -> Result<()> {
        let shape = shape.get::<3>("shape")?.clone();
        detached(py, || Ok(self.edit().add_moving_obstacle(name, shape)?))
    }

    fn set_pose(&mut self, name: &str, pose: Stack) -> Result<()> {
        Ok(self.edit().set_pose(name, pose.pose()?)?)
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        Ok(self.edit().remove(name)?)
    }

    fn allow(&mut self, a: &str, b: &str) -> Result<()> {
        Ok(self.edit().allow(a, b)?)
    }

    fn forbid(&mut self, a: &str, b: &str) -> Result<()> {
        Ok(self.edit().forbid(a, b)?)
    }

    fn allow_resting(&mut self, a: &str, b: &str, sink: [f64; 3]) -> Result<()> {
        Ok(self.edit().allow_resting(a, b, sink)?)
    }

    fn require_pair_clearance(&mut self, a: &str, b: &str, clearance: f64) -> Result<()> {
        Ok(self.edit().require_pair_clearance(a, b, clearance)?)
    }

    fn configure(
        &mut self,
        clearance: f64,
        self_clearance: Option<f64>,
        tolerance: Option<f64>,
        self_collision: bool,
        max_steps: Option<u64>,
        wrap: Option<&str>,
    ) -> Result<()> {
        self.edit().require_clearance(clearance)?;
        self_clearance.map_or(Ok(()), |clearance| self.edit().require_self_clearance(clearance))?;
        tolerance.map_or(Ok(()), |tolerance| self.edit().set_tolerance(tolerance))?;
        self.edit().set_self_collision(self_collision);
        max_steps.inspect(|&steps| self.edit().set_max_steps(steps));
        wrap.map(str::parse).transpose().map_err(named("wrap"))?.inspect(|&wrap| self.edit().set_wrap(wrap));
        Ok(())
    }

    fn variables(&self) -> Vec<(&str, Option<[f64; 2]>, bool)> {
        self.0.variables().iter().map(|it| (it.name.as_str(), it.limits, it.is_angle)).collect()
    }

    fn ranges(&self) -> Vec<Option<[f64; 2]>> {
        self.0.variables().iter().map(styk_robot::Variable::range).collect()
    }

    /// `None` unless the argument is one valid configuration that needs no converting.
    fn plain_collides(&self, configuration: &Bound<PyAny>) -> Option<bool> {
        let values = plain::row(configuration, self.0.variables().len())?;
        detached(configuration.py(), || Ok(self.0.collides(&values)?)).ok()
    }

    /// Likewise.
    fn plain_is_motion_free(&self, start: &Bound<PyAny>, end: &Bound<PyAny>) -> Option<bool> {
        let width = self.0.variables().len();
        let (from, to) = (plain::row(start, width)?, plain::row(end, width)?);
        detached(start.py(), || Ok(self.0.is_motion_free(&from, &to)?)).ok()
    }

    fn collides<'py>(&self, py: Python<'py>, count: usize, configurations: Stack) -> Result<Table<'py>> {
        let rows = configurations.rows()?;
        table(py, count, |query| ask(rows, query, |values| self.0.collides(values)))
    }

    fn colliding_pair<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        configurations: Stack,
    ) -> Result<Named<'py>> {
        let rows = configurations.rows()?;
        let pairs = collect(py, count, |query| ask(rows, query, |values| self.0.colliding_pair(values)))?;
        Ok(with_names(py, pairs, |pair, names| pair.map_or([None; 2], |pair| names.pair(pair))))
    }

    fn colliding_pairs(
        &self,
        py: Python,
        count: usize,
        configurations: Stack,
    ) -> Result<Vec<Vec<(String, String)>>> {
        let rows = configurations.rows()?;
        collect(py, count, |query| {
            let pairs = ask(rows, query, |values| self.0.colliding_pairs(values))?;
            Ok(pairs.iter().map(|[a, b]| (a.to_string(), b.to_string())).collect())
        })
    }

    /// The answers, and their gradients.
    fn clearance<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        configurations: Stack,
    ) -> Result<(Named<'py>, Table<'py>)> {
        let (rows, width) = (configurations.rows()?, self.0.variables().len());
        let answers = collect(py, count, |query| ask(rows, query, |values| self.0.clearance(values)))?;
        let gradients = answers
            .iter()
            .flat_map(|it| (0..width).map(move |at| it.as_ref().map_or(0.0, |it| it.gradient[at])));
        let gradients = table_of(py, 1, gradients.collect());
        let named = with_names(py, answers, |answer, names| match answer {
            None => ([f64::INFINITY; 3], [None; 2], [[0.0; 3]; 3]),
            Some(it) => (
                [it.distance, it.lower, it.upper],
                names.pair(it.between),
                [it.points[0], it.points[1], it.normal],
            ),
        });
        Ok((named, gradients))
    }

    fn distances<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        configurations: Stack,
        margin: f64,
    ) -> Result<(Named<'py>, Table<'py>)> {
        let rows = configurations.rows()?;
        let answers = collect(py, count, |query| Ok(self.0.distances(rows.finite(query)?, margin)?))?;
        Ok(distance_rows(py, &answers))
    }

    fn motion_distances<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        start: Stack,
        end: Stack,
        margin: f64,
        accuracy: f64,
    ) -> Result<(Named<'py>, Table<'py>)> {
        let (start, end) = (start.rows()?, end.rows()?);
        let answers = collect(py, count, |query| {
            Ok(self.0.motion_distances(start.finite(query)?, end.finite(query)?, margin, accuracy)?)
        })?;
        Ok(distance_rows(py, &answers))
    }

    fn link_pose<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        configurations: Stack,
        name: &str,
    ) -> Result<Table<'py>> {
        let rows = configurations.rows()?;
        table(py, count, |query| Ok(matrix_of(self.0.link_pose(rows.finite(query)?, name)?)))
    }

    /// A row for each variable of each configuration.
    fn jacobian<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        configurations: Stack,
        name: &str,
        point: [f64; 3],
    ) -> Result<Table<'py>> {
        let rows = configurations.rows()?;
        let columns = collect(py, count, |query| Ok(self.0.jacobian(rows.finite(query)?, name, point)?))?;
        Ok(listed(py, columns.into_iter().flatten()))
    }

    fn is_motion_free<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        start: Stack,
        end: Stack,
    ) -> Result<Table<'py>> {
        let (start, end) = (start.rows()?, end.rows()?);
        table(py, count, |query| Ok(self.0.is_motion_free(start.finite(query)?, end.finite(query)?)?))
    }

    fn first_contact<'py>(
        &self,
        py: Python<'py>,
        count: usize,
        start: Stack,
        end: Stack,
    ) -> Result<Named<'py>> {
        let (start, end) = (start.rows()?, end.rows()?);
        let outcomes = collect(py, count, |query| {
            Ok(self.0.first_contact(start.finite(query)?, end.finite(query)?)?)
        })?;
        Ok(with_names(py, outcomes, outcome_row))
    }

    fn check_paths<'py>(&self, py: Python<'py>, paths: Paths) -> Result<Named<'py>> {
        let checker = self.0.clone();
        Ok(with_names(py, paths.each(50, move |path| checker.check_path(path))?, outcome_row))
    }

    fn least_clearances<'py>(&self, py: Python<'py>, paths: Paths, accuracy: f64) -> Result<Named<'py>> {
        let checker = self.0.clone();
        Ok(with_names(py, paths.each(1000, move |path| checker.least_clearance(path, accuracy))?, least_row))
    }

    fn is_trajectory_free(&self, py: Python, trajectory: &Trajectory) -> Result<bool> {
        self.along(py, trajectory, 50, styk_robot::Checker::is_trajectory_free)
    }

    /// The outcome, and the warnings about limits.
    fn check_trajectory<'py>(
        &self,
        py: Python<'py>,
        trajectory: &Trajectory,
    ) -> Result<(Named<'py>, Vec<String>)> {
        let (outcome, warnings) = self.along(py, trajectory, 50, |checker, it| {
            Ok((checker.check_trajectory(it)?, it.limit_warnings(checker.variables())))
        })?;
        Ok((with_names(py, vec![outcome], outcome_row), warnings.iter().map(ToString::to_string).collect()))
    }

    fn trajectory_clearance<'py>(
        &self,
        py: Python<'py>,
        trajectory: &Trajectory,
        accuracy: f64,
    ) -> Result<Named<'py>> {
        let least =
            self.along(py, trajectory, 1000, move |checker, it| checker.trajectory_clearance(it, accuracy))?;
        Ok(with_names(py, vec![least], least_row))
    }
}
