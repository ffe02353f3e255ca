//! Keeps a named part from becoming a void of another, when a file is read as one mesh.

use glam::DVec3;
use styk_kernel::topology::Edges;

use super::Selector;
use crate::MeshData;

/// A shell that is wound against the one around it is a void. So if all parts are closed, and some are inside out
/// while others are not, those are reversed. `parts` lists the triangles of each.
pub(super) fn align(mesh: &mut MeshData, parts: &[Vec<usize>]) {
    let parts = || parts.iter().filter(|part| !part.is_empty());
    let inverted = Vec::from_iter(parts().filter(|part| volume(mesh, part) < 0.0));
    let mut selector = Selector::default();
    let is_closed = |part: &Vec<usize>| {
        let own = selector.select(&mesh.vertices, part.iter().map(|&at| mesh.triangles[at]).collect());
        Edges::new(&own.vertices, &own.triangles).iter().all(|edge| edge.len() > 1)
    };
    if (1..parts().count()).contains(&inverted.len()) && parts().all(is_closed) {
        inverted.into_iter().flatten().for_each(|&at| mesh.triangles[at].swap(1, 2));
    }
}

/// Six times the signed volume.
fn volume(mesh: &MeshData, part: &[usize]) -> f64 {
    let corners = |at: usize| mesh.triangles[at].map(|corner| DVec3::from(mesh.vertices[corner as usize]));
    let apex = corners(part[0])[0];
    part.iter().map(|&at| corners(at)).map(|[a, b, c]| (b - a).cross(c - a).dot(a - apex)).sum()
}
