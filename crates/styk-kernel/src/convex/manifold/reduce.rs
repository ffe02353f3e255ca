//! The few points of a contact that stand for all of it.

use std::hint::select_unpredictable;

use super::ContactPoint;
use super::patch::compass;
use crate::convex::Feature;
use crate::math::{Vec2, Vec3, max, min};

/// Scores within this factor tie, so that noise does not choose between them.
const NEARLY: f64 = 0.999;

/// A point this near a line between two others, as a fraction of its length, adds no support.
const IN_LINE: f64 = 1e-6;

/// With more points than this, only the outermost in each direction of the compass are tried.
const MOST_TO_TRY: usize = 24;

/// The differences that count as none.
pub struct Tolerance {
    pub depths: f64,
    pub places: f64,
}

/// A touch as seen along the normal.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    place: Vec2,
    distance: f64,
    /// Breaks ties by features, in an order that hardly tells a from b.
    rank: u128,
    index: usize,
}

/// Keeps the deepest point and those that span the largest area with it: four in all, or two if `planar`.
pub(super) fn reduce(
    touches: &mut Vec<ContactPoint>,
    spots: &mut Vec<Spot>,
    normal: Vec3,
    planar: bool,
    tolerance: Tolerance,
) {
    if touches.len() < 2 {
        return;
    }
    let ((u, v), origin) = (normal.any_orthonormal_pair(), touches[0].point);
    spots.clear();
    spots.extend(touches.iter().enumerate().map(|(index, touch)| {
        let place = Vec2::new(u.dot(touch.point - origin), v.dot(touch.point - origin));
        Spot { place, distance: touch.distance, rank: rank(touch.features), index }
    }));
    merge_twins(spots, touches);
    let mut anchor = outermost_of_deepest(spots, tolerance.depths);
    if spots.len() > MOST_TO_TRY {
        anchor = keep_outermost(spots, anchor);
    }
    let mut kept = widest(spots, anchor, planar, tolerance.places);
    kept.sort_unstable();
    let chosen = kept.map(|spot| touches[spots[spot].index]);
    touches.clear();
    touches.extend((0..4).filter(|&at| at == 0 || kept[at] != kept[at - 1]).map(|at| chosen[at]));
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

/// Sorts by rank. Touches of the same features become the deepest, in the lowest-numbered triangle.
#[inline]
fn merge_twins(spots: &mut Vec<Spot>, touches: &mut [ContactPoint]) {
    spots.sort_unstable_by_key(|spot| spot.rank);
    spots.dedup_by(|twin, kept| {
        let is_twin = twin.rank == kept.rank && touches[twin.index].features == touches[kept.index].features;
        if is_twin {
            let triangle = touches[kept.index].triangle.min(touches[twin.index].triangle);
            if twin.distance < kept.distance {
                *kept = *twin;
            }
            touches[kept.index].triangle = triangle;
        }
        is_twin
    });
}

#[inline]
fn outermost_of_deepest(spots: &[Spot], tolerance: f64) -> usize {
    let deep = spots.iter().map(|spot| spot.distance).fold(f64::INFINITY, min) + tolerance;
    let middle = spots.iter().map(|spot| spot.place).sum::<Vec2>() / spots.len() as f64;
    best(spots, |spot| select_unpredictable(spot.distance <= deep, spot.place.distance_squared(middle), -1.0))
        .0
}

/// The first spot whose score is nearly the highest, and the highest, which counts as at least 0.
#[inline]
fn best(spots: &[Spot], score: impl Fn(&Spot) -> f64) -> (usize, f64) {
    let highest = spots.iter().map(&score).fold(0.0, max);
    let earlier = |first, (at, spot)| select_unpredictable(score(spot) >= NEARLY * highest, at, first);
    (spots.iter().enumerate().rev().fold(0, earlier), highest)
}

/// Tries each diagonal from the anchor with the farthest spot on either side. Spots may repeat.
#[inline]
fn widest(spots: &[Spot], anchor: usize, planar: bool, near: f64) -> [usize; 4] {
    let origin = spots[anchor].place;
    let (far, reach_squared) = best(spots, |spot| spot.place.distance_squared(origin));
    if reach_squared <= near * near {
        return [anchor; 4];
    }
    if planar {
        return [anchor, far, far, far];
    }
    let area = |diagonal: &Spot, spot: &Spot| (diagonal.place - origin).perp_dot(spot.place - origin);
    let mut scores = [0.0; MOST_TO_TRY];
    let negligible = IN_LINE * reach_squared;
    for (score, diagonal) in scores.iter_mut().zip(spots) {
        let areas = spots.iter().map(|spot| area(diagonal, spot));
        let (left, right) = areas.fold((0.0, 0.0), |(left, right), area| (max(left, area), min(right, area)));
        *score = left - right;
    }
    let largest = scores[..spots.len()].iter().copied().fold(0.0, max);
    if largest <= negligible {
        let other = best(spots, |spot| spot.place.distance_squared(spots[far].place)).0;
        return [anchor, far, far, if spots[other].place.distance(origin) <= near { far } else { other }];
    }
    let opposite = scores.iter().position(|&score| score >= NEARLY * largest).unwrap_or(far);
    let wing = |sign: f64| match best(spots, |spot| sign * area(&spots[opposite], spot)) {
        (wing, area) if area > 0.5 * negligible => wing,
        _ => anchor,
    };
    [anchor, wing(1.0), opposite, wing(-1.0)]
}

/// Returns the anchor's new place.
fn keep_outermost(spots: &mut Vec<Spot>, anchor: usize) -> usize {
    let mut kept = [spots[anchor].index; 17];
    for (outermost, spoke) in kept[1..].iter_mut().zip(compass()) {
        let higher =
            |top: Spot, &spot: &Spot| if (spot.place - top.place).dot(spoke) > 0.0 { spot } else { top };
        *outermost = spots.iter().fold(spots[0], higher).index;
    }
    spots.retain(|spot| kept.contains(&spot.index));
    spots.iter().position(|spot| spot.index == kept[0]).unwrap_or(0)
}
