//! How a robot is read, for every command that takes one.

use std::path::{Path, PathBuf};

use styk_io::{ColladaUnit, GltfUp, Urdf};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the robot")]
pub struct RobotOptions {
    /// A folder that is, or holds, a package of a package:// address; may be repeated
    #[arg(long, value_name = "FOLDER")]
    package_path: Vec<PathBuf>,

    /// An argument for xacro; may be repeated
    #[arg(long, value_name = "NAME:=VALUE", value_parser = xacro_argument)]
    arg: Vec<(String, String)>,

    /// Whether a COLLADA mesh's unit counts: apply (RViz, Gazebo) or ignore (MoveIt, Pinocchio)
    #[arg(long, value_name = "READING")]
    collada_unit: Option<ColladaUnit>,

    /// The up-axis of a link's glTF mesh: y stands it upright (RViz, Drake), z keeps its numbers (MoveIt, Pinocchio)
    #[arg(long, value_name = "AXIS")]
    gltf_up: Option<GltfUp>,

    /// Hold a joint at a value in radians or metres, so that it takes no other; may be repeated
    #[arg(long, value_name = "JOINT=VALUE", value_parser = lock)]
    lock: Vec<(String, f64)>,
}

impl RobotOptions {
    /// Whether the unit of a locked value matters.
    pub fn locks_off_zero(&self) -> bool {
        self.lock.iter().any(|&(_, value)| value != 0.0)
    }

    pub fn files(&self, robot: &Path, srdf: Option<&PathBuf>) -> Urdf {
        let files = srdf.into_iter().fold(Urdf::new(robot), Urdf::srdf);
        let files = self.package_path.iter().fold(files, Urdf::package_path);
        let files = self.arg.iter().fold(files, |files, (name, value)| files.xacro_arg(name, value));
        let files = self.collada_unit.into_iter().fold(files, Urdf::collada_unit);
        let files = self.gltf_up.into_iter().fold(files, Urdf::gltf_up);
        self.lock.iter().fold(files, |files, (joint, value)| files.lock(joint, *value))
    }
}

fn xacro_argument(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME:=VALUE, such as ur_type:=ur5e")?;
    Ok((name.trim_end_matches(':').into(), value.into()))
}

fn lock(text: &str) -> Result<(String, f64), &'static str> {
    let parsed =
        text.rsplit_once('=').and_then(|(joint, value)| Some((joint.into(), value.trim().parse().ok()?)));
    parsed.ok_or("expected JOINT=VALUE with a decimal point and no unit, such as grip=0.02")
}
