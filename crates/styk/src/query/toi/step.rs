//! How long a plane keeps two turning pieces apart.
//!
//! Let the plane's normal n turn with angular velocity Ω, and a piece with ω, and let w = Ω − ω. In the
//! piece's frame n′ = w × n and n″ = w × (w × n) + (Ω × ω) × n. So after a time τ the height of a point y,
//! taken from the pivot, is (n + τ n′)·y to within ½ τ² max |n″·y|. The least of that over the piece takes
//! one support point, and is concave in τ: where the gap is still positive, it has been so all along.
//!
//! The bound is right to first order, so steps converge quadratically, and a grazing pass takes few.

use super::relative_motion::RelativeMotion;
use crate::convex::Convex;
use crate::math::{PARALLEL, Vec3, max, min};
use crate::shape::{Class, Placed};

/// Each try finds the corner that comes first at the last try's time. More are seldom needed.
const MOST_TRIES: usize = 4;

/// A step that is this share of the longest possible is good enough.
const NEARLY_ALL: f64 = 0.99;

/// Past this many radians, a piece may as well be taken for all that it sweeps in a full turn.
pub(super) const LONG_TURN: f64 = 3.0;

/// A plane between two pieces at one time.
pub(super) struct SeparatingPlane<'a> {
    pub motion: &'a RelativeMotion,
    pub pieces: &'a [Placed<'a>; 2],
    pub time: f64,
    /// The time that is still of interest.
    pub left: f64,
    /// From the first piece to the second.
    pub normal: Vec3,
    /// How much the gap along the normal may shrink. It is positive.
    pub room: f64,
    /// The error of a speed.
    pub drift: f64,
}

/// The first time at which `room − closing τ − bend τ²/2` is 0; infinite if it never is.
#[inline]
pub(super) fn time_to_close(room: f64, closing: f64, bend: f64) -> f64 {
    let root = if bend > 0.0 { (closing * closing + 2.0 * bend * room).sqrt() } else { closing.abs() };
    match (closing > 0.0, bend > 0.0) {
        (true, _) => 2.0 * room / (closing + root),
        (false, true) => (root - closing) / bend,
        (false, false) => f64::INFINITY,
    }
}

