//! Queries between two bodies.

use pyo3::prelude::*;
use styk::{Body, Query};

use crate::batch::{ragged, table};
use crate::error::Result;
use crate::input::Stack;
use crate::output::{Columns, Table, contact_row, distance_row, feature_row};
use crate::shape::{Bodies, Shape};

/// `accuracy` and `max_distance`.
#[derive(Clone, Copy, FromPyObject)]
pub struct Options(pub Option<f64>, pub Option<f64>);

impl Options {
    #[inline]
    pub fn query(self) -> Query<'static> {
        let query = self.0.map_or(Query::new(), |accuracy| Query::new().accuracy(accuracy));
        match self.1 {
            Some(max_distance) => query.max_distance(max_distance),
            None => query,
        }
    }

    pub fn limit(self) -> f64 {
        self.1.unwrap_or(f64::INFINITY)
    }
}

/// The number of queries, the two shapes and their poses.
#[derive(FromPyObject)]
pub struct Pairs<'py>(usize, PyRef<'py, Shape>, PyRef<'py, Shape>, [Stack<'py>; 2]);

/// Answers each pair of bodies with `$how`, which is [`table`] or [`ragged`].
macro_rules! each_pair {
    ($how:ident, $py:expr, $pairs:expr, |$query:ident, $a:ident, $b:ident| $answer:expr) => {{
        let Pairs(count, a, b, poses) = &$pairs;
        either!(&a.inner, a => {
            let [a, b] = Bodies::pair(a, b, poses)?;
            $how($py, *count, |$query| {
                let ($a, $b) = (a.get($query)?, b.get($query)?);
                Ok($answer)
            })
        })
    }};
}

#[pyfunction]
pub fn distances<'py>(py: Python<'py>, pairs: Pairs, options: Options, signed: bool) -> Result<Table<'py>> {
    each_pair!(table, py, pairs, |query, a, b| distance_row(
        options.query().signed(signed).distance(a, b)?,
        options.limit()
    ))
}

#[pyfunction]
pub fn are_within<'py>(py: Python<'py>, pairs: Pairs, distances: Stack) -> Result<Table<'py>> {
    let distances = distances.rows()?;
    each_pair!(table, py, pairs, |query, a, b| styk::within(a, b, distances.get(query)[0])?)
}

#[pyfunction]
pub fn deepest_points<'py>(py: Python<'py>, pairs: Pairs) -> Result<Table<'py>> {
    each_pair!(table, py, pairs, |query, a, b| distance_row(Some(styk::deepest_point(a, b)?), 0.0))
}

#[pyfunction]
pub fn separating_axes<'py>(py: Python<'py>, pairs: Pairs) -> Result<Table<'py>> {
    each_pair!(table, py, pairs, |query, a, b| {
        let found = styk::separating_axis(a, b)?;
        (found.separation, found.axis, [found.feature_a, found.feature_b].map(feature_row))
    })
}

#[pyfunction]
pub fn crossing_pairs<'py>(py: Python<'py>, pairs: Pairs) -> Result<Table<'py>> {
    each_pair!(ragged, py, pairs, |query, a, b| {
        Vec::from_iter(styk::crossing_pairs(a, b).into_iter().map(|pair| pair.map(Some)))
    })
}

#[pyfunction]
pub fn contacts<'py>(py: Python<'py>, pairs: Pairs, options: Options) -> Result<Table<'py>> {
    each_pair!(ragged, py, pairs, |query, a, b| contact_rows(options, a, b)?)
}

/// Each is led by the number of its manifold.
pub fn contact_rows<const D: usize>(
    options: Options,
    a: Body<D>,
    b: Body<D>,
) -> Result<Vec<impl Columns + Send + use<D>>> {
    let (mut manifolds, mut rows) = (Vec::new(), Vec::new());
    options.query().contacts_into(a, b, &mut manifolds)?;
    for (number, manifold) in manifolds.iter().enumerate() {
        rows.extend(manifold.contacts().iter().map(|it| (number, contact_row(it, manifold.normal))));
    }
    Ok(rows)
}
