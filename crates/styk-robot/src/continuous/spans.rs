//! Cuts a motion into spans of time, and finds a sphere that holds each piece through each.

use glam::DVec3;
use styk::enclosure::{Interval, Taylor};
use styk_kernel::math::Sphere;

use super::enclosed::Enclosures;
use super::joint_motion::{JointMotion, Rates};
use crate::Bounds;
use crate::discrete::Workspace;
use crate::discrete::broad_phase::MOST_SPANS;
use crate::kinematics::ROOT;

/// In one span, the bounds let a point deviate from its chord by this share of the robot's reach,
const DEVIATION: f64 = 1.0 / 32.0;
/// and travel this share.
const TRAVEL: f64 = 1.0 / 3.0;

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
}

#[derive(Default)]
pub(super) struct Spans {
    pub count: usize,
    /// By carried piece, in the world.
    rates: Vec<Rates>,
    /// The centres of the bounding spheres, at the last time and the one before.
    centers: [Vec<DVec3>; 2],
    taylor: Enclosures<Taylor>,
    intervals: Enclosures<Interval>,
}

impl Spans {
    pub fn cut(&mut self, motion: &JointMotion) -> impl Iterator<Item = Window> + use<> {
        let model = motion.model;
        self.rates.clear();
        self.rates.extend(model.pieces[..model.carried].iter().map(|piece| motion.rates(piece, ROOT)));
        let most =
            |rate: fn(&Rates) -> f64| self.rates.iter().map(rate).fold(0.0, f64::max) / model.chain.reach;
        let needed =
            f64::max((most(|it| it.acceleration) / (8.0 * DEVIATION)).sqrt(), most(|it| it.speed) / TRAVEL);
        self.count = (needed.ceil() as usize).clamp(1, MOST_IN_ALL);
        let in_all = self.count;
        (0..in_all).step_by(MOST_SPANS).map(move |first| Window {
            first,
            count: MOST_SPANS.min(in_all - first),
            in_all,
        })
    }

    /// The bound for a piece in the world, which is 0 for an obstacle.
    pub fn acceleration(&self, piece: usize) -> f64 {
        self.rates.get(piece).map_or(0.0, |rates| rates.acceleration)
    }

    /// Gives the spheres to the broad phase, and returns the sum of their cubed radii.
    pub fn bound(
        &mut self,
        motion: &JointMotion,
        bounds: Bounds,
        window: Window,
        space: &mut Workspace,
    ) -> f64 {
        let (model, mut cubes, mut most_error) = (motion.model, 0.0, 0.0);
        let mut place = |time: f64, space: &mut Workspace, centers: &mut [Vec<DVec3>; 2]| {
            centers.swap(0, 1);
            space.configure(model, |index, _| motion.ramps[index].at(time));
            most_error = f64::max(most_error, space.sphere_centers(model, &mut centers[0]) + motion.rounding);
            most_error
        };
        space.broad_phase.reset(model, window.count);
        if bounds == Bounds::Chord {
            place(window.time(0), space, &mut self.centers);
        }
        for span in 0..window.count {
            let (start, end) = (window.time(span), window.time(span + 1));
            let (length, mut error) = (end - start, 0.0);
            match bounds {
                Bounds::Chord => error = place(end, space, &mut self.centers),
                Bounds::Speed => error = place(start.midpoint(end), space, &mut self.centers),
                Bounds::Taylor => self.taylor.place(motion, start, end),
                Bounds::Intervals => self.intervals.place(motion, start, end),
            }
            for (number, (piece, rates)) in model.pieces.iter().zip(&self.rates).enumerate() {
                // A sphere that holds the path of the bounding sphere's centre.
                let path = match bounds {
                    Bounds::Chord => {
                        let (to, from) = (self.centers[0][number], self.centers[1][number]);
                        let deviation = 0.125 * rates.acceleration * length * length;
                        Sphere { center: from.midpoint(to), radius: 0.5 * from.distance(to) + deviation }
                    }
                    Bounds::Speed => {
                        Sphere { center: self.centers[0][number], radius: 0.5 * rates.speed * length }
                    }
                    Bounds::Taylor => self.taylor.path_of(piece),
                    Bounds::Intervals => self.intervals.path_of(piece),
                };
                let radius = path.radius + piece.sphere.radius + error;
                cubes += radius * radius * radius;
                space.broad_phase.set(span, number, Sphere { radius, ..path });
            }
        }
        cubes
    }
}
