//! The sides of two faces in one plane, four of each: where they enter the other face, and what lies near a point.

use fearless_simd::mask32x8;

use crate::convex::Feature;
use crate::math::Vec2;
use crate::math::simd::*;

/// The lanes of the next corner of the same face, and of the same corner of the other.
const NEXT: [u32; LANES] = [1, 2, 3, 0, 5, 6, 7, 4];
const ACROSS: [u32; LANES] = [4, 5, 6, 7, 0, 1, 2, 3];

/// Those of the opposite corner, and of the other in each pair.
const OPPOSITE: [u32; LANES] = [2, 3, 0, 1, 6, 7, 4, 5];
const BESIDE: [u32; LANES] = [1, 0, 3, 2, 5, 4, 7, 6];

/// The first lane of the same face, and of the other.
const OWN: [u32; LANES] = [0, 0, 0, 0, 4, 4, 4, 4];
const OTHER: [u32; LANES] = [4, 4, 4, 4, 0, 0, 0, 0];

/// A tag on a lesser one could make it subnormal, which is slow to multiply.
const LEAST_SHARE: f32 = 1e-20;

/// Farther than any place.
const FAR: f32 = 1e30;

#[inline(always)]
fn moved<S: Simd>(values: f32x8<S>, lanes: [u32; LANES]) -> f32x8<S> {
    permuted(values, lanes.simd_into(values.simd))
}

#[inline(always)]
fn moved_bits<S: Simd>(values: u32x8<S>, lanes: [u32; LANES]) -> u32x8<S> {
    moved(f32x8::from_bits(values), lanes).to_bits()
}

/// The lanes that are so many after the first of a face.
#[inline(always)]
const fn after([a, b, c, d, e, f, g, h]: [u32; LANES], by: u32) -> [u32; LANES] {
    [a + by, b + by, c + by, d + by, e + by, f + by, g + by, h + by]
}

/// Finite values with a number below 4 in their low bits.
#[inline(always)]
fn tagged<S: Simd>(values: f32x8<S>, number: u32) -> f32x8<S> {
    f32x8::from_bits(values.to_bits() & !3 | number)
}

/// The least value in all lanes. The bits of `mask` are those of its lane.
#[inline(always)]
pub(super) fn least_of<S: Simd>(values: f32x8<S>, mask: u32) -> f32x8<S> {
    let keys =
        f32x8::from_bits(values.to_bits() & !mask | u32x8::simd_from(values.simd, LANE_NUMBERS) & mask);
    let keys = keys.min(moved(keys, ACROSS));
    let keys = keys.min(moved(keys, OPPOSITE));
    keys.min(moved(keys, BESIDE))
}

/// The greatest value in all lanes.
#[inline(always)]
pub(super) fn greatest_of<S: Simd>(keys: u32x8<S>) -> u32x8<S> {
    let keys = keys.max(moved_bits(keys, ACROSS));
    let keys = keys.max(moved_bits(keys, OPPOSITE));
    keys.max(moved_bits(keys, BESIDE))
}

#[inline(always)]
fn total_of<S: Simd>(values: f32x8<S>) -> f32x8<S> {
    let values = values + moved(values, ACROSS);
    let values = values + moved(values, OPPOSITE);
    values + moved(values, BESIDE)
}

/// Each starts at a corner, and runs counter-clockwise. One of a triangle's has no length.
pub(super) struct Sides<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
    run: [f32x8<S>; 2],
    has_length: mask32x8<S>,
    lengths: f32x8<S>,
    /// The inward unit normal, and its product with the corner. All is far inside a side of no length.
    lines: [f32x8<S>; 3],
}

/// The corners of the overlap. Lanes that have none are at the origin.
pub(super) struct Corners<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub is_found: mask32x8<S>,
    /// How far along its side each is. If that is not zero, its low bits number the side that it crosses.
    shares: f32x8<S>,
}

/// As in a [`Footprint`](super::Footprint).
pub(super) struct Names {
    pub digests: [u32; LANES],
    pub features: [[u32; LANES]; 3],
}

impl<S: Simd> Corners<S> {
    #[inline(always)]
    pub fn middle(&self) -> [f32x8<S>; 2] {
        let share = 1.0 / self.is_found.to_bitmask().count_ones() as f32;
        [total_of(self.x) * share, total_of(self.y) * share]
    }
}

impl<S: Simd> Sides<S> {
    #[inline(always)]
    pub fn new(x: f32x8<S>, y: f32x8<S>) -> Self {
        let run = [moved(x, NEXT) - x, moved(y, NEXT) - y];
        let squared = run[0] * run[0] + run[1] * run[1];
        let (has_length, far) = (squared.simd_gt(0.0), f32x8::splat(x.simd, FAR));
        let lengths = has_length.select(squared.sqrt(), far);
        let (inward_x, inward_y) = (-run[1] / lengths, run[0] / lengths);
        let lines = [inward_x, inward_y, has_length.select(inward_x * x + inward_y * y, -far)];
        Self { x, y, run, has_length, lengths, lines }
    }

    #[inline(always)]
    pub fn shortest(&self) -> f32x8<S> {
        least_of(self.lengths, 0)
    }

    /// Whether each face has three sides or more, and none so short that rounding could turn it far.
    #[inline(always)]
    pub fn are_resolved(&self, slack: f32) -> bool {
        let sides = self.has_length.to_bitmask();
        ((sides & 15).count_ones() >= 3)
            & ((sides >> 4).count_ones() >= 3)
            & self.lengths.simd_gt(8.0 * slack).all_true()
    }

