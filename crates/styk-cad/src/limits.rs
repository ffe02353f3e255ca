//! Bounds on what a small file can ask for.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Error;

/// The longest chain of references.
pub(crate) const DEPTH: u64 = 2000;

/// Work in proportion to a file's size, which threads spend together.
pub(crate) struct Budget {
    what: &'static str,
    limit: u64,
    spent: AtomicU64,
}

impl Budget {
    /// A B-rep names each point a few times, and its other records once or twice.
    pub(crate) fn for_records(text: &[u8]) -> Self {
        Self::new(text, 16 << 20, 200, "bytes of geometry for a file of its size, counting each use")
    }

    /// A whole torus takes a few hundred bytes, and some thousand triangles.
    pub(crate) fn for_triangles(text: &[u8]) -> Self {
        Self::new(text, 2 << 20, 30, "triangles for a file of its size")
    }

    pub(crate) fn for_items(text: &[u8]) -> Self {
        Self::new(text, 1 << 18, 1, "placed items for a file of its size")
    }

    fn new(text: &[u8], free: u64, per_byte: u64, what: &'static str) -> Self {
        Self { what, limit: free + per_byte * text.len() as u64, spent: AtomicU64::new(0) }
    }

    pub(crate) fn spend(&self, count: u64) -> Result<(), Error> {
        let count = count.min(self.limit + 1);
        let spent = self.spent.fetch_add(count, Relaxed) + count;
        if spent <= self.limit { Ok(()) } else { Err(Error::Limit { what: self.what, limit: self.limit }) }
    }
}
