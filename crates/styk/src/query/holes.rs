//! A body that enters a solid mesh through a hole, and touches no triangle.
//!
//! Such a body is inside once one of its anchors is, as in every other query. Each anchor advances by the radius of a
//! ball in which the solid's sign can change only at triangles. Sweeps, mechanisms and robots share this search.

use std::ops::ControlFlow;

use super::distance::between_boundaries;
use super::interior::point_of;
use super::parts::Parts;
use crate::convex::Convex;
use crate::math::{Isometry, Vec3, max, min, unit};
use crate::shape::{Body, Class, Mesh, Placed};
use crate::solid::Solid;

/// Where no ball is proven, the sign is sampled at this share of the solid's size.
const STRIDE: f64 = 1e-6;

/// The motion of two bodies.
pub trait Passage {
    /// Where the frames are that the bodies are posed in.
    fn frames(&self, time: f64) -> [Isometry; 2];

    /// How fast a point that is `arm` from the origin of the other frame can near any point of the body of `side`.
    fn speed(&self, side: usize, arm: f64) -> f64;

    /// How far from the hole the point of an [`Entry`] may be.
    fn tolerance(&self, time: f64) -> f64;
}

/// Where a point of one body goes into the other.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// It is outside until then.
    pub time: f64,
    /// It is inside at this time, just after.
    pub inside: f64,
    /// The point at `time`.
    pub point: Vec3,
    /// Across the hole, from the first body to the second.
    pub normal: Vec3,
    pub(crate) parts: [Option<u32>; 2],
}

/// The search for the first [`Entry`] of two bodies, in a time in which their surfaces are apart.
#[non_exhaustive]
#[expect(missing_debug_implementations, reason = "a passage has none")]
pub struct HoleSearch<'a> {
    passage: &'a dyn Passage,
    since: f64,
    /// Nothing enters before this time. If it has fallen and there is no entry, the tests have run out.
    pub until: f64,
    /// How many winding numbers may still be taken.
    pub tests: u64,
    /// The earliest so far.
    pub entry: Option<Entry>,
    /// The bodies rest on each other, so an anchor on a triangle has not entered.
    pub(crate) spares_surfaces: bool,
}

/// A point that speaks for a piece of one body, and a solid with holes of the other.
struct Anchor<'a> {
    /// That of the solid.
    side: usize,
    body: Placed<'a>,
    solid: Solid<'a>,
    point: Vec3,
    /// That of the solid, and that of the point.
    parts: [Option<u32>; 2],
}

/// The anchors that may reach a solid.
struct Anchors<'a> {
    frames: [Isometry; 2],
    /// As [`Passage::speed`], but a length.
    travel: &'a dyn Fn(usize, f64) -> f64,
}

/// Whether it is a solid that is not closed, or may have one among its parts.
#[inline]
pub fn may_have_holes(body: Body) -> bool {
    let class = body.0.class;
    class.solid().map_or_else(|| class.may_hold_solid(), |solid| !solid.prepared().is_closed())
}

/// Whether it has an inside, and only such holes as a scan or a faulty export leaves. A bin, or a room without a floor, has
/// four times the share of its area open.
pub fn is_nearly_closed(mesh: &Mesh) -> bool {
    const SMALL: f64 = 0.05;
    mesh.shared.prepared().openness().is_some_and(|share| share < SMALL)
}

/// Whether one body may get into the other through a hole, if no two of their points near each other by more than
/// `distance`. `false` is proven.
pub fn may_enter(bodies: [Body; 2], distance: f64) -> bool {
    let mut may_enter = false;
    let anchors = Anchors { frames: [Isometry::IDENTITY; 2], travel: &|_, _| distance };
    anchors.each(bodies.map(|body| body.0), &mut |anchor| {
        let (here, solid) = (anchor.body.pose.unapply(anchor.point), anchor.solid);
        may_enter =
            may_enter || (beyond_box(solid, here) <= distance && !solid.is_continuous(here, distance));
    });
    may_enter
}

fn beyond_box(solid: Solid, point: Vec3) -> f64 {
    ((point - solid.surface.extent.center).abs() - solid.surface.extent.half).max_element()
}

