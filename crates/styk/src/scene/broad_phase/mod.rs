//! The broad phase: a complete tree of aligned boxes, eight to a node, over a row of seats.
//!
//! Node i has the nodes 8i to 8i + 7 of the level below as children, and leaf i the bodies in those seats.
//! So there are no links, and the depth is log₈ of the seats whatever the bodies are.
//!
//! A body that moves keeps its seat while it stays in its leaf's *home*. One that strays, like a new one,
//! gets a seat at the end. Those seats are arranged in blocks that merge as the digits of a binary counter
//! do (Bentley and Saxe's logarithmic method). Once enough seats have changed, all are arranged anew.

mod arrange;
mod lazy;
mod node;
mod overlaps;
mod piles;
mod refit;
mod search;
mod sieve;

use std::mem::{replace, take};

pub(super) use lazy::LazyTree;
pub(super) use search::Probe;

use super::bounds::{Aabb, Placements};
use super::{Groups, put};
use crate::bvh::seating::Key;
use crate::math::simd::LANES;
use node::{Box32, Item, Node};

/// In a seat without a body, and for the seat of a removed body.
const NOBODY: u32 = u32::MAX;

/// A leaf's home is its box when it was arranged, grown by this share of its longest edge.
const HOME_GROWTH: f32 = 0.16;

/// All seats are arranged anew once more than one in this many has been taken or left.
const BODIES_PER_CHANGE: usize = 16;

/// The items of a leaf are asked for this many leaves before they are needed.
const LEAVES_AHEAD: usize = 8;

/// Once one leaf in this many is stale, finding them by their marks is quicker than sorting their list.
const LEAVES_PER_STALE: usize = 16;

#[derive(Clone)]
pub(super) struct Tree<const D: usize> {
    /// These two go by the body's index.
    items: Vec<Item>,
    seat_of: Vec<u32>,
    /// The body in each seat. After an update the seats fill whole leaves.
    seats: Vec<u32>,
    /// The leaves first.
    levels: Vec<Vec<Node<D>>>,
    homes: Vec<Box32<D>>,
    is_stale: Vec<bool>,
    stale_leaves: Vec<u32>,
    /// The leaves that the last full arrangement made, and the seats taken or left since.
    settled_leaves: usize,
    changes: usize,
    /// Where single precision is finest.
    origin: [f64; D],
    /// Whether any body was ever given groups.
    has_groups: bool,
    keys: Vec<Key>,
}

impl<const D: usize> Default for Tree<D> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            seat_of: Vec::new(),
            seats: Vec::new(),
            levels: vec![Vec::new(); 2],
            homes: Vec::new(),
            is_stale: Vec::new(),
            stale_leaves: Vec::new(),
            settled_leaves: 0,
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
        put(&mut self.seat_of, body, NOBODY);
        self.admit(body, bodies);
    }

    /// For a body that changes size: were it to shrink in its seat, its leaf's home would stay too large.
    pub fn reseat(&mut self, body: usize, bodies: &Placements<D>) {
        self.remove(body);
        self.admit(body, bodies);
    }

    fn admit(&mut self, body: usize, bodies: &Placements<D>) {
        self.seat_last(body);
        self.set_box(body, &bodies.aabb(body));
        // Without this, edits with no query between them would leave empty seats without end.
        if self.seats.len() > 2 * (self.items.len() + LANES) {
            self.update(bodies, false);
        }
    }

    pub fn remove(&mut self, body: usize) {
        self.mark_stale(body);
        self.seats[replace(&mut self.seat_of[body], NOBODY) as usize] = NOBODY;
        self.changes += 1;
    }

    #[inline]
    pub fn set_box(&mut self, body: usize, aabb: &Aabb<f64, D>) {
        self.items[body].set_box(&Box32::narrowed(aabb, &self.origin));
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
        if self.has_decayed() {
            self.arrange_all(bodies, parallel);
            stale.clear();
            stale.extend(0..self.homes.len() as u32);
        } else if self.seats.len() > self.homes.len() * LANES {
            let first = self.first_leaf_to_merge();
            self.arrange_from(first, parallel);
            stale.retain(|&leaf| (leaf as usize) < first);
            stale.extend(first as u32..self.homes.len() as u32);
        }
        self.refit_ancestors(&mut stale);
        stale.clear();
        self.stale_leaves = stale;
    }

    fn has_decayed(&self) -> bool {
        self.changes * BODIES_PER_CHANGE > self.settled_leaves * LANES
    }

    /// The start of the block that the new leaves carry into.
    fn first_leaf_to_merge(&self) -> usize {
        let (old, new) = (self.homes.len(), self.seats.len().div_ceil(LANES));
        let block = 2 << (old ^ new).ilog2();
        (old / block * block).max(self.settled_leaves)
    }

    fn seat_last(&mut self, body: usize) {
        self.seat_of[body] = self.seats.len() as u32;
        self.seats.push(body as u32);
        self.changes += 1;
    }

    /// A seat that has no leaf yet needs no mark.
    #[inline]
    fn mark_stale(&mut self, body: usize) {
        let leaf = self.seat_of[body] as usize / LANES;
        if let Some(is_stale @ false) = self.is_stale.get_mut(leaf) {
            *is_stale = true;
            self.stale_leaves.push(leaf as u32);
        }
    }

    /// The level of the root, if there is one. Levels above it keep their memory.
    fn top(&self) -> Option<usize> {
        self.levels.iter().position(|nodes| nodes.len() == 1)
    }
}
