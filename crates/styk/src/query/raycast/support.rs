//! A ray against any convex shape, by its support function (van den Bergen, 2004).
//!
//! GJK finds a plane between the shape and a point of the ray. The ray cannot hit before it reaches
//! that plane, so the point moves there; if the ray leads away from the plane, it misses. This is
//! Newton's method on the distance, which is convex along the ray, so it never steps past the hit.

use super::line::{Entry, Line, MOST_STEPS};
use crate::convex::{Convex, Pair, WarmStart};
use crate::math::{Isometry, max, min};

/// Beside a curved shape, a distance is only refined to this share of the one before.
const REFINEMENT: f64 = 1e-3;

#[inline(never)]
pub(super) fn enter(convex: &Convex, line: &Line, planar: bool) -> Option<Entry> {
    let speed = line.direction.length();
    let (middle, radius) = (line.abreast_of(convex.center), convex.half.length() + convex.radius);
    if line.at(middle).distance(convex.center) > radius + line.rounding {
        return None;
    }
    let last = min(line.end, middle + (2.0 * radius + line.rounding) / speed);
    let mut entry =
        Entry { at: max(line.start, middle - 2.0 * radius / speed), normal: -line.direction / speed };
    let (point, mut warm) = (Convex::point(), WarmStart::default());
    let mut tolerance = if convex.is_curved() { REFINEMENT * radius } else { 0.0 };
    for _ in 0..MOST_STEPS {
        if entry.at > last {
            return None;
        }
        let pair =
            Pair::new(convex, &Isometry::IDENTITY, &point, &Isometry::shift(line.at(entry.at)), planar);
        let touching = max(line.rounding, pair.rounding);
        let Some((gap, normal)) = pair.parting_plane(touching, max(tolerance, touching), &mut warm) else {
            break;
        };
        if gap > touching {
            entry = entry.advanced(line, gap, normal)?;
            tolerance = min(tolerance, REFINEMENT * gap);
        } else if tolerance > touching {
            tolerance *= REFINEMENT;
        } else {
            break;
        }
    }
    Some(entry)
}