impl Anchors<'_> {
    fn each(&self, bodies: [Placed; 2], visit: &mut dyn FnMut(&Anchor)) {
        (0..2).for_each(|side| self.in_solids(side, bodies[side], None, &bodies[1 - side], visit));
    }

    fn in_solids(
        &self,
        side: usize,
        body: Placed,
        part: Option<u32>,
        inner: &Placed,
        visit: &mut dyn FnMut(&Anchor),
    ) {
        if !may_have_holes(Body(body)) {
            return;
        }
        let travel = (self.travel)(side, inner.pose.translation.length() + inner.class.reach());
        if let Some(solid) = body.class.solid() {
            let blank =
                Anchor { side, body, solid: solid.prepared(), point: Vec3::ZERO, parts: [part, None] };
            return self.of_pieces(blank, *inner, travel, visit);
        }
        self.each_part(side, &body, inner, travel, &mut |number, own| {
            self.in_solids(side, own, part.or(Some(number)), inner, visit);
        });
    }

    /// `blank` lacks only its point.
    fn of_pieces(&self, blank: Anchor, inner: Placed, travel: f64, visit: &mut dyn FnMut(&Anchor)) {
        let Anchor { side, body, solid, parts: [outer, part], .. } = blank;
        if let Class::Convex(convex) = inner.class {
            visit(&Anchor { point: inner.pose.apply(point_of(convex)), ..blank });
        } else if let Some(surface) = inner.class.surface() {
            let seen =
                self.frames[1 - side].compose(&inner.pose).relative(&self.frames[side].compose(&body.pose));
            let extent = &solid.surface.extent;
            // Twice the box leaves room for rounding.
            let half = Vec3::splat(2.0 * extent.half.length() + travel);
            for triangle in surface.anchors().within(seen.apply(extent.center), half) {
                let point = inner.pose.apply(surface.triangle(triangle)[0]);
                visit(&Anchor { point, parts: [outer, part.or(Some(triangle))], ..blank });
            }
        } else {
            self.each_part(1 - side, &inner, &body, travel, &mut |number, own| {
                self.of_pieces(Anchor { parts: [outer, part.or(Some(number))], ..blank }, own, travel, visit);
            });
        }
    }

    /// Visits the parts of a compound or a grid that start within `limit` of the other side's body.
    fn each_part(
        &self,
        side: usize,
        body: &Placed,
        other: &Placed,
        limit: f64,
        visit: &mut dyn FnMut(u32, Placed),
    ) {
        let Some(composite) = body.class.composite() else { return };
        let other = Placed { pose: self.frames[1 - side].compose(&other.pose), ..*other };
        let parts = Parts::new(composite, &self.frames[side].compose(&body.pose), &other, false);
        let limit = limit + parts.rounding;
        let _ = parts.each_near(limit, &mut |number, part| {
            visit(number, Placed { pose: body.pose.compose(&part.pose), ..*part });
            ControlFlow::Continue(limit)
        });
    }
}

impl<'a> HoleSearch<'a> {
    /// Between two times.
    pub fn new(passage: &'a dyn Passage, [since, until]: [f64; 2], tests: u64) -> Self {
        Self { passage, since, until, tests, entry: None, spares_surfaces: false }
    }

    /// Each body is posed in its frame of the passage. It may be run again, with other bodies.
    pub fn run(&mut self, bodies: [Body; 2]) {
        let (passage, length) = (self.passage, self.until - self.since);
        let travel = |side, arm| passage.speed(side, arm) * length;
        let anchors = Anchors { frames: passage.frames(self.since), travel: &travel };
        anchors.each(bodies.map(|body| body.0), &mut |anchor| self.follow(anchor));
    }

    fn follow(&mut self, anchor: &Anchor) {
        let (&Anchor { side, body, solid, point, parts }, passage) = (anchor, self.passage);
        let local = |time| {
            let frames = passage.frames(time);
            body.pose.unapply(frames[side].unapply(frames[1 - side].apply(point)))
        };
        let speed = passage.speed(side, point.length());
        let (mut time, mut radius) = (self.since, f64::INFINITY);
        while time < self.until && speed > 0.0 {
            let (here, tolerance, rest) = (local(time), passage.tolerance(time), speed * (self.until - time));
            let outside = beyond_box(solid, here) - tolerance;
            if outside >= rest {
                return;
            }
            let stride = max(tolerance, STRIDE * solid.surface.extent.radius);
            let mut tests = 1;
            radius = min(2.0 * radius, max(rest, stride));
            while radius > max(outside, stride) && !solid.is_continuous(here, radius) {
                (radius, tests) = (0.25 * radius, tests + 1);
            }
            let is_proven = max(radius, outside) > stride;
            radius = max(radius, max(outside, stride));
            let mut later = if radius < rest { min(time + radius / speed, self.until) } else { self.until };
            let Some(left) = self.tests.checked_sub(tests).filter(|_| later > time) else {
                (self.until, self.tests, self.entry) = (time, 0, None);
                return;
            };
            self.tests = left;
            if is_proven
                || !solid.contains(local(later))
                || solid.contains(here)
                || self.is_spared(&body, here, stride)
            {
                time = later;
                continue;
            }
            while (later - time) * speed > tolerance
                && time.midpoint(later) > time
                && time.midpoint(later) < later
            {
                let middle = time.midpoint(later);
                *(if solid.contains(local(middle)) { &mut later } else { &mut time }) = middle;
            }
            let back = unit(local(time) - local(later)).unwrap_or(Vec3::X);
            let out = solid.downhill(here, stride).filter(|out| out.dot(back) > 0.0).unwrap_or(back);
            let frames = passage.frames(time);
            let out = frames[side].rotate(body.pose.rotate(out));
            let (normal, parts) = if side == 0 { (out, parts) } else { (-out, [parts[1], parts[0]]) };
            // Where rounding cannot undo it.
            let deeper = min(2.0 * later - time, 1.0);
            let inside = if solid.contains(local(deeper)) { deeper } else { later };
            self.until = time;
            self.entry = Some(Entry { time, inside, point: frames[1 - side].apply(point), normal, parts });
        }
    }

    /// Whether a point in a solid's frame rests on its triangles.
    fn is_spared(&self, body: &Placed, point: Vec3, stride: f64) -> bool {
        let dot = Convex::point();
        let dot = Placed { class: Class::Convex(&dot), pose: Isometry::shift(point) };
        let unposed = Placed { pose: Isometry::IDENTITY, ..*body };
        self.spares_surfaces && between_boundaries(&unposed, &dot, 4.0 * stride).is_some()
    }
}
