//! Rebuilds the tree, or its last leaves, with the bodies in median order.

use super::boxes::{fattened, narrowed};
use super::{FAT_MARGIN, LEAVES_AHEAD, Tree, VACANT};
use crate::bvh::implicit::{Key, order_slots};
use crate::math::simd::{LANES, vectorized};
use crate::math::{max, min};
use crate::scene::bounds::Placements;

/// The origin is chosen from a sample of this many bodies.
const SAMPLE: usize = 32;

impl<const D: usize> Tree<D> {
    pub(super) fn rebuild_all(&mut self, bodies: &Placements<D>, parallel: bool) {
        self.slots.clear();
        self.slots
            .extend((0..).zip(&self.slot_of).filter(|&(_, &slot)| slot != VACANT).map(|(body, _)| body));
        self.recenter(bodies);
        self.bvh.levels.iter_mut().for_each(Vec::clear);
        self.rebuild_from(0, parallel);
        (self.built_leaves, self.changes) = (self.fat_aabbs.len(), 0);
    }

    /// Rebuilds and loads the leaves from `first` on. Empty slots go last.
    pub(super) fn rebuild_from(&mut self, first: usize, parallel: bool) {
        let (start, leaves) = (first * LANES, self.slots.len().div_ceil(LANES));
        let key = |body: u32| Key::new(self.items[body as usize].twice_center(), body);
        self.keys.clear();
        if self.keys.capacity() < 2 * (self.slots.len() - start) {
            self.keys.reserve_exact((self.slots.len() - start) * 9 / 4);
        }
        self.keys.extend(self.slots.drain(start..).filter(|&body| body != VACANT).map(key));
        let count = self.keys.len();
        self.keys.resize(2 * count, Key::default());
        self.slots.resize(leaves * LANES, VACANT);
        let ((keys, spare), slots) = (self.keys.split_at_mut(count), &mut self.slots[start..start + count]);
        order_slots(keys, spare, slots, start, parallel);
        for (slot, &body) in (start as u32..).zip(&*slots) {
            self.slot_of[body as usize] = slot;
        }
        self.bvh.resize(leaves);
        self.is_stale.resize(leaves, false);
        self.fat_aabbs.truncate(first);
        vectorized!(simd => for leaf in first..leaves {
            self.prefetch(leaf + LEAVES_AHEAD);
            self.load(simd, leaf);
            let bounds = self.bvh.refit(simd, 0, leaf);
            self.fat_aabbs.push(fattened(bounds, FAT_MARGIN));
        });
    }

    /// Moves the origin to the median centre of a sample, which ignores outliers. Every box must then be converted
    /// again, so it waits until the shift is over twice the distance to the nearer quartile.
    fn recenter(&mut self, bodies: &Placements<D>) {
        debug_assert!(!self.slots.contains(&VACANT));
        let (mut median, mut shift, mut spread) = ([0.0; D], 0.0, 0.0);
        for axis in 0..D {
            let (mut centers, mut count) = ([0.0; SAMPLE], 0);
            for &body in self.slots.iter().step_by(self.slots.len().div_ceil(SAMPLE).max(1)) {
                let aabb = bodies.aabb(body as usize);
                centers[count] = 0.5 * (aabb.low[axis] + aabb.high[axis]);
                count += 1;
            }
            centers[..count].sort_unstable_by(f64::total_cmp);
            let [lower, middle, upper] = [1, 2, 3].map(|quarters| centers[count * quarters / 4]);
            median[axis] = middle;
            shift = max(shift, (middle - self.origin[axis]).abs());
            spread = max(spread, min(middle - lower, upper - middle));
        }
        if shift > 2.0 * spread {
            self.origin = median;
            for &body in &self.slots {
                self.items[body as usize].set_box(&narrowed(&bodies.aabb(body as usize), &median));
            }
        }
    }
}
