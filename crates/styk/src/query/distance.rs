//! The distance between bodies of any two classes.

use std::ops::ControlFlow;

use super::parts::Parts;
use super::{QueryParams, Route, half_space, in_order, interior, route, sdf};
use crate::convex::{Convex, Core, DistanceParams, Gap, Pair, WarmStart};
use crate::math::simd::vectorized;
use crate::math::{Isometry, Vec3, max, min};
use crate::mesh::MeshPair;
use crate::shape::{Class, Composite, Placed};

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

impl From<(Gap, [u32; 2])> for Separation {
    fn from((gap, triangles): (Gap, [u32; 2])) -> Self {
        Self { gap, parts: triangles.map(Some) }
    }
}

/// `None` if the distance is proven beyond the limit.
pub(super) fn in_fixed_order(
    a: &Placed,
    b: &Placed,
    params: QueryParams,
    warm: Option<&mut WarmStart>,
) -> Option<Separation> {
    let gap = match route(a, b) {
        Route::Convex(own, other) => vectorized!(simd => {
            let pair = Pair::new(own, &a.pose, other, &b.pose, params.planar);
            let gap = pair.gap_with(simd, params.convex(), warm)?;
            Some(if params.signed { gap } else { unsigned(gap, || pair.common_point()) }.moved(&a.pose))
        })?,
        Route::HalfSpace(own) => {
            let gap = Some(half_space::gap(own, &a.pose, b)).filter(|gap| gap.lower <= params.limit)?;
            if params.signed { gap } else { unsigned(gap, || gap.point_b()) }
        }
        Route::Meshes([own, other]) => {
            return MeshPair::new(own, &a.pose, other, &b.pose, params.planar)
                .nearest(params.limit)
                .map(Into::into);
        }
        Route::Parts(composite) => {
            return solid_to_point(a, b, params).or_else(|| nearest_part(composite, [a, b], params));
        }
        Route::Solids => return with_solids(a, b, params),
    };
    Some(Separation { gap, parts: [None; 2] })
}

#[inline(never)]
fn with_solids(a: &Placed, b: &Placed, params: QueryParams) -> Option<Separation> {
    match solid_to_point(a, b, params) {
        Some(found) => (found.gap.lower <= params.limit).then_some(found),
        None => interior::with_interiors(a, b, in_fixed_order(&a.boundary(), &b.boundary(), params, None)),
    }
}

/// The signed distance, if that is wanted and the bodies are a solid and a point, or a grid and a point in it.
#[inline]
pub(super) fn solid_to_point(a: &Placed, b: &Placed, params: QueryParams) -> Option<Separation> {
    let is_point = matches!(b.class, Class::Convex(Convex { core: Core::Point, radius: 0.0, .. }));
    if let (Class::Grid(grid), true) = (a.class, params.signed && is_point) {
        let (gap, part) = interior::out_of_grid(grid, &a.pose, b.pose.translation)?;
        return Some(Separation { gap, parts: [Some(part), None] });
    }
    let solid = a.class.solid().filter(|_| params.signed && is_point)?;
    if let Some(gap) = sdf::to_point(a, b.pose.translation, params.accuracy) {
        return Some(Separation { gap, parts: [None; 2] });
    }
    let (gap, triangle) = interior::to_point(solid, &a.pose, b.pose.translation);
    Some(Separation { gap, parts: [Some(triangle), None] })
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

pub(super) fn in_any_order(a: &Placed, b: &Placed, params: QueryParams) -> Option<Separation> {
    let (first, second, swapped) = in_order(a, b);
    let found = in_fixed_order(first, second, params, None)?;
    Some(if swapped { found.flipped() } else { found })
}

/// The least over the parts, the lowest-numbered of equals. Of those that touch, the one that the default
/// tree finds first.
#[inline(never)]
fn nearest_part(composite: Composite, [a, b]: [&Placed; 2], params: QueryParams) -> Option<Separation> {
    let parts = Parts::new(composite, &a.pose, b, params.planar);
    let mut nearest = NearestPart::new(params.limit + parts.rounding);
    let _ = parts.each_near(nearest.limit, &mut |number, part| {
        nearest.offer(number, in_any_order(part, &parts.other, params.of_parts(nearest.limit)))
    });
    if let (0.0, Composite::Mesh(surface)) = (nearest.best?.gap.distance, composite)
        && !std::ptr::eq(surface.standard(), surface)
    {
        return nearest_part(composite.with_standard_tree(), [a, b], params);
    }
    nearest.answer(&parts, &a.pose)
}

/// The nearest of the parts measured so far, in the composite's frame.
#[derive(Clone)]
pub(super) struct NearestPart {
    best: Option<Separation>,
    /// The least lower and upper bounds of those parts.
    lower: f64,
    pub limit: f64,
}

impl NearestPart {
    pub fn new(limit: f64) -> Self {
        Self { best: None, lower: f64::INFINITY, limit }
    }

    /// Takes in one part's distance. It breaks at a touch, and else gives the limit from then on.
    #[inline]
    pub fn offer(&mut self, number: u32, found: Option<Separation>) -> ControlFlow<(), f64> {
        let Some(Separation { gap, parts: [_, of_other] }) = found else {
            return ControlFlow::Continue(self.limit);
        };
        (self.limit, self.lower) = (min(self.limit, gap.upper), min(self.lower, gap.lower));
        if self.best.is_none_or(|best| (gap.distance, Some(number)) < (best.gap.distance, best.parts[0])) {
            self.best = Some(Separation { gap, parts: [Some(number), of_other] });
        }
        if gap.distance == 0.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(self.limit) }
    }

    /// In the frame where the composite has `pose`, with bounds that allow for the change of frame.
    pub fn answer(&self, parts: &Parts, pose: &Isometry) -> Option<Separation> {
        let best = self.best?;
        let (lower, upper) = (max(self.lower - parts.rounding, 0.0), best.gap.upper + parts.rounding);
        Some(Separation { gap: Gap { lower, upper, ..best.gap }.moved(pose), ..best })
    }
}

/// The gap between two bodies in space that are not compounds, with meshes taken as their triangles alone.
pub(crate) fn between_boundaries(a: &Placed, b: &Placed, limit: f64) -> Option<Gap> {
    let (a, b) = (a.boundary(), b.boundary());
    let params = QueryParams::new::<3>(DistanceParams { limit, ..DistanceParams::FULL });
    let found = match a.class {
        Class::Surface(_) => in_fixed_order(&a, &b, params, None),
        _ => in_any_order(&a, &b, params),
    };
    Some(found?.gap)
}
