//! Sharp convex edges. Where a face is curved, the true edge stands out from its chord, beyond both facets.

use super::adjacency::{Adjacency, LARGEST_STEP, NONE};
use super::{Face, Facet, Posed};
use crate::math::Vec3;

/// Two faces of a part, and the chord of the edge in which they meet.
pub(in crate::clash) struct Wedge {
    pub faces: [Face; 2],
    pub ends: [Vec3; 2],
}

/// For each triangle, its neighbours across the sharp convex edges between known surfaces, and otherwise [`NONE`].
pub(super) fn sharp_edges(mesh: &Adjacency, facets: &[Facet]) -> Vec<[u32; 3]> {
    let is_known = |it: u32| {
        facets.get(it as usize).is_none_or(|it| !it.is_flank && !it.is_displaced && it.doubt == it.residual)
    };
    let surface = |it: u32| facets.get(it as usize).map_or(NONE, |it| it.surface);
    let of_triangle = |(triangle, neighbours): (u32, &[u32; 3])| {
        let normal = mesh.normal(triangle);
        let is_sharp = |other: u32| {
            normal.dot(mesh.normal(other)) < LARGEST_STEP
                && (surface(triangle) == NONE || surface(triangle) != surface(other))
                && is_known(triangle)
                && is_known(other)
                && {
                    let ([a, b, c], [own, ..]) =
                        (mesh.surface.triangle(other), mesh.surface.triangle(triangle));
                    normal.dot((a + b + c) / 3.0 - own) < 0.0
                }
        };
        neighbours.map(|other| if other != NONE && is_sharp(other) { other } else { NONE })
    };
    (0..).zip(&mesh.neighbours).map(of_triangle).collect()
}

impl Posed<'_> {
    /// The corners of a triangle at which a sharp edge starts, each with the triangle beyond that edge.
    #[inline]
    pub fn sharp_edges(&self, triangle: u32) -> impl Iterator<Item = (usize, u32)> + Clone + use<> {
        self.design.sharp_edges[triangle as usize].into_iter().enumerate().filter(|it| it.1 != NONE)
    }

    /// The wedges at a face's sharp edges that are curved.
    pub fn rims(&self, face: &Face) -> impl Iterator<Item = Wedge> {
        let wedges = self.sharp_edges(face.triangle).filter_map(|edge| self.wedge(face, edge));
        wedges.filter(Wedge::is_curved)
    }

    pub fn wedge(&self, face: &Face, (corner, neighbour): (usize, u32)) -> Option<Wedge> {
        let ends = [face.corners[corner], face.corners[(corner + 1) % 3]];
        Some(Wedge { faces: [*face, self.face(neighbour)?], ends })
    }
}

impl Wedge {
    pub fn is_curved(&self) -> bool {
        self.faces.iter().any(|face| face.curved.is_some())
    }

    /// The point of the true edge at a share of the chord. `None` where the surfaces part or are tangent.
    pub fn at(&self, share: f64, accuracy: f64) -> Option<Vec3> {
        let ([from, to], [own, other]) = (self.ends, &self.faces);
        let start = from.lerp(to, share);
        if self.is_curved() { own.meeting(other, start, accuracy) } else { Some(start) }
    }

    /// The step from a point of the edge that leads behind both faces by 1.
    pub fn inwards(&self, point: Vec3) -> Vec3 {
        let [m, n] = self.faces.each_ref().map(|face| face.normal_at(point));
        -(m + n) / (1.0 + m.dot(n))
    }

    /// A triangle beside the first face that covers the space between its chord and the true edge, if there is any.
    pub fn lens(&self, touch: f64) -> Option<[Vec3; 3]> {
        let ([from, to], face) = (self.ends, &self.faces[0]);
        let middle = from.midpoint(to);
        let step = (self.at(0.5, touch / 8.0)? - middle).reject_from_normalized(face.plane.normal);
        let across = (middle - face.corners.iter().sum::<Vec3>() / 3.0).reject_from(to - from).normalize();
        // The tangents at the ends of a parabola meet at twice its height.
        (step.dot(across) > touch).then(|| [from, middle + 2.0 * step, to])
    }
}
