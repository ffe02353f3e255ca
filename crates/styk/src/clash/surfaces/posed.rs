//! A design at a pose, and where points are relative to its true surfaces.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::Design;
use super::freeform::Bending;
use super::revolved::Revolved;
use crate::math::simd::widen;
use crate::math::{Isometry, Plane, Vec3, max, min, triangle_normal};
use crate::primitive::ClosestPoint;
use crate::solid::Solid;
use crate::solid::each_within;

#[derive(Clone, Copy)]
pub(in crate::clash) struct Posed<'a> {
    pub design: &'a Design,
    pub solid: Solid<'a>,
    pub pose: Isometry,
}

/// A posed triangle, and the surface that it stands for.
#[derive(Clone, Copy)]
pub(in crate::clash) struct Face {
    pub corners: [Vec3; 3],
    /// Whether each corner is known to be off the true surface.
    are_off: [bool; 3],
    /// With the outside in front.
    pub plane: Plane,
    pub curved: Option<Revolved>,
    /// At a burr or a dent, a linear function whose heights are those of the face above the curved surface.
    displacement: Option<Plane>,
    /// As [`Design::chord_errors`].
    pub deviation: f64,
    /// How far the true surface may be behind the plane or the curved surface.
    pub doubt: f64,
    /// The part of that which is no chord error.
    pub residual: f64,
    pub bending: Bending,
    /// Its surface is only [estimated](super::flanks).
    pub is_flank: bool,
    /// The number of its surface, if it is curved and lies on that.
    pub surface: Option<u32>,
    pub(super) triangle: u32,
}

/// How deep a point is in a design: as measured, and at least.
#[derive(Clone, Copy)]
pub(in crate::clash) struct Depth {
    pub measured: f64,
    pub certain: f64,
}

impl Depth {
    pub fn exact(depth: f64) -> Self {
        Self { measured: depth, certain: depth }
    }

    /// An overlap that is certain comes before any that is not.
    pub fn rank(self, touch: f64) -> (bool, f64) {
        (self.certain > touch, self.measured)
    }

    pub fn plus(self, other: Self) -> Self {
        Self { measured: self.measured + other.measured, certain: self.certain + other.certain }
    }
}

impl Face {
    /// Negative behind the face's surface.
    #[inline]
    pub fn distance(&self, point: Vec3) -> f64 {
        let Some(surface) = &self.curved else { return self.plane.height(point) };
        surface.distance(point) - self.displacement.map_or(0.0, |it| it.height(point))
    }

    /// The point of the true surface that a point of the triangle stands for.
    #[inline]
    pub fn lift(&self, point: Vec3) -> Vec3 {
        self.curved.as_ref().map_or(point, |surface| {
            let at = surface.meridian(point);
            point
                - surface.outward(&at)
                    * (at.distance * surface.sign - self.displacement.map_or(0.0, |it| it.height(point)))
        })
    }

    #[inline]
    pub fn closest(&self, point: Vec3) -> Vec3 {
        if self.curved.is_some() {
            self.lift(point)
        } else {
            point - self.plane.normal * self.plane.height(point)
        }
    }

    /// Whether all of its corners are on its true surface.
    pub fn is_whole(&self) -> bool {
        self.are_off == [false; 3] && self.displacement.is_none()
    }

    /// How far beside the triangle a point is. The true face may have ended before that.
    fn overshoot(&self, point: Vec3) -> f64 {
        ClosestPoint::on_triangle(point - self.plane.normal * self.plane.height(point), self.corners).distance
    }

    /// Whether a point is over or under the triangle, or no farther beside it than its true edges can be.
    pub fn is_over(&self, point: Vec3, tolerance: f64) -> bool {
        self.overshoot(self.closest(point)) <= self.deviation + tolerance
    }

    /// Where its surface meets that of a neighbour, near a point, by Newton's method. `None` if that diverges.
    pub fn meeting(&self, other: &Face, mut point: Vec3, accuracy: f64) -> Option<Vec3> {
        const MOST_STEPS: usize = 6;
        for _ in 0..MOST_STEPS {
            let (s, t) = (self.distance(point), other.distance(point));
            if s.abs() + t.abs() <= accuracy / 8.0 {
                return Some(point);
            }
            let (m, n) = (self.normal_at(point), other.normal_at(point));
            let cosine = m.dot(n);
            point -= (m * (s - cosine * t) + n * (t - cosine * s)) / (1.0 - cosine * cosine);
        }
        None
    }

    pub fn normal_at(&self, point: Vec3) -> Vec3 {
        self.curved.as_ref().map_or(self.plane.normal, |surface| surface.outward(&surface.meridian(point)))
    }

