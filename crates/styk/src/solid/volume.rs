//! Volumes, by the divergence theorem over the boundary of what is measured.

use std::ops::ControlFlow;

use super::boundary::Boundary;
use super::cuts::{by_region, middle, pieces, segments};
use super::moments::Moments;
use super::nearest::nearest;
use super::{OBLIQUE, Solid};
use crate::bvh::volume::{Boxes, Cuboid, Family, Precision};
use crate::bvh::{AnyOrder, Slot, Visitor, search};
use crate::math::simd::*;
use crate::math::{Aabb, Isometry, Mat3, Vec3, max_norm, rounding, triangle_normal};
use crate::mesh::{MeshPair, Surface};

/// One solid is moved by this many roundings, so that no two faces coincide. That is about 1e-13 of their size.
const SHIFT: f64 = 16.0;

impl<'a> Solid<'a> {
    /// That of the union of its shells, if it is closed.
    pub fn volume(self) -> Option<f64> {
        self.is_closed().then(|| {
            let mut sum = Moments::about(self.surface.triangle(0)[0]);
            self.each_boundary_piece(|piece, sign| add(&mut sum, piece, sign, &Isometry::IDENTITY));
            sum.volume().abs()
        })
    }

    /// Visits the convex polygons that bound the union of its shells. The sign is 1 if the material is behind.
    pub fn each_boundary_piece(self, mut visit: impl FnMut(&[Vec3], i8)) {
        let boundary = self.boundary();
        (0..self.surface.triangles.len() as u32)
            .for_each(|triangle| boundary.each_piece(self, triangle, &mut visit));
    }

    fn boundary(self) -> &'a Boundary {
        self.interior.boundary.get_or_init(|| Boundary::new(self))
    }
}

/// The volume that is inside both. Its boundary is that of each solid where it is inside the other.
///
/// Where a solid has holes it is an estimate.
pub(crate) fn common_volume(a: Solid, b: Solid, pose_of_b_in_a: &Isometry) -> f64 {
    let margin =
        rounding(a.surface.extent.reach + b.surface.extent.reach + max_norm(pose_of_b_in_a.translation));
    let pose = Isometry::shift(OBLIQUE * (SHIFT * margin)).compose(pose_of_b_in_a);
    let mut pairs = Vec::new();
    MeshPair::new(a.surface, &Isometry::IDENTITY, b.surface, &pose, false).all_crossings(&mut pairs);
    let mut sum = Moments::about(common_box(a.surface, b.surface, &pose).center());
    each_piece_inside([a, b], &pose, &mut pairs, margin, |piece, sign| {
        add(&mut sum, piece, sign, &Isometry::IDENTITY);
    });
    pairs.iter_mut().for_each(|pair| pair.reverse());
    each_piece_inside([b, a], &pose.inverse(), &mut pairs, margin, |piece, sign| {
        add(&mut sum, piece, sign, &pose)
    });
    // No more than the shift makes of faces that touch.
    if sum.volume() > SHIFT * margin * sum.area { sum.volume() } else { 0.0 }
}

fn add(sum: &mut Moments, polygon: &[Vec3], sign: i8, pose: &Isometry) {
    for edge in polygon[1..].windows(2) {
        sum.add([polygon[0], edge[0], edge[1]].map(|corner| pose.apply(corner)), sign);
    }
}

