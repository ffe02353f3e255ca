//! The sides of a hull that are flat but for the rounding of its points, each as one face.
//!
//! The polytope stays exact, so distances do too. Only contacts use these, to rest on a whole side.

use super::polytope::{Edge, Polytope};
use crate::math::{Aabb, Vec2, Vec3, max_norm, min};
use crate::topology::Rows;

/// How far a vertex may be from a side's plane, as a fraction of the largest coordinate. It covers a few
/// operations in single precision, or six printed digits.
const OF_COORDINATE: f64 = 2e-6;

/// The same as a fraction of the hull's size, for one that is far from its origin.
const OF_SIZE: f64 = 1e-4;

/// A sliver at the rim can lean any way. One whose normal has a lesser cosine bounds no height.
const LEAST_COSINE: f64 = 0.5;

pub(super) struct MergedFace {
    /// The largest of the exact faces. It gives the normal and the number.
    pub face: u32,
    /// The corners of the outline, in order.
    pub corners: Vec<u32>,
    /// The normal and a point of each exact face.
    pub planes: Vec<[Vec3; 2]>,
}

pub(super) struct MergedFaces {
    faces: Vec<MergedFace>,
    /// The merged faces that each vertex lies on, in ascending order.
    at_vertex: Rows,
    /// Whether each exact face lies in a merged one.
    is_merged: Vec<bool>,
}

impl MergedFaces {
    /// Grows each face, the largest first, over the neighbours that lie in its plane. `None` if none grows.
    pub fn new(polytope: &Polytope) -> Option<Box<Self>> {
        let (vertices, count) = (polytope.vertices(), polytope.face_count());
        let Aabb { low, high } = Aabb::of(vertices.iter().copied());
        let tolerance = min(OF_COORDINATE * max_norm(high.max(-low)), OF_SIZE * max_norm(high - low));
        let sides = polytope.edges().iter().flat_map(|&Edge { faces: [a, b], .. }| [(a, b), (b, a)]);
        let plane = |face: u32| [polytope.face_normal(face), vertices[polytope.face(face)[0] as usize]];
        let lies_in = |face: u32, [normal, origin]: [Vec3; 2]| {
            polytope
                .face(face)
                .iter()
                .all(|&vertex| (origin - vertices[vertex as usize]).dot(normal) <= tolerance)
        };
        sides.clone().find(|&(own, other)| lies_in(other, plane(own)))?;
        let neighbours = Rows::grouped(count, sides);
        let (mut faces, mut at_vertex, mut is_merged) =
            (Vec::with_capacity(8), Vec::with_capacity(32), vec![false; count]);
        let (mut seen_from, mut members) = (vec![u32::MAX; count], Vec::with_capacity(8));
        let (mut on_face, mut shadows) =
            (Vec::with_capacity(16), [Vec::with_capacity(8), Vec::with_capacity(8)]);
        for seed in largest_first(polytope) {
            if is_merged[seed as usize] {
                continue;
            }
            let [normal, origin] = plane(seed);
            members.clear();
            members.push(seed);
            seen_from[seed as usize] = seed;
            let mut visited = 0;
            while let Some(&member) = members.get(visited) {
                visited += 1;
                members.extend(neighbours.row(member).iter().filter(|&&face| {
                    std::mem::replace(&mut seen_from[face as usize], seed) != seed
                        && lies_in(face, [normal, origin])
                }));
            }
            on_face.clear();
            members.iter().for_each(|&face| on_face.extend_from_slice(polytope.face(face)));
            on_face.sort_unstable();
            on_face.dedup();
            if on_face.len() == polytope.face(seed).len() {
                continue;
            }
            let Some(corners) = outline(vertices, &on_face, [normal, origin], tolerance, &mut shadows) else {
                continue;
            };
            // The back of a thin plate is level too, but is a side of its own.
            let cosine = |face: u32| polytope.face_normal(face).dot(normal);
            members.iter().for_each(|&face| is_merged[face as usize] |= cosine(face) > -LEAST_COSINE);
            let planes =
                members.iter().copied().filter(|&face| cosine(face) > LEAST_COSINE).map(plane).collect();
            at_vertex.extend(on_face.iter().map(|&vertex| (vertex, faces.len() as u32)));
            faces.push(MergedFace { face: seed, corners, planes });
        }
        let at_vertex = Rows::grouped(vertices.len(), at_vertex.iter().copied());
        (!faces.is_empty()).then(|| Box::new(Self { faces, at_vertex, is_merged }))
    }

