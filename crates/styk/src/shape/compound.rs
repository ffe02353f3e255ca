//! A union of posed shapes, with a tree over those that are bounded.

use std::sync::OnceLock;

use super::{Bounds, Class, Geometry, Placed};
use crate::bvh::volume::Boxes;
use crate::bvh::{Arity, Build, Extent, Fill, Fit, Item, MAX_ITEMS, Points, Recipe, Topology, Tree};
use crate::convex::Convex;
use crate::error::{Result, check_count, check_length};
use crate::math::simd::*;
use crate::math::{Aabb, Isometry, Stamp, Vec3, norm};

/// How deep compounds may lie inside compounds, and Minkowski sums inside sums.
pub const MAX_NESTING: usize = 32;

/// Up to so many parts are sooner scanned than found by the tree.
const MOST_TO_SCAN: usize = 8;

pub(crate) enum Members {
    Listed(Vec<(Geometry, Isometry)>),
    /// One shape, which is centred on its origin, at many places. A leaf holds up to eight.
    Copies(Box<Convex>, Vec<Vec3>),
}

impl Members {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(parts) => parts.len(),
            Self::Copies(_, places) => places.len(),
        }
    }
}

pub(crate) struct Compound {
    pub parts: Members,
    pub tree: Option<Tree>,
    /// The centre and the half extents of each part's aligned box, if they are few and all are bounded.
    pub boxes: Box<[[Vec3; 2]]>,
    /// How the parts fill the tree's boxes, once a search has asked.
    pub fill: OnceLock<Fill>,
    /// The part in each leaf; for copies, in each lane of each leaf.
    leaves: Vec<u32>,
    /// The parts that are, or hold, half-spaces.
    pub unbounded: Vec<u32>,
    pub reach: f64,
    pub holds_solid: bool,
    nesting: usize,
    pub stamp: Stamp,
}

impl Compound {
    pub fn new(parts: Vec<(Geometry, Isometry)>) -> Result<Self> {
        check_count("parts", parts.len(), 1, MAX_ITEMS)?;
        let (mut boxes, mut unbounded, mut reach, mut nesting) = (Vec::new(), Vec::new(), 0.0, 1);
        for (number, (geometry, pose)) in parts.iter().enumerate() {
            if let Geometry::Compound(inner) = geometry {
                nesting = nesting.max(inner.nesting + 1);
            }
            reach = f64::max(reach, norm(pose.translation) + geometry.reach());
            match geometry.bounds() {
                Some(bounds) => boxes.push((number, corners(bounds, pose))),
                None => unbounded.push(number as u32),
            }
        }
        check_count("levels of compounds", nesting, 1, MAX_NESTING)?;
        let (tree, leaves) = if boxes.is_empty() { (None, Vec::new()) } else { tree_over(&boxes)? };
        let reach = tree.as_ref().map_or(reach, |tree| reach.max(tree.extent.reach));
        let scanned = if parts.len() <= MOST_TO_SCAN && unbounded.is_empty() { &boxes[..] } else { &[] };
        Ok(Self {
            boxes: scanned.iter().map(|it| Aabb::of(it.1)).map(|it| [it.center(), it.half()]).collect(),
            holds_solid: parts.iter().any(|(geometry, _)| geometry.may_hold_solid()),
            parts: Members::Listed(parts),
            tree,
            fill: OnceLock::new(),
            leaves,
            unbounded,
            reach,
            nesting,
            stamp: Stamp::default(),
        })
    }

