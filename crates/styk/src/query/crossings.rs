//! The pairs of parts of two bodies that meet.

use std::ops::ControlFlow;

use super::intersect::is_within;
use super::parts::Parts;
use super::{QueryParams, in_order};
use crate::convex::{Convex, Core};
use crate::mesh::{MeshPair, Surface};
use crate::shape::{Class, Composite, Placed};
use crate::solid::sort_by_ball;

pub(super) fn list(a: &Placed, b: &Placed, params: QueryParams, pairs: &mut Vec<[u32; 2]>) {
    pairs.clear();
    if let (Some(surface_a), Some(surface_b)) = (a.class.surface(), b.class.surface()) {
        MeshPair::new(surface_a, &a.pose, surface_b, &b.pose, params.planar).all_crossings(pairs);
    } else {
        let (first, second, swapped) = in_order(a, b);
        match (first.class.surface(), second.class) {
            (Some(surface), Class::Convex(ball @ Convex { core: Core::Point, .. })) => {
                let parts = Parts::new(Composite::Mesh(surface), &first.pose, second, params.planar);
                in_ball(surface, &parts, ball.radius, params, pairs);
            }
            _ => each_near_part(first, second, params, &mut |i, part, second, params| {
                each_near_part(second, part, params, &mut |j, other_part, part, params| {
                    if is_within(part, other_part, params, None) {
                        pairs.push([i, j]);
                    }
                });
            }),
        }
        if swapped {
            pairs.iter_mut().for_each(|pair| pair.reverse());
        }
    }
    pairs.sort_unstable_by_key(|&[i, j]| u64::from(i) << 32 | u64::from(j));
}

/// Single precision settles all the triangles but those that the ball barely reaches or misses.
fn in_ball(surface: &Surface, parts: &Parts, radius: f64, params: QueryParams, pairs: &mut Vec<[u32; 2]>) {
    let limit = params.limit + parts.rounding;
    let radii = [radius + params.limit, radius + limit + parts.rounding];
    sort_by_ball(surface, parts.other.pose.translation, radii, &mut |number, is_sure| {
        if is_sure
            || parts
                .composite
                .with_part(number, |part| is_within(part, &parts.other, params.of_parts(limit), None))
        {
            pairs.push([number, 0]);
        }
        ControlFlow::Continue(())
    });
}

/// Visits the parts of `body` that may be within the limit of `other`, with both in one frame.
fn each_near_part(
    body: &Placed,
    other: &Placed,
    params: QueryParams,
    visit: &mut dyn FnMut(u32, &Placed, &Placed, QueryParams),
) {
    let Some(composite) = body.class.composite() else { return visit(0, body, other, params) };
    let parts = Parts::new(composite, &body.pose, other, params.planar);
    let limit = params.limit + parts.rounding;
    let _ = parts.each_near(limit, &mut |number, part| {
        visit(number, part, &parts.other, params.of_parts(limit));
        ControlFlow::Continue(limit)
    });
}
