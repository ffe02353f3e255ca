//! The new collision shapes as MJCF: in the robot's own file if that is MJCF, else in a model made from its URDF.

use std::collections::HashMap;
use std::path::Path;

use glam::{DMat3, DQuat, DVec3};
use styk_robot::{Collider, Geometry, Joint, JointKind, Origin};

use super::{LinkCover, meshes};
use crate::robot::{Editable, Inertial, NewShapes, Tag};
use crate::{Error, Result};

/// MuJoCo's parser takes few more levels of elements.
const DEEPEST: usize = 400;

/// For a file in `folder`. The pieces are in the text itself.
pub(super) fn text(robot: &Editable, links: &[LinkCover], folder: &Path) -> Result<String> {
    let (mut assets, mut shapes) = (Vec::new(), Vec::new());
    for link in links {
        let sphere = Tag::new("geom").with("type", "sphere");
        let spheres = link
            .spheres
            .iter()
            .map(|it| sphere.clone().numbers("pos", &it.center).numbers("size", &[it.radius]));
        let mut tags = Vec::from_iter(spheres);
        for (number, piece) in link.pieces.iter().filter_map(styk::Shape::polytope).enumerate() {
            let ((center, points), name) = (meshes::centred(&piece.vertices), link.piece_name(number));
            let numbers = Vec::from_iter(points.iter().flat_map(DVec3::to_array));
            assets.push(
                Tag::new("mesh").with("name", &name).with("scale", "1 1 1").numbers("vertex", &numbers),
            );
            tags.push(
                Tag::new("geom").with("type", "mesh").with("mesh", name).numbers("pos", &center.to_array()),
            );
        }
        if !robot.is_mjcf() {
            tags.extend(link.kept.iter().map(primitive).collect::<Result<Vec<_>>>()?);
        }
        shapes.push(NewShapes { link: link.number, is_replaced: &link.is_replaced, tags });
    }
    if robot.is_mjcf() { robot.edited_mjcf(shapes, assets, folder) } else { converted(robot, shapes, assets) }
}

/// Its joints, masses and collision shapes.
fn converted(robot: &Editable, shapes: Vec<NewShapes>, assets: Vec<Tag>) -> Result<String> {
    let description = &robot.description;
    let geoms = shapes.into_iter().map(|it| (&*description.links[it.link].name, it.tags)).collect();
    let mut tree = Tree { joints: &description.joints, geoms, inertials: robot.inertials()? };
    let is_root = |name: &&String| description.joints.iter().all(|joint| joint.child != **name);
    let root = description.links.iter().map(|link| &link.name).find(is_root).expect("the robot is a tree");
    let world = match &**root {
        "world" => tree.contents(root, 0)?,
        _ => vec![Tag::new("body").with("name", root).holding(tree.contents(root, 0)?)],
    };
    // A link of URDF may move and have no mass.
    let compiler = Tag::new("compiler").with("angle", "radian").with("balanceinertia", true);
    let compiler = compiler.with("boundmass", "1e-6").with("boundinertia", "1e-12");
    let adjacent = description.joints.iter().filter(|joint| joint.kind != JointKind::Floating);
    let excluded = adjacent.map(|it| Tag::new("exclude").with("body1", &it.parent).with("body2", &it.child));
    let is_single =
        |name: &str| description.joints.iter().any(|it| it.name == name && it.kind.values().len() == 1);
    let mimics = description.joints.iter().filter_map(|joint| {
        let mimic = joint.mimic.as_ref().filter(|_| is_single(&joint.name))?;
        let tag = Tag::new("joint").with("joint1", &joint.name);
        let tag = if is_single(&mimic.leader) { tag.with("joint2", &mimic.leader) } else { tag };
        Some(tag.numbers("polycoef", &[mimic.offset, mimic.multiplier, 0.0, 0.0, 0.0]))
    });
    robot.text_of(Tag::new("mujoco").with("model", &description.name).holding([
        compiler,
        Tag::new("asset").holding(assets),
        Tag::new("worldbody").holding(world),
        Tag::new("contact").holding(excluded),
        Tag::new("equality").holding(mimics),
    ]))
}

struct Tree<'a> {
    joints: &'a [Joint],
    geoms: HashMap<&'a str, Vec<Tag>>,
    inertials: HashMap<String, Inertial>,
}

