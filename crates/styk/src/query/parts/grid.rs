//! The parts of a height field or a voxel set that may be near another body.

use std::ops::ControlFlow;

use super::{Parts, Visit};
use crate::bvh::likelihood::Estimator;
use crate::bvh::{self, Counts, Frontier, Meter, Queue};
use crate::convex::{Convex, DistanceParams};
use crate::grid::{Children, Walker, grown, walk};
use crate::math::simd::LANES;
use crate::math::{Aabb, Isometry, Mat3, Vec3, max};
use crate::query::QueryParams;
use crate::query::intersect::is_within;
use crate::shape::{Class, GridShape, Placed};

/// A simple set that holds a body, in a grid's frame.
pub(in crate::query) struct GridProbe<'a> {
    body: &'a Placed<'a>,
    /// The body's box in its own frame, the same along the grid's axes, and the radius that both must be grown by.
    boxes: Option<(Isometry, Vec3, Aabb)>,
    radius: f64,
}

impl<'a> GridProbe<'a> {
    /// `slack` covers the rounding of the body's pose, of the grid's boxes and of the bounds.
    #[inline]
    pub fn new(body: &'a Placed<'a>, slack: f64) -> Self {
        let bounds = body.class.bounds();
        let boxes = bounds.map(|bounds| {
            let frame = Isometry { translation: body.pose.apply(bounds.center), ..body.pose };
            (frame, bounds.half, Aabb::around(frame.translation, absolute(frame.rotation) * bounds.half))
        });
        Self { body, boxes, radius: bounds.map_or(0.0, |bounds| bounds.radius) + slack }
    }

    /// A box that holds all within `limit` of the body.
    #[inline]
    pub fn region(&self, limit: f64) -> Option<Aabb> {
        self.boxes.map(|(.., aabb)| grown(&aabb, Vec3::splat(self.radius + limit)))
    }

    /// Parts must keep what is within a finite limit, and else only what may be nearest.
    fn floor(&self, limit: f64) -> Vec3 {
        self.region(if limit.is_finite() { limit } else { 0.0 })
            .map_or(Vec3::NEG_INFINITY, |region| region.low)
    }

    /// A quicker and looser test than [`Self::bound`], for a box that meets the [region](Self::region).
    #[inline]
    pub fn may_reach(&self, aabb: &Aabb, limit: f64) -> bool {
        let Some((frame, half, _)) = &self.boxes else { return true };
        let gaps = match *half {
            Vec3::ZERO => (frame.translation - aabb.center()).abs() - aabb.half(),
            half => {
                frame.unapply(aabb.center()).abs() - half - absolute(frame.rotation).transpose() * aabb.half()
            }
        };
        gaps.max(Vec3::ZERO).length_squared() <= (limit + self.radius).powi(2)
    }

    /// A lower bound on the distance from the body to a box.
    #[inline]
    pub fn bound(&self, aabb: &Aabb) -> f64 {
        let (center, half) = (aabb.center(), aabb.half());
        let bound = match (&self.boxes, self.body.class) {
            (Some((_, Vec3::ZERO, own)), _) => own.gaps(aabb).length(),
            (Some((frame, own_half, own)), _) => {
                let spread = absolute(frame.rotation).transpose() * half;
                let along_own = (frame.unapply(center).abs() - *own_half - spread).max(Vec3::ZERO);
                // Towards the box's nearest point, the bound is good from afar.
                let offset = frame.translation.clamp(aabb.low, aabb.high) - frame.translation;
                let length = offset.length();
                let ahead = length - frame.unrotate(offset).abs().dot(*own_half) / max(length, 1e-140);
                max(max(own.gaps(aabb).length_squared(), along_own.length_squared()).sqrt(), ahead)
            }
            (None, Class::HalfSpace(plane)) => {
                let normal = self.body.pose.rotate(plane.normal);
                max(
                    normal.dot(center - self.body.pose.translation) - normal.abs().dot(half) - plane.offset,
                    0.0,
                )
            }
            (None, _) => 0.0,
        };
        bound - self.radius
    }
}

#[inline]
fn absolute(Mat3 { x_axis, y_axis, z_axis }: Mat3) -> Mat3 {
    Mat3::from_cols(x_axis.abs(), y_axis.abs(), z_axis.abs())
}

