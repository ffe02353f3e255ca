//! The first of the triangles of a mesh, or the parts of a compound, along a ray.

use std::ops::ControlFlow;

use super::line::Line;
use super::thick::{Pierced, ThickRay};
use super::{Cast, Faces, Hit, triangle};
use crate::bvh::volume::BoxLanes;
use crate::bvh::{Tracer, Tree, trace, trace_in_waves};
use crate::convex::Convex;
use crate::math::simd::*;
use crate::math::{Vec3, max_norm, prefetch};
use crate::mesh::Surface;
use crate::shape::{Compound, Placed};
use crate::solid::each_within;

/// The accuracy of a point on a triangle, as a fraction of the mesh's radius.
const ACCURACY: f64 = 1e-12;

/// The first hit of each ray, unless scattered rays meet too much of the tree: then it gives `false`.
/// All of it is one function, so that little passes through memory.
#[inline(always)]
pub(super) fn on_triangles<S: Simd, const N: usize>(
    simd: S,
    (casts, are_scattered): (&[Cast; N], bool),
    (surface, body): (&Surface, &Placed),
    hits: &mut [Option<Hit>; N],
) -> bool {
    let (mut rays, mut limits) = ([ThickRay::default(); N], [0.0; N]);
    for at in 0..N {
        let line = Line::new(&casts[at], &body.pose, surface.extent.reach);
        (rays[at], limits[at]) = ThickRay::new(&line, &surface.extent, body.pose.translation);
        hits[at] = None;
    }
    if N == 1 && limits[0] < 0.0 {
        return true;
    }
    let mut firsts = [None; N];
    let mut triangles = Triangles { surface, body, casts, rays, firsts: &mut firsts, certain: [None; N] };
    let is_done = match surface.aligned_tree() {
        Some(tree) => triangles.search(simd, tree, limits, are_scattered),
        None => triangles.search(simd, surface.tree(), limits, are_scattered),
    };
    if N > 1 {
        triangles.certain.iter().flatten().for_each(|&(number, _)| prefetch_corners(surface, number));
    }
    for at in 0..N {
        if let Some((number, _)) = triangles.certain[at] {
            let (cast, corners) = (&casts[at], posed(surface.triangle(number), body));
            if triangles.firsts[at].is_none()
                && let Some(hit) = triangle::through(cast, corners, ACCURACY * surface.extent.radius)
            {
                hits[at] = (hit.time <= cast.end).then_some(Hit { part: Some(number), ..hit });
                continue;
            }
            try_triangle(cast, surface, body, number, &mut triangles.firsts[at]);
        }
        if triangles.firsts[at].as_ref().is_some_and(|first| first.has_lost_ties) {
            settle_ties(&casts[at], surface, body, &mut triangles.firsts[at]);
        }
        if let Some(first) = &triangles.firsts[at] {
            hits[at] = Some(first.best);
        }
    }
    is_done
}

#[inline(always)]
pub(super) fn on_parts<S: Simd>(simd: S, cast: &Cast, compound: &Compound, body: &Placed) -> Option<Hit> {
    let mut first = None;
    compound.unbounded.iter().for_each(|&number| try_part(cast, compound, body, number, &mut first));
    if let Some(tree) = &compound.tree {
        let line = Line::new(cast, &body.pose, compound.reach);
        let (ray, limit) = ThickRay::new(&line, &tree.extent, body.pose.translation);
        let limit = lowered(limit, &ray, &first);
        trace(simd, tree, [limit], &mut Parts { compound, body, cast, ray, first: &mut first });
    }
    first.map(|first| first.best)
}

/// The first hit so far: of those that tie with the nearest, the one on the lowest part.
#[derive(Clone, Copy)]
struct FirstHit {
    best: Hit,
    /// The point and the time of the nearest.
    nearest: (Vec3, f64),
    /// A hit that was passed over may tie with a nearer one that came later.
    has_lost_ties: bool,
}

/// Points are compared and not times, which lose their accuracy far from the origin.
#[inline(always)]
fn offer(first: &mut Option<FirstHit>, cast: &Cast, hit: Option<Hit>, number: u32, radius: f64) {
    let Some(hit) = hit.filter(|hit| hit.time <= cast.end) else { return };
    let hit = Hit { part: Some(number), ..hit };
    let Some(FirstHit { best, nearest, has_lost_ties }) = first else {
        return *first = Some(FirstHit { best: hit, nearest: (hit.point, hit.time), has_lost_ties: false });
    };
    let beyond = |point: Vec3, other: Vec3| (point - other).dot(cast.direction);
    let former = nearest.0;
    if beyond(hit.point, former) < 0.0 {
        *nearest = (hit.point, hit.time);
    }
    let ties = |point: Vec3| beyond(point, nearest.0) <= tie(radius, nearest.0) * cast.direction.length();
    *has_lost_ties |= !ties(best.point) && ties(former);
    if ties(hit.point) && (!ties(best.point) || hit.part < best.part) {
        *best = hit;
    }
}

/// Hits this close may be one hit, rounded in two ways.
#[inline(always)]
fn tie(radius: f64, point: Vec3) -> f64 {
    4.0 * (ACCURACY * radius + f64::EPSILON * max_norm(point))
}

/// Tries the triangles about the nearest hit again, so that the order of the first search is of no account.
#[cold]
fn settle_ties(cast: &Cast, surface: &Surface, body: &Placed, first: &mut Option<FirstHit>) {
    let Some(FirstHit { nearest: (point, _), .. }) = *first else { return };
    each_within(surface, body.pose.unapply(point), 4.0 * tie(surface.extent.radius, point), &mut |number| {
        try_triangle(cast, surface, body, number, first);
        ControlFlow::Continue(())
    });
}

