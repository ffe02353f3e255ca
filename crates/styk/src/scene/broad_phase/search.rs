//! Finds the bodies that a box or a ray may reach, depth first and the nearer child first.

use std::ops::ControlFlow;

use super::Tree;
use super::boxes::{Node, widened};
use crate::bvh::Counts;
use crate::math::simd::{LANES, LaneSet, vectorized};
use crate::math::{Aabb, max, min};
use crate::scene::bounds::with_rounding;

pub(in crate::scene) trait Probe<const D: usize> {
    /// A lower bound on the distance or time to anything in the box. NaN if the box is never reached.
    fn bound(&self, aabb: &Aabb) -> f64;
}

impl<const D: usize> Probe<D> for Aabb {
    #[inline(always)]
    fn bound(&self, aabb: &Self) -> f64 {
        let gaps = self.gaps(aabb);
        (if D == 2 { gaps.truncate().length_squared() } else { gaps.length_squared() }).sqrt()
    }
}

/// The slab test: the time from 0 on at which a moving probe enters a box, or NaN if it never does. `crossings`
/// gives the times at which it crosses the box's two sides along an axis.
#[inline(always)]
pub(in crate::scene) fn entry_time<const D: usize>(crossings: impl Fn(usize) -> (f64, f64)) -> f64 {
    let (mut entry, mut exit) = (0.0, f64::INFINITY);
    for axis in 0..D {
        let (low, high) = crossings(axis);
        (entry, exit) = (max(min(low, high), entry), min(max(low, high), exit));
    }
    if entry <= with_rounding(max(exit, 0.0)) && exit >= 0.0 { entry } else { f64::NAN }
}

/// Takes a body's index, and gives the limit for the rest of the search, which must not grow.
type Visit<'v> = dyn FnMut(usize) -> ControlFlow<(), f64> + 'v;

impl<const D: usize> Tree<D> {
    /// Visits the bodies in a group of `mask` whose bound is at most the limit, give or take rounding.
    pub fn search(&self, probe: &impl Probe<D>, mask: u32, limit: f64, visit: &mut Visit) {
        if let Some(top) = self.bvh.root_level() {
            let mut search =
                ProbeSearch { tree: self, probe, mask, limit: with_rounding(limit), visit, nodes: 0 };
            let _ = search.enter(top, 0);
            Counts::record_volume_tests(search.nodes * LANES as u64);
        }
    }
}

struct ProbeSearch<'a, 'v, P, const D: usize> {
    tree: &'a Tree<D>,
    probe: &'a P,
    mask: u32,
    limit: f64,
    visit: &'a mut Visit<'v>,
    nodes: u64,
}

impl<P: Probe<D>, const D: usize> ProbeSearch<'_, '_, P, D> {
    fn enter(&mut self, level: usize, index: usize) -> ControlFlow<()> {
        let (bounds, mut lanes) = vectorized!(_simd => self.bounds(&self.tree.bvh.levels[level][index]));
        self.nodes += 1;
        let rough = bounds.map(|bound| bound as f32);
        while let Some(lane) = lanes.take_least(&rough) {
            match index * LANES + lane {
                _ if bounds[lane] > self.limit => {}
                slot if level == 0 => {
                    self.limit = with_rounding((self.visit)(self.tree.slots[slot] as usize)?)
                }
                child => self.enter(level - 1, child)?,
            }
        }
        ControlFlow::Continue(())
    }

    /// The bound of each lane, and the lanes worth entering. An empty lane is in no group.
    #[inline(always)]
    fn bounds(&self, node: &Node<D>) -> ([f64; LANES], LaneSet) {
        let (mut bounds, mut lanes) = ([0.0; LANES], 0);
        for lane in 0..LANES {
            bounds[lane] = self.probe.bound(&widened(&node.get(lane), &self.tree.origin));
        }
        for lane in 0..LANES {
            lanes |= u32::from((bounds[lane] <= self.limit) & (node.flags[0][lane] & self.mask != 0)) << lane;
        }
        (bounds, LaneSet(lanes))
    }
}
