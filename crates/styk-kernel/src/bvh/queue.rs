//! The priority queue of a search that can be resumed, and the count of tests that stops it at its budget.

use std::cell::Cell;

use super::Counts;
use super::frontier::{Children, Entry, Frontier, Heap, Order, ROOTS};
use crate::math::simd::LANES;

/// The tests that the searches of one question may make between them.
pub struct Meter {
    spent: Cell<u64>,
    overdrawn: Cell<u64>,
    allowed: u64,
    /// A step was refused. Cheaper ones are too from then on, so the order of steps is the same for any budget.
    is_stalled: Cell<bool>,
    /// Whether a search for the distance that has to stop should measure one more pair of parts.
    pub wants_sample: bool,
}

impl Meter {
    pub fn new(spent: u64, allowed: u64) -> Self {
        Self {
            spent: spent.into(),
            overdrawn: 0.into(),
            allowed,
            is_stalled: false.into(),
            wants_sample: false,
        }
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Runs work that cannot be divided, and charges it even beyond the allowance.
    pub fn overdraw<T>(&self, work: impl FnOnce() -> T) -> T {
        let (result, counts) = Counts::of(work);
        self.spent.set(self.spent() + counts.volume_tests + counts.primitive_tests);
        self.overdrawn.set(self.overdrawn.get() + counts.primitive_tests);
        result
    }

    /// The primitive tests of such work.
    pub fn overdrawn(&self) -> u64 {
        self.overdrawn.get()
    }

    #[inline(always)]
    fn pays(&self, tests: u32) -> bool {
        let total = self.spent() + u64::from(tests);
        if self.is_stalled.get() || total > self.allowed {
            self.is_stalled.set(true);
            return false;
        }
        self.spent.set(total);
        true
    }
}

/// Gives children the keys by which they wait, in place of their bounds. The least comes first.
pub type Rank<'r> = dyn Fn(&Children) -> [f32; LANES] + 'r;

/// All that a search has yet to open: the state to resume from.
#[derive(Clone)]
pub struct Queue {
    heap: Vec<Entry>,
    /// Comes before the heap: it was refused by the meter, or it is next on a dive, a greedy descent to a leaf.
    next: Option<Entry>,
    /// The tests paid for so far.
    pub tests: u64,
    /// From this many tests on, a search by bounds goes straight down to a leaf. Without such dives it
    /// would reach its first leaf, and with it an upper bound, only near its end.
    dive_at: u64,
    /// The bound of the entry that was opened last.
    pub opened: f32,
}

impl Queue {
    pub fn roots() -> Self {
        Self { heap: Vec::new(), next: Some(ROOTS), tests: 0, dive_at: 0, opened: ROOTS.bound }
    }

    pub fn clear(&mut self) {
        (self.heap, self.next) = (Vec::new(), None);
    }

    pub fn is_empty(&self) -> bool {
        self.next.is_none() && self.heap.is_empty()
    }

    /// The slots that would be opened next.
    pub fn first(&self) -> Option<[u32; 2]> {
        self.next.as_ref().or(self.heap.first()).map(|entry| entry.slots)
    }

    /// The least bound; infinity if nothing is left.
    pub fn least(&self) -> f64 {
        self.next
            .iter()
            .chain(self.heap.first())
            .fold(f32::INFINITY, |least, entry| least.min(entry.bound))
            .into()
    }

    /// The roots have the key minus infinity.
    pub fn keys(&self) -> impl Iterator<Item = f32> {
        self.next.iter().chain(&self.heap).map(|entry| entry.bound)
    }

    /// Orders by `rank`, or else by the bounds. A queue must always be ordered the same way.
    pub fn metered<'a>(&'a mut self, meter: &'a Meter, rank: Option<&'a Rank<'a>>) -> Metered<'a> {
        Metered { queue: self, meter, rank, current: ROOTS, is_diving: false }
    }
}

pub struct Metered<'a> {
    queue: &'a mut Queue,
    meter: &'a Meter,
    rank: Option<&'a Rank<'a>>,
    current: Entry,
    /// The current entry was opened during a dive.
    is_diving: bool,
}

impl Frontier for Metered<'_> {
    /// A rank only orders: whatever passed the threshold when it was pushed is popped in the end.
    #[inline]
    fn pop(&mut self, threshold: f32) -> Option<Entry> {
        let (queue, threshold) =
            (&mut *self.queue, if self.rank.is_some() { f32::INFINITY } else { threshold });
        let next = queue.next.take().filter(|entry| entry.bound <= threshold);
        if std::mem::take(&mut self.is_diving) && next.is_none() {
            queue.dive_at = 2 * queue.tests;
        }
        let Some(entry) = next.or_else(|| Heap::pop(&mut queue.heap, threshold)) else {
            queue.clear();
            return None;
        };
        self.current = entry;
        Some(entry)
    }

    #[inline]
    fn affords(&mut self, tests: u32) -> bool {
        if !self.meter.pays(tests) {
            self.queue.next = Some(self.current);
            return false;
        }
        self.queue.tests += u64::from(tests);
        self.queue.opened = self.current.bound;
        self.is_diving = self.rank.is_none() && self.queue.tests >= self.queue.dive_at;
        true
    }

    #[inline]
    fn push(&mut self, children: &Children) {
        if children.lanes.is_empty() {
            return;
        }
        if let Some(rank) = self.rank {
            return Heap::push(&mut self.queue.heap, &Children { bounds: rank(children), ..*children });
        }
        // What bounds a parent bounds its children, whose boxes can stick out of its own.
        let mut raised =
            Children { bounds: children.bounds.map(|bound| bound.max(self.current.bound)), ..*children };
        if self.is_diving {
            self.queue.next = raised.lanes.take_least(&children.bounds).map(|lane| raised.entry(lane));
        }
        Heap::push(&mut self.queue.heap, &raised);
    }
}
