//! What a contact query answers.

use std::fmt;

use super::ContactId;
use crate::convex::{ContactPoint, Feature};
use crate::math::{Isometry, Vec3, lower, prefetch};

/// One point of a [`Manifold`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact<const D: usize = 3> {
    /// The point of a, in the world.
    pub point_a: [f64; D],
    /// The point of b: `point_a + distance × normal`.
    pub point_b: [f64; D],
    /// The gap along the manifold's normal. Where the bodies overlap it is minus the depth.
    pub distance: f64,
    /// What touches what.
    pub id: ContactId,
}

impl<const D: usize> Contact<D> {
    /// Of a point in the world. `parts` take the place of its triangle.
    #[inline(always)]
    pub(super) fn new(touch: &ContactPoint, normal: Vec3, parts: [Option<u32>; 2]) -> Self {
        let &ContactPoint { point, distance, features, triangle } = touch;
        let id = ContactId::new([parts[0].or(triangle), parts[1]], features);
        Self {
            point_a: lower(point),
            point_b: lower(point + normal * distance),
            distance: distance + 0.0,
            id,
        }
    }

    #[inline(always)]
    pub(super) fn swap_sides(&mut self) {
        std::mem::swap(&mut self.point_a, &mut self.point_b);
        self.id.swap_sides();
    }
}

/// From one to four contacts, or in 2D two, that share a normal.
#[derive(Clone, Copy)]
#[repr(C)] // The contacts that are seldom in use come last.
pub struct Manifold<const D: usize = 3> {
    /// The unit direction from a to b. Moving b along it increases every distance.
    pub normal: [f64; D],
    len: usize,
    contacts: [Contact<D>; 4],
}

impl<const D: usize> Manifold<D> {
    /// The contacts. There is at least one.
    #[inline]
    pub fn contacts(&self) -> &[Contact<D>] {
        &self.contacts[..self.len]
    }

    #[inline]
    pub(super) fn contacts_mut(&mut self) -> &mut [Contact<D>] {
        &mut self.contacts[..self.len]
    }

    /// The contact with the least distance.
    #[inline]
    pub fn deepest(&self) -> &Contact<D> {
        let deeper = |best: &'_ Contact<D>, other: &'_ Contact<D>| other.distance < best.distance;
        self.contacts()
            .iter()
            .fold(&self.contacts[0], |best, other| if deeper(best, other) { other } else { best })
    }

    /// Starts to load the normal and two contacts.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        prefetch(&self.normal);
        self.contacts.first_chunk::<2>().into_iter().for_each(prefetch);
    }

    pub(super) fn single(contact: Contact<D>, normal: [f64; D]) -> Self {
        Self { normal, contacts: [contact; 4], len: 1 }
    }

    /// `None` without a point. `parts` take the place of the points' triangles.
    #[inline]
    pub(super) fn new(
        points: &[ContactPoint],
        normal: Vec3,
        pose: &Isometry,
        parts: [Option<u32>; 2],
    ) -> Option<Self> {
        let mut manifold = Self::BLANK;
        manifold.fill(points, pose.rotate_in::<D>(normal), Some(pose), parts);
        Some(manifold).filter(|it| it.len > 0)
    }

    /// Adds [`Self::new`] to a list, where it is written in place.
    #[inline]
    pub(super) fn push_to(
        list: &mut Vec<Self>,
        points: &[ContactPoint],
        normal: Vec3,
        pose: &Isometry,
        parts: [Option<u32>; 2],
    ) {
        if !points.is_empty() {
            let at = list.len();
            list.extend_from_slice(&[Self::BLANK]);
            list[at].fill(points, pose.rotate_in::<D>(normal), Some(pose), parts);
        }
    }

    pub(super) const BLANK: Self = {
        let id = ContactId::new([None; 2], [Feature::Vertex(0); 2]);
        let contact = Contact { point_a: [0.0; D], point_b: [0.0; D], distance: 0.0, id };
        Self { normal: [0.0; D], contacts: [contact; 4], len: 0 }
    };

    /// The normal is in the world, and so are the points if they have no `pose`.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        points: &[ContactPoint],
        normal: Vec3,
        pose: Option<&Isometry>,
        parts: [Option<u32>; 2],
    ) {
        debug_assert!(points.len() <= 4, "the points were not reduced");
        for (contact, it) in self.contacts.iter_mut().zip(points) {
            let point = pose.map_or(it.point, |pose| pose.rotate_in::<D>(it.point) + pose.translation);
            *contact = Contact::new(&ContactPoint { point, ..*it }, normal, parts);
        }
        (self.normal, self.len) = (lower(normal), points.len().min(4));
    }

    /// Gives all four places for contacts, of which the first `len` are then in use.
    #[inline(always)]
    pub(super) fn resize(&mut self, normal: [f64; D], len: usize) -> &mut [Contact<D>; 4] {
        (self.normal, self.len) = (normal, len.min(4));
        &mut self.contacts
    }

    /// Copies only the contacts that are in use.
    #[inline]
    pub(super) fn copy_from(&mut self, other: &Self) {
        (self.normal, self.len) = (other.normal, other.len);
        for at in 0..4 {
            if at < other.len {
                self.contacts[at] = other.contacts[at];
            }
        }
    }

    #[inline]
    pub(super) fn swap_sides(&mut self) {
        self.normal.iter_mut().for_each(|x| *x = 0.0 - *x);
        self.contacts_mut().iter_mut().for_each(Contact::swap_sides);
    }

    pub(super) fn rename_b(&mut self, rename: impl Fn(Feature) -> Feature) {
        self.contacts.iter_mut().for_each(|contact| contact.id.feature_b = rename(contact.id.feature_b));
    }
}

impl<const D: usize> PartialEq for Manifold<D> {
    fn eq(&self, other: &Self) -> bool {
        self.normal == other.normal && self.contacts() == other.contacts()
    }
}

impl<const D: usize> fmt::Debug for Manifold<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Manifold").field("normal", &self.normal).field("contacts", &self.contacts()).finish()
    }
}
