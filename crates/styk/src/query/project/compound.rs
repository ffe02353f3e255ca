//! The part of a compound, or the point of a cloud, that is nearest to a given point.

use std::ops::ControlFlow;

use crate::bvh::volume::{Boxes, Precision};
use crate::bvh::{Slot, Visitor, descend};
use crate::convex::Gap;
use crate::math::simd::*;
use crate::math::{Vec3, rounding};
use crate::shape::{Class, Compound, Members, Placed};
use crate::solid::squared_gaps;

/// The gap from it and its number: the lowest of equals. `None` if the point is in a part, or near one that is not convex.
pub(super) fn nearest(compound: &Compound, point: Vec3, planar: bool) -> Option<(Gap, u32)> {
    let tree = compound.tree.as_ref().filter(|_| compound.unbounded.is_empty())?;
    let scale = tree.extent.radius + (point - tree.extent.center).length();
    let precision = Precision::new(scale, rounding(scale + tree.extent.reach));
    let (local, threshold, best) = (tree.extent.local(point), f32::INFINITY, (f64::INFINITY, 0));
    let mut nearest = Nearest { compound, point, planar, local, precision, threshold, best, gap: None };
    vectorized!(simd => descend(simd, tree, &mut nearest)).continue_value()?;
    Some((nearest.gap.or_else(|| nearest.gap_from(nearest.best.1))?, nearest.best.1))
}

/// Its bounds are squares of distances scaled to about 1.
struct Nearest<'a> {
    compound: &'a Compound,
    point: Vec3,
    planar: bool,
    local: [f32; 3],
    precision: Precision,
    threshold: f32,
    /// The distance of a part, or the squared distance of a cloud's point, and its number.
    best: (f64, u32),
    gap: Option<Gap>,
}

impl Nearest<'_> {
    #[inline(never)]
    fn gap_from(&self, number: u32) -> Option<Gap> {
        let Placed { class: Class::Convex(convex), pose } = self.compound.part(number) else { return None };
        Some(super::convex::gap(convex, pose, self.point, self.planar)).filter(|gap| gap.distance > 0.0)
    }
}

impl Visitor for Nearest<'_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.threshold
    }

    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        squared_gaps(simd, boxes, self.local, self.precision.per_scale)
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, _: S, slot: Slot) -> ControlFlow<()> {
        let distance = if let Members::Copies(_, places) = &self.compound.parts {
            for lane in 0..LANES {
                let number = self.compound.number(slot.leaf().0, lane);
                let (own, best) = (places[number as usize].distance_squared(self.point), self.best);
                let is_better = (own < best.0) | (own == best.0) & (number < best.1);
                self.best = std::hint::select_unpredictable(is_better, (own, number), best);
            }
            self.best.0.sqrt()
        } else {
            let number = self.compound.number(slot.leaf().0, 0);
            let Some(gap) = self.gap_from(number) else { return ControlFlow::Break(()) };
            if (gap.distance, number) < self.best {
                (self.best, self.gap) = ((gap.distance, number), Some(gap));
            }
            self.best.0
        };
        let limit = (distance + 2.0 * self.precision.slack) as f32 * self.precision.per_scale;
        self.threshold = limit * limit;
        ControlFlow::Continue(())
    }
}
