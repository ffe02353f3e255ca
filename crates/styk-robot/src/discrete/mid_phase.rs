//! The mid phase: decides most of the broad phase's pairs in single precision.
//!
//! Two pieces are apart if none of their outer spheres overlap. They collide if two of their inner spheres do.
//! Otherwise the outer spheres that overlap suggest a separating axis, and the pieces' support tables may prove a
//! gap along it. If not, a piece's deepest point along that axis may prove a hit of an obstacle.

use std::hint::select_unpredictable;

use glam::{Affine3A, Vec3A};
use styk_kernel::math::simd::*;

use super::Margin;
use super::broad_phase::BroadPhase;
use crate::checker::compiled::{Model, TableEntry};
use crate::checker::obstacles::{HalfSpace, Obstacle, ObstacleBox};
use crate::checker::single::{ProxyF32, SLACK, SphereLanes};

/// A suggested axis is a sum of terms of about 1. One whose squared length is below this is not used.
const SHORTEST_AXIS: f32 = 1e-20;

/// Thresholds for a gap computed in f32: above `apart` the true gap exceeds the margin, and below `within` it does
/// not.
#[derive(Clone, Copy)]
pub(crate) struct Margins {
    pub apart: f32,
    pub within: f32,
}

impl Margins {
    /// Unless a hit is wanted, only gaps are looked for.
    #[inline(always)]
    fn new(margin: f64, error: f64, wants_hit: bool) -> Self {
        debug_assert!(margin >= 0.0 && error >= 0.0);
        let error = error + SLACK * margin;
        let within = if wants_hit { (margin - error) as f32 } else { f32::NEG_INFINITY };
        Self { apart: (margin + error) as f32, within }
    }

    #[inline(always)]
    fn wants_hit(self) -> bool {
        self.within > f32::NEG_INFINITY
    }
}

/// The [`Margins`] of each pair.
pub(crate) struct Thresholds {
    pub widest: Margins,
    margin: Margin,
    rounding: f64,
    error: f64,
    wants_hit: bool,
}

impl Thresholds {
    /// Each margin is grown by the chain's `rounding`. A gap in f32 is off by at most `error`.
    #[inline(always)]
    pub fn new(margin: Margin, rounding: f64, error: f64, wants_hit: bool) -> Self {
        let widest = Margins::new(margin.widest() + rounding, error, wants_hit);
        Self { widest, margin, rounding, error, wants_hit }
    }

    #[inline(always)]
    fn of(&self, model: &Model, pair: [usize; 2]) -> Margins {
        match model.clearances_differ {
            true => Margins::new(self.margin.of(model, pair) + self.rounding, self.error, self.wants_hit),
            false => self.widest,
        }
    }
}

#[derive(PartialEq)]
enum Verdict {
    Apart,
    Within,
    Unknown,
}

impl BroadPhase {
    /// Gives a candidate that is proven within the margin. If there is none, it has dropped those that are proven
    /// apart and reversed the rest, so that the ends of the arms, which collide most often, come first.
    #[inline(always)]
    pub fn mid_phase<S: Simd>(
        &mut self,
        simd: S,
        model: &Model,
        values: &[f64],
        poses: &[Affine3A],
        thresholds: &Thresholds,
    ) -> Option<[usize; 2]> {
        self.found.reverse();
        let mut kept = 0;
        for index in 0..self.found.len() {
            let [a, b] = self.found[index].pair;
            let (own, margins) = (Placed::new(model, poses, a), thresholds.of(model, [a, b]));
            let is_apart = |it: &TableEntry| {
                it.table.gap([values[it.frames[0]], values[it.frames[1]]]) > margins.apart.into()
            };
            let verdict = match b.checked_sub(model.carried).map(|number| &model.obstacles.each[number]) {
                None => match model.table([a, b]) {
                    Some(entry) if is_apart(entry) => Verdict::Apart,
                    // Spheres seldom prove a gap that a table does not.
                    Some(_) if !margins.wants_hit() => Verdict::Unknown,
                    _ => own.against_piece(simd, Placed::new(model, poses, b), margins),
                },
                Some(Obstacle::Bounded(obstacle)) => own.against_box(simd, obstacle, margins),
                Some(Obstacle::HalfSpace(half_space)) => own.against_half_space(half_space, margins),
            };
            if verdict == Verdict::Within {
                return Some([a, b]);
            }
            self.found[kept] = self.found[index];
            kept += usize::from(verdict == Verdict::Unknown);
        }
        self.found.truncate(kept);
        None
    }
}

