//! A record for each thread that calls the library: the handles that it is reading, and its last error.

use std::cell::Cell;
use std::ffi::CString;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// Records are never freed, and one passes to a new thread when its own ends. Each has cache lines of its own.
#[repr(align(128))]
pub(crate) struct Thread {
    /// The handles in use, or zeros. Only the record's thread writes them.
    pub hazards: [AtomicU64; 2],
    pub last_error: Mutex<LastError>,
    is_taken: AtomicBool,
    next: OnceLock<Box<Thread>>,
}

pub(crate) struct LastError {
    pub message: Option<CString>,
    pub needed_capacity: usize,
}

impl LastError {
    const NONE: Self = Self { message: None, needed_capacity: 0 };
}

static FIRST: Thread = Thread::new();

thread_local! {
    static CURRENT: Cell<Option<&'static Thread>> = const { Cell::new(None) };
    static RELEASE: Release = const { Release };
}

struct Release;

impl Drop for Release {
    fn drop(&mut self) {
        if let Some(thread) = CURRENT.take() {
            thread.is_taken.store(false, Ordering::Release);
        }
    }
}

impl Thread {
    const fn new() -> Self {
        Self {
            hazards: [const { AtomicU64::new(0) }; 2],
            last_error: Mutex::new(LastError::NONE),
            is_taken: AtomicBool::new(false),
            next: OnceLock::new(),
        }
    }

    #[inline(always)]
    pub fn current() -> &'static Self {
        CURRENT.get().unwrap_or_else(Self::claim)
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        std::iter::successors(Some(&FIRST), |thread| thread.next.get().map(Box::as_ref))
    }

    #[cold]
    fn claim() -> &'static Self {
        let mut thread = &FIRST;
        while thread.is_taken.swap(true, Ordering::Acquire) {
            thread = thread.next.get_or_init(|| Box::new(Self::new()));
        }
        *lock(&thread.last_error) = LastError::NONE;
        CURRENT.set(Some(thread));
        // This fails in a destructor of the caller's that runs after ours. That thread keeps its record.
        let _ = RELEASE.try_with(|_| ());
        thread
    }
}

/// For data that no panic leaves half written.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
