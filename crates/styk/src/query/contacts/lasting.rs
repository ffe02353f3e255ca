//! A manifold that moves with its bodies.

mod heritage;

use std::fmt;
use std::ops::Deref;

pub(super) use heritage::Heritage;

use heritage::{OldPoint, SAME_PLACE};

use super::{Contact, ContactId, Manifold};
use crate::convex::{ContactPoint, Footprint};
use crate::math::simd::*;
use crate::math::{Isometry, Vec3, lift, lower, prefetch};

/// Ids are from 1 to this.
const LAST_ID: u32 = (1 << 30) - 1;

/// A bit that the name of every point has.
const NAMED: u64 = 1 << 63;

/// Normals with a lesser cosine belong to different contacts.
const SAME_WAY: f64 = 0.9;

/// A [`Manifold`] with an identity, and room for a solver's impulses.
///
/// A point lasts while the same features touch, or while it stays in its place on the smaller body, as when it
/// slides from one triangle to the next. A manifold lasts while one of its points does, or while the same parts
/// touch along about the same normal.
#[derive(Clone, Copy)]
#[repr(C)] // What every update reads comes first.
pub struct LastingManifold<const D: usize = 3> {
    ties: Ties,
    manifold: Manifold<D>,
    id: u32,
    /// Zero past the last contact.
    point_ids: [u32; 4],
    impulses: [[f64; D]; 4],
}

/// What a manifold is known by, and moves by.
#[derive(Clone, Copy, Default)]
struct Ties {
    /// From the base to the rider, in the base's frame.
    normal: Vec3,
    anchors: [Anchor; 4],
    /// The digests of the contacts' ids, and then zeros.
    names: [u64; 4],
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
    fn to_rider(&self, normal: Vec3) -> Vec3 {
        normal * if self.is_a { -1.0 } else { 1.0 }
    }
}

/// The reduced points of two convex bodies, in the frame `pose` of the first, or of the second if they were `swapped`.
pub(super) struct Fresh<'p> {
    pub points: &'p [ContactPoint],
    pub normal: Vec3,
    /// `None` for the world.
    pub pose: Option<&'p Isometry>,
    pub swapped: bool,
}

/// The digests of up to four ids, and then zeros.
#[inline(always)]
fn names_of(ids: impl Iterator<Item = ContactId>) -> [u64; 4] {
    let mut names = [0; 4];
    for (name, id) in names.iter_mut().zip(ids) {
        *name = id.digest() | NAMED;
    }
    names
}

