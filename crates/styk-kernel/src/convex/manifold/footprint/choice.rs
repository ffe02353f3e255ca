//! Four of the eight corners that stand for all, each taken for what it adds to those before. No lane leaves its vector.

use fearless_simd::mask32x8;

use super::super::Tolerance;
use super::super::choice::TOUCHING_TILT;
use super::sides::{Corners, greatest_of};
use crate::math::max;
use crate::math::simd::*;

/// The bits of a score that count, so that noise seldom chooses between equals.
const SCORE: u32 = 0x7fff_e000;

/// The first four lanes of each set, in three bits each. The last fills any places that are left.
static LISTS: [u16; 256] = {
    let (mut lists, mut at) = ([0; 256], 4);
    while at < 1024 {
        let (set, place) = (at / 4, at % 4);
        let (mut rest, mut skipped) = (set as u32, 0);
        while skipped < place && rest & (rest - 1) != 0 {
            (rest, skipped) = (rest & (rest - 1), skipped + 1);
        }
        lists[set] |= (rest.trailing_zeros() << (3 * place)) as u16;
        at += 1;
    }
    lists
};

/// The gap up to which a point counts as touching.
#[inline(always)]
pub(super) fn touching(tolerance: Tolerance, size: f64) -> f32 {
    max(max(tolerance.depths, tolerance.touching), f64::from(TOUCHING_TILT) * 0.5 * size) as f32
}

struct Choice<'c, S: Simd> {
    corners: &'c Corners<S>,
    /// The number of the lane, and the top bit if it touches.
    tags: u32x8<S>,
    chosen: mask32x8<S>,
}

impl<S: Simd> Choice<'_, S> {
    /// Takes the best of some corners, if there are any, and gives its place and whether there were.
    #[inline(always)]
    fn take(&mut self, among: mask32x8<S>, scores: f32x8<S>) -> ([f32x8<S>; 2], mask32x8<S>) {
        let keys = among.select(scores.to_bits() & SCORE | self.tags, u32x8::splat(scores.simd, 0));
        let best = greatest_of(keys);
        self.chosen |= among & keys.simd_eq(best);
        ([permuted(self.corners.x, best), permuted(self.corners.y, best)], !best.simd_eq(0))
    }
}

/// The lanes of the chosen corners, twice over, and how many they are. The first is the outermost of the deepest.
/// Touching ones go before the rest, and one that is `near` to the hull of those before adds nothing.
#[inline(always)]
pub(super) fn choose<S: Simd>(
    corners: &Corners<S>,
    middle: [f32x8<S>; 2],
    is_contact: mask32x8<S>,
    [is_deepest, touches]: [mask32x8<S>; 2],
    near: f32x8<S>,
) -> (u32x8<S>, usize) {
    let simd = near.simd;
    let lanes = u32x8::simd_from(simd, LANE_NUMBERS) | 8;
    let mut choice = Choice {
        corners,
        tags: touches.select(lanes | 1 << 31, lanes),
        chosen: mask32x8::splat(simd, false),
    };
    let (x, y) = (corners.x - middle[0], corners.y - middle[1]);
    let (first, _) = choice.take(is_deepest, x * x + y * y);

    let (x, y) = (corners.x - first[0], corners.y - first[1]);
    let (squared, near_squared) = (x * x + y * y, near * near);
    let is_other = is_contact & squared.simd_gt(near_squared);
    let (second, _) = choice.take(is_other, squared);

    // Twice the areas of the triangles with the sides.
    let (line_x, line_y) = (second[0] - first[0], second[1] - first[1]);
    let (beside, least) = (line_x * y - line_y * x, near_squared * (line_x * line_x + line_y * line_y));
    let is_aside = is_other & (beside * beside).simd_gt(least);
    let (third, has_area) = choice.take(is_aside, beside);

    // The three triangles about a point cover the kept one, and twice what the point adds.
    let (arm_x, arm_y) = (third[0] - first[0], third[1] - first[1]);
    let (whole, before) = (line_x * arm_y - line_y * arm_x, x * arm_y - y * arm_x);
    let gain = beside.abs() + before.abs() + (whole - beside - before).abs() - whole.abs();
    let adds_area =
        has_area & (gain * gain).simd_gt(least.max(near_squared * (arm_x * arm_x + arm_y * arm_y)) * 4.0);
    // In a thin overlap the first can lie midway, and then a corner behind it adds length but no area.
    let taken = has_area.select((line_x * arm_x + line_y * arm_y).min(0.0), f32x8::splat(simd, 0.0));
    let behind = taken - (line_x * x + line_y * y);
    let adds_length = (behind * behind.abs()).simd_gt(least);
    choice.take(is_other & (adds_area | adds_length), has_area.select(gain, behind));

    let set = choice.chosen.to_bitmask() as u8;
    let list = u32x8::splat(simd, LISTS[usize::from(set)].into());
    (list >> u32x8::simd_from(simd, [0, 3, 6, 9, 0, 3, 6, 9]), set.count_ones() as usize)
}
