//! Follows the references below a record before a library does, in time linear in the file.

use hashbrown::HashMap;

use crate::{Error, limits};

/// Measures records as if each reference were replaced by its target.
pub(crate) struct Unfolder<F> {
    /// Gives a record's size in bytes and appends its references, or gives `None` if there is no such record.
    read: F,
    /// `None` while the record's references are being followed.
    known: HashMap<u64, Option<Unfolded>>,
    pending: Vec<u64>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Unfolded {
    pub(crate) bytes: u64,
    /// A record that is referred to but does not exist.
    pub(crate) missing: Option<u64>,
    depth: u64,
}

impl<F: Fn(u64, &mut Vec<u64>) -> Option<u64>> Unfolder<F> {
    pub(crate) fn new(read: F) -> Self {
        Self { read, known: HashMap::new(), pending: Vec::new() }
    }

    /// It fails on a cycle, and on a chain that is too long.
    pub(crate) fn measure(&mut self, id: u64) -> Result<Unfolded, Error> {
        self.visit(id, 0)
    }

    fn visit(&mut self, id: u64, depth: u64) -> Result<Unfolded, Error> {
        check_depth(depth)?;
        match self.known.get(&id) {
            Some(Some(unfolded)) => return Ok(*unfolded),
            Some(None) => return Err(Error::invalid(format_args!("#{id} refers to itself, in a cycle"))),
            None => {}
        }
        let first = self.pending.len();
        let Some(bytes) = (self.read)(id, &mut self.pending) else {
            return Ok(Unfolded { missing: Some(id), ..Unfolded::default() });
        };
        let mut whole = Unfolded { bytes, ..Unfolded::default() };
        if self.pending.len() > first {
            self.known.insert(id, None);
        }
        for at in first..self.pending.len() {
            let child = self.visit(self.pending[at], depth + 1)?;
            whole.bytes = whole.bytes.saturating_add(child.bytes);
            whole.missing = whole.missing.or(child.missing);
            whole.depth = whole.depth.max(child.depth + 1);
        }
        check_depth(whole.depth)?;
        self.pending.truncate(first);
        self.known.insert(id, Some(whole));
        Ok(whole)
    }
}

fn check_depth(depth: u64) -> Result<(), Error> {
    let (what, limit) = ("references in a chain", limits::DEPTH);
    if depth <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
}
