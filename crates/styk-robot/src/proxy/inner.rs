//! Inner approximations: hulls, boxes and spheres that are proven to lie in a shape. Whatever meets one meets the
//! shape.

use glam::DVec3;
use styk::{Mesh, Pose, Shape};

use styk_kernel::math::Sphere;

use super::{Extent, corners};

/// A mesh with more triangles gets no inner hull, since the proof would take long.
const MOST_TRIANGLES: usize = 20_000;

/// The factors by which a hull or a box is shrunk in turn, until it fits inside.
const SCALES: [f64; 5] = [0.995, 0.97, 0.9, 0.7, 0.5];

/// The centres of inner spheres are chosen from a grid with this many points along each side of the box.
const GRID: u8 = 5;

/// As a share of the box, far more than the error of a distance to a triangle.
const ERROR: f64 = 1e-9;

/// A convex set that meets no triangle of a closed solid, and has one point inside it, is wholly inside.
pub(super) fn hull_in(mesh: &Mesh, hull: &[DVec3]) -> Option<Shape> {
    let center = hull.iter().sum::<DVec3>() / hull.len() as f64;
    if !is_plain_solid(mesh) || styk::contains(mesh, center) != Ok(true) {
        return None;
    }
    let shrunk = |scale: f64| Shape::hull(hull.iter().map(|&point| center.lerp(point, scale))).ok();
    SCALES.into_iter().filter_map(shrunk).find(|inner_hull| styk::crossing_pairs(mesh, inner_hull).is_empty())
}

fn is_plain_solid(mesh: &Mesh) -> bool {
    mesh.is_solid() && mesh.triangles().len() <= MOST_TRIANGLES && mesh.report().closed
}

/// A factor that shrinks the box until it lies in the convex shape, and the distance by which it may still stick
/// out.
pub(super) fn box_in(convex: &Shape, Extent { middle, half, .. }: Extent) -> Option<(f64, f64)> {
    let allowed = ERROR * (half.length() + middle.length());
    let is_held = |corner| bound_from(convex, corner).is_some_and(|(distance, _)| distance <= allowed);
    let mut scales = [1.0].into_iter().chain(SCALES);
    scales.find(|&scale| corners(middle, half * scale).all(is_held)).map(|scale| (scale, allowed))
}

/// Spheres inside the shape, chosen greedily to come near the parts of the surface that the earlier ones are far
/// from. Those that are not found have a radius of minus infinity.
pub(super) fn spheres<const N: usize>(shape: &Shape, is_convex: bool, extent: Extent) -> [Sphere; N] {
    let Extent { middle, half, sphere } = extent;
    let look = |point: DVec3| match shape.as_mesh() {
        _ if is_convex => bound_from(shape, point),
        Some(mesh) if is_plain_solid(mesh) => {
            let found = styk::project(mesh, point).ok()?;
            Some((found.distance + ERROR * (half.length() + middle.length()), found.point.into()))
        }
        _ => None,
    };
    let (mut candidates, mut gaps) = (Vec::new(), Vec::new());
    for number in 0..GRID.pow(3) {
        let steps = DVec3::from([1, GRID, GRID * GRID].map(|stride| f64::from(number / stride % GRID)));
        let center = middle + half * ((2.0 * steps + 1.0) / f64::from(GRID) - 1.0);
        let Some((distance, closest)) = look(center) else { continue };
        candidates.extend((distance < 0.0).then_some(Sphere { center, radius: -distance }));
        gaps.push((closest, 2.0 * sphere.radius));
    }
    std::array::from_fn(|_| {
        let left = |sphere: &Sphere, &(closest, gap): &(DVec3, f64)| {
            gap.min(closest.distance(sphere.center) - sphere.radius)
        };
        let cost =
            |sphere: &Sphere| gaps.iter().map(|gap| left(sphere, gap) * left(sphere, gap)).sum::<f64>();
        let best = candidates.iter().map(|sphere| (cost(sphere), *sphere)).min_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, best)) = best else { return Sphere { center: middle, radius: f64::NEG_INFINITY } };
        gaps.iter_mut().for_each(|gap| gap.1 = left(&best, gap));
        best
    })
}

/// An upper bound on the signed distance from a convex shape to a point, and the nearest point of its surface.
fn bound_from(convex: &Shape, point: DVec3) -> Option<(f64, DVec3)> {
    let gap = styk::distance(convex.at(Pose::IDENTITY), Shape::point().at(Pose::at(point).ok()?));
    Some((gap.upper, gap.point_a.into()))
}
