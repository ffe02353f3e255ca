//! A union of posed shapes, with a tree over those that are bounded.

use std::sync::OnceLock;

use super::{Bounds, Class, Geometry, Placed};
use crate::bvh::volume::{Boxes, Cuboid};
use crate::bvh::{Arity, Build, Extent, Fill, Item, MAX_ITEMS, Recipe, Topology, Tree};
use crate::convex::Convex;
use crate::error::{Result, check_count, check_length};
use crate::math::simd::*;
use crate::math::{Aabb, Isometry, Stamp, Vec3, max, max_norm};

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
        let (mut boxes, mut unbounded) = (Vec::with_capacity(parts.len()), Vec::new());
        let (mut reach, mut nesting) = (0.0, 1);
        for ((geometry, pose), number) in parts.iter().zip(0..) {
            if let Geometry::Compound(inner) = geometry {
                nesting = nesting.max(inner.nesting + 1);
            }
            let place = pose.translation;
            reach = max(reach, max(place.length(), max_norm(place)) + geometry.reach());
            match geometry.bounds() {
                Some(bounds) => boxes.push((number, aligned(bounds, pose))),
                None => unbounded.push(number),
            }
        }
        check_count("levels of compounds", nesting, 1, MAX_NESTING)?;
        let (tree, leaves) = if boxes.is_empty() { (None, Vec::new()) } else { tree_over(&parts, &boxes)? };
        let reach = tree.as_ref().map_or(reach, |tree| reach.max(tree.extent.reach));
        let scanned = if parts.len() <= MOST_TO_SCAN && unbounded.is_empty() { &boxes[..] } else { &[] };
        Ok(Self {
            boxes: scanned.iter().map(|(_, it)| [it.center(), it.half()]).collect(),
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
            oriented(Bounds { center, half, radius: 0.0 }, &Isometry::IDENTITY, &extent)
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

#[inline]
fn aligned(Bounds { center, half, radius }: Bounds, pose: &Isometry) -> Aabb {
    Aabb::around(pose.apply(center), pose.rotation.abs() * (half + radius))
}

/// In a tree's coordinates. The slack allows for the rounding of one fit, so this pays for that of its corners.
#[inline]
fn oriented(Bounds { center, half, radius }: Bounds, pose: &Isometry, extent: &Extent) -> Cuboid {
    let padding = 6.0 * f64::from(f32::EPSILON) * extent.radius;
    Cuboid {
        center: extent.local(pose.apply(center)),
        axes: [narrow(pose.rotation.x_axis), narrow(pose.rotation.y_axis), narrow(pose.rotation.z_axis)],
        half: narrow(half + radius + padding),
    }
}

/// `boxes` has the numbers of the bounded parts, with their aligned boxes. It gives the part in each leaf too.
fn tree_over(parts: &[(Geometry, Isometry)], boxes: &[(u32, Aabb)]) -> Result<(Option<Tree>, Vec<u32>)> {
    let extent = Extent::from(boxes.iter().fold(Aabb::EMPTY, |all, &(_, own)| all.union(own)));
    check_length("half the compound's size", extent.half.max_element())?;
    let per_radius = extent.per_radius();
    let item = |&(number, Aabb { low, high }): &(u32, Aabb)| {
        Item::new(number as usize, [extent.local(low), extent.local(high)], per_radius)
    };
    let recipe = Recipe { build: Build::TopDown, leaf_bits: 0, threaded: true };
    let topology = Topology::new(boxes.iter().map(item).collect(), recipe);
    // Parts are large, so they are read in their own order.
    let own = Vec::from_iter(
        parts.iter().map(|(geometry, pose)| Some(oriented(geometry.bounds()?, pose, &extent))),
    );
    let (order, mut leaves) = (Vec::from_iter(topology.order()), Vec::with_capacity(boxes.len()));
    leaves.extend(order.iter().filter_map(|&number| own[number as usize]));
    Ok((Some(fitted(&topology, extent, &leaves)), order))
}

fn fitted(topology: &Topology, extent: Extent, leaves: &[Cuboid]) -> Tree {
    let mut tree = Tree::unfitted(topology, Arity::Eight, extent);
    tree.fit_over_boxes(leaves);
    tree
}
