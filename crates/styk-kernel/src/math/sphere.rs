//! Bounding spheres.

use super::{Aabb, Vec3};

/// The smallest sphere is approximated to within about 1/√ of this many steps.
const STEPS: usize = 128;

#[derive(Clone, Copy, Debug, Default)]
pub struct Sphere {
    pub center: Vec3,
    pub radius: f64,
}

impl Sphere {
    /// Nearly the smallest sphere that holds the points, to within rounding (Bădoiu and Clarkson, 2003): the
    /// centre takes ever shorter steps towards the farthest point.
    pub fn around(points: &[Vec3]) -> Self {
        let mut center = Aabb::of(points.iter().copied()).center();
        let mut best = Self { center, radius: f64::INFINITY };
        for step in 0..STEPS {
            let farthest = farthest_from(center, points);
            if farthest.distance(center) < best.radius {
                best = Self { center, radius: farthest.distance(center) };
            }
            center += (farthest - center) / (step + 8) as f64;
        }
        best
    }
}

/// The first of the points that are farthest from `from`.
pub fn farthest_from(from: Vec3, points: &[Vec3]) -> Vec3 {
    let farther = |best: (f64, Vec3), &at: &Vec3| {
        if at.distance_squared(from) > best.0 { (at.distance_squared(from), at) } else { best }
    };
    points.iter().fold((-1.0, from), farther).1
}
