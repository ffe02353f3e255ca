//! A character's casts, and what counts as ground.

use crate::math::{Isometry, Vec3, lift, unit};
use crate::shape::{Class, Placed};
use crate::{Body, BodyId, Moving, Ray, Sweep, Swept, View};

/// No normal that rises by less than this is the ground's.
pub(super) const STEEPEST: f64 = 0.035;

/// A cast's tolerance, as a share of the skin.
const TOLERANCE: f64 = 1.0 / 256.0;

/// A body in a scene, with checked options.
pub(super) struct Mover<'a, const D: usize> {
    pub view: View<'a, D>,
    pub body: Body<'a, D>,
    /// The longest side of the body's box.
    pub size: f64,
    pub skin: f64,
    pub up: Vec3,
    /// The cosine of the steepest slope.
    pub least_rise: f64,
    pub step_height: f64,
    pub snap_distance: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub body: BodyId,
    pub point: Vec3,
    /// Towards the character.
    pub normal: Vec3,
}

impl<const D: usize> Mover<'_, D> {
    pub fn at(&self, position: Vec3) -> Body<'_, D> {
        Body(Placed { pose: Isometry { translation: position, ..self.body.0.pose }, ..self.body.0 })
    }

    /// Moves as far along `by` as is free. At a hit it gives the share that is left; if the work runs out it just stops.
    pub fn cast(&self, position: &mut Vec3, by: Vec3) -> Option<(f64, Touch)> {
        let mut moving = Moving::from(self.at(*position));
        moving.path.velocity = by;
        let options = Sweep::new().clearance(self.skin).tolerance(TOLERANCE * self.skin).ignore_parting(true);
        let swept = if by == Vec3::ZERO { Swept::Free } else { self.view.first_met(&moving, &options) };
        *position += by * swept.map(|(_, impact)| impact).safe_time();
        let (body, impact) = swept.hit()?;
        Some((1.0 - impact.time, Touch { body, point: lift(impact.point_b), normal: -lift(impact.normal) }))
    }

    pub fn is_gentle(&self, normal: Vec3) -> bool {
        normal.dot(self.up) >= self.least_rise
    }

    pub fn level(&self, vector: Vec3) -> Vec3 {
        vector - self.up * vector.dot(self.up)
    }

    /// How far a point is above the place that the body would stand on at `position`.
    pub fn height_above_feet(&self, position: Vec3, point: Vec3) -> f64 {
        let down = self.body.0.pose.unrotate(-self.up);
        let reach = match (self.body.0.class, self.body.0.class.bounds()) {
            (Class::Convex(convex), _) => convex.core.farthest(down).0.dot(down) + convex.radius,
            (_, bounds) => bounds.map_or(0.0, |bounds| bounds.center.dot(down) + bounds.half.dot(down.abs())),
        };
        (point - position).dot(self.up) + reach + self.skin
    }

    /// The touch as ground, if the body can stand on it.
    ///
    /// On the edge of a step, a round body's normal is steep though the tread is not. A short ray just past the
    /// edge tells that from a steep face.
    pub fn footing(&self, position: Vec3, touch: Touch) -> Option<Touch> {
        if self.is_gentle(touch.normal) {
            return Some(touch);
        }
        if touch.normal.dot(self.up) < STEEPEST
            || self.height_above_feet(position, touch.point) > self.step_height + self.skin
        {
            return None;
        }
        let past = touch.point - unit(self.level(touch.normal))? * (0.25 * self.skin);
        let ray = Ray::<D> {
            origin: past + self.up * self.skin,
            direction: -self.up,
            max_time: 2.0 * self.skin,
            faces: crate::Faces::Any,
        };
        let tread = crate::raycast(self.view.body(touch.body), &ray).filter(|hit| hit.time > 0.0)?;
        Some(Touch { normal: lift(tread.normal), ..touch }).filter(|tread| self.is_gentle(tread.normal))
    }
}
