//! Answers as rows of doubles. The classes of `python/styk/_answers.py` list the columns in the same order.

use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyArray2};
use pyo3::prelude::*;
use styk::{Distance, Feature, Lookup, Projection, RayHit};

pub type Table<'py, T = f64> = Bound<'py, PyArray2<T>>;

pub fn table_of<T: Element>(py: Python, width: usize, values: Vec<T>) -> Table<T> {
    Array2::from_shape_vec((values.len() / width, width), values).expect("whole rows").into_pyarray(py)
}

/// A table with a row for each item.
pub fn listed<C: Columns>(py: Python, items: impl IntoIterator<Item = C>) -> Table {
    table_of(py, C::WIDTH, flattened(items))
}

pub fn flattened<C: Columns>(items: impl IntoIterator<Item = C>) -> Vec<f64> {
    let mut values = Vec::new();
    for item in items {
        let start = values.len();
        values.resize(start + C::WIDTH, 0.0);
        item.write(&mut values[start..]);
    }
    values
}

/// Pairs of part numbers, in numpy's usual integers.
pub fn pairs_of<'py>(py: Python<'py>, pairs: &[[u32; 2]]) -> Table<'py, i64> {
    table_of(py, 2, pairs.as_flattened().iter().map(|&number| number.into()).collect())
}

/// What takes a fixed number of columns.
pub trait Columns {
    const WIDTH: usize;

    /// Fills the start of `row`.
    fn write(&self, row: &mut [f64]);
}

macro_rules! numbers {
    ($($kind:ty: |$value:ident| $number:expr,)*) => {$(
        impl Columns for $kind {
            const WIDTH: usize = 1;

            #[inline]
            fn write(&self, row: &mut [f64]) {
                let $value = *self;
                row[0] = $number;
            }
        }
    )*};
}

numbers! {
    f64: |value| value,
    bool: |value| value.into(),
    usize: |value| value as f64,
    Option<u32>: |value| value.map_or(-1.0, f64::from),
    Option<usize>: |value| value.map_or(-1.0, |value| value as f64),
}

impl<C: Columns, const N: usize> Columns for [C; N] {
    const WIDTH: usize = N * C::WIDTH;

    #[inline]
    fn write(&self, row: &mut [f64]) {
        self.iter().enumerate().for_each(|(index, item)| item.write(&mut row[index * C::WIDTH..]));
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt),*))*) => {$(
        impl<$($item: Columns),*> Columns for ($($item,)*) {
            const WIDTH: usize = 0 $(+ $item::WIDTH)*;

            #[inline]
            fn write(&self, row: &mut [f64]) {
                let mut end = 0;
                $(end += $item::WIDTH; self.$index.write(&mut row[end - $item::WIDTH..]);)*
            }
        }
    )*};
}

tuples! { (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, E 3) (A 0, B 1, C 2, E 3, F 4) }

/// Distance and bounds, points and normal, and parts. What is beyond the limit is infinitely far.
pub type DistanceRow<const D: usize> = ([f64; 3], [[f64; D]; 3], [Option<u32>; 2]);

#[inline]
pub fn distance_row<const D: usize>(found: Option<Distance<D>>, limit: f64) -> DistanceRow<D> {
    found.map_or(([f64::INFINITY, limit, f64::INFINITY], [[0.0; D]; 3], [None; 2]), |it| {
        ([it.distance, it.lower, it.upper], [it.point_a, it.point_b, it.normal], [it.part_a, it.part_b])
    })
}

/// Time, point and normal, and part.
type HitRow<const D: usize> = (f64, [[f64; D]; 2], Option<u32>);

#[inline]
pub fn hit_row<const D: usize>(hit: Option<RayHit<D>>) -> (bool, HitRow<D>) {
    (
        hit.is_some(),
        hit.map_or((f64::INFINITY, [[0.0; D]; 2], None), |it| (it.time, [it.point, it.normal], it.part)),
    )
}

#[inline]
pub fn projection_row<const D: usize>(it: Projection<D>) -> impl Columns + use<D> {
    (it.distance, it.inside, [it.point, it.normal], it.part)
}

#[inline]
pub fn contact_row<const D: usize>(it: &styk::Contact<D>, normal: [f64; D]) -> impl Columns + use<D> {
    let features = [it.id.feature_a, it.id.feature_b].map(feature_row);
    (it.distance, [it.point_a, it.point_b, normal], [it.id.part_a, it.id.part_b], features)
}

pub fn lookup_row(it: Lookup) -> impl Columns + use<> {
    ([it.value, it.lower, it.upper], it.gradient)
}

/// Its dimension, its number, and an edge's second vertex.
pub fn feature_row(feature: Feature) -> [Option<u32>; 3] {
    match feature {
        Feature::Vertex(number) => [Some(0), Some(number), None],
        Feature::Edge(from, to) => [Some(1), Some(from), Some(to)],
        Feature::Face(number) => [Some(2), Some(number), None],
    }
}
