//! The arcs that the convex strips of a free-form profile stand for, as on the flank of a gear's tooth. Such facets
//! lie inside the true surface, so two parts can overlap where their meshes are apart.

use super::adjacency::Adjacency;
use super::faces::Faces;
use super::freeform::MANY_FACES;
use super::patch::Member;
use super::recover::Recovered;
use super::revolved::{Profile, Revolved};
use crate::math::{Vec2, max, min};

/// The strips of one flank differ in width by at most this factor.
const LIKE_WIDTH: f64 = 3.0;

/// Between bends whose curvatures differ by more than this factor, a strip may as well be straight.
const LIKE_CURVATURE: f64 = 3.0;

/// The share by which a sagitta may be off between two bends, and beside only one.
const ERRORS: [f64; 2] = [0.1, 0.4];

/// A cylinder through both edges of a strip.
#[derive(Clone, Copy)]
pub(super) struct Flank {
    surface: Revolved,
    pub sagitta: f64,
    error: f64,
}

/// One for each face, or none if they are too few to be a profile.
pub(super) fn flanks(mesh: &Adjacency, faces: &Faces) -> Vec<Option<Flank>> {
    if faces.list.iter().filter(|face| face.ruling.is_some()).count() < MANY_FACES as usize {
        return Vec::new();
    }
    let across = |face: usize| Some(faces.list[face].ruling?.cross(mesh.normal(faces.list[face].first)));
    let mut ranges = vec![[f64::INFINITY, f64::NEG_INFINITY]; faces.list.len()];
    for (triangle, &face) in (0..).zip(&faces.of) {
        for place in across(face).iter().flat_map(|it| mesh.surface.triangle(triangle).map(|at| at.dot(*it)))
        {
            ranges[face] = [min(ranges[face][0], place), max(ranges[face][1], place)];
        }
    }
    let width = |face: usize| ranges[face][1] - ranges[face][0];
    // At both edges of each strip: the next strip and the curvature between them, or whether there is another bend.
    let mut edges = vec![[Err(false); 2]; faces.list.len()];
    for bend in &faces.bends {
        for [own, other] in [bend.faces, [bend.faces[1], bend.faces[0]]] {
            let Some(direction) = across(own) else { continue };
            let side = usize::from(2.0 * bend.ends[0].dot(direction) > ranges[own][0] + ranges[own][1]);
            let is_alike = faces.list[other].ruling.is_some()
                && max(width(own), width(other)) <= LIKE_WIDTH * min(width(own), width(other));
            let curvature = -2.0 * bend.angle / (width(own) + width(other));
            edges[own][side] = if is_alike && curvature > 0.0 { Ok((other, curvature)) } else { Err(true) };
        }
    }
    let flank = |face: usize| {
        let (curvature, share) = match edges[face] {
            [Ok((_, a)), Ok((_, b))] if max(a, b) > LIKE_CURVATURE * min(a, b) => (a.midpoint(b), 1.0),
            [Ok((_, a)), Ok((_, b))] => (a.midpoint(b), ERRORS[0] + 0.5 * (a - b).abs() / (a + b)),
            [Ok((next, it)), Err(false)] | [Err(false), Ok((next, it))] => {
                edges[next].iter().all(Result::is_ok).then_some((it, ERRORS[1]))?
            }
            _ => return None,
        };
        let (first, radius, direction) = (faces.list[face].first, curvature.recip(), across(face)?);
        let (corner, half) = (mesh.surface.triangle(first)[0], width(face) / 2.0);
        let sagitta = half * half / (radius + (radius * radius - half * half).sqrt());
        let middle = corner + direction * (ranges[face][0] + half - corner.dot(direction));
        let surface = Revolved {
            origin: middle - mesh.normal(first) * (radius - sagitta),
            axis: faces.list[face].ruling?,
            profile: Profile::Line { normal: Vec2::X, offset: radius },
            sign: 1.0,
        };
        Some(Flank { surface, sagitta, error: share * sagitta })
    };
    let all = Vec::from_iter((0..faces.list.len()).map(flank));
    if all.iter().flatten().count() < MANY_FACES as usize { Vec::new() } else { all }
}

impl Recovered {
    /// Gives each flank's triangles its surface.
    pub fn add_flanks(&mut self, faces: &Faces, flanks: &[Option<Flank>]) {
        let mut numbers = Vec::new();
        for flank in flanks {
            numbers.push(self.surfaces.len() as u32);
            self.surfaces.extend(flank.map(|it| it.surface));
        }
        for (triangle, &face) in faces.of.iter().enumerate() {
            let Some(Some(flank)) = flanks.get(face) else { continue };
            self.owners[triangle] = numbers[face];
            self.members[triangle] = Some(Member {
                triangle: triangle as u32,
                residual: flank.error,
                deviation: 1.05 * flank.sagitta,
                excess: 0.0,
                divides_facet: false,
                is_displaced: false,
            });
        }
    }
}
