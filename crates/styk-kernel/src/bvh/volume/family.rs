//! What a tree needs of a kind of volume.

use super::{Cuboid, Frame, Precision};
use crate::math::simd::*;

/// The points under each lane of a block. What a lane with none ends up holding is of no account.
pub type Runs<'a> = [&'a [PointLanes]; LANES];

/// Eight volumes, as a traversal sees them.
pub trait Block: Clone + Default + Send + Sync {
    /// A length that grows with a volume's size. Of two volumes, a traversal descends into the larger.
    fn girth(&self, lane: usize) -> f32;

    /// The memory that the volumes hold outside the block.
    fn heap_bytes(&self) -> usize {
        0
    }
}

/// The parameters of one test between volumes.
pub struct Test<'a> {
    pub precision: &'a Precision,
    /// Only these lanes' bounds are read.
    pub lanes: LaneSet,
    /// All bounds above this are as good as each other.
    pub threshold: f32,
}

/// Eight volumes in single precision. Fitting and testing together stay within [`Precision::slack`].
///
/// `per_scale` brings the tree's coordinates to about 1.
pub trait Family: Block {
    /// Traversals inline the tests of leaves. Those of other volumes share one copy, which keeps the code small.
    const INLINES_LEAVES: bool = false;

    /// A parent made by [`Self::merge`] is as tight as one fitted to the points.
    const MERGES: bool = false;

    /// Large volumes are refitted sooner by [`Self::refit_over`] than from their points.
    const REFITS_OVER_VOLUMES: bool = false;

    /// What a query works out once from the other tree's frame.
    type View: From<Frame>;

    fn fit(&mut self, runs: &Runs, per_scale: f32);

    /// A quicker [`Self::fit`] for points that have moved a little.
    fn refit(&mut self, runs: &Runs, per_scale: f32) {
        self.fit(runs, per_scale);
    }

    /// Refits `lane` about some lanes of other blocks. It is called only if [`Self::REFITS_OVER_VOLUMES`].
    fn refit_over<'a>(
        &'a mut self,
        _lane: usize,
        _others: impl Iterator<Item = (&'a Self, LaneSet)>,
        _per_scale: f32,
    ) {
    }

    /// Makes `lane` hold the `lanes` of `children`. It is called only if [`Self::MERGES`].
    fn merge(&mut self, _lane: usize, _children: &Self, _lanes: LaneSet) {}

    /// Makes `lane` hold `points` too. Rounding does not add up over repeated calls.
    fn grow(&mut self, lane: usize, points: &[PointLanes], per_scale: f32);

    /// A box about all the points under `lane`.
    fn cuboid(&self, lane: usize) -> Cuboid;

    /// The summed [`Cuboid::area`] of the `lanes` that are in use.
    #[inline]
    fn area(&self, lanes: LaneSet) -> f64 {
        lanes.map(|lane| self.cuboid(lane).area()).sum()
    }

    /// Lower bounds on the distances to one volume of the other tree. Unless `DISTANCE`, they only
    /// need to be good at telling whether the volumes overlap.
    fn bounds<S: Simd, const DISTANCE: bool>(
        &self,
        simd: S,
        other: (&Self, usize),
        view: &Self::View,
        test: &Test,
    ) -> f32x8<S>;
}

/// The lanes that have points, with those points.
#[inline(always)]
pub(super) fn filled<'a>(runs: &Runs<'a>) -> impl Iterator<Item = (usize, &'a [PointLanes])> {
    runs.iter().copied().enumerate().filter(|(_, points)| !points.is_empty())
}
