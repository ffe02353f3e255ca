//! The faces, edges and vertices of a mesh, and where each can hold the nearest point.
//!
//! From the nearest point no step along the mesh leads nearer. So a face can hold it only for points
//! in the prism over it, an edge in a wedge and a vertex in a cone (Lin and Canny, 1991). This needs
//! neither a manifold nor a convex one, and it rules out the neighbours that distances alone cannot.
//! Leaving out a wall of a region only makes it larger.

use rayon::prelude::*;

use super::domain::Domain;
use crate::math::simd::narrow;
use crate::math::{Plane, Vec3, triangle_normal, unit};
use crate::mesh::Surface;
use crate::topology::{Rows, weld};

/// A vertex keeps so many of its edges and triangles. This bounds the work at the hub of a fan.
pub(super) const VALENCE: usize = 8;

/// A plane with a region behind it: a normal and an offset. The sizes of the normal's coordinates sum to 1, so a
/// cube is all in front if the height of its centre is above half its side. A wall of zeros has nothing in front.
pub(super) type Wall = [f32; 4];

pub(super) struct Vertex {
    pub point: [f32; 3],
    /// The normals of the walls through it.
    pub normals: [[f32; 3]; VALENCE],
    pub triangles: [u32; VALENCE],
}

pub(super) struct Edge {
    pub start: [f32; 3],
    pub direction: [f32; 3],
    pub length: f32,
    pub walls: [Wall; 2],
    pub triangles: [u32; 2],
}

#[derive(Default)]
pub(super) struct Face {
    /// Its normal has unit length, or none if the corners are in line. Then the edges hold all its points.
    pub plane: [f32; 4],
    /// Through the edge from each corner to the next.
    pub sides: [Wall; 3],
    /// Through the ends of the longest edge. Without them a needle's prism would seem to go far past its tip.
    pub ends: [Wall; 2],
}

/// In unit coordinates. They are numbered in this order: vertices, edges, faces.
pub(super) struct Features {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    /// By triangle.
    pub faces: Vec<Face>,
}

impl Features {
    pub fn new(surface: &Surface, domain: &Domain) -> Self {
        let point = |vertex: u32| domain.in_units(surface.vertices[vertex as usize].into());
        let ((corners, uses), faces): (_, Vec<_>) = rayon::join(
            || welded_corners(surface),
            || surface.triangles.par_iter().map(|corners| Face::new(corners.map(point))).collect(),
        );
        let (stars, ends): (Vec<Vec<_>>, Vec<Vec<_>>) = (0..surface.vertices.len().div_ceil(RUN))
            .into_par_iter()
            .map(|run| stars_and_edges(run, surface.vertices.len(), &corners, &uses))
            .unzip();
        let vertex = |&(vertex, spokes): &Star| Vertex {
            point: narrow(point(vertex)),
            normals: spokes.map(|other| narrow(wall_normal(point(other) - point(vertex)))),
            triangles: spread(uses.row(vertex)).map(|corner| corner / 3),
        };
        let edge = |&([from, to], sides): &Ends| {
            let (start, along) = (point(from), point(to) - point(from));
            Edge {
                start: narrow(start),
                direction: narrow(unit(along).unwrap_or(Vec3::ZERO)),
                length: along.length() as f32,
                walls: sides.map(|side| faces[side as usize / 3].sides[side as usize % 3].map(|x| -x)),
                triangles: sides.map(|side| side / 3),
            }
        };
        let vertices = stars.concat().par_iter().map(vertex).collect();
        let edges = ends.concat().par_iter().map(edge).collect();
        Self { vertices, edges, faces }
    }

    /// The numbers of the first edge and of the first face.
    #[inline(always)]
    pub fn starts(&self) -> [u32; 2] {
        [self.vertices.len() as u32, (self.vertices.len() + self.edges.len()) as u32]
    }

    pub fn all(&self) -> Vec<u32> {
        let first = self.starts()[1];
        let faces = (first..).zip(&self.faces).filter(|(_, face)| face.plane[..3] != [0.0; 3]);
        (0..first).chain(faces.map(|(number, _)| number)).collect()
    }
}

impl Face {
    fn new(corners @ [a, b, c]: [Vec3; 3]) -> Self {
        let Some(normal) = triangle_normal(a, b, c) else { return Self::default() };
        let edges = [b - a, c - b, a - c];
        let longest = Vec3::from(edges.map(Vec3::length_squared)).max_position();
        let wall = |point: Vec3, normal: Vec3| Plane::through(point, wall_normal(normal)).to_f32();
        let across = |at: usize| unit(edges[at]).unwrap_or(Vec3::ZERO).cross(normal);
        Self {
            plane: Plane::through(a, normal).to_f32(),
            sides: [0, 1, 2].map(|at| wall(corners[at], across(at))),
            ends: [wall(corners[longest], -edges[longest]), wall(corners[(longest + 1) % 3], edges[longest])],
        }
    }
}

fn wall_normal(normal: Vec3) -> Vec3 {
    let size = normal.abs().element_sum();
    if size >= f64::MIN_POSITIVE { normal * (1.0 / size) } else { Vec3::ZERO }
}

/// The vertices that one job takes.
const RUN: usize = 2048;

/// A vertex, with the far ends of its edges.
type Star = (u32, [u32; VALENCE]);

/// An edge's vertices, and two of the sides along it. Side `3t + i` starts at corner `i` of triangle `t`.
type Ends = ([u32; 2], [u32; 2]);

/// The welded vertex at each corner, and the corners at each vertex.
fn welded_corners(surface: &Surface) -> (Vec<u32>, Rows) {
    let welded = weld(&surface.vertices);
    let corners = Vec::from_iter(surface.triangles.as_flattened().iter().map(|&at| welded[at as usize]));
    let uses = Rows::grouped(welded.len(), corners.iter().copied().zip(0..));
    (corners, uses)
}

/// Those of a run of vertices. An edge belongs to its lower vertex.
fn stars_and_edges(run: usize, count: usize, corners: &[u32], uses: &Rows) -> (Vec<Star>, Vec<Ends>) {
    let (mut stars, mut edges, mut sides, mut spokes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for vertex in (run * RUN..count.min((run + 1) * RUN)).map(|vertex| vertex as u32) {
        sides.clear();
        spokes.clear();
        for &corner in uses.row(vertex) {
            let [next, last] = [1, 2].map(|turn| corner / 3 * 3 + (corner + turn) % 3);
            let key = |other: u32, side: u32| u64::from(corners[other as usize]) << 32 | u64::from(side);
            sides.extend([key(next, corner), key(last, last)]);
        }
        sides.sort_unstable();
        for along in sides.chunk_by(|a, b| a >> 32 == b >> 32) {
            let (other, [first, last]) =
                ((along[0] >> 32) as u32, [along[0] as u32, along[along.len() - 1] as u32]);
            spokes.push(other);
            edges.extend((other > vertex).then_some(([vertex, other], [first, last])));
        }
        if !spokes.is_empty() {
            stars.push((vertex, spread(&spokes)));
        }
    }
    (stars, edges)
}

/// All of a short list, with repeats, or an even choice from a long one.
fn spread(list: &[u32]) -> [u32; VALENCE] {
    std::array::from_fn(|at| list[at * list.len() / VALENCE])
}
