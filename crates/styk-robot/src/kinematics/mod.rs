//! Forward kinematics: a tree of frames, each moved by at most one value. Links that are joined rigidly share a
//! frame.

mod half_angle;
pub(crate) mod nearest_integer;
mod rigid;
pub(crate) mod single;

use glam::{DQuat, DVec3};
use styk_kernel::math::Sphere;

pub(crate) use rigid::Rigid;

/// The root of the tree of frames. It never moves.
pub(crate) const ROOT: usize = 0;

/// What one step down the tree adds to the error of a point, in ε × its distance from the joint: the origin's
/// quaternion, the axis, sine and cosine, and two products each err by a few ε in length and in direction, and
/// a quaternion's error acts on a point twice.
const ROUNDING_PER_STEP: f64 = 64.0;

/// A collider's origin, its matrix and its support point add as much error as this many more steps.
const LAST_STEPS: f64 = 6.0;

/// The error of a joint's value at a time, in ε × the sizes of the terms that it is summed from.
const ROUNDING_OF_VALUE: f64 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Drive {
    Fixed,
    Turn,
    Slide,
}

/// `multiplier` × a value of the configuration + `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source {
    pub variable: usize,
    pub multiplier: f64,
    pub offset: f64,
}

impl Source {
    pub fn of(variable: usize) -> Self {
        Self { variable, multiplier: 1.0, offset: 0.0 }
    }

    #[inline(always)]
    pub fn value(&self, configuration: &[f64]) -> f64 {
        self.multiplier * configuration[self.variable] + self.offset
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// Comes before this frame.
    pub parent: usize,
    pub origin: Rigid,
    pub drive: Drive,
    /// Of unit length, in this frame.
    pub axis: DVec3,
    pub source: Source,
    /// The origin's rotation after half a turn about the axis.
    half_turn: DQuat,
}

impl Frame {
    pub fn new(parent: usize, origin: Rigid, drive: Drive, axis: DVec3, source: Source) -> Self {
        debug_assert!((axis.length_squared() - 1.0).abs() < 32.0 * f64::EPSILON);
        let half_turn = origin.rotation * DQuat::from_vec4(axis.extend(0.0));
        Self { parent, origin, drive, axis, source, half_turn }
    }

    pub fn fixed(origin: Rigid) -> Self {
        Self::new(ROOT, origin, Drive::Fixed, DVec3::Z, Source::of(0))
    }

    #[inline(always)]
    pub fn value(&self, configuration: &[f64]) -> f64 {
        if self.drive == Drive::Fixed { 0.0 } else { self.source.value(configuration) }
    }

    /// A sphere in the parent's frame that holds one of this frame at every value, rounding aside.
    pub fn range(&self, Sphere { center, radius }: Sphere) -> Sphere {
        let on_axis = if self.drive == Drive::Turn { self.axis * self.axis.dot(center) } else { center };
        let reach = if self.drive == Drive::Slide { f64::INFINITY } else { center.distance(on_axis) };
        Sphere { center: self.origin.apply(on_axis), radius: radius + reach }
    }

    /// The velocity of `point` and the angular velocity that a unit rate of the variable gives, if the frame moves.
    /// All is in the frame that `pose` is.
    #[inline(always)]
    pub fn velocities(&self, pose: &Rigid, point: DVec3) -> Option<[DVec3; 2]> {
        let axis = pose.rotate(self.axis) * self.source.multiplier;
        match self.drive {
            Drive::Fixed => None,
            Drive::Slide => Some([axis, DVec3::ZERO]),
            Drive::Turn => Some([axis.cross(point - pose.translation), axis]),
        }
    }

