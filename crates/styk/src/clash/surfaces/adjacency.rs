//! Which faces of a solid are neighbours.

use std::ops::Range;

use crate::math::{Vec3, triangle_normal};
use crate::mesh::{Surface, TrueSurface};
use crate::solid::Solid;
use crate::topology::{Rows, weld};

/// No triangle, or no patch.
pub(super) const NONE: u32 = u32::MAX;

/// The cosine of 29°, the largest step round a curved surface. Exporters go up to 0.5 rad, or 28.6°, and a
/// regular polygon of twelve sides or fewer is taken as meant.
pub(super) const LARGEST_STEP: f64 = 0.8746;

pub(super) struct Adjacency<'a> {
    pub surface: &'a Surface,
    /// For each vertex, the first with the same coordinates.
    pub welded: Vec<u32>,
    /// The welded corners of each triangle.
    pub corners: Vec<[u32; 3]>,
    /// Outward. Zero for a triangle that has no area or bounds no material: it is nobody's neighbour.
    pub normals: Vec<Vec3>,
    areas: Vec<f64>,
    /// The triangles at each welded vertex.
    pub around: Rows,
    /// Across the edge from each corner to the next; [`NONE`] unless there is exactly one.
    pub neighbours: Vec<[u32; 3]>,
    pub stated: &'a [(Range<u32>, TrueSurface)],
    is_plane: Vec<bool>,
}

impl<'a> Adjacency<'a> {
    pub fn new(solid: Solid<'a>, stated: &'a [(Range<u32>, TrueSurface)]) -> Self {
        let (surface, welded) = (solid.surface, weld(&solid.surface.vertices));
        let triangles = 0..surface.triangles.len() as u32;
        let normals = Vec::from_iter(triangles.clone().map(|triangle| {
            let [a, b, c] = surface.triangle(triangle);
            triangle_normal(a, b, c).unwrap_or(Vec3::ZERO) * f64::from(solid.weight(triangle).signum())
        }));
        let area = |(triangle, normal): (u32, &Vec3)| {
            let [a, b, c] = surface.triangle(triangle);
            0.5 * (b - a).cross(c - a).dot(*normal).abs()
        };
        let areas = (0..).zip(&normals).map(area).collect();
        let corners = Vec::from_iter(surface.triangles.iter().map(|it| it.map(|at| welded[at as usize])));
        let faces = triangles.clone().filter(|&triangle| normals[triangle as usize] != Vec3::ZERO);
        let around = Rows::grouped(welded.len(), faces.flat_map(|at| corners[at as usize].map(|v| (v, at))));
        let mut neighbours = vec![[NONE; 3]; corners.len()];
        // For the far end of each edge from a vertex to a higher one: that vertex, how many use the edge, and the first.
        let mut seen = vec![(NONE, 0, (0, 0)); welded.len()];
        let mut pairs = Vec::new();
        for (vertex, triangles) in (0..).zip(around.iter()) {
            for &triangle in triangles {
                let own = corners[triangle as usize];
                let at = usize::from(own[1] == vertex) + 2 * usize::from(own[2] == vertex);
                for (edge, end) in [(at, own[(at + 1) % 3]), ((at + 2) % 3, own[(at + 2) % 3])] {
                    let known = &mut seen[end as usize];
                    if end > vertex && known.0 == vertex {
                        known.1 += 1;
                        pairs.push((end, (triangle, edge)));
                    } else if end > vertex {
                        *known = (vertex, 1, (triangle, edge));
                    }
                }
            }
            for (end, second) in pairs.drain(..) {
                if let (_, 2, first) = seen[end as usize] {
                    neighbours[first.0 as usize][first.1] = second.0;
                    neighbours[second.0 as usize][second.1] = first.0;
                }
            }
        }
        let mut is_plane = vec![false; corners.len()];
        for (run, surface) in stated {
            is_plane[run.start as usize..run.end as usize].fill(*surface == TrueSurface::Plane);
        }
        Self { surface, welded, corners, normals, areas, around, neighbours, stated, is_plane }
    }

