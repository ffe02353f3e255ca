//! An upper bound on the support function of a convex shape, in constant time.
//!
//! A support function is convex and grows in proportion to the direction. So its values on a grid over the faces
//! of a cube, interpolated bilinearly, are never too low.

use glam::{DVec3, Vec3A};
use styk::{Pose, Shape};

/// Along each edge of the cube. It is even, so that the shape's own axes are on the grid.
const CELLS: usize = 12;
const POINTS: usize = CELLS + 1;
const COARSE_POINTS: usize = CELLS / 2 + 1;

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
        Self(on_grid(|direction| support(direction) as f32))
    }

    /// An upper bound on the support function along a direction, to within 16 ε of its length times the shape's radius.
    #[inline(always)]
    pub fn along(&self, direction: Vec3A) -> f32 {
        const HALF: f32 = 0.5 * CELLS as f32;
        let (face, [u, v], size) = on_cube(direction);
        let cell = |along: f32| {
            let steps = along / size * HALF + HALF;
            let cell = (steps as u8).min(CELLS as u8 - 1);
            (usize::from(cell), steps - f32::from(cell))
        };
        let (face, (row, down), (column, right)) = (&self.0[face], cell(u), cell(v));
        let in_row = |row: usize| face[row][column] * (1.0 - right) + face[row][column + 1] * right;
        size * (in_row(row) * (1.0 - down) + in_row(row + 1) * down)
    }
}

/// The support points of a convex shape, for a coarser grid of directions.
pub(crate) struct ExtremePoints([[[[f32; 3]; COARSE_POINTS]; COARSE_POINTS]; 6]);

impl ExtremePoints {
    /// They are given from `center`.
    pub fn new(convex: &Shape, center: DVec3) -> Option<Self> {
        let top = |direction| convex.at(Pose::IDENTITY).support_point(direction).map(DVec3::from);
        let any = top(DVec3::X).ok()?;
        Some(Self(on_grid(|direction| (top(direction).unwrap_or(any) - center).as_vec3().to_array())))
    }

    /// A point of the shape that is nearly the farthest along a direction.
    #[inline(always)]
    pub fn along(&self, direction: Vec3A) -> Vec3A {
        const HALF: f32 = 0.5 * (COARSE_POINTS - 1) as f32;
        let (face, [u, v], size) = on_cube(direction);
        let node =
            |along: f32| usize::from((along / size * HALF + (HALF + 0.5)) as u8).min(COARSE_POINTS - 1);
        self.0[face][node(u)][node(v)].into()
    }
}

/// A value for each of N × N directions on each face of the cube.
fn on_grid<T, const N: usize>(value: impl Fn(DVec3) -> T) -> [[[T; N]; N]; 6] {
    let steps: [f64; N] = std::array::from_fn(|step| 2.0 * step as f64 / (N - 1) as f64 - 1.0);
    std::array::from_fn(|face| {
        let [out, down, right] = [0, 1, 2].map(|turn| DVec3::AXES[(face + turn) % 3]);
        let out = if face < 3 { out } else { -out };
        steps.map(|row| steps.map(|column| value(out + down * row + right * column)))
    })
}

/// The face that a direction points at, its two coordinates along that face, and its size across it.
#[inline(always)]
fn on_cube(direction: Vec3A) -> (usize, [f32; 2], f32) {
    let ([x, y, z], size) = (direction.to_array(), direction.abs().max_element());
    let axis = usize::from(x.abs() != size) << usize::from(y.abs() != size);
    let turned = [x, y, z, x, y];
    (axis + 3 * usize::from(turned[axis] < 0.0), [turned[axis + 1], turned[axis + 2]], size)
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
