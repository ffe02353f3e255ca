//! Fits the weights of [`Estimator::Overlap`] by logistic regression, on generated meshes alone:
//!
//! `cargo test -p styk --lib calibration -- --ignored --nocapture`

use std::cell::RefCell;

use nalgebra::{DMatrix, DVector};
use styk_oracle::Rng;
use styk_oracle::figures::{Approach, figure};

use super::{MeshPair, Surface};
use crate::bvh::likelihood::{BlockOverlap, Estimator, Evidence, TOTAL_FEATURES, logistic};
use crate::bvh::volume::FEATURES;
use crate::bvh::{Children, Layout, Meter, Queue};
use crate::math::simd::*;
use crate::math::{Pose, norm};

const MESHES: usize = 60;
const SCENES: usize = 12_000;

/// How far poses reach to either side of first contact, as a share of the summed radii.
const BANDS: [f64; 4] = [0.25, 0.25, 0.25, 0.0625];

/// The budgets at which estimates are sampled.
const BUDGETS: [u64; 14] = [8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024, 2048];

/// Features, and whether the surfaces meet.
type Samples<const N: usize> = Vec<([f64; N], bool)>;

struct Scene<'a> {
    surfaces: [&'a Surface; 2],
    poses: [Pose<3>; 2],
    /// The pairs of leaves that cross.
    crossings: Vec<[usize; 2]>,
}

#[test]
#[ignore = "prints the weights for bvh/likelihood.rs"]
fn fit_weights() {
    let mut rng = Rng::new(1);
    let meshes = Vec::from_iter((0..MESHES).map(|kind| {
        let count = libm::exp2(rng.between(10.0, 16.5)) as u32;
        let (vertices, triangles) = figure(&mut rng, kind, count);
        let surface = Surface::new(vertices, triangles, Layout::new()).unwrap();
        (leaf_of_each_triangle(&surface), surface)
    }));
    let scenes = Vec::from_iter((0..SCENES).filter_map(|_| scene(&mut rng, &meshes)));
    // The weights decide which pairs a search sees, so they are fitted to their own searches.
    let mut weights = [0.0; FEATURES];
    for _ in 0..3 {
        weights = regression(&samples(&scenes, &weights).0).map(|weight| weight as f32);
    }
    println!("PAIR_WEIGHTS {weights:.3?}\nTOTAL_WEIGHTS {:.3?}", regression(&samples(&scenes, &weights).1));
}

fn leaf_of_each_triangle(surface: &Surface) -> Vec<usize> {
    let mut leaves = vec![0; surface.triangles.len()];
    for leaf in surface.tree().leaf_numbers(0) {
        (0..LANES).for_each(|lane| leaves[surface.leaves.number(leaf, lane) as usize] = leaf);
    }
    leaves
}

fn scene<'a>(rng: &mut Rng, meshes: &'a [(Vec<usize>, Surface)]) -> Option<Scene<'a>> {
    let [(leaves_a, a), (leaves_b, b)] = [(); 2].map(|()| &meshes[rng.below(meshes.len())]);
    let radius =
        |surface: &Surface| surface.vertices.iter().step_by(16).map(|&p| norm(p.into())).fold(0.0, f64::max);
    let (approach, reach) = (Approach::new(rng), radius(a) + radius(b));
    let poses = |position| {
        [([0.0; 3], 0), (position, 1)]
            .map(|(at, side)| Pose::from_quaternion_xyzw(at, approach.rotations[side]).unwrap())
    };
    let meet = |position| {
        let [own, other] = poses(position);
        MeshPair::new(a, &own.isometry(), b, &other.isometry(), false).any_crossing().is_some()
    };
    let poses = poses(approach.position(reach, reach * rng.pick(&BANDS) * rng.between(-1.0, 1.0), meet)?);
    let mut pairs = Vec::new();
    MeshPair::new(a, &poses[0].isometry(), b, &poses[1].isometry(), false).all_crossings(&mut pairs);
    let mut crossings =
        Vec::from_iter(pairs.iter().map(|&[i, j]| [leaves_a[i as usize], leaves_b[j as usize]]));
    crossings.dedup();
    Some(Scene { surfaces: [a, b], poses, crossings })
}

/// The pairs that the searches rank, and the searches' states at each budget.
fn samples(scenes: &[Scene], weights: &[f32; FEATURES]) -> (Samples<FEATURES>, Samples<TOTAL_FEATURES>) {
    let (pairs, mut totals) = (RefCell::new(Vec::new()), Vec::new());
    for scene @ Scene { surfaces: [a, b], poses, crossings } in scenes {
        let poses = poses.map(|pose| pose.isometry());
        let pair = MeshPair::new(a, &poses[0], b, &poses[1], false);
        let rank = |children: &Children| {
            let meeting = BlockOverlap::of_pair(pair.filled_trees(), &pair.frames, children);
            let features = vectorized!(simd => meeting.features(simd).map(|lanes| *lanes));
            let sample =
                |lane: usize| (features.map(|lanes| lanes[lane].into()), scene.crosses(children, lane));
            pairs.borrow_mut().extend(children.lanes.map(sample));
            meeting.weighted(weights)
        };
        let mut queue = Queue::roots();
        for budget in BUDGETS {
            let meter = Meter::new(queue.tests, budget);
            if pair.crossing_from(&mut queue.metered(&meter, Some(&rank))).is_some() || queue.is_empty() {
                break;
            }
            let mut evidence = Evidence::new(Estimator::Overlap);
            queue.keys().for_each(|key| evidence.add(key));
            totals.push((evidence.features(queue.tests), !crossings.is_empty()));
        }
    }
    (pairs.into_inner(), totals)
}

impl Scene<'_> {
    fn crosses(&self, children: &Children, lane: usize) -> bool {
        let slot = |side: usize| children.first[side] + children.step[side] * lane as u32;
        let [a, b] = [0, 1].map(|side| self.surfaces[side].tree().leaf_numbers(slot(side)));
        self.crossings.iter().any(|[i, j]| a.contains(i) && b.contains(j))
    }
}

/// The weights of greatest likelihood, by Newton's method.
fn regression<const N: usize>(samples: &Samples<N>) -> [f64; N] {
    let mut weights = [0.0; N];
    for _ in 0..8 {
        let (mut slope, mut curvature) = ([0.0; N], [[0.0; N]; N]);
        for (x, meets) in samples {
            let p = logistic(x.iter().zip(weights).map(|(x, weight)| x * weight).sum());
            for i in 0..N {
                slope[i] += (f64::from(*meets) - p) * x[i];
                (0..N).for_each(|j| curvature[i][j] += p * (1.0 - p) * x[i] * x[j]);
            }
        }
        let curvature = DMatrix::from_fn(N, N, |i, j| curvature[i][j]);
        let step = curvature
            .cholesky()
            .expect("the features are independent")
            .solve(&DVector::from_row_slice(&slope));
        (0..N).for_each(|i| weights[i] += step[i]);
    }
    weights
}
