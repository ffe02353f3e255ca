//! What the readers return.

use glam::DAffine3;

use crate::{Mesh, Surface};

/// Runs of a mesh's triangles, in ascending order, each with the surface that it is known to lie on. `None` stands for
/// plane faces. The runs on free-form surfaces are left out.
pub type Surfaces = Vec<(std::ops::Range<u32>, Option<Surface>)>;

/// The parts of a file. Lengths are in millimetres for STEP, and in metres for IFC.
#[derive(Debug, Default)]
pub struct Model {
    /// Each in its own frame, and used by a part.
    pub meshes: Vec<Mesh>,
    /// For each mesh.
    pub surfaces: Vec<Surfaces>,
    /// In file order.
    pub parts: Vec<Part>,
    /// The elements that have a body in the file, but no part.
    pub failures: Vec<Failure>,
    /// The factor that the reader has put on the file's own numbers.
    pub applied_scale: f64,

    /// From the model's frame to the map in metres,  if the file gives it.
    pub to_map: Option<DAffine3>,
}

/// One mesh in one place.
#[derive(Debug)]
pub struct Part {
    /// What it is called.
    pub label: Label,
    /// An index into [`Model::meshes`].
    pub mesh: usize,
    /// From the mesh's frame to the model's.
    pub transform: DAffine3,
    /// How far rounding may have moved its surface against another.
    pub rounding: f64,
}

/// An element whose geometry could not be made.
#[derive(Debug)]
pub struct Failure {
    /// What it is called.
    pub label: Label,
    /// Why it failed.
    pub reason: String,
}

/// What identifies a part. STEP gives only the name.
#[derive(Clone, Debug, Default)]
pub struct Label {
    /// It may be empty, and need not be unique.
    pub name: String,
    /// Such as `IfcWall`.
    pub class: Option<String>,
    /// Every class that it counts as: its own, those of the elements that it is a part of, and their superclasses.
    pub kinds: Vec<String>,
    /// The `GlobalId`s of the elements that it is a part of.
    pub wholes: Vec<String>,
    /// IFC's `GlobalId`.
    pub global_id: Option<String>,
    /// The name of the storey that holds it.
    pub storey: Option<String>,
}

/// Every instance holds a copy of its names, so a name must not be as long as its file.
const MAX_NAME_CHARACTERS: usize = 200;

pub(crate) fn short_name(name: &str) -> String {
    name.trim().chars().take(MAX_NAME_CHARACTERS).collect()
}