    /// The pose in the parent's frame.
    #[inline(always)]
    pub fn at(&self, value: f64) -> Rigid {
        match self.drive {
            Drive::Fixed => self.origin,
            Drive::Slide => Rigid { translation: self.origin.apply(self.axis * value), ..self.origin },
            Drive::Turn => {
                let (sin, cos) = half_angle::sin_cos(value);
                Rigid { rotation: self.origin.rotation * cos + self.half_turn * sin, ..self.origin }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Chain {
    pub frames: Vec<Frame>,
    /// The most joints between the root and a link, fixed ones included.
    pub steps: usize,
    /// No collider is farther along the joints from its robot's base, if none of them slides.
    pub reach: f64,
    /// No base is farther from the root.
    pub base_distance: f64,
}

impl Default for Chain {
    fn default() -> Self {
        Self { frames: vec![Frame::fixed(Rigid::IDENTITY)], steps: 0, reach: 0.0, base_distance: 0.0 }
    }
}

impl Chain {
    /// Attaches another tree to the root, and gives the offset that is added to its frames' numbers.
    pub fn mount(&mut self, other: &Self, base: Rigid, first_variable: usize) -> usize {
        let first = self.frames.len();
        self.frames.push(Frame::fixed(base));
        self.frames.extend(other.frames[1..].iter().map(|frame| Frame {
            parent: frame.parent + first,
            source: Source { variable: frame.source.variable + first_variable, ..frame.source },
            ..*frame
        }));
        self.steps = self.steps.max(other.steps + 1);
        self.reach = self.reach.max(other.reach);
        self.base_distance = self.base_distance.max(base.translation.length());
        first
    }

    /// Every frame's pose in the root's.
    #[inline]
    pub fn place(&self, value: impl Fn(usize, &Frame) -> f64, poses: &mut Vec<Rigid>) {
        self.place_some(1..self.frames.len(), value, poses);
    }

    /// The same for some frames, which must be in order and include their ancestors below the root.
    #[inline(always)]
    pub fn place_some(
        &self,
        frames: impl Iterator<Item = usize>,
        value: impl Fn(usize, &Frame) -> f64,
        poses: &mut Vec<Rigid>,
    ) {
        poses.resize(self.frames.len(), Rigid::IDENTITY);
        for index in frames {
            let frame = &self.frames[index];
            debug_assert!(frame.parent < index);
            let local = frame.at(value(index, frame));
            poses[index] = if frame.parent == ROOT { local } else { poses[frame.parent] * local };
        }
    }

    /// The frames from `frame` up to its ancestor `top`, which is left out.
    #[inline]
    pub fn upwards(&self, mut frame: usize, top: usize) -> impl Iterator<Item = (usize, &Frame)> {
        std::iter::from_fn(move || {
            let index = Some(frame).filter(|&frame| frame != top)?;
            frame = self.frames[index].parent;
            Some((index, &self.frames[index]))
        })
    }

    /// A sphere in the root's frame that holds one of `frame` in every configuration, rounding aside.
    pub fn range(&self, frame: usize, sphere: Sphere) -> Sphere {
        self.upwards(frame, ROOT).fold(sphere, |sphere, (_, frame)| frame.range(sphere))
    }

    pub fn common_ancestor(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            (a, b) = (a.min(b), self.frames[a.max(b)].parent);
        }
        a
    }

    /// A bound on the rounding error of the gap between two colliders, anywhere between two configurations.
    #[inline]
    pub fn rounding(&self, from: &[f64], to: &[f64]) -> f64 {
        let (mut angles, mut reach) = (0.0, self.reach);
        for Frame { drive, source, .. } in self.frames.iter().filter(|frame| frame.drive != Drive::Fixed) {
            let values = from[source.variable].abs() + to[source.variable].abs();
            let terms = source.multiplier.abs() * values + source.offset.abs();
            if *drive == Drive::Turn {
                angles += terms;
            } else {
                reach += terms;
            }
        }
        let steps = self.steps as f64 + LAST_STEPS;
        let of_one =
            (ROUNDING_PER_STEP * steps + ROUNDING_OF_VALUE * angles) * reach + steps * self.base_distance;
        2.0 * f64::EPSILON * of_one
    }
}
