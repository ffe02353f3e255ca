//! Fitting eight oriented boxes at once, each to a run of points.

use fearless_simd::f32x4;

use self::Fold::{Greatest, Least, Sum};
use super::family::filled;
use super::{BoxLanes, Cuboid, Family, Runs};
use crate::math::Triple;
use crate::math::simd::*;
use crate::primitive::triangle_lanes::span;

/// Enough for axes that fit as well as converged ones. Any number gives a valid box.
const JACOBI_SWEEPS: usize = 2;

/// Each box takes the principal axes of its points, or the coordinate axes if those fit better, as on
/// parts whose spread is the same in two directions. `per_scale` brings lengths to about 1.
#[inline(always)]
pub(super) fn fit_boxes<S: Simd>(simd: S, runs: &Runs, per_scale: f32) -> BoxLanes {
    let (aligned, covariances) = spreads(simd, runs, per_scale);
    let [x, y, z] = principal_axes(simd, covariances);
    let oriented = heights(simd, &[PointLanes::store(x), PointLanes::store(y), PointLanes::store(z)], runs);
    let turned = area(simd, &oriented, per_scale).simd_lt(area(simd, &aligned, per_scale));
    let [u, v, w] = Vec3x8::axes(simd);
    let axes = [Triple::select(turned, x, u), Triple::select(turned, y, v), Triple::select(turned, z, w)];
    between(
        axes,
        Triple::select(turned, oriented[0], aligned[0]),
        Triple::select(turned, oriented[1], aligned[1]),
    )
}

/// Fits the boxes to the points again, along the axes that they have.
#[inline(always)]
pub(super) fn refit_boxes<S: Simd>(simd: S, boxes: &mut BoxLanes, runs: &Runs) {
    let [low, high] = heights(simd, &boxes.axes, runs);
    *boxes = between(boxes.load(simd).axes, low, high);
}

/// Fits one box about others, along the axes that it has.
#[inline(always)]
pub(super) fn refit_over_boxes<'a, S: Simd>(
    simd: S,
    boxes: &mut BoxLanes,
    lane: usize,
    others: impl Iterator<Item = (&'a BoxLanes, LaneSet)>,
    per_scale: f32,
) {
    /// The slack allows for the rounding of one fit, so this pays for the other boxes' and their projection.
    const PADDING: f32 = 12.0 * f32::EPSILON;
    let axes = boxes.cuboid(lane).splat(simd).axes;
    let (mut low, mut high) =
        (Vec3x8::splat(simd, [f32::INFINITY; 3]), Vec3x8::splat(simd, [f32::NEG_INFINITY; 3]));
    for (other, lanes) in others {
        let (other, skipped) = (other.load(simd), lanes.others(simd));
        let (x, y, z) = (other.span(axes[0]), other.span(axes[1]), other.span(axes[2]));
        low = Triple::select(skipped, low, low.min(Triple::new(x.0, y.0, z.0)));
        high = Triple::select(skipped, high, high.max(Triple::new(x.1, y.1, z.1)));
    }
    let Cuboid { center, half, .. } = Cuboid::between(lowest(low), highest(high));
    boxes.center.set(lane, PointLanes::store(Vec3x8::splat(simd, center).combine(&axes)).get(0));
    boxes.half.set(lane, half.map(|half| half + PADDING / per_scale));
}

/// The least and the greatest coordinates of each run along its lane's axes.
#[inline(always)]
fn heights<S: Simd>(simd: S, [x, y, z]: &[PointLanes; 3], runs: &Runs) -> [Vec3x8<S>; 2] {
    let (mut lows, mut highs) = ([[0.0; 4]; LANES], [[0.0; 4]; LANES]);
    for (lane, points) in filled(runs) {
        let axes = [
            Vec3x8::splat(simd, x.get(lane)),
            Vec3x8::splat(simd, y.get(lane)),
            Vec3x8::splat(simd, z.get(lane)),
        ];
        // A leaf of triangles is three entries. Taking them together keeps the loop within the registers.
        let (threes, rest) = points.as_chunks();
        let (mut low, mut high) =
            (Vec3x8::splat(simd, [f32::INFINITY; 3]), Vec3x8::splat(simd, [f32::NEG_INFINITY; 3]));
        for corners in threes {
            let corners = PointLanes::load_three(corners, simd);
            let (x, y, z) = (span(&corners, axes[0]), span(&corners, axes[1]), span(&corners, axes[2]));
            (low, high) = (low.min(Triple::new(x.0, y.0, z.0)), high.max(Triple::new(x.1, y.1, z.1)));
        }
        for lanes in rest {
            let local = lanes.load(simd).along(&axes);
            (low, high) = (low.min(local), high.max(local));
        }
        (lows[lane], highs[lane]) = (folded(low, Least), folded(high, Greatest));
    }
    [Vec3x8::of_array(simd, &lows), Vec3x8::of_array(simd, &highs)]
}

#[inline(always)]
fn between<S: Simd>(axes: [Vec3x8<S>; 3], low: Vec3x8<S>, high: Vec3x8<S>) -> BoxLanes {
    let one_half = f32x8::splat(low.x.simd, 0.5);
    BoxLanes {
        center: PointLanes::store(((low + high) * one_half).combine(&axes)),
        axes: [PointLanes::store(axes[0]), PointLanes::store(axes[1]), PointLanes::store(axes[2])],
        half: PointLanes::store((high - low) * one_half),
    }
}

