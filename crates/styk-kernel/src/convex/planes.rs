//! A solid hull as the planes of its faces, four to a vector, for rays and for points inside it.

use super::polytope::Polytope;
use crate::math::simd::*;
use crate::math::{PARALLEL, Vec3};

/// With more faces than this, a search by the support function is as quick.
const MOST_FACES: usize = 512;

pub struct FacePlanes {
    /// Normals and offsets. The last face fills any lanes that are left.
    blocks: Vec<(Quad, [f64; 4])>,
    last: u32,
}

impl FacePlanes {
    pub(super) fn new(polytope: &Polytope) -> Option<Self> {
        let count = polytope.face_count();
        (polytope.dimension() == 3 && count <= MOST_FACES).then_some(())?;
        let block = |first: usize| {
            let faces = [0, 1, 2, 3].map(|lane| (first + lane).min(count - 1) as u32);
            let offset =
                |face| polytope.face_normal(face).dot(polytope.vertices()[polytope.face(face)[0] as usize]);
            (Quad::new(&faces.map(|face| polytope.face_normal(face))), faces.map(offset))
        };
        Some(Self { blocks: (0..count).step_by(4).map(block).collect(), last: count as u32 - 1 })
    }

    /// The face that a point is highest over, and that height.
    pub fn highest(&self, point: Vec3) -> (u32, f64) {
        vectorized!(simd => {
            let mut best = Greatest::new(simd);
            for (normals, offsets) in &self.blocks {
                best.offer(normals.load(simd).dot(splat(simd, point)) - f64x4::simd_from(simd, *offsets));
            }
            best.finish(self.last)
        })
    }

    /// For the line `anchor + s × direction`: the stretch of it that is behind all planes once they are raised by
    /// `slack`, and the face at its start. A face that the line runs along within the slack is thus not that face.
    pub fn clip(&self, anchor: Vec3, direction: Vec3, slack: f64) -> ([f64; 2], u32) {
        vectorized!(simd => {
            let (low, high) = (f64x4::splat(simd, f64::NEG_INFINITY), f64x4::splat(simd, f64::INFINITY));
            let (mut enter, mut exit) = (Greatest::new(simd), high);
            for (normals, offsets) in &self.blocks {
                let normals = normals.load(simd);
                let heights = normals.dot(splat(simd, anchor)) - f64x4::simd_from(simd, *offsets);
                let slopes = normals.dot(splat(simd, direction));
                let (falls, crossings) = (slopes.simd_lt(-PARALLEL), (heights - slack) / -slopes);
                enter.offer(falls.select(crossings, low));
                let level = heights.simd_gt(slack).select(low, high);
                exit = exit.min(slopes.simd_gt(PARALLEL).select(crossings, falls.select(high, level)));
            }
            let (face, enter) = enter.finish(self.last);
            ([enter, exit.reduce_min() + 0.0], face)
        })
    }
}

/// The greatest value in each lane so far, and the first face that had it.
struct Greatest<S: Simd> {
    values: f64x4<S>,
    faces: f64x4<S>,
    next: f64x4<S>,
}

impl<S: Simd> Greatest<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let faces = f64x4::simd_from(simd, [0.0, 1.0, 2.0, 3.0]);
        Self { values: f64x4::splat(simd, f64::NEG_INFINITY), faces, next: faces }
    }

    #[inline(always)]
    fn offer(&mut self, values: f64x4<S>) {
        self.faces = values.simd_gt(self.values).select(self.next, self.faces);
        self.values = self.values.max(values);
        self.next += 4.0;
    }

    #[inline(always)]
    fn finish(self, last: u32) -> (u32, f64) {
        let (value, lane) = highest_lane(self.values);
        ((self.faces[lane] as u32).min(last), value + 0.0)
    }
}
