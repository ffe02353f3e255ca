//! The separate places where two pieces are within a clearance, each with its least distance.

use std::sync::atomic::{AtomicBool, Ordering};

use super::convex::{gaps_of_triangles, shared_box};
use super::polygon::Polygon;
use super::sites::{Sites, grown};
use crate::clash::Site;
use crate::clash::pieces::Piece;
use crate::clash::relation::middle;
use crate::clash::surfaces::{Face, Posed};
use crate::convex::{Convex, DistanceParams, Pair};
use crate::math::{Aabb, Isometry, max, min};
use crate::mesh::MeshPair;
use crate::query::between_boundaries;
use crate::shape::Placed;

/// Past so many pairs of triangles, only narrower places are sought.
const MOST_PAIRS: usize = 1 << 21;

/// A pair of triangles in a known place is measured if it may be nearer by this factor.
const GAIN: f64 = 1.02;

pub(in crate::clash) fn gaps([a, b]: [&Piece; 2], clearance: f64, cancel: &AtomicBool) -> Vec<Site> {
    let pieces = if a.design.is_some() { [a, b] } else { [b, a] };
    let other = Placed { pose: pieces[0].pose.relative(&pieces[1].pose), ..pieces[1].placed() };
    let mut places = Sites::default();
    match pieces.map(|piece| piece.design.as_deref()) {
        [Some(a), Some(b)] => {
            let parts = [Posed::new(a, Isometry::IDENTITY), Posed::new(b, other.pose)];
            let mut limits = [1.0, 0.5, 0.25, 0.125].into_iter().map(|share| share * clearance);
            places = limits.find_map(|limit| between_meshes(&parts, limit, cancel)).unwrap_or_default();
        }
        [Some(design), None] => {
            let mesh = Posed::new(design, Isometry::IDENTITY);
            for (triangle, gap) in gaps_of_triangles(design, &other, clearance + design.deviation) {
                let Some(face) = mesh.face(triangle) else { continue };
                let distance = max(gap.distance + face.distance(gap.point_a), 0.0);
                if distance < clearance {
                    places.add(grown(shared_box(face.corners, &other), clearance), middle(&gap), -distance);
                }
            }
        }
        _ => {
            let own = Placed { pose: Isometry::IDENTITY, ..pieces[0].placed() };
            if let Some(gap) = between_boundaries(&own, &other, clearance) {
                places = Sites::at(middle(&gap), -max(gap.distance, 0.0));
            }
        }
    }
    let gap = |site: Site| Site { depth: None, distance: site.depth.map(f64::abs), ..site };
    places.posed(&pieces[0].pose).map(gap).collect()
}

/// A place's depth is minus its distance. `None` if there are too many pairs.
fn between_meshes(parts: &[Posed; 2], limit: f64, cancel: &AtomicBool) -> Option<Sites> {
    let [a, b] = parts.each_ref();
    let (mut pairs, reach) = (Vec::new(), limit + a.design.deviation + b.design.deviation);
    let meshes = MeshPair::new(a.solid.surface, &a.pose, b.solid.surface, &b.pose, false);
    let is_complete = meshes.each_near_pair(reach, &mut |pair, at_least| {
        pairs.push((pair, at_least));
        pairs.len() < MOST_PAIRS
    });
    is_complete.then_some(())?;
    // The order is then the same for every tree.
    pairs.sort_unstable_by_key(|it| it.0);
    let mut places = Sites::default();
    for pairs in pairs.chunk_by(|a, b| a.0[0] == b.0[0]).take_while(|_| !cancel.load(Ordering::Relaxed)) {
        let Some(own) = a.face(pairs[0].0[0]) else { continue };
        for &([_, triangle], at_least) in pairs {
            let Some(other) = b.face(triangle) else { continue };
            let errors = own.deviation + other.deviation;
            let Some(bounds) = common_box([&own, &other], limit + errors) else { continue };
            let known = places.holding(&bounds).map_or(limit, |depth| min(-depth / GAIN, limit));
            if max(at_least - errors, 0.0) >= known {
                continue;
            }
            let triangles = [own.corners, other.corners].map(Convex::triangle);
            let pair = Pair::in_one_frame(&triangles[0], &triangles[1], false);
            let Some(gap) = pair.gap(DistanceParams { limit: known + errors, ..DistanceParams::FULL }) else {
                continue;
            };
            let [from, to] =
                if gap.distance > 0.0 { [gap.point_a, gap.point_b()] } else { [pair.common_point(); 2] };
            let distance = max(max(gap.distance, 0.0) + own.distance(from) + other.distance(to), 0.0);
            if distance < known {
                places.add(bounds, from.midpoint(to), -distance);
            }
        }
    }
    Some(places)
}

/// A box round the points of either face that are within `reach` of the other.
fn common_box(faces: [&Face; 2], reach: f64) -> Option<Aabb> {
    let near = |own: &Face, other: &Face| {
        let part =
            Polygon::triangle(own.corners).in_prism(&other.corners, other.plane, reach, [-reach, reach]);
        Some(grown(part?.bounds(), reach))
    };
    let (a, b) = (near(faces[0], faces[1])?, near(faces[1], faces[0])?);
    a.meets(&b).then(|| Aabb { low: a.low.max(b.low), high: a.high.min(b.high) })
}
