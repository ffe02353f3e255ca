//! Median order: an order of the leaf slots in which the items under one node are near each other.
//!
//! It splits the items at the median of their widest axis, down to single leaves. Each split is a bucket partition,
//! since a selection by comparisons mispredicts most of its branches.

use std::hint::{black_box, select_unpredictable};

use fearless_simd::i32x8;

use crate::bvh::PARALLEL_ITEMS;
use crate::math::simd::*;

/// Up to this many keys are sorted by rank. More are partitioned by buckets.
const RANKED: usize = 64;

/// The axis for more than [`RANKED`] keys is chosen from a sample of this size.
const SAMPLE: usize = 32;

const MOST_BUCKETS: usize = 256;
const KEYS_PER_BUCKET: usize = 4;

/// An item's centre, at any one scale, and in the last lane the bits of its number.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub struct Key([f32; 4]);

impl Key {
    #[inline(always)]
    pub fn new([x, y, z]: [f32; 3], number: u32) -> Self {
        Self([x, y, z, f32::from_bits(number)])
    }
}

/// Writes the keys' numbers to `slots`, which start at slot `start` of the tree, the first of a leaf.
///
/// A split is at the slot with the most trailing zeros, the boundary between the highest subtrees. The order is the
/// same on any number of threads.
pub fn order_slots(keys: &mut [Key], spare: &mut [Key], slots: &mut [u32], start: usize, parallel: bool) {
    debug_assert!(keys.len() == spare.len() && keys.len() == slots.len() && start.is_multiple_of(LANES));
    if keys.len() <= LANES {
        return slots.iter_mut().zip(keys).for_each(|(slot, key)| *slot = key.0[3].to_bits());
    }
    let last = start + keys.len() - 1;
    let cut = (last & (usize::MAX << (start ^ last).ilog2())) - start;
    vectorized!(simd => match keys.len() {
        ..=16 => rank::<_, 2>(simd, keys, spare),
        17..=32 => rank::<_, 4>(simd, keys, spare),
        33..=RANKED => rank::<_, { RANKED / LANES }>(simd, keys, spare),
        _ => partition(simd, keys, spare, slots, cut),
    });
    let parallel = parallel && keys.len() >= PARALLEL_ITEMS;
    let ((keys, spare), slots) = ((spare.split_at_mut(cut), keys.split_at_mut(cut)), slots.split_at_mut(cut));
    let mut before = || order_slots(keys.0, spare.0, slots.0, start, parallel);
    let mut after = || order_slots(keys.1, spare.1, slots.1, start + cut, parallel);
    if parallel {
        rayon::join(before, after);
    } else {
        before();
        after();
    }
}

/// The numbers of the keys in median order, for a whole tree.
pub fn median_order(mut keys: Vec<Key>, parallel: bool) -> Vec<u32> {
    let (mut spare, mut slots) = (vec![Key::default(); keys.len()], vec![0; keys.len()]);
    order_slots(&mut keys, &mut spare, &mut slots, 0, parallel);
    slots
}

/// The widest axis of every `step`th key, with the least coordinate and the width along it.
#[inline(always)]
fn widest<S: Simd>(simd: S, keys: &[Key], step: usize) -> (usize, f32, f32) {
    let first = f32x4::simd_from(simd, keys[0].0);
    let (mut low, mut high, mut at) = (first, first, step);
    while let Some(key) = keys.get(at) {
        let center = f32x4::simd_from(simd, key.0);
        (low, high, at) = (low.min(center), high.max(center), at + step);
    }
    // Otherwise the compiler takes the vectors apart inside the loop.
    let (low, high) = black_box((low, high));
    let widths = [high[0] - low[0], high[1] - low[1], high[2] - low[2]];
    let of_two = usize::from(widths[1] > widths[0]);
    let axis = select_unpredictable(widths[2] > widths[of_two], 2, of_two);
    // Which zero is the lesser depends on the instruction set.
    (axis, low[axis] + 0.0, widths[axis].abs())
}

