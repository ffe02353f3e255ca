//! How two pieces stand to each other, short of measuring an overlap.

use super::depth::{HALVING_PERIOD, MAX_CELLS, Side, has_many_planes};
use super::holes::{held_corner, witnesses};
use crate::convex::{Convex, Gap};
use crate::math::{Isometry, Vec3, max_norm, rounding};
use crate::mesh::Surface;
use crate::primitive::ConvexCell;
use crate::query::between_boundaries;
use crate::shape::{Class, Placed};
use crate::solid::SolidMesh;

pub(super) enum Relation {
    /// They share no volume, or are known to overlap by at most `touch`.
    Apart(Gap),
    /// They touch at this point, and may share much more.
    Meeting(Vec3),
    /// The piece on this side, which has this point, is in the other and more than `touch` from its surface.
    Inside(usize, Vec3),
}

/// `None` if they are more than `limit` apart, which is at least `touch`.
pub(super) fn relation(pieces: [&Placed; 2], touch: f64, limit: f64) -> Option<Relation> {
    let gap = between_boundaries(pieces[0], pieces[1], limit);
    // An open piece is judged by a few corners, and those cannot tell the side of a surface that they lie on.
    let is_open = |piece: &&Placed| Side::new(piece.class, piece.pose).is_open();
    let meets = |gap: &Gap| gap.distance <= 0.0 || (gap.distance <= touch && pieces.iter().any(is_open));
    if let Some(gap) = gap.filter(meets) {
        // Only between convex pieces is the distance signed. It then bounds the depth.
        if gap.distance < 0.0 && -gap.lower <= touch {
            return Some(Relation::Apart(gap));
        }
        let inside = |inner: usize| {
            point_if_in_convex(pieces[inner], pieces[1 - inner], touch).map(|at| Relation::Inside(inner, at))
        };
        return inside(0).or_else(|| inside(1)).or(Some(Relation::Meeting(middle(&gap))));
    }
    // The surfaces are apart, so each shell of one is wholly in the other piece or wholly out of it, but for holes.
    let buried = [[0, 1], [1, 0]].map(|sides| {
        let [inner, outer] = sides.map(|side| pieces[side]);
        buried(inner, outer, touch).or_else(|| Some((held_corner(inner, outer, touch, 0.0)?.1, false)))
    });
    let is_clear = gap.is_none_or(|gap| gap.distance > touch);
    match buried {
        [None, None] => gap.map(Relation::Apart),
        [Some((point, true)), None] if is_clear => Some(Relation::Inside(0, point)),
        [None, Some((point, true))] if is_clear => Some(Relation::Inside(1, point)),
        [Some((point, _)), _] | [_, Some((point, _))] => Some(Relation::Meeting(point)),
    }
}

pub(super) fn middle(gap: &Gap) -> Vec3 {
    gap.point_a.midpoint(gap.point_b())
}

/// A point of a shell of `inner` that the mesh `outer` holds, and whether it holds all shells.
fn buried(inner: &Placed, outer: &Placed, touch: f64) -> Option<(Vec3, bool)> {
    let holder = outer.class.solid()?;
    if let Some(surface) = inner.class.surface() {
        if !holder.prepared().is_closed() {
            return buried_in_open((surface, &inner.pose), (holder, &outer.pose), touch);
        }
        let mut anchors = holder.anchors_inside(&outer.pose, (surface, &inner.pose));
        let (point, _) = anchors.next()?;
        return Some((point, 1 + anchors.count() == surface.anchors().count()));
    }
    point_of(inner).filter(|&point| holder.contains(&outer.pose, point)).map(|point| (point, true))
}

/// A shell can reach through a hole without meeting a triangle, so one point does not speak for it.
fn buried_in_open(
    (inner, inner_pose): (&Surface, &Isometry),
    (outer, outer_pose): (&SolidMesh, &Isometry),
    touch: f64,
) -> Option<(Vec3, bool)> {
    let holder = Side::new(Class::Solid(outer), *outer_pose);
    let is_held = |&point: &Vec3| {
        let depth = if outer.contains(outer_pose, point) { holder.sample(point).depth } else { 0.0 };
        depth > 0.0 && !holder.is_at_hole(point, depth, touch)
    };
    let mut points = witnesses(inner).map(|vertex| inner_pose.apply(inner.vertices[vertex as usize].into()));
    let anchors = Vec::from_iter(outer.anchors_inside(outer_pose, (inner, inner_pose)).map(|it| it.0));
    let point = anchors.iter().copied().chain(points.clone()).find(is_held)?;
    Some((point, anchors.len() == inner.anchors().count() && points.all(|point| is_held(&point))))
}

fn point_of(piece: &Placed) -> Option<Vec3> {
    match piece.boundary().class {
        Class::Surface(surface) => Some(piece.pose.apply(surface.triangle(0)[0])),
        Class::Convex(convex) => {
            let [high, low] = [Vec3::ONE, Vec3::NEG_ONE].map(|direction| convex.core.farthest(direction).0);
            Some(piece.pose.apply(high.midpoint(low)))
        }
        _ => None,
    }
}

/// A point of `inner`, if `outer` is convex and all of `inner` is more than `touch` deep in it. That depth
/// is concave, so it is least at a corner of any polytope.
fn point_if_in_convex(inner: &Placed, outer: &Placed, touch: f64) -> Option<Vec3> {
    if outer.class.solid().is_some() {
        return None;
    }
    let holder = Side::new(outer.class, inner.pose.relative(&outer.pose));
    let is_inside = match inner.boundary().class {
        Class::Surface(surface) => holds_mesh(&holder, surface, touch),
        Class::Convex(convex) => {
            let offset = max_norm(outer.pose.translation - inner.pose.translation);
            let rounding = rounding(offset + convex.reach + outer.class.reach());
            holds_convex(&holder, &Convex { radius: 0.0, ..convex.clone() }, touch + convex.radius, rounding)
        }
        _ => false,
    };
    point_of(inner).filter(|_| is_inside)
}

fn holds_mesh(holder: &Side, surface: &Surface, touch: f64) -> bool {
    let mut is_seen = vec![false; surface.vertices.len()];
    surface.triangles.as_flattened().iter().all(|&vertex| {
        std::mem::replace(&mut is_seen[vertex as usize], true)
            || holder.sample(surface.vertices[vertex as usize].into()).depth > touch
    })
}

/// Trims cells that cover the shape by its tangent planes, until their corners are deep enough or a point
/// of the shape is not. Where that takes too long, the shape does not count as contained.
fn holds_convex(holder: &Side, convex: &Convex, touch: f64, rounding: f64) -> bool {
    let inner = Side::new(Class::Convex(convex), Isometry::IDENTITY);
    let mut cells: Vec<(ConvexCell, u32)> = Vec::from_iter(inner.cell(4.0 * rounding).map(|cell| (cell, 1)));
    for _ in 0..MAX_CELLS {
        let Some((cell, level)) = cells.pop() else { return true };
        let (corner, height) = cell.region.highest(|corner| -holder.sample(corner).depth);
        if -height > touch {
            continue;
        }
        let near = inner.sample(corner);
        if near.depth >= -8.0 * rounding || holder.sample(near.closest).depth <= touch {
            return false;
        }
        let cuts = match cell
            .region
            .bisector()
            .filter(|_| level % HALVING_PERIOD == 0 || has_many_planes(&cell.region))
        {
            Some(plane) => vec![plane, plane.flipped()],
            None => vec![near.tangent.raised(4.0 * rounding)],
        };
        cells.extend(cuts.into_iter().filter_map(|cut| Some((cell.behind(cut, rounding)?, level + 1))));
    }
    false
}