#[derive(Clone, Copy)]
struct Placed<'a> {
    proxy: &'a ProxyF32,
    pose: &'a Affine3A,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    fn new(model: &'a Model, poses: &'a [Affine3A], piece: usize) -> Self {
        let proxy = &model.proxies_f32()[piece];
        Self { proxy, pose: &poses[proxy.frame] }
    }

    #[inline(always)]
    fn center(self) -> Vec3A {
        self.pose.transform_point3a(self.proxy.center)
    }

    #[inline(always)]
    fn support(self, direction: Vec3A) -> f32 {
        self.proxy.support(self.pose, direction)
    }

    #[inline(always)]
    fn against_box<S: Simd>(self, simd: S, obstacle: &ObstacleBox, margins: Margins) -> Verdict {
        let seen = Affine3A {
            matrix3: obstacle.to_own * self.pose.matrix3,
            translation: obstacle.to_own * (self.pose.translation - obstacle.center),
        };
        let outer = Spheres::posed(simd, &self.proxy.outer, &seen).beyond(obstacle.half, margins.apart);
        if !outer.reaching().any_true() {
            return Verdict::Apart;
        }
        if margins.wants_hit() {
            let inner = Spheres::posed(simd, &self.proxy.inner, &seen);
            if inner.beyond(obstacle.inner_half, margins.within - obstacle.inner_error).reaching().any_true()
            {
                return Verdict::Within;
            }
        }
        let Some((outwards, length)) = direction(outer.pull()) else { return Verdict::Unknown };
        let lowest =
            outwards.dot(seen.transform_point3a(self.proxy.center)) - self.proxy.support(&seen, -outwards);
        let is_apart = lowest - outwards.abs().dot(obstacle.half) > margins.apart * length;
        if !margins.wants_hit() {
            return verdict(is_apart);
        } else if is_apart {
            return Verdict::Apart;
        }
        let Some(deepest) = self.proxy.extreme_point(&seen, -outwards) else { return Verdict::Unknown };
        // A point's signed distance from a box is the greatest of these inside it, and their length outside.
        let beyond = deepest.abs() - obstacle.inner_half;
        let gap = beyond.max(Vec3A::ZERO).length() + beyond.max_element().min(0.0);
        if gap < margins.within - obstacle.inner_error { Verdict::Within } else { Verdict::Unknown }
    }

    #[inline(always)]
    fn against_piece<S: Simd>(self, simd: S, other: Self, margins: Margins) -> Verdict {
        let outer = Spheres::posed(simd, &self.proxy.outer, self.pose);
        if !outer.seen_from(other.center().into(), other.proxy.radius, margins.apart).reaching().any_true() {
            return Verdict::Apart;
        }
        let others = Spheres::posed(simd, &other.proxy.outer, other.pose).lanes();
        if !outer.meet(&others, margins.apart) {
            return Verdict::Apart;
        }
        let mut pull = Vec3x8::splat(simd, [0.0; 3]);
        for lane in 0..LANES {
            pull = pull + outer.seen_from_lane(&others, lane, margins.apart).pull();
        }
        let is_apart = match direction(pull) {
            Some((outwards, length)) => {
                let between = outwards.dot(self.center() - other.center());
                between - self.support(-outwards) - other.support(outwards) > margins.apart * length
            }
            None => false,
        };
        if !margins.wants_hit() {
            return verdict(is_apart);
        } else if is_apart {
            return Verdict::Apart;
        }
        let others = Spheres::posed(simd, &other.proxy.inner, other.pose).lanes();
        match Spheres::posed(simd, &self.proxy.inner, self.pose).meet(&others, margins.within) {
            true => Verdict::Within,
            false => Verdict::Unknown,
        }
    }

    #[inline(always)]
    fn against_half_space(self, half_space: &HalfSpace, margins: Margins) -> Verdict {
        let above = half_space.normal.dot(self.center().as_dvec3()) - half_space.offset;
        verdict(above as f32 - self.support(-half_space.normal.as_vec3a()) > margins.apart)
    }
}

