//! A body and its motion.

use std::fmt;

use crate::error::{self, Result, check_number};
use crate::math::{Isometry, Mat3, Pose, Vec3, check_point, lower, norm, turn_between, unit};
use crate::shape::{Body, Field, Mesh, Placed, Shape};

/// The largest turn of one motion, in radians. Rounding such an angle moves a point by 1e-10 of its arm.
pub const MAX_TURN: f64 = 1e6;

/// A body that moves while time goes from 0 to 1: what [`sweep`](crate::sweep) takes.
///
/// Its pivot goes along a straight line, and it turns about the pivot at a constant rate. A [`Body`], or a
/// reference to a shape, converts to one that stands still.
///
/// ```
/// use styk::{Pose, Shape};
///
/// // A door swings about its hinge, twice round, and meets a post after less than a quarter turn.
/// let (door, post) = (Shape::cuboid([0.5, 0.02])?, Shape::ball(0.05)?);
/// let swing = door.at(Pose::at([0.5, 0.0])?).moving_by([0.0, 0.0])?.turning(12.6, [0.0, 0.0])?;
/// let time = styk::sweep(swing, post.at(Pose::at([0.0, 0.7])?)).safe_time();
/// assert!((12.6 * time - 0.1_f64.acos()).abs() < 1e-5 && swing.pose_at(time)?.position()[1] > 0.49);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Moving<'a, const D: usize = 3> {
    pub(crate) body: Placed<'a>,
    pub(crate) path: Path,
}

#[derive(Clone, Copy)]
pub(crate) struct Path {
    /// In the world, at the start.
    pub pivot: Vec3,
    pub velocity: Vec3,
    /// The angular velocity.
    pub spin: Vec3,
}

impl Path {
    /// A body at its start, as seen from the pivot.
    #[inline]
    pub fn pivoted<'a>(&self, body: &Placed<'a>) -> Placed<'a> {
        Placed { pose: Isometry { translation: body.pose.translation - self.pivot, ..body.pose }, ..*body }
    }
}

/// The turn by the length of `turn` about its direction. One about z keeps the plane z = 0 exactly.
pub(super) fn rotation(turn: Vec3) -> Isometry {
    let Some(axis) = unit(turn) else { return Isometry::IDENTITY };
    let (sin, cos) = libm::sincos(0.5 * axis.dot(turn));
    let turned = |v: Vec3| v + (axis.cross(v) * cos + axis.cross(axis.cross(v)) * sin) * (2.0 * sin);
    let rotation = Mat3::from_cols(turned(Vec3::X), turned(Vec3::Y), turned(Vec3::Z));
    Isometry { rotation, translation: Vec3::ZERO }
}

impl<'a, const D: usize> Body<'a, D> {
    /// The motion to another pose: the origin goes straight, and the body turns the short way round.
    #[inline(always)]
    pub fn moving_to(self, end: Pose<D>) -> Moving<'a, D> {
        let start = self.0.pose;
        let path = Path {
            pivot: start.translation,
            velocity: end.isometry().translation - start.translation,
            spin: turn_between(&start.rotation, &end.isometry().rotation),
        };
        Moving { body: self.0, path }
    }

    /// The translation by `displacement`, which may be zero. [`Moving::turning`] adds a turn.
    #[inline]
    pub fn moving_by(self, displacement: impl Into<[f64; D]>) -> Result<Moving<'a, D>> {
        let (mut moving, velocity) = (Moving::from(self), check_point("displacement", displacement.into())?);
        moving.path.velocity = velocity;
        Ok(moving)
    }
}

impl<'a, const D: usize> Moving<'a, D> {
    /// The pose at a time. It fails if the time or the position is out of range.
    pub fn pose_at(&self, time: f64) -> Result<Pose<D>> {
        let (Path { pivot, velocity, spin }, start) = (self.path, self.body.pose);
        let (turn, arm) = (rotation(spin * check_number("time", time)?), start.translation - pivot);
        let position = start.translation + (velocity * time + (turn.rotate(arm) - arm));
        turn.compose(&start).to_pose().with_position(lower(position))
    }

    /// The body at a time. It fails as [`Self::pose_at`] does.
    pub fn at(&self, time: f64) -> Result<Body<'a, D>> {
        Ok(Body(Placed { pose: self.pose_at(time)?.isometry(), ..self.body }))
    }

    fn with_spin(self, spin: Vec3, pivot: Vec3) -> Result<Self> {
        if norm(spin) > MAX_TURN {
            let (count, limit) = (norm(spin).ceil() as usize, MAX_TURN as usize);
            return Err(error::too_many("radians of turn", count, limit));
        }
        let pivot = if spin == Vec3::ZERO { self.body.pose.translation } else { pivot };
        Ok(Self { path: Path { pivot, spin, ..self.path }, ..self })
    }
}

impl Moving<'_, 2> {
    /// Sets the turn: counter-clockwise by `angle`, at most [`MAX_TURN`] in size, about a point of the world.
    /// The pivot travels with the translation.
    pub fn turning(self, angle: f64, pivot: impl Into<[f64; 2]>) -> Result<Self> {
        self.with_spin(Vec3::Z * check_number("angle", angle)?, check_point("pivot", pivot.into())?)
    }
}

impl Moving<'_, 3> {
    /// Sets the turn: about the direction of `angular_velocity` by its length, at most [`MAX_TURN`], through
    /// a point of the world. The pivot travels with the translation.
    pub fn turning(self, angular_velocity: impl Into<[f64; 3]>, pivot: impl Into<[f64; 3]>) -> Result<Self> {
        let spin = check_point("angular velocity", angular_velocity.into())?;
        self.with_spin(spin, check_point("pivot", pivot.into())?)
    }
}

impl<'a, const D: usize> From<Body<'a, D>> for Moving<'a, D> {
    #[inline]
    fn from(Body(body): Body<'a, D>) -> Self {
        Self { body, path: Path { pivot: body.pose.translation, velocity: Vec3::ZERO, spin: Vec3::ZERO } }
    }
}

impl<'a, const D: usize> From<&'a Shape<D>> for Moving<'a, D> {
    #[inline]
    fn from(shape: &'a Shape<D>) -> Self {
        Body::from(shape).into()
    }
}

impl<'a> From<&'a Mesh> for Moving<'a, 3> {
    #[inline]
    fn from(mesh: &'a Mesh) -> Self {
        Body::from(mesh).into()
    }
}

impl<'a> From<&'a Field> for Moving<'a, 3> {
    #[inline]
    fn from(field: &'a Field) -> Self {
        Body::from(field).into()
    }
}

impl<const D: usize> fmt::Debug for Moving<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Moving")
            .field("start", &Body::<D>(self.body))
            .field("displacement", &lower::<D>(self.path.velocity))
            .field("angular_velocity", &self.path.spin.to_array())
            .field("pivot", &lower::<D>(self.path.pivot))
            .finish()
    }
}
