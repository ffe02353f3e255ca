//! A conservative filter before CCD: proves that pairs of elements stay apart, four at a time in double precision.
//!
//! Two elements touch when their [difference](super::advance::Difference) holds the origin. Errors scale
//! with its reach R, the largest coordinate of a corner, however far from the origin the elements are.

use fearless_simd::mask64x4;

use super::advance::{NOISE, corners};
use crate::math::Triple;
use crate::math::simd::*;

/// Corners that are off by δ change a triple product by less than 72R²δ, and evaluating adds 60εR³.
const VOLUME_NOISE: f64 = 512.0 * f64::EPSILON;

/// More than products can lose to underflow, even under a root.
const UNDERFLOW: f64 = 1e-140;

type Point<S> = Triple<f64x4<S>>;

/// The lanes whose elements surely stay more than `gap` apart until `horizon`. They move from the first
/// of `points` at time 0 to the second at time 1.
#[inline(always)]
pub(super) fn stay_apart<S: Simd>(
    points: [[Point<S>; 4]; 2],
    are_edges: bool,
    horizon: f64,
    gap: f64,
) -> LaneSet {
    let (start, mut later) = (corners(points[0], are_edges), corners(points[1], are_edges));
    let simd = start[0].x.simd;
    let (mut reach, mut middle) = (f64x4::splat(simd, gap), start);
    for corner in 0..4 {
        reach = reach.max(largest(start[corner])).max(largest(later[corner]));
        later[corner] = start[corner] + (later[corner] - start[corner]) * f64x4::splat(simd, horizon);
        middle[corner] = start[corner] + later[corner];
    }
    let axis = nearest_on_boundary(&middle);
    let mut lowest = axis.dot(start[0]).min(axis.dot(later[0]));
    for corner in 1..4 {
        lowest = lowest.min(axis.dot(start[corner])).min(axis.dot(later[corner]));
    }
    let beside = LaneSet::of(
        lowest.simd_gt((reach * NOISE + gap) * (axis.dot(axis).sqrt() + UNDERFLOW) + UNDERFLOW * UNDERFLOW),
    );
    if beside == LaneSet::first(4) {
        return beside;
    }
    LaneSet(beside.0 | LaneSet::of(plane_misses(&start, &later, reach, gap)).0)
}

#[inline(always)]
fn largest<S: Simd>(point: Point<S>) -> f64x4<S> {
    point.x.abs().max(point.y.abs()).max(point.z.abs())
}

/// About the point of the polygon's boundary that is nearest to the origin. Any vector would be valid.
#[inline(always)]
fn nearest_on_boundary<S: Simd>(polygon: &[Point<S>; 4]) -> Point<S> {
    let (mut nearest, mut least) = (polygon[0], f64x4::splat(polygon[0].x.simd, f64::INFINITY));
    for corner in 0..4 {
        let (from, edge) = (polygon[corner], polygon[(corner + 1) % 4] - polygon[corner]);
        let share = -from.dot(edge) / (edge.dot(edge) + UNDERFLOW);
        let point = from + edge * share.max(0.0).min(1.0);
        let squared = point.dot(point);
        let is_nearer = squared.simd_lt(least);
        least = least.min(squared);
        nearest.x = is_nearer.select(point.x, nearest.x);
        nearest.y = is_nearer.select(point.y, nearest.y);
        nearest.z = is_nearer.select(point.z, nearest.z);
    }
    nearest
}

/// Whether the polygon's plane keeps clear of the origin. Its height times the normal's length is a cubic
/// in time, which stays within its Bernstein coefficients, as the normal does within its own.
#[inline(always)]
fn plane_misses<S: Simd>(
    start: &[Point<S>; 4],
    later: &[Point<S>; 4],
    reach: f64x4<S>,
    gap: f64,
) -> mask64x4<S> {
    let (e0, f0, e1, f1) =
        (start[1] - start[0], start[3] - start[0], later[1] - later[0], later[3] - later[0]);
    let (first, mixed, last) = (e0.cross(f0), e0.cross(f1) + e1.cross(f0), e1.cross(f1));
    let (p, q) = (start[0], later[0]);
    let (a, d) = (first.dot(p), last.dot(q));
    let (b, c) = ((first.dot(q) + mixed.dot(p)) * (1.0 / 3.0), (mixed.dot(q) + last.dot(p)) * (1.0 / 3.0));
    let clearance = a.min(b).min(c.min(d)).max(-a.max(b).max(c.max(d)));
    let longest = first.dot(first).max(mixed.dot(mixed) * 0.25).max(last.dot(last)).sqrt() + UNDERFLOW;
    clearance.simd_gt(longest * gap + reach * reach * reach * VOLUME_NOISE + UNDERFLOW * UNDERFLOW)
}
