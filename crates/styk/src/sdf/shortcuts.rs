//! Finds the leaf of an octree that holds a point.

use std::hint::select_unpredictable;

use super::records::{OCTANTS, Place};
use crate::bvh::spread;
use crate::math::prefetch;

/// About as many reads as a core keeps waiting for memory.
pub(crate) const FETCHED_TOGETHER: usize = 32;

/// About the length of a list.
const RECORD_WORDS: usize = 33;

/// Where the records of one level of an octree start, to spare a lookup the levels above.
pub(super) struct Shortcuts {
    level: u32,
    /// In Morton order, so that those along a surface fill few cache lines and pages.
    starts: Vec<u32>,
    /// Each coordinate with its bits three places apart.
    spread: Vec<u32>,
}

impl Shortcuts {
    /// The table takes at most a quarter of what the tree does.
    pub fn new(words: &[u32]) -> Self {
        let level = (words.len() / 4).max(1).ilog(8);
        let mut starts = vec![0];
        for _ in 0..level {
            let children =
                |&at: &u32| [0, 1, 2, 3, 4, 5, 6, 7].map(|octant| child(words, at as usize, octant) as u32);
            starts = starts.iter().flat_map(children).collect();
        }
        Self { level, starts, spread: (0..1 << level).map(|steps| spread(steps) as u32).collect() }
    }

    /// The words from the leaf that holds a point on.
    #[inline(always)]
    pub fn leaf<'a>(&self, words: &'a [u32], place: Place) -> &'a [u32] {
        let (mut at, mut level) = (self.start(place), self.level);
        loop {
            prefetch_record(words, at);
            if words[at] != OCTANTS {
                return &words[at..];
            }
            (at, level) = (child(words, at, place.octant(level)), level + 1);
        }
    }

    /// Reads the way to each point's leaf. It takes one step for all points before the next, with no
    /// branch on what it reads, so that memory serves them at once.
    pub fn fetch(&self, words: &[u32], places: [Place; FETCHED_TOGETHER]) {
        /// Few leaves lie farther below the shortcuts.
        const LEVELS: u32 = 2;
        let mut starts = places.map(|place| self.start(place));
        for level in self.level..self.level + LEVELS {
            for (at, &place) in starts.iter_mut().zip(&places) {
                *at = child(words, *at, place.octant(level));
            }
        }
        starts.into_iter().for_each(|at| prefetch_record(words, at));
    }

    #[inline(always)]
    fn start(&self, place: Place) -> usize {
        let [x, y, z] = place.steps(self.level);
        self.starts[(self.spread[x] | self.spread[y] << 1 | self.spread[z] << 2) as usize] as usize
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&self.starts[..]) + size_of_val(&self.spread[..])
    }
}

#[inline(always)]
fn prefetch_record(words: &[u32], at: usize) {
    if let Some(record) = words[at..].first_chunk::<RECORD_WORDS>() {
        prefetch(record);
    }
}

/// Where a record's child starts. A leaf is its own.
#[inline(always)]
fn child(words: &[u32], at: usize, octant: usize) -> usize {
    let offset = select_unpredictable(octant == 0, 8, words[(at + octant).min(words.len() - 1)] as usize);
    at + select_unpredictable(words[at] == OCTANTS, offset, 0)
}
