//! The broad phase: the pairs that may be near, from a bounding sphere for each carried piece in each span of time.

use glam::Vec3A;
use styk_kernel::math::Sphere;
use styk_kernel::math::simd::*;

use crate::checker::compiled::Model;
use crate::checker::obstacles::{HalfSpace, ObstacleTree};
use crate::checker::single::{SLACK, SphereLanes};
use crate::kinematics::single::SHORTEST;

/// The most spans of time in one search: a bit for each.
pub(crate) const MOST_SPANS: usize = 32;

/// Two pieces, the lower first, and a bit for each span in which they may be near.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub pair: [usize; 2],
    pub spans: u32,
}

/// The lanes of a block of spheres, or of a node, that a piece is near in a span.
#[derive(Clone, Copy, Default)]
struct Hit {
    target: u32,
    piece: u16,
    span: u8,
    is_node: bool,
    lanes: u8,
}

const _: () = assert!(crate::MAX_COLLIDERS <= u16::MAX as usize);

/// A centre and a radius.
type SphereF32 = ([f32; 3], f32);

const HITS_AT_ONCE: usize = 256;

#[derive(Default)]
pub(crate) struct BroadPhase {
    /// By span, then by block of pieces.
    spheres: Vec<SphereLanes>,
    blocks: usize,
    spans: usize,
    pub found: Vec<Candidate>,
    /// By piece, its place in `found` as a partner of the piece at hand. Stale places are harmless.
    places: Vec<u32>,
    hits: Vec<Hit>,
    /// The level and the index of each node that is still to be tested.
    stack: Vec<[usize; 2]>,
}

impl BroadPhase {
    /// Makes room for a sphere round each carried piece in each span.
    #[inline]
    pub fn reset(&mut self, model: &Model, spans: usize) {
        debug_assert!(spans <= MOST_SPANS && model.carried <= crate::MAX_COLLIDERS);
        (self.blocks, self.spans) = (model.carried.div_ceil(LANES), spans);
        if self.spheres.len() < spans * self.blocks {
            self.spheres.resize(spans * self.blocks, SphereLanes::default());
        }
        if self.places.len() < model.pieces.len() {
            self.places.resize(model.pieces.len(), 0);
        }
    }

    #[inline(always)]
    pub fn set(&mut self, span: usize, piece: usize, Sphere { center, radius }: Sphere) {
        let radius = radius + SLACK * (center.abs().element_sum() + radius) + SHORTEST;
        self.set_f32(span, piece, center.as_vec3a(), radius as f32);
    }

    /// The caller must add its rounding to the margin of the search.
    #[inline(always)]
    pub fn set_f32(&mut self, span: usize, piece: usize, center: Vec3A, radius: f32) {
        self.spheres[span * self.blocks + piece / LANES].set(piece % LANES, center, radius);
    }

    /// Lists every tested pair whose spheres or boxes are within `margin` in some span.
    pub fn search(&mut self, model: &Model, margin: f64) {
        let margin = (margin * (1.0 + SLACK)) as f32;
        vectorized!(simd => self.search_with(simd, model, margin));
    }

    /// Each result is written, and the count advances only if it has a lane: a branch on each would be
    /// mispredicted.
    #[inline(always)]
    pub fn search_with<S: Simd>(&mut self, simd: S, model: &Model, margin: f32) {
        self.found.clear();
        let (tree, mut hits, mut count) = (&model.obstacles, std::mem::take(&mut self.hits), 0);
        let roots = tree.bvh.levels[tree.root_level].len();
        hits.resize(HITS_AT_ONCE + self.blocks + roots, Hit::default());
        for (piece, (partners, least_gaps)) in model.partners.iter().zip(&model.least_gaps).enumerate() {
            for span in 0..self.spans {
                let sphere = self.sphere(span, piece, margin);
                let mut write = |target: usize, is_node: bool, lanes: u8| {
                    hits[count] =
                        Hit { target: target as u32, piece: piece as u16, span: span as u8, is_node, lanes };
                    count += usize::from(lanes != 0);
                };
                for &(block, tested) in partners {
                    let others = &self.spheres[span * self.blocks + block];
                    write(block, false, tested & near_spheres(simd, sphere, others));
                }
                for root in (0..roots).filter(|&root| least_gaps[root] <= margin) {
                    write(root, true, near_boxes(simd, sphere, tree, [tree.root_level, root]));
                }
                if count >= HITS_AT_ONCE {
                    self.follow(simd, model, margin, &hits[..std::mem::take(&mut count)]);
                }
            }
        }
        self.follow(simd, model, margin, &hits[..count]);
        self.hits = hits;
        for half_space in &tree.half_spaces {
            self.search_half_space(model, half_space, margin);
        }
    }

