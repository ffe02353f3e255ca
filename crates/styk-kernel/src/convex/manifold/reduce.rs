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
#[derive(Clone, Copy)]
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
#[inline]
pub(super) fn reduce(
    points: &mut Vec<ContactPoint>,
    candidates: &mut Vec<Candidate>,
    normal: Vec3,
    planar: bool,
    tolerance: Tolerance,
) {
    if points.len() > 1 && !(are_corners(points, normal, planar, tolerance.places) && sort_distinct(points)) {
        choose(points, candidates, normal, planar, tolerance);
    }
}

/// Whether the points are few enough, and each is a clear corner of their hull.
#[inline]
fn are_corners(points: &[ContactPoint], normal: Vec3, planar: bool, near: f64) -> bool {
    let arm = |at: usize| points[at].point - points[0].point;
    let negligible = |longest: f64| 16.0 * IN_LINE * longest + near * near;
    match (points.len(), planar) {
        (2, _) => arm(1).cross(normal).length_squared() > near * near,
        (3, false) => {
            let (b, c) = (arm(1), arm(2));
            b.cross(c).dot(normal).abs() > negligible(max(b.length_squared(), c.length_squared()))
        }
        (4, false) => {
            let (b, c, d) = (arm(1), arm(2), arm(3));
            let (x, y, z) = (b.cross(c).dot(normal), c.cross(d).dot(normal), d.cross(b).dot(normal));
            let [x, y, z, w] = [x.abs(), y.abs(), z.abs(), (x + y + z).abs()];
            let least = negligible(max(max(b.length_squared(), c.length_squared()), d.length_squared()));
            // If one is inside the others, their triangle is as large as the other three together.
            min(min(x, y), min(z, w)) > least && 2.0 * max(max(x, y), max(z, w)) < x + y + z + w - least
        }
        _ => false,
    }
}

/// Sorts up to four points by rank, and tells whether their ranks all differ.
#[inline]
fn sort_distinct(points: &mut [ContactPoint]) -> bool {
    let (mut ranks, mut are_distinct) = ([0; 4], true);
    for last in 0..points.len().min(4) {
        let (own, point, mut at) = (rank(points[last].features), points[last], last);
        while at > 0 && ranks[at - 1] >= own {
            are_distinct &= ranks[at - 1] != own;
            (ranks[at], points[at]) = (ranks[at - 1], points[at - 1]);
            at -= 1;
        }
        (ranks[at], points[at]) = (own, point);
    }
    are_distinct
}

fn choose(
    points: &mut Vec<ContactPoint>,
    candidates: &mut Vec<Candidate>,
    normal: Vec3,
    planar: bool,
    tolerance: Tolerance,
) {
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
    let point = |at: usize| points[kept.candidates[at].index];
    let chosen = [point(0), point(1), point(2), point(3)];
    points.clear();
    points.extend(chosen);
    points.truncate(kept.len);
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
    let code = |feature| match feature {
        Feature::Vertex(number) => u64::from(number),
        Feature::Edge(from, to) => 1 << 61 ^ u64::from(from) << 30 ^ u64::from(to),
        Feature::Face(number) => 1 << 62 | u64::from(number),
    };
    let (a, b) = (code(features[0]), code(features[1]));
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
    let [a, b, c, d] = widest(candidates, anchor, planar, near);
    [candidates[a], candidates[b], candidates[c], candidates[d]]
}
