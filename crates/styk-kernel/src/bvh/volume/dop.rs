//! Discrete oriented polytopes: slabs along fixed directions.
//!
//! A turned polytope is re-projected onto the fixed directions (Zachmann, "Rapid Collision Detection
//! by Dynamically Aligned DOP-Trees", 1998): a direction that is a sum of three face normals with
//! weights that are not negative has at most that sum of the faces' heights.

use super::family::filled;
use super::{AlignedLanes, Block, Cuboid, Family, Frame, Runs, Test};
use crate::math::Vec3;
use crate::math::simd::*;

const AXES: [[i8; 3]; 3] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const EDGES: [[i8; 3]; 6] = [[1, 1, 0], [1, -1, 0], [1, 0, 1], [1, 0, -1], [0, 1, 1], [0, 1, -1]];
const CORNERS: [[i8; 3]; 4] = [[1, 1, 1], [1, 1, -1], [1, -1, 1], [1, -1, -1]];

/// The directions of 7, 9 or 13 slabs, the axes first, and then zeros.
pub const fn dop_directions(slabs: usize) -> [[i8; 3]; 13] {
    let (mut directions, mut slab) = ([[0; 3]; 13], 0);
    while slab < slabs {
        directions[slab] = match slab {
            0..3 => AXES[slab],
            3..9 if slabs != 7 => EDGES[slab - 3],
            _ => CORNERS[slab + 4 - slabs],
        };
        slab += 1;
    }
    directions
}

/// Polytopes of `N` slabs: the heights along each direction, then along its opposite. Directions have
/// whole coordinates, so heights are plain sums.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct DopLanes<const N: usize>([[[f32; LANES]; N]; 2]);

impl<const N: usize> Default for DopLanes<N> {
    fn default() -> Self {
        Self([[[0.0; LANES]; N]; 2])
    }
}

/// One slab of a tree in terms of the other tree's faces.
#[derive(Clone, Copy)]
struct Blend {
    /// The side and the slab of each face. The opposite direction takes the other sides.
    faces: [(u8, u8); 3],
    weights: [f32; 3],
    /// The height of the other tree's origin.
    shift: f32,
    per_length: f32,
}

pub struct DopView<const N: usize> {
    frame: Frame,
    blends: [Blend; N],
}

impl<const N: usize> From<Frame> for DopView<N> {
    fn from(frame: Frame) -> Self {
        let pose = frame.widened();
        let blends = std::array::from_fn(|slab| {
            let direction = Vec3::from(DopLanes::<N>::DIRECTIONS[slab].map(f64::from));
            let (faces, weights) = DopLanes::<N>::blend(pose.unrotate(direction));
            let (shift, per_length) = (pose.translation.dot(direction), direction.length_recip());
            Blend {
                faces,
                weights: narrow(weights.into()),
                shift: shift as f32,
                per_length: per_length as f32,
            }
        });
        Self { frame, blends }
    }
}

impl<const N: usize> DopLanes<N> {
    const DIRECTIONS: [[i8; 3]; 13] = dop_directions(N);

    /// The face whose normal is (x, y, z), at 13 + 9x + 3y + z.
    const FACES: [(u8, u8); 27] = {
        let (mut faces, mut slab) = ([(0, 0); 27], 0);
        while slab < N {
            let [x, y, z] = Self::DIRECTIONS[slab];
            faces[(13 + 9 * x + 3 * y + z) as usize] = (0, slab as u8);
            faces[(13 - 9 * x - 3 * y - z) as usize] = (1, slab as u8);
            slab += 1;
        }
        faces
    };

    /// The three normals about `direction`, and their weights in it.
    fn blend(direction: Vec3) -> ([(u8, u8); 3], [f64; 3]) {
        let mut parts = [0, 1, 2].map(|axis| {
            (direction[axis].abs(), [9, 3, 1][axis] * if direction[axis] < 0.0 { -1i8 } else { 1 })
        });
        parts.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let [(a, i), (b, j), (c, k)] = parts;
        let (normals, weights) = match N {
            7 => ([i, j, i + j + k], [a - c, b - c, c]),
            9 if a >= b + c => ([i, i + j, i + k], [a - (b + c), b, c]),
            9 => ([i + j, i + k, j + k], [a + b - c, a - b + c, b + c - a].map(|twice| 0.5 * twice)),
            _ => ([i, i + j, i + j + k], [a - b, b - c, c]),
        };
        (normals.map(|normal| Self::FACES[(13 + normal) as usize]), weights)
    }

