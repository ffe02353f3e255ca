//! The true surfaces that a mesh stands for. The vertices of a CAD export lie on them; its facets do not.

mod adjacency;
mod cracks;
mod cut;
mod faces;
mod fit;
mod flanks;
mod freeform;
mod patch;
mod posed;
mod recover;
mod revolved;
mod stated;
mod wedge;

use std::sync::{Arc, OnceLock};

pub(super) use faces::PARALLEL;
pub(super) use posed::{Depth, Face, Posed};

use crate::math::{
    Vec3, max, min,
    simd::{narrow, widen},
};
use crate::primitive::ClosestPoint;
use crate::shape::Mesh;
use crate::topology::DisjointSets;
use adjacency::{Adjacency, NONE};
use faces::Faces;
use freeform::Bending;
use recover::Recovered;
pub(super) use revolved::Revolved;
pub(super) use wedge::Wedge;

/// Vertices lie on a surface to within this share of the part's radius, unless their rounding is more. It
/// covers six significant digits, and the tolerance to which CAD kernels put edges on faces.
const ON_SURFACE: f64 = 6e-6;

/// A vertex is eroded by at most this many times as much as its faces. A cube's corner needs √3.
pub(super) const SHARPEST: f64 = 2.0;

/// So many triangles of each shell are kept, to find one that is outside another part.
const SAMPLES_PER_SHELL: usize = 32;

/// What the facets of a mesh are taken to stand for. The last two add to [`Reading::FreeForm`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// Themselves.
    Facets,
    /// Planes, cylinders, cones, spheres, tori, and free-form surfaces of many facets.
    FreeForm,
    /// A few faces that form a hollow may be such a surface.
    ShortHollows,
    /// The convex strips of a profile are [arcs](flanks).
    Flanks,
}

/// A solid mesh, and what its vertices tell of the design.
pub(super) struct Design {
    /// With its cracks closed.
    pub mesh: Mesh,
    /// The width of those cracks.
    pub crack: f64,
    /// The largest of any [`Vertex`].
    pub deviation: f64,
    pub excess: f64,
    /// The most that the true surface may stand outside the facets of a [flank](flanks).
    pub bulge: f64,
    /// Some triangles of each connected component.
    pub shells: Vec<Vec<u32>>,
    surfaces: Vec<Revolved>,
    /// One for each triangle, or none if all faces are plane.
    facets: Vec<Facet>,
    sharp_edges: Vec<[u32; 3]>,
    vertices: Vec<Vertex>,
    /// By triangle, the largest deviation and excess of its corners.
    chord_errors: Vec<[f32; 2]>,
    tolerance: f64,
    /// As [`Reading::ShortHollows`] and as [`Reading::Flanks`], once they are needed.
    others: [OnceLock<Arc<Design>>; 2],
}

#[derive(Clone, Copy)]
struct Facet {
    /// The number of its surface, or [`NONE`].
    surface: u32,
    /// As [`patch::Member::is_displaced`].
    is_displaced: bool,
    is_flank: bool,
    /// How far the true surface may be behind that, or behind the facet's plane; and how much of that is no chord error.
    doubt: f32,
    residual: f32,
    bending: Bending,
}

#[derive(Clone, Copy, Default)]
struct Vertex {
    /// A step that takes each face at the vertex back by 1, unless it would be longer than [`SHARPEST`].
    inwards: [f32; 3],
    /// The largest chord error of those faces, and the most that one stands outside the true surface.
    deviation: f32,
    excess: f32,
    /// It divides a facet or a chord, so it is not on the true surface.
    is_off_surface: bool,
}

impl Design {
    /// `rounding` is that of the vertices.
    pub fn new(mesh: Mesh, rounding: f64, reading: Reading) -> Self {
        let mended = (!mesh.report().closed).then(|| cracks::closed(mesh.surface())).flatten();
        let mended = mended.and_then(|(vertices, crack)| {
            let mended = Mesh::new(vertices, mesh.triangles().to_vec()).ok()?;
            Some((mended.with_true_surfaces(mesh.true_surfaces().to_vec()).ok()?, crack))
        });
        let (mesh, crack) = mended.unwrap_or((mesh, 0.0));
        let tolerance = max(ON_SURFACE * mesh.surface().extent.radius, max(rounding, crack));
        Self::of_solid(mesh.solid(), crack, tolerance, reading)
    }

