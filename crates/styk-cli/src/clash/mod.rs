//! What `styk clash` reads and writes.

mod baseline;
pub mod csv;
mod filter;
pub mod json;
mod load;
mod report;
mod scene;
pub mod table;
mod unscaled;

pub use baseline::Baseline;
pub use filter::Filter;
pub use load::Loaded;
pub use report::{Entry, Part, Report};
pub use scene::{Scene, read_parts};
pub use styk_io::{Inputs, Length, Stated, Unit, UnitRule};
pub use unscaled::Unscaled;
