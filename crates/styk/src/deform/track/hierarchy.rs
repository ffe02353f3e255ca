//! A multiresolution hierarchy of control points on a surface, from all its vertices down to a few, with their
//! adjacency.

use crate::math::Vec3;
use crate::topology::{Rows, weld};

/// Coarsening ends at this many control points.
const FEWEST_POINTS: usize = 24;

/// A point of a triangle is within 1/√3 of its longest edge from some corner.
const REACH_PER_EDGE: f64 = 0.58;

/// Marks an edge with no triangle across it.
pub(super) const BOUNDARY: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Control {
    pub vertex: u32,
    /// The same point on the next finer level, and the one that represents it on the next coarser.
    pub finer: u32,
    pub coarser: u32,
    /// The surface that it represents was within this distance when the hierarchy was built.
    pub reach: f64,
}

pub(super) struct Level {
    pub points: Vec<Control>,
    pub neighbours: Rows,
}

pub(super) struct Hierarchy {
    /// The first level has a point for each welded vertex, so that walks cross seams.
    pub levels: Vec<Level>,
    /// Each triangle's vertices, and the points of the first level at them.
    pub triangles: Vec<[u32; 3]>,
    pub corners: Vec<[u32; 3]>,
    /// The triangle across the edge from each corner to the next. Several at one edge form a ring.
    pub across: Vec<[u32; 3]>,
    /// The triangles at each point of the first level.
    pub one_rings: Rows,
    pub vertices: usize,
}

impl Hierarchy {
    pub fn new(vertices: &[[f64; 3]], triangles: &[[u32; 3]]) -> Self {
        let (names, mut numbers, mut points) = (weld(vertices), vec![None; vertices.len()], Vec::new());
        let mut point_at = |vertex: u32| {
            *numbers[names[vertex as usize] as usize].get_or_insert_with(|| {
                points.push(Control { vertex, finer: 0, coarser: 0, reach: 0.0 });
                points.len() as u32 - 1
            })
        };
        let corners = Vec::from_iter(triangles.iter().map(|triangle| triangle.map(&mut point_at)));
        let links = corners.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a], [b, a], [c, b], [a, c]]);
        let mut level = Level::new(points, links);
        for point in 0..level.points.len() as u32 {
            let edges =
                level.neighbours.row(point).iter().map(|&other| level.distance(vertices, point, other));
            level.points[point as usize].reach = REACH_PER_EDGE * edges.fold(0.0, f64::max);
        }
        let uses =
            corners.iter().zip(0..).flat_map(|(points, triangle)| points.map(|point| [point, triangle]));
        let (one_rings, mut levels) = (Rows::sorted(level.points.len(), uses.collect()), Vec::new());
        while let Some(coarser) = level.coarsened(vertices) {
            levels.push(std::mem::replace(&mut level, coarser));
        }
        levels.push(level);
        Self {
            levels,
            triangles: triangles.to_vec(),
            across: across(&corners),
            corners,
            one_rings,
            vertices: vertices.len(),
        }
    }
}

impl Level {
    fn new(points: Vec<Control>, links: impl Iterator<Item = [u32; 2]>) -> Self {
        Self { neighbours: Rows::sorted(points.len(), links.filter(|[a, b]| a != b).collect()), points }
    }

    fn distance(&self, vertices: &[[f64; 3]], a: u32, b: u32) -> f64 {
        let [a, b] = [a, b].map(|point| Vec3::from(vertices[self.points[point as usize].vertex as usize]));
        a.distance(b)
    }

    /// A maximal independent set of the points, each of which represents its neighbours. `None` if it would not be
    /// much smaller.
    fn coarsened(&mut self, vertices: &[[f64; 3]]) -> Option<Self> {
        let count = self.points.len() as u32;
        let (mut points, mut nearest) = (Vec::<Control>::new(), vec![f64::INFINITY; count as usize]);
        for point in 0..count {
            if nearest[point as usize] < f64::INFINITY {
                continue;
            }
            for &member in self.neighbours.row(point).iter().chain([&point]) {
                let distance = self.distance(vertices, point, member);
                if distance < nearest[member as usize] {
                    (nearest[member as usize], self.points[member as usize].coarser) =
                        (distance, points.len() as u32);
                }
            }
            points.push(Control { finer: point, ..self.points[point as usize] });
        }
        if self.points.len() <= FEWEST_POINTS || 8 * points.len() > 7 * self.points.len() {
            return None;
        }
        for (member, distance) in self.points.iter().zip(nearest) {
            let reach = &mut points[member.coarser as usize].reach;
            *reach = reach.max(distance + member.reach);
        }
        let links =
            (0..count).flat_map(|point| self.neighbours.row(point).iter().map(move |&other| [point, other]));
        Some(Self::new(points, links.map(|ends| ends.map(|point| self.points[point as usize].coarser))))
    }
}

fn across(corners: &[[u32; 3]]) -> Vec<[u32; 3]> {
    let edge = |at: usize| {
        let (from, to) = (corners[at / 3][at % 3], corners[at / 3][(at + 1) % 3]);
        (u64::from(from.min(to)) << 32 | u64::from(from.max(to)), at as u32)
    };
    let (mut edges, mut across) =
        (Vec::from_iter((0..3 * corners.len()).map(edge)), vec![[BOUNDARY; 3]; corners.len()]);
    edges.sort_unstable();
    for ring in edges.chunk_by(|a, b| a.0 == b.0).filter(|ring| ring.len() > 1) {
        for (&(_, at), &(_, next)) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            across.as_flattened_mut()[at as usize] = next / 3;
        }
    }
    across
}
