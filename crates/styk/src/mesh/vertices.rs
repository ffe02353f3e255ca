//! Passes over all the vertices of a mesh: checking them, bounding them, and taking them into its tree.

use std::sync::Arc;

use super::MAX_TRIANGLES;
use crate::bvh::Extent;
use crate::error::{self, Result, check_count};
use crate::math::simd::*;
use crate::math::{Aabb, MAX_COORDINATE, Vec3, check_point};

/// Whether each vertex is the corner of a triangle, if the mesh is valid.
pub(crate) fn check_mesh(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Result<Arc<[bool]>> {
    check_count("triangles", triangles.len(), 1, MAX_TRIANGLES)?;
    let used = used_vertices(vertices.len(), triangles)?;
    check_coordinates(vertices).map(|()| used)
}

fn used_vertices(vertices: usize, triangles: &[[u32; 3]]) -> Result<Arc<[bool]>> {
    let mut used = vec![false; vertices];
    for (at, &vertex) in triangles.as_flattened().iter().enumerate() {
        let out_of_range = || error::index_out_of_range(at / 3, vertex, vertices);
        *used.get_mut(vertex as usize).ok_or_else(out_of_range)? = true;
    }
    Ok(used.into())
}

pub(crate) fn check_coordinates(vertices: &[[f64; 3]]) -> Result<()> {
    if !vertices.as_flattened().iter().fold(true, |valid, x| valid & (x.abs() <= MAX_COORDINATE)) {
        for (number, &vertex) in vertices.iter().enumerate() {
            check_point(("vertex", number), vertex)?;
        }
    }
    Ok(())
}

/// The extent of the vertices that are used, if all are valid.
pub(super) fn checked_extent(vertices: &[[f64; 3]], used: &[bool]) -> Result<Extent> {
    let (extent, are_valid) = survey(vertices, used);
    if are_valid { Ok(extent) } else { check_coordinates(vertices).map(|()| extent) }
}

pub(super) fn extent_of(vertices: &[[f64; 3]], used: &[bool]) -> Extent {
    survey(vertices, used).0
}

/// The extent of the vertices that are used, and whether all are in range.
fn survey(vertices: &[[f64; 3]], used: &[bool]) -> (Extent, bool) {
    vectorized!(simd => survey_with(simd, vertices, used))
}

#[inline(always)]
fn survey_with<S: Simd>(simd: S, vertices: &[[f64; 3]], used: &[bool]) -> (Extent, bool) {
    // Four vertices fill three vectors, so place i of twelve always holds axis i mod 3.
    let (mut low, mut high) =
        ([f64x4::splat(simd, f64::INFINITY); 3], [f64x4::splat(simd, f64::NEG_INFINITY); 3]);
    let mut in_range = low[0].simd_eq(low[0]);
    let ((fours, rest), (used_fours, used_rest)) = (vertices.as_chunks::<4>(), used.as_chunks::<4>());
    let mut others = (Aabb::EMPTY, true);
    for (four, used) in fours.iter().zip(used_fours) {
        if *used != [true; 4] {
            survey_singly(four, used, &mut others);
            continue;
        }
        for (at, &values) in four.as_flattened().as_chunks::<4>().0.iter().enumerate() {
            let values = f64x4::simd_from(simd, values);
            (low[at], high[at]) = (low[at].min(values), high[at].max(values));
            in_range &= values.abs().simd_le(MAX_COORDINATE);
        }
    }
    survey_singly(rest, used_rest, &mut others);
    let (lows, highs) = ([*low[0], *low[1], *low[2]], [*high[0], *high[1], *high[2]]);
    let low =
        lows.as_flattened().as_chunks().0.iter().fold(others.0.low, |low, &corner| low.min(corner.into()));
    let high = highs
        .as_flattened()
        .as_chunks()
        .0
        .iter()
        .fold(others.0.high, |high, &corner| high.max(corner.into()));
    // Adding 0 gives a zero one sign, whichever a minimum of equals takes.
    (Extent::from(Aabb { low: low + 0.0, high: high + 0.0 }), others.1 && in_range.all_true())
}

#[inline(always)]
fn survey_singly(vertices: &[[f64; 3]], used: &[bool], (aabb, in_range): &mut (Aabb, bool)) {
    for (&vertex, &used) in vertices.iter().zip(used) {
        let vertex = Vec3::from(vertex);
        *in_range &= vertex.abs().cmple(Vec3::splat(MAX_COORDINATE)).all();
        if used {
            *aabb = aabb.union(Aabb::of([vertex]));
        }
    }
}

/// The vertices in the tree's coordinates, with a lane of padding.
pub(super) fn local_rows(vertices: &[[f64; 3]], extent: &Extent) -> Vec<[f32; 4]> {
    let padded = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
    vertices.iter().map(|&vertex| padded(extent.local(vertex.into()))).collect()
}
