//! The chord error of smooth surfaces that are no plane, cylinder, cone, sphere or torus.
//!
//! A face is a recovered patch or a plane set of triangles. Five or more faces of like width that meet at
//! gentle bends stand for a smooth surface. A chamfer is too few, and a plane beside a fillet too wide.

use super::adjacency::{Adjacency, Edge, LARGEST_STEP, NONE};
use super::recover::Recovered;
use crate::math::{Vec3, max, min};
use crate::topology::DisjointSets;

const FEWEST_FACES: u32 = 5;

/// Faces are of like width up to this ratio.
const LIKE_WIDTH: f64 = 6.0;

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
    let (mut sets, mut bends) = (DisjointSets::new(count), Vec::new());
    for triangle in 0..count as u32 {
        for edge in mesh.smooth_edges(triangle, LARGEST_STEP).filter(|edge| edge.neighbour > triangle) {
            let [own, other] = [triangle, edge.neighbour].map(|it| recovered.owners[it as usize]);
            if own == other && (own != NONE || !mesh.is_bent(triangle, &edge, tolerance)) {
                sets.join(triangle, edge.neighbour, 1);
            } else {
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
    for &Bend { triangles: [a, b], angle, .. } in &bends {
        let (own, other) = (widths[face(a)], widths[face(b)]);
        if max(own, other) <= LIKE_WIDTH * min(own, other) && angle.abs() * min(own, other) > tolerance {
            sets.join(a, b, 1);
        }
    }
    let mut sizes = vec![0; count];
    (0..count as u32)
        .filter(|&it| faces[it as usize] == it)
        .for_each(|it| sizes[sets.find(it).0 as usize] += 1);
    let is_smooth =
        Vec::from_iter((0..count as u32).map(|it| sizes[sets.find(it).0 as usize] >= FEWEST_FACES));

    // Across a bend of angle θ, a strip of width w is θw/8 from its arc, and a triangle of height w on a
    // sphere θw/3. A concave bend also counts for the other triangles at its ends, as on a saddle.
    let mut at_vertices = vec![0.0; mesh.welded.len()];
    let vertices = |it: u32| mesh.corners[it as usize].map(|vertex| vertex as usize);
    for &Bend { triangles, ends, angle } in bends.iter().filter(|bend| bend.angle > 0.0) {
        let heights =
            triangles.map(|it| min(2.0 * mesh.area(it) / ends[0].distance(ends[1]), 4.0 * widths[face(it)]));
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
    errors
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
