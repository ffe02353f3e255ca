//! Slots by number, for searches that keep a frontier of their own. The root's number is 0.

use super::{Child, Counts, Slot, Tree};
use crate::bvh::volume::BoxLanes;
use crate::math::simd::{LANES, LaneSet};

impl Tree {
    #[inline]
    pub fn slot_at(&self, number: u32) -> Slot<'_> {
        self.slot(number)
    }

    /// The block of a slot's children, their lanes in it, and the number of its first lane. `None` for a leaf.
    /// Either way, what is under the slot counts as tested.
    pub fn open(&self, slot: Slot) -> Option<(&BoxLanes, LaneSet, u32)> {
        if slot.child().is_leaf() {
            Counts { primitive_tests: slot.leaf_len().into(), ..Counts::ZERO }.record();
            return None;
        }
        let (number, lanes) = self.node(slot.child());
        let block = &self.blocks[number];
        let used =
            (0..LANES).map(|lane| u32::from(block.children[lane] != Child::NONE.0) << lane).sum::<u32>();
        let lanes = LaneSet(lanes.0 & used);
        Counts::record_volume_tests(lanes.0.count_ones().into());
        Some((&block.volumes, lanes, (number * LANES) as u32))
    }
}
