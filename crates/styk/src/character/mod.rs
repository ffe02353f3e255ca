//! A kinematic character mover: shape casts against a scene, which slide, step and keep to the ground.
//!
//! `mover` casts the body and judges what it touches, `recovery` gets it out of overlaps, and `walk` puts a move together.

mod mover;
mod recovery;
mod walk;

use crate::error::{self, Result, check_length};
use crate::math::{Vec3, check_point, lift, lower, max, unit};
use crate::{Body, BodyId, Pose, View};
use mover::{Mover, STEEPEST};

/// The defaults of lengths, as shares of the body's longest side.
const SKIN: f64 = 0.005;
const STEP_HEIGHT: f64 = 0.2;

/// How a body walks through a scene. It holds no state, so one serves any number of bodies.
///
/// ```
/// use styk::{Character, Pose, Scene, Shape};
///
/// let mut scene = Scene::new();
/// scene.insert(Shape::half_space([0.0, 0.0, 1.0])?, Pose::IDENTITY)?;
/// let kerb = scene.insert(Shape::cuboid([5.0, 5.0, 0.2])?, Pose::at([6.0, 0.0, 0.0])?)?;
/// let (player, mut pose) = (Shape::capsule(0.3, 0.6)?, Pose::at([0.0, 0.0, 0.9])?);
/// for _ in 0..60 {
///     pose = Character::new().move_and_slide(scene.view(), player.at(pose), [0.05, 0.0, -0.003])?.pose;
/// }
/// let moved = Character::new().move_and_slide(scene.view(), player.at(pose), [0.0; 3])?;
/// assert!(moved.ground.is_some_and(|ground| ground.body == kerb) && pose.position()[2] > 1.1);
/// # Ok::<(), styk::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
#[doc(alias("character controller", "collide and slide"))]
pub struct Character<const D: usize = 3> {
    up: [f64; D],
    max_slope: f64,
    skin: Option<f64>,
    step_height: Option<f64>,
    snap_distance: Option<f64>,
}

/// Where a [`Character`]'s move ends, and what it met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Moved<const D: usize = 3> {
    /// The body's new pose. Its rotation is the same.
    pub pose: Pose<D>,
    /// What it ends up standing on.
    pub ground: Option<Obstacle<D>>,
    /// The last wall or steep slope that turned or stopped it.
    pub wall: Option<Obstacle<D>>,
    /// What it rose against.
    pub ceiling: Option<Obstacle<D>>,
    /// It overlaps bodies that leave it no way out, and has not moved.
    pub is_stuck: bool,
}

/// A place where a [`Character`] touches a body of the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle<const D: usize = 3> {
    /// The body.
    pub body: BodyId,
    /// Its point, in the world.
    pub point: [f64; D],
    /// The unit normal there, towards the character.
    pub normal: [f64; D],
}

impl<const D: usize> Default for Character<D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<const D: usize> Character<D> {
    /// The defaults, which suit a body of any size.
    pub fn new() -> Self {
        let up = lower(Vec3::AXES[D - 1]);
        Self { up, max_slope: 50.0_f64.to_radians(), skin: None, step_height: None, snap_distance: None }
    }

    /// The direction that is up. The default is the last axis, along which a capsule lies.
    pub fn up(self, up: impl Into<[f64; D]>) -> Self {
        Self { up: up.into(), ..self }
    }

    /// The steepest ground that it climbs and stands on, in radians. The default is 50°, and more than 88° counts as that.
    pub fn max_slope(self, max_slope: f64) -> Self {
        Self { max_slope, ..self }
    }

    /// The gap that it keeps to everything, which must be positive. The default is 1/200 of the body's longest side.
    pub fn skin(self, skin: f64) -> Self {
        Self { skin: Some(skin), ..self }
    }

    /// The highest ledge that it steps onto. The default is 1/5 of the body's longest side.
    pub fn step_height(self, step_height: f64) -> Self {
        Self { step_height: Some(step_height), ..self }
    }

    /// How far it follows ground that falls away. The default is 1/5 of the body's longest side.
    pub fn snap_distance(self, snap_distance: f64) -> Self {
        Self { snap_distance: Some(snap_distance), ..self }
    }

    /// Moves a body by as much of `displacement` as the view's bodies allow. Gravity is the caller's to add.
    ///
    /// If the body is in the scene, [exclude](View::exclude) it. It fails if an option is out of range, or if the
    /// shape is a point or unbounded.
    pub fn move_and_slide<'a>(
        self,
        view: View<'_, D>,
        body: impl Into<Body<'a, D>>,
        displacement: impl Into<[f64; D]>,
    ) -> Result<Moved<D>> {
        let (body, displacement) = (body.into(), check_point("displacement", displacement.into())?);
        let bounds = body.0.class.bounds().filter(|bounds| bounds.half.max_element() + bounds.radius > 0.0);
        let bounds =
            bounds.ok_or_else(|| error::wrong_shape("a character", "a bounded shape that is not a point"))?;
        let size = 2.0 * (bounds.half.max_element() + bounds.radius);
        let skin = check_length("skin", self.skin.unwrap_or(SKIN * size))?;
        if skin == 0.0 {
            return Err(error::wrong_shape("a character", "a skin of more than 0"));
        }
        let slope = check_length("max_slope", self.max_slope)?.min(std::f64::consts::FRAC_PI_2);
        let mover = Mover {
            view,
            body,
            size,
            skin,
            up: unit(check_point("up", self.up)?).ok_or_else(|| error::zero("up"))?,
            least_rise: max(libm::cos(slope) - 1e-9, STEEPEST),
            step_height: check_length("step_height", self.step_height.unwrap_or(STEP_HEIGHT * size))?,
            snap_distance: check_length("snap_distance", self.snap_distance.unwrap_or(STEP_HEIGHT * size))?,
        };
        let Some(start) = mover.recovered(lift(body.pose().position())) else {
            return Ok(Moved { pose: body.pose(), ground: None, wall: None, ceiling: None, is_stuck: true });
        };
        let end = mover.moved(start, displacement);
        let [ground, wall, ceiling] = [end.ground, end.wall, end.ceiling].map(|touch| {
            touch.map(|it| Obstacle { body: it.body, point: lower(it.point), normal: lower(it.normal) })
        });
        Ok(Moved {
            pose: body.pose().with_position(lower(end.position))?,
            ground,
            wall,
            ceiling,
            is_stuck: false,
        })
    }
}