    #[inline]
    pub fn has(&self, exact_face: u32) -> bool {
        self.is_merged[exact_face as usize]
    }

    /// The one that has the number of an exact face, of which `corner` is a vertex.
    #[inline]
    pub fn led_by(&self, face: u32, corner: u32) -> Option<&MergedFace> {
        self.at_vertex.row(corner).iter().map(|&at| &self.faces[at as usize]).find(|it| it.face == face)
    }

    /// Those that both ends of an edge lie on.
    #[inline]
    pub fn at_edge(&self, ends: [u32; 2]) -> impl Iterator<Item = &MergedFace> {
        let [own, other] = ends.map(|end| self.at_vertex.row(end));
        let (few, many) = if own.len() <= other.len() { (own, other) } else { (other, own) };
        few.iter().filter(|face| many.binary_search(face).is_ok()).map(|&face| &self.faces[face as usize])
    }
}

fn largest_first(polytope: &Polytope) -> impl Iterator<Item = u32> {
    let area = |face: u32| {
        let corner = |at: usize| polytope.vertices()[polytope.face(face)[at] as usize];
        let fan = (2..polytope.face(face).len())
            .map(|at| (corner(at - 1) - corner(0)).cross(corner(at) - corner(0)));
        fan.sum::<Vec3>().dot(polytope.face_normal(face))
    };
    let mut faces = Vec::from_iter((0..polytope.face_count() as u32).map(|face| (area(face), face)));
    faces.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
    faces.into_iter().map(|(_, face)| face)
}

/// The corners of the vertices' shadow on a plane, but for those within `tolerance` of a side. `None` if it has no area.
fn outline(
    vertices: &[Vec3],
    numbers: &[u32],
    [normal, origin]: [Vec3; 2],
    tolerance: f64,
    [sorted, corners]: &mut [Vec<(Vec2, u32)>; 2],
) -> Option<Vec<u32>> {
    let (u, v) = normal.any_orthonormal_pair();
    sorted.clear();
    sorted.extend(numbers.iter().map(|&number| {
        let offset = vertices[number as usize] - origin;
        (Vec2::new(offset.dot(u), offset.dot(v)), number)
    }));
    sorted.sort_unstable_by(|(a, i), (b, j)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(i.cmp(j)));
    // How far b lies outside the line from a to c, times that line's length.
    let bulge = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - a);
    // Andrew's monotone chain: the lower half, and then the upper.
    corners.clear();
    for _ in 0..2 {
        let start = corners.len();
        for &next in sorted.iter() {
            while let [.., a, b] = corners[start..]
                && bulge([a.0, b.0, next.0]) <= 0.0
            {
                corners.pop();
            }
            corners.push(next);
        }
        corners.pop();
        sorted.reverse();
    }
    let mut at = 0;
    while at < corners.len() && corners.len() >= 3 {
        let (before, after) =
            (at.checked_sub(1).unwrap_or(corners.len() - 1), corners.get(at + 1).unwrap_or(&corners[0]));
        let [a, b, c] = [corners[before].0, corners[at].0, after.0];
        if (a - b).dot(c - b) < 0.0 && bulge([a, b, c]) <= tolerance * a.distance(c) {
            corners.remove(at);
        } else {
            at += 1;
        }
    }
    (corners.len() >= 3).then(|| corners.iter().map(|it| it.1).collect())
}