/// The corners of each run's aligned box, and its covariance (xx, yy, zz, yz, zx, xy).
#[inline(always)]
fn spreads<S: Simd>(simd: S, runs: &Runs, per_scale: f32) -> ([Vec3x8<S>; 2], [f32x8<S>; 6]) {
    let (mut rows, mut counts) = ([[[0.0; 4]; LANES]; 5], [1.0; LANES]);
    for (lane, points) in filled(runs) {
        let origin = Vec3x8::splat(simd, points[points.len() / 2].get(0));
        let (mut low, mut high) = (origin, origin);
        let zero = Vec3x8::splat(simd, [0.0; 3]);
        let (mut sum, mut squares, mut products) = (zero, zero, zero);
        for lanes in points {
            let point = lanes.load(simd);
            (low, high) = (low.min(point), high.max(point));
            let p = (point - origin) * f32x8::splat(simd, per_scale);
            sum = sum + p;
            squares = squares + Triple::new(p.x * p.x, p.y * p.y, p.z * p.z);
            products = products + Triple::new(p.y * p.z, p.z * p.x, p.x * p.y);
        }
        (rows[0][lane], rows[1][lane], counts[lane]) =
            (folded(low, Least), folded(high, Greatest), (points.len() * LANES) as f32);
        (rows[2][lane], rows[3][lane], rows[4][lane]) =
            (folded(sum, Sum), folded(squares, Sum), folded(products, Sum));
    }
    let (sum, squares, products) = (
        Vec3x8::of_array(simd, &rows[2]),
        Vec3x8::of_array(simd, &rows[3]),
        Vec3x8::of_array(simd, &rows[4]),
    );
    let mean = sum * (f32x8::splat(simd, 1.0) / f32x8::simd_from(simd, counts));
    let covariance = [
        squares.x - sum.x * mean.x,
        squares.y - sum.y * mean.y,
        squares.z - sum.z * mean.z,
        products.x - sum.y * mean.z,
        products.y - sum.z * mean.x,
        products.z - sum.x * mean.y,
    ];
    ([Vec3x8::of_array(simd, &rows[0]), Vec3x8::of_array(simd, &rows[1])], covariance)
}

/// Jacobi's method: each rotation zeroes the entry between two axes.
#[inline(always)]
fn principal_axes<S: Simd>(simd: S, mut entries: [f32x8<S>; 6]) -> [Vec3x8<S>; 3] {
    let one = f32x8::splat(simd, 1.0);
    let per_trace = one / (entries[0].abs() + entries[1].abs() + entries[2].abs() + 1e-30);
    for entry in &mut entries {
        *entry *= per_trace;
    }
    let mut axes = Vec3x8::axes(simd);
    for _ in 0..JACOBI_SWEEPS {
        for (p, q, r) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            let (between, difference) = (entries[3 + r], (entries[q] - entries[p]) * 0.5);
            let root = (difference * difference + between * between).sqrt() + 1e-12;
            let tan = between / (difference + root.copysign(difference));
            let cos = one / (tan * tan + 1.0).sqrt();
            let sin = tan * cos;
            (entries[p], entries[q]) = (entries[p] - tan * between, entries[q] + tan * between);
            let (rp, rq) = (entries[3 + q], entries[3 + p]);
            (entries[3 + q], entries[3 + p], entries[3 + r]) =
                (rp * cos - rq * sin, rp * sin + rq * cos, one * 0.0);
            (axes[p], axes[q]) = (axes[p] * cos - axes[q] * sin, axes[p] * sin + axes[q] * cos);
        }
    }
    // The rotations' rounding adds up; the slack allows for one orthonormalisation's.
    let x = normalized(axes[0]);
    let y = normalized(axes[1] - x * x.dot(axes[1]));
    [x, y, x.cross(y)]
}

#[inline(always)]
fn normalized<S: Simd>(v: Vec3x8<S>) -> Vec3x8<S> {
    let length = v.dot(v).sqrt();
    Triple::new(v.x / length, v.y / length, v.z / length)
}

#[inline(always)]
fn area<S: Simd>(simd: S, &[low, high]: &[Vec3x8<S>; 2], per_scale: f32) -> f32x8<S> {
    // A little thickness lets the lengths decide between boxes that are all but lines.
    let sides = (high - low) * f32x8::splat(simd, per_scale) + Vec3x8::splat(simd, [1e-6; 3]);
    sides.x * sides.y + sides.y * sides.z + sides.z * sides.x
}

#[inline(always)]
pub(super) fn lowest<S: Simd>(v: Vec3x8<S>) -> [f32; 3] {
    [v.x.reduce_min(), v.y.reduce_min(), v.z.reduce_min()]
}

#[inline(always)]
pub(super) fn highest<S: Simd>(v: Vec3x8<S>) -> [f32; 3] {
    [v.x.reduce_max(), v.y.reduce_max(), v.z.reduce_max()]
}

#[derive(Clone, Copy)]
enum Fold {
    Least,
    Greatest,
    Sum,
}

impl Fold {
    #[inline(always)]
    fn of<S: Simd>(self, a: f32x4<S>, b: f32x4<S>) -> f32x4<S> {
        match self {
            Least => a.min(b),
            Greatest => a.max(b),
            Sum => a + b,
        }
    }
}

/// Each coordinate folded over the lanes, and padding. Together they take half the shuffles that they would apart.
#[inline(always)]
fn folded<S: Simd>(v: Vec3x8<S>, fold: Fold) -> [f32; 4] {
    let (x, y, z) = (v.x.split(), v.y.split(), v.z.split());
    let (x, y, z) = (fold.of(x.0, x.1), fold.of(y.0, y.1), fold.of(z.0, z.1));
    let xy = fold.of(x.unzip_low(y), x.unzip_high(y));
    let z = fold.of(z.unzip_low(z), z.unzip_high(z));
    *fold.of(xy.unzip_low(z), xy.unzip_high(z))
}
