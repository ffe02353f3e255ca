//! Where two outlines lie over each other.
//!
//! Each corner of the overlap of two polygons is where a side of one starts to be inside the other, if both run
//! counter-clockwise. A segment is a polygon of two sides, so the same gives both ends of its part.

use super::outline::{Outline, in_use, on_plane};
use crate::math::simd::*;
use crate::math::{Triple, Vec2, Vec3, max, min};

/// How far two segments may stray from one line and still lie along each other, as a fraction of the
/// shorter one's length.
const ALONGSIDE: f64 = 1e-3;

/// Where four sides of `subject` start to be inside the polygon `window`, as by Liang and Barsky, and which of them ever are.
/// Points up to `slack` outside count as inside.
#[inline(always)]
pub(super) fn entries<S: Simd>(
    simd: S,
    (subject, block): (&Outline, usize),
    window: &Outline,
    slack: f64,
) -> (Triple<f64x4<S>>, mask64x4<S>) {
    let ends = [&subject.sides[block].before, &subject.sides[block].corners];
    let turned = usize::from(subject.is_clockwise);
    let (from, to) = (ends[turned].load(simd), ends[1 - turned].load(simd));
    let (mut enter, mut leave) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0));
    let mut outside = !in_use(simd, 4 * block, subject.len);
    // A side of no length has everything inside.
    for sides in &window.sides {
        for lane in 0..4 {
            let (start, inward) = (sides.corners.get(lane), sides.inward.get(lane));
            let at_from = (from.x - start.x) * inward.x + (from.y - start.y) * inward.y;
            let at_to = (to.x - start.x) * inward.x + (to.y - start.y) * inward.y;
            let edge = -slack * inward.z;
            let (starts_out, ends_out) = (at_from.simd_lt(edge), at_to.simd_lt(edge));
            let share = ends_out.select(at_from - edge, at_from) / (at_from - at_to);
            enter = starts_out.select(enter.max(share), enter);
            leave = ends_out.select(leave.min(share), leave);
            outside |= starts_out & ends_out;
        }
    }
    let enter = outside.select(f64x4::splat(simd, 0.0), enter.min(1.0));
    let points = from + (to - from) * enter;
    // Sides with slack meet far beyond a sharp corner, and those of a sliver never do. The box closes them.
    let (below, above) = (window.low - 2.0 * slack, window.high + 2.0 * slack);
    let is_in_box = points.x.simd_ge(below.x)
        & points.y.simd_ge(below.y)
        & points.x.simd_le(above.x)
        & points.y.simd_le(above.y);
    (points, !outside & enter.simd_le(leave) & is_in_box)
}

/// The heights of the two cores over such points: the subject's, and the window's.
#[inline(always)]
pub(super) fn heights<S: Simd>(
    points: Triple<f64x4<S>>,
    subject: &Outline,
    (window, normal): (&Outline, Vec3),
) -> [f64x4<S>; 2] {
    let on_window = Triple { z: on_plane(normal, window.corner(0), points), ..points };
    [subject.exact_heights(points), window.exact_heights(on_window)]
}

/// The ends of the stretch that a segment shares with another or with a point, with their heights on both.
/// Segments that cross at an angle share none.
#[inline(always)]
pub(super) fn along_segment(
    [window, [first, last]]: [[Vec3; 2]; 2],
    slack: f64,
    radii: [f64; 2],
) -> [Option<(Vec2, [f64; 2])>; 2] {
    let (origin, span) = (window[0], window[1] - window[0]);
    let length = span.truncate().length();
    let Some(along) = span.truncate().try_normalize() else { return [None; 2] };
    let place = |point: Vec3| (point - origin).truncate().dot(along);
    let (start, end) = (place(first), place(last));
    if max(start, end) < -slack || min(start, end) > length + slack {
        return [None; 2];
    }
    // Round sides that are offset by x part by only x² / 2r.
    let error = ALONGSIDE * min(length, (end - start).abs());
    let both = radii[0] + radii[1];
    let stray = slack + error + (2.0 * both * error).sqrt();
    let meeting = if both > 0.0 { radii[0] / both } else { 0.5 };
    let at = |place: f64| {
        let place = max(min(place, length), 0.0);
        let share = if start == end { 0.0 } else { max(min((place - start) / (end - start), 1.0), 0.0) };
        let (own, other) = (origin + span * (place / length), first + (last - first) * share);
        (along.perp_dot((other - own).truncate()).abs() <= stray)
            .then_some((own.lerp(other, meeting).truncate(), [own.z, other.z]))
    };
    [at(start), if first == last { None } else { at(end) }]
}
