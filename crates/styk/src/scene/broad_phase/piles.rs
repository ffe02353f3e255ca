//! Pairs of bodies, put in order in linear time and with one trip through memory.
//!
//! A pair goes to the pile of its lower body as it is found, packed into 31 bits. A pile fits the first cache.
//! Counting brings the pairs of each lower body together, and those few are ranked against each other.

use fearless_simd::i32x8;

use crate::math::simd::*;

/// The bits that one pass sorts by. A pile has a lower body for each of their values, if entries have room.
const DIGIT: u32 = 9;

/// If a lower body has more pairs than this, its pile is sorted by digits alone.
const RANKED: usize = 40;

/// Up to this many pairs, comparing is quicker than counting.
const FEW: usize = 64;

#[derive(Default)]
pub(super) struct Piles {
    /// An entry has the lower body's place in the pile, above the higher body's number.
    piles: Vec<Vec<u32>>,
    used: usize,
    place_bits: u32,
    body_bits: u32,
    spare: Vec<u32>,
}

impl Piles {
    /// Empties them, for pairs of numbers below `bodies`.
    pub fn reset(&mut self, bodies: usize) {
        self.body_bits = bodies.next_power_of_two().ilog2();
        self.place_bits = DIGIT.min(i32::BITS - 1 - self.body_bits).min(self.body_bits);
        self.used = bodies.div_ceil(1 << self.place_bits);
        self.piles.resize_with(self.piles.len().max(self.used), Vec::new);
        self.piles[..self.used].iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub fn extend(&mut self, pairs: impl Iterator<Item = (u32, u32)>) {
        let (piles, place_bits, body_bits) = (&mut self.piles[..], self.place_bits, self.body_bits);
        for (a, b) in pairs {
            let (lower, higher) = (a.min(b), a.max(b));
            piles[(lower >> place_bits) as usize]
                .push((lower & ((1 << place_bits) - 1)) << body_bits | higher);
        }
    }

    /// Replaces `pairs` by these, in order, with each number's entry in `names`.
    pub fn list<T: Copy>(&mut self, names: &[T], pairs: &mut Vec<[T; 2]>) {
        let (piles, bits) = (&mut self.piles[..self.used], self.body_bits);
        pairs.clear();
        pairs.reserve(piles.iter().map(Vec::len).sum());
        for (pile, lower) in piles.iter_mut().zip(names.chunks(1 << self.place_bits)) {
            sort(pile, bits, &mut self.spare);
            let named = move |&entry: &u32| {
                [lower[(entry >> bits) as usize], names[(entry & ((1 << bits) - 1)) as usize]]
            };
            pairs.extend(pile.iter().map(named));
        }
    }
}

fn sort(pile: &mut [u32], body_bits: u32, spare: &mut Vec<u32>) {
    if pile.len() <= FEW {
        return pile.sort_unstable();
    }
    // Ranking looks beyond both ends, at entries that are in order.
    spare.clear();
    spare.resize(RANKED + pile.len(), 0);
    spare.resize(spare.len() + RANKED + LANES, i32::MAX as u32);
    vectorized!(simd => {
        let (runs, dealt) = (sizes(pile, body_bits), &mut spare[RANKED..][..pile.len()]);
        let longest = runs.iter().fold(0, |longest, &size| size.max(longest)) as usize;
        if longest <= RANKED {
            deal(pile, body_bits, runs, dealt);
            rank(simd, spare, longest, pile);
        } else {
            for shift in (0..body_bits).step_by(DIGIT as usize) {
                deal(pile, shift, sizes(pile, shift), dealt);
                pile.copy_from_slice(dealt);
            }
            deal(pile, body_bits, runs, dealt);
            pile.copy_from_slice(dealt);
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
fn deal(entries: &[u32], shift: u32, mut ends: [u32; 1 << DIGIT], dealt: &mut [u32]) {
    let mut total = 0;
    for end in &mut ends {
        total += std::mem::replace(end, total);
    }
    for &entry in entries {
        let end = &mut ends[(entry >> shift) as usize % (1 << DIGIT)];
        (dealt[*end as usize], *end) = (entry, *end + 1);
    }
}

/// Each entry moves past those that it is out of order with, all of which are less than `reach` away.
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
        let (mut random, mut piles, mut listed) = (Random::new(1), Piles::default(), Vec::new());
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
                piles.reset(bodies);
                piles.extend(shuffled.into_iter());
                piles.list(&names, &mut listed);
                assert!(listed.iter().eq(&pairs), "{bodies} bodies, {partners} partners");
            }
        }
    }
}
