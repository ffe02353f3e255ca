//! The exact query that refreshes a tracker.

use crate::deform::Deformable;
use crate::error::Result;
use crate::{Mesh, crossing_pairs};

/// The surfaces as they were at the last refresh.
#[derive(Clone)]
pub(super) enum Exact {
    Within(Deformable),
    Between([Mesh; 2]),
}

impl Exact {
    pub fn pairs(&mut self, vertices: &[&[[f64; 3]]]) -> Result<Vec<[u32; 2]>> {
        match self {
            Self::Within(body) => body.set_vertices(vertices[0]).map(|()| body.self_pairs()),
            Self::Between(meshes) => {
                for (mesh, &vertices) in meshes.iter_mut().zip(vertices) {
                    if mesh.vertices() != vertices {
                        mesh.set_vertices(vertices)?;
                    }
                }
                Ok(crossing_pairs(&meshes[0], &meshes[1]))
            }
        }
    }
}
