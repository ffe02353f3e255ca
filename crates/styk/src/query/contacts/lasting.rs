//! A manifold that moves with its bodies, and hands its ids and impulses on to the next.

use std::fmt;
use std::mem::take;
use std::ops::Deref;

use super::ids::Key;
use super::{Contact, ContactId, Manifold};
use crate::math::{Isometry, Vec3, lift, lower};

/// Ids are from 1 to this.
const LAST_ID: u32 = (1 << 30) - 1;

/// Normals with a lesser cosine belong to different contacts.
const SAME_WAY: f64 = 0.9;

/// A point that has stayed this near its place on the rider, as a fraction of the rider's size, is the same.
const SAME_PLACE: f64 = 0.02;

/// With more points than this, a point is recognised only by its [`ContactId`]. Each is a bit of a word.
const MOST_TO_COMPARE: usize = u64::BITS as usize;

/// A [`Manifold`] with an identity, and room for a solver's impulses.
///
/// A point lasts while the same features touch, or while it stays in its place on the smaller body, as when it
/// slides from one triangle to the next. A manifold lasts while one of its points does, or while the same parts
/// touch along about the same normal.
#[derive(Clone, Copy)]
pub struct LastingManifold<const D: usize = 3> {
    manifold: Manifold<D>,
    id: u32,
    point_ids: [u32; 4],
    /// From the base to the rider, in the base's frame.
    normal: Vec3,
    anchors: [Anchor; 4],
    impulses: [[f64; D]; 4],
}

#[derive(Clone, Copy, Default)]
struct Anchor {
    /// The point of the rider's core, in its frame.
    place: Vec3,
    /// How far along the normal from the base's origin that point is when the bodies just touch there.
    height: f64,
}

/// The poses of the smaller body, the rider, and of its base.
pub(super) struct Seat<'p> {
    pub base: &'p Isometry,
    pub rider: &'p Isometry,
    /// Whether the rider is the first body.
    pub is_a: bool,
    /// By which the rider's core is grown.
    pub radius: f64,
}

impl Seat<'_> {
    /// A normal from a to b as one from the base to the rider.
    #[inline]
    fn to_rider<const D: usize>(&self, normal: [f64; D]) -> Vec3 {
        lift(normal) * if self.is_a { -1.0 } else { 1.0 }
    }
}

/// The id after the last that was `drawn`.
#[inline]
pub(super) fn draw(drawn: &mut u32) -> u32 {
    *drawn = *drawn % LAST_ID + 1;
    *drawn
}

impl<const D: usize> LastingManifold<D> {
    /// Tells the manifold from the others that its pair has, or had. It is from 1 to 2³⁰ − 1.
    #[inline]
    pub fn id(&self) -> u32 {
        self.id
    }

    /// The same for each of its [contacts](Manifold::contacts).
    #[inline]
    pub fn point_ids(&self) -> &[u32] {
        &self.point_ids[..self.contacts().len()]
    }

    /// What you stored for each of its contacts, in any frame that you like. A new contact has zeros.
    #[inline]
    pub fn impulses(&self) -> &[[f64; D]] {
        &self.impulses[..self.contacts().len()]
    }

    /// The same, to be written.
    #[inline]
    pub fn impulses_mut(&mut self) -> &mut [[f64; D]] {
        &mut self.impulses[..self.manifold.contacts().len()]
    }

    /// It has no ids yet, and no anchors.
    #[inline]
    fn new(manifold: &Manifold<D>) -> Self {
        let (anchors, impulses) = ([Anchor::default(); 4], [[0.0; D]; 4]);
        Self { manifold: *manifold, id: 0, point_ids: [0; 4], normal: Vec3::ZERO, anchors, impulses }
    }

    /// One of a single point, which is found anew in each frame.
    pub(super) fn single(manifold: Manifold<D>, [id, point_id]: [u32; 2]) -> Self {
        Self { id, point_ids: [point_id, 0, 0, 0], ..Self::new(&manifold) }
    }

    /// Whether a single point along this normal is still its own.
    #[inline(always)]
    pub(super) fn goes_on_as(&self, normal: [f64; D]) -> bool {
        self.contacts().len() == 1 && lift(self.manifold.normal).dot(lift(normal)) > SAME_WAY
    }

