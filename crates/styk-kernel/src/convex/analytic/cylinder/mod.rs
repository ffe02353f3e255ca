//! A cylinder against another or a cuboid, as a search along its axis.
//!
//! The normal at any point of a cylinder's side or rim passes through its axis. So the best direction is along
//! the axis, or from one of the axis's points to the nearest of b, and Newton's method finds that point.

mod axis;
mod bound;

use std::hint::select_unpredictable;

use crate::convex::{Core, Gap, Pair};
use crate::math::simd::*;
use crate::math::{ABOVE_UNDERFLOW, Vec3, max, min};
use axis::Axis;
use bound::{SeparationBound, two_runs};

/// The tolerance must be this many times the rounding, which grows on the far parts of the axis.
const LEAST_TOLERANCE: f64 = 1e4;

/// The bounds of a depth are as wide as the tolerance, and more than this share of the scale saves nothing.
const MOST_TOLERANCE: f64 = 1e-5;

/// The first samples along the axis, which bracket the maxima of the separation, in units of the cylinder's
/// reach.
const FIRST_PLACES: [f64; 12] = [-1e4, -6.0, -2.4, -1.2, -0.6, -0.2, 0.2, 0.6, 1.2, 2.4, 6.0, 1e4];

const MOST_STEPS: usize = 16;

/// After a step of this share of the length at hand, the error is about its square.
const LAST_STEP: f64 = 1e-4;

/// Whether [`gap`] applies.
#[inline(always)]
pub fn applies(pair: &Pair) -> bool {
    use Core::{Cuboid, Cylinder, Point};
    matches!(
        (&pair.a.core, &pair.b.core),
        (Cylinder { .. }, Cylinder { .. } | Cuboid(_) | Point) | (Cuboid(_), Cylinder { .. })
    )
}

/// The gap between the cores, if it can be proven to within `tolerance`.
#[inline(never)]
pub fn gap(pair: &Pair, tolerance: f64) -> Option<Gap> {
    let tolerance = min(tolerance, MOST_TOLERANCE * pair.scale);
    if tolerance <= LEAST_TOLERANCE * pair.rounding {
        return None;
    }
    // A depth can be proven only up to the radius, so the axis is that of the wider cylinder.
    let radius = |core: &Core| if let Core::Cylinder { radius, .. } = *core { radius } else { -1.0 };
    let is_swapped = radius(&pair.b.core) > radius(&pair.a.core);
    vectorized!(simd => {
        let swapped = Pair { a: pair.b, b: pair.a, pose: pair.pose.inverse(), ..*pair };
        let gap = from_axis(simd, select_unpredictable(is_swapped, &swapped, pair), tolerance)?;
        Some(*select_unpredictable(is_swapped, &gap.moved(&pair.pose).flipped(), &gap))
    })
}

#[inline(always)]
fn from_axis<S: Simd>(simd: S, pair: &Pair, tolerance: f64) -> Option<Gap> {
    let (axis, radius, half_height) = (Axis::new(simd, pair, tolerance), pair.a.half.x, pair.a.half.z);
    let mut bound = SeparationBound { radius, half_height, range: [-1.0, 1.0] };

    let up = 1f64.copysign(pair.pose.translation.z);
    let lowest = pair.pose.apply(pair.b.core.support(simd, axis.along * -up).0);
    let (height, room) = (lowest.z * up - half_height, radius - lowest.truncate().length());
    let on_cap = Gap::new(height, pair.rounding, lowest.with_z(half_height * up), Vec3::Z * up);
    if min(room, half_height) >= max(-height, 0.0) {
        return Some(on_cap);
    }

    let found = match peak(&axis, &bound, pair) {
        Some(place) => Some(place).zip(at(&axis, pair, place, tolerance)),
        None => None,
    };
    let (place, gap) = match found {
        Some((_, gap)) if gap.lower >= 0.0 => return Some(gap),
        Some((place, gap)) if room <= 0.0 || gap.distance > height => (place, gap),
        _ if room > 0.0 => {
            // The lowest point is at least as deep along every direction within this angle of the axis.
            let per_squared = 1.0 / (height * height + room * room);
            let (cos, sin) =
                (max((height * height - room * room) * per_squared, 0.0), -2.0 * height * room * per_squared);
            bound.range[usize::from(up > 0.0)] = min(cos, 1.0) * up;
            ((half_height - radius * cos / sin) * up, on_cap)
        }
        _ => return None,
    };
    let (upper, length) = (gap.lower + 0.9 * tolerance, radius + max(place.abs() - half_height, 0.0));
    bound.is_below(&axis, place, length, upper - 0.1 * tolerance).then_some(Gap { upper, ..gap })
}

