//! A body that enters a solid mesh through a hole, and touches no triangle.
//!
//! Such a body is inside once one of its anchors is, as in every other query. Each anchor advances by the radius of a
//! ball in which the solid's sign can change only at triangles.

use std::ops::ControlFlow;

use super::Swept;
use super::relative_motion::{Margins, RelativeMotion};
use crate::convex::{Convex, Gap};
use crate::math::{Isometry, Vec3, max, min, unit};
use crate::query::distance::{Separation, between_boundaries};
use crate::query::interior::point_of;
use crate::query::parts::Parts;
use crate::shape::{Class, Placed};
use crate::solid::Solid;

/// A winding number costs about as much as so many steps.
const STEPS_OF_A_TEST: u64 = 16;

/// Where no ball is proven, the sign is sampled at this share of the solid's size.
const STRIDE: f64 = 1e-6;

pub(super) struct HoleSearch<'a> {
    pub motion: &'a RelativeMotion,
    pub margins: &'a Margins,
    /// The bodies rest on each other, so an anchor on a triangle has not entered.
    pub spares_surfaces: bool,
    pub steps: u64,
    /// The surfaces are apart before this time, and only earlier times matter.
    pub until: f64,
    pub found: Swept<(f64, Separation)>,
}

/// A solid with holes, posed from the pivot of its side.
#[derive(Clone, Copy)]
struct Container<'a> {
    side: usize,
    body: Placed<'a>,
    solid: Solid<'a>,
    part: Option<u32>,
}

impl HoleSearch<'_> {
    pub fn run(mut self, pivoted: &[Placed; 2]) -> Swept<(f64, Separation)> {
        for side in 0..2 {
            self.containers(side, pivoted[side], None, &pivoted[1 - side]);
        }
        self.found
    }

    fn containers(&mut self, side: usize, body: Placed, part: Option<u32>, inner: &Placed) {
        if let Some(solid) =
            body.class.solid().map(|solid| solid.prepared()).filter(|solid| !solid.is_closed())
        {
            self.anchors(&Container { side, body, solid, part }, *inner, None);
        } else if body.class.may_hold_solid() {
            let travel = self.travel(side, inner);
            self.each_part(side, &body, inner, travel, &mut |search, number, own| {
                search.containers(side, own, part.or(Some(number)), inner);
            });
        }
    }

    fn anchors(&mut self, container: &Container, inner: Placed, part: Option<u32>) {
        if let Class::Convex(convex) = inner.class {
            self.follow(container, inner.pose.apply(point_of(convex)), part);
        } else if let Some(surface) = inner.class.surface() {
            for triangle in surface.anchors().within(Vec3::ZERO, Vec3::INFINITY) {
                self.follow(
                    container,
                    inner.pose.apply(surface.triangle(triangle)[0]),
                    part.or(Some(triangle)),
                );
            }
        } else {
            let travel = self.travel(container.side, &inner);
            self.each_part(
                1 - container.side,
                &inner,
                &container.body,
                travel,
                &mut |search, number, own| {
                    search.anchors(container, own, part.or(Some(number)));
                },
            );
        }
    }

    /// Visits the parts of a compound or a grid that start within `limit` of the other side's body.
    fn each_part(
        &mut self,
        side: usize,
        body: &Placed,
        other: &Placed,
        limit: f64,
        visit: &mut dyn FnMut(&mut Self, u32, Placed),
    ) {
        let Some(composite) = body.class.composite() else { return };
        let other = Placed { pose: self.motion.pose(1 - side, &other.pose, 0.0), ..*other };
        let parts = Parts::new(composite, &self.motion.pose(side, &body.pose, 0.0), &other, false);
        let limit = limit + parts.rounding;
        let _ = parts.each_near(limit, &mut |number, part| {
            visit(self, number, Placed { pose: body.pose.compose(&part.pose), ..*part });
            ControlFlow::Continue(limit)
        });
    }

    /// How far a point of `inner` can go, as the body of `side` sees it.
    fn travel(&self, side: usize, inner: &Placed) -> f64 {
        self.speed(side, inner.pose.translation.length() + inner.class.reach()) * self.until
    }

    /// The greatest speed, as the body of `side` sees it, of a point that is `arm` from the other's pivot.
    fn speed(&self, side: usize, arm: f64) -> f64 {
        let RelativeMotion { offset, velocity, spins } = self.motion;
        let farthest = offset.length() + velocity.length() + arm;
        velocity.length() + spins[1 - side].length() * arm + spins[side].length() * farthest
    }

    fn follow(&mut self, container: &Container, anchor: Vec3, part: Option<u32>) {
        let (&Container { side, body, solid, .. }, motion) = (container, self.motion);
        let point = |time| motion.pose(1 - side, &Isometry::shift(anchor), time).translation;
        let local = |time| motion.pose(side, &body.pose, time).unapply(point(time));
        let (extent, speed) = (&solid.surface.extent, self.speed(side, anchor.length()));
        let (mut time, mut radius) = (0.0, f64::INFINITY);
        while time < self.until && speed > 0.0 {
            let (here, tolerance) = (local(time), self.margins.tolerance(time));
            let outside = ((here - extent.center).abs() - extent.half).max_element() - tolerance;
            let stride = max(tolerance, STRIDE * extent.radius);
            let mut tests = 1;
            radius = min(2.0 * radius, max(speed * (self.until - time), stride));
            while radius > max(outside, stride) && !solid.is_continuous(here, radius) {
                (radius, tests) = (0.25 * radius, tests + 1);
            }
            let is_proven = max(radius, outside) > stride;
            radius = max(radius, max(outside, stride));
            let mut later = min(time + radius / speed, self.until);
            let Some(steps) = self.steps.checked_sub(tests * STEPS_OF_A_TEST).filter(|_| later > time) else {
                (self.until, self.found) = (time, Swept::FreeUntil(time));
                return;
            };
            self.steps = steps;
            if is_proven
                || !solid.contains(local(later))
                || solid.contains(here)
                || self.is_spared(&body, here, stride)
            {
                time = later;
                continue;
            }
            while (later - time) * speed > tolerance
                && time.midpoint(later) > time
                && time.midpoint(later) < later
            {
                let middle = time.midpoint(later);
                *(if solid.contains(local(middle)) { &mut later } else { &mut time }) = middle;
            }
            let back = unit(local(time) - local(later)).unwrap_or(Vec3::X);
            let out = solid.downhill(here, stride).filter(|out| out.dot(back) > 0.0).unwrap_or(back);
            let gap = Gap::new(0.0, tolerance, point(time), motion.pose(side, &body.pose, time).rotate(out));
            let found = Separation { gap, parts: [container.part, part] };
            (self.until, self.found) =
                (time, Swept::Hit((time, if side == 0 { found } else { found.flipped() })));
        }
    }

    /// Whether a point in a solid's frame rests on its triangles.
    fn is_spared(&self, body: &Placed, point: Vec3, stride: f64) -> bool {
        let dot = Convex::point();
        let dot = Placed { class: Class::Convex(&dot), pose: Isometry::shift(point) };
        let unposed = Placed { pose: Isometry::IDENTITY, ..*body };
        self.spares_surfaces && between_boundaries(&unposed, &dot, 4.0 * stride).is_some()
    }
}
