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
//! A search owns its shapes, which are cheap to clone. A few steps are never divided, and can pass the
//! budget: a query on two convex shapes, finding whether a solid holds the other body, and work that
//! a mesh needs once.

mod allowance;
mod distance_search;
mod gap;
mod hit;
mod hit_search;

pub use crate::bvh::likelihood::Estimator;
pub use allowance::Budget;
pub use distance_search::DistanceSearch;
pub use hit_search::{HitSearch, Verdict};

use crate::convex::Convex;
use crate::math::{Isometry, Pose};
use crate::shape::{Class, Placed, Shape};

fn placed<const D: usize>(bodies: &[(Shape<D>, Pose<D>); 2]) -> [Placed<'_>; 2] {
    bodies.each_ref().map(|(shape, pose)| shape.at(*pose).0)
}

/// Whether the first of two bodies in their fixed order, and so the second too, has no parts.
fn is_simple(first: &Placed) -> bool {
    matches!(first.class, Class::Convex(_) | Class::HalfSpace(_))
}

/// The body under the default tree, for which the estimates are calibrated.
fn under_standard_tree<'a>(body: &Placed<'a>) -> Placed<'a> {
    match body.class {
        Class::Surface(surface) => Placed { class: Class::Surface(surface.standard()), ..*body },
        _ => *body,
    }
}

/// Calls `visit` with a part of a compound or a triangle of a mesh, in the whole's frame.
fn with_part<T>(whole: &Placed, number: u32, visit: impl FnOnce(&Placed) -> T) -> T {
    match whole.class {
        Class::Compound(compound) => visit(&compound.part(number)),
        Class::Surface(surface) => visit(&Placed {
            class: Class::Convex(&Convex::triangle(surface.triangle(number))),
            pose: Isometry::IDENTITY,
        }),
        Class::Convex(_) | Class::HalfSpace(_) => unreachable!("only wholes have parts"),
    }
}
