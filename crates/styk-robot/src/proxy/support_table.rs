//! An upper bound on the support function of a convex shape, in constant time.
//!
//! A support function is convex and grows in proportion to the direction. So its values on a grid over the faces
//! of a cube, interpolated bilinearly, are never too low.

use glam::{DVec3, Vec3A};
use styk::{Pose, Shape};

/// Along each edge of the cube. It is even, so that the shape's own axes are on the grid.
const CELLS: usize = 12;
const POINTS: usize = CELLS + 1;

pub(crate) struct SupportTable([[[f32; POINTS]; POINTS]; 6]);

impl SupportTable {
    /// The support function is taken about `center`.
    pub fn new(convex: &Shape, center: DVec3) -> Self {
        Self::of_function(|direction| {
            let top = convex.at(Pose::IDENTITY).support_point(direction);
            top.map_or(f64::INFINITY, |top| direction.dot(DVec3::from(top) - center))
        })
    }

    /// About the middle of the box.
    pub fn of_box(half: DVec3) -> Self {
        Self::of_function(|direction| direction.abs().dot(half))
    }

    fn of_function(support: impl Fn(DVec3) -> f64) -> Self {
        let steps: [f64; POINTS] = std::array::from_fn(|step| 2.0 * step as f64 / CELLS as f64 - 1.0);
        Self(std::array::from_fn(|face| {
            let [out, down, right] = [0, 1, 2].map(|turn| DVec3::AXES[(face + turn) % 3]);
            let out = if face < 3 { out } else { -out };
            steps.map(|row| steps.map(|column| support(out + down * row + right * column) as f32))
        }))
    }

    /// An upper bound on the support function along a unit direction, to within 16 ε of the shape's radius.
    #[inline(always)]
    pub fn along(&self, direction: Vec3A) -> f32 {
        const HALF: f32 = 0.5 * CELLS as f32;
        let ([x, y, z], size) = (direction.to_array(), direction.abs().max_element());
        let axis = usize::from(x.abs() != size) << usize::from(y.abs() != size);
        let turned = [x, y, z, x, y];
        let face = &self.0[axis + 3 * usize::from(turned[axis] < 0.0)];
        let cell = |along: f32| {
            let steps = along / size * HALF + HALF;
            let cell = (steps as u8).min(CELLS as u8 - 1);
            (usize::from(cell), steps - f32::from(cell))
        };
        let ((row, down), (column, right)) = (cell(turned[axis + 1]), cell(turned[axis + 2]));
        let in_row = |row: usize| face[row][column] * (1.0 - right) + face[row][column + 1] * right;
        size * (in_row(row) * (1.0 - down) + in_row(row + 1) * down)
    }
}

#[cfg(test)]
mod tests {
    use styk_oracle::Rng;

    use super::*;

    #[test]
    fn heights_are_never_too_low_and_not_much_too_high() {
        let rng = &mut Rng::new(2);
        for _ in 0..20 {
            let (points, center) = (rng.points::<3>(30, 1.0), DVec3::from(rng.point::<3>(0.2)));
            let support = SupportTable::new(&Shape::hull(points.clone()).unwrap(), center);
            let ties = [DVec3::NEG_Z, DVec3::ONE.normalize(), DVec3::new(0.0, -1.0, 1.0).normalize()];
            for direction in (0..500).map(|_| DVec3::from(rng.direction::<3>())).chain(ties) {
                let each = points.iter().map(|&point| direction.dot(DVec3::from(point) - center));
                let excess = f64::from(support.along(direction.as_vec3a())) - each.fold(f64::MIN, f64::max);
                assert!((-2e-6..0.15).contains(&excess), "{excess}");
            }
        }
    }
}
