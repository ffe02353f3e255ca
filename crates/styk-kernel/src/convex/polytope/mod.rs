//! Convex hulls on exact predicates, with their faces, edges and adjacency.

mod facets;
mod normal;
mod quickhull;
mod span;

use std::sync::OnceLock;

use crate::math::Vec3;
use crate::topology::Rows;
use span::Span;

/// The convex hull of a set of points. It does not depend on their order.
#[derive(Clone, Debug)]
pub struct Polytope {
    dimension: usize,
    vertices: Vec<Vec3>,
    faces: Rows,
    normals: Vec<Vec3>,
    /// Made on first need.
    adjacency: OnceLock<Adjacency>,
}

#[derive(Clone, Debug)]
struct Adjacency {
    neighbours: Rows,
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
    /// The hull of at least one point, all within `MAX_COORDINATE`.
    pub fn new(points: &[Vec3]) -> Self {
        if let Some(corners) = span::wide_tetrahedron(points) {
            return Self::solid(points, corners);
        }
        let points = span::sorted_and_distinct(points);
        match Span::of(&points) {
            Span::Point => Self::with_faces(0, points, Rows::new()),
            Span::Line => Self::with_faces(1, vec![points[0], points[points.len() - 1]], Rows::new()),
            Span::Plane { along } => Self::polygon(span::outline(points, along)),
            Span::Space { corners } => Self::solid(&points, corners),
        }
    }

    fn solid(points: &[Vec3], tetrahedron: [u32; 4]) -> Self {
        let (vertices, faces) = facets::merge(points, &quickhull::hull(points, tetrahedron));
        Self::with_faces(3, vertices, faces)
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
        self.adjacency().neighbours.row(vertex)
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
        self.adjacency().faces_at.row(vertex)
    }

    /// Each edge between two faces, once. A segment has no faces, so it lists no edge.
    #[inline]
    pub fn edges(&self) -> &[Edge] {
        &self.adjacency().edges
    }

    #[inline]
    fn adjacency(&self) -> &Adjacency {
        self.adjacency.get_or_init(|| {
            let (neighbours, faces_at, edges) = adjacency(self.vertices.len(), &self.faces);
            let ends = || Rows::grouped(2, [(0, 1), (1, 0)].into_iter());
            Adjacency { neighbours: if self.dimension == 1 { ends() } else { neighbours }, faces_at, edges }
        })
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
        let normals = faces.iter().map(|face| normal::of_face(&vertices, face)).collect();
        Self { dimension, vertices, faces, normals, adjacency: OnceLock::new() }
    }
}

/// The neighbours and the faces of each vertex, and the edges in the order of their vertices.
fn adjacency(count: usize, faces: &Rows) -> (Rows, Rows, Vec<Edge>) {
    let mut starts = vec![0_u32; count + 1];
    faces.iter().flatten().for_each(|&corner| starts[corner as usize + 1] += 1);
    (0..count).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
    // The sides that leave each vertex: their ends in the high bits, and their faces in the low.
    let (mut sides, mut next) = (vec![0_u64; starts[count] as usize], starts.clone());
    for (corners, face) in faces.iter().zip(0..) {
        let mut from = corners[corners.len() - 1] as usize;
        for &to in corners {
            sides[next[from] as usize] = u64::from(to) << 32 | face;
            next[from] += 1;
            from = to as usize;
        }
    }
    let faces_at = Rows::from_starts(starts.clone(), sides.iter().map(|&side| side as u32).collect());
    starts.windows(2).for_each(|row| sides[row[0] as usize..row[1] as usize].sort_unstable());
    // The lower neighbours of a vertex come to it in the order of its row, so each finds its twin next.
    let mut edges = Vec::with_capacity(sides.len() / 2);
    next.copy_from_slice(&starts);
    for from in 0..count {
        for at in next[from]..starts[from + 1] {
            let (side, to) = (sides[at as usize], (sides[at as usize] >> 32) as usize);
            edges.push(Edge {
                vertices: [from as u32, to as u32],
                faces: [side as u32, sides[next[to] as usize] as u32],
            });
            next[to] += 1;
        }
    }
    (Rows::from_starts(starts, sides.iter().map(|&side| (side >> 32) as u32).collect()), faces_at, edges)
}
