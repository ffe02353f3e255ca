//! The geometry that styk's crates share. It knows no shape, scene or file.
//!
//! Nothing here is stable, except what the crate `styk` re-exports.
#![forbid(unsafe_code)]
#![allow(missing_docs, clippy::new_without_default, reason = "only what styk re-exports is for users")]

// Each module uses only those before it.
pub mod error;

mod choice;

pub mod math;

pub mod topology;

pub mod primitive;

pub mod convex;

pub mod bvh;
