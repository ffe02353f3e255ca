//! Hides the seams between the convex parts of a compound.
//!
//! A part's normal is not the compound's if another part holds the contact point and rises from it along that
//! normal. If the part's own surface goes on from the other's without a step up, it pushes along that surface's
//! normal instead. A body that is buried among the parts takes the shortest way out of them all.

use super::boundary::{is_same, seam};
use super::{Collector, Context, Manifold};
use crate::convex::{Convex, Core, DistanceParams, Pair};
use crate::grid::grown;
use crate::math::{Aabb, Isometry, Vec3, lift, max, max_norm, min, rounding, unit};
use crate::query::parts::Parts;
use crate::query::{QueryParams, penetration};
use crate::shape::{Class, Composite, Compound, Placed};

/// A surface goes on from another if the cosine between their normals is more than this.
const GOES_ON: f64 = 0.5;

/// A normal with a greater cosine than this to the surface's does not stop a sliding body.
const HARMLESS: f64 = 0.99;

/// An overlap of less than this share of a body's size does not bury it, however thin it is.
const BURIED: f64 = 0.1;

/// Among more parts than this, only the tree looks for neighbours.
const MOST_TO_SCAN: usize = 16;

impl<const D: usize> Collector<'_, D> {
    /// Mends the manifolds from `start` on, whose ids have the parts of `compound` and of the other body.
    /// `context` is inside the compound.
    pub(super) fn hide_seams(&mut self, compound: &Compound, parts: &Parts, context: &Context, start: usize) {
        let (found, end) = (&self.manifolds[start..], self.manifolds.len());
        let Some(bounds) = parts.other.class.bounds().filter(|_| start < end) else { return };
        // A shallow contact's point is in the other body, so a part that blocks it has a manifold too.
        let thinnest = bounds.half.to_array()[..D].iter().copied().fold(f64::INFINITY, min) + bounds.radius;
        let is_plain = |it: &Manifold<D>| {
            is_same(lift(it.normal), lift(found[0].normal)) && it.deepest().distance >= -thinnest
        };
        if found.iter().all(is_plain) {
            return;
        }
        let (frame, size) =
            (context.in_world(&Isometry::IDENTITY), 2.0 * (max_norm(bounds.half) + bounds.radius));
        let seam = seam(compound.reach, size) + rounding(max_norm(frame.translation));
        let place = |manifold: &Manifold<D>| {
            let (point, normal) =
                (frame.unapply(lift(manifold.deepest().point_a)), frame.unrotate(lift(manifold.normal)));
            Some(Place {
                compound,
                number: manifold.deepest().id.part_a?,
                point,
                normal,
                size,
                seam,
                planar: D == 2,
            })
        };
        let is_deep = |it: &Manifold<D>| it.deepest().distance < -max(thinnest, BURIED * size);
        if !found.iter().any(|it| is_deep(it) || place(it).is_some_and(|at| at.may_be_blocked())) {
            return;
        }
        let is_buried = |it: &Manifold<D>| {
            is_deep(it) && place(it).is_some_and(|at| at.any_blocker(at.point, at.normal, &mut |_| true))
        };
        if found.iter().any(is_buried) && self.leave_compound(compound, &parts.other, context).is_some() {
            self.manifolds.drain(start..end);
            return;
        }
        let pose = parts.other.pose.compose(&Isometry::shift(bounds.center));
        let other_box = Part { convex: &Convex::cuboid(bounds.half), pose };
        for index in start..end {
            let manifold = self.manifolds[index];
            let (deepest, normal) = (manifold.deepest(), frame.unrotate(lift(manifold.normal)));
            let other = match (parts.other.class, deepest.id.part_b) {
                (Class::Compound(other), Some(number)) => {
                    let part = other.part(number);
                    Part::of(&Placed { pose: parts.other.pose.compose(&part.pose), ..part })
                }
                _ => Part::of(&parts.other),
            };
            let mended = place(&manifold).and_then(|place| {
                let own = Part::of(&compound.part(place.number)).filter(|_| place.may_be_blocked())?;
                // Beside a curved shape, the point may fall short of the edge that has its normal.
                let place = Place { point: own.nearest(place.point + normal * size, D == 2), ..place };
                Some((own, place.surface_normal(&own, &other.unwrap_or(other_box))?))
            });
            match (mended, other) {
                (Some((own, up)), Some(other)) => {
                    let pair = Pair::new(own.convex, &own.pose, other.convex, &other.pose, D == 2);
                    let (up, parts) = (own.pose.unrotate(up), [deepest.id.part_a, deepest.id.part_b]);
                    self.builder.along(&pair, up, self.params.limit);
                    let tolerance = self.tolerance(seam);
                    self.builder.reduce(up, D == 2, tolerance);
                    self.builder.move_to_surfaces(pair.grown(), up, tolerance.depths);
                    self.push_reduced(up, &own.pose, &Context { parts, ..*context });
                }
                (Some((_, up)), None) if up.dot(normal) < HARMLESS => {}
                _ => self.manifolds.push(manifold),
            }
        }
        let least = |all: &[Manifold<D>]| all.iter().map(|it| it.deepest().distance).fold(f64::INFINITY, min);
        // The nearest contact is never lost.
        let is_kept = least(&self.manifolds[end..]) <= max(least(&self.manifolds[start..end]), 0.0) + seam;
        self.manifolds.drain(if is_kept { start..end } else { end..self.manifolds.len() });
    }

    /// Adds the contact of the shortest way out of the whole compound.
    fn leave_compound(&mut self, compound: &Compound, other: &Placed, context: &Context) -> Option<()> {
        let whole = Placed { class: Class::Compound(compound), pose: Isometry::IDENTITY };
        let out = penetration::signed::<D>(&whole, other, QueryParams::new::<D>(DistanceParams::FULL), None)
            .filter(|out| out.distance < 0.0)?;
        self.push_way_out([&whole, other], &out, &Context { parts: [None; 2], ..*context });
        Some(())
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

    fn aabb(&self) -> Aabb {
        let half = self.pose.rotation.abs() * self.convex.half + self.convex.radius;
        Aabb::around(self.pose.apply(self.convex.center), half)
    }

    /// How far it reaches beyond a point along a unit direction.
    fn rise(&self, point: Vec3, direction: Vec3) -> f64 {
        let top = self.pose.apply(self.convex.core.farthest(self.pose.unrotate(direction)).0);
        (top - point).dot(direction) + self.convex.radius
    }

    fn with_point<T>(&self, point: Vec3, planar: bool, query: impl FnOnce(&Pair) -> T) -> T {
        query(&Pair::new(self.convex, &self.pose, &Convex::point(), &Isometry::shift(point), planar))
    }

    /// Visits at least the normals of the faces whose planes are within `reach` of a point in it.
    fn each_face_near(&self, point: Vec3, reach: f64, planar: bool, mut visit: impl FnMut(Vec3)) {
        let local = self.pose.unapply(point);
        let mut offer = |normal: Vec3, corner: Vec3| {
            if (corner - local).dot(normal) <= reach {
                visit(self.pose.rotate(normal));
            }
        };
        let Core::Hull(hull) = &self.convex.core else {
            for normal in Vec3::AXES[..if planar { 2 } else { 3 }].iter().flat_map(|&axis| [axis, -axis]) {
                offer(normal, self.convex.center + normal * self.convex.half);
            }
            return;
        };
        let (polytope, corners) = (&hull.polytope, hull.polytope.vertices());
        if planar {
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                unit((to - from).cross(Vec3::Z)).into_iter().for_each(|normal| offer(normal, from));
            }
        } else {
            for face in 0..polytope.face_count() as u32 {
                offer(polytope.face_normal(face), corners[polytope.face(face)[0] as usize]);
            }
        }
    }

    fn nearest(&self, point: Vec3, planar: bool) -> Vec3 {
        let gap = self.with_point(point, planar, |pair| pair.gap(DistanceParams::FULL));
        gap.filter(|gap| gap.distance > 0.0).map_or(point, |gap| self.pose.apply(gap.point_a))
    }

    /// The normal of its surface where that is nearest to a point.
    fn normal_near(&self, point: Vec3, planar: bool) -> Option<Vec3> {
        self.with_point(point, planar, |pair| pair.gap(DistanceParams::FULL))
            .map(|gap| self.pose.rotate(gap.normal))
    }
}

