//! Cuts a motion into spans of time, and finds a sphere that holds each piece through each.

use glam::DVec3;
use styk_kernel::math::Sphere;
use styk_kernel::math::simd::*;

use super::intervals::Enclosures;
use super::joint_motion::{JointMotion, Rates};
use super::taylor::{TaylorModels, length};
use crate::Bounds;
use crate::discrete::Workspace;
use crate::discrete::broad_phase::MOST_SPANS;
use crate::kinematics::{Drive, ROOT};

/// In one span, the joints above a frame together move by at most this many radians, or thirds of the robot's reach.
const TRAVEL: f64 = 1.0;

/// A motion of many turns gets longer spans rather than more. They cull less, and are as safe.
const MOST_IN_ALL: usize = 4096;

/// Consecutive spans that are culled together.
#[derive(Clone, Copy)]
pub(super) struct Window {
    first: usize,
    pub count: usize,
    in_all: usize,
}

impl Window {
    /// The time at which one of its spans starts.
    #[inline]
    pub fn time(&self, span: usize) -> f64 {
        (self.first + span) as f64 / self.in_all as f64
    }

    /// Half the duration of a span.
    #[inline]
    pub fn half(&self) -> f64 {
        0.5 / self.in_all as f64
    }

    /// The same time, with each span cut into so many.
    pub fn divided(self, parts: usize) -> Self {
        Self { first: parts * self.first, count: parts * self.count, in_all: parts * self.in_all }
    }
}

#[derive(Default)]
pub(super) struct Spans {
    pub count: usize,
    /// What bounds the paths in this motion.
    pub bounds: Bounds,
    pub taylor: TaylorModels,
    /// By frame, the sum of the joints' speeds above it, and that of their accelerations.
    sums: Vec<[f64; 2]>,
    /// By carried piece, in the world.
    rates: Vec<Rates>,
    /// The centres of the bounding spheres, at the last time and the one before.
    centers: [Vec<DVec3>; 2],
    intervals: Enclosures,
}

impl Spans {
    pub fn cut(&mut self, motion: &JointMotion, bounds: Bounds) -> impl Iterator<Item = Window> + use<> {
        let needed = self.needed(motion);
        self.count = (needed.ceil() as usize).clamp(1, MOST_IN_ALL);
        // Over longer spans a remainder grows with the cube of their length, and may overflow.
        let is_too_long = bounds == Bounds::Taylor && needed > MOST_IN_ALL as f64;
        self.bounds = if is_too_long { Bounds::Chord } else { bounds };
        if self.bounds != Bounds::Taylor {
            let carried = &motion.model.pieces[..motion.model.carried];
            self.rates.clear();
            self.rates.extend(carried.iter().map(|piece| motion.rates(piece, ROOT)));
        }
        let in_all = self.count;
        (0..in_all).step_by(MOST_SPANS).map(move |first| Window {
            first,
            count: MOST_SPANS.min(in_all - first),
            in_all,
        })
    }

    fn needed(&mut self, motion: &JointMotion) -> f64 {
        let (chain, mut most) = (&motion.model.chain, [0.0; 2]);
        let per_length = 3.0 / chain.reach.max(f64::MIN_POSITIVE.sqrt());
        self.sums.resize(chain.frames.len(), [0.0; 2]);
        for (index, (frame, curve)) in chain.frames.iter().zip(motion.curves).enumerate().skip(1) {
            let (scale, above) =
                (if frame.drive == Drive::Slide { per_length } else { 1.0 }, self.sums[frame.parent]);
            self.sums[index] = [above[0] + scale * curve.speed, above[1] + scale * curve.acceleration];
            most = [0, 1].map(|order| self.sums[index][order].max(most[order]));
        }
        f64::max(most[0] / TRAVEL, (most[1] / TRAVEL).sqrt())
    }

    /// Gives the spheres to the broad phase, and returns the sum of their cubed radii.
    pub fn bound(&mut self, motion: &JointMotion, window: Window, space: &mut Workspace) -> f64 {
        space.broad_phase.reset(motion.model, window.count);
        match self.bounds {
            Bounds::Taylor => vectorized!(simd => self.bound_by_taylor(simd, motion, window, space)),
            _ => self.bound_span_by_span(motion, window, space),
        }
    }

    #[inline(always)]
    fn bound_by_taylor<S: Simd>(
        &mut self,
        simd: S,
        motion: &JointMotion,
        window: Window,
        space: &mut Workspace,
    ) -> f64 {
        let mut cubes = 0.0;
        for first in (0..window.count).step_by(LANES) {
            self.taylor.place(simd, motion, window.time(first), window.half());
            for (number, proxy) in motion.model.proxies_f32().iter().enumerate() {
                let frame = self.taylor.frame(simd, proxy.frame);
                // ½ a s² is within |a|/4 of a/4.
                let (path, quarter) = (frame.point(proxy.center), f32x8::splat(simd, 0.25));
                let bend = path.acceleration * quarter;
                let centers = PointLanes::store(path.position + bend);
                let radii = *(length(path.velocity)
                    + length(bend)
                    + frame.remainder(proxy.center.length())
                    + proxy.radius);
                for lane in 0..LANES.min(window.count - first) {
                    space.broad_phase.set_f32(first + lane, number, centers.get(lane).into(), radii[lane]);
                    cubes += radii[lane] * radii[lane] * radii[lane];
                }
            }
        }
        cubes.into()
    }

    fn bound_span_by_span(&mut self, motion: &JointMotion, window: Window, space: &mut Workspace) -> f64 {
        let (model, bounds, mut cubes, mut most_error) = (motion.model, self.bounds, 0.0, 0.0);
        let mut place = |time: f64, space: &mut Workspace, centers: &mut [Vec<DVec3>; 2]| {
            centers.swap(0, 1);
            space.configure(model, |index, _| motion.curves[index].at(time));
            most_error = f64::max(most_error, space.sphere_centers(model, &mut centers[0]) + motion.rounding);
            most_error
        };
        if bounds == Bounds::Chord {
            place(window.time(0), space, &mut self.centers);
        }
        for span in 0..window.count {
            let (start, end) = (window.time(span), window.time(span + 1));
            let (length, mut error) = (end - start, 0.0);
            match bounds {
                Bounds::Intervals => self.intervals.place(motion, start, end),
                Bounds::Speed => error = place(start.midpoint(end), space, &mut self.centers),
                _ => error = place(end, space, &mut self.centers),
            }
            for (number, (piece, rates)) in model.pieces.iter().zip(&self.rates).enumerate() {
                // A sphere that holds the path of the bounding sphere's centre.
                let path = match bounds {
                    Bounds::Intervals => self.intervals.path_of(piece),
                    Bounds::Speed => {
                        Sphere { center: self.centers[0][number], radius: 0.5 * rates.speed * length }
                    }
                    _ => {
                        let (to, from) = (self.centers[0][number], self.centers[1][number]);
                        let deviation = 0.125 * rates.acceleration * length * length;
                        Sphere { center: from.midpoint(to), radius: 0.5 * from.distance(to) + deviation }
                    }
                };
                let radius = path.radius + piece.sphere.radius + error;
                cubes += radius * radius * radius;
                space.broad_phase.set(span, number, Sphere { radius, ..path });
            }
        }
        cubes
    }
}
