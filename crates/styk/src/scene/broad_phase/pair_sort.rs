//! Sorts pairs of bodies in linear time, by a radix sort that passes through main memory once.
//!
//! As it is found, a pair is packed into 31 bits and put in the bucket of its lower body. A bucket fits the L1
//! cache. A counting sort then groups its pairs by lower body, and each small group is sorted by rank.

use fearless_simd::i32x8;

use crate::math::simd::*;

/// The bits that one pass sorts by. A bucket takes 2 to this power lower bodies, if 31 bits leave room.
const DIGIT: u32 = 9;

/// If a lower body has more pairs than this, its bucket is sorted by digits alone.
const RANKED: usize = 40;

/// Up to this many pairs, comparing is quicker than counting.
const FEW: usize = 64;

#[derive(Default)]
pub(super) struct PairSort {
    /// An entry holds the lower body's place in the bucket in its high bits, and the higher body in the rest.
    buckets: Vec<Vec<u32>>,
    used: usize,
    place_bits: u32,
    body_bits: u32,
    spare: Vec<u32>,
}

impl PairSort {
    /// Empties them, for pairs of numbers below `bodies`.
    pub fn reset(&mut self, bodies: usize) {
        self.body_bits = bodies.next_power_of_two().ilog2();
        self.place_bits = DIGIT.min(i32::BITS - 1 - self.body_bits).min(self.body_bits);
        self.used = bodies.div_ceil(1 << self.place_bits);
        self.buckets.resize_with(self.buckets.len().max(self.used), Vec::new);
        self.buckets[..self.used].iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub fn extend(&mut self, pairs: impl Iterator<Item = (u32, u32)>) {
        let (buckets, place_bits, body_bits) = (&mut self.buckets[..], self.place_bits, self.body_bits);
        for (a, b) in pairs {
            let (lower, higher) = (a.min(b), a.max(b));
            debug_assert!(higher >> body_bits == 0 && place_bits + body_bits < i32::BITS);
            buckets[(lower >> place_bits) as usize]
                .push((lower & ((1 << place_bits) - 1)) << body_bits | higher);
        }
    }

    /// Replaces `pairs` by these, in order, with each number's entry in `names`.
    pub fn list<T: Copy>(&mut self, names: &[T], pairs: &mut Vec<[T; 2]>) {
        let (buckets, bits) = (&mut self.buckets[..self.used], self.body_bits);
        pairs.clear();
        pairs.reserve(buckets.iter().map(Vec::len).sum());
        for (bucket, lower) in buckets.iter_mut().zip(names.chunks(1 << self.place_bits)) {
            sort(bucket, bits, &mut self.spare);
            let named = move |&entry: &u32| {
                [lower[(entry >> bits) as usize], names[(entry & ((1 << bits) - 1)) as usize]]
            };
            pairs.extend(bucket.iter().map(named));
        }
    }
}

fn sort(bucket: &mut [u32], body_bits: u32, spare: &mut Vec<u32>) {
    if bucket.len() <= FEW {
        return bucket.sort_unstable();
    }
    // The rank sort reads past both ends, so they are padded with entries that are in order.
    spare.clear();
    spare.resize(RANKED + bucket.len(), 0);
    spare.resize(spare.len() + RANKED + LANES, i32::MAX as u32);
    vectorized!(simd => {
        let (runs, sorted) = (sizes(bucket, body_bits), &mut spare[RANKED..][..bucket.len()]);
        let longest = runs.iter().fold(0, |longest, &size| size.max(longest)) as usize;
        if longest <= RANKED {
            counting_sort(bucket, body_bits, runs, sorted);
            rank(simd, spare, longest, bucket);
        } else {
            for shift in (0..body_bits).step_by(DIGIT as usize) {
                counting_sort(bucket, shift, sizes(bucket, shift), sorted);
                bucket.copy_from_slice(sorted);
            }
            counting_sort(bucket, body_bits, runs, sorted);
            bucket.copy_from_slice(sorted);
        }
    })
}

/// How many entries have each value of the digit above `shift`.
#[inline(always)]
fn sizes(entries: &[u32], shift: u32) -> [u32; 1 << DIGIT] {
    let mut sizes = [0; 1 << DIGIT];
    for &entry in entries {
        sizes[(entry >> shift) as usize % (1 << DIGIT)] += 1;
    }
    sizes
}

/// A stable sort by the digit above `shift`, from its [`sizes`].
#[inline(always)]
fn counting_sort(entries: &[u32], shift: u32, mut ends: [u32; 1 << DIGIT], sorted: &mut [u32]) {
    let mut total = 0;
    for end in &mut ends {
        total += std::mem::replace(end, total);
    }
    for &entry in entries {
        let end = &mut ends[(entry >> shift) as usize % (1 << DIGIT)];
        (sorted[*end as usize], *end) = (entry, *end + 1);
    }
}

/// Sorts entries that are out of order only with others less than `reach` places away.
#[inline(always)]
fn rank<S: Simd>(simd: S, runs: &[u32], reach: usize, sorted: &mut [u32]) {
    for first in (0..sorted.len()).step_by(LANES) {
        let around: &[u32; 2 * RANKED + LANES] = runs[first..].first_chunk().expect("padding");
        let own: i32x8<S> = u32x8::from_slice(simd, &around[RANKED..][..LANES]).bitcast();
        let mut moves = i32x8::splat(simd, 0);
        for step in 1..reach.min(RANKED) {
            let before: i32x8<S> = u32x8::from_slice(simd, &around[RANKED - step..][..LANES]).bitcast();
            let after: i32x8<S> = u32x8::from_slice(simd, &around[RANKED + step..][..LANES]).bitcast();
            moves += before.simd_gt(own).to_vector() - after.simd_lt(own).to_vector();
        }
        for lane in 0..LANES.min(sorted.len() - first) {
            sorted[(first + lane).wrapping_add_signed(moves[lane] as isize)] = around[RANKED + lane];
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::math::Random;

    #[test]
    fn pairs_come_out_sorted_however_many_bodies_and_partners_there_are() {
        let (mut random, mut buckets, mut listed) = (Random::new(1), PairSort::default(), Vec::new());
        for bodies in [2_usize, 20, 513, 40_000, (1 << 22) + 1, 300] {
            let names = Vec::from_iter(0..bodies as u32);
            for partners in [1, 4, RANKED, RANKED + 1, 200] {
                let mut pairs = BTreeSet::new();
                for lower in (0..bodies.min(60)).chain(bodies.saturating_sub(60)..bodies) {
                    let mut higher = || (lower + 1 + random.below(bodies - lower - 1)) as u32;
                    pairs.extend((0..partners).map(|_| [lower as u32, higher()]));
                }
                pairs.retain(|pair| pair[1] < bodies as u32);
                let mut shuffled = Vec::from_iter(pairs.iter().map(|&[a, b]| (b, a)));
                shuffled.sort_by_cached_key(|_| random.bits());
                buckets.reset(bodies);
                buckets.extend(shuffled.into_iter());
                buckets.list(&names, &mut listed);
                assert!(listed.iter().eq(&pairs), "{bodies} bodies, {partners} partners");
            }
        }
    }
}
