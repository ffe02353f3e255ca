//! What a contact is called, and when two are the same.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::Manifold;
use crate::convex::Feature;
use crate::math::{Vec3, lift, max_norm};
use crate::shape::{Class, Placed};

/// Names a contact from frame to frame.
///
/// Two ids are equal while the same features touch. They are also equal while a vertex or a ball slides over the
/// triangles of a mesh or the parts of a compound, though the fields on that side follow it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ContactId {
    /// The triangle of a mesh, the segment of a polyline or the part of a compound that holds `point_a`.
    pub part_a: Option<u32>,
    /// The same for `point_b`.
    pub part_b: Option<u32>,
    /// The feature of a at `point_a`.
    pub feature_a: Feature,
    /// The feature of b at `point_b`.
    pub feature_b: Feature,
    names: [Name; 2],
}

/// What tells one side of a contact from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Name {
    PartAndFeature,
    /// A mesh numbers its features throughout, and several triangles share one.
    Feature,
    /// The other side slides on this one, which has its normal nearest to this one of its six half axes.
    Facing(u8),
}

impl ContactId {
    #[inline]
    pub(super) const fn new(
        [part_a, part_b]: [Option<u32>; 2],
        [feature_a, feature_b]: [Feature; 2],
    ) -> Self {
        Self { part_a, part_b, feature_a, feature_b, names: [Name::PartAndFeature; 2] }
    }

    #[inline]
    pub(super) fn swap_sides(&mut self) {
        std::mem::swap(&mut self.part_a, &mut self.part_b);
        std::mem::swap(&mut self.feature_a, &mut self.feature_b);
        self.names.reverse();
    }

    /// Equal exactly where the ids are.
    #[inline(always)]
    fn key(&self) -> [(u64, u64); 2] {
        [
            side_key(self.names[0], self.part_a, self.feature_a),
            side_key(self.names[1], self.part_b, self.feature_b),
        ]
    }

    /// Equal where the ids are, and otherwise only by chance.
    #[inline(always)]
    pub(super) fn digest(&self) -> u64 {
        let [a, b] = self.key();
        let side = |(high, low): (u64, u64)| Feature::digest(high as u32, (low >> 32) as u32, low as u32);
        Self::digest_of([side(a), side(b)])
    }

    /// The same from those of its features, if it has no parts.
    #[inline(always)]
    pub(super) fn digest_of([a, b]: [u32; 2]) -> u64 {
        u64::from(a) << 32 | u64::from(b)
    }
}

/// It has no branch on the feature, which would be mispredicted.
#[inline(always)]
fn side_key(name: Name, part: Option<u32>, feature: Feature) -> (u64, u64) {
    let (Feature::Vertex(first) | Feature::Edge(first, _) | Feature::Face(first)) = feature;
    let second = if let Feature::Edge(_, to) = feature { to } else { 0 };
    let kind =
        u64::from(matches!(feature, Feature::Edge(..))) + 2 * u64::from(matches!(feature, Feature::Face(_)));
    let numbers = u64::from(first) << 32 | u64::from(second);
    match name {
        Name::PartAndFeature => (part.map_or(0, |part| u64::from(part) + 1) << 2 | kind, numbers),
        Name::Feature => (kind, numbers),
        Name::Facing(axis) => (3, axis.into()),
    }
}

impl PartialEq for ContactId {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for ContactId {}

impl Ord for ContactId {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.key().cmp(&other.key())
    }
}

impl PartialOrd for ContactId {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for ContactId {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}

/// Makes the ids of two bodies' contacts last while a vertex slides over many parts.
pub(super) fn make_lasting<const D: usize>(bodies: [&Placed; 2], manifolds: &mut [Manifold<D>]) {
    let is_mesh = |class: Class| class.surface().is_some() || matches!(class, Class::Grid(_));
    let name = |side: usize| if is_mesh(bodies[side].class) { Name::Feature } else { Name::PartAndFeature };
    let plain = [name(0), name(1)];
    let size =
        |side: usize| bodies[side].class.bounds().map_or(f64::INFINITY, |bounds| max_norm(bounds.half));
    // A bit for each digest that was seen, as in a Bloom filter.
    let (mut seen, mut may_have_twins) = ([0u64; 16], false);
    for manifold in manifolds.iter_mut() {
        let normal = lift(manifold.normal);
        let facings = [facing(bodies[0].pose.unrotate(normal)), facing(bodies[1].pose.unrotate(normal))];
        for contact in manifold.contacts_mut() {
            let id = &mut contact.id;
            let has_parts = [id.part_a.is_some(), id.part_b.is_some()];
            let is_vertex =
                [matches!(id.feature_a, Feature::Vertex(_)), matches!(id.feature_b, Feature::Vertex(_))];
            for (own, other) in [(0, 1), (1, 0)] {
                // Where two vertices meet, that of the smaller body is passing by.
                let is_ground = has_parts[own]
                    && is_vertex[other]
                    && (!is_vertex[own] || !has_parts[other] || size(own) > size(other));
                id.names[own] = if is_ground { facings[own] } else { plain[own] };
            }
            let hash = (id.digest().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize;
            may_have_twins |= seen[hash / 64] >> (hash % 64) & 1 == 1;
            seen[hash / 64] |= 1 << (hash % 64);
        }
    }
    if !may_have_twins {
        return;
    }
    // A vertex that touches in two places, as in a shallow valley, needs the full names.
    for at in 0..manifolds.len() {
        for point in 0..manifolds[at].contacts().len() {
            let (id, rest) = (manifolds[at].contacts()[point].id, &mut manifolds[at..]);
            let mut later = rest.iter().flat_map(Manifold::contacts).skip(point + 1);
            if id.names != plain && later.any(|it| it.id == id) {
                let twins = rest.iter_mut().flat_map(Manifold::contacts_mut).filter(|it| it.id == id);
                twins.for_each(|it| it.id.names = plain);
            }
        }
    }
}

/// The weights keep the borders off the slopes that people build.
#[inline]
fn facing(normal: Vec3) -> Name {
    let axis = (normal.abs() * Vec3::new(1.0, 1.07, 1.14)).max_position();
    Name::Facing(2 * axis as u8 + u8::from(normal[axis] < 0.0))
}
