//! The chord error of smooth surfaces that are no plane, cylinder, cone, sphere or torus.
//!
//! Many faces of like width that meet at gentle bends stand for a smooth surface. A few that form a hollow may, or
//! may be a trough of the design; only the part that lies in them can tell.

use super::adjacency::Adjacency;
use super::faces::{Bend, Faces, LIKE_WIDTH, PARALLEL, Region};
use super::recover::Recovered;
use crate::math::{max, min};
use crate::topology::DisjointSets;

/// Fewer faces than this can be a ramp, a trough or a waist of the design.
pub(super) const MANY_FACES: u32 = 16;

/// However many they are, strips are a corrugation of the design unless so many form one hollow.
const FACES_OF_A_HOLLOW: u32 = 4;

/// A face this many times as wide as a neighbour is no facet of the same surface; nor is one of half that width,
/// if the neighbour's own curvature explains their bend.
const WALL: f64 = 4.0;

/// The areas of whole facets that share a vertex differ by at most this factor.
const REMNANT: f64 = 2.0;

/// How a triangle's face bends. A facet of a convex surface is inside that, so an overlap with it is real.
#[derive(Clone, Copy, Default)]
pub(in crate::clash) struct Bending {
    /// How far it may stand outside a free-form surface.
    pub error: f32,
    /// The same if short hollows are such surfaces too.
    pub short_error: f32,
    /// The mean angle of its concave bends.
    pub turn: f32,
    /// The mean curvature across its concave bends if its hollow has three faces or more, and across its convex
    /// ones. A face with no convex bend has that of its corners.
    pub hollow: f32,
    pub ridge: f32,
    /// Whether the edge from each corner is a crease between two strips, and so on the true surface.
    pub creases: [bool; 3],
    pub is_strip: bool,
    /// It has a gentle bend.
    pub is_bent: bool,
}

/// One for each triangle.
pub(super) fn bendings(mesh: &Adjacency, faces: &Faces, recovered: &Recovered) -> Vec<Bending> {
    let (surfaces, hollows) = (Groups::new(faces, |_| true), Groups::new(faces, |bend| bend.angle > 0.0));
    let mut bendings = curvatures(mesh, faces, &hollows);
    if hollows.sizes.iter().all(|&size| size <= 1) && surfaces.sizes.iter().all(|&size| size < MANY_FACES) {
        return bendings;
    }
    // For each surface: its largest hollow, and its faces that are lone triangles.
    let (mut largest, mut lone) = (vec![0; faces.list.len()], vec![0; faces.list.len()]);
    for (face, &surface) in surfaces.of.iter().enumerate() {
        largest[surface] = hollows.size(face).max(largest[surface]);
        lone[surface] += u32::from(faces.list[face].triangles == 1);
    }
    let (is_wall, mut is_arc) = (walls(faces), vec![false; faces.list.len()]);
    for bend in faces.bends.iter().filter(|it| it.joins_alike && it.angle > 0.0) {
        let are_planes = bend.faces.iter().all(|&face| faces.list[face].is_plane);
        bend.faces.into_iter().for_each(|face| is_arc[face] |= are_planes);
    }
    let (sure, possible): (Vec<_>, Vec<_>) = (0..faces.list.len())
        .map(|face| {
            let (surface, size) = (surfaces.of[face], surfaces.size(face));
            let (is_large, has_hollow) = (size >= MANY_FACES, largest[surface] >= FACES_OF_A_HOLLOW);
            let is_sure = is_large && (has_hollow || 2 * lone[surface] >= size);
            (is_sure && !is_wall[face], (is_large || has_hollow || is_arc[face]) && !is_wall[face])
        })
        .unzip();
    let inherited = inherited_errors(mesh, faces, recovered, &bendings);
    let chord_errors = |is_smooth: &[bool]| {
        let errors = chord_errors(mesh, faces, is_smooth).into_iter().zip(&inherited);
        with_remnants(mesh, faces, &Vec::from_iter(errors.map(|(own, &other)| max(own, other))), is_smooth)
    };
    let errors = chord_errors(&sure);
    let short_errors = if sure == possible { errors.clone() } else { chord_errors(&possible) };
    for ((bending, error), short_error) in bendings.iter_mut().zip(errors).zip(short_errors) {
        (bending.error, bending.short_error) = (error as f32, max(error, short_error) as f32);
    }
    bendings
}

