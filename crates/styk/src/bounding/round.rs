//! Volumes that are all the points within a radius of a core.

use std::f64::consts::PI;

use super::{BoundingVolume, checked, convex_bound, padding};
use crate::bvh::Extent;
use crate::bvh::volume::OrientedBox;
use crate::convex::Convex;
use crate::error::Result;
use crate::math::{Isometry, Mat3, Vec3, lower, max, norm};

/// A centre and a radius.
type Ball = (Vec3, f64);

fn padding_of(balls: &[Ball]) -> f64 {
    padding(balls.iter().map(|&(center, radius)| center.abs() + radius))
}

/// A ball, or in 2D a disc, about the centre of its points' aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere<const D: usize = 3> {
    center: Vec3,
    radius: f64,
}

impl<const D: usize> Sphere<D> {
    /// The centre.
    pub fn center(&self) -> [f64; D] {
        lower(self.center)
    }

    /// The radius.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    fn about(center: Vec3, balls: &[Ball]) -> Self {
        let reach = balls.iter().map(|&(own, radius)| norm(own - center) + radius).fold(0.0, max);
        Self { center, radius: reach + padding_of(balls) }
    }
}

impl<const D: usize> BoundingVolume<D> for Sphere<D> {
    fn fit(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self> {
        let balls = Vec::from_iter(checked(points)?.into_iter().map(|point| (point, 0.0)));
        Ok(Self::about(Extent::of(balls.iter().map(|ball| ball.0)).center, &balls))
    }

    /// The least ball about both.
    fn merge(&self, other: &Self) -> Self {
        let offset = other.center - self.center;
        let share = 0.5 + 0.5 * (other.radius - self.radius) / max(norm(offset), f64::MIN_POSITIVE);
        let center = self.center + offset * share.clamp(0.0, 1.0);
        Self::about(center, &[self, other].map(|sphere| (sphere.center, sphere.radius)))
    }

    fn distance_bound(&self, other: &Self) -> f64 {
        let offset = other.center - self.center;
        max(norm(offset) - (self.radius + other.radius) - padding([offset]), 0.0)
    }
}

/// The core of a [`SweptSphere`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SweptCore {
    /// It makes a ball.
    Point,
    /// It makes a capsule.
    Segment,
    /// It makes a rounded slab.
    Rectangle,
}

/// A point, segment or rectangle, swept by a ball. [`fit`](BoundingVolume::fit) takes the core that
/// gives the least surface; a merge takes the higher of the two.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweptSphere<const D: usize = 3> {
    kind: SweptCore,
    core: OrientedBox,
    radius: f64,
}

impl<const D: usize> SweptSphere<D> {
    /// As [`fit`](BoundingVolume::fit), with a core of your choice.
    pub fn with_core(core: SweptCore, points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self> {
        Ok(Self::around(core, &Vec::from_iter(checked(points)?.into_iter().map(|point| (point, 0.0)))))
    }

    /// The kind of core.
    pub fn core(&self) -> SweptCore {
        self.kind
    }

    /// The core's corners, in order round it. Those of a segment or a point repeat.
    pub fn corners(&self) -> [[f64; D]; 4] {
        self.balls().map(|(corner, _)| lower(corner))
    }

    /// The radius of the ball.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    fn balls(&self) -> [Ball; 4] {
        let OrientedBox { center, axes, half } = self.core;
        let (u, v) = (axes[0] * half.x, axes[1] * half.y);
        [u + v, v - u, -u - v, u - v].map(|corner| (center + corner, self.radius))
    }

    fn pose(core: &OrientedBox) -> Isometry {
        Isometry {
            rotation: Mat3::from_cols(core.axes[0], core.axes[1], core.axes[2]),
            translation: core.center,
        }
    }

    /// The radius covers the sides that the core lacks. The core's own sides then give way by as much
    /// as lets the rounded rim pass over every ball.
    fn around(kind: SweptCore, balls: &[Ball]) -> Self {
        let fitted = OrientedBox::fit(&Vec::from_iter(balls.iter().map(|ball| ball.0)));
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| fitted.half[b].total_cmp(&fitted.half[a]));
        let [u, v, _] = order.map(|axis| fitted.axes[axis]);
        let mut core = OrientedBox { center: fitted.center, axes: [u, v, u.cross(v)], half: Vec3::ZERO };
        let (pose, sides) = (Self::pose(&core), kind as usize);
        let kept = Vec3::from([0, 1, 2].map(|axis| f64::from(axis < sides)));
        let local = || balls.iter().map(|&(center, radius)| (pose.unapply(center).abs(), radius));
        let thickness = local().map(|(p, radius)| norm(p - p * kept) + radius).fold(0.0, max);
        for (p, radius) in local() {
            let (room, height) = (thickness - radius, norm(p - p * kept));
            let rim = (max((room - height) * (room + height), 0.0) / sides.max(1) as f64).sqrt();
            core.half = core.half.max((p - rim) * kept);
        }
        let radius = local().map(|(p, radius)| norm((p - core.half).max(Vec3::ZERO)) + radius).fold(0.0, max);
        Self { kind, core, radius: radius + padding_of(balls) }
    }

    /// The area of the surface, or in 2D the perimeter.
    fn surface(&self) -> f64 {
        let (Vec3 { x, y, .. }, r) = (self.core.half, self.radius);
        if D == 2 { 4.0 * (x + y) + 2.0 * PI * r } else { 8.0 * x * y + 4.0 * PI * r * (x + y + r) }
    }
}

impl<const D: usize> BoundingVolume<D> for SweptSphere<D> {
    fn fit(points: impl IntoIterator<Item = impl Into<[f64; D]>>) -> Result<Self> {
        let balls = Vec::from_iter(checked(points)?.into_iter().map(|point| (point, 0.0)));
        let [point, others @ ..] = [SweptCore::Point, SweptCore::Segment, SweptCore::Rectangle]
            .map(|kind| Self::around(kind, &balls));
        Ok(others
            .into_iter()
            .fold(point, |best, next| if next.surface() < best.surface() { next } else { best }))
    }

    fn merge(&self, other: &Self) -> Self {
        let kind = if other.kind as usize > self.kind as usize { other.kind } else { self.kind };
        Self::around(kind, [self.balls(), other.balls()].as_flattened())
    }

    fn distance_bound(&self, other: &Self) -> f64 {
        let [a, b] =
            [self, other].map(|own| (Convex::cuboid(own.core.half).grown(own.radius), Self::pose(&own.core)));
        convex_bound((&a.0, &a.1), (&b.0, &b.1), false)
    }
}
