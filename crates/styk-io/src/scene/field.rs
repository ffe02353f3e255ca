//! Distance fields that are built from a mesh file.

use std::path::Path;

use styk::{Field, FieldLayout, Mesh};

use crate::json::{Error, Result};

/// The default tolerance, as a fraction of the mesh's longest side.
const TOLERANCE: f64 = 0.005;

/// How to build a field. What is left out takes its default.
#[derive(Clone, Copy, Debug)]
pub struct FieldOptions {
    pub(super) layout: Option<FieldLayout>,
    pub(super) tolerance: Option<f64>,
}

impl FieldOptions {
    /// The options as the user gave them.
    pub fn new(layout: Option<FieldLayout>, tolerance: Option<f64>) -> Self {
        Self { layout, tolerance }
    }

    /// The layout and the tolerance for this mesh.
    pub fn resolve(self, mesh: &Mesh) -> (FieldLayout, f64) {
        let side = |axis: usize| {
            let corners =
                mesh.triangles().as_flattened().iter().map(|&at| mesh.vertices()[at as usize][axis]);
            corners.clone().fold(f64::NAN, f64::max) - corners.fold(f64::NAN, f64::min)
        };
        let tolerance = self.tolerance.unwrap_or_else(|| TOLERANCE * side(0).max(side(1)).max(side(2)));
        (self.layout.unwrap_or_default(), tolerance)
    }

    /// Refuses any option, for a field that is already built.
    pub fn check_unused(self) -> Result<()> {
        match self.layout.is_some() || self.tolerance.is_some() {
            true => Err(Error::new("this is a saved field, which has its own layout and tolerance")),
            false => Ok(()),
        }
    }
}

/// What to tell the user if the field of this file has holes.
pub fn holes_warning(field: &Field, path: &Path) -> Option<String> {
    let effect = "The sign jumps across them, so lookups there are slow, and their bounds allow either sign";
    field.has_holes().then(|| format!("{} has holes. {effect}", path.display()))
}
