//! A piece that reaches into an open mesh through a hole. It need meet no triangle, so its corners are asked.

use std::ops::ControlFlow;

use super::depth::Side;
use crate::math::{Aabb, Isometry, Vec3};
use crate::mesh::Surface;
use crate::query::{directions, each_triangle_near};
use crate::shape::{Class, Placed};
use crate::solid::Solid;

/// So many triangles, all over a mesh, have their corners asked wherever they are.
const WITNESSES: usize = 16;

/// So few triangles by a hole are not halved again.
const FEW: usize = 8;

/// The deepest is taken of so many corners that are inside.
const MOST_HELD: usize = 32;

/// The vertices of some triangles, all over a mesh.
pub(super) fn witnesses(surface: &Surface) -> impl Iterator<Item = u32> + Clone {
    surface.triangles.iter().step_by(surface.triangles.len().div_ceil(WITNESSES)).flatten().copied()
}

/// The depth and the place of a corner of `inner` that an open mesh holds, more than `touch` from its holes and more than
/// `least` from its triangles.
pub(super) fn held_corner(inner: &Placed, outer: &Placed, touch: f64, least: f64) -> Option<(f64, Vec3)> {
    let solid = outer.class.solid().map(|it| it.prepared()).filter(|it| !it.is_closed())?;
    let (holder, pose) = (Side::new(outer.class, Isometry::IDENTITY), outer.pose.relative(&inner.pose));
    let (mut deepest, mut count) = (None::<(f64, Vec3)>, 0);
    let mut ask = |corner: Vec3| {
        let point = pose.apply(corner);
        let depth = if holder.reaches(point) { holder.sample(point).depth } else { 0.0 };
        if depth > least && !holder.is_at_hole(point, depth, touch) {
            let depth = (depth - holder.overstated_depth(point)).max(touch);
            (deepest, count) = (deepest.filter(|it| it.0 >= depth).or(Some((depth, point))), count + 1);
        }
        if count < MOST_HELD { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    if let Class::Convex(convex) = inner.class {
        let _ = directions(false).try_for_each(|way| ask(convex.core.farthest(way).0 + way * convex.radius));
    } else if let Some(surface) = inner.class.surface() {
        let mut near = Vec::new();
        each_triangle_near(surface, &Placed { pose: pose.inverse(), ..*outer }, 0.0, |it| near.push(it));
        let _ = each_by_hole(solid, (surface, &pose), &near, &mut ask);
        if !near.is_empty() {
            let _ = witnesses(surface).try_for_each(|vertex| ask(surface.vertices[vertex as usize].into()));
        }
    }
    deepest.map(|(depth, point)| (depth, outer.pose.apply(point)))
}

/// Visits the corners of at least those triangles that pass through a hole. They come in the order of a tree.
fn each_by_hole(
    solid: Solid,
    (surface, pose): (&Surface, &Isometry),
    triangles: &[u32],
    visit: &mut dyn FnMut(Vec3) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let mut corners = triangles.iter().flat_map(|&triangle| surface.triangle(triangle));
    let bounds = Aabb::of(corners.clone());
    if triangles.is_empty() || solid.is_continuous(pose.apply(bounds.center()), bounds.half().length()) {
        return ControlFlow::Continue(());
    }
    if triangles.len() <= FEW {
        return corners.try_for_each(visit);
    }
    triangles
        .chunks(triangles.len().div_ceil(2))
        .try_for_each(|half| each_by_hole(solid, (surface, pose), half, visit))
}
