//! Surfaces and rods that change shape.

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use styk::deform::{self, Detector, Motion};

use crate::batch::table;
use crate::either::Either;
use crate::error::{Error, Result, named};
use crate::input::{Rows, Stack, rows_of};
use crate::output::{Table, feature_row, listed, pairs_of, table_of};
use crate::threads::{abandonable, detached};

type Vertices<'py> = PyReadonlyArray2<'py, f64>;
type Cells<'py> = PyReadonlyArray2<'py, u32>;

fn detector_of((thickness, tolerance): (f64, Option<f64>)) -> Result<Detector> {
    let detector = Detector::new().thickness(thickness)?;
    Ok(tolerance.map_or(Ok(detector), |tolerance| detector.tolerance(tolerance))?)
}

#[pyclass(module = "styk._native")]
pub struct Deformable(Either<deform::Deformable<2>, deform::Deformable<3>>);

#[pymethods]
impl Deformable {
    #[new]
    fn new(py: Python, vertices: Vertices, cells: Cells) -> Result<Self> {
        fn rod<const D: usize>(
            py: Python,
            vertices: &[[f64; D]],
            segments: &[[u32; 2]],
        ) -> Result<Deformable> {
            detached(py, || {
                Ok(Deformable(Either::of(deform::Deformable::<D>::polyline(vertices, segments)?)))
            })
        }
        match (vertices.shape()[1], cells.shape()[1]) {
            (2, _) => rod::<2>(py, rows_of(&vertices)?, rows_of(&cells)?),
            (_, 2) => rod::<3>(py, rows_of(&vertices)?, rows_of(&cells)?),
            _ => {
                let (vertices, triangles) = (rows_of::<_, 3>(&vertices)?, rows_of(&cells)?);
                detached(py, || Ok(Self(Either::Space(deform::Deformable::surface(vertices, triangles)?))))
            }
        }
    }

    fn vertices<'py>(&self, py: Python<'py>) -> Table<'py> {
        table_of(py, self.0.dimension(), either!(&self.0, body => body.vertices().flatten().collect()))
    }

    fn set_vertices(&mut self, py: Python, vertices: Vertices) -> Result<()> {
        fn set<const D: usize>(
            py: Python,
            body: &mut deform::Deformable<D>,
            vertices: &[[f64; D]],
        ) -> Result<()> {
            detached(py, || Ok(body.set_vertices(vertices)?))
        }
        either!(&mut self.0, body => set(py, body, rows_of(&vertices)?))
    }

    fn crossing_pairs<'py>(&self, py: Python<'py>, other: Option<&Self>) -> Result<Table<'py, i64>> {
        let pairs = either!(&self.0, body => {
            let (body, other, size) = owned(body, other)?;
            abandonable(py, size, move || Ok(other.map_or_else(|| body.self_pairs(), |it| body.crossing_pairs(&it))))?
        });
        Ok(pairs_of(py, &pairs))
    }

    fn near_pairs<'py>(&self, py: Python<'py>, other: Option<&Self>, distance: f64) -> Result<Table<'py>> {
        either!(&self.0, body => {
            let (body, other, size) = owned(body, other)?;
            let found = abandonable(py, size, move || match other {
                Some(other) => Ok(body.near_pairs_with(&other, distance)?),
                None => Ok(body.near_pairs(distance)?),
            })?;
            Ok(listed(py, found.iter().map(|it| {
                (it.distance, it.points, it.normal, it.elements.map(feature_row), it.weights)
            })))
        })
    }

    /// All the impacts, or the first.
    fn impacts<'py>(
        &self,
        py: Python<'py>,
        other: Option<&Self>,
        ends: [Option<Vertices>; 2],
        lengths: (f64, Option<f64>),
        all: bool,
    ) -> Result<Table<'py>> {
        let detector = detector_of(lengths)?;
        let impacts = either!(&self.0, body => {
            let (body, other, size) = owned(body, other)?;
            let own = motion(py, &body, "end", ends[0].as_ref())?;
            let other = other.map(|other| motion(py, &other, "other_end", ends[1].as_ref())).transpose()?;
            abandonable(py, size, move || Ok(match (&other, all) {
                (None, true) => detector.all(&own),
                (None, false) => Vec::from_iter(detector.first(&own)),
                (Some(other), true) => detector.all_between(&own, other),
                (Some(other), false) => Vec::from_iter(detector.first_between(&own, other)),
            }))?
        });
        Ok(listed(py, impacts.iter().map(|it| (it.time, it.elements.map(feature_row)))))
    }
}

