//! The signed distance to b from the points of a's axis, four at a time.

use crate::convex::{Core, Pair};
use crate::math::simd::*;
use crate::math::{ABOVE_UNDERFLOW, Triple, Vec3};

/// A point less than this share of the tolerance outside b counts as inside, so that it still has a normal.
const MARGIN: f64 = 1e-3;

/// The axis of the cylinder a in the frame of b, which is a cylinder or a cuboid.
pub(super) struct Axis<S: Simd> {
    pub simd: S,
    pub origin: Vec3,
    pub along: Vec3,
    half: Vec3,
    is_round: bool,
    pub margin: f64,
}

pub(super) struct Samples<S: Simd> {
    /// Within the margin they may be a little too great, and never too small.
    pub distances: f64x4<S>,
    /// Multiples of b's outward normals at the nearest points.
    pub outwards: Triple<f64x4<S>>,
}

impl<S: Simd> Axis<S> {
    #[inline(always)]
    pub fn new(simd: S, pair: &Pair, tolerance: f64) -> Self {
        Self {
            simd,
            origin: -pair.pose.unrotate(pair.pose.translation),
            along: pair.pose.rotation.row(2),
            half: pair.b.half,
            is_round: matches!(pair.b.core, Core::Cylinder { .. }),
            margin: MARGIN * tolerance,
        }
    }

    /// A point inside is measured from b shrunk just enough to leave it out.
    #[inline(always)]
    pub fn sample(&self, places: f64x4<S>) -> Samples<S> {
        let (Triple { x, y, z }, half) =
            (splat(self.simd, self.origin) + splat(self.simd, self.along) * places, self.half);
        let above = z.abs() - half.z;
        if self.is_round {
            let squared = x * x + (y * y + ABOVE_UNDERFLOW);
            let (radial, per_squared) = (squared.sqrt(), squared.recip());
            let shrink = ((radial - half.x).max(above) - self.margin).min(0.0);
            let (out, up) = ((radial - half.x - shrink).max(0.0), (above - shrink).max(0.0));
            let share = out * (radial * per_squared);
            let outwards = Triple::new(x * share, y * share, up.copysign(z));
            Samples { distances: (out * out + up * up).sqrt() + shrink, outwards }
        } else {
            let (wide, deep) = (x.abs() - half.x, y.abs() - half.y);
            let shrink = (wide.max(deep).max(above) - self.margin).min(0.0);
            let outwards = Triple::new(
                (wide - shrink).max(0.0).copysign(x),
                (deep - shrink).max(0.0).copysign(y),
                (above - shrink).max(0.0).copysign(z),
            );
            Samples { distances: outwards.dot(outwards).sqrt() + shrink, outwards }
        }
    }

    /// The tangents of the angles by which the directions to b rise from the plane perpendicular to the axis.
    #[inline(always)]
    pub fn rises(&self, samples: &Samples<S>) -> f64x4<S> {
        let along = splat(self.simd, self.along);
        let sideways = samples.outwards.cross(along);
        let squared = sideways.dot(sideways) + ABOVE_UNDERFLOW;
        -samples.outwards.dot(along) * squared.sqrt() * squared.recip()
    }
}
