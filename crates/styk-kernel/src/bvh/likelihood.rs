//! How likely it is that what lies in two overlapping boxes meets, and that any waiting pair does.

use super::{Children, Fill, Tree};
use crate::bvh::volume::{Cuboid, FEATURES, Family, Filled, Frame, padded_volume};
use crate::choice;
use crate::math::simd::*;

choice! {
    /// How a search guesses the probability that the surfaces in two overlapping boxes meet.
    ///
    /// It changes the order of the search and its estimates, never what is proven in the end.
    Estimator {
        /// From the region where the boxes overlap and how densely surface fills it. It is calibrated
        /// on pairs of meshes near first contact: of those that it gives 0.8, about 80 % meet.
        #[default]
        Overlap = "overlap",
        /// The two boxes' summed volume over that of their parents. It is not calibrated.
        VolumeRatio = "volume-ratio",
    }
}

/// The log-odds of a pair are these weights on [`Filled::features`], and those of a whole search the
/// next on [`Evidence::features`]. `mesh/calibration.rs` fits both.
pub const PAIR_WEIGHTS: [f32; FEATURES] =
    [3.742, -0.156, 0.028, 0.831, -2.186, 1.045, 1.142, 0.202, 2.651, -2.902, -0.249, 0.538];
pub const TOTAL_WEIGHTS: [f64; TOTAL_FEATURES] = [0.805, 0.717, 1.011, 0.020, -0.305];

pub const TOTAL_FEATURES: usize = 5;

/// No guess has log-odds beyond this, which is 1 in 160,000: only a proof gives 0 or 1.
const SUREST: f64 = 12.0;

/// One box, with what [`Fill`] knows of it.
#[derive(Clone, Copy)]
pub struct SingleBox {
    cuboid: Cuboid,
    root_area: f32,
    /// The cube root of the parent's volume.
    parent_side: f32,
}

impl SingleBox {
    /// A body that is not taken apart: it is its own parent, and has half the surface of its box.
    pub fn whole(cuboid: Cuboid) -> Self {
        let volume = padded_volume(cuboid.half.map(|half| half / girth(&cuboid)));
        Self {
            cuboid,
            root_area: (4.0 * cuboid.area()).sqrt() as f32,
            parent_side: libm::cbrtf(volume) * girth(&cuboid),
        }
    }
}

fn girth(cuboid: &Cuboid) -> f32 {
    cuboid.half.iter().sum::<f32>() + f32::MIN_POSITIVE
}

/// A tree whose slots can be ranked.
#[derive(Clone, Copy)]
pub struct FilledTree<'a> {
    pub tree: &'a Tree,
    pub fill: &'a Fill,
}

impl FilledTree<'_> {
    #[inline]
    pub fn single_box(&self, slot: u32) -> SingleBox {
        let (block, lane, radius) =
            (slot as usize / LANES, slot as usize % LANES, self.tree.extent.radius as f32);
        SingleBox {
            cuboid: self.tree.blocks[block].volumes.cuboid(lane),
            root_area: self.fill.areas[block][lane].sqrt() * radius,
            parent_side: self.fill.parent_sides[block][lane] * radius,
        }
    }
}

/// The block of slots from `first` on, against a box that `frame` brings into the tree's coordinates.
pub struct BlockOverlap<'a> {
    pub own: FilledTree<'a>,
    pub first: u32,
    pub other: SingleBox,
    pub frame: &'a Frame,
}

