//! Signed distances of bodies that are not convex, against closed forms, EPA, brute force and finite differences.

mod depths;
mod sheets;
mod touches;

use styk::{Body, Distance, Query};

fn signed<'a, const D: usize>(a: impl Into<Body<'a, D>>, b: impl Into<Body<'a, D>>) -> Distance<D> {
    let found = Query::new().signed(true).distance(a, b).unwrap().unwrap();
    assert!(found.lower <= found.distance && found.distance <= found.upper, "{found:?}");
    found
}
