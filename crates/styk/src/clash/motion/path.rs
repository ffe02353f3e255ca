//! A slide or a turn, and coordinates in which it is a shift.

use std::f64::consts::{PI, TAU};

use crate::clash::surfaces::Revolved;
use crate::error::{self, Result, check_number};
use crate::math::{Aabb, Isometry, Mat3, Pose, Vec3, check_point, max, min, norm, unit};
use crate::primitive::ClosestPoint;
use crate::query::Moving;
use crate::shape::{Body, Placed, Shape};

/// A slide along a line or a turn about an axis, while time goes from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    origin: Vec3,
    axis: Vec3,
    /// A length or an angle, above 0.
    extent: f64,
    is_turn: bool,
}

impl Motion {
    /// It fails if the displacement is zero or out of range.
    pub fn slide(displacement: impl Into<[f64; 3]>) -> Result<Self> {
        let displacement = check_point("displacement", displacement.into())?;
        let axis = unit(displacement).ok_or(error::zero("displacement"))?;
        Ok(Self { origin: Vec3::ZERO, axis, extent: norm(displacement), is_turn: false })
    }

    /// By `angle` radians about the line through `point`: counter-clockwise when `axis` points at the eye. It fails
    /// if the axis or the angle is zero, or the angle is more than a whole turn.
    pub fn turn(point: impl Into<[f64; 3]>, axis: impl Into<[f64; 3]>, angle: f64) -> Result<Self> {
        let (origin, angle) = (check_point("point", point.into())?, check_number("angle", angle)?);
        let axis = unit(check_point("axis", axis.into())?).ok_or(error::zero("axis"))?;
        if angle == 0.0 || angle.abs() > TAU {
            return Err(error::wrong_shape("a turn", "an angle other than 0, of at most one revolution"));
        }
        Ok(Self { origin, axis: axis * angle.signum(), extent: angle.abs(), is_turn: true })
    }

    /// Where a part that starts at a pose is at a time. It fails if that is out of range.
    pub fn pose_at(&self, start: Pose, time: f64) -> Result<Pose> {
        self.of(Shape::point().at(start).0)?.pose_at(time)
    }

    pub(super) fn of<'a>(&self, body: Placed<'a>) -> Result<Moving<'a>> {
        let (body, change) = (Body::<3>(body), self.axis * self.extent);
        if self.is_turn { Moving::from(body).turning(change, self.origin) } else { body.moving_by(change) }
    }

    /// A frame whose z is the axis, with its origin near a point, and the same motion in that frame. The methods
    /// below are for that one.
    pub(super) fn upright(&self, near: Vec3) -> (Isometry, Self) {
        let x = self.axis.any_orthonormal_vector();
        let on_axis = self.origin + self.axis * (near - self.origin).dot(self.axis);
        let rotation = Mat3::from_cols(x, self.axis.cross(x), self.axis);
        let frame = Isometry { rotation, translation: if self.is_turn { on_axis } else { near } };
        (frame, Self { origin: Vec3::ZERO, axis: Vec3::Z, ..*self })
    }

    /// The length of a point's path.
    pub(super) fn speed(&self, point: Vec3) -> f64 {
        self.extent * self.arm(point.truncate().length())
    }

    /// The length of one unit of the last coordinate, at a value of the first.
    pub(super) fn arm(&self, radius: f64) -> f64 {
        if self.is_turn { radius } else { 1.0 }
    }

    /// A box round all within `margin` of the points' hull, in coordinates of which only the last changes: x, y and
    /// z for a slide, and the radius, z and the angle for a turn. It is tightest for a triangle of the first three.
    pub(super) fn bounds(&self, points: &[Vec3], margin: f64) -> Aabb {
        if !self.is_turn {
            return Aabb::of(points.iter().flat_map(|&point| [point - margin, point + margin]));
        }
        let flat = |at: usize| points[at].with_z(0.0);
        let outwards = ClosestPoint::on_triangle(Vec3::ZERO, [0, 1, 2].map(flat)).point.normalize_or(Vec3::X);
        let sideways = Vec3::Z.cross(outwards);
        let least = points.iter().map(|point| point.dot(outwards)).fold(f64::INFINITY, min) - margin;
        let middle = libm::atan2(outwards.y, outwards.x);
        let seen = points.iter().map(|point| {
            let angle = middle + libm::atan2(point.dot(sideways), point.dot(outwards));
            Vec3::new(point.truncate().length(), point.z, angle)
        });
        let (Aabb { low, high }, spread) =
            (Aabb::of(seen), if least > 0.0 { min(margin / least, PI) } else { PI });
        let margin = Vec3::new(margin, margin, spread);
        Aabb { low: (low - margin).with_x(max(least, 0.0)), high: high + margin }
    }

    /// A time before which two such boxes are apart. It is above 1 if they never meet.
    pub(super) fn first_meeting(&self, moving: &Aabb, fixed: &Aabb) -> f64 {
        if moving.gaps(fixed).truncate().max_element() > 0.0 {
            return f64::INFINITY;
        }
        let (ahead, behind) = (fixed.low.z - moving.high.z, moving.low.z - fixed.high.z);
        let distance = match self.is_turn {
            // The two and the boxes' widths add up to 0.
            true => Some(ahead.rem_euclid(TAU)).filter(|rest| rest - ahead - behind < TAU).unwrap_or(0.0),
            false if behind > 0.0 => f64::INFINITY,
            false => max(ahead, 0.0),
        };
        distance / self.extent
    }

    /// The most that the motion changes the distance of these points from a surface. It is 0 for a surface that
    /// turns about its own axis, or a cylinder that slides along it.
    pub(super) fn drift(&self, surface: &Revolved, points: &[Vec3]) -> f64 {
        let tilt = if surface.is_sphere() { 0.0 } else { surface.axis.truncate().length() };
        if !self.is_turn {
            return self.extent * if surface.is_cylinder() { tilt } else { 1.0 };
        }
        let drift = |&point: &Vec3| {
            let height = if surface.is_sphere() { 0.0 } else { (point - surface.origin).dot(surface.axis) };
            let foot = surface.origin + surface.axis * height;
            2.0 * (foot.truncate().length() + tilt * point.distance(foot))
        };
        points.iter().map(drift).fold(0.0, max)
    }

    /// How far it takes a point along the axis.
    pub(super) fn rise(&self) -> f64 {
        if self.is_turn { 0.0 } else { self.extent }
    }

    pub(super) fn is_turn(&self) -> bool {
        self.is_turn
    }
}
