//! styk's manifolds written into parry's, so that each point keeps the solver's data.

use std::cell::RefCell;
use std::sync::LazyLock;

use styk::{Contact, ContactCache, Feature, Manifold, Query};

use super::parry::math::{Pose, Real, Vector};
use super::parry::query::{
    ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher, PersistentQueryDispatcher,
    TrackedContact, TypedWorkspaceData, WorkspaceData,
};
use super::parry::shape::{Ball, Compound, PackedFeatureId, Shape, SharedShape};
use super::patch::Patch;
use super::twin::{Twin, narrowed, widened};
use crate::hulls::Hulls;

/// The accuracy, as a fraction of the smaller body's size and of the prediction distance; the lesser counts.
/// Rapier's default slop is a quarter of that distance.
const OF_SIZE: f64 = 1e-3;
const OF_PREDICTION: f64 = 0.02;

/// A point of a convex pair whose features have changed is still the same if it is this near, as a fraction of the size.
const SAME_PLACE: f64 = 0.02;

/// Rapier keeps a manifold while a tilted face settles, so the four points must span all of it, and not only its lower
/// side. They are chosen as if gaps within this fraction of the size were closed.
const TOUCHING: f64 = 0.02;

/// Two shapes, with the pose of the second in the frame of the first.
pub(super) struct Pair<'a> {
    pub shapes: [&'a dyn Shape; 2],
    pub pose: &'a Pose,
    pub prediction: Real,
    pub hulls: &'a Hulls,
}

/// What a pair with parts keeps.
#[derive(Clone, Default)]
pub(super) struct Workspace {
    patches: [Option<Patch>; 2],
    cache: ContactCache,
    /// That of each of parry's manifolds.
    ids: Vec<u32>,
}

thread_local! {
    static FRESH: RefCell<Vec<Manifold>> = const { RefCell::new(Vec::new()) };
}

