//! Parry's two traits: which pairs go to styk, and which stay with parry.

use super::manifolds::{Pair, Workspace};
use super::parry::math::{Pose, Real, Vector};
use super::parry::query::details::NormalConstraints;
use super::parry::query::{
    ClosestPoints, Contact, ContactManifold, ContactManifoldsWorkspace, DefaultQueryDispatcher,
    NonlinearRigidMotion, PersistentQueryDispatcher, QueryDispatcher, ShapeCastHit, ShapeCastOptions,
    ShapeDistance, ShapeIntersection, Unsupported,
};
use super::parry::shape::Shape;
use super::patch::has_parts;
use crate::Dispatcher;

impl<M: Default + Clone + Send + Sync, C: Default + Copy + Send + Sync> PersistentQueryDispatcher<M, C>
    for Dispatcher
{
    fn contact_manifolds(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        prediction: Real,
        manifolds: &mut Vec<ContactManifold<M, C>>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let pair = Pair { shapes: [a, b], pose, prediction, hulls: &self.hulls };
        let is_known =
            |shape: &dyn Shape| shape.is_convex() || shape.as_halfspace().is_some() || has_parts(shape);
        // Rapier looks again at the number of a pair's manifolds only if it has a workspace.
        let found = if !is_known(a) || !is_known(b) {
            None
        } else if has_parts(a) || has_parts(b) || manifolds.len() > 1 || workspace.is_some() {
            match workspace.as_mut().and_then(|kept| kept.0.downcast_mut()) {
                Some(kept) => pair.with_parts(manifolds, kept),
                None => {
                    let mut new = Workspace::default();
                    pair.with_parts(manifolds, &mut new).map(|()| *workspace = Some(new.into()))
                }
            }
        } else {
            manifolds.resize_with(1, ContactManifold::new);
            // It may be left from a shape with parts.
            manifolds[0].subshape_poses = None;
            pair.convex(&mut manifolds[0])
        };
        found.map_or_else(
            || DefaultQueryDispatcher.contact_manifolds(pose, a, b, prediction, manifolds, workspace),
            Ok,
        )
    }

    fn contact_manifold_convex_convex(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        limits_a: Option<&dyn NormalConstraints>,
        limits_b: Option<&dyn NormalConstraints>,
        prediction: Real,
        manifold: &mut ContactManifold<M, C>,
    ) -> Result<(), Unsupported> {
        let pair = Pair { shapes: [a, b], pose, prediction, hulls: &self.hulls };
        if limits_a.is_none() && limits_b.is_none() && pair.convex(manifold).is_some() {
            return Ok(());
        }
        DefaultQueryDispatcher
            .contact_manifold_convex_convex(pose, a, b, limits_a, limits_b, prediction, manifold)
    }
}

macro_rules! left_to_parry {
    ($($name:ident($($argument:ident: $type:ty),*) -> $answer:ty;)*) => {$(
        fn $name(&self, $($argument: $type),*) -> Result<$answer, Unsupported> {
            DefaultQueryDispatcher.$name($($argument),*)
        }
    )*};
}

impl QueryDispatcher for Dispatcher {
    left_to_parry! {
        intersection_test(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeIntersection;
        distance(pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> ShapeDistance;
        contact(pose: &Pose, a: &dyn Shape, b: &dyn Shape, prediction: Real) -> Option<Contact>;
        closest_points(pose: &Pose, a: &dyn Shape, b: &dyn Shape, limit: Real) -> ClosestPoints;
        cast_shapes(pose: &Pose, velocity: Vector, a: &dyn Shape, b: &dyn Shape, options: ShapeCastOptions)
            -> Option<ShapeCastHit>;
        cast_shapes_nonlinear(
            motion_a: &NonlinearRigidMotion, a: &dyn Shape, motion_b: &NonlinearRigidMotion, b: &dyn Shape,
            start: Real, end: Real, stop_at_penetration: bool
        ) -> Option<ShapeCastHit>;
    }
}
