//! Errors on their way to the user.

use std::fmt;
use std::io::{self, Write};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug)]
pub enum Error {
    /// Names the place and the cause.
    Message(String),
    /// Nobody reads the output any more.
    ClosedPipe,
}

impl Error {
    pub fn new(message: impl fmt::Display) -> Self {
        Self::Message(message.to_string())
    }

    pub fn writing(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format_args!("cannot write the output: {error}")),
        }
    }

    pub fn no_threads(error: impl fmt::Display) -> Self {
        Self::new(format_args!("cannot start the threads (try a lower --threads): {error}"))
    }
}

impl From<styk_io::Error> for Error {
    fn from(error: styk_io::Error) -> Self {
        Self::new(error)
    }
}

impl From<styk_io::json::Error> for Error {
    fn from(error: styk_io::json::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message(message) => f.write_str(message),
            Self::ClosedPipe => f.write_str("the output was closed"),
        }
    }
}

/// Prints a warning. The work goes on even if nobody reads it.
pub fn warn(warning: impl AsRef<str>) {
    let _ = writeln!(io::stderr(), "warning: {}", styk_io::text::printable(warning.as_ref()));
}
