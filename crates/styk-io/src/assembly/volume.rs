//! The volume that the parts of a file fill together.

use rayon::prelude::*;
use styk::Mesh;

use super::Assembly;
use crate::MeshData;

/// Instances are put in place only up to this many triangles, since their copies could dwarf the file.
const MOST_PLACED: usize = 1 << 22;

impl Assembly {
    /// The volume of the union of the parts, in which overlaps count once.
    ///
    /// `None` unless each part is closed or the open ones close each other, or if instances make over 2²² triangles.
    pub fn volume(&self) -> Result<Option<f64>, styk::Error> {
        let placed: usize =
            self.parts.iter().map(|part| self.geometries[part.geometry].triangles.len()).sum();
        if self.parts.len() > self.geometries.len() && placed > MOST_PLACED {
            return Ok(None);
        }
        let geometries = self.geometries.par_iter().map(wound_outwards).collect::<Result<Vec<_>, _>>()?;
        let mut whole = MeshData::EMPTY;
        self.parts.iter().for_each(|part| whole.append(&geometries[part.geometry], part.affine()));
        Ok(Mesh::new(whole.vertices, whole.triangles)?.volume())
    }
}

/// A closed part that is inside out would be a void of any part round it.
fn wound_outwards(geometry: &MeshData) -> Result<MeshData, styk::Error> {
    let mesh = Mesh::new(geometry.vertices.clone(), geometry.triangles.clone())?;
    let report = mesh.report();
    if !report.closed || report.reversed_triangles + report.repeated_triangles + report.wall_triangles == 0 {
        return Ok(geometry.clone());
    }
    let mut wound = MeshData::EMPTY;
    for body in mesh.bodies()? {
        let (vertices, triangles) = (body.mesh.vertices().to_vec(), body.mesh.triangles().to_vec());
        wound.append(&MeshData { vertices, triangles, ..MeshData::EMPTY }, glam::DAffine3::IDENTITY);
    }
    Ok(wound)
}
