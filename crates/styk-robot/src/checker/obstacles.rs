//! The obstacles in single precision: an oriented box around each, under an implicit AABB tree.

use glam::{DVec3, Mat3A, Vec3A};
use styk::{Pose, Shape};
use styk_kernel::bvh::implicit::{AabbF32, Key, Tree, median_order};
use styk_kernel::math::Sphere;
use styk_kernel::math::simd::{LANES, PointLanes, widen};

use super::compiled::{Piece, Place};
use super::single::SLACK;
use crate::proxy::{Extent, LinkProxy};

/// Testing this many nodes costs less than going through their parent.
pub(crate) const MOST_ROOTS: usize = 4;

/// A box that holds an obstacle, and one that the obstacle holds.
#[derive(Clone, Copy)]
pub(crate) struct ObstacleBox {
    pub center: Vec3A,
    /// From the world's axes to its own.
    pub to_own: Mat3A,
    pub half: Vec3A,
    pub inner_half: Vec3A,
    /// How much nearer than the obstacle the inner box may seem. It is infinite if there is none.
    pub inner_error: f32,
}

impl ObstacleBox {
    fn new(proxy: &LinkProxy, Extent { middle, half, .. }: Extent, pose: Pose, rounding: f64) -> Self {
        let center = pose.isometry().apply(middle);
        let slack = rounding + SLACK * (center.abs() + half).element_sum();
        let (scale, error) = proxy.inner_box().unwrap_or((0.0, f64::INFINITY));
        Self {
            center: center.as_vec3a(),
            to_own: pose.isometry().rotation.transpose().as_mat3().into(),
            half: (half + slack).as_vec3a(),
            inner_half: (half * scale).as_vec3a(),
            inner_error: (error + 2.0 * slack) as f32,
        }
    }
}

/// The points x with `normal`·x ≤ `offset` hold a half-space.
#[derive(Clone, Copy)]
pub(crate) struct HalfSpace {
    pub piece: usize,
    pub normal: DVec3,
    pub offset: f64,
}

pub(crate) enum Obstacle {
    Bounded(ObstacleBox),
    HalfSpace(HalfSpace),
}

/// The oriented boxes of up to eight obstacles, by coordinate.
#[derive(Default)]
pub(crate) struct Leaf {
    pub center: PointLanes,
    pub axes: [PointLanes; 3],
    pub half: PointLanes,
    pub pieces: [u32; LANES],
    /// A bit for each lane in use.
    pub lanes: u8,
}

#[derive(Default)]
pub(crate) struct ObstacleTree {
    /// Leaf i has the obstacles whose AABBs are in leaf i of `bvh`, and is tested in its place.
    pub leaves: Vec<Leaf>,
    pub bvh: Tree,
    /// A search starts with every node of this level.
    pub root_level: usize,
    pub half_spaces: Vec<HalfSpace>,
    /// In the order of their pieces.
    pub each: Vec<Obstacle>,
}

impl ObstacleTree {
    pub fn new(pieces: &[Piece]) -> Self {
        let (mut tree, mut boxes) = (Self::default(), Vec::new());
        for (number, piece) in pieces.iter().enumerate() {
            let Place::Static { pose, rounding } = piece.place else { continue };
            tree.each.push(if let Some(extent) = piece.proxy.extent {
                let bounded = ObstacleBox::new(&piece.proxy, extent, pose, rounding);
                boxes.push((number as u32, bounded));
                Obstacle::Bounded(bounded)
            } else {
                let gap = styk::distance(piece.proxy.shape().at(pose), Shape::point().at(Pose::IDENTITY));
                let half_space =
                    HalfSpace { piece: number, normal: gap.normal.into(), offset: rounding - gap.lower };
                tree.half_spaces.push(half_space);
                Obstacle::HalfSpace(half_space)
            });
        }
        tree.build(&boxes);
        tree
    }

    /// For each root, a lower bound on the distance from a sphere to its obstacles.
    pub fn root_gaps(&self, Sphere { center, radius }: Sphere) -> [f32; MOST_ROOTS] {
        let mut gaps = [f32::INFINITY; MOST_ROOTS];
        for (gap, root) in gaps.iter_mut().zip(&self.bvh.levels[self.root_level]) {
            for AabbF32 { low, high } in
                (0..LANES).map(|lane| root.get(lane)).filter(|it| it.low[0] <= it.high[0])
            {
                let distance = center.distance(center.clamp(widen(low), widen(high)));
                let slack = SLACK * (center.abs().element_sum() + distance);
                *gap = gap.min((distance - slack - radius * (1.0 + SLACK)) as f32);
            }
        }
        gaps
    }

    fn build(&mut self, boxes: &[(u32, ObstacleBox)]) {
        let keys = boxes.iter().zip(0..).map(|((_, it), at)| Key::new(it.center.into(), at));
        self.leaves.resize_with(boxes.len().div_ceil(LANES), Leaf::default);
        self.bvh.resize(self.leaves.len());
        // Rayon's threads may all be waiting for this model.
        for (slot, at) in median_order(keys.collect(), false).into_iter().enumerate() {
            let (piece, ObstacleBox { center, to_own, half, .. }) = boxes[at as usize];
            let (leaf, lane) = (&mut self.leaves[slot / LANES], slot % LANES);
            leaf.center.set(lane, center.into());
            leaf.half.set(lane, half.into());
            (0..3).for_each(|axis| leaf.axes[axis].set(lane, to_own.row(axis).into()));
            (leaf.pieces[lane], leaf.lanes) = (piece, leaf.lanes | 1 << lane);
            // The slack in `half` covers this rounding too.
            let reach = to_own.transpose().abs() * half;
            let aabb = AabbF32 { low: (center - reach).into(), high: (center + reach).into() };
            self.bvh.levels[0][slot / LANES].set(lane, &aabb, []);
        }
        self.bvh.refit_above(0);
        self.root_level = self.bvh.levels.iter().take_while(|nodes| nodes.len() > MOST_ROOTS).count();
    }
}