impl<'a> BlockOverlap<'a> {
    /// Frame `i` takes the other tree's coordinates into those of tree `i`.
    #[inline]
    pub fn of_pair(trees: [FilledTree<'a>; 2], frames: &'a [Frame; 2], children: &Children) -> Self {
        let side = usize::from(children.step[1] == 1);
        let other = trees[1 - side].single_box(children.first[1 - side]);
        Self { own: trees[side], first: children.first[side], other, frame: &frames[side] }
    }

    /// The keys by which the pairs wait: minus the log-odds, or minus the ratio.
    pub fn keys(&self, estimator: Estimator) -> [f32; LANES] {
        match estimator {
            Estimator::Overlap => self.weighted(&PAIR_WEIGHTS),
            Estimator::VolumeRatio => self.volume_ratios(),
        }
    }

    #[inline(never)]
    pub fn weighted(&self, weights: &[f32; FEATURES]) -> [f32; LANES] {
        vectorized!(simd => {
            let (features, mut key) = (self.features(simd), f32x8::splat(simd, 0.0));
            for at in 0..FEATURES {
                key -= features[at] * weights[at];
            }
            *key
        })
    }

    #[inline(always)]
    pub fn features<S: Simd>(&self, simd: S) -> [f32x8<S>; FEATURES] {
        let (FilledTree { tree, fill }, block) = (self.own, self.first as usize / LANES);
        let root_area = f32x8::simd_from(simd, fill.areas[block]).sqrt() * tree.extent.radius as f32;
        let boxes = self.frame.apply_to_boxes(&self.other.cuboid.splat(simd));
        let other = Filled { boxes, root_area: f32x8::splat(simd, self.other.root_area) };
        Filled { boxes: tree.blocks[block].volumes.load(simd), root_area }.features(&other)
    }

    fn volume_ratios(&self) -> [f32; LANES] {
        let (FilledTree { tree, fill }, block) = (self.own, self.first as usize / LANES);
        std::array::from_fn(|lane| {
            let sides = [fill.parent_sides[block][lane] * tree.extent.radius as f32, self.other.parent_side];
            let per_side = 1.0 / sides[0].max(sides[1]).max(f32::MIN_POSITIVE);
            let volume = |half: [f32; 3]| padded_volume(half.map(|half| half * per_side));
            let children = volume(tree.blocks[block].volumes.half.get(lane)) + volume(self.other.cuboid.half);
            let [a, b] = sides.map(|side| side * per_side);
            // A box can be larger than its parent's, and the ratio for points is 0/0.
            -(children / (a * a * a + b * b * b)).min(1.0)
        })
    }
}

/// What the waiting pairs say about the whole.
pub struct Evidence {
    estimator: Estimator,
    pairs: u32,
    /// The greatest probability of a pair, and their sum.
    best: f64,
    sum: f64,
    /// The probability that no pair meets, were they independent.
    none: f64,
}

impl Evidence {
    pub fn new(estimator: Estimator) -> Self {
        Self { estimator, pairs: 0, best: 0.0, sum: 0.0, none: 1.0 }
    }

    /// A pair that has not been ranked has the key minus infinity, and even odds.
    pub fn add(&mut self, key: f32) {
        let probability = match self.estimator {
            _ if key == f32::NEG_INFINITY => 0.5,
            Estimator::Overlap => logistic(-f64::from(key)),
            Estimator::VolumeRatio => -f64::from(key),
        };
        (self.pairs, self.best) = (self.pairs + 1, self.best.max(probability));
        (self.sum, self.none) = (self.sum + probability, self.none * (1.0 - probability));
    }

    /// Neighbouring pairs are far from independent, so their joint odds are fitted too.
    pub fn features(&self, tests: u64) -> [f64; TOTAL_FEATURES] {
        let odds = self.best / (1.0 - self.best);
        let [best, sum, pairs, tests] = [odds, self.sum, self.pairs.into(), tests as f64].map(libm::log);
        [1.0, best, sum, pairs, tests]
    }

    /// Strictly between 0 and 1. At least one pair must have been added.
    pub fn probability(&self, tests: u64) -> f64 {
        match self.estimator {
            _ if tests == 0 => 0.5,
            Estimator::Overlap => {
                logistic(self.features(tests).iter().zip(TOTAL_WEIGHTS).map(|(x, w)| x * w).sum())
            }
            Estimator::VolumeRatio => (1.0 - self.none).clamp(logistic(-SUREST), logistic(SUREST)),
        }
    }
}

pub fn logistic(log_odds: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-log_odds.clamp(-SUREST, SUREST)))
}