    #[inline(always)]
    pub(super) fn set_single(&mut self, contact: Contact<D>, normal: [f64; D]) {
        (self.manifold.contacts_mut()[0], self.manifold.normal) = (contact, normal);
    }

    /// Whether `fresh` has the same points, in the same order, along about the same normal.
    #[inline]
    fn is_like(&self, fresh: &Manifold<D>, seat: &Seat) -> bool {
        let (own, other) = (self.contacts(), fresh.contacts());
        own.len() == other.len()
            && own.iter().zip(other).all(|(own, other)| own.id == other.id)
            && seat.base.rotate_in::<D>(self.normal).dot(seat.to_rider(fresh.normal)) > SAME_WAY
    }

    /// Ties the normal to the base, and the points to the rider.
    #[inline]
    pub(super) fn anchor(&mut self, seat: &Seat) {
        let normal = seat.to_rider(self.manifold.normal);
        for (anchor, contact) in self.anchors.iter_mut().zip(self.manifold.contacts()) {
            let point = lift(if seat.is_a { contact.point_a } else { contact.point_b });
            let arm = point - seat.rider.translation + normal * seat.radius;
            let height =
                normal.dot(arm + (seat.rider.translation - seat.base.translation)) - contact.distance;
            *anchor = Anchor { place: seat.rider.unrotate_in::<D>(arm), height };
        }
        self.normal = seat.base.unrotate_in::<D>(normal);
    }

    /// From the base to the rider, in the base's frame.
    #[inline]
    pub(super) fn base_normal(&self) -> Vec3 {
        self.normal
    }

    /// Moves the normal with the base, and the points with the rider.
    #[inline(always)]
    pub(super) fn follow(&mut self, seat: &Seat) {
        let normal = seat.base.rotate_in::<D>(self.normal);
        let level = normal.dot(seat.rider.translation - seat.base.translation);
        let origin = seat.rider.translation - normal * seat.radius;
        self.manifold.normal = lower(if seat.is_a { -normal } else { normal });
        for (contact, anchor) in self.manifold.contacts_mut().iter_mut().zip(&self.anchors) {
            let arm = seat.rider.rotate_in::<D>(anchor.place);
            contact.distance = normal.dot(arm) + (level - anchor.height);
            let (own, other) = (lower(arm + origin), lower(arm + origin - normal * contact.distance));
            (contact.point_a, contact.point_b) = if seat.is_a { (own, other) } else { (other, own) };
        }
    }
}

impl<const D: usize> Deref for LastingManifold<D> {
    type Target = Manifold<D>;

    #[inline]
    fn deref(&self) -> &Manifold<D> {
        &self.manifold
    }
}

impl<const D: usize> PartialEq for LastingManifold<D> {
    fn eq(&self, other: &Self) -> bool {
        (self.id, self.point_ids(), self.impulses()) == (other.id, other.point_ids(), other.impulses())
            && self.manifold == other.manifold
    }
}

impl<const D: usize> fmt::Debug for LastingManifold<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LastingManifold")
            .field("id", &self.id)
            .field("manifold", &self.manifold)
            .field("point_ids", &self.point_ids())
            .field("impulses", &self.impulses())
            .finish()
    }
}

/// What the manifolds of the last frame leave. An id is set to 0 once it is taken.
#[derive(Default)]
pub(super) struct Heritage {
    points: Vec<OldPoint>,
    manifolds: Vec<OldManifold>,
}

struct OldPoint {
    name: Key,
    id: u32,
    manifold: usize,
    place: Vec3,
    impulse: Vec3,
}

struct OldManifold {
    id: u32,
    normal: Vec3,
    parts: [Option<u32>; 2],
}