/// The sets of faces of like width that some bends join.
struct Groups {
    of: Vec<usize>,
    sizes: Vec<u32>,
}

impl Groups {
    fn new(faces: &Faces, joins: impl Fn(&Bend) -> bool) -> Self {
        let (mut sets, mut sizes) = (DisjointSets::new(faces.list.len()), vec![0; faces.list.len()]);
        for &Bend { faces: [a, b], .. } in faces.bends.iter().filter(|it| it.joins_alike && joins(it)) {
            sets.join(a as u32, b as u32, 1);
        }
        let of = Vec::from_iter((0..sizes.len() as u32).map(|face| sets.find(face).0 as usize));
        of.iter().for_each(|&group| sizes[group] += 1);
        Self { of, sizes }
    }

    fn size(&self, face: usize) -> u32 {
        self.sizes[self.of[face]]
    }
}

/// All but the errors.
fn curvatures(mesh: &Adjacency, faces: &Faces, hollows: &Groups) -> Vec<Bending> {
    // For the convex and the concave bends of each face: their count, and the sums of their angles and curvatures.
    let (mut sums, mut is_bent) = (vec![[[0.0; 3]; 2]; faces.list.len()], vec![false; faces.list.len()]);
    let mut bendings = vec![Bending::default(); faces.of.len()];
    for &Bend { triangles, faces: sides, angle, spans, joins_alike, .. } in &faces.bends {
        let terms = [1.0, angle.abs(), 2.0 * angle.abs() / (spans[0] + spans[1])];
        let is_crease = sides.iter().all(|&face| faces.list[face].ruling.is_some());
        for side in 0..2 {
            is_bent[sides[side]] |= angle.abs() > PARALLEL;
            let sum = &mut sums[sides[side]][usize::from(angle > 0.0)];
            (0..3).filter(|_| joins_alike).for_each(|at| sum[at] += terms[at]);
            for (at, neighbour) in mesh.neighbours[triangles[side] as usize].into_iter().enumerate() {
                bendings[triangles[side] as usize].creases[at] |=
                    is_crease && neighbour == triangles[1 - side];
            }
        }
    }
    let mut ridges = vec![0.0_f32; mesh.welded.len()];
    for ((bending, &face), corners) in bendings.iter_mut().zip(&faces.of).zip(&mesh.corners) {
        let [[_, _, ridge], [_, turn, hollow]] =
            sums[face].map(|sum| sum.map(|it| (it / max(sum[0], 1.0)) as f32));
        let (hollow, is_strip) =
            (if hollows.size(face) > 2 { hollow } else { 0.0 }, faces.list[face].ruling.is_some());
        *bending = Bending { turn, hollow, ridge, is_strip, is_bent: is_bent[face], ..*bending };
        corners.iter().for_each(|&it| ridges[it as usize] = ridges[it as usize].max(ridge));
    }
    for (bending, corners) in bendings.iter_mut().zip(&mesh.corners).filter(|it| it.0.ridge == 0.0) {
        bending.ridge = corners.iter().map(|&it| ridges[it as usize]).fold(0.0, f32::max);
    }
    bendings
}

