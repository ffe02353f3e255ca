//! Volumes between planes of fixed directions.

use std::array::from_fn;

use super::{BoundingVolume, checked, padding};
use crate::bvh::volume::dop_directions;
use crate::error::Result;
use crate::math::{self, Vec3, lower, max, min, norm};

/// Takes a length back below the truth after a subtraction and a norm.
const SHORTEN: f64 = 1.0 - 8.0 * f64::EPSILON;

/// A box along the coordinate axes. It needs no padding.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb<const D: usize = 3>(math::Aabb);

impl<const D: usize> Aabb<D> {
    /// The corner with the least coordinates.
    pub fn min(&self) -> [f64; D] {
        lower(self.0.low)
    }

    /// The corner with the greatest coordinates.
    pub fn max(&self) -> [f64; D] {
        lower(self.0.high)
    }
}

impl<const D: usize> BoundingVolume<D> for Aabb<D> {
    fn fit(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self> {
        Ok(Self(math::Aabb::of(checked(points)?)))
    }

    fn merge(&self, other: &Self) -> Self {
        Self(self.0.union(other.0))
    }

    fn distance_bound(&self, other: &Self) -> f64 {
        SHORTEN * norm(self.0.gaps(&other.0))
    }
}

/// A discrete oriented polytope of `K` faces: an aligned box with its corners cut off (14, or 8 in 2D),
/// its edges (18), or both (26). Any other `K` fails to compile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dop<const K: usize, const D: usize = 3> {
    aligned: Aabb<D>,
    /// The least and greatest height along each direction but the axes.
    heights: [[f64; 2]; 10],
}

impl<const K: usize, const D: usize> Dop<K, D> {
    /// Each slab's direction, which has whole coordinates, and the least and greatest dot product with it.
    pub fn slabs(&self) -> impl Iterator<Item = ([f64; D], [f64; 2])> {
        let axes =
            (0..D).map(|axis| (Vec3::AXES[axis], [self.aligned.0.low[axis], self.aligned.0.high[axis]]));
        axes.chain(Self::diagonals().zip(self.heights))
            .map(|(direction, heights)| (lower(direction), heights))
    }

    fn diagonals() -> impl Iterator<Item = Vec3> {
        const { assert!(matches!((K, D), (8, 2) | (14 | 18 | 26, 3)), "K is 8 in 2D, and 14, 18 or 26 in 3D") };
        let directions = dop_directions(if D == 2 { 9 } else { K / 2 });
        directions.into_iter().skip(3).take(K / 2 - D).map(|direction| direction.map(f64::from).into())
    }
}

impl<const K: usize, const D: usize> BoundingVolume<D> for Dop<K, D> {
    fn fit(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self> {
        let points = checked(points)?;
        let (padding, mut heights) = (padding(points.iter().copied()), [[0.0; 2]; 10]);
        for (slab, direction) in heights.iter_mut().zip(Self::diagonals()) {
            let along = || points.iter().map(|point| point.dot(direction));
            *slab = [along().fold(f64::MAX, min) - padding, along().fold(f64::MIN, max) + padding];
        }
        Ok(Self { aligned: Aabb(math::Aabb::of(points)), heights })
    }

    fn merge(&self, other: &Self) -> Self {
        let both = |[a, b]: [f64; 2], [c, d]: [f64; 2]| [min(a, c), max(b, d)];
        let heights = from_fn(|slab| both(self.heights[slab], other.heights[slab]));
        Self { aligned: self.aligned.merge(&other.aligned), heights }
    }

    fn distance_bound(&self, other: &Self) -> f64 {
        let gaps = self.heights.iter().zip(&other.heights).map(|(a, b)| max(b[0] - a[1], a[0] - b[1]));
        let gaps = gaps.zip(Self::diagonals()).map(|(gap, direction)| SHORTEN * gap / direction.length());
        gaps.fold(self.aligned.distance_bound(&other.aligned), max)
    }
}
