//! Mesh bodies, listed or from a file.

use styk::{Layout, Mesh, Pose};

use super::frames::have_same_faces;
use super::{Bodies, Body};
use crate::MeshData;
use crate::json::{Error, ListOr, Result, array, list, vector, whole};

pub(super) const KEYS: &[&str] = &["file", "vertices", "triangles", "scale", "solid", "one_sided"];

impl Bodies<'_, 3> {
    /// As [`Self::build`], for a body that must be a mesh or a height field.
    pub fn build_mesh(&self, body: &Body, further_keys: &[&str]) -> Result<(Mesh, Pose<3>)> {
        if body.kind.get()? == "heightfield" {
            if body.holes.value.as_ref().is_some_and(|holes| !holes.is_empty()) {
                return body.holes.check(Err(Error::new("this query needs a surface without holes")));
            }
            let super::body::Placed { shape, pose, .. } = self.build(body, further_keys)?;
            return Ok((shape.tessellated(0.0).map_err(|error| Error::new(error.to_string()))?, pose));
        }
        if body.kind.get()? != "mesh" {
            return Err(Error::new("this query needs a body of type `mesh`"));
        }
        body.allow_keys(&[&["type"], KEYS, self.pose_keys, further_keys])?;
        Ok((self.mesh_of(body)?, self.pose(body, Pose::IDENTITY)?))
    }

    /// The vertices that the `to` of a mesh lists or names the file of, under the mesh's scale.
    pub fn end_vertices(&self, body: &Body, start: &Mesh) -> Result<Vec<[f64; 3]>> {
        let scale = scale_of(body)?;
        body.to.read(|to| {
            to.allow_keys(&[&["file", "vertices"]])?;
            to.file.excludes(&to.vertices)?;
            let Some(end) = to.file.optional(|file| self.files.mesh(file, scale, self.layout, false))? else {
                return Ok(vertices_of(to)?.into_iter().map(|vertex| stretched(vertex, scale)).collect());
            };
            let mismatch = "its triangles are not those of the start, so its vertices cannot be matched";
            match have_same_faces(start.triangles(), end.triangles()) {
                true => Ok(end.vertices().to_vec()),
                false => to.file.check(Err(Error::new(mismatch))),
            }
        })
    }

    pub(super) fn mesh_of(&self, body: &Body) -> Result<Mesh> {
        let mesh = self.listed_or_read(body)?;
        match (body.solid.value, body.one_sided.value == Some(true)) {
            (Some(true), true) => body.one_sided.check(Err(Error::new("a solid mesh cannot be one-sided"))),
            (_, true) => Ok(mesh.one_sided()),
            (Some(false), false) => Ok(mesh.hollow()),
            (_, false) => Ok(mesh),
        }
    }

    fn listed_or_read(&self, body: &Body) -> Result<Mesh> {
        body.file.excludes(&body.vertices)?;
        body.file.excludes(&body.triangles)?;
        let (scale, solid) = (scale_of(body)?, body.solid.value == Some(true));
        if let Some(file) = &body.file.value {
            return body.file.check(self.files.mesh(file, scale, self.layout, solid));
        }
        let vertices = vertices_of(body)?;
        let triangles = body.triangles.read(|all| list(all, |triangle| array(triangle, "indices", whole)))?;
        Ok(scaled(&MeshData { vertices, triangles, ..MeshData::EMPTY }, scale, self.layout, solid)?)
    }
}

fn vertices_of(body: &Body) -> Result<Vec<[f64; 3]>> {
    let vertices = body.vertices.optional(|vertices| list(vertices, vector))?;
    vertices.ok_or_else(|| Error::new("a mesh needs `file` or `vertices`"))
}

fn scale_of(body: &Body) -> Result<[f64; 3]> {
    let scale = body.scale.optional(|scale| {
        let factors = match scale {
            ListOr::One(factor) => [*factor; 3],
            ListOr::List(factors) => array(factors, "numbers, or one number", |&factor| Ok(factor))?,
        };
        if factors.contains(&0.0) {
            Err(Error::new("a scale of 0 would flatten the mesh"))
        } else {
            Ok(factors)
        }
    })?;
    Ok(scale.unwrap_or([1.0; 3]))
}

fn stretched(vertex: [f64; 3], scale: [f64; 3]) -> [f64; 3] {
    [0, 1, 2].map(|axis| vertex[axis] * scale[axis])
}

pub(super) fn scaled(
    data: &MeshData,
    scale: [f64; 3],
    layout: Layout,
    solid: bool,
) -> Result<Mesh, styk::Error> {
    let mesh = data.build(glam::DAffine3::from_scale(scale.into()), layout)?;
    Ok(if solid { mesh.solid() } else { mesh })
}
