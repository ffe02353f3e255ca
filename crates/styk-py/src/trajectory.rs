//! Trajectories.

use std::sync::Arc;

use pyo3::prelude::*;
use styk_robot::{SplineEnds, Waypoint};

use crate::error::{Error, Result};
use crate::input::{Rows, Stack};
use crate::threads::detached;

#[pyclass(frozen, module = "styk._native")]
pub struct Trajectory(pub Arc<styk_robot::Trajectory>);

fn made(
    py: Python,
    make: impl FnOnce() -> styk_robot::Result<styk_robot::Trajectory> + Send,
) -> Result<Trajectory> {
    detached(py, || Ok(Trajectory(Arc::new(make()?))))
}

fn listed(rows: Rows<'_>) -> Vec<&[f64]> {
    (0..rows.count).map(|row| rows.get(row)).collect()
}

#[pymethods]
impl Trajectory {
    /// Each stack has a row for each time. Those of derivatives that are not given have no columns.
    #[new]
    fn new(
        py: Python,
        times: Vec<f64>,
        positions: Stack,
        velocities: Stack,
        accelerations: Stack,
    ) -> Result<Self> {
        let [q, v, a] = [positions.rows()?, velocities.rows()?, accelerations.rows()?];
        let waypoint = |(at, &time)| {
            Waypoint::new(time, q.get(at)).with_velocities(v.get(at)).with_accelerations(a.get(at))
        };
        made(py, || styk_robot::Trajectory::new(&Vec::from_iter(times.iter().enumerate().map(waypoint))))
    }

    #[staticmethod]
    fn cubic_spline(py: Python, times: Vec<f64>, positions: Stack, ends: &str) -> Result<Self> {
        let ends = match ends {
            "rest" => SplineEnds::AtRest,
            "natural" => SplineEnds::Natural,
            _ => return Err(Error::value(format_args!("ends must be 'rest' or 'natural', not {ends:?}"))),
        };
        let positions = listed(positions.rows()?);
        made(py, || styk_robot::Trajectory::cubic_spline(&times, &positions, ends))
    }

    #[staticmethod]
    fn from_polynomials(py: Python, times: Vec<f64>, coefficients: Vec<Vec<Vec<f64>>>) -> Result<Self> {
        made(py, || styk_robot::Trajectory::from_polynomials(&times, &coefficients))
    }

    #[staticmethod]
    fn from_b_spline(py: Python, degree: usize, knots: Vec<f64>, control_points: Stack) -> Result<Self> {
        let points = listed(control_points.rows()?);
        made(py, || styk_robot::Trajectory::from_b_spline(degree, &knots, &points))
    }

    #[staticmethod]
    fn through_poses(py: Python, times: Vec<f64>, poses: Stack) -> Result<Self> {
        let rows = poses.rows()?;
        let poses = (0..rows.count).map(|row| rows.pose(row)).collect::<Result<Vec<_>>>()?;
        made(py, || styk_robot::Trajectory::through_poses(&times, &poses))
    }

    fn beside(&self, other: &Self) -> Self {
        Self(Arc::new(self.0.beside(&other.0)))
    }

    fn times(&self) -> Vec<f64> {
        self.0.times().to_vec()
    }

    fn width(&self) -> usize {
        self.0.width()
    }

    /// The configurations, one after another.
    fn at(&self, times: Vec<f64>) -> Vec<f64> {
        times.into_iter().flat_map(|time| self.0.at(time)).collect()
    }
}
