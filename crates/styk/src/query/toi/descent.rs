//! A convex shape that translates through a tree, depth first and the earliest child first.
//!
//! Nothing turns, so one [`View`] serves all nodes, and the walk needs no heap.

use std::ops::ControlFlow;

use super::lanes::{Eight, Hulls};
use super::view::{RATE_ERROR, View};
use crate::bvh::volume::Boxes;
use crate::bvh::{DepthFirst, Slot, Tree, Visitor, search};
use crate::math::simd::*;
use crate::shape::Composite;

/// Sweeps a triangle or a part from a time on, and gives the time before which others still matter.
pub(super) type Visit<'v> = &'v mut dyn FnMut(u32, f64) -> f64;

pub(super) struct Descent<'a, 'v> {
    pub composite: Composite<'a>,
    pub view: &'a View,
    /// The time of the view.
    pub from: f64,
    pub until: f64,
    pub steps: u64,
    pub visit: Visit<'v>,
}

impl Descent<'_, '_> {
    /// Whether the steps sufficed.
    pub fn run(&mut self, tree: &Tree) -> bool {
        let _ = vectorized!(simd => search::<DepthFirst, _>(simd, tree, self));
        self.steps > 0
    }
}

impl Visitor for Descent<'_, '_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        let left = (self.until - self.from) * self.view.rate * f64::from(1.0 + 2.0 * RATE_ERROR);
        if self.until > self.from { (left as f32).min(f32::MAX) } else { -1.0 }
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        self.view.entries(simd, Hulls::Boxes(boxes.scaled(f32x8::splat(simd, self.view.per_scale))))
    }

    #[inline(always)]
    fn admits(&mut self, _: Slot) -> bool {
        self.steps = self.steps.saturating_sub(1);
        self.steps > 0
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        if let Composite::Mesh(surface) = self.composite {
            surface.leaves.prefetch(leaf);
        }
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, slot: Slot) -> ControlFlow<()> {
        let (leaf, lanes) = slot.leaf();
        let entries = match self.view.hulls(simd, Eight::of_leaf(self.composite, leaf)) {
            Some(hulls) => self.view.entries(simd, hulls),
            None => f32x8::splat(simd, 0.0),
        };
        let mut lanes = lanes.and(entries.simd_le(self.threshold()));
        while let Some(lane) = lanes.take_least(&entries).filter(|&lane| entries[lane] <= self.threshold()) {
            let time = self.from + self.view.time(entries[lane]);
            self.until = (self.visit)(self.composite.number(leaf, lane), time);
        }
        ControlFlow::Continue(())
    }
}
