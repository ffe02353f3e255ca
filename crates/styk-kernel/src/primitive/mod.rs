//! Closest points, tests between triangles, convex cells and polygon triangulation.

mod cell;
mod closest;
mod piercing;
mod point_triangle;
pub mod point_triangle_lanes;
pub mod polygon;
pub mod simplex;
mod triangle;
pub mod triangle_lanes;
mod voronoi;

pub use cell::{Clip, ConvexCell, ConvexRegion, Incidences};
pub use closest::{Closest, Region, closest_on_segment, closest_on_tetrahedron, closest_on_triangle};
pub use piercing::piercing_edges;
pub use point_triangle::{ClosestPoint, PreparedTriangle, Triangle};
pub use triangle::triangles_meet;
