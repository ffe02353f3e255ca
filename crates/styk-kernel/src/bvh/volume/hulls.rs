//! Convex hulls, tested by GJK once their aligned boxes have failed to part them.

use std::sync::Arc;

use super::family::filled;
use super::{AlignedLanes, Block, Cuboid, Family, Frame, Runs, Test};
use crate::convex::{Convex, Core, DistanceParams, Hull, Pair};
use crate::math::simd::*;
use crate::math::{Isometry, Vec3};

/// A bound this close to the distance, as a fraction of the smaller hull's size, culls as well as any.
const ACCURACY: f64 = 0.02;

#[derive(Clone, Default)]
pub struct HullLanes {
    boxes: AlignedLanes,
    hulls: [Option<Arc<Convex>>; LANES],
}

impl HullLanes {
    fn vertices(&self, lane: usize) -> &[Vec3] {
        match self.hulls[lane].as_deref() {
            Some(Convex { core: Core::Hull(hull), .. }) => hull.polytope.vertices(),
            _ => &[],
        }
    }

    fn wrap(&mut self, lane: usize, points: &[Vec3]) {
        self.hulls[lane] = Some(Arc::new(Convex::new(Core::Hull(Arc::new(Hull::new(points, false))))));
    }

    /// Raises the bounds of the boxes that are within the threshold to those of the hulls.
    #[inline(never)]
    fn tighten(&self, bounds: &mut [f32; LANES], other: &Convex, frame: &Frame, test: &Test, distance: bool) {
        let (pose, limit) = (frame.widened(), f64::from(test.threshold));
        for lane in test.lanes {
            let Some(own) = self.hulls[lane].as_deref().filter(|_| bounds[lane] <= test.threshold) else {
                continue;
            };
            let pair = Pair::new(own, &Isometry::IDENTITY, other, &pose, false);
            let params = DistanceParams { accuracy: Some(ACCURACY * own.size().min(other.size())), limit };
            if !distance {
                bounds[lane] = if pair.is_within(params) { bounds[lane] } else { f32::INFINITY };
            } else if bounds[lane] > 0.0 || !pair.is_within(DistanceParams { limit: 0.0, ..params }) {
                bounds[lane] =
                    pair.gap(params).map_or(f32::INFINITY, |gap| bounds[lane].max(gap.lower as f32));
            }
        }
    }
}

fn scattered(points: &[PointLanes]) -> impl Iterator<Item = Vec3> {
    points.iter().flat_map(|lanes| (0..LANES).map(|lane| widen(lanes.get(lane))))
}

impl Block for HullLanes {
    fn girth(&self, lane: usize) -> f32 {
        self.boxes.girth(lane)
    }

    fn heap_bytes(&self) -> usize {
        /// A vertex with its share of the edges, faces and lanes of a hull of triangles.
        const VERTEX_BYTES: usize = 240;
        let fixed = size_of::<Convex>() + size_of::<Hull>();
        let used = (0..LANES).map(|lane| self.vertices(lane).len()).filter(|&len| len > 0);
        used.map(|len| fixed + len * VERTEX_BYTES).sum()
    }
}

impl Family for HullLanes {
    const MERGES: bool = true;

    type View = Frame;

    fn fit(&mut self, runs: &Runs, per_scale: f32) {
        self.boxes.fit(runs, per_scale);
        for (lane, points) in filled(runs) {
            self.wrap(lane, &Vec::from_iter(scattered(points)));
        }
    }

    fn merge(&mut self, lane: usize, children: &Self, lanes: LaneSet) {
        self.boxes.merge(lane, &children.boxes, lanes);
        self.wrap(lane, &Vec::from_iter(lanes.flat_map(|child| children.vertices(child)).copied()));
    }

    fn grow(&mut self, lane: usize, points: &[PointLanes], per_scale: f32) {
        self.boxes.grow(lane, points, per_scale);
        self.wrap(lane, &Vec::from_iter(scattered(points).chain(self.vertices(lane).iter().copied())));
    }

    fn cuboid(&self, lane: usize) -> Cuboid {
        self.boxes.cuboid(lane)
    }

    #[inline(always)]
    fn bounds<S: Simd, const DISTANCE: bool>(
        &self,
        simd: S,
        (other, lane): (&Self, usize),
        frame: &Frame,
        test: &Test,
    ) -> f32x8<S> {
        let mut bounds = *self.boxes.bounds::<S, DISTANCE>(simd, (&other.boxes, lane), frame, test);
        if let Some(hull) = &other.hulls[lane] {
            self.tighten(&mut bounds, hull, frame, test, DISTANCE);
        }
        bounds.simd_into(simd)
    }
}
