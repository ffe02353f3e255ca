//! Height fields: ground under a grid of heights.
//!
//! Inside this module a *place* has a column's coordinate as x, a row's as y and the height as z, whichever axis is up.

mod march;
mod parts;
mod pyramid;
mod way_out;

use std::fmt;

use crate::choice;
use crate::error::{self, Result, check_count, check_length, check_number};
use crate::math::{Stamp, Vec2, Vec3, check_lengths, check_point};
use crate::mesh::MAX_TRIANGLES;
use pyramid::Pyramid;

choice! {
    /// The axis along which a [`HeightField`]'s heights go. Columns advance along x, and rows along the third axis.
    Up {
        /// As in robotics and CAD.
        #[default]
        Z = "z",
        /// As in most games.
        Y = "y",
    }
}

/// Ground that is solid from a surface down to a [depth](Self::with_depth), and can be edited in place.
///
/// The surface goes through a grid of heights that is centred on the up axis. Answers number its triangles, as parts:
/// the cell in row `r` and column `c` holds triangle `2 × (r × (columns − 1) + c)` and the next, which share the
/// diagonal along which both row and column rise.
///
/// ```
/// use styk::{HeightField, Shape, Up};
///
/// let mut ground = Shape::from(HeightField::new(&[0.0; 9], 3, [5.0, 5.0])?.with_up(Up::Y));
/// assert!(styk::contains(&ground, [-1.0, -2.0, -1.0])?);
/// ground.as_height_field_mut().expect("it is one").set_hole(0, 0, true)?;
/// assert!(!styk::contains(&ground, [-1.0, -2.0, -1.0])?);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "terrain", alias = "heightfield", alias = "height map")]
pub struct HeightField {
    heights: Vec<f64>,
    /// How many cells a row has, and a column.
    cells: [usize; 2],
    spacing: Vec2,
    depth: f64,
    up: Up,
    /// A bit for each cell, once there has been a hole.
    holes: Vec<u64>,
    pyramid: Pyramid,
    /// Each edit is hashed into it.
    pub(crate) stamp: Stamp,
}

impl HeightField {
    /// Takes the heights row by row, with at least two rows and two `columns`, and the `spacing` of the columns and of
    /// the rows. The up axis is z, and the depth is the longest side of the surface's box.
    pub fn new(heights: &[f64], columns: usize, spacing: impl Into<[f64; 2]>) -> Result<Self> {
        check_count("columns", columns, 2, usize::MAX)?;
        let (rows, spacing) = (heights.len() / columns, check_lengths("spacing", spacing.into())?.truncate());
        check_count("rows", rows, 2, usize::MAX)?;
        if rows * columns != heights.len() {
            return Err(error::wrong_shape("a height field", "rows of equal length"));
        }
        let cells = [columns - 1, rows - 1];
        check_count("triangles", 2 * cells[0] * cells[1], 1, MAX_TRIANGLES)?;
        let sides = Vec2::from(cells.map(|count| count as f64)) * spacing;
        check_point("the grid's corner", (0.5 * sides).to_array())?;
        heights
            .iter()
            .enumerate()
            .try_for_each(|(at, &height)| check_number(("height", at), height).map(drop))?;
        let (heights, pyramid, stamp) = (heights.to_vec(), Pyramid::default(), Stamp::default());
        let mut field =
            Self { heights, cells, spacing, depth: 0.0, up: Up::Z, holes: Vec::new(), pyramid, stamp };
        field.build_pyramid();
        let all = field.pyramid.root();
        field.depth = sides.max_element().max(all.high - all.low).min(crate::math::MAX_COORDINATE);
        Ok(field)
    }

    /// The same heights along another axis.
    #[must_use]
    pub fn with_up(self, up: Up) -> Self {
        Self { up, stamp: Stamp::default(), ..self }
    }

    /// Makes the ground end this far below each point of the surface, as over a cave. With 0 it is the surface alone.
    pub fn with_depth(self, depth: f64) -> Result<Self> {
        Ok(Self { depth: check_length("depth", depth)?, stamp: Stamp::default(), ..self })
    }

    /// Changes one height, in a time that grows with the logarithm of the grid's side.
    pub fn set_height(&mut self, row: usize, column: usize, height: f64) -> Result<()> {
        let at = index("height", [column, row], [self.columns(), self.rows()])?;
        self.heights[at] = check_number(("height", at), height)?;
        self.stamp = self.stamp.with(at as f64, height);
        let last = [column.min(self.cells[0] - 1), row.min(self.cells[1] - 1)];
        self.refit([column.saturating_sub(1), row.saturating_sub(1)], last);
        Ok(())
    }

    /// Takes out all the ground of the cell between this row and column and the next, or puts it back.
    pub fn set_hole(&mut self, row: usize, column: usize, is_hole: bool) -> Result<()> {
        let at = index("cell", [column, row], self.cells)?;
        self.holes.resize((self.cells[0] * self.cells[1]).div_ceil(64), 0);
        self.holes[at / 64] = self.holes[at / 64] & !(1 << (at % 64)) | u64::from(is_hole) << (at % 64);
        self.stamp = self.stamp.with(-1.0 - at as f64, u8::from(is_hole).into());
        self.refit([column, row], [column, row]);
        Ok(())
    }

