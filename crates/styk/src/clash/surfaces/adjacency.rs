//! Which faces of a solid are neighbours.

use crate::math::{Vec3, triangle_normal};
use crate::mesh::Surface;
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
}

impl<'a> Adjacency<'a> {
    pub fn new(solid: Solid<'a>) -> Self {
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
        let across = |triangle: u32, from: u32, to: u32| {
            let (hub, end) =
                if around.row(from).len() < around.row(to).len() { (from, to) } else { (to, from) };
            let shares = |&&other: &&u32| other != triangle && corners[other as usize].contains(&end);
            let mut others = around.row(hub).iter().filter(shares);
            others.next().copied().filter(|_| others.next().is_none()).unwrap_or(NONE)
        };
        let neighbours = Vec::from_iter(triangles.map(|at| match corners[at as usize] {
            _ if normals[at as usize] == Vec3::ZERO => [NONE; 3],
            [a, b, c] => [across(at, a, b), across(at, b, c), across(at, c, a)],
        }));
        Self { surface, welded, corners, normals, areas, around, neighbours }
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
            (neighbour != NONE && normal.dot(self.normal(neighbour)) >= cosine).then_some(Edge {
                ends,
                vertices,
                neighbour,
            })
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
        let adjacent = |vertex: u32| {
            let triangles = self.around.row(vertex).iter().take(MOST_TRIANGLES);
            triangles.flat_map(|&it| self.corners[it as usize]).filter(move |&it| it != vertex)
        };
        let beyond = |from: u32, through: u32| {
            let back = self.place(from) - self.place(through);
            adjacent(through).find(|&to| {
                let on = self.place(to) - self.place(through);
                on.dot(back) < 0.0
                    && on.cross(back).length_squared() <= tolerance * tolerance * on.distance_squared(back)
            })
        };
        let ends = adjacent(vertex).find_map(|from| Some([from, beyond(from, vertex)?]))?;
        Some(ends.map(|end| {
            std::iter::successors(Some(end), |&end| beyond(vertex, end))
                .take(LONGEST_RUN)
                .last()
                .unwrap_or(end)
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
