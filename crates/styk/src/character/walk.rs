//! One move of a character: up, then along the level with steps, then down (after Fauerby, 2003).
//!
//! Keeping the parts apart is what lets a body stand still on a slope, and keep its heading across one.

use super::mover::{Mover, Touch};
use crate::math::{Vec3, max, unit};

/// The surfaces that one slide may meet.
const MOST_HITS: usize = 8;

/// A walk is cut into strides of at most this share of the body's size, each with its own step and snap.
const STRIDE: f64 = 0.125;
const MOST_STRIDES: f64 = 64.0;

/// A body stands on ground that is within so many skins below it.
const STANDING: f64 = 1.0;

/// A normal beside a curved shape is not exact. After a hit that gains nothing, the slide leans away, first by this angle.
const LEAN: f64 = 1e-3;

/// Such a normal is off by less than this angle.
const INEXACT: f64 = 0.05;

/// A step must get farther than the plain stride by this share of it.
const GAIN: f64 = 1e-5;

/// A body on its way.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub position: Vec3,
    pub ground: Option<Touch>,
    pub wall: Option<Touch>,
    pub ceiling: Option<Touch>,
}

impl<const D: usize> Mover<'_, D> {
    pub fn moved(&self, position: Vec3, displacement: Vec3) -> State {
        let (rise, across) = (displacement.dot(self.up), self.level(displacement));
        let mut state = State { position, ground: None, wall: None, ceiling: None };
        // Rounding must not turn a level move into a jump.
        if rise > 1e-6 * across.length() {
            state.ceiling = self.slide_upright(&mut state, rise);
        } else {
            self.snap(&mut state, STANDING * self.skin);
        }
        let strides = (across.length() / (STRIDE * self.size)).ceil().min(MOST_STRIDES);
        for _ in 0..strides as usize {
            state = self.stride(state, across / strides);
        }
        if rise < 0.0 && state.ground.is_none() {
            state.ground = self.slide_upright(&mut state, rise);
        }
        state
    }

    fn stride(&self, start: State, across: Vec3) -> State {
        let mut plain = State { wall: None, ..start };
        self.slide_level(&mut plain, across, None);
        if start.ground.is_some() {
            let gained = max((plain.position - start.position).dot(self.up), 0.0);
            let progress = |state: &State| (state.position - start.position).dot(across);
            let stepped = plain.wall.and_then(|_| self.step(start, across));
            match stepped
                .filter(|stepped| progress(stepped) > progress(&plain) + GAIN * across.length_squared())
            {
                Some(stepped) => plain = stepped,
                None => self.snap(&mut plain, gained + self.snap_distance + STANDING * self.skin),
            }
        }
        State { wall: plain.wall.or(start.wall), ..plain }
    }

    /// The stride taken a step higher, if it comes down on ground that is low enough.
    fn step(&self, start: State, across: Vec3) -> Option<State> {
        let mut state = State { wall: None, ..start };
        self.cast(&mut state.position, self.up * self.step_height);
        self.slide_level(&mut state, across, Some(start.position));
        let drop = (state.position - start.position).dot(self.up) + self.snap_distance + STANDING * self.skin;
        let (_, touch) = self.cast(&mut state.position, self.up * -drop)?;
        let ground =
            self.footing(state.position, touch).filter(|_| self.is_in_step(start.position, &touch))?;
        Some(State { ground: Some(ground), ..state })
    }

    fn is_in_step(&self, from: Vec3, touch: &Touch) -> bool {
        self.height_above_feet(from, touch.point) <= self.step_height + 0.5 * self.skin
    }

    /// Puts the body on the ground, if there is any within `distance` below.
    fn snap(&self, state: &mut State, distance: f64) {
        let mut dropped = *state;
        state.ground = self.slide_upright(&mut dropped, -distance);
        if state.ground.is_some() {
            state.position = dropped.position;
        }
    }

    /// Goes `across`, up gentle slopes and along walls. In a step from some place, all that is too high is a wall.
    fn slide_level(&self, state: &mut State, across: Vec3, steps_from: Option<Vec3>) {
        // A level move `left` rises by its product with `gradient`, and by `hop` times its length.
        let (mut left, mut gradient, mut last_wall) = (across, Vec3::ZERO, Vec3::ZERO);
        let (mut hop, mut lean) = (0.0, 0.0);
        for hits in 0..MOST_HITS {
            let before = state.position;
            let by = left + self.up * (max(left.dot(gradient), 0.0) + hop * left.length());
            let Some((share, touch)) = self.cast(&mut state.position, by) else { return };
            let is_stalled = hits > 0 && state.position == before;
            left *= share;
            let (level, rise) = (self.level(touch.normal), touch.normal.dot(self.up));
            if self.is_gentle(touch.normal) && steps_from.is_none_or(|from| self.is_in_step(from, &touch)) {
                gradient = -level / rise;
                hop = if is_stalled { 4.0 * hop + LEAN } else { hop };
                continue;
            }
            if is_stalled && by.dot(touch.normal) > -INEXACT * by.length() {
                lean = 4.0 * lean + LEAN;
            }
            // Under an overhang, it is the climb that meets the wall.
            let climb = if rise < 0.0 && left.dot(gradient) > 0.0 { gradient * rise } else { Vec3::ZERO };
            state.wall = Some(touch);
            let Some(wall) = unit(level + climb) else { return };
            left += wall * (max(-left.dot(wall), 0.0) + lean * left.length());
            let turns_back = left.dot(last_wall) < -LEAN * left.length();
            if turns_back || left.dot(across) <= f64::EPSILON * across.length_squared() {
                return;
            }
            last_wall = wall;
        }
    }

    /// Goes up by `rise`, or down, and slides along what is steep. It gives the ceiling or ground that ends that.
    fn slide_upright(&self, state: &mut State, rise: f64) -> Option<Touch> {
        let (way, mut left, mut last) = (self.up * rise.signum(), self.up * rise, Vec3::ZERO);
        let mut wedged = None;
        for hits in 0..MOST_HITS {
            let (share, touch) = self.cast(&mut state.position, left)?;
            let normal = touch.normal;
            let end = if rise < 0.0 {
                self.footing(state.position, touch)
            } else {
                self.is_gentle(-normal).then_some(touch)
            };
            if end.is_some() {
                return end;
            }
            (state.wall, wedged) = (Some(touch), Some(Touch { normal: -way, ..touch }));
            let whole = left * share;
            left = whole + normal * max(-whole.dot(normal), 0.0);
            if left.dot(last) < -LEAN * left.length() {
                // Two steep faces hold the body unless their crease is steep too.
                let crease = normal.cross(last).normalize_or_zero();
                if crease == Vec3::ZERO || self.level(crease).length() >= self.least_rise {
                    break;
                }
                left = crease * crease.dot(whole);
            }
            if left.dot(way) < 0.0 {
                break;
            }
            (left, last) = (left + normal * (LEAN * hits as f64 * left.length()), normal);
        }
        wedged
    }
}
