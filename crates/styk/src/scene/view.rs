//! Queries of one body against the bodies of a scene.

use std::fmt;
use std::ops::ControlFlow::{self, Break, Continue};

use super::bounds::{aabb_of, query_error, with_rounding};
use super::broad_phase::Probe;
use super::pairs::check_distance;
use super::{BodyId, Scene};
use crate::error::Result;
use crate::{Body, Distance, Query};

/// Some of a scene's bodies, to query with a ray or a shape. [`Scene::view`] starts with all of them.
///
/// ```
/// use styk::{Pose, Scene, Shape};
///
/// let (mut scene, disc) = (Scene::new(), Shape::ball(1.0)?);
/// let a = scene.insert(disc.clone(), Pose::at([0.0, 0.0])?)?;
/// let b = scene.insert(disc, Pose::at([5.0, 0.0])?)?;
/// let nearest = scene.view().exclude(&[a]).nearest(scene.body(a)?);
/// assert_eq!(nearest.map(|(id, gap)| (id, gap.distance)), Some((b, 3.0)));
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct View<'a, const D: usize = 3> {
    pub(super) scene: &'a Scene<D>,
    mask: u32,
    except: &'a [BodyId],
    accepts: &'a (dyn Fn(BodyId) -> bool + Sync),
}

impl<const D: usize> Scene<D> {
    /// All the bodies, to narrow down with filters and then query.
    pub fn view(&self) -> View<'_, D> {
        View { scene: self, mask: u32::MAX, except: &[], accepts: &|_| true }
    }

    /// [`View::intersecting`] on all the bodies.
    pub fn intersecting<'b>(&self, body: impl Into<Body<'b, D>>) -> Vec<BodyId> {
        self.view().intersecting(body)
    }

    /// [`View::nearest`] on all the bodies.
    pub fn nearest<'b>(&self, body: impl Into<Body<'b, D>>) -> Option<(BodyId, Distance<D>)> {
        self.view().nearest(body)
    }
}

impl<'a, const D: usize> View<'a, D> {
    /// Only the bodies in a group of `mask`. It skips whole branches of the tree, and replaces an earlier mask.
    pub fn in_groups(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Without these few bodies. It replaces an earlier list.
    pub fn exclude(self, bodies: &'a [BodyId]) -> Self {
        Self { except: bodies, ..self }
    }

    /// Only the bodies that `accepts` is true of. It replaces an earlier test.
    pub fn matching(self, accepts: &'a (dyn Fn(BodyId) -> bool + Sync)) -> Self {
        Self { accepts, ..self }
    }

    /// Whether any of the bodies [`intersects`](crate::intersects) this one. It stops at the first.
    pub fn intersects<'b>(&self, body: impl Into<Body<'b, D>>) -> bool {
        self.any_within(body, 0.0) == Ok(true)
    }

