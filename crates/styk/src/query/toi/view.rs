//! A piece and its motion in a tree's frame, in single precision.
//!
//! Lengths are divided by the scene's scale, and time is stretched until all speeds are at most 1, so errors
//! have fixed sizes.

use super::node::Side;
use super::relative_motion::{Margins, RelativeMotion};
use crate::bvh::volume::{Cuboid, Precision};
use crate::convex::Core;
use crate::math::simd::{narrow, widen};
use crate::math::{Isometry, Vec3, min};
use crate::shape::Class;

/// What rounding does to a speed or an acceleration of at most a few units.
pub(super) const RATE_ERROR: f32 = 32.0 * f32::EPSILON;

/// In radii of the piece: see [`View::slight`].
const SLIGHT: f64 = 2.0;

pub(super) enum One {
    Box(Cuboid),
    Triangle([[f32; 3]; 3]),
}

/// The terms of the bound in [`step`](super::step), for planes that turn with one of the two sides.
#[derive(Clone, Copy)]
pub(super) struct PlaneMotion {
    pub spin: [f32; 3],
    pub swing: f32,
    /// Of the other side: its greatest speed about its pivot, and what does not depend on the normal.
    pub rim_speed: f32,
    pub bend: f32,
}

/// A piece and its motion, as seen from a tree at one time.
pub(super) struct View {
    pub one: One,
    pub per_scale: f32,
    /// Things farther apart than this are clear.
    pub padding: f32,
    /// Beside boxes that are all larger than this, only their own normals are worth a test.
    pub slight: f32,
    pub velocity: [f32; 3],
    pub spin: [f32; 3],
    pub speed_error: f32,
    /// `None` if nothing turns.
    pub plane_motions: Option<[PlaneMotion; 2]>,
    pub rate: f64,
    pub planar: bool,
}

impl View {
    /// The view from the slot of `sides[own]`, for the time from `span[0]` to `span[1]`. `None` of a half-space.
    pub fn new(
        sides: &[Side; 2],
        own: usize,
        motion: &RelativeMotion,
        (margins, planar): (&Margins, bool),
        [time, until]: [f64; 2],
    ) -> Option<Self> {
        let (other, (tree, slot)) = (1 - own, sides[own].slot()?);
        let (body, piece) = (motion.pose(own, &sides[own].body.pose, time), sides[other].piece());
        let frame = Isometry { translation: body.apply(tree.extent.center), ..body };
        let placed = piece.under(&motion.pose(other, &sides[other].body.pose, time));
        let Class::Convex(convex) = placed.class else { return None };
        let pose = frame.relative(&placed.pose);
        let (center, radius) = (pose.apply(convex.center), convex.half.length());
        let apart = margins.clearance + margins.tolerance(time) + convex.radius + sides[other].slack();
        let precision = Precision::new(tree.extent.radius + center.length() + radius + apart, 0.0);
        let per_scale = f64::from(precision.per_scale);
        let one = match convex.core {
            Core::Triangle(corners) => {
                One::Triangle(corners.map(|corner| narrow(pose.apply(corner) * per_scale)))
            }
            _ => One::Box(Cuboid {
                center: narrow(center * per_scale),
                axes: [pose.rotation.x_axis, pose.rotation.y_axis, pose.rotation.z_axis].map(narrow),
                half: narrow(convex.half * per_scale),
            }),
        };
        let velocity =
            motion.velocity_at(frame.translation, time) * if own == 0 { per_scale } else { -per_scale };
        let (spins, drift) = ([motion.spins[own], motion.spins[other]], margins.drift * per_scale);
        let (mut rate, mut plane_motions) = (velocity.length() + drift + f64::MIN_POSITIVE, None);
        if !motion.is_straight() {
            let (boxes, lane) = tree.slot_at(slot).volume();
            let (own_center, own_half) = (widen(boxes.center.get(lane)), widen(boxes.half.get(lane)));
            let reach =
                |side, center| frame.apply(center).distance(motion.pivot(side, time)) + precision.slack;
            let reaches = [reach(other, center) + radius, reach(own, own_center) + own_half.length()];
            let terms = Terms::new(motion, spins, reaches, per_scale, [time, until]);
            rate += terms.rate();
            plane_motions = Some([0, 1].map(|which| terms.plane_motion(which, &frame, rate)));
        }
        Some(Self {
            one,
            per_scale: precision.per_scale,
            // The slack covers a test at one time. Following the motion errs by as much again.
            padding: ((apart + 2.0 * precision.slack) * per_scale) as f32,
            slight: (SLIGHT * (radius + apart) * per_scale) as f32,
            velocity: narrow(frame.unrotate(velocity) / rate),
            spin: narrow(frame.unrotate(spins[1] - spins[0]) / rate),
            speed_error: RATE_ERROR + (drift / rate) as f32,
            plane_motions,
            rate,
            planar,
        })
    }
}

/// The [`PlaneMotion`]s in doubles, before time is stretched.
struct Terms {
    spins: [Vec3; 2],
    swings: [f64; 2],
    /// For each side that the plane turns with, how far the other side reaches from its pivot.
    reaches: [f64; 2],
    relative: f64,
    left: f64,
}

impl Terms {
    fn new(
        motion: &RelativeMotion,
        spins: [Vec3; 2],
        reaches: [f64; 2],
        per_scale: f64,
        [time, until]: [f64; 2],
    ) -> Self {
        let swings = spins.map(|spin| motion.swing(spin, time, until - time) * per_scale);
        let reaches = reaches.map(|reach| reach * per_scale);
        Self { spins, swings, reaches, relative: spins[0].distance(spins[1]), left: until - time }
    }

    fn rate(&self) -> f64 {
        (0..2)
            .map(|which| {
                self.spins[which].length() + self.swings[which] + self.relative * self.reaches[which]
            })
            .sum()
    }

    fn plane_motion(&self, which: usize, frame: &Isometry, rate: f64) -> PlaneMotion {
        let (twist, reach) = (self.spins[0].cross(self.spins[1]).length() / rate, self.reaches[which]);
        let rim_speed = self.relative * reach / rate;
        let sway = min(twist * self.left, self.relative / rate);
        PlaneMotion {
            spin: narrow(frame.unrotate(self.spins[which]) / rate),
            swing: (self.swings[which] / rate) as f32,
            rim_speed: rim_speed as f32,
            bend: (sway * rim_speed + twist * reach / rate) as f32 + RATE_ERROR,
        }
    }
}
