//! MJCF, the format of MuJoCo: its bodies, joints and colliding geoms, and the pairs that it tests.
//!
//! The crate `mjcf-rs` skips what it does not know with at most a line in a log, and gives no places.

mod bodies;
mod defaults;
mod geoms;
mod includes;
mod pairs;
mod poses;

use std::path::PathBuf;

use styk_robot::{Description, JointKind, Origin, State};

use super::document::Document;
use super::element::Element;
use crate::Cause;
use crate::error::Fault;
use crate::text::quoted;
pub(super) use bodies::Geom;
pub(super) use includes::with_includes;

/// Those after the first six hold nothing that changes where a geom is.
const SECTIONS: &str = "compiler option default asset worldbody contact keyframe size visual statistic extension custom \
    equality tendon actuator sensor deformable";

const FLAG: &[(&str, bool)] = &[("true", true), ("false", false)];

/// What `compiler` and `option` say. They hold for the whole model, wherever they stand.
struct Settings {
    /// In radians.
    angle_unit: f64,
    euler_axes: String,
    mesh_folder: PathBuf,
    strips_paths: bool,
    aligns_free_bodies: bool,
    filters_parents: bool,
    /// Not from the file: whether a mesh is its triangles, and not its hull.
    keeps_triangles: bool,
}

pub(super) fn read(root: Element, document: &Document) -> Result<Description, Fault> {
    read_geoms(root, document, false).map(|(description, _)| description)
}

/// Also gives the colliding geoms, those of each link in the order of its colliders.
pub(super) fn read_geoms(
    root: Element,
    document: &Document,
    keeps_triangles: bool,
) -> Result<(Description, Vec<Geom>), Fault> {
    if let Some(section) = root.children().find(|it| !SECTIONS.split(' ').any(|name| name == it.name())) {
        return Err(unsupported(section));
    } else if let Some(flex) = within(root, "deformable", "flex").next() {
        return Err(unsupported(flex));
    }
    let settings = Settings { keeps_triangles, ..Settings::read(root)? };
    let mut model = bodies::Model::read(root, document, &settings)?;
    model.description.allowed = pairs::allowed(root, &model, &settings)?;
    let mut description = model.description;
    description.allow_adjacent = false;
    for key in within(root, "keyframe", "key") {
        if let (Some(name), Some(_)) = (key.get("name")?, key.get("qpos")?) {
            match keyframe(&key.list("qpos")?, &description) {
                Some(values) => description.states.push(State::new(name, "", values)),
                None => description.notes.push(format!(
                    "the keyframe {} is left out: its `qpos` does not fit",
                    quoted(name.as_bytes())
                )),
            }
        }
    }
    Ok((description, model.geoms))
}

/// The elements of one name in all sections of one name.
fn within<'a>(
    root: Element<'a>,
    section: &'static str,
    name: &'static str,
) -> impl Iterator<Item = Element<'a>> {
    named(root, section).flat_map(move |section| named(section, name))
}

fn named<'a>(parent: Element<'a>, name: &'static str) -> impl Iterator<Item = Element<'a>> {
    parent.children().filter(move |child| child.name() == name)
}

fn unsupported(element: Element) -> Fault {
    let name = format!("the element {} in MJCF", quoted(element.name().as_bytes()));
    element.fault(Cause::feature(
        name,
        "remove it or, if it makes rigid bodies, save the compiled model from MuJoCo",
    ))
}

/// MuJoCo looks from the main file first, and then from the file that names it.
fn first_file(name: &str, places: [PathBuf; 2]) -> Result<PathBuf, Cause> {
    let missing =
        || Cause::invalid(format_args!("the file `{name}` is missing: it should be {}", places[0].display()));
    places.iter().find(|path| path.is_file()).cloned().ok_or_else(missing)
}

impl Settings {
    fn read(root: Element) -> Result<Self, Fault> {
        let degree = 1.0_f64.to_radians();
        let mut settings = Self {
            angle_unit: degree,
            euler_axes: "xyz".into(),
            mesh_folder: PathBuf::new(),
            strips_paths: false,
            aligns_free_bodies: false,
            filters_parents: true,
            keeps_triangles: false,
        };
        for compiler in named(root, "compiler") {
            defaults::check_keys(compiler)?;
            compiler.choice("coordinate", &[("local", ())])?;
            update(
                &mut settings.angle_unit,
                compiler.choice("angle", &[("degree", degree), ("radian", 1.0)])?,
            );
            update(&mut settings.euler_axes, compiler.get("eulerseq")?);
            update(
                &mut settings.mesh_folder,
                compiler.get("meshdir")?.or(compiler.get("assetdir")?).map(PathBuf::from),
            );
            update(&mut settings.strips_paths, compiler.choice("strippath", FLAG)?);
            update(&mut settings.aligns_free_bodies, compiler.choice("alignfree", FLAG)?);
            if settings.euler_axes.len() != 3
                || !settings.euler_axes.chars().all(|axis| "xyzXYZ".contains(axis))
            {
                return Err(compiler.invalid("needs three of x, y, z, X, Y and Z as its `eulerseq`"));
            }
        }
        for flag in within(root, "option", "flag") {
            update(
                &mut settings.filters_parents,
                flag.choice("filterparent", &[("enable", true), ("disable", false)])?,
            );
        }
        Ok(settings)
    }
}

fn update<T>(setting: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *setting = value;
    }
}

/// The named values of MuJoCo's `qpos`, in which a rotation is a quaternion with w first.
fn keyframe(mut numbers: &[f64], description: &Description) -> Option<Vec<(String, f64)>> {
    let mut values = Vec::new();
    for joint in &description.joints {
        let names = joint.kind.values();
        let angles = if matches!(joint.kind, JointKind::Ball | JointKind::Floating) { 3 } else { 0 };
        let mut own = numbers.split_off(..names.len() - angles)?.to_vec();
        if angles > 0 {
            let &[w, x, y, z] = numbers.split_off(..4)? else { return None };
            own.extend(Origin::of(styk::Pose::from_quaternion_xyzw([0.0; 3], [x, y, z, w]).ok()?).rpy);
        }
        values.extend(names.iter().map(|(suffix, _)| joint.name.clone() + suffix).zip(own));
    }
    numbers.is_empty().then_some(values)
}
