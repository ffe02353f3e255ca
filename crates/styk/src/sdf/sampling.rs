//! Works out a grid's samples. Blocks of them are halved down to 4³, and each keeps only the features that can be
//! nearest in it. A sample is then the least of a few distances, in doubles.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::candidates::{Candidates, Marked, Octants};
use super::domain::Domain;
use super::features::Features;
use super::grid::{Grid, HALF_DIAGONAL, NEAR_HOLE};
use super::options::Progress;
use crate::math::simd::*;
use crate::math::{Triple, Vec3};
use crate::primitive::ClosestPoint;
use crate::primitive::point_triangle_lanes::PointTriangles;
use crate::solid::{Solid, nearest};

/// Samples along the side of the smallest block, and of one that a thread takes whole.
const LEAF: usize = 4;
const TASK: usize = 16;

/// A smallest block with more candidates asks the mesh's tree for each sample. That bounds its work.
const MOST_CANDIDATES: usize = 2048;

/// So many samples of a row are checked for a hole at once.
const RUN: usize = 8;

/// The share of the progress that the distances stand for. The rest is for their signs.
const DISTANCES: f64 = 0.9;

pub(super) fn samples(grid: &Grid, solid: Solid, domain: &Domain, progress: Progress) -> Vec<u32> {
    let [width, height, depth] = grid.counts;
    let count = width * height * depth;
    let words: Vec<_> = (0..count).into_par_iter().map(|_| AtomicU32::new(0)).collect();
    let sampling = Sampling { grid, solid, domain, words: &words, done: 0.into(), progress };
    // Listing a triangle's features takes about as long as asking the tree for a sample.
    if solid.surface.triangles.len() < count {
        let features = Features::new(solid.surface, domain);
        let side = width.max(height).max(depth).next_power_of_two().max(TASK);
        sampling.fill(&features, Block { first: [0; 3], side }, features.all());
    } else {
        (0..count)
            .into_par_iter()
            .for_each(|at| sampling.ask([at % width, at / width % height, at / width / height]));
    }
    let mut words = Vec::from_iter(words.into_iter().map(AtomicU32::into_inner));
    words.par_chunks_mut(width).enumerate().for_each(|(row, words)| {
        sign_row(solid, domain, grid.step, |x| grid.point([x, row % height, row / height]), words);
    });
    progress(1.0);
    words
}

/// A cube of samples, of which some may be past the grid's end.
#[derive(Clone, Copy)]
struct Block {
    first: [usize; 3],
    side: usize,
}

impl Block {
    #[inline(always)]
    fn octant(self, octant: usize) -> Self {
        let (side, [x, y, z]) = (self.side / 2, self.first);
        Self {
            first: [x + side * (octant & 1), y + side * (octant >> 1 & 1), z + side * (octant >> 2)],
            side,
        }
    }
}

struct Sampling<'a> {
    grid: &'a Grid,
    solid: Solid<'a>,
    domain: &'a Domain,
    /// Unsigned distances. Each is written once.
    words: &'a [AtomicU32],
    done: AtomicUsize,
    progress: Progress<'a>,
}

