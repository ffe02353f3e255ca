//! Robots, to and from plain data.

use std::path::PathBuf;

use pyo3::prelude::*;
use styk_io::Urdf;
use styk_robot::{Description, Geometry, Group, Joint, JointKind, Link, Origin, State};

use crate::batch::collect;
use crate::error::{Error, Result, named};
use crate::files::matrix_of;
use crate::input::Stack;
use crate::output::{Table, listed};
use crate::shape::Shape;
use crate::threads::{ANY_SIZE, abandonable};

/// `xyz` and `rpy`.
type PlainOrigin = ([f64; 3], [f64; 3]);
/// A kind with its sizes, or a mesh; and the origin.
type PlainCollider<S> = (String, Vec<f64>, Option<S>, PlainOrigin);
/// The name, the colliders, whether there is something to draw, and whether it is the world.
type PlainLink<S> = (String, Vec<PlainCollider<S>>, bool, bool);
/// The name, kind, parent and child; the origin, the axis, the limits, and what it mimics.
type PlainJoint = ([String; 4], PlainOrigin, [f64; 3], Option<[f64; 2]>, Option<(String, f64, f64)>);
type Values = Vec<(String, f64)>;
/// The locked values; the groups; the states, each with its name and group; the virtual joint; the
/// differential drives; and the notes.
type PlainNames = (
    Values,
    Vec<(String, Vec<String>)>,
    Vec<(String, String, Values)>,
    Option<(String, String)>,
    Vec<String>,
    Vec<String>,
);
/// The name, the links and joints, the pairs that may touch, whether adjacent links may, and the rest.
type Plain<S> = (String, Vec<PlainLink<S>>, Vec<PlainJoint>, Vec<[String; 2]>, bool, PlainNames);

const BASES: [JointKind; 2] = [JointKind::Planar, JointKind::Floating];
const KINDS: [JointKind; 6] =
    [JointKind::Fixed, JointKind::Revolute, JointKind::Prismatic, BASES[0], BASES[1], JointKind::Ball];

fn kind_name(kind: JointKind) -> &'static str {
    match kind {
        JointKind::Fixed => "fixed",
        JointKind::Revolute => "revolute",
        JointKind::Prismatic => "prismatic",
        JointKind::Planar => "planar",
        JointKind::Floating => "floating",
        JointKind::Ball => "ball",
        _ => "unknown",
    }
}

fn kind_named(argument: &str, name: &str, kinds: &[JointKind]) -> Result<JointKind> {
    kinds.iter().copied().find(|&kind| kind_name(kind) == name).ok_or_else(|| {
        let names = Vec::from_iter(kinds.iter().copied().map(kind_name)).join(", ");
        Error::value(format_args!("{argument}: expected one of {names}, not {name:?}"))
    })
}

#[pyclass(frozen, module = "styk._native")]
pub struct Robot(pub styk_robot::Robot);

