//! What is wrong with a mesh as the boundary of a solid.

use super::shells::Shells;
use crate::topology::Edges;

/// Whether a mesh is closed, and what had to be mended to give it an inside.
///
/// Vertices with equal coordinates count as one. Edges are counted without the collapsed and the
/// repeated triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshReport {
    /// Whether the mended triangles leave no hole or crack. Inside and outside are then exact.
    pub closed: bool,
    /// The closed shells, cavities included.
    pub shells: usize,
    /// The shells that bound a void.
    pub cavities: usize,
    /// The edges of just one triangle.
    pub boundary_edges: usize,
    /// The edges of holes: a shell ends there, and no crack or T-junction leads on to another edge.
    pub hole_edges: usize,
    /// The edges of more than two triangles.
    pub non_manifold_edges: usize,
    /// The triangles that face into the material.
    pub reversed_triangles: usize,
    /// The triangles with two corners in one place.
    pub collapsed_triangles: usize,
    /// The triangles with the same corners as an earlier one, in any order.
    pub repeated_triangles: usize,
    /// The triangles of walls between shells or inside one, and of faces that are given again with other diagonals.
    pub wall_triangles: usize,
    /// The triangles of sheets, which are too open to have an inside.
    pub sheet_triangles: usize,
    /// The vertices of one edge of a hole, unless the mesh is closed.
    pub open_edge: Option<[u32; 2]>,
}

impl MeshReport {
    /// `unmatched` is an edge that the weighted triangles leave open.
    pub(super) fn of(edges: &Edges, shells: &Shells, weights: &[i8], unmatched: Option<[u32; 2]>) -> Self {
        let weighing =
            |sign: i8| edges.kept.iter().filter(|&&t| weights[t as usize].signum() == sign).count();
        let mut is_in_sheet = vec![false; shells.patches.list.len()];
        let sheets = shells.list.iter().filter(|shell| shell.is_sheet).flat_map(|shell| &shell.patches);
        sheets.for_each(|&(patch, _)| is_in_sheet[patch as usize] = true);
        let in_sheets = shells.patches.members.iter().zip(is_in_sheet).filter(|it| it.1).flat_map(|it| it.0);
        let sheet_triangles = in_sheets.filter(|&&triangle| weights[triangle as usize] == 0).count();
        let closed = unmatched.is_none() && sheet_triangles == 0;
        let any_edge = || shells.patches.seams().next().map(|seam| seam[0].ends);
        Self {
            closed,
            shells: shells.list.iter().filter(|shell| shell.is_closed).count(),
            cavities: shells.list.iter().filter(|shell| shell.holder.is_some()).count(),
            boundary_edges: edges.iter().filter(|edge| edge.len() == 1).count(),
            hole_edges: if closed { 0 } else { shells.hole_edges },
            non_manifold_edges: edges.iter().filter(|edge| edge.len() > 2).count(),
            reversed_triangles: weighing(-1),
            collapsed_triangles: edges.collapsed,
            repeated_triangles: weights.len() - edges.kept.len() - edges.collapsed,
            wall_triangles: weighing(0) - sheet_triangles,
            sheet_triangles,
            open_edge: unmatched.or(shells.open_edge).or_else(any_edge).filter(|_| !closed),
        }
    }
}
