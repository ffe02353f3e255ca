//! The sparse octree over the bricks. It grows to hold any cell, and nothing is taken out of it.

use super::Cell;
use super::brick::{BRICK_BITS, Brick, Range, corner_of};

pub(super) const NO_CHILD: u32 = u32::MAX;

/// A cube with 2 to the power `level` cells to a side.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    /// Bricks on the lowest level, and else branches.
    pub children: [u32; 8],
    pub level: u32,
    /// Of the filled cells.
    pub range: Range,
}

impl Branch {
    fn new(level: u32) -> Self {
        Self { children: [NO_CHILD; 8], level, range: Range::EMPTY }
    }

    #[inline]
    pub fn holds_bricks(&self) -> bool {
        self.level == BRICK_BITS + 1
    }

    /// The octant of a cell, which is given from the root's corner.
    #[inline]
    fn lane(&self, [x, y, z]: [i64; 3]) -> usize {
        let bit = self.level - 1;
        (x >> bit & 1 | (y >> bit & 1) << 1 | (z >> bit & 1) << 2) as usize
    }
}

#[derive(Clone)]
pub(super) struct Octree {
    /// The root comes first.
    pub branches: Vec<Branch>,
    pub bricks: Vec<Brick>,
    /// The root's lowest cell.
    pub corner: [i64; 3],
}

impl Octree {
    pub fn new() -> Self {
        Self { branches: vec![Branch::new(BRICK_BITS + 1)], bricks: Vec::new(), corner: [0; 3] }
    }

    #[inline]
    pub fn root(&self) -> &Branch {
        &self.branches[0]
    }

    #[inline]
    fn offset(&self, cell: Cell) -> [i64; 3] {
        let along = |axis: usize| i64::from(cell[axis]) - self.corner[axis];
        [along(0), along(1), along(2)]
    }

    #[inline]
    fn covers(&self, [x, y, z]: [i64; 3]) -> bool {
        (x | y | z) >> self.root().level == 0
    }

    /// The brick of a cell, or else the level of an empty octant round it.
    #[inline]
    pub fn find(&self, cell: Cell) -> Result<usize, u32> {
        let (offset, mut branch) = (self.offset(cell), self.root());
        if !self.covers(offset) {
            return Err(0);
        }
        loop {
            match branch.children[branch.lane(offset)] {
                NO_CHILD => return Err(branch.level - 1),
                child if branch.holds_bricks() => return Ok(child as usize),
                child => branch = &self.branches[child as usize],
            }
        }
    }

    /// The brick of a cell, which is added if there is none.
    pub fn make_brick(&mut self, cell: Cell) -> usize {
        if self.bricks.is_empty() {
            self.corner = corner_of(cell).map(i64::from);
        }
        while !self.covers(self.offset(cell)) {
            let (old, is_below) = (*self.root(), self.offset(cell).map(|at| at < 0));
            (0..3).for_each(|axis| self.corner[axis] -= i64::from(is_below[axis]) << old.level);
            let lane: usize = (0..3).map(|axis| usize::from(is_below[axis]) << axis).sum();
            self.branches[0] = Branch { range: old.range, ..Branch::new(old.level + 1) };
            self.branches[0].children[lane] = self.branches.len() as u32;
            self.branches.push(old);
        }
        let (offset, mut at) = (self.offset(cell), 0);
        loop {
            let branch = &self.branches[at];
            let (lane, level, is_last) = (branch.lane(offset), branch.level, branch.holds_bricks());
            if branch.children[lane] == NO_CHILD {
                self.branches[at].children[lane] =
                    if is_last { self.bricks.len() } else { self.branches.len() } as u32;
                if is_last {
                    self.bricks.push(Brick::new(corner_of(cell)));
                } else {
                    self.branches.push(Branch::new(level - 1));
                }
            }
            at = self.branches[at].children[lane] as usize;
            if is_last {
                return at;
            }
        }
    }

    #[inline]
    pub fn child_range(&self, branch: &Branch, lane: usize) -> Range {
        match branch.children[lane] {
            NO_CHILD => Range::EMPTY,
            child if branch.holds_bricks() => self.bricks[child as usize].range,
            child => self.branches[child as usize].range,
        }
    }

    /// Brings the ranges over a brick up to date.
    pub fn refit(&mut self, brick: usize) {
        let range = self.bricks[brick].measured_range();
        if std::mem::replace(&mut self.bricks[brick].range, range) != range {
            self.refit_under(0, Some(self.offset(self.bricks[brick].corner)));
        }
    }

    /// Measures all ranges, and frees the room that the lists have grown by.
    pub fn finish(&mut self) {
        for brick in &mut self.bricks {
            brick.range = brick.measured_range();
            brick.shrink_to_fit();
        }
        self.bricks.shrink_to_fit();
        self.branches.shrink_to_fit();
        self.refit_under(0, None);
    }

    /// The branches on the way to one cell, or all.
    fn refit_under(&mut self, at: usize, towards: Option<[i64; 3]>) {
        let (branch, mut range) = (self.branches[at], Range::EMPTY);
        for (lane, child) in branch.children.into_iter().enumerate() {
            if child != NO_CHILD && !branch.holds_bricks() && towards.is_none_or(|it| branch.lane(it) == lane)
            {
                self.refit_under(child as usize, towards);
            }
            range = range.union(self.child_range(&branch, lane));
        }
        self.branches[at].range = range;
    }

    pub fn memory_bytes(&self) -> usize {
        self.branches.capacity() * size_of::<Branch>()
            + self.bricks.capacity() * size_of::<Brick>()
            + self.bricks.iter().map(Brick::heap_bytes).sum::<usize>()
    }
}
