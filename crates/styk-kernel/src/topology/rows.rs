//! Lists of numbers, stored end to end (compressed sparse rows).

#[derive(Clone, Debug)]
pub struct Rows {
    /// Row `i` is `items[starts[i]..starts[i + 1]]`.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Rows {
    pub fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    /// Row `i` is `items[starts[i]..starts[i + 1]]`.
    pub fn from_starts(starts: Vec<u32>, items: Vec<u32>) -> Self {
        Self { starts, items }
    }

    /// `count` rows from pairs of a row and an item. Items keep their order.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        pairs.clone().for_each(|(row, _)| starts[row as usize + 1] += 1);
        (0..count).for_each(|row| starts[row + 1] += starts[row]);
        let mut items = vec![0; starts[count] as usize];
        let mut next = starts.clone();
        for (row, item) in pairs {
            items[next[row as usize] as usize] = item;
            next[row as usize] += 1;
        }
        Self { starts, items }
    }

    /// The same from pairs in any order, repeated or not. Each row is in ascending order.
    pub fn sorted(count: usize, mut pairs: Vec<[u32; 2]>) -> Self {
        pairs.sort_unstable_by_key(|&[row, item]| u64::from(row) << 32 | u64::from(item));
        pairs.dedup();
        Self::grouped(count, pairs.iter().map(|&[row, item]| (row, item)))
    }

    pub fn push(&mut self, row: impl Iterator<Item = u32>) {
        self.items.extend(row);
        self.starts.push(self.items.len() as u32);
    }

    pub fn shrink_to_fit(&mut self) {
        self.starts.shrink_to_fit();
        self.items.shrink_to_fit();
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[u32] {
        &self.items[self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u32]> + Clone {
        (0..self.starts.len() as u32 - 1).map(|row| self.row(row))
    }
}

/// The number that each kept item has once the others are gone.
pub fn numbers_of_kept(kept: impl Iterator<Item = bool>) -> Vec<u32> {
    kept.scan(0, |count, kept| Some(std::mem::replace(count, *count + u32::from(kept)))).collect()
}

/// The items in order, where `row` is below `count` and never falls along that order. Rows are mostly short, so this
/// takes about linear time.
pub fn sorted_by_rows<T: Copy + Ord>(items: &[T], count: usize, row: impl Fn(&T) -> u32) -> Vec<T> {
    let mut ends = vec![0_u32; count + 1];
    items.iter().for_each(|item| ends[row(item) as usize + 1] += 1);
    (0..count).for_each(|row| ends[row + 1] += ends[row]);
    let mut sorted = items.to_vec();
    for item in items {
        let end = &mut ends[row(item) as usize];
        sorted[*end as usize] = *item;
        *end += 1;
    }
    let mut start = 0;
    for &end in &ends[..count] {
        sorted[std::mem::replace(&mut start, end as usize)..end as usize].sort_unstable();
    }
    sorted
}
