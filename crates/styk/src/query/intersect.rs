//! Whether bodies of any two classes are within a distance, which may be 0.

use std::ops::ControlFlow;

use super::parts::Parts;
use super::{QueryParams, Route, half_space, in_order, interior, route, sdf};
use crate::convex::{Pair, WarmStart};
use crate::math::simd::vectorized;
use crate::mesh::MeshPair;
use crate::shape::{Composite, Placed};

pub(super) fn is_within(a: &Placed, b: &Placed, params: QueryParams, warm: Option<&mut WarmStart>) -> bool {
    let (a, b, _) = in_order(a, b);
    if let Some(verdict) = sdf::verdict(a, b, params.limit) {
        return verdict;
    }
    match route(a, b) {
        Route::Convex(own, other) => vectorized!(simd => {
            Pair::new(own, &a.pose, other, &b.pose, params.planar).is_within_with(simd, params.convex(), warm)
        }),
        Route::HalfSpace(own) => half_space::gap(own, &a.pose, b).lower <= params.limit,
        Route::Meshes([own, other]) => {
            MeshPair::new(own, &a.pose, other, &b.pose, params.planar).is_within(params.limit)
        }
        Route::Parts(composite) => any_part_within(composite, [a, b], params),
        Route::Solids => {
            is_within(&a.boundary(), &b.boundary(), params, None) || interior::first_contained(a, b).is_some()
        }
    }
}

#[inline(never)]
fn any_part_within(composite: Composite, [a, b]: [&Placed; 2], params: QueryParams) -> bool {
    let parts = Parts::new(composite, &a.pose, b, params.planar);
    let limit = params.limit + parts.rounding;
    let visit = &mut |_, part: &Placed| match is_within(part, &parts.other, params.of_parts(limit), None) {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(limit),
    };
    parts.each_near(limit, visit).is_break()
}