    /// Whether it is a curved facet behind a neighbour, so that their edge is convex. The neighbour's corners cannot
    /// tell: those of a long wall are far in front of a fillet's torus.
    fn is_behind(&self, other: &Face) -> bool {
        let slack = other.deviation + 2.0 * other.doubt + 1e-3 * self.deviation;
        let heights = self.corners.map(|corner| other.distance(corner));
        self.curved.is_some()
            && heights.iter().all(|&it| it <= slack)
            && heights.iter().any(|&it| it < -slack)
    }

    /// By how much this face cuts off a point at its neighbour `other`: how much farther in front of it the point
    /// is than that face's corners. Past a tangent edge all of the distance counts, since both curve away.
    fn protrusion(&self, point: Vec3, other: &Face) -> f64 {
        const TANGENT: f64 = 1e-3;
        let (distance, heights) = (self.distance(point), other.corners.map(|corner| self.distance(corner)));
        let is_tangent = |(&corner, height): (&Vec3, f64)| {
            height.abs() <= TANGENT * other.deviation + 2.0 * self.doubt
                && self.normal_at(corner).distance(other.normal_at(corner)) <= TANGENT
        };
        let is_smooth = distance > 0.0
            && self.displacement.or(other.displacement).is_none()
            && self.curved.or(other.curved).is_some()
            && other.corners.iter().zip(heights).any(is_tangent);
        let true_heights = (0..3).filter(|&at| !other.are_off[at]).map(|at| heights[at]);
        if is_smooth || distance > 0.0 && self.is_behind(other) {
            distance
        } else {
            distance - true_heights.fold(0.0, max)
        }
    }
}

impl<'a> Posed<'a> {
    pub fn new(design: &'a Design, pose: Isometry) -> Self {
        Self { design, solid: design.mesh.shared.prepared(), pose }
    }

    /// `None` for a triangle that has no area or bounds no material.
    #[inline]
    pub fn face(&self, triangle: u32) -> Option<Face> {
        let [a, b, c] = self.solid.surface.triangle(triangle);
        let corners @ [a, b, c] = [self.pose.apply(a), self.pose.apply(b), self.pose.apply(c)];
        let weight = Some(self.solid.weight(triangle).signum()).filter(|&weight| weight != 0)?;
        let (facet, normal) = (self.design.facets.get(triangle as usize), triangle_normal(a, b, c)?);
        let curved =
            facet.and_then(|it| self.design.surfaces.get(it.surface as usize)).map(|it| it.moved(&self.pose));
        let displacement = curved.filter(|_| facet.is_some_and(|it| it.is_displaced)).map(|surface| {
            let [at_a, at_b, at_c] = corners.map(|corner| surface.distance(corner));
            let slope = normal.cross((b - a) * (at_c - at_a) - (c - a) * (at_b - at_a))
                / normal.dot((b - a).cross(c - a));
            Plane::through(a, slope).raised(-at_a)
        });
        let (deviation, doubt) =
            (self.design.chord_errors(triangle).0, facet.map_or(0.0, |it| it.doubt.into()));
        let are_off = self.solid.surface.triangles[triangle as usize]
            .map(|at| self.design.vertices[at as usize].is_off_surface);
        Some(Face {
            corners,
            are_off,
            plane: Plane::through(a, normal * f64::from(weight)),
            curved,
            displacement,
            deviation,
            doubt,
            residual: facet.map_or(0.0, |it| it.residual.into()),
            bending: facet.map(|it| it.bending).unwrap_or_default(),
            is_flank: facet.is_some_and(|it| it.is_flank),
            surface: facet.filter(|it| curved.is_some() && !it.is_displaced).map(|it| it.surface),
            triangle,
        })
    }

    /// A triangle, taken back to `depth` behind the true surface.
    #[inline]
    pub fn eroded(&self, triangle: u32, depth: f64) -> [Vec3; 3] {
        self.eroded_by(triangle, |_| depth)
    }

    /// The same, with a depth for each vertex.
    #[inline]
    pub fn eroded_by(&self, triangle: u32, depth: impl Fn(usize) -> f64) -> [Vec3; 3] {
        let [a, b, c] = self.solid.surface.triangles[triangle as usize];
        let corner = |at: u32| self.eroded_vertex(at as usize, depth(at as usize));
        [corner(a), corner(b), corner(c)]
    }

    #[inline(always)]
    pub fn eroded_vertex(&self, number: usize, depth: f64) -> Vec3 {
        let (place, vertex) =
            (Vec3::from(self.solid.surface.vertices[number]), &self.design.vertices[number]);
        self.pose.apply(place + widen(vertex.inwards) * (f64::from(vertex.excess) + depth))
    }

    /// Whether the facets contain a point.
    pub fn contains(&self, point: Vec3) -> bool {
        self.design.mesh.shared.contains(&Isometry::IDENTITY, self.pose.unapply(point))
    }

