//! A cube of 8 × 8 × 8 cells: which are filled, and their numbers.

use super::Cell;

pub(super) const BRICK_BITS: u32 = 3;

/// The cells of a word that are in each of its four layers along each axis.
pub(super) const LAYERS: [[u64; 4]; 3] = {
    // From those in the lower half of the word, and in the lower half of their byte.
    const fn layers(coarse: u64, fine: u64) -> [u64; 4] {
        [coarse & fine, coarse & !fine, !coarse & fine, !coarse & !fine]
    }
    [
        layers(0x00ff_00ff_00ff_00ff, 0x5555_5555_5555_5555),
        layers(0x0000_ffff_0000_ffff, 0x3333_3333_3333_3333),
        layers(0x0000_0000_ffff_ffff, 0x0f0f_0f0f_0f0f_0f0f),
    ]
};

/// The cells from `low` to `high`, both included.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Range {
    pub low: Cell,
    pub high: Cell,
}

impl Range {
    pub const EMPTY: Self = Self { low: [i32::MAX; 3], high: [i32::MIN; 3] };

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.low[0] > self.high[0]
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        let low = [0, 1, 2].map(|axis| self.low[axis].min(other.low[axis]));
        Self { low, high: [0, 1, 2].map(|axis| self.high[axis].max(other.high[axis])) }
    }
}

#[derive(Clone)]
pub(super) struct Brick {
    /// In Morton order: each word is an octant, and each byte an octant of that.
    pub filled: [u64; 8],
    pub corner: Cell,
    /// Of the filled cells.
    pub range: Range,
    /// The cells that were ever emptied, in the same order. With the filled ones, they are those that have numbers.
    emptied: Option<Box<[u64; 8]>>,
    /// It goes row by row along the set's axis. A cell that starts no run has the number after the last cell's.
    starts: [u64; 8],
    /// The number of each cell that starts a run.
    firsts: Vec<u32>,
}

#[inline]
pub(super) fn corner_of(cell: Cell) -> Cell {
    cell.map(|at| at & !7)
}

#[inline]
fn morton([x, y, z]: Cell) -> usize {
    let spread = |at: i32| [0o000, 0o001, 0o010, 0o011, 0o100, 0o101, 0o110, 0o111][at as usize & 7];
    spread(x) | spread(y) << 1 | spread(z) << 2
}

/// The word and the bit of a cell, row by row along an axis.
#[inline]
fn in_rows(cell: Cell, axis: usize) -> (usize, u32) {
    let [slab, row] = [[2, 1], [0, 2], [0, 1]][axis];
    (cell[slab] as usize & 7, ((cell[row] & 7) << 3 | cell[axis] & 7) as u32)
}

impl Brick {
    pub fn new(corner: Cell) -> Self {
        let none = [0; 8];
        Self { filled: none, corner, range: Range::EMPTY, emptied: None, starts: none, firsts: Vec::new() }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.void_at(cell).is_none()
    }

    /// The word that has a cell.
    #[inline]
    pub fn word(&self, [x, y, z]: Cell) -> u64 {
        self.filled[(x >> 2 & 1 | y >> 1 & 2 | z & 4) as usize]
    }

    /// The level of the largest octant round a cell that is empty: it has 2 to that power cells to a side.
    #[inline]
    pub fn void_at(&self, cell: Cell) -> Option<u32> {
        let at = morton(cell);
        let word = self.filled[at >> 6];
        (word >> (at & 63) & 1 == 0).then(|| u32::from(word == 0) + u32::from((word >> (at & 56)) as u8 == 0))
    }

    /// The bits of an octant on levels 0 to 2, whose first cell has this place in Morton order, and those of a full one.
    #[inline]
    pub fn octant(&self, level: u32, first: usize) -> [u64; 2] {
        let all = [1, 0xff, u64::MAX][level as usize];
        [self.filled[first >> 6] >> (first & 63) & all, all]
    }

    #[inline]
    pub fn cell_at(&self, morton: usize) -> Cell {
        let gather = |bits: usize| (bits & 1 | bits >> 2 & 2 | bits >> 4 & 4) as i32;
        [0, 1, 2].map(|axis| self.corner[axis] + gather(morton >> axis))
    }

    /// The cell must have a number.
    #[inline]
    pub fn set(&mut self, cell: Cell, is_filled: bool) {
        let (word, bit) = (morton(cell) >> 6, 1 << (morton(cell) & 63));
        if is_filled {
            self.filled[word] |= bit;
        } else {
            self.filled[word] &= !bit;
            self.emptied.get_or_insert_default()[word] |= bit;
        }
    }

    pub fn measured_range(&self) -> Range {
        let layers = [0, 1, 2].map(|axis| {
            let (mut sides, masks) = ([0; 2], LAYERS[axis]);
            (0..8).for_each(|word| sides[word >> axis & 1] |= self.filled[word]);
            (0..8).fold(0u8, |all, layer| all | u8::from(sides[layer / 4] & masks[layer % 4] != 0) << layer)
        });
        if layers[0] == 0 {
            return Range::EMPTY;
        }
        let low = [0, 1, 2].map(|axis| self.corner[axis] + layers[axis].trailing_zeros() as i32);
        Range { low, high: [0, 1, 2].map(|axis| self.corner[axis] + layers[axis].ilog2() as i32) }
    }

    #[inline]
    pub fn is_numbered(&self, cell: Cell) -> bool {
        let word = morton(cell) >> 6;
        (self.filled[word] | self.emptied.as_ref().map_or(0, |it| it[word])) >> (morton(cell) & 63) & 1 == 1
    }

    /// How many runs start in a word up to and at a bit, or in earlier words.
    #[inline]
    fn runs_until(&self, word: usize, bit: u32) -> usize {
        let earlier: u32 = self.starts[..word].iter().map(|bits| bits.count_ones()).sum();
        (earlier + (self.starts[word] << (63 - bit)).count_ones()) as usize
    }

    /// The cell must have one.
    #[inline]
    pub fn number(&self, cell: Cell, axis: usize) -> u32 {
        let (word, bit) = in_rows(cell, axis);
        self.firsts[self.runs_until(word, bit) - 1] + (self.starts[word] << (63 - bit)).leading_zeros()
    }

    /// The cell must have none. `follows` says that the number before was given to the cell before.
    #[inline]
    pub fn give_number(&mut self, cell: Cell, axis: usize, number: u32, follows: bool) {
        let (word, bit) = in_rows(cell, axis);
        if !follows || bit % 8 == 0 {
            self.firsts.insert(self.runs_until(word, bit), number);
            self.starts[word] |= 1 << bit;
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.firsts.shrink_to_fit();
    }

    pub fn heap_bytes(&self) -> usize {
        self.firsts.capacity() * size_of::<u32>() + self.emptied.as_deref().map_or(0, size_of_val)
    }
}
