//! Whether bodies of any two classes are within a distance, which may be 0.

use std::ops::ControlFlow;

use super::parts::Parts;
use super::{QueryParams, field, half_space, in_order, solids};
use crate::convex::{Pair, WarmStart};
use crate::math::simd::vectorized;
use crate::mesh::MeshPair;
use crate::shape::{Class, Placed};

pub(super) fn is_within(a: &Placed, b: &Placed, ask: QueryParams, warm: Option<&mut WarmStart>) -> bool {
    let (a, b, _) = in_order(a, b);
    if let Some(verdict) = field::verdict(a, b, ask.goal.limit) {
        return verdict;
    }
    match (a.class, b.class) {
        (Class::Convex(convex_a), Class::Convex(convex_b)) => vectorized!(simd => {
            Pair::new(convex_a, &a.pose, convex_b, &b.pose, ask.planar).is_within_with(simd, ask.goal, warm)
        }),
        (Class::HalfSpace(own), _) => half_space::gap(own, &a.pose, b).lower <= ask.goal.limit,
        (Class::Surface(surface_a), Class::Surface(surface_b)) => {
            MeshPair::new(surface_a, &a.pose, surface_b, &b.pose, ask.planar).is_within(ask.goal.limit)
                || solids::first_buried(a, b).is_some()
        }
        _ => any_part_within(a, b, ask) || solids::first_buried(a, b).is_some(),
    }
}

#[inline(never)]
fn any_part_within(whole: &Placed, other: &Placed, ask: QueryParams) -> bool {
    let parts = Parts::new(whole, other, ask.planar);
    let limit = ask.goal.limit + parts.rounding;
    let search =
        parts.each_near(
            limit,
            &mut |_, part| match is_within(part, &parts.other, ask.of_parts(limit), None) {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(limit),
            },
        );
    search.is_break()
}
