//! Volumes that turn with their points.

use std::fmt;
use std::sync::Arc;

use super::{BoundingVolume, checked, convex_bound, padding};
use crate::bvh::volume::OrientedBox;
use crate::convex::{Convex, Core, Hull};
use crate::error::Result;
use crate::math::{Isometry, Vec3, lower, max};

/// An oriented box, along the principal axes of its points. Overlap is decided on all 15 separating axes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Obb<const D: usize = 3>(OrientedBox);

impl<const D: usize> Obb<D> {
    /// The centre.
    pub fn center(&self) -> [f64; D] {
        lower(self.0.center)
    }

    /// The unit axes.
    pub fn axes(&self) -> [[f64; D]; D] {
        std::array::from_fn(|axis| lower(self.0.axes[axis]))
    }

    /// Half the side along each axis.
    pub fn half_extents(&self) -> [f64; D] {
        lower(self.0.half)
    }

    fn around(points: &[Vec3]) -> Self {
        let mut fitted = OrientedBox::fit(points);
        let padding = padding(points.iter().copied());
        (0..D).for_each(|axis| fitted.half[axis] += padding);
        Self(fitted)
    }
}

impl<const D: usize> BoundingVolume<D> for Obb<D> {
    fn fit(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self> {
        Ok(Self::around(&checked(points)?))
    }

    fn merge(&self, other: &Self) -> Self {
        Self::around(&Vec::from_iter(self.0.corners().chain(other.0.corners())))
    }

    fn distance_bound(&self, Self(other): &Self) -> f64 {
        let gap = max(self.0.distance_bound(other), self.0.edge_gap(other));
        max(gap - padding([other.center - self.0.center, self.0.half + other.half]), 0.0)
    }
}

/// The convex hull: the tightest convex volume, and the dearest to test.
#[derive(Clone)]
pub struct ConvexHull<const D: usize = 3>(Arc<Hull>, Convex);

impl<const D: usize> ConvexHull<D> {
    /// The corners. In 2D they go counter-clockwise.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = [f64; D]> {
        self.0.polytope.vertices().iter().map(|&vertex| lower(vertex))
    }

    fn around(points: &[Vec3]) -> Self {
        let hull = Arc::new(Hull::new(points, D == 2));
        Self(hull.clone(), Convex::new(Core::Hull(hull)))
    }
}

impl<const D: usize> BoundingVolume<D> for ConvexHull<D> {
    fn fit(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self> {
        Ok(Self::around(&checked(points)?))
    }

    fn merge(&self, other: &Self) -> Self {
        Self::around(&[self.0.polytope.vertices(), other.0.polytope.vertices()].concat())
    }

    fn distance_bound(&self, other: &Self) -> f64 {
        convex_bound((&self.1, &Isometry::IDENTITY), (&other.1, &Isometry::IDENTITY), false)
    }
}

impl<const D: usize> fmt::Debug for ConvexHull<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.vertices()).finish()
    }
}
