//! Bringing the bodies' boxes into their leaves, and those into the nodes above.

use std::mem::replace;

use super::node::{Box32, Item, Node};
use super::{LEAVES_AHEAD, NOBODY, Tree};
use crate::math::prefetch;
use crate::math::simd::*;
use crate::scene::Groups;

impl<const D: usize> Tree<D> {
    #[inline(always)]
    fn items_of<'a>(items: &'a [Item], seats: &[u32], leaf: usize) -> [&'a Item; LANES] {
        let mut seated = [&Item::EMPTY; LANES];
        for (item, &body) in seated.iter_mut().zip(&seats.as_chunks::<LANES>().0[leaf]) {
            *item = items.get(body as usize).unwrap_or(&Item::EMPTY);
        }
        seated
    }

    /// Starts to load the items of a leaf, if there is such a leaf.
    #[inline(always)]
    pub(super) fn prefetch(&self, leaf: usize) {
        let seats = self.seats.as_chunks::<LANES>().0.get(leaf).unwrap_or(&[NOBODY; LANES]);
        seats.iter().filter_map(|&body| self.items.get(body as usize)).for_each(prefetch);
    }

    #[inline(always)]
    pub(super) fn load<S: Simd>(&mut self, simd: S, leaf: usize) {
        self.levels[0][leaf].set_all(simd, Self::items_of(&self.items, &self.seats, leaf));
    }

    /// Loads the leaves, and sends the bodies that have left their leaf's home to the end. It stops
    /// once the tree has decayed.
    pub(super) fn reload(&mut self, leaves: &[u32]) {
        vectorized!(simd => for (at, &leaf) in leaves.iter().enumerate() {
            if self.has_decayed() {
                break;
            }
            if let Some(&later) = leaves.get(at + LEAVES_AHEAD) {
                self.prefetch(later as usize);
            }
            let leaf = leaf as usize;
            self.load(simd, leaf);
            for lane in self.levels[0][leaf].beyond(simd, &self.homes[leaf]) {
                self.levels[0][leaf].set(lane, &Box32::EMPTY, Groups::NONE);
                let body = replace(&mut self.seats[leaf * LANES + lane], NOBODY);
                self.seat_last(body as usize);
            }
            self.refit(simd, 0, leaf);
        })
    }

    /// Bounds a node in its parent.
    #[inline(always)]
    pub(super) fn refit<S: Simd>(&mut self, simd: S, level: usize, index: usize) -> Box32<D> {
        let node = &self.levels[level][index];
        let (bounds, groups) = (node.bounds(simd), node.groups());
        self.levels[level + 1][index / LANES].set(index % LANES, &bounds, groups);
        bounds
    }

    /// `stale` starts as a sorted list of leaves, whose parents were refitted as they were loaded.
    pub(super) fn refit_ancestors(&mut self, stale: &mut Vec<u32>) {
        let mut level = 1;
        while self.levels[level].len() > 1 {
            if self.levels.len() == level + 1 {
                self.levels.push(Vec::new());
            }
            stale.iter_mut().for_each(|index| *index /= LANES as u32);
            stale.dedup();
            let count = self.levels[level].len();
            if self.levels[level + 1].is_empty() {
                stale.clear();
                stale.extend(0..count as u32);
            }
            self.levels[level + 1].resize(count.div_ceil(LANES), Node::EMPTY);
            vectorized!(simd => for &index in &*stale {
                self.refit(simd, level, index as usize);
            });
            level += 1;
        }
    }
}
