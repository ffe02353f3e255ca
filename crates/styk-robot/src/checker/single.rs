//! The proxies of moving pieces in single precision.

use std::sync::Arc;

use glam::{Affine3A, Mat3A, Vec3A};
use styk_kernel::math::Sphere;
use styk_kernel::math::simd::{LANES, PointLanes};

use crate::proxy::{ExtremePoints, LinkProxy, SupportTable};

/// What a sphere or a box is grown by, as a share of the sum of its coordinates and sizes. A test makes fewer
/// than 16 roundings, each of half an ε of such a sum.
pub(crate) const SLACK: f64 = 8.0 * f32::EPSILON as f64;

/// The square of the sum of two such radii is finite. An infinite one would seem to hold every point.
const LARGEST_INNER_RADIUS: f64 = 1e18;

/// Eight spheres, by coordinate.
#[derive(Clone, Copy, Default)]
pub(crate) struct SphereLanes {
    pub centers: PointLanes,
    pub radii: [f32; LANES],
}

impl SphereLanes {
    #[inline(always)]
    pub fn set(&mut self, lane: usize, center: Vec3A, radius: f32) {
        // A NaN would fail every test of nearness, and so pass for a gap.
        debug_assert!(!center.is_nan() && !radius.is_nan());
        self.centers.set(lane, center.into());
        self.radii[lane] = radius;
    }
}

/// A carried piece, in its aligned frame.
pub(crate) struct ProxyF32 {
    pub frame: usize,
    /// Of the bounding sphere.
    pub center: Vec3A,
    pub radius: f32,
    pub outer: SphereLanes,
    pub inner: SphereLanes,
    to_shape: Mat3A,
    support: Arc<SupportTable>,
    extremes: Option<Arc<ExtremePoints>>,
}

impl ProxyF32 {
    pub fn new(proxy: &LinkProxy, frame: usize, offset: Affine3A) -> Self {
        let place = |sphere: Sphere| offset.transform_point3a(sphere.center.as_vec3a());
        let in_lanes = |spheres: [Sphere; LANES]| {
            let mut lanes = SphereLanes::default();
            for (lane, sphere) in spheres.into_iter().enumerate() {
                lanes.set(lane, place(sphere), sphere.radius as f32);
            }
            lanes
        };
        let approximations = proxy.approximations();
        Self {
            frame,
            center: place(proxy.sphere()),
            radius: proxy.sphere().radius as f32,
            outer: in_lanes(approximations.outer),
            inner: in_lanes(
                approximations.inner.map(|it| Sphere { radius: it.radius.min(LARGEST_INNER_RADIUS), ..it }),
            ),
            to_shape: offset.matrix3.transpose(),
            support: approximations.support.clone(),
            extremes: approximations.extremes.clone(),
        }
    }

    /// A point of the piece that is nearly the farthest along a direction of the world, in the world.
    #[inline(always)]
    pub fn extreme_point(&self, pose: &Affine3A, direction: Vec3A) -> Option<Vec3A> {
        let arm = self.extremes.as_ref()?.along(self.to_shape * (pose.matrix3.transpose() * direction));
        Some(pose.transform_point3a(self.center + self.to_shape.transpose() * arm))
    }

    /// An upper bound on the support function about the bounding sphere's centre, along a direction of the world.
    #[inline(always)]
    pub fn support(&self, pose: &Affine3A, direction: Vec3A) -> f32 {
        self.support.along(self.to_shape * (pose.matrix3.transpose() * direction))
    }
}
