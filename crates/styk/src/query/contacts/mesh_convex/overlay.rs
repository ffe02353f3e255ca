//! Where a shape's underside and a triangle lie over each other, as seen along z.
//!
//! Of the triangles round an edge or a vertex only one reports it. If that one is not near, neither is the feature.

use std::f64::consts::TAU;

use super::underside::{Form, Underside};
use crate::convex::{FEATURE_REACH, Feature, RIM_CORNERS, SIDE_ENDS};
use crate::math::{Isometry, Vec3, max, min};
use crate::query::contacts::boundary::Piece;

/// A crossing may be this share of a triangle's edge beyond its end.
const PAST_END: f64 = 1e-9;

/// A corner of the overlay.
pub(super) struct Crossing {
    /// Of the underside.
    pub point: Vec3,
    /// How far that is above the triangle.
    pub gap: f64,
    /// Of the triangle, and of the shape.
    pub features: [Feature; 2],
    /// The corner of the underside that it stands for, if any.
    pub corner: Option<usize>,
    /// Perpendicular to both features.
    pub across: Vec3,
}

/// A triangle in the frame of the ground, counter-clockwise from above.
pub(super) struct Seen {
    pub corners: [Vec3; 3],
    pub normal: Vec3,
    is_flipped: bool,
}

impl Seen {
    #[inline]
    pub fn new(piece: &Piece, frame: &Isometry, side: f64) -> Self {
        let [a, b, c] = piece.corners;
        let (a, b, c) = (frame.unapply(a), frame.unapply(b), frame.unapply(c));
        let is_flipped = (b - a).cross(c - a).z < 0.0;
        let normal = frame.unrotate(piece.normal.unwrap_or(Vec3::ZERO) * side);
        Self { corners: if is_flipped { [a, c, b] } else { [a, b, c] }, normal, is_flipped }
    }

    /// How far a point is inside the edge that leaves a corner, times that edge's length, and the same for a `slack`.
    #[inline(always)]
    pub fn inside(&self, edge: usize, point: Vec3, slack: f64) -> (f64, f64) {
        let from = self.corners[edge].truncate();
        let along = self.corners[(edge + 1) % 3].truncate() - from;
        (along.perp_dot(point.truncate() - from), slack * along.abs().element_sum())
    }

    /// Whether a point is over it, or at most about `slack` beside it.
    #[inline(always)]
    pub fn holds(&self, point: Vec3, slack: f64) -> bool {
        let is_inside = |edge: usize| {
            let (inside, slack) = self.inside(edge, point, slack);
            inside >= -slack
        };
        is_inside(0) & is_inside(1) & is_inside(2)
    }

    /// How far a point is above its plane.
    #[inline(always)]
    pub fn gap(&self, point: Vec3) -> f64 {
        self.normal.dot(point - self.corners[0]) / self.normal.z
    }

    /// One of its features, by the piece's numbers.
    #[inline]
    pub fn feature(&self, feature: Feature) -> Feature {
        let corner = |at: u32| if self.is_flipped { (3 - at) % 3 } else { at };
        match feature {
            Feature::Vertex(at) => Feature::Vertex(corner(at)),
            Feature::Edge(from, to) => Feature::edge(corner(from), corner(to)),
            face => face,
        }
    }
}

impl Underside {
    #[inline]
    pub fn overlay(&self, triangle: &Seen, slack: f64, mut report: impl FnMut(Crossing)) {
        let (all, mut outside) = (u32::MAX >> (u32::BITS as usize - self.corners.len()), [0; 3]);
        for (at, corner) in self.corners.iter().enumerate() {
            for edge in 0..3 {
                let (inside, slack) = triangle.inside(edge, corner.point, slack);
                outside[edge] |= u32::from(inside < -slack) << at;
            }
        }
        let disc =
            if let Form::Cap { radius, number, .. } = self.form { Some((radius, number)) } else { None };
        if disc.is_none() && (outside[0] == all) | (outside[1] == all) | (outside[2] == all) {
            return;
        }
        let mut over_face = |point: Vec3, number: u32, corner: usize| {
            let features = [Feature::Face(0), Feature::Vertex(number)];
            report(Crossing {
                point,
                gap: triangle.gap(point),
                features,
                corner: Some(corner),
                across: triangle.normal,
            });
        };
        let mut inside = all & !(outside[0] | outside[1] | outside[2]);
        while inside != 0 {
            let at = inside.trailing_zeros() as usize;
            inside &= inside - 1;
            over_face(self.corners[at].point, self.corners[at].number, at);
        }
        if let Some((radius, number)) = disc
            && let Some(downhill) = triangle.normal.with_z(0.0).try_normalize()
            && triangle.holds(downhill * -radius, slack)
        {
            over_face(downhill * -radius, SIDE_ENDS[number as usize], Self::MOST_CORNERS);
        }
        let [a, b, c] = triangle.corners;
        let is_own = |from: Vec3, to: Vec3| (from.x < to.x) | (from.x == to.x) & (from.y < to.y);
        let owned = [is_own(a, b), is_own(b, c), is_own(c, a)];
        for edge in (0..3).filter(|&edge| owned[edge]) {
            match disc {
                Some((radius, cap)) => self.cross_rim(triangle, edge, (radius, cap), &mut report),
                None => self.cross_edges(triangle, edge, outside[edge], &mut report),
            }
            if owned[(edge + 2) % 3]
                && let Some((point, face, across)) = self.face_over(triangle.corners[edge])
            {
                let features = [Feature::Vertex(edge as u32), Feature::Face(face)];
                report(Crossing {
                    point,
                    gap: point.z - triangle.corners[edge].z,
                    features,
                    corner: None,
                    across,
                });
            }
        }
    }