/// The place on the axis whose direction to b seems to part the cores most.
///
/// That direction leaves the cylinder's tube at the height `place + radius × rise`. At a peak, it does so at
/// the rim that it rises or falls towards, or else it is level.
#[inline(always)]
fn peak<S: Simd>(axis: &Axis<S>, bound: &SeparationBound, pair: &Pair) -> Option<f64> {
    let (simd, SeparationBound { radius, half_height, .. }) = (axis.simd, *bound);
    let middle = min(max(pair.pose.translation.z, -half_height), half_height);
    let [mut places, mut rises, mut distances] = [[0.0; FIRST_PLACES.len()]; 3];
    let mut past = 0;
    for first in (0..FIRST_PLACES.len()).step_by(4) {
        let own =
            f64x4::from_slice(simd, &FIRST_PLACES[first..first + 4]) * (radius + 0.5 * pair.b.reach) + middle;
        let samples = axis.sample(own);
        let rise = axis.rises(&samples);
        past |= LaneSet::of(is_past(own + rise * radius, rise, half_height)).0 << first;
        own.store_slice(&mut places[first..first + 4]);
        rise.store_slice(&mut rises[first..first + 4]);
        samples.distances.store_slice(&mut distances[first..first + 4]);
    }
    let brackets = !past & past >> 1;
    let mut index = brackets.trailing_zeros() as usize;
    if brackets == 0 {
        return None;
    } else if !brackets.is_power_of_two() {
        let mut bounds = [0.0; FIRST_PLACES.len() - 1];
        for first in [0, 4, FIRST_PLACES.len() - 5] {
            let found = bound.between(two_runs(simd, &places[first..]), two_runs(simd, &distances[first..]));
            found.store_slice(&mut bounds[first..first + 4]);
        }
        for other in index + 1..bounds.len() {
            index = select_unpredictable(
                (brackets >> other & 1 == 1) & (bounds[other] > bounds[index]),
                other,
                index,
            );
        }
    }

    let (mut low, mut high) = (places[index], places[index + 1]);
    let mut place = root([low, high], [rises[index], rises[index + 1]], radius, half_height);
    for _ in 0..MOST_STEPS {
        let is_inside = (place > low) & (place < high);
        place = select_unpredictable(is_inside, place, 0.5 * (low + high));
        let length = radius + max(place.abs() - half_height, 0.0);
        let own = f64x4::simd_from(simd, [0.0, 1e-6, 0.0, 1e-6]) * length + place;
        let rise = axis.rises(&axis.sample(own));
        let is_past = is_past(own + rise * radius, rise, half_height).test(0);
        (low, high) = (select_unpredictable(is_past, low, place), select_unpredictable(is_past, place, high));
        let next = root([own[0], own[1]], [rise[0], rise[1]], radius, half_height);
        if (next - place).abs() < LAST_STEP * length {
            return Some(next);
        }
        place = next;
    }
    None
}

/// Whether the separation falls as the place goes up the axis.
#[inline(always)]
fn is_past<S: Simd>(heights: f64x4<S>, rises: f64x4<S>, half_height: f64) -> impl SimdMask<S> {
    heights.simd_gt(f64x4::splat(rises.simd, half_height).copysign(rises))
}

/// Where the peak would be if the rise were linear through two places: the median of those where the
/// direction meets the lower rim, is level, and meets the upper rim.
#[inline(always)]
fn root([from, to]: [f64; 2], [at_from, at_to]: [f64; 2], radius: f64, half_height: f64) -> f64 {
    let (step, fall, height) = (to - from, at_from - at_to, from + radius * at_from);
    let level = step * at_from / max(fall, ABOVE_UNDERFLOW);
    let per_height = step / max(step - radius * fall, 1e-9 * step);
    from + min(max(level, (-half_height - height) * per_height), (half_height - height) * per_height)
}

/// The gap along the direction from a place to b, if the two cores have points that far apart along it.
#[inline(always)]
fn at<S: Simd>(axis: &Axis<S>, pair: &Pair, place: f64, tolerance: f64) -> Option<Gap> {
    let (radius, half_height) = (pair.a.half.x, pair.a.half.z);
    let samples = axis.sample(f64x4::splat(axis.simd, place));
    let outwards = Vec3::new(samples.outwards.x[0], samples.outwards.y[0], samples.outwards.z[0]);
    let (towards, reach) = (pair.pose.rotate(-outwards), samples.distances[0]);
    let (normal, radial) =
        (towards * towards.length_recip(), towards.with_z(0.0) * towards.truncate().length_recip());
    let point_b = Vec3::Z * place + normal * reach;
    let height = place + radius * towards.z * towards.truncate().length_recip();
    let point_a = (radial * radius).with_z(min(max(height, -half_height), half_height));
    let (offset, highest) = (point_b - point_a, point_a.with_z(half_height.copysign(normal.z)));
    let (distance, lower) = (offset.dot(normal), (point_b - highest).dot(normal));
    let stray = (offset - normal * distance).length();
    let error = pair.rounding * (1.0 + place.abs() / pair.scale);
    let is_proven =
        (reach > 2.0 * axis.margin) & (stray + (distance - lower) + 2.0 * error <= 0.2 * tolerance);
    is_proven.then_some(Gap {
        distance,
        lower: min(lower, distance) - error,
        upper: distance + stray + error,
        point_a,
        normal,
    })
}
