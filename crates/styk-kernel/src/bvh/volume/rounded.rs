//! Spheres, and rectangles swept by spheres (Larsen, Gottschalk, Lin and Manocha, "Fast Proximity
//! Queries with Swept Sphere Volumes", 1999).

use super::aligned::corners;
use super::family::filled;
use super::{Block, BoxLanes, Cuboid, Family, Frame, Runs, Test};
use crate::math::Triple;
use crate::math::simd::*;

#[derive(Clone, Copy, Default)]
pub struct SphereLanes {
    center: PointLanes,
    radius: [f32; LANES],
}

impl Block for SphereLanes {
    #[inline(always)]
    fn girth(&self, lane: usize) -> f32 {
        self.radius[lane % LANES]
    }
}

impl Family for SphereLanes {
    type View = Frame;

    fn fit(&mut self, runs: &Runs, per_scale: f32) {
        for (lane, points) in filled(runs) {
            let (low, high) = vectorized!(simd => corners(simd, points));
            self.center.set(lane, Cuboid::between(low, high).center);
            self.radius[lane] = 0.0;
            self.grow(lane, points, per_scale);
        }
    }

    fn grow(&mut self, lane: usize, points: &[PointLanes], per_scale: f32) {
        let squared = vectorized!(simd => {
            let (center, mut squared) = (Vec3x8::splat(simd, self.center.get(lane)), f32x8::splat(simd, 0.0));
            for lanes in points {
                let offset = (lanes.load(simd) - center) * f32x8::splat(simd, per_scale);
                squared = squared.max(offset.dot(offset));
            }
            squared.reduce_max()
        });
        self.radius[lane] = self.radius[lane].max(squared.sqrt() / per_scale);
    }

    #[inline(always)]
    fn cuboid(&self, lane: usize) -> Cuboid {
        Cuboid { center: self.center.get(lane), axes: Cuboid::ALIGNED, half: [self.girth(lane); 3] }
    }

    #[inline(always)]
    fn bounds<S: Simd, const DISTANCE: bool>(
        &self,
        simd: S,
        (other, lane): (&Self, usize),
        frame: &Frame,
        test: &Test,
    ) -> f32x8<S> {
        let offset = frame.apply(Vec3x8::splat(simd, other.center.get(lane))) - self.center.load(simd);
        let offset = offset * f32x8::splat(simd, test.precision.per_scale);
        let radii = f32x8::simd_from(simd, self.radius) + other.girth(lane);
        offset.dot(offset).sqrt() * test.precision.scale - radii
    }
}

/// The cores are boxes without thickness. They shrink to segments and points where that fits.
#[derive(Clone, Copy, Default)]
pub struct SweptLanes {
    core: BoxLanes,
    radius: [f32; LANES],
}

impl SweptLanes {
    /// Turns the box in `lane` into a core. The radius takes up its thinnest side, and each other side
    /// gives way by as much as lets the rounded rim pass over every point, even at a corner.
    #[inline(always)]
    fn flatten<S: Simd>(&mut self, simd: S, lane: usize, points: &[PointLanes], per_scale: f32) {
        let cuboid = self.core.cuboid(lane);
        let thinnest =
            (0..3).fold(0, |best, axis| if cuboid.half[axis] < cuboid.half[best] { axis } else { best });
        let (boxes, radius) = (cuboid.splat(simd), cuboid.half[thinnest] * per_scale);
        let mut half = Vec3x8::splat(simd, [0.0; 3]);
        for lanes in points {
            let local = (lanes.load(simd) - boxes.center).along(&boxes.axes).abs();
            let height = [local.x, local.y, local.z][thinnest] * per_scale;
            let rim = ((height * height - radius * radius) * -0.5).max(0.0).sqrt() / per_scale;
            half = half.max(local - Triple::new(rim, rim, rim));
        }
        let mut half = super::fit::highest(half);
        half[thinnest] = 0.0;
        self.core.half.set(lane, half);
    }

    fn round_off(&mut self, runs: &Runs, per_scale: f32) {
        for (lane, points) in filled(runs) {
            vectorized!(simd => self.flatten(simd, lane, points, per_scale));
            self.radius[lane] = 0.0;
            self.grow(lane, points, per_scale);
        }
    }
}

impl Block for SweptLanes {
    #[inline(always)]
    fn girth(&self, lane: usize) -> f32 {
        self.core.girth(lane) + 3.0 * self.radius[lane % LANES]
    }
}

impl Family for SweptLanes {
    type View = Frame;

    fn fit(&mut self, runs: &Runs, per_scale: f32) {
        self.core.fit(runs, per_scale);
        self.round_off(runs, per_scale);
    }

    fn refit(&mut self, runs: &Runs, per_scale: f32) {
        self.core.refit(runs, per_scale);
        self.round_off(runs, per_scale);
    }

    fn grow(&mut self, lane: usize, points: &[PointLanes], per_scale: f32) {
        let squared = vectorized!(simd => {
            let (core, mut squared) = (self.core.cuboid(lane).splat(simd), f32x8::splat(simd, 0.0));
            for lanes in points {
                let beyond = (lanes.load(simd) - core.center).along(&core.axes).abs() - core.half;
                squared = squared.max((beyond * f32x8::splat(simd, per_scale)).positive_squared());
            }
            squared.reduce_max()
        });
        self.radius[lane] = self.radius[lane].max(squared.sqrt() / per_scale);
    }

    #[inline(always)]
    fn cuboid(&self, lane: usize) -> Cuboid {
        let (core @ Cuboid { half: [x, y, z], .. }, radius) =
            (self.core.cuboid(lane), self.radius[lane % LANES]);
        Cuboid { half: [x + radius, y + radius, z + radius], ..core }
    }

    /// Cores are apart far more often than the volumes are, so overlap needs the distance bound too.
    #[inline(always)]
    fn bounds<S: Simd, const DISTANCE: bool>(
        &self,
        simd: S,
        (other, lane): (&Self, usize),
        frame: &Frame,
        test: &Test,
    ) -> f32x8<S> {
        let radii = f32x8::simd_from(simd, self.radius) + other.radius[lane % LANES];
        self.core.bounds::<S, true>(simd, (&other.core, lane), frame, test) - radii
    }
}