impl Heritage {
    /// Puts the `fresh` manifolds in the place of the old. `size` is the rider's.
    pub fn replace<const D: usize>(
        &mut self,
        manifolds: &mut Vec<LastingManifold<D>>,
        fresh: &[Manifold<D>],
        seat: &Seat,
        size: f64,
        drawn: &mut u32,
    ) {
        if manifolds.len() == fresh.len()
            && manifolds.iter().zip(fresh).all(|(old, new)| old.is_like(new, seat))
        {
            for (old, new) in manifolds.iter_mut().zip(fresh) {
                old.manifold.copy_from(new);
                old.anchor(seat);
            }
            return;
        }
        self.take_from(manifolds);
        manifolds.truncate(fresh.len());
        for (old, new) in manifolds.iter_mut().zip(fresh) {
            old.manifold.copy_from(new);
            (old.id, old.point_ids, old.impulses) = (0, [0; 4], [[0.0; D]; 4]);
        }
        if manifolds.capacity() == 0 {
            manifolds.reserve_exact(fresh.len());
        }
        manifolds.extend(fresh[manifolds.len()..].iter().map(LastingManifold::new));
        for manifold in manifolds.iter_mut() {
            manifold.anchor(seat);
            self.hand_on(manifold, None);
        }
        let mut draw = |id: &mut u32| {
            if *id == 0 {
                *id = draw(drawn);
            }
        };
        for manifold in manifolds {
            if self.points.len() <= MOST_TO_COMPARE {
                self.hand_on(manifold, Some(SAME_PLACE * size));
                if manifold.id == 0 {
                    let (parts, normal) = (parts_of(manifold), manifold.normal);
                    let is_same = |old: &&mut OldManifold| {
                        old.id != 0 && old.parts == parts && old.normal.dot(normal) > SAME_WAY
                    };
                    manifold.id = self.manifolds.iter_mut().find(is_same).map_or(0, |old| take(&mut old.id));
                }
            }
            draw(&mut manifold.id);
            manifold.point_ids[..manifold.manifold.contacts().len()].iter_mut().for_each(&mut draw);
        }
    }

    fn take_from<const D: usize>(&mut self, manifolds: &[LastingManifold<D>]) {
        self.points.clear();
        self.manifolds.clear();
        for (manifold, old) in manifolds.iter().enumerate() {
            self.manifolds.push(OldManifold { id: old.id, normal: old.normal, parts: parts_of(old) });
            self.points.extend(old.contacts().iter().enumerate().map(|(at, contact)| OldPoint {
                name: contact.id.key(),
                id: old.point_ids[at],
                manifold,
                place: old.anchors[at].place,
                impulse: lift(old.impulses[at]),
            }));
        }
        if self.points.len() > MOST_TO_COMPARE {
            self.points.sort_unstable_by_key(|old| (old.name, old.id));
        }
    }

    /// Gives each point without an id the most similar old one: of its name, or else `within` this of its place.
    #[inline(always)]
    fn hand_on<const D: usize>(&mut self, new: &mut LastingManifold<D>, within: Option<f64>) {
        for (at, contact) in new.manifold.contacts().iter().enumerate() {
            if new.point_ids[at] != 0 {
                continue;
            }
            let (mut among, name, place) = (0..self.points.len(), contact.id.key(), new.anchors[at].place);
            if among.len() > MOST_TO_COMPARE {
                let start = self.points.partition_point(|old| old.name < name);
                among = start..among.end.min(start + MOST_TO_COMPARE);
            }
            // A mask, since a branch on each point would be mispredicted.
            let (points, mut alike) = (&mut self.points[among], 0u64);
            for (bit, old) in points.iter().enumerate() {
                let is_same = match within {
                    None => (old.name.0 ^ name.0) | (old.name.1 ^ name.1) == 0,
                    Some(within) => old.place.distance_squared(place) <= within * within,
                };
                alike |= u64::from(is_same & (old.id != 0)) << bit;
            }
            let (mut best, mut highest) = (None, SAME_WAY);
            while alike != 0 {
                let old = alike.trailing_zeros() as usize;
                alike &= alike - 1;
                let cosine = self.manifolds[points[old].manifold].normal.dot(new.normal);
                if cosine > highest {
                    (best, highest) = (Some(old), cosine);
                }
            }
            if let Some(old) = best.map(|best| &mut points[best]) {
                (new.point_ids[at], new.impulses[at]) = (take(&mut old.id), lower(old.impulse));
                if new.id == 0 {
                    new.id = take(&mut self.manifolds[old.manifold].id);
                }
            }
        }
    }
}

fn parts_of<const D: usize>(manifold: &Manifold<D>) -> [Option<u32>; 2] {
    let ContactId { part_a, part_b, .. } = manifold.contacts()[0].id;
    [part_a, part_b]
}
