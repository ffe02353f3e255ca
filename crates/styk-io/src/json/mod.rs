//! Strict JSON input: an error names its place, and an unknown or repeated key is refused.
//!
//! A body's `type` and a query's `query` decide which other keys are allowed, and may stand anywhere in the object.
//! serde's tagged enums would buffer such an object and lose the place of an error. So
//! [`json_object!`](crate::json_object) defines one struct with a [`Key`] for each key that may occur.

mod error;
mod key;
mod values;

use serde::Deserialize;

pub use error::{Error, Result};
pub use key::{Key, array, length, list, vector, whole};
pub use values::{Entries, ListOr};

/// Reads a text that holds one value.
pub fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        // Tracking the place allocates for every key, so only a text that has failed is read that way.
        let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text));
        Error::of_serde(tracked.err().map_or(".".into(), |error| error.path().to_string()), &error)
    })
}

/// Reads a saved file. A `version` later than `latest` is refused before the keys that it may have added.
pub(crate) fn parse_versioned<'a, T: Deserialize<'a>>(text: &'a str, latest: u32) -> Result<T> {
    #[derive(Deserialize)]
    struct Versioned {
        version: f64,
    }
    if let Ok(Versioned { version }) = serde_json::from_str(text)
        && whole::<u32>(&version).map_err(|error| error.within("version"))? > latest
    {
        return Err(Error::new(format_args!("this styk reads only up to version {latest}; get a newer one")));
    }
    parse(text)
}
