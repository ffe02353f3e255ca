//! The mid phase of a motion: proves a pair apart through eight short spans at once, from [Taylor
//! models](super::taylor).
//!
//! A plane that parts two convex sets in the middle of a span parts them throughout, if the gap is more than their
//! relative velocity across it plus how far each strays from its tangent. So sliding along a surface costs nothing.
//! This is tried on the outer spheres, and then on the support tables, along the axis that those spheres suggest.

use glam::{Affine3A, Vec3A};
use styk_kernel::math::simd::*;

use super::taylor::{TaylorModels, length};
use crate::checker::compiled::Model;
use crate::checker::obstacles::{HalfSpace, Obstacle, ObstacleBox};
use crate::checker::single::{ProxyF32, SLACK};
use crate::kinematics::single::SHORTEST;

/// A suggested axis whose squared length is outside this range is not used.
const AXIS_RANGE: [f32; 2] = [1e-30, 1e30];

/// Those of the `spans` in which the pair is not proven farther apart than `margin`.
#[inline(always)]
pub(super) fn unproven<S: Simd>(
    simd: S,
    (model, taylor): (&Model, &TaylorModels),
    [a, b]: [usize; 2],
    margin: f64,
    spans: LaneSet,
) -> LaneSet {
    let (own, margin) = (Moving::new(simd, taylor, &model.proxies_f32()[a]), (margin * (1.0 + SLACK)) as f32);
    match b.checked_sub(model.carried).map(|number| &model.obstacles.each[number]) {
        None => own.against_piece(&Moving::new(simd, taylor, &model.proxies_f32()[b]), margin, spans),
        Some(Obstacle::Bounded(obstacle)) => own.against_box(obstacle, margin, spans),
        Some(Obstacle::HalfSpace(half_space)) => own.against_half_space(half_space, margin, spans),
    }
}

/// A sphere that moves at a constant velocity, and is large enough to hold one that strays from that.
#[derive(Clone, Copy)]
struct MovingSphere<S: Simd> {
    center: Vec3x8<S>,
    velocity: Vec3x8<S>,
    radius: f32x8<S>,
}

/// A piece, by the motion of its bounding sphere's centre.
struct Moving<'a, S: Simd> {
    proxy: &'a ProxyF32,
    axes: [Vec3x8<S>; 3],
    angular_velocity: Vec3x8<S>,
    center: Vec3x8<S>,
    velocity: Vec3x8<S>,
    /// A point strays from its tangent by at most this, plus `stray_gradient` × its distance from the centre.
    stray: f32x8<S>,
    stray_gradient: f32x8<S>,
    simd: S,
}

impl<'a, S: Simd> Moving<'a, S> {
    #[inline(always)]
    fn new(simd: S, taylor: &TaylorModels, proxy: &'a ProxyF32) -> Self {
        let frame = taylor.frame(simd, proxy.frame);
        let (center, reach) = (frame.point(proxy.center), proxy.center.length());
        let remainder = frame.remainder(reach);
        Self {
            proxy,
            axes: frame.axes,
            angular_velocity: frame.angular_velocity,
            center: center.position,
            velocity: center.velocity,
            stray: length(center.acceleration) * 0.5 + remainder,
            stray_gradient: frame.acceleration_gradient() * 0.5 + frame.remainder_gradient(),
            simd,
        }
    }

    #[inline(always)]
    fn sphere(&self, arm: Vec3A, radius: f32) -> MovingSphere<S> {
        let turned = Vec3x8::splat(self.simd, arm.into()).combine(&self.axes);
        MovingSphere {
            center: self.center + turned,
            velocity: self.velocity + self.angular_velocity.cross(turned),
            radius: self.stray + self.stray_gradient * arm.length() + radius,
        }
    }

    #[inline(always)]
    fn outer_sphere(&self, number: usize, margin: f32) -> MovingSphere<S> {
        let outer = &self.proxy.outer;
        self.sphere(Vec3A::from(outer.centers.get(number)) - self.proxy.center, outer.radii[number] + margin)
    }

    /// How far any point gets from the centre's line of motion, along a unit direction. Only `spans` are looked up.
    #[inline(always)]
    fn extent(&self, direction: Vec3x8<S>, spans: LaneSet) -> f32x8<S> {
        let (local, mut support) = (PointLanes::store(direction.along(&self.axes)), [0.0; LANES]);
        for lane in spans {
            support[lane] = self.proxy.support(&Affine3A::IDENTITY, local.get(lane).into());
        }
        let tilt = length(direction.cross(self.angular_velocity));
        f32x8::simd_from(self.simd, support) + self.stray + (tilt + self.stray_gradient) * self.proxy.radius
    }

