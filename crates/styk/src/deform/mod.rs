//! Surfaces and rods that change shape: self-intersection, proximity and continuous collision.
//!
//! ```
//! use styk::Feature;
//! use styk::deform::{Deformable, Detector};
//!
//! // A small triangle above a large one, tip down, is to fall by 2.
//! let floor = [[-5.0, -5.0, 0.0], [5.0, -5.0, 0.0], [0.0, 5.0, 0.0]];
//! let dart = |z: f64| [[0.0, 0.0, z], [1.0, 0.0, z + 1.0], [0.0, 1.0, z + 1.0]];
//! let mut cloth = Deformable::surface(&[floor, dart(1.0)].concat(), &[[0, 1, 2], [3, 4, 5]])?;
//! let impact = Detector::new().first(&cloth.moving_to(&[floor, dart(-1.0)].concat())?).unwrap();
//! assert!(0.499 < impact.time && impact.time <= 0.5);
//! assert_eq!(impact.elements, [Feature::Vertex(3), Feature::Face(0)]);
//!
//! cloth.set_vertices(&[floor, dart(1.0 - 2.0 * impact.time)].concat())?;
//! assert!(cloth.self_pairs().is_empty());
//! assert_eq!(cloth.near_pairs(0.01)?[0].normal, [0.0, 0.0, -1.0]);
//! # Ok::<(), styk::Error>(())
//! ```
//!
//! Large inputs use all of rayon's threads, and their number changes no answer.

mod adjacency;
mod advance;
mod body;
mod boxes;
mod candidates;
mod crossing;
mod deformable;
mod detector;
mod filter;
mod impact;
mod items;
mod jobs;
mod near;
mod neighbours;
mod one_ring;
mod passing;
mod search;
mod track;
mod window;

pub use crossing::{self_pairs, try_self_pairs};
pub use deformable::{Deformable, Motion};
pub use detector::Detector;
pub use impact::Impact;
pub use near::NearPair;
pub use track::Tracker;