impl SeparatingPlane<'_> {
    /// A time for which the room lasts; infinite if that is all that is left.
    pub fn step(&self) -> f64 {
        let [a, b] = self.motion.spins;
        let half_space = self.pieces.iter().position(|piece| matches!(piece.class, Class::HalfSpace(_)));
        let mut step = self.turning_with(half_space.map_or(a, |side| self.motion.spins[side]));
        if step < self.left && half_space.is_none() && a != b {
            step = max(step, self.turning_with(b));
        }
        if step < self.left && self.motion.turn() * self.left > LONG_TURN {
            step = max(step, self.past_full_turns());
        }
        if step >= self.left { f64::INFINITY } else { step }
    }

    /// The step if the plane turns with `plane_spin`.
    fn turning_with(&self, plane_spin: Vec3) -> f64 {
        let (motion, turning) = (self.motion, plane_spin.cross(self.normal));
        let closing = self.drift - turning.dot(motion.pivot(1, self.time)) - self.normal.dot(motion.velocity);
        let mut bend = turning.length() * motion.swing(plane_spin, self.time, self.left);
        let mut cores = [None, None];
        for (side, core) in cores.iter_mut().enumerate() {
            let (relative, twist) =
                (plane_spin - motion.spins[side], plane_spin.cross(motion.spins[side]).length());
            if relative == Vec3::ZERO {
                continue;
            }
            let (rate, sway) = (relative.length(), twist * self.left);
            let lean = min(rate, relative.cross(self.normal).length() + sway);
            match self.turning_core(side, relative) {
                Some(found) => {
                    let reach = found.center().length() + found.convex.half.length();
                    bend += lean * min(rate * reach, found.rim_speed() + sway * reach) + twist * reach;
                    *core = Some(found);
                }
                None if lean > PARALLEL * rate => return 0.0,
                None => {}
            }
        }
        self.last_safe_time(&cores, closing, bend)
    }

    /// Approaches the root of the concave bound from above, while its chords prove times below.
    fn last_safe_time(&self, cores: &[Option<TurningCore>; 2], closing: f64, bend: f64) -> f64 {
        let first_to_close = |time: f64| {
            let corners = cores.iter().flatten().map(|core| core.lowest_after(time));
            corners.fold((self.room, closing), |(room, closing), (above, rising)| {
                (room + above, closing - rising)
            })
        };
        let ((mut room, mut closing), mut safe) = (first_to_close(0.0), 0.0);
        for _ in 0..MOST_TRIES {
            let time = min(self.left, time_to_close(room, closing, bend));
            (room, closing) = first_to_close(time);
            let lacking = time * (closing + 0.5 * bend * time) - room;
            safe = max(time * (self.room / (self.room + max(lacking, 0.0))), safe);
            if safe >= NEARLY_ALL * time {
                break;
            }
        }
        safe
    }

    /// The step if the plane does not turn, and each piece fills the cylinder about its axis.
    fn past_full_turns(&self) -> f64 {
        let mut room = self.room;
        for (side, spin) in self.motion.spins.into_iter().enumerate().filter(|(_, spin)| *spin != Vec3::ZERO)
        {
            let Some(core) = self.turning_core(side, spin) else { return 0.0 };
            let (along, squared) = (core.up.dot(core.spin), spin.length_squared());
            let end = core.lowest(core.spin.normalize_or(Vec3::X) * along.signum()) + core.origin;
            let lowest = (along * core.spin.dot(end) - core.tilting.length() * core.rim_speed()) / squared;
            room -= core.up.dot(core.first + core.origin) - lowest;
        }
        let closing = self.drift - self.normal.dot(self.motion.velocity);
        if room > 0.0 && room.is_finite() { time_to_close(room, closing, 0.0) } else { 0.0 }
    }

    /// `None` for a half-space.
    fn turning_core(&self, side: usize, spin: Vec3) -> Option<TurningCore<'_>> {
        let Placed { class: Class::Convex(convex), pose } = &self.pieces[side] else { return None };
        let (up, spin) =
            (pose.unrotate(if side == 0 { -self.normal } else { self.normal }), pose.unrotate(spin));
        let origin = pose.unrotate(pose.translation - self.motion.pivot(side, self.time));
        Some(TurningCore {
            convex,
            origin,
            up,
            spin,
            tilting: spin.cross(up),
            first: convex.core.farthest(-up).0,
        })
    }
}

/// A core against which the plane turns. All is in the core's frame.
struct TurningCore<'a> {
    convex: &'a Convex,
    /// The frame's origin, from the pivot.
    origin: Vec3,
    /// The normal that points away from the other piece, its angular velocity, and its velocity.
    up: Vec3,
    spin: Vec3,
    tilting: Vec3,
    /// The point that is lowest now.
    first: Vec3,
}

impl TurningCore<'_> {
    fn center(&self) -> Vec3 {
        self.origin + self.convex.center
    }

    fn lowest(&self, up: Vec3) -> Vec3 {
        self.convex.core.farthest(-up).0
    }

    /// For the point that is lowest after `time`: how far it is above the lowest now, and how fast it rises.
    fn lowest_after(&self, time: f64) -> (f64, f64) {
        let point = if time == 0.0 { self.first } else { self.lowest(self.up + self.tilting * time) };
        (max(self.up.dot(point - self.first), 0.0), self.tilting.dot(point + self.origin))
    }

    /// The greatest speed of a corner of the core's box.
    fn rim_speed(&self) -> f64 {
        let (middle, half) = (self.spin.cross(self.center()), self.convex.half);
        let squared = |corner: Vec3| {
            let own = self.spin.cross(corner * half);
            middle.length_squared() + own.length_squared() + 2.0 * middle.dot(own).abs()
        };
        let corners = [[1.0, 1.0, 1.0], [1.0, 1.0, -1.0], [1.0, -1.0, 1.0], [-1.0, 1.0, 1.0]];
        corners.into_iter().map(Vec3::from).map(squared).fold(0.0, max).sqrt()
    }
}