    /// The depth in its own part of a point of a face's surface: 0, or less where a neighbour cuts it off, as a
    /// bore does the facets of an end face. `None` if that is by more than `tolerance`.
    /// `doubt` gives that of any face here.
    pub fn depth_on(
        &self,
        point: Vec3,
        face: &Face,
        tolerance: f64,
        doubt: impl Fn(&Face) -> f64,
    ) -> Option<Depth> {
        let mut depth = Depth { measured: 0.0, certain: -doubt(face) };
        if face.deviation > 0.0 {
            let limit = tolerance + face.overshoot(point);
            self.each_other_face(point, face, limit, &Cell::new(None), |triangle, _| {
                let Some(other) = self.face(triangle) else { return true };
                let protrusion = other.protrusion(point, face);
                depth.measured = min(depth.measured, -protrusion);
                depth.certain = min(depth.certain, -protrusion - doubt(&other));
                depth.measured >= -tolerance
            });
        }
        (depth.measured >= -tolerance).then_some(depth)
    }

    /// The depth of a point that is just behind a face. `None` if the point is outside, or too shallow to matter.
    /// `hint` keeps the triangle that last showed so, which is likely to do it for a point nearby.
    pub fn depth_behind(
        &self,
        point: Vec3,
        face: &Face,
        hint: &Cell<Option<u32>>,
        doubt: impl Fn(&Face) -> f64,
        matters: impl Fn(Depth) -> bool,
    ) -> Option<Depth> {
        let behind = -face.distance(point);
        let mut depth = Depth { measured: behind, certain: behind - doubt(face) };
        let (mut is_cut_off, mut is_in_front, mut is_near_facets) =
            (false, false, behind <= 2.0 * face.deviation);
        self.each_other_face(point, face, behind + face.overshoot(point), hint, |triangle, least| {
            // A face that is this near settles it, whatever its surface is.
            let farthest = least + 2.0 * self.design.chord_errors(triangle).0;
            let at_most =
                Depth { measured: min(depth.measured, farthest), certain: min(depth.certain, farthest) };
            if !matters(at_most) && self.solid.weight(triangle) != 0 {
                depth = at_most;
                return false;
            }
            let Some(other) = self.face(triangle) else { return true };
            let height = other.distance(point);
            (is_in_front, is_near_facets) = (is_in_front || height > 0.0, is_near_facets || least < 0.0);
            let distance = max(height.abs(), least);
            depth.measured = min(depth.measured, distance);
            depth.certain = min(depth.certain, distance - doubt(&other));
            is_cut_off = height > 0.0 && other.protrusion(point, face) > 0.0;
            !is_cut_off && matters(depth)
        });
        (!is_cut_off && matters(depth)).then_some(())?;
        // In front of a face at a concave edge, a point may be on either side. Far from the facets they tell which.
        let is_outside = is_in_front && !is_near_facets && !self.contains(point);
        (!is_outside).then_some(depth)
    }

    /// The depth of any point, negative outside, from the face that is nearest to it.
    pub fn depth(&self, point: Vec3) -> f64 {
        let local = self.pose.unapply(point);
        let found = self.solid.signed_distance(local);
        // An open part also ends across its holes.
        if found.distance < 0.0
            && !self.solid.is_closed()
            && let Some(to_hole) = self.solid.distance_to_hole(local, -found.distance)
        {
            return to_hole;
        }
        let face = self.face(found.triangle).filter(|face| face.curved.is_some());
        let true_distance = |face: Face| {
            Some(face.distance(point)).filter(|it| (it - found.distance).abs() <= face.deviation)
        };
        -face.and_then(true_distance).unwrap_or(found.distance)
    }

    /// Visits the triangles on other surfaces than `face` whose true part may be within `limit` of a point, each with
    /// a lower bound on that distance, for as long as `visit` says to go on. The `hint` comes first, and becomes
    /// the triangle at which it stops.
    fn each_other_face(
        &self,
        point: Vec3,
        face: &Face,
        limit: f64,
        hint: &Cell<Option<u32>>,
        mut visit: impl FnMut(u32, f64) -> bool,
    ) {
        let surface_of = |triangle: u32| {
            self.design.facets.get(triangle as usize).filter(|it| !it.is_displaced).map(|it| it.surface)
        };
        let (own, local) = (face.surface, self.pose.unapply(point));
        let mut try_triangle = |triangle: u32| {
            if triangle == face.triangle || own.is_some() && surface_of(triangle) == own {
                return ControlFlow::Continue(());
            }
            let distance = ClosestPoint::on_triangle(local, self.solid.surface.triangle(triangle)).distance;
            let least = distance - self.design.chord_errors(triangle).0;
            if least <= limit && !visit(triangle, least) {
                hint.set(Some(triangle));
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        if hint.get().is_none_or(|triangle| try_triangle(triangle).is_continue()) {
            each_within(self.solid.surface, local, limit + self.design.deviation, &mut try_triangle);
        }
    }
}
