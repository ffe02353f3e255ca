//! The kinematics over a span of time, in plain intervals.

use glam::{DMat3, DVec3};
use styk::enclosure::Interval;
use styk_kernel::math::Sphere;

use super::joint_motion::JointMotion;
use crate::checker::compiled::Piece;
use crate::kinematics::{Drive, Frame};

/// For each frame, the rows of its rotation, each followed by that coordinate of its translation.
#[derive(Default)]
pub(super) struct Enclosures(Vec<[[Interval; 4]; 3]>);

impl Enclosures {
    pub fn place(&mut self, motion: &JointMotion, start: f64, end: f64) {
        self.0.clear();
        self.0.push(DVec3::AXES.map(|axis| axis.extend(0.0).to_array().map(Interval::from)));
        for (frame, curve) in motion.model.chain.frames.iter().zip(motion.curves).skip(1) {
            let sag = Interval::around(0.0, 0.125 * curve.acceleration * (end - start) * (end - start));
            let values = Interval::new(curve.at(start), curve.at(end)) + sag;
            self.0.push(child(&self.0[frame.parent], frame, values));
        }
    }

    /// The sphere round the box that holds the path of the bounding sphere's centre.
    pub fn path_of(&self, piece: &Piece) -> Sphere {
        let ranges = self.0[piece.frame].map(|row| dot(&row, piece.sphere.center) + row[3]);
        let radius = DVec3::from(ranges.map(Interval::radius)).length();
        // Enclosures grow with every joint. One that single precision cannot hold culls nothing.
        match radius < styk::MAX_COORDINATE {
            true => Sphere { center: ranges.map(Interval::midpoint).into(), radius },
            false => Sphere { center: DVec3::ZERO, radius: f64::INFINITY },
        }
    }
}

fn child(parent: &[[Interval; 4]; 3], frame: &Frame, value: Interval) -> [[Interval; 4]; 3] {
    let origin = DMat3::from_quat(frame.origin.rotation);
    let turn = (frame.drive == Drive::Turn).then(|| value.sin_cos());
    // By Rodrigues' formula, a column is a constant plus multiples of the cosine and the sine.
    let columns = turn.map(|(sin, cos)| {
        DVec3::AXES.map(|unit| {
            let along = frame.axis * frame.axis.dot(unit);
            let [fixed, by_cos, by_sin] =
                [along, unit - along, frame.axis.cross(unit)].map(|part| origin * part);
            [0, 1, 2].map(|at| Interval::from(fixed[at]) + cos * by_cos[at] + sin * by_sin[at])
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

fn dot(row: &[Interval; 4], vector: DVec3) -> Interval {
    row[0] * vector.x + row[1] * vector.y + row[2] * vector.z
}
