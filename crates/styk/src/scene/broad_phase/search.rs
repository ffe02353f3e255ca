//! The bodies that a box or a ray may reach, nearer ones tending to come first.

use std::ops::ControlFlow;

use super::Tree;
use super::node::Node;
use crate::bvh::Counts;
use crate::math::max;
use crate::math::simd::{LANES, LaneSet, vectorized};
use crate::scene::bounds::{Aabb, with_rounding};

pub(in crate::scene) trait Probe<const D: usize> {
    /// At most the distance or time to anything in the box. NaN if it is never reached.
    fn bound(&self, aabb: &Aabb<f64, D>) -> f64;
}

impl<const D: usize> Probe<D> for Aabb<f64, D> {
    #[inline(always)]
    fn bound(&self, aabb: &Self) -> f64 {
        let mut squared = 0.0;
        for axis in 0..D {
            let gap = max(self.gap(aabb, axis), 0.0);
            squared += gap * gap;
        }
        squared.sqrt()
    }
}

/// Takes a body's index. It continues with the limit from then on, which may only fall.
type Visit<'v> = dyn FnMut(usize) -> ControlFlow<(), f64> + 'v;

impl<const D: usize> Tree<D> {
    /// Visits the bodies in a group of `mask` whose bound is at most the limit, give or take rounding.
    pub fn search(&self, probe: &impl Probe<D>, mask: u32, limit: f64, visit: &mut Visit) {
        if let Some(top) = self.top() {
            let mut search = Search { tree: self, probe, mask, limit: with_rounding(limit), visit, nodes: 0 };
            let _ = search.enter(top, 0);
            Counts::record_volume_tests(search.nodes * LANES as u64);
        }
    }
}

struct Search<'a, 'v, P, const D: usize> {
    tree: &'a Tree<D>,
    probe: &'a P,
    mask: u32,
    limit: f64,
    visit: &'a mut Visit<'v>,
    nodes: u64,
}

impl<P: Probe<D>, const D: usize> Search<'_, '_, P, D> {
    fn enter(&mut self, level: usize, index: usize) -> ControlFlow<()> {
        let (bounds, mut lanes) = vectorized!(_simd => self.bounds(&self.tree.levels[level][index]));
        self.nodes += 1;
        let rough = bounds.map(|bound| bound as f32);
        while let Some(lane) = lanes.take_least(&rough) {
            match index * LANES + lane {
                _ if bounds[lane] > self.limit => {}
                seat if level == 0 => {
                    self.limit = with_rounding((self.visit)(self.tree.seats[seat] as usize)?)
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
            bounds[lane] = self.probe.bound(&node.get(lane).widened(&self.tree.origin));
        }
        for lane in 0..LANES {
            lanes |=
                u32::from((bounds[lane] <= self.limit) & (node.member_of[lane] & self.mask != 0)) << lane;
        }
        (bounds, LaneSet(lanes))
    }
}
