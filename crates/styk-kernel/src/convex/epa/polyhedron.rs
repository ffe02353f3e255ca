//! EPA's polytope in 3D. Exact tests of what a new vertex sees keep it convex, so its horizon is
//! always one simple loop.

use super::heights::Heights;
use super::{Boundary, Plane, flushed};
use crate::convex::difference::Vertex;
use crate::math::predicates::orient3d;
use crate::math::simd::Simd;
use crate::math::{Vec3, max, min, triangle_normal};

/// Heights above a face, as fractions of the scene's scale, that its rounded normal cannot falsify.
const SURE_HEIGHT: f64 = 2e-11;

/// An edge of a face, as 4 × face + edge. Edge `i` runs from corner `i` to the next.
type HalfEdge = u32;

struct Face {
    plane: Plane,
    corners: [u32; 3],
    twins: [HalfEdge; 3],
    removed: bool,
}

#[derive(Default)]
pub(super) struct Polyhedron {
    /// Each with the new face whose horizon edge starts there.
    vertices: Vec<(Vertex, u32)>,
    faces: Vec<Face>,
    heights: Heights,
    lowest: usize,
    /// Room for the faces that a vertex sees, and for the edges beyond them.
    seen: Vec<u32>,
    horizon: Vec<HalfEdge>,
    sure_height: f64,
}

impl Polyhedron {
    #[inline(always)]
    fn points(&self, [a, b, c]: [u32; 3]) -> [Vec3; 3] {
        [
            self.vertices[a as usize].0.point,
            self.vertices[b as usize].0.point,
            self.vertices[c as usize].0.point,
        ]
    }

    #[inline(always)]
    fn add_face(&mut self, corners: [u32; 3], twins: [HalfEdge; 3]) {
        let [a, b, c] = self.points(corners);
        // Any direction gives a valid height, should a face be too thin even for double-doubles.
        let normal = triangle_normal(a, b, c).unwrap_or(Vec3::X);
        let height = min(min(normal.dot(a), normal.dot(b)), normal.dot(c));
        self.heights.push(height);
        self.faces.push(Face { plane: Plane { normal, offset: height }, corners, twins, removed: false });
    }

    #[inline(always)]
    fn sees(&self, point: Vec3, face: &Face) -> bool {
        let above = face.plane.height(point);
        if above.abs() > self.sure_height { above > 0.0 } else { self.sees_exactly(point, face) }
    }

    #[cold]
    fn sees_exactly(&self, point: Vec3, face: &Face) -> bool {
        let [a, b, c] = self.points(face.corners).map(flushed);
        orient3d(a, b, c, flushed(point)) > 0
    }

    /// Removes the faces that `point` sees, and counts the edges beyond them. Each list is written
    /// whatever the test says, and only its length depends on it.
    #[inline(always)]
    fn remove_visible(&mut self, point: Vec3) -> usize {
        if self.seen.len() < self.faces.len() + 3 {
            self.seen.resize(2 * self.faces.len(), 0);
            self.horizon.resize(2 * self.faces.len(), 0);
        }
        let first = self.lowest;
        (self.faces[first].removed, self.seen[0]) = (true, first as u32);
        let (mut visited, mut seen, mut horizon) = (0, 1, 0);
        while visited < seen {
            let number = self.seen[visited] as usize;
            visited += 1;
            self.heights.remove(number);
            for twin in self.faces[number].twins {
                let sees = self.sees(point, &self.faces[twin as usize / 4]);
                let was_removed = std::mem::replace(&mut self.faces[twin as usize / 4].removed, sees);
                (self.seen[seen], self.horizon[horizon]) = (twin / 4, twin);
                seen += usize::from(sees & !was_removed);
                horizon += usize::from(!sees);
            }
        }
        horizon
    }

    #[inline(always)]
    fn point_on_face(&self, face: &Face, target: Vec3, tolerance: f64) -> Option<Vec3> {
        let [a, b, c] = self.points(face.corners);
        let (a, b, c, normal) = (a - target, b - target, c - target, face.plane.normal);
        let weights =
            Vec3::new(normal.dot(b.cross(c - b)), normal.dot(c.cross(a - c)), normal.dot(a.cross(b - a)));
        let (x, y, z) = (max(weights.x, 0.0), max(weights.y, 0.0), max(weights.z, 0.0));
        let (y, z) = (y / (x + y + z), z / (x + y + z));
        if (a + (b - a) * y + (c - a) * z).length_squared() <= tolerance * tolerance {
            let [p, q, r] = face.corners.map(|corner| self.vertices[corner as usize].0.on_a);
            return Some(p + (q - p) * y + (r - p) * z);
        }
        None
    }
}

impl Boundary for Polyhedron {
    #[inline(always)]
    fn reset(&mut self, [a, b, c, d]: [Vertex; 4], scale: f64) {
        self.vertices.clear();
        self.vertices.extend([(a, 0), (b, 0), (c, 0), (d, 0)]);
        self.faces.clear();
        self.heights.clear();
        self.sure_height = SURE_HEIGHT * scale;
        for (corners, twins) in [
            ([0, 2, 1], [12, 8, 4]),
            ([0, 1, 3], [2, 10, 13]),
            ([1, 2, 3], [1, 14, 5]),
            ([2, 0, 3], [0, 6, 9]),
        ] {
            self.add_face(corners, twins);
        }
    }

    fn len(&self) -> usize {
        self.faces.len()
    }

    #[inline(always)]
    fn lowest(&mut self) -> Plane {
        self.lowest = self.heights.lowest(|face| self.faces[face].removed);
        self.faces[self.lowest].plane
    }

    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S, vertex: Vertex) -> bool {
        if !self.sees(vertex.point, &self.faces[self.lowest]) {
            return false;
        }
        let (count, apex, first) =
            (self.remove_visible(vertex.point), self.vertices.len() as u32, self.faces.len());
        self.vertices.push((vertex, 0));
        self.heights.rescan(simd);
        for index in 0..count {
            let (outer, number) = (self.horizon[index], (first + index) as u32);
            let (kept, edge) = (&mut self.faces[outer as usize / 4], outer as usize % 4);
            kept.twins[edge] = 4 * number;
            let corners = [kept.corners[(edge + 1) % 3], kept.corners[edge], apex];
            self.vertices[corners[0] as usize].1 = number;
            self.add_face(corners, [outer, 0, 0]);
        }
        for number in first..first + count {
            let next = self.vertices[self.faces[number].corners[1] as usize].1;
            self.faces[number].twins[1] = 4 * next + 2;
            self.faces[next as usize].twins[2] = 4 * number as u32 + 1;
        }
        true
    }

    /// A flat side may be cut into several faces, of which the lowest need not hold the target.
    #[inline(always)]
    fn point_on_a(&self, target: Vec3, tolerance: f64) -> Option<Vec3> {
        let lowest = self.lowest;
        let [a, b, c] = self.faces[lowest].twins;
        for number in [lowest, a as usize / 4, b as usize / 4, c as usize / 4] {
            if let Some(point) = self.point_on_face(&self.faces[number], target, tolerance) {
                return Some(point);
            }
        }
        None
    }
}
