//! Fits the tuner's default unit costs to the present code, and writes them to `src/tune/fitted.rs`.
//!
//! `cargo run --release -p styk --example unit_costs`, on an idle machine.

use std::error::Error;
use std::fs;
use std::path::Path;

use styk::tune::{QueryKind, UnitCosts};
use styk::{Arity, Layout, Volume};

/// Each cost is the median of so many measurements.
const ROUNDS: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let rounds = [(); ROUNDS].map(|()| pool.install(UnitCosts::measure));
    let nanoseconds = |cost: &dyn Fn(&UnitCosts) -> f64| {
        let mut costs = rounds.each_ref().map(cost);
        costs.sort_by(f64::total_cmp);
        format!("{:.2e}", 1e9 * costs[ROUNDS / 2])
    };
    let by_query = |cost: &dyn Fn(&UnitCosts, QueryKind) -> f64| {
        Vec::from_iter(QueryKind::ALL.iter().map(|&query| nanoseconds(&|costs| cost(costs, query))))
            .join(", ")
    };
    let row = |&volume: &Volume| {
        let cell = |&arity: &Arity| {
            let mut layout = Layout::new();
            (layout.volume, layout.arity) = (volume, arity);
            let update = nanoseconds(&|costs| costs.volume_update(layout));
            format!("[{update}, {}]", by_query(&|costs, query| costs.volume_test(layout, query)))
        };
        format!("    [{}],\n", Vec::from_iter(Arity::ALL.iter().map(cell)).join(", "))
    };
    let text = format!(
        "//! The default unit costs, in nanoseconds. `cargo run --release -p styk --example unit_costs` writes this file.\n\n\
         #[rustfmt::skip]\npub(super) const VOLUMES: [[[f64; 4]; 3]; 8] = [\n{}];\n\n\
         pub(super) const PRIMITIVES: [f64; 3] = [{}];\n",
        String::from_iter(Volume::ALL.iter().map(row)),
        by_query(&UnitCosts::primitive_test),
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tune/fitted.rs");
    fs::write(path.with_extension("draft"), text)?;
    Ok(fs::rename(path.with_extension("draft"), path)?)
}