    fn of_solid(mesh: Mesh, crack: f64, tolerance: f64, reading: Reading) -> Self {
        let adjacency = Adjacency::new(mesh.shared.prepared(), mesh.true_surfaces());
        let steps = adjacency.around.iter().map(|triangles| narrow(inwards(&adjacency, triangles)));
        let mut vertices = Vec::from_iter(steps.map(|inwards| Vertex { inwards, ..Vertex::default() }));
        let (surfaces, facets, bulge) = match reading {
            Reading::Facets => Default::default(),
            _ => curves(&adjacency, tolerance, reading, &mut vertices),
        };
        (0..vertices.len()).for_each(|vertex| vertices[vertex] = vertices[adjacency.welded[vertex] as usize]);
        let largest = |of: fn(&Vertex) -> f32| vertices.iter().map(of).fold(0.0, f32::max).into();
        let (deviation, excess) = (largest(|it| it.deviation), largest(|it| it.excess));
        let (shells, others) = (shells(&adjacency), Default::default());
        let of_corners = |&[a, b, c]: &[u32; 3]| {
            let (a, b, c) = (&vertices[a as usize], &vertices[b as usize], &vertices[c as usize]);
            [a.deviation.max(b.deviation).max(c.deviation), a.excess.max(b.excess).max(c.excess)]
        };
        let chord_errors = mesh.triangles().iter().map(of_corners).collect();
        Self {
            sharp_edges: wedge::sharp_edges(&adjacency, &facets),
            shells,
            mesh,
            crack,
            deviation,
            excess,
            bulge,
            surfaces,
            facets,
            vertices,
            chord_errors,
            tolerance,
            others,
        }
    }

    /// The same mesh with its short hollows or its flanks, if it has any.
    pub fn read_as(self: &Arc<Self>, reading: Reading) -> Arc<Self> {
        let (known, differs) = match reading {
            Reading::Flanks => (&self.others[1], self.bulge > 0.0),
            _ => (&self.others[0], self.facets.iter().any(|it| it.bending.short_error > it.bending.error)),
        };
        let read = || Arc::new(Self::of_solid(self.mesh.clone(), self.crack, self.tolerance, reading));
        Arc::clone(if differs { known.get_or_init(read) } else { self })
    }

    /// The largest chord error of a short hollow within `limit` of a point.
    pub fn short_error_near(&self, point: Vec3, limit: f64) -> f64 {
        let mut largest = 0.0_f32;
        if !self.facets.is_empty() {
            crate::solid::each_within(self.mesh.surface(), point, limit, &mut |triangle| {
                let Bending { error, short_error, .. } = self.facets[triangle as usize].bending;
                largest = largest.max(if short_error > error { short_error } else { 0.0 });
                std::ops::ControlFlow::Continue(())
            });
        }
        largest.into()
    }

    /// Whether a facet that is read as a [flank](flanks) is within `limit` of a point.
    pub fn has_flank_near(&self, point: Vec3, limit: f64) -> bool {
        let mut is_found = false;
        crate::solid::each_within(self.mesh.surface(), point, limit, &mut |triangle| {
            let corners = self.mesh.surface().triangle(triangle);
            is_found |= self.facets.get(triangle as usize).is_some_and(|it| it.is_flank)
                && ClosestPoint::on_triangle(point, corners).distance <= limit;
            std::ops::ControlFlow::Continue(())
        });
        is_found
    }

    /// Where a vertex is once its facets are taken back by `depth`.
    pub fn inset(&self, vertex: usize, depth: f64) -> Vec3 {
        Vec3::from(self.mesh.vertices()[vertex]) + widen(self.vertices[vertex].inwards) * depth
    }

    /// The mesh with its facets taken back by `depth`.
    pub fn shrunk(&self, depth: f64) -> Option<Mesh> {
        let vertices = (0..self.vertices.len()).map(|vertex| self.inset(vertex, depth).to_array()).collect();
        Some(Mesh::new(vertices, self.mesh.triangles().to_vec()).ok()?.solid())
    }

    /// The largest chord error at a triangle's corners, and the most that a facet there stands outside the true
    /// surface. A plane face has those of its neighbours, whose chords are its edges.
    #[inline]
    pub fn chord_errors(&self, triangle: u32) -> (f64, f64) {
        let [deviation, excess] = self.chord_errors[triangle as usize];
        (deviation.into(), excess.into())
    }
}

