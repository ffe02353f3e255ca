//! Follows the references below a record before a library does, in time linear in the file.

use hashbrown::HashMap;

use crate::{Error, limits};

/// Measures records as if each reference were replaced by its target.
pub(crate) struct Unfolder<F> {
    /// Gives a record's size in bytes and appends its references, or gives `None` if there is no such record.
    read: F,
    /// For each record that has been met, one more than its place in `known`. Most files number theirs densely.
    low_places: Vec<u32>,
    high_places: HashMap<u64, u32>,
    /// `None` while the record's references are being followed.
    known: Vec<Option<Unfolded>>,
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
    pub(crate) fn new(record_count: usize, read: F) -> Self {
        let low_places = vec![0; 4 * record_count];
        Self { read, low_places, high_places: HashMap::new(), known: Vec::new(), pending: Vec::new() }
    }

    /// It fails on a cycle, and on a chain that is too long.
    pub(crate) fn measure(&mut self, id: u64) -> Result<Unfolded, Error> {
        self.visit(id, 0)
    }

    fn visit(&mut self, id: u64, depth: u64) -> Result<Unfolded, Error> {
        check_depth(depth)?;
        let low = usize::try_from(id).ok().and_then(|id| self.low_places.get_mut(id));
        let place = low.unwrap_or_else(|| self.high_places.entry(id).or_default());
        if let Some(place) = place.checked_sub(1) {
            let cycle = || Error::invalid(format_args!("#{id} refers to itself, in a cycle"));
            return self.known[place as usize].ok_or_else(cycle);
        }
        let first = self.pending.len();
        let Some(bytes) = (self.read)(id, &mut self.pending) else {
            return Ok(Unfolded { missing: Some(id), ..Unfolded::default() });
        };
        let mut whole = Unfolded { bytes, ..Unfolded::default() };
        let own = self.known.len();
        self.known.push(None);
        *place = own as u32 + 1;
        for at in first..self.pending.len() {
            let child = self.visit(self.pending[at], depth + 1)?;
            whole.bytes = whole.bytes.saturating_add(child.bytes);
            whole.missing = whole.missing.or(child.missing);
            whole.depth = whole.depth.max(child.depth + 1);
        }
        check_depth(whole.depth)?;
        self.pending.truncate(first);
        self.known[own] = Some(whole);
        Ok(whole)
    }
}

fn check_depth(depth: u64) -> Result<(), Error> {
    let (what, limit) = ("references in a chain", limits::DEPTH);
    if depth <= limit { Ok(()) } else { Err(Error::Limit { what, limit }) }
}