    /// Whether a triangle is known to be on a plane of the design. None of its edges is then smooth.
    #[inline]
    pub fn is_plane(&self, triangle: u32) -> bool {
        self.is_plane[triangle as usize]
    }

    #[inline]
    pub fn normal(&self, triangle: u32) -> Vec3 {
        self.normals[triangle as usize]
    }

    #[inline]
    pub fn area(&self, triangle: u32) -> f64 {
        self.areas[triangle as usize]
    }

    /// The edges to the neighbours whose normals are within the angle that has this `cosine`.
    #[inline]
    pub fn smooth_edges(&self, triangle: u32, cosine: f64) -> impl Iterator<Item = Edge> {
        let (corners, normal) = (self.surface.triangle(triangle), self.normal(triangle));
        (0..3).filter_map(move |at| {
            let neighbour = self.neighbours[triangle as usize][at];
            let (ends, vertices) = (
                [at, (at + 1) % 3].map(|it| corners[it]),
                [at, (at + 1) % 3].map(|it| self.corners[triangle as usize][it]),
            );
            (neighbour != NONE
                && !(self.is_plane(triangle) || self.is_plane(neighbour))
                && normal.dot(self.normal(neighbour)) >= cosine)
                .then_some(Edge { ends, vertices, neighbour })
        })
    }

    #[inline]
    pub fn place(&self, vertex: u32) -> Vec3 {
        self.surface.vertices[vertex as usize].into()
    }

    /// The ends of a run of edges that passes straight through a vertex, to within `tolerance`.
    pub fn straight_run(&self, vertex: u32, tolerance: f64) -> Option<[u32; 2]> {
        const MOST_TRIANGLES: usize = 24;
        const LONGEST_RUN: usize = 16;
        // Each neighbour once, with the step to it.
        let adjacent = |vertex: u32, found: &mut Vec<(u32, Vec3)>| {
            found.clear();
            for &triangle in self.around.row(vertex).iter().take(MOST_TRIANGLES) {
                for other in self.corners[triangle as usize] {
                    if other != vertex && found.iter().all(|known| known.0 != other) {
                        found.push((other, self.place(other) - self.place(vertex)));
                    }
                }
            }
        };
        let beyond = |back: Vec3, neighbours: &[(u32, Vec3)]| {
            let is_straight = |on: Vec3| {
                on.dot(back) < 0.0
                    && on.cross(back).length_squared() <= tolerance * tolerance * on.distance_squared(back)
            };
            neighbours.iter().find(|it| is_straight(it.1)).map(|it| it.0)
        };
        let mut near = Vec::with_capacity(MOST_TRIANGLES);
        adjacent(vertex, &mut near);
        let ends = (0..near.len()).find_map(|at| Some([near[at].0, beyond(near[at].1, &near[at + 1..])?]))?;
        Some(ends.map(|end| {
            let next = |&end: &u32| {
                adjacent(end, &mut near);
                beyond(self.place(vertex) - self.place(end), &near)
            };
            std::iter::successors(Some(end), next).take(LONGEST_RUN).last().unwrap_or(end)
        }))
    }

    /// Whether two neighbours are out of one plane by more than half of `tolerance`.
    #[inline]
    pub fn is_bent(&self, triangle: u32, edge: &Edge, tolerance: f64) -> bool {
        let doubled_area = 2.0 * self.area(triangle).min(self.area(edge.neighbour));
        let angle_squared = self.normal(triangle).distance_squared(self.normal(edge.neighbour));
        4.0 * angle_squared * doubled_area * doubled_area
            > tolerance * tolerance * edge.vector().length_squared()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub ends: [Vec3; 2],
    pub vertices: [u32; 2],
    pub neighbour: u32,
}

impl Edge {
    #[inline]
    pub fn vector(&self) -> Vec3 {
        self.ends[1] - self.ends[0]
    }
}
