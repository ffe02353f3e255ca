//! Robots from URDF, xacro and MJCF, with what an SRDF adds.

mod document;
mod editing;
mod element;
mod meshes;
mod mjcf;
mod node;
mod packages;
mod srdf;
mod survey;
mod urdf;
mod xacro;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use styk_robot::{Description, Robot};

use crate::error::Fault;
use crate::{Cause, Error};
use document::{Document, Input};
pub(crate) use editing::{Editable, Inertial, NewShapes, Tag};
use meshes::Meshes;
pub use meshes::{ColladaUnit, GltfUp};
use packages::Packages;
pub use survey::SrdfWriter;
use xacro::Context;

/// The files of a robot, and how to read them. The robot's own file is URDF, xacro or MJCF, told apart by its contents.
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
    robot: Input,
    srdf: Option<Input>,
    package_paths: Vec<PathBuf>,
    arguments: BTreeMap<String, String>,
    collada_unit: Option<ColladaUnit>,
    gltf_up: Option<GltfUp>,
    /// The values are in bits, so that a robot can be the key of a cache.
    locked: Vec<(String, u64)>,
}

impl Urdf {
    /// The robot's file alone. The neighbours of each joint may then touch.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self::of(Input::File(path.into()))
    }

    /// As [`Self::new`], from the text of such a file, as in ROS's `robot_description`. Relative paths start from
    /// `folder`.
    pub fn from_text(text: impl Into<String>, folder: impl Into<PathBuf>) -> Self {
        Self::of(Input::Text { text: text.into(), name: folder.into().join("<robot text>") })
    }

    fn of(robot: Input) -> Self {
        Self {
            robot,
            srdf: None,
            package_paths: Vec::new(),
            arguments: BTreeMap::new(),
            collada_unit: None,
            gltf_up: None,
            locked: Vec::new(),
        }
    }

    /// Takes the pairs that may touch from this SRDF file instead, with its groups, states and virtual joint.
    pub fn srdf(self, path: impl Into<PathBuf>) -> Self {
        Self { srdf: Some(Input::File(path.into())), ..self }
    }

    /// As [`Self::srdf`], from the text of such a file.
    pub fn srdf_text(self, text: impl Into<String>) -> Self {
        let name = self.robot.path().with_file_name("<SRDF text>");
        Self { srdf: Some(Input::Text { text: text.into(), name }), ..self }
    }

    /// Adds a folder that is, or holds, a package named in a `package://` address. These come first, then
    /// `ROS_PACKAGE_PATH`, `AMENT_PREFIX_PATH` and the folders above the robot's file.
    pub fn package_path(mut self, folder: impl Into<PathBuf>) -> Self {
        self.package_paths.push(folder.into());
        self
    }

    /// Gives an argument to xacro, as `name:=value` does. One that the files never mention is an error.
    pub fn xacro_arg(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.arguments.insert(name.into(), value.into());
        self
    }

    /// Settles what the unit of a COLLADA mesh means. Without it, a mesh that can be read both ways is refused.
    pub fn collada_unit(self, unit: ColladaUnit) -> Self {
        Self { collada_unit: Some(unit), ..self }
    }

    /// Settles whether a link's glTF mesh is stood upright. Without it, such a mesh is refused.
    pub fn gltf_up(self, up: GltfUp) -> Self {
        Self { gltf_up: Some(up), ..self }
    }

    /// Holds a joint at a value, so that it is no part of a configuration.
    pub fn lock(mut self, joint: impl Into<String>, value: f64) -> Self {
        self.locked.push((joint.into(), value.to_bits()));
        self
    }

    /// Reads the files and the collision meshes, and builds the robot. Visual meshes need not exist.
    pub fn load(&self) -> Result<Robot, Error> {
        Robot::new(self.read()?)
            .map_err(|error| Fault::from(Cause::Rejected(error.to_string())).in_file(self.robot.path()))
    }

    /// As [`Self::load`], but it stops at the description, which can still be changed.
    pub fn read(&self) -> Result<Description, Error> {
        let packages = Packages::new(folder_of(self.robot.path()), &self.package_paths);
        let mut meshes = Meshes::new(&packages, self.collada_unit, self.gltf_up);
        let mut context = Context::new(&self.arguments);
        let robot = expanded(&self.robot, &packages, &mut context)?;
        let srdf = self.srdf.as_ref().map(|input| expanded(input, &packages, &mut context)).transpose()?;
        context.check_arguments().map_err(|cause| Fault::from(cause).in_file(self.robot.path()))?;
        let mut description = robot.with_root(|root| match root.name() {
            "mujoco" => mjcf::read(root, &robot),
            _ => urdf::read(root, &mut meshes),
        })?;
        if let Some(srdf) = srdf {
            srdf.with_root(|root| srdf::read(root, &mut description))?;
        }
        description.notes.extend(context.warnings);
        description
            .locked
            .extend(self.locked.iter().map(|(name, bits)| (name.clone(), f64::from_bits(*bits))));
        Ok(description)
    }

    /// The text of the robot's file with its macros and includes expanded. `$(find NAME)` becomes `package://NAME`.
    pub fn expand(&self) -> Result<String, Error> {
        let packages = Packages::new(folder_of(self.robot.path()), &self.package_paths);
        Ok(expanded(&self.robot, &packages, &mut Context::new(&self.arguments))?.text.clone())
    }
}

fn expanded(input: &Input, packages: &Packages, context: &mut Context) -> Result<Rc<Document>, Error> {
    let mut document = Rc::new(Document::read(input)?);
    let (has_xacro, is_mjcf) =
        document.with_root(|root| Ok((element::first_xacro(root.0).is_some(), root.name() == "mujoco")))?;
    if has_xacro || input.path().extension().is_some_and(|it| it.eq_ignore_ascii_case("xacro")) {
        document = Rc::new(xacro::expand(&document, packages, context)?);
    }
    if is_mjcf { mjcf::with_includes(&document) } else { Ok(document) }
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}
