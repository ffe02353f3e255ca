//! The range of heights in square blocks of cells. A block on level k has 2ᵏ cells to a side.

use super::HeightField;
use crate::math::{max, min};

/// Lower levels are read from the heights, which saves three quarters of the memory.
pub(super) const FIRST_LEVEL: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Block {
    /// Of the surface where it is not a hole.
    pub low: f64,
    pub high: f64,
    pub has_hole: bool,
}

impl Block {
    const NONE: Self = Self { low: f64::INFINITY, high: f64::NEG_INFINITY, has_hole: false };

    pub fn is_empty(&self) -> bool {
        self.low > self.high
    }

    fn with(self, other: Self) -> Self {
        let has_hole = self.has_hole | other.has_hole;
        Self { low: min(self.low, other.low), high: max(self.high, other.high), has_hole }
    }

    #[inline]
    fn with_heights(self, heights: &[f64]) -> Self {
        heights
            .iter()
            .fold(self, |all, &height| all.with(Self { low: height, high: height, has_hole: false }))
    }
}

/// The levels from the first that is stored, each row by row. The last has one block.
#[derive(Clone, Default)]
pub(super) struct Pyramid(Vec<Vec<Block>>);

impl Pyramid {
    #[inline]
    pub fn top(&self) -> usize {
        FIRST_LEVEL + self.0.len() - 1
    }

    #[inline]
    pub fn root(&self) -> Block {
        self.0[self.0.len() - 1][0]
    }

    pub fn memory_bytes(&self) -> usize {
        self.0.iter().map(|level| size_of_val(&level[..]) + size_of_val(level)).sum()
    }
}

impl HeightField {
    /// How many blocks a level has along a row, and along a column.
    #[inline]
    fn blocks(&self, level: usize) -> [usize; 2] {
        [((self.cells[0] - 1) >> level) + 1, ((self.cells[1] - 1) >> level) + 1]
    }

    #[inline]
    pub(super) fn stored_block(&self, level: usize, [x, y]: [usize; 2]) -> Block {
        self.pyramid.0[level - FIRST_LEVEL][y * self.blocks(level)[0] + x]
    }

    #[inline]
    pub(super) fn block(&self, level: usize, at: [usize; 2]) -> Block {
        if level >= FIRST_LEVEL { self.stored_block(level, at) } else { self.measured(level, at) }
    }

    /// A block's first column and row, and its last.
    #[inline]
    pub(super) fn ends(&self, level: usize, [x, y]: [usize; 2]) -> [[usize; 2]; 2] {
        let last = [((x + 1) << level).min(self.cells[0]), ((y + 1) << level).min(self.cells[1])];
        [[x << level, y << level], last]
    }

    /// The blocks one level down that a block is made of, each with its number from 0 to 3.
    #[inline]
    pub(super) fn quarters(
        &self,
        level: usize,
        [x, y]: [usize; 2],
    ) -> impl Iterator<Item = (usize, [usize; 2])> {
        let counts = self.blocks(level - 1);
        let all = (0..4).map(move |quarter| (quarter, [2 * x + (quarter & 1), 2 * y + (quarter >> 1)]));
        all.filter(move |(_, at)| at[0] < counts[0] && at[1] < counts[1])
    }

    /// A block as the heights, or the level below, give it.
    fn measured(&self, level: usize, at: [usize; 2]) -> Block {
        if level <= FIRST_LEVEL && self.holes.is_empty() || level == 0 && !self.is_hole(at[1], at[0]) {
            let [first, last] = self.ends(level, at);
            let row = |row: usize| &self.heights[row * self.columns()..][first[0]..last[0] + 1];
            return (first[1]..last[1] + 1).map(row).fold(Block::NONE, Block::with_heights);
        }
        if level == 0 {
            return Block { has_hole: true, ..Block::NONE };
        }
        self.quarters(level, at).fold(Block::NONE, |all, (_, at)| all.with(self.block(level - 1, at)))
    }

    pub(super) fn build_pyramid(&mut self) {
        for level in FIRST_LEVEL.. {
            let [columns, rows] = self.blocks(level);
            let mut blocks = Vec::with_capacity(columns * rows);
            (0..rows).for_each(|y| blocks.extend((0..columns).map(|x| self.measured(level, [x, y]))));
            self.pyramid.0.push(blocks);
            if columns * rows == 1 {
                return;
            }
        }
    }

    /// Brings the blocks over the cells from `first` to `last` up to date.
    pub(super) fn refit(&mut self, first: [usize; 2], last: [usize; 2]) {
        for level in FIRST_LEVEL..=self.pyramid.top() {
            let (width, mut is_changed) = (self.blocks(level)[0], false);
            for y in first[1] >> level..=last[1] >> level {
                for x in first[0] >> level..=last[0] >> level {
                    let block = self.measured(level, [x, y]);
                    let stored = &mut self.pyramid.0[level - FIRST_LEVEL][y * width + x];
                    is_changed |= std::mem::replace(stored, block) != block;
                }
            }
            if !is_changed {
                return;
            }
        }
    }
}
