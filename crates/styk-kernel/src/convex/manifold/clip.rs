//! Where a projected segment or point lies over another patch.

use super::patch::Patch;
use crate::math::{Vec2, Vec3, max, min};

/// How far two segments may stray from one line and still lie along each other, as a fraction of the
/// shorter one's length.
const ALONGSIDE: f64 = 1e-3;

/// Reports each end of the overlap with its heights on `window` and on `subject`, which is a segment or a point and
/// has no more corners than `window`. Points up to `slack` outside count as inside.
#[inline]
pub(super) fn overlap(
    [window, subject]: [&Patch; 2],
    slack: f64,
    radii: [f64; 2],
    mut report: impl FnMut(Vec2, [f64; 2]),
) {
    let Some((_, normal)) = window.face else {
        if let [from, to] = window.corners[..] {
            along_segment([from, to], &subject.corners, slack, radii, report);
        }
        return;
    };
    let ((turn, [low, high]), origin) = (window.turn_and_box(), window.corners[0]);
    let whole = [subject.corners[0], subject.corners[subject.corners.len() - 1]];
    let (mut ends, up) = (whole, normal.z.signum());
    let sides = window.sides().map(|(from, to)| (from.truncate(), (to - from).truncate().perp() * turn));
    // Sides with slack meet far beyond a sharp corner, and those of a sliver never do. The box closes them.
    let closing = [(low, Vec2::X), (low, Vec2::Y), (high, Vec2::NEG_X), (high, Vec2::NEG_Y)];
    for (from, inward) in sides.chain(closing) {
        let slack = slack * inward.abs().element_sum();
        let inside = |end: usize| (ends[end].truncate() - from).dot(inward);
        let (start, end) = (inside(0), inside(1));
        if max(start, end) < -slack {
            return;
        }
        if min(start, end) < -slack {
            let (kept, share) = (usize::from(end > start), start / (start - end));
            ends[1 - kept] =
                if max(start, end) > 0.0 { ends[0] + (ends[1] - ends[0]) * share } else { ends[kept] };
        }
    }
    let slope = normal.truncate() / -normal.z;
    for point in &ends[..1 + usize::from(ends[0] != ends[1])] {
        let lower = whole[usize::from(up * whole[1].z < up * whole[0].z)];
        let height = point.z - up * bulge(*point - lower, radii[1]);
        report(point.truncate(), [origin.z + slope.dot((*point - origin).truncate()), height]);
    }
}

/// How much farther than `radius` a capsule reaches along z from a point of its axis, which is at `offset` from the
/// end that reaches farthest. The ball that does so is `aside` towards that end.
#[inline]
fn bulge(offset: Vec3, radius: f64) -> f64 {
    let (run, rise) = (offset.truncate().length(), offset.z.abs());
    if radius == 0.0 || run == 0.0 {
        return 0.0;
    }
    let aside = min(run, radius * rise / offset.length());
    aside * rise / run + max(radius * radius - aside * aside, 0.0).sqrt() - radius
}

/// The ends of the stretch that a segment shares with another or with a point. Segments that cross
/// at an angle share none.
fn along_segment(
    window: [Vec3; 2],
    subject: &[Vec3],
    slack: f64,
    radii: [f64; 2],
    mut report: impl FnMut(Vec2, [f64; 2]),
) {
    let (origin, span) = (window[0], window[1] - window[0]);
    let length = span.truncate().length();
    let Some(along) = span.truncate().try_normalize() else { return };
    let place = |point: Vec3| (point - origin).truncate().dot(along);
    let (first, last) = (subject[0], subject[subject.len() - 1]);
    let (start, end) = (place(first), place(last));
    if max(start, end) < -slack || min(start, end) > length + slack {
        return;
    }
    // Round sides that are offset by x part by only x² / 2r.
    let error = ALONGSIDE * min(length, (end - start).abs());
    let both = radii[0] + radii[1];
    let stray = slack + error + (2.0 * both * error).sqrt();
    let meeting = if both > 0.0 { radii[0] / both } else { 0.5 };
    for place in [start, end].into_iter().take(subject.len()).map(|place| max(min(place, length), 0.0)) {
        let share = if start == end { 0.0 } else { ((place - start) / (end - start)).clamp(0.0, 1.0) };
        let (own, other) = (origin + span * (place / length), first + (last - first) * share);
        if along.perp_dot((other - own).truncate()).abs() <= stray {
            report(own.lerp(other, meeting).truncate(), [own.z, other.z]);
        }
    }
}