impl Pair<'_> {
    /// It keeps nothing but parry's manifold, since a pair with a workspace makes Rapier rebuild its solver's graph.
    pub fn convex<M, C: Default + Copy>(&self, manifold: &mut ContactManifold<M, C>) -> Option<()> {
        let (a, b) = (Twin::new(self.shapes[0], self.hulls)?, Twin::new(self.shapes[1], self.hulls)?);
        let size = a.size().min(b.size());
        FRESH.with_borrow_mut(|fresh| {
            let bodies = [&a.at_origin()?, &b.at(self.pose)?];
            let before = Some((widened(manifold.local_n1), manifold.points.len())).filter(|it| it.1 > 0);
            self.query(size).contacts_for_solver(bodies, TOUCHING * size, before, fresh).ok()?;
            let Some(found) = fresh.first() else {
                manifold.points.clear();
                return Some(());
            };
            let ids = |_, Contact { id, .. }: &Contact| [id.feature_a, id.feature_b].map(packed);
            self.write((found.normal, found.contacts()), manifold, ids, (SAME_PLACE * size) as Real);
            Some(())
        })
    }

    pub fn with_parts<M: Default, C: Default + Copy>(
        &self,
        manifolds: &mut Vec<ContactManifold<M, C>>,
        Workspace { patches: [own, other], cache, ids }: &mut Workspace,
    ) -> Option<()> {
        let [a, b] = self.shapes;
        Patch::renew(own, a, (b, self.pose), self.prediction, self.hulls)?;
        Patch::renew(other, b, (a, &self.pose.inverse()), self.prediction, self.hulls)?;
        let (own, other) = (own.as_ref()?, other.as_ref()?);
        if let (Some(own), Some(other)) = (&own.twin, &other.twin) {
            let query = self.query(own.size().min(other.size()));
            query.update_contacts(own.at_origin()?, other.at(self.pose)?, cache).ok()?;
        } else {
            cache.clear();
        }
        if manifolds.len() != ids.len() {
            // They are not from this workspace.
            manifolds.clear();
            ids.clear();
        }
        for (at, found) in cache.manifolds().iter().enumerate() {
            let old =
                ids[at..].iter().position(|&id| id == found.id()).map(|ahead| at + ahead).unwrap_or_else(
                    || {
                        ids.push(found.id());
                        manifolds.push(ContactManifold::new());
                        ids.len() - 1
                    },
                );
            ids.swap(at, old);
            manifolds.swap(at, old);
            let manifold = &mut manifolds[at];
            self.write(
                (found.normal, found.contacts()),
                manifold,
                |point, _| [PackedFeatureId::vertex(found.point_ids()[point]); 2],
                0.0,
            );
            let (id, first) = (found.contacts()[0].id, manifold.points[0]);
            manifold.subshape1 =
                own.subshape(a, id.part_a, |depth| first.local_p1 - manifold.local_n1 * depth);
            manifold.subshape2 =
                other.subshape(b, id.part_b, |depth| first.local_p2 - manifold.local_n2 * depth);
        }
        ids.truncate(cache.manifolds().len());
        manifolds.truncate(ids.len());
        Some(())
    }

    fn query(&self, size: f64) -> Query<'static> {
        let prediction = f64::from(self.prediction);
        let (query, accuracy) =
            (Query::new().max_distance(prediction), (OF_SIZE * size).min(OF_PREDICTION * prediction));
        if accuracy > 0.0 { query.accuracy(accuracy) } else { query }
    }

    /// A point takes the data of the old one with its ids, or else of one that is nearer than `within`.
    fn write<M, C: Default + Copy>(
        &self,
        (normal, contacts): ([f64; 3], &[Contact]),
        manifold: &mut ContactManifold<M, C>,
        ids: impl Fn(usize, &Contact) -> [PackedFeatureId; 2],
        within: Real,
    ) {
        let mut old: [_; 4] = std::array::from_fn(|at| manifold.points.get(at).copied());
        manifold.local_n1 = narrowed(normal);
        manifold.local_n2 = self.pose.rotation.inverse() * -manifold.local_n1;
        manifold.points.clear();
        let mut is_matched = [false; 4];
        for (at, contact) in contacts.iter().enumerate() {
            let ([a, b], on_b) =
                (ids(at, contact), self.pose.inverse_transform_point(narrowed(contact.point_b)));
            let mut point =
                TrackedContact::new(narrowed(contact.point_a), on_b, a, b, contact.distance as Real);
            if let Some(same) =
                old.iter_mut().find_map(|old| old.take_if(|old| (old.fid1, old.fid2) == (a, b)))
            {
                (point.data, is_matched[at]) = (same.data, true);
            }
            manifold.points.push(point);
        }
        for (point, _) in manifold.points.iter_mut().zip(is_matched).filter(|it| !it.1) {
            let is_near =
                |old: &mut TrackedContact<C>| old.local_p1.distance_squared(point.local_p1) < within * within;
            if let Some(near) = old.iter_mut().find_map(|old| old.take_if(is_near)) {
                point.data = near.data;
            }
        }
    }
}

/// In 30 bits. Only a hull of over 32,768 vertices has edges that share a number.
fn packed(feature: Feature) -> PackedFeatureId {
    const CODE: u32 = (1 << 30) - 1;
    match feature {
        Feature::Vertex(vertex) => PackedFeatureId::vertex(vertex & CODE),
        Feature::Edge(from, to) => PackedFeatureId::edge((from << 15 ^ to) & CODE),
        Feature::Face(face) => PackedFeatureId::face(face & CODE),
    }
}

impl WorkspaceData for Workspace {
    /// A snapshot with a custom workspace cannot be read, so it is saved as an empty one of parry's.
    fn as_typed_workspace_data(&self) -> TypedWorkspaceData<'_> {
        static EMPTY: LazyLock<Option<ContactManifoldsWorkspace>> = LazyLock::new(|| {
            let compound = Compound::new(vec![(Pose::IDENTITY, SharedShape::ball(1.0))]);
            let (afar, mut workspace) = (Pose::from_translation(Vector::splat(9.0)), None);
            let manifolds = &mut Vec::<ContactManifold<(), ()>>::new();
            DefaultQueryDispatcher
                .contact_manifolds(&afar, &compound, &Ball::new(1.0), 0.0, manifolds, &mut workspace)
                .ok()?;
            workspace
        });
        EMPTY.as_ref().map_or(TypedWorkspaceData::Custom, |empty| empty.0.as_typed_workspace_data())
    }

    fn clone_dyn(&self) -> Box<dyn WorkspaceData> {
        Box::new(self.clone())
    }
}
