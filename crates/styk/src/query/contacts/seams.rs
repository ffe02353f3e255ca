//! Hides the seams between the convex parts of a compound.
//!
//! A part's normal is not the compound's if another part holds the contact point and rises from it along that
//! normal. If the part's own surface goes on from the other's without a step up, it pushes along that surface's
//! normal instead.

use std::ops::ControlFlow;

use super::boundary::{is_same, seam};
use super::{Collector, Context, Manifold};
use crate::convex::{Convex, Core, DistanceParams, Pair};
use crate::math::{Isometry, Vec3, lift, max, max_norm, min, rounding, unit};
use crate::query::parts::Parts;
use crate::shape::{Class, Compound, Placed};

/// A surface goes on from another if the cosine between their normals is more than this.
const GOES_ON: f64 = 0.5;

/// A normal with a greater cosine than this to the surface's does not stop a sliding body.
const HARMLESS: f64 = 0.99;

impl<const D: usize> Collector<'_, D> {
    /// Mends the manifolds from `start` on, whose ids have the parts of `compound` and of the other body.
    /// `context` is inside the compound.
    pub(super) fn hide_seams(&mut self, compound: &Compound, parts: &Parts, context: &Context, start: usize) {
        let (found, end) = (&self.manifolds[start..], self.manifolds.len());
        if found.iter().all(|it| is_same(lift(it.normal), lift(found[0].normal))) {
            return;
        }
        let (frame, bounds) = (context.in_world(&Isometry::IDENTITY), parts.other.class.bounds());
        let Some(size) = bounds.map(|bounds| 2.0 * (max_norm(bounds.half) + bounds.radius)) else { return };
        let seam = seam(compound.reach, size) + rounding(max_norm(frame.translation));
        for index in start..end {
            let manifold = self.manifolds[index];
            let (deepest, normal) = (manifold.deepest(), frame.unrotate(lift(manifold.normal)));
            let place =
                Place { point: frame.unapply(lift(deepest.point_a)), normal, size, seam, planar: D == 2 };
            let own = deepest.id.part_a.and_then(|number| Part::of(&compound.part(number)));
            let other = match (parts.other.class, deepest.id.part_b) {
                (Class::Compound(other), Some(number)) => {
                    let part = other.part(number);
                    Part::of(&Placed { pose: parts.other.pose.compose(&part.pose), ..part })
                }
                _ => Part::of(&parts.other),
            };
            match (own.and_then(|own| Some((own, place.surface_normal(&own, parts)?))), other) {
                (Some((own, up)), Some(other)) => {
                    let pair = Pair::new(own.convex, &own.pose, other.convex, &other.pose, D == 2);
                    let (up, parts) = (own.pose.unrotate(up), [deepest.id.part_a, deepest.id.part_b]);
                    self.builder.along(&pair, up, self.params.limit);
                    self.emit(up, &own.pose, &Context { parts, ..*context }, seam);
                }
                (Some((_, up)), None) if up.dot(normal) < HARMLESS => {}
                _ => self.manifolds.push(manifold),
            }
        }
        // The nearest contact is never lost.
        let least = |all: &[Manifold<D>]| all.iter().map(|it| it.deepest().distance).fold(f64::INFINITY, min);
        let is_kept = least(&self.manifolds[end..]) <= max(least(&self.manifolds[start..end]), 0.0) + seam;
        self.manifolds.drain(if is_kept { start..end } else { end..self.manifolds.len() });
    }
}

/// A convex shape in the compound's frame.
#[derive(Clone, Copy)]
struct Part<'a> {
    convex: &'a Convex,
    pose: Isometry,
}

impl<'a> Part<'a> {
    fn of(body: &Placed<'a>) -> Option<Self> {
        if let Class::Convex(convex) = body.class { Some(Self { convex, pose: body.pose }) } else { None }
    }

    /// How far it reaches beyond a point along a unit direction.
    fn rise(&self, point: Vec3, direction: Vec3) -> f64 {
        let top = self.pose.apply(self.convex.core.farthest(self.pose.unrotate(direction)).0);
        (top - point).dot(direction) + self.convex.radius
    }

    fn with_point<T>(&self, point: Vec3, planar: bool, query: impl FnOnce(&Pair) -> T) -> T {
        query(&Pair::new(self.convex, &self.pose, &Convex::new(Core::Point), &Isometry::shift(point), planar))
    }

    /// The normal of its surface where that is nearest to a point.
    fn normal_near(&self, point: Vec3, planar: bool) -> Option<Vec3> {
        self.with_point(point, planar, |pair| pair.gap(DistanceParams::FULL))
            .map(|gap| self.pose.rotate(gap.normal))
    }
}

/// A contact point on a part.
struct Place {
    point: Vec3,
    normal: Vec3,
    /// That of the other body.
    size: f64,
    seam: f64,
    planar: bool,
}

impl Place {
    /// The normal along which a part is to push, if it is not the contact's.
    fn surface_normal(&self, own: &Part, parts: &Parts) -> Option<Vec3> {
        if matches!(own.convex.core, Core::Point) {
            return None;
        }
        let probe =
            Placed { class: Class::Convex(&Convex::cuboid(Vec3::ZERO)), pose: Isometry::shift(self.point) };
        let (near, mut found) = (Parts::new(parts.composite, &Isometry::IDENTITY, &probe, self.planar), None);
        let _ = near.each_near(self.seam, &mut |_, part| {
            found = Part::of(part).and_then(|neighbour| self.going_on(&neighbour, own));
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(self.seam) }
        });
        found
    }

    /// The normal of `own` beyond its seam with a neighbour that blocks the contact's.
    fn going_on(&self, neighbour: &Part, own: &Part) -> Option<Vec3> {
        let Self { point, normal, size, seam, planar } = *self;
        let (rise, touching) =
            (neighbour.rise(point, normal), DistanceParams { limit: seam, ..DistanceParams::FULL });
        if rise <= seam || !neighbour.with_point(point, planar, |pair| pair.is_within(touching)) {
            return None;
        }
        // Each surface is probed well away from the seam, where no inner face is nearer.
        let up = neighbour
            .normal_near(point + normal * 0.5 * min(rise, size), planar)
            .filter(|&up| !is_same(up, normal))?;
        let (across, height) = (unit(up * normal.dot(up) - normal)?, neighbour.rise(point, up));
        let step = 0.5 * min(own.rise(point, across), size);
        let own_up = own.normal_near(point + across * step + up * (height + step), planar)?;
        let goes_on = own_up.dot(up) > GOES_ON && own.rise(point, own_up) <= height + seam;
        (goes_on && !is_same(own_up, normal)).then_some(own_up)
    }
}
