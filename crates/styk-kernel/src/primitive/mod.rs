//! Closest points on simplices, and tests between triangles.

mod closest;
mod piercing;
pub mod simplex;
mod triangle;
pub mod triangle_lanes;

pub use closest::{Closest, Region, closest_on_segment, closest_on_tetrahedron, closest_on_triangle};
pub use piercing::piercing_edges;
pub use triangle::triangles_meet;
