//! The links and joints of a URDF file.

use std::collections::{HashMap, HashSet};

use styk_robot::{Description, Geometry, Joint, JointKind, Link, Origin};

use super::element::{Element, check_root};
use super::meshes::Meshes;
use crate::Cause;
use crate::error::Fault;
use crate::limits::LINKS;
use crate::text::quoted;

const SRDF_ELEMENTS: &[&str] = &["disable_collisions", "group", "virtual_joint"];

pub(super) fn read(robot: Element, meshes: &mut Meshes) -> Result<Description, Fault> {
    check_root(&robot)?;
    let mut description = Description::new(robot.get("name")?.unwrap_or_default());
    check_version(robot)?;
    // Before the meshes are read, and before an SRDF can pair each link with every other.
    LINKS.check(robot.all("link")?.count() as u64)?;
    for link in robot.all("link")? {
        description.links.push(read_link(link, meshes, &mut description.notes)?);
    }
    if description.links.is_empty() && robot.children.iter().any(|it| SRDF_ELEMENTS.contains(&it.name())) {
        return Err(robot.invalid("has no links, so this is an SRDF: give the URDF, and this beside it"));
    }
    description.joints = robot.all("joint")?.map(read_joint).collect::<Result<_, _>>()?;
    review_joints(&mut description);
    Ok(description)
}

/// Notes the joints that programs read in different ways, and frees those that mimic nothing.
fn review_joints(Description { joints, notes, .. }: &mut Description) {
    let kinds = HashMap::<_, _>::from_iter(joints.iter().map(|joint| (joint.name.clone(), joint.kind)));
    for joint in joints.iter_mut().filter(|joint| joint.kind != JointKind::Fixed) {
        let mut note = |text: &str| notes.push(format!("joint {} {text}", quoted(joint.name.as_bytes())));
        let [x, y, z] = joint.axis;
        if joint.kind == JointKind::Planar && (x != 0.0 || y != 0.0 || z < 0.0) {
            note("moves across its axis, as URDF says, though MoveIt and Pinocchio move it in x and y");
        }
        match joint.mimic.as_ref().map(|mimic| kinds.get(&mimic.leader)) {
            Some(Some(JointKind::Fixed)) => note("mimics a fixed joint, so it stays at its offset"),
            Some(None) => {
                note("mimics a joint that the robot lacks, so it takes a value of its own, as in MoveIt");
                joint.mimic = None;
            }
            _ => {}
        }
    }
}

fn check_version(robot: Element) -> Result<(), Fault> {
    let version = robot.get("version")?.unwrap_or_default();
    if let Some(Ok(2..)) = version.split('.').next().map(str::parse::<u32>) {
        let name = format!("URDF version {}", quoted(version.as_bytes()));
        return Err(robot.fault(Cause::feature(name, "write the model as version 1.2 or earlier")));
    }
    Ok(())
}

fn read_link(element: Element, meshes: &mut Meshes, notes: &mut Vec<String>) -> Result<Link, Fault> {
    let mut link = Link::new(element.require("name")?);
    link.has_visual = element.all("visual")?.next().is_some();
    let (capsules, hulls) = (marked(element, "capsule")?, marked(element, "convex")?);
    for collision in element.all("collision")? {
        let is_empty =
            |it: &crate::xml::Element| it.children.is_empty() && matches!(it.name(), "geometry" | "origin");
        let geometry = match collision.children.iter().all(is_empty) {
            true => None,
            false => read_geometry(collision.one("geometry")?, meshes)?,
        };
        let name = collision.get("name")?.unwrap_or_default();
        let geometry = match geometry {
            Some(Geometry::Cylinder { radius, half_height }) if capsules.contains(&name) => {
                Geometry::Capsule { radius, half_height }
            }
            Some(Geometry::Mesh(mesh)) if hulls.contains(&name) => {
                Geometry::Hull { points: mesh.vertices().to_vec() }
            }
            Some(geometry) => geometry,
            None => {
                let link = quoted(link.name.as_bytes());
                notes.push(format!(
                    "link {link} has a `collision` with no shape or no triangles, which touches nothing"
                ));
                continue;
            }
        };
        link = link.with(geometry, read_origin(collision)?);
    }
    Ok(link)
}

/// The names of the collisions that Pinocchio turns into a larger shape of this kind.
fn marked(link: Element, kind: &'static str) -> Result<HashSet<String>, Fault> {
    let mut names = HashSet::new();
    for list in link.all("collision_checking")? {
        for mark in list.all(kind)? {
            names.insert(mark.require("name")?);
        }
    }
    Ok(names)
}

