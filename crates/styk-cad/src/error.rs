//! Why a file was refused.

/// Why a file was refused. Its text may hold that of the file.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The file stops before its last line.
    #[error("the file is cut short")]
    Truncated,
    /// The file breaks a rule of its format.
    #[error("{0}")]
    Invalid(String),
    /// The file may be sound, and another reader may take it.
    #[error("{0}")]
    Unsupported(String),
    /// The file goes beyond a limit that keeps time and memory in bounds.
    #[error("the file exceeds the limit of {limit} {what}")]
    Limit {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
}

impl Error {
    pub(crate) fn invalid(message: impl ToString) -> Self {
        Self::Invalid(message.to_string())
    }

    pub(crate) fn unsupported(message: impl ToString) -> Self {
        Self::Unsupported(message.to_string())
    }
}
