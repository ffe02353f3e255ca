//! The best answer that fits in a budget, from a search that can be resumed.
//!
//! ```
//! use styk::budget::{Budget, HitSearch, Verdict};
//! use styk::{Mesh, Pose};
//!
//! let sail = Mesh::new(vec![[0.0; 3], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]], vec![[0, 1, 2]])?;
//! let upright = Pose::from_rpy([0.5, 0.5, -0.5], [1.5, 0.0, 0.0])?;
//! let mut search = HitSearch::new(sail.clone(), Pose::IDENTITY, sail, upright);
//! assert!(matches!(search.resume(Budget::tests(0)), Verdict::Estimate { .. }));
//! assert_eq!(search.resume(Budget::tests(100)), Verdict::Hit);
//! # Ok::<(), styk::Error>(())
//! ```
//!
//! Searches use the default tree, for which the estimates are calibrated.
//! A search owns its shapes, which are cheap to clone. A few steps are never divided, and can pass the
//! budget: a query on two convex shapes, finding whether a solid holds the other body, and work that
//! a mesh needs once.

mod allowance;
mod distance_search;
mod distance_task;
mod hit_search;
mod hit_task;

pub use crate::bvh::likelihood::Estimator;
pub use allowance::Budget;
pub use distance_search::DistanceSearch;
pub use hit_search::{HitSearch, Verdict};

use crate::math::Pose;
use crate::shape::{Placed, Shape};

fn placed<const D: usize>(bodies: &[(Shape<D>, Pose<D>); 2]) -> [Placed<'_>; 2] {
    bodies.each_ref().map(|(shape, pose)| shape.at(*pose).0)
}
