//! Robots from URDF, with the pairs that an SRDF lets touch.

mod element;
mod meshes;
mod packages;
mod srdf;
mod urdf;

pub use urdf::Urdf;
