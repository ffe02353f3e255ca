//! Convex shapes and the queries between two of them.
//!
//! A shape is a core grown by a radius. GJK finds the distance between cores, EPA their depth when
//! they meet. The closed forms in `analytic` and the single-precision searches in `filter` answer common pairs
//! sooner, and `dispatch` chooses among them. `sat` is the separating axis test, and `manifold` finds contact points.

mod analytic;
mod climb;
mod core;
mod difference;
mod dispatch;
mod epa;
mod faceted;
mod filter;
pub mod gjk;
mod hull;
mod manifold;
mod merged;
mod pair;
mod planes;
pub mod polytope;
mod sat;

pub use self::core::{Convex, Core, Custom};
pub use analytic::clamped::cuboid_to_point;
pub use faceted::{Faceted, Feature};
pub use gjk::WarmStart;
pub use hull::Hull;
pub use manifold::{
    ContactPoint, FEATURE_REACH, Footprint, Grown, ManifoldBuilder, RIM_CORNERS, SIDE_ENDS, Tolerance,
    circle_directions,
};
pub use pair::{DistanceParams, Gap, Pair};

/// Below this, a squared length may have lost bits to underflow.
const SHORTEST_SQUARED: f64 = 1e-260;
