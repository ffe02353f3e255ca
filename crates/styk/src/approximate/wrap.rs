//! A polytope of few faces round a convex shape.

use super::source::Scale;
use crate::convex::{Core, polytope::Polytope};
use crate::math::{Plane, Vec3, max};
use crate::primitive::ConvexCell;
use crate::query::project_point;
use crate::shape::{Class, Shape};

/// A face with this share of a hull's area is kept as it is.
const LARGE_FACE: f64 = 0.01;

/// Each cut takes time for every corner.
const MOST_PLANES: usize = 4096;

/// The shape's box, cut by supporting planes that are raised by the margin.
pub(super) struct Wrap {
    pub cell: ConvexCell,
    /// The greatest distance from the shape. It is convex, so that is the distance of a corner.
    pub excess: f64,
}

impl Wrap {
    /// Cuts off the farthest corners until none is more than `slack` away.
    pub fn new(shape: &Shape, Scale { snap, margin, .. }: Scale, slack: f64) -> Self {
        let Class::Convex(convex) = shape.0.class() else { unreachable!("only convex shapes are wrapped") };
        let hull = polytope_of(shape);
        let support = |normal: Vec3| match hull {
            Some(hull) => Plane::supporting(hull.vertices(), normal),
            None => Plane::through(convex.core.farthest(normal).0, normal),
        };
        let mut cell = ConvexCell::cuboid(convex.center, convex.half + convex.radius + margin);
        let mut spare = ConvexCell::default();
        let mut cut = |cell: &mut ConvexCell, normal: Vec3, least: f64| {
            let plane = support(normal).raised(convex.radius + margin);
            let is_cut = plane.span(&cell.region.corners).1 > least && cell.cut_into(&mut spare, plane, snap);
            if is_cut {
                std::mem::swap(cell, &mut spare);
            }
            is_cut
        };
        for normal in hull.map(large_faces).unwrap_or_default() {
            cut(&mut cell, normal, margin);
        }
        loop {
            let project = |&corner: &Vec3| project_point::<3>(shape.into(), corner);
            let mut corners = Vec::from_iter(cell.region.corners.iter().map(project));
            corners.sort_by(|a, b| b.distance.total_cmp(&a.distance));
            let excess = max(corners[0].distance, 0.0);
            // From coarse to fine, which spreads the planes evenly.
            let (least, mut is_cut) = (max(slack, excess / 2.0), false);
            if cell.region.planes.len() < MOST_PLANES {
                for corner in corners.iter().take_while(|corner| corner.distance > least) {
                    is_cut |= cut(&mut cell, corner.normal.into(), least - 2.0 * margin);
                }
            }
            if !is_cut {
                return Self { cell, excess };
            }
        }
    }
}

pub(super) fn polytope_of(shape: &Shape) -> Option<&Polytope> {
    match shape.0.class() {
        Class::Convex(convex) => {
            if let Core::Hull(hull) = &convex.core {
                Some(&hull.polytope)
            } else {
                None
            }
        }
        _ => None,
    }
}

pub(super) fn face_area(hull: &Polytope, face: u32) -> f64 {
    let (corners, at) = (hull.face(face), |number: u32| hull.vertices()[number as usize]);
    let fan = corners[1..]
        .windows(2)
        .map(|edge| (at(edge[0]) - at(corners[0])).cross(at(edge[1]) - at(corners[0])));
    fan.sum::<Vec3>().length() / 2.0
}

/// Their normals, the largest first.
fn large_faces(hull: &Polytope) -> Vec<Vec3> {
    let mut faces = Vec::from_iter((0..hull.face_count() as u32).map(|face| (face_area(hull, face), face)));
    let least = LARGE_FACE * faces.iter().map(|it| it.0).sum::<f64>();
    faces.retain(|it| it.0 >= least);
    faces.sort_by(|a, b| b.0.total_cmp(&a.0));
    faces.into_iter().map(|(_, face)| hull.face_normal(face)).collect()
}
