//! The triangles of each leaf, in lanes.

use rayon::prelude::*;

use super::map_range;
use crate::bvh::{PARALLEL_ITEMS, Points};
use crate::math::prefetch;
use crate::math::simd::*;

#[derive(Clone)]
pub(crate) struct Leaves {
    /// In the tree's coordinates. Lanes that are not in use repeat the last.
    pub(super) corners: Vec<[PointLanes; 3]>,
    numbers: Vec<[u32; LANES]>,
}

impl Leaves {
    /// `local` has the vertices in the tree's coordinates.
    pub(super) fn new(
        numbers: Vec<[u32; LANES]>,
        triangles: &[[u32; 3]],
        local: &[[f32; 4]],
        threaded: bool,
    ) -> Self {
        let corners = map_range(numbers.len(), threaded, |leaf| {
            let [a, b, c] = &corner_vertices(&numbers[leaf], triangles);
            vectorized!(simd => [gathered(simd, a, local), gathered(simd, b, local), gathered(simd, c, local)])
        });
        Self { corners, numbers }
    }

    pub(super) fn points(&self) -> Points<'_> {
        Points { lanes: self.corners.as_flattened(), per_leaf: 3 }
    }

    /// The vertex at each corner of each leaf.
    pub(super) fn corner_vertices(&self, triangles: &[[u32; 3]]) -> impl Iterator<Item = [[u32; LANES]; 3]> {
        self.numbers.iter().map(|numbers| corner_vertices(numbers, triangles))
    }

    /// Takes the corners from `local`, by the numbers that [`Self::corner_vertices`] gave.
    pub(super) fn gather(&mut self, vertices: &[[[u32; LANES]; 3]], local: &[[f32; 4]], threaded: bool) {
        let (corners, vertices) = (self.corners.as_flattened_mut(), vertices.as_flattened());
        let gather = |(corners, vertices): (&mut [PointLanes], &[[u32; LANES]])| {
            vectorized!(wide simd => for (points, vertices) in corners.iter_mut().zip(vertices) {
                *points = gathered(simd, vertices, local);
            })
        };
        if threaded {
            const JOB: usize = 3 * PARALLEL_ITEMS / LANES;
            corners.par_chunks_mut(JOB).zip(vertices.par_chunks(JOB)).for_each(gather);
        } else {
            gather((corners, vertices));
        }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, leaf: usize) -> [Vec3x8<S>; 3] {
        PointLanes::load_three(&self.corners[leaf], simd)
    }

    #[inline(always)]
    pub fn prefetch(&self, leaf: usize) {
        prefetch(&self.corners[leaf]);
        prefetch(&self.numbers[leaf]);
    }

    /// The corners and the numbers of a leaf's triangles.
    #[inline(always)]
    pub fn get(&self, leaf: usize) -> (&[PointLanes; 3], &[u32; LANES]) {
        (&self.corners[leaf], &self.numbers[leaf])
    }

    /// The number of the triangle in a lane.
    #[inline(always)]
    pub fn number(&self, leaf: usize, lane: usize) -> u32 {
        self.numbers[leaf][lane % LANES]
    }

    /// The triangles leaf by leaf, so that neighbours come together. Some come more than once.
    pub fn numbers(&self) -> &[u32] {
        self.numbers.as_flattened()
    }

    pub fn memory_bytes(&self) -> usize {
        self.corners.capacity() * size_of::<[PointLanes; 3]>()
            + self.numbers.capacity() * size_of::<[u32; LANES]>()
    }
}

#[inline(always)]
fn corner_vertices(numbers: &[u32; LANES], triangles: &[[u32; 3]]) -> [[u32; LANES]; 3] {
    let mut vertices = [[0; LANES]; 3];
    for lane in 0..LANES {
        [vertices[0][lane], vertices[1][lane], vertices[2][lane]] = triangles[numbers[lane] as usize];
    }
    vertices
}

#[inline(always)]
fn gathered<S: Simd>(simd: S, numbers: &[u32; LANES], rows: &[[f32; 4]]) -> PointLanes {
    PointLanes::store(transposed(simd, numbers, rows))
}

/// Eight rows of x, y, z and padding, by coordinate.
#[inline(always)]
pub(crate) fn transposed<S: Simd>(simd: S, numbers: &[u32; LANES], rows: &[[f32; 4]]) -> Vec3x8<S> {
    Vec3x8::of_rows(
        simd,
        #[inline(always)]
        |lane| rows[numbers[lane] as usize],
    )
}
