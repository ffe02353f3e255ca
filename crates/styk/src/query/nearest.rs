//! The distance between bodies of any two classes.

use std::ops::ControlFlow;

use super::parts::Parts;
use super::{QueryParams, field, half_space, in_order, solids};
use crate::convex::{Gap, Pair, WarmStart};
use crate::math::simd::vectorized;
use crate::math::{Vec3, max, min};
use crate::mesh::MeshPair;
use crate::shape::{Class, Placed};

#[derive(Clone, Copy)]
pub(super) struct Separation {
    pub gap: Gap,
    pub parts: [Option<u32>; 2],
}

impl Separation {
    /// The same with the two bodies swapped.
    pub fn flipped(self) -> Self {
        let Self { gap, parts: [own, other] } = self;
        Self { gap: gap.flipped(), parts: [other, own] }
    }
}

/// `None` if the distance is proven beyond the limit.
pub(super) fn in_fixed_order(
    a: &Placed,
    b: &Placed,
    ask: QueryParams,
    warm: Option<&mut WarmStart>,
) -> Option<Separation> {
    let gap = match (a.class, b.class) {
        (Class::Convex(convex_a), Class::Convex(convex_b)) => vectorized!(simd => {
            let pair = Pair::new(convex_a, &a.pose, convex_b, &b.pose, ask.planar);
            let gap = pair.gap_with(simd, ask.goal, warm)?;
            Some(if ask.signed { gap } else { unsigned(gap, || pair.common_point()) }.moved(&a.pose))
        })?,
        (Class::HalfSpace(own), _) => {
            let gap = Some(half_space::gap(own, &a.pose, b)).filter(|gap| gap.lower <= ask.goal.limit)?;
            if ask.signed { gap } else { unsigned(gap, || gap.point_b()) }
        }
        (Class::Surface(surface_a), Class::Surface(surface_b)) => {
            let pair = MeshPair::new(surface_a, &a.pose, surface_b, &b.pose, ask.planar);
            let found =
                pair.nearest(ask.goal.limit).map(|(gap, parts)| Separation { gap, parts: parts.map(Some) });
            return solids::with_insides(a, b, found);
        }
        (Class::Surface(surface), Class::Convex(convex))
            if surface.is_solid && ask.signed && solids::is_point(convex) =>
        {
            if let Some(gap) = field::to_point(a, b.pose.translation, ask.goal.accuracy) {
                return (gap.lower <= ask.goal.limit).then_some(Separation { gap, parts: [None; 2] });
            }
            let (gap, triangle) = solids::to_point(surface, &a.pose, b.pose.translation);
            return (gap.lower <= ask.goal.limit)
                .then_some(Separation { gap, parts: [Some(triangle), None] });
        }
        _ => return solids::with_insides(a, b, nearest_part(a, b, ask)),
    };
    Some(Separation { gap, parts: [None; 2] })
}

fn unsigned(gap: Gap, common_point: impl FnOnce() -> Vec3) -> Gap {
    let point_a = if gap.distance < 0.0 { common_point() } else { gap.point_a };
    Gap {
        distance: max(gap.distance, 0.0),
        lower: max(gap.lower, 0.0),
        upper: max(gap.upper, 0.0),
        point_a,
        ..gap
    }
}

pub(super) fn in_any_order(a: &Placed, b: &Placed, ask: QueryParams) -> Option<Separation> {
    let (first, second, swapped) = in_order(a, b);
    let found = in_fixed_order(first, second, ask, None)?;
    Some(if swapped { found.flipped() } else { found })
}

/// The least over the parts of `whole`, the lowest-numbered of equals. Of those that touch, the one that
/// the default tree finds first.
#[inline(never)]
fn nearest_part(whole: &Placed, other: &Placed, ask: QueryParams) -> Option<Separation> {
    let parts = Parts::new(whole, other, ask.planar);
    let (mut limit, mut lower, mut best) =
        (ask.goal.limit + parts.rounding, f64::INFINITY, None::<Separation>);
    let _ = parts.each_near(limit, &mut |number, part| {
        let Some(Separation { gap, parts: [_, of_other] }) =
            in_any_order(part, &parts.other, ask.of_parts(limit))
        else {
            return ControlFlow::Continue(limit);
        };
        (limit, lower) = (min(limit, gap.upper), min(lower, gap.lower));
        if best.is_none_or(|best| (gap.distance, Some(number)) < (best.gap.distance, best.parts[0])) {
            best = Some(Separation { gap, parts: [Some(number), of_other] });
        }
        if gap.distance == 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(limit) }
    });
    let best = best?;
    if let (0.0, Class::Surface(surface)) = (best.gap.distance, whole.class)
        && !std::ptr::eq(surface.standard(), surface)
    {
        return nearest_part(&whole.with_standard_tree(), other, ask);
    }
    let gap =
        Gap { lower: max(lower - parts.rounding, 0.0), upper: best.gap.upper + parts.rounding, ..best.gap };
    Some(Separation { gap: gap.moved(&whole.pose), ..best })
}

/// The gap between two bodies in space that are not compounds, with meshes taken as their triangles alone.
pub(crate) fn ignoring_insides(a: &Placed, b: &Placed, limit: f64) -> Option<Gap> {
    let ask =
        QueryParams::new::<3>(crate::convex::DistanceParams { limit, ..crate::convex::DistanceParams::FULL });
    match (a.class, b.class) {
        (Class::Surface(own), Class::Surface(other)) => {
            Some(MeshPair::new(own, &a.pose, other, &b.pose, false).nearest(limit)?.0)
        }
        (Class::Surface(_), _) => Some(nearest_part(a, b, ask)?.gap),
        (_, Class::Surface(_)) => ignoring_insides(b, a, limit).map(Gap::flipped),
        _ => Some(in_any_order(a, b, ask)?.gap),
    }
}
