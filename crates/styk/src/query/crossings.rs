//! The pairs of parts of two bodies that meet.

use std::ops::ControlFlow;

use super::parts::Parts;
use super::proximity::is_within;
use super::{QueryParams, in_order};
use crate::mesh::MeshPair;
use crate::shape::{Class, Placed};

pub(super) fn list(a: &Placed, b: &Placed, ask: QueryParams, pairs: &mut Vec<[u32; 2]>) {
    pairs.clear();
    if let (Class::Surface(surface_a), Class::Surface(surface_b)) = (a.class, b.class) {
        MeshPair::new(surface_a, &a.pose, surface_b, &b.pose, ask.planar).all_crossings(pairs);
    } else {
        let (first, second, swapped) = in_order(a, b);
        each_near_part(first, second, ask, &mut |i, part, second, ask| {
            each_near_part(second, part, ask, &mut |j, other_part, part, ask| {
                if is_within(part, other_part, ask, None) {
                    pairs.push(if swapped { [j, i] } else { [i, j] });
                }
            });
        });
    }
    pairs.sort_unstable_by_key(|&[i, j]| u64::from(i) << 32 | u64::from(j));
}

/// Visits the parts of `whole` that may be within the limit of `other`, with both in one frame.
fn each_near_part(
    whole: &Placed,
    other: &Placed,
    ask: QueryParams,
    visit: &mut dyn FnMut(u32, &Placed, &Placed, QueryParams),
) {
    if matches!(whole.class, Class::Convex(_) | Class::HalfSpace(_)) {
        return visit(0, whole, other, ask);
    }
    let parts = Parts::new(whole, other, ask.planar);
    let limit = ask.goal.limit + parts.rounding;
    let _ = parts.each_near(limit, &mut |number, part| {
        visit(number, part, &parts.other, ask.of_parts(limit));
        ControlFlow::Continue(limit)
    });
}
