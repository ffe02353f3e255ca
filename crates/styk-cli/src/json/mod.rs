//! Strict reading of JSON input: every error names its place, and no key goes unnoticed.

mod file;
mod node;
mod parse;

use std::borrow::Cow;
use std::path::Path;

pub use file::{check_version, read_file};
pub use node::Node;

/// Unlike `serde_json::Value`, this keeps repeated keys, so that they can be refused.
#[derive(Clone)]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Number(f64),
    Text(Cow<'a, str>),
    /// A file named on the command line, where names need not be UTF-8.
    Path(&'a Path),
    List(Vec<Json<'a>>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Json<'a> {
    pub fn object(entries: impl IntoIterator<Item = (&'a str, Json<'a>)>) -> Self {
        Self::Object(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    pub fn numbers(numbers: &[f64]) -> Self {
        Self::List(numbers.iter().copied().map(Self::Number).collect())
    }
}
