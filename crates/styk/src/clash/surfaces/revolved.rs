//! Cylinders, cones, spheres and tori: a line or a circle, revolved about an axis.

use crate::math::{Isometry, Vec2, Vec3};

#[derive(Clone, Copy)]
pub(in crate::clash) struct Revolved {
    pub origin: Vec3,
    pub axis: Vec3,
    pub profile: Profile,
    /// -1 if the material is on the far side from the axis or the centre, as round a bore.
    pub sign: f64,
}

/// A curve in the half-plane of the distance from the axis (x) and the height along it (y).
#[derive(Clone, Copy)]
pub(in crate::clash) enum Profile {
    /// A cylinder's normal is exactly x.
    Line { normal: Vec2, offset: f64 },
    /// Its centre is at the height 0. A sphere's `major` is exactly 0.
    Circle { major: f64, radius: f64 },
}

/// A point as a surface of revolution sees it.
#[derive(Clone, Copy)]
pub(super) struct Meridian {
    pub place: Vec2,
    /// The unit direction away from the axis, or zero on it.
    pub radial: Vec3,
    /// The signed distance to the profile and its gradient, whichever side the material is on.
    pub distance: f64,
    pub gradient: Vec2,
}

impl Revolved {
    #[inline]
    pub(super) fn meridian(&self, point: Vec3) -> Meridian {
        let height = (point - self.origin).dot(self.axis);
        let across = point - self.origin - self.axis * height;
        let place = Vec2::new(across.length(), height);
        let (distance, gradient) = match self.profile {
            Profile::Line { normal, offset } => match normal.dot(place) - offset {
                // The closest point of a cone is then its apex.
                distance if distance * normal.x > place.x && normal.y != 0.0 => {
                    let beyond = place - Vec2::Y * (offset / normal.y);
                    (beyond.length(), beyond.normalize_or(normal))
                }
                distance => (distance, normal),
            },
            Profile::Circle { major, radius } => {
                let offset = place - Vec2::X * major;
                (offset.length() - radius, offset.normalize_or(Vec2::X))
            }
        };
        let radial = if place.x > 0.0 { across / place.x } else { Vec3::ZERO };
        Meridian { place, radial, distance, gradient }
    }

    #[inline]
    pub(super) fn outward(&self, at: &Meridian) -> Vec3 {
        (at.radial * at.gradient.x + self.axis * at.gradient.y) * self.sign
    }

    /// Negative in the material.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f64 {
        self.meridian(point).distance * self.sign
    }

    #[inline]
    pub fn moved(&self, pose: &Isometry) -> Self {
        Self { origin: pose.apply(self.origin), axis: pose.rotate(self.axis), ..*self }
    }

    /// Equal only for copies of one surface.
    pub fn key(&self) -> [[u64; 3]; 3] {
        let profile = match self.profile {
            Profile::Line { normal, offset } => normal.extend(offset),
            Profile::Circle { major, radius } => Vec3::new(f64::INFINITY, major, radius),
        };
        [self.origin, self.axis, profile].map(|it| it.to_array().map(f64::to_bits))
    }

    /// Outwards, at the closest point.
    pub fn normal(&self, point: Vec3) -> Vec3 {
        self.outward(&self.meridian(point))
    }

    pub fn is_cylinder(&self) -> bool {
        matches!(self.profile, Profile::Line { normal, .. } if normal.y == 0.0)
    }

    pub fn is_ruled(&self) -> bool {
        matches!(self.profile, Profile::Line { .. })
    }

    pub fn is_sphere(&self) -> bool {
        matches!(self.profile, Profile::Circle { major: 0.0, .. })
    }
}
