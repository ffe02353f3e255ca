//! Convex shapes and the queries between two of them.
//!
//! A shape is a core grown by a radius. GJK finds the distance between cores, EPA their depth when
//! they meet. The closed forms in `fast` and the single-precision search in `scout` answer common pairs sooner.

mod climb;
mod contact;
mod core;
mod difference;
mod epa;
mod faceted;
mod fast;
pub mod gjk;
mod hull;
mod pair;
pub mod polytope;
mod probe;
mod scout;
mod separating;

pub use self::core::{Convex, Core, Custom};
pub use contact::{ContactPoint, ManifoldBuilder, Tolerance};
pub use faceted::Feature;
pub use gjk::WarmStart;
pub use hull::Hull;
pub use pair::{DistanceParams, Gap, Pair};

/// Below this, a squared length may have lost bits to underflow.
const SHORTEST_SQUARED: f64 = 1e-260;
