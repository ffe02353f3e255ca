//! Fitting a tree's volumes to what its leaves hold.

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use super::{Child, Counts, Slots, Span, Tree};
use crate::bvh::volume::{Block, BoxLanes, Cuboid, Family};
use crate::math::simd::*;

/// Blocks in one job for a thread: about as much work as [`PARALLEL_ITEMS`](super::PARALLEL_ITEMS).
const BLOCKS_PER_JOB: usize = 128;

/// Over more leaves than this, a volume about smaller volumes is nearly as tight as one about the points,
/// provided that none of those has more than one in `PIECES` of its leaves.
const FEW_LEAVES: u32 = 16;
const PIECES: u32 = 24;

/// `per_leaf` entries for each leaf, whose hull is what the leaf bounds.
#[derive(Clone, Copy)]
pub struct Points<'a> {
    pub lanes: &'a [PointLanes],
    pub per_leaf: usize,
}

impl<'a> Points<'a> {
    /// The points under each slot that has so many leaves.
    #[inline(always)]
    fn runs(self, spans: &[Span; LANES], leaves: RangeInclusive<u32>) -> [&'a [PointLanes]; LANES] {
        let mut runs = [&self.lanes[..0]; LANES];
        for (run, span) in runs.iter_mut().zip(spans).filter(|(_, span)| leaves.contains(&span.len())) {
            *run = &self.lanes[span.first as usize * self.per_leaf..span.end as usize * self.per_leaf];
        }
        runs
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Fresh,
    /// Volumes that have axes of their own keep them.
    Quick,
}

impl<V: Block> Tree<V> {
    /// Fits each volume by a function of the leaves under it.
    pub fn fit_each(&mut self, mut fit: impl FnMut(&mut V, usize, Range<usize>)) {
        for (block, spans) in self.blocks.iter_mut().zip(&self.spans) {
            for lane in used(spans) {
                fit(&mut block.volumes, lane, spans[lane].first as usize..spans[lane].end as usize);
            }
        }
    }

    /// Counts every volume as updated.
    pub fn record_full_pass(&self) {
        Counts::record_volume_updates(self.volumes);
    }

    fn for_blocks(&mut self, threaded: bool, fit: impl Fn(&mut V, &[Span; LANES]) + Sync) {
        let fit_blocks = |(blocks, spans): (&mut [Slots<V>], &[[Span; LANES]])| {
            blocks.iter_mut().zip(spans).for_each(|(block, spans)| fit(&mut block.volumes, spans));
        };
        if threaded && self.blocks.len() > BLOCKS_PER_JOB && rayon::current_num_threads() > 1 {
            let jobs = self.blocks.chunks_mut(BLOCKS_PER_JOB).zip(self.spans.chunks(BLOCKS_PER_JOB));
            Vec::from_iter(jobs).into_par_iter().for_each(fit_blocks);
        } else {
            fit_blocks((&mut self.blocks, &self.spans));
        }
    }
}

impl Tree {
    /// Gives each leaf its own box, and fits the others to the corners of those.
    pub fn fit_over_boxes(&mut self, boxes: &[Cuboid]) {
        let per_scale = self.extent.per_radius();
        let corners = Vec::from_iter(boxes.iter().map(Cuboid::corners));
        self.for_blocks(true, |volumes: &mut BoxLanes, spans| {
            if spans.iter().any(|span| span.len() > 1) {
                volumes.fit(&Points { lanes: &corners, per_leaf: 1 }.runs(spans, 2..=u32::MAX), per_scale);
            }
            for (lane, span) in spans.iter().enumerate().filter(|(_, span)| span.len() == 1) {
                volumes.set(lane, &boxes[span.first as usize]);
            }
        });
    }
}

impl<V: Family> Tree<V> {
    /// Fits every volume, and gives the summed area of their boxes.
    pub fn fit(&mut self, points: Points, fit: Fit, threaded: bool) -> f64 {
        let per_scale = self.extent.per_radius();
        let over_volumes = V::REFITS_OVER_VOLUMES && fit == Fit::Quick;
        let most_leaves = match (V::MERGES, over_volumes) {
            (true, _) => 1,
            (_, true) => FEW_LEAVES,
            _ => u32::MAX,
        };
        self.for_blocks(threaded, |volumes, spans| {
            let runs = points.runs(spans, 1..=most_leaves);
            match fit {
                Fit::Fresh => volumes.fit(&runs, per_scale),
                Fit::Quick => volumes.refit(&runs, per_scale),
            }
        });
        if V::MERGES {
            self.merge_upwards();
        } else if over_volumes {
            self.refit_large(per_scale);
        }
        self.blocks.iter().zip(&self.spans).map(|(block, spans)| block.volumes.area(used(spans))).sum()
    }

