//! The few points of a contact that stand for all of it.

use std::hint::select_unpredictable;

use super::ContactPoint;
use super::patch::circle_directions;
use crate::convex::Feature;
use crate::math::{Vec2, Vec3, max, min};

/// Scores within this factor tie, so that noise does not choose between them.
const NEARLY: f64 = 0.999;

/// A point this near a line between two others, as a fraction of its length, adds no support.
const IN_LINE: f64 = 1e-6;

/// With more points than this, only the outermost in each of 16 directions are tried.
const MOST_TO_TRY: usize = 24;

/// The differences that count as none.
pub struct Tolerance {
    pub depths: f64,
    pub places: f64,
}

/// A contact point as seen along the normal.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    place: Vec2,
    distance: f64,
    /// Breaks ties by features, in an order that hardly tells a from b.
    rank: u128,
    index: usize,
}

/// Keeps the deepest point and those that span the largest area with it: four in all, or two if `planar`.
pub(super) fn reduce(
    points: &mut Vec<ContactPoint>,
    candidates: &mut Vec<Candidate>,
    normal: Vec3,
    planar: bool,
    tolerance: Tolerance,
) {
    if points.len() < 2 {
        return;
    }
    let ((u, v), origin) = (normal.any_orthonormal_pair(), points[0].point);
    candidates.clear();
    candidates.extend(points.iter().enumerate().map(|(index, contact)| {
        let place = Vec2::new(u.dot(contact.point - origin), v.dot(contact.point - origin));
        Candidate { place, distance: contact.distance, rank: rank(contact.features), index }
    }));
    merge_duplicates(candidates, points);
    let mut anchor = outermost_of_deepest(candidates, tolerance.depths);
    if candidates.len() > MOST_TO_TRY {
        anchor = keep_outermost(candidates, anchor);
    }
    let mut kept = widest(candidates, anchor, planar, tolerance.places);
    kept.sort_unstable();
    let chosen = kept.map(|candidate| points[candidates[candidate].index]);
    points.clear();
    points.extend((0..4).filter(|&at| at == 0 || kept[at] != kept[at - 1]).map(|at| chosen[at]));
}

#[inline]
fn rank(features: [Feature; 2]) -> u128 {
    let [a, b] = features.map(|feature| match feature {
        Feature::Vertex(number) => u64::from(number),
        Feature::Edge(from, to) => 1 << 61 ^ u64::from(from) << 30 ^ u64::from(to),
        Feature::Face(number) => 1 << 62 | u64::from(number),
    });
    u128::from(a.min(b)) << 64 | u128::from(a.max(b) << 1 | u64::from(a > b))
}

/// Sorts by rank. Points of the same features become the deepest, in the lowest-numbered triangle.
#[inline]
fn merge_duplicates(candidates: &mut Vec<Candidate>, points: &mut [ContactPoint]) {
    candidates.sort_unstable_by_key(|candidate| candidate.rank);
    candidates.dedup_by(|duplicate, kept| {
        let is_duplicate =
            duplicate.rank == kept.rank && points[duplicate.index].features == points[kept.index].features;
        if is_duplicate {
            let triangle = points[kept.index].triangle.min(points[duplicate.index].triangle);
            if duplicate.distance < kept.distance {
                *kept = *duplicate;
            }
            points[kept.index].triangle = triangle;
        }
        is_duplicate
    });
}

#[inline]
fn outermost_of_deepest(candidates: &[Candidate], tolerance: f64) -> usize {
    let deep = candidates.iter().map(|candidate| candidate.distance).fold(f64::INFINITY, min) + tolerance;
    let middle = candidates.iter().map(|candidate| candidate.place).sum::<Vec2>() / candidates.len() as f64;
    best(candidates, |candidate| {
        select_unpredictable(candidate.distance <= deep, candidate.place.distance_squared(middle), -1.0)
    })
    .0
}

/// The first candidate whose score is nearly the highest, and the highest, which counts as at least 0.
#[inline]
fn best(candidates: &[Candidate], score: impl Fn(&Candidate) -> f64) -> (usize, f64) {
    let highest = candidates.iter().map(&score).fold(0.0, max);
    let earlier =
        |first, (at, candidate)| select_unpredictable(score(candidate) >= NEARLY * highest, at, first);
    (candidates.iter().enumerate().rev().fold(0, earlier), highest)
}

/// Tries each diagonal from the anchor with the farthest candidate on either side. Candidates may repeat.
#[inline]
fn widest(candidates: &[Candidate], anchor: usize, planar: bool, near: f64) -> [usize; 4] {
    let origin = candidates[anchor].place;
    let (far, reach_squared) = best(candidates, |candidate| candidate.place.distance_squared(origin));
    if reach_squared <= near * near {
        return [anchor; 4];
    }
    if planar {
        return [anchor, far, far, far];
    }
    let area = |diagonal: &Candidate, candidate: &Candidate| {
        (diagonal.place - origin).perp_dot(candidate.place - origin)
    };
    let mut scores = [0.0; MOST_TO_TRY];
    let negligible = IN_LINE * reach_squared;
    for (score, diagonal) in scores.iter_mut().zip(candidates) {
        let areas = candidates.iter().map(|candidate| area(diagonal, candidate));
        let (left, right) = areas.fold((0.0, 0.0), |(left, right), area| (max(left, area), min(right, area)));
        *score = left - right;
    }
    let largest = scores[..candidates.len()].iter().copied().fold(0.0, max);
    if largest <= negligible {
        let other = best(candidates, |candidate| candidate.place.distance_squared(candidates[far].place)).0;
        return [
            anchor,
            far,
            far,
            if candidates[other].place.distance(origin) <= near { far } else { other },
        ];
    }
    let opposite = scores.iter().position(|&score| score >= NEARLY * largest).unwrap_or(far);
    let side_point =
        |sign: f64| match best(candidates, |candidate| sign * area(&candidates[opposite], candidate)) {
            (side_point, area) if area > 0.5 * negligible => side_point,
            _ => anchor,
        };
    [anchor, side_point(1.0), opposite, side_point(-1.0)]
}

/// Returns the anchor's new place.
fn keep_outermost(candidates: &mut Vec<Candidate>, anchor: usize) -> usize {
    let mut kept = [candidates[anchor].index; 17];
    for (outermost, direction) in kept[1..].iter_mut().zip(circle_directions()) {
        let higher = |top: Candidate, &candidate: &Candidate| {
            if (candidate.place - top.place).dot(direction) > 0.0 { candidate } else { top }
        };
        *outermost = candidates.iter().fold(candidates[0], higher).index;
    }
    candidates.retain(|candidate| kept.contains(&candidate.index));
    candidates.iter().position(|candidate| candidate.index == kept[0]).unwrap_or(0)
}
