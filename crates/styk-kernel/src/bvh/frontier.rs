//! What a search has yet to look at, and in which order.

use std::marker::PhantomData;

use crate::math::simd::LaneSet;
use crate::math::{Pool, Scratch};

/// A slot of one tree, or one of each of two, with a lower bound on what is under it.
#[derive(Clone, Copy)]
pub struct Entry {
    pub bound: f32,
    pub slots: [u32; 2],
}

/// The children of a node that are worth a visit. Lane `i` stands for `first` plus `i` times `step`.
#[derive(Clone, Copy)]
pub struct Children {
    pub bounds: [f32; 8],
    pub lanes: LaneSet,
    pub first: [u32; 2],
    pub step: [u32; 2],
}

impl Children {
    #[inline(always)]
    pub(super) fn entry(&self, lane: usize) -> Entry {
        let slots = [self.first[0] + self.step[0] * lane as u32, self.first[1] + self.step[1] * lane as u32];
        Entry { bound: self.bounds[lane], slots }
    }
}

thread_local! {
    static ENTRIES: Pool<Vec<Entry>> = const { Pool::new(Vec::new()) };
}

pub(super) const ROOTS: Entry = Entry { bound: f32::NEG_INFINITY, slots: [0; 2] };

/// Where a traversal takes its entries from and leaves their children.
pub trait Frontier {
    fn pop(&mut self, threshold: f32) -> Option<Entry>;

    /// Charges the budget for expanding the entry that was popped last. If too little is left, it keeps the
    /// entry and the search stops.
    #[inline(always)]
    fn affords(&mut self, _tests: u32) -> bool {
        true
    }

    fn push(&mut self, children: &Children);
}

/// The frontier of a search that runs to its end at once.
pub struct Transient<O>(Scratch<Vec<Entry>>, PhantomData<O>);

impl<O> Transient<O> {
    #[inline(always)]
    pub fn roots() -> Self {
        let mut entries = Scratch::borrow(&ENTRIES);
        entries.clear();
        entries.push(ROOTS);
        Self(entries, PhantomData)
    }
}

impl<O: Order> Frontier for Transient<O> {
    #[inline(always)]
    fn pop(&mut self, threshold: f32) -> Option<Entry> {
        O::pop(&mut self.0, threshold)
    }

    #[inline(always)]
    fn push(&mut self, children: &Children) {
        O::push(&mut self.0, children);
    }
}

/// The order in which entries are taken: a stack or a heap.
pub trait Order {
    fn push(entries: &mut Vec<Entry>, children: &Children);

    /// The next entry whose bound is at most `threshold`.
    #[inline(always)]
    fn pop(entries: &mut Vec<Entry>, threshold: f32) -> Option<Entry> {
        loop {
            let entry = entries.pop()?;
            if entry.bound <= threshold {
                return Some(entry);
            }
        }
    }
}

/// A plain stack, for searches that visit everything within a fixed limit.
pub struct AnyOrder;

impl Order for AnyOrder {
    #[inline(always)]
    fn push(entries: &mut Vec<Entry>, children: &Children) {
        for lane in children.lanes {
            entries.push(children.entry(lane));
        }
    }
}

/// A stack that descends into the child with the least bound first.
pub struct DepthFirst;

impl Order for DepthFirst {
    #[inline(always)]
    fn push(entries: &mut Vec<Entry>, children: &Children) {
        let bottom = entries.len();
        for lane in children.lanes {
            let (entry, mut place) = (children.entry(lane), entries.len());
            entries.push(entry);
            while place > bottom && entries[place - 1].bound < entry.bound {
                entries[place] = entries[place - 1];
                place -= 1;
            }
            entries[place] = entry;
        }
    }
}

/// A binary heap: always the least bound of all.
pub(super) struct Heap;

impl Order for Heap {
    #[inline(always)]
    fn push(entries: &mut Vec<Entry>, children: &Children) {
        for lane in children.lanes {
            let (entry, place) = (children.entry(lane), entries.len());
            entries.push(entry);
            sift_up(entries, place, entry);
        }
    }

    #[inline(always)]
    fn pop(entries: &mut Vec<Entry>, threshold: f32) -> Option<Entry> {
        let last = entries.pop()?;
        let least = entries.first().copied().unwrap_or(last);
        let mut place = 0;
        while 2 * place + 2 < entries.len() {
            let child =
                2 * place + 1 + usize::from(entries[2 * place + 2].bound < entries[2 * place + 1].bound);
            (entries[place], place) = (entries[child], child);
        }
        if 2 * place + 2 == entries.len() {
            (entries[place], place) = (entries[2 * place + 1], 2 * place + 1);
        }
        if !entries.is_empty() {
            sift_up(entries, place, last);
        }
        (least.bound <= threshold).then_some(least)
    }
}

#[inline(always)]
fn sift_up(entries: &mut [Entry], mut place: usize, entry: Entry) {
    while place > 0 && entries[(place - 1) / 2].bound > entry.bound {
        (entries[place], place) = (entries[(place - 1) / 2], (place - 1) / 2);
    }
    entries[place] = entry;
}
