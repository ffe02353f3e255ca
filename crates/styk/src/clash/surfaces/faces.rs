//! The faces of a mesh, and the gentle bends between them. A face is a recovered patch or a plane set of triangles.

use super::adjacency::{Adjacency, Edge, LARGEST_STEP, NONE};
use super::recover::Recovered;
use crate::math::{Vec3, max, min};
use crate::topology::DisjointSets;

/// Faces are of like width up to this ratio.
pub(super) const LIKE_WIDTH: f64 = 6.0;

/// Directions within this many radians are parallel.
pub(in crate::clash) const PARALLEL: f64 = 1e-3;

pub(super) struct Faces {
    /// The number of each triangle's face.
    pub of: Vec<usize>,
    pub list: Vec<Region>,
    pub bends: Vec<Bend>,
    /// Whether each triangle is at a burr or a dent.
    pub is_burr: Vec<bool>,
}

pub(super) struct Region {
    pub first: u32,
    pub triangles: u32,
    pub is_plane: bool,
    pub area: f64,
    /// The direction of its creases, if it is a strip: a plane polygon whose bends are all parallel.
    pub ruling: Option<Vec3>,
}

/// An edge between two faces, from one of its triangles.
pub(super) struct Bend {
    pub triangles: [u32; 2],
    pub faces: [usize; 2],
    pub ends: [Vec3; 2],
    /// Positive where the surface is concave.
    pub angle: f64,
    /// How far the plane face, or else the triangle, on each side reaches from it.
    pub spans: [f64; 2],
    /// The faces are of like width, and out of one plane.
    pub joins_alike: bool,
}

impl Faces {
    /// `None` if there is no bend.
    pub fn new(mesh: &Adjacency, recovered: &Recovered, tolerance: f64) -> Option<Self> {
        let (count, owners) = (mesh.normals.len(), &recovered.owners);
        let (mut joined, mut creases) = (Vec::with_capacity(count), Vec::new());
        for triangle in 0..count as u32 {
            for edge in mesh.smooth_edges(triangle, LARGEST_STEP).filter(|edge| edge.neighbour > triangle) {
                let [own, other] = [triangle, edge.neighbour].map(|it| owners[it as usize]);
                if own == other && (own != NONE || !mesh.is_bent(triangle, &edge, tolerance)) {
                    joined.push([triangle, edge.neighbour]);
                } else {
                    creases.push((triangle, edge));
                }
            }
        }
        creases.first()?;
        let (mut sets, is_burr) = (DisjointSets::new(count), burrs(mesh, recovered));
        joined.into_iter().for_each(|[a, b]| sets.join(a, b, 1));
        let (mut of, mut list) = (Vec::with_capacity(count), Vec::new());
        for triangle in 0..count as u32 {
            let (first, is_plane) = (sets.find(triangle).0, owners[triangle as usize] == NONE);
            if first == triangle {
                list.push(Region { first, triangles: 0, is_plane, area: 0.0, ruling: None });
            }
            let face: usize = if first == triangle { list.len() - 1 } else { of[first as usize] };
            list[face].triangles += 1;
            list[face].area += mesh.area(triangle);
            of.push(face);
        }
        creases.retain(|(own, edge)| !is_burr[*own as usize] && !is_burr[edge.neighbour as usize]);
        let mut faces = Self { of, list, bends: Vec::new(), is_burr };
        let (widths, diameters) = (faces.widths(mesh), faces.diameters(mesh));
        let bend = |(triangle, edge): (u32, Edge)| {
            let (triangles, ends @ [from, to]) = ([triangle, edge.neighbour], edge.ends);
            let (sides, angle) =
                (triangles.map(|it| faces.of[it as usize]), angle(mesh, recovered, triangle, &edge));
            let spans = [0, 1].map(|side| {
                let far = diameters[sides[side]].into_iter().filter(|_| faces.list[sides[side]].is_plane);
                let doubled_areas = far.map(|corner| (corner - from).cross(to - from).length());
                doubled_areas.fold(2.0 * mesh.area(triangles[side]), max) / from.distance(to)
            });
            let are_alike = |[own, other]: [f64; 2]| {
                max(own, other) <= LIKE_WIDTH * min(own, other) && angle.abs() * min(own, other) > tolerance
            };
            let joins_alike = are_alike(sides.map(|it| widths[it])) || are_alike(spans);
            Bend { triangles, faces: sides, ends, angle, spans, joins_alike }
        };
        faces.bends = creases.into_iter().map(bend).collect();
        faces.find_strips();
        Some(faces)
    }

