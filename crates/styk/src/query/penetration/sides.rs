//! The two sides of a closed sheet or polyline. What keeps to one of them does not cross it.

use std::ops::ControlFlow;

use super::pairs::each_pair;
use super::probe::{Probe, corners};
use crate::convex::Convex;
use crate::math::{Isometry, Vec3, unit};
use crate::mesh::Surface;
use crate::shape::{Class, Placed};
use crate::topology::weld;

/// Unlike the nudges that give the points: a ray along one of those runs exactly into an edge of a square corner.
const RAY: Vec3 = Vec3::new(-0.371_937, 0.824_311, 0.427_153);

/// If the body is a closed surface: whether any of the points is outside it, and whether any is inside.
pub(super) fn sides_taken(
    probe: Probe,
    body: &Placed,
    points: impl Iterator<Item = Vec3>,
) -> Option<[bool; 2]> {
    let Class::Surface(surface) = body.class else { return None };
    is_closed(surface, probe.planar).then(|| {
        let mut taken = [false; 2];
        let mut off = points.filter(|&point| !probe.holds(body, point, probe.seam));
        off.any(|point| {
            taken[usize::from(is_inside(probe, body, surface, point))] = true;
            taken == [true; 2]
        });
        taken
    })
}

/// Whether a piece has the given side before and behind it, beside a spot. Parity can't see such a wall crossed.
pub(super) fn is_within_side(probe: Probe, body: &Placed, piece: &Placed, spot: Vec3, inside: bool) -> bool {
    let (Class::Surface(surface), Class::Convex(convex)) = (body.class, piece.class) else { return false };
    let mut points = corners(convex).map(|it| piece.pose.apply(it));
    let (Some(a), Some(b)) = (points.next(), points.next()) else { return false };
    let c = points.next().unwrap_or(b);
    let normal = if probe.planar { (b + c - a * 2.0).cross(Vec3::Z) } else { (b - a).cross(c - a) };
    let Some(normal) = unit(normal) else { return false };
    let point = spot + ((a + b + c) * (1.0 / 3.0) - spot) * 1e-3;
    [4.0, -4.0].iter().all(|by| is_inside(probe, body, surface, point + normal * (by * probe.seam)) == inside)
}

/// Whether each edge, or in 2D each end of a segment, is shared by an even number of pieces.
fn is_closed(surface: &Surface, planar: bool) -> bool {
    let (welded, mut borders) = (weld(&surface.vertices), Vec::new());
    for [a, b, c] in surface.triangles.iter().map(|it| it.map(|corner| welded[corner as usize])) {
        match planar {
            true if b == c => borders.extend([[a; 2], [b; 2]]),
            true => return false,
            false => borders.extend([[a, b], [b, c], [c, a]].map(|[a, b]| [a.min(b), a.max(b)])),
        }
    }
    borders.sort_unstable();
    borders.chunk_by(PartialEq::eq).all(|same| same.len() % 2 == 0 || !planar && same[0][0] == same[0][1])
}

/// Whether a ray from the point meets an odd number of pieces.
fn is_inside(probe: Probe, body: &Placed, surface: &Surface, point: Vec3) -> bool {
    let direction = if probe.planar { RAY.with_z(0.0) } else { RAY };
    let far =
        direction * 8.0 * (surface.extent.radius + body.pose.unapply(point).distance(surface.extent.center));
    let (ray, mut is_odd) = (Convex::triangle([Vec3::ZERO, far, far]), false);
    let ray = Placed { class: Class::Convex(&ray), pose: Isometry::shift(point) };
    let _ = each_pair([body, &ray], [None; 2], probe.planar, &mut |pieces| {
        is_odd ^= probe.meet(pieces.a, pieces.b);
        ControlFlow::Continue(())
    });
    is_odd
}
