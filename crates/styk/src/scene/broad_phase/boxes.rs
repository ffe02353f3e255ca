//! The bodies' boxes in single precision, and the nodes that hold them with their groups.
//!
//! A coordinate x is stored as `x - origin`, rounded to nearest. Rounding is monotone, so boxes that overlap still
//! do without any slack, and only a tie is uncertain. Distances do need [`SLACK`].

use crate::bvh::implicit::{self, AabbF32, EMPTY};
use crate::math::simd::*;
use crate::math::{Aabb, lift};
use crate::scene::Groups;

/// A stored coordinate is off by at most ε/2 of itself. This covers two of them, and the sums that use them.
pub(super) const SLACK: f32 = 4.0 * f32::EPSILON;

/// The flags of a lane are the groups that it is a member of, and its mask.
pub(super) type Node<const D: usize> = implicit::Node<D, 2>;

#[inline(always)]
pub(super) fn narrowed<const D: usize>(aabb: &Aabb, origin: &[f64; D]) -> AabbF32<D> {
    let mut narrow = AabbF32::EMPTY;
    for axis in 0..D {
        narrow.low[axis] = (aabb.low[axis] - origin[axis]) as f32;
        narrow.high[axis] = (aabb.high[axis] - origin[axis]) as f32;
    }
    narrow
}

/// A box that holds every box that narrows to this one.
#[inline(always)]
pub(super) fn widened<const D: usize>(aabb: &AabbF32<D>, origin: &[f64; D]) -> Aabb {
    let error = |x: f32| x.abs() * SLACK + f32::MIN_POSITIVE;
    let mut wide = Aabb { low: lift(*origin), high: lift(*origin) };
    for axis in 0..D {
        wide.low[axis] += f64::from(aabb.low[axis] - error(aabb.low[axis]));
        wide.high[axis] += f64::from(aabb.high[axis] + error(aabb.high[axis]));
    }
    wide
}

/// The box grown on every side by a share of its longest edge.
#[inline(always)]
pub(super) fn fattened<const D: usize>(mut aabb: AabbF32<D>, share: f32) -> AabbF32<D> {
    let longest = (0..D).fold(0.0, |longest: f32, axis| longest.max(aabb.high[axis] - aabb.low[axis]));
    for axis in 0..D {
        aabb.low[axis] -= share * longest;
        aabb.high[axis] += share * longest;
    }
    aabb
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
    pub fn set_box<const D: usize>(&mut self, aabb: &AabbF32<D>) {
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

/// Writes eight items to the lanes of a leaf.
#[inline(always)]
pub(super) fn store_items<S: Simd, const D: usize>(simd: S, items: [&Item; LANES], leaf: &mut Node<D>) {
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
    leaf.low.copy_from_slice(&PointLanes::store(low).0[..D]);
    leaf.high.copy_from_slice(&PointLanes::store(high).0[..D]);
    leaf.flags = [*member_of.to_bits(), *mask.to_bits()];
}

/// The lanes that are not inside `aabb`. Empty ones always are inside.
#[inline(always)]
pub(super) fn outside<S: Simd, const D: usize>(simd: S, node: &Node<D>, aabb: &AabbF32<D>) -> LaneSet {
    let mut outside = fearless_simd::mask32x8::splat(simd, false);
    for axis in 0..D {
        outside |= f32x8::simd_from(simd, node.low[axis]).simd_lt(aabb.low[axis])
            | f32x8::simd_from(simd, node.high[axis]).simd_gt(aabb.high[axis]);
    }
    LaneSet::of(outside)
}