    /// How far a point is inside both faces.
    #[inline(always)]
    pub fn room(&self, [x, y]: [f32x8<S>; 2]) -> f32 {
        (self.lines[0] * x + self.lines[1] * y - self.lines[2]).reduce_min()
    }

    /// Where each side starts to be inside the other face, grown by `slack`, as by Liang and Barsky.
    #[inline(always)]
    pub fn entries(&self, slack: f32) -> Corners<S> {
        let (x, y, [run_x, run_y], simd) = (self.x, self.y, self.run, self.x.simd);
        let levels = run_x * y - run_y * x - (run_x.abs() + run_y.abs()) * slack;
        let (zero, one) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 1.0));
        let (mut enter, mut leave) = (zero, one);
        for side in 0..4 {
            let window = after(OTHER, side);
            let at_from = moved(run_x, window) * y - moved(run_y, window) * x - moved(levels, window);
            let at_to = moved(at_from, NEXT);
            // If both ends are outside, this is below 0 or above 1.
            let share = at_from / (at_from - at_to);
            enter = enter.max(at_from.simd_lt(0.0).select(tagged(share.max(LEAST_SHARE), side), zero));
            leave = leave.min(at_to.simd_lt(0.0).select(share, one));
        }
        let is_found = enter.simd_le(leave) & self.has_length;
        let (x, y) = (is_found.select(x + run_x * enter, zero), is_found.select(y + run_y * enter, zero));
        Corners { x, y, is_found, shares: enter }
    }

    /// The slope of the plane that the features at one corner span. a's face is level, and b's has the slope `lean`.
    #[inline(always)]
    pub fn slope_of_axis(&self, corners: &Corners<S>, lean: [f32x8<S>; 2], lane: u32x8<S>) -> Vec2 {
        let ([run_x, run_y], simd) = (self.run, self.x.simd);
        let (is_a, zero) = (u32x8::simd_from(simd, OWN).simd_eq(0), f32x8::splat(simd, 0.0));
        let crossed = corners.shares.to_bits() & 3 | u32x8::simd_from(simd, OTHER);
        let rise = is_a.select(zero, run_x * lean[0] + run_y * lean[1]);
        let [other_x, other_y, other_rise] =
            [permuted(run_x, crossed), permuted(run_y, crossed), permuted(rise, crossed)];
        let (area, is_vertex) = (run_x * other_y - run_y * other_x, corners.shares.simd_eq(0.0));
        let x = is_vertex.select(is_a.select(lean[0], zero), (other_y * rise - run_y * other_rise) / area);
        let y = is_vertex.select(is_a.select(lean[1], zero), (run_x * other_rise - other_x * rise) / area);
        Vec2::new(permuted(x, lane)[0].into(), permuted(y, lane)[0].into())
    }

    /// The features of fewest corners that are `near` to four points, which are given once for each face. `None` if two
    /// of the first `len` have the same, or if the slack has let one stray past a sharp corner.
    #[inline(always)]
    pub fn names(
        &self,
        [x, y]: [f32x8<S>; 2],
        (numbers, [a, b]): (u32x8<S>, [u32; 2]),
        [near, slack]: [f32x8<S>; 2],
        len: usize,
    ) -> Option<Names> {
        let (simd, far) = (x.simd, f32x8::splat(x.simd, f32::MAX));
        let (mut to_corner, mut to_side, mut to_second) = (far, far, far);
        for at in 0..4 {
            let own = after(OWN, at);
            let (along_x, along_y) = (x - moved(self.x, own), y - moved(self.y, own));
            to_corner = to_corner.min(tagged(along_x * along_x + along_y * along_y, at));
            let inside =
                moved(self.lines[0], own) * x + moved(self.lines[1], own) * y - moved(self.lines[2], own);
            let inside = tagged(inside.abs(), at);
            to_second = to_second.min(to_side.max(inside));
            to_side = to_side.min(inside);
        }
        let is_stray = to_second.simd_le(slack * 2.0) & to_corner.simd_gt(slack * slack * 16.0);
        let (is_vertex, is_side) = (to_corner.simd_le(near * near), to_side.simd_lt(near));
        let (is_edge, zero) = (is_side & !is_vertex, u32x8::splat(simd, 0));
        let lanes = is_vertex.select(to_corner, to_side).to_bits() & 3 | u32x8::simd_from(simd, OWN);
        let from = permuted(f32x8::from_bits(numbers), lanes).to_bits();
        let to = permuted(f32x8::from_bits(moved_bits(numbers, NEXT)), lanes).to_bits();
        let faces = u32x4::splat(simd, a).combine(u32x4::splat(simd, b));
        let firsts = is_vertex.select(from, is_side.select(from.min(to), faces));
        let seconds = is_edge.select(from.max(to), zero);
        let dimensions = is_vertex.select(zero, is_side.select(zero + 1, zero + 2));
        let digests = firsts * Feature::DIGEST[0] + seconds + dimensions * Feature::DIGEST[1];

        let both = digests + moved_bits(digests, ACROSS) * 0x2545_f491;
        // Each point against the next, and against the one after that.
        let is_next = both.simd_eq(moved_bits(both, NEXT)).to_bitmask();
        let is_opposite = both.simd_eq(moved_bits(both, OPPOSITE)).to_bitmask();
        let among = [0, 0, 0x01, 0x13, 0x3f][len.min(4)];
        ((is_next & 15 | is_opposite << 4) & among | is_stray.to_bitmask() == 0)
            .then_some(Names { digests: *digests, features: [*dimensions, *firsts, *seconds] })
    }
}