    pub fn of_copies(shape: Convex, mut places: Vec<Vec3>) -> Result<Self> {
        check_count("parts", places.len(), 1, MAX_ITEMS)?;
        places.shrink_to_fit();
        let half = shape.half + shape.radius;
        let ends = |number: u32| [places[number as usize] - half, places[number as usize] + half];
        let extent = Extent::of((0..places.len() as u32).flat_map(ends));
        check_length("half the compound's size", extent.half.max_element())?;
        let (local, per_radius) = (|point| extent.local(point), extent.per_radius());
        let items =
            (0..places.len()).map(|number| Item::new(number, ends(number as u32).map(local), per_radius));
        let recipe = Recipe { build: Build::TopDown, leaf_bits: LANES.ilog2(), threaded: true };
        let topology = Topology::new(items.collect(), recipe);
        let leaves = topology.leaf_lanes();
        let leaf_box = |numbers: &[u32; LANES]| {
            let Extent { center, half, .. } = Extent::of(numbers.iter().flat_map(|&number| ends(number)));
            PointLanes::of(corners(Bounds { center, half, radius: 0.0 }, &Isometry::IDENTITY).map(local))
        };
        let tree = fitted(&topology, extent, &Vec::from_iter(leaves.iter().map(leaf_box)));
        let (parts, leaves) = (Members::Copies(Box::new(shape), places), leaves.into_flattened());
        Ok(Self {
            parts,
            tree: Some(tree),
            boxes: Box::default(),
            fill: OnceLock::new(),
            leaves,
            unbounded: Vec::new(),
            reach: extent.reach,
            holds_solid: false,
            nesting: 1,
            stamp: Stamp::default(),
        })
    }

    /// The number of the part in a lane of a leaf.
    #[inline(always)]
    pub fn number(&self, leaf: usize, lane: usize) -> u32 {
        self.leaves[if matches!(self.parts, Members::Copies(..)) { leaf * LANES + lane } else { leaf }]
    }

    /// The boxes of a leaf's parts in the tree's coordinates, if it can hold several.
    #[inline(always)]
    pub fn leaf_boxes<S: Simd>(&self, simd: S, leaf: usize) -> Option<Boxes<S>> {
        let (Members::Copies(shape, places), Some(tree)) = (&self.parts, &self.tree) else { return None };
        let mut centers = PointLanes::default();
        for lane in 0..LANES {
            centers.set(lane, tree.extent.local(places[self.leaves[leaf * LANES + lane] as usize]));
        }
        Some(Boxes {
            center: centers.load(simd),
            axes: Vec3x8::axes(simd),
            half: Vec3x8::splat(simd, narrow(shape.half + shape.radius)),
        })
    }

    /// A part, in the compound's frame.
    #[inline]
    pub fn part(&self, number: u32) -> Placed<'_> {
        match &self.parts {
            Members::Listed(parts) => {
                let (geometry, pose) = &parts[number as usize];
                Placed { class: geometry.class(), pose: *pose }
            }
            Members::Copies(shape, places) => {
                Placed { class: Class::Convex(shape), pose: Isometry::shift(places[number as usize]) }
            }
        }
    }
}

fn corners(Bounds { center, half, radius }: Bounds, pose: &Isometry) -> [Vec3; 8] {
    let sign = |corner: usize, axis: usize| if corner >> axis & 1 == 1 { 1.0 } else { -1.0 };
    std::array::from_fn(|at| {
        pose.apply(center + (half + radius) * Vec3::new(sign(at, 0), sign(at, 1), sign(at, 2)))
    })
}

fn tree_over(boxes: &[(usize, [Vec3; 8])]) -> Result<(Option<Tree>, Vec<u32>)> {
    let extent = Extent::of(boxes.iter().flat_map(|(_, corners)| *corners));
    check_length("half the compound's size", extent.half.max_element())?;
    let local = |index: usize| boxes[index].1.map(|corner| extent.local(corner));
    let items = (0..boxes.len()).map(|index| Item::new(index, local(index), extent.per_radius()));
    let topology =
        Topology::new(items.collect(), Recipe { build: Build::TopDown, leaf_bits: 0, threaded: true });
    let order: Vec<usize> = topology.leaves().iter().map(|items| items[0].number() as usize).collect();
    let in_lanes = |&index: &usize| PointLanes::of(local(index));
    let tree = fitted(&topology, extent, &Vec::from_iter(order.iter().map(in_lanes)));
    Ok((Some(tree), order.iter().map(|&index| boxes[index].0 as u32).collect()))
}

/// The tree over leaves that are each the hull of eight points.
fn fitted(topology: &Topology, extent: Extent, lanes: &[PointLanes]) -> Tree {
    let mut tree = Tree::unfitted(topology, Arity::Eight, extent);
    tree.fit(Points { lanes, per_leaf: 1 }, Fit::Fresh, true);
    tree
}
