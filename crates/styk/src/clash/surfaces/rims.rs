//! Acute edges of curved faces. The true edge stands out from its chord, beyond what either facet is lifted to.

use super::Facet;
use super::adjacency::{Adjacency, NONE};

/// An edge is acute if the cosine between its normals is below this.
const ACUTE: f64 = -0.02;

/// The edge of a triangle from one corner to the next.
#[derive(Clone, Copy)]
pub(super) struct Rim {
    pub triangle: u32,
    pub corner: usize,
    pub neighbour: u32,
}

/// The convex acute edges between known surfaces, of which at least one is curved, in the order of their triangles.
pub(super) fn rims(mesh: &Adjacency, facets: &[Facet]) -> Vec<Rim> {
    let is_known = |it: &Facet| !it.is_flank && !it.is_displaced && it.doubt == it.residual;
    let mut found = Vec::new();
    for (triangle, own) in (0..).zip(facets).filter(|it| is_known(it.1)) {
        let normal = mesh.normal(triangle);
        for (corner, &neighbour) in mesh.neighbours[triangle as usize].iter().enumerate() {
            if neighbour == NONE || normal.dot(mesh.normal(neighbour)) >= ACUTE {
                continue;
            }
            let (other, [a, b, c]) = (&facets[neighbour as usize], mesh.surface.triangle(neighbour));
            let is_convex = normal.dot((a + b + c) / 3.0 - mesh.surface.triangle(triangle)[corner]) < 0.0;
            if is_convex && is_known(other) && own.surface != other.surface {
                found.push(Rim { triangle, corner, neighbour });
            }
        }
    }
    found
}
