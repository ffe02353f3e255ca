//! The page of `styk approximate`, and the words that it shares with the terminal.

use std::path::Path;

use serde_json::json;
use styk::{Pose, Shape};
use styk_io::approximate::{Approximation, LinkCover};
use styk_io::text::{counted, printable};
use styk_robot::Geometry;

use super::page::{Page, file_name};
use super::viewer::{Actor, Stage};

const PAGE: Page = Page {
    body: include_str!("body.html"),
    style: include_str!("style.css"),
    scripts: &[include_str!("main.js")],
};

/// In metres. A box this large is a floor, and would dwarf the robot.
const FLOOR: f64 = 100.0;

/// Three digits, rounded up so that it is still a bound.
pub fn bound_text(bound: f64) -> String {
    let rounded = |number: f64| format!("{number:.2e}").parse().unwrap_or(number);
    let steps = (0..=10).map(|step| rounded(bound * (1.0 + f64::from(step) / 1000.0)));
    steps.into_iter().find(|&it| it >= bound).unwrap_or(bound).to_string()
}

pub fn cover_text(link: &LinkCover, unit: &str) -> String {
    let count = match link.spheres.len() {
        0 => counted(link.pieces.len(), "piece"),
        spheres => counted(spheres, "sphere"),
    };
    let new =
        link.covered.as_ref().map(|_| format!("{count}, error at most {}{unit}", bound_text(link.error)));
    let kept = (!link.kept.is_empty()).then(|| format!("{} kept", counted(link.kept.len(), "convex shape")));
    Vec::from_iter(new.into_iter().chain(kept)).join("; ")
}

pub fn cover_page(found: &Approximation, input: &Path, is_mesh: bool) -> styk::Result<Vec<u8>> {
    let (mut parts, mut links) = (Vec::new(), Vec::new());
    for link in &found.links {
        let mut add = |name: String, shape: &Shape, pose: Pose| {
            parts.push((name, shape.tessellated(0.0)?, link.pose.compose(&pose)?));
            styk::Result::Ok(parts.len() - 1)
        };
        let (mut old, mut new) = (Vec::new(), Vec::new());
        old.extend(link.covered.as_ref().map(|it| add(link.name.clone(), it, Pose::IDENTITY)).transpose()?);
        for kept in &link.kept {
            if !matches!(kept.geometry, Geometry::Box { half_extents: [x, ..] } if x > FLOOR) {
                new.push(add(link.name.clone(), &kept.geometry.shape()?, kept.origin.pose()?)?);
            }
        }
        for (number, piece) in link.pieces.iter().enumerate() {
            new.push(add(format!("{}, piece {number}", link.name), piece, Pose::IDENTITY)?);
        }
        for (number, it) in link.spheres.iter().enumerate() {
            new.push(add(
                format!("{}, sphere {number}", link.name),
                &Shape::ball(it.radius)?,
                Pose::at(it.center)?,
            )?);
        }
        let text = cover_text(link, if is_mesh { "" } else { " m" });
        links.push(json!({"name": printable(&link.name), "text": text, "old": old, "cover": new}));
    }
    let actors = parts.iter().map(|(name, mesh, pose)| Actor { name, mesh, pose: *pose, rank: 0 });
    let title = file_name(&input.to_string_lossy());
    let error = bound_text(found.links.iter().map(|link| link.error).fold(0.0, f64::max));
    let data = json!({
        "title": title,
        "unit": (!is_mesh).then_some("m"),
        "error": error,
        "links": links,
        "notes": Vec::from_iter(found.warnings.iter().map(|note| printable(note))),
    });
    Ok(PAGE.render(&format!("{title}: approximation"), Stage::new(&Vec::from_iter(actors)), data))
}
