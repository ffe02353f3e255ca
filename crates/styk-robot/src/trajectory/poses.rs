//! The trajectory of a floating joint through poses.
//!
//! A steady turn about one axis (slerp) is no polynomial in roll, pitch and yaw. So each turn is halved until cubics
//! in those angles follow it, which Taylor models prove. What is left counts as their error.

use std::f64::consts::{PI, TAU};

use glam::{DMat3, DQuat, DVec3};
use styk::Pose;
use styk::enclosure::{Taylor, TaylorMatrix};

use super::{Polynomial, Trajectory, check_length, clock, fault};
use crate::Result;
use crate::error::check_count;
use crate::kinematics::Rigid;

/// The most that the cubics may move a unit vector from where the true turn takes it.
const TOLERANCE: f64 = 1e-8;

/// A turn this near to half a circle may go either way round.
const NEAR_HALF_TURN: f64 = 1e-6;

/// Where the cosine of the pitch is less, only the sum or the difference of roll and yaw matters.
const GIMBAL_LOCK: f64 = 1e-9;

/// Turns make many segments of few poses. These take half a gigabyte.
const MOST_SEGMENTS: usize = 1_000_000;

/// Chebyshev's nodes for a cubic are these and their negatives.
const NODES: [f64; 2] = [0.382_683_432_365_089_8, 0.923_879_532_511_286_7];

impl Trajectory {
    /// The values x, y, z, roll, pitch and yaw of a floating joint or a moving obstacle that has a pose at each time.
    ///
    /// Between poses its origin moves steadily on a line, and it turns steadily the shortest way, about one axis.
    /// A turn takes some dozens of segments for each radian, and there may be a million in all.
    pub fn through_poses(times: &[f64], poses: &[Pose]) -> Result<Self> {
        check_length("poses, one for each time", poses.len(), times.len())?;
        let times = clock("pose", times.iter().copied())?;
        let mut all =
            Self { times: vec![times[0]], width: 6, polynomials: Vec::new(), short_way: Vec::new() };
        for (index, ends) in times.windows(2).enumerate() {
            let poses = [index, (index + 1).min(poses.len() - 1)].map(|at| Rigid::from(poses[at]));
            all.push_motion([ends[0], ends[1]], poses).map_err(|error| error.at("pose", index + 1))?;
            check_count("segments to follow the poses", all.times.len() - 1, MOST_SEGMENTS)?;
        }
        Self::of_polynomials(all.times, all.width, all.polynomials)
    }

    fn push_motion(&mut self, [start, end]: [f64; 2], [from, to]: [Rigid; 2]) -> Result<()> {
        let turn = Turn::new(from.rotation, to.rotation)?;
        let fraction = |time: f64| if end > start { (time - start) / (end - start) } else { 0.0 };
        let mut pending = vec![[start, end]];
        while let Some([early, late]) = pending.pop() {
            let last = self.polynomials.last_chunk().map_or([0.0; 3], |angles| angles.map(|it| it.at(1.0)));
            let (first, second, middle) = (fraction(early), fraction(late), early.midpoint(late));
            if let Some(angles) = turn.cubics([first, second], last.into()) {
                let line = |axis: usize| Polynomial::line(from.translation[axis], to.translation[axis]);
                self.polynomials.extend((0..3).map(|axis| line(axis).between(first, second)).chain(angles));
                self.times.push(late);
            } else if early < middle && middle < late {
                pending.extend([[middle, late], [early, middle]]);
            } else {
                return Err(fault(
                    "its time is too large to follow its turn; count the times from the start",
                ));
            }
        }
        Ok(())
    }
}

struct Turn {
    start: DMat3,
    /// In the world.
    axis: DVec3,
    angle: f64,
}

impl Turn {
    fn new(from: DQuat, to: DQuat) -> Result<Self> {
        let between = to * from.conjugate();
        let angle = 2.0 * libm::atan2(between.xyz().length(), between.w.abs());
        if angle > PI - NEAR_HALF_TURN {
            return Err(fault("it is half a turn from the one before, either way round; add a pose between"));
        }
        let axis = (between.xyz() * between.w.signum()).normalize_or(DVec3::Z);
        Ok(Self { start: DMat3::from_quat(from), axis, angle })
    }

    /// Roll, pitch and yaw between two fractions of the turn, starting near `last`, if cubics are accurate enough.
    fn cubics(&self, [first, second]: [f64; 2], mut last: DVec3) -> Option<[Polynomial; 3]> {
        let [inner, outer] = NODES;
        let [a, b, c, d] = [-outer, -inner, inner, outer].map(|node| {
            last = self.angles(first + 0.5 * (node + 1.0) * (second - first), last);
            last
        });
        // The even and the odd part are each a line in the square of the node.
        let line = |at_inner: DVec3, at_outer: DVec3| {
            let slope = (at_outer - at_inner) / (outer * outer - inner * inner);
            (at_inner - slope * (inner * inner), slope)
        };
        let (even, odd) =
            (line(b.midpoint(c), a.midpoint(d)), line((c - b) * (0.5 / inner), (d - a) * (0.5 / outer)));
        let cubics = [0, 1, 2].map(|at| [even.0[at], odd.0[at], even.1[at], odd.1[at]]);
        let error = self.error_of(cubics, [first, second]);
        let in_fraction = |terms: [f64; 4]| Polynomial::new(&terms, 0.0).between(-1.0, 1.0);
        let [roll, pitch, yaw] = cubics.map(in_fraction);
        // 1e-14 covers the rounding of the turn itself.
        (error <= TOLERANCE).then(|| [roll, pitch, yaw.widened(error + 1e-14)])
    }

    /// A bound on the Frobenius norm of the difference between the two rotations.
    fn error_of(&self, cubics: [[f64; 4]; 3], [first, second]: [f64; 2]) -> f64 {
        let [roll, pitch, yaw] =
            [0, 1, 2].map(|at| TaylorMatrix::about_axis(DVec3::AXES[at], Taylor::new(cubics[at], 0.0)));
        let turn =
            TaylorMatrix::about_axis(self.axis, Taylor::linear(first * self.angle, second * self.angle));
        let difference = yaw * pitch * roll - turn * self.start.transpose().to_cols_array_2d();
        let sizes = difference.0.as_flattened().iter().map(|entry| entry.range().magnitude());
        sizes.map(|size| size * size).sum::<f64>().sqrt()
    }

    /// Of all rolls, pitches and yaws of the rotation at this fraction, those nearest to `last`.
    fn angles(&self, fraction: f64, last: DVec3) -> DVec3 {
        let (sin, cos) = libm::sincos(0.5 * fraction * self.angle);
        let rotation = DMat3::from_quat(DQuat::from_vec4((self.axis * sin).extend(cos))) * self.start;
        let nearest = |angle: f64, to: f64, period: f64| angle + period * ((to - angle) / period).round();
        let forward = rotation.x_axis;
        let is_locked = libm::hypot(forward.x, forward.y) < GIMBAL_LOCK;
        let yaw = if is_locked { last.z } else { nearest(libm::atan2(forward.y, forward.x), last.z, PI) };
        // The x and y axes after the yaw alone.
        let (sin, cos) = libm::sincos(yaw);
        let (ahead, aside) = (DVec3::new(cos, sin, 0.0), DVec3::new(-sin, cos, 0.0));
        let pitch = libm::atan2(-forward.z, forward.dot(ahead));
        let roll = libm::atan2(-rotation.z_axis.dot(aside), rotation.y_axis.dot(aside));
        DVec3::new(nearest(roll, last.x, TAU), nearest(pitch, last.y, TAU), yaw)
    }
}
