//! Joins holes to a face's outline by bridges, after Eberly, "Triangulation by Ear Clipping".

use super::{Point, counter_clockwise_view, turn};
use crate::mesh::builder::fan;
use crate::{Cause, limits};

/// One outline that covers the face but not its holes, which may be wound either way.
pub(crate) fn join_holes(
    vertices: &[[f64; 3]],
    mut outline: Vec<u32>,
    mut holes: Vec<Vec<u32>>,
) -> Result<Vec<u32>, Cause> {
    if let Some(short) = holes.iter().chain([&outline]).find(|ring| ring.len() < 3) {
        return Err(Cause::TooFewCorners(short.len()));
    }
    let corners = outline.len() + holes.iter().map(Vec::len).sum::<usize>();
    limits::HOLE_WORK.check((holes.len() as u64).saturating_mul(corners as u64))?;
    let axes = counter_clockwise_view(vertices, &fan(&outline).collect::<Vec<_>>());
    let at = |corner: u32| axes.map(|axis| vertices[corner as usize][axis]);
    for hole in &mut holes {
        if doubled_area(hole, at) > 0.0 {
            hole.reverse();
        }
        let rightmost = (0..hole.len()).max_by(|&a, &b| at(hole[a])[0].total_cmp(&at(hole[b])[0]));
        hole.rotate_left(rightmost.unwrap_or(0));
    }
    // From right to left, so that no bridge crosses a hole that is still to come.
    holes.sort_by(|a, b| at(b[0])[0].total_cmp(&at(a[0])[0]));
    for hole in holes {
        let points: Vec<_> = outline.iter().map(|&corner| at(corner)).collect();
        let end = bridge_end(&points, at(hole[0]))
            .ok_or_else(|| Cause::invalid("a hole lies outside its polygon"))?;
        let way_back = [hole[0], outline[end]];
        outline.splice(end + 1..end + 1, hole.into_iter().chain(way_back));
    }
    Ok(outline)
}

fn doubled_area(ring: &[u32], at: impl Fn(u32) -> Point) -> f64 {
    let area = |[a, b, c]: [Point; 3]| (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    fan(ring).map(|triangle| area(triangle.map(&at))).sum()
}

/// A corner of the counter-clockwise outline that can be seen from `from`, to its right.
///
/// A ray to the right meets a side. That side's right end is in view unless other corners lie in the
/// triangle between it and the ray, and then the one at the least angle to the ray is.
fn bridge_end(outline: &[Point], from: Point) -> Option<usize> {
    let [low, high] = side_to_the_right(outline, from)?;
    let end = if low[1] == from[1] || (high[1] != from[1] && low[0] > high[0]) { low } else { high };
    let heights = from[1].min(end[1])..=from[1].max(end[1]);
    let candidates = (0..outline.len()).filter(|&corner| {
        let point = outline[corner];
        point[0] >= from[0]
            && heights.contains(&point[1])
            && turn(low, high, point).is_ge()
            && opens_towards(outline, corner, from)
    });
    let distance = |point: Point| (point[0] - from[0]).abs() + (point[1] - from[1]).abs();
    candidates.min_by(|&a, &b| {
        let (a, b) = (outline[a], outline[b]);
        let by_angle = if end[1] > from[1] { turn(from, b, a) } else { turn(from, a, b) };
        by_angle.then(distance(a).total_cmp(&distance(b)))
    })
}

fn side_to_the_right(outline: &[Point], from: Point) -> Option<[Point; 2]> {
    let sides = (0..outline.len()).map(|corner| [outline[corner], outline[(corner + 1) % outline.len()]]);
    let crossing = |[a, b]: [Point; 2]| a[0] + (from[1] - a[1]) / (b[1] - a[1]) * (b[0] - a[0]);
    sides
        .filter(|&[a, b]| a[1] < b[1] && (a[1]..=b[1]).contains(&from[1]) && turn(a, b, from).is_ge())
        .min_by(|&a, &b| crossing(a).total_cmp(&crossing(b)))
}

/// Whether the inside of the face at this corner is towards `point`. Bridges repeat their corners.
fn opens_towards(outline: &[Point], corner: usize, point: Point) -> bool {
    let [before, at, after] = [outline.len() - 1, 0, 1].map(|step| outline[(corner + step) % outline.len()]);
    let (first, second) = (turn(before, at, point).is_ge(), turn(at, after, point).is_ge());
    if turn(before, at, after).is_ge() { first && second } else { first || second }
}
