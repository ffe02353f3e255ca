//! The curve along which two surfaces cross, for drawing.

use glam::DVec3;

use crate::html::viewer::Actor;

pub type Segment = [[f64; 3]; 2];

type Triangle = [DVec3; 3];

/// One segment for each pair of triangles that cross. Faces within `touch` of one plane give none.
pub fn crossing_curve([a, b]: [&Actor; 2], touch: f64) -> Vec<Segment> {
    let triangle = |part: &Actor, number: u32| {
        let corners = part.mesh.triangles()[number as usize];
        corners.map(|corner| DVec3::from(part.pose.transform(part.mesh.vertices()[corner as usize])))
    };
    let pairs = styk::crossing_pairs(a.mesh.at(a.pose), b.mesh.at(b.pose));
    pairs.into_iter().filter_map(|[i, j]| crossing(triangle(a, i), triangle(b, j), touch)).collect()
}

/// Each triangle meets the other's plane in a piece of one line. This is what the pieces share.
fn crossing(a: Triangle, b: Triangle, touch: f64) -> Option<Segment> {
    let normal = |[p, q, r]: Triangle| (q - p).cross(r - p).try_normalize();
    let (normal_a, normal_b) = (normal(a)?, normal(b)?);
    let direction = normal_a.cross(normal_b).try_normalize()?;
    let along = |point: &DVec3| (*point - a[0]).dot(direction);
    let order = |p: &DVec3, q: &DVec3| along(p).total_cmp(&along(q));
    let piece = |triangle, origin, normal| {
        let points = section(triangle, origin, normal, touch)?;
        Some([points.clone().min_by(order)?, points.max_by(order)?])
    };
    let (of_a, of_b) = (piece(a, b[0], normal_b)?, piece(b, a[0], normal_a)?);
    let (start, end) = (std::cmp::max_by(of_a[0], of_b[0], order), std::cmp::min_by(of_a[1], of_b[1], order));
    (along(&start) < along(&end)).then(|| [start.into(), end.into()])
}

/// Where the sides of a triangle meet a plane, unless it lies in the plane.
fn section(
    corners: Triangle,
    origin: DVec3,
    normal: DVec3,
    touch: f64,
) -> Option<impl Iterator<Item = DVec3> + Clone> {
    let heights = corners.map(|corner| (corner - origin).dot(normal));
    let heights = heights.map(|height| if height.abs() <= touch { 0.0 } else { height });
    let on_side = move |(from, to): (usize, usize)| match (heights[from], heights[to]) {
        (0.0, _) => Some(corners[from]),
        (start, end) => (start * end < 0.0).then(|| corners[from].lerp(corners[to], start / (start - end))),
    };
    (heights != [0.0; 3]).then(|| [(0, 1), (1, 2), (2, 0)].into_iter().filter_map(on_side))
}
