//! The table of the objects that C holds handles to.
//!
//! A handle is a slot's index, a generation and a kind, and is never given out twice. Slots are never freed, so
//! any bits can be looked up. Readers use hazard pointers (Michael, 2004): a thread writes the handle into its own
//! record, fences, and then checks the slot. An editor changes the slot, fences, and waits until no record has the
//! handle. So one of the two sees the other, and readers write no memory that they share. The slab crates count
//! references in the slot, which makes threads that share a shape contend.
//!
//! Threads that had to wait go before any later edit: readers all at once, and editors in the order that they came.
//!
//! Only the caller's thread uses handles. If rayon's did, they could all wait for an edit that waits for a reader
//! that waits for them.

use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, fence};
use std::time::Duration;

use crate::status::{Error, Result, styk_status};
use crate::threads::{Thread, lock};

/// Each has one type of [`Object`].
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Shape = 1,
    Scene,
    Report,
    Robot,
    Checker,
}

const KIND_NAMES: [&str; 5] = ["shape", "scene", "report", "robot", "checker"];

/// # Safety
///
/// No other type has the same kind.
pub(crate) unsafe trait Object: Send + Sync + 'static {
    const KIND: Kind;
}

// From the lowest bit: 3 flags, which only a slot's state has, 4 for the kind, 24 for the index, and the generation.
const FLAGS: u64 = 0b111;
/// No reader has come since the last edit, so the next one need not look for any.
const UNREAD: u64 = 1;
const EDITING: u64 = 2;
/// An edit panicked. The object can only be freed.
const BROKEN: u64 = 4;
const KIND_SHIFT: u32 = 3;
const INDEX_SHIFT: u32 = 7;
const GENERATION: u64 = 1 << 31;
const BELOW_INDEX: u64 = (1 << INDEX_SHIFT) - 1;
const SLOTS: usize = (GENERATION >> INDEX_SHIFT) as usize;
const CHUNK: usize = 1024;

/// A cache line, so that the edits of one object do not slow the readers of the next.
#[derive(Default)]
#[repr(align(64))]
struct Slot {
    /// The handle with its flags, or 0.
    state: AtomicU64,
    object: AtomicPtr<()>,
    /// How many readers an edit has turned away that are not in yet.
    waiting_readers: AtomicU32,
    /// The queue of editors: how many have joined it, and how many have left it. Both wrap.
    tickets: AtomicU32,
    served: AtomicU32,
}

static CHUNKS: [AtomicPtr<Slot>; SLOTS / CHUNK] =
    [const { AtomicPtr::new(std::ptr::null_mut()) }; SLOTS / CHUNK];

/// How many slots were ever used, and the next handle of each vacant one, without a kind.
static VACANT: Mutex<(usize, Vec<u64>)> = Mutex::new((0, Vec::new()));

/// A handle's bits, and the argument that it came in.
#[derive(Clone, Copy)]
pub(crate) struct Handle<T> {
    id: u64,
    name: &'static str,
    kind: std::marker::PhantomData<fn() -> T>,
}

#[inline(always)]
fn slot(id: u64) -> Option<&'static Slot> {
    let index = (id >> INDEX_SHIFT) as usize % SLOTS;
    let chunk = CHUNKS[index / CHUNK].load(Acquire);
    // SAFETY: a chunk has `CHUNK` slots and is never freed.
    (!chunk.is_null()).then(|| unsafe { &*chunk.add(index % CHUNK) })
}

pub(crate) fn insert<T: Object>(object: T) -> Result<u64> {
    let (used, vacant) = &mut *lock(&VACANT);
    if vacant.is_empty() {
        if *used == SLOTS {
            return Err(Error::new(
                styk_status::STYK_ERROR_HANDLE,
                format_args!("{SLOTS} handles are in use"),
            ));
        }
        if used.is_multiple_of(CHUNK) {
            let chunk = Vec::from_iter(std::iter::repeat_with(Slot::default).take(CHUNK)).leak();
            CHUNKS[*used / CHUNK].store(chunk.as_mut_ptr(), Release);
        }
        vacant.push(GENERATION | (*used as u64) << INDEX_SHIFT);
        *used += 1;
    }
    let id = vacant.pop().expect("a vacant slot") | (T::KIND as u64) << KIND_SHIFT;
    let slot = slot(id).expect("its chunk");
    slot.object.store(Box::into_raw(Box::new(object)).cast(), Relaxed);
    slot.state.store(id | UNREAD, Release);
    Ok(id)
}

impl<T: Object> Handle<T> {
    #[inline(always)]
    pub fn new(name: &'static str, id: u64) -> Self {
        Self { id, name, kind: std::marker::PhantomData }
    }

    /// Any number of threads can read at once. `work` may not use another handle.
    #[inline(always)]
    pub fn read<R>(self, work: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        let slot = self.slot()?;
        let _reading = Reading::start([(slot, self.id, self.name)])?;
        // SAFETY: the slot holds a `T`, which is neither edited nor freed while it is being read.
        work(unsafe { &*slot.object.load(Relaxed).cast() })
    }