#[pymethods]
impl Robot {
    #[new]
    fn new(py: Python, plain: Plain<PyRef<Shape>>) -> Result<Self> {
        let (name, links, joints, allowed, allow_adjacent, names) = plain;
        let (locked, groups, states, virtual_joint, drives, notes) = names;
        let mut description = Description::new(name);
        description.links = links.into_iter().map(link_of).collect::<Result<_>>()?;
        description.joints = joints.into_iter().map(joint_of).collect::<Result<_>>()?;
        (description.allowed, description.allow_adjacent) = (allowed, allow_adjacent);
        (description.locked, description.differential_drives, description.notes) = (locked, drives, notes);
        description.groups = groups.into_iter().map(|(name, joints)| Group::new(name, joints)).collect();
        description.states =
            states.into_iter().map(|(name, group, values)| State::new(name, group, values)).collect();
        if let Some((name, kind)) = virtual_joint {
            description.virtual_joint = Some((name, kind_named("virtual_joint", &kind, &BASES)?));
        }
        abandonable(py, ANY_SIZE, || Ok(Self(styk_robot::Robot::new(description)?)))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    fn variables(&self) -> Vec<(&str, Option<[f64; 2]>, bool)> {
        self.0.variables().iter().map(|it| (it.name.as_str(), it.limits, it.is_angle)).collect()
    }

    fn configuration(&self, values: Vec<(String, f64)>) -> Result<Vec<f64>> {
        Ok(self.0.configuration(values.iter().map(|(name, value)| (name.as_str(), *value)))?)
    }

    fn group(&self, name: &str) -> Result<Vec<usize>> {
        Ok(self.0.group(name)?)
    }

    fn state(&self, name: &str) -> Result<Vec<(&str, f64)>> {
        Ok(self.0.state(name)?)
    }

    /// With a group, only the values outside it are locked.
    fn locked(&self, values: Values, group: Option<&str>) -> Result<Plain<Shape>> {
        let values = values.iter().map(|(name, value)| (name.as_str(), *value));
        let robot = match group {
            Some(group) => self.0.only_group(group, values)?,
            None => self.0.locked(values)?,
        };
        plain(robot.description().clone())
    }

    fn on_virtual_joint(&self) -> Result<Plain<Shape>> {
        plain(self.0.on_virtual_joint()?.description().clone())
    }

    fn srdf(
        &self,
        py: Python,
        samples: usize,
        proven_only: bool,
        allow_at_zero: bool,
    ) -> Result<(String, Vec<String>)> {
        let (robot, mut writer) = (self.0.clone(), styk_io::SrdfWriter::default());
        (writer.samples, writer.proven_only, writer.allow_at_zero) = (samples, proven_only, allow_at_zero);
        abandonable(py, ANY_SIZE, move || Ok(writer.write(&robot)?))
    }

    /// A row for each link of each configuration.
    fn link_poses<'py>(&self, py: Python<'py>, count: usize, configurations: Stack) -> Result<Table<'py>> {
        let rows = configurations.rows()?;
        let poses = collect(py, count, |at| self.0.link_poses(rows.get(at)).map_err(named(rows.place(at))))?;
        Ok(listed(py, poses.into_iter().flatten().map(matrix_of)))
    }
}

fn link_of((name, colliders, has_visual, is_world): PlainLink<PyRef<Shape>>) -> Result<Link> {
    let mut link = Link::new(name);
    (link.has_visual, link.is_world) = (has_visual, is_world);
    for (kind, sizes, mesh, (xyz, rpy)) in colliders {
        let geometry = match (kind.as_str(), &sizes[..], mesh) {
            ("box", &[x, y, z], _) => Geometry::Box { half_extents: [x, y, z] },
            ("sphere", &[radius], _) => Geometry::Sphere { radius },
            ("cylinder", &[radius, half_height], _) => Geometry::Cylinder { radius, half_height },
            ("capsule", &[radius, half_height], _) => Geometry::Capsule { radius, half_height },
            ("ellipsoid", &[x, y, z], _) => Geometry::Ellipsoid { radii: [x, y, z] },
            ("hull", points, _) => Geometry::Hull { points: points.as_chunks().0.to_vec() },
            (_, _, Some(mesh)) => Geometry::Mesh(mesh.mesh()?.clone()),
            _ => return Err(Error::value(format_args!("a link cannot have a {kind}"))),
        };
        link = link.with(geometry, Origin { xyz, rpy });
    }
    Ok(link)
}

fn joint_of(([name, kind, parent, child], (xyz, rpy), axis, limits, mimic): PlainJoint) -> Result<Joint> {
    let kind = kind_named("a joint's kind", &kind, &KINDS)?;
    let mut joint = Joint::new(&name, kind, &parent, &child).with_origin(Origin { xyz, rpy }).with_axis(axis);
    joint.limits = limits;
    Ok(match mimic {
        Some((leader, multiplier, offset)) => joint.following(&leader, multiplier, offset),
        None => joint,
    })
}

