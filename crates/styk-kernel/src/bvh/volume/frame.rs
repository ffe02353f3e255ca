//! The step from double to single precision, and what it costs in accuracy.

use super::{Boxes, Cuboid};
use crate::math::simd::*;
use crate::math::{Isometry, Mat3, Vec3, max};
use crate::primitive::triangle_lanes::span;

/// A relative pose in single precision.
#[derive(Clone, Copy)]
pub struct Frame {
    /// Each has a lane of padding.
    columns: [[f32; 4]; 3],
    translation: [f32; 4],
}

impl Frame {
    #[inline(always)]
    pub fn new(pose: &Isometry) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = pose.rotation;
        let row = |v: Vec3| [v.x as f32, v.y as f32, v.z as f32, 0.0];
        Self { columns: [row(x_axis), row(y_axis), row(z_axis)], translation: row(pose.translation) }
    }

    /// The pose in doubles. Its rotation is orthonormal only to single precision.
    pub fn widened(&self) -> Isometry {
        let [x, y, z] = self.columns.map(|column| widen(unpadded(column)));
        Isometry { rotation: Mat3::from_cols(x, y, z), translation: widen(unpadded(self.translation)) }
    }

    #[inline(always)]
    fn rotate<S: Simd>(&self, v: Vec3x8<S>) -> Vec3x8<S> {
        v.combine(&self.as_boxes(v.x.simd, [0.0; 3]).axes)
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, points: Vec3x8<S>) -> Vec3x8<S> {
        self.rotate(points) + Vec3x8::splat(points.x.simd, unpadded(self.translation))
    }

    /// As [`span`] of the triangles after [`Self::apply`], but it turns the direction back instead.
    #[inline(always)]
    pub fn span<S: Simd>(&self, corners: &[Vec3x8<S>; 3], direction: Vec3x8<S>) -> (f32x8<S>, f32x8<S>) {
        let Boxes { center, axes, .. } = self.as_boxes(direction.x.simd, [0.0; 3]);
        let ((low, high), shift) = (span(corners, direction.along(&axes)), center.dot(direction));
        (low + shift, high + shift)
    }

    /// As [`Self::apply_to_boxes`] on one box in all lanes. It moves each vector whole, in half the operations.
    #[inline(always)]
    pub fn apply_to_cuboid<S: Simd>(&self, simd: S, cuboid: &Cuboid) -> Boxes<S> {
        let ([x, y, z], [p, q, r]) = (self.columns, cuboid.axes);
        let columns = [twice(simd, x), twice(simd, y), twice(simd, z)];
        Boxes {
            center: spread(turned(&columns, cuboid.center) + twice(simd, self.translation)),
            axes: [spread(turned(&columns, p)), spread(turned(&columns, q)), spread(turned(&columns, r))],
            half: Vec3x8::splat(simd, cuboid.half),
        }
    }

    #[inline(always)]
    pub fn apply_to_boxes<S: Simd>(&self, boxes: &Boxes<S>) -> Boxes<S> {
        let [x, y, z] = boxes.axes;
        Boxes {
            center: self.apply(boxes.center),
            axes: [self.rotate(x), self.rotate(y), self.rotate(z)],
            ..*boxes
        }
    }

    /// The box with these half extents about the frame's origin, in all lanes.
    #[inline(always)]
    pub fn as_boxes<S: Simd>(&self, simd: S, half: [f32; 3]) -> Boxes<S> {
        let [x, y, z] = self.columns;
        Boxes {
            center: Vec3x8::splat(simd, unpadded(self.translation)),
            axes: [
                Vec3x8::splat(simd, unpadded(x)),
                Vec3x8::splat(simd, unpadded(y)),
                Vec3x8::splat(simd, unpadded(z)),
            ],
            half: Vec3x8::splat(simd, half),
        }
    }
}

/// A vector in each half of the lanes, since shuffles within halves are the cheap ones.
#[inline(always)]
fn twice<S: Simd>(simd: S, row: [f32; 4]) -> f32x8<S> {
    let half = fearless_simd::f32x4::simd_from(simd, row);
    half.combine(half)
}

#[inline(always)]
fn unpadded([x, y, z, _]: [f32; 4]) -> [f32; 3] {
    [x, y, z]
}

#[inline(always)]
fn turned<S: Simd>(columns: &[f32x8<S>; 3], [x, y, z]: [f32; 3]) -> f32x8<S> {
    columns[0] * x + columns[1] * y + columns[2] * z
}

/// From the form of [`twice`] to the vector in all lanes.
#[inline(always)]
fn spread<S: Simd>(v: f32x8<S>) -> Vec3x8<S> {
    let [a, b, c, _, x, y, z, _] = *v;
    Vec3x8::new(
        [a, a, a, a, x, x, x, x].simd_into(v.simd),
        [b, b, b, b, y, y, y, y].simd_into(v.simd),
        [c, c, c, c, z, z, z, z].simd_into(v.simd),
    )
}

/// The errors of single precision in one query, all from the scene's scale: the radii of the two
/// bodies about their centres, plus the distance between the centres.
#[derive(Clone, Copy)]
pub struct Precision {
    /// One over the scale. Lengths are multiplied by it before they are squared, to stay in range.
    pub per_scale: f32,
    pub scale: f32,
    /// How far a bound can be above the truth. In units of ε × scale: storing and fitting a box take
    /// 8, with its axes not quite orthonormal; posing it 4; a projection and its sums 12.
    pub slack: f64,
    /// How far a posed corner can be from its true place, as a fraction of the scale. In units of ε:
    /// ½ each for storing it, the translation, the last sum and the scaling; 1 for the stored
    /// rotation and 2 for applying it.
    pub corner_error: f32,
}

impl Precision {
    /// Keeps the slack clear of single precision's underflow.
    const SMALLEST_SCALE: f64 = 1e-31;

    /// `rounding` is the error that doubles have already made.
    #[inline(always)]
    pub fn new(scale: f64, rounding: f64) -> Self {
        debug_assert!(scale >= 0.0 && rounding >= 0.0, "the slack must not shrink a volume");
        let (scale, epsilon) = (max(scale + rounding, Self::SMALLEST_SCALE), f64::from(f32::EPSILON));
        Self {
            per_scale: (1.0 / scale) as f32,
            scale: scale as f32,
            slack: 24.0 * epsilon * scale + rounding,
            corner_error: (5.0 * epsilon + rounding / scale) as f32,
        }
    }

    /// A bound above this proves a distance above `limit`.
    #[inline(always)]
    pub fn threshold(&self, limit: f64) -> f32 {
        (limit + self.slack) as f32
    }
}
