//! Rays against the bodies of a scene.

use std::ops::ControlFlow::Continue;

use super::broad_phase::{Probe, entry_time};
use super::{BodyId, Scene, View};
use crate::math::{Aabb, max_norm, rounding};
use crate::{Ray, RayHit};

impl<const D: usize> Scene<D> {
    /// [`View::raycast`] on all the bodies.
    pub fn raycast(&self, ray: &Ray<D>) -> Option<(BodyId, RayHit<D>)> {
        self.view().raycast(ray)
    }
}

impl<const D: usize> View<'_, D> {
    /// The first body that the ray hits, the lowest of equals, as [`raycast`](crate::raycast) finds it.
    pub fn raycast(&self, ray: &Ray<D>) -> Option<(BodyId, RayHit<D>)> {
        let mut first: Option<(BodyId, RayHit<D>)> = None;
        self.search(ray, ray.max_time, |id, body| {
            if let Some(hit) = crate::raycast(body, ray)
                && first.is_none_or(|(first_id, first)| (hit.time, id) < (first.time, first_id))
            {
                first = Some((id, hit));
            }
            Continue(first.map_or(ray.max_time, |(_, hit)| hit.time))
        });
        first
    }

    /// Where the ray first meets each body that it hits, by time and then by handle.
    pub fn raycast_all(&self, ray: &Ray<D>) -> Vec<(BodyId, RayHit<D>)> {
        let mut hits = Vec::new();
        self.search(ray, ray.max_time, |id, body| {
            hits.extend(crate::raycast(body, ray).map(|hit| (id, hit)));
            Continue(ray.max_time)
        });
        hits.sort_unstable_by(|(a, at_a), (b, at_b)| at_a.time.total_cmp(&at_b.time).then(a.cmp(b)));
        hits
    }
}

impl<const D: usize> Probe<D> for Ray<D> {
    /// Dividing copes with a direction that is zero or denormal along an axis. 0/0 arises only in the padding,
    /// where either answer will do.
    #[inline(always)]
    fn bound(&self, aabb: &Aabb) -> f64 {
        let padding = 2.0 * rounding(max_norm(self.origin)) + f64::MIN_POSITIVE;
        entry_time::<D>(|axis| {
            let low = (aabb.low[axis] - self.origin[axis] - padding) / self.direction[axis];
            let high = (aabb.high[axis] - self.origin[axis] + padding) / self.direction[axis];
            (low, high)
        })
    }
}
