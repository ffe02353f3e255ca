//! A reader for each mesh format, and what they share.

pub(crate) mod builder;
pub(crate) mod collada;
pub(crate) mod gltf;
pub(crate) mod obj;
pub(crate) mod off;
mod pieces;
pub(crate) mod ply;
mod polygon;
mod relay;
mod scalar;
mod span;
pub(crate) mod stl;
pub(crate) mod three_mf;
mod transform;
mod weld;