/// `None` for a mesh with no triangles.
fn read_geometry(geometry: Element, meshes: &mut Meshes) -> Result<Option<Geometry>, Fault> {
    let [shape] = &geometry.children[..] else {
        return Err(geometry.invalid("must hold exactly one shape; give each its own `collision`"));
    };
    // A shape counts whatever its prefix, as `drake:capsule` does.
    let shape = Element(shape);
    let size = |key| shape.sizes(key).map(|[size]| size);
    Ok(Some(match shape.name() {
        "box" => Geometry::Box { half_extents: shape.sizes("size")?.map(|side| side / 2.0) },
        "sphere" => Geometry::Sphere { radius: size("radius")? },
        "cylinder" => Geometry::Cylinder { radius: size("radius")?, half_height: size("length")? / 2.0 },
        "capsule" => Geometry::Capsule { radius: size("radius")?, half_height: size("length")? / 2.0 },
        "mesh" => {
            let one_for_all =
                |fault| shape.numbers("scale").map(|scale| scale.map(|[all]| [all; 3])).or(Err(fault));
            let scale = shape.numbers("scale").or_else(one_for_all)?.unwrap_or([1.0; 3]);
            return Ok(shape.check(meshes.load(&shape.require("filename")?, scale))?.map(Geometry::Mesh));
        }
        other => {
            let name = format!("the shape {}", quoted(other.as_bytes()));
            return Err(shape.fault(Cause::feature(name, "use a box, sphere, cylinder, capsule or mesh")));
        }
    }))
}

fn read_origin(parent: Element) -> Result<Origin, Fault> {
    let Some(origin) = parent.optional("origin")? else { return Ok(Origin::default()) };
    origin.allow_keys(&["xyz", "rpy", "quat_xyzw"])?;
    let rpy = match (origin.numbers("rpy")?, origin.numbers::<4>("quat_xyzw")?) {
        (Some(_), Some(_)) => return Err(origin.invalid("has both `rpy` and `quat_xyzw`; keep one")),
        (_, Some(quaternion)) => {
            let pose = styk::Pose::from_quaternion_xyzw([0.0; 3], quaternion);
            Origin::of(origin.check(pose.map_err(Cause::invalid))?).rpy
        }
        (rpy, None) => rpy.unwrap_or_default(),
    };
    Ok(Origin { xyz: origin.numbers("xyz")?.unwrap_or_default(), rpy })
}

fn read_joint(element: Element) -> Result<Joint, Fault> {
    let (kind, is_limited) = match &*element.require("type")? {
        "fixed" => (JointKind::Fixed, false),
        "revolute" => (JointKind::Revolute, true),
        "continuous" => (JointKind::Revolute, false),
        "prismatic" => (JointKind::Prismatic, true),
        "planar" => (JointKind::Planar, false),
        "floating" => (JointKind::Floating, false),
        other => {
            let expected = "the type fixed, revolute, continuous, prismatic, planar or floating";
            return Err(element.fault(Cause::unexpected(expected, Some(other.as_bytes()))));
        }
    };
    let (parent, child) = (element.one("parent")?.require("link")?, element.one("child")?.require("link")?);
    let mut joint =
        Joint::new(&element.require("name")?, kind, &parent, &child).with_origin(read_origin(element)?);
    if let Some(axis) = element.optional("axis")?.filter(|_| kind != JointKind::Fixed) {
        axis.allow_keys(&["xyz", "rpy"])?;
        joint.axis = axis.numbers("xyz")?.unwrap_or(joint.axis);
    }
    // Of several, ROS takes the first.
    if let Some(limit) = element.all("limit")?.next().filter(|_| is_limited) {
        let ends = [limit.limit("lower")?, limit.limit("upper")?];
        // Bullet's files put the lower limit above the upper to say that there are none.
        joint.limits = Some(ends.map(Option::unwrap_or_default))
            .filter(|[lower, upper]| ends != [None; 2] && lower <= upper);
    }
    if let Some(mimic) = element.optional("mimic")? {
        mimic.allow_keys(&["joint", "multiplier", "offset"])?;
        let ([multiplier], [offset]) =
            (mimic.numbers("multiplier")?.unwrap_or([1.0]), mimic.numbers("offset")?.unwrap_or([0.0]));
        joint = joint.following(&mimic.require("joint")?, multiplier, offset);
    }
    Ok(joint)
}