#[inline(always)]
fn lowered(limit: f32, ray: &ThickRay, first: &Option<FirstHit>) -> f32 {
    first.as_ref().map_or(limit, |first| limit.min(ray.limit(ray.depth_at(first.nearest.1))))
}

#[inline(always)]
fn prefetch_corners(surface: &Surface, number: u32) {
    surface.triangles[number as usize]
        .iter()
        .for_each(|&vertex| prefetch(&surface.vertices[vertex as usize]));
}

#[inline(always)]
fn posed([a, b, c]: [Vec3; 3], body: &Placed) -> [Vec3; 3] {
    [body.pose.apply(a), body.pose.apply(b), body.pose.apply(c)]
}

struct Triangles<'a, const N: usize> {
    surface: &'a Surface,
    body: &'a Placed<'a>,
    casts: &'a [Cast; N],
    rays: [ThickRay; N],
    firsts: &'a mut [Option<FirstHit>; N],
    /// A triangle that the ray surely crosses, and its least depth. It is tried last, when its corners have come
    /// from memory, or never if a nearer one turns up.
    certain: [Option<(u32, f32)>; N],
}

impl<const N: usize> Triangles<'_, N> {
    #[inline(always)]
    fn search<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree<impl Pierced>,
        limits: [f32; N],
        are_scattered: bool,
    ) -> bool {
        if N > 1 && are_scattered {
            return trace_in_waves(simd, tree, limits, self);
        }
        trace(simd, tree, limits, self);
        true
    }
}

#[inline(never)]
fn try_triangle(cast: &Cast, surface: &Surface, body: &Placed, number: u32, first: &mut Option<FirstHit>) {
    let (corners @ [_, b, c], radius) = (surface.triangle(number), surface.extent.radius);
    let mut posed = posed(corners, body);
    if cast.faces != Faces::Any {
        if cast.planar && b != c {
            return offer(
                first,
                cast,
                cast.crossing_convex(&Convex::triangle(corners), &body.pose),
                number,
                radius,
            );
        }
        if body.class.solid().is_some_and(|solid| solid.prepared().is_wound_inwards(number)) {
            posed.swap(1, 2);
        }
    }
    offer(first, cast, triangle::hit(cast, posed, ACCURACY * radius), number, radius);
}

impl<V: Pierced, const N: usize> Tracer<V> for Triangles<'_, N> {
    #[inline(always)]
    fn spans<S: Simd>(&self, simd: S, ray: usize, volumes: &V) -> (f32x8<S>, f32x8<S>) {
        volumes.spans(simd, &self.rays[ray])
    }

    #[inline(always)]
    fn prefetch(&self, leaf: usize) {
        self.surface.leaves.prefetch(leaf);
    }

    #[inline(always)]
    fn visit<S: Simd>(
        &mut self,
        simd: S,
        ray: usize,
        (leaf, lanes): (usize, LaneSet),
        mut limit: f32,
    ) -> f32 {
        let (thick, (corners, numbers)) = (&self.rays[ray], self.surface.leaves.get(leaf));
        prefetch(numbers);
        let crossings = thick.crossings(simd, corners);
        for lane in lanes.and(crossings.least.simd_le(limit)) {
            let mut doubtful = Some(numbers[lane]);
            if crossings.sure.contains(lane) && self.casts[ray].faces == Faces::Any {
                match N {
                    1 => prefetch_corners(self.surface, numbers[lane]),
                    _ => prefetch(&self.surface.triangles[numbers[lane] as usize]),
                }
                let own = thick.limit(crossings.greatest[lane]);
                limit = if own < limit { own } else { limit };
                let earlier = self.certain[ray].replace((numbers[lane], crossings.least[lane]));
                doubtful = earlier.filter(|&(_, least)| least <= limit).map(|(number, _)| number);
            }
            if let Some(number) = doubtful {
                try_triangle(&self.casts[ray], self.surface, self.body, number, &mut self.firsts[ray]);
                limit = lowered(limit, thick, &self.firsts[ray]);
            }
        }
        limit
    }
}

struct Parts<'a> {
    compound: &'a Compound,
    body: &'a Placed<'a>,
    cast: &'a Cast,
    ray: ThickRay,
    first: &'a mut Option<FirstHit>,
}

#[inline(never)]
fn try_part(cast: &Cast, compound: &Compound, body: &Placed, number: u32, first: &mut Option<FirstHit>) {
    let part = compound.part(number);
    let hit = cast.on(Placed { pose: body.pose.compose(&part.pose), ..part }, Some);
    offer(first, cast, hit, number, compound.tree.as_ref().map_or(0.0, |tree| tree.extent.radius));
}

impl Tracer<BoxLanes> for Parts<'_> {
    #[inline(always)]
    fn spans<S: Simd>(&self, simd: S, _: usize, volumes: &BoxLanes) -> (f32x8<S>, f32x8<S>) {
        volumes.spans(simd, &self.ray)
    }

    #[inline(always)]
    fn visit<S: Simd>(&mut self, simd: S, _: usize, (leaf, mut lanes): (usize, LaneSet), limit: f32) -> f32 {
        if let Some(boxes) = self.compound.leaf_boxes(simd, leaf) {
            let (enter, exit) = self.ray.spans(simd, &boxes);
            lanes = lanes.and(enter.simd_le(exit.min(limit)));
        }
        for lane in lanes {
            try_part(self.cast, self.compound, self.body, self.compound.number(leaf, lane), self.first);
        }
        lowered(limit, &self.ray, self.first)
    }
}