    /// Whether any is [`within`](crate::within) `distance` of this one. It fails if that is negative or NaN.
    pub fn any_within<'b>(&self, body: impl Into<Body<'b, D>>, distance: f64) -> Result<bool> {
        let mut is_found = false;
        self.each_within(body.into(), check_distance("distance", distance)?, |_| {
            is_found = true;
            Break(())
        });
        Ok(is_found)
    }

    /// The bodies that this one [`intersects`](crate::intersects), sorted.
    pub fn intersecting<'b>(&self, body: impl Into<Body<'b, D>>) -> Vec<BodyId> {
        self.list_within(body.into(), 0.0)
    }

    /// The bodies [`within`](crate::within) `distance` of this one, sorted. It fails if that is negative or NaN.
    pub fn bodies_within<'b>(&self, body: impl Into<Body<'b, D>>, distance: f64) -> Result<Vec<BodyId>> {
        Ok(self.list_within(body.into(), check_distance("distance", distance)?))
    }

    /// The body at the least [`distance`](crate::distance) from this one, which is side a of the answer.
    ///
    /// Distances between convex shapes are signed, so the deepest overlap wins. Of equals, the lowest does.
    pub fn nearest<'b>(&self, body: impl Into<Body<'b, D>>) -> Option<(BodyId, Distance<D>)> {
        self.nearest_up_to(body.into(), f64::INFINITY)
    }

    /// [`Self::nearest`], if it is no farther than `distance`. It fails if that is negative or NaN.
    pub fn nearest_within<'b>(
        &self,
        body: impl Into<Body<'b, D>>,
        distance: f64,
    ) -> Result<Option<(BodyId, Distance<D>)>> {
        Ok(self.nearest_up_to(body.into(), check_distance("distance", distance)?))
    }

    fn nearest_up_to(&self, body: Body<D>, limit: f64) -> Option<(BodyId, Distance<D>)> {
        let mut nearest = Nearest::new(limit);
        self.search(&aabb_of(&body.0), limit, |id, other| {
            nearest.offer(id, body, other);
            Continue(nearest.limit)
        });
        nearest.best
    }

    pub(super) fn list_within(&self, body: Body<D>, distance: f64) -> Vec<BodyId> {
        let mut found = Vec::new();
        self.each_within(body, distance, |id| {
            found.push(id);
            Continue(())
        });
        found.sort_unstable();
        found
    }

    fn each_within(&self, body: Body<D>, distance: f64, mut visit: impl FnMut(BodyId) -> ControlFlow<()>) {
        self.search(&aabb_of(&body.0), distance, |id, other| {
            if crate::within(body, other, distance) == Ok(true) {
                visit(id)?;
            }
            Continue(distance)
        });
    }

    /// The bodies that pass the filters, in order.
    pub(super) fn bodies(self) -> impl Iterator<Item = (BodyId, Body<'a, D>)> {
        let tree = self.scene.tree();
        let passes = move |id: BodyId| tree.groups(id.index()).member_of & self.mask != 0 && self.admits(id);
        self.scene.iter().filter(move |&(id, _)| passes(id))
    }

    fn admits(&self, id: BodyId) -> bool {
        !self.except.contains(&id) && (self.accepts)(id)
    }

    /// Visits the bodies that pass the filters and that the probe may reach. `visit` gives the next limit.
    pub(super) fn search(
        &self,
        probe: &impl Probe<D>,
        mut limit: f64,
        mut visit: impl FnMut(BodyId, Body<D>) -> ControlFlow<(), f64>,
    ) {
        self.scene.tree().search(probe, self.mask, limit, &mut |index| {
            let id = self.scene.ids[index];
            if self.admits(id) {
                limit = visit(id, self.scene.body_at(index))?;
            }
            Continue(limit)
        });
    }
}

impl<const D: usize> fmt::Debug for View<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("View").field("mask", &self.mask).field("except", &self.except).finish_non_exhaustive()
    }
}

/// The least distance so far, with the lowest key of equals.
pub(super) struct Nearest<K, const D: usize> {
    pub best: Option<(K, Distance<D>)>,
    /// Nothing farther can win. It is never negative, as boxes do not bound depths.
    pub limit: f64,
}

impl<K: Ord + Copy, const D: usize> Nearest<K, D> {
    pub fn new(limit: f64) -> Self {
        Self { best: None, limit }
    }

    /// The query gives up only beyond its own error, so the order of offers cannot decide a near tie.
    pub fn offer(&mut self, key: K, a: Body<D>, b: Body<D>) {
        let beyond = with_rounding(self.limit) + query_error(a.0.class) + query_error(b.0.class);
        if let Ok(Some(found)) = Query::new().max_distance(beyond).distance(a, b)
            && found.distance <= self.limit
            && self.best.is_none_or(|(best_key, best)| (found.distance, key) < (best.distance, best_key))
        {
            (self.best, self.limit) = (Some((key, found)), found.distance.max(0.0));
        }
    }
}
