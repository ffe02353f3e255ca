//! The pairs of nodes that a search is cut into, and how they are run on threads.

use rayon::prelude::*;

use crate::bvh::{Counts, PARALLEL_ITEMS};
use crate::math::simd::LANES;

/// A node of each tree.
#[derive(Clone, Copy)]
pub(super) struct Job {
    pub level: u32,
    pub nodes: [u32; 2],
}

impl Job {
    #[inline(always)]
    pub fn open(self, pairs: u64, into: &mut Vec<Self>) {
        for nodes in (Pairs { nodes: self.nodes, set: pairs }) {
            into.push(Self { level: self.level - 1, nodes });
        }
    }
}

/// Pairs of lanes of two nodes, with bit 8i + j for lanes i and j. It iterates over what they hold.
#[derive(Clone, Copy)]
pub(super) struct Pairs {
    pub nodes: [u32; 2],
    pub set: u64,
}

impl Iterator for Pairs {
    type Item = [u32; 2];

    #[inline(always)]
    fn next(&mut self) -> Option<[u32; 2]> {
        if self.set == 0 {
            return None;
        }
        let (bit, lanes) = (self.set.trailing_zeros(), LANES as u32);
        self.set &= self.set - 1;
        Some([self.nodes[0] * lanes + bit / lanes, self.nodes[1] * lanes + bit % lanes])
    }
}

/// The results of `work` in order. It uses threads if the jobs come from that many `items`.
pub(super) fn each_job<J: Sync, T: Send>(
    jobs: &[J],
    items: usize,
    work: impl Fn(&J) -> Vec<T> + Sync,
) -> Vec<T> {
    if items < PARALLEL_ITEMS / 8 || jobs.len() < 2 || rayon::current_num_threads() < 2 {
        return jobs.iter().flat_map(work).collect();
    }
    let counted = |job| {
        let mut found = Vec::new();
        (Counts::withheld(|| found = work(job)), found)
    };
    let results: Vec<_> = jobs.par_iter().with_max_len(1).map(counted).collect();
    results.into_iter().inspect(|(counts, _)| counts.record()).flat_map(|(_, found)| found).collect()
}
