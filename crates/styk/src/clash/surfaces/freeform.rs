//! The chord error of smooth surfaces that are no plane, cylinder, cone, sphere or torus.
//!
//! A face is a recovered patch or a plane set of triangles. Five or more faces of like width that meet at
//! gentle bends stand for a smooth surface. A chamfer is too few, and a plane beside a fillet too wide.

use super::adjacency::{Adjacency, Edge, LARGEST_STEP, NONE};
use super::recover::Recovered;
use crate::math::{Vec3, max, min};
use crate::topology::DisjointSets;

const FEWEST_FACES: u32 = 5;

/// Fewer faces than this are a ramp, a joggle or a waist of the design, unless [`FEWEST_FACES`] form one hollow.
const MANY_FACES: u32 = 16;

/// Faces are of like width up to this ratio.
const LIKE_WIDTH: f64 = 6.0;

/// A face this many times as wide as a neighbour is no facet of the same surface; nor is one of half that width,
/// if the neighbour's own curvature explains their bend.
const WALL: f64 = 4.0;

/// The areas of whole facets that share a vertex differ by at most this factor.
const REMNANT: f64 = 2.0;

/// An edge between two faces, from one of its triangles.
struct Bend {
    triangles: [u32; 2],
    ends: [Vec3; 2],
    /// Positive where the surface is concave.
    angle: f64,
}

/// For each triangle, how far it may stand outside the true surface. A facet of a convex surface is inside, so
/// that an overlap with it is real.
pub(super) fn chord_errors(mesh: &Adjacency, recovered: &Recovered, tolerance: f64) -> Vec<f64> {
    let count = mesh.normals.len();
    let (mut sets, mut bends, is_burr) = (DisjointSets::new(count), Vec::new(), burrs(mesh, recovered));
    for triangle in 0..count as u32 {
        for edge in mesh.smooth_edges(triangle, LARGEST_STEP).filter(|edge| edge.neighbour > triangle) {
            let [own, other] = [triangle, edge.neighbour].map(|it| recovered.owners[it as usize]);
            if own == other && (own != NONE || !mesh.is_bent(triangle, &edge, tolerance)) {
                sets.join(triangle, edge.neighbour, 1);
            } else if !is_burr[triangle as usize] && !is_burr[edge.neighbour as usize] {
                bends.push(bend(mesh, recovered, triangle, &edge));
            }
        }
    }
    let mut errors = vec![0.0; count];
    if bends.iter().all(|bend| bend.angle <= 0.0) {
        return errors;
    }
    let faces = Vec::from_iter((0..count as u32).map(|triangle| sets.find(triangle).0));
    let (face, widths) = (|triangle: u32| faces[triangle as usize] as usize, widths(mesh, &faces));
    let (spans, mut hollows) = (spans(mesh, recovered, &faces, &bends), DisjointSets::new(count));
    for (&Bend { triangles: [a, b], angle, .. }, &span) in bends.iter().zip(&spans) {
        let are_alike = |[own, other]: [f64; 2]| {
            max(own, other) <= LIKE_WIDTH * min(own, other) && angle.abs() * min(own, other) > tolerance
        };
        if are_alike([widths[face(a)], widths[face(b)]]) || are_alike(span) {
            sets.join(a, b, 1);
            if angle > 0.0 {
                hollows.join(faces[a as usize], faces[b as usize], 1);
            }
        }
    }
    let (mut sizes, mut hollow_sizes, mut has_hollow) = (vec![0; count], vec![0; count], vec![false; count]);
    for it in (0..count as u32).filter(|&it| faces[it as usize] == it) {
        let (set, hollow) = (sets.find(it).0 as usize, hollows.find(it).0 as usize);
        sizes[set] += 1;
        hollow_sizes[hollow] += 1;
        has_hollow[set] |= hollow_sizes[hollow] >= FEWEST_FACES;
    }
    let is_wall = walls(recovered, &faces, &bends, &spans);
    let is_smooth = |it: u32| {
        let set = sets.find(it).0 as usize;
        (sizes[set] >= MANY_FACES || has_hollow[set]) && !is_wall[face(it)]
    };
    let is_smooth = Vec::from_iter((0..count as u32).map(is_smooth));

    // Across a bend of angle θ, a strip of width w is θw/8 from its arc, and a triangle of height w on a
    // sphere θw/3. A concave bend also counts for the other triangles at its ends, as on a saddle.
    let mut at_vertices = vec![0.0; mesh.welded.len()];
    let vertices = |it: u32| mesh.corners[it as usize].map(|vertex| vertex as usize);
    for &Bend { triangles, ends, angle } in bends.iter().filter(|bend| bend.angle > 0.0) {
        let heights = triangles.map(|it| 2.0 * mesh.area(it) / ends[0].distance(ends[1]));
        for side in (0..2).filter(|&side| is_smooth[triangles[side] as usize]) {
            let error = angle * min(heights[side], LIKE_WIDTH * heights[1 - side]) / 4.0;
            vertices(triangles[side])
                .into_iter()
                .for_each(|it| at_vertices[it] = max(at_vertices[it], error));
        }
    }
    for triangle in (0..count as u32).filter(|&it| is_smooth[it as usize]) {
        errors[triangle as usize] = vertices(triangle).into_iter().map(|it| at_vertices[it]).fold(0.0, max);
    }
    let remnants = remnant_errors(mesh, &faces, &errors, &is_smooth);
    (0..count).map(|it| if is_burr[it] { errors[it] } else { max(errors[it], remnants[it]) }).collect()
}