/// Visits the pieces of one solid's boundary that are inside another, which is at `pose` in its frame.
fn each_piece_inside(
    [own, other]: [Solid; 2],
    pose: &Isometry,
    crossing: &mut [[u32; 2]],
    margin: f64,
    mut visit: impl FnMut(&[Vec3], i8),
) {
    let (boundary, is_inside) =
        (own.boundary(), |piece: &[Vec3]| other.contains(pose.unapply(middle(piece))));
    crossing.sort_unstable();
    for pairs in crossing.chunk_by(|a, b| a[0] == b[0]) {
        let corners @ [a, b, c] = own.surface.triangle(pairs[0][0]);
        let Some(normal) = triangle_normal(a, b, c) else { continue };
        let others =
            pairs.iter().map(|pair| other.surface.triangle(pair[1]).map(|corner| pose.apply(corner)));
        let segments = segments(corners, others, margin);
        boundary.each_piece(own, pairs[0][0], |polygon, sign| {
            let pieces = pieces(polygon.to_vec(), normal, segments.clone(), margin);
            pieces.iter().filter(|piece| is_inside(piece)).for_each(|piece| visit(piece, sign));
        });
    }
    let mut whole = triangles_near(own.surface, other, pose, margin);
    whole.retain(|triangle| crossing.binary_search_by_key(triangle, |pair| pair[0]).is_err());
    let inside = by_region(own.surface, &whole, |triangle| is_inside(&own.surface.triangle(triangle)).into());
    for (triangle, _) in whole.into_iter().zip(inside).filter(|it| it.1 == 1) {
        boundary.each_piece(own, triangle, &mut visit);
    }
}

/// In the frame of the first.
fn common_box(own: &Surface, other: &Surface, pose: &Isometry) -> Aabb {
    let Mat3 { x_axis, y_axis, z_axis } = pose.rotation;
    let half = Mat3::from_cols(x_axis.abs(), y_axis.abs(), z_axis.abs()) * other.extent.half;
    let (own, other) = (
        Aabb::around(own.extent.center, own.extent.half),
        Aabb::around(pose.apply(other.extent.center), half),
    );
    Aabb { low: own.low.max(other.low), high: own.high.min(other.high) }
}

/// At least the triangles that are in or on a solid at a pose, in order.
fn triangles_near(surface: &Surface, other: Solid, pose: &Isometry, margin: f64) -> Vec<u32> {
    let bounds = common_box(surface, other.surface, pose);
    if bounds.half().min_element() < -margin {
        return Vec::new();
    }
    let tree = surface.tree();
    let mut near = Near {
        surface,
        other,
        pose,
        center: tree.extent.local(bounds.center()),
        half: bounds.half().as_vec3().to_array(),
        threshold: Precision::new(3.0 * tree.extent.radius, margin).threshold(0.0),
        found: Vec::new(),
    };
    let _ = vectorized!(simd => search::<AnyOrder, _>(simd, tree, &mut near));
    near.found.sort_unstable();
    near.found
}

struct Near<'a> {
    surface: &'a Surface,
    other: Solid<'a>,
    pose: &'a Isometry,
    /// Of the box that is common to both.
    center: [f32; 3],
    half: [f32; 3],
    threshold: f32,
    found: Vec<u32>,
}

impl Visitor for Near<'_> {
    #[inline(always)]
    fn threshold(&self) -> f32 {
        self.threshold
    }

    /// The widest gap along an axis.
    #[inline(always)]
    fn bounds<S: Simd>(&self, simd: S, boxes: &Boxes<S>) -> f32x8<S> {
        let ([x, y, z], half) = (boxes.axes, boxes.half);
        let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z + Vec3x8::splat(simd, self.half);
        ((boxes.center - Vec3x8::splat(simd, self.center)).abs() - reach).largest()
    }

    /// Skips a node whose ball is wholly outside the solid.
    #[inline(never)]
    fn admits(&mut self, slot: Slot) -> bool {
        let (boxes, lane) = slot.volume();
        let (Cuboid { center, half, .. }, widened) =
            (boxes.cuboid(lane), |v: [f32; 3]| Vec3::from(v.map(f64::from)));
        let center = self.pose.unapply(self.surface.tree().extent.center + widened(center));
        let radius = widened(half).length() + f64::from(self.threshold);
        self.other.contains(center) || nearest(self.other.surface, center, radius).0.distance <= radius
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, _: S, slot: Slot) -> ControlFlow<()> {
        let (leaf, lanes) = slot.leaf();
        for lane in lanes {
            self.found.push(self.surface.leaves.number(leaf, lane));
        }
        ControlFlow::Continue(())
    }
}