impl Tree<'_> {
    fn contents(&mut self, link: &str, depth: usize) -> Result<Vec<Tag>> {
        if depth > DEEPEST {
            return Err(Error::invalid(format_args!(
                "MJCF cannot hold a chain of over {DEEPEST} links; write .urdf"
            )));
        }
        let mass = self.inertials.get(link).filter(|it| it.mass > 0.0 && link != "world");
        let mut tags = Vec::from_iter(mass.map(inertial).transpose()?);
        tags.extend(self.geoms.remove(link).unwrap_or_default());
        for joint in self.joints.iter().filter(|joint| joint.parent == link) {
            let body = posed(Tag::new("body").with("name", &joint.child), joint.origin)?;
            tags.push(body.holding(joints(joint)).holding(self.contents(&joint.child, depth + 1)?));
        }
        Ok(tags)
    }
}

fn rotation(origin: Origin) -> Result<DMat3> {
    Ok(DMat3::from_cols_array_2d(&origin.pose().map_err(Error::invalid)?.rotation()).transpose())
}

fn posed(tag: Tag, origin: Origin) -> Result<Tag> {
    let [x, y, z, w] = DQuat::from_mat3(&rotation(origin)?).to_array();
    Ok(tag.numbers("pos", &origin.xyz).numbers("quat", &[w, x, y, z]))
}

/// One for each of the joint's values.
fn joints(joint: &Joint) -> Vec<Tag> {
    let [x, y, z] = DVec3::AXES;
    let axis = DVec3::from(joint.axis).normalize_or(z);
    let across = DQuat::from_rotation_arc(z, axis);
    let axes = match joint.kind {
        JointKind::Planar => vec![across * x, across * y, axis],
        JointKind::Floating => vec![x, y, z, x, y, z],
        JointKind::Ball => vec![x, y, z],
        _ => vec![axis],
    };
    let tags = joint.kind.values().iter().zip(axes).map(|(&(suffix, is_angle), axis)| {
        let tag = Tag::new("joint").with("name", joint.name.clone() + suffix);
        let tag =
            tag.with("type", if is_angle { "hinge" } else { "slide" }).numbers("axis", &axis.to_array());
        match joint.limits.filter(|it| it.iter().all(|end| end.is_finite())) {
            // MuJoCo refuses an empty range.
            Some([lower, upper]) => tag.numbers("range", &[lower, upper.max(lower + 1e-9)]),
            None => tag,
        }
    });
    let mut tags = Vec::from_iter(tags);
    // MuJoCo turns about axes that move along, so the yaw comes first.
    if let Some(first) = tags.len().checked_sub(3).filter(|_| joint.kind != JointKind::Planar) {
        tags[first..].reverse();
    }
    tags
}

fn inertial(&Inertial { origin, mass, moments: [xx, yy, zz, xy, xz, yz] }: &Inertial) -> Result<Tag> {
    let (turn, own) = (rotation(origin)?, DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]));
    let tag = Tag::new("inertial").numbers("pos", &origin.xyz).numbers("mass", &[mass]);
    let [[xx, xy, xz], [_, yy, yz], [_, _, zz]] = (turn * own * turn.transpose()).to_cols_array_2d();
    // MuJoCo takes a full tensor only if it is positive definite.
    Ok(match xx > 0.0 && xx * yy > xy * xy && own.determinant() > 0.0 {
        true => tag.numbers("fullinertia", &[xx, yy, zz, xy, xz, yz]),
        false => tag.numbers("diaginertia", &[xx, yy, zz].map(f64::abs)),
    })
}

/// MuJoCo refuses a size of 0.
fn primitive(collider: &Collider) -> Result<Tag> {
    let (kind, size) = match collider.geometry {
        Geometry::Box { half_extents } => ("box", half_extents.to_vec()),
        Geometry::Sphere { radius } => ("sphere", vec![radius]),
        Geometry::Cylinder { radius, half_height } => ("cylinder", vec![radius, half_height]),
        Geometry::Capsule { radius, half_height } => ("capsule", vec![radius, half_height]),
        _ => unreachable!("URDF has no other shape but meshes, and those are replaced"),
    };
    let size = Vec::from_iter(size.iter().map(|it| it.max(1e-12)));
    posed(Tag::new("geom").with("type", kind).numbers("size", &size), collider.origin)
}
