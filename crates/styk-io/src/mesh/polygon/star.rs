//! Finds a point from which all of an outline is in view.

use super::{Point, turn};

/// The kernel, which sees every side, has more corners only if it is round. Its middle is then clear already.
const MOST_KERNEL_CORNERS: usize = 64;

/// Sides cut the kernel down in passes of about this many, each from all round the outline.
const SIDES_PER_PASS: usize = 16;

/// A point that the counter-clockwise outline goes round once, always forward. It is guessed in rounded
/// arithmetic and then proved, so one may be missed.
pub(super) fn centre(outline: &[Point]) -> Option<Point> {
    let side = |at: usize| [outline[at], outline[(at + 1) % outline.len()]];
    let sides = || (0..outline.len()).map(side);
    let ends =
        |pick: fn(f64, f64) -> f64| outline.iter().fold(outline[0], |a, b| [0, 1].map(|i| pick(a[i], b[i])));
    let (min, max) = (ends(f64::min), ends(f64::max));
    let (mut kernel, mut clipped) = (vec![min, [max[0], min[1]], max, [min[0], max[1]]], Vec::new());
    let passes = (outline.len() / SIDES_PER_PASS) | 1;
    for at in (0..passes).flat_map(|pass| (pass..outline.len()).step_by(passes)) {
        keep_left(&kernel, side(at), &mut clipped);
        std::mem::swap(&mut kernel, &mut clipped);
        if !(3..=MOST_KERNEL_CORNERS).contains(&kernel.len()) {
            break;
        }
    }
    let centre = [0, 1].map(|i| kernel.iter().map(|corner| corner[i]).sum::<f64>() / kernel.len() as f64);
    let rounds = sides().filter(|[a, b]| a[1] < centre[1] && centre[1] <= b[1]).count();
    (rounds == 1 && sides().all(|[a, b]| turn(a, b, centre).is_gt())).then_some(centre)
}

/// What a convex polygon has to the left of a line.
fn keep_left(polygon: &[Point], [a, b]: [Point; 2], kept: &mut Vec<Point>) {
    let height = |p: Point| (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0]);
    kept.clear();
    for (&p, &q) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let (from, to) = (height(p), height(q));
        kept.extend((from > 0.0).then_some(p));
        if (from > 0.0) != (to > 0.0) {
            kept.push([0, 1].map(|i| p[i] + from / (from - to) * (q[i] - p[i])));
        }
    }
}