    #[inline(always)]
    fn heights<S: Simd>(simd: S, points: &[PointLanes]) -> [[f32; N]; 2] {
        let mut heights = [[0.0; N]; 2];
        for slab in 0..N {
            let direction = Vec3x8::splat(simd, Self::DIRECTIONS[slab].map(f32::from));
            let first = points[0].load(simd).dot(direction);
            let (mut low, mut high) = (first, first);
            for lanes in &points[1..] {
                let height = lanes.load(simd).dot(direction);
                (low, high) = (low.min(height), high.max(height));
            }
            (heights[0][slab], heights[1][slab]) = (high.reduce_max(), -low.reduce_min());
        }
        heights
    }

    fn include(&mut self, lane: usize, points: &[PointLanes]) {
        let heights = vectorized!(simd => Self::heights(simd, points));
        for (row, height) in self.0.as_flattened_mut().iter_mut().zip(heights.as_flattened()) {
            row[lane] = row[lane].max(*height);
        }
    }

    #[inline(always)]
    fn aligned(&self) -> AlignedLanes {
        let [high, low] = &self.0;
        let (mut low, high) = ([low[0], low[1], low[2]], [high[0], high[1], high[2]]);
        for value in low.as_flattened_mut() {
            *value = -*value;
        }
        AlignedLanes::from_corners(PointLanes(low), PointLanes(high))
    }
}

impl<const N: usize> Block for DopLanes<N> {
    #[inline(always)]
    fn girth(&self, lane: usize) -> f32 {
        (0..3).map(|axis| self.0[0][axis][lane % LANES] + self.0[1][axis][lane % LANES]).sum()
    }
}

impl<const N: usize> Family for DopLanes<N> {
    const MERGES: bool = true;

    type View = DopView<N>;

    fn fit(&mut self, runs: &Runs, _: f32) {
        for (lane, points) in filled(runs) {
            self.0.as_flattened_mut().iter_mut().for_each(|row| row[lane] = f32::NEG_INFINITY);
            self.include(lane, points);
        }
    }

    fn merge(&mut self, lane: usize, children: &Self, lanes: LaneSet) {
        for (row, below) in self.0.as_flattened_mut().iter_mut().zip(children.0.as_flattened()) {
            row[lane] = lanes.fold(f32::NEG_INFINITY, |highest, child| highest.max(below[child]));
        }
    }

    fn grow(&mut self, lane: usize, points: &[PointLanes], _: f32) {
        self.include(lane, points);
    }

    #[inline(always)]
    fn cuboid(&self, lane: usize) -> Cuboid {
        let ([high, low], lane) = (&self.0, lane % LANES);
        let low = [-low[0][lane], -low[1][lane], -low[2][lane]];
        Cuboid::between(low, [high[0][lane], high[1][lane], high[2][lane]])
    }

    /// Gaps along fixed directions fall short of a distance by up to a fifth, so a distance also takes
    /// the bound of the first three slabs as a box.
    #[inline(always)]
    fn bounds<S: Simd, const DISTANCE: bool>(
        &self,
        simd: S,
        (other, lane): (&Self, usize),
        view: &DopView<N>,
        test: &Test,
    ) -> f32x8<S> {
        let mut bounds = match DISTANCE {
            true => self.aligned().bounds_to::<S, true>(simd, &other.cuboid(lane), &view.frame, test),
            false => f32x8::splat(simd, f32::MIN),
        };
        for (slab, blend) in view.blends.iter().enumerate() {
            let (mut high, mut negated_low) = (blend.shift, -blend.shift);
            for ((side, face), weight) in blend.faces.into_iter().zip(blend.weights) {
                let (side, face) = (usize::from(side) % 2, usize::from(face));
                high += weight * other.0[side][face][lane % LANES];
                negated_low += weight * other.0[1 - side][face][lane % LANES];
            }
            let above = f32x8::simd_from(simd, self.0[0][slab]) + negated_low;
            let below = f32x8::simd_from(simd, self.0[1][slab]) + high;
            bounds = bounds.max(above.min(below) * -blend.per_length);
        }
        bounds
    }
}
