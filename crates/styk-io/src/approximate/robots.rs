//! The new collision shapes as URDF, and as cuRobo's sphere file.

use std::fmt::Write;
use std::path::Path;
use std::sync::Arc;

use styk::approximate::Sphere;

use super::{LinkCover, meshes};
use crate::error::Fault;
use crate::robot::{Editable, NewShapes, Tag, folder_of};
use crate::{Cause, Result, write_by_rename};

/// Writes the pieces, and gives the text for `path`.
pub(super) fn urdf(robot: &Editable, links: &[LinkCover], path: &Path) -> Result<String> {
    let name = format!("{}_pieces", path.file_stem().unwrap_or_default().to_string_lossy());
    let folder = folder_of(path).join(&name);
    if links.iter().any(|link| !link.pieces.is_empty()) {
        std::fs::create_dir_all(&folder)
            .map_err(|it| Fault::from(Cause::Write(Arc::new(it))).in_file(&folder))?;
    }
    let geometry = |shape: Tag| Tag::new("geometry").holding([shape]);
    let mut shapes = Vec::new();
    for link in links.iter().filter(|link| link.covered.is_some()) {
        let mut tags = Vec::from_iter(link.spheres.iter().map(|sphere| {
            let shape = geometry(Tag::new("sphere").numbers("radius", &[sphere.radius]));
            Tag::new("collision").holding([Tag::new("origin").numbers("xyz", &sphere.center), shape])
        }));
        for (number, piece) in meshes::triangulated(&link.pieces)?.into_iter().enumerate() {
            let file = format!("{}.obj", link.piece_name(number));
            write_by_rename(&folder.join(&file), meshes::obj(&[piece]).as_bytes())?;
            let shape = geometry(Tag::new("mesh").with("filename", format!("{name}/{file}")));
            tags.push(Tag::new("collision").holding([shape]));
        }
        shapes.push(NewShapes { link: link.number, is_replaced: &link.is_replaced, tags });
    }
    robot.edited_urdf(shapes, folder_of(path))
}

/// Numbers have no exponent, since YAML 1.1 takes `1e-7` for text.
pub(super) fn curobo(links: &[LinkCover]) -> String {
    let mut text = String::from("collision_spheres:\n");
    for link in links.iter().filter(|link| !link.spheres.is_empty()) {
        let _ = writeln!(text, "  {}:", serde_json::Value::from(&*link.name));
        for Sphere { center: [x, y, z], radius } in &link.spheres {
            let _ = writeln!(text, "    - center: [{x}, {y}, {z}]\n      radius: {radius}");
        }
    }
    text
}
