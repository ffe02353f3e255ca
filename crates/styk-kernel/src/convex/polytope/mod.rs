//! Convex hulls on exact predicates, with their faces, edges and adjacency.

mod facets;
mod incremental;
mod normal;
mod span;

use crate::math::Vec3;
use crate::topology::Rows;
use span::Span;

/// The convex hull of a set of points. It does not depend on their order.
#[derive(Clone, Debug)]
pub struct Polytope {
    dimension: usize,
    vertices: Vec<Vec3>,
    neighbours: Rows,
    faces: Rows,
    normals: Vec<Vec3>,
    faces_at: Rows,
    edges: Vec<Edge>,
}

/// Where two faces meet. The loop of `faces[0]` runs from `vertices[0]` to `vertices[1]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub vertices: [u32; 2],
    pub faces: [u32; 2],
}

impl Polytope {
    /// The hull of at least one point, all within `MAX_COORDINATE`, in expected time O(n log n).
    pub fn new(points: &[Vec3]) -> Self {
        let points = span::sorted_and_distinct(points);
        match Span::of(&points) {
            Span::Point => Self::with_faces(0, points, Rows::new()),
            Span::Line => Self::segment(points[0], points[points.len() - 1]),
            Span::Plane { along } => Self::polygon(span::outline(points, along)),
            Span::Space { corners } => {
                let (vertices, faces) = facets::merge(&points, &incremental::hull(&points, corners));
                Self::with_faces(3, vertices, faces)
            }
        }
    }

    /// 0 for a point, 1 for a segment, 2 for a polygon and 3 for a solid.
    pub fn dimension(&self) -> usize {
        self.dimension
    }

    /// The extreme points. A polygon's are in order, counter-clockwise from +z if it lies in z = 0.
    #[inline]
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The vertices that share an edge with `vertex`, in ascending order.
    #[inline]
    pub fn neighbours(&self, vertex: u32) -> &[u32] {
        self.neighbours.row(vertex)
    }

    /// A polygon has two opposite faces, the first in the order of its vertices. A segment has none.
    pub fn face_count(&self) -> usize {
        self.normals.len()
    }

    /// The corners of a face, counter-clockwise from outside.
    #[inline]
    pub fn face(&self, face: u32) -> &[u32] {
        self.faces.row(face)
    }

    /// The outward unit normal, accurate to rounding however thin the face is.
    #[inline]
    pub fn face_normal(&self, face: u32) -> Vec3 {
        self.normals[face as usize]
    }

    /// The faces that have `vertex` as a corner, in ascending order.
    #[inline]
    pub fn faces_at(&self, vertex: u32) -> &[u32] {
        self.faces_at.row(vertex)
    }

    /// Each edge between two faces, once. A segment has no faces, so it lists no edge.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    fn segment(from: Vec3, to: Vec3) -> Self {
        let neighbours = Rows::grouped(2, [(0, 1), (1, 0)].into_iter());
        Self { neighbours, ..Self::with_faces(1, vec![from, to], Rows::new()) }
    }

    fn polygon(vertices: Vec<Vec3>) -> Self {
        let mut faces = Rows::new();
        faces.push(0..vertices.len() as u32);
        faces.push((0..vertices.len() as u32).rev());
        Self::with_faces(2, vertices, faces)
    }

    fn with_faces(dimension: usize, mut vertices: Vec<Vec3>, mut faces: Rows) -> Self {
        vertices.shrink_to_fit();
        faces.shrink_to_fit();
        let edges = edges_between(&faces);
        let ends = edges.iter().flat_map(|&Edge { vertices: [a, b], .. }| [(a, b), (b, a)]);
        let corners = faces.iter().zip(0..).flat_map(|(row, face)| row.iter().map(move |&v| (v, face)));
        Self {
            dimension,
            neighbours: Rows::grouped(vertices.len(), ends),
            faces_at: Rows::grouped(vertices.len(), corners),
            normals: faces.iter().map(|face| normal::of_face(&vertices, face)).collect(),
            vertices,
            faces,
            edges,
        }
    }
}

/// Pairs each side of a face with the one that runs the other way. Sorted by their vertices.
fn edges_between(faces: &Rows) -> Vec<Edge> {
    let mut sides = Vec::new();
    for (corners, face) in faces.iter().zip(0..) {
        let pairs = corners.iter().zip(corners.iter().cycle().skip(1));
        sides.extend(pairs.map(|(&from, &to)| ([from.min(to), from.max(to)], from > to, face)));
    }
    sides.sort_unstable();
    sides.chunks_exact(2).map(|pair| Edge { vertices: pair[0].0, faces: [pair[0].2, pair[1].2] }).collect()
}
