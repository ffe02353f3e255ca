//! Contacts in the creases of one surface. They are too near each other for a walk, which cannot tell
//! the other side of a crease from its own neighbours.

use super::contacts::{Contacts, MOST_OF_FAN, Scene};
use super::sheet::{Point, Sheet};
use crate::math::Vec3;

/// For each sample of a frame, this many vertices are looked at. It ends early once it has tried the
/// triangles at one crease for so many samples, which costs about as much as they do.
const VERTICES_PER_SAMPLE: usize = 8;
const SAMPLES_PER_CREASE: usize = 16;

/// Goes on round the vertices from `start`, and says where it stopped.
pub(super) fn sweep(scene: &Scene, contacts: &mut Contacts, start: usize, samples: usize) -> usize {
    let sheet = scene.sheets[0];
    let (count, mut tries) = (sheet.net.levels[0].points.len(), samples.div_ceil(SAMPLES_PER_CREASE));
    let (mut at, end) = (start, start + count.min(samples.saturating_mul(VERTICES_PER_SAMPLE)));
    while at < end && tries > 0 {
        let point = (at % count) as u32;
        if is_creased(&sheet, point) {
            let mut ring = sheet.neighbours(Point::finest(point)).iter().take(MOST_OF_FAN);
            tries -= usize::from(!ring.any(|&other| contacts.probe(scene, [point, other])));
        }
        at += 1;
    }
    at % count
}

/// Whether some triangle at a vertex faces away from their sum.
fn is_creased(sheet: &Sheet, point: u32) -> bool {
    let normals = sheet.net.fans.row(point).iter().map(|&number| {
        let [a, b, c] = sheet.triangle(number);
        (b - a).cross(c - a)
    });
    let sum: Vec3 = normals.clone().sum();
    normals.fold(false, |creased, normal| creased | (normal.dot(sum) <= 0.0))
}
