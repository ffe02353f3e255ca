//! Long steps, by shape casts, for pieces that have no separating plane, such as a peg in its bore.
//!
//! A sweep takes each piece between two of its poses at constant rates. A point of it then stays within θ²ρ/8 of
//! its chord, for a turn by θ at the arm ρ, as the true path stays within Ah²/8 of the same chord. So where the
//! sweep is free by those two more, the motion is free.

use styk::Sweep;

use super::pair::{Moment, Pair};

/// The share of the gap that the two paths may differ by.
const DEVIATION: f64 = 0.5;

/// The sweep may stop short by this share of the gap.
const TOLERANCE: f64 = 0.125;

/// Bounds the cost of one step. A sweep that runs out still proves a time.
const MOST_TESTS: u64 = 200_000;

impl Pair<'_> {
    /// A time, from `now` to `ahead`, up to which pieces that are now `gap` above `aim` stay above it.
    pub fn swept_until(&self, now: &Moment, ahead: &Moment, acceleration: f64, aim: f64, gap: f64) -> f64 {
        let deviation = |to: &Moment| {
            let length = to.time - now.time;
            0.125 * (acceleration * length * length + self.bend_of_sweep(now, to)) + self.rounding()
        };
        // The deviation grows about as the square of the length.
        let share = (DEVIATION * gap / deviation(ahead)).sqrt();
        let end = if share < 1.0 { self.at(now.time + share * (ahead.time - now.time)) } else { *ahead };
        let (from, to) = (self.posed(now), self.posed(&end));
        let [a, b] =
            [0, 1].map(|side| from.proxies[side].shape().at(from.poses[side]).moving_to(to.poses[side]));
        let sweep =
            Sweep::new().clearance(aim + deviation(&end)).tolerance(TOLERANCE * gap).max_steps(MOST_TESTS);
        match sweep.run(a, b) {
            Ok(swept) if swept.is_free() => end.time,
            Ok(swept) => now.time + swept.safe_time() * (end.time - now.time),
            Err(_) => now.time,
        }
    }

    /// The sum of θ²ρ for the two pieces.
    fn bend_of_sweep(&self, from: &Moment, to: &Moment) -> f64 {
        let of_side = |side: usize| {
            let chord = from.chord_to(to, side);
            // The chord is 2 sin(θ/2). This is 2 tan(θ/2), which is more than θ.
            let angle = (chord / (1.0 - 0.25 * chord * chord).sqrt()).min(std::f64::consts::PI);
            angle * angle * self.posed(from).proxies[side].reach()
        };
        of_side(0) + of_side(1)
    }
}
