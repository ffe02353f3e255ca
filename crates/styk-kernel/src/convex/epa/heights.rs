//! The heights of a boundary's faces, to find the lowest of those that remain.
//!
//! A vector scan beats a heap on the few dozen faces of a usual search, so the first faces are
//! scanned and only later ones go on a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::math::min;
use crate::math::simd::*;

/// The low bits of a scanned face's key are its number.
const SCANNED: usize = 256;

/// The fraction by which another face may be lower than the one given as lowest.
pub(super) const ORDER_ERROR: f64 = SCANNED as f64 * f64::EPSILON;

#[repr(C, align(32))]
pub(super) struct Heights {
    /// Infinite where there is no face.
    keys: [f64; SCANNED],
    least_key: f64,
    len: usize,
    later: BinaryHeap<Reverse<(i64, usize)>>,
}

impl Default for Heights {
    fn default() -> Self {
        Self { keys: [f64::INFINITY; SCANNED], least_key: f64::INFINITY, len: 0, later: BinaryHeap::new() }
    }
}

impl Heights {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.keys[..self.len.min(SCANNED)].fill(f64::INFINITY);
        (self.least_key, self.len) = (f64::INFINITY, 0);
        self.later.clear();
    }

    /// Adds the next face.
    #[inline(always)]
    pub fn push(&mut self, height: f64) {
        if let Some(key) = self.keys.get_mut(self.len) {
            *key = f64::from_bits(height.to_bits() & !(SCANNED as u64 - 1) | self.len as u64);
            self.least_key = min(self.least_key, *key);
        } else {
            self.push_later(height);
        }
        self.len += 1;
    }

    #[cold]
    fn push_later(&mut self, height: f64) {
        self.later.push(Reverse((ordered(height), self.len)));
    }

    /// [`Self::rescan`] must follow the last removal.
    #[inline(always)]
    pub fn remove(&mut self, face: usize) {
        if let Some(key) = self.keys.get_mut(face) {
            *key = f64::INFINITY;
        }
    }

    #[inline(always)]
    pub fn rescan<S: Simd>(&mut self, simd: S) {
        let mut least = [f64x4::splat(simd, f64::INFINITY); 4];
        // Long strides change the number of rounds rarely, which keeps it predictable.
        for keys in self.keys[..self.len.next_multiple_of(32).min(SCANNED)].chunks_exact(16) {
            for quad in 0..4 {
                least[quad] = least[quad].min(f64x4::from_slice(simd, &keys[4 * quad..4 * quad + 4]));
            }
        }
        self.least_key = least[0].min(least[1]).min(least[2].min(least[3])).reduce_min();
    }

    #[inline(always)]
    pub fn lowest(&mut self, is_removed: impl Fn(usize) -> bool) -> usize {
        while let Some(&Reverse((height, face))) = self.later.peek() {
            if is_removed(face) {
                self.later.pop();
            } else if height < ordered(self.least_key) {
                return face;
            } else {
                break;
            }
        }
        self.least_key.to_bits() as usize % SCANNED
    }
}

/// An integer that sorts as the double does.
#[inline(always)]
fn ordered(x: f64) -> i64 {
    let bits = x.to_bits() as i64;
    bits ^ ((bits >> 63) as u64 >> 1) as i64
}