/// For each triangle, how far it may stand outside the true surface, if these faces are its facets.
fn chord_errors(mesh: &Adjacency, faces: &Faces, is_smooth: &[bool]) -> Vec<f64> {
    // Across a bend of angle θ, a strip of width w is θw/8 from its arc, and a triangle of height w on a
    // sphere θw/3. A concave bend also counts for the other triangles at its ends, as on a saddle.
    let mut at_vertices = vec![0.0; mesh.welded.len()];
    let vertices = |it: u32| mesh.corners[it as usize].map(|vertex| vertex as usize);
    for &Bend { triangles, faces, ends, angle, .. } in faces.bends.iter().filter(|bend| bend.angle > 0.0) {
        let heights = triangles.map(|it| 2.0 * mesh.area(it) / ends[0].distance(ends[1]));
        for side in (0..2).filter(|&side| is_smooth[faces[side]]) {
            let error = angle * min(heights[side], LIKE_WIDTH * heights[1 - side]) / 4.0;
            vertices(triangles[side])
                .into_iter()
                .for_each(|it| at_vertices[it] = max(at_vertices[it], error));
        }
    }
    let error = |(triangle, &face): (u32, &usize)| {
        vertices(triangle).into_iter().filter(|_| is_smooth[face]).map(|it| at_vertices[it]).fold(0.0, max)
    };
    (0..).zip(&faces.of).map(error).collect()
}

/// A twisted hollow that borders on a bore, as the flank of a nut's thread does, has the bore's chords for its edges.
/// Where it runs out, its own facets are too few and too narrow to show that error.
fn inherited_errors(
    mesh: &Adjacency,
    faces: &Faces,
    recovered: &Recovered,
    bendings: &[Bending],
) -> Vec<f64> {
    let is_twisted = |face: &Region| face.ruling.is_none() && bendings[face.first as usize].hollow > 0.0;
    let facet = faces.list.iter().filter(|it| it.is_plane && is_twisted(it)).map(|it| it.area).fold(0.0, max);
    // The last remnants are too unlike each other to form a hollow.
    let inherits = |face: &Region| face.is_plane && (is_twisted(face) || WALL * face.area < facet);
    let error = |(corners, &face): (&[u32; 3], &usize)| {
        let beside =
            corners.iter().filter(|_| inherits(&faces.list[face])).flat_map(|&it| mesh.around.row(it));
        beside.filter_map(|&it| Some(recovered.members[it as usize]?.excess)).fold(0.0, max)
    };
    mesh.corners.iter().zip(&faces.of).map(error).collect()
}

/// Where a free-form surface is cut off, what is left of a facet can be of any shape and tilt. Such a face has the
/// error of the whole facets at its corners.
fn with_remnants(mesh: &Adjacency, faces: &Faces, errors: &[f64], is_smooth: &[bool]) -> Vec<f64> {
    // The largest area and error of the facets at each vertex.
    let mut largest = vec![(0.0, 0.0); mesh.welded.len()];
    for (triangle, &error) in (0..).zip(errors).filter(|it| *it.1 > 0.0) {
        for vertex in mesh.corners[triangle as usize] {
            let known = &mut largest[vertex as usize];
            *known = (max(known.0, mesh.area(triangle)), max(known.1, error));
        }
    }
    let error = |(triangle, &face): (usize, &usize)| {
        let at_corners = mesh.corners[triangle].into_iter().map(|it| largest[it as usize]);
        let beside = at_corners.filter(|it| faces.list[face].area <= REMNANT * it.0);
        let is_whole =
            is_smooth[face] && beside.clone().all(|it| REMNANT * mesh.area(triangle as u32) >= it.0);
        let others = beside.filter(|_| !is_whole && !faces.is_burr[triangle]);
        others.map(|it| it.1).fold(errors[triangle], max)
    };
    faces.of.iter().enumerate().map(error).collect()
}

/// Whether each face is a plane of the design: far wider, across every bend, than the facet beyond it.
fn walls(faces: &Faces) -> Vec<bool> {
    let mut sharpest = vec![0.0; faces.list.len()];
    for bend in &faces.bends {
        bend.faces.into_iter().for_each(|it| sharpest[it] = max(sharpest[it], bend.angle.abs()));
    }
    let mut is_wall = Vec::from_iter(faces.list.iter().map(|face| face.is_plane));
    for &Bend { faces, angle, spans, .. } in &faces.bends {
        for side in 0..2 {
            // An arc meets its tangent at half of its own bends.
            let is_explained = sharpest[faces[1 - side]] >= 1.5 * angle.abs();
            let ratio = if is_explained { WALL / 2.0 } else { WALL };
            is_wall[faces[side]] &= spans[side] > ratio * spans[1 - side];
        }
    }
    is_wall
}
