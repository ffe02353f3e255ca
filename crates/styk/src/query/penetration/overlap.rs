//! Tells an overlap from a snug fit, where bodies meet and no short move parts them.
//!
//! They overlap if a point of one has the other all round it, or if they have sheets that cross.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::ControlFlow;

use super::pairs::{Pieces, each_pair};
use super::probe::{OBLIQUE, Probe, corners, directions, highest, nudges, shifted};
use super::sheets::Sheets;
use super::tips::Tips;
use crate::math::{Vec3, min, unit};
use crate::query::{in_order, interior};
use crate::shape::{Class, Placed};

/// In margins: a gap narrower than the first is a seam, and points are sampled the second from a contact.
const SEAM: f64 = 16.0;
const STEP: f64 = 1e6;

/// So many places that were probed are kept in mind.
const PROBED: usize = 1024;

/// `margin` is more than rounding, and `way_out` the length of a translation that parts the bodies.
pub(super) fn overlaps([a, b]: &[Placed; 2], planar: bool, margin: f64, way_out: f64) -> bool {
    let probe = Probe { planar, seam: SEAM * margin, step: min(STEP * margin, way_out / 8.0) };
    let (mut sheets, mut tips) = (Sheets::new(probe), Tips::new(margin));
    let mut probed = Probed { seam: probe.seam, hashes: [0; PROBED] };
    let has_inside = [a, b].map(|it| has_inside(probe, it));
    let mut shows_overlap = |pieces: Pieces| {
        if pieces.has_interior {
            return has_buried_component(&pieces, margin);
        }
        if !planar && tips.are_known([pieces.a, pieces.b]) {
            return false;
        }
        let Some(gap) = probe.gap(pieces.a, pieces.b, 0.0) else { return false };
        if !planar {
            tips.note([pieces.a, pieces.b]);
        }
        let is_inner = |point: Vec3| {
            probe.holds(a, point, 0.0)
                && probe.holds(b, point, 0.0)
                && (surrounds(probe, a, point) || surrounds(probe, b, point))
        };
        let is_beside_inner = || nudges(probe.step, planar).any(|by| is_inner(gap.point_a + by));
        if gap.upper < -margin
            || (has_inside != [false; 2] && probed.is_new(gap.point_a, None) && is_beside_inner())
        {
            return true;
        }
        let sides = [(pieces.a, b), (pieces.b, a)];
        let is_flat = [0, 1].map(|side| !pieces.bounds_solid[side] && probe.is_flat(sides[side].0));
        if is_flat == [true; 2] {
            sheets.add([pieces.a, pieces.b], gap.point_a);
        }
        (0..2).filter(|&side| is_flat[side] && has_inside[1 - side]).any(|side| {
            let (piece, body) = sides[side];
            probed.is_new(gap.point_a, Some((side, piece))) && lies_in_seam(probe, piece, body, gap.point_a)
        })
    };
    let found = each_pair([a, b], [None; 2], planar, &mut |pieces| {
        if shows_overlap(pieces) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    found.is_break() || sheets.cross()
}

/// The places that were probed lately. At the tip of a fan, all pairs of pieces meet in one.
struct Probed {
    seam: f64,
    hashes: [u64; PROBED],
}

impl Probed {
    /// A probe that keeps to a piece names it, with the number of its body.
    fn is_new(&mut self, point: Vec3, piece: Option<(usize, &Placed)>) -> bool {
        let mut hasher = DefaultHasher::new();
        (point / self.seam).to_array().map(|it| it as i64).hash(&mut hasher);
        if let Some((side, piece @ Placed { class: Class::Convex(convex), pose })) = piece {
            (side, highest(piece, OBLIQUE).map(f64::to_bits)).hash(&mut hasher);
            for corner in corners(convex).chain([convex.center]) {
                pose.apply(corner).to_array().map(f64::to_bits).hash(&mut hasher);
            }
        }
        let hash = hasher.finish();
        std::mem::replace(&mut self.hashes[hash as usize % PROBED], hash) != hash
    }
}

/// A component that is wholly in a solid meets none of its triangles.
fn has_buried_component(pieces: &Pieces, margin: f64) -> bool {
    let (first, second, _) = in_order(pieces.a, pieces.b);
    interior::contained(first, second).any(|inner| {
        let outer = [first, second][inner.container];
        let depth = |solid| -interior::to_point(solid, &outer.pose, inner.point).0.upper;
        outer.class.solid().is_some_and(|solid| depth(solid) > margin)
    })
}

/// Whether a body surrounds a point of a flat piece, beside one where they meet.
fn lies_in_seam(probe: Probe, piece: &Placed, body: &Placed, meeting: Vec3) -> bool {
    let Class::Convex(convex) = piece.class else { return false };
    if !nudges(probe.seam, probe.planar).all(|by| probe.meet(body, &shifted(piece, by))) {
        return false;
    }
    let middle = corners(convex).reduce(Vec3::midpoint).unwrap_or(convex.center);
    nudges(probe.step, probe.planar).filter_map(|by| probe.nearest(piece, meeting + by)).any(|point| {
        // The piece's rim may lie in a crease too sharp to be sampled.
        let inwards = piece.pose.apply(middle) - point;
        let pull = unit(inwards).unwrap_or_default() * min(probe.step / 16.0, inwards.length());
        surrounds(probe, body, point + pull)
    })
}

/// A sheet has no inside to probe.
fn has_inside(probe: Probe, body: &Placed) -> bool {
    probe.planar || !matches!(body.class, Class::Surface(_))
}

fn surrounds(probe: Probe, body: &Placed, point: Vec3) -> bool {
    has_inside(probe, body)
        && directions(probe.planar).all(|direction| probe.holds(body, point + direction * probe.seam, 0.0))
}
