//! The links and joints of a URDF file.

use std::path::PathBuf;

use super::element::{Element, with_root};
use super::meshes::Meshes;
use styk_robot::{Description, Geometry, Joint, JointKind, Link, Origin, Robot};

use super::srdf;
use crate::error::Fault;
use crate::limits::LINKS;
use crate::text::quoted;
use crate::{Cause, Error};

const SRDF_ELEMENTS: &[&str] = &["disable_collisions", "group", "virtual_joint"];

/// The files of a robot, and where to look for its meshes.
///
/// ```no_run
/// let robot = styk_io::Urdf::new("arm.urdf").srdf("arm.srdf").package_path("src").load()?;
/// for warning in robot.warnings() {
///     eprintln!("warning: {warning}");
/// }
/// # Ok::<(), styk_io::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Urdf {
    path: PathBuf,
    srdf: Option<PathBuf>,
    package_paths: Vec<PathBuf>,
}

impl Urdf {
    /// The URDF file alone. The parent and the child of each joint may then touch.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), srdf: None, package_paths: Vec::new() }
    }

    /// Takes the pairs that may touch from this SRDF file instead.
    pub fn srdf(self, path: impl Into<PathBuf>) -> Self {
        Self { srdf: Some(path.into()), ..self }
    }

    /// Adds a folder that is, or holds, a package named in a `package://` address. These come first, then
    /// `ROS_PACKAGE_PATH`, `AMENT_PREFIX_PATH` and the folders above the URDF file.
    pub fn package_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.package_paths.push(folder.into());
        self
    }

    /// Reads the files and the collision meshes, and builds the robot. Visual meshes need not exist.
    pub fn load(&self) -> Result<Robot, Error> {
        Robot::new(self.read()?)
            .map_err(|error| Fault::from(Cause::Rejected(error.to_string())).in_file(&self.path))
    }

    /// As [`Self::load`], but it stops at the description, which can still be changed.
    pub fn read(&self) -> Result<Description, Error> {
        let mut meshes = Meshes::new(&self.path, &self.package_paths);
        let mut description = with_root(&self.path, |robot| read_robot(robot, &mut meshes))?;
        if let Some(path) = &self.srdf {
            description.allowed = with_root(path, |robot| srdf::allowed_pairs(robot, &description.links))?;
            description.allow_adjacent = false;
        }
        Ok(description)
    }
}

fn read_robot(robot: Element, meshes: &mut Meshes) -> Result<Description, Fault> {
    let mut description = Description::new(robot.get("name")?.unwrap_or_default());
    check_version(robot)?;
    // Before the meshes are read, and before an SRDF can pair each link with every other.
    LINKS.check(robot.all("link")?.count() as u64)?;
    for link in robot.all("link")? {
        description.links.push(read_link(link, meshes)?);
    }
    if description.links.is_empty() && robot.children.iter().any(|it| SRDF_ELEMENTS.contains(&it.name())) {
        return Err(robot.invalid("has no links, so this is an SRDF: give the URDF, and this beside it"));
    }
    description.joints = robot.all("joint")?.map(read_joint).collect::<Result<_, _>>()?;
    Ok(description)
}

fn check_version(robot: Element) -> Result<(), Fault> {
    let version = robot.get("version")?.unwrap_or_default();
    if let Some(Ok(2..)) = version.split('.').next().map(str::parse::<u32>) {
        let name = format!("URDF version {}", quoted(version.as_bytes()));
        return Err(robot.fault(Cause::feature(name, "write the model as version 1.2 or earlier")));
    }
    Ok(())
}

fn read_link(element: Element, meshes: &mut Meshes) -> Result<Link, Fault> {
    let mut link = Link::new(element.require("name")?);
    link.has_visual = element.all("visual")?.next().is_some();
    for collision in element.all("collision")? {
        link = link.with(read_geometry(collision.one("geometry")?, meshes)?, read_origin(collision)?);
    }
    Ok(link)
}

fn read_geometry(geometry: Element, meshes: &mut Meshes) -> Result<Geometry, Fault> {
    let [shape] = &geometry.children[..] else {
        return Err(geometry.invalid("must hold exactly one shape; give each its own `collision`"));
    };
    // A shape counts whatever its prefix, as `drake:capsule` does.
    let shape = Element(shape);
    let size = |key| shape.sizes(key).map(|[size]| size);
    Ok(match shape.name() {
        "box" => Geometry::Box { half_extents: shape.sizes("size")?.map(|side| side / 2.0) },
        "sphere" => Geometry::Sphere { radius: size("radius")? },
        "cylinder" => Geometry::Cylinder { radius: size("radius")?, half_height: size("length")? / 2.0 },
        "capsule" => Geometry::Capsule { radius: size("radius")?, half_height: size("length")? / 2.0 },
        "mesh" => {
            let one_for_all =
                |fault| shape.numbers("scale").map(|scale| scale.map(|[all]| [all; 3])).or(Err(fault));
            let scale = shape.numbers("scale").or_else(one_for_all)?.unwrap_or([1.0; 3]);
            Geometry::Mesh(shape.check(meshes.load(&shape.require("filename")?, scale))?)
        }
        other => {
            let name = format!("the shape {}", quoted(other.as_bytes()));
            return Err(shape.fault(Cause::feature(name, "use a box, sphere, cylinder, capsule or mesh")));
        }
    })
}

fn read_origin(parent: Element) -> Result<Origin, Fault> {
    let Some(origin) = parent.optional("origin")? else { return Ok(Origin::default()) };
    origin.allow_keys(&["xyz", "rpy", "quat_xyzw"])?;
    let rpy = match (origin.numbers("rpy")?, origin.numbers::<4>("quat_xyzw")?) {
        (Some(_), Some(_)) => return Err(origin.invalid("has both `rpy` and `quat_xyzw`; keep one")),
        (_, Some(quaternion)) => rpy_of(quaternion).map_err(|error| origin.fault(Cause::invalid(error)))?,
        (rpy, None) => rpy.unwrap_or_default(),
    };
    Ok(Origin { xyz: origin.numbers("xyz")?.unwrap_or_default(), rpy })
}

/// Pitch and roll are read from what is left once the yaw is undone, which stays accurate at gimbal lock.
fn rpy_of(quaternion: [f64; 4]) -> styk::Result<[f64; 3]> {
    let [x, y, z] = styk::Pose::from_quaternion_xyzw([0.0; 3], quaternion)?.rotation();
    let yaw = libm::atan2(y[0], x[0]);
    let (sin, cos) = libm::sincos(yaw);
    let roll = libm::atan2(sin * x[2] - cos * y[2], cos * y[1] - sin * x[1]);
    Ok([roll, libm::atan2(-z[0], cos * x[0] + sin * y[0]), yaw])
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
    if let Some(limit) = element.optional("limit")?.filter(|_| is_limited) {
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
