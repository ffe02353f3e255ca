//! Contacts at the start that are parting or sliding.
//!
//! Each gives a plane and a floor: the least gap that is allowed along its normal. Any pair of pieces is ignored while
//! such a plane keeps it above the floor, or while it would be free with one piece lifted by the floor's depth. So a
//! body slides over seams and over the rounding of vertices, and nothing tunnels.
//!
//! Floors are rungs of a fixed ladder below the clearance, and a sweep stops above the rung that it started over. The
//! next sweep thus has the same floor, and no number of them takes a body deeper.

use super::advance::Progress;
use super::pieces::Pieces;
use super::relative_motion::{Band, Margins};
use crate::convex::{Convex, Core, Gap};
use crate::math::{Pool, Scratch, Vec3, max, min, triangle_normal, unit};
use crate::shape::{Class, Placed};

/// Further planes are not kept, which can only turn a slide into a hit.
const MOST_PLANES: usize = 8192;

/// The planes that a pair is lifted along, of those that it is least behind.
const MOST_LIFTS: usize = 3;

/// Normals with a smaller squared difference than this are one plane's.
const SAME_NORMAL: f64 = 1e-20;

/// In tolerances: the gap up to which pieces start in contact. It is wider than a hit's, so that a body that has slid
/// into a dip of rounding is still in contact.
pub(super) const RESTING: f64 = 3.0;
/// The distance between rungs.
const RUNG: f64 = 0.95;
/// How far above its rung a floor is.
const FINE: f64 = 1.0 / 32.0;

/// A contact that closes by more than this share of its speed presses, however slowly.
const PRESSING: f64 = 1e-3;

#[derive(Clone, Copy)]
struct StartPlane {
    normal: Vec3,
    floor: f64,
}

thread_local! {
    static PLANES: Pool<Vec<StartPlane>> = const { Pool::new(Vec::new()) };
}

/// What becomes of two pieces that touch.
pub(super) enum Verdict {
    /// They are ignored for so long.
    Ignored(f64),
    /// They collide. If they are sinking into a plane of the start, this is its normal.
    Hit(Option<Vec3>),
}

/// Advances two pieces through a band, from the time at which they touch.
pub(super) type Advance<'a> = &'a mut dyn FnMut(&Pieces, Band) -> Progress;

pub(super) struct InitialContacts {
    planes: Scratch<Vec<StartPlane>>,
    /// The plane that served last. Neighbouring pairs mostly need the same.
    latest: usize,
    margins: Margins,
    /// Both bodies have volume, so the faces of two triangles tell more than their own, ambiguous normal.
    trusts_faces: bool,
    /// Whether any two pieces touch at the start, parting or not.
    pub has_contact: bool,
}

impl InitialContacts {
    pub fn new(margins: Margins, bodies: &[Placed; 2], planar: bool) -> Self {
        let mut planes = Scratch::borrow(&PLANES);
        planes.clear();
        let is_flat = |body: &Placed| {
            let half = body.class.bounds().map_or(Vec3::INFINITY, |bounds| bounds.half);
            (if planar { half.truncate().min_element() } else { half.min_element() })
                <= margins.tolerance(0.0)
        };
        Self { planes, latest: 0, margins, trusts_faces: !bodies.iter().any(is_flat), has_contact: false }
    }

    /// Takes note of two pieces that touch at the start.
    pub fn note(&mut self, pieces: &Pieces) {
        self.has_contact = true;
        let posed = pieces.at(0.0);
        let (contact, gap) = own_plane(pieces, &posed, self.fine());
        let faces = self.face_planes(pieces, &posed, &contact);
        let has_face = faces.iter().any(Option::is_some);
        let own = if has_face { None } else { self.plane(pieces, &posed, &contact, contact.normal, gap) };
        for plane in faces.into_iter().chain([own]).flatten() {
            let is_same = |known: &StartPlane| known.normal.distance_squared(plane.normal) < SAME_NORMAL;
            match self.planes.iter().rposition(is_same) {
                Some(known) => self.planes[known].floor = min(self.planes[known].floor, plane.floor),
                None if self.planes.len() < MOST_PLANES => self.planes.push(plane),
                None => {}
            }
        }
    }

