//! The search for the shortest translation that parts two bodies.
//!
//! The translations at which two convex pieces meet are a convex set. Seen from any *guess*, each such set lies
//! behind one plane, and the shortest translation beyond all those planes parts the bodies. Only the pieces that
//! meet on the way need their planes. That answer is the next guess, until it is a local minimum (the convex
//! feasible set method of Liu, Lin and Tomizuka, 2018). Guesses in other directions look for a lower one.

use std::ops::ControlFlow;

use super::pairs::{Pieces, each_pair};
use super::probe::{directions, highest, shifted, with_point};
use super::program::{Constraint, Program, Solution};
use crate::convex::Gap;
use crate::math::{Isometry, Vec3, max, max_norm, min, rounding, unit};
use crate::query::distance::in_any_order;
use crate::query::intersect::is_within;
use crate::query::{QueryParams, in_order, interior};
use crate::shape::Placed;

/// So many pairs that meet are measured for a first guess, and the deepest few give directions.
const MEASURED_PAIRS: usize = 96;
const DEEPEST_PAIRS: usize = 4;

/// Limits on the passes over the pieces for one guess, the guesses in one descent, and the descents.
const MOST_PASSES: usize = 48;
const MOST_STEPS: usize = 32;
const MOST_DESCENTS: usize = 8;

/// A pass starts again once the translation has moved, and so many of the old pairs no longer meet.
const STALE_PAIRS: usize = 24;

/// A guess lies beyond the last answer by a share of it. From afar, the planes of neighbouring triangles agree,
/// so the answer can slide over them; from near, they are those of the contact.
const FIRST_SHARE: f64 = 1.0;
const COARSE_SHARE: f64 = 0.1;
const LAST_SHARE: f64 = 1e-4;

/// A guess or a first answer may be this many times the best length, and still lead to a shorter one.
const PROMISING: f64 = 1.3;

/// Within this cosine of a known minimum, a direction leads to it again.
const SAME_BASIN: f64 = 0.9;

pub(super) struct WayOutSearch<'a> {
    /// In the frame of the first.
    pub bodies: [Placed<'a>; 2],
    params: QueryParams,
    /// More than rounding: pieces this far apart are proven so.
    margin: f64,
    /// The deepest pairs of pieces, the deepest first.
    deepest: [Option<Gap>; DEEPEST_PAIRS],
    /// Proven: no shorter translation parts the bodies.
    pub least: f64,
    /// Proven to part them.
    pub best: Option<Solution>,
}

impl<'a> WayOutSearch<'a> {
    pub fn new(a: &Placed<'a>, b: &Placed<'a>, params: QueryParams) -> Self {
        let bodies =
            [Placed { pose: Isometry::IDENTITY, ..*a }, Placed { pose: a.pose.relative(&b.pose), ..*b }];
        let params = QueryParams { limit: f64::INFINITY, ..params };
        let mut search =
            Self { bodies, params, margin: 0.0, deepest: Default::default(), least: 0.0, best: None };
        search.margin = 8.0 * rounding(search.scale());
        search
    }

    pub fn margin(&self) -> f64 {
        self.margin
    }

    fn scale(&self) -> f64 {
        let [a, b] = &self.bodies;
        max_norm(b.pose.translation) + a.class.reach() + b.class.reach()
    }

    /// `hint` is a direction that may lead out.
    pub fn run(&mut self, hint: Vec3) {
        self.measure_pairs();
        if let Some(gap) = self.deepest[0] {
            self.descend(gap.normal * (1.5 * max(-gap.distance, 0.0) + self.margin));
        }
        if !self.is_settled() {
            self.try_directions(hint);
            self.measure_points();
            self.try_tilts();
        }
        if let Some(best) = self.best.filter(|_| !self.is_settled()) {
            self.best = Some(self.refined(best, COARSE_SHARE, LAST_SHARE));
            self.measure_points();
        }
    }

    /// Whether the bounds are as close as those of the deepest pair can be.
    fn is_settled(&self) -> bool {
        let doubt = self.deepest[0].map_or(0.0, |gap| gap.upper - gap.lower);
        let tolerance = max(self.params.accuracy.unwrap_or(0.0), 2.0 * (doubt + self.margin));
        self.best.is_some_and(|best| best.length() - self.least <= tolerance)
    }

