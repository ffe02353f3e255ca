//! The pairs of nodes that a sweep has yet to look at, the earliest first.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::node::Node;
use crate::math::{Pool, Scratch};

/// What is known of two nodes at their time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Known {
    Nothing,
    BoxesMeet,
    Near,
}

#[derive(PartialEq)]
pub(super) struct Entry {
    /// The nodes are apart before this time.
    pub time: f64,
    /// Of entries with one time, the newest comes first.
    age: u64,
    pub nodes: [Node; 2],
    pub known: Known,
}

impl Eq for Entry {}

impl Ord for Entry {
    /// Times are not negative, so their bits are in their order.
    fn cmp(&self, other: &Self) -> Ordering {
        (other.time.to_bits(), other.age).cmp(&(self.time.to_bits(), self.age))
    }
}

impl PartialOrd for Entry {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

thread_local! {
    static ENTRIES: Pool<BinaryHeap<Entry>> = const { Pool::new(Vec::new()) };
}

pub(super) struct Frontier {
    heap: Scratch<BinaryHeap<Entry>>,
    pushed: u64,
}

impl Frontier {
    pub fn new() -> Self {
        let mut heap = Scratch::borrow(&ENTRIES);
        heap.clear();
        Self { heap, pushed: 0 }
    }

    #[inline]
    pub fn push(&mut self, time: f64, nodes: [Node; 2], known: Known) {
        self.pushed += 1;
        self.heap.push(Entry { time, age: self.pushed, nodes, known });
    }

    #[inline]
    pub fn pop_before(&mut self, until: f64) -> Option<Entry> {
        self.heap.pop().filter(|entry| entry.time < until)
    }
}
