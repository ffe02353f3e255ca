//! The point of a body that is deepest in a field.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use super::distance::{Separation, in_any_order};
use super::parts::Parts;
use super::sdf::{gap_at, sampler};
use super::{Distance, QueryParams};
use crate::convex::{Convex, DistanceParams, Gap};
use crate::error::{self, Result};
use crate::math::{Isometry, Vec3, max, min};
use crate::sdf::Sampler;
use crate::shape::{Body, Class, Composite, Placed};

/// A search that has opened so many boxes stops, and its bounds stay wider than the tolerance.
const MAX_BOXES: usize = 1 << 15;

/// The point of a body at which a field's distance is least: the deepest, or else the nearest.
///
/// The field is `a` if that is one, and else `b`; it fails if neither is. `distance` is the field's
/// at that point, and within the tolerance of the least over all of the other body: its faces and
/// its inside, if it has one, as well as its vertices. The field's point is the nearest on its surface.
pub fn deepest_point<'a, const D: usize>(
    a: impl Into<Body<'a, D>>,
    b: impl Into<Body<'a, D>>,
) -> Result<Distance<D>> {
    let (a, b) = (a.into().0, b.into().0);
    let swapped = sampler(&a).is_none();
    let (field, other) = if swapped { (b, a) } else { (a, b) };
    let sampler = sampler(&field).ok_or(error::wrong_shape("the deepest point", "a field"))?;
    Ok(deepest(sampler, &field, &other)
        .map_or_else(|| Distance::of_nothing(&a, &b), |it| Distance::new(it, swapped)))
}

/// `None` if the other body is empty.
fn deepest(sampler: Sampler, field: &Placed, other: &Placed) -> Option<Separation> {
    let nearest = in_any_order(field, other, unsigned(f64::INFINITY))?;
    if nearest.gap.distance > 0.0 && sampler.solid.is_closed() {
        return Some(nearest);
    }
    let parts = Parts::new(Composite::Mesh(sampler.solid.surface), &field.pose, other, false);
    let start = field.pose.unapply(nearest.gap.point_b());
    let best = (gap_at(start, sampler.exact(start)), nearest.parts[1]);
    let mut search = DeepestSearch { field: sampler, other: parts.other, best, lower: f64::INFINITY };
    search.run();
    let (gap, part) = search.best;
    let gap = Gap { lower: min(min(search.lower, gap.lower), nearest.gap.lower), ..gap };
    Some(Separation { gap: gap.widened(parts.rounding).moved(&field.pose), parts: [None, part] })
}

fn unsigned(limit: f64) -> QueryParams {
    QueryParams::new::<3>(DistanceParams::FULL).of_parts(limit)
}

/// A box of the field's frame, and a lower bound on the distance in the other body's part of it.
#[derive(PartialEq)]
struct Region {
    lower: f64,
    center: Vec3,
    half: Vec3,
}

impl Eq for Region {}

impl Ord for Region {
    /// The lowest bound comes first off the heap.
    fn cmp(&self, other: &Self) -> Ordering {
        other.lower.total_cmp(&self.lower)
    }
}

impl PartialOrd for Region {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Branch and bound over boxes of space, so it serves every class of body alike.
struct DeepestSearch<'a> {
    field: Sampler<'a>,
    other: Placed<'a>,
    best: (Gap, Option<u32>),
    /// The least bound of the boxes that were set aside.
    lower: f64,
}

