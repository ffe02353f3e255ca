//! The broad phase: an [implicit tree](crate::bvh::implicit) of the bodies' AABBs, with a body in each leaf slot.
//!
//! A body that moves keeps its slot while it stays in its leaf's fat AABB. One that leaves it, like a new one, gets
//! a slot at the end. Those slots are rebuilt in blocks that merge as the digits of a binary counter do (Bentley
//! and Saxe's logarithmic method). Once enough slots have changed, the whole tree is rebuilt.

mod boxes;
mod lazy;
mod overlap_batch;
mod overlaps;
mod pair_sort;
mod rebuild;
mod refit;
mod search;

use std::mem::{replace, take};

pub(super) use lazy::LazyTree;
pub(super) use search::{Probe, entry_time};

use super::bounds::Placements;
use super::{Groups, put};
use crate::bvh::implicit::{self, AabbF32, Key};
use crate::math::Aabb;
use crate::math::simd::LANES;
use boxes::{Item, narrowed};

/// Marks an empty slot, and the slot of a removed body.
const VACANT: u32 = u32::MAX;

/// A leaf's fat AABB is its box when it was built, grown by this share of its longest edge.
const FAT_MARGIN: f32 = 0.16;

/// The whole tree is rebuilt once more than one slot in this many has been filled or emptied.
const BODIES_PER_CHANGE: usize = 16;

/// A leaf's items are prefetched this many leaves ahead.
const LEAVES_AHEAD: usize = 8;

/// Once one leaf in this many is stale, finding them by their marks is quicker than sorting their list.
const LEAVES_PER_STALE: usize = 16;

#[derive(Clone)]
pub(super) struct Tree<const D: usize> {
    /// These two go by the body's index.
    items: Vec<Item>,
    slot_of: Vec<u32>,
    /// The body in each slot. After an update the slots fill whole leaves.
    slots: Vec<u32>,
    bvh: implicit::Tree<D, 2>,
    fat_aabbs: Vec<AabbF32<D>>,
    is_stale: Vec<bool>,
    stale_leaves: Vec<u32>,
    /// The leaves that the last full rebuild made, and the slots filled or emptied since.
    built_leaves: usize,
    changes: usize,
    /// Boxes are stored relative to this point, since single precision is finest near zero.
    origin: [f64; D],
    /// Whether any body was ever given groups.
    has_groups: bool,
    keys: Vec<Key>,
}

impl<const D: usize> Default for Tree<D> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            slot_of: Vec::new(),
            slots: Vec::new(),
            bvh: implicit::Tree::default(),
            fat_aabbs: Vec::new(),
            is_stale: Vec::new(),
            stale_leaves: Vec::new(),
            built_leaves: 0,
            changes: 0,
            origin: [0.0; D],
            has_groups: false,
            keys: Vec::new(),
        }
    }
}

impl<const D: usize> Tree<D> {
    pub fn insert(&mut self, body: usize, bodies: &Placements<D>) {
        put(&mut self.items, body, Item::EMPTY);
        self.items[body].set_groups(Groups::ALL);
        put(&mut self.slot_of, body, VACANT);
        self.admit(body, bodies);
    }

    /// For a body that changes size. If it shrank in its slot, its leaf's fat AABB would stay too large.
    pub fn reinsert(&mut self, body: usize, bodies: &Placements<D>) {
        self.remove(body);
        self.admit(body, bodies);
    }

    fn admit(&mut self, body: usize, bodies: &Placements<D>) {
        self.append_slot(body);
        self.set_box(body, &bodies.aabb(body));
        // Without this, edits with no query between them would leave empty slots without end.
        if self.slots.len() > 2 * (self.items.len() + LANES) {
            self.update(bodies, false);
        }
    }

    pub fn remove(&mut self, body: usize) {
        debug_assert_eq!(self.slots[self.slot_of[body] as usize] as usize, body);
        self.mark_stale(body);
        self.slots[replace(&mut self.slot_of[body], VACANT) as usize] = VACANT;
        self.changes += 1;
    }

    #[inline]
    pub fn set_box(&mut self, body: usize, aabb: &Aabb) {
        self.items[body].set_box(&narrowed(aabb, &self.origin));
        self.mark_stale(body);
    }

    pub fn set_groups(&mut self, body: usize, groups: Groups) {
        self.items[body].set_groups(groups);
        self.has_groups |= groups != Groups::ALL;
        self.mark_stale(body);
    }

    pub fn groups(&self, body: usize) -> Groups {
        self.items[body].groups()
    }

    /// Makes the nodes agree with the edits.
    pub fn update(&mut self, bodies: &Placements<D>, parallel: bool) {
        let mut stale = take(&mut self.stale_leaves);
        if stale.len() * LEAVES_PER_STALE < self.is_stale.len() {
            stale.sort_unstable();
        } else {
            stale.clear();
            stale.extend((0..).zip(&self.is_stale).filter(|&(_, &is_stale)| is_stale).map(|(leaf, _)| leaf));
        }
        stale.iter().for_each(|&leaf| self.is_stale[leaf as usize] = false);
        self.reload(&stale);
        if self.needs_rebuild() {
            self.rebuild_all(bodies, parallel);
            stale.clear();
            stale.extend(0..self.fat_aabbs.len() as u32);
        } else if self.slots.len() > self.fat_aabbs.len() * LANES {
            let first = self.first_leaf_to_merge();
            self.rebuild_from(first, parallel);
            stale.retain(|&leaf| (leaf as usize) < first);
            stale.extend(first as u32..self.fat_aabbs.len() as u32);
        }
        self.bvh.refit_ancestors(&mut stale);
        self.stale_leaves = stale;
    }

    fn needs_rebuild(&self) -> bool {
        self.changes * BODIES_PER_CHANGE > self.built_leaves * LANES
    }

    /// The first leaf of the block that the new leaves merge with, like a carry in a binary counter.
    fn first_leaf_to_merge(&self) -> usize {
        let (old, new) = (self.fat_aabbs.len(), self.slots.len().div_ceil(LANES));
        let block = 2 << (old ^ new).ilog2();
        (old / block * block).max(self.built_leaves)
    }

    fn append_slot(&mut self, body: usize) {
        self.slot_of[body] = self.slots.len() as u32;
        self.slots.push(body as u32);
        self.changes += 1;
    }

    /// A slot that has no leaf yet needs no mark.
    #[inline]
    fn mark_stale(&mut self, body: usize) {
        let leaf = self.slot_of[body] as usize / LANES;
        if let Some(is_stale @ false) = self.is_stale.get_mut(leaf) {
            *is_stale = true;
            self.stale_leaves.push(leaf as u32);
        }
    }
}
