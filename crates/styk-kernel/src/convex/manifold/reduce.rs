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

/// A point counts as touching if a tilt of this angle would close its gap. Otherwise a face that shivers on another
/// would be held only on the side that happens to be lower.
const TOUCHING_TILT: f64 = 1e-3;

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

/// Keeps the deepest point and the touching ones that span the largest area with it. Points that are apart fill the
/// places that are left, of four in all, or two if `planar`.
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
    let (anchor, touching) = anchor_and_touching(candidates, tolerance.depths);
    let (anchor, count) = (candidates[anchor], candidates.len());
    // The copy is cut down to the touching ones.
    candidates.extend_from_within(..);
    let (all, spare) = candidates.split_at_mut(count);
    let touching = retain(spare, |candidate| candidate.distance <= touching);
    let is_partial = touching.len() < count;
    let mut kept = Kept::of(widest_of_many(touching, &anchor, planar, tolerance.places));
    if is_partial && kept.len == 1 {
        kept = Kept::of(widest_of_many(all, &anchor, planar, tolerance.places));
    } else if is_partial && !planar {
        kept.fill(all);
    }
    kept.candidates[..kept.len].sort_unstable_by_key(|candidate| candidate.rank);
    let chosen = kept.candidates.map(|candidate| points[candidate.index]);
    points.clear();
    points.extend_from_slice(&chosen[..kept.len]);
}

/// Moves the wanted candidates to the front, in their order, and gives them.
#[inline]
fn retain(candidates: &mut [Candidate], is_wanted: impl Fn(&Candidate) -> bool) -> &mut [Candidate] {
    let mut count = 0;
    for at in 0..candidates.len() {
        candidates[count] = candidates[at];
        count += usize::from(is_wanted(&candidates[count]));
    }
    &mut candidates[..count]
}

/// Up to four different candidates.
struct Kept {
    candidates: [Candidate; 4],
    len: usize,
}

impl Kept {
    #[inline]
    fn of(candidates: [Candidate; 4]) -> Self {
        let mut kept = Self { candidates, len: 1 };
        candidates[1..].iter().for_each(|candidate| kept.add(candidate));
        kept
    }

    #[inline]
    fn add(&mut self, candidate: &Candidate) {
        if self.candidates[..self.len].iter().all(|kept| kept.index != candidate.index) {
            self.candidates[self.len] = *candidate;
            self.len += 1;
        }
    }

    /// Adds to two or more, one by one, the candidates that add the most area or, if all are in line, length.
    fn fill(&mut self, all: &[Candidate]) {
        for _ in self.len..4 {
            let [a, b, c] = [0, 1, self.len - 1].map(|at| self.candidates[at].place);
            let area = |from: Vec2, to: Vec2, place: Vec2| (to - from).perp_dot(place - from).abs();
            // The three triangles about a point cover the kept one, and twice what the point adds.
            let (wider, gain) = best(all, |it| {
                area(a, b, it.place) + area(b, c, it.place) + area(c, a, it.place) - area(a, b, c)
            });
            let (longer, excess) = best(all, |it| {
                let [to_a, to_b, to_c] = [a, b, c].map(|kept| kept - it.place);
                min(min(to_a.dot(to_b), to_b.dot(to_c)), to_c.dot(to_a))
            });
            let negligible = IN_LINE * max(a.distance_squared(b), a.distance_squared(all[wider].place));
            if gain > negligible {
                self.add(&all[wider]);
            } else if excess > negligible {
                self.add(&all[longer]);
            }
        }
    }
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

/// The outermost of the deepest candidates, and the distance up to which one touches.
#[inline]
fn anchor_and_touching(candidates: &[Candidate], tolerance: f64) -> (usize, f64) {
    let least = candidates.iter().map(|candidate| candidate.distance).fold(f64::INFINITY, min);
    let middle = candidates.iter().map(|candidate| candidate.place).sum::<Vec2>() / candidates.len() as f64;
    let out = |candidate: &Candidate| candidate.place.distance_squared(middle);
    let deep = least + tolerance;
    let anchor =
        best(candidates, |candidate| select_unpredictable(candidate.distance <= deep, out(candidate), -1.0))
            .0;
    let radius = candidates.iter().map(out).fold(0.0, max).sqrt();
    (anchor, max(max(least, 0.0) + max(tolerance, TOUCHING_TILT * radius), candidates[anchor].distance))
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

/// As [`widest`], for any number of candidates, among which is the anchor. It overwrites some.
#[inline]
fn widest_of_many(
    mut candidates: &mut [Candidate],
    anchor: &Candidate,
    planar: bool,
    near: f64,
) -> [Candidate; 4] {
    if candidates.len() > MOST_TO_TRY {
        let mut kept = [anchor.index; 17];
        for (outermost, direction) in kept[1..].iter_mut().zip(circle_directions()) {
            let higher = |top: Candidate, &candidate: &Candidate| {
                if (candidate.place - top.place).dot(direction) > 0.0 { candidate } else { top }
            };
            *outermost = candidates.iter().fold(candidates[0], higher).index;
        }
        candidates = retain(candidates, |candidate| kept.contains(&candidate.index));
    }
    let anchor = candidates.iter().position(|candidate| candidate.index == anchor.index).unwrap_or(0);
    widest(candidates, anchor, planar, near).map(|at| candidates[at])
}
