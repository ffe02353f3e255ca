//! What `styk clash` reads and writes.

mod baseline;
pub mod csv;
mod filter;
pub mod json;
mod load;
mod report;
pub mod table;

pub use baseline::Baseline;
pub use filter::Filter;
pub use load::Loaded;
pub use report::{Entry, Part, Report};
pub use styk_io::scene::Scene;
pub use styk_io::{Inputs, Length, Unit, UnitRule};