/// The id after the last that was `drawn`.
#[inline]
pub(super) fn draw(drawn: &mut u32) -> u32 {
    *drawn = if *drawn < LAST_ID { *drawn + 1 } else { 1 };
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

    /// It has no ids yet, and no ties.
    #[inline]
    pub(super) fn new(manifold: &Manifold<D>) -> Self {
        Self { ties: Ties::default(), manifold: *manifold, id: 0, point_ids: [0; 4], impulses: [[0.0; D]; 4] }
    }

    /// Starts to load what an update is likely to read.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.ties);
        self.manifold.prefetch();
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

    /// Whether a manifold with these names has the same points in the same order, along about the same normal.
    #[inline(always)]
    fn is_like(&self, names: &[u64; 4], normal: Vec3, seat: &Seat) -> bool {
        let differences = (0..2 * D - 2).fold(0, |all, at| all | names[at] ^ self.ties.names[at]);
        (differences == 0)
            & (seat.base.rotate_in::<D>(self.ties.normal).dot(seat.to_rider(normal)) > SAME_WAY)
    }

    /// Makes this the next manifold of two convex bodies. `size` is the rider's.
    #[inline(always)]
    pub(super) fn become_next(&mut self, fresh: Fresh, seat: &Seat, size: f64, drawn: &mut u32) {
        let id = |it: &ContactPoint| {
            let [a, b] = it.features;
            ContactId::new([None; 2], if fresh.swapped { [b, a] } else { [a, b] })
        };
        let names = names_of(fresh.points.iter().map(id));
        let own = fresh.pose.map_or(fresh.normal, |pose| pose.rotate_in::<D>(fresh.normal));
        let normal = own * if fresh.swapped { -1.0 } else { 1.0 };
        let mut old = None;
        if !self.is_like(&names, normal, seat) {
            old = Some(self.ties);
        }
        self.manifold.fill(fresh.points, own, fresh.pose, [None; 2]);
        if fresh.swapped {
            self.manifold.swap_sides();
        }
        self.anchor(seat);
        if let Some(old) = &old {
            self.ties.names = names;
            self.inherit_from_itself(old, true, size, drawn);
        }
    }

    /// The same for a footprint in the frame `pose`, which came from the same two shapes as the points that it has.
    #[inline(always)]
    pub(super) fn become_footprint<S: Simd>(
        &mut self,
        simd: S,
        (found, pose, swapped): (&Footprint, &Isometry, bool),
        seat: &Seat,
        size: f64,
        drawn: &mut u32,
    ) {
        let axes = |pose: &Isometry| {
            let turn = &pose.rotation;
            [splat(simd, turn.x_axis), splat(simd, turn.y_axis), splat(simd, turn.z_axis)]
        };
        let (normal, distances) = (pose.rotate(found.normal), f64x4::simd_from(simd, found.distances) + 0.0);
        // No sum with the origin is -0.
        let first = found.points.load(simd).combine(&axes(pose)) + splat(simd, pose.translation + 0.0);
        let second = first + splat(simd, normal) * distances;
        let (on_a, on_b, normal) = if swapped { (second, first, -normal) } else { (first, second, normal) };
        let (mut names, sides) = ([0; 4], if swapped { [4, 0] } else { [0, 4] });
        for at in 0..4 {
            let name =
                ContactId::digest_of([found.digests[sides[0] + at], found.digests[sides[1] + at]]) | NAMED;
            names[at] = if at < found.len { name } else { 0 };
        }
        let mut old = None;
        if !self.is_like(&names, normal, seat) {
            old = Some(self.ties);
        }

        let up = seat.to_rider(normal);
        let arms =
            if seat.is_a { on_a } else { on_b } - splat(simd, seat.rider.translation - up * seat.radius);
        let heights =
            arms.dot(splat(simd, up)) + up.dot(seat.rider.translation - seat.base.translation) - distances;
        let [on_a, on_b, places] =
            [Quad::store(on_a), Quad::store(on_b), Quad::store(arms.along(&axes(seat.rider)))];
        let contacts = self.manifold.resize(lower(normal), found.len);
        let coordinates = |point: Vec3| std::array::from_fn(|axis| point[axis]);
        for at in 0..4 {
            let contact = &mut contacts[at];
            (contact.point_a, contact.point_b) = (coordinates(on_a.get(at)), coordinates(on_b.get(at)));
            contact.distance = distances[at];
            self.ties.anchors[at] = Anchor { place: places.get(at), height: heights[at] };
        }
        self.ties.normal = seat.base.unrotate(up);
        if let Some(old) = &old {
            for at in 0..4 {
                let [a, b] = found.features(at);
                contacts[at].id = ContactId::new([None; 2], if swapped { [b, a] } else { [a, b] });
            }
            self.ties.names = names;
            self.inherit_from_itself(old, true, size, drawn);
        }
    }

    /// What a [`Heritage`] does, for one manifold. The old points are bits of a word, which spares most branches.
    #[inline(never)]
    fn inherit_from_itself(&mut self, old: &Ties, has_same_parts: bool, size: f64, drawn: &mut u32) {
        const NONE: usize = 4;
        let (most, len) = (2 * D - 2, self.contacts().len());
        let ([a, b, c, d], [i, j, k, l]) = (self.point_ids, self.impulses);
        let (ids, impulses) = ([a, b, c, d, 0], [i, j, k, l, [0.0; D]]);
        let goes_on = self.id != 0 && old.normal.dot(self.ties.normal) > SAME_WAY;
        let (mut left, mut sources) = (0, [NONE; 4]);
        for at in 0..most {
            left |= u32::from(goes_on & (ids[at] != 0)) << at;
        }
        let all = left;
        let take = |left: &mut u32, alike: u32| {
            let source = (alike & *left | 1 << NONE).trailing_zeros();
            *left &= !(1 << source);
            source as usize
        };
        let mut nameless = 0;
        for at in 0..most {
            let mut alike = 0;
            for own in 0..most {
                alike |= u32::from(old.names[own] == self.ties.names[at]) << own;
            }
            sources[at] = take(&mut left, alike);
            nameless |= u32::from((sources[at] == NONE) & (at < len)) << at;
            (self.point_ids[at], self.impulses[at]) =
                (ids[sources[at].min(NONE)], impulses[sources[at].min(NONE)]);
        }
        let within = SAME_PLACE * size;
        for at in LaneSet(nameless) {
            let (at, mut alike) = (at % 4, 0);
            for own in 0..most {
                let squared = old.anchors[own].place.distance_squared(self.ties.anchors[at].place);
                alike |= u32::from(squared <= within * within) << own;
            }
            let source = take(&mut left, alike).min(NONE);
            self.point_ids[at] = if source == NONE { draw(drawn) } else { ids[source] };
            self.impulses[at] = impulses[source];
        }
        if !(goes_on & (has_same_parts | (left != all))) {
            self.id = draw(drawn);
        }
    }

    #[inline(always)]
    fn old_point(&self, at: usize, manifold: u32) -> OldPoint {
        let (name, place) = (self.ties.names[at], self.ties.anchors[at].place);
        OldPoint { name, id: self.point_ids[at], manifold, place, impulse: lift(self.impulses[at]) }
    }

    #[inline(always)]
    fn forget_ids(&mut self) {
        (self.id, self.point_ids, self.impulses) = (0, [0; 4], [[0.0; D]; 4]);
    }

    /// Gives a manifold that has none its ties.
    #[inline(never)]
    pub(super) fn tie(&mut self, seat: &Seat) {
        self.ties.names = names_of(self.contacts().iter().map(|it| it.id));
        self.anchor(seat);
    }

    /// Ties the normal to the base, and the points to the rider.
    #[inline(always)]
    fn anchor(&mut self, seat: &Seat) {
        let normal = seat.to_rider(lift(self.manifold.normal));
        for (anchor, contact) in self.ties.anchors.iter_mut().zip(self.manifold.contacts()) {
            let point = lift(if seat.is_a { contact.point_a } else { contact.point_b });
            let arm = point - seat.rider.translation + normal * seat.radius;
            let height =
                normal.dot(arm + (seat.rider.translation - seat.base.translation)) - contact.distance;
            *anchor = Anchor { place: seat.rider.unrotate_in::<D>(arm), height };
        }
        self.ties.normal = seat.base.unrotate_in::<D>(normal);
    }

    /// From the base to the rider, in the base's frame.
    #[inline]
    pub(super) fn base_normal(&self) -> Vec3 {
        self.ties.normal
    }

    /// Moves the normal with the base, and the points with the rider.
    #[inline(always)]
    pub(super) fn follow(&mut self, seat: &Seat) {
        let normal = seat.base.rotate_in::<D>(self.ties.normal);
        let level = normal.dot(seat.rider.translation - seat.base.translation);
        let origin = seat.rider.translation - normal * seat.radius + 0.0;
        self.manifold.normal = lower(if seat.is_a { -normal } else { normal });
        for (contact, anchor) in self.manifold.contacts_mut().iter_mut().zip(&self.ties.anchors) {
            let arm = seat.rider.rotate_in::<D>(anchor.place);
            contact.distance = normal.dot(arm) + (level - anchor.height);
            // No sum with the origin is -0.
            let coordinates = |point: Vec3| std::array::from_fn(|axis| point[axis]);
            let (own, other) =
                (coordinates(arm + origin), coordinates(arm + origin - normal * contact.distance));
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
