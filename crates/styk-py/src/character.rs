//! The character mover's options and answers.

use pyo3::prelude::*;
use styk::{BodyId, Character, Moved, Obstacle};

use crate::output::Columns;

/// `max_slope`, `step_height`, `snap_distance` and `skin`.
#[derive(FromPyObject)]
pub struct Gait(Option<f64>, Option<f64>, Option<f64>, Option<f64>);

impl Gait {
    pub fn character<const D: usize>(&self, up: [f64; D]) -> Character<D> {
        let character = self.0.into_iter().fold(Character::new().up(up), Character::max_slope);
        let character = self.1.into_iter().fold(character, Character::step_height);
        let character = self.2.into_iter().fold(character, Character::snap_distance);
        self.3.into_iter().fold(character, Character::skin)
    }
}

/// The position; whether it is on the ground and whether it is stuck; the ground, wall and ceiling.
pub fn moved_row<const D: usize>(moved: Moved<D>, number: &dyn Fn(BodyId) -> usize) -> impl Columns + use<D> {
    let row = |obstacle: Option<Obstacle<D>>| {
        obstacle.map_or((None, [[0.0; D]; 2]), |it| (Some(number(it.body)), [it.point, it.normal]))
    };
    let flags = [moved.ground.is_some(), moved.is_stuck];
    (moved.pose.position(), flags, [moved.ground, moved.wall, moved.ceiling].map(row))
}