    fn find_strips(&mut self) {
        let mut is_strip = Vec::from_iter(self.list.iter().map(|it| it.is_plane && it.triangles > 1));
        for Bend { faces, ends: [from, to], .. } in &self.bends {
            for &face in faces {
                if is_strip[face] {
                    let direction = (to - from).normalize();
                    let ruling = self.list[face].ruling.get_or_insert(direction);
                    is_strip[face] = ruling.cross(direction).length() <= PARALLEL;
                }
            }
        }
        self.list.iter_mut().zip(is_strip).filter(|it| !it.1).for_each(|(face, _)| face.ruling = None);
    }

    /// Two corners of each plane face that are about as far apart as any.
    fn diameters(&self, mesh: &Adjacency) -> Vec<[Vec3; 2]> {
        let mut diameters =
            Vec::from_iter(self.list.iter().map(|it| [mesh.surface.triangle(it.first)[0]; 2]));
        for end in [1, 0] {
            for (triangle, &face) in (0..).zip(&self.of).filter(|it| self.list[*it.1].is_plane) {
                let ends = &mut diameters[face];
                for corner in mesh.surface.triangle(triangle) {
                    if corner.distance_squared(ends[1 - end]) > ends[0].distance_squared(ends[1]) {
                        ends[end] = corner;
                    }
                }
            }
        }
        diameters
    }

    /// Twice each face's area over its perimeter, which for a strip is its width.
    fn widths(&self, mesh: &Adjacency) -> Vec<f64> {
        let mut perimeters = vec![f64::MIN_POSITIVE; self.list.len()];
        for (triangle, &face) in (0..).zip(&self.of) {
            let corners = mesh.surface.triangle(triangle);
            for (at, neighbour) in mesh.neighbours[triangle as usize].into_iter().enumerate() {
                if self.of.get(neighbour as usize) != Some(&face) {
                    perimeters[face] += corners[at].distance(corners[(at + 1) % 3]);
                }
            }
        }
        self.list.iter().zip(perimeters).map(|(face, perimeter)| 2.0 * face.area / perimeter).collect()
    }
}

/// Whether each triangle is at a burr or a dent: a vertex on no surface, whose neighbours are all on one.
fn burrs(mesh: &Adjacency, recovered: &Recovered) -> Vec<bool> {
    let owners = |vertex: u32| {
        mesh.around.row(vertex).iter().map(|&it| recovered.owners[it as usize]).filter(|&it| it != NONE)
    };
    let mut is_burr = vec![false; mesh.normals.len()];
    for (tip, fan) in (0..).zip(mesh.around.iter()).filter(|&(tip, _)| owners(tip).next().is_none()) {
        let ring = fan.iter().flat_map(|&it| mesh.corners[it as usize]).filter(|&it| it != tip);
        let holds_ring = |surface: u32| ring.clone().all(|vertex| owners(vertex).any(|it| it == surface));
        if ring.clone().next().is_some_and(|first| owners(first).any(holds_ring)) {
            fan.iter().for_each(|&it| is_burr[it as usize] = true);
        }
    }
    is_burr
}

/// What is left of a bend once the recovered surfaces have explained their share.
fn angle(mesh: &Adjacency, recovered: &Recovered, triangle: u32, edge: &Edge) -> f64 {
    let middle = edge.ends[0].midpoint(edge.ends[1]);
    let [own, other] = [triangle, edge.neighbour].map(|it| recovered.true_face(mesh, it, middle).1);
    let inside_other = mesh.surface.triangle(edge.neighbour).iter().sum::<Vec3>() / 3.0;
    (own - other).dot((inside_other - middle).reject_from(edge.vector()).normalize_or_zero())
}
