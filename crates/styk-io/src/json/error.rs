//! An error with its place in a JSON value, such as `a.parts[2].radius`.

use std::fmt;

use serde_json::error::Category;

/// The result of reading a JSON value.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a JSON value was refused. The place grows as the error passes up through lists and objects.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{place}{}{cause}", if place.is_empty() { "" } else { ": " })]
pub struct Error {
    place: String,
    cause: String,
}

impl Error {
    /// An error of the value at hand.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { place: String::new(), cause: cause.to_string() }
    }

    /// The same error, seen from the object that has this key, or the list that has this `[index]`.
    pub fn within(self, step: &str) -> Self {
        let dot = if self.place.is_empty() || self.place.starts_with('[') { "" } else { "." };
        Self { place: format!("{step}{dot}{}", self.place), ..self }
    }

    /// Puts serde's message, which speaks of Rust's types, in JSON's terms.
    pub(super) fn of_serde(place: String, error: &serde_json::Error) -> Self {
        let message = error.to_string();
        match error.classify() {
            Category::Data => {}
            Category::Eof => return Self::new(format_args!("the JSON is cut short: {message}")),
            _ if message.starts_with("recursion") => return Self::new("lists and objects nest too deep"),
            _ => return Self::new(format_args!("not valid JSON: {message}")),
        }
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        let (found, expected) = message.rsplit_once(", expected ").unwrap_or((message, ""));
        let error = if let Some(key) = found.strip_prefix("duplicate field ") {
            Self::new("this key is given twice").within(key.trim_matches('`'))
        } else if found.starts_with("unknown field ") {
            Self::new(format_args!("unknown key; expected {}", expected.replace('`', "")))
        } else if let Some(found) = found.strip_prefix("invalid type: ") {
            Self::new(format_args!("expected {}, found {:.64}", json_term(expected), json_term(found)))
        } else {
            Self::new(message)
        };
        if place == "." { error } else { error.within(&format!("{place:.1000}")) }
    }
}

fn json_term(term: &str) -> &str {
    match term {
        "f64" => "a number",
        "a boolean" => "true or false",
        "a sequence" | "sequence" => "a list",
        "map" => "an object",
        _ => term,
    }
}

impl From<styk::Error> for Error {
    fn from(error: styk::Error) -> Self {
        Self::new(error)
    }
}

impl From<styk_robot::Error> for Error {
    fn from(error: styk_robot::Error) -> Self {
        Self::new(error)
    }
}