fn plain_link(link: Link) -> Result<PlainLink<Shape>> {
    let colliders = link.colliders.into_iter().map(|collider| {
        let (kind, sizes, mesh) = match collider.geometry {
            Geometry::Box { half_extents } => ("box", half_extents.to_vec(), None),
            Geometry::Sphere { radius } => ("sphere", vec![radius], None),
            Geometry::Cylinder { radius, half_height } => ("cylinder", vec![radius, half_height], None),
            Geometry::Capsule { radius, half_height } => ("capsule", vec![radius, half_height], None),
            Geometry::Ellipsoid { radii } => ("ellipsoid", radii.to_vec(), None),
            Geometry::Hull { points } => ("hull", points.into_flattened(), None),
            Geometry::Mesh(mesh) => ("mesh", Vec::new(), Some(mesh.into())),
            other => return Err(Error::value(format_args!("Python has no class for {other:?}"))),
        };
        Ok((kind.into(), sizes, mesh, (collider.origin.xyz, collider.origin.rpy)))
    });
    Ok((link.name, colliders.collect::<Result<_>>()?, link.has_visual, link.is_world))
}

fn plain_joint(joint: Joint) -> PlainJoint {
    let names = [joint.name, kind_name(joint.kind).into(), joint.parent, joint.child];
    let mimic = joint.mimic.map(|it| (it.leader, it.multiplier, it.offset));
    (names, (joint.origin.xyz, joint.origin.rpy), joint.axis, joint.limits, mimic)
}

fn plain(it: Description) -> Result<Plain<Shape>> {
    let links = it.links.into_iter().map(plain_link).collect::<Result<_>>()?;
    let groups = it.groups.into_iter().map(|group| (group.name, group.joints)).collect();
    let states = it.states.into_iter().map(|state| (state.name, state.group, state.values)).collect();
    let virtual_joint = it.virtual_joint.map(|(name, kind)| (name, kind_name(kind).into()));
    let names = (it.locked, groups, states, virtual_joint, it.differential_drives, it.notes);
    Ok((
        it.name,
        links,
        it.joints.into_iter().map(plain_joint).collect(),
        it.allowed,
        it.allow_adjacent,
        names,
    ))
}

/// A path, or the text of a file.
type FileOrText = (PathBuf, Option<String>);

#[pyfunction]
pub fn read_urdf(
    py: Python,
    robot: FileOrText,
    srdf: Option<FileOrText>,
    packages: Vec<PathBuf>,
    moving_base: Option<&str>,
    readings: [Option<String>; 2],
    named: (Vec<(String, String)>, Values),
) -> Result<Plain<Shape>> {
    let ((arguments, locked), [collada_unit, gltf_up]) = (named, readings);
    let urdf = robot.1.map_or_else(|| Urdf::new(robot.0), |text| Urdf::from_text(text, ""));
    let mut urdf = match srdf {
        Some((_, Some(text))) => urdf.srdf_text(text),
        Some((path, None)) => urdf.srdf(path),
        None => urdf,
    };
    if let Some(name) = collada_unit {
        let unit = name.parse().map_err(|error| Error::value(format_args!("collada_unit: {error}")))?;
        urdf = urdf.collada_unit(unit);
    }
    if let Some(name) = gltf_up {
        urdf = urdf.gltf_up(name.parse().map_err(|error| Error::value(format_args!("gltf_up: {error}")))?);
    }
    let urdf = packages.into_iter().fold(urdf, Urdf::package_path);
    let urdf = arguments.into_iter().fold(urdf, |urdf, (name, value)| urdf.xacro_arg(name, value));
    let urdf = locked.into_iter().fold(urdf, |urdf, (joint, value)| urdf.lock(joint, value));
    let mut it = abandonable(py, ANY_SIZE, move || Ok(urdf.read()?))?;
    if let Some(kind) = moving_base {
        it = it.on_moving_base("base", kind_named("moving_base", kind, &BASES)?);
    }
    plain(it)
}