    /// Records the pairs of the hits, descending the obstacle tree from those that are inner nodes.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, model: &Model, margin: f32, hits: &[Hit]) {
        for hit in hits {
            let (piece, span, target) = (usize::from(hit.piece), usize::from(hit.span), hit.target as usize);
            if !hit.is_node {
                for lane in LaneSet(hit.lanes.into()) {
                    self.record([target * LANES + lane, piece], target * LANES + lane, span);
                }
                continue;
            }
            let tree = &model.obstacles;
            let (mut node, mut lanes) = ([tree.root_level, target], hit.lanes);
            loop {
                for lane in LaneSet(lanes.into()) {
                    match node {
                        [0, leaf] => self.record_obstacle(
                            model,
                            [piece, tree.leaves[leaf].pieces[lane] as usize],
                            span,
                        ),
                        [level, index] => self.stack.push([level - 1, index * LANES + lane]),
                    }
                }
                debug_assert!(self.stack.len() <= tree.root_level * LANES);
                let Some(next) = self.stack.pop() else { break };
                (node, lanes) = (next, near_boxes(simd, self.sphere(span, piece, margin), tree, next));
            }
        }
    }

    fn search_half_space(&mut self, model: &Model, half_space: &HalfSpace, margin: f32) {
        for piece in 0..model.carried {
            for span in 0..self.spans {
                let (center, radius) = self.sphere(span, piece, margin);
                if half_space.normal.dot(widen(center)) - half_space.offset <= radius.into() {
                    self.record_obstacle(model, [piece, half_space.piece], span);
                }
            }
        }
    }

    #[inline(always)]
    fn sphere(&self, span: usize, piece: usize, margin: f32) -> SphereF32 {
        let (lanes, lane) = (&self.spheres[span * self.blocks + piece / LANES], piece % LANES);
        (lanes.centers.get(lane), lanes.radii[lane] + margin)
    }

    #[inline(always)]
    fn record_obstacle(&mut self, model: &Model, pair: [usize; 2], span: usize) {
        if !model.is_allowed(pair) {
            self.record(pair, pair[1], span);
        }
    }

    #[inline(always)]
    fn record(&mut self, pair: [usize; 2], partner: usize, span: usize) {
        match self.found.get_mut(self.places[partner] as usize) {
            Some(known) if known.pair == pair => known.spans |= 1 << span,
            _ => {
                self.places[partner] = self.found.len() as u32;
                self.found.push(Candidate { pair, spans: 1 << span });
            }
        }
    }
}

#[inline(always)]
fn near_spheres<S: Simd>(simd: S, (center, radius): SphereF32, others: &SphereLanes) -> u8 {
    let offset = others.centers.load(simd) - Vec3x8::splat(simd, center);
    let reach = f32x8::simd_from(simd, others.radii) + radius;
    offset.dot(offset).simd_le(reach * reach).to_bitmask() as u8
}

/// The lanes of a node, given by its level and index, that the sphere reaches.
#[inline(always)]
fn near_boxes<S: Simd>(simd: S, sphere: SphereF32, tree: &ObstacleTree, [level, index]: [usize; 2]) -> u8 {
    let center = Vec3x8::splat(simd, sphere.0);
    let (gaps, used) = if level == 0 {
        let leaf = &tree.leaves[index];
        let local = (leaf.center.load(simd) - center).along(&PointLanes::load_three(&leaf.axes, simd));
        (local.abs() - leaf.half.load(simd), leaf.lanes)
    } else {
        // An infinite sphere would reach the empty lanes.
        let [low, high] = tree.bvh.levels[level][index].load(simd);
        ((low - center).max(center - high), low.x.simd_le(high.x).to_bitmask() as u8)
    };
    used & gaps.positive_squared().simd_le(sphere.1 * sphere.1).to_bitmask() as u8
}
