//! Aligned boxes in single precision: one alone, or the eight of a node.

use crate::math::simd::*;

/// An empty box runs from this down to its negative. It is beyond every box, and differences stay finite.
pub const EMPTY: f32 = 1e38;

#[derive(Clone, Copy)]
pub struct AabbF32<const D: usize> {
    pub low: [f32; D],
    pub high: [f32; D],
}

impl<const D: usize> AabbF32<D> {
    pub const EMPTY: Self = Self { low: [EMPTY; D], high: [-EMPTY; D] };
}

/// Eight boxes, each with `W` words of flags. A lane of a leaf is an item. A lane of any other node holds the
/// union of the boxes and of the flags of a node below.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Node<const D: usize = 3, const W: usize = 0> {
    pub low: [[f32; LANES]; D],
    pub high: [[f32; LANES]; D],
    pub flags: [[u32; LANES]; W],
}

impl<const D: usize, const W: usize> Node<D, W> {
    pub const EMPTY: Self =
        Self { low: [[EMPTY; LANES]; D], high: [[-EMPTY; LANES]; D], flags: [[0; LANES]; W] };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> AabbF32<D> {
        let mut aabb = AabbF32::EMPTY;
        for axis in 0..D {
            (aabb.low[axis], aabb.high[axis]) = (self.low[axis][lane], self.high[axis][lane]);
        }
        aabb
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, aabb: &AabbF32<D>, flags: [u32; W]) {
        for axis in 0..D {
            // A NaN would fail every comparison, and so hide what is under it.
            debug_assert!(aabb.low[axis].abs() <= EMPTY && aabb.high[axis].abs() <= EMPTY);
            (self.low[axis][lane], self.high[axis][lane]) = (aabb.low[axis], aabb.high[axis]);
        }
        for word in 0..W {
            self.flags[word][lane] = flags[word];
        }
    }

    /// Writes the union of all lanes to a lane of `parent`, and gives its box.
    #[inline(always)]
    pub(super) fn bound_in<S: Simd>(&self, simd: S, parent: &mut Self, lane: usize) -> AabbF32<D> {
        let (mut aabb, mut flags) = (AabbF32::EMPTY, [0; W]);
        for axis in 0..D {
            aabb.low[axis] = f32x8::simd_from(simd, self.low[axis]).reduce_min();
            aabb.high[axis] = f32x8::simd_from(simd, self.high[axis]).reduce_max();
        }
        for word in 0..W {
            flags[word] = self.flags[word].iter().fold(0, |all, own| all | own);
        }
        parent.set(lane, &aabb, flags);
        aabb
    }
}

impl Node {
    /// The low and the high corners.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> [Vec3x8<S>; 2] {
        [PointLanes(self.low).load(simd), PointLanes(self.high).load(simd)]
    }

    #[inline(always)]
    pub fn store<S: Simd>([low, high]: [Vec3x8<S>; 2]) -> Self {
        Self { low: PointLanes::store(low).0, high: PointLanes::store(high).0, flags: [] }
    }
}