    #[inline(always)]
    pub fn read_with<U: Object, R>(
        self,
        other: Handle<U>,
        work: impl FnOnce(&T, &U) -> Result<R>,
    ) -> Result<R> {
        let (a, b) = (self.slot()?, other.slot()?);
        let _reading = Reading::start([(a, self.id, self.name), (b, other.id, other.name)])?;
        // SAFETY: as in `read`.
        unsafe { work(&*a.object.load(Relaxed).cast(), &*b.object.load(Relaxed).cast()) }
    }

    /// Waits until no other thread uses the object. `work` may not use another handle.
    #[inline(always)]
    pub fn edit<R>(self, work: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let slot = self.slot()?;
        let state = slot.seize(self.id, self.name)?;
        let mut editing = Editing { slot, state_after: self.id | BROKEN };
        if state & BROKEN != 0 {
            return Err(broken(self.name));
        }
        // SAFETY: the slot holds a `T`, and this thread has seized it.
        let result = work(unsafe { &mut *slot.object.load(Relaxed).cast() });
        editing.state_after = self.id | UNREAD;
        result
    }

    /// Waits as [`Self::edit`] does.
    pub fn free(self) -> Result<()> {
        let slot = self.slot()?;
        slot.seize(self.id, self.name)?;
        // SAFETY: as in `edit`. The box came from `insert`.
        let object = unsafe { Box::<T>::from_raw(slot.object.swap(std::ptr::null_mut(), Relaxed).cast()) };
        slot.state.store(0, Release);
        // A slot that has run out of generations is not used again.
        lock(&VACANT).1.extend((self.id & !BELOW_INDEX).checked_add(GENERATION));
        drop(object);
        Ok(())
    }

    #[inline(always)]
    fn slot(&self) -> Result<&'static Slot> {
        match slot(self.id) {
            Some(slot) if self.id & BELOW_INDEX == (T::KIND as u64) << KIND_SHIFT => Ok(slot),
            _ => Err(not_of_kind(self.id, self.name, T::KIND)),
        }
    }
}

impl Slot {
    /// Shuts out all other threads, and gives the state before.
    #[inline(always)]
    fn seize(&self, id: u64, name: &str) -> Result<u64> {
        let is_awaited = self.waiting_readers.load(Relaxed) != 0
            || self.tickets.load(Relaxed) != self.served.load(Relaxed);
        if !is_awaited && self.state.compare_exchange(id | UNREAD, id | EDITING, Acquire, Relaxed).is_ok() {
            Ok(id | UNREAD)
        } else {
            self.seize_from_others(id, name)
        }
    }

    #[inline(never)]
    fn seize_from_others(&self, id: u64, name: &str) -> Result<u64> {
        let ticket = self.tickets.fetch_add(1, Relaxed);
        wait_while(|| self.served.load(Acquire) != ticket);
        let state = self.start_edit(id);
        self.served.store(ticket.wrapping_add(1), Release);
        let state = state.ok_or_else(|| stale(name))?;
        fence(SeqCst);
        for hazard in Thread::all().flat_map(|thread| &thread.hazards) {
            wait_while(|| hazard.load(Acquire) == id);
        }
        Ok(state)
    }

    /// Turns new readers away, once those that wait are in. It gives the state before, unless the handle is stale.
    fn start_edit(&self, id: u64) -> Option<u64> {
        loop {
            let state = self.state.load(Relaxed);
            if state & !FLAGS != id {
                return None;
            } else if state & EDITING != 0 {
                self.wait_for_edit(id);
            } else if self.waiting_readers.load(Acquire) != 0 {
                wait_while(|| self.waiting_readers.load(Relaxed) != 0 && self.state.load(Relaxed) == state);
            } else if self.state.compare_exchange(state, id | EDITING, Acquire, Relaxed).is_ok() {
                return Some(state);
            }
        }
    }

    /// Whether a thread that has published the handle may read. If not, an edit is under way.
    fn admits(&self, id: u64, name: &str) -> Result<bool> {
        let (Ok(state) | Err(state)) = self.state.compare_exchange(id | UNREAD, id, SeqCst, Acquire);
        match state ^ id {
            0 | UNREAD => Ok(true),
            EDITING => Ok(false),
            BROKEN => Err(broken(name)),
            _ => Err(stale(name)),
        }
    }

    fn wait_for_edit(&self, id: u64) {
        wait_while(|| self.state.load(Relaxed) == id | EDITING);
    }
}

struct Editing {
    slot: &'static Slot,
    state_after: u64,
}

impl Drop for Editing {
    #[inline(always)]
    fn drop(&mut self) {
        self.slot.state.store(self.state_after, Release);
    }
}

