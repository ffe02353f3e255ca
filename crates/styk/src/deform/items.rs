//! Vertices, edges or faces, in the median order of the leaf slots of a tree.

use crate::bvh::implicit::{Key, median_order};
use crate::math::Vec3;
use crate::math::simd::{LANES, narrow};

/// The origin is chosen from a sample of this many points.
const SAMPLE: usize = 16;

/// Vertices in single precision, less an origin, with a lane of padding.
pub(super) type Rows = [[f32; 4]];

pub(super) fn rows(vertices: &[[f64; 3]], origin: Vec3) -> Vec<[f32; 4]> {
    let padded = |[x, y, z]: [f32; 3]| [x, y, z, 0.0];
    vertices.iter().map(|&vertex| padded(narrow(Vec3::from(vertex) - origin))).collect()
}

/// The median of a sample of the faces' corners, which a stray vertex does not move.
pub(super) fn origin(vertices: &[[f64; 3]], faces: &[[u32; 3]]) -> Vec3 {
    let sample = faces.iter().step_by(faces.len().div_ceil(SAMPLE) | 1);
    let corners = Vec::from_iter(sample.map(|face| vertices[face[0] as usize]));
    Vec3::from_array([0, 1, 2].map(|axis| {
        let mut values = Vec::from_iter(corners.iter().map(|corner| corner[axis]));
        *values.select_nth_unstable_by(corners.len() / 2, f64::total_cmp).1
    }))
}

/// Items of one to three corners each. Slot 8i + j is lane j of leaf i.
#[derive(Default)]
pub(super) struct Items {
    /// The vertex at each corner of each leaf. Lanes that are not in use repeat the last item.
    corners: Vec<[u32; LANES]>,
    pub arity: usize,
    /// By slot, the item's place in the list that it came from.
    pub numbers: Vec<u32>,
}

impl Items {
    pub fn in_median_order<const N: usize>(list: &[[u32; N]], rows: &Rows) -> Self {
        let key = |(item, number): (&[u32; N], u32)| {
            let corners = item.iter().map(|&vertex| &rows[vertex as usize]);
            Key::new(corners.fold([0.0; 3], |[x, y, z], row| [x + row[0], y + row[1], z + row[2]]), number)
        };
        let numbers = median_order(list.iter().zip(0..).map(key).collect(), true);
        let mut corners = vec![[0; LANES]; N * numbers.len().div_ceil(LANES)];
        for (corners, leaf) in corners.as_chunks_mut::<N>().0.iter_mut().zip(numbers.chunks(LANES)) {
            for lane in 0..LANES {
                let item = list[leaf[lane.min(leaf.len() - 1)] as usize];
                (0..N).for_each(|corner| corners[corner][lane] = item[corner]);
            }
        }
        Self { corners, arity: N, numbers }
    }

    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    /// The vertices at one corner of a leaf's items. Corners past the last repeat it.
    #[inline(always)]
    pub fn lanes(&self, leaf: usize, corner: usize) -> &[u32; LANES] {
        &self.corners[leaf * self.arity + corner.min(self.arity - 1)]
    }

    #[inline(always)]
    pub fn vertex(&self, slot: u32, corner: usize) -> u32 {
        self.lanes(slot as usize / LANES, corner)[slot as usize % LANES]
    }

    /// The vertices of an item that has three corners.
    #[inline(always)]
    pub fn triangle(&self, slot: u32) -> [u32; 3] {
        let ([a, b, c], lane) = (&self.corners.as_chunks().0[slot as usize / LANES], slot as usize % LANES);
        [a[lane], b[lane], c[lane]]
    }
}
