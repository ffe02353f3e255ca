//! The pieces of a surface's boundary, and which normals the surface as a whole has at a point.
//!
//! Neighbours are found by position, through the tree. So nothing is stored, and neither welding nor
//! winding nor T-junctions matter.

use std::ops::ControlFlow;

use super::triangles::Triangles;
use crate::convex::{Convex, FEATURE_REACH, Feature, Gap};
use crate::math::{Aabb, Isometry, Vec3, max, max_norm, rounding, triangle_normal, unit};
use crate::primitive::ClosestPoint;
use crate::shape::{Class, Placed};

/// Normals that differ by less than this share a manifold. It covers a flat mesh in single precision.
const SAME_NORMAL: f64 = 1e-4;

#[inline]
pub(super) fn is_same(a: Vec3, b: Vec3) -> bool {
    a.distance_squared(b) <= SAME_NORMAL * SAME_NORMAL
}

/// The widest gap that counts as closed in a body of some `reach`. It may have passed through single precision,
/// which opens its T-junctions; but no gap that is noticeable beside another body of the given `size` is closed.
#[inline]
pub(super) fn seam(reach: f64, size: f64) -> f64 {
    const UNNOTICEABLE: f64 = 1e-4;
    (f64::from(f32::EPSILON) * reach).min(UNNOTICEABLE * size) + rounding(reach + size)
}

/// A neighbour that rises by less than this slope is level.
const LEVEL: f64 = 1e-9;

/// A triangle of a mesh, a segment of a polyline or an edge of a polygon's outline.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub triangle: u32,
    pub vertices: [u32; 3],
    pub corners: [Vec3; 3],
    /// `None` if it has collapsed.
    pub normal: Option<Vec3>,
    /// The inside of a polygon or a solid lies behind it.
    pub one_sided: bool,
}

impl Piece {
    #[inline(always)]
    pub fn whole(triangles: &(impl Triangles + ?Sized), triangle: u32, planar: bool) -> Self {
        let (corners @ [a, b, c], vertices) = triangles.get(triangle);
        let normal = if planar { unit((b - a).cross(Vec3::Z)) } else { triangle_normal(a, b, c) };
        Self { triangle, vertices, corners, normal, one_sided: false }
    }

    /// A triangle in 3D.
    #[inline(always)]
    pub fn in_space(triangles: &(impl Triangles + ?Sized), triangle: u32) -> Self {
        let whole = Self::whole(triangles, triangle, false);
        let outward = whole.normal.and_then(|_| triangles.outward(triangle));
        Self { normal: outward.or(whole.normal), one_sided: outward.is_some(), ..whole }
    }

    pub fn moved(&self, pose: &Isometry) -> Self {
        let normal = self.normal.map(|normal| pose.rotate(normal));
        Self { corners: self.corners.map(|corner| pose.apply(corner)), normal, ..*self }
    }

    /// Whether a direction does not lead into the material behind it.
    #[inline]
    pub fn may_face(&self, direction: Vec3) -> bool {
        !self.one_sided || self.normal.is_none_or(|normal| normal.dot(direction) >= -SAME_NORMAL)
    }

    /// Whether a point is over or under the face, or at most `slack` beside it. A negative slack asks for a
    /// point that far inside. In the plane, the face is a segment.
    #[inline]
    pub fn is_under(&self, point: Vec3, slack: f64) -> bool {
        let (Some(normal), [a, b, c]) = (self.normal, self.corners) else { return false };
        let is_inside = |from: Vec3, inwards: Vec3| {
            // Both sides are squared, and keep their signs.
            let height = (point - from).dot(inwards);
            height * height.abs() >= -slack * slack.abs() * inwards.length_squared()
        };
        if b == c {
            return is_inside(a, b - a) && is_inside(b, a - b);
        }
        let up = normal * 1f64.copysign((b - a).cross(c - a).dot(normal));
        is_inside(a, up.cross(b - a)) && is_inside(b, up.cross(c - b)) && is_inside(c, up.cross(a - c))
    }

    /// The corner or the edge at a point of a triangle's border.
    pub fn border_at(&self, point: Vec3) -> Feature {
        let ends = |edge: usize| (self.corners[edge], self.corners[(edge + 1) % 3]);
        let least = |measure: &dyn Fn(usize) -> f64| {
            (0..3)
                .map(|at| (at as u32, measure(at)))
                .fold((0, f64::INFINITY), |a, b| if b.1 < a.1 { b } else { a })
        };
        let (corner, distance) = least(&|at| self.corners[at].distance(point));
        if distance <= FEATURE_REACH * least(&|edge| ends(edge).0.distance(ends(edge).1)).1 {
            return Feature::Vertex(corner);
        }
        let (edge, _) = least(&|edge| ClosestPoint::on_segment(point, ends(edge).0, ends(edge).1).distance);
        Feature::edge(edge, (edge + 1) % 3)
    }

    /// A feature of the piece, by the surface's numbers.
    #[inline]
    pub fn name(&self, feature: Feature) -> Feature {
        let vertex = |corner: u32| self.vertices[corner as usize];
        match feature {
            Feature::Vertex(corner) => Feature::Vertex(vertex(corner)),
            Feature::Edge(from, to) => Feature::edge(vertex(from), vertex(to)),
            Feature::Face(_) => Feature::Face(self.triangle),
        }
    }
}

/// A surface in its own frame.
#[derive(Clone, Copy)]
pub(super) struct MeshBoundary<'a> {
    pub triangles: &'a dyn Triangles,
    pub planar: bool,
    /// Triangles this near each other are joined.
    pub seam: f64,
}

