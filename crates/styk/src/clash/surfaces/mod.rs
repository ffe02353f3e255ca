//! The true surfaces that a mesh stands for. The vertices of a CAD export lie on them; its facets do not.

mod adjacency;
mod cracks;
mod cut;
mod fit;
mod freeform;
mod patch;
mod posed;
mod recover;
mod revolved;
mod within;

pub(super) use posed::{Depth, Face, Posed};

use crate::math::{
    Vec3, max, min,
    simd::{narrow, widen},
};
use crate::shape::Mesh;
use crate::topology::DisjointSets;
use adjacency::{Adjacency, NONE};
pub(super) use revolved::Revolved;

/// Vertices lie on a surface to within this share of the part's radius, unless their rounding is more. It
/// covers six significant digits, and the tolerance to which CAD kernels put edges on faces.
const ON_SURFACE: f64 = 6e-6;

/// A vertex is eroded by at most this many times as much as its faces. A cube's corner needs √3.
pub(super) const SHARPEST: f64 = 2.0;

/// So many triangles of each shell are kept, to find one that is outside another part.
const SAMPLES_PER_SHELL: usize = 32;

/// A solid mesh, and what its vertices tell of the design.
pub(super) struct Design {
    /// With its cracks closed.
    pub mesh: Mesh,
    /// The width of those cracks.
    pub crack: f64,
    /// The largest of any [`Vertex`].
    pub deviation: f64,
    pub excess: f64,
    /// Some triangles of each connected component.
    pub shells: Vec<Vec<u32>>,
    surfaces: Vec<Revolved>,
    /// One for each triangle, or none if all faces are plane.
    facets: Vec<Facet>,
    vertices: Vec<Vertex>,
}

#[derive(Clone, Copy)]
struct Facet {
    /// The number of its surface, or [`NONE`].
    surface: u32,
    /// As [`patch::Member::is_displaced`].
    is_displaced: bool,
    /// How far the true surface may be behind that, or behind the facet's plane.
    doubt: f32,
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
    /// `rounding` is that of the vertices. With `is_faceted`, the facets are the design.
    pub fn new(mesh: Mesh, rounding: f64, is_faceted: bool) -> Self {
        Self::of_part(mesh, rounding, is_faceted, false)
    }

    /// With `is_polyhedral`, no faces are taken as a free-form surface.
    pub fn of_part(mesh: Mesh, rounding: f64, is_faceted: bool, is_polyhedral: bool) -> Self {
        let mended = (!mesh.report().closed).then(|| cracks::closed(mesh.surface())).flatten();
        let mended = mended.and_then(|(vertices, crack)| {
            Some((Mesh::new(vertices, mesh.triangles().to_vec()).ok()?, crack))
        });
        let (mesh, crack) = mended.unwrap_or((mesh, 0.0));
        let mesh = mesh.solid();
        let adjacency = Adjacency::new(mesh.shared.prepared());
        let steps = adjacency.around.iter().map(|triangles| narrow(inwards(&adjacency, triangles)));
        let mut vertices = Vec::from_iter(steps.map(|inwards| Vertex { inwards, ..Vertex::default() }));
        let tolerance = max(ON_SURFACE * mesh.surface().extent.radius, max(rounding, crack));
        let (surfaces, facets) = if is_faceted {
            Default::default()
        } else {
            curves(&adjacency, tolerance, is_polyhedral, &mut vertices)
        };
        (0..vertices.len()).for_each(|vertex| vertices[vertex] = vertices[adjacency.welded[vertex] as usize]);
        let largest = |of: fn(&Vertex) -> f32| vertices.iter().map(of).fold(0.0, f32::max).into();
        let (deviation, excess) = (largest(|it| it.deviation), largest(|it| it.excess));
        Self { shells: shells(&adjacency), mesh, crack, deviation, excess, surfaces, facets, vertices }
    }

    /// The mesh with its facets taken back by `depth`.
    pub fn shrunk(&self, depth: f64) -> Option<Mesh> {
        let moved = |(&place, vertex): (&[f64; 3], &Vertex)| {
            (Vec3::from(place) + widen(vertex.inwards) * depth).to_array()
        };
        let vertices = self.mesh.vertices().iter().zip(&self.vertices).map(moved).collect();
        Some(Mesh::new(vertices, self.mesh.triangles().to_vec()).ok()?.solid())
    }

    /// The largest chord error at a triangle's corners, and the most that a facet there stands outside the true
    /// surface. A plane face has those of its neighbours, whose chords are its edges.
    #[inline]
    pub fn chord_errors(&self, triangle: u32) -> (f64, f64) {
        let [a, b, c] = self.mesh.triangles()[triangle as usize].map(|at| &self.vertices[at as usize]);
        (a.deviation.max(b.deviation).max(c.deviation).into(), a.excess.max(b.excess).max(c.excess).into())
    }
}

/// The recovered surfaces and each triangle's place on them. It enters the chord errors at the welded vertices.
fn curves(
    mesh: &Adjacency,
    tolerance: f64,
    is_polyhedral: bool,
    vertices: &mut [Vertex],
) -> (Vec<Revolved>, Vec<Facet>) {
    let recovered = recover::recover(mesh, tolerance);
    let errors = match is_polyhedral {
        true => vec![0.0; mesh.normals.len()],
        false => freeform::chord_errors(mesh, &recovered, tolerance),
    };
    if recovered.surfaces.is_empty() && errors.iter().all(|&error| error == 0.0) {
        return Default::default();
    }
    let facets = Vec::from_iter((0..errors.len()).map(|triangle| {
        let on_surface = recovered.members[triangle].map(|it| [it.residual, it.deviation, it.excess]);
        let [residual, deviation, excess] = on_surface.unwrap_or_default();
        let deviation =
            on_surface.map_or(0.0, |_| max(deviation, recovered.edge_error(mesh, triangle as u32)));
        for corner in mesh.corners[triangle] {
            let vertex = &mut vertices[corner as usize];
            vertex.deviation = vertex.deviation.max((residual + deviation + errors[triangle]) as f32);
            let is_off =
                |_| recovered.true_face(mesh, triangle as u32, mesh.place(corner)).0.abs() > tolerance;
            vertex.is_off_surface |=
                recovered.members[triangle].filter(|it| it.divides_facet).is_some_and(is_off);
            vertex.excess = vertex.excess.max((excess + errors[triangle]) as f32);
        }
        debug_assert_eq!(on_surface.is_none(), recovered.owners[triangle] == NONE);
        let is_displaced = recovered.members[triangle].is_some_and(|it| it.is_displaced);
        Facet {
            surface: recovered.owners[triangle],
            is_displaced,
            doubt: (residual + errors[triangle]) as f32,
        }
    }));
    (recovered.surfaces, facets)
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
