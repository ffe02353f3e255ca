//! The surfaces that a converter states in its GLB file, by the extension `TM_brep_faces`.

use glam::DVec3;
use serde::Deserialize;
use styk::TrueSurface;

use crate::MeshData;
use crate::assembly::Assembly;

/// A face is a plane only if its corners lie on that, to this share of their distance from the origin.
const ON_PLANE: f64 = 1e-5;

const TRIANGLES: u32 = 4;
const UNSIGNED_INT: u32 = 5125;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    #[serde(default)]
    scene: usize,
    scenes: Vec<Scene>,
    nodes: Vec<Node>,
    meshes: Vec<Mesh>,
    accessors: Vec<Accessor>,
    buffer_views: Vec<View>,
}

#[derive(Deserialize)]
struct Scene {
    nodes: Vec<usize>,
}

#[derive(Deserialize)]
struct Node {
    mesh: Option<usize>,
    #[serde(default)]
    children: Vec<usize>,
}

#[derive(Deserialize)]
struct Mesh {
    primitives: Vec<Primitive>,
}

#[derive(Deserialize)]
struct Primitive {
    mode: Option<u32>,
    extensions: Option<Extensions>,
}

#[derive(Deserialize)]
struct Extensions {
    #[serde(rename = "TM_brep_faces")]
    faces: Option<Faces>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Faces {
    /// The accessor that has the face of each triangle.
    face_indices: usize,
    faces: Vec<Option<Face>>,
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Face {
    Plane {
        origin: [f64; 3],
        normal: [f64; 3],
    },
    Cylinder {
        origin: [f64; 3],
        axis: [f64; 3],
        radius: f64,
    },
    Cone {
        apex: [f64; 3],
        axis: [f64; 3],
        semi_angle: f64,
    },
    Sphere {
        center: [f64; 3],
        radius: f64,
    },
    Torus {
        center: [f64; 3],
        axis: [f64; 3],
        major_radius: f64,
        minor_radius: f64,
    },
    #[serde(other)]
    FreeForm,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Accessor {
    buffer_view: usize,
    #[serde(default)]
    byte_offset: usize,
    component_type: u32,
    count: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct View {
    #[serde(default)]
    byte_offset: usize,
}

/// Gives them to the assembly that was read from this file. A converter need state none.
pub(super) fn apply(glb: &[u8], assembly: &mut Assembly) -> Option<()> {
    let length = u32::from_le_bytes(*glb.get(12..)?.first_chunk()?) as usize;
    let (json, rest) = glb.get(20..)?.split_at_checked(length)?;
    let (document, binary) = (serde_json::from_slice::<Document>(json).ok()?, rest.get(8..)?);
    let primitives = document.first_primitives(assembly.parts.len())?;
    let mut is_done = vec![false; assembly.geometries.len()];
    for (part, primitive) in assembly.parts.iter().zip(primitives) {
        let stated = primitive.extensions.as_ref().and_then(|it| it.faces.as_ref());
        if let Some(stated) = stated.filter(|_| !std::mem::replace(&mut is_done[part.geometry], true)) {
            state(
                &mut assembly.geometries[part.geometry],
                &document.numbers(stated.face_indices, binary)?,
                stated,
            );
        }
    }
    Some(())
}

impl Document {
    /// That of each part, in the reader's depth-first order.
    fn first_primitives(&self, parts: usize) -> Option<Vec<&Primitive>> {
        let mut pending = Vec::from_iter(self.scenes.get(self.scene)?.nodes.iter().rev());
        let mut found = Vec::new();
        while let Some(&node) = pending.pop() {
            let node = self.nodes.get(node)?;
            let primitives =
                node.mesh.and_then(|mesh| self.meshes.get(mesh)).into_iter().flat_map(|it| &it.primitives);
            found.extend(primitives.filter(|it| it.mode.unwrap_or(TRIANGLES) >= TRIANGLES).take(1));
            pending.extend(node.children.iter().rev());
        }
        (found.len() == parts).then_some(found)
    }

    fn numbers(&self, accessor: usize, binary: &[u8]) -> Option<Vec<u32>> {
        let accessor = self.accessors.get(accessor).filter(|it| it.component_type == UNSIGNED_INT)?;
        let view = binary.get(self.buffer_views.get(accessor.buffer_view)?.byte_offset..)?;
        let words = view.get(accessor.byte_offset..)?.as_chunks().0.get(..accessor.count)?;
        Some(words.iter().map(|&word| u32::from_le_bytes(word)).collect())
    }
}

fn state(mesh: &mut MeshData, faces: &[u32], stated: &Faces) {
    let mut start = 0;
    for same in faces[..faces.len().min(mesh.triangles.len())].chunk_by(|a, b| a == b) {
        let run = start..start + same.len();
        let corners =
            mesh.triangles[run.clone()].iter().flatten().map(|&it| mesh.vertices[it as usize].into());
        let surface = stated.faces.get(same[0] as usize).and_then(|face| face.as_ref()?.surface(corners));
        mesh.true_surfaces.extend(surface.map(|it| (run.start as u32..run.end as u32, it)));
        start = run.end;
    }
    // A mesh that was saved as a solid has a plane for each triangle.
    if mesh.true_surfaces.iter().all(|(run, it)| run.len() == 1 && *it == TrueSurface::Plane) {
        mesh.true_surfaces.clear();
    }
}

impl Face {
    fn surface(&self, mut corners: impl Iterator<Item = DVec3>) -> Option<TrueSurface> {
        Some(match *self {
            Self::Plane { origin, normal } => {
                let origin = DVec3::from(origin);
                let is_on = |it: DVec3| {
                    (it - origin).dot(normal.into()).abs() <= ON_PLANE * (it.length() + origin.length())
                };
                corners.all(is_on).then_some(TrueSurface::Plane)?
            }
            Self::Cylinder { origin, axis, radius } => TrueSurface::Cone { origin, axis, radius, slope: 0.0 },
            Self::Cone { apex, axis, semi_angle } => {
                TrueSurface::Cone { origin: apex, axis, radius: 0.0, slope: libm::tan(semi_angle) }
            }
            Self::Sphere { center, radius } => {
                TrueSurface::Torus { origin: center, axis: [0.0, 0.0, 1.0], major: 0.0, minor: radius }
            }
            Self::Torus { center, axis, major_radius, minor_radius } => {
                TrueSurface::Torus { origin: center, axis, major: major_radius, minor: minor_radius }
            }
            Self::FreeForm => return None,
        })
    }
}
