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
mod intervals;
mod joint_motion;
mod least;
mod mid_phase;
mod pair;
mod search;
mod shape_cast;
mod spans;
mod taylor;
mod valley;

use styk_kernel::math::{Pool, Scratch};

pub use answers::{Contact, Effort, LeastClearance, Outcome};

use joint_motion::Segment;
use search::{End, MotionSearch, MotionSpace, Wanted};

use crate::checker::in_parallel;
use crate::discrete::Workspace;
use crate::model::check_configuration;
use crate::{Checker, Error, Result, Trajectory};

thread_local!(static MOTION_SPACES: Pool<Option<Box<MotionSpace>>> = const { Pool::new(Vec::new()) });

impl Checker {
    /// Whether the motion is proven free, its ends included. This is the quick test for planners.
    ///
    /// `false` means a contact, a pass within the [tolerance](Self::set_tolerance) of one, or that the
    /// [work limit](Self::set_max_steps) was reached.
    #[doc(alias("CCD", "continuous collision detection", "check motion"))]
    pub fn is_motion_free(&self, from: &[f64], to: &[f64]) -> Result<bool> {
        Ok(self.search(self.straight(from, to)?, |search| search.is_free()))
    }

    /// [`Self::is_motion_free`] for each motion, on all of rayon's threads.
    pub fn is_motion_free_batch(&self, motions: &[[impl AsRef<[f64]> + Sync; 2]]) -> Result<Vec<bool>> {
        in_parallel("motion", motions, |[from, to]| self.is_motion_free(from.as_ref(), to.as_ref()))
    }

    /// The first time at which a tested pair touches, or comes within the [required clearance](Self::require_clearance).
    #[doc(alias("CCD", "continuous collision detection", "time of impact"))]
    pub fn first_contact(&self, from: &[f64], to: &[f64]) -> Result<Outcome> {
        Ok(self.search(self.straight(from, to)?, |search| search.first_contact(0)))
    }

    /// [`Self::first_contact`] along the motions from each configuration to the next. A path of one
    /// configuration is a motion that stands still.
    pub fn check_path(&self, path: &[impl AsRef<[f64]>]) -> Result<Outcome> {
        self.first_along(self.segments(path)?.into_iter())
    }

    /// [`Self::first_contact`] along a trajectory. [`Trajectory::time`] turns a contact's segment and time, which
    /// goes from 0 to 1 along that, into the trajectory's own time.
    #[doc(alias("spline", "JointTrajectory"))]
    pub fn check_trajectory(&self, trajectory: &Trajectory) -> Result<Outcome> {
        self.first_along(self.curved(trajectory)?)
    }

    /// [`Self::is_motion_free`] for all of a trajectory.
    pub fn is_trajectory_free(&self, trajectory: &Trajectory) -> Result<bool> {
        let mut segments = self.curved(trajectory)?;
        self.tested_model()?;
        Ok(segments.all(|segment| self.search(segment, |search| search.is_free())))
    }

    /// What [`Self::first_contact`] does on this motion, for comparing [methods](Method).
    // For the benchmark. Its figures describe today's algorithm, so it is no part of the API.
    #[doc(hidden)]
    pub fn effort(&self, from: &[f64], to: &[f64]) -> Result<Effort> {
        Ok(self.search(self.straight(from, to)?, |search| search.effort()))
    }

    fn first_along<'a>(&self, segments: impl Iterator<Item = Segment<'a>>) -> Result<Outcome> {
        self.tested_model()?;
        let outcome = |(number, segment)| self.search(segment, |search| search.first_contact(number));
        Ok(segments.enumerate().map(outcome).find(|outcome| !outcome.is_free()).unwrap_or(Outcome::Free))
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

    #[inline]
    fn straight<'a>(&self, from: &'a [f64], to: &'a [f64]) -> Result<Segment<'a>> {
        check_configuration(self.variables(), from)?;
        check_configuration(self.variables(), to)?;
        self.tested_model()?;
        Ok(Segment::Straight([from, to]))
    }

    fn curved<'a>(&self, trajectory: &'a Trajectory) -> Result<impl Iterator<Item = Segment<'a>> + use<'a>> {
        if trajectory.width() != self.variables().len() {
            let joints = self.variables().iter().map(|variable| variable.name.clone()).collect();
            return Err(Error::WrongLength { given: trajectory.width(), joints });
        }
        Ok(trajectory.segments().map(Segment::Curved))
    }

    fn segments<'a>(&self, path: &'a [impl AsRef<[f64]>]) -> Result<Vec<Segment<'a>>> {
        for (index, configuration) in path.iter().enumerate() {
            check_configuration(self.variables(), configuration.as_ref())
                .map_err(|error| error.at("configuration", index))?;
        }
        match path {
            [] => Err(Error::EmptyPath),
            [only] => Ok(vec![Segment::Straight([only.as_ref(); 2])]),
            _ => Ok(path
                .windows(2)
                .map(|ends| Segment::Straight([ends[0].as_ref(), ends[1].as_ref()]))
                .collect()),
        }
    }
}

impl MotionSearch<'_> {
    fn is_free(&mut self) -> bool {
        !self.any_sample_collides() && matches!(self.run(Wanted::Any), End::Free)
    }

    fn first_contact(&mut self, segment: usize) -> Outcome {
        match self.run(Wanted::First) {
            End::Free => Outcome::Free,
            End::OutOfWork { time } => Outcome::Undecided { segment, time },
            End::Touch { pair, time } => {
                let gap = self.gap_in_world(pair, time);
                let (points, between) = ([gap.point_a, gap.point_b], self.motion.model.names(pair));
                Outcome::Contact(Contact {
                    segment,
                    time,
                    between,
                    points,
                    normal: gap.normal,
                    distance: gap.distance,
                })
            }
        }
    }
}
