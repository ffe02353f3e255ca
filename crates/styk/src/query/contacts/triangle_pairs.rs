//! The pairs of triangles of two surfaces in space. `pose` is that of the second in the frame of the first.

use std::ops::ControlFlow;

use super::triangles::Triangles;
use crate::convex::{Convex, DistanceParams, Gap, Pair};
use crate::math::{Aabb, Isometry, Vec3, max, max_norm, min_max, rounding, triangle_normal};
use crate::mesh::MeshPair;
use crate::shape::{Class, Placed};

/// Visits at least the pairs within `limit`, each with a lower bound on its distance, until a visit gives `false`.
/// Whether it came to their end.
pub(super) fn each_near_pair(
    both: [&dyn Triangles; 2],
    pose: &Isometry,
    limit: f64,
    visit: &mut dyn FnMut([u32; 2], f64) -> bool,
) -> bool {
    if let Some(meshes) = as_meshes(both, pose) {
        return meshes.each_near_pair(limit, visit);
    }
    let slack = slack(both, pose);
    let near = |numbers, corners: [[Vec3; 3]; 2]| match bound(corners) - slack {
        bound if bound > limit || visit(numbers, bound) => ControlFlow::Continue(limit),
        _ => ControlFlow::Break(()),
    };
    one_by_one(both, pose, limit, near).is_continue()
}

pub(super) fn nearest_pair(both: [&dyn Triangles; 2], pose: &Isometry) -> Option<(Gap, [u32; 2])> {
    if let Some(meshes) = as_meshes(both, pose) {
        return meshes.nearest(f64::INFINITY);
    }
    let (mut best, mut params) = (None::<(Gap, [u32; 2])>, DistanceParams::FULL);
    let _ = one_by_one(both, pose, f64::INFINITY, |numbers, corners| {
        let [own, other] = corners.map(Convex::triangle);
        if let Some(gap) = Pair::in_one_frame(&own, &other, false).gap(params)
            && best.is_none_or(|(best, known)| (gap.distance, numbers) < (best.distance, known))
        {
            (best, params.limit) = (Some((gap, numbers)), max(gap.upper, 0.0));
        }
        ControlFlow::Continue(params.limit)
    });
    best
}

fn as_meshes<'a>([own, other]: [&'a dyn Triangles; 2], pose: &'a Isometry) -> Option<MeshPair<'a>> {
    Some(MeshPair::new(own.class().surface()?, &Isometry::IDENTITY, other.class().surface()?, pose, false))
}

fn slack([own, other]: [&dyn Triangles; 2], pose: &Isometry) -> f64 {
    rounding(own.reach() + other.reach() + max_norm(pose.translation))
}

/// Searches the second surface for each near triangle of the first. `visit` gives the limit from then on.
fn one_by_one(
    both @ [own, other]: [&dyn Triangles; 2],
    pose: &Isometry,
    mut limit: f64,
    mut visit: impl FnMut([u32; 2], [[Vec3; 3]; 2]) -> ControlFlow<(), f64>,
) -> ControlFlow<()> {
    let (back, slack) = (pose.inverse(), slack(both, pose));
    own.each_near(&Placed { class: other.class(), pose: *pose }, limit + slack, false, &mut |first| {
        let corners = own.get(first).0;
        let triangle = Placed { class: Class::Convex(&Convex::triangle(corners)), pose: back };
        other.each_near(&triangle, limit + slack, false, &mut |second| {
            limit = visit([first, second], [corners, other.get(second).0.map(|it| pose.apply(it))])?;
            ControlFlow::Continue(limit + slack)
        })?;
        ControlFlow::Continue(limit + slack)
    })
}

/// The gap between the triangles' boxes, or along either's normal.
fn bound([own, other]: [[Vec3; 3]; 2]) -> f64 {
    let along = |normal: Vec3| {
        let [a, b] = [own, other].map(|corners| min_max(corners.into_iter().map(|it| it.dot(normal))));
        max(a.0 - b.1, b.0 - a.1)
    };
    let boxes = Aabb::of_triangle(&own).gaps(&Aabb::of_triangle(&other)).length();
    [own, other].into_iter().filter_map(|[a, b, c]| triangle_normal(a, b, c)).map(along).fold(boxes, max)
}
