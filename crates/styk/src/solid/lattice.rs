//! The signs of a closed solid at the points of a lattice, one bit each.
//!
//! No triangle is nearer to a point than its distance, so a lattice point that is nearer has its sign.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Solid;
use super::crossings::AxisRay;
use crate::math::predicates::orient3d;
use crate::math::{Aabb, Vec3, max, rounding};

const POINTS_PER_TRIANGLE: usize = 64;
const MOST_POINTS: usize = 1 << 26;

/// A mesh whose triangles' boxes cover more rows than this on average gets no lattice.
const ROWS_PER_TRIANGLE: usize = 32;

/// A lattice is built once a solid has had one query for so many of its triangles, which cost about a quarter as much.
const TRIANGLES_PER_QUERY: usize = 8;

#[derive(Default)]
pub(super) struct LazyLattice {
    queries: AtomicUsize,
    built: OnceLock<Option<Lattice>>,
}

impl LazyLattice {
    #[inline]
    pub fn get(&self, solid: &Solid) -> Option<&Lattice> {
        let is_due = || {
            TRIANGLES_PER_QUERY * self.queries.fetch_add(1, Ordering::Relaxed) > solid.surface.triangles.len()
        };
        self.built
            .get()
            .or_else(|| is_due().then(|| self.built.get_or_init(|| Lattice::new(solid))))?
            .as_ref()
    }

    pub fn memory_bytes(&self) -> usize {
        self.built.get().and_then(Option::as_ref).map_or(0, |lattice| size_of_val(&lattice.inside[..]))
    }
}

pub(super) struct Lattice {
    first: Vec3,
    step: f64,
    counts: [usize; 3],
    /// How much too great a computed distance can be.
    error: f64,
    inside: Vec<u64>,
}

impl Lattice {
    pub fn new(solid: &Solid) -> Option<Self> {
        let (extent, triangles) = (&solid.surface.extent, solid.surface.triangles.len());
        let (size, points) =
            (extent.half * 2.0, triangles.saturating_mul(POINTS_PER_TRIANGLE).min(MOST_POINTS));
        // A flat or thin box counts as thicker, which bounds the number of points.
        let volume = size.max(Vec3::splat(size.max_element() / 16.0)).element_product();
        let (step, error) =
            (libm::cbrt(volume / points as f64), solid.face_error() + 4.0 * rounding(extent.reach));
        if !solid.is_closed() || step <= error {
            return None;
        }
        let counts = (size / step).to_array().map(|steps| steps as usize + 1);
        let first = extent.center - extent.half + 0.5 * step;
        let inside = vec![0; counts.iter().product::<usize>().div_ceil(64)];
        let mut lattice = Self { first, step, counts, error, inside };
        for row in lattice.crossings(solid)?.chunk_by(|a, b| a.0 == b.0) {
            let (mut winding, mut start) = (row.iter().map(|crossing| crossing.2).sum::<i32>(), 0);
            for &(row, end, weight) in row {
                if solid.clearance(winding.into()) > 0.0 {
                    lattice.fill(row + start, row + end);
                }
                (winding, start) = (winding - weight, end);
            }
        }
        Some(lattice)
    }

    /// The sign at the lattice point nearest to a point, and a computed distance from the triangles
    /// above which the point shares it.
    #[inline]
    pub fn sign_near(&self, point: Vec3) -> (f64, f64) {
        let index = self.nearest(point);
        let (at, gap) = (self.row(index) + index[0], self.point(index).distance(point) + self.error);
        (1.0 - 2.0 * (self.inside[at / 64] >> (at % 64) & 1) as f64, gap + 2.0 * rounding(gap))
    }

    /// Marks the points from one to before another as inside, a word at a time.
    fn fill(&mut self, mut from: usize, to: usize) {
        while from < to {
            let count = (to - from).min(64 - from % 64);
            self.inside[from / 64] |= u64::MAX >> (64 - count) << (from % 64);
            from += count;
        }
    }

    /// Where rows along x cross triangles, sorted: the row, how many of its points come first, the weight.
    fn crossings(&self, solid: &Solid) -> Option<Vec<(usize, usize, i32)>> {
        let (mut crossings, mut budget) = (Vec::new(), ROWS_PER_TRIANGLE * solid.interior.weights.len());
        for (triangle, &weight) in (0..).zip(&solid.interior.weights) {
            let corners = solid.surface.triangle(triangle);
            let bounds = Aabb::of(corners);
            let (low, high) = (self.nearest(bounds.low), self.nearest(bounds.high));
            budget = budget.checked_sub((high[1] - low[1] + 1) * (high[2] - low[2] + 1))?;
            let spanned = |axis: usize| {
                let span = bounds.low[axis]..=bounds.high[axis];
                (low[axis]..=high[axis]).filter(move |&steps| span.contains(&self.point([steps; 3])[axis]))
            };
            for (j, k) in spanned(2).flat_map(|k| spanned(1).map(move |j| (j, k))) {
                let ([a, b, c], side) =
                    (corners, AxisRay::new(self.point([0, j, k]), 0, 1.0).passage(corners));
                if side != 0 {
                    let is_past = |&i: &usize| orient3d(a, b, c, self.point([i, j, k])) != -side;
                    let end = (low[0]..=high[0]).find(is_past).unwrap_or(high[0] + 1);
                    crossings.push((self.row([0, j, k]), end, i32::from(side * weight)));
                }
            }
        }
        crossings.sort_unstable();
        Some(crossings)
    }

    #[inline(always)]
    fn nearest(&self, point: Vec3) -> [usize; 3] {
        let steps = ((point - self.first) / self.step).to_array();
        [0, 1, 2].map(|axis| (max(steps[axis] + 0.5, 0.0) as usize).min(self.counts[axis] - 1))
    }

    #[inline(always)]
    fn point(&self, index: [usize; 3]) -> Vec3 {
        self.first + Vec3::from(index.map(|steps| steps as f64)) * self.step
    }

    #[inline(always)]
    fn row(&self, [_, j, k]: [usize; 3]) -> usize {
        (k * self.counts[1] + j) * self.counts[0]
    }
}