/// Clones of a query's one or two bodies, and how many vertices they have.
fn owned<const D: usize>(
    body: &deform::Deformable<D>,
    other: Option<&Deformable>,
) -> Result<(deform::Deformable<D>, Option<deform::Deformable<D>>, usize)> {
    let other = other.map(|other| other.0.get::<deform::Deformable<D>>("other")).transpose()?;
    Ok((body.clone(), other.cloned(), body.vertices().len() + other.map_or(0, |it| it.vertices().len())))
}

fn motion<const D: usize>(
    py: Python,
    body: &deform::Deformable<D>,
    name: &str,
    end: Option<&Vertices>,
) -> Result<Motion<D>> {
    let Some(end) = end.map(rows_of::<_, D>).transpose()? else { return Ok(body.at_rest()) };
    detached(py, || body.moving_to(end).map_err(named(name)))
}

/// When a vertex meets a face, or an edge an edge; never is infinite.
#[pyfunction]
pub fn element_impacts<'py>(
    py: Python<'py>,
    count: usize,
    ends: [Stack; 2],
    lengths: (f64, Option<f64>),
    are_edges: bool,
) -> Result<Table<'py>> {
    let (detector, start, end) = (detector_of(lengths)?, ends[0].rows()?, ends[1].rows()?);
    table(py, count, |query| {
        let corners = |rows: Rows| -> Result<[[f64; 3]; 4]> {
            rows.finite(query)?.as_chunks().0.try_into().map_err(Error::value)
        };
        let (start, end) = (corners(start)?, corners(end)?);
        let time = if are_edges { detector.edge_edge(start, end) } else { detector.vertex_face(start, end) };
        Ok(time?.unwrap_or(f64::INFINITY))
    })
}

/// Here the two sides of [`Either`] are one surface and two.
#[pyclass(module = "styk._native")]
pub struct Tracker(Either<deform::Tracker<1>, deform::Tracker<2>>);

#[pymethods]
impl Tracker {
    #[new]
    fn new(
        py: Python,
        own: (Vertices, Cells),
        other: Option<(Vertices, Cells)>,
        options: (Option<u32>, Option<u32>, Option<u64>, f64),
    ) -> Result<Self> {
        let (samples, refresh, seed, thickness) = options;
        let (vertices, triangles) = (rows_of(&own.0)?, rows_of(&own.1)?);
        let other =
            other.as_ref().map(|it| Ok::<_, Error>((rows_of(&it.0)?, rows_of(&it.1)?))).transpose()?;
        detached(py, || {
            let tracker = match other {
                None => Either::Plane(deform::Tracker::within(vertices, triangles)?),
                Some(other) => {
                    Either::Space(deform::Tracker::between(vertices, triangles, other.0, other.1)?)
                }
            };
            Ok(Self(either!(tracker, mut tracker => {
                if let Some(samples) = samples {
                    tracker = tracker.samples(samples);
                }
                if let Some(frames) = refresh {
                    tracker = tracker.refresh(frames);
                }
                if let Some(seed) = seed {
                    tracker = tracker.seed(seed);
                }
                Either::of(tracker.thickness(thickness)?)
            })))
        })
    }

    fn update<'py>(&mut self, py: Python<'py>, frames: Vec<Vertices>) -> Result<Table<'py, i64>> {
        let frames = frames.iter().map(rows_of).collect::<Result<Vec<&[[f64; 3]]>>>()?;
        let wrong = |_| Error::value("give one array of vertices for each surface");
        let pairs = detached(py, || {
            Ok(either!(&mut self.0, it => it.update(frames.try_into().map_err(wrong)?)?.to_vec()))
        })?;
        Ok(pairs_of(py, &pairs))
    }
}
