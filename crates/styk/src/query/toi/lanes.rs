//! How long eight boxes or triangles stay clear of one, in single precision.
//!
//! Each is tested along the face normals of both, and along a line between their centres. A translation has an
//! exact span of overlap on each; a turn has the bound of [`step`](super::step).

use super::view::{One, PlaneMotion, RATE_ERROR, View};
use crate::bvh::volume::{BoxLanes, Boxes};
use crate::math::simd::*;
use crate::mesh::Leaves;
use crate::primitive::triangle_lanes::{NEVER_ZERO, span};
use crate::shape::{Composite, Compound};

/// Eight things in the coordinates of a tree.
#[derive(Clone, Copy)]
pub(super) enum Eight<'a> {
    Boxes(&'a BoxLanes),
    Triangles(&'a Leaves, usize),
    /// The parts in a leaf.
    Parts(&'a Compound, usize),
}

/// For each lane, lower bounds on the time to a contact and, if something turns, on the gap now.
pub(super) struct Clear {
    pub steps: [f64; LANES],
    pub gaps: [f32; LANES],
}

impl<'a> Eight<'a> {
    #[inline(always)]
    pub fn of_leaf(composite: Composite<'a>, leaf: usize) -> Self {
        match composite {
            Composite::Mesh(surface) => Self::Triangles(&surface.leaves, leaf),
            Composite::Compound(compound) => Self::Parts(compound, leaf),
            Composite::Grid(_) => unreachable!("a grid has no leaves"),
        }
    }
}

impl View {
    pub fn clear_of(&self, eight: Eight) -> Clear {
        let (steps, gaps) = vectorized!(simd => match (self.hulls(simd, eight), &self.plane_motions) {
            (None, _) => ([0.0; LANES], [0.0; LANES]),
            (Some(own), None) => (*self.entries(simd, own), [0.0; LANES]),
            (Some(own), Some(plane_motions)) => self.turning(simd, own, plane_motions),
        });
        Clear { steps: steps.map(|step| self.time(step)), gaps }
    }

    /// A step in the view's stretched time, as a time.
    #[inline(always)]
    pub fn time(&self, step: f32) -> f64 {
        if step > 0.0 { f64::from(step) * (f64::from(1.0 - RATE_ERROR) / self.rate) } else { 0.0 }
    }

    /// A gap of [`Clear`] as a length.
    pub fn length(&self, gap: f32) -> f64 {
        f64::from(gap) / f64::from(self.per_scale)
    }

    /// In the view's scale. `None` for a leaf of one part, which its slot's box has already stood for.
    #[inline(always)]
    pub fn hulls<S: Simd>(&self, simd: S, eight: Eight) -> Option<Hulls<S>> {
        let per_scale = f32x8::splat(simd, self.per_scale);
        Some(match eight {
            Eight::Boxes(boxes) => Hulls::Boxes(boxes.load(simd).scaled(per_scale)),
            Eight::Triangles(leaves, leaf) => {
                let [a, b, c] = leaves.load(simd, leaf);
                Hulls::Triangles([a * per_scale, b * per_scale, c * per_scale])
            }
            Eight::Parts(compound, leaf) => Hulls::Boxes(compound.leaf_boxes(simd, leaf)?.scaled(per_scale)),
        })
    }

    #[inline(always)]
    fn other<S: Simd>(&self, simd: S) -> Hulls<S> {
        match &self.one {
            One::Box(cuboid) => Hulls::Boxes(cuboid.splat(simd)),
            &One::Triangle([a, b, c]) => {
                Hulls::Triangles([Vec3x8::splat(simd, a), Vec3x8::splat(simd, b), Vec3x8::splat(simd, c)])
            }
        }
    }

    /// The other's gaps to the own, if it is above and if it is below.
    #[inline(always)]
    fn gaps<S: Simd>(&self, [own, other]: &[Hulls<S>; 2], normal: Vec3x8<S>) -> [f32x8<S>; 2] {
        let (own, other) = (own.span(normal), other.span(normal));
        [other.0 - own.1 - self.padding, own.0 - other.1 - self.padding]
    }

    /// Cuts a span of time to that in which a translation overlaps along a normal.
    #[inline(always)]
    fn clip<S: Simd>(&self, hulls: &[Hulls<S>; 2], normal: Vec3x8<S>, [first, last]: &mut [f32x8<S>; 2]) {
        let (simd, gaps) = (first.simd, self.gaps(hulls, normal));
        let per_speed =
            f32x8::splat(simd, 1.0) / (normal.dot(Vec3x8::splat(simd, self.velocity)) + NEVER_ZERO);
        let (down, up) = (-gaps[0] * per_speed, gaps[1] * per_speed);
        (*first, *last) = (first.max(down.min(up)), last.min(down.max(up)));
    }

    /// When a translation can first meet each lane, in stretched time; infinite if never.
    #[inline(always)]
    pub fn entries<S: Simd>(&self, simd: S, own: Hulls<S>) -> f32x8<S> {
        let (hulls, velocity) = ([own, self.other(simd)], Vec3x8::splat(simd, self.velocity));
        let (between, never) = (hulls[1].center() - hulls[0].center(), f32x8::splat(simd, f32::INFINITY));
        let mut span = [f32x8::splat(simd, 0.0), never];
        let (normals, count) = hulls[0].normals(between, self.planar);
        for &normal in &normals[..count] {
            self.clip(&hulls, normal, &mut span);
        }
        if hulls[0].has_any_below(simd, self.slight) {
            let (normals, count) = hulls[1].normals(between, self.planar);
            for &normal in &normals[..count] {
                self.clip(&hulls, normal, &mut span);
            }
            self.clip(&hulls, direction(velocity.cross(between).cross(velocity)), &mut span);
            // Beside a round body, the line of centres at about the time of contact is the best normal.
            let then = between + velocity * span[0].min(4.0);
            self.clip(&hulls, direction(then), &mut span);
        }
        span[0].simd_le(span[1]).select(span[0], never)
    }

    /// The steps and the gaps of a motion that turns.
    #[inline(always)]
    fn turning<S: Simd>(
        &self,
        simd: S,
        own: Hulls<S>,
        plane_motions: &[PlaneMotion; 2],
    ) -> ([f32; LANES], [f32; LANES]) {
        let hulls = [own, self.other(simd)];
        let between = direction(hulls[1].center() - hulls[0].center());
        let (mut first, mut widest) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        for which in 0..2 {
            let (normals, count) = hulls[which].normals(between, self.planar);
            for &normal in &normals[..count + 1 - which] {
                let gaps = self.gaps(&hulls, normal);
                first = first.max(self.turning_step(&plane_motions[which], &hulls[1 - which], normal, gaps));
                widest = widest.max(gaps[0].max(gaps[1]));
            }
        }
        (*first, *widest)
    }

    /// The step for a plane that turns with `plane`, against which `moving` moves.
    #[inline(always)]
    fn turning_step<S: Simd>(
        &self,
        plane: &PlaneMotion,
        moving: &Hulls<S>,
        normal: Vec3x8<S>,
        [above, below]: [f32x8<S>; 2],
    ) -> f32x8<S> {
        let simd = above.simd;
        let (tilting, rising) =
            (normal.cross(Vec3x8::splat(simd, self.spin)), normal.dot(Vec3x8::splat(simd, self.velocity)));
        let (slowest, fastest) = moving.span(tilting);
        let closing = below.simd_le(above).select(-(rising + slowest), rising + fastest) + self.speed_error;
        let turning = length(normal.cross(Vec3x8::splat(simd, plane.spin)));
        let bend = turning * plane.swing + length(tilting) * plane.rim_speed + plane.bend;
        let (room, zero) = (above.max(below).max(0.0), f32x8::splat(simd, 0.0));
        let sum = (closing * closing + bend * room * 2.0).sqrt() + closing.abs() + NEVER_ZERO;
        room.simd_le(zero).select(zero, closing.simd_le(zero).select(sum / bend, room * 2.0 / sum))
    }
}

pub(super) enum Hulls<S: Simd> {
    Boxes(Boxes<S>),
    Triangles([Vec3x8<S>; 3]),
}

impl<S: Simd> Hulls<S> {
    #[inline(always)]
    fn span(&self, direction: Vec3x8<S>) -> (f32x8<S>, f32x8<S>) {
        match self {
            Self::Boxes(boxes) => boxes.span(direction),
            Self::Triangles(corners) => span(corners, direction),
        }
    }

    /// Whether any is a triangle, or a box with no half extent above `size`.
    #[inline(always)]
    fn has_any_below(&self, simd: S, size: f32) -> bool {
        let Self::Boxes(boxes) = self else { return true };
        LaneSet::of(boxes.half.largest().simd_le(f32x8::splat(simd, size))).0 != 0
    }

    #[inline(always)]
    fn center(&self) -> Vec3x8<S> {
        match self {
            Self::Boxes(boxes) => boxes.center,
            &Self::Triangles([a, b, c]) => (a + b + c) * f32x8::splat(a.x.simd, 1.0 / 3.0),
        }
    }

    /// The normals of the faces, with a triangle's edges as faces, then `extra`; and how many come before it.
    #[inline(always)]
    fn normals(&self, extra: Vec3x8<S>, planar: bool) -> ([Vec3x8<S>; 5], usize) {
        match self {
            Self::Boxes(Boxes { axes: [x, y, z], .. }) => ([*x, *y, *z, extra, extra], 3),
            &Self::Triangles([a, b, c]) => {
                let up = if planar {
                    Vec3x8::splat(a.x.simd, [0.0, 0.0, 1.0])
                } else {
                    direction((b - a).cross(c - a))
                };
                let (x, y, z) = (up.cross(b - a), up.cross(c - b), up.cross(a - c));
                ([up, direction(x), direction(y), direction(z), extra], 4)
            }
        }
    }
}

/// At least the length.
#[inline(always)]
fn length<S: Simd>(v: Vec3x8<S>) -> f32x8<S> {
    (v.dot(v) + NEVER_ZERO).sqrt()
}

/// A vector along `v` of length at most 1, which is all that the bounds need.
#[inline(always)]
fn direction<S: Simd>(v: Vec3x8<S>) -> Vec3x8<S> {
    v * (f32x8::splat(v.x.simd, 1.0) / length(v))
}
