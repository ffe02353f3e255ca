//! Voxel sets: bricks of bits under a sparse octree.

mod brick;
mod level;
mod march;
mod octree;
mod parts;
mod way_out;

use std::fmt;

use crate::bvh::MAX_ITEMS;
use crate::error::{Result, check_count, check_length};
use crate::grid::Grid;
use crate::math::{Stamp, check_point};
pub(crate) use level::Ground;
use octree::Octree;

type Cell = [i32; 3];

/// So many of the first cells tell along which axis the list runs.
const SAMPLE: usize = 64;

/// Solid cubes on a grid, which can be edited in place. There may be none.
///
/// The cell `[i, j, k]` reaches from `size` times those numbers to `size` times the next. Answers number the cells from
/// 0, as parts, in the order in which they were given. A cell keeps its first number, even while it is empty.
///
/// ```
/// let mut wall = styk::Shape::from(styk::Voxels::new([[0, 0, 0], [1, 0, 0]], 0.5)?);
/// wall.as_voxels_mut().expect("they are").set([0, 0, 0], false)?;
/// let nearest = styk::project(&wall, [0.0, 0.25, 0.25])?;
/// assert_eq!((nearest.distance, nearest.part), (0.5, Some(1)));
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone)]
#[doc(alias = "occupancy grid")]
pub struct Voxels {
    size: f64,
    tree: Octree,
    /// Cells that follow each other along `axis` and in number: the first number of each run, and its cell.
    runs: Vec<(u32, Cell)>,
    axis: usize,
    next_in_run: Option<Cell>,
    numbers: u32,
    len: usize,
    /// Each edit is hashed into it.
    pub(crate) stamp: Stamp,
}

impl Voxels {
    /// Cubes of side `size` in these cells. A list that runs along an axis, as nested loops give, takes least memory.
    pub fn new(cells: impl IntoIterator<Item = impl Into<[i32; 3]>>, size: f64) -> Result<Self> {
        let (size, mut cells) = (check_length("size", size)?, cells.into_iter().map(Into::into).fuse());
        check_count("parts", cells.size_hint().0, 0, MAX_ITEMS)?;
        let sample: Vec<Cell> = cells.by_ref().take(SAMPLE).collect();
        let steps =
            |&axis: &usize| sample.windows(2).filter(|it| stepped(it[0], axis, 1) == Some(it[1])).count();
        let axis = (0..3).max_by_key(steps).unwrap_or(0);
        let mut voxels = Self {
            size,
            tree: Octree::new(),
            runs: Vec::new(),
            axis,
            next_in_run: None,
            numbers: 0,
            len: 0,
            stamp: Stamp::default(),
        };
        let mut last = None::<(Cell, usize)>;
        for cell in sample.into_iter().chain(cells) {
            voxels.check(cell)?;
            let known = last.filter(|last| brick::corner_of(last.0) == brick::corner_of(cell));
            let brick = known.map_or_else(|| voxels.tree.make_brick(cell), |last| last.1);
            voxels.fill(brick, cell);
            last = Some((cell, brick));
        }
        voxels.tree.finish();
        voxels.runs.shrink_to_fit();
        Ok(voxels)
    }

    /// Fills or empties a cell, in a time that grows with the logarithm of the set's side.
    ///
    /// A cell that was never filled takes the next number. It fails past 2²⁷ of those.
    pub fn set(&mut self, cell: impl Into<[i32; 3]>, is_filled: bool) -> Result<()> {
        let cell = cell.into();
        let brick = match self.tree.find(cell).ok() {
            Some(brick) if self.tree.bricks[brick].contains(cell) == is_filled => return Ok(()),
            Some(brick) if self.tree.bricks[brick].is_numbered(cell) => {
                self.tree.bricks[brick].set(cell, is_filled);
                self.len = if is_filled { self.len + 1 } else { self.len - 1 };
                brick
            }
            None if !is_filled => return Ok(()),
            _ => {
                self.check(cell)?;
                let brick = self.tree.make_brick(cell);
                self.fill(brick, cell);
                brick
            }
        };
        self.stamp = self.stamp.with(cell[0].into(), cell[1].into()).with(cell[2].into(), self.len as f64);
        self.tree.refit(brick);
        Ok(())
    }

    /// Whether a cell is filled.
    #[inline]
    pub fn contains(&self, cell: impl Into<[i32; 3]>) -> bool {
        let cell = cell.into();
        self.tree.find(cell).is_ok_and(|brick| self.tree.bricks[brick].contains(cell))
    }

    /// The cell that an answer's part stands for, filled or not. `None` past the last number.
    pub fn cell(&self, part: u32) -> Option<[i32; 3]> {
        (part < self.numbers).then(|| self.cell_of(part))
    }

    /// The filled cells, in the order of their numbers.
    pub fn cells(&self) -> impl Iterator<Item = [i32; 3]> {
        (0..self.numbers).filter_map(|part| self.cell(part).filter(|&cell| self.part_at(cell) == Some(part)))
    }

    /// How many cells are filled.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether no cell is filled.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The side of a cube.
    pub fn size(&self) -> f64 {
        self.size
    }

    /// All the memory that it holds.
    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>() + self.runs.capacity() * size_of::<(u32, Cell)>() + self.tree.memory_bytes()
    }

    /// The same cells with sides that are a positive `factor` longer.
    pub(crate) fn scaled(&self, factor: f64) -> Result<Self> {
        if let Some(aabb) = self.aabb() {
            check_point("the scaled shape", (aabb.high.max(-aabb.low) * factor).to_array())?;
        }
        Ok(Self { size: check_length("size", self.size * factor)?, stamp: Stamp::default(), ..self.clone() })
    }

    #[inline]
    fn check(&self, cell: Cell) -> Result<()> {
        check_count("parts", self.numbers as usize + 1, 0, MAX_ITEMS)?;
        check_point(("cell", self.numbers as usize), self.center(cell).to_array()).map(drop)
    }

    /// Uses up the next number, which the cell takes if it has none.
    #[inline]
    fn fill(&mut self, brick: usize, cell: Cell) {
        let (brick, number) = (&mut self.tree.bricks[brick], self.numbers);
        let follows = self.next_in_run == Some(cell);
        (self.numbers, self.next_in_run) = (number + 1, None);
        if !follows {
            self.runs.push((number, cell));
        }
        if !brick.is_numbered(cell) {
            brick.give_number(cell, self.axis, number, follows);
            brick.set(cell, true);
            (self.len, self.next_in_run) = (self.len + 1, stepped(cell, self.axis, 1));
        }
    }

    /// The number of a cell, if it is filled.
    #[inline]
    fn part_at(&self, cell: Cell) -> Option<u32> {
        let brick = &self.tree.bricks[self.tree.find(cell).ok()?];
        brick.contains(cell).then(|| brick.number(cell, self.axis))
    }

    /// The cell for which a number was used up.
    #[inline]
    fn cell_of(&self, part: u32) -> Cell {
        let (first, mut cell) = self.runs[self.runs.partition_point(|run| run.0 <= part) - 1];
        cell[self.axis] += (part - first) as i32;
        cell
    }
}

/// `None` beyond the range of the numbers.
#[inline]
fn stepped(mut cell: Cell, axis: usize, steps: i32) -> Option<Cell> {
    cell[axis] = cell[axis].checked_add(steps)?;
    Some(cell)
}

impl fmt::Debug for Voxels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Voxels({} cells of size {})", self.len, self.size)
    }
}