#[inline(always)]
fn verdict(is_apart: bool) -> Verdict {
    select_unpredictable(is_apart, Verdict::Apart, Verdict::Unknown)
}

/// The sum of the lanes, which are added in the same order at every SIMD level, and its length. Heights along it
/// are left multiplied by that, so that they need not wait for a root and a division.
#[inline(always)]
fn direction<S: Simd>(Vec3x8 { x, y, z }: Vec3x8<S>) -> Option<(Vec3A, f32)> {
    let sum = |v: [f32; LANES]| ((v[0] + v[4]) + (v[2] + v[6])) + ((v[1] + v[5]) + (v[3] + v[7]));
    let sum = Vec3A::new(sum(*x), sum(*y), sum(*z));
    (sum.length_squared() > SHORTEST_AXIS).then(|| (sum, sum.length()))
}

#[derive(Clone, Copy)]
struct Spheres<S: Simd> {
    center: Vec3x8<S>,
    radius: f32x8<S>,
}

impl<S: Simd> Spheres<S> {
    #[inline(always)]
    fn posed(simd: S, lanes: &SphereLanes, pose: &Affine3A) -> Self {
        let (x, y, z) = (pose.matrix3.x_axis.into(), pose.matrix3.y_axis.into(), pose.matrix3.z_axis.into());
        let columns = [Vec3x8::splat(simd, x), Vec3x8::splat(simd, y), Vec3x8::splat(simd, z)];
        let center =
            lanes.centers.load(simd).combine(&columns) + Vec3x8::splat(simd, pose.translation.into());
        Self { center, radius: lanes.radii.simd_into(simd) }
    }

    #[inline(always)]
    fn lanes(self) -> SphereLanes {
        SphereLanes { centers: PointLanes::store(self.center), radii: *self.radius }
    }

    /// Each grown by `margin`, and seen from the nearest point of a box about the origin.
    #[inline(always)]
    fn beyond(self, half: Vec3A, margin: f32) -> Self {
        let (low, high) =
            (Vec3x8::splat(self.radius.simd, (-half).into()), Vec3x8::splat(self.radius.simd, half.into()));
        Self { center: self.center - self.center.min(high).max(low), radius: self.radius + margin }
    }

    /// Each grown by `margin` and by another sphere, and seen from the centre of that.
    #[inline(always)]
    fn seen_from(self, center: [f32; 3], radius: f32, margin: f32) -> Self {
        let center = self.center - Vec3x8::splat(self.radius.simd, center);
        Self { center, radius: self.radius + margin + radius }
    }

    #[inline(always)]
    fn seen_from_lane(self, others: &SphereLanes, lane: usize, margin: f32) -> Self {
        self.seen_from(others.centers.get(lane), others.radii[lane], margin)
    }

    #[inline(always)]
    fn meet(self, others: &SphereLanes, margin: f32) -> bool {
        let mut any = self.seen_from_lane(others, 0, margin).reaching();
        for lane in 1..LANES {
            any |= self.seen_from_lane(others, lane, margin).reaching();
        }
        any.any_true()
    }

    /// The lanes that hold the origin. One with a negative radius never does.
    #[inline(always)]
    fn reaching(self) -> fearless_simd::mask32x8<S> {
        self.center.dot(self.center).simd_le(self.radius * self.radius) & self.radius.simd_gt(0.0)
    }

    /// A vector from the origin towards each sphere that holds it, which is longer the deeper the origin lies.
    #[inline(always)]
    fn pull(self) -> Vec3x8<S> {
        let per_radius = 1.0 / self.radius;
        let depth = (1.0 - self.center.dot(self.center) * per_radius * per_radius).max(0.0);
        self.center * (depth * depth * per_radius)
    }
}
