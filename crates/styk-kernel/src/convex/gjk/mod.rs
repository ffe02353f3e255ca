//! The distance between two cores (Gilbert, Johnson and Keerthi, 1988).
//!
//! The cores are as far apart as the origin is from their Minkowski difference B − A. A simplex
//! inside the difference gives an upper bound, its support along any direction a lower one, and each
//! step takes that support into the simplex. In 2D the simplex simply never grows past a triangle.

pub(super) mod f32;
mod queries;
mod simplex;
mod start;

pub use simplex::{Simplex, WarmStart};

use super::difference::Difference;
use super::{Pair, SHORTEST_SQUARED};
use crate::math::simd::{Simd, f64x4, vectorized};
use crate::math::{DoubleDouble, Real, Vec3, max, min};
use start::{encloses_origin_with, first_direction};

/// Far more steps than any known input needs; past them the bounds are reported as they stand.
const MOST_STEPS: usize = 256;

/// A simplex whose weights all pass this fraction of the scene's scale, to their power, holds the
/// origin whatever the rounding.
const WELL_INSIDE: f64 = 1e-5;

/// When to stop, in lengths between the cores.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// The lower bound has passed this.
    pub beyond: f64,
    /// The upper bound has fallen to this.
    pub close: f64,
    /// The bounds are this near each other.
    pub tolerance: f64,
    /// It is an intersection test, so any proof that the cores meet will do.
    pub verdict: bool,
}

impl Stop {
    /// Search until the distance is known to within `tolerance`, or shown to be `beyond` or below rounding.
    #[inline(always)]
    pub fn at_distance(pair: &Pair, beyond: f64, tolerance: f64) -> Self {
        Self { beyond, close: 0.5 * pair.rounding, tolerance, verdict: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Beyond,
    Close,
    /// The cores meet, but the simplex does not show it. Only an intersection test ends so.
    Meeting,
    Converged,
    /// Rounding or the step limit stopped the search. Its bounds hold, but may be wide.
    Stalled,
}

#[derive(Clone, Copy)]
pub(super) struct End {
    pub outcome: Outcome,
    /// The signed distance of the cores is at least this, rounding aside.
    pub lower: f64,
    /// The last unit direction searched, from a to b. It proves `lower` if that is beyond or has converged.
    pub normal: Vec3,
}

/// Sees each step before its support point joins the simplex. `()` sees nothing and costs nothing.
pub trait Observer {
    #[inline(always)]
    fn step(&mut self, _simplex: Option<&Simplex>, _normal: Vec3, _support: Vec3) {}
}

impl Observer for () {}

/// Searches in doubles, and again in double-doubles if the result does not stand up to a check.
#[inline(never)]
pub(super) fn run(
    pair: &Pair,
    start: &WarmStart,
    stop: Stop,
    simplex: &mut Simplex,
    observer: &mut impl Observer,
) -> End {
    vectorized!(simd => {
        let end = search::<_, f64x4<_>>(&Difference::new(simd, pair), pair, start, stop, simplex, observer);
        if is_sound(pair, &end, stop, simplex) { end } else { run_precisely(pair, end.normal, stop, simplex, observer) }
    })
}

#[cold]
#[inline(never)]
fn run_precisely(
    pair: &Pair,
    direction: Vec3,
    stop: Stop,
    simplex: &mut Simplex,
    observer: &mut impl Observer,
) -> End {
    let start = WarmStart { direction, ..WarmStart::default() };
    vectorized!(simd => {
        search::<_, DoubleDouble<f64x4<_>>>(&Difference::new(simd, pair), pair, &start, stop, simplex, observer)
    })
}

/// A lower bound proves itself. An upper bound needs the weights to give the point that they claim.
#[inline(always)]
fn is_sound(pair: &Pair, end: &End, stop: Stop, simplex: &mut Simplex) -> bool {
    let (claimed, allowed) = match end.outcome {
        Outcome::Beyond | Outcome::Meeting => return true,
        Outcome::Stalled => return false,
        Outcome::Close if is_well_inside(pair, simplex.shape.weights()) => return true,
        Outcome::Close => (Vec3::ZERO, stop.close + 0.5 * stop.tolerance),
        Outcome::Converged => (
            end.normal * end.normal.dot(simplex.shape.apex()),
            max(0.05 * stop.tolerance, 0.5 * pair.rounding),
        ),
    };
    let (nearest, _) = *simplex.witness.insert(simplex.witness());
    nearest.distance_squared(claimed) <= allowed * allowed
}

#[inline(always)]
fn is_well_inside(pair: &Pair, [a, b, c, d]: [f64; 4]) -> bool {
    let (least, threshold) = (min(min(a, b), c), WELL_INSIDE * pair.scale * pair.scale * pair.scale);
    if pair.planar { least > threshold * pair.scale } else { min(least, d) > threshold }
}

/// Heights along the direction are left multiplied by its length, which keeps a division out of the
/// chain from one step to the next.
#[inline(always)]
fn search<S: Simd, T: Real<f64x4<S>>>(
    difference: &Difference<S>,
    pair: &Pair,
    start: &WarmStart,
    stop: Stop,
    simplex: &mut Simplex,
    observer: &mut impl Observer,
) -> End {
    simplex.witness = None;
    let (mut searched, mut lower, mut upper) = (Vec3::X, f64::NEG_INFINITY, f64::INFINITY);
    let (mut direction, mut height) = if simplex.recall::<S, T>(difference.simd, pair, start).is_some() {
        (simplex.shape.direction(), simplex.shape.direction().dot(simplex.shape.apex()))
    } else {
        searched = first_direction(pair, start, stop.verdict);
        let (vertex, length) = (difference.lowest(searched), searched.length());
        observer.step(None, searched / length, vertex.point);
        let support = searched.dot(vertex.point);
        lower = support / length;
        if support > stop.beyond * length {
            return End { outcome: Outcome::Beyond, lower, normal: searched / length };
        }
        simplex.shape.restart(difference.simd, vertex.point);
        simplex.note(0, &vertex);
        if stop.verdict && encloses_origin_with(pair, vertex.point) {
            return End { outcome: Outcome::Meeting, lower, normal: searched / length };
        }
        (vertex.point, vertex.point.length_squared())
    };
    let mut outcome = Outcome::Stalled;
    for _ in 0..MOST_STEPS {
        let length = direction.length();
        if direction.length_squared() < SHORTEST_SQUARED || height <= stop.close * length {
            outcome = Outcome::Close;
            break;
        }
        let vertex = difference.lowest(direction);
        observer.step(Some(simplex), direction / length, vertex.point);
        let (support, per_length) = (direction.dot(vertex.point), 1.0 / length);
        let is_beyond = support > stop.beyond * length;
        if is_beyond || support >= height - stop.tolerance * length {
            let outcome = if is_beyond { Outcome::Beyond } else { Outcome::Converged };
            return End { outcome, lower: support * per_length, normal: direction * per_length };
        }
        (searched, lower) = (direction, max(lower, support * per_length));
        // A precise step can turn the direction by what matters and shorten it by less than a double shows.
        let repeats = || simplex.vertices().any(|old| old.point == vertex.point);
        let stalls = if T::PRECISE { repeats() } else { height * per_length >= upper };
        if stalls {
            break;
        }
        upper = height * per_length;
        let place = simplex.shape.push::<S, T>(difference.simd, vertex.point);
        simplex.note(place, &vertex);
        direction = simplex.shape.direction();
        height = direction.dot(vertex.point);
    }
    End { outcome, lower, normal: searched / searched.length() }
}