impl Sampling<'_> {
    /// `numbers` holds the block's candidates.
    fn fill(&self, features: &Features, block: Block, numbers: Vec<u32>) {
        if block.side == LEAF && numbers.len() > MOST_CANDIDATES {
            return (0..64).for_each(|at| self.ask(block.octant(at / 8).octant(at % 8).first));
        }
        let (step, side) = (self.grid.step, block.side as f64);
        let center = self.grid.point(block.first) + 0.5 * (side - 1.0) * step;
        let octants = Octants { center, offset: 0.25 * side * step, half: (0.25 * side - 0.5) * step };
        let candidates = Candidates::among(&numbers, features, octants, self.domain.slack);
        drop(numbers);
        let fill = |octant: usize| {
            if self.grid.has(block.octant(octant).first) {
                self.fill(features, block.octant(octant), candidates.of_octant(octant));
            }
        };
        match block.side {
            LEAF => self.measure(block, &candidates.cover(features, usize::MAX).unwrap_or_default()),
            ..=TASK => (0..8).for_each(fill),
            _ => (0..8).into_par_iter().for_each(fill),
        }
        if block.side == TASK {
            let count = (0..3).map(|axis| TASK.min(self.grid.counts[axis] - block.first[axis])).product();
            let done = self.done.fetch_add(count, Relaxed) + count;
            (self.progress)(DISTANCES * done as f64 / self.words.len() as f64);
        }
    }

    /// Measures each octant's eight samples against its triangles.
    fn measure(&self, block: Block, triangles: &[Marked]) {
        let (first, step) = (self.grid.point(block.first), self.grid.step);
        let distances = vectorized!(simd => {
            let mut least = [[f64x4::splat(simd, f64::INFINITY); 2]; 8];
            let (x, y) = (f64x4::simd_from(simd, [0.0, 1.0, 0.0, 1.0]), f64x4::simd_from(simd, [0.0, 0.0, 1.0, 1.0]));
            let square = Triple::new(x * step, y * step, f64x4::splat(simd, 0.0));
            for &(number, octants) in triangles {
                let [a, b, c] = self.solid.surface.triangle(number);
                let [a, b, c] = [self.domain.in_units(a), self.domain.in_units(b), self.domain.in_units(c)];
                let (e, f, square) = (splat(simd, b - a), splat(simd, c - a), square + splat(simd, first - a));
                for octant in LaneSet(octants.into()) {
                    let [x, y, z] = Block { first: [0; 3], ..block }.octant(octant).first;
                    for layer in 0..2 {
                        let shift = Vec3::new(x as f64, y as f64, (z + layer) as f64) * step;
                        let point = square + splat(simd, shift);
                        let (offset, _, slivers) = PointTriangles { e, f, point }.offsets();
                        let squared = match slivers.to_bitmask() {
                            0 => offset.dot(offset),
                            _ => to_sliver(Quad::store(point), [Vec3::ZERO, b - a, c - a]).simd_into(simd),
                        };
                        least[octant][layer] = least[octant][layer].min(squared);
                    }
                }
            }
            let mut distances = [[[0.0; 4]; 2]; 8];
            for at in 0..16 {
                distances[at / 2][at % 2] = *least[at / 2][at % 2].sqrt();
            }
            distances
        });
        let [width, height, _] = self.grid.counts;
        let is_whole = self.grid.has(block.first.map(|steps| steps + LEAF - 1));
        for (octant, distances) in distances.iter().enumerate() {
            for (at, &distance) in distances.as_flattened().iter().enumerate() {
                let steps @ [x, y, z] = block.octant(octant).octant(at).first;
                if is_whole || self.grid.has(steps) {
                    self.words[x + width * (y + height * z)].store((distance as f32).to_bits(), Relaxed);
                }
            }
        }
    }

    fn ask(&self, steps @ [x, y, z]: [usize; 3]) {
        let [width, height, _] = self.grid.counts;
        if self.grid.has(steps) {
            let (foot, _) =
                nearest(self.solid.surface, self.domain.in_mesh(self.grid.point(steps)), f64::INFINITY);
            let distance = (foot.distance / self.domain.scale) as f32;
            self.words[x + width * (y + height * z)].store(distance.to_bits(), Relaxed);
        }
    }
}

/// The squared distances from four points.
#[cold]
fn to_sliver(points: Quad, corners: [Vec3; 3]) -> [f64; 4] {
    [0, 1, 2, 3].map(|lane| ClosestPoint::on_triangle(points.get(lane), corners).distance).map(|x| x * x)
}

/// Gives a row's distances their signs. Two neighbours whose distances sum to over a step have no triangle between
/// them, so only the samples past the surface ask the solid.
fn sign_row(solid: Solid, domain: &Domain, step: f64, point: impl Fn(usize) -> Vec3, words: &mut [u32]) {
    // A ball of this radius about a sample holds every cell that has that corner.
    let radius = 2.0 * (HALF_DIAGONAL * step + domain.slack);
    let is_continuous = |point, radius| solid.is_continuous(domain.in_mesh(point), radius * domain.scale);
    let apart = (1.001 * step + 8.0 * domain.slack) as f32;
    let (mut last, mut sign) = (f32::NEG_INFINITY, 0.0);
    for (first, run) in (0..).step_by(RUN).zip(words.chunks_mut(RUN)) {
        let reach = 0.5 * (RUN - 1) as f64 * step;
        let is_clear = is_continuous(point(first) + Vec3::X * reach, radius + reach);
        for (x, word) in (first..).zip(run) {
            let distance = f32::from_bits(*word);
            if !(is_clear || is_continuous(point(x), radius)) {
                (*word, last) = (NEAR_HOLE, f32::NEG_INFINITY);
                continue;
            }
            if last + distance <= apart || sign == 0.0 {
                sign = solid.sign(domain.in_mesh(point(x))) as f32;
            }
            (*word, last) = ((sign * distance).to_bits(), distance);
        }
    }
}
