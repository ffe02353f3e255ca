//! Work without the GIL: on rayon's threads, after a fork too, and stopped by Ctrl-C.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

use crate::error::Result;

/// How often Python's signal handlers run during long work: too soon for a person to notice.
const SIGNAL_PERIOD: Duration = Duration::from_millis(50);

/// A forked child has none of the global pool's threads, and would wait for them for ever. It gets its own.
static IS_FORKED: AtomicBool = AtomicBool::new(false);
/// Locked only with the GIL, so never across a fork.
static CHILD_POOL: Mutex<Option<&'static ThreadPool>> = Mutex::new(None);

#[pyfunction]
pub fn after_fork() {
    IS_FORKED.store(true, Relaxed);
    *CHILD_POOL.lock().unwrap_or_else(PoisonError::into_inner) = None;
}

fn child_pool(_: Python) -> Result<Option<&'static ThreadPool>> {
    if !IS_FORKED.load(Relaxed) {
        return Ok(None);
    }
    let mut pool = CHILD_POOL.lock().unwrap_or_else(PoisonError::into_inner);
    if pool.is_none() {
        let built = ThreadPoolBuilder::new().build().map_err(no_threads)?;
        *pool = Some(Box::leak(Box::new(built)));
    }
    Ok(*pool)
}

/// Runs `work` to its end while other Python threads go on. All that may use rayon goes through here,
/// [`interruptible`] or [`abandonable`].
pub fn detached<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let pool = child_pool(py)?;
    let (mut work, mut answer) = (Some(work), None);
    run_in(py, pool, &mut || answer = work.take().map(|work| work()));
    answer.expect("the work has run")
}

/// As [`detached`], unless the work is so quick that handing over the GIL is not worth it.
#[inline]
pub fn detached_unless<T: Send>(
    py: Python,
    is_quick: bool,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    if is_quick { work() } else { detached(py, work) }
}

fn run_in(py: Python, pool: Option<&ThreadPool>, work: &mut (dyn FnMut() + Send)) {
    py.detach(|| match pool {
        Some(pool) => pool.install(work),
        None => work(),
    });
}

/// Set once a signal handler has raised an exception.
#[derive(Default)]
pub struct Stop(AtomicBool);

struct Stopped;

impl Stop {
    /// If so, the work's answer is thrown away.
    #[inline]
    pub fn is_set(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// If it is set, unwinds out of the library's callback. rayon still starts every job that is left, so
    /// this is only for work of few jobs.
    pub fn check(&self) {
        if self.is_set() {
            resume_unwind(Box::new(Stopped));
        }
    }
}

/// Runs `work` on rayon's threads, while this one looks after Python's signals.
pub fn interruptible<T: Send>(py: Python, work: impl FnOnce(&Stop) -> Result<T> + Send) -> Result<T> {
    let mut answer = None;
    supervise(py, Box::new(|stop| answer = Some(work(stop))))?;
    answer.expect("the work has run")
}

type Work<'a> = Box<dyn FnOnce(&Stop) + Send + 'a>;

fn supervise(py: Python, work: Work) -> Result<()> {
    let (pool, stop) = (child_pool(py)?, Stop::default());
    py.detach(|| match pool {
        Some(pool) => pool.in_place_scope(|scope| watch(scope, work, &stop)),
        None => rayon::in_place_scope(|scope| watch(scope, work, &stop)),
    })
}

fn watch<'a>(scope: &Scope<'a>, work: Work<'a>, stop: &'a Stop) -> Result<()> {
    let (running, ended) = channel::<()>();
    scope.spawn(move |_| {
        let _running = running;
        if let Err(cause) = catch_unwind(AssertUnwindSafe(|| work(stop)))
            && !cause.is::<Stopped>()
        {
            resume_unwind(cause);
        }
    });
    wait(&ended).inspect_err(|_| stop.0.store(true, Relaxed))
}

/// Runs Python's signal handlers until the other end is dropped, or one of them raises an exception.
fn wait(ended: &Receiver<()>) -> Result<()> {
    while ended.recv_timeout(SIGNAL_PERIOD) == Err(RecvTimeoutError::Timeout) {
        Python::try_attach(|py| py.check_signals()).transpose()?;
    }
    Ok(())
}

/// Work on fewer items than this ends soon, and would notice the time that a thread takes to start.
const LONG_WORK: usize = 1000;

/// The size of work that may take any time, such as reading a file.
pub const ANY_SIZE: usize = usize::MAX;

/// For work on `size` items that has no place to stop at. Ctrl-C leaves it to end on a thread of its own.
pub fn abandonable<T: Send + 'static>(
    py: Python,
    size: usize,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    if size < LONG_WORK {
        return detached(py, work);
    }
    let (pool, (running, ended)) = (child_pool(py)?, channel::<()>());
    let worker = thread::Builder::new().spawn(move || {
        let _running = running;
        match pool {
            Some(pool) => pool.install(work),
            None => work(),
        }
    });
    let worker = worker.map_err(no_threads)?;
    py.detach(move || wait(&ended).and_then(|()| worker.join().unwrap_or_else(|cause| resume_unwind(cause))))
}

fn no_threads(cause: impl Display) -> PyErr {
    PyRuntimeError::new_err(format!("cannot start threads: {cause}"))
}