    #[inline(always)]
    fn against_box(mut self, obstacle: &ObstacleBox, margin: f32, spans: LaneSet) -> LaneSet {
        let (simd, to_own) = (self.simd, obstacle.to_own);
        let splat = |vector: Vec3A| Vec3x8::splat(simd, vector.into());
        let columns = [splat(to_own.x_axis), splat(to_own.y_axis), splat(to_own.z_axis)];
        let ([x, y, z], half) = (self.axes, splat(obstacle.half));
        self.axes = [x.combine(&columns), y.combine(&columns), z.combine(&columns)];
        self.center = (self.center - splat(obstacle.center)).combine(&columns);
        (self.velocity, self.angular_velocity) =
            (self.velocity.combine(&columns), self.angular_velocity.combine(&columns));
        let (mut overlaps, low) = (Overlaps::new(simd), splat(-obstacle.half));
        for number in 0..LANES {
            let sphere = self.outer_sphere(number, margin);
            overlaps.add(MovingSphere { center: sphere.center - sphere.center.min(half).max(low), ..sphere });
        }
        let spans = overlaps.among(spans);
        let Some((outwards, usable)) = overlaps.axis(spans) else { return spans };
        let lowest = outwards.dot(self.center) - outwards.dot(self.velocity).abs();
        let gap = lowest - self.extent(opposite(outwards), usable) - outwards.abs().dot(half);
        without(spans, usable.and(gap.simd_gt(margin)))
    }

    #[inline(always)]
    fn against_piece(&self, other: &Self, margin: f32, spans: LaneSet) -> LaneSet {
        let (whole, mut overlaps) = (other.sphere(Vec3A::ZERO, other.proxy.radius), Overlaps::new(self.simd));
        let mut others = [whole; LANES];
        for number in 0..LANES {
            others[number] = other.outer_sphere(number, 0.0);
        }
        for number in 0..LANES {
            let sphere = self.outer_sphere(number, margin);
            if without(spans, LaneSet::of(sphere.seen_from(&whole).gap().0.simd_gt(0.0))).is_empty() {
                continue;
            }
            for other in &others {
                overlaps.add(sphere.seen_from(other));
            }
        }
        let spans = overlaps.among(spans);
        let Some((outwards, usable)) = overlaps.axis(spans) else { return spans };
        let between =
            outwards.dot(self.center - other.center) - outwards.dot(self.velocity - other.velocity).abs();
        let gap = between - self.extent(opposite(outwards), usable) - other.extent(outwards, usable);
        without(spans, usable.and(gap.simd_gt(margin)))
    }

    #[inline(always)]
    fn against_half_space(&self, half_space: &HalfSpace, margin: f32, spans: LaneSet) -> LaneSet {
        let outwards = Vec3x8::splat(self.simd, narrow(half_space.normal));
        let lowest = outwards.dot(self.center) - outwards.dot(self.velocity).abs();
        let level = half_space.offset + SLACK * half_space.offset.abs() + f64::from(margin);
        without(spans, LaneSet::of((lowest - self.extent(opposite(outwards), spans)).simd_gt(level as f32)))
    }
}

impl<S: Simd> MovingSphere<S> {
    /// Grown by another, and seen from the centre of that.
    #[inline(always)]
    fn seen_from(&self, other: &Self) -> Self {
        Self {
            center: self.center - other.center,
            velocity: self.velocity - other.velocity,
            radius: self.radius + other.radius,
        }
    }

    /// A lower bound on its gap to the origin through the span, and the inverse of its centre's distance.
    #[inline(always)]
    fn gap(&self) -> (f32x8<S>, f32x8<S>) {
        let square = self.center.dot(self.center);
        let inverse = 1.0 / (square.sqrt() + SHORTEST as f32);
        ((square - self.center.dot(self.velocity).abs()) * inverse - self.radius, inverse)
    }
}

/// What spheres that may reach the origin have shown.
struct Overlaps<S: Simd> {
    /// The spans in which none does. A NaN, after an overflow, proves nothing.
    apart: fearless_simd::mask32x8<S>,
    /// A sum of vectors towards them, which are longer the deeper the origin lies.
    pull: Vec3x8<S>,
}

impl<S: Simd> Overlaps<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        Self { apart: LaneSet(0).others(simd), pull: Vec3x8::splat(simd, [0.0; 3]) }
    }

    #[inline(always)]
    fn add(&mut self, sphere: MovingSphere<S>) {
        let (gap, inverse) = sphere.gap();
        let depth = gap.abs() - gap;
        self.apart &= gap.simd_gt(0.0);
        self.pull = self.pull + sphere.center * (depth * depth * inverse);
    }

    #[inline(always)]
    fn among(&self, spans: LaneSet) -> LaneSet {
        without(spans, LaneSet::of(self.apart))
    }

    /// The unit axis, and those of the spans that have one, if any has.
    #[inline(always)]
    fn axis(&self, spans: LaneSet) -> Option<(Vec3x8<S>, LaneSet)> {
        let square = self.pull.dot(self.pull);
        let usable = spans.and(square.simd_gt(AXIS_RANGE[0]) & square.simd_lt(AXIS_RANGE[1]));
        if usable.is_empty() { None } else { Some((self.pull * (1.0 / square.sqrt()), usable)) }
    }
}

#[inline(always)]
fn opposite<S: Simd>(vector: Vec3x8<S>) -> Vec3x8<S> {
    Vec3x8::new(-vector.x, -vector.y, -vector.z)
}

#[inline(always)]
fn without(spans: LaneSet, proven: LaneSet) -> LaneSet {
    LaneSet(spans.0 & !proven.0)
}