    /// Fits each volume over more than a few leaves about much smaller ones, from the bottom up.
    fn refit_large(&mut self, per_scale: f32) {
        let mut pieces = Vec::new();
        for own in (0..self.blocks.len()).rev() {
            for lane in (0..LANES).rev() {
                let leaves = self.spans[own][lane].len();
                if leaves > FEW_LEAVES {
                    pieces.clear();
                    self.add_pieces(
                        Child(self.blocks[own].children[lane]),
                        (leaves / PIECES).max(1),
                        &mut pieces,
                    );
                    let mut volumes = self.blocks[own].volumes.clone();
                    let pieces = pieces.iter().map(|&(block, lanes)| (&self.blocks[block].volumes, lanes));
                    volumes.refit_over(lane, pieces, per_scale);
                    self.blocks[own].volumes = volumes;
                }
            }
        }
    }

    /// Adds the blocks and lanes of the highest volumes in or under a node that have at most `most` leaves.
    fn add_pieces(&self, node: Child, most: u32, pieces: &mut Vec<(usize, LaneSet)>) {
        let (block, lanes) = self.used_node(node);
        let is_large = |lane: usize| u32::from(self.spans[block][lane].len() > most) << lane;
        let large = lanes.0 & (0..LANES).map(is_large).sum::<u32>();
        if large != lanes.0 {
            pieces.push((block, LaneSet(lanes.0 & !large)));
        }
        LaneSet(large)
            .for_each(|lane| self.add_pieces(Child(self.blocks[block].children[lane]), most, pieces));
    }

    /// As [`Self::node`], without the lanes that lead nowhere.
    #[inline(always)]
    fn used_node(&self, node: Child) -> (usize, LaneSet) {
        let (block, lanes) = self.node(node);
        (block, LaneSet(lanes.0 & used(&self.spans[block]).0))
    }

    fn merge_upwards(&mut self) {
        for slot in (0..self.blocks.len() * LANES).rev() {
            let (own, child) = (slot / LANES, self.slot(slot as u32).child());
            if child.is_leaf() || child == Child::NONE {
                continue;
            }
            let (below, lanes) = self.used_node(child);
            if let Ok([parent, children]) = self.blocks.get_disjoint_mut([own, below]) {
                parent.volumes.merge(slot % LANES, &children.volumes, lanes);
            } else {
                let children = self.blocks[own].volumes.clone();
                self.blocks[own].volumes.merge(slot % LANES, &children, lanes);
            }
        }
    }

    /// Grows the volumes from the root down to `leaf` to hold `points`. Gives the area that this adds.
    pub fn grow_path(&mut self, leaf: u32, points: &[PointLanes]) -> f64 {
        let (per_scale, mut node, mut added, mut counts) =
            (self.extent.per_radius(), Child(0), 0.0, Counts::ZERO);
        while !node.is_leaf() {
            let (number, mut lanes) = self.node(node);
            let Some(lane) = lanes.find(|&lane| leaf < self.spans[number][lane].end) else { break };
            let block = &mut self.blocks[number];
            let before = block.volumes.cuboid(lane).area();
            block.volumes.grow(lane, points, per_scale);
            added += block.volumes.cuboid(lane).area() - before;
            counts.volume_updates += 1;
            node = Child(block.children[lane]);
        }
        counts.record();
        added
    }
}

#[inline(always)]
fn used(spans: &[Span; LANES]) -> LaneSet {
    LaneSet((0..LANES).fold(0, |lanes, lane| lanes | u32::from(spans[lane].end > 0) << lane))
}

#[cfg(test)]
mod tests {
    use super::super::{Arity, Build, Extent, Item, Recipe, Topology};
    use super::*;
    use crate::bvh::volume::AlignedLanes;
    use crate::math::Vec3;

    fn depth(tree: &Tree<AlignedLanes>, node: Child) -> usize {
        let (block, lanes) = tree.node(node);
        let children = lanes.map(|lane| Child(tree.blocks[block].children[lane]));
        1 + children.filter(|child| !child.is_leaf()).map(|child| depth(tree, child)).max().unwrap_or(0)
    }

    /// Each level of a build is linear, so its depth bounds its time too.
    #[test]
    fn awkward_items_make_no_deep_tree() {
        let identical: fn(usize) -> f32 = |_| 1.0;
        let ever_smaller = |number| libm::powf(0.999, number as f32);
        let ever_wider_gaps = |number| (number * number) as f32 * 1e-10;
        for (place, count) in [(identical, 1_000_000), (ever_smaller, 50_000), (ever_wider_gaps, 50_000)] {
            for &build in Build::ALL {
                let items = (0..count).map(|n| Item::new(n, [[place(n); 3], [0.99 * place(n); 3]], 1.0));
                let topology = Topology::new(items.collect(), Recipe { build, leaf_bits: 3, threaded: true });
                let depth = depth(&Tree::unfitted(&topology, Arity::Two, Extent::of([Vec3::ZERO])), Child(0));
                assert!(depth <= if count == 1_000_000 { 19 } else { 64 }, "{build:?} {count}: {depth}");
            }
        }
    }
}