    /// Judges two pieces that touch at `time`.
    pub fn judge(&mut self, pieces: &Pieces, time: f64, left: f64, advance: Advance) -> Verdict {
        let (posed, fine) = (pieces.at(time), self.fine());
        let (mut longest, mut sinks_along) = (0.0, None);
        let mut lasts = |normal: Vec3, room: f64| {
            let step = if room > 0.0 { pieces.step(&posed, normal, room, time, left) } else { 0.0 };
            if step > longest && room > fine {
                (longest, sinks_along) = (step, Some(normal));
            }
            step >= left
        };
        let mut nearest = [(f64::NEG_INFINITY, 0); MOST_LIFTS];
        if let Some(gap_along) = pieces.gaps_along(&posed) {
            for number in (self.latest..self.planes.len()).chain(0..self.latest) {
                let StartPlane { normal, floor } = self.planes[number];
                let room = gap_along(normal) - floor;
                if lasts(normal, room) {
                    self.latest = number;
                    return Verdict::Ignored(f64::INFINITY);
                }
                if let Some(place) = nearest.iter().position(|&(known, _)| room > known) {
                    nearest[place..].rotate_right(1);
                    nearest[place] = (room, number);
                }
            }
        }
        if let Some(start) = self.own_start(pieces) {
            let (own, gap) = own_plane(pieces, &posed, fine);
            if lasts(own.normal, gap - start.floor) {
                return Verdict::Ignored(f64::INFINITY);
            }
        }
        // The gap is convex in a translation: what reaches its floor was closing all along.
        let mut step = if pieces.motion.is_straight() { 0.0 } else { longest };
        let clearance = self.margins.clearance;
        let band = Band { aim: clearance, touch: clearance + 2.0 * fine, accuracy: fine };
        for &(_, number) in nearest.iter().filter(|(room, _)| room.is_finite()) {
            let StartPlane { normal, floor } = self.planes[number];
            match advance(&pieces.lifted(normal * (clearance - floor)), band) {
                Progress::Clear => return Verdict::Ignored(f64::INFINITY),
                Progress::Contact(..) | Progress::Stalled(_) if pieces.motion.is_straight() => {}
                Progress::Contact(later, _) | Progress::Stalled(later) | Progress::Reached(later) => {
                    step = max(step, later - time);
                }
            }
        }
        if time + step > time { Verdict::Ignored(step) } else { Verdict::Hit(sinks_along) }
    }

    fn fine(&self) -> f64 {
        FINE * self.margins.tolerance(0.0)
    }

    /// The plane between two pieces, if they start in contact.
    fn own_start(&self, pieces: &Pieces) -> Option<StartPlane> {
        let posed = pieces.at(0.0);
        let (contact, gap) = own_plane(pieces, &posed, self.fine());
        let touches = contact.distance <= self.margins.clearance + RESTING * self.margins.tolerance(0.0);
        self.plane(pieces, &posed, &contact, contact.normal, gap).filter(|_| touches)
    }

    /// The plane of a contact, given the gap along `normal`, unless the contact presses into it.
    fn plane(
        &self,
        pieces: &Pieces,
        posed: &[Placed; 2],
        contact: &Gap,
        normal: Vec3,
        gap: f64,
    ) -> Option<StartPlane> {
        let (motion, margins) = (&pieces.motion, &self.margins);
        let arm = |side: usize| contact.point_a.distance(motion.pivot(side, 0.0)) + margins.size;
        let speed = motion.velocity.length()
            + (0..2).map(|side| motion.spins[side].length() * arm(side)).sum::<f64>();
        if -normal.dot(motion.velocity_at(contact.point_a, 0.0)) > PRESSING * speed {
            return None;
        }
        let apart = RUNG * margins.tolerance(0.0);
        let rung = margins.clearance
            - apart * (max(margins.clearance - contact.distance, 0.0) / apart).floor()
            - apart;
        // Pieces with no thickness would come out on the other side.
        let width = pieces.gaps_along(posed).map_or(f64::INFINITY, |along| -along(normal) - along(-normal));
        let floor = max(rung, -0.25 * width) + self.fine();
        Some(StartPlane { normal, floor: min(floor, max(gap, contact.lower) - margins.noise()) })
    }

    /// Those faces of two triangles that part them about as well as their contact's normal does.
    fn face_planes(&self, pieces: &Pieces, posed: &[Placed; 2], contact: &Gap) -> [Option<StartPlane>; 2] {
        let [Some(a), Some(b)] = posed.each_ref().map(|piece| face(piece, pieces.planar)) else {
            return [None; 2];
        };
        let Some(gap_along) = pieces.gaps_along(posed).filter(|_| self.trusts_faces) else {
            return [None; 2];
        };
        [a, b].map(|face| {
            let (front, back) = (gap_along(face), gap_along(-face));
            let (normal, gap) = if front > back { (face, front) } else { (-face, back) };
            let has_side = (front - back).abs() > self.margins.tolerance(0.0);
            self.plane(pieces, posed, contact, normal, gap).filter(|plane| has_side && gap > plane.floor)
        })
    }
}

/// The normal of a triangle, or in the plane that of a segment.
fn face(piece: &Placed, planar: bool) -> Option<Vec3> {
    let Class::Convex(&Convex { core: Core::Triangle([a, b, c]), .. }) = piece.class else { return None };
    let normal =
        if planar { unit(Vec3::Z.cross(b - a)).filter(|_| b == c) } else { triangle_normal(a, b, c) };
    Some(piece.pose.rotate(normal?))
}

/// The signed gap, and what its normal proves.
fn own_plane(pieces: &Pieces, posed: &[Placed; 2], accuracy: f64) -> (Gap, f64) {
    let gap = pieces.signed_gap(posed, accuracy);
    (gap, pieces.gaps_along(posed).map_or(gap.distance, |along| along(gap.normal)))
}