/// Where a free-form surface is cut off, what is left of a facet can be of any shape and tilt. Such a face has the
/// error of the whole facets at its corners.
fn remnant_errors(mesh: &Adjacency, faces: &[u32], errors: &[f64], is_smooth: &[bool]) -> Vec<f64> {
    // The largest area and error of the facets at each vertex.
    let (mut areas, mut largest) = (vec![0.0; faces.len()], vec![(0.0, 0.0); mesh.welded.len()]);
    for (triangle, (&face, &error)) in (0..).zip(faces.iter().zip(errors)) {
        areas[face as usize] += mesh.area(triangle);
        for vertex in mesh.corners[triangle as usize].into_iter().filter(|_| error > 0.0) {
            let known = &mut largest[vertex as usize];
            *known = (max(known.0, mesh.area(triangle)), max(known.1, error));
        }
    }
    let error = |triangle: usize| {
        let at_corners = mesh.corners[triangle].into_iter().map(|it| largest[it as usize]);
        let beside = at_corners.filter(|it| areas[faces[triangle] as usize] <= REMNANT * it.0);
        let is_whole =
            is_smooth[triangle] && beside.clone().all(|it| REMNANT * mesh.area(triangle as u32) >= it.0);
        if is_whole { 0.0 } else { beside.map(|it| it.1).fold(0.0, max) }
    };
    (0..faces.len()).map(error).collect()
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

/// How far the plane face, or else the triangle, on each side of each bend reaches from it.
fn spans(mesh: &Adjacency, recovered: &Recovered, faces: &[u32], bends: &[Bend]) -> Vec<[f64; 2]> {
    let face = |triangle: u32| faces[triangle as usize] as usize;
    // Two corners of each face that are about as far apart as any.
    let mut diameters = Vec::from_iter((0..faces.len() as u32).map(|it| [mesh.surface.triangle(it)[0]; 2]));
    for end in [1, 0] {
        for triangle in (0..faces.len() as u32).filter(|&it| recovered.owners[it as usize] == NONE) {
            let ends = &mut diameters[face(triangle)];
            for corner in mesh.surface.triangle(triangle) {
                if corner.distance_squared(ends[1 - end]) > ends[0].distance_squared(ends[1]) {
                    ends[end] = corner;
                }
            }
        }
    }
    let span = |triangle: u32, [from, to]: [Vec3; 2]| {
        let is_plane = recovered.owners[triangle as usize] == NONE;
        let far = diameters[face(triangle)].into_iter().filter(|_| is_plane);
        let doubled_areas = far.map(|corner| (corner - from).cross(to - from).length());
        doubled_areas.fold(2.0 * mesh.area(triangle), max) / from.distance(to)
    };
    bends.iter().map(|bend| bend.triangles.map(|it| span(it, bend.ends))).collect()
}

/// Whether each face is a plane of the design: far wider, across every bend, than the facet beyond it.
fn walls(recovered: &Recovered, faces: &[u32], bends: &[Bend], spans: &[[f64; 2]]) -> Vec<bool> {
    let face = |triangle: u32| faces[triangle as usize] as usize;
    let mut sharpest = vec![0.0; faces.len()];
    for bend in bends {
        bend.triangles
            .map(face)
            .into_iter()
            .for_each(|it| sharpest[it] = max(sharpest[it], bend.angle.abs()));
    }
    let mut is_wall = Vec::from_iter(recovered.owners.iter().map(|&owner| owner == NONE));
    for (&Bend { triangles, angle, .. }, span) in bends.iter().zip(spans) {
        for side in 0..2 {
            // An arc meets its tangent at half of its own bends.
            let is_explained = sharpest[face(triangles[1 - side])] >= 1.5 * angle.abs();
            let ratio = if is_explained { WALL / 2.0 } else { WALL };
            is_wall[face(triangles[side])] &= span[side] > ratio * span[1 - side];
        }
    }
    is_wall
}

/// What is left of a bend once the recovered surfaces have explained their share.
fn bend(mesh: &Adjacency, recovered: &Recovered, triangle: u32, edge: &Edge) -> Bend {
    let (triangles, middle) = ([triangle, edge.neighbour], edge.ends[0].midpoint(edge.ends[1]));
    let [own, other] = triangles.map(|it| recovered.true_face(mesh, it, middle).1);
    let inside_other = mesh.surface.triangle(edge.neighbour).iter().sum::<Vec3>() / 3.0;
    let across = (inside_other - middle).reject_from(edge.vector()).normalize_or_zero();
    Bend { triangles, ends: edge.ends, angle: (own - other).dot(across) }
}

/// Twice each face's area over its perimeter, which for a strip is its width.
fn widths(mesh: &Adjacency, faces: &[u32]) -> Vec<f64> {
    let mut measures = vec![(0.0, f64::MIN_POSITIVE); faces.len()];
    for (triangle, &face) in (0..).zip(faces) {
        let (corners, (area, perimeter)) = (mesh.surface.triangle(triangle), &mut measures[face as usize]);
        *area += mesh.area(triangle);
        for (at, neighbour) in mesh.neighbours[triangle as usize].into_iter().enumerate() {
            if faces.get(neighbour as usize) != Some(&face) {
                *perimeter += corners[at].distance(corners[(at + 1) % 3]);
            }
        }
    }
    measures.into_iter().map(|(area, perimeter)| 2.0 * area / perimeter).collect()
}
