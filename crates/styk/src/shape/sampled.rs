//! Shapes made of many samples: height fields, point clouds and voxel sets.

use std::sync::Arc;

use super::compound::Members;
use super::{Compound, Geometry, Mesh, Shape};
use crate::bvh::MAX_ITEMS;
use crate::convex::{Convex, Core};
use crate::error::{self, Result, check_count, check_length, check_number};
use crate::math::{Vec3, check_lengths, check_point};
use crate::mesh::MAX_TRIANGLES;

impl Shape<3> {
    /// The surface through a grid of heights, given row by row, with at least two rows and two `columns`.
    ///
    /// Columns advance along x and rows along y, `spacing` apart, and the grid is centred on the z axis.
    /// It is a mesh: the cell in row `r` and column `c` holds triangle `2 × (r × (columns − 1) + c)` and
    /// the next, which share the diagonal that rises in both x and y.
    pub fn height_field(heights: &[f64], columns: usize, spacing: impl Into<[f64; 2]>) -> Result<Self> {
        check_count("columns", columns, 2, usize::MAX)?;
        let (rows, spacing) = (heights.len() / columns, check_lengths("spacing", spacing.into())?);
        check_count("rows", rows, 2, usize::MAX)?;
        if rows * columns != heights.len() {
            return Err(error::wrong_shape("a height field", "rows of equal length"));
        }
        check_count("triangles", 2 * (rows - 1) * (columns - 1), 1, MAX_TRIANGLES)?;
        let centred = |index: usize, count: usize| index as f64 - 0.5 * (count - 1) as f64;
        let vertex = |(at, &height): (usize, &f64)| {
            let (x, y) =
                (centred(at % columns, columns) * spacing.x, centred(at / columns, rows) * spacing.y);
            Ok([x, y, check_number(("height", at), height)?])
        };
        let vertices = heights.iter().enumerate().map(vertex).collect::<Result<_>>()?;
        let (rows, width) = (rows as u32, columns as u32);
        let cells = (0..(rows - 1) * width).filter(|at| at % width != width - 1);
        let triangles = cells.flat_map(|at| [[at, at + 1, at + width + 1], [at, at + width + 1, at + width]]);
        Ok(Mesh::new(vertices, triangles.collect())?.hollow().into())
    }

    /// A ball of one radius, which may be 0, on each point. Answers number the points from 0, as parts.
    ///
    /// ```
    /// use styk::Shape;
    ///
    /// let cloud = Shape::point_cloud([[0.0, 0.0, 5.0], [3.0, 0.0, 0.0]], 0.5)?;
    /// let nearest = styk::project(&cloud, [0.0; 3])?;
    /// assert_eq!((nearest.distance, nearest.part), (2.5, Some(1)));
    /// # Ok::<(), styk::Error>(())
    /// ```
    pub fn point_cloud(points: impl IntoIterator<Item = impl Into<[f64; 3]>>, radius: f64) -> Result<Self> {
        let ball = Convex::new(Core::Point).grown(check_length("radius", radius)?);
        copies(ball, "point", points.into_iter().map(Into::into))
    }

    /// Solid cubes of side `size`. The cell `[i, j, k]` reaches from `size` times those numbers to `size`
    /// times the next. Answers number the cells from 0, as parts.
    pub fn voxels(cells: impl IntoIterator<Item = impl Into<[i32; 3]>>, size: f64) -> Result<Self> {
        let cube = Convex::cuboid(Vec3::splat(0.5 * check_length("size", size)?));
        let center = |cell: [i32; 3]| cell.map(|index| (f64::from(index) + 0.5) * size);
        copies(cube, "cell", cells.into_iter().map(|cell| center(cell.into())))
    }

    /// The points and the radius that were given to [`Self::point_cloud`]. `None` for any other shape.
    pub fn cloud_points(&self) -> Option<(impl Iterator<Item = [f64; 3]>, f64)> {
        let (ball, places) = self.as_copies().filter(|(shape, _)| matches!(shape.core, Core::Point))?;
        Some((places.iter().map(Vec3::to_array), ball.radius))
    }

    /// The cells and the size that were given to [`Self::voxels`]. `None` for any other shape, and for cells
    /// of no size.
    pub fn voxel_cells(&self) -> Option<(impl Iterator<Item = [i32; 3]>, f64)> {
        let (cube, places) = self.as_copies().filter(|(shape, _)| shape.half.x.is_normal())?;
        let size = 2.0 * cube.half.x;
        Some((places.iter().map(move |&center| (center / size).to_array().map(|at| at.floor() as i32)), size))
    }

    fn as_copies(&self) -> Option<(&Convex, &[Vec3])> {
        let Geometry::Compound(compound) = &self.0 else { return None };
        if let Members::Copies(shape, places) = &compound.parts { Some((shape, places)) } else { None }
    }
}

fn copies(shape: Convex, name: &'static str, places: impl Iterator<Item = [f64; 3]>) -> Result<Shape<3>> {
    check_count("parts", places.size_hint().0, 0, MAX_ITEMS)?;
    let checked = places.take(MAX_ITEMS + 1).enumerate().map(|(at, place)| check_point((name, at), place));
    Ok(Shape(Geometry::Compound(Arc::new(Compound::of_copies(shape, checked.collect::<Result<_>>()?)?))))
}
