//! The choice of up to four points that stand for many, eight at a time. Single precision is enough to choose by.

use super::Tolerance;
use crate::math::simd::*;
use crate::math::{ABOVE_UNDERFLOW, Vec2, max, min};
use glam::Vec2 as Place;

/// Scores within this factor tie, so that noise does not choose between them.
const NEARLY: f32 = 0.999;

/// A point this near a line between two others, as a fraction of its length, adds no support.
pub(super) const IN_LINE: f32 = 2e-6;

/// With more blocks than this, the only diagonal that is tried is the longest.
const MOST_TO_TRY: usize = 4;

/// A point counts as touching if a tilt of this angle would close its gap. Otherwise a face that shivers on another
/// would be held only on the side that happens to be lower.
pub(super) const TOUCHING_TILT: f32 = 1e-3;

/// A level that every point is within.
const ANY: f32 = f32::MAX;

/// Eight points as seen along the normal, and how much less deep each is than the deepest of all.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Block {
    x: [f32; LANES],
    y: [f32; LANES],
    rise: [f32; LANES],
}

impl Block {
    pub const EMPTY: Self = Self { x: [0.0; LANES], y: [0.0; LANES], rise: [f32::INFINITY; LANES] };

    /// The place is measured from one of the points. An infinite distance leaves the lane empty.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, units: &Units, place: Vec2, distance: f64) {
        (self.x[lane], self.y[lane]) = ((place.x * units.per_size) as f32, (place.y * units.per_size) as f32);
        self.rise[lane] = ((distance - units.least) * units.per_size) as f32;
    }
}

/// Lengths as shares of the size of the contact.
pub(super) struct Units {
    per_size: f64,
    least: f64,
    /// The rise at which the bodies just touch, if they overlap.
    depth: f32,
    depths: f32,
    touching: f32,
    places: f32,
}

impl Units {
    #[inline(always)]
    pub fn new(size: f64, least: f64, tolerance: Tolerance) -> Self {
        let per_size = 1.0 / max(max(size, tolerance.places), ABOVE_UNDERFLOW);
        let narrow = |length: f64| min(length * per_size, 1e30) as f32;
        let (depths, places) = (narrow(tolerance.depths), narrow(tolerance.places));
        let touching = narrow(max(tolerance.depths, tolerance.touching));
        Self { per_size, least, depth: narrow(max(-least, 0.0)), depths, touching, places }
    }
}

/// The deepest point and the touching ones that span the largest area with it, in their order, and how many they are.
/// Points that are apart fill the places that are left, of four in all, or two if `planar`. Ties go to the earlier.
#[inline(never)]
pub(super) fn choose(blocks: &[Block], units: &Units, planar: bool) -> ([usize; 4], usize) {
    vectorized!(simd => match blocks {
        // Two quadrilaterals need no more, and this copy has no loops.
        [only] => choose_among(Candidates { simd, blocks: std::slice::from_ref(only) }, units, planar),
        _ => choose_among(Candidates { simd, blocks }, units, planar),
    })
}

#[inline(always)]
fn choose_among<S: Simd>(all: Candidates<S>, units: &Units, planar: bool) -> ([usize; 4], usize) {
    let (anchor, mut level) = all.anchor_and_touching(units);
    let (mut kept, mut len);
    loop {
        (kept, len) = distinct(all.widest(level, anchor, planar, units.places));
        if len > 1 || level == ANY {
            break;
        }
        level = ANY;
    }
    // The longest diagonal may have left out a touching corner.
    if all.blocks.len() <= MOST_TO_TRY {
        level = ANY;
    }
    while !planar && (2..4).contains(&len) {
        let before = len;
        if let Some(next) = all.widening(level, [kept[0], kept[1], kept[len - 1]]) {
            kept[len] = next;
            (kept, len) = distinct(kept);
        }
        if len == before && std::mem::replace(&mut level, ANY) == ANY {
            break;
        }
    }
    (kept, len)
}

