//! Where two projected polygons lie over each other.
//!
//! The overlap's corners are the corners of each that are inside the other, and the crossings of their sides. So each
//! is found with its place on both, from the signs of every corner against every side.

use std::hint::select_unpredictable;

use super::patch::{MOST_CORNERS, Patch};
use crate::convex::Feature;
use crate::math::{Vec2, Vec3, max};

const _: () = assert!(MOST_CORNERS <= u64::BITS as usize);

/// Rounding may put a crossing this share of a side beyond its end.
const PAST_END: f64 = 1e-9;

/// Where a point is on a polygon.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Corner(usize),
    /// Between these corners.
    Side([usize; 2]),
    Inside,
}

/// The corners of one polygon against the sides of another. Side i ends at corner i.
#[derive(Default)]
pub(super) struct Signs {
    /// By side, a bit for each side of the other polygon that crosses its line.
    crossed: Vec<u64>,
    /// A bit for each corner of the other polygon that is inside this one.
    inside: u64,
}

impl Signs {
    /// Points up to `slack` outside count as inside.
    #[inline]
    fn find(&mut self, own: &Patch, other: &[Vec3], slack: f64) {
        let ((turn, [low, high]), last) = (own.turn_and_box(), other.len() - 1);
        // Sides with slack meet far beyond a sharp corner, and those of a sliver never do. The box closes them.
        self.inside = 0;
        for corner in other.iter().rev().map(|corner| corner.truncate()) {
            let (below, above) = (low - corner, corner - high);
            let is_in_box = max(max(below.x, below.y), max(above.x, above.y)) <= 2.0 * slack;
            self.inside = 2 * self.inside + u64::from(is_in_box);
        }
        self.crossed.clear();
        for (from, to) in own.sides() {
            let inward = (to - from).truncate().perp() * turn;
            let (slack, mut outer, mut inner) = (slack * inward.abs().element_sum(), 0u64, 0u64);
            for &corner in other.iter().rev() {
                let height = (corner - from).truncate().dot(inward);
                (outer, inner) =
                    (2 * outer + u64::from(height < -slack), 2 * inner + u64::from(height > 0.0));
            }
            let before = |corners: u64| corners << 1 | corners >> last;
            self.crossed.push(outer & before(inner) | inner & before(outer));
            self.inside &= !outer;
        }
    }
}

/// Reports each corner of the overlap with its height and its place on each polygon.
#[inline]
pub(super) fn overlap(
    patches @ [a, b]: &[Patch; 2],
    signs: &mut [Signs; 2],
    slack: f64,
    mut report: impl FnMut(Vec2, [f64; 2], [Place; 2]),
) {
    for (own, other) in [(0, 1), (1, 0)] {
        let (patch, corners) = (&patches[own], &patches[other].corners);
        signs[own].find(patch, corners, slack);
        let Some((_, normal)) = patch.face.filter(|_| signs[own].inside != 0) else { continue };
        let (origin, slope) = (patch.corners[0], normal.truncate() / -normal.z);
        for at in bits(signs[own].inside) {
            let (mut heights, mut places) = ([corners[at].z; 2], [Place::Corner(at); 2]);
            (heights[own], places[own]) =
                (origin.z + slope.dot((corners[at] - origin).truncate()), Place::Inside);
            report(corners[at].truncate(), heights, places);
        }
    }
    let ends =
        |patch: &Patch, side: usize| [select_unpredictable(side == 0, patch.corners.len(), side) - 1, side];
    for (own, &crossed) in signs[0].crossed.iter().enumerate() {
        for other in bits(crossed).filter(|&other| signs[1].crossed[other] >> own & 1 == 1) {
            let sides @ [[a0, a1], [b0, b1]] = [ends(a, own), ends(b, other)];
            let (from, start) = (a.corners[a0], b.corners[b0]);
            let (along, across) = (a.corners[a1] - from, b.corners[b1] - start);
            // Between sides that are nearly in line the share is inexact, so both heights are taken at one point.
            let aside = |end: Vec3| along.truncate().perp_dot((end - from).truncate());
            let on_b = start + across * (aside(start) / (aside(start) - aside(b.corners[b1])));
            let share = (on_b - from).truncate().dot(along.truncate()) / along.truncate().length_squared();
            // One that is farther out has sides so nearly in line that a corner stands for it.
            if (-PAST_END..=1.0 + PAST_END).contains(&share) {
                report(
                    on_b.truncate(),
                    [from.z + along.z * share, on_b.z],
                    [Place::Side(sides[0]), Place::Side(sides[1])],
                );
            }
        }
    }
}

#[inline(always)]
fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then_some(set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

impl Patch {
    /// [`Self::feature_at`] for a point whose place is known.
    #[inline(always)]
    pub fn feature_in(&self, place: Place, point: Vec2, near_squared: f64) -> Feature {
        match place {
            Place::Corner(at) => self.vertex(at),
            Place::Side([from, to]) => {
                let is_near = |at: usize| self.corners[at].truncate().distance_squared(point) <= near_squared;
                let vertex = self.vertex(select_unpredictable(is_near(from), from, to));
                select_unpredictable(
                    is_near(from) | is_near(to),
                    vertex,
                    Feature::edge(self.numbers[from], self.numbers[to]),
                )
            }
            Place::Inside => self.feature_at(point, near_squared),
        }
    }
}
