//! Where two projected patches lie over each other.

use super::patch::Patch;
use crate::math::{Aabb, Vec2, Vec3, max, min};

/// How far two segments may stray from one line and still lie along each other, as a fraction of the
/// shorter one's length.
const ALONGSIDE: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Clipper {
    polygon: Vec<Vec3>,
    spare: Vec<Vec3>,
}

impl Clipper {
    /// Reports each corner of the overlap with its heights on `window` and on `subject`, which has no
    /// more corners than `window`. Points up to `slack` outside count as inside.
    #[inline]
    pub fn overlap(
        &mut self,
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
        self.polygon.clone_from(&subject.corners);
        let origin = window.corners[0];
        let turn: f64 = window.sides().map(|(from, to)| (from - origin).cross(to - origin).z).sum();
        for (from, to) in window.sides() {
            let inward = (to - from).truncate().perp() * 1f64.copysign(turn);
            let slack = slack * inward.abs().element_sum();
            self.cut(|point| (point - from).truncate().dot(inward), slack);
        }
        self.confine(&window.corners, 2.0 * slack);
        let slope = normal.truncate() / -normal.z;
        for point in &self.polygon {
            report(point.truncate(), [origin.z + slope.dot((point - origin).truncate()), point.z]);
        }
    }

    /// Sides with slack meet far beyond a sharp corner, and those of a sliver never do. The corners'
    /// box closes them.
    #[inline]
    fn confine(&mut self, corners: &[Vec3], slack: f64) {
        let (Aabb { low, high }, own) =
            (Aabb::of(corners.iter().copied()), Aabb::of(self.polygon.iter().copied()));
        if (low - own.low).max(own.high - high).truncate().max_element() > slack {
            for axis in 0..2 {
                self.cut(|point| point[axis] - low[axis], slack);
                self.cut(|point| high[axis] - point[axis], slack);
            }
        }
    }

    /// One step of Sutherland and Hodgman (1974). A segment is not closed into a loop.
    #[inline]
    fn cut(&mut self, inside: impl Fn(Vec3) -> f64, slack: f64) {
        if self.polygon.iter().fold(0.0, |least, &point| min(least, inside(point))) >= -slack {
            return;
        }
        self.spare.clear();
        let mut from = self.polygon[if self.polygon.len() > 2 { self.polygon.len() - 1 } else { 0 }];
        let mut before = inside(from);
        for &to in &self.polygon {
            let after = inside(to);
            if min(before, after) < -slack && max(before, after) > 0.0 {
                self.spare.push(from + (to - from) * (before / (before - after)));
            }
            if after >= -slack {
                self.spare.push(to);
            }
            (from, before) = (to, after);
        }
        std::mem::swap(&mut self.polygon, &mut self.spare);
    }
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
