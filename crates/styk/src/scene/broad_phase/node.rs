//! Eight boxes in single precision, with their groups.
//!
//! A coordinate x is kept as `x - origin`, rounded to nearest. That map never reverses an order, so boxes
//! that overlap still do without any slack, and only a tie leaves doubt. Lengths do need [`SLACK`].

use crate::math::simd::*;
use crate::scene::Groups;
use crate::scene::bounds::Aabb;

/// A kept coordinate is off by at most ε/2 of itself. This covers two of them, and the sums that use them.
pub(super) const SLACK: f32 = 4.0 * f32::EPSILON;

/// An empty box runs backwards from here. It is beyond every box, and differences stay finite.
pub(super) const EMPTY: f32 = 1e38;

pub(super) type Box32<const D: usize> = Aabb<f32, D>;

impl<const D: usize> Box32<D> {
    pub const EMPTY: Self = Self { low: [EMPTY; D], high: [-EMPTY; D] };

    #[inline(always)]
    pub fn narrowed(aabb: &Aabb<f64, D>, origin: &[f64; D]) -> Self {
        let mut narrow = Self::EMPTY;
        for axis in 0..D {
            narrow.low[axis] = (aabb.low[axis] - origin[axis]) as f32;
            narrow.high[axis] = (aabb.high[axis] - origin[axis]) as f32;
        }
        narrow
    }

    /// A box that holds every box that narrows to this one.
    #[inline(always)]
    pub fn widened(&self, origin: &[f64; D]) -> Aabb<f64, D> {
        let error = |x: f32| x.abs() * SLACK + f32::MIN_POSITIVE;
        let mut wide = Aabb { low: *origin, high: *origin };
        for axis in 0..D {
            wide.low[axis] += f64::from(self.low[axis] - error(self.low[axis]));
            wide.high[axis] += f64::from(self.high[axis] + error(self.high[axis]));
        }
        wide
    }

    /// Grown on every side by a share of its longest edge.
    #[inline(always)]
    pub fn grown(mut self, share: f32) -> Self {
        let mut longest: f32 = 0.0;
        for axis in 0..D {
            longest = longest.max(self.high[axis] - self.low[axis]);
        }
        for axis in 0..D {
            self.low[axis] -= share * longest;
            self.high[axis] += share * longest;
        }
        self
    }
}

/// What a leaf needs of a body, in half a cache line: two corners, each with the bits of one side of the groups.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Item {
    low: [f32; 4],
    high: [f32; 4],
}

impl Item {
    pub const EMPTY: Self = Self { low: [EMPTY, EMPTY, EMPTY, 0.0], high: [-EMPTY, -EMPTY, -EMPTY, 0.0] };

    #[inline(always)]
    pub fn set_box<const D: usize>(&mut self, aabb: &Box32<D>) {
        self.low[..D].copy_from_slice(&aabb.low);
        self.high[..D].copy_from_slice(&aabb.high);
    }

    pub fn set_groups(&mut self, groups: Groups) {
        (self.low[3], self.high[3]) = (f32::from_bits(groups.member_of), f32::from_bits(groups.mask));
    }

    #[inline(always)]
    pub fn groups(&self) -> Groups {
        Groups::new(self.low[3].to_bits(), self.high[3].to_bits())
    }

    /// In the plane the third coordinate is that of an empty box, 0.
    #[inline(always)]
    pub fn twice_center(&self) -> [f32; 3] {
        [self.low[0] + self.high[0], self.low[1] + self.high[1], self.low[2] + self.high[2]]
    }
}

/// A lane of a leaf is a body. A lane of any other node is the union of a node below.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Node<const D: usize> {
    pub low: [[f32; LANES]; D],
    pub high: [[f32; LANES]; D],
    pub member_of: [u32; LANES],
    pub mask: [u32; LANES],
}

impl<const D: usize> Node<D> {
    pub const EMPTY: Self = Self {
        low: [[EMPTY; LANES]; D],
        high: [[-EMPTY; LANES]; D],
        member_of: [0; LANES],
        mask: [0; LANES],
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Box32<D> {
        let mut aabb = Box32::EMPTY;
        for axis in 0..D {
            (aabb.low[axis], aabb.high[axis]) = (self.low[axis][lane], self.high[axis][lane]);
        }
        aabb
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, aabb: &Box32<D>, groups: Groups) {
        for axis in 0..D {
            (self.low[axis][lane], self.high[axis][lane]) = (aabb.low[axis], aabb.high[axis]);
        }
        (self.member_of[lane], self.mask[lane]) = (groups.member_of, groups.mask);
    }

    #[inline(always)]
    pub fn set_all<S: Simd>(&mut self, simd: S, items: [&Item; LANES]) {
        let (low, member_of) = Vec3x8::of_full_rows(
            simd,
            #[inline(always)]
            |lane| items[lane].low,
        );
        let (high, mask) = Vec3x8::of_full_rows(
            simd,
            #[inline(always)]
            |lane| items[lane].high,
        );
        self.low.copy_from_slice(&PointLanes::store(low).0[..D]);
        self.high.copy_from_slice(&PointLanes::store(high).0[..D]);
        (self.member_of, self.mask) = (*member_of.to_bits(), *mask.to_bits());
    }

    /// The lanes that reach out of `home`. Empty ones never do.
    #[inline(always)]
    pub fn beyond<S: Simd>(&self, simd: S, home: &Box32<D>) -> LaneSet {
        let mut beyond = fearless_simd::mask32x8::splat(simd, false);
        for axis in 0..D {
            beyond |= f32x8::simd_from(simd, self.low[axis]).simd_lt(home.low[axis])
                | f32x8::simd_from(simd, self.high[axis]).simd_gt(home.high[axis]);
        }
        LaneSet::of(beyond)
    }

    #[inline(always)]
    pub fn bounds<S: Simd>(&self, simd: S) -> Box32<D> {
        let mut aabb = Box32::EMPTY;
        for axis in 0..D {
            aabb.low[axis] = f32x8::simd_from(simd, self.low[axis]).reduce_min();
            aabb.high[axis] = f32x8::simd_from(simd, self.high[axis]).reduce_max();
        }
        aabb
    }

    #[inline(always)]
    pub fn groups(&self) -> Groups {
        let mut groups = Groups::NONE;
        for lane in 0..LANES {
            groups = Groups::new(groups.member_of | self.member_of[lane], groups.mask | self.mask[lane]);
        }
        groups
    }
}
