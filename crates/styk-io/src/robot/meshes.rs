//! The collision meshes of one robot, each read and built once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use styk::Mesh;

use super::packages::Packages;
use crate::limits::ROBOT_TRIANGLES;
use crate::{Cause, MeshData};

pub(super) struct Meshes<'a> {
    packages: Packages<'a>,
    by_address: HashMap<(String, [u64; 3]), Mesh>,
    triangles: u64,
}

impl<'a> Meshes<'a> {
    pub fn new(urdf: &'a Path, package_paths: &'a [PathBuf]) -> Self {
        Self { packages: Packages::new(urdf, package_paths), by_address: HashMap::new(), triangles: 0 }
    }

    /// A negative scale mirrors. A solid does not depend on its winding, so that needs no care.
    pub fn load(&mut self, address: &str, scale: [f64; 3]) -> Result<Mesh, Cause> {
        let key = (address.to_owned(), scale.map(f64::to_bits));
        if !self.by_address.contains_key(&key) {
            let read = crate::read_mesh(self.packages.find(address)?);
            let MeshData { vertices, triangles, .. } =
                read.map_err(|error| Cause::Included(Box::new(error)))?;
            let scaled = vertices.into_iter().map(|vertex| [0, 1, 2].map(|axis| vertex[axis] * scale[axis]));
            let mesh =
                Mesh::new(scaled.collect(), triangles).map_err(|error| Cause::Rejected(error.to_string()))?;
            self.by_address.insert(key.clone(), mesh.solid());
        }
        self.triangles += self.by_address[&key].triangles().len() as u64;
        ROBOT_TRIANGLES.check(self.triangles)?;
        Ok(self.by_address[&key].clone())
    }
}
