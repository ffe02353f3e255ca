//! Named bodies in JSON: a scene file, and the parts of a `clash` query.

use std::collections::HashSet;
use std::path::Path;

use styk::{Pose, Shape};
use styk_io::text::quoted;

use super::Unit;
use super::unscaled::Unscaled;
use crate::body::{Bodies, Files, Placed};
use crate::error::Result;
use crate::json::{self, Node};
use styk_io::text::counted;

const VERSION: u32 = 1;

#[derive(Default)]
pub struct Scene {
    pub names: Vec<String>,
    pub parts: Vec<(Shape, Pose)>,
    pub unit: Option<Unit>,
    pub touch: Option<f64>,
    pub clearance: Option<f64>,
    pub unscaled: Unscaled,
    /// As [`styk_io::Joined::voids`].
    pub voids: Vec<String>,
}

impl Scene {
    pub fn is_named(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
    }

    /// A part that is merely wound the wrong way would be lost as one.
    pub fn void_note(&self, path: &Path) -> Option<String> {
        let (first, count) = (quoted(self.voids.first()?.as_bytes()), counted(self.voids.len(), "shell"));
        Some(format!(
            "{}: {count} wound inwards, from {first} on, taken as void and not as parts",
            path.display()
        ))
    }

    /// The line of a `clash` query is a scene too.
    pub fn read(path: &Path) -> Result<Self> {
        json::read_file(path, |scene| {
            if scene.optional("findings").is_some() {
                return Err(scene.error("this is a report, not a scene; to compare with it, use --baseline"));
            }
            json::check_version(scene, VERSION)?;
            scene.allow_keys(&[&["parts", "unit", "touch", "clearance", "version", "query"]])?;
            let files = Files::new(path.parent().unwrap_or(Path::new("")));
            let read = read_parts(scene, &Bodies::in_space(&files))?;
            Ok(Self { unscaled: Unscaled::among(scene.value, &files), ..read })
        })
    }
}

/// Reads the keys `parts`, `unit`, `touch` and `clearance`.
pub fn read_parts(scene: &Node, bodies: &Bodies<3>) -> Result<Scene> {
    let list = scene.get("parts")?;
    let names = list.list(|part| Ok(part.get("name")?.text()?.to_owned()))?;
    let mut seen = HashSet::new();
    if let Some((part, name)) = list.items().zip(&names).find(|(_, name)| !seen.insert(*name)) {
        return Err(part.error(format_args!("an earlier part is named {} too", quoted(name.as_bytes()))));
    }
    let read = |part: &Node| bodies.read_with(part, &["name"]).map(|Placed { shape, pose }| (shape, pose));
    let length = |key| scene.optional(key).map(|node| node.length()).transpose();
    let (touch, clearance) = (length("touch")?, length("clearance")?);
    let unit = scene.optional("unit").map(|node| node.check(node.text()?.parse())).transpose()?;
    Ok(Scene { names, parts: list.list(read)?, unit, touch, clearance, ..Scene::default() })
}
