//! EPA's polytope in 2D: a ring of edges, counter-clockwise.

use super::heights::Heights;
use super::{Boundary, Plane, flushed};
use crate::convex::difference::Vertex;
use crate::math::predicates::orient2d;
use crate::math::simd::Simd;
use crate::math::{Vec3, min};

struct Edge {
    from: Vertex,
    plane: Plane,
    previous: usize,
    next: usize,
    removed: bool,
}

#[derive(Default)]
pub(super) struct Polygon {
    edges: Vec<Edge>,
    heights: Heights,
    lowest: usize,
}

impl Polygon {
    #[inline]
    fn add_edge(&mut self, from: Vertex, to: Vec3, [previous, next]: [usize; 2]) {
        let step = to - from.point;
        let normal = Vec3::new(step.y, -step.x, 0.0).normalize_or(Vec3::X);
        let height = min(normal.dot(from.point), normal.dot(to));
        self.heights.push(height);
        self.edges.push(Edge {
            from,
            plane: Plane { normal, offset: height },
            previous,
            next,
            removed: false,
        });
    }

    fn ends(&self, edge: usize) -> (Vertex, Vertex) {
        (self.edges[edge].from, self.edges[self.edges[edge].next].from)
    }

    /// Removes the edge if `point` is outside it.
    fn remove_if_seen(&mut self, edge: usize, point: Vec3) -> bool {
        let (from, to) = self.ends(edge);
        let [from, to, point] = [from.point, to.point, point].map(|point| flushed(point).truncate());
        let is_seen = !self.edges[edge].removed && orient2d(from, to, point) < 0;
        if is_seen {
            self.edges[edge].removed = true;
            self.heights.remove(edge);
        }
        is_seen
    }
}

impl Boundary for Polygon {
    fn reset(&mut self, [a, b, c, _]: [Vertex; 4], _scale: f64) {
        self.edges.clear();
        self.heights.clear();
        self.add_edge(a, b.point, [2, 1]);
        self.add_edge(b, c.point, [0, 2]);
        self.add_edge(c, a.point, [1, 0]);
    }

    fn len(&self) -> usize {
        self.edges.len()
    }

    #[inline(always)]
    fn lowest(&mut self) -> Plane {
        self.lowest = self.heights.lowest(|edge| self.edges[edge].removed);
        self.edges[self.lowest].plane
    }

    #[inline(always)]
    fn expand<S: Simd>(&mut self, simd: S, vertex: Vertex) -> bool {
        if !self.remove_if_seen(self.lowest, vertex.point) {
            return false;
        }
        // Only a warm start brings vertices from inside the difference, which a new one can cover.
        let Edge { mut previous, mut next, .. } = self.edges[self.lowest];
        while self.remove_if_seen(previous, vertex.point) {
            previous = self.edges[previous].previous;
        }
        while self.remove_if_seen(next, vertex.point) {
            next = self.edges[next].next;
        }
        self.heights.rescan(simd);
        let first = self.edges.len();
        self.add_edge(self.ends(previous).1, vertex.point, [previous, first + 1]);
        self.add_edge(vertex, self.edges[next].from.point, [first, next]);
        (self.edges[previous].next, self.edges[next].previous) = (first, first + 1);
        true
    }

    fn point_on_a(&self, target: Vec3, tolerance: f64) -> Option<Vec3> {
        let (from, to) = self.ends(self.lowest);
        let step = to.point - from.point;
        let share = ((target - from.point).dot(step) / step.length_squared()).clamp(0.0, 1.0);
        ((from.point + step * share).distance(target) <= tolerance)
            .then(|| from.on_a + (to.on_a - from.on_a) * share)
    }
}