/// The recovered surfaces, each triangle's place on them, and the [bulge](Design::bulge). It enters the chord errors
/// at the welded vertices.
fn curves(
    mesh: &Adjacency,
    tolerance: f64,
    reading: Reading,
    vertices: &mut [Vertex],
) -> (Vec<Revolved>, Vec<Facet>, f64) {
    let mut recovered = recover::recover(mesh, tolerance);
    let (mut bendings, mut bulge, revolved) = (Vec::new(), 0.0, recovered.surfaces.len() as u32);
    if let Some(faces) = Faces::new(mesh, &recovered, tolerance) {
        let flanks = flanks::flanks(mesh, &faces);
        bendings = freeform::bendings(mesh, &faces, &recovered);
        bulge = flanks.iter().flatten().map(|it| it.sagitta).fold(0.0, max);
        if reading == Reading::Flanks {
            recovered.add_flanks(&faces, &flanks);
        }
    } else if revolved == 0 {
        return Default::default();
    }
    let facet = |triangle: usize| {
        let bending =
            bendings.get(triangle).copied().filter(|_| !mesh.is_plane(triangle as u32)).unwrap_or_default();
        let error = if reading == Reading::ShortHollows { bending.short_error } else { bending.error };
        let (surface, member) = (recovered.owners[triangle], recovered.members[triangle]);
        debug_assert_eq!(member.is_none(), surface == NONE);
        enter_errors(mesh, &recovered, (triangle as u32, error), tolerance, vertices);
        let (residual, is_displaced) =
            member.map_or((0.0, false), |it| (it.residual as f32, it.is_displaced));
        let is_flank = (revolved..NONE).contains(&surface);
        Facet { surface, is_displaced, is_flank, doubt: residual + error, residual, bending }
    };
    let facets = (0..mesh.normals.len()).map(facet).collect();
    (recovered.surfaces, facets, bulge)
}

/// Enters a triangle's errors, with that of its free-form surface, at its corners.
fn enter_errors(
    mesh: &Adjacency,
    recovered: &Recovered,
    (triangle, error): (u32, f32),
    tolerance: f64,
    vertices: &mut [Vertex],
) {
    let member = recovered.members[triangle as usize];
    let (deviation, excess) = member.map_or((0.0, 0.0), |it| {
        (it.residual + max(it.deviation, recovered.edge_error(mesh, triangle)), it.excess)
    });
    for corner in mesh.corners[triangle as usize] {
        let vertex = &mut vertices[corner as usize];
        vertex.deviation = vertex.deviation.max(deviation as f32 + error);
        vertex.excess = vertex.excess.max(excess as f32 + error);
        vertex.is_off_surface |= member.is_some_and(|it| it.divides_facet)
            && recovered.true_face(mesh, triangle, mesh.place(corner)).0.abs() > tolerance;
    }
}

/// The shortest step that takes all faces back by 1 is along the point of their normals' hull that is nearest
/// to the origin. A few steps of Gilbert's method come close enough.
fn inwards(mesh: &Adjacency, triangles: &[u32]) -> Vec3 {
    const STEPS: usize = 6;
    let Some(&first) = triangles.first() else { return Vec3::ZERO };
    let lowest = |along: Vec3| {
        let normals = triangles.iter().map(|&triangle| mesh.normal(triangle));
        normals.fold(
            mesh.normal(first),
            |best, next| if next.dot(along) < best.dot(along) { next } else { best },
        )
    };
    let mut nearest = mesh.normal(first);
    let mut worst = lowest(nearest);
    for _ in 0..STEPS {
        if worst.dot(nearest) >= 0.9 * nearest.length_squared() {
            break;
        }
        let step = worst - nearest;
        nearest += step * min(-nearest.dot(step) / step.length_squared(), 1.0);
        worst = lowest(nearest);
    }
    let direction = nearest.normalize_or_zero();
    -direction / max(worst.dot(direction), 1.0 / SHARPEST)
}

fn shells(mesh: &Adjacency) -> Vec<Vec<u32>> {
    let mut sets = DisjointSets::new(mesh.normals.len());
    for triangles in mesh.around.iter() {
        triangles.iter().for_each(|&triangle| sets.join(triangles[0], triangle, 1));
    }
    let some = |all: &[u32]| all.iter().copied().step_by(all.len().div_ceil(SAMPLES_PER_SHELL) | 1).collect();
    sets.components().iter().filter(|all| !all.is_empty()).map(some).collect()
}
