//! Copies the bodies' boxes into their leaves.

use std::mem::replace;

use super::boxes::{Item, outside, store_items};
use super::{LEAVES_AHEAD, Tree, VACANT};
use crate::bvh::implicit::AabbF32;
use crate::math::prefetch;
use crate::math::simd::*;

impl<const D: usize> Tree<D> {
    /// Starts to load the items of a leaf, if there is such a leaf.
    #[inline(always)]
    pub(super) fn prefetch(&self, leaf: usize) {
        let slots = self.slots.as_chunks::<LANES>().0.get(leaf).unwrap_or(&[VACANT; LANES]);
        slots.iter().filter_map(|&body| self.items.get(body as usize)).for_each(prefetch);
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&mut self, simd: S, leaf: usize) {
        let mut items = [&Item::EMPTY; LANES];
        for (item, &body) in items.iter_mut().zip(&self.slots.as_chunks::<LANES>().0[leaf]) {
            *item = self.items.get(body as usize).unwrap_or(&Item::EMPTY);
        }
        store_items(simd, items, &mut self.bvh.levels[0][leaf]);
    }

    /// Loads the leaves, and moves each body that has left its leaf's fat AABB to a new slot at the end. It stops
    /// once the tree needs a full rebuild.
    pub(super) fn reload(&mut self, leaves: &[u32]) {
        vectorized!(simd => for (at, &leaf) in leaves.iter().enumerate() {
            if self.needs_rebuild() {
                break;
            }
            if let Some(&later) = leaves.get(at + LEAVES_AHEAD) {
                self.prefetch(later as usize);
            }
            let leaf = leaf as usize;
            self.load(simd, leaf);
            for lane in outside(simd, &self.bvh.levels[0][leaf], &self.fat_aabbs[leaf]) {
                self.bvh.levels[0][leaf].set(lane, &AabbF32::EMPTY, [0; 2]);
                let body = replace(&mut self.slots[leaf * LANES + lane], VACANT);
                self.append_slot(body as usize);
            }
            self.bvh.refit(simd, 0, leaf);
        })
    }
}
