//! Reports that are one HTML file each, with a 3D view. They work offline and request nothing.
//!
//! [`viewer`] draws any posed meshes; each page adds its own data, markup, style and script.

mod cover;
mod findings;
mod motion;
mod page;
mod viewer;

pub use cover::{bound_text, cover_page, cover_text};
pub use findings::findings_page;
pub use motion::motion_page;
