//! A piece that enters an open one through a hole. Some of its corners are followed, the outermost among them.

use std::collections::BTreeSet;

use super::search::Contact;
use super::{Motion, ball};
use crate::clash::holes::witnesses;
use crate::clash::pieces::Piece;
use crate::convex::Convex;
use crate::math::{Isometry, Pose, Vec3, max, min};
use crate::query::directions;
use crate::query::holes::{HoleSearch, Passage, may_have_holes};
use crate::shape::{Body, Class, Placed};

/// What lies flat over a hole only touches it, so corners are taken back into their piece by `touch`. A slide along
/// the hole then takes steps of that length, and after so many tests they are taken back farther.
const FINE_TESTS: u64 = 1 << 14;
const COARSE_TESTS: u64 = 1 << 20;

/// How far, as a share of the smaller piece's radius. No default `touch` is more.
const COARSE_INSET: f64 = 1e-3;

/// The first piece moves.
struct Travel<'a> {
    upright: &'a Motion,
    tolerance: f64,
}

impl Passage for Travel<'_> {
    fn frames(&self, time: f64) -> [Isometry; 2] {
        let moved = self.upright.pose_at(Pose::IDENTITY, time).unwrap_or(Pose::IDENTITY);
        [moved.isometry(), Isometry::IDENTITY]
    }

    fn speed(&self, _: usize, arm: f64) -> f64 {
        self.upright.speed(Vec3::X * arm)
    }

    fn tolerance(&self, _: f64) -> f64 {
        self.tolerance
    }
}

/// Where the proof ends that neither enters the other. The first piece moves, in `frame`.
pub(super) fn entry(pair: [&Piece; 2], frame: &Isometry, upright: &Motion, touch: f64) -> Option<Contact> {
    let placed = pair.map(|piece| Placed { pose: frame.relative(&piece.pose), ..piece.placed() });
    let radius = pair.into_iter().filter_map(ball).map(|it| it.1).fold(f64::INFINITY, min);
    let travel = Travel { upright, tolerance: 0.25 * touch };
    let dot = Convex::point();
    let follow = |inset: f64, tests: u64| {
        let mut search = HoleSearch::new(&travel, [0.0, 1.0], tests);
        for side in (0..2).filter(|&side| may_have_holes(Body(placed[side]))) {
            let (mut bodies, inner) = (placed.map(Body), placed[1 - side]);
            for point in probes(pair[1 - side], &inner.pose, inset) {
                let pose = Isometry::shift(inner.pose.apply(point));
                bodies[1 - side] = Body(Placed { class: Class::Convex(&dot), pose });
                search.run(bodies);
            }
        }
        (search.until, search.entry, inset)
    };
    let (until, entry, inset) = match follow(0.5 * touch, FINE_TESTS) {
        (until, None, _) if until < 1.0 => follow(max(touch, COARSE_INSET * radius), COARSE_TESTS),
        settled => settled,
    };
    let point = entry.map_or(placed[0].pose.translation, |entry| entry.point);
    (until < 1.0).then(|| Contact { time: max(until - inset / upright.speed(point), 0.0), point })
}

/// In the piece's own frame, and `inset` within it. `pose` is its place in the frame of the motion.
fn probes(piece: &Piece, pose: &Isometry, inset: f64) -> Vec<Vec3> {
    let ways = directions(false).map(|way| pose.unrotate(way));
    if let Class::Convex(convex) = piece.placed().class {
        // A step towards the middle takes every face at a corner back.
        let inwards = |corner: Vec3| corner.move_towards(convex.center, 2.0 * inset);
        return ways.map(|way| inwards(convex.core.farthest(way).0 + way * convex.radius)).collect();
    }
    let Some(design) = &piece.design else { return Vec::new() };
    let surface = design.mesh.surface();
    let outermost = |way: Vec3| {
        let height = |vertex: &u32| way.dot(surface.vertices[*vertex as usize].into());
        surface.triangles.iter().flatten().copied().max_by(|a, b| height(a).total_cmp(&height(b)))
    };
    let anchors =
        surface.anchors().within(Vec3::ZERO, Vec3::INFINITY).map(|it| surface.triangles[it as usize][0]);
    let vertices = BTreeSet::from_iter(anchors.chain(witnesses(surface)).chain(ways.filter_map(outermost)));
    vertices.into_iter().map(|vertex| design.inset(vertex as usize, inset)).collect()
}
