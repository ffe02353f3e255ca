//! A moving body against the bodies of a scene.

use std::ops::ControlFlow::{Break, Continue};

use super::bounds::{aabb_of, with_rounding};
use super::broad_phase::{Probe, entry_time};
use super::{BodyId, Scene, View};
use crate::error::Result;
use crate::math::{Aabb, Vec3, max, max_norm, min, norm, rounding};
use crate::{Body, Impact, Moving, Sweep, Swept};

impl<const D: usize> Scene<D> {
    /// [`View::sweep`] on all the bodies.
    pub fn sweep<'b>(&self, moving: impl Into<Moving<'b, D>>) -> Swept<(BodyId, Impact<D>)> {
        self.view().sweep(moving)
    }
}

impl<const D: usize> View<'_, D> {
    /// The first body that a moving one meets, as [`sweep`](crate::sweep) finds it. The scene stands still,
    /// and the moving body is side a of the answer.
    ///
    /// ```
    /// use styk::{Pose, Scene, Shape};
    ///
    /// let (mut scene, disc) = (Scene::new(), Shape::ball(1.0)?);
    /// let a = scene.insert(disc.clone(), Pose::at([0.0, 0.0])?)?;
    /// let b = scene.insert(disc, Pose::at([7.0, 0.0])?)?;
    /// let shot = scene.body(a)?.moving_by([10.0, 0.0])?;
    /// let (id, impact) = scene.view().exclude(&[a]).sweep(shot).hit().expect("b is in the way");
    /// assert!(id == b && (impact.time - 0.5).abs() < 1e-6);
    /// # Ok::<(), styk::Error>(())
    /// ```
    #[doc(alias("shape cast", "time of impact", "CCD"))]
    pub fn sweep<'b>(&self, moving: impl Into<Moving<'b, D>>) -> Swept<(BodyId, Impact<D>)> {
        self.first_met(&moving.into(), &Sweep::new())
    }

    /// [`Self::sweep`] with options, which hold for each body by itself. It fails as [`Sweep::run`] does.
    pub fn sweep_with<'b>(
        &self,
        moving: impl Into<Moving<'b, D>>,
        options: Sweep,
    ) -> Result<Swept<(BodyId, Impact<D>)>> {
        Ok(self.first_met(&moving.into(), &options.checked()?))
    }

    /// A body that a query on this view has named.
    pub(crate) fn body(&self, id: BodyId) -> Body<'_, D> {
        self.scene.body_at(id.index())
    }

    pub(crate) fn first_met(&self, moving: &Moving<D>, options: &Sweep) -> Swept<(BodyId, Impact<D>)> {
        let (mut first, mut until) = (Swept::Free, 1.0);
        self.search(&SweptAabb::of(moving, options.clearance), until, |id, body| {
            match options.until(moving, &body.into(), until) {
                Swept::Hit(impact) => (first, until) = (Swept::Hit((id, impact)), impact.time),
                Swept::FreeUntil(time) => (first, until) = (Swept::FreeUntil(time), time),
                Swept::Free => {}
            }
            if until > 0.0 { Continue(until) } else { Break(()) }
        });
        first
    }
}

/// A box that holds the body however far it has turned, and travels with its pivot.
struct SweptAabb {
    start: Aabb,
    velocity: Vec3,
}

impl SweptAabb {
    fn of<const D: usize>(Moving { body, path }: &Moving<D>, clearance: f64) -> Self {
        let mut start = aabb_of(body);
        let (arm, stray) = body.class.bounds().map_or((f64::INFINITY, 0.0), |bounds| {
            let core = norm(body.pose.apply(bounds.center) - path.pivot) + norm(bounds.half);
            (core + bounds.radius, core * norm(path.spin))
        });
        let scale = max_norm(path.pivot) + max_norm(body.pose.translation) + body.class.reach();
        let padding = with_rounding(clearance) + 2.0 * rounding(scale + stray + max_norm(path.velocity));
        for axis in 0..D {
            start.low[axis] = max(start.low[axis] - stray, path.pivot[axis] - with_rounding(arm)) - padding;
            start.high[axis] = min(start.high[axis] + stray, path.pivot[axis] + with_rounding(arm)) + padding;
        }
        Self { start, velocity: path.velocity }
    }
}

impl<const D: usize> Probe<D> for SweptAabb {
    /// Adding the least double avoids 0/0.
    #[inline(always)]
    fn bound(&self, aabb: &Aabb) -> f64 {
        entry_time::<D>(|axis| {
            let low = (aabb.low[axis] - self.start.high[axis] - f64::MIN_POSITIVE) / self.velocity[axis];
            let high = (aabb.high[axis] - self.start.low[axis] + f64::MIN_POSITIVE) / self.velocity[axis];
            (low, high)
        })
    }
}
