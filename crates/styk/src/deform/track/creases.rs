//! Contacts in the creases of one surface. They are too near each other for a walk, which cannot tell
//! the other side of a crease from its own neighbours.

use super::contacts::{Contacts, MAX_VALENCE, SurfacePair};
use super::surface::{Point, Surface};
use crate::math::Vec3;

/// For each sample of a frame, this many vertices are checked for creases. Testing the triangles at a crease costs
/// about as much as [`SAMPLES_PER_CREASE`] samples, so the check ends after one such test for that many.
const VERTICES_PER_SAMPLE: usize = 8;
const SAMPLES_PER_CREASE: usize = 16;

/// Goes on round the vertices from `start`, and says where it stopped.
pub(super) fn sweep(both: &SurfacePair, contacts: &mut Contacts, start: usize, samples: usize) -> usize {
    let surface = both.surfaces[0];
    let (count, mut tries) = (surface.mesh.levels[0].points.len(), samples.div_ceil(SAMPLES_PER_CREASE));
    let (mut at, end) = (start, start + count.min(samples.saturating_mul(VERTICES_PER_SAMPLE)));
    while at < end && tries > 0 {
        let point = (at % count) as u32;
        if is_creased(&surface, point) {
            let mut ring = surface.neighbours(Point::finest(point)).iter().take(MAX_VALENCE);
            tries -= usize::from(!ring.any(|&other| contacts.probe(both, [point, other])));
        }
        at += 1;
    }
    at % count
}

/// Whether some triangle at a vertex faces away from their sum.
fn is_creased(surface: &Surface, point: u32) -> bool {
    let normals = surface.mesh.one_rings.row(point).iter().map(|&number| {
        let [a, b, c] = surface.triangle(number);
        (b - a).cross(c - a)
    });
    let sum: Vec3 = normals.clone().sum();
    normals.fold(false, |creased, normal| creased | (normal.dot(sum) <= 0.0))
}
