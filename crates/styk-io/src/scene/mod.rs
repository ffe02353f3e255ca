//! Scene files: named bodies in JSON.
//!
//! ```no_run
//! let scene = styk_io::scene::Scene::read("examples/arm/cell.json")?;
//! for (name, (shape, pose)) in scene.names.iter().zip(&scene.parts) {
//!     println!("{name}: {:?}", styk::project(shape.at(*pose), [0.0, 0.0, 1.0])?.distance);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod body;
mod field;
mod files;
mod frames;
mod kinds;
mod mesh;
mod unscaled;

use std::collections::HashSet;
use std::path::Path;

use serde::de::IgnoredAny;
use styk::{Layout, Pose, Shape};

pub use body::{Bodies, Body, Placed};
pub use field::{FieldOptions, holes_warning};
pub use files::Files;
pub use unscaled::Unscaled;

use crate::Unit;
use crate::json::{self, Entries, Error, Key, Result, length, list};
use crate::text::{counted, quoted};

const VERSION: u32 = 1;

crate::json_object! {
    /// The line of a `clash` query is a scene too, so the last four keys are allowed.
    struct SceneFile {
        parts: Vec<Body>,
        unit: String,
        touch: f64,
        clearance: f64,
        allow_touch: bool,
        version: f64,
        query: IgnoredAny,
        id: IgnoredAny,
        note: IgnoredAny,
        expect: IgnoredAny,
    }
}

/// The bodies of a scene file, in the file's own numbers.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// One for each part. They are unique.
    pub names: Vec<String>,
    /// In file order.
    pub parts: Vec<(Shape, Pose)>,
    /// The names of the point clouds and voxel sets that hold nothing. They are not among the parts.
    pub empty: Vec<String>,
    /// The unit of length, if the file states one.
    pub unit: Option<Unit>,
    /// The depth up to which an overlap counts as a touch.
    pub touch: Option<f64>,
    /// The gap that the parts must keep.
    pub clearance: Option<f64>,
    /// Whether parts that touch keep that gap.
    pub allow_touch: bool,
    /// Checks that the bodies' files are in the scene's unit.
    pub unscaled: Unscaled,
    /// As [`Joined::voids`](crate::Joined::voids), for a scene that is made of a mesh file.
    pub voids: Vec<String>,
    /// What is odd about the bodies, though they can be used.
    pub warnings: Vec<String>,
}

impl Scene {
    /// Reads a scene and the files that it names, which are relative to its folder.
    pub fn read(path: impl AsRef<Path>) -> crate::Result<Self> {
        let path = path.as_ref();
        let (text, files) = (crate::text::read_to_string(path)?, Files::new(path.parent().unwrap_or(path)));
        Self::parse(&text, &files).map_err(|error| crate::Error::invalid_file(path, explained(error, &text)))
    }

    /// Builds a list of bodies that each have a unique `name`.
    pub fn of_parts(parts: &Key<Vec<Body>>, bodies: &Bodies<3>) -> Result<Self> {
        let (mut seen, mut empty) = (HashSet::new(), Vec::new());
        let named = |part: &Body| {
            let name = part.name.get()?;
            if !seen.insert(name.clone()) {
                return Err(Error::new(format_args!(
                    "an earlier part is named {} too",
                    quoted(name.as_bytes())
                )));
            }
            let placed = bodies.build_unless_empty(part, &["name"])?;
            empty.extend(placed.is_none().then(|| name.clone()));
            Ok(placed.map(|placed| (name.clone(), (placed.shape, placed.pose))))
        };
        let (names, built) = parts.read(|parts| list(parts, named))?.into_iter().flatten().unzip();
        let note = |name: &String| format!("{} is empty, so nothing can touch it", quoted(name.as_bytes()));
        Ok(Self {
            names,
            parts: built,
            warnings: empty.iter().map(note).collect(),
            empty,
            unscaled: Unscaled::among(parts.get()?, bodies.files),
            ..Self::default()
        })
    }

    /// Its own unit, or else that of the files that it takes unscaled.
    pub(crate) fn stated_unit(&self) -> Option<Unit> {
        self.unit.or(self.unscaled.unit())
    }

    /// Names the voids, because a part that is merely wound the wrong way would be lost as one.
    pub fn void_note(&self, path: &Path) -> Option<String> {
        let (first, count) = (quoted(self.voids.first()?.as_bytes()), counted(self.voids.len(), "shell"));
        Some(format!(
            "{}: {count} wound inwards, from {first} on, taken as void and not as parts",
            path.display()
        ))
    }

    fn parse(text: &str, files: &Files) -> Result<Self> {
        let file: SceneFile = json::parse_versioned(text, VERSION)?;
        let (touch, clearance) = (file.touch.optional(length)?, file.clearance.optional(length)?);
        let unit = file.unit.optional(|name| name.parse().map_err(Error::new))?;
        let mut scene = Self::of_parts(&file.parts, &Bodies::in_space(files, Layout::new()))?;
        scene.warnings.extend(files.take_warnings());
        Ok(Self { unit, touch, clearance, allow_touch: file.allow_touch.value == Some(true), ..scene })
    }
}

/// A report of `styk clash` is easily given in place of a scene.
fn explained(error: Error, text: &str) -> Error {
    match serde_json::from_str::<Entries<IgnoredAny>>(text) {
        Ok(file) if file.entries.iter().any(|(key, _)| key == "findings") => {
            Error::new("this is a report, not a scene; to compare with it, use --baseline")
        }
        _ => error,
    }
}