/// Sorts up to `ROWS` vectors of keys along their widest axis.
#[inline(always)]
fn rank<S: Simd, const ROWS: usize>(simd: S, keys: &[Key], sorted: &mut [Key]) {
    let (axis, low, _) = widest(simd, keys, 1);
    // The low bits hold the key's place, so no two are equal.
    let mut rows = [[0; LANES]; ROWS];
    for (at, (value, key)) in rows.as_flattened_mut().iter_mut().zip(keys).enumerate() {
        *value = (key.0[axis] - low).to_bits() as i32 & -(RANKED as i32) | at as i32;
    }
    let mut ranks = [i32x8::splat(simd, 0); ROWS];
    for &value in &rows.as_flattened()[..keys.len()] {
        for row in 0..ROWS {
            ranks[row] -= i32x8::simd_from(simd, rows[row]).simd_gt(value).to_vector();
        }
    }
    for row in 0..ROWS {
        rows[row] = *ranks[row];
    }
    for (&rank, key) in rows.as_flattened().iter().zip(keys) {
        sorted[rank as usize] = *key;
    }
}

/// Puts the `cut` lowest keys along the widest axis first. Only the bucket at the cut needs comparisons.
#[inline(always)]
fn partition<S: Simd>(simd: S, keys: &[Key], parted: &mut [Key], buckets: &mut [u32], cut: usize) {
    /// Adding it leaves a small number, rounded, in the low bits.
    const TO_INTEGER: f32 = (1 << 23) as f32;
    let (axis, low, width) = widest(simd, keys, keys.len().div_ceil(SAMPLE) | 1);
    let count = (keys.len() / KEYS_PER_BUCKET).min(MOST_BUCKETS);
    let (last, mut sizes) = ((count - 1) as f32, [0u32; MOST_BUCKETS]);
    let scale = last / width;
    for (bucket, key) in buckets.iter_mut().zip(keys) {
        let place = (key.0[axis] - low) * scale;
        let place = if place > 0.0 { place } else { 0.0 };
        *bucket = (if place < last { place } else { last } + TO_INTEGER).to_bits();
    }
    for &bucket in &*buckets {
        sizes[bucket as usize % MOST_BUCKETS] += 1;
    }
    let (mut at_cut, mut first) = (0, 0);
    while first + sizes[at_cut] as usize <= cut {
        (at_cut, first) = (at_cut + 1, first + sizes[at_cut] as usize);
    }
    // Three runs are written much faster than one for each bucket.
    let (mut below, mut above, mut middle) = (0, first + sizes[at_cut] as usize, first);
    let at_cut = TO_INTEGER.to_bits() + at_cut as u32;
    for (&bucket, key) in buckets.iter().zip(keys) {
        let (is_below, is_above) = (bucket < at_cut, bucket > at_cut);
        parted[select_unpredictable(is_below, below, select_unpredictable(is_above, above, middle))] = *key;
        below += usize::from(is_below);
        above += usize::from(is_above);
        middle += usize::from(bucket == at_cut);
    }
    if first < cut {
        parted[first..middle].select_nth_unstable_by(cut - first, |a, b| a.0[axis].total_cmp(&b.0[axis]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Random;

    /// On a line the best order is the sorted one, up to the order within a leaf.
    #[test]
    fn points_on_a_line_fill_the_leaves_in_order_despite_ties_and_an_outlier() {
        let mut random = Random::new(1);
        for (count, values) in [(0, 1), (9, 9), (33, 50), (65, 1), (700, 5), (1000, 5000), (9000, 5000)] {
            let mut places = Vec::from_iter((0..count).map(|_| random.below(values) as f32 - 3.0));
            places.iter_mut().take(1).for_each(|place| *place = 1e30);
            let mut keys = Vec::from_iter(places.iter().zip(0..).map(|(&y, at)| Key::new([1.0, y, 0.0], at)));
            let mut slots = vec![0; count];
            order_slots(&mut keys, &mut vec![Key::default(); count], &mut slots, 3 * LANES, true);
            let mut ordered = Vec::from_iter(slots.iter().map(|&number| places[number as usize]));
            ordered.chunks_mut(LANES).for_each(|leaf| leaf.sort_by(f32::total_cmp));
            slots.sort_unstable();
            assert!(slots.into_iter().eq(0..count as u32));
            // A sample may see only ties, and then no axis is the widest.
            assert!(values <= 5 || ordered.is_sorted(), "{count} points");
        }
    }
}
