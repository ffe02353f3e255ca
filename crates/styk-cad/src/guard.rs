//! Keeps the libraries' panics from the user, and gives their recursion room.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::Error;

/// It is only reserved, and is ample for the longest chain of references.
const STACK_BYTES: usize = 64 << 20;

thread_local! {
    static IS_SILENT: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on as many threads as rayon has now, but on ones that print no panic.
pub(crate) fn in_pool<T: Send>(work: impl FnOnce() -> Result<T, Error> + Send) -> Result<T, Error> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IS_SILENT.get() {
                previous(info);
            }
        }));
    });
    let builder = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads());
    let pool = builder.stack_size(STACK_BYTES).start_handler(|_| IS_SILENT.set(true)).build();
    pool.map_err(|error| Error::invalid(format_args!("cannot start a thread: {error}")))?
        .install(|| catching(work))
}

/// Turns a panic into an error. The caller must not use again what `work` has changed.
pub(crate) fn catching<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::unsupported("its geometry could not be evaluated")))
}

#[cfg(test)]
mod tests {
    use rayon::prelude::*;

    use super::*;

    #[test]
    fn a_panic_on_any_thread_of_the_pool_is_a_silent_error() {
        assert!(in_pool(|| Ok(rayon::broadcast(|_| IS_SILENT.get()))).unwrap().iter().all(|&it| it));
        let failing = || Ok((0..64).into_par_iter().map(|n| 1 / (n - 40)).sum::<i32>());
        assert!(matches!(in_pool(failing), Err(Error::Unsupported(_))));
        assert!(!IS_SILENT.get());
    }
}