    /// `outside` has a bit for each corner that is beyond the triangle's edge.
    #[inline]
    fn cross_edges(&self, triangle: &Seen, edge: usize, outside: u32, report: &mut impl FnMut(Crossing)) {
        let (start, along) =
            (triangle.corners[edge], triangle.corners[(edge + 1) % 3] - triangle.corners[edge]);
        for &ends in self.edges.iter().filter(|[from, to]| (outside >> from ^ outside >> to) & 1 == 1) {
            let (from, to) = (&self.corners[ends[0]], &self.corners[ends[1]]);
            let (own, offset) = (to.point - from.point, (from.point - start).truncate());
            let across = own.cross(along);
            let per_area = 1.0 / across.z;
            let share = min(max(along.truncate().perp_dot(offset) * per_area, 0.0), 1.0);
            let other = own.truncate().perp_dot(offset) * per_area;
            if !(-PAST_END..=1.0 + PAST_END).contains(&other) {
                continue;
            }
            let point = from.point + own * share;
            let corner = (min(share, 1.0 - share) <= FEATURE_REACH).then(|| ends[usize::from(share > 0.5)]);
            let feature = corner
                .map_or(Feature::edge(from.number, to.number), |at| Feature::Vertex(self.corners[at].number));
            report(Crossing {
                point,
                gap: triangle.gap(point),
                features: [side(edge), feature],
                corner,
                across,
            });
        }
    }

    /// The rim is a circle about the origin.
    fn cross_rim(
        &self,
        triangle: &Seen,
        edge: usize,
        (radius, cap): (f64, u32),
        report: &mut impl FnMut(Crossing),
    ) {
        let (start, along) =
            (triangle.corners[edge], triangle.corners[(edge + 1) % 3] - triangle.corners[edge]);
        let (from, run) = (start.truncate(), along.truncate());
        let (middle, squared) = (-from.dot(run), run.length_squared());
        let room = radius * radius * squared - from.perp_dot(run).powi(2);
        if room <= 0.0 {
            return;
        }
        for share in [middle - room.sqrt(), middle + room.sqrt()].map(|it| it / squared) {
            if (-PAST_END..=1.0 + PAST_END).contains(&share) {
                let point = (from + run * share).extend(0.0);
                // The frame has the cylinder's x axis, and its y axis is reversed under the top cap.
                let turns = libm::atan2(if cap == 0 { -point.y } else { point.y }, point.x) / TAU + 1.0;
                let corner = |step: u32| {
                    cap * RIM_CORNERS + ((turns * f64::from(RIM_CORNERS)) as u32 + step) % RIM_CORNERS
                };
                let features = [side(edge), Feature::edge(corner(0), corner(1))];
                let across = Vec3::Z.cross(point).cross(along);
                report(Crossing { point, gap: triangle.gap(point), features, corner: None, across });
            }
        }
    }

    /// The point of a face that is straight above or below another, with the face's number and normal.
    #[inline]
    fn face_over(&self, point: Vec3) -> Option<(Vec3, u32, Vec3)> {
        if let Form::Cap { radius, number } = self.form {
            return (point.truncate().length_squared() <= radius * radius).then_some((
                point.with_z(0.0),
                number,
                Vec3::Z,
            ));
        }
        self.faces.iter().find_map(|face| {
            let ring = &self.rings[face.ring.clone()];
            let (mut from, mut least, mut most) = ((ring[ring.len() - 1] - point).truncate(), 0.0, 0.0);
            for to in ring.iter().map(|&to| (to - point).truncate()) {
                (least, most) = (min(least, from.perp_dot(to)), max(most, from.perp_dot(to)));
                from = to;
            }
            let rise = || face.normal.dot(ring[0] - point) / face.normal.z;
            ((least == 0.0) != (most == 0.0)).then(|| (point + Vec3::Z * rise(), face.number, face.normal))
        })
    }
}

#[inline]
fn side(edge: usize) -> Feature {
    Feature::edge(edge as u32, (edge as u32 + 1) % 3)
}