/// The numbers in order, with any repeats last, and how many differ.
#[inline(always)]
fn distinct([a, b, c, d]: [usize; 4]) -> ([usize; 4], usize) {
    let (a, b, c, d) = (a.min(b), a.max(b), c.min(d), c.max(d));
    let (first, b, c, last) = (a.min(c), a.max(c), b.min(d), b.max(d));
    let sorted = [first, b.min(c), b.max(c), last];
    let (mut kept, mut len) = (sorted, 1);
    for at in 1..4 {
        kept[len] = sorted[at];
        len += usize::from(sorted[at] != sorted[at - 1]);
    }
    (kept, len)
}

#[derive(Clone, Copy)]
struct Candidates<'b, S: Simd> {
    simd: S,
    blocks: &'b [Block],
}

/// Eight places.
#[derive(Clone, Copy)]
struct Places<S: Simd>(f32x8<S>, f32x8<S>);

impl<S: Simd> Places<S> {
    #[inline(always)]
    fn from(self, origin: Place) -> Self {
        Self(self.0 - origin.x, self.1 - origin.y)
    }

    #[inline(always)]
    fn dot(self, other: Self) -> f32x8<S> {
        self.0 * other.0 + self.1 * other.1
    }

    #[inline(always)]
    fn distance_squared(self, point: Place) -> f32x8<S> {
        self.from(point).dot(self.from(point))
    }

    /// Twice the area of the triangles with a line from the origin, positive on its left.
    #[inline(always)]
    fn beside(self, line: Place) -> f32x8<S> {
        self.1 * line.x - self.0 * line.y
    }
}

