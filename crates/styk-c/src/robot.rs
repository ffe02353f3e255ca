//! Robots from their files.

use std::ffi::c_char;

use ::styk_robot::Robot;
use styk_io::Urdf;

use crate::handles::{Handle, Kind, Object};
use crate::input::{self, array, check_reserved, each, optional, parsed, text};
use crate::output::handle;
use crate::status::{Error, Result, call, styk_status, warn};

/// The handle of a robot, which never changes. A checker keeps its own reference.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct styk_robot {
    pub id: u64,
}

/// How to read a robot. Each pointer is optional.
#[repr(C)]
pub struct styk_robot_options {
    /// The pairs of links that may touch. Without it, they are the neighbours of each joint.
    pub srdf: *const c_char,
    /// Folders that are, or hold, the packages of package:// addresses. ROS's own variables come after them.
    pub package_paths: *const *const c_char,
    pub package_path_count: usize,
    /// Each is "name:=value".
    pub xacro_args: *const *const c_char,
    pub xacro_arg_count: usize,
    /// Joints that are held at `locked_values`, and so are no part of a configuration.
    pub locked_joints: *const *const c_char,
    pub locked_values: *const f64,
    pub locked_count: usize,
    /// "apply" or "ignore", for a COLLADA mesh whose unit can be read both ways.
    pub collada_unit: *const c_char,
    /// "y" or "z", for a glTF mesh.
    pub gltf_up: *const c_char,
    /// Whether `urdf` and `srdf` are the files' texts, as in ROS's robot_description, and not their paths.
    pub is_text: bool,
    pub reserved: [u64; 8],
}

// SAFETY: it is the one type of this kind.
unsafe impl Object for Robot {
    const KIND: Kind = Kind::Robot;
}

impl styk_robot {
    pub(crate) fn cloned(self) -> Result<Robot> {
        Handle::new("robot", self.id).read(|robot: &Robot| Ok(robot.clone()))
    }
}

unsafe fn files_of(urdf: *const c_char, options: Option<&styk_robot_options>) -> Result<Urdf> {
    unsafe {
        let Some(it) = options else { return Ok(Urdf::new(input::path("urdf", urdf)?)) };
        check_reserved(&it.reserved)?;
        let mut files = match it.is_text {
            true => Urdf::from_text(text("urdf", urdf)?, ""),
            false => Urdf::new(input::path("urdf", urdf)?),
        };
        files = match (it.srdf.is_null(), it.is_text) {
            (true, _) => files,
            (false, true) => files.srdf_text(text("srdf", it.srdf)?),
            (false, false) => files.srdf(input::path("srdf", it.srdf)?),
        };
        for folder in each("package_paths", it.package_paths, it.package_path_count, input::path)? {
            files = files.package_path(folder);
        }
        for argument in each("xacro_args", it.xacro_args, it.xacro_arg_count, text)? {
            let malformed =
                || Error::argument("xacro_args", format_args!("expected name:=value, not {argument:?}"));
            let (name, value) = argument.split_once(":=").ok_or_else(malformed)?;
            files = files.xacro_arg(name, value);
        }
        let joints = each("locked_joints", it.locked_joints, it.locked_count, text)?;
        for (joint, &value) in
            joints.into_iter().zip(array("locked_values", it.locked_values, it.locked_count)?)
        {
            files = files.lock(joint, value);
        }
        if let Some(unit) = optional("collada_unit", it.collada_unit, text)? {
            files = files.collada_unit(parsed("collada_unit", unit)?);
        }
        if let Some(up) = optional("gltf_up", it.gltf_up, text)? {
            files = files.gltf_up(parsed("gltf_up", up)?);
        }
        Ok(files)
    }
}

/// Reads a robot from URDF, xacro or MJCF, with its collision meshes. It may warn.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_robot_load(
    urdf: *const c_char,
    options: Option<&styk_robot_options>,
    robot: *mut styk_robot,
) -> styk_status {
    unsafe { handle(robot, || Ok(files_of(urdf, options)?.load().inspect(|robot| warn(robot.warnings()))?)) }
}

/// Frees a robot, once the calls that are using it have ended.
#[unsafe(no_mangle)]
pub extern "C" fn styk_robot_free(robot: styk_robot) -> styk_status {
    call(|| Handle::<Robot>::new("robot", robot.id).free())
}
