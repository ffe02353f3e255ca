//! Two pieces in motion, in the frame of their common ancestor, so that the joints above it do not count.

use glam::DVec3;
use styk::{Distance, Pose, Shape};

use super::joint_motion::JointMotion;
use crate::checker::compiled::Piece;
use crate::discrete::Margin;
use crate::proxy::Posed;

pub(super) struct Pair<'a> {
    motion: JointMotion<'a>,
    numbers: [usize; 2],
    pieces: [&'a Piece; 2],
    top: usize,
    /// Added to the second piece's position.
    shift: Option<DVec3>,
}

#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub time: f64,
    poses: [Pose; 2],
}

impl Moment {
    /// The most that a piece's turn up to another moment moves a unit vector.
    pub fn chord_to(&self, other: &Self, side: usize) -> f64 {
        let [from, to] = [self, other].map(|moment| moment.poses[side].isometry().rotation.transpose());
        // The difference of two rotations has two equal singular values, and a third that is 0.
        (0.5 * (to - from).to_cols_array().iter().map(|entry| entry * entry).sum::<f64>()).sqrt()
    }
}

impl<'a> Pair<'a> {
    #[inline]
    pub fn new(motion: &JointMotion<'a>, [a, b]: [usize; 2]) -> Self {
        let pieces = [&motion.model.pieces[a], &motion.model.pieces[b]];
        Self {
            motion: *motion,
            numbers: [a, b],
            pieces,
            top: motion.model.chain.common_ancestor(pieces[0].frame, pieces[1].frame),
            shift: None,
        }
    }

    /// With the second piece shifted throughout. The shift is given in the first piece's own frame at `time`.
    pub fn shifted(self, shift: DVec3, time: f64) -> Self {
        Self { shift: Some(self.at(time).poses[0].isometry().rotate(shift)), ..self }
    }

    pub fn margin(&self, margin: Margin) -> f64 {
        margin.of(self.motion.model, self.numbers)
    }

    pub fn rounding(&self) -> f64 {
        self.motion.rounding + self.pieces[1].rounding()
    }

    /// The radius of the first piece, which is never an obstacle.
    pub fn size(&self) -> f64 {
        self.pieces[0].sphere.radius
    }

    pub fn shapes(&self) -> [&'a Shape; 2] {
        self.pieces.map(|piece| piece.proxy.shape())
    }

    /// A bound on the relative speed of any two points of the pieces.
    pub fn speed(&self) -> f64 {
        self.pieces.iter().map(|piece| self.motion.rates(piece, self.top).speed).sum()
    }

    /// A bound on the relative acceleration of any two points of the pieces.
    pub fn acceleration(&self) -> f64 {
        self.pieces.iter().map(|piece| self.motion.rates(piece, self.top).acceleration).sum()
    }

    pub fn at(&self, time: f64) -> Moment {
        let pose = |piece: &Piece| piece.pose(|offset| self.motion.lift(offset, piece.frame, self.top, time));
        let mut poses = [pose(self.pieces[0]), pose(self.pieces[1])];
        if let Some(shift) = self.shift {
            let mut moved = poses[1].isometry();
            moved.translation += shift;
            poses[1] = moved.to_pose();
        }
        Moment { time, poses }
    }

    #[inline]
    pub fn posed<'b>(&'b self, moment: &'b Moment) -> Posed<'b> {
        Posed { proxies: [&self.pieces[0].proxy, &self.pieces[1].proxy], poses: &moment.poses }
    }

    pub fn distance(&self, moment: &Moment, accuracy: f64) -> Distance {
        self.posed(moment).unlimited_distance(accuracy)
    }

    /// The width of the empty slab between the pieces, across the unit `normal`; negative if there is none.
    /// A half-space leaves only one such slab, whatever the normal.
    pub fn gap_along(&self, normal: DVec3, moment: &Moment) -> f64 {
        let [a, b] = [0, 1].map(|side| self.pieces[side].proxy.outer_hull().at(moment.poses[side]));
        match (a.support_point(normal), b.support_point(-normal)) {
            (Ok(on_a), Ok(on_b)) => normal.dot(DVec3::from(on_b) - DVec3::from(on_a)),
            _ if self.pieces[1].proxy.extent.is_none() => styk::distance(a, b).lower,
            _ => f64::NEG_INFINITY,
        }
    }

    /// A bound on the relative displacement of any two points of the pieces between the two moments.
    pub fn displacement(&self, from: &Moment, to: &Moment) -> f64 {
        let of_side = |side: usize| {
            let (sphere, chord) = (self.pieces[side].proxy.sphere(), from.chord_to(to, side));
            let center = |moment: &Moment| moment.poses[side].isometry().apply(sphere.center);
            center(to).distance(center(from)) + chord * sphere.radius
        };
        (0..2).filter(|&side| self.pieces[side].frame != self.top).map(of_side).sum::<f64>() + self.rounding()
    }
}
