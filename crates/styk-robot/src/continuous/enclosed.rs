//! The kinematics over a span of time, in Taylor models or in plain intervals.

use std::ops::{Add, Mul};

use glam::{DMat3, DVec3};
use styk::enclosure::{Interval, Taylor};
use styk_kernel::math::Sphere;

use super::joint_motion::JointMotion;
use crate::checker::compiled::Piece;
use crate::kinematics::{Drive, Frame};

/// A quantity over a span of time.
pub(super) trait Enclosure:
    Copy + From<f64> + Add<Output = Self> + Mul<Output = Self> + Mul<f64, Output = Self>
{
    fn ramp(from: f64, to: f64) -> Self;
    fn sine_and_cosine(self) -> (Self, Self);
    fn values(self) -> Interval;
}

impl Enclosure for Taylor {
    fn ramp(from: f64, to: f64) -> Self {
        Self::linear(from, to)
    }

    fn sine_and_cosine(self) -> (Self, Self) {
        self.sin_cos()
    }

    fn values(self) -> Interval {
        self.range()
    }
}

impl Enclosure for Interval {
    fn ramp(from: f64, to: f64) -> Self {
        Self::new(from, to)
    }

    fn sine_and_cosine(self) -> (Self, Self) {
        self.sin_cos()
    }

    fn values(self) -> Interval {
        self
    }
}

/// For each frame, the rows of its rotation, each followed by that coordinate of its translation.
pub(super) struct Enclosures<T>(Vec<[[T; 4]; 3]>);

impl<T> Default for Enclosures<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Enclosure> Enclosures<T> {
    pub fn place(&mut self, motion: &JointMotion, start: f64, end: f64) {
        self.0.clear();
        self.0.push(DVec3::AXES.map(|axis| axis.extend(0.0).to_array().map(T::from)));
        for (frame, ramp) in motion.model.chain.frames.iter().zip(motion.ramps).skip(1) {
            self.0.push(child(&self.0[frame.parent], frame, T::ramp(ramp.at(start), ramp.at(end))));
        }
    }

    /// The sphere round the box that holds the path of the bounding sphere's centre.
    pub fn path_of(&self, piece: &Piece) -> Sphere {
        let ranges = self.0[piece.frame].map(|row| (dot(&row, piece.sphere.center) + row[3]).values());
        let radius = DVec3::from(ranges.map(Interval::radius)).length();
        // Enclosures grow with every joint. One that single precision cannot hold culls nothing.
        match radius < styk::MAX_COORDINATE {
            true => Sphere { center: ranges.map(Interval::midpoint).into(), radius },
            false => Sphere { center: DVec3::ZERO, radius: f64::INFINITY },
        }
    }
}

fn child<T: Enclosure>(parent: &[[T; 4]; 3], frame: &Frame, value: T) -> [[T; 4]; 3] {
    let origin = DMat3::from_quat(frame.origin.rotation);
    let turn = (frame.drive == Drive::Turn).then(|| value.sine_and_cosine());
    // By Rodrigues' formula, a column is a constant plus multiples of the cosine and the sine.
    let columns = turn.map(|(sin, cos)| {
        DVec3::AXES.map(|unit| {
            let along = frame.axis * frame.axis.dot(unit);
            let [fixed, by_cos, by_sin] =
                [along, unit - along, frame.axis.cross(unit)].map(|part| origin * part);
            [0, 1, 2].map(|at| T::from(fixed[at]) + cos * by_cos[at] + sin * by_sin[at])
        })
    });
    parent.map(|row| {
        let [x, y, z] = match columns {
            Some(columns) => columns.map(|[x, y, z]| row[0] * x + row[1] * y + row[2] * z),
            None => [0, 1, 2].map(|column| dot(&row, origin.col(column))),
        };
        let place = dot(&row, frame.origin.translation) + row[3];
        [
            x,
            y,
            z,
            if frame.drive == Drive::Slide { place + dot(&row, origin * frame.axis) * value } else { place },
        ]
    })
}

fn dot<T: Enclosure>(row: &[T; 4], vector: DVec3) -> T {
    row[0] * vector.x + row[1] * vector.y + row[2] * vector.z
}
