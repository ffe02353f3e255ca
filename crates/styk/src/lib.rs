//! Collision detection and proximity queries for convex shapes and triangle meshes, in 2D and 3D.
//!
//! ```
//! use styk::{Mesh, Pose, Shape};
//!
//! let floor = Mesh::new(vec![[-5.0, -5.0, 0.0], [5.0, -5.0, 0.0], [0.0, 5.0, 0.0]], vec![[0, 1, 2]])?;
//! let ball = Shape::ball(0.5)?;
//! let gap = styk::distance(&floor, ball.at(Pose::at([0.0, 0.0, 2.0])?));
//! assert!(gap.lower <= 1.5 && 1.5 <= gap.upper && gap.upper - gap.lower < 1e-9);
//! # Ok::<(), styk::Error>(())
//! ```
//!
//! Build a [`Shape`] or a [`Mesh`] once, give it a [`Pose`] to make a [`Body`], and ask
//! [`intersects`], [`distance`], [`within`] or [`crossing_pairs`]. [`Query`] takes options, and
//! [`batch`] uses all cores.
//!
//! | for | see |
//! |---|---|
//! | physics | [`contacts`], [`ContactCache`], [`separating_axis`], [`Scene`] |
//! | points and rays | [`project`], [`contains`], [`raycast`], [`Field`] |
//! | terrain and voxels | [`HeightField`], [`Voxels`] |
//! | rigid motions | [`sweep`], [`Character`] |
//! | cloth and rods | [`deform`] |
//! | assemblies | [`clash`] |
//! | convex pieces or spheres that cover a shape | [`approximate`] |
//! | the best answer in a given time | [`budget`] |
//! | other kinds of tree | [`Layout`], [`tune`] |
//! | building blocks | [`bounding`], [`enclosure`], [`minkowski`], [`closest_on_triangle`] |
//!
//! Shapes are closed sets, so touching is intersecting. Constructors validate their input; after
//! that a query fails only on a bad argument of its own. Results are the same at every thread count
//! and SIMD level, and swapping the bodies only swaps the answer's two sides. Points go in as anything
//! that converts to an array of doubles, such as glam's and nalgebra's vectors, and come out as arrays.
#![forbid(unsafe_code)]
// What is public must be able to grow.
#![warn(
    clippy::exhaustive_enums,
    clippy::exhaustive_structs,
    missing_debug_implementations,
    unnameable_types
)]

use styk_kernel::{bvh, choice, convex, error, math, primitive, topology};

// Each module uses only the kernel and the modules before it.
mod mesh;

mod solid;

mod sdf;

mod grid;

mod heightfield;

mod voxels;

mod shape;

mod query;

pub mod bounding;

mod scene;

mod character;

pub mod tune;

pub mod deform;

pub mod clash;

pub mod approximate;

pub use bvh::{Arity, Build, Counts, Layout, Volume};
pub use character::{Character, Moved, Obstacle};
pub use convex::{Feature, WarmStart};
pub use error::{Error, FieldFault, Place, Result};
pub use heightfield::{HeightField, Up};
#[doc(inline)]
pub use math::enclosure;
pub use math::simd::simd_level;
pub use math::{MAX_COORDINATE, Pose};
pub use mesh::{MAX_TRIANGLES, TrueSurface};
pub use primitive::{Closest, Region, closest_on_segment, closest_on_tetrahedron, closest_on_triangle};
pub use query::budget;
pub use query::deepest_point;
// For `styk-robot`. It is no part of the API.
#[doc(hidden)]
pub use query::holes;
pub use query::{Contact, ContactId, Manifold, SeparatingAxis, contacts, separating_axis};
pub use query::{ContactCache, LastingManifold};
pub use query::{Distance, Query, batch, crossing_pairs, crossing_pairs_into, distance, intersects, within};
pub use query::{Faces, Ray, RayHit, raycast};
pub use query::{GjkSimplex, GjkStep, GjkTrace, Projection, contains, project, trace_gjk};
pub use query::{Impact, MAX_TURN, Moving, Sweep, Swept, sweep};
pub use scene::{Against, BodyId, Groups, MAX_BODIES, Scene, Step, View};
pub use sdf::FieldLayout;
pub use shape::{Body, MAX_NESTING, Mesh, MeshBody, Shape};
pub use shape::{Field, FieldBuilder, Lookup};
pub use shape::{Kind, MassProperties};
pub use shape::{Polytope, minkowski};
pub use solid::MeshReport;
pub use voxels::Voxels;
