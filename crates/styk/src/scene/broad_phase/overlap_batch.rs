//! Batches of overlap tests, each of one box against the eight lanes of a node.

use fearless_simd::{i32x8, u8x32};

use super::Tree;
use super::boxes::{Node, SLACK};
use crate::bvh::implicit::EMPTY;
use crate::math::simd::*;
use crate::scene::bounds::Placements;

/// Tests are made this many at a time: none waits for the one before, and their results stay in cache.
pub(super) const BATCH: usize = 256;

/// The levels of a list of tests. Box 8i + j is lane j of node i, and bounds node 8i + j of the level below.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stage {
    pub boxes: usize,
    pub nodes: usize,
}

impl Stage {
    pub const LAST: Self = Self { boxes: 0, nodes: 0 };
}

/// A node, the lane of it that is the box, and the node that the box is tested against.
type Test<'a, const D: usize> = (&'a Node<D>, usize, &'a Node<D>);

pub(super) struct OverlapBatch<'a, const D: usize> {
    pub tree: &'a Tree<D>,
    pub bodies: &'a Placements<D>,
    pub distance: f64,
}

impl<const D: usize> OverlapBatch<'_, D> {
    /// The lanes that pass each test. With `are_own`, each box is a lane of its node, and meets only later lanes.
    ///
    /// Margins, groups and ties each have a loop of their own, which keeps the common loop short.
    #[inline(always)]
    pub fn overlaps<S: Simd>(
        &self,
        simd: S,
        stage: Stage,
        boxes: &[u32],
        nodes: &[u32],
        are_own: bool,
    ) -> [u8; BATCH] {
        let (holders, level) =
            (&self.tree.bvh.levels[stage.boxes][..], &self.tree.bvh.levels[stage.nodes][..]);
        let (mut passed, mut certain) = ([0; BATCH], [0; BATCH]);
        debug_assert!(boxes.len() == nodes.len() && boxes.len() <= BATCH);
        let count = boxes.len().min(nodes.len()).min(BATCH);
        let test = |at: usize| {
            (&holders[boxes[at] as usize / LANES], boxes[at] as usize % LANES, &level[nodes[at] as usize])
        };
        if self.distance > 0.0 {
            for at in 0..count {
                passed[at] = below(gaps(simd, test(at), Some(Margin::new(self.distance, 1.0))), 1);
            }
            for at in 0..if stage == Stage::LAST { count } else { 0 } {
                certain[at] = below(gaps(simd, test(at), Some(Margin::new(self.distance, -1.0))), 0);
            }
        } else {
            for at in 0..count {
                let gaps = gaps(simd, test(at), None);
                (passed[at], certain[at]) = (below(gaps, 1), below(gaps, 0));
            }
        }
        if are_own {
            for at in 0..count {
                passed[at] &= (!1_u32 << (boxes[at] % LANES as u32)) as u8;
            }
        }
        if self.tree.has_groups {
            for at in 0..count {
                passed[at] &= groups_meet(simd, test(at)).0 as u8;
            }
        }
        if stage == Stage::LAST {
            for first in (0..count).step_by(32) {
                let sure = u8x32::from_slice(simd, &certain[first..first + 32]);
                let uncertain = u8x32::from_slice(simd, &passed[first..first + 32]) & !sure;
                let mut tests = !uncertain.simd_eq(0).to_bitmask() as u32;
                while tests != 0 {
                    let at = first + tests.trailing_zeros() as usize;
                    passed[at] ^=
                        self.apart(boxes[at], nodes[at], LaneSet((passed[at] & !certain[at]).into()));
                    tests &= tests - 1;
                }
            }
        }
        passed
    }

    /// Those of a leaf's `lanes` that double precision shows to be too far from a slot.
    #[cold]
    #[inline(never)]
    fn apart(&self, slot: u32, leaf: u32, lanes: LaneSet) -> u8 {
        let aabb = |slot: usize| self.bodies.aabb(self.tree.slots[slot] as usize);
        let is_near = |lane| {
            aabb(slot as usize).gaps(&aabb(leaf as usize * LANES + lane)).max_element() <= self.distance
        };
        lanes.fold(0, |set, lane| set | u8::from(!is_near(lane)) << lane)
    }
}

/// How far a side moves out: a share of its coordinate, and a length.
#[derive(Clone, Copy)]
struct Margin {
    share: f32,
    length: f32,
}

impl Margin {
    /// Despite rounding, a side moves by at least `distance` if `sign` is 1, and by at most that if it is -1.
    #[inline(always)]
    fn new(distance: f64, sign: f32) -> Self {
        /// More than any gap between bodies, yet too little to reach an empty box.
        const LONGEST: f32 = 0.1 * EMPTY;
        let share = sign * SLACK;
        Self { share, length: (distance as f32).min(LONGEST) * (1.0 + share) + sign * f32::MIN_POSITIVE }
    }
}

/// Integers with the sign of the widest gap along an axis from the box to each lane.
///
/// They are the bits of floats, whose maximum is quicker. A gap of -0 counts as an overlap, and is one: it
/// takes a low side at or below the origin, and a high side at or above it.
#[inline(always)]
fn gaps<S: Simd, const D: usize>(simd: S, (holder, lane, node): Test<D>, margin: Option<Margin>) -> i32x8<S> {
    let mut gaps = [i32x8::splat(simd, 0); D];
    for axis in 0..D {
        let (mut low, mut high) =
            (f32x8::simd_from(simd, node.low[axis]), f32x8::simd_from(simd, node.high[axis]));
        if let Some(Margin { share, length }) = margin {
            (low, high) = (low - (low.abs() * share + length), high + (high.abs() * share + length));
        }
        let above: i32x8<S> = (low - holder.high[axis][lane]).bitcast();
        let below: i32x8<S> = (f32x8::splat(simd, holder.low[axis][lane]) - high).bitcast();
        gaps[axis] = above.max(below);
    }
    gaps[0].max(gaps[1]).max(gaps[D - 1])
}

#[inline(always)]
fn below<S: Simd>(gaps: i32x8<S>, limit: i32) -> u8 {
    gaps.simd_lt(limit).to_bitmask() as u8
}

/// The lanes whose groups meet those of the box.
#[inline(always)]
fn groups_meet<S: Simd, const D: usize>(simd: S, (holder, lane, node): Test<D>) -> LaneSet {
    let (member_of, mask): (u32x8<S>, u32x8<S>) =
        (node.flags[0].simd_into(simd), node.flags[1].simd_into(simd));
    LaneSet::of(!((member_of & holder.flags[1][lane]).simd_eq(0) | (mask & holder.flags[0][lane]).simd_eq(0)))
}
