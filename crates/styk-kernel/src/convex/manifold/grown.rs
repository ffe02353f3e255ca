//! The contact points of grown shapes, put on their surfaces.
//!
//! A point is found on the core, and moved along the normal by the radius. That reaches the surface only where the core
//! is highest. Beside a slope the surface *bulges* farther.

use super::{ContactPoint, ManifoldBuilder};
use crate::convex::{Convex, Core, DistanceParams, Pair};
use crate::math::{Isometry, Vec3, max, rounding};

/// Newton's method ends in one step on a flat side, and in a few on a round one.
const MOST_STEPS: usize = 32;

/// A flatter slope gives no useful first step.
const LEAST_SLOPE: f64 = 0.1;

/// The shapes at the two ends of some contact points. The first is in their frame, and `None` if it is not grown.
#[derive(Clone, Copy)]
pub struct Grown<'a> {
    a: Option<&'a Convex>,
    b: (&'a Convex, &'a Isometry),
    planar: bool,
}

impl<'a> Grown<'a> {
    /// A shape against a plane or a surface.
    #[inline(always)]
    pub fn over_flat(convex: &'a Convex, pose: &'a Isometry, planar: bool) -> Self {
        Self { a: None, b: (convex, pose), planar }
    }
}

impl Pair<'_> {
    #[inline(always)]
    pub fn grown(&self) -> Grown<'_> {
        Grown { a: Some(self.a), b: (self.b, &self.pose), planar: self.planar }
    }
}

impl ManifoldBuilder {
    /// Moves the points along the normal until they are within `tolerance` of both surfaces.
    #[inline(always)]
    pub fn move_to_surfaces(&mut self, shapes: Grown, normal: Vec3, tolerance: f64) {
        if shapes.a.is_some_and(can_bulge) || can_bulge(shapes.b.0) {
            let len = shapes.move_to_surfaces(&mut self.points, normal, tolerance);
            self.points.truncate(len);
        }
    }
}

#[inline(always)]
fn can_bulge(convex: &Convex) -> bool {
    convex.radius > 0.0 && !matches!(convex.core, Core::Point)
}

impl Grown<'_> {
    /// Gives how many points are left. One that loses most of its height over the deepest is dropped: it is on the same
    /// round part as that, and would only hinder rolling.
    #[inline(never)]
    pub(super) fn move_to_surfaces(self, points: &mut [ContactPoint], normal: Vec3, tolerance: f64) -> usize {
        let Some(&deepest) = points.iter().min_by(|a, b| a.distance.total_cmp(&b.distance)) else { return 0 };
        let (b, pose) = self.b;
        let (down, share) = (-pose.unrotate(normal), 0.5 * tolerance);
        let bulges = |it: &ContactPoint| {
            let on_b = pose.unapply(it.point + normal * it.distance);
            let own = self.a.map_or(0.0, |a| self.bulge(a, it.point, normal, share));
            (own, own + self.bulge(b, on_b, down, share))
        };
        let (least, mut len) = (bulges(&deepest), 0);
        for at in 0..points.len() {
            let (it, rise) = (points[at], points[at].distance - deepest.distance);
            // No surface bulges past the plane of its highest point.
            let is_level = rise <= share && least.1 == 0.0;
            let (own, both) = if is_level || it.point == deepest.point { least } else { bulges(&it) };
            let loss = both - least.1 - tolerance;
            if loss <= 0.5 * rise || loss > rise {
                points[len] =
                    ContactPoint { point: it.point + normal * own, distance: it.distance - both, ..it };
                len += 1;
            }
        }
        len
    }

    /// How far along a unit direction the surface is from a point within it, or zero if that is near the surface already.
    ///
    /// The distance is convex along the ray, so Newton's method gets outside in one step, and then comes back steadily.
    #[inline(always)]
    fn bulge(self, convex: &Convex, point: Vec3, direction: Vec3, tolerance: f64) -> f64 {
        if !can_bulge(convex) {
            return 0.0;
        }
        let (tolerance, mut along) = (max(tolerance, 2.0 * rounding(convex.reach)), 0.0);
        for step in 0..MOST_STEPS {
            let (distance, normal) = self.distance(convex, point + direction * along, 0.5 * tolerance);
            let slope = normal.dot(direction);
            if distance >= -tolerance && (step == 0 || distance <= tolerance || slope <= 0.0) {
                break;
            }
            along = match distance > 0.0 || slope > LEAST_SLOPE {
                true => max(along - distance / slope, 0.0),
                false => 2.0 * convex.size(),
            };
        }
        along
    }

    /// The signed distance of a point that is outside the core, and its gradient.
    #[inline(always)]
    fn distance(self, convex: &Convex, point: Vec3, accuracy: f64) -> (f64, Vec3) {
        if let Core::Cuboid(half) = convex.core {
            let offset = point - point.min(half).max(-half);
            return (offset.length() - convex.radius, offset.normalize_or_zero());
        }
        Pair::new(convex, &Isometry::IDENTITY, &Convex::point(), &Isometry::shift(point), self.planar)
            .gap(DistanceParams { accuracy: Some(accuracy), ..DistanceParams::FULL })
            .map_or((0.0, Vec3::ZERO), |gap| (gap.distance, gap.normal))
    }
}
