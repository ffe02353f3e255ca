//! The barycentric coordinates of the point of a well-shaped simplex that is closest to another, in plain doubles
//! (Ericson, "Real-Time Collision Detection", 2005, section 5.1).
//!
//! Each gives `None` where cancellation could cost more than a few digits.

use crate::math::{Vec3, max, min};

/// The least squared sine of a corner's angle, and the least squared ratio of the size to the point's distance.
const WELL_SHAPED: f64 = 1e-3;

/// Within this, sixth powers of a length stay in range.
const LEAST_SQUARED: f64 = 1e-80;

#[inline(always)]
pub(super) fn on_segment(point: Vec3, [a, b]: [Vec3; 2]) -> Option<[f64; 2]> {
    let squared = a.distance_squared(b);
    let fraction = min(max((b - a).dot(point - a) / squared, 0.0), 1.0);
    (squared > LEAST_SQUARED).then_some([1.0 - fraction, fraction])
}

#[inline(always)]
pub(super) fn on_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> Option<[f64; 3]> {
    let (e, f, offset) = (b - a, c - a, point - a);
    let (ee, ef, ff, x, y) = (e.dot(e), e.dot(f), f.dot(f), e.dot(offset), f.dot(offset));
    let (area, size) = (ee * ff - ef * ef, max(ee, ff));
    if !(area > WELL_SHAPED * size * size && size > max(WELL_SHAPED * offset.dot(offset), LEAST_SQUARED)) {
        return None;
    }
    // The weights of b and c in the plane, and how far the point is along bc from each end.
    let (v, w) = (x * ff - y * ef, y * ee - x * ef);
    let (from_b, from_c) = ((y - ef) - (x - ee), (x - ef) - (y - ff));
    Some(if x <= 0.0 && y <= 0.0 {
        [1.0, 0.0, 0.0]
    } else if x >= ee && from_b <= 0.0 {
        [0.0, 1.0, 0.0]
    } else if y >= ff && from_c <= 0.0 {
        [0.0, 0.0, 1.0]
    } else if w <= 0.0 && x > 0.0 && x < ee {
        [1.0 - x / ee, x / ee, 0.0]
    } else if v <= 0.0 && y > 0.0 && y < ff {
        [1.0 - y / ff, 0.0, y / ff]
    } else if v + w >= area && from_b > 0.0 && from_c > 0.0 {
        [0.0, from_c / (from_b + from_c), from_b / (from_b + from_c)]
    } else if v > 0.0 && w > 0.0 && v + w < area {
        [(area - (v + w)) / area, v / area, w / area]
    } else {
        return None;
    })
}

/// The closest point of a face that has the point before it is that of the whole if the fourth corner lies no nearer.
#[inline(always)]
pub(super) fn on_tetrahedron(point: Vec3, corners @ [a, b, c, d]: [Vec3; 4]) -> Option<[f64; 4]> {
    let (e, f, g, offset) = (b - a, c - a, d - a, point - a);
    let (volume, size) = (e.dot(f.cross(g)), max(max(e.dot(e), f.dot(f)), g.dot(g)));
    if !(volume * volume > WELL_SHAPED * size * size * size && size > LEAST_SQUARED) {
        return None;
    }
    let (u, v, w) =
        (offset.dot(f.cross(g)) / volume, offset.dot(g.cross(e)) / volume, offset.dot(e.cross(f)) / volume);
    let inside = [1.0 - (u + v + w), u, v, w];
    let mut before = (0..4).fold(0_u32, |before, corner| before | u32::from(inside[corner] <= 0.0) << corner);
    if before == 0 {
        return inside.iter().all(|&weight| weight > 1e-12).then_some(inside);
    }
    while before != 0 {
        let opposite = before.trailing_zeros() as usize % 4;
        let [i, j, k] = [(opposite + 1) % 4, (opposite + 2) % 4, (opposite + 3) % 4];
        let (face, mut weights) = ([corners[i], corners[j], corners[k]], [0.0; 4]);
        let own = on_triangle(point, face)?;
        [weights[i], weights[j], weights[k]] = own;
        before &= before - 1;
        let closest = (face[1] - face[0]) * own[1] + (face[2] - face[0]) * own[2];
        if (corners[opposite] - face[0] - closest).dot(point - face[0] - closest) <= 0.0 {
            return Some(weights);
        }
    }
    None
}
