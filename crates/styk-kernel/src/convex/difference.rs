//! The support function of the Minkowski difference B − A of two cores, in a's frame.

use super::{Core, Pair};
use crate::math::Vec3;
use crate::math::simd::*;

/// A point of the difference, and where it comes from.
#[derive(Clone, Copy, Default)]
pub struct Vertex {
    pub point: Vec3,
    pub on_a: Vec3,
    pub features: [u32; 2],
}

/// Two cores, with the pose between them in registers.
pub(super) struct Difference<'a, S: Simd> {
    pub simd: S,
    a: &'a Core,
    b: &'a Core,
    columns: [f64x4<S>; 3],
    negated_rows: [f64x4<S>; 3],
    translation: f64x4<S>,
}

impl<'a, S: Simd> Difference<'a, S> {
    #[inline(always)]
    pub fn new(simd: S, pair: &Pair<'a>) -> Self {
        let (matrix, inverse) = (&pair.pose.rotation, pair.pose.rotation.transpose());
        Self {
            simd,
            a: &pair.a.core,
            b: &pair.b.core,
            columns: [across(simd, matrix.x_axis), across(simd, matrix.y_axis), across(simd, matrix.z_axis)],
            negated_rows: [
                -across(simd, inverse.x_axis),
                -across(simd, inverse.y_axis),
                -across(simd, inverse.z_axis),
            ],
            translation: across(simd, pair.pose.translation),
        }
    }

    /// The point that is lowest along `direction`.
    #[inline(always)]
    pub fn lowest(&self, direction: Vec3) -> Vertex {
        let [r, s, t] = self.negated_rows;
        let for_b = r * direction.x + s * direction.y + t * direction.z;
        let (on_b, feature_b) = self.b.support(self.simd, Vec3::new(for_b[0], for_b[1], for_b[2]));
        let (on_a, feature_a) = self.a.support(self.simd, direction);
        self.vertex_of(on_a, on_b, [feature_a, feature_b])
    }

    /// The height of [`Self::lowest`] along `direction`.
    #[inline(always)]
    pub fn least_height(&self, direction: Vec3) -> f64 {
        let ([r, s, t], shift) = (self.negated_rows, self.translation);
        let for_b = r * direction.x + s * direction.y + t * direction.z;
        direction.dot(Vec3::new(shift[0], shift[1], shift[2]))
            - height(self.simd, self.a, direction)
            - height(self.simd, self.b, Vec3::new(for_b[0], for_b[1], for_b[2]))
    }

    /// The points that come from three pairs of features, if the cores have them.
    #[inline(always)]
    pub fn vertices(&self, [p, q, r]: [[u32; 2]; 3]) -> Option<[Vertex; 3]> {
        let (on_a, on_b) = (three(self.a, [p[0], q[0], r[0]])?, three(self.b, [p[1], q[1], r[1]])?);
        Some([
            self.vertex_of(on_a[0], on_b[0], p),
            self.vertex_of(on_a[1], on_b[1], q),
            self.vertex_of(on_a[2], on_b[2], r),
        ])
    }

    #[inline(always)]
    fn vertex_of(&self, on_a: Vec3, on_b: Vec3, features: [u32; 2]) -> Vertex {
        let [u, v, w] = self.columns;
        let point = (u * on_b.x + v * on_b.y) + (w * on_b.z + (self.translation - across(self.simd, on_a)));
        Vertex { point: Vec3::new(point[0], point[1], point[2]), on_a, features }
    }
}

#[inline(always)]
fn height<S: Simd>(simd: S, core: &Core, direction: Vec3) -> f64 {
    match core {
        Core::Hull(hull) => hull.height(simd, direction),
        Core::Cuboid(half) => half.dot(direction.abs()),
        _ => core.farthest(direction).0.dot(direction),
    }
}

#[inline(always)]
fn three(core: &Core, [p, q, r]: [u32; 3]) -> Option<[Vec3; 3]> {
    if let Core::Hull(hull) = core {
        let vertices = hull.polytope.vertices();
        return Some([*vertices.get(p as usize)?, *vertices.get(q as usize)?, *vertices.get(r as usize)?]);
    }
    Some([core.vertex(p)?, core.vertex(q)?, core.vertex(r)?])
}

impl Pair<'_> {
    /// The point of B − A that is lowest along `direction`, for callers outside a SIMD kernel.
    pub fn lowest(&self, direction: Vec3) -> Vertex {
        let (on_a, feature_a) = self.a.core.farthest(direction);
        let (on_b, feature_b) = self.b.core.farthest(-self.pose.unrotate(direction));
        self.vertex_of(on_a, on_b, [feature_a, feature_b])
    }

    /// The point that comes from these features, if the cores have them.
    #[inline(always)]
    pub(super) fn vertex(&self, features: [u32; 2]) -> Option<Vertex> {
        Some(self.vertex_of(self.a.core.vertex(features[0])?, self.b.core.vertex(features[1])?, features))
    }

    /// The same operations as in [`Difference::lowest`], so that one pair of features is one point.
    #[inline(always)]
    fn vertex_of(&self, on_a: Vec3, on_b: Vec3, features: [u32; 2]) -> Vertex {
        let (matrix, shift) = (&self.pose.rotation, self.pose.translation - on_a);
        let point = (matrix.x_axis * on_b.x + matrix.y_axis * on_b.y) + (matrix.z_axis * on_b.z + shift);
        Vertex { point, on_a, features }
    }
}
