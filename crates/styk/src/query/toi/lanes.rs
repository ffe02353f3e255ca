//! How long eight boxes or triangles stay clear of one, in single precision.
//!
//! Each is tested along the face normals of both, and along a line between their centres. A translation has an
//! exact span of overlap on each; a turn has the bound of [`step`](super::step).

use super::view::{One, PlaneMotion, RATE_ERROR, View};
use crate::bvh::volume::{BoxLanes, Boxes};
use crate::math::simd::*;
use crate::mesh::Leaves;
use crate::primitive::triangle_lanes::{NEVER_ZERO, span};
use crate::shape::Compound;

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

impl View {
    pub fn clear_of(&self, eight: Eight) -> Clear {
        let (steps, gaps) = vectorized!(simd => self.in_lanes(simd, eight));
        let per_rate = f64::from(1.0 - RATE_ERROR) / self.rate;
        Clear { steps: steps.map(|step| if step > 0.0 { f64::from(step) * per_rate } else { 0.0 }), gaps }
    }

    /// A gap of [`Clear`] as a length.
    pub fn length(&self, gap: f32) -> f64 {
        f64::from(gap) / f64::from(self.per_scale)
    }

    #[inline(always)]
    fn in_lanes<S: Simd>(&self, simd: S, eight: Eight) -> ([f32; LANES], [f32; LANES]) {
        let per_scale = f32x8::splat(simd, self.per_scale);
        let own = match eight {
            Eight::Boxes(boxes) => Hulls::Boxes(boxes.load(simd).scaled(per_scale)),
            Eight::Triangles(leaves, leaf) => {
                let [a, b, c] = leaves.load(simd, leaf);
                Hulls::Triangles([a * per_scale, b * per_scale, c * per_scale])
            }
            Eight::Parts(compound, leaf) => match compound.leaf_boxes(simd, leaf) {
                Some(boxes) => Hulls::Boxes(boxes.scaled(per_scale)),
                None => return ([0.0; LANES], [0.0; LANES]),
            },
        };
        let other = match &self.one {
            One::Box(cuboid) => Hulls::Boxes(cuboid.splat(simd)),
            &One::Triangle([a, b, c]) => {
                Hulls::Triangles([Vec3x8::splat(simd, a), Vec3x8::splat(simd, b), Vec3x8::splat(simd, c)])
            }
        };
        let (hulls, velocity) = ([own, other], Vec3x8::splat(simd, self.velocity));
        let between = hulls[1].center() - hulls[0].center();
        let between = direction(if self.plane_motions.is_some() {
            between
        } else {
            velocity.cross(between).cross(velocity)
        });
        let (mut first, mut last) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::INFINITY));
        let mut widest = first;
        for which in 0..2 {
            let (normals, count) = hulls[which].normals(between, self.planar);
            for &normal in &normals[..count + 1 - which] {
                let (own, other) = (hulls[0].span(normal), hulls[1].span(normal));
                // The other's gaps to the own, if it is above and if it is below.
                let gaps = [other.0 - own.1 - self.padding, own.0 - other.1 - self.padding];
                if let Some(plane_motions) = &self.plane_motions {
                    first =
                        first.max(self.turning_step(&plane_motions[which], &hulls[1 - which], normal, gaps));
                    widest = widest.max(gaps[0].max(gaps[1]));
                } else {
                    let per_speed = f32x8::splat(simd, 1.0) / (normal.dot(velocity) + NEVER_ZERO);
                    let (down, up) = (-gaps[0] * per_speed, gaps[1] * per_speed);
                    (first, last) = (first.max(down.min(up)), last.min(down.max(up)));
                }
            }
        }
        (*first.simd_le(last).select(first, f32x8::splat(simd, f32::INFINITY)), *widest)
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

enum Hulls<S: Simd> {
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
