//! Bounding volumes of points, in 2D and 3D, for culling of your own.
//!
//! ```
//! use styk::bounding::{BoundingVolume, Obb};
//!
//! let rod = Obb::fit([[0.0, 0.0], [4.0, 4.0]])?;
//! let other = Obb::fit([[3.0, 0.0], [4.0, 1.0]])?;
//! assert!(!rod.overlaps(&other) && rod.distance_bound(&other) > 2.1);
//! assert!(rod.merge(&other).overlaps(&other));
//! # Ok::<(), styk::Error>(())
//! ```
//!
//! Volumes are conservative: each is padded for rounding so that it holds its points exactly, a
//! distance bound is never above the true distance, and no overlap is missed. To choose the volume
//! in a mesh's tree, see [`Layout`](crate::Layout).

mod oriented;
mod round;
mod slabs;

pub use oriented::{ConvexHull, Obb};
pub use round::{Sphere, SweptCore, SweptSphere};
pub use slabs::{Aabb, Dop};

use crate::convex::{Convex, DistanceParams, Pair};
use crate::error::{Result, check_count};
use crate::math::{Isometry, Vec3, check_points, max, max_norm, rounding};

mod sealed {
    #[allow(unnameable_types, reason = "so that `BoundingVolume` can gain methods")]
    pub trait Sealed {}

    impl<const D: usize> Sealed for super::Aabb<D> {}
    impl<const D: usize> Sealed for super::ConvexHull<D> {}
    impl<const K: usize, const D: usize> Sealed for super::Dop<K, D> {}
    impl<const D: usize> Sealed for super::Obb<D> {}
    impl<const D: usize> Sealed for super::Sphere<D> {}
    impl<const D: usize> Sealed for super::SweptSphere<D> {}
}

/// What every bounding volume in `D` dimensions can do. Only this module's types implement it.
pub trait BoundingVolume<const D: usize>: Sized + sealed::Sealed {
    /// A volume that holds the points. It fails if there are none, or one is out of range.
    fn fit(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self>;

    /// A volume that holds both.
    #[must_use]
    fn merge(&self, other: &Self) -> Self;

    /// A length that the distance between the volumes is not below. It is 0 if they overlap.
    fn distance_bound(&self, other: &Self) -> f64;

    /// `false` proves that the volumes have no point in common.
    fn overlaps(&self, other: &Self) -> bool {
        self.distance_bound(other) == 0.0
    }
}

fn checked<const D: usize>(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Vec<Vec3>> {
    let points = check_points(points)?;
    check_count("points", points.len(), 1, usize::MAX)?;
    Ok(points)
}

/// All that rounding does to a length measured among these points.
fn padding(points: impl IntoIterator<Item = Vec3>) -> f64 {
    rounding(2.0 * points.into_iter().map(max_norm).fold(0.0, max))
}

/// GJK's proven lower bound, or 0.
fn convex_bound(a: (&Convex, &Isometry), b: (&Convex, &Isometry), planar: bool) -> f64 {
    let pair = Pair::new(a.0, a.1, b.0, b.1, planar);
    if pair.is_within(DistanceParams { limit: 0.0, ..DistanceParams::FULL }) {
        return 0.0;
    }
    pair.gap(DistanceParams::FULL).map_or(0.0, |gap| max(gap.lower, 0.0))
}