/// A way out for the other body.
struct Exit {
    /// A normal, and the height of its plane above the contact point.
    plane: Option<(Vec3, f64)>,
    depth: f64,
}

/// A contact point on a part.
struct Place<'a> {
    compound: &'a Compound,
    number: u32,
    point: Vec3,
    normal: Vec3,
    /// That of the other body.
    size: f64,
    seam: f64,
    planar: bool,
}

impl Place<'_> {
    /// A quick test that some other part touches its own and rises above it.
    fn may_be_blocked(&self) -> bool {
        let Self { compound, number, point, normal, seam, .. } = *self;
        let may_rise =
            |&[middle, half]: &[Vec3; 2]| (middle - point).dot(normal) + half.dot(normal.abs()) > seam;
        let may_block = |other: u32| {
            let [own, other] = [Part::of(&compound.part(number)), Part::of(&compound.part(other))];
            own.zip(other).is_some_and(|(own, other)| {
                other.aabb().meets(&grown(&own.aabb(), Vec3::splat(2.0 * seam)))
                    && other.rise(point, normal) > seam
            })
        };
        let mut others = (0..compound.parts.len() as u32).filter(|&other| other != number);
        compound.parts.len() > MOST_TO_SCAN
            || others.any(|other| compound.boxes.get(other as usize).is_none_or(may_rise) && may_block(other))
    }

    /// The normal along which the part is to push the other body, if it is not the contact's.
    fn surface_normal(&self, own: &Part, other: &Part) -> Option<Vec3> {
        if matches!(own.convex.core, Core::Point) {
            return None;
        }
        let Self { point, normal, size, seam, planar, .. } = *self;
        let mut best = Exit { plane: None, depth: f64::INFINITY };
        // Behind an inner corner, the surface is as many parts away as there are walls.
        for further in 0..if planar { 2 } else { 3 } {
            self.find_exit(point, normal, other, further, &mut best);
        }
        let (up, height) = best.plane.filter(|&(up, _)| !is_same(up, normal))?;
        if own.rise(point, up) <= height + seam {
            return Some(up);
        }
        // A ramp is probed well away from the seam, where no inner face is nearer.
        let across = unit(up * normal.dot(up) - normal)?;
        let step = 0.5 * min(own.rise(point, across), size);
        let ramp = own.normal_near(point + across * step + up * (height + step), planar)?;
        let goes_on = ramp.dot(up) > GOES_ON && own.rise(point, ramp) <= height + seam;
        (goes_on && !is_same(ramp, normal)).then_some(ramp)
    }

    /// Finds the shortest way out through an exposed face of a part that blocks `from` along a direction. Past a
    /// covered face it looks into so many `further` parts.
    fn find_exit(&self, from: Vec3, direction: Vec3, other: &Part, further: u32, best: &mut Exit) {
        let Self { point, normal, size, seam, planar, .. } = *self;
        self.any_blocker(from, direction, &mut |neighbour| {
            let mut offer = |up: Vec3| {
                let height = neighbour.rise(point, up);
                let depth = height + other.rise(point, -up);
                if up.dot(normal) < -GOES_ON || depth >= best.depth - seam {
                    return;
                }
                let is_exposed = |at: Vec3| !self.any_blocker(at, up, &mut |_| true);
                // A wall covers the rim of a floor, but not the floor under the body.
                let is_exposed_to_body = || {
                    let center = other.pose.apply(other.convex.center);
                    let under = neighbour.nearest(center + up * (neighbour.rise(center, up) + size), planar);
                    neighbour.rise(under, up) <= seam && is_exposed(under)
                };
                let exit = from + up * neighbour.rise(from, up);
                if is_exposed(exit) || is_exposed_to_body() {
                    *best = Exit { plane: Some((up, height)), depth };
                } else if further > 0 {
                    self.find_exit(exit, up, other, further - 1, best);
                }
            };
            neighbour.each_face_near(from, size, planar, &mut offer);
            // That finds an edge's normal, or a round side's.
            let beyond = from + direction * 0.5 * min(neighbour.rise(from, direction), size);
            neighbour.normal_near(beyond, planar).into_iter().for_each(offer);
            false
        });
    }

    /// Whether `test` holds for one of the other parts that hold a point and rise from it along a direction.
    fn any_blocker(&self, point: Vec3, direction: Vec3, test: &mut dyn FnMut(&Part) -> bool) -> bool {
        let probe =
            Placed { class: Class::Convex(&Convex::cuboid(Vec3::ZERO)), pose: Isometry::shift(point) };
        let near = Parts::new(Composite::Compound(self.compound), &Isometry::IDENTITY, &probe, self.planar);
        let touching = DistanceParams { limit: self.seam, ..DistanceParams::FULL };
        let blocks = |part: &Part| {
            part.rise(point, direction) > self.seam
                && part.with_point(point, self.planar, |pair| pair.is_within(touching))
        };
        let mut is_found = false;
        near.each_within(self.seam, |number, part| {
            is_found = is_found
                || number != self.number && Part::of(part).is_some_and(|part| blocks(&part) && test(&part));
        });
        is_found
    }
}