    /// Whether there is no ground in a cell, as there is none off the grid.
    #[inline]
    pub fn is_hole(&self, row: usize, column: usize) -> bool {
        column >= self.cells[0] || row >= self.cells[1] || {
            let at = row * self.cells[0] + column;
            self.holes.get(at / 64).is_some_and(|bits| bits >> (at % 64) & 1 == 1)
        }
    }

    /// Whether every cell is a hole.
    pub fn is_empty(&self) -> bool {
        self.pyramid.root().is_empty()
    }

    /// The heights, row by row.
    pub fn heights(&self) -> &[f64] {
        &self.heights
    }

    /// How many rows of heights there are.
    pub fn rows(&self) -> usize {
        self.cells[1] + 1
    }

    /// How many heights a row has.
    #[inline]
    pub fn columns(&self) -> usize {
        self.cells[0] + 1
    }

    /// The distance between columns, and between rows.
    pub fn spacing(&self) -> [f64; 2] {
        self.spacing.into()
    }

    /// How far the ground reaches below the surface.
    pub fn depth(&self) -> f64 {
        self.depth
    }

    /// The axis of the heights.
    pub fn up(&self) -> Up {
        self.up
    }

    /// All the memory that it holds.
    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + 8 * (self.heights.capacity() + self.holes.capacity())
            + self.pyramid.memory_bytes()
    }

    /// The cells that are holes, each as its row and column.
    pub(crate) fn holes(&self) -> impl Iterator<Item = [usize; 2]> {
        let count = if self.holes.is_empty() { 0 } else { self.cells[0] * self.cells[1] };
        let cells = (0..count).map(|at| [at / self.cells[0], at % self.cells[0]]);
        cells.filter(|&[row, column]| self.is_hole(row, column))
    }

    /// Stretched by positive factors along the shape's axes.
    pub(crate) fn scaled(&self, factors: Vec3) -> Result<Self> {
        let factors = self.turned(factors);
        let heights = Vec::from_iter(self.heights.iter().map(|height| height * factors.z));
        let field = Self::new(&heights, self.columns(), self.spacing * factors.truncate())?;
        let mut field = field.with_up(self.up).with_depth(self.depth * factors.z)?;
        self.holes().try_for_each(|[row, column]| field.set_hole(row, column, true))?;
        Ok(field)
    }

    /// From a place to the shape's frame, or back.
    #[inline]
    fn turned(&self, v: Vec3) -> Vec3 {
        if self.up == Up::Y { Vec3::new(v.x, v.z, v.y) } else { v }
    }

    /// The column and the row of the centre.
    #[inline]
    fn middle(&self) -> Vec2 {
        0.5 * Vec2::new(self.cells[0] as f64, self.cells[1] as f64)
    }

    /// Where a column and a row cross.
    #[inline]
    fn crossing(&self, [column, row]: [usize; 2]) -> Vec2 {
        (Vec2::new(column as f64, row as f64) - self.middle()) * self.spacing
    }

    /// The column and the row, with their fractions, of a place.
    #[inline]
    fn in_cells(&self, place: Vec3) -> Vec2 {
        place.truncate() / self.spacing + self.middle()
    }

    /// The cell nearest to a column and a row.
    #[inline]
    fn cell_at(&self, at: Vec2) -> [usize; 2] {
        [(at.x as u32 as usize).min(self.cells[0] - 1), (at.y as u32 as usize).min(self.cells[1] - 1)]
    }

    /// The heights at a cell's corners: the first row's two, then the next row's.
    #[inline]
    fn corner_heights(&self, [column, row]: [usize; 2]) -> [f64; 4] {
        let (at, next) = (row * self.columns() + column, (row + 1) * self.columns() + column);
        [self.heights[at], self.heights[at + 1], self.heights[next], self.heights[next + 1]]
    }

    #[inline]
    fn number(&self, [column, row]: [usize; 2], half: usize) -> u32 {
        (2 * (row * self.cells[0] + column) + half) as u32
    }
}

/// The rise of a cell's triangle over one column and over one row.
#[inline]
fn slopes([h00, h10, h01, h11]: [f64; 4], half: usize) -> Vec2 {
    if half == 0 { Vec2::new(h10 - h00, h11 - h10) } else { Vec2::new(h11 - h01, h01 - h00) }
}

/// The surface's height at fractions of a cell.
#[inline]
fn surface(corners: [f64; 4], at: Vec2) -> f64 {
    corners[0] + slopes(corners, usize::from(at.x < at.y)).dot(at)
}

fn index(what: &'static str, [column, row]: [usize; 2], [columns, rows]: [usize; 2]) -> Result<usize> {
    let is_on_grid = column < columns && row < rows;
    if is_on_grid {
        Ok(row * columns + column)
    } else {
        Err(error::off_grid(what, [row, column], [rows, columns]))
    }
}

impl fmt::Debug for HeightField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HeightField({} rows, {} columns)", self.rows(), self.columns())
    }
}
