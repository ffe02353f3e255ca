//! What is wrong with a mesh as the boundary of a solid.

use crate::topology::Edges;

/// Whether a mesh is closed, and what had to be mended to give it an inside.
///
/// Vertices with equal coordinates count as one. Edges are counted without the collapsed and the
/// repeated triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshReport {
    /// Whether the mended triangles leave no hole, and their shells can be told apart. Inside and outside are then exact.
    pub closed: bool,
    /// The closed shells, cavities included.
    pub shells: usize,
    /// The shells that bound a void.
    pub cavities: usize,
    /// The edges of just one triangle.
    pub boundary_edges: usize,
    /// The edges of more than two triangles.
    pub non_manifold_edges: usize,
    /// The triangles that face into the material.
    pub reversed_triangles: usize,
    /// The triangles with two corners in one place.
    pub collapsed_triangles: usize,
    /// The triangles with the same corners as an earlier one, in any order.
    pub repeated_triangles: usize,
    /// The triangles of walls inside a shell.
    pub wall_triangles: usize,
    /// The vertices of one edge of a hole, unless the mesh is closed.
    pub open_edge: Option<[u32; 2]>,
}

impl MeshReport {
    /// All that the edges and the final weights tell.
    pub(super) fn of(edges: &Edges, weights: &[i8]) -> Self {
        let weighing = |weight: i8| edges.kept.iter().filter(|&&t| weights[t as usize] == weight).count();
        Self {
            boundary_edges: edges.iter().filter(|edge| edge.len() == 1).count(),
            non_manifold_edges: edges.iter().filter(|edge| edge.len() > 2).count(),
            reversed_triangles: weighing(-1),
            collapsed_triangles: edges.collapsed,
            repeated_triangles: weights.len() - edges.kept.len() - edges.collapsed,
            wall_triangles: weighing(0),
            ..Self::default()
        }
    }
}
