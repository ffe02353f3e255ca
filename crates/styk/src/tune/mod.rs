//! The cost model, and the tuner that picks a [`Layout`] with it.
//!
//! A step, which is one query and any updates before it, costs T = Nu·Cu + Nv·Cv + Np·Cp (Gottschalk,
//! Lin and Manocha, "OBBTree", 1996; the first term is from Klosowski et al., 1998). The tuner takes the
//! counts N from sample steps on each layout, and the [`UnitCosts`] C as given, so its pick is the same on
//! every run.
//!
//! ```
//! use styk::tune::{MotionKind, QueryKind, Tuner};
//! use styk::{Layout, Mesh, Volume};
//!
//! let mesh = Mesh::new(vec![[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], vec![[0, 1, 2]])?;
//! let layouts = Layout::all().filter(|layout| layout.volume != Volume::Hull);
//! let trials = Tuner::new(&mesh, &mesh).motion(MotionKind::Deforming).query(QueryKind::Pairs).layouts(layouts).run()?;
//! let mesh = mesh.rebuilt(trials[0].layout);
//! # Ok::<(), styk::Error>(())
//! ```

mod costs;
mod fitted;
mod samples;
mod trial;

use std::fmt;

pub use costs::UnitCosts;
pub use trial::Trial;

use crate::choice;
use crate::error::{Result, check_count};
use crate::{Layout, Mesh, Pose};
use trial::Workload;

/// The most poses that the tuner makes up.
pub const MAX_SAMPLES: usize = 1 << 16;

const DEFAULT_SAMPLES: usize = 64;

/// A machine's speed drifts. So the pick, and layouts within `CLOSE` times the fastest, take more turns.
const EXTRA_ROUNDS: usize = 3;
const CLOSE: f64 = 1.5;

choice! {
    /// How two meshes move.
    MotionKind {
        /// They turn and shift.
        #[default]
        Rigid = "rigid",
        /// They only shift, so their axes stay parallel.
        Translation = "translation",
        /// Every vertex of both moves before each query. Their axes stay parallel.
        Deforming = "deforming",
    }
}

choice! {
    /// The query to be fast at.
    QueryKind {
        /// [`intersects`](crate::intersects).
        #[default]
        Intersect = "intersect",
        /// [`crossing_pairs`](crate::crossing_pairs).
        Pairs = "pairs",
        /// [`distance`](crate::distance).
        Distance = "distance",
    }
}

/// Compares layouts on two meshes.
#[derive(Clone)]
#[must_use]
pub struct Tuner<'a> {
    meshes: [&'a Mesh; 2],
    motion: MotionKind,
    query: QueryKind,
    samples: usize,
    poses: Option<Vec<[Pose; 2]>>,
    layouts: Vec<Layout>,
    costs: UnitCosts,
    timed: bool,
    progress: &'a (dyn Fn(usize, usize) + Sync),
}

impl<'a> Tuner<'a> {
    /// Tries every layout, for intersection under rigid motion, with the default unit costs.
    pub fn new(a: &'a Mesh, b: &'a Mesh) -> Self {
        Self {
            meshes: [a, b],
            motion: MotionKind::default(),
            query: QueryKind::default(),
            samples: DEFAULT_SAMPLES,
            poses: None,
            layouts: Layout::all().collect(),
            costs: UnitCosts::default(),
            timed: false,
            progress: &|_, _| (),
        }
    }

    /// The kind of motion to make up poses for. They are near first contact, and half of them past it.
    pub fn motion(self, motion: MotionKind) -> Self {
        Self { motion, ..self }
    }

    /// The query to be fast at.
    pub fn query(self, query: QueryKind) -> Self {
        Self { query, ..self }
    }

    /// How many poses to make up, from 1 to [`MAX_SAMPLES`]. The default is 64.
    pub fn samples(self, samples: usize) -> Self {
        Self { samples, ..self }
    }

    /// Poses of the two meshes from your own application, in place of made-up ones.
    pub fn poses(self, poses: impl IntoIterator<Item = [Pose; 2]>) -> Self {
        Self { poses: Some(poses.into_iter().collect()), ..self }
    }

    /// The layouts to try. Each is built for both meshes, and hulls take far the longest.
    pub fn layouts(self, layouts: impl IntoIterator<Item = Layout>) -> Self {
        Self { layouts: layouts.into_iter().collect(), ..self }
    }

    /// Other unit costs, such as those of [`UnitCosts::measure`].
    pub fn costs(self, costs: UnitCosts) -> Self {
        Self { costs, ..self }
    }

    /// Whether to time the steps too. It does not change the order of the trials.
    pub fn timed(self, timed: bool) -> Self {
        Self { timed, ..self }
    }

    /// Calls this before each trial, with the number of layouts done and of all.
    pub fn progress(self, progress: &'a (dyn Fn(usize, usize) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// A trial of each layout, by predicted cost, so the first is the pick. It fails if there are no
    /// layouts or poses, or if the meshes are too large to move within the range of coordinates.
    pub fn run(&self) -> Result<Vec<Trial>> {
        check_count("layouts", self.layouts.len(), 1, usize::MAX)?;
        let poses = match &self.poses {
            Some(poses) => poses.clone(),
            None => {
                check_count("samples", self.samples, 1, MAX_SAMPLES)?;
                samples::poses(self.meshes, self.motion, self.samples)?
            }
        };
        check_count("poses", poses.len(), 1, usize::MAX)?;
        let workload = Workload::new(self.meshes, poses, self.motion);
        let trial = |(done, &layout): (usize, &Layout)| {
            (self.progress)(done, self.layouts.len());
            workload.trial(layout, self.query, &self.costs, self.timed)
        };
        let mut trials = self.layouts.iter().enumerate().map(trial).collect::<Result<Vec<_>>>()?;
        trials.sort_by(|a, b| a.predicted_seconds.total_cmp(&b.predicted_seconds));
        for _ in 0..if self.timed { EXTRA_ROUNDS } else { 0 } {
            let fastest =
                trials.iter().filter_map(|trial| trial.measured_seconds).fold(f64::INFINITY, f64::min);
            for (place, contender) in trials.iter_mut().enumerate() {
                if let Some(seconds) =
                    contender.measured_seconds.filter(|&s| place == 0 || s < CLOSE * fastest)
                {
                    let again = trial((self.layouts.len(), &contender.layout))?.measured_seconds;
                    contender.measured_seconds = again.map(|again| again.min(seconds));
                }
            }
        }
        Ok(trials)
    }
}

impl fmt::Debug for Tuner<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { meshes: [a, b], motion, query, layouts, .. } = self;
        write!(f, "Tuner({} layouts for {query} of {a:?} and {b:?}, {motion})", layouts.len())
    }
}
