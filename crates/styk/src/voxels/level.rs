//! Whether the cells in a small region are level ground, a word of 4 × 4 × 4 cells at a time.

use super::Voxels;
use super::brick::LAYERS;
use super::parts::cell_at;
use crate::math::{Aabb, Vec3};

/// A region with more cells to a side is not looked at.
const MOST_CELLS: f64 = 24.0;

pub(crate) enum Ground {
    Empty,
    /// Within the region, the cells are a half-space.
    Level(Level),
    Uneven,
}

/// The faces of one layer of cells.
#[derive(Clone, Copy)]
pub(crate) struct Level {
    axis: usize,
    /// 1 if they face up the axis, else 0.
    side: usize,
    layer: i32,
}

impl Voxels {
    pub(crate) fn ground_in(&self, region: &Aabb) -> Ground {
        let (low, high) = (region.low / self.size, region.high / self.size);
        let is_small = (high - low).cmplt(Vec3::splat(MOST_CELLS)).all();
        if !is_small || low.abs().max_element() > 1e9 {
            return Ground::Uneven;
        }
        let (first, last) = (cell_at(low), cell_at(high));
        // Bit i is the layer i cells on from the start of the first word.
        let layers = |axis: usize| ((2u32 << (last[axis] - first[axis])) - 1) << (first[axis] & 3);
        let (wanted, mut filled, mut count) = ([layers(0), layers(1), layers(2)], [0u32; 3], 0);
        let words = |axis: usize| {
            (first[axis] >> 2..(last[axis] >> 2) + 1).zip((0..).step_by(4)).map(move |(word, shift)| {
                let taken =
                    |layer: usize| LAYERS[axis][layer] * u64::from(wanted[axis] >> shift >> layer & 1);
                (4 * word, shift, taken(0) | taken(1) | taken(2) | taken(3))
            })
        };
        for (z, z_shift, in_z) in words(2) {
            for (y, y_shift, in_y) in words(1) {
                for (x, x_shift, in_x) in words(0) {
                    let Ok(brick) = self.tree.find([x, y, z]) else { continue };
                    let word = self.tree.bricks[brick].word([x, y, z]) & in_x & in_y & in_z;
                    count += word.count_ones();
                    for (axis, shift) in [(0, x_shift), (1, y_shift), (2, z_shift)] {
                        let has = |layer: usize| u32::from(word & LAYERS[axis][layer] != 0) << layer;
                        filled[axis] |= (has(0) | has(1) | has(2) | has(3)) << shift;
                    }
                }
            }
        }
        if count == 0 {
            return Ground::Empty;
        }
        let span = |axis: usize| filled[axis].ilog2() + 1 - filled[axis].trailing_zeros();
        let mut short = (0..3).filter(|&axis| filled[axis] != wanted[axis]);
        let (Some(axis), None, true) = (short.next(), short.next(), count == span(0) * span(1) * span(2))
        else {
            return Ground::Uneven;
        };
        let thickness = span(axis) as i32;
        if filled[axis].trailing_zeros() == wanted[axis].trailing_zeros() {
            Ground::Level(Level { axis, side: 1, layer: first[axis] + thickness - 1 })
        } else if filled[axis].ilog2() == wanted[axis].ilog2() {
            Ground::Level(Level { axis, side: 0, layer: last[axis] - thickness + 1 })
        } else {
            Ground::Uneven
        }
    }

    /// The point of the faces' plane that is nearest to another, and their normal.
    #[inline]
    pub(crate) fn plane_of(&self, Level { axis, side, layer }: Level, mut point: Vec3) -> (Vec3, Vec3) {
        point[axis] = (f64::from(layer) + side as f64) * self.size;
        (point, Vec3::AXES[axis] * [-1.0, 1.0][side] + Vec3::ZERO)
    }

    /// The part that has a point of those faces, and the number of that triangle among its own.
    #[inline]
    pub(crate) fn face_at(&self, Level { axis, side, layer }: Level, point: Vec3) -> Option<(u32, usize)> {
        let (place, [u, v]) = (point / self.size, [(axis + 1) % 3, (axis + 2) % 3]);
        let mut cell = cell_at(place);
        cell[axis] = layer;
        let half = usize::from(place[u] - f64::from(cell[u]) < place[v] - f64::from(cell[v]));
        Some((self.part_at(cell)?, 4 * axis + 2 * side + half))
    }
}
