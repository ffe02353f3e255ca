//! What one update and one test cost.

use super::trial::{Workload, seconds};
use super::{DEFAULT_SAMPLES, MotionKind, QueryKind, fitted, samples};
use crate::{Build, Counts, Layout};

const NANOSECOND: f64 = 1e-9;

/// However long the leaves are thought to take, the volumes are charged this share of a measured time.
const LEAST_SHARE: f64 = 0.1;

/// The unit costs Cu, Cv and Cp, in seconds. Only their ratios sway the tuner's pick.
///
/// The defaults were fitted to all layouts on the mesh of [`Self::measure`], on one core with AVX2.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitCosts {
    /// In nanoseconds, by volume and arity: an update, then a test for each query.
    volumes: [[[f64; 4]; 3]; 8],
    primitives: [f64; 3],
}

impl Default for UnitCosts {
    fn default() -> Self {
        Self { volumes: fitted::VOLUMES, primitives: fitted::PRIMITIVES }
    }
}

impl UnitCosts {
    /// Times every volume and arity on this machine, on a built-in mesh. It takes a few seconds.
    ///
    /// A clock cannot part a query's leaves from its volumes. So Cp keeps the share of the default
    /// layout's time that the defaults give it, and each Cv accounts for the rest of its layout's.
    pub fn measure() -> Self {
        let (ring, mut costs) = (samples::ring(), Self::default());
        let poses =
            samples::poses([&ring; 2], MotionKind::Rigid, DEFAULT_SAMPLES).expect("the ring is small");
        let workload = Workload::new([&ring; 2], poses, MotionKind::Deforming);
        for layout in Layout::all().filter(|layout| layout.build == Build::TopDown) {
            let mut meshes = [ring.rebuilt(layout), ring.rebuilt(layout)];
            for &query in QueryKind::ALL {
                let ((), counts) = Counts::of(|| workload.ask(&meshes, query));
                costs.calibrate(layout, query, counts, seconds(|| workload.ask(&meshes, query)));
            }
            let (_, counts) = Counts::of(|| workload.update(&mut meshes));
            let each = seconds(|| workload.update(&mut meshes)) / counts.volume_updates as f64;
            costs.volumes[layout.volume as usize][layout.arity as usize][0] = each / NANOSECOND;
        }
        costs
    }

    fn calibrate(&mut self, layout: Layout, query: QueryKind, counts: Counts, seconds: f64) {
        let (volumes, primitives) = (counts.volume_tests as f64, counts.primitive_tests as f64);
        if layout == Layout::new() {
            let predicted =
                volumes * self.volume_test(layout, query) + primitives * self.primitive_test(query);
            self.primitives[query as usize] *= seconds / predicted;
        }
        let rest = (seconds - primitives * self.primitive_test(query)).max(LEAST_SHARE * seconds);
        self.volumes[layout.volume as usize][layout.arity as usize][1 + query as usize] =
            rest / volumes / NANOSECOND;
    }

    /// Cu: refitting one volume, with its share of moving the vertices.
    pub fn volume_update(&self, layout: Layout) -> f64 {
        self.volumes[layout.volume as usize][layout.arity as usize][0] * NANOSECOND
    }

    /// Cv: testing one pair of volumes. One vector test covers a node, so it falls as the arity rises.
    pub fn volume_test(&self, layout: Layout, query: QueryKind) -> f64 {
        self.volumes[layout.volume as usize][layout.arity as usize][1 + query as usize] * NANOSECOND
    }

    /// Cp: one pair of triangles in a pair of leaves. Most are dismissed many at a time.
    pub fn primitive_test(&self, query: QueryKind) -> f64 {
        self.primitives[query as usize] * NANOSECOND
    }
}