struct NearParts<'a, F> {
    probe: &'a GridProbe<'a>,
    limit: f64,
    visit: F,
}

impl<F: FnMut(u32) -> ControlFlow<(), f64>> Walker for NearParts<'_, F> {
    #[inline]
    fn limit(&self) -> f64 {
        self.limit
    }

    #[inline]
    fn bound(&mut self, aabb: &Aabb) -> f64 {
        self.probe.bound(aabb)
    }

    /// The box of a body with parts may hold much of the grid that none of them is near.
    fn admits(&mut self, aabb: &Aabb, _: f64) -> bool {
        self.probe.body.class.composite().is_none() || self.limit == f64::INFINITY || {
            let cuboid = Convex::cuboid(aabb.half());
            let node = Placed { class: Class::Convex(&cuboid), pose: Isometry::shift(aabb.center()) };
            let params = QueryParams::new::<3>(DistanceParams::FULL).of_parts(self.limit + self.probe.radius);
            is_within(&node, self.probe.body, params, None)
        }
    }

    fn visit(&mut self, part: u32, _: &Aabb, _: f64) -> ControlFlow<()> {
        self.limit = (self.visit)(part)?;
        ControlFlow::Continue(())
    }
}

impl GridProbe<'_> {
    /// Visits at least the parts within `limit`. `visit` gives the limit from then on.
    pub fn each_near(
        &self,
        grid: &GridShape,
        limit: f64,
        visit: impl FnMut(u32) -> ControlFlow<(), f64>,
    ) -> ControlFlow<()> {
        walk(&**grid, self.region(limit), &mut NearParts { probe: self, limit, visit })
    }
}

impl Parts<'_> {
    fn grid_probe(&self) -> GridProbe<'_> {
        GridProbe::new(&self.other, 2.0 * self.rounding)
    }

    pub(super) fn each_near_in(&self, grid: &GridShape, limit: f64, visit: &mut Visit) -> ControlFlow<()> {
        let probe = self.grid_probe();
        let floor = probe.floor(limit);
        probe.each_near(grid, limit, |number| grid.with_part(number, floor, |part| visit(number, part)))
    }

    pub(super) fn resume_near_in(
        &self,
        grid: &GridShape,
        (queue, meter): (&mut Queue, &Meter),
        estimator: Option<Estimator>,
        mut limit: f64,
        visit: &mut Visit,
    ) -> ControlFlow<(), [f64; 2]> {
        let (probe, mut children) = (self.grid_probe(), Children::NONE);
        let as_given = |children: &bvh::Children| children.bounds;
        let mut frontier = queue.metered(meter, estimator.map(|_| &as_given as _));
        while let Some(entry) = frontier.pop((limit as f32).next_up()) {
            let part = grid.open(entry.slots, &mut children);
            let tests = if part.is_some() { 1 } else { children.lanes.0.count_ones() };
            if !frontier.affords(tests) {
                break;
            }
            if let Some(number) = part {
                Counts::record_primitive_tests(1);
                limit = grid.with_part(number, probe.floor(0.0), |part| visit(number, part))?;
                continue;
            }
            Counts::record_volume_tests(tests.into());
            let (mut bounds, mut lanes) = ([f32::INFINITY; LANES], children.lanes);
            for lane in children.lanes {
                let (aabb, bound) = (&children.boxes[lane], probe.bound(&children.boxes[lane]));
                lanes.0 &= !(u32::from(bound > limit) << lane);
                bounds[lane] = estimator.map_or((bound as f32).next_down(), |it| key(it, aabb, &probe));
            }
            frontier.push(&bvh::Children { bounds, lanes, first: children.first, step: [1, 0] });
        }
        ControlFlow::Continue([queue.least(), queue.opened.into()])
    }
}

/// The key by which a box waits. A box that is small beside the other body's, and meets it, is likely to meet the body.
fn key(estimator: Estimator, aabb: &Aabb, probe: &GridProbe) -> f32 {
    let ratio = probe.region(0.0).map_or(1.0, |own| aabb.girth() / max(own.girth(), f64::MIN_POSITIVE));
    let against = (0.5 + ratio.min(1e6)) as f32;
    if estimator == Estimator::Overlap { libm::logf(against) } else { -1.0 / (1.0 + against) }
}
