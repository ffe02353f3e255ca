//! Two convex shapes in the frame of the first, and the signed distance between them.

use super::Convex;
use crate::math::{Isometry, Mat3, Vec3, max, max_norm, min, rounding};

/// A signed distance with its proof.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub distance: f64,
    pub lower: f64,
    pub upper: f64,
    /// The point of b is `distance` further along `normal`.
    pub point_a: Vec3,
    pub normal: Vec3,
}

impl Gap {
    /// The same with the two bodies swapped.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { point_a: self.point_b(), normal: -self.normal, ..self }
    }

    /// A gap known up to `error`.
    #[inline(always)]
    pub fn new(distance: f64, error: f64, point_a: Vec3, normal: Vec3) -> Self {
        Self { distance, lower: distance - error, upper: distance + error, point_a, normal }
    }

    #[inline(always)]
    pub fn point_b(&self) -> Vec3 {
        self.point_a + self.normal * self.distance
    }

    #[inline(always)]
    pub fn widened(self, error: f64) -> Self {
        Self { lower: self.lower - error, upper: self.upper + error, ..self }
    }

    #[inline(always)]
    pub fn moved(self, pose: &Isometry) -> Self {
        Self { point_a: pose.apply(self.point_a), normal: pose.rotate(self.normal), ..self }
    }

    /// The gap after a has grown by `radius_a` and b by `radius_b`.
    #[inline(always)]
    pub fn shrunk(self, radius_a: f64, radius_b: f64) -> Self {
        let radii = radius_a + radius_b;
        Self {
            distance: self.distance - radii,
            lower: self.lower - radii,
            upper: self.upper - radii,
            point_a: self.point_a + self.normal * radius_a,
            normal: self.normal,
        }
    }
}

/// What a caller wants of a distance.
#[derive(Clone, Copy, Debug)]
pub struct DistanceParams {
    /// `None` is the default for the shapes.
    pub accuracy: Option<f64>,
    /// Distances proven greater than this are of no interest.
    pub limit: f64,
}

impl DistanceParams {
    pub const FULL: Self = Self { accuracy: None, limit: f64::INFINITY };
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub a: &'a Convex,
    pub b: &'a Convex,
    /// The pose of b in a's frame.
    pub pose: Isometry,
    /// Both lie in the plane z = 0, and must be parted within it.
    pub planar: bool,
    pub scale: f64,
    pub rounding: f64,
}

impl<'a> Pair<'a> {
    #[inline(always)]
    pub fn new(a: &'a Convex, pose_a: &Isometry, b: &'a Convex, pose_b: &Isometry, planar: bool) -> Self {
        Self {
            pose: pose_a.relative(pose_b),
            ..Self::unturned(a, b, pose_b.translation - pose_a.translation, planar)
        }
    }

    /// [`Self::new`] in the plane, with less work.
    #[inline(always)]
    pub fn in_plane(a: &'a Convex, pose_a: &Isometry, b: &'a Convex, pose_b: &Isometry) -> Self {
        let offset = (pose_b.translation - pose_a.translation).with_z(0.0);
        let turn = pose_a.unrotate_in::<2>(pose_b.rotation.x_axis);
        let rotation = Mat3::from_cols(turn, turn.truncate().perp().extend(0.0), Vec3::Z);
        let pose = Isometry { rotation, translation: pose_a.unrotate_in::<2>(offset) };
        Self { pose, ..Self::unturned(a, b, offset, true) }
    }

    /// With b's origin at `offset`.
    #[inline(always)]
    pub fn unturned(a: &'a Convex, b: &'a Convex, offset: Vec3, planar: bool) -> Self {
        let scale = max_norm(offset) + a.reach + b.reach;
        Self { a, b, pose: Isometry::shift(offset), planar, scale, rounding: rounding(scale) }
    }

    #[inline(always)]
    pub fn in_one_frame(a: &'a Convex, b: &'a Convex, planar: bool) -> Self {
        let scale = a.reach + b.reach;
        Self { a, b, pose: Isometry::IDENTITY, planar, scale, rounding: rounding(scale) }
    }

    #[inline(always)]
    pub fn radii(&self) -> f64 {
        self.a.radius + self.b.radius
    }

    #[inline(always)]
    pub fn default_accuracy(&self) -> f64 {
        max(self.a.relative_accuracy, self.b.relative_accuracy) * max(self.a.size(), self.b.size())
    }

    /// The default of a verdict, which has no bounds to show how coarse it is.
    #[inline(always)]
    pub(super) fn touching_accuracy(&self) -> f64 {
        max(self.a.relative_accuracy, self.b.relative_accuracy) * min(self.a.size(), self.b.size())
    }
}
