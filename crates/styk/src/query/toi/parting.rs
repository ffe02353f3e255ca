//! Contacts at the start that are parting or sliding.
//!
//! Such a contact is ignored, and its plane is tried on all other pairs of pieces, so that a body slides over
//! the seams of a floor. Either way, a pair is ignored only while a plane shows it to be no deeper than
//! that contact was. So nothing tunnels, however thin.

use super::pieces::Pieces;
use super::relative_motion::Margins;
use crate::convex::Gap;
use crate::math::{Pool, Scratch, Vec3, max, min};
use crate::shape::Placed;

/// Further planes are not kept, which can only turn a slide into a hit.
const MOST_PLANES: usize = 32;

/// Normals with a smaller squared difference than this are one plane's.
const SAME_NORMAL: f64 = 1e-20;

/// The share of the tolerance by which a contact may deepen in the whole motion, and still be sliding.
const SLIDING: f64 = 0.25;

#[derive(Clone, Copy)]
struct StartPlane {
    normal: Vec3,
    /// The gap along the normal, or the clearance if that is less.
    gap: f64,
}

thread_local! {
    static PLANES: Pool<Vec<StartPlane>> = const { Pool::new(Vec::new()) };
}

pub(super) struct InitialContacts {
    planes: Scratch<Vec<StartPlane>>,
    /// Whether any two pieces touch at the start, parting or not.
    pub has_contact: bool,
}

impl InitialContacts {
    pub fn new() -> Self {
        let mut planes = Scratch::borrow(&PLANES);
        planes.clear();
        Self { planes, has_contact: false }
    }

    /// Takes note of two pieces that touch at the start.
    pub fn note(&mut self, pieces: &Pieces, margins: &Margins) {
        self.has_contact = true;
        let Some(plane) = start_plane(pieces, margins) else { return };
        match self.planes.iter().position(|known| known.normal.distance_squared(plane.normal) < SAME_NORMAL) {
            Some(known) => self.planes[known].gap = min(self.planes[known].gap, plane.gap),
            None if self.planes.len() < MOST_PLANES => self.planes.push(plane),
            None => {}
        }
    }

    /// For how long two pieces that touch at `time` are ignored; 0 if they are not.
    pub fn step(&self, pieces: &Pieces, margins: &Margins, time: f64, left: f64) -> f64 {
        let (posed, slack) = (pieces.at(time), SLIDING * margins.tolerance(time));
        let step = |normal: Vec3, gap: f64, start: &StartPlane| {
            let room = gap - start.gap + 2.0 * slack;
            if room >= slack { pieces.step(&posed, normal, room, time, left) } else { 0.0 }
        };
        let mut longest = 0.0;
        for plane in self.planes.iter() {
            let Some(gap) = pieces.gap_along(&posed, plane.normal) else { break };
            longest = max(step(plane.normal, gap, plane), longest);
            if longest >= left {
                return longest;
            }
        }
        start_plane(pieces, margins).map_or(longest, |start| {
            let (own, gap) = own_plane(pieces, &posed, margins.band(time).accuracy);
            max(step(own.normal, gap, &start), longest)
        })
    }
}

/// The signed gap, and what its normal proves.
fn own_plane(pieces: &Pieces, posed: &[Placed; 2], accuracy: f64) -> (Gap, f64) {
    let gap = pieces.signed_gap(posed, accuracy);
    (gap, pieces.gap_along(posed, gap.normal).unwrap_or(gap.distance))
}

/// The plane between two pieces that start in contact and are not closing.
fn start_plane(pieces: &Pieces, margins: &Margins) -> Option<StartPlane> {
    let (contact, gap) = own_plane(pieces, &pieces.at(0.0), margins.band(0.0).accuracy);
    let parting = contact.normal.dot(pieces.motion.velocity_at(contact.point_a, 0.0));
    let touches = contact.distance <= margins.clearance + margins.tolerance(0.0);
    (touches && parting >= -SLIDING * margins.tolerance(1.0)).then_some(StartPlane {
        normal: contact.normal,
        gap: min(max(gap, contact.lower), margins.clearance),
    })
}
