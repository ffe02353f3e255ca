//! The rules for pairs, by the numbers of their names.

use super::pairs::Rule;

/// Rules in rows, a row for each pair's higher number.
#[derive(Default)]
pub(super) struct RuleTable {
    /// Each with its pair, the higher number first, and in that order.
    entries: Vec<([usize; 2], Rule)>,
    /// Where each row starts, and then where the last ends.
    starts: Vec<usize>,
}

impl RuleTable {
    /// The numbers are below `count`. Of several rules for one pair, the first counts.
    pub fn new(count: usize, rules: impl Iterator<Item = ([usize; 2], Rule)>) -> Self {
        let mut entries = Vec::from_iter(rules.map(|([a, b], rule)| ([a.max(b), a.min(b)], rule)));
        entries.sort_by_key(|&(pair, _)| pair);
        entries.dedup_by_key(|&mut (pair, _)| pair);
        let starts = (0..=count).map(|row| entries.partition_point(|(pair, _)| pair[0] < row)).collect();
        Self { entries, starts }
    }

    #[inline(always)]
    pub fn get(&self, [a, b]: [usize; 2]) -> Option<Rule> {
        let row = &self.entries[self.starts[a.max(b)]..self.starts[a.max(b) + 1]];
        row.binary_search_by_key(&a.min(b), |(pair, _)| pair[1]).ok().map(|at| row[at].1)
    }
}
