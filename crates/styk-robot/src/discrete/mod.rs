//! Discrete queries, on one configuration. A pair goes through a broad and a mid phase in single precision, and
//! then a narrow phase on its [proxies](crate::proxy) in double precision.

pub(crate) mod broad_phase;
mod clearance;
mod collision;
mod distances;
mod early;
mod jacobian;
mod mid_phase;
mod self_filter;

use glam::{Affine3A, DVec3};
use styk::Pose;
use styk_kernel::math::simd::vectorized;
use styk_kernel::math::{Pool, Scratch};

pub use clearance::Clearance;
pub(crate) use clearance::{Nearest, Overlaps};
pub(crate) use distances::check_margin;
pub use distances::{Distances, PairDistance};

use crate::checker::compiled::Model;
use crate::checker::single::ProxyF32;
use crate::kinematics::{Frame, Rigid};
use crate::model::check_configuration;
use crate::{Checker, Result};
use broad_phase::BroadPhase;
use mid_phase::Thresholds;

// Boxed, so that borrowing one moves only a pointer.
thread_local!(static WORKSPACES: Pool<Option<Box<Workspace>>> = const { Pool::new(Vec::new()) });

impl Checker {
    /// Runs a query on a workspace that is set to the configuration. It also gets the chain's bound on rounding.
    #[inline]
    fn at<T>(
        &self,
        configuration: &[f64],
        query: impl FnOnce(&mut Workspace, &Model, f64) -> T,
    ) -> Result<T> {
        check_configuration(self.variables(), configuration)?;
        let model = self.model();
        Ok(Workspace::with(|space| {
            space.configure(model, |_, frame| frame.value(configuration));
            query(space, model, model.chain.rounding(configuration, configuration))
        }))
    }
}

/// How near two pieces must be to be of interest.
#[derive(Clone, Copy)]
pub(crate) enum Margin {
    /// This near, whatever the pair.
    Same(f64),
    /// Within the pair's required clearance. None is greater than this.
    Required(f64),
}

impl Margin {
    #[inline(always)]
    pub fn widest(self) -> f64 {
        let (Self::Same(widest) | Self::Required(widest)) = self;
        widest
    }

    #[inline(always)]
    pub fn of(self, model: &Model, pair: [usize; 2]) -> f64 {
        if let Self::Same(margin) = self { margin } else { model.clearance(pair) }
    }
}

/// The working memory of a query on one configuration. Each thread keeps its own, so queries do not allocate.
#[derive(Default)]
pub(crate) struct Workspace {
    /// By frame, its joint's value.
    values: Vec<f64>,
    poses_f32: Vec<Affine3A>,
    /// The pose of every frame in the world, once [`Self::place`] has been called.
    pub frames: Vec<Rigid>,
    /// By frame, whether [`Self::place_candidates`] needs it, and then a list of those.
    needed: Vec<usize>,
    pub broad_phase: BroadPhase,
    /// Pairs, each with a lower bound on its distance.
    pub ranked: Vec<(f64, [usize; 2])>,
}

impl Workspace {
    #[inline]
    pub fn with<T>(query: impl FnOnce(&mut Self) -> T) -> T {
        query(Scratch::borrow(&WORKSPACES).get_or_insert_default())
    }

    /// Takes the configuration that the next calls are about.
    #[inline]
    pub fn configure(&mut self, model: &Model, value: impl Fn(usize, &Frame) -> f64) {
        self.values.clear();
        self.values.extend(model.chain.frames.iter().enumerate().map(|(index, frame)| value(index, frame)));
        self.poses_f32.resize(self.values.len(), Affine3A::IDENTITY);
    }

    /// Gives the centre of each carried piece's bounding sphere, and a bound on the error that single precision
    /// adds.
    pub fn sphere_centers(&mut self, model: &Model, centers: &mut Vec<DVec3>) -> f64 {
        let error = model.chain_f32.place(&self.values, &mut self.poses_f32);
        let center =
            |proxy: &ProxyF32| self.poses_f32[proxy.frame].transform_point3a(proxy.center).as_dvec3();
        centers.clear();
        centers.extend(model.proxies_f32().iter().map(center));
        0.5 * error
    }

    #[inline]
    pub fn place(&mut self, model: &Model) {
        model.chain.place(|index, _| self.values[index], &mut self.frames);
    }

    /// [`Self::place`] for just the frames that carry the broad phase's pairs.
    fn place_candidates(&mut self, model: &Model) {
        let (frames, needed) = (&model.chain.frames, &mut self.needed);
        needed.clear();
        needed.resize(frames.len(), 0);
        for &piece in self.broad_phase.found.iter().flat_map(|candidate| &candidate.pair) {
            needed[model.pieces[piece].frame] = 1;
        }
        // The list grows from the end, without a branch, over the marks that have been read.
        let mut first = frames.len();
        for (index, frame) in frames.iter().enumerate().skip(1).rev() {
            let is_needed = needed[index];
            needed[frame.parent] |= is_needed;
            needed[first - 1] = index;
            first -= is_needed;
        }
        vectorized!(_simd => {
            model.chain.place_some(needed[first..].iter().copied(), |at, _| self.values[at], &mut self.frames)
        });
    }

    /// The broad and mid phases. With `wants_hit`, it gives a pair that they prove to be within its margin.
    /// Otherwise the candidates that are left are those that may be. `rounding` is that of the chain.
    fn filter_f32(
        &mut self,
        model: &Model,
        margin: Margin,
        rounding: f64,
        wants_hit: bool,
    ) -> Option<[usize; 2]> {
        self.broad_phase.reset(model, 1);
        vectorized!(simd => {
            let error = rounding + model.chain_f32.place(&self.values, &mut self.poses_f32);
            let thresholds = Thresholds::new(margin, rounding, error, wants_hit);
            for (number, it) in model.proxies_f32().iter().enumerate() {
                let center = self.poses_f32[it.frame].transform_point3a(it.center);
                self.broad_phase.set_f32(0, number, center, it.radius);
            }
            self.broad_phase.search_with(simd, model, thresholds.widest.apart);
            self.broad_phase.mid_phase(simd, model, &self.values, &self.poses_f32, &thresholds)
        })
    }

    #[inline(always)]
    pub fn poses(&self, model: &Model, pair: [usize; 2]) -> [Pose; 2] {
        let (a, b) = (&model.pieces[pair[0]], &model.pieces[pair[1]]);
        [a.pose_among(&self.frames), b.pose_among(&self.frames)]
    }
}
