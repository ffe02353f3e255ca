//! Continuous collision detection, after CATCH (Zhang, Redon, Lee and Kim, 2007).
//!
//! A motion is cut into spans, and a sphere holds each piece through each span. Pairs whose spheres stay apart
//! are culled, and so are those that Taylor models prove apart through shorter spans. The rest are advanced
//! conservatively, the earliest first, so none is followed past the first contact.

mod advance;
mod answers;
mod cull;
mod curve;
mod distances;
mod holes;
mod intervals;
mod joint_motion;
mod least;
mod mid_phase;
mod pair;
mod readings;
mod search;
mod shape_cast;
mod spans;
mod taylor;
mod valley;

use styk_kernel::math::{Pool, Scratch};

pub use answers::{Contact, Effort, LeastClearance, Outcome};

use joint_motion::Segment;
use readings::Reading;
use search::{End, MotionSearch, MotionSpace, Wanted};

use crate::checker::in_parallel;
use crate::discrete::Workspace;
use crate::{Checker, Result, Trajectory};

thread_local!(static MOTION_SPACES: Pool<Option<Box<MotionSpace>>> = const { Pool::new(Vec::new()) });

impl Checker {
    /// Whether the motion is proven free, its ends included. This is the quick test for planners.
    ///
    /// `false` means a contact, a pass within the [tolerance](Self::set_tolerance) of one, or that the
    /// [work limit](Self::set_max_steps) was reached.
    #[doc(alias("CCD", "continuous collision detection", "check motion"))]
    pub fn is_motion_free(&self, from: &[f64], to: &[f64]) -> Result<bool> {
        self.read_motion(from, to, |readings| self.are_free(readings))
    }

    /// [`Self::is_motion_free`] for each motion, on all of rayon's threads.
    pub fn is_motion_free_batch(&self, motions: &[[impl AsRef<[f64]> + Sync; 2]]) -> Result<Vec<bool>> {
        in_parallel("motion", motions, |[from, to]| self.is_motion_free(from.as_ref(), to.as_ref()))
    }

    /// The first time at which a tested pair touches, or comes within the [required clearance](Self::require_clearance).
    #[doc(alias("CCD", "continuous collision detection", "time of impact"))]
    pub fn first_contact(&self, from: &[f64], to: &[f64]) -> Result<Outcome> {
        self.read_motion(from, to, |readings| self.first_along(readings))?
    }

    /// [`Self::first_contact`] along the motions from each configuration to the next. A path of one
    /// configuration is a motion that stands still.
    pub fn check_path(&self, path: &[impl AsRef<[f64]>]) -> Result<Outcome> {
        self.read_path(path, |readings| self.first_along(readings))?
    }

    /// [`Self::first_contact`] along a trajectory. [`Trajectory::time`] turns a contact's segment and time, which
    /// goes from 0 to 1 along that, into the trajectory's own time.
    #[doc(alias("spline", "JointTrajectory"))]
    pub fn check_trajectory(&self, trajectory: &Trajectory) -> Result<Outcome> {
        self.read_trajectory(trajectory, |readings| self.first_along(readings))?
    }

    /// [`Self::is_motion_free`] for all of a trajectory.
    pub fn is_trajectory_free(&self, trajectory: &Trajectory) -> Result<bool> {
        self.read_trajectory(trajectory, |readings| self.tested_model().map(|_| self.are_free(readings)))?
    }

    /// What [`Self::first_contact`] does on this motion, for comparing [methods](Method).
    // For the benchmark. Its figures describe today's algorithm, so it is no part of the API.
    #[doc(hidden)]
    pub fn effort(&self, from: &[f64], to: &[f64]) -> Result<Effort> {
        self.read_motion(from, to, |readings| self.search(readings[0].0[0], |search| search.effort()))
    }

    fn are_free(&self, readings: &[Reading]) -> bool {
        let mut segments = readings.iter().flat_map(|(segments, _)| *segments);
        segments.all(|&segment| self.search(segment, |search| search.is_free()))
    }

    /// That of the first reading that is not free.
    fn first_along(&self, readings: &[Reading]) -> Result<Outcome> {
        self.tested_model()?;
        for &(segments, short_way) in readings {
            for (number, &segment) in segments.iter().enumerate() {
                let outcome = self.search(segment, |search| search.first_contact(number, short_way));
                if !outcome.is_free() {
                    return Ok(outcome);
                }
            }
        }
        Ok(Outcome::Free)
    }

    fn search<T>(&self, segment: Segment, query: impl FnOnce(&mut MotionSearch) -> T) -> T {
        let mut lists = Scratch::borrow(&MOTION_SPACES);
        Workspace::with(|space| {
            query(&mut MotionSearch::new(
                self.model(),
                self.settings,
                segment,
                space,
                lists.get_or_insert_default(),
            ))
        })
    }
}

impl MotionSearch<'_> {
    fn is_free(&mut self) -> bool {
        !self.any_sample_collides() && matches!(self.run(Wanted::Any), End::Free)
    }

    fn first_contact(&mut self, segment: usize, short_way: bool) -> Outcome {
        match self.run(Wanted::First) {
            End::Free => Outcome::Free,
            End::OutOfWork { time } => Outcome::Undecided { segment, time, short_way },
            End::Touch { pair, time, entry } => {
                let mut gap = self.gap_in_world(pair, time);
                entry.inspect(|entry| entry.replace(&mut gap, self.space.poses(self.motion.model, pair)[0]));
                let (points, between) = ([gap.point_a, gap.point_b], self.motion.model.names(pair));
                Outcome::Contact(Contact {
                    segment,
                    time,
                    between,
                    points,
                    normal: gap.normal,
                    distance: gap.distance,
                    short_way,
                })
            }
        }
    }
}
