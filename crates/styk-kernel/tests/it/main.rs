//! The kernel's parts that have no query of their own in `styk`.

mod cells;
mod polygons;
mod polytopes;
