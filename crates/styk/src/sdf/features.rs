//! The faces, edges and vertices of a mesh, and where each can hold the nearest point.
//!
//! From the nearest point no step along the mesh leads nearer. So a face can hold it only for points
//! in the prism over it, an edge in a wedge and a vertex in a cone (Lin and Canny, 1991). This needs
//! neither a manifold nor a convex one, and it rules out the neighbours that distances alone cannot.

use std::ops::Range;

use super::cell::Cell;
use super::domain::Domain;
use crate::math::simd::LaneSet;
use crate::math::{ABOVE_UNDERFLOW, Vec3, max_norm};
use crate::mesh::Surface;
use crate::primitive::Triangle;
use crate::topology::weld;

/// Fewer neighbours only make a region larger. This bounds the work at the hub of a fan.
const MOST_NEIGHBOURS: usize = 16;

struct Feature {
    /// Welded vertices. An edge repeats its second, and a vertex itself.
    corners: [u32; 3],
    /// One that it is part of.
    triangle: u32,
    /// The vertices at the far ends of a vertex's edges, or across an edge's triangles.
    neighbours: Range<usize>,
}

/// The faces under their triangles' numbers, then the edges, then the vertices.
pub(super) struct Features {
    all: Vec<Feature>,
    faces: usize,
    neighbours: Vec<u32>,
    points: Vec<Vec3>,
    slack: f64,
}

impl Features {
    pub fn new(surface: &Surface, domain: &Domain) -> Self {
        let welded = weld(&surface.vertices);
        let faces = Vec::from_iter(surface.triangles.iter().map(|t| t.map(|vertex| welded[vertex as usize])));
        let (mut edges, mut vertices) = (Vec::new(), Vec::new());
        for (triangle, &[a, b, c]) in (0u32..).zip(&faces) {
            for (from, to, across) in [(a, b, c), (b, c, a), (c, a, b)].into_iter().filter(|e| e.0 != e.1) {
                edges.push(([from.min(to), from.max(to)], across, triangle));
                vertices.extend([([from, from], to, triangle), ([to, to], from, triangle)]);
            }
        }
        let face = |(triangle, &corners)| Feature { corners, triangle, neighbours: 0..0 };
        let (mut all, mut neighbours) = (Vec::from_iter((0..).zip(&faces).map(face)), Vec::new());
        for mut uses in [edges, vertices] {
            uses.sort_unstable();
            uses.dedup_by_key(|&mut (ends, neighbour, _)| (ends, neighbour));
            for around in uses.chunk_by(|a, b| a.0 == b.0) {
                let (([a, b], _, triangle), start) = (around[0], neighbours.len());
                neighbours.extend(around.iter().step_by(around.len().div_ceil(MOST_NEIGHBOURS)).map(|u| u.1));
                all.push(Feature { corners: [a, b, b], triangle, neighbours: start..neighbours.len() });
            }
        }
        let points = surface.vertices.iter().map(|&vertex| domain.in_units(vertex.into())).collect();
        Self { all, faces: faces.len(), neighbours, points, slack: domain.slack }
    }

    /// Each feature as a triangle, which has no area unless it is a face.
    pub fn shapes(&self) -> Vec<Triangle> {
        self.all.iter().map(|feature| Triangle(feature.corners.map(|at| self.points[at as usize]))).collect()
    }

    /// For each octant of a cube, the features whose regions may reach into it. That of a face which
    /// meets the octant does.
    pub fn by_octant(&self, numbers: impl Iterator<Item = u32>, cube: &Cell) -> [Vec<u32>; 8] {
        let half = 0.5 * cube.corners[0].x.abs();
        let octants = Octants { center: cube.center, half, grown: half + 2.0 * self.slack };
        let mut lists = [(); 8].map(|()| Vec::with_capacity(numbers.size_hint().0.min(64)));
        for number in numbers {
            LaneSet(!self.ruled_out(number, &octants) & 0xff).for_each(|octant| lists[octant].push(number));
        }
        lists
    }

    #[inline(always)]
    fn ruled_out(&self, number: u32, octants: &Octants) -> u32 {
        let feature = &self.all[number as usize];
        let [a, b, c] = feature.corners.map(|at| self.points[at as usize]);
        let neighbours =
            self.neighbours[feature.neighbours.clone()].iter().map(|&at| self.points[at as usize]);
        if (number as usize) < self.faces {
            octants.beside(a, b, a - c) | octants.beside(b, c, b - a) | octants.beside(c, a, c - b)
        } else if feature.corners[0] == feature.corners[1] {
            neighbours.fold(0, |set, other| set | octants.ahead(a, other - a))
        } else {
            let past_ends = octants.ahead(a, a - b) | octants.ahead(b, b - a);
            neighbours.fold(past_ends, |set, across| set | octants.beside(a, b, across - a))
        }
    }

    /// Triangles that have among them all these features, which come in rising order; `None` if
    /// that takes more than `most`. An edge or a vertex gets one of the `preferred` if it can.
    pub fn cover(
        &self,
        numbers: impl Iterator<Item = u32>,
        preferred: &[u32],
        most: usize,
    ) -> Option<Vec<u32>> {
        let mut triangles: Vec<u32> = Vec::new();
        for number in numbers {
            let Feature { corners: [a, b, _], triangle, .. } = self.all[number as usize];
            let has_it = |chosen: &&u32| {
                let corners = &self.all[**chosen as usize].corners;
                corners.contains(&a) && corners.contains(&b)
            };
            let triangle = match (number as usize) < self.faces {
                true => triangle,
                false if triangles.iter().any(|chosen| has_it(&chosen)) => continue,
                false => *preferred.iter().find(has_it).unwrap_or(&triangle),
            };
            (triangles.len() < most).then(|| triangles.push(triangle))?;
        }
        Some(triangles)
    }
}

/// The eighths of a cube, tested against the planes that bound the regions.
struct Octants {
    center: Vec3,
    /// Half the side of one, without and with room for rounding.
    half: f64,
    grown: f64,
}

impl Octants {
    /// Those that a step from `origin` leads nearer to, at every point.
    #[inline(always)]
    fn ahead(&self, origin: Vec3, step: Vec3) -> u32 {
        self.above(origin, step, max_norm(step))
    }

    /// The same for the part of the step that is perpendicular to an edge.
    #[inline(always)]
    fn beside(&self, from: Vec3, to: Vec3, step: Vec3) -> u32 {
        let edge = to - from;
        let square = step * edge.length_squared() - edge * edge.dot(step);
        self.above(from, square, max_norm(step) * edge.length_squared())
    }

    /// `size` is that of the terms that the normal was made of.
    #[inline(always)]
    fn above(&self, origin: Vec3, normal: Vec3, size: f64) -> u32 {
        /// More than rounding does to a height in the unit box, as a share of that size.
        const DOUBT: f64 = 1024.0 * f64::EPSILON;
        let room = normal.abs().element_sum() * self.grown + DOUBT * size + ABOVE_UNDERFLOW;
        let (needed, Vec3 { x, y, z }) = (room - normal.dot(self.center - origin), normal * self.half);
        let level = [-x - y, x - y, y - x, x + y];
        (0..4).fold(0, |set, at| {
            set | u32::from(level[at] > needed + z) << at | u32::from(level[at] > needed - z) << (4 + at)
        })
    }
}
