//! The collision meshes of one robot, each read and built once.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use glam::DVec3;
use styk::Mesh;

use super::packages::Packages;
use crate::assembly::{Model, Up};
use crate::limits::ROBOT_TRIANGLES;
use crate::text::figure;
use crate::{Cause, MeshData};

styk_kernel::choice! {
    /// What the `unit` of a COLLADA file means for a link's mesh. The programs of ROS disagree.
    ColladaUnit {
        /// It scales the mesh, as in RViz and Gazebo.
        #[default]
        Apply = "apply",
        /// The file's numbers are metres, as in MoveIt and Pinocchio.
        Ignore = "ignore",
    }
}

styk_kernel::choice! {
    /// Which axis of a glTF file is the z of a link's mesh. The programs of ROS disagree.
    GltfUp {
        /// The mesh is stood upright, from (x, y, z) to (x, −z, y), as in RViz and Drake.
        #[default]
        Y = "y",
        /// The file's numbers are kept, as in MoveIt and Pinocchio.
        Z = "z",
    }
}

/// A mesh that would be more metres across than this without its unit, and has no scale, needs that unit.
const LARGEST_LINK: f64 = 3.0;

/// SolidWorks' exporter writes only this much of a binary STL for a link that has no body.
const STL_COMMENT_BYTES: u64 = 80;

pub(super) struct Meshes<'a> {
    packages: &'a Packages<'a>,
    collada_unit: Option<ColladaUnit>,
    gltf_up: Option<GltfUp>,
    by_file: HashMap<(PathBuf, [u64; 3]), Option<Mesh>>,
    triangles: u64,
}

impl<'a> Meshes<'a> {
    pub fn new(
        packages: &'a Packages<'a>,
        collada_unit: Option<ColladaUnit>,
        gltf_up: Option<GltfUp>,
    ) -> Self {
        Self { packages, collada_unit, gltf_up, by_file: HashMap::new(), triangles: 0 }
    }

    /// `None` for an STL file with no triangles.
    ///
    /// A negative scale mirrors. A solid does not depend on its winding, so that needs no care.
    pub fn load(&mut self, address: &str, scale: [f64; 3]) -> Result<Option<Mesh>, Cause> {
        let key = (self.packages.find(address, self.packages.folder)?, scale.map(f64::to_bits));
        if !self.by_file.contains_key(&key) {
            self.by_file.insert(key.clone(), self.build(&key.0, scale.into())?);
        }
        self.triangles += self.by_file[&key].as_ref().map_or(0, |mesh| mesh.triangles().len() as u64);
        ROBOT_TRIANGLES.check(self.triangles)?;
        Ok(self.by_file[&key].clone())
    }

    fn build(&self, path: &Path, scale: DVec3) -> Result<Option<Mesh>, Cause> {
        let model = match crate::format::read_whole(path) {
            Err(error) if is_bodiless_stl(path, &error.cause) => return Ok(None),
            read => read.map_err(|error| Cause::Included(Box::new(error)))?,
        };
        let unit = if let Model::Placed(assembly) = &model { assembly.applied_scale } else { 1.0 };
        let MeshData { vertices, triangles, .. } = model.into_mesh();
        let scale = match self.collada_unit {
            Some(ColladaUnit::Ignore) => scale / unit,
            Some(ColladaUnit::Apply) => scale,
            None => check_unit(path, &vertices, unit, scale).map(|()| scale)?,
        };
        let up = self.up_of(path)?.to_z();
        let scaled =
            vertices.into_iter().map(|vertex| (DVec3::from(up.transform(vertex)) * scale).to_array());
        let mesh =
            Mesh::new(scaled.collect(), triangles).map_err(|error| Cause::Rejected(error.to_string()))?;
        Ok(Some(mesh.solid()))
    }

    /// No program of ROS turns a COLLADA mesh, whatever axis it states.
    fn up_of(&self, path: &Path) -> Result<Up, Cause> {
        let is_named = |name: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(name));
        match self.gltf_up {
            _ if !is_named("gltf") && !is_named("glb") => Ok(Up::Z),
            Some(GltfUp::Y) => Ok(Up::Y),
            Some(GltfUp::Z) => Ok(Up::Z),
            None => Err(Cause::invalid(format_args!(
                "{} has y up, so RViz and Drake stand it upright, but MoveIt and Pinocchio keep its numbers; say \
                 which with --gltf-up y or z (`gltf_up` in a program)",
                path.display()
            ))),
        }
    }
}

/// Other formats with no faces may hold points or curves, and a longer STL that is cut short has lost triangles.
fn is_bodiless_stl(path: &Path, cause: &Cause) -> bool {
    let is_only_comment = || fs::metadata(path).is_ok_and(|file| file.len() == STL_COMMENT_BYTES);
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("stl"))
        && (matches!(cause, Cause::NoFaces) || matches!(cause, Cause::Truncated(_)) && is_only_comment())
}

/// Refuses a mesh whose unit may or may not be meant. `vertices` have the unit applied.
fn check_unit(path: &Path, vertices: &[[f64; 3]], unit: f64, scale: DVec3) -> Result<(), Cause> {
    let points = vertices.iter().map(|&vertex| DVec3::from(vertex) * scale);
    let size =
        (points.clone().fold(DVec3::MIN, DVec3::max) - points.fold(DVec3::MAX, DVec3::min)).max_element();
    let is_needed = scale.abs() == DVec3::ONE && unit < 1.0 && size / unit > LARGEST_LINK;
    if unit == 1.0 || is_needed {
        return Ok(());
    }
    Err(Cause::invalid(format_args!(
        "{} has a unit of {} m, so it is {} m across in RViz and Gazebo, which apply that, and {} m in MoveIt and \
         Pinocchio, which ignore it; say which with --collada-unit apply or ignore (`collada_unit` in a program)",
        path.display(),
        figure(unit),
        figure(size),
        figure(size / unit)
    )))
}