/// Counts a reader as waiting, which holds back the slot's next edit.
struct Waiting(&'static Slot);

impl Waiting {
    fn start(slot: &'static Slot) -> Self {
        slot.waiting_readers.fetch_add(1, Relaxed);
        Self(slot)
    }
}

impl Drop for Waiting {
    fn drop(&mut self) {
        self.0.waiting_readers.fetch_sub(1, Release);
    }
}

struct Reading(&'static Thread);

/// A slot, the handle that should be in it, and the argument's name.
type Wanted = (&'static Slot, u64, &'static str);

impl Reading {
    #[inline(always)]
    fn start<const N: usize>(wanted: [Wanted; N]) -> Result<Self> {
        let thread = Thread::current();
        assert!(thread.hazards[0].load(Relaxed) == 0, "a call within a call on the same thread");
        let reading = Self(thread);
        reading.publish(wanted.iter().map(|&(_, id, _)| id));
        if wanted.iter().any(|(slot, id, _)| slot.state.load(Acquire) != *id) {
            reading.wait_for_turn(wanted)?;
        }
        Ok(reading)
    }

    /// While it waits it holds no handle and is counted in one slot only, so no two threads wait for each other.
    #[cold]
    fn wait_for_turn<const N: usize>(&self, wanted: [Wanted; N]) -> Result<()> {
        let mut waiting = None;
        'again: loop {
            for (slot, id, name) in wanted {
                if !slot.admits(id, name)? {
                    self.withdraw();
                    drop(waiting.replace(Waiting::start(slot)));
                    slot.wait_for_edit(id);
                    self.publish(wanted.iter().map(|&(_, id, _)| id));
                    continue 'again;
                }
            }
            return Ok(());
        }
    }

    #[inline(always)]
    fn publish(&self, ids: impl Iterator<Item = u64>) {
        self.0.hazards.iter().zip(ids).for_each(|(hazard, id)| hazard.store(id, Release));
        fence(SeqCst);
    }

    #[inline(always)]
    fn withdraw(&self) {
        self.0.hazards.iter().for_each(|hazard| hazard.store(0, Release));
    }
}

impl Drop for Reading {
    #[inline(always)]
    fn drop(&mut self) {
        self.withdraw();
    }
}

/// Polls, since waking a waiter would cost every call another fence.
fn wait_while(is_busy: impl Fn() -> bool) {
    let mut tries = 0u32;
    while is_busy() {
        match tries {
            0..64 => std::hint::spin_loop(),
            64..128 => std::thread::yield_now(),
            _ => std::thread::sleep(Duration::from_micros(100)),
        }
        tries = tries.saturating_add(1);
    }
}

#[cold]
fn not_of_kind(id: u64, name: &str, wanted: Kind) -> Error {
    let found = KIND_NAMES.get((((id & BELOW_INDEX) >> KIND_SHIFT) as usize).wrapping_sub(1));
    let cause = match found {
        _ if id == 0 => "the handle is null".into(),
        Some(found) if id & FLAGS == 0 && slot(id).is_some() => {
            format!("the handle is of a {found}, and not of a {}", KIND_NAMES[wanted as usize - 1])
        }
        _ => "this is no handle".into(),
    };
    Error::new(styk_status::STYK_ERROR_HANDLE, format_args!("{name}: {cause}"))
}

#[cold]
fn stale(name: &str) -> Error {
    Error::new(
        styk_status::STYK_ERROR_HANDLE,
        format_args!("{name}: the handle was freed, or never given out"),
    )
}

#[cold]
fn broken(name: &str) -> Error {
    Error::new(styk_status::STYK_ERROR_INTERNAL, format_args!("{name}: a fault in an earlier edit broke it"))
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Counter(u32);

    // SAFETY: no robot is made in this process.
    unsafe impl Object for Counter {
        const KIND: Kind = Kind::Robot;
    }

    /// Starts `other` during one edit, and makes a second edit at once. Gives what each of the last two found.
    fn between_edits(other: fn(Handle<Counter>) -> Result<u32>) -> [Option<u32>; 2] {
        let id = insert(Counter(0)).unwrap();
        let (counter, slot) = (move || Handle::<Counter>::new("counter", id), slot(id).unwrap());
        let first = counter().edit(|it| {
            it.0 += 1;
            let thread = std::thread::spawn(move || other(counter()).ok());
            wait_while(|| {
                slot.waiting_readers.load(Relaxed) == 0
                    && slot.tickets.load(Relaxed) == slot.served.load(Relaxed)
            });
            Ok(thread)
        });
        let second = count(counter()).ok();
        [first.unwrap().join().unwrap(), second]
    }

    fn count(counter: Handle<Counter>) -> Result<u32> {
        counter.edit(|it| {
            it.0 += 1;
            Ok(it.0)
        })
    }

    #[test]
    fn a_call_that_waits_goes_before_the_next_edit() {
        for _ in 0..10 {
            assert_eq!(between_edits(|it| it.read(|it| Ok(it.0))), [Some(1), Some(2)]);
            assert_eq!(between_edits(count), [Some(2), Some(3)]);
            assert_eq!(between_edits(|it| it.free().map(|()| 0)), [Some(0), None]);
        }
    }
}