    /// The way out is no shorter than that of any two pieces.
    fn measure_pairs(&mut self) {
        let ([a, b], params, mut count) = (self.bodies, QueryParams { limit: 0.0, ..self.params }, 0);
        let _ = each_pair([&a, &b], [None; 2], params.planar, &mut |pieces| {
            if !pieces.has_interior
                && let Some(found) = in_any_order(pieces.a, pieces.b, params)
            {
                self.least = max(self.least, -found.gap.upper);
                let is_deeper = |known: &Option<Gap>| known.is_none_or(|it| found.gap.distance < it.distance);
                if let Some(at) = self.deepest.iter().position(is_deeper) {
                    self.deepest[at..].rotate_right(1);
                    self.deepest[at] = Some(found.gap);
                }
                count += 1;
            }
            if count < MEASURED_PAIRS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }

    /// Nor is it shorter than the depth of a point of one body in the other. Those that touch last are tried.
    fn measure_points(&mut self) {
        let Some(best) = self.best.filter(|_| !self.is_settled()) else { return };
        let contact = best.main_contact().point;
        let unsigned = self.params.of_parts(f64::INFINITY);
        for (side, point) in [contact, contact - best.translation].into_iter().enumerate() {
            let bound = |side: usize, params| {
                with_point(point, |probe| in_any_order(&self.bodies[side], probe, params))
                    .map_or(f64::INFINITY, |it| it.gap.upper)
            };
            // An open solid also ends across its holes, which may be nearer than its triangles.
            if self.bodies[1 - side].class.solid().is_none_or(|solid| solid.prepared().is_closed()) {
                self.least = max(self.least, -bound(1 - side, self.params) - bound(side, unsigned));
            }
        }
    }

    /// Descends from guesses that part the bodies, at lengths that double until they pass the best.
    fn try_directions(&mut self, hint: Vec3) {
        let planar = self.params.planar;
        let spread = directions(planar);
        let informed = self.deepest.into_iter().flatten().map(|gap| gap.normal).chain([hint]);
        let informed = informed.flat_map(|normal| [normal, -normal]);
        let size =
            |body: &Placed| body.class.bounds().map_or(self.scale(), |it| it.half.length() + it.radius);
        let mut length = max(2.0 * self.least, 1e-3 * min(size(&self.bodies[0]), size(&self.bodies[1])));
        let (mut minima, mut count) = ([Vec3::ZERO; MOST_DESCENTS], 0);
        length = max(length, self.margin);
        while count < MOST_DESCENTS && length <= 8.0 * self.scale() {
            let limit = self.best.map_or(f64::INFINITY, |best| PROMISING * best.length());
            let (is_last, reach) = (length >= limit, min(length, limit));
            // Short of the last length, the six axes stand for all that spread.
            let spread = spread.clone().filter(|it| is_last || max_norm(*it) == 1.0);
            for direction in informed.clone().chain(spread) {
                let known = self.best.filter(|_| is_last).and_then(|best| unit(best.translation));
                let is_known = minima[..count].iter().chain(&known).any(|it| it.dot(direction) > SAME_BASIN);
                let reach = self.best.map_or(reach, |best| min(reach, PROMISING * best.length()));
                if count < MOST_DESCENTS && !is_known && self.is_free(direction * reach) {
                    (minima[count], count) = (direction, count + 1);
                    if self.best.is_none_or(|best| reach < best.length()) {
                        self.take_as_it_is(direction * reach);
                    }
                    self.descend(direction * reach);
                    if self.is_settled() {
                        return;
                    }
                }
            }
            if is_last {
                return;
            }
            length *= 2.0;
        }
    }

    /// Among facets there are many minima close together, so guesses round the best look for a lower one.
    fn try_tilts(&mut self) {
        const TILT: f64 = 0.3;
        let Some(Solution { translation, .. }) = self.best.filter(|_| !self.is_settled()) else { return };
        let Some(direction) = unit(translation) else { return };
        let first = if self.params.planar { Vec3::Z } else { direction.any_orthonormal_vector() };
        let across = translation.cross(first);
        let tilts = [across, -across, across.cross(direction), direction.cross(across)];
        for tilt in tilts.into_iter().take(if self.params.planar { 2 } else { 4 }) {
            let known = self.best.map_or(f64::INFINITY, |best| best.length());
            self.best = self.project(translation + tilt * TILT, known - self.margin).or(self.best);
        }
    }

    fn is_free(&self, translation: Vec3) -> bool {
        let touching = QueryParams { limit: 0.0, ..self.params };
        !is_within(&self.bodies[0], &shifted(&self.bodies[1], translation), touching, None)
    }

    fn take_as_it_is(&mut self, translation: Vec3) {
        let found = in_any_order(&self.bodies[0], &shifted(&self.bodies[1], translation), self.params);
        self.best = found.map(|it| Solution::unrefined(translation, it.gap.point_a, it.parts)).or(self.best);
    }

    fn descend(&mut self, guess: Vec3) {
        let known = self.best.map_or(f64::INFINITY, |best| best.length());
        let Some(first) = self.project(guess, PROMISING * known) else { return };
        if first.length() <= known {
            self.best = Some(first);
        }
        if !self.is_settled() {
            self.best = Some(self.refined(first, FIRST_SHARE, COARSE_SHARE))
                .filter(|found| found.length() <= known)
                .or(self.best);
        }
    }

    fn refined(&self, mut best: Solution, mut share: f64, last_share: f64) -> Solution {
        for _ in 0..MOST_STEPS {
            let known = best.length();
            best = self.project(best.translation * (1.0 + share), known + self.margin).unwrap_or(best);
            if known - best.length() <= 1e-3 * share * known {
                share /= 8.0;
            }
            if share < last_share || best.length() - self.least <= 2.0 * self.margin {
                break;
            }
        }
        best
    }

    /// The shortest translation beyond the planes as `guess` sees them, if it is at most `limit` long.
    fn project(&self, guess: Vec3, limit: f64) -> Option<Solution> {
        let ([a, b], mut program) = (&self.bodies, Program::new(self.margin / 2.0));
        for _ in 0..MOST_PASSES {
            let start = program.solution.translation;
            let (mut has_failed, mut stale) = (false, 0);
            let _ = each_pair([a, &shifted(b, start)], [None; 2], self.params.planar, &mut |pieces| {
                let has_moved = program.solution.translation != start;
                let violated = match pieces.has_interior {
                    true if has_moved => None,
                    true => self.out_of_solid(&pieces, start, guess),
                    false => self.between(&pieces, [start, program.solution.translation], guess),
                };
                match violated {
                    Some(plane) if program.is_violated(&plane) => {
                        has_failed = program.add(plane).is_none() || program.solution.length() > limit;
                    }
                    Some(_) if pieces.has_interior => has_failed = true,
                    _ => stale += usize::from(has_moved),
                }
                if has_failed || stale > STALE_PAIRS {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            if has_failed {
                return None;
            }
            if program.solution.translation == start {
                return (start != Vec3::ZERO).then_some(program.solution);
            }
        }
        None
    }

    /// The plane of two pieces that are posed for the translation `start`, if they meet at `now`.
    fn between(&self, pieces: &Pieces, [start, now]: [Vec3; 2], guess: Vec3) -> Option<Constraint> {
        let touching = QueryParams { limit: 0.0, ..self.params };
        if !is_within(pieces.a, &shifted(pieces.b, now - start), touching, None) {
            return None;
        }
        let seen = shifted(pieces.b, guess - start);
        let Gap { normal, point_a, lower, .. } = in_any_order(pieces.a, &seen, self.params)?.gap;
        // From support points, the plane holds even if the normal is off.
        let room = highest(pieces.a, normal).zip(highest(&seen, -normal)).map_or(lower, |(a, b)| -b - a);
        let offset = normal.dot(guess) - room + self.margin;
        Some(Constraint { normal, offset, point: point_a, parts: pieces.parts })
    }

    /// If one piece is in the other, the plane of their nearest points at the guess. It proves nothing, but leads
    /// to where their surfaces cross.
    fn out_of_solid(&self, pieces: &Pieces, start: Vec3, guess: Vec3) -> Option<Constraint> {
        let (first, second, _) = in_order(pieces.a, pieces.b);
        interior::first_contained(first, second)?;
        let unsigned = self.params.of_parts(f64::INFINITY);
        let found = in_any_order(pieces.a, &shifted(pieces.b, guess - start), unsigned);
        let plane = found.filter(|it| it.gap.distance > 0.0).map(|it| Constraint {
            normal: it.gap.normal,
            offset: it.gap.normal.dot(guess) - it.gap.lower + self.margin,
            point: it.gap.point_a,
            parts: [0, 1].map(|side| pieces.parts[side].or(it.parts[side])),
        });
        Some(plane.unwrap_or_default())
    }
}
