//! The search for near parts, a few tests at a time.

use std::ops::ControlFlow;

use super::{Parts, Probe, Sink, Visit};
use crate::bvh::likelihood::{BlockOverlap, Estimator, FilledTree, SingleBox};
use crate::bvh::volume::{Cuboid, Frame};
use crate::bvh::{Children, Meter, Queue, Tree, search_from};
use crate::math::simd::*;
use crate::math::{Isometry, Mat3, Vec3};
use crate::shape::Composite;

impl Parts<'_> {
    /// As [`Self::each_near`] without the unbounded parts, until the meter runs out. With an
    /// estimator the likeliest to meet come first. Without, the nearest do, and it continues with lower
    /// bounds on those that are left and on those that it visited last.
    pub fn resume_near(
        &self,
        (queue, meter): (&mut Queue, &Meter),
        estimator: Option<Estimator>,
        limit: f64,
        visit: &mut Visit,
    ) -> ControlFlow<(), [f64; 2]> {
        if let Composite::Grid(grid) = self.composite {
            return self.resume_near_in(grid, (queue, meter), estimator, limit, visit);
        }
        let Some(tree) = self.composite.tree() else {
            queue.clear();
            return ControlFlow::Continue([f64::INFINITY; 2]);
        };
        let mut visitor = self.visitor(tree, limit, Sink::Visit(visit));
        let (other, frame) = stand_in(&visitor.probe, visitor.radius, tree);
        let rank = estimator.map(|estimator| {
            let (own, other, frame) =
                (FilledTree { tree, fill: self.composite.fill(tree) }, SingleBox::whole(other), &frame);
            move |children: &Children| {
                BlockOverlap { own, first: children.first[0], other, frame }.keys(estimator)
            }
        });
        let mut frontier = queue.metered(meter, rank.as_ref().map(|rank| rank as _));
        vectorized!(simd => search_from(simd, tree, &mut frontier, &mut visitor))?;
        let bounds = [queue.least(), queue.opened.into()];
        ControlFlow::Continue(bounds.map(|bound| bound - visitor.radius - visitor.precision.slack))
    }

    /// A part from the middle of a slot of the tree.
    pub fn part_under(&self, node @ [slot, _]: [u32; 2]) -> Option<u32> {
        if let Composite::Grid(grid) = self.composite {
            return crate::grid::part_under(&**grid, node);
        }
        let leaves = self.composite.tree()?.leaf_numbers(slot);
        Some(self.composite.number(leaves.start.midpoint(leaves.end), 0))
    }
}

/// The box that stands for the other body in estimates, and its pose. Of an unbounded body it is the
/// part near the tree.
fn stand_in(probe: &Probe, radius: f64, tree: &Tree) -> (Cuboid, Frame) {
    let size = tree.extent.radius;
    let (half, frame) = match *probe {
        Probe::Box { frame, half } => (half.map(|half| half + radius as f32), frame),
        Probe::Below { normal, height } => {
            let up = widen(normal).normalize();
            let (x, y) = up.any_orthonormal_pair();
            let translation = up * (f64::from(height).min(size) - size);
            (
                narrow(Vec3::splat(size)),
                Frame::new(&Isometry { rotation: Mat3::from_cols(x, y, up), translation }),
            )
        }
        Probe::Everywhere => (narrow(Vec3::splat(size)), Frame::new(&Isometry::IDENTITY)),
    };
    (Cuboid { center: [0.0; 3], axes: Cuboid::ALIGNED, half }, frame)
}