impl DeepestSearch<'_> {
    fn run(&mut self) {
        let [low, high] = self.field.table.sampled_box();
        let (center, half) = (low.midpoint(high), Vec3::splat(0.5 * (high - low).max_element()));
        let mut heap = BinaryHeap::from_iter(self.region(center, half));
        for _ in 0..MAX_BOXES {
            let Some(Region { lower, center, half }) = heap.pop() else { return };
            if lower >= self.enough() || half.length() < 0.25 * self.field.table.tolerance {
                self.lower = min(self.lower, lower);
                continue;
            }
            let sign = |corner: usize| Vec3::from([0, 1, 2].map(|axis| [-0.5, 0.5][corner >> axis & 1]));
            heap.extend((0..8).filter_map(|corner| self.region(center + half * sign(corner), 0.5 * half)));
        }
        self.lower = heap.peek().map_or(self.lower, |region| min(self.lower, region.lower));
    }

    /// A box whose bound is this high cannot improve on the best point by the tolerance.
    fn enough(&self) -> f64 {
        self.best.0.distance - 0.9 * self.field.table.tolerance
    }

    /// Tries the other body's point nearest to the centre. `None` if the box needs no more work.
    fn region(&mut self, center: Vec3, half: Vec3) -> Option<Region> {
        let radius = half.length();
        let is_small = radius <= self.field.table.tolerance;
        let sample = if is_small { self.field.exact(center) } else { self.field.sample(center) };
        let mut lower = self.field.least_in_ball(center, &sample, radius);
        if lower < self.best.0.distance {
            let dot = Convex::point();
            let probe = Placed { class: Class::Convex(&dot), pose: Isometry::shift(center) };
            let Separation { gap, parts } = in_any_order(&self.other, &probe, unsigned(radius))?;
            self.offer(gap.point_a, parts[0]);
        }
        if lower < self.enough() {
            lower = max(lower, self.anchored(center, radius, sample.gradient));
        }
        if lower >= self.enough() {
            self.lower = min(self.lower, lower);
            return None;
        }
        Some(Region { lower, center, half })
    }

    fn offer(&mut self, point: Vec3, part: Option<u32>) {
        if self.field.sample(point).lower < self.best.0.distance {
            let sample = self.field.exact(point);
            if sample.value < self.best.0.distance {
                self.best = (gap_at(point, sample), part);
            }
        }
    }

    /// For an anchor at s along a unit vector g, and x within r of the centre c, the distance is at
    /// least D(anchor) − |x − anchor| ≥ D(anchor) − s − r²/2s + g·(x − c). That settles a flat
    /// contact with boxes far larger than the tolerance.
    fn anchored(&self, center: Vec3, radius: f64, gradient: Vec3) -> f64 {
        let reach = radius * max(radius / self.field.table.tolerance, 1.0);
        if reach > 2.0 * self.field.solid.surface.extent.radius
            || !self.field.solid.is_continuous(center, reach + radius)
        {
            return f64::NEG_INFINITY;
        }
        let at_center =
            self.field.exact(center + gradient * reach).lower - reach - 0.5 * radius * radius / reach;
        at_center + lowest(&self.other, center, radius, gradient)
    }
}

/// A lower bound on `up`·(x − `center`) for the body's points x within `radius` of `center`.
fn lowest(body: &Placed, center: Vec3, radius: f64, up: Vec3) -> f64 {
    let (local, local_up) = (body.pose.unapply(center), body.pose.unrotate(up));
    let height = match body.class {
        Class::Convex(convex) => local_up.dot(convex.core.farthest(-local_up).0 - local) - convex.radius,
        Class::HalfSpace(plane) => {
            plane.normal.dot(local) - plane.offset - radius * (local_up + plane.normal).length()
        }
        class if class.solid().is_some_and(|solid| solid.contains(&body.pose, center - up * radius)) => {
            -radius
        }
        // Unless a solid holds the bottom of the ball, its lowest point in the ball is on a triangle.
        class => {
            let composite = class.composite().expect("every other class has parts");
            let dot = Convex::point();
            let probe = Placed { class: Class::Convex(&dot), pose: Isometry::shift(center) };
            let (parts, mut height) = (Parts::new(composite, &body.pose, &probe, false), radius);
            let _ = parts.each_near(radius + parts.rounding, &mut |_, part| {
                height = min(height, lowest(part, local, radius, local_up));
                if height <= -radius {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(radius + parts.rounding)
                }
            });
            height
        }
    };
    max(height, -radius)
}
