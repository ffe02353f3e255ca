//! Status codes, messages and warnings, and the guard that stops a panic.

use std::any::Any;
use std::ffi::{CString, c_char, c_void};
use std::fmt::Display;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use crate::threads::{LastError, Thread, lock};

/// How a call went. Later releases may add errors.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum styk_status {
    STYK_OK = 0,
    /// A null pointer, a NaN, an unknown name, or another value that cannot be used.
    STYK_ERROR_ARGUMENT = 1,
    /// A handle is null, freed, or of another kind.
    STYK_ERROR_HANDLE = 2,
    /// A file cannot be read or written, or a clash check refuses its input.
    STYK_ERROR_FILE = 3,
    /// A list does not fit: see styk_needed_capacity.
    STYK_ERROR_CAPACITY = 4,
    /// A fault in styk.
    STYK_ERROR_INTERNAL = 5,
}

/// Takes a warning on the thread whose call caused it. It may call styk, and must return normally.
pub type styk_warning_handler = Option<unsafe extern "C" fn(message: *const c_char, context: *mut c_void)>;

/// The version of the library, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn styk_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The cause of this thread's last error, or "". It lasts until the thread has another error or ends.
#[unsafe(no_mangle)]
pub extern "C" fn styk_last_error() -> *const c_char {
    lock(&Thread::current().last_error).message.as_deref().unwrap_or(c"").as_ptr()
}

/// The length of the list that did not fit, if this thread's last error was STYK_ERROR_CAPACITY. Otherwise 0.
#[unsafe(no_mangle)]
pub extern "C" fn styk_needed_capacity() -> usize {
    lock(&Thread::current().last_error).needed_capacity
}

/// Sends the warnings of all threads to `handler`, with `context`. With null they go to stderr, as at the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn styk_set_warning_handler(handler: styk_warning_handler, context: *mut c_void) {
    *lock(&HANDLER) = (handler, context.expose_provenance());
}

static HANDLER: Mutex<(styk_warning_handler, usize)> = Mutex::new((None, 0));

/// No handle may be in use by this thread, since the handler may call the library.
pub(crate) fn warn(warnings: impl IntoIterator<Item = impl Display>) {
    for warning in warnings {
        let (handler, context) = *lock(&HANDLER);
        match handler {
            // SAFETY: the caller of `styk_set_warning_handler` vouches for both.
            Some(handler) => unsafe {
                handler(c_text(warning).as_ptr(), std::ptr::with_exposed_provenance_mut(context))
            },
            None => drop(writeln!(std::io::stderr(), "styk: warning: {warning}")),
        }
    }
}

pub(crate) fn c_text(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', "\u{fffd}")).unwrap_or_default()
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Boxed, so that a result is no larger than its value.
#[derive(Debug)]
pub(crate) struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    status: styk_status,
    message: String,
    needed_capacity: usize,
}

impl Error {
    #[cold]
    pub fn new(status: styk_status, message: impl Display) -> Self {
        Self(Box::new(Details { status, message: message.to_string(), needed_capacity: 0 }))
    }

    #[cold]
    pub fn argument(name: &str, cause: impl Display) -> Self {
        Self::new(styk_status::STYK_ERROR_ARGUMENT, format_args!("{name}: {cause}"))
    }

    #[cold]
    pub fn capacity(needed: usize, capacity: usize) -> Self {
        let message = format_args!("capacity: the list has {needed} items, and there is room for {capacity}");
        let mut error = Self::new(styk_status::STYK_ERROR_CAPACITY, message);
        error.0.needed_capacity = needed;
        error
    }

    /// Names the item of an array that is at fault.
    #[cold]
    pub fn at(mut self, what: &str, index: usize) -> Self {
        self.0.message = format!("{what} {index}: {}", self.0.message);
        self
    }

    #[cold]
    fn of_panic(payload: Box<dyn Any + Send>) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        Self::new(styk_status::STYK_ERROR_INTERNAL, format_args!("a fault in styk: {text}"))
    }

    #[cold]
    fn record(self) -> styk_status {
        let Details { status, message, needed_capacity } = *self.0;
        *lock(&Thread::current().last_error) = LastError { message: Some(c_text(message)), needed_capacity };
        status
    }
}

impl From<styk::Error> for Error {
    #[cold]
    fn from(error: styk::Error) -> Self {
        Self::new(styk_status::STYK_ERROR_ARGUMENT, error)
    }
}

#[cfg(feature = "io")]
impl From<styk_robot::Error> for Error {
    #[cold]
    fn from(error: styk_robot::Error) -> Self {
        Self::new(styk_status::STYK_ERROR_ARGUMENT, error)
    }
}

#[cfg(feature = "io")]
impl From<styk_io::Error> for Error {
    #[cold]
    fn from(error: styk_io::Error) -> Self {
        Self::new(styk_status::STYK_ERROR_FILE, error)
    }
}

/// Runs the body of an exported function. An object whose edit panics is marked as broken, so none is seen half
/// edited.
#[inline(always)]
pub(crate) fn call(work: impl FnOnce() -> Result<()>) -> styk_status {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => styk_status::STYK_OK,
        Ok(Err(error)) => error.record(),
        Err(payload) => Error::of_panic(payload).record(),
    }
}
