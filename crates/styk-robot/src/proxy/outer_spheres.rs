//! Outer spheres: several spheres that together hold a convex polytope.

use glam::DVec3;
use styk::Shape;
use styk_kernel::math::{Sphere, farthest_from};

/// Spheres whose union holds the hull of the points, to within rounding: the cell with the largest sphere is cut
/// across its length until there are enough.
pub(super) fn fit<const N: usize>(points: Vec<DVec3>) -> [Sphere; N] {
    let mut cells = vec![(Sphere::around(&points), points)];
    while cells.len() < N {
        cells.sort_by(|a, b| b.0.radius.total_cmp(&a.0.radius));
        let Some(halves) = halved(&cells[0].1) else { break };
        cells.splice(..1, halves.map(|half| (Sphere::around(&half), half)));
    }
    std::array::from_fn(|at| cells[at % cells.len()].0)
}

/// Spheres round the eight cells of a box whose longest side is halved three times.
pub(super) fn of_box(middle: DVec3, mut half: DVec3) -> [Sphere; 8] {
    let shifts = [(); 3].map(|()| {
        let axis = half.max_position();
        half[axis] *= 0.5;
        DVec3::AXES[axis] * half[axis]
    });
    std::array::from_fn(|cell| {
        let shift = |cut: usize| if cell >> cut & 1 == 1 { shifts[cut] } else { -shifts[cut] };
        Sphere { center: middle + (shift(0) + shift(1) + shift(2)), radius: half.length() }
    })
}

fn halved(points: &[DVec3]) -> Option<[Vec<DVec3>; 2]> {
    let polytope = Shape::<3>::hull(points.iter().copied()).ok()?.polytope()?;
    let vertices = Vec::from_iter(polytope.vertices.into_iter().map(DVec3::from));
    let end = farthest_from(vertices[0], &vertices);
    let other_end = farthest_from(end, &vertices);
    let height = |point: DVec3| (point - end.midpoint(other_end)).dot(other_end - end);
    let around =
        |face: &Vec<u32>| Vec::from_iter(face.iter().zip(face.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]));
    let edges = polytope.faces.iter().flat_map(around).map(|ends| ends.map(|end| vertices[end as usize]));
    // Each edge is met in both directions. A segment has no faces, so its ends are added.
    let crossing = edges.chain([[end, other_end]]).filter(|&[a, b]| height(a) < 0.0 && height(b) > 0.0);
    let cut = Vec::from_iter(crossing.map(|[a, b]| a.lerp(b, height(a) / (height(a) - height(b)))));
    let half = |side: f64| {
        Vec::from_iter(vertices.iter().filter(|&&at| side * height(at) >= 0.0).chain(&cut).copied())
    };
    (!cut.is_empty()).then(|| [half(-1.0), half(1.0)])
}