impl<S: Simd> Candidates<'_, S> {
    #[inline(always)]
    fn place(self, at: usize) -> Place {
        Place::new(self.blocks[at / LANES].x[at % LANES], self.blocks[at / LANES].y[at % LANES])
    }

    /// A block's places, and which are within the level.
    #[inline(always)]
    fn load(self, block: &Block, level: f32) -> (Places<S>, fearless_simd::mask32x8<S>) {
        let places = Places(block.x.simd_into(self.simd), block.y.simd_into(self.simd));
        (places, f32x8::simd_from(self.simd, block.rise).simd_le(level))
    }

    #[inline(always)]
    fn scores(self, block: &Block, level: f32, score: &impl Fn(Places<S>) -> f32x8<S>) -> f32x8<S> {
        let (places, is_within) = self.load(block, level);
        is_within.select(score(places), f32x8::splat(self.simd, -1.0))
    }

    /// The first point within the level whose score is nearly the highest, and the highest, which counts as at least 0.
    #[inline(always)]
    fn best(self, level: f32, score: impl Fn(Places<S>) -> f32x8<S>) -> (usize, f32) {
        let mut scores = self.scores(&self.blocks[0], level, &score);
        let mut highest = scores.max(0.0);
        for block in &self.blocks[1..] {
            highest = highest.max(self.scores(block, level, &score));
        }
        let (highest, mut number) = (highest.reduce_max(), 0);
        loop {
            if let Some(lane) = LaneSet::of(scores.simd_ge(NEARLY * highest)).next() {
                return (LANES * number + lane, highest);
            }
            number += 1;
            let Some(block) = self.blocks.get(number) else { return (0, highest) };
            scores = self.scores(block, level, &score);
        }
    }

    /// The outermost of the deepest points, and the level up to which one touches.
    #[inline(always)]
    fn anchor_and_touching(self, units: &Units) -> (usize, f32) {
        let (zero, mut count) = (f32x8::splat(self.simd, 0.0), 0);
        let mut sums = Places(zero, zero);
        for block in self.blocks {
            let (places, is_used) = self.load(block, ANY);
            sums = Places(sums.0 + is_used.select(places.0, zero), sums.1 + is_used.select(places.1, zero));
            count += is_used.to_bitmask().count_ones();
        }
        let sum = |x: [f32; LANES]| ((x[0] + x[4]) + (x[2] + x[6])) + ((x[1] + x[5]) + (x[3] + x[7]));
        let middle = Place::new(sum(*sums.0), sum(*sums.1)) / count as f32;
        let anchor = self
            .best(
                units.depths,
                #[inline(always)]
                |it| it.distance_squared(middle),
            )
            .0;
        let radius = self
            .best(
                ANY,
                #[inline(always)]
                |it| it.distance_squared(middle),
            )
            .1
            .sqrt();
        (anchor, units.depth + units.touching.max(TOUCHING_TILT * radius))
    }

    /// Tries each diagonal from the anchor with the farthest point on either side. Points may repeat.
    #[inline(always)]
    fn widest(self, level: f32, anchor: usize, planar: bool, near: f32) -> [usize; 4] {
        let (origin, zero) = (self.place(anchor), f32x8::splat(self.simd, 0.0));
        let (far, reach_squared) = self.best(
            level,
            #[inline(always)]
            |it| it.distance_squared(origin),
        );
        if reach_squared <= near * near {
            return [anchor; 4];
        }
        if planar {
            return [anchor, far, far, far];
        }
        let mut opposite = far;
        if self.blocks.len() <= MOST_TO_TRY {
            (opposite, _) = self.best(
                level,
                #[inline(always)]
                |diagonals| {
                    let (diagonals, mut left, mut right) = (diagonals.from(origin), zero, zero);
                    for block in self.blocks {
                        let (places, is_within) = self.load(block, level);
                        let Places(x, y) = places.from(origin);
                        let (x, y) = (is_within.select(x, zero), is_within.select(y, zero));
                        for lane in 0..LANES {
                            let areas = diagonals.beside(Place::new(x[lane], y[lane]));
                            (left, right) = (left.max(areas), right.min(areas));
                        }
                    }
                    left - right
                },
            );
        }
        let (diagonal, negligible) = (self.place(opposite) - origin, IN_LINE * reach_squared);
        let left = self.best(
            level,
            #[inline(always)]
            |it| it.from(origin).beside(diagonal),
        );
        let right = self.best(
            level,
            #[inline(always)]
            |it| it.from(origin).beside(-diagonal),
        );
        if left.1 + right.1 <= negligible {
            let end = self.place(far);
            let other = self
                .best(
                    level,
                    #[inline(always)]
                    |it| it.distance_squared(end),
                )
                .0;
            let is_anchor =
                self.place(other).distance_squared(origin) <= (near * near).max(IN_LINE * negligible);
            return [anchor, far, far, if is_anchor { far } else { other }];
        }
        let side = |(at, area): (usize, f32)| if area > 0.5 * negligible { at } else { anchor };
        [anchor, side(left), opposite, side(right)]
    }

    /// The point that adds the most area to two or three or, if all are in line, length.
    #[inline(always)]
    fn widening(self, level: f32, [a, b, c]: [usize; 3]) -> Option<usize> {
        let (a, b, c) = (self.place(a), self.place(b), self.place(c));
        // The three triangles about a point cover the kept one, and twice what the point adds.
        let (wider, gain) = self.best(
            level,
            #[inline(always)]
            |it| {
                it.from(a).beside(b - a).abs()
                    + it.from(b).beside(c - b).abs()
                    + it.from(c).beside(a - c).abs()
                    - (b - a).perp_dot(c - a).abs()
            },
        );
        let negligible = IN_LINE * a.distance_squared(b).max(a.distance_squared(self.place(wider)));
        if gain > negligible {
            return Some(wider);
        }
        let (longer, excess) = self.best(
            level,
            #[inline(always)]
            |it| {
                let (to_a, to_b, to_c) = (it.from(a), it.from(b), it.from(c));
                to_a.dot(to_b).min(to_b.dot(to_c)).min(to_c.dot(to_a))
            },
        );
        (excess > negligible).then_some(longer)
    }
}