impl<'a> MeshBoundary<'a> {
    /// `size` is that of the other body. Outlines have no T-junctions.
    #[inline]
    pub fn new(triangles: &'a dyn Triangles, planar: bool, size: f64) -> Self {
        let reach = triangles.reach();
        Self { triangles, planar, seam: if planar { rounding(reach + size) } else { seam(reach, size) } }
    }

    /// Visits at least the triangles within `limit` of a body. `visit` gives the limit from then on.
    pub fn each_near(
        &self,
        body: &Placed,
        limit: f64,
        mut visit: impl FnMut(u32) -> ControlFlow<(), f64>,
    ) -> bool {
        self.triangles.each_near(body, limit, self.planar, &mut visit).is_break()
    }

    /// A triangle in 3D.
    #[inline]
    pub fn in_space(&self, triangle: u32) -> Piece {
        Piece::in_space(self.triangles, triangle)
    }

    /// The triangle itself or, if it fills part of a polygon, its edges on the outline.
    pub fn each_piece(&self, triangle: u32, mut visit: impl FnMut(Piece)) {
        if !self.planar {
            return visit(self.in_space(triangle));
        }
        let whole = Piece::whole(self.triangles, triangle, true);
        let [a, b, c] = whole.corners;
        let Some(up) = triangle_normal(a, b, c) else { return visit(whole) };
        for ends in [[0, 1, 1], [1, 2, 2], [2, 0, 0]] {
            let (vertices, corners) =
                (ends.map(|end| whole.vertices[end]), ends.map(|end| whole.corners[end]));
            if !self.is_diagonal(triangle, corners[0], corners[1]) {
                let normal = unit((corners[1] - corners[0]).cross(up));
                visit(Piece { triangle, vertices, corners, normal, one_sided: true });
            }
        }
    }

    fn is_diagonal(&self, triangle: u32, from: Vec3, to: Vec3) -> bool {
        self.any_near(from.midpoint(to), |other, corners| {
            other != triangle && corners.contains(&from) && corners.contains(&to)
        })
    }

    /// Whether the surface goes on from the gap's point on `piece` towards the other body. Its normal
    /// is then the piece's alone, and not the surface's.
    pub fn rises_into(&self, piece: &Piece, gap: &Gap) -> bool {
        self.rising_neighbour(piece, gap, gap.point_a, |_| true).is_some()
    }

    /// A triangle, of those that `counts`, that holds `place` and rises above the gap's point.
    pub fn rising_neighbour(
        &self,
        piece: &Piece,
        gap: &Gap,
        place: Vec3,
        counts: impl Fn(u32) -> bool,
    ) -> Option<u32> {
        let (rises, mut found) = (self.rising(piece, gap), None);
        self.any_near(place, |number, corners| {
            found = (rises(corners) && counts(number) && self.holds(corners, place)).then_some(number);
            found.is_some()
        });
        found
    }

    /// As [`Self::rises_into`], given pieces among which are all that hold the gap's point.
    pub fn rises_among<'p>(
        &self,
        piece: &Piece,
        gap: &Gap,
        mut near: impl Iterator<Item = &'p Piece>,
    ) -> bool {
        let rises = self.rising(piece, gap);
        let reach = Aabb::around(gap.point_a, Vec3::splat(self.seam + rounding(max_norm(gap.point_a))));
        near.any(|other| {
            Aabb::of_triangle(&other.corners).meets(&reach)
                && rises(&other.corners)
                && self.holds(&other.corners, gap.point_a)
        })
    }

    /// Tells whether a triangle rises above the gap's point on `piece`.
    fn rising(
        &self,
        piece: &Piece,
        &Gap { point_a, normal, .. }: &Gap,
    ) -> impl Fn(&[Vec3; 3]) -> bool + use<> {
        let seam = self.seam;
        let slope = move |corners: &[Vec3; 3]| {
            let rises =
                corners.iter().map(|&corner| (corner - point_a, (corner - point_a).dot(normal) - seam));
            rises
                .filter(|it| it.1 > 0.0)
                .map(|(offset, rise)| rise / max(offset.length(), seam))
                .fold(0.0, max)
        };
        // The piece itself rises only by the error of the normal.
        let level = LEVEL + 2.0 * slope(&piece.corners);
        move |corners| slope(corners) > level
    }

    /// A piece that holds `point` and has this normal on either side.
    pub fn piece_at(&self, point: Vec3, is_its_normal: impl Fn(Vec3) -> bool) -> Option<Piece> {
        let mut found = None;
        self.any_near(point, |number, _| {
            self.each_piece(number, |piece| {
                let is_level =
                    piece.normal.is_some_and(|normal| is_its_normal(normal) || is_its_normal(-normal));
                if is_level && self.holds(&piece.corners, point) {
                    found = Some(piece);
                }
            });
            found.is_some()
        });
        found
    }

    fn any_near(&self, point: Vec3, mut test: impl FnMut(u32, &[Vec3; 3]) -> bool) -> bool {
        let probe =
            Placed { class: Class::Convex(&Convex::cuboid(Vec3::ZERO)), pose: Isometry::shift(point) };
        self.each_near(&probe, self.seam, |number| match test(number, &self.triangles.get(number).0) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(self.seam),
        })
    }

    fn holds(&self, corners: &[Vec3; 3], point: Vec3) -> bool {
        ClosestPoint::on_triangle(point, *corners).distance <= self.seam + rounding(max_norm(point))
    }
}
